use std::io::{Cursor, Write};
use std::path::Path;

use base::archive::*;
use serde_json::json;

use crate::testing::TestRoom;
use crate::transfer::import::testing::assert_mentions;

fn paths(contents: &Contents) -> Vec<&str> {
    contents.files.iter().map(|file| file.path.as_str()).collect()
}

fn fixture(name: &str) -> Contents {
    read_path(&Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures/zips").join(name)).unwrap()
}

/// Overwrites the unpacked size that the first entry states, in both of its headers.
fn state_size(bytes: &mut [u8], size: u32) {
    let central = memchr::memmem::find(bytes, b"PK\x01\x02").unwrap();
    for at in [22, central + 24] {
        bytes[at..at + 4].copy_from_slice(&size.to_le_bytes());
    }
}

/// Commits all that is in a folder, making it a repository first if need be, and returns its URL.
pub fn commit_all(folder: &Path) -> String {
    let identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"];
    for args in [&["init", "--initial-branch=main"][..], &["-c", "core.autocrlf=false", "add", "."], &["commit", "-m."]]
    {
        let output = std::process::Command::new("git").args(identity).args(args).current_dir(folder).output().unwrap();
        assert!(output.status.success(), "{output:?}");
    }
    url::Url::from_file_path(folder).unwrap().into()
}

#[test]
fn names_are_decoded_before_backslashes_are_read() {
    let expected = ["技能包/參謀筆記/SKILL.md", "技能包/周报/SKILL.md", "技能包/周报/参考/模板.md"];
    assert_eq!(paths(&fixture("windows-gbk-backslashes.zip")), expected);
}

#[test]
fn litter_and_links_are_skipped_and_modes_kept() {
    let finder = fixture("macos-finder.zip");
    assert_eq!(paths(&finder), ["tea-timer/SKILL.md", "tea-timer/scripts/steep.sh", "茶叶笔记/SKILL.md"]);
    assert!(finder.files[1].executable && !finder.files[0].executable);
    assert!(!paths(&fixture("github-many-skills.zip")).iter().any(|path| path.contains(".claude/")));
}

#[test]
fn a_path_that_could_leave_its_folder_costs_that_entry() {
    let bad =
        ["../up", "a/../../up", "/etc/x", "\\\\server\\x", "C:\\x", "a\\..\\..\\x", "a/nul.txt", "a:stream", ".. /x"];
    let files: Vec<_> = bad.iter().chain(&["./a//ok.md", ".gitignore"]).map(|path| File::new(*path, "x")).collect();
    let contents = read_bytes("x.zip", zip(&files).unwrap()).unwrap();
    assert_eq!(paths(&contents), [".gitignore", "a/ok.md"]);
    assert_eq!(contents.problems.len(), bad.len());
}

#[test]
fn paths_that_would_collide_keep_the_first() {
    let files = ["A.md", "a.md", "b", "b/c"].map(|path| File::new(path, "x"));
    let contents = read_bytes("x.zip", zip(&files).unwrap()).unwrap();
    assert_eq!((paths(&contents), contents.problems.len()), (vec!["A.md", "b"], 2));
}

#[test]
fn a_false_size_is_not_inflated() {
    for stated in [10, 200_000] {
        let mut bytes = zip(&[File::new("bomb", vec![0; 100_000]), File::new("fine", "x")]).unwrap();
        state_size(&mut bytes, stated);
        let contents = read_bytes("x.zip", bytes).unwrap();
        assert_eq!((paths(&contents), contents.problems.len()), (vec!["fine"], 1));
    }
}

#[test]
fn each_limit_refuses_the_whole() {
    let mut huge = zip(&[File::new("a", "x")]).unwrap();
    state_size(&mut huge, MAX_UNPACKED as u32 + 1);
    let mut many = ::zip::ZipWriter::new(Cursor::new(Vec::new()));
    let stored = ::zip::write::SimpleFileOptions::DEFAULT.compression_method(::zip::CompressionMethod::Stored);
    for index in 0..=MAX_ENTRIES {
        many.start_file(index, stored).unwrap();
    }
    many.flush().unwrap();
    let cases =
        [(huge, "512 MiB"), (many.finish().unwrap().into_inner(), "100,000"), (vec![0; 64 << 20 | 1], "64 MiB")];
    for (bytes, limit) in cases {
        let failure = read_bytes("x.zip", bytes).unwrap_err();
        assert!(failure.code == "limit.exceeded" && failure.message.en.contains(limit), "{failure}");
    }
    assert_eq!(read_bytes("x.zip", b"not a zip".to_vec()).unwrap_err().code, "archive.invalid");
}

#[test]
fn writing_is_deterministic_and_reads_back() {
    let files = [File::new("a/说明.md", "文"), File { executable: true, ..File::new("b.sh", "x") }];
    let bytes = zip(&files).unwrap();
    assert_eq!(bytes, zip(&[files[1].clone(), files[0].clone()]).unwrap());
    assert_eq!(read_bytes("pack", bytes).unwrap().files, files);
}

#[test]
fn a_folder_brings_nothing_from_outside_but_linked_skills() {
    let room = TestRoom::new();
    for path in ["in/a.md", "in/.git/config", "in/node_modules/x.js", "keys/id", "elsewhere/SKILL.md"] {
        room.write(path, "x");
    }
    for (target, link) in [("keys", "in/dir"), ("in", "in/loop"), ("gone", "in/dangling"), ("elsewhere", "in/skill")] {
        room.link_folder(target, link);
    }
    // On Windows a link to a file needs a privilege.
    #[cfg(unix)]
    std::os::unix::fs::symlink(room.path("keys/id"), room.path("in/file")).unwrap();
    let contents = read_path(&room.path("in")).unwrap();
    let left_out = 3 + usize::from(cfg!(unix));
    assert_eq!((paths(&contents), contents.problems.len()), (vec!["a.md", "skill/SKILL.md"], left_out));
}

#[test]
fn addresses_are_read_as_people_copy_them() {
    let parsed = |typed: &str| Remote::parse(typed).map(|r| (r.url, r.branch.unwrap_or_default(), r.folder)).unwrap();
    let repo = "https://forge.example/o/r";
    for (typed, url, branch, folder) in [
        (" https://forge.example/o/r/?tab=readme ", repo, "", ""),
        ("https://forge.example/o/r#v2", repo, "v2", ""),
        ("https://forge.example/o/r/tree/main/skills/%E8%8C%B6", repo, "main", "skills/茶"),
        ("https://forge.example/o/r/-/blob/dev/a/SKILL.md", repo, "dev", "a"),
        ("git@forge.example:o/r.git", "git@forge.example:o/r.git", "", ""),
    ] {
        assert_eq!(parsed(typed), (url.into(), branch.into(), folder.into()));
    }
    for typed in ["--upload-pack=x@y:z", "ext::sh", "C:\\skills", "https://TOKEN@forge.example/o/r"] {
        let failure = Remote::parse(typed).unwrap_err();
        assert!(failure.code == "git.invalid" && !failure.message.en.contains("TOKEN"));
    }
}

#[test]
fn a_repository_is_read_at_its_newest_commit() {
    let room = TestRoom::new();
    room.write("repo/skills/a/SKILL.md", "x\n");
    let remote = Remote::parse(&commit_all(&room.path("repo"))).unwrap();
    let read = |remote: &Remote| remote.read(&room.room.home, None, &|| false);
    let whole = read(&remote).unwrap();
    assert_eq!((whole.name.as_str(), paths(&whole)), ("repo", vec!["skills/a/SKILL.md"]));
    assert_eq!(whole.commit.unwrap().len(), 40);
    let part = read(&Remote { folder: "skills/a".into(), ..remote.clone() }).unwrap();
    assert_eq!((part.name.as_str(), paths(&part)), ("a", vec!["SKILL.md"]));
    let missing = Remote { branch: Some("nope".into()), ..remote };
    assert_eq!(read(&missing).unwrap_err().code, "git.failed");
}

#[test]
fn a_repository_is_read_at_a_branch_whose_slash_the_address_took_for_a_folder() {
    let room = TestRoom::new();
    room.write("repo/skills/a/SKILL.md", "on the branch");
    let url = commit_all(&room.path("repo"));
    let made = std::process::Command::new("git").args(["branch", "fix/typo"]).current_dir(room.path("repo")).status();
    assert!(made.unwrap().success());
    room.write("repo/skills/a/SKILL.md", "on main");
    commit_all(&room.path("repo"));
    let read = |place: &str| {
        let typed = Remote::parse(&format!("https://forge.example/o/r/tree/{place}")).unwrap();
        Remote { url: url.clone(), ..typed }.read(&room.room.home, None, &|| false)
    };
    assert_eq!(read("fix/typo/skills/a").unwrap().files, [File::new("SKILL.md", "on the branch")]);
    assert_eq!(paths(&read("fix/typo").unwrap()), ["skills/a/SKILL.md"]);
    assert_eq!(read("fix/typos/skills").unwrap_err().code, "git.failed");
}

#[test]
fn a_repository_is_read_with_its_own_line_endings_whatever_the_users_git_prefers() {
    // The first is what Git for Windows installs, and the second is git's own default there.
    for preference in ["autocrlf = true", "eol = crlf"] {
        let room = TestRoom::new();
        room.write("home/.gitconfig", format!("[core]\n{preference}\n"));
        room.write("repo/.gitattributes", "* text=auto\n*.cmd eol=crlf\n");
        room.write("repo/run.cmd", "a\r\nb\r\n");
        room.write("repo/run.sh", "a\nb\n");
        let remote = Remote::parse(&commit_all(&room.path("repo"))).unwrap();
        let files = remote.read(&room.room.home, None, &|| false).unwrap().files;
        assert_eq!(files[1..], [File::new("run.cmd", "a\r\nb\r\n"), File::new("run.sh", "a\nb\n")], "{preference}");
    }
}

#[test]
fn a_repository_is_read_with_a_word_on_its_submodules_and_lfs_pointers() {
    let room = TestRoom::new();
    room.write("repo/SKILL.md", "x");
    room.write("repo/model.bin", "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n");
    room.write("repo/vendor/kit/tool.sh", "x");
    commit_all(&room.path("repo/vendor/kit"));
    let remote = Remote::parse(&commit_all(&room.path("repo"))).unwrap();
    let contents = remote.read(&room.room.home, None, &|| false).unwrap();
    assert_eq!(paths(&contents), ["SKILL.md"]);
    for words in [["model.bin", "Git LFS"], ["vendor/kit", "submodule"]] {
        assert_mentions(&json!(contents.problems), &words);
    }
}

#[test]
fn a_link_in_an_archive_becomes_a_copy_or_is_named() {
    let (mut writer, options) =
        (zip::ZipWriter::new(Cursor::new(Vec::new())), zip::write::SimpleFileOptions::default());
    writer.start_file("shared/knots.md", options).unwrap();
    writer.write_all(b"Bowline").unwrap();
    writer.add_symlink("moor/notes", "../shared", options).unwrap();
    writer.add_symlink("moor/keys", "../../keys", options).unwrap();
    let room = TestRoom::new();
    let contents = read_path(&room.write("kit.zip", writer.finish().unwrap().into_inner())).unwrap();
    assert!(contents.files.contains(&File::new("moor/notes/knots.md", "Bowline")) && contents.files.len() == 2);
    assert_mentions(&json!(contents.problems), &["moor/keys", "did not come along"]);
}

#[test]
fn a_permalink_is_read_at_its_commit_with_what_releases_leave_out() {
    let room = TestRoom::new();
    room.write("repo/.gitattributes", "/.claude export-ignore\n");
    room.write("repo/.claude/SKILL.md", "first");
    let url = commit_all(&room.path("repo"));
    let read = |url: &str| Remote::parse(url).unwrap().read(&room.room.home, None, &|| false).unwrap();
    let first = read(&url).commit.unwrap();
    room.write("repo/.claude/SKILL.md", "second");
    commit_all(&room.path("repo"));
    assert_eq!(read(&format!("{url}#{first}")).files[0], File::new(".claude/SKILL.md", "first"));
}
