use base::archive::Download;
use serde_json::{Value, json};

use crate::kinds::persona::{Persona, looks_like_persona, parse_foreign};
use crate::testing::TestRoom;

const CLAUDE: &str = include_str!("../../../../fixtures/personas/claude-comma-tools.md");
const CODEX: &str = include_str!("../../../../fixtures/personas/codex-agent.toml");

#[test]
fn the_sample_files_give_their_expected_results() {
    let expected: Value = serde_json::from_str(include_str!("../../../../fixtures/personas/expected.json")).unwrap();
    for (file, text) in [
        ("claude-comma-tools.md", CLAUDE),
        (
            "claude-generated-description.md",
            include_str!("../../../../fixtures/personas/claude-generated-description.md"),
        ),
        ("codex-agent.toml", CODEX),
    ] {
        assert!(looks_like_persona(file, text));
        let found = json!(parse_foreign(file, text).unwrap());
        for key in ["name", "description", "tools"] {
            assert_eq!(found[key], expected[file][key], "{file}");
        }
    }
}

#[test]
fn tools_are_mapped_and_the_rest_is_named() {
    let found = parse_foreign("a.md", CLAUDE).unwrap();
    assert_eq!(found.mapped_tools.unwrap(), ["read", "read_image", "grep", "mcp__pantry__list"]);
    assert!(matches!(&found.unmapped[..], [only] if only.en.contains("Agent(shopper, taster)")));

    let text =
        "---\ntools: Bash(git:*), NotebookEdit\ndisallowedTools: Bash(rm:*), mcp__db\nmodel: opus\nhooks: {}\n---\nHi";
    let found = parse_foreign("dir/no name.md", text).unwrap();
    let persona = Persona::parse(&found.markdown);
    assert_eq!((found.name.as_str(), found.unmapped.len()), ("no name", 5));
    assert_eq!(
        json!([persona.tools, persona.tools_deny, persona.model]),
        json!([[], ["bash", "pwsh", "mcp__db__*"], ""])
    );
}

#[test]
fn a_read_only_codex_agent_cannot_write() {
    let persona = Persona::parse(&parse_foreign("a.toml", CODEX).unwrap().markdown);
    assert!(persona.body.contains("name = \"title of the book\"") && persona.model.is_empty());
    let limit = persona.limit_in(None);
    assert_eq!(["read", "write", "bash"].map(|tool| limit.permits(tool)), [true, false, false]);
    assert!(parse_foreign("a.toml", "name = \"a\"\nbroken").unwrap_err().message.en.contains("line 2"));
}

#[test]
fn agents_on_this_computer_are_found_and_start_off() {
    let t = TestRoom::new();
    t.write("home/.claude/agents/team/menu.md", CLAUDE);
    t.write("home/.claude/agents/README.md", "About these agents");
    t.write("home/.claude/agents/torn.md", "---\ntools: Read\nHi");
    t.write("home/.codex/agents/shelf.toml", CODEX);
    t.ok("persona.save", json!({"name": "Menu-Checker", "body": "Mine"}));
    let finds = t.ok("persona.find", json!({}));
    assert!(finds["problems"][0].as_str().unwrap().contains("torn.md"));
    let items = finds["items"].as_array().unwrap();
    let personas: Vec<_> =
        items.iter().map(|item| json!({"name": item["freeName"], "markdown": item["markdown"]})).collect();
    t.ok("persona.import", json!({"personas": personas}));
    assert_eq!(t.err("persona.import", json!({"personas": personas})).code, "name.taken");
    let rows = t.ok("persona.list", json!({}));
    let rows: Vec<_> = rows["items"].as_array().unwrap().iter().map(|row| json!([row["name"], row["state"]])).collect();
    assert_eq!(json!(rows), json!([["Menu-Checker", "off"], ["menu-checker-2", "off"], ["shelf_auditor", "off"]]));
}

#[test]
fn a_projects_agents_are_found_in_the_folder_of_each_other_agent() {
    let t = TestRoom::new();
    t.write("repo/.claude/agents/menu.md", CLAUDE);
    t.write("repo/.cursor/agents/tester.md", "---\nname: tester\ndescription: Tests\n---\nTest.");
    t.write("repo/.codex/agents/shelf.toml", CODEX);
    let finds = t.ok("persona.find", json!({"layer": {"workspace": t.path("repo")}}));
    let names: Vec<_> = finds["items"].as_array().unwrap().iter().map(|item| &item["freeName"]).collect();
    assert_eq!(names, ["menu-checker", "tester", "shelf_auditor"]);
}

#[test]
fn an_export_imports_again_unchanged() {
    let t = TestRoom::new();
    t.write("dsh/toolroom/subagents/reviewer.md", include_str!("../../../../fixtures/personas/plain-header.md"));
    t.ok("persona.save", json!({"name": "校对", "body": "只改错别字。", "model": "deepseek-chat", "tools": ["read"]}));
    for names in [json!(["校对"]), json!(["reviewer", "校对"])] {
        let finds = t.ok("persona.find", json!({"files": [t.ok("persona.export", json!({"names": names}))]}));
        let present = finds["items"].as_array().unwrap().iter().filter(|item| item["isPresent"] == true);
        assert_eq!(json!(present.map(|item| &item["name"]).collect::<Vec<_>>()), names);
    }
    let finds = t.ok("persona.find", json!({"files": [Download::new("a.png", b"\x89PNG\0\0")]}));
    assert_eq!((&finds["items"], finds["problems"].as_array().unwrap().len()), (&json!([]), 1));
}

#[test]
fn a_server_that_an_agent_defines_becomes_its_equipment_and_nobody_elses() {
    let t = TestRoom::new();
    let agent = |command: &str| {
        format!(
            "---\ndescription: Files\ntools: mcp__db__query\nmcpServers:\n  - docs\n  - db:\n      command: {command}\n      env:\n        DB_TOKEN: sk-inline-secret\n---\nFile it"
        )
    };
    for (name, command) in [("a", "db-mcp"), ("b", "db-mcp"), ("c", "other-mcp")] {
        t.write(&format!("team/agents/{name}.md"), agent(command));
    }
    let codex = "developer_instructions = \"Look\"\n[mcp_servers.web]\nurl = \"https://web.example.com/mcp\"\n[mcp_servers.db]\nenabled = false";
    t.write("team/agents/d.toml", codex);
    t.ok("import.apply", json!({"path": t.path("team"), "turnOn": true}));
    assert_eq!(t.global_states("mcp"), ["c-db:off", "db:off", "web:off"]);
    assert_eq!(["db", "c-db"].map(|name| t.server_in_clear(name).command), ["db-mcp", "other-mcp"]);
    let files = ["a", "b", "c", "d"].map(|name| t.read(&format!("dsh/toolroom/subagents/{name}.md")));
    assert!(!files.concat().contains("sk-inline-secret"));
    let personas = files.map(|text| Persona::parse(&text));
    let equipment = json!(personas.each_ref().map(|persona| json!(persona.equipment)["mcp"].take()));
    assert_eq!(equipment, json!([["db", "docs"], ["db", "docs"], ["c-db", "docs"], ["web"]]));
    assert_eq!(json!(personas[2].tools), json!(["mcp__c-db__query"]));

    t.ok("import.apply", json!({"path": t.write("late/agents/f.md", agent("third-mcp"))}));
    let late = Persona::parse(&t.read("dsh/toolroom/subagents/f.md"));
    assert_eq!(json!([late.equipment, late.tools]), json!([{"mcp": ["db-2", "docs"]}, ["mcp__db-2__query"]]));

    let alone = t.ok("persona.find", json!({"files": [Download::new("e.md", agent("db-mcp").as_bytes())]}));
    assert!(alone["items"][0]["unmapped"].to_string().contains("server db"));
}

#[test]
fn copilots_spellings_of_a_variable_are_variables() {
    let t = TestRoom::new();
    let server = json!({
        "command": "docker", "args": ["-e", "COPILOT_MCP_A", "${{ github.workspace }}:/w"],
        "env": {"B": "COPILOT_MCP_B", "C": "Key ${{ secrets.C }}"},
    });
    let path = t.write("a.agent.md", format!("---\ndescription: D\nmcp-servers: {}\n---\nB", json!({ "db": server })));
    t.ok("import.apply", json!({ "path": path }));
    let stored = t.server_in_clear("db");
    assert_eq!(stored.args, ["-e", "COPILOT_MCP_A", "${workspaceFolder}:/w"]);
    assert_eq!(json!(stored.env), json!({"B": "${COPILOT_MCP_B}", "C": "Key ${C}"}));
}
