//! Running a program without a shell, for a limited time.

use std::process::Stdio;
use std::time::Instant;

use tokio::io::{AsyncRead, AsyncReadExt};

use crate::Env;
use crate::prelude::*;

const POLL: Duration = Duration::from_millis(100);

pub struct Run<'a> {
    pub program: &'a Path,
    pub args: &'a [&'a str],
    pub folder: &'a Path,
    /// Added to the user's environment.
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
    pub fn finish(&self, user_env: &Env, should_stop: &dyn Fn() -> bool) -> Result<Output> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().at(self.program)?;
        let output = runtime.block_on(self.supervise(user_env, should_stop));
        // On Windows a pipe that some escaped child still holds is read by a thread, which must not be waited for.
        runtime.shutdown_background();
        output.at(self.program)
    }

    async fn supervise(&self, user_env: &Env, should_stop: &dyn Fn() -> bool) -> std::io::Result<Output> {
        let mut command = super::tree(self.program, |command| {
            command.args(self.args).current_dir(self.folder);
            command.env_clear().envs(user_env.variables()).envs(self.env.iter().copied());
            command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        });
        let mut child = command.spawn()?;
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
                // The program alone: on Windows the wrapper would also wait for a child that it left running.
                match child.inner_mut().try_wait()? {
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
