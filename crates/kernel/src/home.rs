//! Where things are on disk.

use base::Env;

use crate::prelude::*;

/// The folders that Toolroom works in, on top of the user's environment.
#[derive(Debug, Clone)]
pub struct Home {
    /// `$DSH_HOME`
    pub dsh: PathBuf,
    /// `$DSH_HOME/toolroom`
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
        Ok(Self { data: dsh.join("toolroom"), dsh, env })
    }

    /// The form in which a path is stored: relative to the DSH home if inside it, so that the home can be moved.
    pub fn portable(&self, path: &Path) -> String {
        if path.starts_with(&self.dsh) { disk::relative(&self.dsh, path) } else { path.to_string_lossy().into_owned() }
    }

    /// The reverse of [`Home::portable`].
    pub fn locate(&self, portable: &str) -> PathBuf {
        self.dsh.join(portable)
    }
}

/// The nearest folder that holds `.git`, else `cwd` itself: the host's idea of the project.
pub fn project_root(cwd: &Path) -> &Path {
    cwd.ancestors().find(|dir| dir.join(".git").exists()).unwrap_or(cwd)
}
