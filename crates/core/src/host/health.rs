//! What is wrong right now. Failures that must not reach the host end up here, and the panel shows them.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};

use parking_lot::Mutex;

use crate::prelude::*;
use crate::{Error, Toolroom};

const KEPT: usize = 20;

#[derive(Default)]
struct Reported(Mutex<Vec<Error>>);

#[derive(Default)]
struct TimesReported(AtomicUsize);

impl Toolroom {
    pub fn report(&self, problem: Error) {
        let reported = self.shared::<Reported>();
        let mut problems = reported.0.lock();
        match problems.iter().position(|earlier| earlier.message == problem.message) {
            Some(repeated) => drop(problems.remove(repeated)),
            None => super::log::problem(self, &problem),
        }
        problems.insert(0, problem);
        problems.truncate(KEPT);
        self.shared::<TimesReported>().0.fetch_add(1, Ordering::Relaxed);
    }

    /// Lets a caller notice that work which went on despite a problem has met one.
    pub(crate) fn times_reported(&self) -> usize {
        self.shared::<TimesReported>().0.load(Ordering::Relaxed)
    }
}

pub(super) fn ops() -> Vec<Op> {
    vec![
        Op::task("health.get", "Lists what is wrong with Toolroom itself.", get),
        Op::task("health.dismiss", "Forgets the failures reported since the host started.", dismiss),
        Op::task("health.report", "Records a failure that the shim caught.", report).internal(),
        Op::task("health.holdBack", "Records that a conversation's plan failed.", |call, args: HoldingBack| {
            note_held_back(call.room, args.session, args.cause);
            Ok(())
        })
        .internal(),
        Op::task("health.startAfresh", "Starts an empty database in place of one that is lost.", start_afresh)
            .writes()
            .irreversible()
            .sensitive(),
    ]
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
struct Health {
    version: &'static str,
    problems: Vec<Error>,
    /// Nothing can be read, and only a backup or `health.startAfresh` helps.
    is_lost: bool,
}

fn get(call: &Call, _: NoArgs) -> Result<Health> {
    let is_lost = call.room.store_refusal().is_err_and(|failure| failure.code == "store.lost");
    Ok(Health { version: env!("CARGO_PKG_VERSION"), problems: problems(call.room), is_lost })
}

pub(super) fn problems(room: &Toolroom) -> Vec<Error> {
    let mut problems = Vec::from_iter(held_back(room, None));
    problems.extend(room.store_refusal().ok().flatten());
    for path in crate::store::set_aside_files(&room.home).unwrap_or_default() {
        let path = path.display();
        problems.push(error!(
            "store.restored",
            "state.db was damaged and has been restored from the last good copy. Check your latest changes, then \
             delete {path} to clear this notice.",
            "state.db 曾损坏，已从最近的完好副本恢复。请检查最近的更改，然后删除 {path} 以清除此提示。"
        ));
    }
    problems.extend(super::start::mounted_twice(room));
    problems.extend(room.shared::<Reported>().0.lock().iter().cloned());
    problems
}

fn dismiss(call: &Call, _: NoArgs) -> Result<()> {
    call.room.shared::<Reported>().0.lock().clear();
    Ok(())
}

#[derive(Deserialize, TS)]
struct ShimFailure {
    /// What the shim was doing.
    during: String,
    cause: String,
}

fn report(call: &Call, ShimFailure { during, cause }: ShimFailure) -> Result<()> {
    call.room.report(error!(
        "shim.failed",
        "Toolroom failed during {during}: {cause}", "Toolroom 在 {during} 时出错：{cause}"
    ));
    Ok(())
}

/// Why each conversation is given nothing that can be switched off, by its id.
#[derive(Default)]
struct HeldBack(Mutex<BTreeMap<String, String>>);

#[derive(Deserialize, TS)]
struct HoldingBack {
    session: String,
    /// `null` once it has its own set again.
    cause: Option<String>,
}

pub(crate) fn note_held_back(room: &Toolroom, session: String, cause: Option<String>) {
    let held = room.shared::<HeldBack>();
    match cause {
        Some(cause) => held.0.lock().insert(session, cause),
        None => held.0.lock().remove(&session),
    };
}

/// What is held back from one conversation, or from any, and what to do about it.
pub(crate) fn held_back(room: &Toolroom, session: Option<&str>) -> Option<Error> {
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
        "limits.held-back",
        "MCP tools, skills and personas are held back, as Toolroom cannot tell which are on. {en}",
        "Toolroom 无法确定哪些内容已开启，因此暂不提供 MCP 工具、技能和角色。{zh}"
    ))
}

fn start_afresh(call: &Call, _: NoArgs) -> Result<Receipt> {
    call.room.start_afresh()?;
    call.commit(|tx| {
        tx.put("", &tx.settings()?)?;
        Ok(tx.receipt(text!("Started with an empty database", "已使用空数据库重新开始")))
    })
}
