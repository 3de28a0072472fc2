//! Creating a server, and changing its definition.

use kernel::ops::{parse_args, with_fields};
use kernel::store::secrets;

use super::approval::{self, APPROVAL};
use super::catalog::{self, Entry, Marks, Origin, Server, Source};
use super::definition::OPTIONAL_FIELDS;
use super::split::Secret;
use super::{Definition, Draft, MCP, Transport, foreign, names, patch, row_config};
use crate::prelude::*;

const MAX_NOTE: usize = 4_000;

#[derive(Clone, Default, Serialize, Deserialize, TS)]
#[ts(type = "{ name: string, note?: string, isNew?: boolean, allowAll?: boolean } & Partial<ServerDefinition>")]
pub struct ServerSave {
    pub name: String,
    pub note: Option<String>,
    /// Refuses a name that is taken.
    #[serde(default, rename = "isNew")]
    pub is_new: bool,
    /// None of its tools asks before it runs.
    #[serde(default, rename = "allowAll")]
    pub allow_all: bool,
    #[serde(flatten)]
    pub fields: Map<String, Value>,
}

#[derive(Serialize, TS)]
pub struct ServerSaved {
    /// The name that it goes by, repaired if the host would have refused the given one.
    pub name: String,
    #[serde(flatten)]
    pub receipt: Receipt,
}

/// A definition in clear, with values that are secret although nothing about them says so.
pub struct Edited {
    pub definition: Definition,
    pub known: Vec<String>,
}

impl Edited {
    /// `old` with some fields replaced. An omitted field, and a mask, keep their values.
    pub fn new(view: &View, name: &str, old: Option<&Entry>, mut fields: Map<String, Value>) -> Result<Self> {
        let has = |key: &str| fields.get(key).and_then(Value::as_str).is_some_and(|text| !text.is_empty());
        if !fields.contains_key("transport") && has("url") != has("command") {
            let kept = old.map(|old| old.shown.transport).filter(|kept| (*kept == Transport::Stdio) == has("command"));
            let guessed = foreign::transport_of(fields.get("url").and_then(Value::as_str).unwrap_or_default());
            fields.insert("transport".into(), serde_json::to_value(kept.unwrap_or(guessed))?);
        }
        let shown = old.map(|old| old.shown.clone()).unwrap_or_default();
        let mut whole = json!(shown);
        OPTIONAL_FIELDS.iter().for_each(|key| whole[key] = whole[key].take());
        let has_marks = fields.contains_key("isSecret");
        let mut edited =
            with_fields(&whole, fields).and_then(parse_args::<Definition>).map_err(without_values)?.tidied();
        // A mark goes by an argument's index. What was secret stays so, wherever it has moved to.
        if !has_marks && edited.args != shown.args {
            edited.is_secret.iter_mut().for_each(|marks| marks.retain(|key, _| !key.starts_with("arg.")));
        }
        if edited.args.is_empty()
            && edited.command != shown.command
            && foreign::is_line(&edited.command)
            && let Some([command, args @ ..]) = foreign::words(&edited.command).as_deref()
        {
            (edited.command, edited.args) = (command.clone(), args.to_vec());
        }
        // An edit that enters every secret anew must work even when the stored ones are lost.
        let secrets = match old.map(|old| old.secrets(view)) {
            Some(Err(_)) if edited.labels().is_empty() => Vec::new(),
            other => other.transpose()?.unwrap_or_default(),
        };
        let definition = edited.unmask(&shown.fill(secrets.iter().map(|secret| secret.value.clone())), &secrets)?;
        // The edit may have moved a value away from what marked it.
        let is_telling = |secret: &Secret| secret.value.len() >= 8 && !secret.label.starts_with("env.");
        let mut known = old.and_then(|old| old.unmarked_secrets(view).ok()).unwrap_or_default();
        known.extend(secrets.into_iter().filter(is_telling).map(|secret| secret.value));
        if !matches!(old, Some(Entry { source: Source::Row { config, .. }, .. }) if row_config::has_code(&config["url"]))
        {
            definition.check(name)?;
        }
        Ok(Self { definition, known })
    }

    pub fn put(&self, tx: &mut Tx, name: &str) -> Result<()> {
        let (shown, found) = self.definition.split_with(&self.known);
        let secrets = secrets::store(tx, found.into_iter().map(|secret| secret.value).collect())?;
        tx.put(name, &Server { shown, secrets, variables: self.definition.variables() })
    }
}

/// A complaint about a wrong type quotes the value, which may be a secret.
fn without_values(mut failure: Error) -> Error {
    for message in [&mut failure.message.en, &mut failure.message.zh] {
        if let Some((start, end)) = message.find("invalid type: ").zip(message.rfind(", expected")) {
            message.replace_range(start..end.max(start), "invalid type");
        }
    }
    failure
}

pub fn host_name(given: &str) -> Result<String> {
    if given.trim().is_empty() {
        fail!(NameInvalid, "Give the server a name.", "请为服务器起一个名称。");
    }
    Ok(names::repair(given.trim()))
}

pub fn taken(name: &str) -> Error {
    error!(
        McpTaken,
        "There is already a server \"{name}\". Choose another name.", "已有名为“{name}”的服务器，请换一个名称。"
    )
}

pub fn save(call: &Call, args: ServerSave) -> Result<ServerSaved> {
    let ServerSave { name: given, note, is_new, allow_all, fields } = args;
    let name = host_name(&given)?;
    let is_row = call.read(|view| catalog::find(view, &name))?.is_some_and(|old| old.origin != Origin::Store);
    let work = |tx: &mut Tx| {
        match catalog::find(tx, &name)? {
            // Two spellings may repair to one name, and neither may overwrite the other.
            Some(old) if is_new || (given.trim() != name && given.trim() != old.marks.title) => {
                return Err(taken(&name));
            }
            Some(_) if fields.is_empty() => {}
            Some(old) if is_row != (old.origin != Origin::Store) => return Err(taken(&name)),
            Some(old) => update(tx, &old, fields)?,
            None => create(tx, &name, &given, &Edited::new(tx, &name, None, fields)?)?,
        }
        note.map(|note| set_note(tx, &name, &note)).transpose()?;
        allow_all.then(|| approval::allow_all(tx, &name)).transpose()?;
        Ok(tx.receipt(text!("Saved server \"{name}\"", "已保存服务器“{name}”")))
    };
    let receipt = if is_row { patch::commit(call, work) } else { call.commit(work) }?;
    Ok(ServerSaved { name, receipt })
}

pub fn create(tx: &mut Tx, name: &str, given: &str, edited: &Edited) -> Result<()> {
    kernel::layers::forget(tx, MCP, name)?;
    kernel::layers::switches::forget_parts(tx, APPROVAL, name)?;
    // The log of a deleted server of this name is not this one's.
    if !tx.is_rehearsal() {
        let _ = super::client::log::carry(tx.room, name, None);
    }
    let is_recent = tx.is_from_first_release()?;
    let title: String = given.trim().chars().take(200).filter(|_| given.trim() != name).collect();
    Marks::update(tx, name, |marks| *marks = Marks { title, is_recent, ..Marks::default() })?;
    edited.put(tx, name)
}

fn update(tx: &mut Tx, old: &Entry, fields: Map<String, Value>) -> Result<()> {
    let edited = Edited::new(tx, &old.name, Some(old), fields)?;
    let Source::Row { id, config, .. } = &old.source else { return edited.put(tx, &old.name) };
    let new = row_config::write(config, &old.name, &edited.definition)?;
    if new == *config {
        return Ok(());
    }
    old.require_writable(tx)?;
    patch::set_config(tx, id, new)
}

/// A server of any origin with its secrets in clear, and its placeholders as written.
pub fn draft(view: &View, name: &str) -> Result<Draft> {
    let entry = catalog::get(view, name)?;
    let definition = entry.definition(view)?;
    let disabled = entry.default_state() == State::Off;
    let secret_answers = entry.unmarked_secrets(view)?;
    Ok(Draft { name: entry.name, definition, secret_answers, note: entry.marks.note, disabled, ..Draft::default() })
}

pub fn set_note(tx: &mut Tx, name: &str, note: &str) -> Result<()> {
    check_note(note)?;
    Marks::update(tx, name, |marks| marks.note = note.to_owned())
}

pub fn check_note(note: &str) -> Result<()> {
    if note.chars().count() > MAX_NOTE {
        fail!(LimitExceeded, "A note can be at most {MAX_NOTE} characters.", "备注最多 {MAX_NOTE} 个字符。");
    }
    Ok(())
}
