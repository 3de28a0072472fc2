//! The user's environment variables and home folder. Nothing else reads the process's own.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

#[derive(Debug, Clone)]
pub struct Env {
    /// The user's home folder.
    pub user: PathBuf,
    variables: BTreeMap<String, String>,
}

impl Env {
    pub fn new(variables: BTreeMap<String, String>) -> Self {
        let variables = variables.into_iter().map(|(name, value)| (variable_key(&name), value)).collect();
        let env = Self { user: PathBuf::new(), variables };
        let user = env.var(if cfg!(windows) { "USERPROFILE" } else { "HOME" }).map(PathBuf::from);
        Self { user: user.or_else(std::env::home_dir).unwrap_or_default(), ..env }
    }

    /// A variable, unless it is missing or blank.
    pub fn var(&self, name: &str) -> Option<&str> {
        self.variables.get(&variable_key(name)).map(String::as_str).filter(|value| !value.trim().is_empty())
    }

    pub fn variables(&self) -> &BTreeMap<String, String> {
        &self.variables
    }

    /// A path as people type it: a leading `~` is their home folder.
    pub fn expand(&self, typed: &str) -> PathBuf {
        Path::new(typed).strip_prefix("~").map_or_else(|_| typed.into(), |rest| self.user.join(rest))
    }

    /// The folder that a variable names, else the `usual` one in the user's home.
    pub fn folder_of(&self, variable: &str, usual: &str) -> PathBuf {
        self.var(variable).map_or_else(|| self.user.join(usual), |path| self.expand(path))
    }
}

fn variable_key(name: &str) -> String {
    if cfg!(windows) { name.to_uppercase() } else { name.to_owned() }
}
