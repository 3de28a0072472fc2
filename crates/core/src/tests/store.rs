use kernel::ops::Call;
use kernel::room::{Actor, Caller};
use serde_json::json;

use crate::testing::TestRoom;

fn room_with_scene() -> TestRoom {
    let t = TestRoom::new();
    t.ok("scene.save", json!({"name": "coding"}));
    t
}

#[test]
fn a_damaged_database_is_set_aside_restored_and_reported() {
    for junk in ["", "this is no database, though it is long enough to be taken for the header of one"] {
        let mut t = room_with_scene();
        t.reopen(|home| std::fs::write(home.data.join("state.db"), junk).unwrap());
        assert_eq!(t.ok("scene.list", json!({}))["items"][0]["name"], "coding");
        assert_eq!(t.ok("health.get", json!({}))["problems"][0]["code"], "store.restored");
        let set_aside = kernel::store::set_aside_files(&t.room.home).unwrap();
        assert_eq!(std::fs::read_to_string(&set_aside[0]).unwrap(), junk);
    }
}

#[test]
fn a_damaged_database_without_a_copy_is_never_taken_for_empty() {
    let t = TestRoom::new();
    t.write("dsh/toolroom/state.db", "junk ".repeat(100));
    assert_eq!(t.err("scene.save", json!({"name": "a"})).code, "store.lost");
    assert_eq!(t.read("dsh/toolroom/state.db"), "junk ".repeat(100));
}

#[test]
fn a_newer_database_opens_read_only() {
    let mut t = room_with_scene();
    t.reopen(|home| {
        rusqlite::Connection::open(home.data.join("state.db")).unwrap().pragma_update(None, "user_version", 99).unwrap()
    });
    assert_eq!(t.ok("scene.list", json!({}))["total"], 1);
    assert_eq!(t.err("scene.save", json!({"name": "b"})).code, "store.newer");
}

#[test]
fn a_change_that_fails_halfway_leaves_files_and_records_as_they_were() {
    let t = TestRoom::new();
    let first = t.write("dsh/a.txt", "old");
    let op = kernel::ops::find("scene.save").unwrap();
    let outcome = Call::new(&t.room, &Caller::new(Actor::Script), op).commit(|tx| {
        tx.put("coding", &kernel::layers::Scene::default())?;
        tx.write_file(&first, "new")?;
        tx.write_file(&t.path("dsh/b.txt"), "ours")?;
        t.write("dsh/b.txt", "typed by hand meanwhile");
        Ok(())
    });
    assert_eq!(outcome.unwrap_err().code, "file.changed");
    assert_eq!((t.read("dsh/a.txt").as_str(), t.read("dsh/b.txt").as_str()), ("old", "typed by hand meanwhile"));
    assert_eq!(t.ok("scene.list", json!({}))["total"], 0);
}

#[test]
fn a_database_that_another_program_has_locked_still_opens_and_reads_and_a_write_says_why_not() {
    let mut t = room_with_scene();
    t.reopen(|_| ());
    let other = rusqlite::Connection::open(t.room.home.data.join("state.db")).unwrap();
    other.execute_batch("BEGIN IMMEDIATE").unwrap();
    assert_eq!(t.ok("scene.list", json!({}))["total"], 1);

    let impatient = kernel::ops::find("conversation.open").unwrap();
    assert_eq!(
        Call::new(&t.room, &Caller::new(Actor::Shim), impatient).commit(|_| Ok(())).unwrap_err().code,
        "store.busy"
    );
    drop(other);
    t.ok("scene.save", json!({"name": "b"}));
}

/// Only Windows lets one program keep another from replacing a file.
#[cfg(windows)]
#[test]
fn a_file_that_is_held_for_a_moment_is_waited_for_and_one_held_for_good_fails_whole() {
    use std::os::windows::fs::OpenOptionsExt;
    const SHARE_READ: u32 = 1;
    let t = TestRoom::new();
    let path = t.write("dsh/a.txt", "old");
    let held = std::fs::File::options().read(true).share_mode(SHARE_READ).open(&path).unwrap();
    assert_eq!(base::disk::replace(&path, b"new", false).unwrap_err().code, "io");
    assert_eq!(t.read("dsh/a.txt"), "old");
    std::thread::spawn(move || {
        std::thread::sleep(std::time::Duration::from_millis(50));
        drop(held);
    });
    base::disk::replace(&path, b"new", false).unwrap();
    assert_eq!(t.read("dsh/a.txt"), "new");
}

/// Windows lets nobody replace or delete a database that is open.
#[cfg(unix)]
mod while_running {
    use std::fs;

    use super::*;

    fn scenes(t: &TestRoom) -> Vec<String> {
        let items = t.ok("scene.list", json!({}))["items"].as_array().unwrap().clone();
        items.iter().map(|scene| scene["name"].as_str().unwrap().to_owned()).collect()
    }

    #[test]
    fn a_database_that_vanishes_or_is_overwritten_comes_back_with_its_last_change() {
        let harms: [fn(&std::path::Path); 3] = [
            |data| fs::remove_file(data.join("state.db")).unwrap(),
            |data| {
                ["", "-wal", "-shm"].iter().for_each(|it| fs::remove_file(data.join(format!("state.db{it}"))).unwrap())
            },
            |data| fs::write(data.join("state.db"), "junk ".repeat(2000)).unwrap(),
        ];
        for harm in harms {
            let mut t = room_with_scene();
            harm(&t.room.home.data);
            t.ok("scene.save", json!({"name": "later"}));
            t.reopen(|_| ());
            assert_eq!(scenes(&t), ["coding", "later"]);
        }
    }

    #[test]
    fn a_backup_that_is_put_back_is_read_and_takes_the_next_write() {
        let mut t = room_with_scene();
        t.reopen(|_| ());
        let (data, backup) = (t.room.home.data.clone(), t.path("backup"));
        fs::create_dir(&backup).unwrap();
        fs::copy(data.join("state.db"), backup.join("state.db")).unwrap();
        t.ok("scene.save", json!({"name": "since"}));
        fs::rename(&data, t.path("old")).unwrap();
        fs::rename(&backup, &data).unwrap();
        t.ok("scene.save", json!({"name": "later"}));
        t.reopen(|_| ());
        assert_eq!(scenes(&t), ["coding", "later"]);
    }

    #[test]
    fn a_deleted_folder_is_lost_rather_than_empty_until_the_user_starts_afresh() {
        let t = room_with_scene();
        assert_eq!(t.err("health.startAfresh", json!({})).code, "args.invalid");
        fs::remove_dir_all(&t.room.home.data).unwrap();
        assert_eq!(t.err("scene.list", json!({})).code, "store.lost");
        assert_eq!(t.err("scene.save", json!({"name": "later"})).code, "store.lost");
        assert_eq!(t.ok("health.get", json!({}))["isLost"], true);
        t.ok("health.startAfresh", json!({}));
        t.ok("scene.save", json!({"name": "later"}));
        assert_eq!(scenes(&t), ["later"]);
    }
}
