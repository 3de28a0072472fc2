//! Which tools a persona's agent may have. Whatever is in doubt is taken away.

use std::collections::BTreeSet;

use kernel::layers::{ToolLimit, matches};

use crate::kinds::mcp::KnownServer;

/// The host's own tools. One that a given agent lacks, such as `pwsh` on Linux, is still not a misspelling.
pub const BUILT_IN: &[&str] = &[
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

/// The tools of `servers` are known even where they are off or not loaded yet.
pub fn is_known(name: &str, offered: &BTreeSet<String>, servers: &[KnownServer]) -> bool {
    let of_server = |server: &KnownServer| match server.tools.as_slice() {
        [] => matches(&format!("mcp__{}__*", server.name), name),
        tools => tools.iter().any(|tool| matches(name, &tool.host_name)),
    };
    offered.iter().any(|tool| matches(name, tool))
        || BUILT_IN.iter().copied().chain(crate::kinds::own_tools::names()).any(|tool| matches(name, tool))
        || servers.iter().any(of_server)
}

/// The limit as it will hold under a parent that has `offered`, and what the caller should be warned of.
pub fn settle(mut limit: ToolLimit, offered: &BTreeSet<String>, servers: &[KnownServer]) -> (ToolLimit, Vec<String>) {
    let mut warnings = Vec::new();
    let mut is_void = false;
    for (list, names) in [("allow", limit.allow.as_deref().unwrap_or_default()), ("deny", &limit.deny)] {
        let unknown: Vec<_> =
            names.iter().filter(|name| !is_known(name, offered, servers)).map(String::as_str).collect();
        if !unknown.is_empty() {
            warnings.push(format!("The persona's {list} list names unknown tools: {}.", unknown.join(", ")));
            is_void |= unknown.len() == names.len();
        }
    }
    if is_void {
        limit.allow = Some(Vec::new());
        warnings.push("It ran with no tools. Ask the user to correct the list in the Subagents tab.".into());
    } else if offered.contains(CODE_RUNNER) && !limit.permits(CODE_RUNNER) {
        warnings.push(format!("Tools here are called through {CODE_RUNNER}, which the persona is not allowed."));
    }
    (limit, warnings)
}
