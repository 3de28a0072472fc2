//! How to reach a server, and what makes that valid.

use crate::prelude::*;

/// The longest delay that the host's timers take.
const MAX_DELAY_MS: u32 = i32::MAX as u32;
const MAX_BYTES: usize = 256 * 1024;

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum Transport {
    #[default]
    Stdio,
    #[serde(alias = "http", alias = "streamableHttp", alias = "streamable_http")]
    StreamableHttp,
    /// The host does not speak it, so it goes through the `mcp-remote` bridge.
    Sse,
}

/// Each field that is absent has the host's default.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[ts(rename = "ServerReconnect", optional_fields)]
pub struct Reconnect {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub enabled: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub initial_delay_ms: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_delay_ms: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_attempts: Option<u32>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase", default)]
#[ts(rename = "ServerDefinition")]
pub struct Definition {
    pub transport: Transport,
    pub command: String,
    pub args: Vec<String>,
    pub cwd: String,
    pub env: BTreeMap<String, String>,
    /// A file of `NAME=value` lines, read at each start.
    pub env_file: String,
    pub url: String,
    pub headers: BTreeMap<String, String>,
    /// It signs in through the browser, by way of the `mcp-remote` bridge.
    pub oauth: bool,
    pub tool_call_timeout_ms: Option<u32>,
    /// Gives up at once if the first connection fails.
    pub fail_on_startup_error: bool,
    pub max_instruction_bytes: Option<u32>,
    pub reconnect: Reconnect,
}

/// Where in a definition a piece of text stands.
pub enum Place<'a> {
    Command,
    /// With the argument before it.
    Argument(&'a str),
    Path,
    Url,
    Env(&'a str),
    Header(&'a str),
}

impl Definition {
    pub fn is_bridged(&self) -> bool {
        self.transport == Transport::Sse || (self.oauth && self.transport != Transport::Stdio)
    }

    /// A copy with every piece of text rewritten, always in the same order.
    pub fn try_map<E>(&self, mut rewrite: impl FnMut(Place, &str) -> Result<String, E>) -> Result<Self, E> {
        let mut new = self.clone();
        new.command = rewrite(Place::Command, &self.command)?;
        for (index, argument) in new.args.iter_mut().enumerate() {
            *argument = rewrite(Place::Argument(self.args[..index].last().map_or("", String::as_str)), argument)?;
        }
        new.cwd = rewrite(Place::Path, &self.cwd)?;
        new.env_file = rewrite(Place::Path, &self.env_file)?;
        new.url = rewrite(Place::Url, &self.url)?;
        for (name, value) in &mut new.env {
            *value = rewrite(Place::Env(name), value)?;
        }
        for (name, value) in &mut new.headers {
            *value = rewrite(Place::Header(name), value)?;
        }
        Ok(new)
    }

    pub fn map(&self, mut rewrite: impl FnMut(Place, &str) -> String) -> Self {
        let Ok(new) = self.try_map(|place, text| Ok::<_, std::convert::Infallible>(rewrite(place, text)));
        new
    }

    pub fn texts(&self) -> Vec<String> {
        let mut texts = Vec::new();
        self.map(|_, text| {
            texts.push(text.to_owned());
            String::new()
        });
        texts
    }

    /// Without stray blanks, the quotes of Windows' "Copy as path", and the fields of the other transport.
    pub fn tidied(self) -> Self {
        let path = |text: &str| {
            let quoted = text.trim().strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
            quoted.filter(|inner| !inner.contains('"')).unwrap_or(text.trim()).to_owned()
        };
        let (command, cwd, env_file) = (path(&self.command), path(&self.cwd), path(&self.env_file));
        if self.transport == Transport::Stdio {
            let env = self.env.into_iter().map(|(name, value)| (name.trim().to_owned(), value)).collect();
            return Self { command, cwd, env_file, env, url: String::new(), headers: [].into(), oauth: false, ..self };
        }
        let headers = self.headers.iter().map(|(name, value)| (name.trim().into(), value.trim().into())).collect();
        let (command, args, cwd, env, env_file) = Default::default();
        Self { command, args, cwd, env, env_file, url: self.url.trim().to_owned(), headers, ..self }
    }

    /// Refuses what the host would refuse. The message never quotes a value.
    pub fn check(&self, name: &str) -> Result<()> {
        if (if self.transport == Transport::Stdio { &self.command } else { &self.url }).is_empty() {
            fail!(McpIncomplete, "\"{name}\" needs a command or a URL.", "“{name}”需要填写命令或 URL。");
        }
        let Some(Text { en, zh }) = self.flaw() else { return Ok(()) };
        fail!(McpInvalid, "\"{name}\": {en}.", "“{name}”：{zh}。")
    }

    pub fn is_within_limit(&self) -> bool {
        let names = self.env.keys().chain(self.headers.keys());
        self.texts().iter().chain(names).map(|text| text.len() + 1).sum::<usize>() <= MAX_BYTES
    }

    fn flaw(&self) -> Option<Text> {
        let texts = self.texts();
        let is_reserved = |name: &str| name.is_empty() || name == crate::kinds::mcp::patch::yaml::EXPRESSION;
        let is_bad_header = |(name, value): &(&String, &String)| {
            is_reserved(name) || name.parse::<reqwest::header::HeaderName>().is_err() || value.contains(['\r', '\n'])
        };
        let Reconnect { initial_delay_ms, max_delay_ms, max_attempts, .. } = self.reconnect;
        let numbers =
            [self.tool_call_timeout_ms, self.max_instruction_bytes, initial_delay_ms, max_delay_ms, max_attempts];
        Some(if !self.is_within_limit() {
            text!("its definition is over 256 KB", "配置超过 256 KB")
        } else if texts.iter().any(|text| text.contains('\0')) {
            text!("it holds a NUL character", "含有 NUL 字符")
        } else if self.transport != Transport::Stdio
            && !is_web_address(&self.url)
            && !super::placeholder::has_any(&self.url)
        {
            text!("the URL must be a full http:// or https:// address", "URL 须为完整的 http:// 或 https:// 地址")
        } else if let Some(name) = self.env.keys().find(|name| is_reserved(name) || name.contains(['=', '\0'])) {
            let name = name.split('=').next().unwrap_or_default();
            text!("the variable name \"{name}\" is empty, reserved or holds =", "变量名“{name}”为空、被保留或含有 =")
        } else if let Some((name, _)) = self.headers.iter().find(is_bad_header) {
            let name = name.split([':', ' ']).next().unwrap_or_default();
            text!("the header \"{name}\" has an invalid name or a line break", "请求头“{name}”的名称无效或含有换行")
        } else if numbers.into_iter().flatten().any(|number| !(1..=MAX_DELAY_MS).contains(&number)) {
            text!(
                "time-outs, delays and limits must be from 1 to {MAX_DELAY_MS}",
                "超时、延迟和上限须在 1 到 {MAX_DELAY_MS} 之间"
            )
        } else if initial_delay_ms.unwrap_or(500) > max_delay_ms.unwrap_or(30_000) {
            text!("the first reconnect delay is longer than the longest", "首次重连延迟大于最长延迟")
        } else {
            return None;
        })
    }
}

pub fn is_web_address(url: &str) -> bool {
    url.contains("://") && url::Url::parse(url).is_ok_and(|url| matches!(url.scheme(), "http" | "https"))
}
