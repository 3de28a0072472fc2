//! What presets and quick prompts share: a text in a folder of its own, with the description in `meta.json` beside it.

use base::text::{decode, digest, name};
use kernel::items::{Layout, Place, Saving};

use crate::prelude::*;

const MAX_DESCRIPTION_CHARS: usize = 300;
const META: &str = "meta.json";

pub struct Body(pub String);
/// What a `meta.json` gives, or why it cannot be read.
struct Description(Result<String, String>);

#[derive(Serialize, TS)]
pub struct PromptText {
    pub name: String,
    pub description: String,
    pub body: String,
    /// Give it back when saving, and an edit made meanwhile is not overwritten.
    revision: String,
}

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[ts(optional_fields)]
pub struct PromptSave {
    pub name: String,
    /// Its present name, to rename it.
    from: Option<String>,
    /// Refuses to change one that exists.
    is_new: Option<bool>,
    revision: Option<String>,
    pub body: Option<String>,
    /// For people. The model is never sent it.
    description: Option<String>,
}

const fn layout(folder: &'static str, main: &'static str) -> Layout {
    Layout {
        folder,
        main: Some(main),
        max_bytes: 256 << 10,
        codes: [Code::PromptMissing, Code::NameTaken, Code::FileChanged],
    }
}

pub const PRESET_LAYOUT: Layout = layout("prompts", "AGENTS.md");
pub const QUICK_LAYOUT: Layout = layout("quick-prompts", "PROMPT.md");

pub fn preset_path(home: &Home, name: &str) -> Result<PathBuf> {
    name::check(name)?;
    Ok(home.data.join(PRESET_LAYOUT.folder).join(name).join(PRESET_LAYOUT.main.unwrap_or_default()))
}

pub fn preset_body(view: &View, name: &str) -> Result<Option<Arc<Body>>> {
    preset_path(&view.room.home, name).map_or(Ok(None), |path| view.item_in(&path, |text| Body(text.to_owned())))
}

pub fn all(view: &View, library: &dyn Library) -> Result<Vec<PromptText>> {
    library.places(view)?.into_iter().filter_map(|(name, place)| read(view, name, &place).transpose()).collect()
}

pub fn require(view: &View, library: &dyn Library, name: &str) -> Result<PromptText> {
    read(view, name.to_owned(), &library.require(view, name)?)?.ok_or_else(|| library.missing(name))
}

fn read(view: &View, name: String, place: &Place) -> Result<Option<PromptText>> {
    let Some(body) = view.item_in(&place.main, |text| Body(text.to_owned()))? else { return Ok(None) };
    let meta = place.main.with_file_name(META);
    let description = view.item_in(&meta, Description::parse)?.map_or(Ok(String::new()), |found| found.0.clone());
    let description = description.map_err(|cause| view.room.report(damaged(&meta, cause))).unwrap_or_default();
    Ok(Some(PromptText { name, description, revision: digest(&body.0), body: body.0.clone() }))
}

pub fn save(tx: &mut Tx, library: &dyn Library, args: &PromptSave) -> Result<Text> {
    let PromptSave { name, from, is_new, revision, body, description } = args;
    if description.as_ref().is_some_and(|text| text.chars().count() > MAX_DESCRIPTION_CHARS) {
        fail!(LimitExceeded, "A description can be at most 300 characters.", "描述最多 300 个字符。");
    }
    let saving =
        Saving { name, from: from.as_deref(), is_new: *is_new, revision: revision.as_deref(), needs_folder: false };
    let [en, zh] = library.id().noun;
    let saved = library.save(tx, saving, |old| match (body, old) {
        (None, None) => fail!(ArgsInvalid, "A new {en} needs a body.", "新的{zh}需要填写正文。"),
        _ => Ok(body.clone().filter(|body| old.map(decode).as_ref() != Some(body))),
    })?;
    description.as_ref().map(|text| describe(tx, &saved.place.main.with_file_name(META), text.trim())).transpose()?;
    Ok(saved.summary)
}

impl Description {
    /// The file is typed by hand, so it may have comments and stray commas.
    fn parse(text: &str) -> Self {
        let meta = jsonc_parser::parse_to_serde_value::<Value>(text, &Default::default());
        let description = |meta: Value| meta["description"].as_str().unwrap_or_default().trim().to_owned();
        Self(meta.map(description).map_err(|cause| cause.to_string()))
    }
}

/// Only plain JSON is written again, as a comment would be lost.
fn describe(tx: &mut Tx, path: &Path, description: &str) -> Result<()> {
    let old = tx.read_text(path)?.filter(|text| !text.trim().is_empty()).unwrap_or_else(|| "{}".into());
    if Description::parse(&old).0.unwrap_or_default() == description {
        return Ok(());
    }
    let mut meta: Map<String, Value> = serde_json::from_str(&old).map_err(|cause| damaged(path, cause))?;
    meta.insert("description".into(), description.into());
    tx.write_file(path, serde_json::to_string_pretty(&meta)? + "\n")
}

fn damaged(path: &Path, cause: impl std::fmt::Display) -> Error {
    let path = path.display();
    error!(
        DataInvalid,
        "{path} is not valid JSON ({cause}). Repair or delete it.", "{path} 不是有效的 JSON（{cause}），请修复或删除。"
    )
}
