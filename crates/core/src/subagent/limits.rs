//! Which tools a persona's agent may have. Whatever is in doubt is taken away.

use std::collections::BTreeSet;

use crate::mcp::KnownServer;
use crate::prelude::*;

/// The host's own tools. One that a given agent lacks, such as `pwsh` on Linux, is still not a misspelling.
pub(super) const BUILT_IN: &[&str] = &[
    "ask_user_question",
    "bash",
    "edit",
    "glob",
    "grep",
    "job_kill",
    "job_list",
    "job_output",
    "pwsh",
    "read",
    "read_image",
    "skill",
    "str_replace_editor",
    "subagent",
    "subagent_fork",
    "todo_write",
    "web_fetch",
    "web_search",
    "write",
];

/// In the host's code preset, every other tool is called through this one.
const CODE_RUNNER: &str = "run_code";

/// Names ignore case, and one that ends in `*` stands for all that start like it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
pub struct ToolLimit {
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub allow: Option<Vec<String>>,
    pub deny: Vec<String>,
}

impl ToolLimit {
    pub fn permits(&self, tool: &str) -> bool {
        let is_in = |names: &[String]| names.iter().any(|name| matches(name, tool));
        self.allow.as_deref().is_none_or(is_in) && !is_in(&self.deny)
    }

    /// What both limits permit.
    pub(super) fn within(mut self, other: Self) -> Self {
        super::restrictions::add(&mut self.deny, other.deny);
        let allow = match (self.allow, other.allow) {
            (Some(own), Some(other)) => Some(own.into_iter().filter(|name| covers(&other, name)).collect()),
            (own, other) => own.or(other),
        };
        Self { allow, deny: self.deny }
    }

    /// Whether it permits no tool that `other` does not. In doubt it says no.
    pub(super) fn is_within(&self, other: &Self) -> bool {
        let allowed = self.allow.clone().unwrap_or_else(|| vec!["*".into()]);
        let allowed: Vec<_> = allowed.into_iter().filter(|name| !covers(&self.deny, name)).collect();
        let stays_out = |denied: &String| {
            covers(&self.deny, denied) || allowed.iter().all(|name| !matches(name, denied) && !matches(denied, name))
        };
        other.allow.as_ref().is_none_or(|theirs| allowed.iter().all(|name| covers(theirs, name)))
            && other.deny.iter().all(stays_out)
    }

    /// The limit as it will hold under a parent that has `offered`, and what the caller should be warned of.
    /// The tools of `servers` are known even where they are off or not loaded yet.
    pub(super) fn settle(mut self, offered: &BTreeSet<String>, servers: &[KnownServer]) -> (Self, Vec<String>) {
        let elsewhere = || BUILT_IN.iter().copied().chain(crate::model_tool::names());
        let is_known = |name: &String| {
            let of_server = |server: &KnownServer| match server.tools.as_slice() {
                [] => matches(&format!("mcp__{}__*", server.name), name),
                tools => tools.iter().any(|tool| matches(name, &tool.host_name)),
            };
            offered.iter().map(String::as_str).any(|tool| matches(name, tool))
                || elsewhere().any(|tool| matches(name, tool))
                || servers.iter().any(of_server)
        };
        let mut warnings = Vec::new();
        let mut is_void = false;
        for (list, names) in [("allow", self.allow.as_deref().unwrap_or_default()), ("deny", &self.deny)] {
            let unknown: Vec<_> = names.iter().filter(|name| !is_known(name)).map(String::as_str).collect();
            if !unknown.is_empty() {
                warnings.push(format!("The persona's {list} list names unknown tools: {}.", unknown.join(", ")));
                is_void |= unknown.len() == names.len();
            }
        }
        if is_void {
            self.allow = Some(Vec::new());
            warnings.push("It ran with no tools. Ask the user to correct the list in the Subagents tab.".into());
        } else if offered.contains(CODE_RUNNER) && !self.permits(CODE_RUNNER) {
            warnings.push(format!("Tools here are called through {CODE_RUNNER}, which the persona is not allowed."));
        }
        (self, warnings)
    }
}

/// Whether a list has every tool that a name or a pattern stands for.
fn covers(list: &[String], name: &str) -> bool {
    list.iter().any(|listed| matches(listed, name))
}

pub(super) fn matches(name: &str, tool: &str) -> bool {
    match name.strip_suffix('*') {
        Some(start) => tool.get(..start.len()).is_some_and(|head| head.eq_ignore_ascii_case(start)),
        None => name.eq_ignore_ascii_case(tool),
    }
}
