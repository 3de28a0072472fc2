//! Programs for tests on every system. Each is this test binary, behind launchers such as npm writes.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use serde_json::{Value, json};

use crate::testing::TestRoom;

const CALL: [&str; 4] = ["--exact", "tests::stand_in::program", "--ignored", "--nocapture"];

/// Puts one of the roles of [`program`] on the room's `PATH`, under that name.
pub fn install(t: &TestRoom, role: &str) {
    let (binary, folder) = (std::env::current_exe().unwrap(), t.path(""));
    let (call, folder) = (format!("\"{}\" {} --", binary.display(), CALL.join(" ")), folder.display());
    // Windows cannot run this one, and has to pass it over.
    let script = format!("#!/bin/sh\nROLE={role} FOLDER='{folder}' {call} \"$@\"\nexit $?\n");
    let batch = format!("@echo off\r\nset ROLE={role}\r\nset FOLDER={folder}\r\n{call} %*\r\n");
    t.write(&format!("bin/{role}.cmd"), batch);
    // Not written by this process, whose other threads could fork while the file is open and so keep it from running.
    let source = t.write(&format!("bin/{role}.txt"), script);
    let target = t.path("bin").join(role);
    if cfg!(windows) {
        std::fs::rename(source, target).unwrap();
    } else {
        assert!(Command::new("install").args([source, target]).status().unwrap().success());
    }
}

pub fn has_started(t: &TestRoom) -> bool {
    t.path("started").exists()
}

/// Waits for the program to end, and tells whether it was ended before its own time.
pub fn was_killed(t: &TestRoom) -> bool {
    File::open(t.path("held")).unwrap().lock().unwrap();
    !t.path("survived").exists()
}

#[test]
#[ignore = "the program that other tests start"]
fn program() {
    let (Ok(role), Some(folder)) = (std::env::var("ROLE"), std::env::var_os("FOLDER").map(PathBuf::from)) else {
        return;
    };
    match role.as_str() {
        "hanging" => linger(&folder, || {}),
        "server" => linger(&folder, serve),
        "leaving" => {
            #[expect(clippy::zombie_processes, reason = "the child is to outlive it")]
            Command::new(std::env::current_exe().unwrap()).args(CALL).env("ROLE", "hanging").spawn().unwrap();
            while !folder.join("started").exists() {
                std::thread::sleep(Duration::from_millis(10));
            }
            println!("\nleaving 1.2.3");
        }
        other => panic!("no role {other}"),
    }
    std::process::exit(0);
}

/// Holds a lock for as long as the process lives.
fn linger(folder: &Path, work: impl FnOnce()) {
    let held = File::create(folder.join("held")).unwrap();
    held.lock().unwrap();
    File::create(folder.join("started")).unwrap();
    work();
    std::thread::sleep(Duration::from_secs(60));
    File::create(folder.join("survived")).unwrap();
}

/// An MCP server with one tool for each of its arguments, which is the tool's description.
fn serve() {
    let tool = |(at, arg)| json!({"name": format!("arg.{at}"), "description": arg, "inputSchema": {"type": "object"}});
    let tools: Vec<_> = std::env::args().skip_while(|arg| arg != "--").skip(1).enumerate().map(tool).collect();
    for line in std::io::stdin().lines() {
        let request: Value = serde_json::from_str(&line.unwrap()).unwrap();
        let result = match request["method"].as_str() {
            Some("initialize") => json!({
                "protocolVersion": "2025-06-18",
                "capabilities": {"tools": {}},
                "serverInfo": {"name": "server", "version": "1"},
            }),
            Some("tools/list") => json!({"tools": tools}),
            _ => continue,
        };
        println!("\n{}", json!({"jsonrpc": "2.0", "id": request["id"], "result": result}));
    }
}
