//! Reading a predecessor's small files. One that is damaged costs its own data, and is named in the report.

use jsonc_parser::ParseOptions;
use kernel::items::Find;
use kernel::layers::Opinion;

use crate::kinds::mcp::Draft;
use crate::prelude::*;
use crate::transfer::import::Bundle;
use crate::transfer::loose::Loose;

/// A JSON file that holds an object, perhaps edited by hand. It is `null` if the file is missing or damaged.
pub fn read(bundle: &mut Bundle, path: &Path) -> Value {
    bundle.attempt(parse(path)).unwrap_or_default()
}

fn parse(path: &Path) -> Result<Value> {
    let Some(text) = disk::read_text(path)? else { return Ok(Value::Null) };
    // The parser's own message may quote a secret, so only the line is given.
    let options =
        ParseOptions { allow_extended_string_escapes: false, allow_non_finite_numbers: false, ..Default::default() };
    let line = match jsonc_parser::parse_to_serde_value(&text, &options) {
        Ok(object @ Value::Object(_)) => return Ok(object),
        Ok(_) => 1,
        Err(cause) => cause.line_display(),
    };
    let path = path.display();
    fail!(
        MigrateDamaged,
        "{path} is damaged at line {line}, so what it held was left out. Repair it and import again.",
        "{path} 第 {line} 行已损坏，其中的内容未导入。修复后可再次导入。"
    )
}

/// The folders inside a folder, by name.
pub fn folders(bundle: &mut Bundle, dir: &Path) -> Vec<(String, PathBuf)> {
    let mut entries = bundle.attempt(disk::entries(dir)).unwrap_or_default();
    entries.retain(|(_, path)| path.is_dir());
    entries
}

/// The first of these that exists, else the first: a predecessor renamed some of its files over time.
pub fn current(dir: &Path, names: &[&str]) -> PathBuf {
    names.iter().map(|name| dir.join(name)).find(|path| path.exists()).unwrap_or_else(|| dir.join(names[0]))
}

pub fn state(is_on: bool) -> State {
    if is_on { State::On } else { State::Off }
}

pub fn opinion(is_on: bool) -> Option<Opinion> {
    Some(Opinion::Is(state(is_on)))
}

/// Sets one kind's switches. Of two values for one key in `found`, the later holds. The predecessor's record of intent
/// overrules whatever else it wrote.
pub fn switch<'k>(
    global: &mut Layer,
    kind: KindId,
    intent: &'k Value,
    found: impl Iterator<Item = (&'k str, bool)>,
    id_of: impl Fn(&str) -> Option<String>,
) {
    let intended = intent.pairs().filter_map(|(key, state)| Some((key, state.text()? == "on")));
    for (key, is_on) in found.chain(intended).collect::<BTreeMap<_, _>>() {
        let Some(id) = id_of(key) else { continue };
        global.switches.set(kind, &id, opinion(is_on));
        if intent[key] == "blocked" {
            global.blocks.entry(kind).or_default().insert(id);
        }
    }
}

/// The file of this name in each profile that has one.
pub fn in_profiles(home: &Home, name: &str) -> Vec<PathBuf> {
    let profiles = disk::entries(&home.dsh.join("profiles")).unwrap_or_default().into_iter();
    profiles.map(|(_, profile)| profile.join(name)).filter(|path| path.is_file()).collect()
}

/// One server entry, in the shape of the host's own config.
pub fn server(bundle: &mut Bundle, name: &Value, entry: &Value) -> Option<Find> {
    let mut draft = bundle.attempt(Draft::from_json(name.text().unwrap_or_default(), entry))?;
    draft.disabled |= entry["enabled"].flag() == Some(false);
    if draft.note.is_empty() {
        draft.note = entry["description"].text().unwrap_or_default().to_owned();
    }
    Some(draft.into_find())
}
