//! The homes that releases wrote, in `fixtures/<version>/`: each must open whole, and survive damage to any one file.

use std::path::{Path, PathBuf};

use kernel::room::{Actor, Caller};
use serde_json::{Value, json};

use crate::testing::TestRoom;

fn fixtures() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures/releases")
}

fn files_under(dir: &Path) -> Vec<PathBuf> {
    let entries = walkdir::WalkDir::new(dir).sort_by_file_name().into_iter().map(Result::unwrap);
    entries
        .filter(|entry| entry.file_type().is_file())
        .map(|entry| entry.path().strip_prefix(dir).unwrap().into())
        .collect()
}

fn open_copy(release: &Path) -> TestRoom {
    let t = TestRoom::new();
    for file in files_under(&release.join("dsh")) {
        t.write(&format!("dsh/{}", file.display()), std::fs::read(release.join("dsh").join(file)).unwrap());
    }
    t
}

pub fn open_first() -> TestRoom {
    open_copy(&fixtures().join("0.1.0"))
}

/// A sequence of `[op, args, reply]`.
fn recorded_calls(release: &Path) -> Vec<(String, Value, Value)> {
    serde_json::from_slice(&std::fs::read(release.join("replies.json")).unwrap()).unwrap()
}

fn reply(t: &TestRoom, op: &str, args: &Value) -> Value {
    kernel::ops::reply(t.room.call(op, args.clone(), &Caller::new(Actor::Shim), None))
}

/// What two values have in common. A later release may add fields, and reword what is meant for people or
/// for the model, whose size also depends on where the home lies.
fn common(a: &Value, b: &Value) -> Option<Value> {
    match (a, b) {
        (Value::Object(a), Value::Object(b)) => {
            let fields = a.iter().filter(|(key, _)| !["summary", "used", "tokens"].contains(&key.as_str()));
            Some(fields.filter_map(|(key, value)| Some((key.clone(), common(value, b.get(key)?)?))).collect())
        }
        (Value::Array(a), Value::Array(b)) if a.len() == b.len() => {
            a.iter().zip(b).map(|(a, b)| common(a, b)).collect()
        }
        _ => (a == b).then(|| a.clone()),
    }
}

#[test]
fn the_home_of_every_release_gives_the_replies_that_it_gave_then() {
    let releases = base::disk::entries(&fixtures()).unwrap();
    assert!(releases.iter().any(|(version, _)| version == "0.1.0"));
    for (version, release) in releases {
        let t = open_copy(&release);
        for (op, args, then) in recorded_calls(&release) {
            assert_eq!(common(&reply(&t, &op, &args), &then), Some(then), "{version}: {op} {args}");
        }
    }
}

#[test]
fn any_one_file_cut_short_or_filled_with_junk_costs_no_more_than_itself() {
    let release = fixtures().join("0.1.0");
    let calls = recorded_calls(&release);
    let mut files = files_under(&release.join("dsh/toolroom"));
    // All blobs are alike, and the fixture leaves out the files that can be done without.
    files.dedup_by(|a, b| a.starts_with("blobs") && b.starts_with("blobs"));
    let disposable = ["cache.db", "cache.db-wal", "state.db-wal", "state.db-shm", "pending/a", "changed", "open.lock"];
    files.extend(disposable.map(PathBuf::from));
    let junk: Vec<u8> = (0..5000u32).map(|n| (n.wrapping_mul(2_654_435_761) >> 24) as u8).collect();

    for file in files {
        let whole = std::fs::read(release.join("dsh/toolroom").join(&file)).unwrap_or_default();
        let mut damages = vec![&[][..], &whole[..whole.len() / 2], &junk];
        damages.dedup();
        for damaged in damages {
            let what = format!("{} as {} bytes", file.display(), damaged.len());
            let t = open_copy(&release);
            let path = t.write(&format!("dsh/toolroom/{}", file.display()), damaged);
            for (op, args, then) in calls.iter().filter(|(op, ..)| kernel::ops::find(op).is_some_and(|op| !op.writes)) {
                let now = reply(&t, op, args);
                assert_ne!(now["error"]["code"], "internal.panic", "{what}: {now}");
                if ["scene.list", "settings.get", "conversation.context"].contains(&op.as_str()) {
                    assert_eq!(now["ok"], true, "{what}: {now}");
                }
                if op == "scene.list" {
                    assert_eq!(common(&now, then).as_ref(), Some(then), "{what}");
                }
            }
            assert_eq!(reply(&t, "scene.save", &json!({"name": "new"}))["ok"], true, "{what}");
            reply(&t, "mcp.save", &json!({"name": "new", "transport": "stdio", "command": "a", "env": {"K": "v"}}));
            let is_irreplaceable = file.extension().is_some_and(|ending| ending == "md" || ending == "json");
            assert!(!is_irreplaceable || std::fs::read(&path).unwrap() == damaged, "{what} was overwritten");
        }
    }
}

#[test]
#[ignore = "run once for each release: it adds that release's home to the fixtures"]
fn keep_a_home_of_this_release() {
    let release = fixtures().join(env!("CARGO_PKG_VERSION"));
    assert!(!release.exists(), "a released home is never rewritten");
    let script: Value = serde_json::from_str(include_str!("../../fixtures/release-script.json")).unwrap();
    let steps = |name: &str| serde_json::from_value::<Vec<(String, Value)>>(script[name].clone()).unwrap();

    let mut t = TestRoom::new();
    t.write("dsh/AGENTS.md", "Rules from before.\n");
    for (op, args) in steps("write") {
        t.shim(&op, args);
    }
    t.reopen(|_| ());
    for file in files_under(&t.path("dsh")) {
        let name = file.file_name().unwrap().to_string_lossy();
        if !["cache.db", "changed", "open.lock"].iter().any(|left| name.starts_with(left)) && !name.ends_with(".log") {
            base::disk::replace(
                &release.join("dsh").join(&file),
                &std::fs::read(t.path("dsh").join(&file)).unwrap(),
                false,
            )
            .unwrap();
        }
    }

    // Whatever differs between two copies, such as a path or a file's time, is no part of the home.
    let first = open_copy(&release);
    let replies: Vec<_> = steps("read").iter().map(|(op, args)| reply(&first, op, args)).collect();
    std::thread::sleep(std::time::Duration::from_secs(2));
    let second = open_copy(&release);
    let lines = steps("read").into_iter().zip(replies).map(|((op, args), earlier)| {
        assert_eq!(earlier["ok"], true, "{op}: {earlier}");
        json!([op, args, common(&earlier, &reply(&second, &op, &args))]).to_string()
    });
    std::fs::write(release.join("replies.json"), format!("[\n{}\n]\n", lines.collect::<Vec<_>>().join(",\n"))).unwrap();
}
