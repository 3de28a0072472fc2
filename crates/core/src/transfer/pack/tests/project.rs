use serde_json::{Value, json};

use super::furnished;
use crate::testing::TestRoom;

/// Someone who works in a subfolder of a repository that the author's scene is committed to.
struct Team {
    author: TestRoom,
    member: TestRoom,
    layer: Value,
}

impl Team {
    fn new() -> Self {
        let (author, member) = (furnished(), TestRoom::new());
        member.write("repo/.git/HEAD", "");
        let layer = json!({ "workspace": member.write("repo/app/main.rs", "").parent() });
        let team = Self { author, member, layer };
        team.publish();
        team
    }

    fn publish(&self) {
        self.author.ok("pack.export", json!({ "scene": "coding", "path": self.member.path("repo/.dsh/scene") }));
    }

    fn offer(&self) -> Value {
        self.member.ok("projectPack.get", json!({ "layer": self.layer }))["offer"].clone()
    }

    fn accept(&self, secrets: Value) -> Value {
        self.member.ok(
            "projectPack.accept",
            json!({ "layer": self.layer, "digest": self.offer()["digest"], "secrets": secrets }),
        )
    }
}

#[test]
fn it_waits_for_consent_and_then_holds_in_that_workspace_alone() {
    let team = Team::new();
    let Team { member, layer, .. } = &team;
    assert_eq!(team.offer()["status"], "new");
    assert!(member.states_of("mcp", layer.clone()).is_empty());
    member.ok("projectPack.decline", json!({ "layer": layer }));
    assert_eq!(team.offer()["status"], "declined");
    assert_eq!(member.err("projectPack.accept", json!({ "layer": layer, "digest": "other" })).code, "pack.changed");

    team.accept(json!({}));
    assert_eq!(team.offer()["status"], "accepted");
    assert_eq!(member.states_of("skill", layer.clone()), ["review:on"]);
    assert_eq!(member.states_of("skill", json!({ "workspace": member.path("elsewhere") })), ["review:off"]);
    member.ok("history.undo", json!({}));
    assert_eq!((&team.offer()["status"], member.global_states("skill").len()), (&json!("declined"), 0));
}

#[test]
fn any_change_asks_again_and_has_no_effect_until_then() {
    let team = Team::new();
    let Team { author, member, .. } = &team;
    team.accept(json!({ "files": { "env.TOKEN": "sk-member", "arg.token": "sk-member-2" } }));
    member.ok("preset.save", json!({ "name": "strict", "body": "EDITED BY THE MEMBER" }));

    author.write("dsh/skills/review/SKILL.md", "---\nname: review\ndescription: Reviews.\n---\nSECOND");
    author.ok("memory.remove", json!({ "id": "coding/build" }));
    author.ok("mcp.save", json!({ "name": "files", "note": "NEW NOTE" }));
    author.ok("preset.save", json!({ "name": "strict", "body": "SECOND" }));
    team.publish();
    assert_eq!(team.offer()["status"], "changed");
    assert!(member.read("dsh/toolroom/skills/review/SKILL.md").ends_with("REVIEW"));

    team.accept(json!({}));
    assert!(member.read("dsh/toolroom/skills/review/SKILL.md").ends_with("SECOND"));
    assert_eq!(member.global_states("memory"), ["coding/old:on"]);
    assert_eq!(member.row_named("mcp.list", "files")["note"], "NEW NOTE");
    assert_eq!(member.server_in_clear("files").env["TOKEN"], "sk-member");
    assert_eq!(member.read("dsh/toolroom/prompts/strict/AGENTS.md"), "EDITED BY THE MEMBER");
    assert_eq!(member.row_named("scene.list", "coding")["preset"], "strict-2");

    let manifest = member.read("repo/.dsh/scene/toolroom.json");
    member.write("repo/.dsh/scene/toolroom.json", manifest.replace("files-mcp", "another-program"));
    team.accept(json!({}));
    let files = member.server_in_clear("files");
    assert_eq!((files.command.as_str(), files.env["TOKEN"].as_str()), ("another-program", "${input:env.TOKEN}"));
}

#[test]
fn a_memory_that_the_pack_dropped_leaves_a_renamed_scene_unless_it_was_moved_out() {
    for (moved, left) in [(false, vec!["work/old:off"]), (true, vec!["global/build:on", "work/old:off"])] {
        let team = Team::new();
        let Team { author, member, layer } = &team;
        team.accept(json!({}));
        member.ok("scene.rename", json!({ "name": "coding", "to": "work" }));
        if moved {
            member.ok("memory.save", json!({ "scene": "global", "name": "build", "from": "work/build" }));
        }
        author.ok("memory.remove", json!({ "id": "coding/build" }));
        team.publish();
        team.accept(json!({}));
        assert_eq!(member.states_of("memory", layer.clone()), left);
    }
}

#[test]
fn a_snapshot_in_its_place_is_refused() {
    let Team { member, layer, author: _author } = Team::new();
    member.write("repo/.dsh/scene/toolroom.json", r#"{"format": 1, "kind": "snapshot"}"#);
    assert_eq!(member.err("projectPack.preview", json!({ "layer": layer })).code, "pack.invalid");
}
