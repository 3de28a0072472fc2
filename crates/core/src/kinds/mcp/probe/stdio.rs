//! Probing a server that is a local command.

use std::process::{ExitStatus, Stdio};

use process_wrap::tokio::ChildWrapper;
use tokio::io::AsyncReadExt;
use tokio::time::timeout;

use super::{Launch, Patience, list_tools, mask, quote};
use crate::prelude::*;

/// How long a server gets to end by itself, at each step of being stopped.
const GRACE: Duration = Duration::from_secs(1);
const KEPT_BYTES: usize = 64 * 1024;
const SHOWN_LINES: usize = 12;

/// What the host gives a server: its own environment without credentials, and the server's variables on top.
fn environment(home: &Home, launch: &Launch) -> BTreeMap<String, String> {
    let is_withheld = |name: &str| {
        let name = name.to_uppercase();
        name.starts_with("DSH_") || ["KEY", "PASSWORD", "SECRET", "TOKEN"].iter().any(|word| name.contains(word))
    };
    let inherited = home.variables().iter().filter(|(name, _)| !is_withheld(name));
    let key = |name: &String| if cfg!(windows) { name.to_uppercase() } else { name.clone() };
    inherited.chain(&launch.definition.env).map(|(name, value)| (key(name), value.clone())).collect()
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
    let shown = quote(command, launch);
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

pub async fn connect(home: &Home, launch: &Launch, patience: Patience<'_>) -> Result<Vec<rmcp::model::Tool>> {
    let mut child = spawn(home, launch)?;
    let (Some(output), Some(input), Some(mut errors)) =
        (child.stdout().take(), child.stdin().take(), child.stderr().take())
    else {
        unreachable!("all three are piped");
    };
    let said = Arc::new(Mutex::new(Vec::new()));
    let kept = said.clone();
    let listening = tokio::spawn(async move {
        let mut chunk = [0; 4096];
        while let Ok(length @ 1..) = errors.read(&mut chunk).await {
            let mut kept = kept.lock();
            kept.extend(&chunk[..length]);
            let excess = kept.len().saturating_sub(KEPT_BYTES);
            kept.drain(..excess);
        }
    });
    let outcome = patience.wait_for(list_tools((output, input))).await;
    let exit = end(child).await;
    let _ = timeout(GRACE, listening).await;

    let mut failure = match (outcome, exit) {
        (Ok(Ok(tools)), _) => return Ok(tools),
        (Err(impatient), _) => impatient,
        (Ok(Err(cause)), Some(status)) if !status.success() || has_hung_up(&cause) => match status.code() {
            Some(code) => error!(
                McpExited,
                "It ended with exit code {code} before it answered.", "它在应答前退出，退出码为 {code}。"
            ),
            None => {
                error!(McpExited, "It was ended by {status} before it answered.", "它在应答前被 {status} 终止。")
            }
        },
        (Ok(Err(cause)), _) => {
            let cause = quote(&cause.to_string(), launch);
            error!(McpProtocol, "It started, but the handshake failed: {cause}", "它已启动，但握手失败：{cause}")
        }
    };
    let tail = last_lines(&said.lock(), launch);
    if !tail.is_empty() {
        let Text { en, zh } = failure.message;
        failure.message = text!("{en} Its last output:\n{tail}", "{zh}最后的输出：\n{tail}");
    }
    Err(failure)
}

fn has_hung_up(cause: &super::Cause) -> bool {
    use rmcp::service::ClientInitializeError::{ConnectionClosed, TransportError};
    matches!(cause.downcast_ref(), Some(ConnectionClosed(_) | TransportError { .. }))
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

fn last_lines(bytes: &[u8], launch: &Launch) -> String {
    let text = mask::scrub(&base::text::decode_output(bytes), &launch.secrets);
    // The frames of a stack trace would push out the line that says what happened.
    let lines: Vec<_> = text.lines().filter(|line| !line.trim().is_empty() && !line.starts_with("    at ")).collect();
    let shown = lines[lines.len().saturating_sub(SHOWN_LINES)..].iter().map(|line| one_line(line, 300));
    shown.collect::<Vec<_>>().join("\n")
}
