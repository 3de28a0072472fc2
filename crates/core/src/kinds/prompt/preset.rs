//! Operations on presets, and the choice of one for a layer.

use kernel::items::{Layout, Row};
use kernel::layers::Choice;
use kernel::names::{Bill, Control, KindInfo, PLAIN, Rename};
use kernel::operations::choosing;

use super::global;
use super::library::{self, PromptSave, PromptText};
use crate::prelude::*;

pub const PRESET: KindId = KindId(&KindInfo {
    key: "preset",
    rank: 70,
    noun: ["preset", "预设"],
    control: Control::Choice,
    unchosen: Some(GLOBAL_INSTRUCTIONS),
    switch_tool: Some("prompt_manager_apply"),
    tab: Some("prompts"),
    menu_rank: Some(5),
    bill: Some(Bill {
        part: "prompt",
        title: ["Prompt and scene", "提示词与场景"],
        messages: &["prompt", "scene"],
        has_items: false,
        is_allowed_for: false,
    }),
    ..PLAIN
});

/// As the preset that a change touches, it stands for the file that holds where no preset is chosen.
const GLOBAL_INSTRUCTIONS: &str = "AGENTS.md";

pub struct Presets;

impl Library for Presets {
    fn layout(&self) -> &'static Layout {
        &library::PRESET_LAYOUT
    }
}

impl Kind for Presets {
    fn id(&self) -> KindId {
        PRESET
    }

    fn library(&self) -> Option<&dyn Library> {
        Some(self)
    }

    fn rows(&self, view: &View, at: &Resolver) -> Result<Vec<Row>> {
        let row = |it: PresetRow| Row::new(it.name, it.description, if it.in_effect { State::On } else { State::Off });
        Ok(rows(view, at)?.into_iter().map(row).collect())
    }

    fn applied(&self, view: &View) -> Result<Option<String>> {
        global::applied(view)
    }

    fn apply(&self, tx: &mut Tx, name: String) -> Result<()> {
        global::apply(tx, Named { name }).map(drop)
    }

    fn touched(&self, tx: &Tx) -> Result<Vec<(KindId, String)>> {
        let global =
            tx.changed_files().filter(|change| change.path == GLOBAL_INSTRUCTIONS).map(|change| change.path.clone());
        Ok(self.shelf().touched_names(tx).into_iter().chain(global).map(|name| (PRESET, name)).collect())
    }

    fn follow_rename(&self, tx: &mut Tx, rename: &Rename) -> Result<()> {
        global::follow_rename(tx, rename)
    }
}

pub fn ops() -> Vec<Op> {
    vec![
        Op::read("preset.list", "Lists the prompt presets, and tells which one holds in a layer.", list),
        Op::read("preset.get", "Returns a preset's text.", |view, Named { name }| {
            library::require(view, &Presets, &name)
        }),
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

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct PresetRow {
    pub name: String,
    description: String,
    bytes: usize,
    /// An estimate.
    tokens: u32,
    /// It is what the global `AGENTS.md` was last set to.
    pub is_applied: bool,
    /// Conversations in the layer follow it.
    pub in_effect: bool,
}

#[derive(Serialize, TS)]
pub struct PresetPage {
    #[serde(flatten)]
    pub page: Page<PresetRow>,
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

fn rows(view: &View, resolver: &Resolver) -> Result<Vec<PresetRow>> {
    let (applied, presets) = (global::applied(view)?, library::all(view, &Presets)?);
    let chosen = resolver.choice(PRESET);
    let in_effect = chosen.filter(|name| presets.iter().any(|preset| preset.name == *name)).or(applied.as_deref());
    let row = |preset: PromptText| PresetRow {
        bytes: preset.body.len(),
        tokens: kernel::audience::tokens(&preset.body),
        is_applied: applied.as_ref() == Some(&preset.name),
        in_effect: in_effect == Some(&preset.name),
        name: preset.name,
        description: preset.description,
    };
    Ok(presets.into_iter().map(row).collect())
}

pub fn list(view: &View, Listing { layer, paging }: Listing) -> Result<PresetPage> {
    let resolver = Resolver::load(view, &layer.unwrap_or_default())?;
    let is_own = Layer::load(view, &resolver.layer)?.writable().choices.contains_key(&PRESET);
    let choice =
        resolver.tiers().iter().find(|tier| tier.opinions.choices.contains_key(&PRESET)).map(|tier| PresetInLayer {
            name: resolver.choice(PRESET).map(String::from),
            decided_in: tier.layer.clone(),
            by_scene: tier.scene.clone().filter(|_| !is_own),
            is_own,
        });
    Ok(PresetPage { page: paging.cut(rows(view, &resolver)?)?, layer: resolver.layer.clone(), choice })
}

fn save(tx: &mut Tx, args: PromptSave) -> Result<Receipt> {
    let summary = library::save(tx, &Presets, &args)?;
    global::follow_save(tx, &args.name)?;
    // Saving the file's own text under a name is keeping it.
    if tx.read_text(&global::file(&tx.room.home))? != args.body {
        global::note_first_use(tx)?;
    }
    Ok(tx.receipt(summary))
}

pub fn remove(tx: &mut Tx, Named { name }: Named) -> Result<Receipt> {
    let scenes = tx.all::<Scene>()?.into_iter().filter(|(_, scene)| scene.chosen.get(PRESET) == Some(&name));
    let mut users: Vec<_> = scenes.map(|(scene, _)| text!("scene \"{scene}\"", "场景“{scene}”")).collect();
    for (key, mut layer) in tx.all::<Layer>()? {
        let is_chosen = layer.all_opinions().any(|it| it.choices.get(&PRESET).and_then(Choice::name) == Some(&name));
        users.extend(is_chosen.then(|| LayerId::from_key(&key).label()));
    }
    if global::applied(tx)?.as_ref() == Some(&name) {
        users.insert(0, text!("the global AGENTS.md", "全局 AGENTS.md"));
    }
    if !users.is_empty() {
        let Text { en, zh } = Text::join(users, ", ", "、");
        fail!(
            PresetInUse,
            "Preset \"{name}\" is in use: {en}. Stop using it there first.",
            "预设“{name}”正在使用中：{zh}。请先在那里停用。"
        );
    }
    Presets.remove(tx, &name)
}

#[derive(Clone, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields = nullable)]
pub struct PresetUse {
    pub layer: Option<LayerRef>,
    /// `null` means no preset here: the global `AGENTS.md` holds.
    pub name: Option<String>,
    /// With no name: only withdraws the layer's own choice, so that a scene's or an outer layer's holds.
    pub inherit: Option<bool>,
}

pub fn pick(call: &Call, layer: Option<LayerRef>, name: String, on: bool) -> Result<Receipt> {
    call.run(choose, PresetUse { layer, name: on.then_some(name), inherit: None })
}

pub fn choose(tx: &mut Tx, PresetUse { layer, name, inherit }: PresetUse) -> Result<Receipt> {
    let layer = layer.unwrap_or_default();
    let id = layer.id(tx)?;
    if inherit != Some(true) {
        choosing::require_free(tx, &layer)?;
    }
    let is_replaced = |tx: &Tx| Ok::<_, Error>(Resolver::load(tx, &layer)?.choice(PRESET).is_some());
    let Text { en, zh } = id.phrase();
    let summary = match name {
        Some(name) if id == LayerId::Global => {
            // A scene entered globally may have a preset, which would hide the file.
            if is_replaced(tx)? {
                choosing::set_choice(tx, &layer, PRESET, Some(Choice::Nothing))?;
            }
            return global::apply(tx, Named { name });
        }
        Some(name) => {
            // One that cannot be read would not be sent.
            library::require(tx, &Presets, &name)?;
            global::note_first_use(tx)?;
            choosing::set_choice(tx, &layer, PRESET, Some(Choice::Named(name.clone())))?;
            text!("Using preset \"{name}\" {en}", "已使用预设“{name}”（{zh}）")
        }
        None if inherit == Some(true) => {
            choosing::set_choice(tx, &layer, PRESET, None)?;
            text!("The preset is inherited again {en}", "已恢复继承预设（{zh}）")
        }
        None if id == LayerId::Global && !is_replaced(tx)? => return global::unapply(tx, NoArgs {}),
        None => {
            choosing::choose_nothing(tx, &layer, PRESET)?;
            text!("The global AGENTS.md holds {en}", "已改用全局 AGENTS.md（{zh}）")
        }
    };
    Ok(tx.receipt_in(&id, summary))
}
