//! A server that is a local command.

use std::process::{ExitStatus, Stdio};

use process_wrap::tokio::ChildWrapper;
use rmcp::RoleClient;
use rmcp::model::{ClientJsonRpcMessage, ServerJsonRpcMessage};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::process::{ChildStderr, ChildStdin, ChildStdout};
use tokio::task::JoinHandle;
use tokio::time::timeout;

use super::link::Line;
use super::log::MAX_LINE_BYTES;
use super::wire::{self, Reader};
use crate::kinds::mcp::launch::Launch;
use crate::prelude::*;

/// How long a server gets to end by itself, at each step of being stopped.
pub const GRACE: Duration = Duration::from_secs(1);

/// What the host gives a server: its own environment without credentials, and the server's variables on top.
fn environment(home: &Home, launch: &Launch) -> BTreeMap<String, String> {
    let is_withheld = |name: &str| {
        let name = name.to_uppercase();
        name.starts_with("DSH_") || ["KEY", "PASSWORD", "SECRET", "TOKEN"].iter().any(|word| name.contains(word))
    };
    let inherited = home.variables().iter().filter(|(name, _)| !is_withheld(name));
    let key = |name: &String| if cfg!(windows) { name.to_uppercase() } else { name.clone() };
    // Node follows the proxy variables only when it is told to.
    let has_proxy =
        ["HTTPS_PROXY", "https_proxy", "HTTP_PROXY", "http_proxy"].iter().any(|name| home.var(name).is_some());
    let proxy = has_proxy.then(|| ("NODE_USE_ENV_PROXY".to_owned(), "1".to_owned()));
    let given = inherited.chain(&launch.definition.env).map(|(name, value)| (key(name), value.clone()));
    proxy.into_iter().chain(given).collect()
}

/// The program and the folder to run it in. On Windows this is what finds `npx.cmd` for `npx`.
pub fn locate(home: &Home, launch: &Launch) -> Result<(PathBuf, PathBuf)> {
    let cwd = Some(launch.definition.cwd.as_str()).filter(|cwd| !cwd.is_empty()).unwrap_or(".");
    let Some(folder) = std::path::absolute(cwd).ok().filter(|folder| folder.is_dir()) else {
        fail!(McpNoFolder, "The working folder {cwd} does not exist.", "工作目录 {cwd} 不存在。");
    };
    let command = &launch.definition.command;
    if let Ok(program) = which::which_in(command, environment(home, launch).get("PATH"), &folder) {
        return Ok((program, folder));
    }
    let shown = launch.quote(command);
    if Path::new(command).components().count() > 1 && folder.join(command).exists() {
        fail!(McpNotRunnable, "{shown} is not a program that may be run.", "{shown} 不是可以运行的程序。");
    }
    let Text { en, zh } = match command.as_str() {
        "npx" | "node" => text!("Install Node.js, then restart DSH.", "请安装 Node.js，然后重启 DSH。"),
        "uvx" | "uv" => text!("Install uv, then restart DSH.", "请安装 uv，然后重启 DSH。"),
        _ if command.contains(' ') => {
            text!("Give the program alone, and its arguments one by one.", "命令处只填程序本身，参数请逐个填写。")
        }
        _ => text!("Check the spelling, install it, or give its full path.", "请检查拼写、安装它，或填写完整路径。"),
    };
    fail!(McpNotFound, "Command not found: {shown}. {en}", "找不到命令：{shown}。{zh}")
}

/// The task ends once the line has hung up and the whole process tree is gone.
pub fn start(line: &Arc<Line>) -> Result<(Pipes, JoinHandle<()>)> {
    let mut child = spawn(&line.target.room.home, &line.target.launch)?;
    let (Some(output), Some(input), Some(errors)) =
        (child.stdout().take(), child.stdin().take(), child.stderr().take())
    else {
        unreachable!("all three are piped");
    };
    let (watchman, listening) = (base::process::watchman(&*child), tokio::spawn(listen(errors, line.clone())));
    let (output, input) = (BufReader::with_capacity(1 << 16, output), Some(Arc::new(input.into())));
    let (pipes, line) =
        (Pipes { output, input, unread: Vec::new(), reader: Reader::new(line), line: line.clone() }, line.clone());
    let process = tokio::spawn(async move {
        line.hung_up.notified().await;
        let exit = end(child).await;
        // Merely dropped, it would stay behind as a zombie once this thread has ended.
        if let Some(mut watchman) = watchman {
            let _ = watchman.kill().await;
        }
        let _ = timeout(GRACE, listening).await;
        line.lose(line.with_output(0, ended(exit)));
    });
    Ok((pipes, process))
}

fn ended(exit: Option<ExitStatus>) -> Error {
    match exit.map(|status| (status.code(), status)) {
        Some((Some(code), _)) => error!(McpExited, "It ended with exit code {code}.", "它已退出，退出码为 {code}。"),
        Some((None, status)) => error!(McpExited, "It was ended by {status}.", "它已被 {status} 终止。"),
        None => error!(McpExited, "It closed its connection, and was stopped.", "它关闭了连接，已被停止。"),
    }
}

/// Of a line that is too long only the start is kept, as the rest could begin in the middle of a secret.
async fn listen(errors: ChildStderr, line: Arc<Line>) {
    let (mut errors, mut piece, mut is_start) = (BufReader::new(errors), Vec::new(), true);
    while let Ok(1..) = (&mut errors).take(MAX_LINE_BYTES as u64).read_until(b'\n', &mut piece).await {
        if std::mem::replace(&mut is_start, piece.ends_with(b"\n")) {
            line.target.log.say(&piece);
        }
        piece.clear();
        tokio::task::consume_budget().await;
    }
}

pub struct Pipes {
    output: BufReader<ChildStdout>,
    input: Option<Arc<tokio::sync::Mutex<ChildStdin>>>,
    /// The start of a line, which outlasts a read that is given up.
    unread: Vec<u8>,
    reader: Reader,
    line: Arc<Line>,
}

impl rmcp::transport::Transport<RoleClient> for Pipes {
    type Error = std::io::Error;

    fn send(&mut self, message: ClientJsonRpcMessage) -> impl Future<Output = std::io::Result<()>> + Send + 'static {
        let input = self.input.clone();
        async move {
            let mut json = serde_json::to_vec(&message)?;
            json.push(b'\n');
            input.ok_or(std::io::ErrorKind::BrokenPipe)?.lock().await.write_all(&json).await
        }
    }

    async fn receive(&mut self) -> Option<ServerJsonRpcMessage> {
        loop {
            tokio::task::consume_budget().await;
            let room = (wire::MAX_BYTES + 1 - self.unread.len()) as u64;
            let _ = (&mut self.output).take(room).read_until(b'\n', &mut self.unread).await;
            let text = std::mem::take(&mut self.unread);
            if text.len() > wire::MAX_BYTES {
                self.line.lose(wire::too_large());
                return None;
            }
            if text.is_empty() {
                return None;
            }
            if let Some(message) = self.reader.read(&text).ok()?.and_then(wire::typed) {
                return Some(message);
            }
        }
    }

    async fn close(&mut self) -> std::io::Result<()> {
        self.input = None;
        Ok(())
    }
}

impl Drop for Pipes {
    fn drop(&mut self) {
        self.line.hung_up.notify_one();
    }
}

fn spawn(home: &Home, launch: &Launch) -> Result<Box<dyn ChildWrapper>> {
    let (program, folder) = locate(home, launch)?;
    let mut command = base::process::tree(&program, |command| {
        command.args(&launch.definition.args).current_dir(folder).env_clear().envs(environment(home, launch));
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    });
    command.spawn().map_err(|cause| {
        let program = program.display();
        error!(McpNotRunnable, "{program} could not be started: {cause}", "无法启动 {program}：{cause}")
    })
}

/// Ends the whole tree. It gives the exit status only if the server ended by itself, its input being closed.
async fn end(mut child: Box<dyn ChildWrapper>) -> Option<ExitStatus> {
    let exit = timeout(GRACE, child.inner_mut().wait()).await.ok().and_then(std::result::Result::ok);
    // Docker passes this on to its container, which a kill would leave running.
    #[cfg(unix)]
    if exit.is_none() && child.signal(15).is_ok() {
        let _ = timeout(GRACE, child.inner_mut().wait()).await;
    }
    let _ = child.start_kill();
    let _ = timeout(GRACE, child.wait()).await;
    exit
}
