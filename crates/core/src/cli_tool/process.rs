//! Running a program without a shell, for a limited time, and leaving none of its children behind.

use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::{Duration, Instant};

use process_wrap::tokio::{CommandWrap, KillOnDrop};
use tokio::io::{AsyncRead, AsyncReadExt};

use crate::home::Home;
use crate::prelude::*;

const POLL: Duration = Duration::from_millis(100);

/// Where a command is, by `PATH` or by its own full path. Nothing is run.
pub fn locate(home: &Home, command: &str) -> Option<PathBuf> {
    // A relative entry would find whatever lies in the folder that DSH was started from.
    let folders = std::env::split_paths(home.var("PATH").unwrap_or_default()).filter(|folder| folder.is_absolute());
    which::which_in(home.expand(command), std::env::join_paths(folders).ok(), &home.user).ok()
}

pub struct Run<'a> {
    pub program: &'a Path,
    pub args: &'a [&'a str],
    pub folder: &'a Path,
    /// Added to the home's environment.
    pub env: &'a [(&'a str, &'a str)],
    pub time_limit: Duration,
    /// Bytes kept of each stream.
    pub max_output: u64,
}

#[derive(Debug, PartialEq)]
pub enum Ending {
    /// With success or not.
    Exited(bool),
    TimedOut,
    Stopped,
}

pub struct Output {
    pub ending: Ending,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
}

impl Run<'_> {
    /// `should_stop` is asked several times a second.
    pub fn finish(&self, home: &Home, should_stop: &dyn Fn() -> bool) -> Result<Output> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().at(self.program)?;
        let output = runtime.block_on(self.supervise(home, should_stop));
        // On Windows a pipe that some escaped child still holds is read by a thread, which must not be waited for.
        runtime.shutdown_background();
        output.at(self.program)
    }

    async fn supervise(&self, home: &Home, should_stop: &dyn Fn() -> bool) -> std::io::Result<Output> {
        let mut command = CommandWrap::with_new(self.program, |command| {
            command
                .args(self.args)
                .current_dir(self.folder)
                .env_clear()
                .envs(home.env())
                .envs(self.env.iter().copied());
            command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        });
        // A session of its own also keeps it from prompting on DSH's terminal.
        #[cfg(unix)]
        command.wrap(process_wrap::tokio::ProcessSession);
        #[cfg(windows)]
        {
            const CREATE_NO_WINDOW: u32 = 0x0800_0000;
            command.wrap(process_wrap::tokio::CreationFlags(CREATE_NO_WINDOW)).wrap(process_wrap::tokio::JobObject);
        }
        let mut child = command.wrap(KillOnDrop).spawn()?;
        let (out_pipe, err_pipe) = (child.stdout().take(), child.stderr().take());
        let (mut stdout, mut stderr) = (Vec::new(), Vec::new());
        let started = Instant::now();
        let ending = {
            let mut reading = std::pin::pin!(async {
                tokio::join!(self.collect(out_pipe, &mut stdout), self.collect(err_pipe, &mut stderr))
            });
            let mut is_read = false;
            let ending = loop {
                if is_read {
                    tokio::time::sleep(POLL / 20).await;
                } else {
                    is_read = tokio::time::timeout(POLL, &mut reading).await.is_ok();
                }
                match child.try_wait()? {
                    Some(status) => break Ending::Exited(status.success()),
                    None if started.elapsed() > self.time_limit => break Ending::TimedOut,
                    None if should_stop() => break Ending::Stopped,
                    None => {}
                }
            };
            // This fails if the whole tree has already gone.
            let _ = child.start_kill();
            if !is_read {
                let _ = tokio::time::timeout(POLL * 20, reading).await;
            }
            ending
        };
        let _ = tokio::time::timeout(POLL * 20, child.wait()).await;
        Ok(Output { ending, stdout, stderr })
    }

    /// Closing the pipe at the limit ends a program that would print for ever.
    async fn collect(&self, pipe: Option<impl AsyncRead + Unpin>, into: &mut Vec<u8>) {
        if let Some(pipe) = pipe {
            let _ = pipe.take(self.max_output).read_to_end(into).await;
        }
    }
}
