//! Importing personas from files, and exporting them.

use std::path::Path;

use super::{Foreign, files, looks_like_persona, parse_foreign};
use crate::archive::{self, Contents, Download, File, Upload};
use crate::prelude::*;
use crate::store::disk;
use crate::text::{decode, name};

/// Under the user's home and under a project.
const AGENT_FOLDERS: [&str; 2] = [".claude/agents", ".codex/agents"];

#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub(super) struct PersonaFind {
    /// `.md`, `.toml` or ZIP files. Without them, it looks where Claude Code and Codex keep their agents.
    files: Option<Vec<Upload>>,
    /// Its workspace is looked in too.
    layer: Option<LayerRef>,
}

#[derive(Default, Serialize, TS)]
pub(super) struct PersonaFinds {
    items: Vec<PersonaFound>,
    problems: Vec<Text>,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
struct PersonaFound {
    source: String,
    /// Its own name, or the next one that is free.
    free_name: String,
    /// A persona of its name has this very text.
    is_present: bool,
    #[serde(flatten)]
    persona: Foreign,
}

pub(super) fn find(view: &View, PersonaFind { files: uploads, layer }: PersonaFind) -> Result<PersonaFinds> {
    let sources: Vec<Result<Contents>> = match uploads {
        Some(uploads) => uploads.iter().map(Upload::read).collect(),
        None => {
            let workspace = layer.unwrap_or_default().chain(view)?.1;
            let mut roots = vec![view.outside()?.home.user.as_path()];
            roots.extend(workspace.as_deref().map(crate::home::project_root));
            roots.dedup();
            let folders = roots.iter().flat_map(|root| AGENT_FOLDERS.map(|folder| root.join(folder)));
            folders.filter(|folder| folder.is_dir()).map(|folder| archive::read_path(&folder)).collect()
        }
    };
    let (mut finds, mut taken) = (PersonaFinds::default(), files::names(view)?);
    for source in sources {
        let Ok(contents) = source.map_err(|failure| finds.problems.push(failure.message)) else { continue };
        finds.problems.extend(contents.problems);
        let is_alone = contents.files.len() == 1;
        for File { path, bytes, .. } in contents.files.iter().filter(|file| is_alone || may_be_persona(file)) {
            match files::check_size(bytes.len()).and_then(|()| parse_foreign(path, &decode(bytes))) {
                Ok(persona) => finds.items.push(place(view, path, persona, &mut taken)?),
                Err(failure) => finds.problems.push(failure.message),
            }
        }
    }
    Ok(finds)
}

fn may_be_persona(File { path, bytes, .. }: &File) -> bool {
    let file_name = Path::new(path).file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let is_about_others = ["readme", "license", "changelog", "contributing", "skill.", "agents.", "claude."]
        .iter()
        .any(|start| file_name.starts_with(start));
    let has_keys = || bytes.len() <= files::MAX_BYTES && looks_like_persona(path, &decode(bytes));
    match file_name.rsplit('.').next() {
        Some("md") => file_name != "skill.md" && (!is_about_others || has_keys()),
        Some("toml") => has_keys(),
        _ => false,
    }
}

fn place(view: &View, source: &str, persona: Foreign, taken: &mut Vec<String>) -> Result<PersonaFound> {
    let stored = files::find(view, &persona.file_name)?.map(|path| disk::read_text(&path)).transpose()?.flatten();
    let stem: String = persona.file_name.chars().take(58).collect();
    let mut names = [persona.file_name.clone()].into_iter().chain((2..).map(|count| format!("{stem}-{count}")));
    let is_free = |name: &String| taken.iter().all(|other| name::fold(other) != name::fold(name));
    let free_name = names.find(is_free).expect("the names never run out");
    taken.push(free_name.clone());
    Ok(PersonaFound {
        source: source.into(),
        free_name,
        is_present: stored.as_ref() == Some(&persona.markdown),
        persona,
    })
}

#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub(super) struct PersonaImport {
    personas: Vec<PersonaText>,
}

#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields)]
struct PersonaText {
    name: String,
    markdown: String,
}

pub(super) fn import(tx: &mut Tx, PersonaImport { personas }: PersonaImport) -> Result<Receipt> {
    let mut taken = files::names(tx)?;
    for PersonaText { name, markdown } in &personas {
        name::check_among(name, &taken)?;
        if taken.contains(name) {
            return Err(files::taken(name));
        }
        files::install(tx, name, markdown)?;
        taken.push(name.clone());
    }
    let count = personas.len();
    Ok(tx.receipt(text!("Personas imported: {count}. They start off", "已导入 {count} 个角色，默认关闭")))
}

#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub(super) struct PersonaExport {
    names: Vec<String>,
}

pub(super) fn export(view: &View, PersonaExport { names }: PersonaExport) -> Result<Download> {
    let read = |name: &String| {
        Ok(File::new(format!("{name}.md"), disk::read(&files::require(view, name)?)?.unwrap_or_default()))
    };
    Ok(match names.iter().map(read).collect::<Result<Vec<_>>>()?.as_slice() {
        [one] => Download::new(&one.path, &one.bytes),
        many => Download::new("personas.zip", &archive::zip(many)?),
    })
}
