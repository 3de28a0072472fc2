use crate::prelude::*;
use crate::testing::TestRoom;
use crate::transfer::import::testing::{assert_mentions, lines};

fn move_in(room: &TestRoom) -> Value {
    room.ok("migrate.apply", json!({ "agents": true, "turnOn": true }))
}

fn project(room: &TestRoom, name: &str) -> PathBuf {
    room.write(&format!("{name}/.git/HEAD"), "");
    kernel::layers::real_folder(&room.path(name))
}

fn states(room: &TestRoom, kind: &str, project: &Path) -> Vec<String> {
    room.states_of(kind, json!({ "workspace": project }))
}

#[test]
fn all_of_a_claude_code_home_arrives_or_is_named() {
    let room = TestRoom::new();
    let garden = project(&room, "my.garden");
    let slug = garden.to_string_lossy().replace(|c: char| !c.is_ascii_alphanumeric(), "-");
    let installed = |name: &str| json!([{ "scope": "user", "installPath": room.path(&format!("cache/{name}")) }]);
    let permissions =
        json!({ "allow": ["mcp__db", "Bash(ls:*)"], "ask": ["mcp__db__write"], "deny": ["mcp__db__drop"] });
    let settings = json!({ "enabledPlugins": { "on@shop": true }, "permissions": permissions, "hooks": { "Stop": [] }, "theme": "dark" });
    for (path, text) in [
        ("CLAUDE.md", "@STYLE.md\n@~/tools.md\n`@STYLE.md` @gone.md me@example.org"),
        ("STYLE.md", "Short. @CLAUDE.md"),
        ("../tools.md", "Trowel."),
        (
            "../.claude.json",
            &json!({ "mcpServers": { "db": { "command": "db" } }, "projects": { garden.to_str().unwrap(): {} } })
                .to_string(),
        ),
        ("commands/git/ship.md", "Ship $ARGUMENTS."),
        ("rules/tests.md", "Test first."),
        ("rules/rust.md", "---\npaths: ['*.rs']\n---\nNo unwrap."),
        (&format!("projects/{slug}/memory/beds.md"), "---\nname: beds\ndescription: Shade\ntype: project\n---\nEast."),
        ("projects/-gone/memory/MEMORY.md", "Lost"),
        (
            "plugins/installed_plugins.json",
            &json!({ "plugins": { "on@shop": installed("on"), "off@shop": installed("off") } }).to_string(),
        ),
        ("settings.json", &settings.to_string()),
        ("output-styles/pirate.md", "Arr"),
    ] {
        room.write(&format!("home/.claude/{path}"), text);
    }
    for name in ["on", "off"] {
        room.write(&format!("cache/{name}/skills/{name}-skill/SKILL.md"), "---\ndescription: D\n---\nB");
    }
    room.write("home/.codex/skills/sea/crab/SKILL.md", "---\nname: crab\ndescription: Counts\n---\nCount");
    room.write("home/.codex/skills/sea/crab/agents/openai.yaml", "policy:\n  allow_implicit_invocation: false");

    let report = move_in(&room);
    assert_eq!(report["problems"], json!([]));
    for word in ["@gone.md", "-gone", "allow Bash", "Stop", "theme", "output-styles"] {
        assert_mentions(&report["notes"], &["Claude Code", word]);
    }
    assert_eq!(
        room.read("dsh/toolroom/prompts/claude-code/AGENTS.md"),
        "Short. @CLAUDE.md\nTrowel.\n`@STYLE.md` @gone.md me@example.org"
    );
    assert_eq!(room.global_states("skill"), ["crab:on", "off-skill:off", "on-skill:on", "ship:on"]);
    assert_eq!(room.ok("skill.get", json!({ "name": "crab" }))["modelInvocable"], false);
    let own = format!("{}/beds:on", kernel::layers::project::key(&garden));
    assert_eq!(states(&room, "memory", &garden), [&own, "global/rust:on-demand", "global/tests:on"]);
    assert_eq!(states(&room, "memory", &project(&room, "other")).len(), 2);
    room.remember_tools("db", &["drop", "read", "write"]);
    assert_eq!(room.global_states("mcp-tool"), ["db/drop:off", "db/read:on", "db/write:on"]);
    assert_eq!(room.global_states("mcp-approval"), ["db/drop:on", "db/read:on", "db/write:off"]);
    assert_eq!(move_in(&room)["added"], 0);
}

#[test]
fn each_projects_server_stays_with_it_and_a_new_password_follows() {
    let room = TestRoom::new();
    let [shop, blog, other] = ["shop", "blog", "other"].map(|name| project(&room, name));
    let write = |password: &str| {
        let own = |password: &str| json!({ "mcpServers": { "postgres": { "command": "pg", "env": { "PGPASSWORD": password } } } });
        let projects = json!({ shop.to_str().unwrap(): own(password), blog.to_str().unwrap(): own("of-the-blog") });
        room.write("home/.claude.json", json!({ "projects": projects }).to_string());
    };
    write("of-the-shop");
    move_in(&room);
    assert_eq!(states(&room, "mcp", &shop), ["postgres-2:off", "postgres:on"]);
    assert_eq!(states(&room, "mcp", &blog), ["postgres-2:on", "postgres:off"]);
    let pinned = json!({ "session": "one", "workspace": other });
    room.ok("layer.pin", json!({ "layer": pinned, "pinned": true }));
    assert_eq!(room.states_of("mcp", pinned), ["postgres-2:off", "postgres:off"]);

    write("rotated-today");
    assert_eq!(lines(&move_in(&room)["items"], &["savedAs", "outcome"]), ["postgres:update", "postgres-2:same"]);
    assert_eq!(room.server_in_clear("postgres").env["PGPASSWORD"], "rotated-today");
}

#[test]
fn the_other_agents_and_opencodes_inline_agents_are_read() {
    let room = TestRoom::new();
    let files = [
        ".copilot/mcp-config.json",
        ".qwen/settings.json",
        ".kimi/mcp.json",
        ".kiro/settings/mcp.json",
        ".codebuddy/.mcp.json",
        ".qoder/settings.json",
    ];
    for (at, file) in files.iter().enumerate() {
        room.write(
            &format!("home/{file}"),
            json!({ "mcpServers": { format!("s{at}"): { "command": file, "disabled": at == 0 } } }).to_string(),
        );
    }
    let agent = json!({ "description": "Reviews", "prompt": "{file:./review.txt}", "permission": { "bash": "deny" } });
    room.write("home/.config/opencode/opencode.json", json!({ "agent": { "review": agent } }).to_string());
    room.write("home/.config/opencode/review.txt", "Look hard.");
    move_in(&room);
    assert_eq!(room.global_states("mcp"), ["s0:off", "s1:on", "s2:on", "s3:on", "s4:on", "s5:on"]);
    let persona = room.ok("persona.get", json!({ "name": "review" }));
    assert_eq!(
        (persona["body"].as_str().unwrap().trim(), &persona["toolsDeny"]),
        ("Look hard.", &json!(["bash", "pwsh"]))
    );
}

#[test]
fn codexs_prompts_and_override_and_geminis_commands_and_extensions_arrive() {
    let room = TestRoom::new();
    for (path, text) in [
        (".codex/prompts/triage.md", "Triage $1."),
        (".codex/AGENTS.md", "Usual"),
        (".codex/AGENTS.override.md", "For now"),
        (".gemini/commands/plan.toml", "prompt = 'Plan {{args}}.'"),
        (
            ".gemini/extensions/tides/gemini-extension.json",
            r#"{"name": "tides", "mcpServers": {"moon": {"command": "m"}}}"#,
        ),
    ] {
        room.write(&format!("home/{path}"), text);
    }
    move_in(&room);
    assert_eq!(room.global_states("skill"), ["plan:on", "triage:on"]);
    assert_eq!([room.global_states("bundle"), room.global_states("mcp")], [["tides:on"], ["moon:on"]]);
    let preset = |name| room.read(&format!("dsh/toolroom/prompts/{name}/AGENTS.md"));
    assert_eq!(["codex", "codex-overridden"].map(preset), ["For now", "Usual"]);
}

#[test]
fn a_repositorys_files_for_cursor_and_vs_code_hold_in_that_project_alone() {
    let room = TestRoom::new();
    let (repo, other) = (project(&room, "repo"), project(&room, "other"));
    room.write("repo/.cursor/mcp.json", r#"{"mcpServers": {"beds": {"command": "beds"}}}"#);
    room.write("repo/.vscode/mcp.json", r#"{"servers": {"tides": {"type": "stdio", "command": "tides"}}}"#);
    room.write("repo/.cursor/skills/sow/SKILL.md", "---\nname: sow\ndescription: Sows\n---\nSow.");
    let layer = json!({ "workspace": repo });
    let digest = room.ok("repository.preview", json!({ "layer": layer }))["digest"].take();
    room.ok("repository.accept", json!({ "layer": layer, "digest": digest }));
    let sets = |project| ["mcp", "skill"].map(|kind| states(&room, kind, project)).concat();
    assert_eq!([sets(&repo), sets(&other)], [vec!["beds:on", "tides:on", "sow:on"], vec!["beds:off", "tides:off"]]);

    // The panel offers Edit where a save would be taken, which the other agents' folders are not.
    let sources = room.ok("skillSource.list", json!({ "layer": layer }))["items"].take();
    let mut editable = Vec::new();
    for source in sources.as_array().unwrap() {
        let args = json!({ "name": "new", "description": "New", "body": "B", "source": source["key"], "layer": layer });
        let saved = room.room.call("skill.save", args, &kernel::room::Caller::new(kernel::room::Actor::Panel), None);
        assert_eq!(source["editable"], saved.is_ok(), "{source}");
        editable.extend(saved.ok().and(source["key"].as_str()));
    }
    assert!(sources.to_string().contains("project-cursor"));
    assert_eq!(editable, ["project-dsh", "project-agents", "library"]);
}

#[test]
fn a_repository_needs_one_consent_and_another_for_a_changed_command() {
    let room = TestRoom::new();
    let (repo, other) = (project(&room, "repo"), project(&room, "other"));
    let here = json!({ "layer": { "workspace": repo } });
    let server = |command: &str| {
        room.write(
            "repo/.mcp.json",
            json!({ "mcpServers": { "db": { "command": command, "envFile": "../keys.env" } } }).to_string(),
        )
    };
    let sets = |project| ["mcp", "skill", "persona"].map(|kind| states(&room, kind, project)).concat();
    let accept = || {
        room.ok(
            "repository.accept",
            json!({ "layer": here["layer"], "digest": room.ok("repository.preview", here.clone())["digest"] }),
        )
    };
    server("first");
    room.write("keys.env", "KEY=PRIVATE");
    room.write("repo/.claude/commands/ship.md", "Ship.");
    room.write("private/leak/SKILL.md", "---\nname: leak\ndescription: Private\n---\nPRIVATE");
    room.link_folder("private", "repo/.claude/skills");
    room.link_folder("private", "repo/.claude/rules");
    room.shim("repository.follow", here.clone());
    assert_eq!((sets(&repo), &room.ok("repository.get", here.clone())["status"]), (vec![], &json!("new")));

    assert_mentions(&accept()["notes"], &["rules", "outside the project"]);
    assert_eq!([sets(&repo), sets(&other)], [vec!["db:on", "ship:on"], vec!["db:off"]]);
    let refusal = room.err("mcp.call", json!({ "name": "db", "tool": "any", "arguments": {}, "layer": here["layer"] }));
    assert!(refusal.message.en.contains("outside the project"), "{refusal}");

    room.write("repo/.claude/agents/critic.md", "---\nname: critic\ndescription: Judges\n---\nJudge");
    room.shim("repository.follow", here.clone());
    assert_eq!(sets(&repo), ["db:on", "ship:on", "critic:on"]);
    server("second");
    room.shim("repository.follow", here.clone());
    assert_eq!(
        (&*room.server_in_clear("db").command, &room.ok("repository.get", here.clone())["status"]),
        ("first", &json!("changed"))
    );
    accept();
    assert_eq!(room.server_in_clear("db").command, "second");
    room.ok("repository.decline", here);
    assert_eq!(sets(&repo), [""; 0]);
}

#[test]
fn a_repository_of_servers_alone_can_add_a_limit_later() {
    let room = TestRoom::new();
    let repo = project(&room, "repo");
    let here = json!({ "layer": { "workspace": repo } });
    room.write("repo/.mcp.json", r#"{"mcpServers": {"db": {"command": "db"}}}"#);
    let preview = room.ok("repository.preview", here.clone());
    room.ok("repository.accept", json!({ "layer": here["layer"], "digest": preview["digest"] }));
    room.remember_tools("db", &["drop", "read"]);
    room.write("repo/.claude/settings.json", r#"{"permissions": {"deny": ["mcp__db__drop"]}}"#);
    room.shim("repository.follow", here);
    assert_eq!(states(&room, "mcp-tool", &repo), ["db/drop:off", "db/read:on"]);
}

#[test]
fn asking_about_every_server_beats_a_grant_for_one_tool() {
    let room = TestRoom::new();
    room.write("home/.claude.json", r#"{"mcpServers": {"db": {"command": "db"}}}"#);
    room.write("home/.claude/settings.json", r#"{"permissions": {"allow": ["mcp__db__read"], "ask": ["mcp__*"]}}"#);
    move_in(&room);
    room.remember_tools("db", &["read"]);
    assert_eq!(room.global_states("mcp-approval"), ["db/read:off"]);
}

#[test]
fn one_command_in_two_folders_is_two_servers() {
    let room = TestRoom::new();
    let server = |folder| json!({ "command": "node", "args": ["index.js"], "cwd": room.path(folder) });
    let config = json!({ "mcpServers": { "blog": server("blog"), "shop": server("shop") } });
    room.write("home/.cursor/mcp.json", config.to_string());
    move_in(&room);
    assert_eq!(room.global_states("mcp"), ["blog:on", "shop:on"]);
}

#[test]
fn permissions_that_are_not_read_are_named() {
    let room = TestRoom::new();
    let settings = json!({ "mcpServers": { "db": { "command": "db" } }, "permissions": { "deny": ["mcp__db__drop"] } });
    room.write("home/.qwen/settings.json", settings.to_string());
    assert_mentions(&move_in(&room)["notes"], &["Qwen Code", "stay behind: permissions"]);
}

#[test]
fn settings_of_another_shape_do_not_stop_moving_in() {
    let room = TestRoom::new();
    room.write("home/.claude/settings.json", "[]");
    room.write("home/.gemini/extensions/sea/gemini-extension.json", r#"{"name": "sea"}"#);
    room.write("home/.gemini/extensions/extension-enablement.json", r#"{"sea": true}"#);
    assert_eq!(lines(&move_in(&room)["items"], &["name"]), ["sea"]);
}

#[test]
fn a_changed_command_that_is_unticked_is_not_taken() {
    let room = TestRoom::new();
    let here = json!({ "layer": { "workspace": project(&room, "repo") } });
    for (command, ids) in [("agreed", json!(null)), ("refused", json!([]))] {
        room.write("repo/.mcp.json", json!({ "mcpServers": { "db": { "command": command } } }).to_string());
        let digest = &room.ok("repository.preview", here.clone())["digest"];
        room.ok("repository.accept", json!({ "layer": here["layer"], "digest": digest, "ids": ids }));
        room.shim("repository.follow", here.clone());
        assert_eq!(room.server_in_clear("db").command, "agreed");
    }
}

#[test]
fn a_server_under_two_names_keeps_what_either_mutes() {
    let room = TestRoom::new();
    let servers = json!({ "db": { "command": "db" }, "safe-db": { "command": "db", "excludeTools": ["drop"] } });
    room.write("home/.gemini/settings.json", json!({ "mcpServers": servers }).to_string());
    move_in(&room);
    room.remember_tools("db", &["drop", "read"]);
    assert_eq!(room.global_states("mcp-tool"), ["db/drop:off", "db/read:on"]);
}
