//! Where things are on disk.

use base::Env;

use crate::prelude::*;

const DATA: &str = "toolroom";

/// The folders that Toolroom works in, on top of the user's environment.
#[derive(Debug, Clone)]
pub struct Home {
    /// `$DSH_HOME`
    pub dsh: PathBuf,
    /// `$DSH_TOOLROOM_DATA`, else `$DSH_HOME/toolroom`
    pub data: PathBuf,
    env: Env,
}

impl std::ops::Deref for Home {
    type Target = Env;

    fn deref(&self) -> &Env {
        &self.env
    }
}

impl Home {
    pub fn new(variables: BTreeMap<String, String>) -> Result<Self> {
        let env = Env::new(variables);
        let dsh = env.folder_of("DSH_HOME", ".dsh");
        let dsh = std::path::absolute(&dsh).at(&dsh)?;
        let data = env.var("DSH_TOOLROOM_DATA").map_or_else(|| dsh.join(DATA), |path| dsh.join(env.expand(path)));
        Ok(Self { data, dsh, env })
    }

    /// The form in which a path is stored: as if the data folder were in its usual place, and relative to the DSH home
    /// if inside it, so that both can be moved.
    pub fn portable(&self, path: &Path) -> String {
        let path =
            path.strip_prefix(&self.data).map_or_else(|_| path.to_owned(), |inner| self.dsh.join(DATA).join(inner));
        if path.starts_with(&self.dsh) { disk::relative(&self.dsh, &path) } else { path.to_string_lossy().into_owned() }
    }

    /// The reverse of [`Home::portable`].
    pub fn locate(&self, portable: &str) -> PathBuf {
        Path::new(portable).strip_prefix(DATA).map_or_else(|_| self.dsh.join(portable), |inner| self.data.join(inner))
    }
}

/// The nearest folder that holds `.git`, else `cwd` itself: the host's idea of the project.
pub fn project_root(cwd: &Path) -> &Path {
    cwd.ancestors().find(|dir| dir.join(".git").exists()).unwrap_or(cwd)
}
