//! Saving, renaming, copying and deleting scenes.

use kernel::items::scenes;

use super::Scenes;
use crate::prelude::*;

pub fn require_new(view: &View, name: &str) -> Result<()> {
    if scenes::names(view)?.contains(name) {
        fail!(
            SceneExists,
            "There is already a scene \"{name}\". Choose another name.",
            "已有名为“{name}”的场景，请换一个名称。"
        );
    }
    scenes::check_name(view, name)
}

#[derive(Clone, Serialize, Deserialize)]
pub struct SceneSave {
    pub name: String,
    /// Its name so far, to rename it in the same change.
    pub from: Option<String>,
    /// Refuse a name that is taken.
    #[serde(rename = "isNew")]
    pub is_new: Option<bool>,
    #[serde(flatten)]
    pub fields: Map<String, Value>,
}

kernel::registered_type!(
    SceneSave,
    "SceneSave",
    String::from(
        "{ name: string, from?: string, isNew?: boolean } & { [K in keyof Scene]?: Scene[K] | (ScenePick[] extends Scene[K] ? (string | ScenePick)[] : never) }"
    ),
    Scene
);

pub fn save(tx: &mut Tx, SceneSave { name, from, is_new, fields }: SceneSave) -> Result<Receipt> {
    if is_new == Some(true) {
        require_new(tx, &name)?;
    }
    let old = from.as_deref().unwrap_or(&name);
    let stored = if from.is_some() { scenes::require(tx, old)? } else { tx.get(old)?.unwrap_or_default() };
    let scene = kernel::ops::with_fields(&stored, fields)?;
    scenes::put(tx, old, scene)?;
    Scenes.rename(tx, old, &name)?;
    Ok(tx.receipt(text!("Saved scene \"{name}\"", "已保存场景“{name}”")))
}

#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct SceneMove {
    name: String,
    to: String,
}

pub fn rename(tx: &mut Tx, SceneMove { name, to }: SceneMove) -> Result<Receipt> {
    Scenes.rename(tx, &name, &to)?;
    Ok(tx.receipt(text!("Renamed scene \"{name}\" to \"{to}\"", "已将场景“{name}”重命名为“{to}”")))
}

pub fn duplicate(tx: &mut Tx, SceneMove { name, to }: SceneMove) -> Result<Receipt> {
    let mut scene = scenes::require(tx, &name)?;
    require_new(tx, &to)?;
    let global = Resolver::load(tx, &LayerRef::default())?;
    for library in scenes::libraries() {
        let (kind, own) = (library.id(), scene.overrides.entry(library.id()).or_default());
        for id in library.names(tx)?.into_iter().filter(|id| SCENE.rest(&name, kind, id).is_some()) {
            // A copy of an item that was put away stays put away.
            let state = own.remove(&id).unwrap_or_else(|| global.decide(kind, &id, kind.default).state);
            let copy = format!("{to}{}", &id[name.len()..]);
            copy_item(tx, library, &id, &copy)?;
            own.extend((state != kind.default).then_some((copy, state)));
        }
    }
    scenes::put(tx, &to, scene)?;
    Ok(tx.receipt(text!("Copied scene \"{name}\" as \"{to}\"", "已将场景“{name}”复制为“{to}”")))
}

pub fn copy_item(tx: &mut Tx, library: &dyn Library, id: &str, copy: &str) -> Result<()> {
    let found = library.load(tx, id)?.ok_or_else(|| library.missing(id))?;
    library.store(tx, copy, &found.content, false)
}
