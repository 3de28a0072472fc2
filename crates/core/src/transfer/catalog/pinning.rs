//! Pinning the package of a command that its catalogue gives without a version.

use crate::prelude::*;

/// The argument of an `npx` or `uvx` command that names a package and no exact version.
pub struct Unpinned {
    at: usize,
    name: String,
    is_npm: bool,
}

impl Unpinned {
    pub fn of(entry: &Value) -> Option<Self> {
        static PACKAGE: Lazy<regex::Regex> = Lazy::new(|| {
            regex::Regex::new(r"^((?:@[a-z0-9][a-z0-9._-]*/)?[A-Za-z0-9][A-Za-z0-9._-]*)(?:@latest)?$")
                .expect("a valid pattern")
        });
        let is_npm = entry["command"] == "npx";
        // After any other option, the next word may be that option's value.
        let (at, argument) = (entry["args"].as_array()?.iter().enumerate())
            .find(|(_, word)| !["-y", "--yes", "-q", "--quiet", "--from"].iter().any(|option| word == option))?;
        let name = PACKAGE.captures(argument.as_str()?)?[1].to_owned();
        (is_npm || entry["command"] == "uvx").then_some(Self { at, name, is_npm })
    }

    /// Where its newest version is told, in the registry that the command would install it from.
    pub fn address(&self, home: &Home) -> String {
        let name = &self.name;
        let chosen = |variables: [&str; 2]| variables.iter().find_map(|it| Some(home.var(it)?.trim_end_matches('/')));
        if self.is_npm {
            let registry = chosen(["npm_config_registry", "NPM_CONFIG_REGISTRY"]);
            return format!("{}/{name}/latest", registry.unwrap_or("https://registry.npmjs.org"));
        }
        let index = chosen(["UV_DEFAULT_INDEX", "UV_INDEX_URL"]).unwrap_or("https://pypi.org");
        format!("{}/pypi/{name}/json", index.trim_end_matches("/simple"))
    }

    /// Writes the version of the registry's answer into the command, and returns it.
    pub fn pin(&self, entry: &mut Value, answer: &Value) -> Option<String> {
        let version = if self.is_npm { &answer["version"] } else { &answer["info"]["version"] }.as_str()?;
        let is_plain = version.chars().all(|c| c.is_ascii_alphanumeric() || ".+-".contains(c));
        let version = Some(version).filter(|it| is_plain && it.len() <= 40 && it.starts_with(char::is_numeric))?;
        entry["args"][self.at] = format!("{}{}{version}", self.name, if self.is_npm { "@" } else { "==" }).into();
        Some(version.to_owned())
    }
}
