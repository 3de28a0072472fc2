use super::*;

fn source(room: &TestRoom, key: &str) -> Value {
    let sources = room.ok("skillSource.list", json!({}));
    sources["items"].as_array().unwrap().iter().find(|source| source["key"] == key).unwrap().clone()
}

#[test]
fn every_source_is_listed_in_order_and_foreign_agents_start_off() {
    let room = TestRoom::new();
    let roots = ["ws/.dsh", "ws/.agents", "dsh/toolroom", "dsh", "home/.agents", "home/.codex", "home/.claude", "mine"];
    for (root, name) in roots.iter().zip(["h", "g", "f", "e", "d", "c", "b", "a"]) {
        put(&room, &format!("{root}/skills"), name);
    }
    room.write("ws/.git/HEAD", "");
    room.write("ws/sub/file", "");
    room.write("dsh/skills/README.md", "# Not a skill");
    let custom =
        room.ok("skillSource.add", json!({"path": format!("\"{}\"", room.path("mine").display())}))["key"].clone();
    let rows = &room.ok("skill.list", json!({"layer": {"workspace": room.path("ws/sub")}}))["items"];
    let keys =
        ["project-dsh", "project-agents", "library", "dsh", "agents", "codex", "claude", custom.as_str().unwrap()];
    assert_eq!(column(rows, "source"), keys);
    assert_eq!(column(rows, "state"), ["on", "on", "on", "on", "on", "off", "off", "on"]);
    assert_eq!(room.ok("skillSource.add", json!({"path": "~/.claude/skills"}))["key"], "claude");
    assert_eq!(room.err("skillSource.add", json!({"path": "nowhere"})).code, "folder.missing");
    assert_eq!(room.ok("folder.list", json!({}))["folders"][1][0], ".claude");
}

#[test]
fn a_skill_that_is_off_outside_can_be_brought_into_one_conversation() {
    let room = TestRoom::new();
    put(&room, "dsh/skills", "own");
    put(&room, "home/.claude/skills", "borrowed");
    switch(&room, json!("global"), "skill", "own", "off");
    for name in ["own", "borrowed"] {
        switch(&room, json!({"session": "a"}), "skill", name, "on");
    }
    assert_eq!(overrides(&room, "a"), (json!([]), vec!["home/.claude/skills".into()]));
    assert_eq!(overrides(&room, "b"), (json!(["own"]), vec![]));
}

#[test]
fn a_shared_name_goes_to_the_first_source_that_is_on_unless_another_is_preferred() {
    let room = TestRoom::new();
    put(&room, "dsh/skills", "twin");
    put(&room, "home/.agents/skills", "twin");
    let shadowed_by = || {
        let rows = room.ok("skill.list", json!({}))["items"].clone();
        [0, 1].map(|row| rows[row]["shared"]["shadowedBy"].as_str().unwrap_or_default().to_owned())
    };
    assert_eq!((shadowed_by(), overrides(&room, "a").1), (["".into(), "dsh".into()], vec![]));

    room.ok("skill.prefer", json!({"name": "twin", "source": "agents"}));
    assert_eq!(shadowed_by(), ["agents", ""]);
    assert_eq!(overrides(&room, "a").1, ["home/.agents/skills"]);

    room.ok("skill.prefer", json!({"name": "twin"}));
    switch(&room, json!({"session": "a"}), "skill-source", "dsh", "off");
    assert_eq!(overrides(&room, "a").1, ["home/.agents/skills"]);
    assert_eq!(names(&room, json!({"shadowed": false})), ["twin"]);
}

#[test]
fn a_removed_source_is_unlisted_and_hidden_even_from_a_scene_until_it_is_restored() {
    let room = TestRoom::new();
    put(&room, "home/.agents/skills", "gone");
    room.ok("scene.save", json!({"name": "work", "skills": ["gone"]}));
    room.ok("scene.enter", json!({"name": "work"}));
    room.ok("skillSource.remove", json!({"key": "agents"}));
    assert_eq!((names(&room, json!({})), overrides(&room, "a").0), (vec![], json!(["gone"])));
    assert_eq!(source(&room, "agents")["removed"], true);
    room.ok("skillSource.restore", json!({"key": "agents"}));
    assert_eq!((names(&room, json!({})), overrides(&room, "a").0), (vec!["gone".into()], json!([])));
    assert_eq!(room.err("skillSource.remove", json!({"key": "library"})).code, "skill.source-fixed");
}

#[test]
fn a_skill_on_demand_leaves_the_catalog_but_not_the_menu() {
    let room = TestRoom::new();
    put(&room, "dsh/skills", "rare");
    switch(&room, json!("global"), "skill", "rare", "on-demand");
    let served = &room.shim("skill.serve", json!({"session": "a"}))["served"][0];
    assert_eq!((&served["modelInvocable"], &served["userInvocable"]), (&json!(false), &json!(true)));
    assert_eq!(room.shim("skill.load", json!({"name": "any", "file": served["file"]}))["content"], "Body of rare.");
}

#[test]
fn a_turn_starts_without_a_scan_until_a_skill_is_edited_or_added() {
    let room = TestRoom::new();
    let write = |name: &str, description: &str| {
        room.write_settled(&format!("dsh/toolroom/skills/{name}/SKILL.md"), markdown(name, description));
    };
    write("one", "As saved");
    let agent = crate::context::test_agent::TestAgent::open(&room, "s");
    let is_unedited = || room.room.check("skill.isUnedited", json!({"session": "s"}));
    for (name, description) in [("one", "By hand!"), ("two", "Added")] {
        agent.plan();
        assert!(is_unedited());
        write(name, description);
        assert!(!is_unedited());
        assert!(room.shim("skill.fingerprint", json!({"session": "s", "ifEdited": true})).is_string());
    }
}

#[test]
fn the_fingerprint_moves_only_with_the_conversations_own_set() {
    let room = TestRoom::new();
    put(&room, "dsh/skills", "one");
    let file = put(&room, "dsh/toolroom/skills", "two");
    let print = |session: &str| room.shim("skill.fingerprint", json!({"session": session}));
    let edited = || room.shim("skill.fingerprint", json!({"session": "a", "ifEdited": true}));
    let before = print("a");
    switch(&room, json!({"session": "b"}), "skill", "one", "off");
    switch(&room, json!({"session": "a"}), "skill", "one", "on");
    assert!(print("a") == before && print("b") != before && edited().is_null());
    std::fs::write(file, markdown("two", "Edited by hand")).unwrap();
    assert!(edited().as_str().is_some_and(|after| before != after));
}

#[test]
fn search_tags_and_paging_narrow_the_list() {
    let room = TestRoom::new();
    room.write("dsh/skills/knit.md", "---\nname: knit\ndescription: 编织 Charts\ntags: [craft]\n---\n");
    room.write("dsh/skills/tide/skill.md", "---\nname: tide\ndescription: Tables\nwhen_to_use: At the coast\n---\n");
    room.ok("skill.tag", json!({"name": "tide", "tags": [" sea ", "sea", "craft"]}));
    for (args, found) in [
        (json!({"query": "CHARTS 编织"}), vec!["knit"]),
        (json!({"query": "coast"}), vec!["tide"]),
        (json!({"tag": "sea"}), vec!["tide"]),
        (json!({"tag": "craft", "offset": 1, "limit": 5}), vec!["tide"]),
        (json!({"state": "off"}), vec![]),
    ] {
        assert_eq!(names(&room, args), found);
    }
    assert_eq!(room.ok("skillSource.list", json!({}))["tags"], json!(["craft", "sea"]));
}

#[test]
fn skills_in_subfolders_load_from_a_custom_source_and_are_pointed_out_in_the_hosts() {
    let room = TestRoom::new();
    put(&room, "dsh/skills/parked", "deep");
    assert_eq!(names(&room, json!({})), Vec::<String>::new());
    let problem = &source(&room, "dsh")["problems"][0];
    room.ok("skillSource.add", json!({"path": problem["path"]}));
    assert_eq!(names(&room, json!({})), ["deep"]);
}

#[test]
fn an_empty_file_is_named_and_not_served() {
    let room = TestRoom::new();
    room.write("dsh/skills/blank/SKILL.md", "\r\n");
    assert_eq!(names(&room, json!({})), Vec::<String>::new());
    assert_eq!(column(&source(&room, "dsh")["problems"], "message"), ["The file is empty."]);
}

#[test]
fn a_linked_skill_is_served_and_its_loss_is_named() {
    let room = TestRoom::new();
    put(&room, "elsewhere", "linked");
    room.link_folder("elsewhere/linked", "dsh/skills/linked");
    assert_eq!(names(&room, json!({})), ["linked"]);
    std::fs::rename(room.path("elsewhere"), room.path("unplugged")).unwrap();
    assert_eq!(source(&room, "dsh")["problems"][0]["message"], "It links to something that is gone.");
}

#[cfg(unix)]
#[test]
fn a_bad_entry_costs_itself_and_no_switch() {
    use std::os::unix::fs::symlink;
    let room = TestRoom::new();
    put(&room, "dsh/skills", "good");
    put(&room, "elsewhere", "linked");
    let root = room.path("dsh/skills");
    symlink(room.path("elsewhere/linked"), root.join("linked")).unwrap();
    switch(&room, json!("global"), "skill", "linked", "off");
    room.ok("skill.tag", json!({"name": "linked", "tags": ["kept"]}));
    symlink("loop", root.join("loop")).unwrap();
    symlink(".", root.join("self")).unwrap();
    // Not even root can read this one.
    std::fs::create_dir(root.join("unreadable")).unwrap();
    symlink("SKILL.md", root.join("unreadable/SKILL.md")).unwrap();
    std::fs::rename(room.path("elsewhere"), room.path("unplugged")).unwrap();

    assert_eq!(names(&room, json!({})), ["good"]);
    let problems = source(&room, "dsh")["problems"].as_array().unwrap().clone();
    let named = |problem: &Value| {
        let path = Path::new(problem["path"].as_str().unwrap()).strip_prefix(&root).unwrap();
        (path.to_str().unwrap().to_owned(), problem["breaksHost"] == true)
    };
    let expected = [("linked", false), ("loop", true), ("self", false), ("unreadable/SKILL.md", true)];
    assert_eq!(
        problems.iter().map(named).collect::<Vec<_>>(),
        expected.map(|(path, breaks)| (path.to_owned(), breaks))
    );

    std::fs::rename(room.path("unplugged"), room.path("elsewhere")).unwrap();
    assert_eq!(names(&room, json!({"state": "off", "tag": "kept"})), ["linked"]);
}

#[test]
fn a_folder_of_old_files_shows_each_edit_removal_and_fault() {
    let room = TestRoom::new();
    let write = |name, text: &str| room.write_settled(&format!("dsh/skills/{name}/SKILL.md"), text);
    let listed = || column(&room.ok("skill.list", json!({}))["items"], "description");
    ["a", "b"].into_iter().for_each(|name| drop(write(name, &markdown(name, "Old"))));
    assert_eq!([listed(), listed()], [["Old", "Old"]; 2]);
    write("a", &markdown("a", "New"));
    assert_eq!(listed(), ["New", "Old"]);
    std::fs::remove_dir_all(room.path("dsh/skills/b")).unwrap();
    assert_eq!(listed(), ["New"]);
    write("c", "");
    assert!(room.ok("skillSource.list", json!({})).to_string().contains("The file is empty."));
}

#[test]
fn a_large_folder_shows_a_new_skill_at_once() {
    let room = TestRoom::new();
    for index in 0..1100 {
        put(&room, "dsh/skills", &format!("s{index}"));
    }
    #[cfg(unix)]
    std::fs::File::open(room.path("dsh/skills")).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
    assert_eq!(room.ok("skill.list", json!({"limit": 1}))["total"], 1100);
    put(&room, "dsh/skills", "added");
    assert_eq!(names(&room, json!({"limit": 1})), ["added"]);
}

#[test]
fn a_plugins_numbered_skills_are_in_order_and_each_is_found_by_its_name() {
    let (room, steps) = (TestRoom::new(), ["step-1", "step-2", "step-10", "step-11"]);
    let skill = |name| json!({"name": name, "description": "x", "source": "runtime", "provider": "p", "modelInvocable": true, "userInvocable": true});
    room.shim(
        "skill.report",
        json!({"preset": "standard", "skills": steps.map(skill), "covered": [], "complete": true}),
    );
    assert_eq!(names(&room, json!({"shadowed": false})), steps);
    steps.iter().for_each(|name| assert_eq!(room.ok("skill.get", json!({ "name": name }))["name"], *name));
}

#[test]
fn what_the_host_provides_is_remembered_while_we_cover_it() {
    let mut room = TestRoom::new();
    let skill = |name: &str, source: &str| json!({"name": name, "description": "x", "source": source, "provider": "p", "modelInvocable": true, "userInvocable": true});
    let report = |room: &TestRoom, skills: Value, covered: Value, complete: bool| {
        room.shim(
            "skill.report",
            json!({"preset": "standard", "skills": skills, "covered": covered, "complete": complete}),
        )
    };
    assert_eq!(report(&room, json!([skill("built-in", "bundled"), skill("extra", "runtime")]), json!([]), true), true);
    switch(&room, json!("global"), "skill", "extra", "off");
    room.reopen(|_| {});
    assert_eq!(column(&room.ok("skill.list", json!({}))["items"], "source"), ["host", "plugins"]);
    assert_eq!(overrides(&room, "a").0, json!(["extra"]));
    assert_eq!(report(&room, json!([]), json!([]), false), false);
    assert_eq!(report(&room, json!([]), json!(["extra"]), true), true);
    assert_eq!(names(&room, json!({})), ["extra"]);
}

#[test]
fn preferring_a_copy_and_switching_it_on_is_one_change() {
    let room = TestRoom::new();
    put(&room, "dsh/skills", "twin");
    put(&room, "home/.agents/skills", "twin");
    switch(&room, json!({"session": "a"}), "skill", "twin", "off");
    let changes = || room.ok("history.list", json!({}))["total"].as_u64().unwrap();
    let before = changes();

    room.ok("skill.prefer", json!({"name": "twin", "source": "agents", "onIn": {"session": "a"}}));
    assert_eq!(overrides(&room, "a"), (json!([]), vec!["home/.agents/skills".into()]));
    assert_eq!(changes(), before + 1);
}
