//! A library of named texts: `<library>/<name>/<text file>`, with the description in `meta.json` beside it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::{Map, Value};

use crate::history::bin;
use crate::home::Home;
use crate::prelude::*;
use crate::store::disk;
use crate::text::{digest, name};

const MAX_BODY_BYTES: usize = 256 * 1024;
const MAX_DESCRIPTION_CHARS: usize = 300;
const META: &str = "meta.json";

pub struct Library {
    dir: &'static str,
    file: &'static str,
    /// Its kind in the recycle bin.
    kind: &'static str,
    noun: fn() -> Text,
}

pub const PRESETS: Library =
    Library { dir: "prompts", file: "AGENTS.md", kind: "preset", noun: || text!("preset", "预设") };
pub const QUICK: Library = Library {
    dir: "quick-prompts",
    file: "PROMPT.md",
    kind: "quick-prompt",
    noun: || text!("quick prompt", "快捷提示词"),
};

pub(super) struct Body(pub String);
/// What a `meta.json` gives, or why it cannot be read.
struct Description(Result<String, String>);

#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub(super) struct PromptName {
    pub name: String,
}

#[derive(Serialize, TS)]
pub(super) struct PromptText {
    pub name: String,
    pub description: String,
    pub body: String,
    /// Give it back when saving, and an edit made meanwhile is not overwritten.
    revision: String,
}

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[ts(optional_fields)]
pub(super) struct PromptSave {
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

impl PromptSave {
    pub fn renamed_from(&self) -> Option<&str> {
        self.from.as_deref().filter(|from| *from != self.name)
    }
}

impl Library {
    pub fn names(&self, view: &View) -> Result<Vec<String>> {
        let folders = view.entries(&view.room.home.data.join(self.dir))?.into_iter();
        Ok(folders.filter(|folder| view.is_file(&folder.path.join(self.file))).map(|folder| folder.name).collect())
    }

    pub fn folder(&self, home: &Home, name: &str) -> Result<PathBuf> {
        name::check(name)?;
        Ok(home.data.join(self.dir).join(name))
    }

    pub(super) fn text_path(&self, home: &Home, name: &str) -> Result<PathBuf> {
        Ok(self.folder(home, name)?.join(self.file))
    }

    pub(super) fn body(&self, view: &View, name: &str) -> Result<Option<Arc<Body>>> {
        let Ok(path) = self.text_path(&view.room.home, name) else { return Ok(None) };
        view.item_in(&path, |text| Body(text.to_owned()))
    }

    pub(super) fn all(&self, view: &View) -> Result<Vec<PromptText>> {
        self.names(view)?.into_iter().filter_map(|name| self.read(view, name).transpose()).collect()
    }

    pub(super) fn require(&self, view: &View, name: &str) -> Result<PromptText> {
        // The listing decides, so that a name in another case is missing on every file system.
        let listed = self.names(view)?.into_iter().find(|other| other == name);
        let Text { en, zh } = (self.noun)();
        let found = listed.map(|name| self.read(view, name)).transpose()?.flatten();
        found.ok_or_else(|| error!("prompt.missing", "There is no {en} \"{name}\".", "没有名为“{name}”的{zh}。"))
    }

    fn read(&self, view: &View, name: String) -> Result<Option<PromptText>> {
        let Some(body) = self.body(view, &name)? else { return Ok(None) };
        let meta = self.folder(&view.room.home, &name)?.join(META);
        let description = view.item_in(&meta, Description::parse)?.map_or(Ok(String::new()), |found| found.0.clone());
        let description = description.map_err(|cause| view.room.report(damaged(&meta, cause))).unwrap_or_default();
        Ok(Some(PromptText { name, description, revision: digest(&body.0), body: body.0.clone() }))
    }

    /// Creates or updates an entry. What is `None` keeps its value.
    pub fn put(&self, tx: &mut Tx, name: &str, body: Option<&str>, description: Option<&str>) -> Result<()> {
        name::check_among(name, self.names(tx)?)?;
        self.write(tx, name, body, description)
    }

    fn write(&self, tx: &mut Tx, name: &str, body: Option<&str>, description: Option<&str>) -> Result<()> {
        let Text { en, zh } = (self.noun)();
        if body.is_some_and(|body| body.len() > MAX_BODY_BYTES) {
            fail!("limit.exceeded", "A {en} can be at most 256 KiB. Shorten it.", "一个{zh}最多 256 KiB，请精简。");
        }
        if description.is_some_and(|text| text.chars().count() > MAX_DESCRIPTION_CHARS) {
            fail!("limit.exceeded", "A description can be at most 300 characters.", "描述最多 300 个字符。");
        }
        let path = self.text_path(&tx.room.home, name)?;
        match (body, tx.read_text(&path)?) {
            (None, None) => fail!("args.invalid", "A new {en} needs a body.", "新的{zh}需要填写正文。"),
            (Some(body), old) if old.as_deref() != Some(body) => tx.write_file(&path, body)?,
            _ => {}
        }
        description.map_or(Ok(()), |description| describe(tx, &path.with_file_name(META), description.trim()))
    }

    /// Saves and, if asked, renames. The caller carries the references over.
    pub(super) fn save(&self, tx: &mut Tx, args: &PromptSave) -> Result<Text> {
        let (name, renamed, Text { en, zh }) = (&args.name, args.renamed_from(), (self.noun)());
        let mut others = self.names(tx)?;
        others.retain(|other| Some(other.as_str()) != renamed);
        name::check_among(name, &others)?;
        if others.contains(name) && (renamed.is_some() || args.is_new == Some(true)) {
            fail!(
                "name.taken",
                "There is already a {en} \"{name}\". Choose another name.",
                "已有名为“{name}”的{zh}，请换一个名称。"
            );
        }
        if let Some(from) = renamed {
            self.require(tx, from)?;
            let (source, target) = (self.folder(&tx.room.home, from)?, self.folder(&tx.room.home, name)?);
            for (file, path) in disk::entries(&source)?.into_iter().filter(|(_, path)| path.is_file()) {
                tx.move_file(&path, &target.join(file))?;
            }
        }
        let old = tx.read_text(&self.text_path(&tx.room.home, name)?)?;
        check_revision(args.revision.as_deref(), &old.unwrap_or_default(), name)?;
        self.write(tx, name, args.body.as_deref(), args.description.as_deref())?;
        Ok(match renamed {
            Some(from) => text!("Renamed {en} \"{from}\" to \"{name}\"", "已将{zh}“{from}”重命名为“{name}”"),
            None => text!("Saved {en} \"{name}\"", "已保存{zh}“{name}”"),
        })
    }

    pub(super) fn remove(&self, tx: &mut Tx, name: &str) -> Result<Receipt> {
        self.require(tx, name)?;
        let folder = self.folder(&tx.room.home, name)?;
        bin::discard(tx, self.kind, name, &[], &[folder])?;
        let Text { en, zh } = (self.noun)();
        Ok(tx.receipt(text!("Moved {en} \"{name}\" to the recycle bin", "已将{zh}“{name}”移入回收站")))
    }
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

fn damaged(path: &Path, cause: impl std::fmt::Display) -> crate::Error {
    let path = path.display();
    error!(
        "data.invalid",
        "{path} is not valid JSON ({cause}). Repair or delete it.", "{path} 不是有效的 JSON（{cause}），请修复或删除。"
    )
}

/// Refuses a save from an editor that was opened on other text than the file holds now.
pub(crate) fn check_revision(opened: Option<&str>, text: &str, name: &str) -> Result<()> {
    if opened.is_some_and(|opened| opened != digest(text)) {
        fail!(
            "file.changed",
            "\"{name}\" was changed elsewhere after you opened it. Copy your text, cancel, and open it again.",
            "“{name}”在打开之后已被别处修改。请先复制你的内容，取消后重新打开。"
        );
    }
    Ok(())
}
