//! From a definition to what is started: placeholders resolved.

use base64::Engine;
use kernel::layers::Tie;

use super::definition::{Definition, Transport, is_web_address, unescaped};
use super::placeholder::{self, Piece, Placeholder};
use crate::prelude::*;

pub struct Launch {
    pub definition: Definition,
    /// It is defined in a patch file or a bundle.
    pub is_row: bool,
    /// What must not show in the server's or the host's words about it.
    pub secrets: Vec<String>,
}

impl Launch {
    /// A server's or a library's own words, without secrets and cut to a readable length.
    pub fn quote(&self, words: &str) -> String {
        one_line(&super::mask::scrub(words, &self.secrets), 300)
    }
}

/// Where placeholders get their values.
pub struct Surroundings<'a> {
    pub home: &'a Home,
    pub workspace: Option<&'a Path>,
    /// The host's stored credentials, which beat the environment.
    pub credentials: HashMap<String, String>,
    /// A row is started as the host would start it.
    pub is_for_row: bool,
    /// A project's own server reads no file outside this folder.
    pub fence: Option<PathBuf>,
}

impl<'a> Surroundings<'a> {
    /// A stored server's, as far as they are known without asking the host.
    pub fn without_host(view: &View, home: &'a Home, server: &str) -> Result<Self> {
        let Tie { member, project } = Tie::of(view, super::MCP, server)?;
        let paths = member.iter().flat_map(|member| crate::agents::bundle_variables(home, member));
        let credentials = paths.map(|(name, path)| (name.into(), path)).collect();
        Ok(Self { home, workspace: None, credentials, is_for_row: false, fence: project })
    }

    pub fn of(call: &'a Call, server: &str, definition: &Definition, workspace: Option<&'a Path>) -> Result<Self> {
        let names = definition.variables().into_iter().filter(|name| placeholder::is_variable(name)).collect();
        let stored = super::running::credentials(call, names)?;
        let own = call.read(|view| Self::without_host(view, &call.room.home, server))?;
        Ok(Self { workspace, credentials: stored.into_iter().chain(own.credentials).collect(), ..own })
    }

    pub fn variable(&self, name: &str) -> Option<&str> {
        self.credentials.get(name).map(String::as_str).or(self.home.var(name))
    }

    pub fn launch(&self, definition: &Definition, known: &[String]) -> Result<Launch> {
        let (mut secrets, direct) = (known.to_vec(), super::bridge::unbridged(definition));
        let definition = direct.as_ref().filter(|_| !self.is_for_row).unwrap_or(definition);
        let mut resolved = definition.try_map(|_, text| {
            let piece = |piece| match piece {
                Piece::Literal(text) => Ok(text.to_owned()),
                Piece::Placeholder(placeholder, _) => self.value(placeholder, &mut secrets),
            };
            placeholder::pieces(text).into_iter().map(piece).collect::<Result<String>>()
        })?;
        for path in [&mut resolved.command, &mut resolved.cwd, &mut resolved.env_file] {
            *path = self.home.expand(path).to_string_lossy().into_owned();
        }
        let texts = resolved.args.iter_mut().chain(resolved.env.values_mut());
        for text in texts.filter(|text| starts_at_home(text) && !self.is_for_row) {
            *text = self.home.expand(text).to_string_lossy().into_owned();
        }
        if !resolved.env_file.is_empty() {
            let from_file = super::env_file::parse(&self.read(&Path::new(&resolved.cwd).join(&resolved.env_file))?);
            resolved.env = from_file.into_iter().chain(resolved.env).collect();
        }
        if resolved.transport != Transport::Stdio && !is_web_address(&resolved.url) {
            fail!(
                McpInvalid,
                "With its variables filled in, the URL is not a web address.",
                "代入变量后，URL 不是有效的网址。"
            );
        }
        secrets.extend(resolved.split().1.into_iter().map(|secret| secret.value));
        // A login is sent in another form than it was written in.
        let definition = login_as_header(resolved);
        secrets.extend(definition.split().1.into_iter().map(|secret| secret.value));
        Ok(Launch { definition, is_row: self.is_for_row, secrets })
    }

    fn value(&self, placeholder: Placeholder, secrets: &mut Vec<String>) -> Result<String> {
        let workspace = || {
            self.workspace.ok_or_else(|| {
                error!(
                    McpNeedsWorkspace,
                    "It uses ${{workspaceFolder}}. Open a conversation, or name a workspace.",
                    "它用到了 ${{workspaceFolder}}。请打开一个对话，或指定工作区。"
                )
            })
        };
        let secret = match placeholder {
            Placeholder::Workspace => return Ok(workspace()?.to_string_lossy().into_owned()),
            Placeholder::WorkspaceName => {
                return Ok(workspace()?.file_name().unwrap_or_default().to_string_lossy().into());
            }
            Placeholder::UserHome => return Ok(self.home.user.to_string_lossy().into_owned()),
            Placeholder::Separator => return Ok(std::path::MAIN_SEPARATOR_STR.to_owned()),
            Placeholder::Input(id) => {
                fail!(
                    McpNeedsValue,
                    "It needs a value for \"{id}\". Edit it and enter one.",
                    "还需要填写“{id}”。请编辑并填入。"
                )
            }
            Placeholder::File(path) => self.read(&self.home.expand(path))?.trim().to_owned(),
            Placeholder::Variable { name, default } => {
                let Some(value) = self.variable(name).or(default) else {
                    fail!(
                        McpNeedsVariable,
                        "The variable {name} is not set. Set it before starting DSH, or edit the server and enter the value.",
                        "变量 {name} 未设置。请在启动 DSH 前设置，或编辑服务器并直接填入值。"
                    );
                };
                // A path helps to explain a failure.
                if Path::new(value).is_absolute() && !super::mask::is_secret_name(name) {
                    return Ok(value.to_owned());
                }
                value.to_owned()
            }
        };
        secrets.push(secret.clone());
        Ok(secret)
    }

    fn read(&self, path: &Path) -> Result<String> {
        let path: PathBuf = self.workspace.or(self.fence.as_deref()).unwrap_or(Path::new("")).join(path);
        let shown = path.display();
        let leaves = |fence: &PathBuf| dunce::canonicalize(&path).is_ok_and(|real| !real.starts_with(fence));
        if self.fence.as_ref().is_some_and(leaves) {
            fail!(
                McpNeedsFile,
                "{shown} is outside the project that this server belongs to.",
                "{shown} 在该服务器所属的项目之外。"
            );
        }
        disk::read_text(&path)?
            .ok_or_else(|| error!(McpNeedsFile, "The file {shown} does not exist.", "文件 {shown} 不存在。"))
    }
}

fn starts_at_home(text: &str) -> bool {
    text.starts_with("~/") || (cfg!(windows) && text.starts_with("~\\"))
}

/// Spells out what a launch does by itself and the host would not: a leading `~`, and a login in the URL.
pub fn for_a_row(name: &str, mut definition: Definition) -> Result<Definition> {
    if definition.variables().iter().any(|name| name == crate::agents::BUNDLE_ROOT) {
        fail!(
            McpStoreOnly,
            "\"{name}\" runs from its bundle's folder. Keep it in Toolroom.",
            "“{name}”从其套件的文件夹运行，请将它保留在 Toolroom 中。"
        );
    }
    for path in [&mut definition.command, &mut definition.cwd] {
        if Path::new(path).starts_with("~") {
            path.replace_range(..1, "${userHome}");
        }
    }
    for text in definition.args.iter_mut().chain(definition.env.values_mut()).filter(|text| starts_at_home(text)) {
        text.replace_range(..1, "${userHome}");
    }
    let has_login = definition.url.split('/').nth(2).is_some_and(|authority| authority.contains('@'));
    if has_login && placeholder::has_any(&definition.url) {
        fail!(
            McpStoreOnly,
            "\"{name}\" has a login and a variable in its URL, which a patch file cannot express. Keep it in Toolroom.",
            "“{name}”的 URL 同时含有登录信息和变量，补丁文件无法表达。请将它保留在 Toolroom 中。"
        );
    }
    Ok(login_as_header(definition))
}

/// Node's `fetch` refuses a URL with a user and password in it.
fn login_as_header(mut definition: Definition) -> Definition {
    let Ok(mut url) = url::Url::parse(&definition.url) else { return definition };
    if url.username().is_empty() && url.password().is_none() {
        return definition;
    }
    let login = unescaped(&format!("{}:{}", url.username(), url.password().unwrap_or_default()));
    if !definition.headers.keys().any(|name| name.eq_ignore_ascii_case("authorization")) {
        let encoded = base64::engine::general_purpose::STANDARD.encode(login);
        definition.headers.insert("Authorization".into(), format!("Basic {encoded}"));
    }
    let _ = (url.set_username(""), url.set_password(None));
    Definition { url: url.into(), ..definition }
}
