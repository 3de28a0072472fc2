//! The body of an item: how it is compared, loaded from this toolroom, and laid out as files.

use std::path::Path;

use super::{ItemKind, Names, library, names};
use crate::archive::{self, File};
use crate::mcp::{self, Draft};
use crate::prelude::*;
use crate::scene::Scene;
use crate::store::disk;
use crate::text::{decode, digest, frontmatter};
use crate::{cli_tool, skill};

type Step = Box<dyn Fn(&mut Tx, &Names) -> Result<()>>;

pub(crate) enum Content {
    Server(Box<Draft>),
    Skill(Vec<File>),
    Persona(Vec<u8>),
    Preset(Vec<File>),
    QuickPrompt(Vec<File>),
    Cli(cli_tool::Registered),
    Scene(Box<Scene>),
    Memory { text: Vec<u8>, attachments: Vec<File> },
    Setup { title: Text, print: String, run: Step },
}

impl Content {
    pub fn kind(&self) -> ItemKind {
        match self {
            Self::Server(_) => ItemKind::Mcp,
            Self::Skill(_) => ItemKind::Skill,
            Self::Persona(_) => ItemKind::Persona,
            Self::Preset(_) => ItemKind::Preset,
            Self::QuickPrompt(_) => ItemKind::QuickPrompt,
            Self::Cli(_) => ItemKind::Cli,
            Self::Scene(_) => ItemKind::Scene,
            Self::Memory { .. } => ItemKind::Memory,
            Self::Setup { .. } => ItemKind::Setup,
        }
    }

    pub fn preset(text: impl Into<Vec<u8>>) -> Self {
        Self::Preset(vec![File::new(library::PRESET_FILE, text)])
    }

    /// What this toolroom holds under a name. For a skill, that is the library's copy.
    pub fn load(view: &View, kind: ItemKind, name: &str) -> Result<Option<Self>> {
        let place = view.room.home.data.join(library::folder_of(kind)).join(name);
        let flat = || disk::read(&place.with_added_extension("md"));
        Ok(match kind {
            ItemKind::Mcp if mcp::names(view)?.iter().any(|other| other == name) => {
                Some(Self::Server(Box::new(mcp::draft(view, name)?)))
            }
            ItemKind::Skill => library::skill_at(&place)?.map(|item| item.content),
            ItemKind::Persona => flat()?.map(Self::Persona),
            ItemKind::Preset => folder(&place)?.map(Self::Preset),
            ItemKind::QuickPrompt => folder(&place)?.map(Self::QuickPrompt),
            ItemKind::Cli => view.get::<cli_tool::Registered>(name)?.map(Self::Cli),
            ItemKind::Scene => view.get::<Scene>(name)?.map(|scene| Self::Scene(Box::new(scene))),
            ItemKind::Memory => match folder(&place)?.and_then(|files| library::memory_bundle(name, files)) {
                None => flat()?.map(|text| Self::Memory { text, attachments: Vec::new() }),
                bundle => bundle,
            },
            ItemKind::Mcp | ItemKind::Setup => None,
        })
    }

    /// Its files under a name, by their paths in the data folder or in a pack. Records have none.
    pub fn files(&self, name: &str) -> Vec<File> {
        let place = format!("{}/{name}", library::folder_of(self.kind()));
        let inside = |files: &[File]| -> Vec<File> {
            files.iter().map(|each| File { path: format!("{place}/{}", each.path), ..each.clone() }).collect()
        };
        match self {
            Self::Skill(files) => inside(&skill_named(files, name)),
            Self::Preset(files) | Self::QuickPrompt(files) => inside(files),
            Self::Persona(text) => vec![File::new(format!("{place}.md"), text.clone())],
            Self::Memory { text, attachments } if attachments.is_empty() => {
                vec![File::new(format!("{place}.md"), text.clone())]
            }
            Self::Memory { text, attachments } => {
                let own = File::new(format!("{place}/{}.md", library::last_part(name)), text.clone());
                [vec![own], inside(attachments)].concat()
            }
            Self::Server(_) | Self::Cli(_) | Self::Scene(_) | Self::Setup { .. } => Vec::new(),
        }
    }

    /// Equal for two contents that would be the same thing under this name. It depends on no secret, and on no
    /// line end or file mode, which git and Windows change.
    pub fn print(&self, name: &str) -> Result<String> {
        Ok(match self {
            Self::Server(draft) => digest(serde_json::to_vec(&draft.without_secrets())?),
            Self::Cli(cli) => digest(&cli.command),
            Self::Scene(scene) => {
                digest(serde_json::to_vec(&(&scene.description, names::rehomed(scene, name, "").opinions()))?)
            }
            Self::Setup { print, .. } => print.clone(),
            _ => {
                let print = |each: File| match str::from_utf8(&each.bytes) {
                    Ok(text) => (each.path, digest(text.replace("\r\n", "\n"))),
                    Err(_) => (each.path, digest(&each.bytes)),
                };
                let mut prints: Vec<_> =
                    self.files(name).into_iter().filter(|file| !library::is_env_file(&file.path)).map(print).collect();
                prints.sort();
                digest(serde_json::to_vec(&prints)?)
            }
        })
    }
}

fn folder(path: &Path) -> Result<Option<Vec<File>>> {
    let files = path.is_dir().then(|| archive::read_path(path)).transpose()?.map(|contents| contents.files);
    Ok(files.filter(|files| !files.is_empty()))
}

/// A skill goes by the name in its header, so a new name is written there.
fn skill_named(files: &[File], name: &str) -> Vec<File> {
    let mut files = files.to_vec();
    for each in files.iter_mut().filter(|each| library::is_skill_file(&each.path)) {
        if skill::describe(&each.bytes, name).name != name {
            each.bytes = frontmatter::edit(&decode(&each.bytes), &[("name", Some(name.into()))], None).into_bytes();
        }
    }
    files
}
