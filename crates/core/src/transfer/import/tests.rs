use base::archive::{Download, File, zip};
use serde_json::json;

use super::testing::{assert_mentions, lines};
use crate::testing::TestRoom;

const TRANSCRIPT: &str = r#"{"role": "user", "message": {"content": "<user_query>Hello</user_query>"}}
{"role": "assistant", "message": {"content": "Hi"}}
"#;

fn skill(name: &str) -> String {
    format!("---\nname: {name}\ndescription: About {name}.\n---\nBody")
}

fn mixed_files() -> Vec<File> {
    vec![
        File::new("a/deep/er/knots/SKILL.md", skill("Sea Knots")),
        File::new("a/deep/er/knots/inner/SKILL.md", skill("inner")),
        File::new("a/deep/er/knots/notes.txt", "NOTES"),
        File::new("b/knots/SKILL.md", skill("Sea Knots") + " two"),
        File::new("agents/plain.md", "Answers plainly."),
        File::new("docs/critic.md", "---\nname: critic\ndescription: Judges.\ntools: Read, Grep\n---\nJudge"),
        File::new("docs/README.md", "# Nothing\n"),
        File::new("package.json", r#"{"tasks": {"command": "make"}}"#),
        File::new("chat.jsonl", TRANSCRIPT),
        File::new(
            ".mcp.json",
            r#"{"mcpServers": {"my files": {"command": "f", "env": {"K": "sk-planted"}}, "empty": {}}}"#,
        ),
    ]
}

fn mixed_folder(room: &TestRoom) -> std::path::PathBuf {
    mixed_files().iter().for_each(|file| drop(room.write(&format!("source/{}", file.path), &file.bytes)));
    room.path("source")
}

#[test]
fn a_folder_and_its_zip_list_every_find_and_write_nothing() {
    let room = TestRoom::new();
    let (folder, zipped) = (mixed_folder(&room), zip(&mixed_files()).unwrap());
    let quoted = format!("\"{}\" ", room.write("source.zip", &zipped).display());
    for source in
        [json!({ "path": folder }), json!({ "path": quoted }), json!({ "file": Download::new("s.zip", &zipped) })]
    {
        let preview = room.ok("import.preview", source);
        let mut skills = lines(&preview["skills"], &["name", "hostName"]);
        skills.sort();
        assert_eq!(skills, ["Sea Knots:sea-knots", "Sea Knots:sea-knots", "inner:inner"]);
        assert_eq!(lines(&preview["personas"], &["name", "tools"]), ["plain:null", r#"critic:["Read","Grep"]"#]);
        assert_eq!(lines(&preview["mcp"], &["name", "command", "envKeys"]), [r#"my files:f:["K"]"#]);
        assert_eq!(lines(&preview["transcripts"], &["format", "userTurns"]), ["cursor:1"]);
        assert_mentions(&json!(lines(&preview["problems"], &["message"])), &[".mcp.json", "empty"]);
        assert!(!preview.to_string().contains("sk-planted"));
    }
    assert!(!room.path("dsh").exists());
}

#[test]
fn importing_skips_taken_names_starts_servers_off_and_is_one_change() {
    let room = TestRoom::new();
    room.ok("persona.save", json!({ "name": "Critic", "description": "Mine", "body": "MINE" }));
    let source = json!({ "path": mixed_folder(&room) });
    let report = room.ok("import.apply", source.clone());
    let skipped: Vec<_> =
        lines(&report["items"], &["outcome", "name"]).into_iter().filter(|it| !it.starts_with("add")).collect();
    assert_eq!(skipped, ["rename:sea-knots", "taken:critic"]);
    assert_eq!(room.global_states("mcp"), ["my-files:off"]);
    assert_eq!(room.global_states("skill"), ["inner:on", "sea-knots-2:on", "sea-knots:on"]);
    assert_eq!(room.global_states("persona"), ["Critic:off", "plain:off"]);
    assert_eq!(room.read("dsh/toolroom/skills/sea-knots/notes.txt"), "NOTES");
    assert_mentions(&report["problems"], &["running DSH"]);

    assert_eq!(room.ok("import.apply", source)["added"], 0);
    room.ok("history.undo", json!({}));
    assert!(room.global_states("mcp").is_empty() && room.global_states("skill").is_empty());
}

#[test]
fn pasted_text_and_single_files_are_told_apart_and_kind_overrides_the_guess() {
    let room = TestRoom::new();
    let counts = |args| {
        let preview = room.ok("import.preview", args);
        ["mcp", "skills", "personas", "transcripts", "problems"].map(|list| preview[list].as_array().unwrap().len())
    };
    assert_eq!(counts(json!({ "text": "claude mcp add files -- npx files" })), [1, 0, 0, 0, 0]);
    assert_eq!(counts(json!({ "text": skill("knots"), "kind": "skill" })), [0, 1, 0, 0, 0]);
    assert_eq!(counts(json!({ "text": "---\ndescription: D\ntools: Read\n---\nB" })), [0, 0, 1, 0, 0]);
    assert_eq!(counts(json!({ "text": TRANSCRIPT })), [0, 0, 0, 1, 0]);
    assert_eq!(counts(json!({ "text": "Dear diary" })), [0, 0, 0, 0, 1]);
    assert_eq!(counts(json!({ "path": room.write("x/SKILL.md", skill("x")), "kind": "persona" })), [0, 0, 1, 0, 0]);
    assert_eq!(counts(json!({ "path": room.write("agents/x.md", skill("x")), "kind": "skill" })), [0, 1, 0, 0, 0]);
    assert_eq!(counts(json!({ "path": mixed_folder(&room), "kind": "mcp" })), [1, 0, 0, 0, 1]);
    assert_eq!(room.err("import.preview", json!({})).code, "args.invalid");
    assert_eq!(room.err("import.preview", json!({ "path": room.path("nowhere") })).code, "io");
}

#[test]
fn a_lone_skill_file_does_not_bring_its_neighbours() {
    let room = TestRoom::new();
    room.write("Downloads/taxes.pdf", "PRIVATE");
    room.ok("import.apply", json!({ "path": room.write("Downloads/SKILL.md", skill("knots")) }));
    assert_eq!(std::fs::read_dir(room.path("dsh/toolroom/skills/knots")).unwrap().count(), 1);
}

#[test]
fn a_link_loop_and_a_dangling_link_cost_nothing_else() {
    let room = TestRoom::new();
    room.write("source/knots/SKILL.md", skill("knots"));
    for (target, link) in [("source", "source/self"), ("gone", "source/dangling"), ("source/knots", "source/twin")] {
        room.link_folder(target, link);
    }
    // A junction cannot be relative.
    #[cfg(unix)]
    for (target, link) in [(".", "source/here"), ("gone", "source/nowhere"), ("knots", "source/triplet")] {
        std::os::unix::fs::symlink(target, room.path(link)).unwrap();
    }
    let preview = room.ok("import.preview", json!({ "path": room.path("source") }));
    assert_eq!(lines(&preview["skills"], &["name"]), ["knots"]);
    assert_mentions(&json!(lines(&preview["problems"], &["message"])), &["dangling"]);
    #[cfg(unix)]
    assert_mentions(&json!(lines(&preview["problems"], &["message"])), &["nowhere"]);
}

#[cfg(unix)]
#[test]
fn a_file_that_a_copied_skill_loses_is_named() {
    let room = TestRoom::new();
    room.write("home/.claude/skills/knots/refs/aux.md", "A name that Windows reserves");
    for (name, target) in [("knots", "dotfiles/SKILL.md"), ("other", "dotfiles/other.md")] {
        let folder = room.path("home/.claude/skills").join(name);
        std::fs::create_dir_all(&folder).unwrap();
        std::os::unix::fs::symlink(room.write(target, skill(name)), folder.join("SKILL.md")).unwrap();
    }
    let report = room.ok("migrate.apply", json!({ "agents": true }));
    assert_eq!(room.read("dsh/toolroom/skills/knots/SKILL.md"), skill("knots"));
    assert_mentions(&report["problems"], &["knots", "refs/aux.md"]);
    assert_mentions(&report["problems"], &["other", "SKILL.md", "links"]);
}

#[test]
fn an_update_from_the_source_spares_an_edited_env_file() {
    let room = TestRoom::new();
    room.write("home/.claude/skills/knots/.env", "KEY=theirs");
    for body in ["", " two"] {
        room.write("home/.claude/skills/knots/SKILL.md", skill("knots") + body);
        room.ok("migrate.apply", json!({ "agents": true }));
        if body.is_empty() {
            room.write("dsh/toolroom/skills/knots/.env", "KEY=mine");
        }
    }
    assert!(room.read("dsh/toolroom/skills/knots/SKILL.md").ends_with(" two"));
    assert_eq!(room.read("dsh/toolroom/skills/knots/.env"), "KEY=mine");
}
