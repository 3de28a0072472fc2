//! Saving, renaming, copying and deleting scenes.

use std::collections::BTreeSet;

use serde_json::{Map, Value};

use super::{Pick, Scene};
use crate::history::bin;
use crate::memory;
use crate::prelude::*;
use crate::scope::EVERYTHING;

const MAX_TEXT_BYTES: usize = 4096;

/// Stores a scene, new or not, once it has been checked.
pub fn put(tx: &mut Tx, name: &str, mut scene: Scene) -> Result<()> {
    super::check_name(tx, name)?;
    if scene.notes.values().chain([&scene.description]).any(|text| text.len() > MAX_TEXT_BYTES) {
        fail!(
            "limit.exceeded",
            "A scene's description, and each of its notes, can be at most 4 KiB.",
            "场景描述及每条备注最多 4 KiB。"
        );
    }
    scene.preset.take_if(|preset| preset.is_empty());
    scene.preset.as_deref().map(crate::text::name::check).transpose()?;
    for (kind, picks) in scene.sections_mut() {
        picks.iter_mut().try_for_each(|picks| check_picks(kind, picks))?;
    }
    for (kind, states) in &scene.overrides {
        states.iter().try_for_each(|(id, state)| check_pick(*kind, id, Some(*state)))?;
    }
    scene.drop_covered_overrides();
    tx.put(name, &scene)
}

/// A name that is listed twice counts once.
fn check_picks(kind: Kind, picks: &mut Vec<Pick>) -> Result<()> {
    let mut seen = BTreeSet::new();
    picks.retain(|pick| seen.insert(pick.name.clone()));
    for Pick { name, state, tools } in picks {
        check_pick(kind, name, *state)?;
        match tools {
            Some(tools) if kind == Kind::Mcp => check_picks(Kind::McpTool, tools)?,
            Some(_) => fail!(
                "args.invalid",
                "\"{name}\" is not a server, so it has no tools.",
                "“{name}”不是服务器，不能指定工具。"
            ),
            None => {}
        }
    }
    Ok(())
}

fn check_pick(kind: Kind, name: &str, state: Option<State>) -> Result<()> {
    if name.trim().is_empty() || name == EVERYTHING {
        fail!(
            "args.invalid",
            "\"{name}\" names nothing. List the names, or use null to leave the domain alone.",
            "“{name}”不是有效的名称。请逐个列出名称，或用 null 表示保持不变。"
        );
    }
    if state == Some(State::OnDemand) && !kind.can_be_on_demand() {
        fail!("args.invalid", "\"{name}\" can only be on or off.", "“{name}”只能开启或关闭。");
    }
    Ok(())
}

pub(super) fn require_new(view: &View, name: &str) -> Result<()> {
    if super::names(view)?.contains(name) {
        fail!(
            "scene.exists",
            "There is already a scene \"{name}\". Choose another name.",
            "已有名为“{name}”的场景，请换一个名称。"
        );
    }
    super::check_name(view, name)
}

#[derive(Deserialize, TS)]
#[ts(
    type = "{ name: string, from?: string, isNew?: boolean } & { [K in Exclude<keyof SceneRow, 'name' | 'memories' | 'usedBy'>]?: SceneRow[K] | (ScenePick[] extends SceneRow[K] ? (string | ScenePick)[] : never) }"
)]
pub(super) struct SceneSave {
    name: String,
    /// Its name so far, to rename it in the same change.
    from: Option<String>,
    /// Refuse a name that is taken.
    #[serde(rename = "isNew")]
    is_new: Option<bool>,
    #[serde(flatten)]
    fields: Map<String, Value>,
}

pub(super) fn save(tx: &mut Tx, SceneSave { name, from, is_new, fields }: SceneSave) -> Result<Receipt> {
    if is_new == Some(true) {
        require_new(tx, &name)?;
    }
    let old = from.as_deref().unwrap_or(&name);
    let stored = if from.is_some() { super::require(tx, old)? } else { tx.get(old)?.unwrap_or_default() };
    let scene = crate::ops::with_fields(&stored, fields)?;
    put(tx, old, scene)?;
    relocate(tx, old, &name)?;
    Ok(tx.receipt(text!("Saved scene \"{name}\"", "已保存场景“{name}”")))
}

#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub(super) struct SceneMove {
    name: String,
    to: String,
}

pub(super) fn rename(tx: &mut Tx, SceneMove { name, to }: SceneMove) -> Result<Receipt> {
    relocate(tx, &name, &to)?;
    Ok(tx.receipt(text!("Renamed scene \"{name}\" to \"{to}\"", "已将场景“{name}”重命名为“{to}”")))
}

fn relocate(tx: &mut Tx, from: &str, to: &str) -> Result<()> {
    let scene = super::require(tx, from)?;
    if from == to {
        return Ok(());
    }
    let mut others = super::names(tx)?;
    others.remove(from);
    if others.contains(to) {
        return require_new(tx, to);
    }
    super::check_name_among(to, others)?;
    tx.delete::<Scene>(from)?;
    tx.put(to, &scene)?;
    memory::move_scene(tx, from, to)?;
    crate::scope::rename_scene(tx, from, to)
}

pub(super) fn duplicate(tx: &mut Tx, SceneMove { name, to }: SceneMove) -> Result<Receipt> {
    let mut scene = super::require(tx, &name)?;
    require_new(tx, &to)?;
    let memories = memory::in_scene(tx, &name)?;
    memory::copy(tx, memories.iter(), &to)?;
    // A copy of a memory that was put away stays put away.
    let global = Resolver::load(tx, &LayerRef::default())?;
    let own = scene.overrides.entry(Kind::Memory).or_default();
    for id in memories.iter().map(|memory| &memory.id) {
        let state = own.remove(id).unwrap_or_else(|| global.decide(Kind::Memory, id, State::On).state);
        own.extend((state != State::On).then(|| (id.replacen(&name, &to, 1), state)));
    }
    put(tx, &to, scene)?;
    Ok(tx.receipt(text!("Copied scene \"{name}\" as \"{to}\"", "已将场景“{name}”复制为“{to}”")))
}

#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub(super) struct SceneName {
    pub name: String,
}

pub(super) fn remove(tx: &mut Tx, SceneName { name }: SceneName) -> Result<Receipt> {
    super::require(tx, &name)?;
    super::require_unused(tx, &name)?;
    let folder = memory::movable_folder(tx, &name)?;
    bin::discard(tx, "scene", &name, &[(Scene::KIND, &name)], &[folder])?;
    Ok(tx.receipt(text!("Deleted scene \"{name}\"", "已删除场景“{name}”")))
}
