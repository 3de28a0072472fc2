//! The token's hash and where it comes from.
//!
//! It is kept in a file of its own, so that neither undo nor a restored database can bring an old token back.

use std::time::Instant;

use base::text::digest;
use once_cell::sync::OnceCell;
use subtle::ConstantTimeEq;

use crate::prelude::*;

/// A right token stands in for the host's login, so guessing must be slow.
const WRONG_TRIES: usize = 30;
const WRONG_WINDOW: Duration = Duration::from_secs(60);

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
#[ts(rename = "TokenSource")]
pub enum Source {
    Stored,
    Config,
    Environment,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Digest {
    salt: String,
    sha256: String,
    pub source: Source,
}

impl Digest {
    pub fn of(token: &str, source: Source) -> Self {
        let salt = uuid::Uuid::new_v4().simple().to_string();
        Self { sha256: salted(&salt, token), salt, source }
    }

    fn matches(&self, token: &str) -> bool {
        salted(&self.salt, token).as_bytes().ct_eq(self.sha256.as_bytes()).into()
    }
}

/// Blanks around a token come from pasting, and an HTTP header cannot carry them.
fn salted(salt: &str, token: &str) -> String {
    digest(format!("{salt}{}", token.trim()))
}

/// `access.json`
#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TokenFile {
    pub stored: Option<Digest>,
    pub off: bool,
    /// The token that the last host was started with, for the CLI to check against.
    pub supplied: Option<Digest>,
}

impl TokenFile {
    fn path(room: &Toolroom) -> PathBuf {
        room.home.data.join("access.json")
    }

    pub fn load(room: &Toolroom) -> Result<Self> {
        let path = Self::path(room);
        disk::read_text(&path)?.map_or(Ok(Self::default()), |json| {
            serde_json::from_str(&json).map_err(|_| {
                let path = path.display();
                error!(
                    AccessCorrupt,
                    "{path} is damaged, so changes are refused. Delete that file, then set the token again.",
                    "{path} 已损坏，因此拒绝所有更改。请删除该文件，然后重新设置令牌。"
                )
            })
        })
    }

    pub fn save(&self, room: &Toolroom) -> Result<()> {
        disk::replace(&Self::path(room), &serde_json::to_vec_pretty(self)?, false)
    }
}

/// What lasts for one run of the host.
#[derive(Default)]
struct Run {
    supplied: Mutex<Option<Digest>>,
    nonce: OnceCell<uuid::Uuid>,
    wrong_tries: Mutex<Vec<Instant>>,
}

/// Takes the token that this host was started with, or the fact that it has none.
pub fn supply(room: &Toolroom, token: Option<(&str, Source)>) -> Result<()> {
    let supplied = token.filter(|(token, _)| !token.trim().is_empty()).map(|(token, source)| Digest::of(token, source));
    room.shared::<Run>().supplied.lock().clone_from(&supplied);
    let file = TokenFile::load(room)?;
    if supplied.is_some() || file.supplied.is_some() {
        TokenFile { supplied, ..file }.save(room)?;
    }
    Ok(())
}

/// The token from the plugin's config or the host's environment, which outranks a stored one.
///
/// The CLI's own environment never defines it: whoever runs the CLI can set that at will.
pub fn supplied(room: &Toolroom, caller: &Caller) -> Result<Option<Digest>> {
    match caller.actor {
        Actor::Cli => Ok(TokenFile::load(room)?.supplied),
        _ => Ok(room.shared::<Run>().supplied.lock().clone()),
    }
}

pub fn in_force(room: &Toolroom, caller: &Caller) -> Result<Option<Digest>> {
    match supplied(room, caller)? {
        None => TokenFile::load(room).map(|file| file.stored.filter(|_| !file.off)),
        supplied => Ok(supplied),
    }
}

pub(crate) fn verify(room: &Toolroom, digest: &Digest, given: &str) -> Result<()> {
    let run = room.shared::<Run>();
    let mut wrong_tries = run.wrong_tries.lock();
    wrong_tries.retain(|at| at.elapsed() < WRONG_WINDOW);
    if wrong_tries.len() >= WRONG_TRIES {
        fail!(AccessThrottled, "Too many wrong tokens. Try again in a minute.", "令牌错误次数过多，请一分钟后再试。");
    }
    if !digest.matches(given) {
        wrong_tries.push(Instant::now());
        fail!(AccessWrong, "That is not the access token.", "访问令牌不正确。");
    }
    Ok(())
}

/// What a browser keeps in place of the token. It lapses when the host restarts or the token changes.
pub fn pass(room: &Toolroom, token: &Digest) -> String {
    digest(format!("{}{}", room.shared::<Run>().nonce.get_or_init(uuid::Uuid::new_v4), token.sha256))
}

pub(crate) fn is_pass(room: &Toolroom, token: &Digest, given: &str) -> bool {
    pass(room, token).as_bytes().ct_eq(given.as_bytes()).into()
}
