//! Setting, changing and proving the token.

use crate::access::token::{self, Digest, Source, TokenFile};
use crate::prelude::*;

const LENGTH: std::ops::RangeInclusive<usize> = 8..=512;

pub fn ops() -> Vec<Op> {
    let change = |op: Op| op.writes().irreversible().sensitive();
    vec![
        Op::task("access.get", "Tells whether an access token is set, and where it comes from.", get),
        Op::task("access.signIn", "Trades the token for a pass that lasts until the host stops.", sign_in),
        change(Op::task("access.set", "Sets the access token or, given the current one, changes it.", set)),
        change(Op::task("access.switch", "Switches the stored token off or on again.", switch)),
        change(Op::task("access.remove", "Deletes the stored token.", remove)),
    ]
}

#[derive(Serialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum TokenState {
    None,
    On,
    Off,
}

#[derive(Serialize, TS)]
pub struct AccessInfo {
    pub state: TokenState,
    source: Option<Source>,
}

pub fn get(call: &Call, _: NoArgs) -> Result<AccessInfo> {
    Ok(match token::in_force(call.room, call.caller)? {
        Some(digest) => AccessInfo { state: TokenState::On, source: Some(digest.source) },
        None => match TokenFile::load(call.room)?.stored {
            Some(digest) => AccessInfo { state: TokenState::Off, source: Some(digest.source) },
            None => AccessInfo { state: TokenState::None, source: None },
        },
    })
}

#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields)]
struct SignIn {
    token: String,
}

#[derive(Serialize, TS)]
struct AccessPass {
    /// Sent as the header `x-toolroom-pass`. There is none while no token is in force.
    pass: Option<String>,
}

fn sign_in(call: &Call, args: SignIn) -> Result<AccessPass> {
    let Some(digest) = token::in_force(call.room, call.caller)? else { return Ok(AccessPass { pass: None }) };
    token::verify(call.room, &digest, &args.token)?;
    Ok(AccessPass { pass: Some(token::pass(call.room, &digest)) })
}

#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct AccessSet {
    pub token: String,
    pub current: Option<String>,
}

pub fn set(call: &Call, AccessSet { token, current }: AccessSet) -> Result<Receipt> {
    if !LENGTH.contains(&token.trim().chars().count()) || token.trim().contains(char::is_control) {
        let (least, most) = LENGTH.into_inner();
        fail!(
            ArgsInvalid,
            "A token is one line of {least} to {most} characters.",
            "令牌须为一行，长度 {least} 到 {most} 个字符。"
        );
    }
    change(call, current, text!("Set the access token", "已设置访问令牌"), |file| {
        (file.stored, file.off) = (Some(Digest::of(&token, Source::Stored)), false);
        Ok(())
    })
}

#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
struct AccessSwitch {
    on: bool,
    current: Option<String>,
}

fn switch(call: &Call, AccessSwitch { on, current }: AccessSwitch) -> Result<Receipt> {
    let summary = match on {
        true => text!("Switched the access token on", "已启用访问令牌"),
        false => text!("Switched the access token off", "已停用访问令牌"),
    };
    change(call, current, summary, |file| {
        file.stored.as_ref().ok_or_else(none_set)?;
        file.off = !on;
        Ok(())
    })
}

#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct AccessRemove {
    pub current: Option<String>,
}

pub fn remove(call: &Call, AccessRemove { current }: AccessRemove) -> Result<Receipt> {
    change(call, current, text!("Deleted the access token", "已删除访问令牌"), |file| {
        file.off = false;
        file.stored.take().map(drop).ok_or_else(none_set)
    })
}

fn none_set() -> Error {
    error!(AccessNone, "No access token is set.", "尚未设置访问令牌。")
}

/// When the token last changed. Writing it puts the change in the history, and refreshes the open pages.
#[derive(Serialize, Deserialize)]
struct Changed(String);

impl Record for Changed {
    const KIND: &str = "access-changed";
}

/// Edits the token file under the write lock. A browser's pass is not enough for this, but a terminal is.
fn change(
    call: &Call,
    current: Option<String>,
    summary: Text,
    edit: impl FnOnce(&mut TokenFile) -> Result<()>,
) -> Result<Receipt> {
    let (room, caller) = (call.room, call.caller);
    if token::supplied(room, caller)?.is_some() {
        fail!(
            AccessSupplied,
            "The token comes from the plugin's config or DSH_TOOLROOM_TOKEN. Change it there and restart DSH.",
            "令牌来自插件配置或 DSH_TOOLROOM_TOKEN。请在那里修改，然后重启 DSH。"
        );
    }
    call.commit(|tx| {
        let mut file = TokenFile::load(room)?;
        if let Some(stored) = file.stored.as_ref().filter(|_| caller.confirmed != Some(true)) {
            let Some(given) = current.as_ref().or(caller.token.as_ref()) else {
                fail!(AccessCurrent, "Give the current token as well.", "请同时提供当前的令牌。");
            };
            token::verify(room, stored, given)?;
        }
        edit(&mut file)?;
        tx.put("", &Changed(jiff::Timestamp::now().to_string()))?;
        file.save(room)?;
        Ok(tx.receipt(summary))
    })
}
