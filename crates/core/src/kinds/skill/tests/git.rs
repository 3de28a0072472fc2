use super::*;
use crate::tests::archives::commit_all;

const UPSTREAM: &str = "repo/skills/sow";
const LOCAL: &str = "dsh/toolroom/skills/sow";

fn text(first: &str, last: &str) -> String {
    format!("{}{first}\n\nThe middle\nstays.\n\n{last}\n", markdown("sow", "Sowing"))
}

fn imported() -> TestRoom {
    let room = TestRoom::new();
    room.write(&format!("{UPSTREAM}/SKILL.md"), text("First", "Last"));
    for file in ["clash.md", "old.md", "plain.md"] {
        room.write(&format!("{UPSTREAM}/{file}"), "Base\n");
    }
    room.ok("skill.import", json!({"url": commit_all(&room.path("repo"))}));
    room
}

fn check(room: &TestRoom) -> Value {
    room.ok("skill.check", json!({}))["items"][0].clone()
}

#[test]
fn an_update_is_shown_first_and_keeps_local_edits() {
    let room = imported();
    let before = room.ok("skill.get", json!({"name": "sow"}))["git"].clone();
    assert_eq!([&before["commit"], &before["hash"]].map(|hash| hash.as_str().unwrap().len()), [40, 64]);
    room.write(&format!("{LOCAL}/SKILL.md"), text("Mine", "Last").replace('\n', "\r\n"));
    for (folder, file, content) in [
        (LOCAL, "clash.md", "Mine\n"),
        (LOCAL, "own.md", "Mine\n"),
        (UPSTREAM, "SKILL.md", &text("First", "Theirs")),
        (UPSTREAM, "clash.md", "Theirs\n"),
        (UPSTREAM, "new.md", "Theirs\n"),
        (UPSTREAM, "plain.md", "Theirs\n"),
    ] {
        room.write(&format!("{folder}/{file}"), content);
    }
    std::fs::remove_file(room.path(&format!("{UPSTREAM}/old.md"))).unwrap();
    commit_all(&room.path("repo"));

    let update = check(&room);
    assert_eq!(column(&update["files"], "action"), ["merge", "keep", "add", "remove", "replace"]);
    assert!(column(&update["files"], "diff")[4].ends_with("-Base\n+Theirs\n"));
    let local = |file: &str| std::fs::read_to_string(room.path(LOCAL).join(file)).unwrap_or_default();
    assert_eq!(local("plain.md"), "Base\n");

    room.ok("skill.update", json!({"name": "sow", "commit": update["commit"]}));
    assert_eq!(local("SKILL.md"), text("Mine", "Theirs").replace('\n', "\r\n"));
    let others = ["clash.md", "own.md", "new.md", "plain.md", "old.md"].map(local);
    assert_eq!(others, ["Mine\n", "Mine\n", "Theirs\n", "Theirs\n", ""]);
    assert_eq!(column(&check(&room)["files"], "path"), ["clash.md"]);
    room.ok("history.undo", json!({}));
    assert_eq!((local("old.md"), &room.ok("skill.get", json!({"name": "sow"}))["git"]), ("Base\n".into(), &before));

    room.ok("skill.update", json!({"name": "sow", "commit": update["commit"], "overwrite": ["clash.md"]}));
    assert_eq!(local("clash.md"), "Theirs\n");
}

#[test]
fn only_the_commit_that_was_shown_is_applied() {
    let room = imported();
    room.write("repo/README.md", "Elsewhere in the repository");
    commit_all(&room.path("repo"));
    assert!(check(&room)["commit"].is_null());
    room.write(&format!("{UPSTREAM}/plain.md"), "Seen\n");
    commit_all(&room.path("repo"));
    let seen = check(&room)["commit"].clone();
    std::fs::remove_dir_all(room.path(UPSTREAM)).unwrap();
    commit_all(&room.path("repo"));
    assert_eq!(room.err("skill.update", json!({"name": "sow", "commit": seen})).code, "skill.moved-on");
    assert!(check(&room)["problem"].as_str().unwrap().contains("no longer has"));
    assert_eq!(room.read(&format!("{LOCAL}/plain.md")), "Base\n");
}

#[test]
fn an_import_takes_the_commit_that_its_preview_showed() {
    for (look, preview, take) in [("skill.import", Some(true), "skill.import"), ("import.plan", None, "import.apply")] {
        let room = TestRoom::new();
        room.write(&format!("{UPSTREAM}/SKILL.md"), text("Seen", "Last"));
        let path = commit_all(&room.path("repo"));
        let seen = room.ok(look, json!({"path": path, "preview": preview}))["commit"].take();
        room.write(&format!("{UPSTREAM}/SKILL.md"), text("Unseen", "Last"));
        commit_all(&room.path("repo"));
        assert_eq!(room.err(take, json!({"path": path, "commit": "1".repeat(40)})).code, "git.moved-on");
        assert_eq!(room.err(take, json!({"path": path, "commit": "main"})).code, "args.invalid");
        room.ok(take, json!({"path": path, "commit": seen}));
        assert_eq!(room.read(&format!("{LOCAL}/SKILL.md")), text("Seen", "Last"));
    }
}

#[test]
fn the_general_import_records_where_a_skill_came_from() {
    let room = TestRoom::new();
    room.write(&format!("{UPSTREAM}/SKILL.md"), text("First", "Last"));
    room.ok("import.apply", json!({"path": commit_all(&room.path("repo"))}));
    room.write(&format!("{UPSTREAM}/SKILL.md"), text("First", "Newer"));
    commit_all(&room.path("repo"));
    assert_eq!(column(&check(&room)["files"], "action"), ["replace"]);
}

#[test]
fn saving_or_renaming_in_the_editor_leaves_nothing_for_an_update_to_clash_with() {
    let room = imported();
    let body = room.ok("skill.get", json!({"name": "sow"}))["body"].take();
    room.ok("skill.save", json!({"name": "sow", "description": "Sowing", "body": body}));
    assert_eq!(room.read(&format!("{LOCAL}/SKILL.md")), text("First", "Last"));
    room.ok("skill.save", json!({"name": "plant", "from": "sow", "body": body}));
    room.write(&format!("{UPSTREAM}/SKILL.md"), text("Newer", "Last"));
    commit_all(&room.path("repo"));
    room.ok("skill.update", json!({"name": "plant", "commit": check(&room)["commit"]}));
    assert_eq!(
        room.read("dsh/toolroom/skills/plant/SKILL.md"),
        text("Newer", "Last").replace("name: sow", "name: \"plant\"")
    );
}

#[test]
fn header_lines_that_the_editor_only_respelled_do_not_clash_with_a_new_description() {
    let away = json!({"name": "plant", "from": "sow"});
    let cases = [
        ("name: sow\ndescription: Old", vec![away.clone(), json!({"name": "sow", "from": "plant"})]),
        ("name: sow\r\ndescription: Old", vec![away.clone(), json!({"name": "sow", "from": "plant"})]),
        ("description: Old", vec![away.clone()]),
        ("name: 播种\ndescription: Old", vec![away.clone()]),
        ("name: Sow\ndescription: Old", vec![away]),
        ("name: sow\ndescription: Old: for seeds", vec![json!({"name": "sow", "body": "First\n\nMine"})]),
        (
            "name: sow\ndescription: Old\nwhenToUse: In spring",
            vec![
                json!({"name": "sow", "description": "Tried", "whenToUse": "Tried"}),
                json!({"name": "sow", "description": "Old", "whenToUse": "In spring"}),
            ],
        ),
    ];
    for (header, saves) in cases {
        let room = TestRoom::new();
        let publish = |header: &str| {
            room.write(&format!("{UPSTREAM}/SKILL.md"), format!("---\n{header}\n---\nFirst\n\nLast\n"));
            commit_all(&room.path("repo"))
        };
        room.ok("skill.import", json!({"url": publish(header)}));
        for save in &saves {
            room.ok("skill.save", save.clone());
        }
        let name = &saves.last().unwrap()["name"];
        let before = room.ok("skill.get", json!({"name": name}));
        assert!(check(&room)["commit"].is_null(), "{header}");

        publish(&header.replace("Old", "New"));
        room.ok("skill.update", json!({"name": name, "commit": check(&room)["commit"]}));
        let after = room.ok("skill.get", json!({"name": name}));
        let description = room.ok("skill.list", json!({}))["items"][0]["description"].take();
        assert!(description.as_str().unwrap().starts_with("New"), "{header}: {description}");
        assert_eq!(after["body"], before["body"], "{header}");
        assert!(check(&room)["commit"].is_null(), "{header}");
    }
}

#[test]
fn a_description_that_both_sides_changed_still_clashes() {
    let room = imported();
    room.ok("skill.save", json!({"name": "sow", "description": "Mine"}));
    room.write(&format!("{UPSTREAM}/SKILL.md"), text("First", "Last").replace("Sowing", "Theirs"));
    commit_all(&room.path("repo"));
    assert_eq!(column(&check(&room)["files"], "action"), ["keep"]);
}

#[test]
fn a_clash_that_was_kept_can_still_be_taken_and_its_clean_part_is_taken_at_once() {
    let room = imported();
    room.write(&format!("{LOCAL}/SKILL.md"), text("Mine", "Last"));
    room.write(&format!("{UPSTREAM}/SKILL.md"), text("Theirs", "Clean"));
    commit_all(&room.path("repo"));
    room.ok("skill.update", json!({"name": "sow", "commit": check(&room)["commit"]}));
    assert_eq!(room.read(&format!("{LOCAL}/SKILL.md")), text("Mine", "Clean"));
    room.ok("skill.update", json!({"name": "sow", "commit": check(&room)["commit"], "overwrite": ["SKILL.md"]}));
    assert_eq!(room.read(&format!("{LOCAL}/SKILL.md")), text("Theirs", "Clean"));
    assert!(check(&room)["commit"].is_null());
}

#[cfg(unix)]
#[test]
fn a_file_that_became_executable_is_an_update() {
    use std::os::unix::fs::PermissionsExt;
    let room = imported();
    std::fs::set_permissions(room.path(UPSTREAM).join("plain.md"), PermissionsExt::from_mode(0o755)).unwrap();
    commit_all(&room.path("repo"));
    room.ok("skill.update", json!({"name": "sow", "commit": check(&room)["commit"]}));
    assert_ne!(room.path(LOCAL).join("plain.md").metadata().unwrap().permissions().mode() & 0o100, 0);
}

#[test]
fn renaming_a_projects_namesake_leaves_the_librarys_skill_its_repository() {
    let room = imported();
    put(&room, "ws/.dsh/skills", "sow");
    let layer = json!({"workspace": room.path("ws")});
    room.ok("skill.save", json!({"name": "reap", "from": "sow", "source": "project-dsh", "layer": layer}));
    assert_eq!(room.ok("skillSource.list", json!({}))["fromGit"], json!(["sow"]));
    room.ok("skill.save", json!({"name": "plant", "from": "sow"}));
    assert_eq!(room.ok("skillSource.list", json!({}))["fromGit"], json!(["plant"]));
}
