//! What a probe learns from the text that a tool prints.

use regex::Regex;

use crate::prelude::*;

const MAX_SUBCOMMANDS: usize = 200;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum KeyState {
    Present,
    Missing,
    Invalid,
}

#[derive(Debug, Default, Serialize, Deserialize, TS)]
#[serde(default, rename_all = "camelCase")]
#[ts(rename = "CliFindings")]
pub struct Findings {
    /// Milliseconds since 1970.
    pub probed_at: f64,
    pub version: Option<String>,
    /// Only a skill's `cli-state` script can tell.
    pub update_due: Option<bool>,
    pub api_key: Option<KeyState>,
    /// What that script says, for a tool that it keeps outside `PATH`.
    pub installed: Option<bool>,
    pub path: Option<PathBuf>,
    pub subcommands: Vec<String>,
    pub problem: Option<String>,
}

/// Scripts print notices around their JSON.
pub fn json_in(text: &str) -> Option<Value> {
    let parse = |(start, _)| serde_json::Deserializer::from_str(&text[start..]).into_iter::<Value>().next()?.ok();
    text.match_indices('{').take(20).find_map(parse)
}

impl Findings {
    /// The script's own words about a key are left out, as they may quote it.
    pub fn take_state(&mut self, state: &Value) {
        let words = |pointer: &str| state.pointer(pointer)?.as_str().map(str::trim).filter(|text| !text.is_empty());
        let truth = |pointer: &str| match state.pointer(pointer)?.to_string().trim_matches('"').to_lowercase().as_str()
        {
            "true" | "1" | "yes" => Some(true),
            "false" | "0" | "no" => Some(false),
            _ => None,
        };
        self.installed = truth("/cliExists");
        self.path = words("/platform/cliPath").filter(|_| self.installed != Some(false)).map(Into::into);
        self.update_due = truth("/update/needUpdate");
        self.version =
            ["/version", "/cliVersion", "/update/currentVersion"].into_iter().find_map(words).map(|v| one_line(v, 40));
        let status = words("/apiKey/status").unwrap_or_default().to_lowercase();
        self.api_key = match (truth("/apiKey/present"), status.as_str()) {
            (Some(false), _) | (None, "missing") => Some(KeyState::Missing),
            (_, "invalid" | "expired" | "error") => Some(KeyState::Invalid),
            (Some(true), _) if words("/apiKey/error").is_some() => Some(KeyState::Invalid),
            (Some(true), _) | (None, "ok" | "valid" | "configured" | "present") => Some(KeyState::Present),
            (None, _) => None,
        };
    }
}

pub fn version_in(text: &str) -> Option<String> {
    static NUMBER: Lazy<Regex> =
        Lazy::new(|| Regex::new(r"[0-9]+(\.[0-9]+)+([-+][0-9A-Za-z.]*[0-9A-Za-z])?").expect("a valid pattern"));
    Some(one_line(NUMBER.find(text)?.as_str(), 40))
}

/// The first word of each indented line under a heading that speaks of commands.
pub fn subcommands_in(help: &str) -> Vec<String> {
    static HEADING: Lazy<Regex> = Lazy::new(|| {
        Regex::new(r"(?i)^[\p{L} ]*(commands|命令)( [\p{L} ]*:| ?\(.*\):?|[:：])?$").expect("a valid pattern")
    });
    static ROW: Lazy<Regex> =
        Lazy::new(|| Regex::new(r"^([a-z][\w-]*(?::[\w-]+)*)(?:[:*,|]|\s|$)").expect("a valid pattern"));
    let mut names: Vec<String> = Vec::new();
    // The indent of the current section's rows, once its first is seen. Deeper lines continue a description.
    let mut section: Option<Option<usize>> = None;
    for line in help.lines().map(str::trim_end).filter(|line| !line.is_empty()) {
        let row = line.trim_start();
        let indent = line.len() - row.len();
        let is_row = matches!(section, Some(Some(rows)) if rows <= indent);
        if !is_row && HEADING.is_match(row) {
            section = Some(None);
        } else if indent == 0 && (row.ends_with([':', '：']) || !row.contains(char::is_lowercase)) {
            section = None;
        } else if let Some(rows) = section.as_mut().filter(|_| indent > 0 && !row.starts_with('-'))
            && *rows.get_or_insert(indent) == indent
        {
            let is_list = row.matches(',').count() > 2 && !row.contains("  ");
            for part in row.splitn(if is_list { usize::MAX } else { 1 }, ", ") {
                let name = ROW.captures(part).map(|found| found[1].to_owned());
                names.extend(name.filter(|name| !names.contains(name) && names.len() < MAX_SUBCOMMANDS));
            }
        }
    }
    names
}
