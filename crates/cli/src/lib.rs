//! The `toolroom` command line: it parses arguments, calls the operation table and prints.

use std::collections::BTreeMap;
use std::io::{Read, Write};

use clap::{Parser, Subcommand};
use serde_json::Value;
use toolroom_core::home::Home;
use toolroom_core::{Actor, Caller, Result, Toolroom, error, ops, text};

#[derive(Parser)]
#[command(name = "toolroom", version, about = "Manage what DeepSeek Harness agents are equipped with")]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Run one operation and print its JSON reply
    #[command(after_help = r#"Example: toolroom call scene.save '{"name": "coding", "mcp": ["files"]}'"#)]
    Call {
        op: String,
        /// The arguments as JSON, or - to read them from standard input
        json: Option<String>,
    },
}

/// Runs a command line (without the program's name) and returns the exit code.
pub fn run(args: Vec<String>, env: BTreeMap<String, String>, out: &mut dyn Write) -> i32 {
    let cli = match Cli::try_parse_from(std::iter::once("toolroom".to_owned()).chain(args)) {
        Ok(cli) => cli,
        Err(usage) => {
            let _ = usage.print();
            return usage.exit_code();
        }
    };
    let Command::Call { op, json } = cli.command;
    let outcome = call(env, &op, json.as_deref().unwrap_or("{}"));
    let code = i32::from(outcome.is_err());
    let _ = writeln!(out, "{}", ops::reply(outcome));
    code
}

fn call(env: BTreeMap<String, String>, op: &str, json: &str) -> Result<Value> {
    let unreadable =
        |cause: String| error!("args.invalid", "The arguments are not JSON: {cause}", "参数不是 JSON：{cause}");
    let mut bytes = json.as_bytes().to_vec();
    if json == "-" {
        bytes.clear();
        std::io::stdin().read_to_end(&mut bytes).map_err(|cause| unreadable(cause.to_string()))?;
    }
    let args = serde_json::from_str(&text::decode(&bytes)).map_err(|cause| unreadable(cause.to_string()))?;
    Toolroom::new(Home::new(env)?).call(op, args, &Caller::new(Actor::Cli), None)
}
