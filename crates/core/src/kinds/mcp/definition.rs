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
    /// It signs in through the browser. Only a patch file needs to be told: Toolroom notices by itself.
    pub oauth: bool,
    pub tool_call_timeout_ms: Option<u32>,
    /// Gives up at once if the first connection fails.
    pub fail_on_startup_error: bool,
    pub max_instruction_bytes: Option<u32>,
    pub reconnect: Reconnect,
    /// How long it may take to start, a first download included.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional = nullable)]
    pub startup_timeout_ms: Option<u32>,
    /// For a service that does not register clients by itself. It may be the URL of a metadata document.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional = nullable)]
    pub oauth_client_id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional = nullable)]
    pub oauth_client_secret: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional = nullable)]
    pub oauth_callback_port: Option<u16>,
    /// Apart by spaces.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional = nullable)]
    pub oauth_scopes: Option<String>,
    /// Whether a value is secret, where the user has said: `{"env.NAME": false, "header.NAME": false, "arg.0": true}`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional = nullable)]
    pub is_secret: Option<BTreeMap<String, bool>>,
}

/// They are stored only where they are set, so that a definition without them has the digest that it always had.
pub const OPTIONAL_FIELDS: [&str; 6] =
    ["startupTimeoutMs", "oauthClientId", "oauthClientSecret", "oauthCallbackPort", "oauthScopes", "isSecret"];

/// Where in a definition a piece of text stands.
pub enum Place<'a> {
    Command,
    /// Its index, and the argument before it.
    Argument(usize, &'a str),
    Path,
    Url,
    Env(&'a str),
    Header(&'a str),
    ClientSecret,
}

impl Place<'_> {
    /// Of a variable or a header.
    pub fn name(&self) -> Option<&str> {
        if let Self::Env(name) | Self::Header(name) = self { Some(name) } else { None }
    }

    /// Its key in [`Definition::is_secret`].
    pub fn mark(&self) -> Option<String> {
        match self {
            Self::Argument(index, _) => Some(format!("arg.{index}")),
            Self::Env(name) => Some(format!("env.{name}")),
            Self::Header(name) => Some(format!("header.{name}")),
            _ => None,
        }
    }
}

impl Definition {
    pub fn startup_limit(&self) -> Duration {
        let usual = if self.transport == Transport::Stdio { 300_000 } else { 30_000 };
        Duration::from_millis(self.startup_timeout_ms.unwrap_or(usual).into())
    }

    /// A copy with every piece of text rewritten, always in the same order.
    pub fn try_map<E>(&self, mut rewrite: impl FnMut(Place, &str) -> Result<String, E>) -> Result<Self, E> {
        let mut new = self.clone();
        new.command = rewrite(Place::Command, &self.command)?;
        for (index, argument) in new.args.iter_mut().enumerate() {
            *argument =
                rewrite(Place::Argument(index, self.args[..index].last().map_or("", String::as_str)), argument)?;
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
        if let Some(secret) = &mut new.oauth_client_secret {
            *secret = rewrite(Place::ClientSecret, secret)?;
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
    pub fn tidied(mut self) -> Self {
        let is_local = self.transport == Transport::Stdio;
        for text in [&mut self.oauth_client_id, &mut self.oauth_client_secret, &mut self.oauth_scopes] {
            *text = text.as_deref().map(str::trim).filter(|text| !text.is_empty() && !is_local).map(str::to_owned);
        }
        self.oauth_callback_port.take_if(|_| is_local);
        self.is_secret.take_if(|marks| marks.is_empty());
        let path = |text: &str| {
            let quoted = text.trim().strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
            quoted.filter(|inner| !inner.contains('"')).unwrap_or(text.trim()).to_owned()
        };
        let (command, cwd, env_file) = (path(&self.command), path(&self.cwd), path(&self.env_file));
        if is_local {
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
        let settings =
            self.is_secret.iter().flat_map(BTreeMap::keys).chain(&self.oauth_client_id).chain(&self.oauth_scopes);
        let names = self.env.keys().chain(self.headers.keys()).chain(settings);
        self.texts().iter().chain(names).map(|text| text.len() + 1).sum::<usize>() <= MAX_BYTES
    }

    fn flaw(&self) -> Option<Text> {
        let texts = self.texts();
        let is_reserved = |name: &str| name.is_empty() || name == super::patch::yaml::EXPRESSION;
        let is_bad_header = |(name, value): &(&String, &String)| {
            is_reserved(name) || name.parse::<reqwest::header::HeaderName>().is_err() || value.contains(['\r', '\n'])
        };
        let Reconnect { initial_delay_ms, max_delay_ms, max_attempts, .. } = self.reconnect;
        let numbers = [
            self.tool_call_timeout_ms,
            self.startup_timeout_ms,
            self.max_instruction_bytes,
            initial_delay_ms,
            max_delay_ms,
            max_attempts,
        ];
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

/// Part of a URL with its `%` escapes decoded. A `+` stays.
pub fn unescaped(text: &str) -> String {
    let escaped = format!("={}", text.replace('+', "%2B").replace('&', "%26"));
    url::form_urlencoded::parse(escaped.as_bytes()).map(|(_, value)| value).collect()
}
