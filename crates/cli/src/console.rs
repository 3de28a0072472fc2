//! One run of the command line: calling operations, and turning their outcomes into output and an exit code.

use std::io::Write;
use std::sync::Arc;

use serde_json::{Value, json};
use toolroom_core::home::Home;
use toolroom_core::text::Language;
use toolroom_core::{Actor, Caller, Result, Toolroom, error, ops};

use crate::commands::{Command, Options};
use crate::{everyday, print, terminal};

/// 2 is clap's, for wrong usage.
#[derive(Clone, Copy, PartialEq)]
pub enum Exit {
    Done = 0,
    Failed = 1,
    Problems = 3,
    NotConfirmed = 4,
}

pub struct Console<'a> {
    room: Arc<Toolroom>,
    caller: Caller,
    pub options: Options,
    out: &'a mut dyn Write,
}

impl<'a> Console<'a> {
    pub fn new(home: Home, options: Options, language: Language, out: &'a mut dyn Write) -> Self {
        let token = options.token.clone().or(home.var("DSH_TOOLROOM_TOKEN").map(String::from));
        // The host sets it in every shell that it gives an agent.
        let session = home.var("DSH_SESSION_ID").map(String::from);
        let caller = Caller { token, session, language: Some(language), ..Caller::new(Actor::Cli) };
        Self { room: Toolroom::new(home), caller, options, out }
    }

    pub fn run(mut self, command: Command) -> Exit {
        let is_raw = matches!(command, Command::Call { .. });
        self.options.json |= is_raw;
        everyday::run(&mut self, command).unwrap_or_else(|error| {
            let exit = if error.code == "access.confirm" && !is_raw { Exit::NotConfirmed } else { Exit::Failed };
            match self.options.json {
                true => self.write(&ops::reply(Err(error)).to_string()),
                false => eprintln!("{}", print::harmless(&format!("toolroom: {error} ({})", error.code))),
            }
            exit
        })
    }

    /// Runs an operation. A field that is `null` is left out, so that it keeps its value.
    pub fn call(&self, op: &str, mut args: Value) -> Result<Value> {
        args.as_object_mut().into_iter().for_each(|fields| fields.retain(|_, value| !value.is_null()));
        self.call_exactly(op, args)
    }

    fn call_exactly(&self, op: &str, args: Value) -> Result<Value> {
        match self.room.call(op, args.clone(), &self.caller, None) {
            Err(error) if error.code == "access.confirm" && confirm_sensitive(op) => {
                self.room.call(op, args, &Caller { confirmed: Some(true), ..self.caller.clone() }, None)
            }
            outcome => outcome,
        }
    }

    pub fn call_raw(&mut self, op: &str, arguments: &str) -> Result<Exit> {
        let args = serde_json::from_str(&terminal::text_or_input(arguments)?)
            .map_err(|cause| error!("args.invalid", "The arguments are not JSON: {cause}", "参数不是 JSON：{cause}"))?;
        self.show(&self.call_exactly(op, args)?, print::summary);
        Ok(Exit::Done)
    }

    /// Runs an operation and prints its value.
    pub fn tell(&mut self, op: &str, args: Value, draw: impl FnOnce(&Value) -> String) -> Result<Exit> {
        self.show(&self.call(op, args)?, draw);
        Ok(Exit::Done)
    }

    pub fn show(&mut self, value: &Value, draw: impl FnOnce(&Value) -> String) {
        match self.options.json {
            true => self.write(&ops::reply(Ok(value.clone())).to_string()),
            false => self.write(print::harmless(&draw(value)).trim_end()),
        }
    }

    pub fn token(&self) -> Option<String> {
        self.caller.token.clone()
    }

    /// `--workspace` as an absolute path.
    pub fn workspace(&self) -> Option<String> {
        let path = self.room.home.expand(self.options.workspace.as_ref()?);
        Some(std::path::absolute(&path).unwrap_or(path).to_string_lossy().into_owned())
    }

    pub fn layer(&self) -> Value {
        match (&self.options.session, self.workspace()) {
            (Some(session), Some(workspace)) => json!({ "session": session, "workspace": workspace }),
            (Some(session), None) => json!({ "session": session }),
            (None, Some(workspace)) => json!({ "workspace": workspace }),
            (None, None) => json!("global"),
        }
    }

    fn write(&mut self, text: &str) {
        // A reader such as `head` may have gone.
        let _ = writeln!(self.out, "{text}");
    }
}

fn confirm_sensitive(op: &str) -> bool {
    terminal::confirm(&say!(
        "{op} reveals secrets or lifts a protection. Go on?",
        "{op} 会显示密钥或解除保护。是否继续？"
    ))
}
