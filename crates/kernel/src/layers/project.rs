//! The project that a folder belongs to, and the stand-in for a scene's name under which its own items are kept.

use base::text::{digest, name};

use super::{real_folder, workspace_key};
use crate::prelude::*;

/// As a scene's name in an operation, it means the project of the layer that is given with it.
pub const PROJECT: &str = "_project";
const HASH_CHARS: usize = 8;
const SLUG_CHARS: usize = 24;

/// Kept under a project's key once it has items, to tell which folder they belong to.
#[derive(Serialize, Deserialize)]
pub struct Project {
    pub path: PathBuf,
}

impl Record for Project {
    const KIND: &str = "project";
}

/// The folders whose layers hold in `folder`, nearest first. The last is its project.
pub(crate) fn nesting(home: &Home, folder: &Path) -> Vec<PathBuf> {
    let top = folder.ancestors().find(|dir| dir.join(".git").exists());
    // People keep their dotfiles in a repository, which does not make all their work one project.
    let is_project = |top: &&Path| *top == folder || (top.parent().is_some() && *top != real_folder(&home.user));
    let Some(top) = top.filter(is_project) else { return vec![folder.to_owned()] };
    let inside = folder.ancestors().take_while(|dir| dir.starts_with(top)).map(Path::to_owned);
    inside.chain(main_repository(top).filter(|main| main != top)).collect()
}

pub fn of(home: &Home, folder: &Path) -> PathBuf {
    nesting(home, folder).pop().expect("a folder is nested in itself")
}

/// The repository of which `top` is a worktree. That one must say so too: any download can bring a `.git` file.
fn main_repository(top: &Path) -> Option<PathBuf> {
    let link = top.join(".git");
    let follow = |file: &Path, lead: &str| {
        let text =
            file.metadata().is_ok_and(|it| it.is_file() && it.len() < 8192).then(|| disk::read_text(file))?.ok()??;
        Some(real_folder(&file.parent()?.join(text.strip_prefix(lead)?.trim())))
    };
    let own = follow(&link, "gitdir:")?;
    let common = follow(&own.join("commondir"), "")?;
    if follow(&own.join("gitdir"), "")? != real_folder(&link) || own.parent()?.parent()? != common {
        return None;
    }
    // A bare repository is the project itself, unless it hides in the folder that holds its worktrees.
    let is_hidden = common.file_name()?.to_string_lossy().starts_with('.');
    Some(if is_hidden { common.parent()?.to_owned() } else { common })
}

/// It begins with the folder's name, so that people find their way in the data folder.
pub fn key(project: &Path) -> String {
    let path = workspace_key(project);
    let folder = path.rsplit(['/', '\\']).next().unwrap_or_default();
    let slug: String =
        name::fold(folder).chars().filter(|c| c.is_alphanumeric() || *c == '-').take(SLUG_CHARS).collect();
    format!("{PROJECT}.{slug}-{}", &digest(&path)[..HASH_CHARS])
}

pub fn is_key(scene: &str) -> bool {
    let hash = scene.strip_prefix(PROJECT).filter(|rest| rest.starts_with('.')).and_then(|rest| rest.rsplit_once('-'));
    hash.is_some_and(|(_, hash)| hash.len() == HASH_CHARS && hash.bytes().all(|digit| digit.is_ascii_hexdigit()))
}

/// The project of a layer, for something that only a project can have.
pub fn require(view: &View, layer: &LayerRef) -> Result<PathBuf> {
    let folder = layer.chain(view)?.1.ok_or_else(|| {
        error!(
            ArgsInvalid,
            "This needs a project. Name one, or one of its conversations.",
            "此操作需要一个项目。请指定一个项目或其中的某个对话。"
        )
    })?;
    Ok(of(&view.room.home, &folder))
}

/// Records a project that is about to get items, and returns its key.
pub fn register(tx: &mut Tx, path: &Path) -> Result<String> {
    let key = key(path);
    tx.put(&key, &Project { path: path.to_owned() }).map(|()| key)
}
