//! Writers in processes of their own are killed in the middle of a change.
//!
//! Each change raises one counter, which is kept in a record and in two files. Whatever happens, the three agree,
//! and no value is acknowledged twice or lost.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use kernel::ops::Call;
use proptest::prelude::Rng;
use proptest::test_runner::TestRunner;

use crate::prelude::*;
use crate::testing::{TestRoom, seeded};

const REPEATS: usize = 2000;

#[derive(Default, Serialize, Deserialize)]
struct Counter(u64);

impl Record for Counter {
    const KIND: &str = "counter";
}

fn files(home: &Home) -> [PathBuf; 2] {
    ["first", "second"].map(|name| home.data.join("load").join(name))
}

fn commit<T>(room: &std::sync::Arc<Toolroom>, work: impl FnOnce(&mut Tx) -> Result<T>) -> T {
    Call::new(room, &Caller::new(Actor::Script), kernel::ops::find("scene.save").unwrap()).commit(work).unwrap()
}

fn raise(room: &std::sync::Arc<Toolroom>) -> u64 {
    commit(room, |tx| {
        let next = tx.get::<Counter>("")?.unwrap_or_default().0 + 1;
        tx.put("", &Counter(next))?;
        for path in files(&room.home) {
            tx.write_file(&path, format!("{next}\n").repeat(REPEATS))?;
        }
        Ok(next)
    })
}

/// The counter in each file as it lies on disk, which must be whole even before any recovery.
fn counters_on_disk(home: &Home) -> [u64; 2] {
    files(home).map(|path| {
        let text = std::fs::read_to_string(path).unwrap();
        let value = text.lines().next().unwrap().parse().unwrap();
        assert!(text == format!("{value}\n").repeat(REPEATS), "a file is torn");
        value
    })
}

fn settled_counter(room: &std::sync::Arc<Toolroom>) -> u64 {
    commit(room, |tx| {
        let Counter(recorded) = tx.get("")?.unwrap();
        assert_eq!(counters_on_disk(&room.home), [recorded; 2]);
        Ok(recorded)
    })
}

#[test]
#[ignore = "the writer that the other tests start and kill"]
fn writer() {
    let Ok(dsh) = std::env::var("CRASH_HOME") else { return };
    let room = crate::open(Home::new([("DSH_HOME".to_owned(), dsh)].into()).unwrap());
    // Bounded, so that a writer whose test has failed ends by itself.
    for _ in 0..1000 {
        println!("\nacknowledged {}.", raise(&room));
    }
}

fn start_writer(home: &Home, fault: &str) -> Child {
    Command::new(std::env::current_exe().unwrap())
        .args(["--exact", "tests::crashes::writer", "--ignored", "--nocapture"])
        .env("CRASH_HOME", &home.dsh)
        .env("TOOLROOM_FAULT", fault)
        .stdout(Stdio::piped())
        .spawn()
        .unwrap()
}

fn acknowledgements(writer: &mut Child) -> impl Iterator<Item = u64> + use<> {
    let lines = BufReader::new(writer.stdout.take().unwrap()).lines().map_while(|line| line.ok());
    lines.filter_map(|line| line.strip_prefix("acknowledged ")?.strip_suffix('.')?.parse().ok())
}

#[test]
fn a_writer_killed_at_each_step_leaves_all_of_its_change_or_none() {
    for (step, on_disk, settled) in [
        ("gathered", [1, 1], 1),
        ("announced", [1, 1], 1),
        ("file", [2, 1], 1),
        ("replaced", [2, 2], 1),
        ("committed", [2, 2], 2),
    ] {
        let mut t = TestRoom::new();
        raise(&t.room);
        let mut writer = start_writer(&t.room.home, &format!("kill:commit.{step}"));
        assert_eq!(acknowledgements(&mut writer).count(), 0, "{step}");
        assert!(!writer.wait().unwrap().success(), "{step}");
        assert_eq!(counters_on_disk(&t.room.home), on_disk, "{step}");

        t.reopen(|_| ());
        t.ok("scene.list", serde_json::json!({}));
        assert_eq!(counters_on_disk(&t.room.home), [settled; 2], "{step}: opening alone must settle it");
        assert_eq!(settled_counter(&t.room), settled, "{step}");
    }
}

#[test]
fn two_writers_killed_at_a_thousand_random_moments_lose_and_tear_nothing() {
    let mut t = TestRoom::new();
    raise(&t.room);
    let mut runner = TestRunner::new(seeded(1));
    let moments: Vec<_> = (0..1000).map(|_| runner.rng().next_u32()).collect();

    let kill_at = |moment: &u32| {
        let mut writer = start_writer(&t.room.home, "");
        let mut acknowledged = acknowledgements(&mut writer);
        // One in four dies while it starts and opens the store, the others once they are writing.
        let first = if moment.is_multiple_of(4) { None } else { Some(acknowledged.next().expect("the writer failed")) };
        std::thread::sleep(Duration::from_micros(u64::from(moment / 4 % 8000)));
        writer.kill().unwrap();
        writer.wait().unwrap();
        counters_on_disk(&t.room.home);
        let acknowledged: Vec<_> = first.into_iter().chain(acknowledged).collect();
        assert!(settled_counter(&t.room) >= acknowledged.last().copied().unwrap_or(0), "a write was lost");
        acknowledged
    };
    let mut all: Vec<u64> = std::thread::scope(|threads| {
        let halves: Vec<_> = moments
            .chunks(500)
            .map(|half| threads.spawn(|| half.iter().flat_map(kill_at).collect::<Vec<_>>()))
            .collect();
        halves.into_iter().flat_map(|half| half.join().unwrap()).collect()
    });

    all.sort();
    assert!(all.windows(2).all(|pair| pair[0] < pair[1]), "one write overwrote another");
    t.reopen(|_| ());
    assert!(settled_counter(&t.room) >= *all.last().unwrap());
    assert_eq!(t.ok("health.get", serde_json::json!({}))["problems"], serde_json::json!([]));
    assert_eq!(std::fs::read_dir(t.room.home.data.join("load")).unwrap().count(), 2, "a draft was left behind");
}
