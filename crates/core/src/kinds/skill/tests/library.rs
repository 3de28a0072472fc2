use super::*;

const FILE: &str = "dsh/toolroom/skills/notes/SKILL.md";

#[test]
fn a_saved_skill_is_one_that_the_host_could_read() {
    let room = TestRoom::new();
    let body = "---\nname: not-a-header\n---\nText";
    room.ok(
        "skill.save",
        json!({"name": "notes", "description": "Use when: \"asked\"", "whenToUse": "Mondays", "body": body}),
    );
    room.ok("skill.save", json!({"name": "notes", "whenToUse": ""}));
    let skill = room.ok("skill.get", json!({"name": "notes"}));
    assert_eq!((&skill["description"], &skill["body"]), (&json!("Use when: \"asked\""), &json!(body)));
    assert!(skill["repairs"].is_null() && skill["whenToUse"].is_null() && skill["state"] == "on");
    for (args, code) in [
        (json!({"name": "notes", "description": "x", "isNew": true}), "skill.taken"),
        (json!({"name": "My Notes", "description": "x"}), "name.invalid"),
        (json!({"name": "../up", "description": "x"}), "name.invalid"),
        (json!({"name": "con", "description": "x"}), "name.invalid"),
        (json!({"name": "blank", "description": " "}), "args.invalid"),
    ] {
        assert_eq!(room.err("skill.save", args).code, code);
    }
}

#[test]
fn an_edit_keeps_other_keys_and_never_overwrites_a_later_one() {
    let room = TestRoom::new();
    room.write(FILE, "---\nname: notes\n# why\nlicense: MIT\ndescription: Old\n---\nBody\n");
    let version = room.ok("skill.get", json!({"name": "notes"}))["version"].clone();
    room.ok("skill.save", json!({"name": "notes", "description": "New", "body": "Body", "version": version}));
    assert_eq!(room.read(FILE), "---\nname: notes\n# why\nlicense: MIT\ndescription: \"New\"\n---\nBody\n");
    assert_eq!(
        room.err("skill.save", json!({"name": "notes", "body": "Stale", "version": version})).code,
        "file.changed"
    );
}

#[test]
fn a_rename_takes_files_switches_and_tags_along() {
    let room = TestRoom::new();
    put(&room, "dsh/toolroom/skills", "notes");
    room.write("dsh/toolroom/skills/notes/references/a.md", "A");
    switch(&room, json!("global"), "skill", "notes", "off");
    room.ok("skill.tag", json!({"name": "notes", "tags": ["mine"]}));
    room.ok("skill.save", json!({"name": "diary", "from": "notes"}));
    assert_eq!(names(&room, json!({"state": "off", "tag": "mine"})), ["diary"]);
    assert_eq!(room.ok("skill.get", json!({"name": "diary"}))["files"][1], json!(["references/a.md", 1.0]));
    assert!(!room.path("dsh/toolroom/skills/notes").exists());
}

#[test]
fn only_dshs_and_the_librarys_skills_can_be_deleted_and_they_come_back() {
    let room = TestRoom::new();
    let own = put(&room, "dsh/skills", "own");
    room.write("dsh/skills/own/scripts/run.sh", "true");
    let foreign = put(&room, "home/.agents/skills", "foreign");
    assert_eq!(room.err("skill.remove", json!({"name": "foreign"})).code, "skill.read-only");
    room.ok("skill.copy", json!({"name": "foreign"}));
    room.ok("skill.remove", json!({"name": "foreign"}));
    room.ok("skill.remove", json!({"name": "own"}));
    assert!(foreign.exists() && !own.parent().unwrap().exists());
    room.ok("bin.restore", json!({"kind": "skill", "name": "own"}));
    assert_eq!(
        (room.read("dsh/skills/own/scripts/run.sh"), names(&room, json!({}))),
        ("true".into(), vec!["own".into(), "foreign".into()])
    );
}

#[test]
fn a_lock_holds_against_changing_which_copy_is_used() {
    let room = TestRoom::new();
    put(&room, "dsh/skills", "twin");
    put(&room, "home/.agents/skills", "twin");
    room.ok("scene.save", json!({"name": "work"}));
    room.ok("scene.enter", json!({"name": "work"}));
    room.ok("layer.lock", json!({}));
    for (op, args) in [
        ("skill.prefer", json!({"name": "twin", "source": "agents"})),
        ("skill.remove", json!({"name": "twin"})),
        ("skill.copy", json!({"name": "twin"})),
        ("skillSource.remove", json!({"key": "dsh"})),
    ] {
        assert_eq!(room.err(op, args).code, "layer.locked", "{op}");
    }
}

#[test]
fn a_lock_holds_for_a_skill_brought_in_from_a_source_that_is_off() {
    let room = TestRoom::new();
    put(&room, "home/.claude/skills", "borrowed");
    room.ok("scene.save", json!({"name": "work", "skills": ["borrowed"]}));
    room.ok("scene.enter", json!({"name": "work"}));
    room.ok("layer.lock", json!({}));
    assert_eq!(room.err("skillSource.remove", json!({"key": "claude"})).code, "layer.locked");
    room.ok("skillSource.remove", json!({"key": "codex"}));
}

#[test]
fn a_new_skill_starts_on_but_leaves_the_switch_of_a_projects_namesake() {
    let room = TestRoom::new();
    put(&room, "ws/.dsh/skills", "theirs");
    let layer = json!({"workspace": room.path("ws")});
    for name in ["theirs", "stale"] {
        switch(&room, layer.clone(), "skill", name, "off");
        room.ok("skill.save", json!({"name": name, "description": "x"}));
    }
    assert_eq!(names(&room, json!({"layer": layer, "state": "on"})), ["stale"]);
}

#[test]
fn an_edit_keeps_a_chinese_name_and_a_stray_file_hides_nothing() {
    let room = TestRoom::new();
    room.write("dsh/toolroom/skills/周报/SKILL.md", markdown("周报", "Old"));
    room.write("dsh/toolroom/skills/SKILL.md", markdown("stray", "x"));
    room.ok("skill.save", json!({"name": "zhou-bao", "description": "New"}));
    assert_eq!(overrides(&room, "a").1, ["x", "周报: New"]);
}

#[test]
fn renaming_one_copy_leaves_its_namesake_off() {
    for source in ["library", "project-dsh"] {
        let room = TestRoom::new();
        put(&room, "ws/.dsh/skills", "twin");
        put(&room, "dsh/toolroom/skills", "twin");
        let layer = json!({"workspace": room.path("ws")});
        switch(&room, layer.clone(), "skill", "twin", "off");
        room.ok("skill.save", json!({"name": "single", "from": "twin", "source": source, "layer": layer}));
        let mut off = names(&room, json!({"layer": layer, "state": "off"}));
        off.sort();
        assert_eq!(off, ["single", "twin"], "{source}");
    }
}

#[test]
fn renaming_or_deleting_a_projects_copy_leaves_its_namesake_in_its_bundle() {
    let room = TestRoom::new();
    room.write("plugin/.claude-plugin/plugin.json", r#"{"name": "harbour"}"#);
    put(&room, "plugin/skills", "tides");
    room.ok("import.apply", json!({"path": room.path("plugin")}));
    switch(&room, json!("global"), "bundle", "harbour", "off");
    let layer = json!({"workspace": room.path("ws")});
    for (op, mut args) in
        [("skill.save", json!({"name": "ebb", "from": "tides"})), ("skill.remove", json!({"name": "tides"}))]
    {
        put(&room, "ws/.dsh/skills", "tides");
        (args["source"], args["layer"]) = ("project-dsh".into(), layer.clone());
        room.ok(op, args);
        assert_eq!(names(&room, json!({"state": "off"})), ["tides"], "{op}");
    }
}
