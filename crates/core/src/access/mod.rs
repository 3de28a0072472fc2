//! The access token, and who may call what.

mod ops;
mod outside;
#[cfg(test)]
mod tests;
mod token;

pub(crate) use ops::ops;
pub use outside::Outside;
pub(crate) use token::{Source, supply};

use crate::prelude::*;
use crate::{Actor, Caller, Toolroom};

/// What a caller must prove. Each level includes those before it.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(crate) enum Clearance {
    Open,
    Guarded,
    Sensitive,
    Reveal,
}

impl Clearance {
    pub fn of(op: &Op) -> Self {
        match op {
            Op { reveals: true, .. } => Self::Reveal,
            Op { sensitive: true, .. } => Self::Sensitive,
            Op { guarded: true, .. } | Op { writes: true, .. } => Self::Guarded,
            _ => Self::Open,
        }
    }
}

/// Refuses a caller that may not run the operation `name`.
pub(crate) fn check(room: &Toolroom, caller: &Caller, name: &str, needed: Clearance) -> Result<()> {
    let is_sensitive = needed >= Clearance::Sensitive;
    match caller.actor {
        Actor::Model if is_sensitive => fail!(
            "access.forbidden",
            "{name} is for the user alone. Ask them to do it in the Tools panel.",
            "{name} 只能由用户本人操作，请让用户在“工具”面板中完成。"
        ),
        Actor::Cli if is_sensitive && caller.confirmed != Some(true) => {
            match (&caller.token, token::in_force(room, caller)?) {
                (Some(given), Some(digest)) => token::verify(room, &digest, given),
                _ => fail!(
                    "access.confirm",
                    "{name} needs the access token, or a confirmation typed at a terminal.",
                    "{name} 需要访问令牌，或在终端中手动确认。"
                ),
            }
        }
        Actor::Panel | Actor::Menu | Actor::Script if needed > Clearance::Open => require_token(room, caller, needed),
        _ => Ok(()),
    }
}

fn require_token(room: &Toolroom, caller: &Caller, needed: Clearance) -> Result<()> {
    let Some(digest) = token::in_force(room, caller)? else {
        if needed == Clearance::Reveal {
            fail!(
                "access.closed",
                "Secrets are shown only behind an access token. Set one on the Host tab first.",
                "只有启用访问令牌后才能查看密钥。请先在“宿主”页设置令牌。"
            );
        }
        return Ok(());
    };
    match (&caller.token, &caller.pass) {
        (Some(given), _) => token::verify(room, &digest, given),
        (_, Some(pass)) if token::is_pass(room, &digest, pass) => Ok(()),
        _ => fail!(
            "access.needed",
            "This needs the access token. Enter it when asked, or send it as the header x-dsh-token.",
            "此操作需要访问令牌。请在提示时输入，或通过请求头 x-dsh-token 发送。"
        ),
    }
}
