//! Conversations that are given nothing that can be switched off, as their plans failed.

use crate::prelude::*;

/// Why each conversation is given nothing that can be switched off, by its id.
#[derive(Default)]
struct HeldBack(Mutex<BTreeMap<String, String>>);

pub fn note(room: &Toolroom, session: String, cause: Option<String>) {
    let held = room.shared::<HeldBack>();
    match cause {
        Some(cause) => held.0.lock().insert(session, cause),
        None => held.0.lock().remove(&session),
    };
}

/// What is held back from one conversation, or from any, and what to do about it.
pub fn problem(room: &Toolroom, session: Option<&str>) -> Option<Error> {
    let Text { en, zh } = match room.store_refusal() {
        Err(failure) => failure.message,
        Ok(_) => {
            let held = room.shared::<HeldBack>();
            let held = held.0.lock();
            let cause = session.map_or(held.values().next(), |session| held.get(session))?.trim_end_matches('.');
            text!(
                "{cause}. The next message tries again; if that fails too, restart DSH.",
                "{cause}。下一条消息会重试；如果仍然失败，请重启 DSH。"
            )
        }
    };
    Some(error!(
        LimitsHeldBack,
        "MCP tools, skills and subagents are held back, as Toolroom cannot tell which are on. {en}",
        "Toolroom 无法确定哪些内容已开启，因此暂不提供 MCP 工具、技能和子代理。{zh}"
    ))
}
