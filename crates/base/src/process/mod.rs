//! Finding and starting other programs, so that none of their children is left behind.

pub mod run;

use std::path::{Path, PathBuf};

use process_wrap::tokio::{CommandWrap, KillOnDrop};

use crate::Env;

pub use run::{Ending, Run};

/// Where a command is, by `PATH` or by its own full path. On Windows `npx` is `npx.cmd`. Nothing is run.
pub fn locate(user_env: &Env, command: &str) -> Option<PathBuf> {
    // A relative entry would find whatever lies in the folder that DSH was started from.
    let folders = std::env::split_paths(user_env.var("PATH").unwrap_or_default()).filter(|folder| folder.is_absolute());
    which::which_in(user_env.expand(command), std::env::join_paths(folders).ok(), &user_env.user).ok()
}

/// A command whose child stands for all that it starts: a launcher's program is killed with the launcher.
pub fn tree(program: &Path, prepare: impl FnOnce(&mut tokio::process::Command)) -> CommandWrap {
    let mut command = CommandWrap::with_new(program, prepare);
    // A session of its own keeps it from prompting on DSH's terminal. That takes a fork of the whole host, which a
    // mere group does not.
    #[cfg(unix)]
    match std::fs::File::open("/dev/tty") {
        Ok(_) => command.wrap(process_wrap::tokio::ProcessSession),
        Err(_) => command.wrap(process_wrap::tokio::ProcessGroup::leader()),
    };
    #[cfg(windows)]
    {
        const CREATE_NO_WINDOW: u32 = 0x0800_0000;
        command.wrap(process_wrap::tokio::CreationFlags(CREATE_NO_WINDOW)).wrap(process_wrap::tokio::JobObject);
    }
    command.wrap(KillOnDrop);
    command
}

/// Ends a [`tree`] should this process die, however abruptly, before the watchman is dropped. On Windows the tree's
/// job object does that by itself.
pub fn watchman(tree: &dyn process_wrap::tokio::ChildWrapper) -> Option<tokio::process::Child> {
    use std::process::Stdio;
    const SCRIPT: &str = "trap '' HUP INT; read line; kill -TERM -$0 && sleep 2 && kill -KILL -$0";
    let mut shell = tokio::process::Command::new("/bin/sh");
    shell.args(["-c", SCRIPT, &tree.id().filter(|_| cfg!(unix))?.to_string()]).env_clear().kill_on_drop(true);
    #[cfg(unix)]
    shell.process_group(0);
    shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().ok()
}
