//! The access token, and who may call what.

mod outside;
pub(crate) mod token;

pub use outside::Outside;
pub(crate) use outside::open;
pub use token::{Source, supply};

use crate::prelude::*;

/// What a caller must prove. Each level includes those before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Clearance {
    Open,
    Guarded,
    Sensitive,
    Reveal,
}

/// Refuses a caller that may not run the operation `name`.
pub fn check(room: &Toolroom, caller: &Caller, name: &str, needed: Clearance) -> Result<()> {
    let is_sensitive = needed >= Clearance::Sensitive;
    match caller.actor {
        Actor::Model if is_sensitive => fail!(
            AccessForbidden,
            "{name} is for the user alone. Ask them to do it in the Tools panel.",
            "{name} 只能由用户本人操作，请让用户在“工具”面板中完成。"
        ),
        Actor::Cli if is_sensitive && caller.confirmed != Some(true) => {
            match (&caller.token, token::in_force(room, caller)?) {
                (Some(given), Some(digest)) => token::verify(room, &digest, given),
                _ => fail!(
                    AccessConfirm,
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
                AccessClosed,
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
            AccessNeeded,
            "This needs the access token. Enter it when asked, or send it as the header x-dsh-token.",
            "此操作需要访问令牌。请在提示时输入，或通过请求头 x-dsh-token 发送。"
        ),
    }
}
