use base::archive::{self, Download, File};

use super::*;
use crate::kinds::skill::finding;

fn upload(name: &str, bytes: &[u8]) -> Value {
    json!({ "upload": Download::new(name, bytes) })
}

#[test]
fn the_zip_cases_give_their_expected_skills() {
    let (folder, expected) = fixtures("zips");
    let room = TestRoom::new();
    for (case, wanted) in &expected {
        let found = finding::among(&archive::read_path(&folder.join(case)).unwrap(), false);
        let mut declared: Vec<_> = found.into_iter().map(|skill| skill.header.declared).collect();
        declared.sort();
        assert_eq!(json!(declared), wanted["skills"], "{case}");
        room.ok("skill.import", json!({"path": folder.join(case)}));
    }
    assert_eq!(
        names(&room, json!({})),
        ["can-mou-bi-ji", "cha-ye-bi-ji", "mulching", "sowing", "tea-timer", "weekly-notes"]
    );
    assert!(room.path("dsh/toolroom/skills/weekly-notes/参考/模板.md").exists());
}

#[test]
fn a_folder_of_the_cases_imports_byte_for_byte() {
    let (folder, expected) = fixtures("skills");
    let room = TestRoom::new();
    room.ok("skill.import", json!({ "path": folder }));
    for (case, wanted) in &expected {
        let skill = room.ok("skill.get", json!({"name": wanted["name"]}));
        let copy = Path::new(skill["path"].as_str().unwrap()).join("SKILL.md");
        assert_eq!(std::fs::read(copy).unwrap(), std::fs::read(folder.join(case).join("SKILL.md")).unwrap());
        assert_eq!(skill["description"], wanted["description"]);
    }
}

#[test]
fn same_names_are_skipped_and_reported_and_a_preview_writes_nothing() {
    let room = TestRoom::new();
    put(&room, "dsh/skills", "known");
    for (root, name) in [("in", "known"), ("in", "new"), ("in/z/deeper", "new")] {
        put(&room, root, name);
    }
    let preview = room.ok("skill.import", json!({"path": room.path("in"), "preview": true}));
    assert!(!room.path("dsh/toolroom/skills").exists());
    let report = room.ok("skill.import", json!({"path": room.path("in")}));
    assert_eq!((&report["summary"], &report["items"]), (&json!("Skills imported: 2, skipped: 1"), &preview["items"]));
    assert!(column(&report["items"], "skipped")[0].contains("already a skill"));
    assert_eq!(column(&report["items"], "name"), ["known", "new", "new-2"]);
    assert_eq!(room.read("dsh/toolroom/skills/new/SKILL.md"), markdown("new", "in"));
}

#[test]
fn one_markdown_file_is_a_skill() {
    let room = TestRoom::new();
    room.ok("skill.import", upload("Jam Labels.md", b"# Label the jars"));
    room.write("Downloads/tax-return.pdf", "private");
    room.ok("skill.import", json!({"path": room.write("Downloads/SKILL.md", markdown("loose", "x"))}));
    room.write("kit/whole/extra.txt", "x");
    room.ok("skill.import", json!({"path": put(&room, "kit", "whole")}));
    let files = |name: &str| room.ok("skill.get", json!({ "name": name }))["files"].as_array().unwrap().len();
    assert_eq!([files("jam-labels"), files("loose"), files("whole")], [1, 1, 2]);
    assert_eq!(room.err("skill.import", upload("photo.png", b"x")).code, "skill.none-found");
}

#[test]
fn an_archive_writes_nothing_outside_the_library() {
    let room = TestRoom::new();
    let outside = room.path("outside").to_string_lossy().into_owned();
    let mut files =
        ["a/../../../../outside", &outside, "a\\..\\..\\..\\..\\outside"].map(|path| File::new(path, "x")).to_vec();
    files.push(File::new("a/SKILL.md", markdown("../../../outside", "x")));
    let report = room.ok("skill.import", upload("x.zip", &archive::zip(&files).unwrap()));
    assert_eq!(report["problems"].as_array().unwrap().len(), 3);
    assert!(!room.path("outside").exists() && room.path("dsh/toolroom/skills/outside/SKILL.md").exists());
}

#[test]
fn an_export_imports_elsewhere_unchanged() {
    let (here, there) = (TestRoom::new(), TestRoom::new());
    put(&here, "home/.claude/skills", "folder");
    here.write("home/.claude/skills/folder/assets/x.bin", [0, 159, 255]);
    here.write("dsh/skills/flat.md", markdown("flat", "x"));
    let zip = here.ok("skill.export", json!({"names": ["flat", "folder"]}));
    there.ok("skill.import", json!({"upload": {"name": zip["name"], "base64": zip["base64"]}}));
    assert_eq!(std::fs::read(there.path("dsh/toolroom/skills/folder/assets/x.bin")).unwrap(), [0, 159, 255]);
    assert_eq!(there.ok("skill.export", json!({"source": "library"})), zip);
}

#[test]
fn an_export_leaves_out_env_files_and_says_so() {
    let room = TestRoom::new();
    put(&room, "dsh/skills", "news");
    for file in [".env", "config/prod.env", ".envrc", ".env.example"] {
        room.write(&format!("dsh/skills/news/{file}"), "KEY=1");
    }
    let zip = room.ok("skill.export", json!({"names": ["news"]}));
    let upload = base::archive::Upload { name: "a.zip".into(), base64: zip["base64"].as_str().unwrap().into() };
    let paths: Vec<_> = upload.read().unwrap().files.into_iter().map(|file| file.path).collect();
    assert_eq!(paths, ["news/.env.example", "news/SKILL.md"]);
    crate::transfer::import::testing::assert_mentions(&zip["problems"], &["news/config/prod.env", "secrets"]);
}
