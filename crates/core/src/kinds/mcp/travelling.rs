//! A server on its way in from a source, or out into a pack.

use kernel::items::{Ask, Find, Installing, packed, unpacked};

use super::catalog::{self, Marks, Origin, Source};
use super::saving::{create, draft, set_note, taken};
use super::{Definition, Draft, row_config};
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

/// With placeholders for the project's folder and the user's own, and a note for each other path that is here.
pub fn portable(home: &Home, project: Option<&Path>, draft: &Draft) -> (Draft, Vec<Text>) {
    let places =
        [(project.filter(|project| *project != home.user), "${workspaceFolder}"), (Some(&*home.user), "${userHome}")];
    let mut notes = Vec::new();
    let definition = draft.definition.map(|_, text| {
        let mut text = text.to_owned();
        for (folder, placeholder) in
            places.iter().filter_map(|(folder, it)| Some((folder.filter(|it| it.parent().is_some())?, it)))
        {
            let spelled = regex::escape(&folder.to_string_lossy()).replace(r"\\", r"[/\\]");
            if let Ok(path) = regex::Regex::new(&format!(r"(^|[=:,; ]){spelled}($|[/\\:,;])")) {
                text = path
                    .replace_all(&text, |found: &regex::Captures| [&found[1], placeholder, &found[2]].concat())
                    .into_owned();
            }
        }
        if Path::new(&text).is_absolute() && Path::new(&text).exists() {
            notes.push(text!(
                "{text} is a path of this machine, and may not exist on another.",
                "{text} 是本机的路径，在其他机器上可能不存在。"
            ));
        }
        text
    });
    (Draft { definition, ..draft.clone() }, notes)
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
    // A rehearsal stores no secret, so there is none to read back, and its user has yet to enter any.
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
    let (mut kept, definition) = (draft.clone(), old.definition(tx)?);
    let secrets = old.secrets(tx)?.into_iter();
    kept.answer(&secrets.map(|secret| (format!("${{input:{}}}", secret.label), secret.value)).collect());
    if kept.definition.destination() == definition.destination() {
        draft = kept;
    }
    keep_entered(&definition, &mut draft);
    draft.settled()?.put(tx, &old.name)?;
    set_note(tx, &old.name, &draft.note)
}

/// What the user entered for a package holds for its next version, if nothing else in its command differs.
fn keep_entered(old: &Definition, new: &mut Draft) {
    let is_asked = |text: &str| text.contains("${input:");
    let package = |word: &str| {
        word.rsplit_once(['@', ':'])
            .filter(|(_, version)| version.starts_with(char::is_numeric))
            .map(|(name, _)| name.to_owned())
    };
    let is_alike = |(then, now): (&String, &String)| {
        then == now || is_asked(now) || (package(now).is_some() && package(then) == package(now))
    };
    let now = &mut new.definition;
    if (&old.command, &old.url, old.args.len()) != (&now.command, &now.url, now.args.len())
        || !old.args.iter().zip(&now.args).all(is_alike)
    {
        return;
    }
    let named = now.env.iter_mut().map(|(name, now)| (old.env.get(name), now));
    let named = named.chain(now.headers.iter_mut().map(|(name, now)| (old.headers.get(name), now)));
    for (then, now) in old.args.iter().map(Some).zip(&mut now.args).chain(named).filter(|(_, now)| is_asked(now)) {
        new.secret_answers.extend(then.filter(|then| then.len() >= 6 && !is_asked(then)).cloned());
        then.into_iter().for_each(|then| now.clone_from(then));
    }
}

/// What it would run or reach, a line each. Unless it `is_public`, its secrets are masked.
pub fn reach(draft: &Draft, is_public: bool) -> Vec<String> {
    let shown = if is_public { draft.definition.clone() } else { draft.definition.split_with(&draft.secret_answers).0 };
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
    let mut hidden = draft.preview().variables;
    hidden.retain(|name| !lines.iter().any(|line| line.contains(&format!("{name}}}"))));
    lines.extend(hidden.into_iter().map(|name| format!("${{{name}}}")));
    lines.retain(|line| !line.is_empty());
    lines
}
