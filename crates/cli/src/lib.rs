//! The `toolroom` command line: it parses arguments, calls the operation table and prints.

#[macro_use]
extern crate base;

/// A sentence in the user's language.
macro_rules! say {
    ($en:literal, $zh:literal $(,)?) => {
        text!($en, $zh).to_string()
    };
}

mod commands;
mod console;
mod discover;
mod everyday;
mod moving;
mod print;
mod servers;
mod terminal;

use std::collections::BTreeMap;
use std::io::Write;

use base::text::Language;
use clap::Parser;
use commands::Cli;
use console::{Console, Exit};
use kernel::home::Home;

/// Runs a command line (without the program's name) and returns the exit code.
pub fn run(args: Vec<String>, env: BTreeMap<String, String>, out: &mut dyn Write) -> i32 {
    let language = language_of(&env);
    language.adopt();
    toolroom_core::install();
    let Cli { options, command } = match Cli::try_parse_from(std::iter::once("toolroom".to_owned()).chain(args)) {
        Ok(cli) => cli,
        Err(usage) => {
            let _ = usage.print();
            return usage.exit_code();
        }
    };
    let exit = match Home::new(env) {
        Ok(home) => Console::new(home, options, language, out).run(command, everyday::run),
        Err(error) => {
            eprintln!("{error}");
            Exit::Failed
        }
    };
    exit as i32
}

fn language_of(env: &BTreeMap<String, String>) -> Language {
    let names = ["DSH_TOOLROOM_LANG", "LC_ALL", "LC_MESSAGES", "LANG"];
    let locale = names.iter().filter_map(|name| env.get(*name)).find(|value| !value.is_empty());
    if locale.is_some_and(|locale| locale.starts_with("zh")) { Language::Zh } else { Language::En }
}
