use serde_json::{Value, json};

use crate::testing::TestRoom;

fn errors(diagnosis: &Value) -> Vec<&str> {
    let checks = diagnosis["checks"].as_array().unwrap().iter();
    checks.filter(|check| check["level"] == "error").map(|check| check["id"].as_str().unwrap()).collect()
}

#[test]
fn a_fresh_home_is_healthy() {
    let diagnosis = TestRoom::new().ok("doctor", json!({}));
    assert_eq!((&diagnosis["healthy"], errors(&diagnosis)), (&json!(true), vec![]));
}

#[test]
fn a_broken_patch_file_and_a_missing_command_are_both_found_with_no_host() {
    let t = TestRoom::new();
    t.ok("mcp.save", json!({"name": "files", "command": "no-such-command-anywhere"}));
    t.write("dsh/cordis.patch.yml", "- insert: [\n");
    let diagnosis = t.ok("doctor", json!({}));
    assert_eq!((&diagnosis["healthy"], errors(&diagnosis)), (&json!(false), vec!["patch", "servers"]));
    assert_eq!(errors(&t.ok("doctor", json!({"probe": true}))), ["patch", "servers", "server"]);
    assert!(!diagnosis.to_string().contains("No problem"), "a check that passed speaks for itself alone");
}

#[test]
fn neither_the_report_nor_the_log_holds_a_secret() {
    let t = TestRoom::new();
    t.ok("mcp.save", json!({"name": "files", "command": "no-such-command", "env": {"PLAIN": "hunter2-stored"}}));
    t.write("dsh/cordis.patch.yml", "- insert:\n    - {id: a, name: b, config: {env: {PLAIN: hunter2-patch}}}\n");
    let cause =
        "bad env hunter2-stored, hunter2-patch at https://me:hunter2-user@example.com/hunter2-path?k=hunter2-query";
    t.shim("health.report", json!({"during": "a mount", "cause": cause}));
    let report = t.ok("doctor.report", json!({}))["text"].as_str().unwrap().to_owned();
    assert!(
        report.contains("bad env ***, *** at https://example.com") && report.contains("mcp.save by script"),
        "{report}"
    );
    assert!(!(report + &t.read("dsh/toolroom/logs/toolroom.log")).contains("hunter2"));
}

#[test]
fn a_data_folder_that_is_synced_gets_a_warning() {
    let mut t = TestRoom::new();
    t.write("shared/.stfolder/marker", "");
    for (folder, level) in [("OneDrive - School/toolroom", "warn"), ("shared/deep/toolroom", "warn"), ("local", "ok")] {
        t.set_vars(&[("DSH_TOOLROOM_DATA", folder)]);
        let check = t.ok("doctor", json!({}))["checks"][0].clone();
        assert_eq!((&check["id"], &check["level"]), (&json!("data"), &json!(level)), "{check}");
    }
}
