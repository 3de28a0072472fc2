//! Where each other agent keeps its things. Move in, the skill sources and the searches for personas and transcripts
//! all read this table.

use crate::prelude::*;

/// A place starts with `own` (the agent's folder), `~`, `xdg`, `apps` (the system's folder for settings) or `local`
/// (Windows' local one). `moved` is the agent's folder if its variable is set, else `~`. One `*` may stand in a part.
type Places = &'static [&'static str];

pub struct Agent {
    pub title: &'static str,
    /// Its own folder, and the variable that moves it.
    folder: &'static str,
    variable: &'static str,
    pub configs: Places,
    pub skills: Places,
    pub personas: Places,
    pub instructions: Places,
    pub transcripts: Places,
    /// Its transcripts may be plain text.
    pub has_text_transcripts: bool,
    /// From a project's root.
    pub project_personas: &'static [&'static str],
    /// The key and the label under which its skills are listed in place, as a source that starts off.
    pub skill_source: Option<(&'static str, &'static str)>,
}

const USUAL: Agent = Agent {
    title: "",
    folder: "~",
    variable: "",
    configs: &[],
    skills: &["own/skills"],
    personas: &["own/agents"],
    instructions: &[],
    transcripts: &[],
    has_text_transcripts: false,
    project_personas: &[],
    skill_source: None,
};

pub const AGENTS: &[Agent] = &[
    Agent {
        title: "Claude Desktop",
        configs: &[
            "apps/Claude/claude_desktop_config.json",
            "local/Packages/Claude_*/LocalCache/Roaming/Claude/claude_desktop_config.json",
        ],
        skills: &[],
        personas: &[],
        ..USUAL
    },
    Agent {
        title: "Claude Code",
        folder: "~/.claude",
        variable: "CLAUDE_CONFIG_DIR",
        configs: &["moved/.claude.json"],
        instructions: &["own/CLAUDE.md"],
        transcripts: &["own/projects"],
        project_personas: &[".claude/agents"],
        skill_source: Some(("claude", "Claude")),
        ..USUAL
    },
    Agent {
        title: "Cursor",
        folder: "~/.cursor",
        configs: &["own/mcp.json"],
        transcripts: &["own/projects/*/agent-transcripts"],
        has_text_transcripts: true,
        ..USUAL
    },
    Agent {
        title: "VS Code",
        folder: "~/.copilot",
        configs: &["apps/Code/User/mcp.json", "apps/Code/User/settings.json"],
        personas: &["own/agents", "apps/Code/User/prompts/*.agent.md"],
        instructions: &["own/copilot-instructions.md", "apps/Code/User/prompts/*.instructions.md"],
        ..USUAL
    },
    Agent {
        title: "Codex",
        folder: "~/.codex",
        variable: "CODEX_HOME",
        configs: &["own/config.toml"],
        instructions: &["own/AGENTS.md"],
        transcripts: &["own/sessions", "own/archived_sessions"],
        project_personas: &[".codex/agents"],
        skill_source: Some(("codex", "Codex")),
        ..USUAL
    },
    Agent {
        title: "Gemini CLI",
        folder: "~/.gemini",
        configs: &["own/settings.json"],
        instructions: &["own/GEMINI.md"],
        ..USUAL
    },
    Agent {
        title: "OpenCode",
        folder: "xdg/opencode",
        configs: &["own/opencode.json", "own/opencode.jsonc"],
        skills: &["own/skills", "own/skill"],
        personas: &["own/agents", "own/agent"],
        instructions: &["own/AGENTS.md"],
        ..USUAL
    },
    Agent {
        title: "Windsurf",
        folder: "~/.codeium/windsurf",
        configs: &["own/mcp_config.json"],
        instructions: &["own/memories/global_rules.md"],
        ..USUAL
    },
];

impl Agent {
    /// The paths that some of its places stand for here. One without a `*` need not exist.
    pub fn paths(&self, home: &Home, places: &[&str]) -> Vec<PathBuf> {
        self.paths_on(std::env::consts::OS, home, places)
    }

    pub fn paths_on(&self, system: &str, home: &Home, places: &[&str]) -> Vec<PathBuf> {
        let paths = |place: &&str| {
            let mut parts = place.split('/');
            let roots = match (parts.next().unwrap_or_default(), system) {
                ("own" | "moved", _) if let Some(moved) = home.var(self.variable) => vec![home.expand(moved)],
                ("own", _) => self.paths_on(system, home, &[self.folder]),
                ("apps", "windows") => vec![home.folder_of("APPDATA", "AppData/Roaming")],
                ("apps", "macos") => vec![home.user.join("Library/Application Support")],
                ("apps" | "xdg", _) => vec![home.folder_of("XDG_CONFIG_HOME", ".config")],
                ("local", _) => {
                    Vec::from_iter((system == "windows").then(|| home.folder_of("LOCALAPPDATA", "AppData/Local")))
                }
                _ => vec![home.user.clone()],
            };
            parts.fold(roots, |folders, part| folders.iter().flat_map(|folder| inside(folder, part)).collect())
        };
        places.iter().flat_map(paths).collect()
    }
}

fn inside(folder: &Path, part: &str) -> Vec<PathBuf> {
    let Some((start, end)) = part.split_once('*') else { return vec![folder.join(part)] };
    let entries = disk::entries(folder).unwrap_or_default().into_iter();
    entries.filter(|(name, _)| name.starts_with(start) && name.ends_with(end)).map(|(_, path)| path).collect()
}
