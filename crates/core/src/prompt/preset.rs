//! The library of presets: `prompts/<name>/AGENTS.md`.

use std::path::PathBuf;

use crate::home::Home;
use crate::prelude::*;
use crate::store::disk;
use crate::text::name;

const MAX_BODY_BYTES: usize = 256 * 1024;

pub(crate) fn ops() -> Vec<Op> {
    vec![
        Op::read("preset.list", "Lists the prompt presets.", list),
        Op::write("preset.save", "Creates or updates a prompt preset.", save).confirms(),
    ]
}

pub(super) fn path(home: &Home, name: &str) -> Result<PathBuf> {
    name::check(name)?;
    Ok(home.data.join("prompts").join(name).join("AGENTS.md"))
}

fn names(home: &Home) -> Result<Vec<String>> {
    let folders = disk::entries(&home.data.join("prompts"))?.into_iter();
    Ok(folders.filter(|(_, dir)| dir.join("AGENTS.md").is_file()).map(|(name, _)| name).collect())
}

#[derive(Serialize, TS)]
struct PresetRow {
    name: String,
}

fn list(view: &View, paging: Paging) -> Result<Page<PresetRow>> {
    paging.cut(names(&view.room.home)?.into_iter().map(|name| PresetRow { name }).collect())
}

#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields)]
struct PresetSave {
    name: String,
    body: String,
}

fn save(tx: &mut Tx, PresetSave { name, body }: PresetSave) -> Result<Receipt> {
    name::check_among(&name, names(&tx.room.home)?)?;
    if body.len() > MAX_BODY_BYTES {
        fail!("limit.exceeded", "A preset can be at most 256 KiB.", "一个预设最多 256 KiB。");
    }
    tx.write_file(&path(&tx.room.home, &name)?, body)?;
    Ok(tx.receipt(text!("Saved preset \"{name}\"", "已保存预设“{name}”")))
}
