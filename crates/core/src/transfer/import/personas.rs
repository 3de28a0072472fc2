//! `persona.find` and `persona.import`.

use base::archive::Upload;
use base::text::{decode, name};
use kernel::items::{Content, Find};

use super::ops::ImportSource;
use super::{Bundle, Choices, FindKind, IfTaken};
use crate::agents::AGENTS;
use crate::kinds::persona::{Foreign, PERSONA, Personas};
use crate::prelude::*;

#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct PersonaFind {
    /// `.md`, `.toml` or ZIP files. Without them, it looks where other agents keep theirs.
    files: Option<Vec<Upload>>,
    /// Its workspace is looked in too.
    layer: Option<LayerRef>,
}

#[derive(Default, Serialize, TS)]
pub struct PersonaFinds {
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

/// Under the user's home and under a layer's project.
pub fn usual_folders(call: &Call, layer: &LayerRef) -> Result<Vec<PathBuf>> {
    let (home, workspace) = (call.outside()?.home, call.read(|view| layer.chain(view))?.1);
    let mut folders: Vec<_> = AGENTS.iter().flat_map(|agent| agent.paths(home, agent.personas)).collect();
    for folder in AGENTS.iter().flat_map(|agent| agent.project.personas) {
        let path = workspace.as_deref().map(|workspace| kernel::home::project_root(workspace).join(folder));
        folders.extend(path.filter(|path| !folders.contains(path)));
    }
    Ok(folders)
}

pub fn find(call: &Call, PersonaFind { files, layer }: PersonaFind) -> Result<PersonaFinds> {
    let (finds, _) =
        ImportSource { files, layer, kind: Some(FindKind::Persona), ..ImportSource::default() }.search(call)?;
    call.read(|view| {
        let mut taken: HashSet<_> = Personas.names(view)?.iter().map(|name| name::fold(name)).collect();
        let found = |(source, mut persona): (String, Foreign)| {
            // `persona.import` takes its text alone.
            persona.unmapped = persona.clone().into_find().notes;
            let stored = Personas.load(view, &persona.file_name)?.map(|here| decode(&here.content.text));
            let free_name = name::numbered(&persona.file_name, PERSONA.max_name)
                .find(|name| taken.insert(name::fold(name)))
                .unwrap_or_default();
            Ok(PersonaFound { source, free_name, is_present: stored.as_ref() == Some(&persona.markdown), persona })
        };
        Ok(PersonaFinds {
            items: finds.personas.into_iter().map(found).collect::<Result<_>>()?,
            problems: finds.problems,
        })
    })
}

#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct PersonaImport {
    personas: Vec<PersonaText>,
}

#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields)]
struct PersonaText {
    name: String,
    markdown: String,
}

pub fn import(tx: &mut Tx, PersonaImport { personas }: PersonaImport) -> Result<Receipt> {
    let items = personas.into_iter().map(|it| Find::new(PERSONA, it.name, Content::of_text(it.markdown))).collect();
    let count = super::apply(tx, &[Bundle { items, ..Bundle::given(IfTaken::Refuse) }], &Choices::default())?.added;
    Ok(tx.receipt(text!("Subagents imported: {count}. They start off", "已导入 {count} 个子代理，默认关闭")))
}
