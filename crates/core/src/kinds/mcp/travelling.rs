//! A server on its way in from a source, or out into a pack.

use kernel::items::{Ask, Find, Installing, packed, unpacked};

use super::catalog::{self, Marks, Origin, Source};
use super::saving::{create, draft, set_note, taken};
use super::{Definition, Draft, ServerPreview, row_config};
use crate::prelude::*;

#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct PackedServer {
    #[serde(flatten)]
    definition: Definition,
    note: String,
    /// Only in a snapshot.
    archived: bool,
    /// Only in a snapshot with secrets: values that are secret although nothing about them says so.
    secret_values: Vec<String>,
}

pub fn pack(Draft { definition, note, archived, secret_answers, .. }: Draft) -> Result<Value> {
    packed(&PackedServer { definition, note, archived, secret_values: secret_answers }, false)
}

pub fn unpack(name: &str, mut entry: Value) -> Result<Draft> {
    // As in `mcp.save`, a URL without a command says enough.
    if let Some(url) = entry["url"].as_str().filter(|_| entry["transport"].is_null() && entry["command"].is_null()) {
        entry["transport"] = json!(super::transport_of(url));
    }
    let PackedServer { definition, note, archived, secret_values } = unpacked(&format!("servers.{name}."), entry)?;
    Ok(Draft { name: name.into(), definition, note, archived, secret_answers: secret_values, ..Draft::default() })
}

/// For use on another machine, where a row's JavaScript would be taken for text. A snapshot leaves out what is not the user's.
pub fn export(view: &View, name: &str, is_snapshot: bool) -> Result<Option<Draft>> {
    let entry = catalog::find(view, name)?.ok_or_else(|| Find::unavailable(name))?;
    if is_snapshot && entry.origin.is_read_only() {
        return Ok(None);
    }
    entry.require_definition()?;
    if let Source::Row { config, .. } = &entry.source {
        row_config::require_plain(config)?;
    }
    Ok(Some(Draft { archived: is_snapshot && entry.marks.archived, ..draft(view, name)? }))
}

/// Returns a note if it still lacks a value.
pub fn install(tx: &mut Tx, name: &str, mut new: Draft, how: &Installing) -> Result<Vec<Text>> {
    if new.host_name() != name || new.name.trim().is_empty() {
        new.name = name.to_owned();
    }
    let answer =
        |ask: Ask| Some((ask.key.clone(), how.answers?.get(&ask.key).or(how.answers?.get(&ask.label))?.clone()));
    new.answer(&new.asks().into_iter().filter_map(answer).collect());
    if how.is_update {
        replace(tx, new)?;
    } else {
        create(tx, name, &new.name, &new.settled()?)?;
        Marks::update(tx, name, |marks| (marks.imported, marks.archived, marks.note) = (true, new.archived, new.note))?;
    }
    // A rehearsal stores no secret, so there is none to read back.
    let stored = (!tx.is_rehearsal()).then(|| draft(tx, name)).transpose()?.unwrap_or_default();
    let missing: Vec<_> = stored.asks().into_iter().filter(|ask| ask.required).map(|ask| ask.label).collect();
    let note = |missing| {
        text!(
            "\"{name}\" cannot start until you enter {missing} on the MCP tab.",
            "“{name}”需要先在 MCP 标签页填写 {missing} 才能启动。"
        )
    };
    Ok(Vec::from_iter((!missing.is_empty()).then(|| note(missing.join(", ")))))
}

/// Gives a stored server a draft's definition and note. Its switches stay, and so does each secret that the draft
/// only names as `${input:<label>}`, if it still goes to the same place.
fn replace(tx: &mut Tx, mut draft: Draft) -> Result<()> {
    let old = catalog::get(tx, &draft.host_name())?;
    if old.origin != Origin::Store {
        return Err(taken(&old.name));
    }
    let mut kept = draft.clone();
    kept.answer(
        &old.secrets(tx)?.into_iter().map(|secret| (format!("${{input:{}}}", secret.label), secret.value)).collect(),
    );
    if kept.definition.destination() == old.definition(tx)?.destination() {
        draft = kept;
    }
    draft.settled()?.put(tx, &old.name)?;
    set_note(tx, &old.name, &draft.note)
}

/// What it would run or reach, a line each. Unless it `is_public`, its secrets are masked.
pub fn reach(draft: &Draft, is_public: bool) -> Vec<String> {
    let mut shown = draft.definition.clone();
    if !is_public {
        let ServerPreview { command, args, url, .. } = draft.preview();
        let [command, url] = [command, url].map(Option::unwrap_or_default);
        shown = Definition { command, args: args.unwrap_or_default(), url, ..shown.split().0 };
    }
    let quoted = |word: &String| match word.is_empty() || word.contains([' ', '"']) {
        true => format!("\"{}\"", word.replace('"', "\\\"")),
        false => word.clone(),
    };
    let words = [&shown.command].into_iter().filter(|command| !command.is_empty()).chain(&shown.args);
    let mut lines = vec![words.map(quoted).collect::<Vec<_>>().join(" "), shown.url.clone()];
    let places = [("cwd", &shown.cwd), ("envFile", &shown.env_file)].into_iter().filter(|(_, path)| !path.is_empty());
    lines.extend(places.map(|(field, path)| format!("{field}: {path}")));
    lines.extend(shown.env.iter().map(|(name, value)| format!("{name}={value}")));
    lines.extend(shown.headers.iter().map(|(name, value)| format!("{name}: {value}")));
    // A masked value may still draw on a variable.
    let hidden: Vec<_> = draft
        .preview()
        .variables
        .into_iter()
        .filter(|name| !lines.iter().any(|line| line.contains(&format!("{name}}}"))))
        .collect();
    lines.extend(hidden.into_iter().map(|name| format!("${{{name}}}")));
    lines.retain(|line| !line.is_empty());
    lines
}
