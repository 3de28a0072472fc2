use std::io::{Read, Write};
use std::net::TcpListener;

use serde_json::{Value, json};

use super::row;
use crate::testing::TestRoom;
use crate::tests::stand_in;

#[cfg(unix)]
fn script(source: &str) -> Value {
    json!({"name": "s", "command": "sh", "args": ["-c", source], "env": {"K": "PLANTED"}})
}

#[track_caller]
fn problem(t: &TestRoom, args: Value) -> String {
    let outcome = t.ok("mcp.test", args);
    assert_eq!(outcome["connected"], false);
    assert!(!outcome.to_string().contains("PLANTED"), "{outcome}");
    outcome["problem"].as_str().unwrap().to_owned()
}

/// The server also prints lines that are no messages, and does not end when its input is closed.
#[test]
fn a_handshake_through_a_launcher_gives_the_tools_and_leaves_no_process() {
    let t = TestRoom::new();
    stand_in::install(&t, "server");
    let args = ["two words", "http://localhost/?a=1&b=2", r"C:\我的 文档", "a|b>c"];
    let outcome = t.ok("mcp.test", json!({"command": "server", "args": args}));
    let received: Vec<_> = outcome["tools"].as_array().unwrap().iter().map(|tool| &tool["description"]).collect();
    assert_eq!(received, args, "{outcome}");
    assert_eq!(outcome["tools"][0]["name"], "arg.0", "the server's own name, which the host would change");
    assert!(stand_in::was_killed(&t));
}

#[test]
fn a_stopped_server_keeps_showing_the_tools_of_its_test() {
    let t = TestRoom::new();
    stand_in::install(&t, "server");
    let server = json!({"name": "s", "command": "server", "args": ["one"]});
    t.ok("mcp.test", server.clone());
    assert_eq!(t.ok("mcp.list", json!({}))["total"], 0);
    t.ok("mcp.save", server);
    assert_eq!((&row(&t, "s")["status"], &row(&t, "s")["toolCount"]), (&json!("stopped"), &json!(1)));
    t.ok("mcp.save", json!({"name": "s", "command": "other"}));
    assert_eq!(row(&t, "s")["toolCount"], json!(null));
}

#[test]
fn a_command_that_cannot_start_names_its_cause() {
    let t = TestRoom::new();
    assert!(problem(&t, json!({"command": "npxx"})).starts_with("Command not found: npxx"));
    assert!(problem(&t, json!({"command": "sh", "cwd": t.path("gone")})).contains("gone does not exist"));
    assert!(problem(&t, json!({"command": t.write("plain file", "")})).contains("not a program"));
}

#[cfg(unix)]
#[test]
fn a_server_that_exits_gives_its_code_and_last_output() {
    let t = TestRoom::new();
    let exited = problem(&t, script("printf '\\033[31mno folder\\n' >&2; echo \"bad $K\" >&2; exit 3"));
    assert!(exited.contains("exit code 3") && exited.ends_with("no folder\nbad ••••••"), "{exited}");
}

#[cfg(unix)]
#[test]
fn a_server_that_hangs_times_out_and_leaves_no_process() {
    let t = TestRoom::new();
    let marker = t.path("pid");
    let mut server = script(&format!("trap '' TERM; sleep 600 & echo $! > '{}'; wait", marker.display()));
    server["timeoutMs"] = 300.into();
    assert!(problem(&t, server).starts_with("Timed out"));
    let state =
        std::process::Command::new("ps").args(["-o", "stat=", "-p", t.read("pid").trim()]).output().unwrap().stdout;
    assert!(state.trim_ascii().first().is_none_or(|letter| *letter == b'Z'), "{}", String::from_utf8_lossy(&state));
}

#[test]
fn an_http_failure_gives_its_status() {
    let t = TestRoom::new();
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let args = json!({"url": format!("http://{}/mcp?key=PLANTED", listener.local_addr().unwrap())});
    // A 404 or a 503 is followed by the newer handshake and by SSE, so it is answered three times.
    let statuses = [("401", 1), ("404", 3), ("503", 3)];
    let serving = std::thread::spawn(move || {
        for status in statuses.iter().flat_map(|(status, times)| std::iter::repeat_n(status, *times)) {
            let (mut stream, mut request) = (listener.accept().unwrap().0, Vec::new());
            while !request.ends_with(if request.starts_with(b"GET") { b"\r\n\r\n" } else { b"}" }) {
                let mut chunk = [0; 4096];
                let length = stream.read(&mut chunk).unwrap();
                request.extend(&chunk[..length]);
            }
            write!(stream, "HTTP/1.1 {status} X\r\nconnection: close\r\ncontent-length: 11\r\n\r\nbad PLANTED")
                .unwrap();
        }
    });
    for (status, _) in statuses {
        let problem = problem(&t, args.clone());
        assert!(problem.contains(&format!("HTTP {status}")), "{problem}");
    }
    serving.join().unwrap();
    assert!(problem(&t, args).contains("refused"));
}
