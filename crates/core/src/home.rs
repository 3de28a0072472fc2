//! Where things are on disk.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::prelude::*;

/// The folders and the environment that Toolroom works in. Nothing else in the core reads the process's own.
#[derive(Debug, Clone)]
pub struct Home {
    /// `$DSH_HOME`
    pub dsh: PathBuf,
    /// `$DSH_HOME/toolroom`
    pub data: PathBuf,
    /// The user's home folder, where other agents keep their files.
    pub user: PathBuf,
    env: BTreeMap<String, String>,
}

impl Home {
    pub fn new(env: BTreeMap<String, String>) -> Result<Self> {
        let env = env.into_iter().map(|(name, value)| (variable_key(&name), value)).collect();
        let mut home = Self { dsh: PathBuf::new(), data: PathBuf::new(), user: PathBuf::new(), env };
        let user = home.var(if cfg!(windows) { "USERPROFILE" } else { "HOME" }).map(PathBuf::from);
        home.user = user.or_else(std::env::home_dir).unwrap_or_default();
        let dsh = home.folder_of("DSH_HOME", ".dsh");
        home.dsh = std::path::absolute(&dsh).at(&dsh)?;
        home.data = home.dsh.join("toolroom");
        Ok(home)
    }

    /// An environment variable, unless it is missing or blank.
    pub fn var(&self, name: &str) -> Option<&str> {
        self.env.get(&variable_key(name)).map(String::as_str).filter(|value| !value.trim().is_empty())
    }

    pub fn env(&self) -> &BTreeMap<String, String> {
        &self.env
    }

    /// A path as people type it: a leading `~` is their home folder.
    pub fn expand(&self, typed: &str) -> PathBuf {
        Path::new(typed).strip_prefix("~").map_or_else(|_| typed.into(), |rest| self.user.join(rest))
    }

    /// The folder that a variable names, else the `usual` one in the user's home.
    pub fn folder_of(&self, variable: &str, usual: &str) -> PathBuf {
        self.var(variable).map_or_else(|| self.user.join(usual), |path| self.expand(path))
    }

    /// The form in which a path is stored: relative to the DSH home if inside it, so that the home can be moved.
    pub fn portable(&self, path: &Path) -> String {
        match path.strip_prefix(&self.dsh) {
            Ok(inner) => inner.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/"),
            Err(_) => path.to_string_lossy().into_owned(),
        }
    }

    /// The reverse of [`Home::portable`].
    pub fn locate(&self, portable: &str) -> PathBuf {
        self.dsh.join(portable)
    }
}

fn variable_key(name: &str) -> String {
    if cfg!(windows) { name.to_uppercase() } else { name.to_owned() }
}

/// The nearest folder that holds `.git`, else `cwd` itself: the host's idea of the project.
pub fn project_root(cwd: &Path) -> &Path {
    cwd.ancestors().find(|dir| dir.join(".git").exists()).unwrap_or(cwd)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use crate::testing::TestRoom;

    #[test]
    fn a_path_may_be_pasted_with_its_quotes() {
        let t = TestRoom::new();
        t.write("home/my notes/tone.md", "Be brief.");
        t.ok("memory.import", json!({"path": " \"~/my notes/tone.md\" ", "scene": "global"}));
        assert_eq!(t.read("dsh/toolroom/memories/global/tone.md"), "Be brief.");
    }
}
