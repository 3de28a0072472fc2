use std::time::Duration;

use base::process::run::Output;
use base::process::{Ending, Run, locate};

use super::stand_in;
use crate::testing::TestRoom;

const LONG: Duration = Duration::from_secs(600);

fn run(t: &TestRoom, role: &str, time_limit: Duration, should_stop: &dyn Fn() -> bool) -> Output {
    stand_in::install(t, role);
    let (program, folder) = (&locate(&t.room.home, role).unwrap(), &t.path(""));
    let run = Run { program, args: &[], folder, env: &[], time_limit, max_output: 1000 };
    run.finish(&t.room.home, should_stop).unwrap()
}

#[test]
fn a_launcher_is_found_by_its_name_or_its_path_without_the_ending() {
    let t = TestRoom::new();
    stand_in::install(&t, "hanging");
    let launcher = t.path("bin").join(if cfg!(windows) { "hanging.cmd" } else { "hanging" });
    for command in ["hanging", t.path("bin/hanging").to_str().unwrap()] {
        assert_eq!(locate(&t.room.home, command).as_ref(), Some(&launcher), "{command}");
    }
}

#[test]
fn a_launcher_that_is_stopped_takes_its_program_along() {
    let t = TestRoom::new();
    assert_eq!(run(&t, "hanging", LONG, &|| stand_in::has_started(&t)).ending, Ending::Stopped);
    assert!(stand_in::was_killed(&t));
}

#[test]
fn a_program_that_hangs_runs_out_of_time() {
    assert_eq!(run(&TestRoom::new(), "hanging", Duration::from_millis(1), &|| false).ending, Ending::TimedOut);
}

/// As a tool does that looks for its own update in the background.
#[test]
fn a_child_that_a_program_leaves_is_ended_and_not_waited_for() {
    let t = TestRoom::new();
    let output = run(&t, "leaving", LONG, &|| false);
    assert_eq!(output.ending, Ending::Exited(true));
    assert!(String::from_utf8_lossy(&output.stdout).contains("leaving 1.2.3"));
    assert!(stand_in::was_killed(&t));
}
