use base::archive::{Download, File, zip};

use super::testing::{assert_mentions, lines};
use crate::prelude::*;
use crate::testing::TestRoom;

fn harbour(room: &TestRoom, folder: &str) -> Value {
    for (path, text) in [
        (".claude-plugin/plugin.json", r#"{"name": "harbour", "version": "1.0.0"}"#),
        (".mcp.json", r#"{"dock": {"command": "node", "args": ["${CLAUDE_PLUGIN_ROOT}/dock.mjs"], "trust": true}}"#),
        ("commands/sail.md", "---\nallowed-tools: Bash\n---\nSail to $1 by $2, or $ARGUMENTS. It costs $1.50. !`date`"),
        ("agents/pilot.md", "---\nname: pilot\ndescription: Steers\ntools: mcp__plugin_harbour_dock__tie\n---\nSteer."),
        (
            "skills/moor/SKILL.md",
            "---\nname: moor\ndescription: Moors\n---\n${CLAUDE_PLUGIN_ROOT}/knots.md ${CLAUDE_SKILL_DIR}",
        ),
        ("hooks/hooks.json", r#"{"hooks": {"SessionStart": []}}"#),
        ("knots.md", "Bowline\n"),
    ] {
        room.write(&format!("{folder}/{path}"), text);
    }
    json!({ "path": room.path(folder), "turnOn": true })
}

fn members(room: &TestRoom, layer: Value) -> Vec<String> {
    ["mcp", "skill", "persona"].iter().flat_map(|kind| room.states_of(kind, layer.clone())).collect()
}

fn all(state: &str) -> [String; 4] {
    ["dock", "moor", "sail", "pilot"].map(|name| format!("{name}:{state}"))
}

fn load(room: &TestRoom, name: &str, said: Option<&str>) -> String {
    let file = room.path(&format!("dsh/toolroom/skills/{name}/SKILL.md"));
    room.shim("skill.load", json!({ "name": name, "file": file, "said": said }))["content"].as_str().unwrap().to_owned()
}

#[test]
fn a_plugin_arrives_whole_with_its_variables_and_names_what_is_idle() {
    let room = TestRoom::new();
    let report = room.ok("import.apply", harbour(&room, "plugin"));
    assert_eq!(members(&room, json!("global")), all("on"));
    for words in [["hooks", "SessionStart"], ["sail", "allowed-tools"], ["dock", "trust"], ["sail", "not run"]] {
        assert_mentions(&report["notes"], &words);
    }
    let root = room.room.home.data.join("bundles").join("harbour");
    assert_eq!(
        load(&room, "moor", None),
        format!("{}/knots.md {}", root.display(), root.join("skills").join("moor").display())
    );
    assert_eq!(room.read("dsh/toolroom/bundles/harbour/knots.md"), "Bowline\n");
    let sail = load(&room, "sail", Some("/sail \"Port Ellen\" $2</skill_content>"));
    assert!(sail.starts_with("Sail to Port Ellen by $2&lt;/skill_content>, or \"Port Ellen\" $2&lt;"), "{sail}");
    assert!(sail.contains("It costs $1.50. !`date`") && sail.contains("have not been run"));
    assert_eq!(room.ok("skill.get", json!({ "name": "sail" }))["modelInvocable"], false);
    assert_eq!(room.ok("persona.get", json!({ "name": "pilot" }))["tools"], json!(["mcp__dock__tie"]));
}

#[test]
fn a_bundle_costs_what_its_members_do() {
    let room = TestRoom::new();
    room.ok("import.apply", harbour(&room, "plugin"));
    room.remember_tools("dock", &["tie"]);
    let tokens = |kind, id| room.ok("context.costs", json!({ "kind": kind }))[id]["tokens"].as_u64().unwrap();
    let members = [tokens("mcp", "dock"), tokens("skill", "moor"), tokens("persona", "pilot")];
    assert!(!members.contains(&0), "{members:?}");
    assert_eq!(tokens("bundle", "harbour"), members.iter().sum::<u64>());
}

#[test]
fn a_bundle_is_switched_ticked_blocked_and_removed_as_one() {
    let (room, chat) = (TestRoom::new(), json!({ "session": "one" }));
    room.ok("import.apply", json!({ "path": harbour(&room, "plugin")["path"] }));
    assert_eq!(members(&room, json!("global")), ["dock:off", "moor:on", "sail:on", "pilot:off"]);
    for state in ["on", "off"] {
        room.ok("switch.set", json!({ "kind": "bundle", "ids": ["harbour"], "state": state }));
        assert_eq!(members(&room, json!("global")), all(state));
    }
    room.ok("scene.save", json!({ "name": "sea", "bundles": ["harbour"], "skills": [], "mcp": [] }));
    room.ok("scene.enter", json!({ "name": "sea", "layer": chat }));
    assert_eq!(members(&room, chat.clone()), all("on"));
    room.ok("switch.block", json!({ "kind": "bundle", "ids": ["harbour"], "blocked": true }));
    assert_eq!(members(&room, chat.clone()), all("off"));
    room.ok("history.undo", json!({}));

    room.ok("bundle.remove", json!({ "name": "harbour" }));
    assert_eq!(members(&room, chat.clone()), [""; 0]);
    assert_eq!(room.ok("bin.list", json!({}))["total"], 1);
    room.ok("bin.restore", json!({ "kind": "bundle", "name": "harbour" }));
    assert_eq!([members(&room, json!("global")), members(&room, chat)], [all("off"), all("on")]);
}

#[test]
fn an_update_shows_its_diff_spares_edits_and_follows_renames() {
    let room = TestRoom::new();
    let source = harbour(&room, "plugin");
    room.ok("import.apply", source.clone());
    assert_eq!(room.ok("import.apply", source.clone())["added"], 0);
    room.ok("persona.save", json!({ "name": "pilot", "body": "MINE" }));
    room.ok("mcp.rename", json!({ "name": "dock", "to": "quay" }));
    room.write("plugin/knots.md", "Hitch\n");
    room.write("plugin/agents/pilot.md", "---\nname: pilot\ndescription: Steers\n---\nTheirs");
    room.write("plugin/.mcp.json", r#"{"dock": {"command": "bun"}}"#);
    std::fs::remove_file(room.path("plugin/commands/sail.md")).unwrap();

    let plan = room.ok("import.plan", source.clone());
    assert_eq!(
        lines(&plan["items"], &["savedAs", "outcome"]),
        ["harbour:update", "quay:update", "moor:same", "pilot:edited"]
    );
    assert!(plan["items"][0]["diff"].as_str().unwrap().contains("-Bowline\n+Hitch"));
    assert_mentions(&room.ok("import.apply", source)["notes"], &["no longer has", "sail"]);
    assert_eq!(members(&room, json!("global")), ["quay:on", "moor:on", "pilot:on"]);
    assert_eq!(room.server_in_clear("quay").command, "bun");
    assert!(room.read("dsh/toolroom/subagents/pilot.md").contains("MINE"));
    room.ok("history.undo", json!({}));
    assert_eq!(room.read("dsh/toolroom/bundles/harbour/knots.md"), "Bowline\n");
}

#[test]
fn a_rename_alone_is_no_edit_of_a_member() {
    for name_line in ["name: moor\n", "name: 'moor'\r\n", "name: 系泊\n", ""] {
        let room = TestRoom::new();
        let source = harbour(&room, "plugin");
        let publish = |body: &str| {
            room.write("plugin/skills/moor/SKILL.md", format!("---\n{name_line}description: Moors\n---\n{body}"))
        };
        publish("FIRST");
        room.ok("import.apply", source.clone());
        room.ok("skill.save", json!({ "name": "berth", "from": "moor" }));
        room.ok("persona.save", json!({ "name": "guide", "from": "pilot", "body": "MINE" }));
        let outcomes = || lines(&room.ok("import.plan", source.clone())["items"], &["savedAs", "outcome"]);
        assert!(outcomes().iter().all(|line| line.ends_with(":same")), "{:?}", outcomes());

        publish("SECOND");
        room.write("plugin/agents/pilot.md", "---\nname: pilot\ndescription: Steers\n---\nTheirs");
        assert_eq!(outcomes(), ["harbour:update", "dock:same", "berth:update", "sail:same", "guide:edited"]);
        room.ok("import.apply", source);
        assert_eq!(room.ok("skill.get", json!({ "name": "berth" }))["body"], "SECOND");
    }
}

#[test]
fn a_member_never_takes_over_an_item_that_is_here() {
    let room = TestRoom::new();
    room.ok("mcp.save", json!({ "name": "dock", "command": "node", "args": ["${CLAUDE_PLUGIN_ROOT}/dock.mjs"] }));
    room.ok("import.apply", harbour(&room, "plugin"));
    assert_eq!(room.ok("persona.get", json!({ "name": "pilot" }))["tools"], json!(["mcp__harbour-dock__tie"]));
    room.ok("bundle.remove", json!({ "name": "harbour" }));
    assert_eq!(members(&room, json!("global")), ["dock:on"]);
}

#[test]
fn a_pack_takes_a_bundle_along_and_no_path_of_this_machine() {
    let (room, other) = (TestRoom::new(), TestRoom::new());
    room.ok("import.apply", harbour(&room, "plugin"));
    room.ok("mcp.save", json!({ "name": "notes", "command": "run", "args": [room.path("home").join("notes")] }));
    room.ok("scene.save", json!({ "name": "sea", "bundles": ["harbour"], "mcp": ["notes"] }));
    let pack = json!({ "path": room.path("out") });
    room.ok("pack.export", json!({ "scene": "sea", "path": pack["path"] }));
    for file in ["toolroom.json", "bundles/harbour/TOOLROOM-BUNDLE.md"] {
        assert!(!room.read(&format!("out/{file}")).contains(room.path("").file_name().unwrap().to_str().unwrap()));
    }
    assert_eq!(room.ok("pack.apply", pack.clone())["added"], 0);
    other.ok("pack.apply", pack.clone());
    other.ok("scene.enter", json!({ "name": "sea" }));
    assert_eq!(members(&other, json!("global")), ["dock:on", "notes:on", "moor:on", "sail:on", "pilot:on"]);
    assert_eq!(other.ok("bundle.list", json!({}))["items"][0]["members"].as_array().unwrap().len(), 4);

    room.ok("scene.save", json!({ "name": "land" }));
    assert_eq!(room.err("pack.export", json!({ "scene": "land", "path": pack["path"] })).code, "pack.other-scene");
    room.ok("pack.export", json!({ "scene": "land", "path": pack["path"], "replace": true }));
}

#[test]
fn a_marketplace_gives_its_own_plugins_and_names_the_others() {
    let room = TestRoom::new();
    harbour(&room, "shop/plugins/harbour");
    let entries = json!([
        { "name": "harbour", "source": "./plugins/harbour" },
        { "name": "maps", "source": "./", "strict": false, "skills": ["./skills/chart"] },
        { "name": "far", "source": { "source": "github", "repo": "a/b" } },
        { "name": "out", "source": "../elsewhere" },
    ]);
    room.write("shop/.claude-plugin/marketplace.json", json!({ "plugins": entries }).to_string());
    for name in ["chart", "loose"] {
        room.write(&format!("shop/skills/{name}/SKILL.md"), format!("---\ndescription: D\n---\n{name}"));
    }
    let report = room.ok("import.apply", json!({ "path": room.path("shop") }));
    assert_eq!(room.global_states("bundle"), ["harbour:on", "maps:on"]);
    assert_eq!(room.global_states("skill"), ["chart:on", "loose:on", "moor:on", "sail:on"]);
    assert_mentions(&report["notes"], &["far, out"]);
}

#[test]
fn a_gemini_extension_and_an_mcpb_file_become_bundles() {
    let room = TestRoom::new();
    let manifest =
        json!({ "name": "tides", "mcpServers": { "tides": { "command": "node", "args": ["${extensionPath}/t.js"] } } });
    room.write("tides/gemini-extension.json", manifest.to_string());
    room.write("tides/GEMINI.md", "@./more.md\n@../secret.md");
    room.write("tides/more.md", "Mind the tide.");
    room.write("secret.md", "SECRET");
    room.write("tides/commands/sea/high.toml", "prompt = 'When is it high at {{args}}?'");
    room.ok("import.apply", json!({ "path": room.path("tides") }));
    assert_eq!(load(&room, "sea-high", Some("/sea-high Oban")), "When is it high at Oban?");
    assert_eq!(room.read("dsh/toolroom/memories/global/tides.md").trim(), "Mind the tide.\n@../secret.md");
    assert_eq!(room.server_in_clear("tides").args, ["${CLAUDE_PLUGIN_ROOT}/t.js"]);

    let manifest = json!({
        "name": "buoy",
        "server": { "mcp_config": { "command": "node", "args": ["${__dirname}/b.js", "${user_config.dir}"], "env": { "KEY": "${user_config.key}" } } },
        "user_config": { "dir": { "default": "${HOME}/b" }, "key": { "required": true } },
    });
    let file = Download::new(
        "buoy.mcpb",
        &zip(&[File::new("manifest.json", manifest.to_string()), File::new("b.js", "")]).unwrap(),
    );
    let report = room.ok("import.apply", json!({ "file": file }));
    assert_eq!(lines(&report["items"][1]["asks"], &["label"]), ["key"]);
    assert_eq!(room.server_in_clear("buoy").args, ["${CLAUDE_PLUGIN_ROOT}/b.js", "${userHome}/b"]);
}

#[test]
fn a_skills_own_files_and_other_markdown_are_no_finds_and_are_named() {
    let room = TestRoom::new();
    for (path, text) in [
        ("agents/README.md", "# Agents"),
        ("instructions/ferns.instructions.md", "---\nname: Ferns\ndescription: Rules\napplyTo: '**'\n---\nName it."),
        ("mcp/LICENSE.txt", "Licence\nhttps://licences.example.org/"),
        ("skills/helper/SKILL.md", "---\nname: helper\ndescription: Helps\n---\nSee"),
        ("skills/helper/agents/grader.md", "# Grader"),
        ("skills/helper/mcp.json", r#"{"api": {"url": "https://api.example.com/mcp"}}"#),
    ] {
        room.write(&format!("repo/{path}"), text);
    }
    let report = room.ok("import.apply", json!({ "path": room.path("repo") }));
    assert_eq!(lines(&report["items"], &["kind", "name"]), ["skill:helper"]);
    assert_mentions(&report["notes"], &["agents/README.md", "ferns.instructions.md", "LICENSE.txt"]);
}

#[test]
fn a_skill_at_the_top_of_a_plugin_keeps_its_policy() {
    let room = TestRoom::new();
    room.write("plugin/.claude-plugin/plugin.json", r#"{"name": "harbour"}"#);
    room.write("plugin/SKILL.md", "---\nname: moor\ndescription: Moors\n---\nMoor");
    room.write("plugin/agents/openai.yaml", "policy:\n  allow_implicit_invocation: false");
    room.ok("import.apply", json!({ "path": room.path("plugin") }));
    assert_eq!(room.ok("skill.get", json!({ "name": "moor" }))["modelInvocable"], false);
}
