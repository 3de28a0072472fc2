//! One run of the command line: calling operations, and turning their outcomes into output and an exit code.

use std::io::Write;

use base::text::Language;
use kernel::ops::{self, Handler};
use kernel::prelude::*;

use crate::commands::{Command, Options};
use crate::{print, terminal};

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
        Self { room: toolroom_core::open(home), caller, options, out }
    }

    pub fn run(mut self, command: Command, dispatch: fn(&mut Self, Command) -> Result<Exit>) -> Exit {
        let is_raw = matches!(command, Command::Call { .. });
        self.options.json |= is_raw;
        dispatch(&mut self, command).unwrap_or_else(|error| {
            let exit = if error.code == Code::AccessConfirm && !is_raw { Exit::NotConfirmed } else { Exit::Failed };
            match self.options.json {
                true => self.write(&ops::reply(Err(error)).to_string()),
                false => eprintln!("{}", print::harmless(&format!("toolroom: {error} ({})", error.code))),
            }
            exit
        })
    }

    pub fn call<A, R, Way>(&self, handler: impl Handler<A, R, Way>, args: A) -> Result<R> {
        self.room.run(&self.caller_for(Some(Op::of(&handler))), handler, args)
    }

    /// It has the person at the terminal confirm an operation that needs that.
    fn caller_for(&self, op: Option<&Op>) -> Caller {
        let needs_it = |op: &&Op| {
            kernel::access::check(&self.room, &self.caller, op.name, op.clearance)
                .is_err_and(|it| it.code == Code::AccessConfirm)
        };
        Caller { confirmed: op.filter(needs_it).map(|op| confirm_sensitive(op.name)), ..self.caller.clone() }
    }

    pub fn call_raw(&mut self, op: &str, arguments: &str) -> Result<Exit> {
        let args = serde_json::from_str(&terminal::text_or_input(arguments)?)
            .map_err(|cause| error!(ArgsInvalid, "The arguments are not JSON: {cause}", "参数不是 JSON：{cause}"))?;
        self.show(&self.room.call(op, args, &self.caller_for(ops::find(op)), None)?, |_| String::new());
        Ok(Exit::Done)
    }

    /// Runs an operation and prints its value.
    pub fn tell<A, R: Serialize, Way>(
        &mut self,
        handler: impl Handler<A, R, Way>,
        args: A,
        draw: impl FnOnce(&R) -> String,
    ) -> Result<Exit> {
        self.show(&self.call(handler, args)?, draw);
        Ok(Exit::Done)
    }

    pub fn show<R: Serialize>(&mut self, value: &R, draw: impl FnOnce(&R) -> String) {
        match self.options.json {
            true => self.write(&ops::reply(Ok(json!(value))).to_string()),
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

    pub fn layer(&self) -> Option<LayerRef> {
        Some(LayerRef::new(self.options.session.clone(), self.workspace()))
    }

    /// For what belongs to a project, where the current folder stands in for `--workspace`.
    pub fn layer_or_here(&self) -> Option<LayerRef> {
        let here = || Some(std::env::current_dir().ok()?.to_string_lossy().into_owned());
        Some(LayerRef::new(self.options.session.clone(), self.workspace().or_else(here)))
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
