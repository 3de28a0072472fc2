//! Where each other agent keeps its things. Move in, a repository's offer, the skill sources and the searches for
//! personas and transcripts all read this table.

use kernel::layers::Member;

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
    /// Of several in one folder, the first that exists holds.
    pub instructions: Places,
    /// Folders of commands or prompt files, and of rules.
    pub commands: Places,
    pub rules: Places,
    /// Files that may hold its permissions, hooks and further agents.
    pub settings: Places,
    /// The folders of its extensions.
    pub extensions: Places,
    pub transcripts: Places,
    /// Its transcripts may be plain text.
    pub has_text_transcripts: bool,
    pub project: InProject,
    /// The key and the label under which its skills are listed in place, as a source that starts off.
    pub skill_source: Option<(&'static str, &'static str)>,
}

/// Paths from a project's root.
pub struct InProject {
    /// After one consent, all of these hold in that project. Otherwise only an import reads them.
    pub is_offered: bool,
    pub configs: Places,
    /// Folders of skills or commands that are read where they lie, each with the key of its source.
    pub sources: &'static [(&'static str, &'static str)],
    pub commands: Places,
    pub personas: Places,
    pub rules: Places,
    /// A later one overrides an earlier one.
    pub settings: Places,
}

const NOTHING: InProject = InProject {
    is_offered: false,
    configs: &[],
    sources: &[],
    commands: &[],
    personas: &[],
    rules: &[],
    settings: &[],
};

const USUAL: Agent = Agent {
    title: "",
    folder: "~",
    variable: "",
    configs: &[],
    skills: &["own/skills"],
    personas: &["own/agents"],
    instructions: &[],
    commands: &[],
    rules: &[],
    settings: &[],
    extensions: &[],
    transcripts: &[],
    has_text_transcripts: false,
    project: NOTHING,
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
        commands: &["own/commands"],
        rules: &["own/rules"],
        settings: &["own/settings.json", "own/settings.local.json"],
        transcripts: &["own/projects"],
        project: InProject {
            is_offered: true,
            configs: &[".mcp.json"],
            sources: &[("project-claude", ".claude/skills"), ("project-commands", ".claude/commands")],
            commands: &[".claude/commands"],
            personas: &[".claude/agents"],
            rules: &[".claude/rules"],
            settings: &[".claude/settings.json", ".claude/settings.local.json"],
        },
        skill_source: Some(("claude", "Claude")),
        ..USUAL
    },
    Agent {
        title: "Cursor",
        folder: "~/.cursor",
        configs: &["own/mcp.json"],
        commands: &["own/commands"],
        rules: &["own/rules"],
        transcripts: &["own/projects/*/agent-transcripts"],
        has_text_transcripts: true,
        project: InProject {
            is_offered: true,
            configs: &[".cursor/mcp.json"],
            sources: &[("project-cursor", ".cursor/skills")],
            commands: &[".cursor/commands"],
            personas: &[".cursor/agents"],
            rules: &[".cursor/rules"],
            ..NOTHING
        },
        ..USUAL
    },
    Agent {
        title: "VS Code",
        configs: &["apps/Code/User/mcp.json", "apps/Code/User/settings.json"],
        // It shares `~/.copilot` with Copilot CLI, whose row has what lies there.
        skills: &[],
        personas: &["apps/Code/User/prompts/*.agent.md", "apps/Code/User/prompts/*.chatmode.md"],
        commands: &["apps/Code/User/prompts/*.prompt.md"],
        instructions: &["apps/Code/User/prompts/*.instructions.md"],
        project: InProject { is_offered: true, configs: &[".vscode/mcp.json"], ..NOTHING },
        ..USUAL
    },
    Agent {
        title: "Codex",
        folder: "~/.codex",
        variable: "CODEX_HOME",
        configs: &["own/config.toml"],
        instructions: &["own/AGENTS.override.md", "own/AGENTS.md"],
        commands: &["own/prompts"],
        transcripts: &["own/sessions", "own/archived_sessions"],
        project: InProject { commands: &[".codex/prompts"], personas: &[".codex/agents"], ..NOTHING },
        skill_source: Some(("codex", "Codex")),
        ..USUAL
    },
    Agent {
        title: "Gemini CLI",
        folder: "~/.gemini",
        configs: &["own/settings.json"],
        instructions: &["own/GEMINI.md"],
        commands: &["own/commands"],
        extensions: &["own/extensions/*"],
        transcripts: &["own/tmp/*/chats"],
        project: InProject { commands: &[".gemini/commands"], ..NOTHING },
        ..USUAL
    },
    Agent {
        title: "OpenCode",
        folder: "xdg/opencode",
        configs: &["own/opencode.json", "own/opencode.jsonc"],
        skills: &["own/skills", "own/skill"],
        personas: &["own/agents", "own/agent"],
        commands: &["own/commands", "own/command"],
        settings: &["own/opencode.json", "own/opencode.jsonc"],
        instructions: &["own/AGENTS.md"],
        project: InProject { commands: &[".opencode/commands"], ..NOTHING },
        ..USUAL
    },
    Agent {
        title: "Windsurf",
        folder: "~/.codeium/windsurf",
        configs: &["own/mcp_config.json"],
        instructions: &["own/memories/global_rules.md"],
        commands: &["own/global_workflows"],
        ..USUAL
    },
    Agent {
        title: "Copilot CLI",
        folder: "~/.copilot",
        variable: "COPILOT_HOME",
        configs: &["own/mcp-config.json"],
        instructions: &["own/copilot-instructions.md", "own/instructions/*.instructions.md"],
        ..USUAL
    },
    Agent { title: "Trae", folder: "~/.trae", configs: &["apps/Trae/User/mcp.json"], ..USUAL },
    Agent { title: "Trae CN", folder: "~/.trae-cn", configs: &["apps/Trae CN/User/mcp.json"], ..USUAL },
    Agent {
        title: "Qoder",
        folder: "~/.qoder",
        variable: "QODER_CONFIG_DIR",
        configs: &[
            "own/settings.json",
            "~/.qoder.json",
            "apps/Qoder/SharedClientCache/mcp.json",
            "own/shared_client/mcp.json",
        ],
        commands: &["own/commands"],
        rules: &["own/rules"],
        ..USUAL
    },
    Agent {
        title: "Qoder CN",
        folder: "~/.qoder-cn",
        variable: "QODERCN_CONFIG_DIR",
        configs: &["own/settings.json"],
        commands: &["own/commands"],
        ..USUAL
    },
    Agent {
        title: "CodeBuddy",
        folder: "~/.codebuddy",
        variable: "CODEBUDDY_CONFIG_DIR",
        configs: &["own/.mcp.json", "own/mcp.json", "~/.codebuddy.json"],
        instructions: &["own/CODEBUDDY.md"],
        commands: &["own/commands"],
        rules: &["own/rules"],
        settings: &["own/settings.json", "own/settings.local.json"],
        ..USUAL
    },
    Agent {
        title: "Kimi",
        folder: "~/.kimi",
        variable: "KIMI_SHARE_DIR",
        configs: &["own/mcp.json"],
        personas: &[],
        ..USUAL
    },
    Agent {
        title: "Qwen Code",
        folder: "~/.qwen",
        variable: "QWEN_HOME",
        configs: &["own/settings.json"],
        instructions: &["own/QWEN.md"],
        commands: &["own/commands"],
        ..USUAL
    },
    Agent { title: "Kiro", folder: "~/.kiro", configs: &["own/settings/mcp.json"], rules: &["own/steering"], ..USUAL },
];

/// One sort of place, of all the agents whose files in a project are offered to it.
pub fn offered<T: Copy>(sort: fn(&InProject) -> &'static [T]) -> Vec<T> {
    AGENTS.iter().filter(|agent| agent.project.is_offered).flat_map(|agent| sort(&agent.project)).copied().collect()
}

/// The folders of commands that any agent has in a project.
pub fn command_folders() -> impl Iterator<Item = &'static str> {
    AGENTS.iter().flat_map(|agent| agent.project.commands).copied()
}

/// How a plugin's files name its own folder. Other agents' spellings are rewritten to this one.
pub const BUNDLE_ROOT: &str = "CLAUDE_PLUGIN_ROOT";

/// The variables that a member of a bundle can use. The folder for data outlasts updates.
pub const BUNDLE_VARIABLES: [&str; 2] = [BUNDLE_ROOT, "CLAUDE_PLUGIN_DATA"];

pub const BUNDLE_FOLDER: &str = "bundles";

pub fn bundle_root(home: &Home, member: &Member) -> PathBuf {
    home.data.join(BUNDLE_FOLDER).join(&member.holder.name)
}

pub fn bundle_variables(home: &Home, member: &Member) -> [(&'static str, String); 2] {
    let [root, data] = BUNDLE_VARIABLES;
    [(root, bundle_root(home, member)), (data, home.data.join("bundle-data").join(&member.holder.name))]
        .map(|(name, path)| (name, path.to_string_lossy().into_owned()))
}

impl Agent {
    /// Every place that Move in reads.
    pub fn places(&self) -> Vec<&'static str> {
        let Self { configs, skills, personas, instructions, commands, rules, settings, extensions, .. } = *self;
        [configs, skills, personas, instructions, commands, rules, settings, extensions].concat()
    }

    /// `None` for one that has no folder of its own.
    pub fn own_folder(&self, home: &Home) -> Option<PathBuf> {
        self.paths(home, &["own"]).pop().filter(|_| self.folder != "~")
    }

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
