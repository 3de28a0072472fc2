use serde_json::json;

use super::files_under;
use crate::agents::AGENTS;
use crate::testing::TestRoom;
use crate::transfer::import::testing::{assert_mentions, lines};

fn write_config(room: &TestRoom, agent: usize, text: impl AsRef<[u8]>) {
    let path = AGENTS[agent].paths(&room.room.home, AGENTS[agent].configs).remove(0);
    room.write(path.to_str().unwrap(), text);
}

fn home_of_every_agent() -> TestRoom {
    let room = TestRoom::new();
    let files = json!({ "command": "npx", "args": ["-y", "files-mcp"] });
    let github = |token: &str| json!({ "command": "github-mcp", "env": { "TOKEN": token } });
    let configs = [
        json!({ "mcpServers": { "files": files, "github": github("sk-personal") } }).to_string(),
        json!({ "mcpServers": { "filesystem": files }, "projects": { "/a": { "mcpServers": { "files": files } } } })
            .to_string(),
        json!({ "mcpServers": { "github-work": github("sk-work"), "files": { "command": "other-files" } } })
            .to_string(),
        "{ // mine\n \"servers\": { \"code\": { \"type\": \"http\", \"url\": \"https://code.example.com/mcp\" }, } }"
            .into(),
        "[mcp_servers.codex]\ncommand = \"codex-mcp\"\ndisabled_tools = [\"wipe\"]".into(),
        json!({ "mcpServers": { "gemini": { "httpUrl": "https://gemini.example.com/mcp" } } }).to_string(),
        json!({ "mcp": { "open": { "type": "local", "command": ["open-mcp", "--x"] } } }).to_string(),
        json!({ "mcpServers": { "surf": { "serverUrl": "https://surf.example.com/mcp" } } }).to_string(),
    ];
    configs.iter().enumerate().for_each(|(agent, text)| write_config(&room, agent, text));
    room.write("home/.claude/skills/knots/SKILL.md", "---\nname: knots\ndescription: Ties.\n---\nBody");
    room.write(
        "home/.claude/agents/team/critic.md",
        "---\nname: critic\ndescription: Judges.\ntools: Read\n---\nJudge",
    );
    room.write("home/.codex/agents/scout.toml", "description = \"Looks.\"\ndeveloper_instructions = \"Look\"");
    room.write("home/.claude/CLAUDE.md", "CLAUDE-RULES");
    room.write("home/.codeium/windsurf/memories/global_rules.md", "SURF-RULES");
    room
}

#[test]
fn each_agents_things_are_offered_once_and_servers_start_off() {
    let room = home_of_every_agent();
    let before = files_under(&room.path("home"));
    assert_eq!(room.ok("migrate.offer", json!({}))["sources"].as_array().unwrap().len(), 8);
    let preview = room.ok("migrate.preview", json!({}));
    assert_eq!(preview["problems"], json!([]));
    assert_eq!(lines(&preview["items"], &["source", "name", "alsoIn"])[0], r#"Claude Desktop:files:["Claude Code"]"#);
    assert!(!preview.to_string().contains("sk-"));
    assert_eq!(room.ok("migrate.apply", json!({}))["added"], 0, "other agents come only when asked for");

    room.ok("migrate.apply", json!({ "agents": true }));
    let servers = ["code", "codex", "files-2", "files", "gemini", "github-work", "github", "open", "surf"];
    assert_eq!(room.global_states("mcp"), servers.map(|name| format!("{name}:off")));
    assert_eq!(room.server_in_clear("github-work").env["TOKEN"], "sk-work");
    assert_eq!(room.global_states("skill"), ["knots:on"]);
    assert_eq!(room.global_states("persona"), ["critic:off", "scout:off"]);
    assert_eq!(lines(&room.ok("preset.list", json!({}))["items"], &["name"]), ["claude-code", "windsurf"]);
    assert!(!room.path("dsh/AGENTS.md").exists());
    assert_eq!(room.ok("migrate.apply", json!({ "agents": true }))["added"], 0);
    assert_eq!(files_under(&room.path("home")), before);
}

#[test]
fn a_server_that_is_here_is_not_added_again_and_a_broken_config_costs_only_itself() {
    let room = home_of_every_agent();
    room.ok("mcp.save", json!({ "name": "mine", "command": "npx", "args": ["-y", "files-mcp"] }));
    write_config(&room, 2, r#"{"mcpServers": {"bad": {"command": "C:\Demo"}}}"#);
    let preview = room.ok("migrate.preview", json!({}));
    assert_eq!(lines(&preview["items"], &["savedAs", "outcome"])[0], "mine:same");
    assert_mentions(&preview["problems"], &["mcp.json", "1"]);
    room.ok("migrate.apply", json!({ "ids": ["agent.codex:mcp:codex"], "turnOn": true }));
    assert_eq!(room.global_states("mcp"), ["codex:on", "mine:on"]);
}

#[test]
fn configs_are_looked_for_where_each_system_keeps_them() {
    let room = TestRoom::new();
    let store_build =
        room.write("home/AppData/Local/Packages/Claude_abc/LocalCache/Roaming/Claude/claude_desktop_config.json", "{}");
    let places = [("linux", ".config"), ("macos", "Library/Application Support"), ("windows", "AppData/Roaming")];
    for (system, apps) in places {
        let configs: Vec<_> =
            AGENTS.iter().flat_map(|agent| agent.paths_on(system, &room.room.home, agent.configs)).collect();
        for file in ["Claude/claude_desktop_config.json", "Code/User/mcp.json"] {
            assert!(configs.contains(&room.path("home").join(apps).join(file)), "{apps}/{file}");
        }
        for file in [
            ".claude.json",
            ".cursor/mcp.json",
            ".codex/config.toml",
            ".gemini/settings.json",
            ".config/opencode/opencode.jsonc",
        ] {
            assert!(configs.contains(&room.path("home").join(file)), "{file}");
        }
        assert_eq!(configs.contains(&store_build), system == "windows");
    }
}

#[test]
fn each_agent_is_read_in_its_usual_folder_and_where_its_variable_moves_it() {
    let rows = [
        ("Copilot CLI", ".copilot", "mcp-config.json", "COPILOT_HOME"),
        ("Qoder", ".qoder", "settings.json", "QODER_CONFIG_DIR"),
        ("Qoder", ".qoder", "shared_client/mcp.json", "QODER_CONFIG_DIR"),
        ("Qoder CN", ".qoder-cn", "settings.json", "QODERCN_CONFIG_DIR"),
        ("CodeBuddy", ".codebuddy", ".mcp.json", "CODEBUDDY_CONFIG_DIR"),
        ("Kimi", ".kimi", "mcp.json", "KIMI_SHARE_DIR"),
        ("Qwen Code", ".qwen", "settings.json", "QWEN_HOME"),
        ("Kiro", ".kiro", "settings/mcp.json", ""),
    ];
    for (title, usual, config, variable) in rows {
        for is_moved in [false, !variable.is_empty()] {
            let (mut room, folder) = (TestRoom::new(), if is_moved { "moved".into() } else { format!("home/{usual}") });
            room.set_vars(&Vec::from_iter(is_moved.then_some((variable, "moved"))));
            room.write(&format!("{folder}/{config}"), r#"{"mcpServers": {"beds": {"command": "beds-mcp"}}}"#);
            room.write(&format!("{folder}/skills/knots/SKILL.md"), "---\nname: knots\ndescription: Ties.\n---\nBody");
            let found = lines(&room.ok("migrate.preview", json!({}))["items"], &["source", "name"]);
            assert_eq!(found, [format!("{title}:beds"), format!("{title}:knots")]);
        }
    }
}

#[test]
fn the_editors_of_trae_and_qoder_keep_their_servers_among_the_system_settings() {
    let editors = [
        ("Trae", ".trae", "Trae/User"),
        ("Trae CN", ".trae-cn", "Trae CN/User"),
        ("Qoder", ".qoder", "Qoder/SharedClientCache"),
    ];
    let apps = match std::env::consts::OS {
        "windows" => "AppData/Roaming",
        "macos" => "Library/Application Support",
        _ => ".config",
    };
    for (title, own, settings) in editors {
        let room = TestRoom::new();
        let servers = json!({ "mcpServers": { "beds": { "command": "beds-mcp", "fromGalleryId": "example.beds" } } });
        room.write(&format!("home/{apps}/{settings}/mcp.json"), servers.to_string());
        room.write(&format!("home/{own}/skills/knots/SKILL.md"), "---\nname: knots\ndescription: Ties.\n---\nBody");
        let found = lines(&room.ok("migrate.preview", json!({}))["items"], &["source", "name"]);
        assert_eq!(found, [format!("{title}:beds"), format!("{title}:knots")]);
    }
}

#[test]
fn a_skill_that_moved_in_is_still_updated_after_a_projects_namesake_is_renamed() {
    let room = TestRoom::new();
    let write = |folder: &str, body: &str| {
        room.write(
            &format!("{folder}/skills/knots/SKILL.md"),
            format!("---\nname: knots\ndescription: Ties.\n---\n{body}"),
        )
    };
    write("home/.claude", "FIRST");
    room.ok("migrate.apply", json!({ "agents": true }));
    write("ws/.dsh", "THE PROJECT'S");
    let layer = json!({ "workspace": room.path("ws") });
    room.ok("skill.save", json!({ "name": "hitches", "from": "knots", "source": "project-dsh", "layer": layer }));
    write("home/.claude", "SECOND");
    assert_eq!(
        lines(&room.ok("migrate.apply", json!({ "agents": true }))["items"], &["savedAs", "outcome"]),
        ["knots:update"]
    );
    assert!(room.read("dsh/toolroom/skills/knots/SKILL.md").ends_with("SECOND"));
}
