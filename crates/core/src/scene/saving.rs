//! Listing, saving and deleting scenes.

use serde_json::{Map, Value};

use super::{EVERYWHERE, Scene};
use crate::history::bin;
use crate::prelude::*;
use crate::scope::Layer;
use crate::text::name;

const MAX_DESCRIPTION_BYTES: usize = 4096;

#[derive(Serialize, TS)]
pub(super) struct SceneRow {
    name: String,
    #[serde(flatten)]
    scene: Scene,
}

pub(super) fn list(view: &View, paging: Paging) -> Result<Page<SceneRow>> {
    paging.cut(view.all()?.into_iter().map(|(name, scene)| SceneRow { name, scene }).collect())
}

#[derive(Deserialize, TS)]
#[ts(
    type = "{ name: string } & { [K in keyof Scene]?: Scene[K] | (ScenePick[] extends Scene[K] ? (string | ScenePick)[] : never) }"
)]
pub(super) struct SceneSave {
    name: String,
    #[serde(flatten)]
    fields: Map<String, Value>,
}

pub(super) fn save(tx: &mut Tx, SceneSave { name, fields }: SceneSave) -> Result<Receipt> {
    name::check_among(&name, tx.keys::<Scene>()?)?;
    if EVERYWHERE.contains(&name::fold(&name).as_str()) {
        fail!(
            "name.reserved",
            "\"{name}\" is reserved for the memories that every scene shares. Choose another name.",
            "“{name}”保留给所有场景共用的记忆，请换一个名称。"
        );
    }
    let mut scene = crate::ops::with_fields(&tx.get::<Scene>(&name)?.unwrap_or_default(), fields)?;
    scene.preset.take_if(|preset| preset.is_empty());
    if scene.description.len() > MAX_DESCRIPTION_BYTES {
        fail!("limit.exceeded", "A scene's description can be at most 4 KiB.", "场景描述最多 4 KiB。");
    }
    tx.put(&name, &scene)?;
    Ok(tx.receipt(text!("Saved scene \"{name}\"", "已保存场景“{name}”")))
}

#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub(super) struct SceneName {
    name: String,
}

pub(super) fn remove(tx: &mut Tx, SceneName { name }: SceneName) -> Result<Receipt> {
    super::require(tx, &name)?;
    let is_user = |layer: &Layer| layer.entered.as_ref().is_some_and(|entered| entered.scene == name);
    let users: Vec<_> =
        tx.all::<Layer>()?.into_iter().filter(|(_, layer)| is_user(layer)).map(|(key, _)| key).collect();
    if !users.is_empty() {
        let users = users.join(", ");
        fail!(
            "scene.in-use",
            "\"{name}\" is in use by {users}. Leave it there first.",
            "{users} 正在使用“{name}”，请先在那里退出。"
        );
    }
    bin::discard(tx, "scene", &name, &[(Scene::KIND, &name)], &[crate::memory::dir(&tx.room.home).join(&name)])?;
    Ok(tx.receipt(text!("Deleted scene \"{name}\"", "已删除场景“{name}”")))
}
