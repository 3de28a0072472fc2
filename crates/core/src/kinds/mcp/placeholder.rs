//! `${VAR}` and its relatives, in the spellings of every client. `$${` is a literal `${`, and `${{}` a literal `{`.

use once_cell::sync::Lazy;
use regex::Regex;

use super::Definition;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Placeholder<'a> {
    Variable {
        name: &'a str,
        default: Option<&'a str>,
    },
    Workspace,
    WorkspaceName,
    UserHome,
    Separator,
    /// A value that the user has yet to give.
    Input(&'a str),
    File(&'a str),
}

pub enum Piece<'a> {
    Literal(&'a str),
    /// With its spelling.
    Placeholder(Placeholder<'a>, &'a str),
}

pub const WORKSPACE: &str = "workspaceFolder";

impl<'a> Placeholder<'a> {
    fn parse(inner: &'a str) -> Option<Self> {
        let (name, default) = inner.split_once(":-").map_or((inner, None), |(name, default)| (name, Some(default)));
        Some(match (name, inner.split_once(':')) {
            (_, Some(("input", id))) => Self::Input(id),
            (_, Some(("file", path))) => Self::File(path),
            (WORKSPACE | "workspaceRoot" | "CLAUDE_PROJECT_DIR", _) => Self::Workspace,
            ("workspaceFolderBasename", _) => Self::WorkspaceName,
            ("userHome", _) => Self::UserHome,
            ("/" | "pathSeparator", _) => Self::Separator,
            _ => Self::Variable {
                name: Some(name.strip_prefix("env:").or(name.strip_prefix("credential:")).unwrap_or(name))
                    .filter(|n| is_variable(n))?,
                default,
            },
        })
    }

    /// How it is named to the user.
    fn label(self) -> Option<String> {
        match self {
            Self::Variable { name, .. } => Some(name.to_owned()),
            Self::Workspace | Self::WorkspaceName => Some(WORKSPACE.to_owned()),
            Self::Input(id) => Some(format!("input:{id}")),
            Self::File(path) => Some(format!("file:{path}")),
            Self::UserHome | Self::Separator => None,
        }
    }
}

pub fn is_variable(name: &str) -> bool {
    name.starts_with(|c: char| !c.is_ascii_digit()) && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

pub fn pieces(text: &str) -> Vec<Piece<'_>> {
    static PATTERN: Lazy<Regex> =
        Lazy::new(|| Regex::new(r"\$\$\{|\$\{\{\}|\$\{([^{}]+)\}|\{((?:env|file):[^{}]+)\}").expect("a valid pattern"));
    let (mut pieces, mut done) = (Vec::new(), 0);
    for found in text.contains('{').then(|| PATTERN.captures_iter(text)).into_iter().flatten() {
        let whole = found.get_match();
        let piece = match found.get(1).or(found.get(2)).map(|inner| Placeholder::parse(inner.as_str())) {
            Some(Some(placeholder)) => Piece::Placeholder(placeholder, whole.as_str()),
            Some(None) => continue,
            None => Piece::Literal(if whole.as_str() == "$${" { "${" } else { "{" }),
        };
        pieces.extend([Piece::Literal(&text[done..whole.start()]), piece]);
        done = whole.end();
    }
    pieces.push(Piece::Literal(&text[done..]));
    pieces
}

pub fn all_in(text: &str) -> impl Iterator<Item = (Placeholder<'_>, &str)> {
    pieces(text).into_iter().filter_map(|piece| match piece {
        Piece::Placeholder(placeholder, spelling) => Some((placeholder, spelling)),
        Piece::Literal(_) => None,
    })
}

pub fn has_any(text: &str) -> bool {
    all_in(text).next().is_some()
}

/// Text that stands for itself.
pub fn escape(literal: &str) -> String {
    let bare = |text: &str| text.replace("{env:", "${{}env:").replace("{file:", "${{}file:");
    Vec::from_iter(literal.split("${").map(bare)).join("$${")
}

/// Whether a value is empty or only points elsewhere, as `Bearer ${TOKEN}` does, so that it can be shown.
pub fn is_reference(text: &str) -> bool {
    let is_harmless = |piece: &Piece| match piece {
        Piece::Literal(text) => ["", "bearer", "basic", "token"].contains(&text.trim().to_lowercase().as_str()),
        Piece::Placeholder(Placeholder::Variable { default, .. }, _) => default.is_none_or(str::is_empty),
        Piece::Placeholder(..) => true,
    };
    text.is_empty() || (has_any(text) && pieces(text).iter().all(is_harmless))
}

impl Definition {
    /// The names of all that it takes from outside. Call it while the secrets are in clear.
    pub fn variables(&self) -> Vec<String> {
        let texts = self.texts();
        let labels = texts.iter().flat_map(|text| all_in(text)).filter_map(|(placeholder, _)| placeholder.label());
        labels.collect::<std::collections::BTreeSet<_>>().into_iter().collect()
    }
}
