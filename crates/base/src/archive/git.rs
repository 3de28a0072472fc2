//! Reading one commit of a git repository with the user's own `git`, so that their credentials and proxy apply.
//!
//! The clone is bare and is read through `git archive`: no file of it is checked out, and none of its hooks runs.

use url::Url;
use walkdir::WalkDir;

use super::{Contents, MAX_PACKED, check_packed, zipped};
use crate::Env;
use crate::prelude::*;
use crate::process::{Ending, Run};
use crate::text::{decode, one_line};

const TIME_LIMIT: Duration = Duration::from_secs(120);

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[ts(rename = "GitRemote")]
pub struct Remote {
    pub url: String,
    /// A branch or a tag. Without one, the default branch.
    pub branch: Option<String>,
    /// The part of the repository to read. Empty for all of it.
    pub folder: String,
}

/// Whether something that a person typed names a repository rather than a local path.
pub fn is_git_url(typed: &str) -> bool {
    let typed = typed.trim();
    let is_scp_like =
        typed.split_once(':').is_some_and(|(login, _)| login.contains('@') && !login.contains(['/', '\\']));
    is_scp_like || ["https://", "http://", "ssh://", "git://", "file://"].iter().any(|scheme| typed.starts_with(scheme))
}

impl Remote {
    /// Takes a clone URL with an optional `#branch` or `#branch:folder`, or the address of a folder or a file on a forge's web page.
    pub fn parse(typed: &str) -> Result<Self> {
        let typed = typed.trim();
        if !is_git_url(typed) || typed.starts_with('-') || typed.contains(char::is_control) {
            fail!(
                GitInvalid,
                "This is not a git URL. Give one such as https://github.com/owner/repo.",
                "这不是 git 地址。请填写形如 https://github.com/owner/repo 的地址。"
            );
        }
        let (address, branch) = typed.split_once('#').map_or((typed, None), |(address, name)| (address, Some(name)));
        let (branch, folder) =
            branch.and_then(|both| both.split_once(':')).map_or((branch, ""), |(name, folder)| (Some(name), folder));
        let branch = branch.filter(|name| !name.is_empty()).map(str::to_owned);
        let mut remote =
            Self { url: address.trim_end_matches('/').to_owned(), branch, folder: folder.trim_matches('/').to_owned() };
        let Ok(mut url) = Url::parse(address) else { return Ok(remote) };
        let is_web = url.scheme().starts_with("http");
        if url.password().is_some() || (is_web && !url.username().is_empty()) {
            fail!(
                GitInvalid,
                "Leave the login out of the URL, which is stored. Sign in with git's credential helper or SSH.",
                "地址会被保存，请不要在其中写入账号或口令。请改用 git 凭据助手或 SSH 登录。"
            );
        }
        if is_web {
            let path = url.path().trim_matches('/').to_owned();
            let parts: Vec<_> = path.split('/').filter(|part| *part != "-").collect();
            let marker = (2..parts.len().saturating_sub(1)).find(|at| matches!(parts[*at], "tree" | "blob"));
            if let Some(at) = marker {
                let end = (parts.len() - usize::from(parts[at] == "blob")).max(at + 2);
                remote.branch = Some(unescape(parts[at + 1]));
                remote.folder = unescape(&parts[at + 2..end].join("/"));
            }
            url.set_path(&parts[..marker.unwrap_or(parts.len())].join("/"));
            url.set_query(None);
            remote.url = url.into();
        }
        Ok(remote)
    }

    /// As [`Remote::parse`] reads it back.
    pub fn typed(&self) -> String {
        match (&self.branch, self.folder.as_str()) {
            (None, "") => self.url.clone(),
            (branch, "") => format!("{}#{}", self.url, branch.as_deref().unwrap_or_default()),
            (branch, folder) => format!("{}#{}:{folder}", self.url, branch.as_deref().unwrap_or_default()),
        }
    }

    fn name(&self) -> &str {
        let path = if self.folder.is_empty() { self.url.trim_end_matches(".git") } else { &self.folder };
        path.trim_end_matches('/').rsplit(['/', ':', '\\']).next().unwrap_or_default()
    }

    /// The files of `commit`, else of the branch's newest. Paths are relative to `folder`.
    pub fn read(&self, user_env: &Env, commit: Option<&str>, is_cancelled: &dyn Fn() -> bool) -> Result<Contents> {
        if commit.is_some_and(|commit| !is_commit(commit)) {
            fail!(ArgsInvalid, "commit must be the full id from the preview.", "commit 须为预览给出的完整 id。");
        }
        let scratch = tempfile::Builder::new().prefix("toolroom-git-").tempdir().at(&std::env::temp_dir())?;
        let git = Git { user_env, scratch: scratch.path(), url: &self.url, is_cancelled };
        // A forge's permalink has a commit in the branch's place.
        let permalink = self.branch.as_deref().filter(|name| is_commit(name));
        let newest = match git.clone_newest(self.branch.as_deref().filter(|_| permalink.is_none())) {
            Err(failure) if failure.code == Code::GitFailed => {
                return self.with_longer_branch(&git).ok_or(failure)?.read(user_env, commit, is_cancelled);
            }
            outcome => outcome?,
        };
        let commit = commit.or(permalink).unwrap_or(&newest);
        if commit != newest {
            git.fetch(commit)?;
        }
        let tree = format!("{commit}:{}", self.folder);
        let mut contents = zipped::read(self.name(), &git.archive(&tree)?)?;
        let listed = decode(&git.run(&["--git-dir=clone", "ls-tree", "-r", "-d", "-z", &tree])?);
        let submodules = listed.split('\0').filter(|entry| entry.starts_with("160000"));
        for (_, path) in submodules.filter_map(|entry| entry.split_once('\t')) {
            contents.problems.push(text!(
                "Left out {path}: it is a submodule. Import its own repository.",
                "已跳过 {path}：它是子模块，请单独导入其仓库。"
            ));
        }
        Ok(Contents { commit: Some(commit.to_owned()), ..contents })
    }

    /// In `tree/fix/typo/skills`, only the repository can tell where the branch ends and the folder begins.
    fn with_longer_branch(&self, git: &Git) -> Option<Self> {
        let tried = self.branch.as_ref().filter(|_| !self.folder.is_empty())?;
        let path = format!("{tried}/{}/", self.folder);
        let listed = decode(&git.run(&["ls-remote", "--heads", "--tags", "--", &self.url]).ok()?);
        let mut names = listed.lines().filter_map(|line| line.splitn(3, '/').nth(2));
        let name = names.find(|name| name.len() > tried.len() && path.starts_with(&format!("{name}/")))?;
        let folder = path[name.len()..].trim_matches('/').to_owned();
        Some(Self { url: self.url.clone(), branch: Some(name.to_owned()), folder })
    }
}

fn is_commit(name: &str) -> bool {
    matches!(name.len(), 40 | 64) && name.bytes().all(|byte| byte.is_ascii_hexdigit())
}

fn unescape(part: &str) -> String {
    let escaped = format!("={}", part.replace('+', "%2B").replace('&', "%26"));
    url::form_urlencoded::parse(escaped.as_bytes()).map(|(_, value)| value).collect()
}

struct Git<'a> {
    user_env: &'a Env,
    scratch: &'a Path,
    url: &'a str,
    is_cancelled: &'a dyn Fn() -> bool,
}

impl Git<'_> {
    /// Returns the commit's id.
    fn clone_newest(&self, branch: Option<&str>) -> Result<String> {
        let branch = branch.map(|name| format!("--branch={name}"));
        let mut clone = vec!["clone", "--quiet", "--bare", "--depth=1", "--no-tags", "--template="];
        clone.extend(branch.as_deref().into_iter().chain(["--", self.url, "clone"]));
        self.run(&clone)?;
        Ok(decode(&self.run(&["--git-dir=clone", "rev-parse", "HEAD"])?).trim().to_owned())
    }

    fn fetch(&self, commit: &str) -> Result<()> {
        let fetch = ["--git-dir=clone", "fetch", "--quiet", "--depth=1", "--no-tags", "--", self.url, commit];
        let (url, short) = (self.url, &commit[..7]);
        match self.run(&fetch) {
            Err(failure) if failure.code == Code::GitFailed => fail!(
                GitMovedOn,
                "{url} did not give commit {short}. It may have been rewritten: preview its branch again.",
                "{url} 未能提供提交 {short}，其历史可能已被改写。请重新预览该分支。"
            ),
            outcome => outcome.map(drop),
        }
    }

    fn archive(&self, tree: &str) -> Result<Vec<u8>> {
        // Repositories keep folders such as `.claude` out of their releases, but a checkout has them.
        let attributes = self.scratch.join("clone/info/attributes");
        crate::disk::replace(&attributes, b"* -export-ignore -export-subst\n", false)?;
        // On Windows either setting would give shell scripts line endings that a shell cannot run.
        let as_committed = ["-c", "core.autocrlf=false", "-c", "core.eol=lf"];
        self.run(&[&as_committed[..], &["--git-dir=clone", "archive", "--format=zip", tree]].concat())
    }

    fn run(&self, args: &[&str]) -> Result<Vec<u8>> {
        let Some(program) = crate::process::locate(self.user_env, "git") else {
            fail!(
                GitMissing,
                "git is not installed. Install it, or download the repository as a ZIP and import that.",
                "未安装 git。请先安装，或将仓库下载为 ZIP 后再导入。"
            );
        };
        let env = &[("GIT_TERMINAL_PROMPT", "0"), ("GIT_ALLOW_PROTOCOL", "https:http:ssh:git:file")];
        let max_output = MAX_PACKED + 1;
        let run = Run { program: &program, args, folder: self.scratch, env, time_limit: TIME_LIMIT, max_output };
        let output = run.finish(self.user_env, &|| (self.is_cancelled)() || self.downloaded() > MAX_PACKED)?;
        check_packed(self.downloaded().max(output.stdout.len() as u64))?;
        let url = self.url;
        match output.ending {
            Ending::Exited(true) => Ok(output.stdout),
            Ending::Stopped => fail!(JobCancelled, "Cancelled.", "已取消。"),
            Ending::TimedOut => fail!(
                GitTimeout,
                "{url} did not finish within two minutes. Check the network, or import a ZIP of it.",
                "{url} 在两分钟内未能完成。请检查网络，或改为导入它的 ZIP。"
            ),
            Ending::Exited(false) => {
                let cause = one_line(&decode(&output.stderr), 400);
                fail!(GitFailed, "git could not read {url}: {cause}", "git 无法读取 {url}：{cause}")
            }
        }
    }

    fn downloaded(&self) -> u64 {
        // Not the entry's own metadata, which on Windows lags behind a file that is being written.
        let files = WalkDir::new(self.scratch).into_iter().flatten().filter_map(|entry| entry.path().metadata().ok());
        files.map(|metadata| metadata.len()).sum()
    }
}
