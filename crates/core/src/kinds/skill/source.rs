//! Where skills come from, in order of precedence.

use kernel::guards::lock;
use kernel::home::project_root;
use kernel::layers::workspace_key;

use super::freshness::{Look, look_at};
use super::scan::Listing;
use super::{SKILL, SKILL_SOURCE, Skills};
use crate::agents::{self, AGENTS};
use crate::prelude::*;

pub const LIBRARY: &str = "library";
pub const DSH: &str = "dsh";
pub const HOST: &str = "host";
pub const PLUGINS: &str = "plugins";
const PROJECT: [(&str, &str); 2] = [("project-dsh", ".dsh"), ("project-agents", ".agents")];

/// Kept under a project's folder while its files for other agents may be read.
#[derive(Serialize, Deserialize)]
pub struct Trusted {}

impl Record for Trusted {
    const KIND: &str = "trusted-project";
}

#[derive(Debug)]
pub struct Source {
    pub key: String,
    pub label: Text,
    /// What the host and its plugins provide has none.
    pub root: Option<PathBuf>,
    /// The host serves its skills by itself, and looks one level deep for them.
    pub is_native: bool,
    pub is_custom: bool,
    /// Its files are commands, which are served as skills.
    pub has_commands: bool,
    pub is_removed: bool,
    pub default: State,
    /// The repository that its files must lie in.
    pub fence: Option<PathBuf>,
}

/// Kept for a custom folder, and for any source that was removed.
#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Stored {
    /// In the form of [`kernel::home::Home::portable`].
    path: Option<String>,
    label: Option<String>,
    /// Later folders rank lower.
    order: u32,
    removed: bool,
}

impl Record for Stored {
    const KIND: &str = "skill-source";
}

impl Source {
    pub fn listing(&self, view: &View, look: Look) -> Result<Arc<Listing>> {
        match &self.root {
            Some(root) => Ok(look_at(view, self, root, look)?.0),
            None => Ok(super::provided::listing(view.room, &self.key)),
        }
    }

    pub fn allows_deleting(&self) -> bool {
        self.allows_saving() || self.key == DSH
    }

    pub fn allows_saving(&self) -> bool {
        self.key == LIBRARY || self.is_of_project()
    }

    pub fn is_of_project(&self) -> bool {
        PROJECT.iter().any(|(key, _)| *key == self.key)
    }

    pub fn decide(&self, resolver: &Resolver) -> Decision {
        resolver.decide(SKILL_SOURCE, &self.key, self.default)
    }
}

/// The sources of a workspace, removed ones too.
pub fn all(view: &View, workspace: Option<&Path>) -> Result<Vec<Source>> {
    of_project(view, workspace.map(project_root))
}

fn of_project(view: &View, project: Option<&Path>) -> Result<Vec<Source>> {
    let home = &view.room.home;
    let mut stored = view.all::<Stored>()?;
    stored.sort_by_key(|(_, record)| record.order);
    let source = |key: &str, label, root, is_native, default| {
        let is_removed = stored.iter().any(|(other, record)| other == key && record.removed);
        let (key, is_custom, has_commands) = (key.to_owned(), false, false);
        Source { key, label, root, is_native, is_custom, has_commands, is_removed, default, fence: None }
    };
    let under = |variable, folder| Some(home.folder_of(variable, folder).join("skills"));
    let mut sources = vec![
        source(LIBRARY, text!("Library", "技能库"), Some(Skills.dir(home)), false, State::On),
        source(DSH, Text::verbatim("DSH"), Some(home.dsh.join("skills")), true, State::On),
        source("agents", Text::verbatim("~/.agents"), under("DSH_AGENTS_HOME", ".agents"), true, State::On),
    ];
    for agent in AGENTS.iter().rev().filter(|agent| agent.skill_source.is_some()) {
        let root = agent.paths(home, agent.skills).into_iter().next();
        sources
            .extend(agent.skill_source.map(|(key, label)| source(key, Text::verbatim(label), root, false, State::Off)));
    }
    if let Some(project) = project {
        let is_trusted = project.starts_with(&home.data)
            || view.get::<Trusted>(&workspace_key(&kernel::layers::project::of(home, project)))?.is_some();
        for (key, folder) in agents::offered(|it| it.sources).into_iter().rev().filter(|_| is_trusted) {
            let own =
                source(key, text!("Project {folder}", "项目 {folder}"), Some(project.join(folder)), false, State::On);
            let has_commands = agents::command_folders().any(|commands| commands == folder);
            sources.insert(0, Source { has_commands, fence: Some(kernel::layers::real_folder(project)), ..own });
        }
        for (key, folder) in PROJECT.into_iter().rev() {
            let root = Some(project.join(folder).join("skills"));
            // In the user's home folder, the project's folders are the user's own.
            if sources.iter().all(|other| other.root != root) {
                sources.insert(0, source(key, text!("Project {folder}", "项目 {folder}"), root, true, State::On));
            }
        }
    }
    for (key, record) in &stored {
        let Some(root) = record.path.as_deref().map(|path| home.locate(path)) else { continue };
        let label = Text::verbatim(record.label.clone().unwrap_or_else(|| label_for(&root)));
        sources.push(Source { is_custom: true, ..source(key, label, Some(root), false, State::On) });
    }
    sources.push(source(HOST, text!("Built into DSH", "DSH 内置"), None, true, State::On));
    sources.push(source(PLUGINS, text!("From plugins", "插件提供"), None, true, State::On));
    Ok(sources)
}

/// Most such folders are called `skills`, which tells none of them apart.
fn label_for(root: &Path) -> String {
    let names: Vec<_> = root.iter().map(|part| part.to_string_lossy()).collect();
    names[names.len().saturating_sub(if root.ends_with("skills") { 2 } else { 1 })..].join("/")
}

pub fn find(view: &View, key: &str) -> Result<Source> {
    let any_project = view.room.home.data.join("project");
    of_project(view, Some(&any_project))?.into_iter().find(|source| source.key == key).ok_or_else(|| {
        error!(
            SkillSourceMissing,
            "There is no skill source \"{key}\". skillSource.list gives their keys.",
            "没有技能来源“{key}”。可用 skillSource.list 查看所有来源。"
        )
    })
}

/// The key that a folder has as a custom source.
pub fn custom_key(path: &Path) -> String {
    format!("custom-{}", &base::text::digest(workspace_key(path))[..8])
}

/// Returns the source's key. A folder that is a source already stays that source, and is restored if it was removed.
pub fn add_source(tx: &mut Tx, path: &Path, label: Option<String>) -> Result<String> {
    let folder = workspace_key(path);
    let sources = all(tx, None)?;
    let same = sources.iter().find(|source| source.root.as_deref().is_some_and(|root| workspace_key(root) == folder));
    let key = same.map_or_else(|| custom_key(path), |same| same.key.clone());
    let mut record = tx.get::<Stored>(&key)?.unwrap_or_default();
    if same.is_none() {
        kernel::layers::forget(tx, SKILL_SOURCE, &key)?;
        record.path =
            Some(tx.room.home.portable(&std::path::absolute(path).at(path)?.components().collect::<PathBuf>()));
        record.order = tx.all::<Stored>()?.iter().map(|(_, other)| other.order).max().unwrap_or(0) + 1;
    }
    if record.path.is_some() {
        record.label = label.map(|label| one_line(&label, 64)).filter(|l| !l.is_empty()).or(record.label);
    }
    tx.put(&key, &record)?;
    set_removed(tx, &key, false)?;
    Ok(key)
}

pub fn remove_source(tx: &mut Tx, key: &str) -> Result<()> {
    if key == LIBRARY {
        fail!(
            SkillSourceFixed,
            "The library cannot be removed. Switch it off instead.",
            "技能库无法移除，可以将其关闭。"
        );
    }
    set_removed(tx, key, true)
}

fn set_removed(tx: &mut Tx, key: &str, removed: bool) -> Result<()> {
    let source = find(tx, key)?;
    if source.is_removed != removed {
        lock::guard(tx, SKILL_SOURCE, key)?;
        // A skill can be on though its source is off.
        let skills = &source.listing(tx, Look::Quick)?.skills;
        lock::guard_all(tx, SKILL, skills.iter().map(|skill| skill.header.name.as_str()))?;
    }
    let record = Stored { removed, ..tx.get(key)?.unwrap_or_default() };
    if record == Stored::default() { tx.delete::<Stored>(key) } else { tx.put(key, &record) }
}

#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct SkillSourceAdd {
    path: String,
    label: Option<String>,
}

#[derive(Serialize, TS)]
pub struct SkillSourceAdded {
    key: String,
    #[serde(flatten)]
    receipt: Receipt,
}

pub fn add_op(tx: &mut Tx, SkillSourceAdd { path, label }: SkillSourceAdd) -> Result<SkillSourceAdded> {
    let folder = super::browse::existing_folder(tx.outside()?, &path)?;
    let before = all(tx, None)?;
    let key = add_source(tx, &folder, label)?;
    let Text { en, zh } = find(tx, &key)?.label;
    let summary = match before.iter().any(|source| source.key == key && !source.is_removed) {
        true => text!("That folder is already the source \"{en}\"", "该文件夹已经是来源“{zh}”"),
        false => text!("Added the skill source \"{en}\"", "已添加技能来源“{zh}”"),
    };
    Ok(SkillSourceAdded { key, receipt: tx.receipt(summary) })
}

#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct SkillSourceRemove {
    key: String,
    /// Also drops a custom folder from the list of removed sources.
    forget: Option<bool>,
}

pub fn remove_op(tx: &mut Tx, SkillSourceRemove { key, forget }: SkillSourceRemove) -> Result<Receipt> {
    let Source { label: Text { en, zh }, is_custom, .. } = find(tx, &key)?;
    remove_source(tx, &key)?;
    if is_custom && forget == Some(true) {
        tx.delete::<Stored>(&key)?;
    }
    Ok(tx.receipt(text!(
        "Removed the skill source \"{en}\". Its files are untouched",
        "已移除技能来源“{zh}”，文件未改动"
    )))
}

#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct SkillSourceRestore {
    key: String,
}

pub fn restore_op(tx: &mut Tx, SkillSourceRestore { key }: SkillSourceRestore) -> Result<Receipt> {
    set_removed(tx, &key, false)?;
    let Text { en, zh } = find(tx, &key)?.label;
    Ok(tx.receipt(text!("Restored the skill source \"{en}\"", "已恢复技能来源“{zh}”")))
}
