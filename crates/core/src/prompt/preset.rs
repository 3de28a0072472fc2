//! Operations on presets, and the choice of one for a layer.

use super::library::{PromptName, PromptSave};
use super::{PRESETS, global};
use crate::prelude::*;
use crate::scope::{Layer, PresetChoice};

pub(super) fn ops() -> Vec<Op> {
    vec![
        Op::read("preset.list", "Lists the prompt presets, and tells which one holds in a layer.", list),
        Op::read("preset.get", "Returns a preset's text.", |view, PromptName { name }| PRESETS.require(view, &name)),
        Op::write("preset.save", "Creates, updates or renames a prompt preset.", save).confirms(),
        Op::write("preset.remove", "Moves a preset that is not in use to the recycle bin.", remove).confirms(),
        Op::write("preset.use", "Chooses a layer's preset. For the global layer it applies or un-applies.", choose)
            .confirms(),
        Op::read("preset.status", "Tells what the global AGENTS.md holds, and lists its backups.", global::status),
        Op::write("preset.apply", "Writes a preset to the global AGENTS.md.", global::apply).confirms(),
        Op::write("preset.unapply", "Returns the global AGENTS.md to before the first apply.", global::unapply),
        Op::write("preset.restoreBackup", "Makes a backup of AGENTS.md a preset, and applies it.", global::restore)
            .confirms(),
    ]
}

#[derive(Deserialize, TS)]
#[ts(optional_fields)]
pub(super) struct PromptList {
    pub layer: Option<LayerRef>,
    #[serde(flatten)]
    pub paging: Paging,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
struct PresetRow {
    name: String,
    description: String,
    bytes: usize,
    /// An estimate.
    tokens: u32,
    /// It is what the global `AGENTS.md` was last set to.
    is_applied: bool,
    /// Conversations in the layer follow it.
    in_effect: bool,
}

#[derive(Serialize, TS)]
struct PresetPage {
    #[serde(flatten)]
    page: Page<PresetRow>,
    layer: LayerId,
    /// The nearest choice. With none, the global `AGENTS.md` holds.
    choice: Option<PresetInLayer>,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
struct PresetInLayer {
    /// `null` for "the global file, whatever outer layers chose".
    name: Option<String>,
    decided_in: LayerId,
    by_scene: Option<String>,
    /// The layer itself chose, so it can go back to inheriting.
    is_own: bool,
}

fn list(view: &View, PromptList { layer, paging }: PromptList) -> Result<PresetPage> {
    let resolver = Resolver::load(view, &layer.unwrap_or_default())?;
    let (applied, presets) = (global::applied(view)?, PRESETS.all(view)?);
    let chosen = resolver.preset().map(|(name, _)| name);
    let in_effect = chosen.filter(|name| presets.iter().any(|preset| preset.name == *name)).or(applied.as_deref());
    let rows = presets.iter().map(|preset| PresetRow {
        name: preset.name.clone(),
        description: preset.description.clone(),
        bytes: preset.body.len(),
        tokens: crate::budget::tokens(&preset.body),
        is_applied: applied.as_ref() == Some(&preset.name),
        in_effect: in_effect == Some(&preset.name),
    });
    let is_own = Layer::load(view, &resolver.layer)?.writable().preset.is_some();
    let choice = resolver.tiers().iter().find(|tier| tier.opinions.preset.is_some()).map(|tier| PresetInLayer {
        name: chosen.map(str::to_owned),
        decided_in: tier.layer.clone(),
        by_scene: tier.scene.clone().filter(|_| !is_own),
        is_own,
    });
    Ok(PresetPage { page: paging.cut(rows.collect())?, layer: resolver.layer.clone(), choice })
}

fn save(tx: &mut Tx, args: PromptSave) -> Result<Receipt> {
    let summary = PRESETS.save(tx, &args)?;
    if let Some(from) = args.renamed_from() {
        crate::scope::rename_preset(tx, from, &args.name)?;
    }
    global::follow_save(tx, args.renamed_from().unwrap_or(&args.name), &args.name)?;
    // Saving the file's own text under a name is keeping it.
    if tx.read_text(&global::file(&tx.room.home))? != args.body {
        global::note_first_use(tx)?;
    }
    Ok(tx.receipt(summary))
}

fn remove(tx: &mut Tx, PromptName { name }: PromptName) -> Result<Receipt> {
    let mut users = crate::scope::preset_users(tx, &name)?;
    if global::applied(tx)?.as_ref() == Some(&name) {
        users.insert(0, text!("the global AGENTS.md", "全局 AGENTS.md"));
    }
    if !users.is_empty() {
        let (en, zh): (Vec<_>, Vec<_>) = users.into_iter().map(|user| (user.en, user.zh)).unzip();
        let (en, zh) = (en.join(", "), zh.join("、"));
        fail!(
            "preset.in-use",
            "Preset \"{name}\" is in use: {en}. Stop using it there first.",
            "预设“{name}”正在使用中：{zh}。请先在那里停用。"
        );
    }
    PRESETS.remove(tx, &name)
}

#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields = nullable)]
struct PresetUse {
    layer: Option<LayerRef>,
    /// `null` means no preset here: the global `AGENTS.md` holds.
    name: Option<String>,
    /// With no name: only withdraws the layer's own choice, so that a scene's or an outer layer's holds.
    inherit: Option<bool>,
}

fn choose(tx: &mut Tx, PresetUse { layer, name, inherit }: PresetUse) -> Result<Receipt> {
    let layer = layer.unwrap_or_default();
    let id = layer.id(tx)?;
    if let Some(lock) = Resolver::load(tx, &layer)?.bound_by().filter(|_| inherit != Some(true)) {
        return Err(crate::scope::lock::refusal(lock));
    }
    let set = |tx: &mut Tx, choice| Layer::update(tx, &id, |layer| layer.writable().preset = choice);
    let is_replaced = |tx: &Tx| Ok::<_, crate::Error>(Resolver::load(tx, &layer)?.preset().is_some());
    let Text { en, zh } = id.phrase();
    let summary = match name {
        Some(name) if id == LayerId::Global => {
            // A scene entered globally may have a preset, which would hide the file.
            if is_replaced(tx)? {
                set(tx, Some(PresetChoice::Global))?;
            }
            return global::apply(tx, PromptName { name });
        }
        Some(name) => {
            PRESETS.require(tx, &name)?;
            global::note_first_use(tx)?;
            set(tx, Some(PresetChoice::Named(name.clone())))?;
            text!("Using preset \"{name}\" {en}", "已使用预设“{name}”（{zh}）")
        }
        None if inherit == Some(true) => {
            set(tx, None)?;
            text!("The preset is inherited again {en}", "已恢复继承预设（{zh}）")
        }
        None if id == LayerId::Global && !is_replaced(tx)? => return global::unapply(tx, NoArgs {}),
        None => {
            set(tx, None)?;
            if is_replaced(tx)? {
                set(tx, Some(PresetChoice::Global))?;
            }
            text!("The global AGENTS.md holds {en}", "已改用全局 AGENTS.md（{zh}）")
        }
    };
    Ok(tx.receipt_in(&id, summary))
}
