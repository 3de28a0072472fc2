//! `secrets.json`: the one place that holds secret values. Everything else holds their ids.
//!
//! A value with an id is never changed in place, so undo and the recycle bin find the one that they remember. A value
//! with a name, such as a token that expires, is its owner's to change and to drop.

use std::io::Read;
use std::ops::Range;

use crate::prelude::*;

/// Starts a copy of a file in which each secret is swapped for its id.
pub const SEALED: &[u8] =
    b"# Toolroom took the secrets out of this copy. Restore it with: toolroom call patch.restore\n";

const ID_PREFIX: &str = "secret-";
const ID_LENGTH: usize = ID_PREFIX.len() + 32;

pub struct Vault {
    path: PathBuf,
    values: BTreeMap<String, String>,
}

impl Vault {
    pub fn open(home: &Home) -> Result<Self> {
        let path = home.data.join("secrets.json");
        let json = disk::read_text(&path)?.unwrap_or_else(|| "{}".into());
        let values = serde_json::from_str(&json).map_err(|cause| {
            let (path, line) = (path.display(), cause.line());
            error!(
                SecretsCorrupt,
                "{path} is damaged at line {line}. Repair it, or move it away and enter the secrets again.",
                "{path} 第 {line} 行已损坏。请修复，或将其移走后重新填写密钥。"
            )
        })?;
        Ok(Self { path, values })
    }

    pub fn get(&self, id: &str) -> Result<&str> {
        let path = self.path.display();
        self.values.get(id).map(String::as_str).ok_or_else(|| {
            error!(
                SecretsMissing,
                "A secret is no longer in {path}. Edit the server and enter its secrets again.",
                "{path} 中缺少一个密钥。请编辑该服务器并重新填写密钥。"
            )
        })
    }

    fn save(&self) -> Result<()> {
        disk::replace(&self.path, &serde_json::to_vec_pretty(&self.values)?, false)
    }
}

/// The id of each value, storing those that are new. It takes a `Tx` because it needs the write lock.
pub fn store(tx: &Tx, values: Vec<String>) -> Result<Vec<String>> {
    if values.is_empty() {
        return Ok(Vec::new());
    }
    let mut vault = Vault::open(&tx.room.home)?;
    let count = vault.values.len();
    let id_of = |value: String| {
        let known = vault.values.iter().find(|(id, stored)| id.starts_with(ID_PREFIX) && **stored == value);
        let id = known.map_or_else(|| format!("{ID_PREFIX}{}", uuid::Uuid::new_v4().simple()), |(id, _)| id.clone());
        vault.values.insert(id.clone(), value);
        id
    };
    let ids = values.into_iter().map(id_of).collect();
    if vault.values.len() > count && !tx.is_rehearsal() {
        vault.save()?;
    }
    Ok(ids)
}

/// Changes the values that have names. Every host on the home hears of it.
pub fn amend(tx: &Tx, change: impl FnOnce(&mut BTreeMap<String, String>)) -> Result<()> {
    // A damaged file is left for the user to repair.
    let Some(mut vault) = Vault::open(&tx.room.home).ok().filter(|_| !tx.is_rehearsal()) else { return Ok(()) };
    let before = vault.values.clone();
    change(&mut vault.values);
    if vault.values != before {
        vault.save()?;
        super::database::announce(&tx.room.home);
    }
    Ok(())
}

/// As [`amend`], outside any operation.
pub fn amend_now(room: &Toolroom, change: impl FnOnce(&mut BTreeMap<String, String>)) -> Result<()> {
    let deed = super::Deed { name: "secrets.amend", can_be_undone: false, is_impatient: false };
    room.commit(&deed, &Caller::new(Actor::Shim), |tx| Vault::open(&room.home).and_then(|_| amend(tx, change)))
}

/// Drops the values that nothing refers to any more. Run it in a commit of its own, after a purge is durable.
/// `copies` are the sealed copies that lie outside `blobs/`.
pub fn sweep(tx: &mut Tx, copies: Vec<PathBuf>) -> Result<()> {
    // A damaged file is left for the user to repair.
    let Some(mut vault) = Vault::open(&tx.room.home).ok().filter(|vault| !vault.values.is_empty()) else {
        return Ok(());
    };
    let mut used = secrets_in_copies(&tx.room.home, copies)?;
    let mut query = tx.sql.prepare(
        "SELECT value FROM records WHERE instr(value, ?1) UNION ALL SELECT changes FROM journal WHERE instr(changes, ?1)",
    )?;
    for json in query.query_map([ID_PREFIX], |row| row.get::<_, String>(0))? {
        let json = json?;
        let ids = json.match_indices(ID_PREFIX).filter_map(|(at, _)| json.get(at..at + ID_LENGTH));
        used.extend(ids.map(str::to_owned));
    }
    let count = vault.values.len();
    vault.values.retain(|id, _| !id.starts_with(ID_PREFIX) || used.contains(id));
    if vault.values.len() < count && !tx.is_rehearsal() { vault.save() } else { Ok(()) }
}

/// The original bytes of a sealed copy. Any other content comes back as it is.
pub fn unseal(home: &Home, bytes: Vec<u8>) -> Result<Vec<u8>> {
    let Some(body) = bytes.strip_prefix(SEALED) else { return Ok(bytes) };
    let (vault, mut plain, mut done) = (Vault::open(home)?, Vec::new(), 0);
    for (span, id) in references(body) {
        plain.extend(&body[done..span.start]);
        plain.extend(hex::decode(vault.get(&id)?).unwrap_or_default());
        done = span.end;
    }
    plain.extend(&body[done..]);
    Ok(plain)
}

/// The ids of the secrets that sealed copies refer to.
fn secrets_in_copies(home: &Home, others: Vec<PathBuf>) -> Result<BTreeSet<String>> {
    let mut ids = BTreeSet::new();
    let copies = disk::entries(&super::blobs::dir(home))?.into_iter().map(|(_, path)| path);
    for path in copies.chain(others) {
        let mut start = [0; SEALED.len()];
        let file = disk::optional(std::fs::File::open(&path), &path)?;
        if file.is_some_and(|mut file| file.read_exact(&mut start).is_ok()) && start == SEALED {
            ids.extend(references(&disk::read(&path)?.unwrap_or_default()).map(|(_, id)| id));
        }
    }
    Ok(ids)
}

fn references(body: &[u8]) -> impl Iterator<Item = (Range<usize>, String)> {
    memchr::memchr_iter(b'<', body).filter_map(|at| {
        let (id, close) = body.get(at + 1..at + 2 + ID_LENGTH)?.split_at(ID_LENGTH);
        let id = std::str::from_utf8(id).ok().filter(|id| close == b">" && id.starts_with(ID_PREFIX))?;
        Some((at..at + 2 + ID_LENGTH, id.to_owned()))
    })
}
