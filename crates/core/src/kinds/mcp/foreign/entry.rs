//! One server's entry, in any program's words.

use super::command_line;
use crate::kinds::mcp::definition::Reconnect;
use crate::kinds::mcp::mask::MASK;
use crate::kinds::mcp::{Definition, Draft, Transport, row_config};
use crate::prelude::*;

const URL_KEYS: [&str; 6] = ["httpUrl", "url", "serverUrl", "serverURL", "baseUrl", "uri"];

/// Every other key that is read, or that only describes the entry.
const KNOWN_KEYS: &str = "id name serverName note description type transport transportType transport_type command path args \
    arguments cwd workingDirectory env environment envs env_vars envFile headers http_headers env_http_headers requestInit \
    bearer_token_env_var timeout tool_timeout_sec toolCallTimeoutMs failOnStartupError maxInstructionBytes reconnect \
    startupTimeoutMs startup_timeout_ms startup_timeout_sec oauth oauthClientId oauthClientSecret oauthCallbackPort \
    oauthScopes isSecret disabled enabled isActive enabled_tools includeTools tools disabledTools disabled_tools excludeTools";

fn unread_keys(entry: &Value) -> Vec<String> {
    let is_known = |key: &str| URL_KEYS.contains(&key) || KNOWN_KEYS.split(' ').any(|known| known == key);
    let says_nothing = |value: &Value| value.is_null() || *value == json!([]) || *value == json!({}) || value == false;
    let fields = entry.as_object().into_iter().flatten();
    fields.filter(|(key, value)| !is_known(key) && !says_nothing(value)).map(|(key, _)| one_line(key, 40)).collect()
}

pub fn is_entry(value: &Value) -> bool {
    let is_command = |command: &Value| command.is_string() || command.is_array() || command["path"].is_string();
    [value, &value["transport"]]
        .iter()
        .any(|part| is_command(&part["command"]) || URL_KEYS.iter().any(|key| part[key].is_string()))
}

/// An entry, or something that was meant as one and lacks its command or URL.
pub fn resembles_entry(value: &Value) -> bool {
    let names_transport =
        |key: &str| value[key].as_str().is_some_and(|word| matches!(transport_named(word, ""), Ok(Some(_))));
    is_entry(value) || value["args"].is_array() || names_transport("type") || names_transport("transport")
}

/// For an entry that does not say. An empty URL means a command.
pub fn transport_of(url: &str) -> Transport {
    match url.split(['?', '#']).next().unwrap_or_default().trim().trim_end_matches('/') {
        "" => Transport::Stdio,
        path if path.ends_with("/sse") => Transport::Sse,
        _ => Transport::StreamableHttp,
    }
}

/// `None` for a word that leaves it open.
pub fn transport_named(word: &str, name: &str) -> Result<Option<Transport>> {
    Ok(match word.to_lowercase().replace(['-', '_', ' '], "").as_str() {
        "stdio" | "local" => Some(Transport::Stdio),
        "http" | "https" | "streamablehttp" | "streamable" | "httpstream" => Some(Transport::StreamableHttp),
        "sse" => Some(Transport::Sse),
        "remote" | "url" | "" => None,
        _ => fail!(
            McpInvalid,
            "\"{name}\" uses the transport \"{word}\". DSH can use stdio, HTTP and SSE.",
            "“{name}”使用的传输方式是“{word}”。DSH 只支持 stdio、HTTP 和 SSE。"
        ),
    })
}

/// A list of allowed tools turns off the rest, and a list of refused ones has the last word.
pub fn tool_switches(allowed: Option<Vec<String>>, refused: Option<Vec<String>>) -> BTreeMap<String, State> {
    let rest = allowed.is_some().then(|| (kernel::layers::EVERYTHING.to_owned(), State::Off));
    let all = |tools: Option<Vec<String>>, state| tools.into_iter().flatten().map(move |tool| (tool, state));
    rest.into_iter().chain(all(allowed, State::On)).chain(all(refused, State::Off)).collect()
}

pub fn from_row(config: &Value) -> Result<Draft> {
    let name = config["serverName"].as_str().unwrap_or_default();
    row_config::require_plain(config)?;
    Draft { name: name.to_owned(), definition: row_config::read(config), ..Draft::default() }.checked()
}

struct Fields<'a> {
    name: &'a str,
    entry: &'a Value,
}

impl<'a> Fields<'a> {
    /// Some programs put the connection's fields inside `transport`, and Zed inside `command`.
    fn get(&self, keys: &[&'a str]) -> Option<(&'a str, &'a Value)> {
        let parts = [self.entry, &self.entry["transport"], &self.entry["command"], &self.entry["requestInit"]];
        let mut values = keys.iter().flat_map(|key| parts.map(|part| (*key, &part[key])));
        values.find(|(_, value)| !value.is_null() && *value != "")
    }

    fn text(&self, keys: &[&'a str]) -> String {
        keys.iter().find_map(|key| self.get(&[key])?.1.as_str()).unwrap_or_default().to_owned()
    }

    fn list(&self, keys: &[&'a str]) -> Result<Option<Vec<String>>> {
        let Some((key, value)) = self.get(keys) else { return Ok(None) };
        let items = match value {
            Value::Array(items) => items.iter().map(scalar).collect(),
            Value::String(line) => command_line::words(line),
            _ => None,
        };
        let name = self.name;
        items.map(Some).ok_or_else(|| {
            error!(McpInvalid, "\"{name}\": {key} must be a list of text.", "“{name}”：{key} 须为文本列表。")
        })
    }

    fn map(&self, keys: &[&'a str]) -> Result<BTreeMap<String, String>> {
        let Some((key, value)) = self.get(keys) else { return Ok(BTreeMap::new()) };
        let pair = |item: &Value| {
            item.as_str()?.split_once(['=', ':']).map(|(name, value)| (name.to_owned(), value.to_owned()))
        };
        let pairs = match value {
            Value::Object(map) => {
                map.iter().filter(|(_, v)| !v.is_null()).map(|(name, v)| Some((name.clone(), scalar(v)?))).collect()
            }
            Value::Array(items) => items.iter().map(pair).collect(),
            _ => None,
        };
        let name = self.name;
        pairs.ok_or_else(|| {
            error!(
                McpInvalid,
                "\"{name}\": {key} must give text for each name.", "“{name}”：{key} 中每个名称的值须为文本。"
            )
        })
    }

    fn number(&self, key: &'a str, scale: impl Fn(f64) -> f64) -> Option<u32> {
        let number = scalar(self.get(&[key])?.1)?.trim().parse().ok()?;
        Some(scale(number) as u32).filter(|number| *number > 0)
    }

    fn is(&self, key: &str, wanted: bool) -> bool {
        let spellings = if wanted { ["true", "yes", "on", "1"] } else { ["false", "no", "off", "0"] };
        scalar(&self.entry[key]).is_some_and(|word| spellings.contains(&word.trim().to_lowercase().as_str()))
    }

    /// Under its name here, or under another program's inside `oauth`.
    fn oauth(&self, own: &str, inner: &str) -> Option<String> {
        match Some(&self.entry[own]).filter(|value| !value.is_null()).unwrap_or(&self.entry["oauth"][inner]) {
            Value::Array(words) => Some(words.iter().filter_map(scalar).collect::<Vec<_>>().join(" ")),
            value => scalar(value),
        }
    }

    fn command(&self) -> Result<(String, Vec<String>)> {
        let (command, args) = (self.text(&["command", "path"]), self.list(&["args", "arguments"])?);
        let is_line = args.as_ref().is_none_or(Vec::is_empty) && command_line::is_line(&command);
        let mut words = match self.get(&["command"]) {
            Some((_, value)) if value.is_array() || is_line => self.list(&["command"])?.unwrap_or_default(),
            _ => vec![command],
        };
        words.extend(args.unwrap_or_default());
        let mut words = words.into_iter();
        Ok((words.next().unwrap_or_default(), words.collect()))
    }

    fn definition(&self) -> Result<Definition> {
        let ((command, args), url) = (self.command()?, self.text(&URL_KEYS));
        let stated = transport_named(&self.text(&["type", "transport", "transportType", "transport_type"]), self.name)?;

        let transport = stated.unwrap_or(match () {
            () if !command.is_empty() => Transport::Stdio,
            () if self.entry["httpUrl"].is_string() => Transport::StreamableHttp,
            () => transport_of(&url),
        });
        let reference = |variable: &str| format!("${{{variable}}}");
        let mut env = self.map(&["env", "environment", "envs"])?;
        let passed = self.entry["env_vars"].as_array().into_iter().flatten();
        for name in passed.filter_map(|item| item.as_str().or(item["name"].as_str())) {
            env.entry(name.to_owned()).or_insert(format!("${{{name}:-}}"));
        }
        let mut headers = self.map(&["headers", "http_headers"])?;
        headers
            .extend(self.map(&["env_http_headers"])?.into_iter().map(|(name, variable)| (name, reference(&variable))));
        if let Some(variable) = self.entry["bearer_token_env_var"].as_str() {
            headers.insert("Authorization".into(), format!("Bearer {}", reference(variable)));
        }
        // Gemini CLI counts `timeout` in milliseconds and Cline in seconds.
        let timeout = self.number("timeout", |number| if number < 1000.0 { number * 1000.0 } else { number });
        Ok(Definition {
            transport,
            command,
            args,
            cwd: self.text(&["cwd", "workingDirectory"]),
            env,
            env_file: self.text(&["envFile"]),
            url,
            headers,
            oauth: self.is("oauth", true)
                || (self.entry["oauth"].is_object() && self.entry["oauth"]["enabled"] != false),
            tool_call_timeout_ms: self
                .number("toolCallTimeoutMs", |ms| ms)
                .or(self.number("tool_timeout_sec", |s| s * 1000.0))
                .or(timeout),
            fail_on_startup_error: self.is("failOnStartupError", true),
            max_instruction_bytes: self.number("maxInstructionBytes", |bytes| bytes),
            reconnect: Reconnect::deserialize(&self.entry["reconnect"]).unwrap_or_default(),
            startup_timeout_ms: self
                .number("startupTimeoutMs", |ms| ms)
                .or(self.number("startup_timeout_ms", |ms| ms))
                .or(self.number("startup_timeout_sec", |s| s * 1000.0)),
            oauth_client_id: self.oauth("oauthClientId", "clientId"),
            oauth_client_secret: self.oauth("oauthClientSecret", "clientSecret"),
            oauth_callback_port: self.oauth("oauthCallbackPort", "callbackPort").and_then(|port| port.parse().ok()),
            oauth_scopes: self.oauth("oauthScopes", "scopes").or(self.oauth("oauthScopes", "scope")),
            is_secret: Deserialize::deserialize(&self.entry["isSecret"]).unwrap_or_default(),
        })
    }
}

/// Copilot's allow list. Other programs describe their tools under the same key, with objects.
fn listed_tools(entry: &Value) -> Option<Vec<String>> {
    let names = match &entry["tools"] {
        Value::String(line) => line.split(',').map(|name| name.trim().to_owned()).collect(),
        list => Vec::<String>::deserialize(list).ok()?,
    };
    (!names.iter().any(|name| name == kernel::layers::EVERYTHING)).then_some(names)
}

fn scalar(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}

impl Draft {
    /// From one entry of any program's configuration. With an empty `name`, the entry's own is used.
    pub fn from_json(name: &str, entry: &Value) -> Result<Self> {
        let own_name = ["serverName", "name"].iter().find_map(|key| entry[key].as_str());
        let name = Some(name).filter(|name| !name.is_empty()).or(own_name).unwrap_or_default();
        let fields = Fields { name, entry };
        Self {
            name: name.to_owned(),
            definition: fields.definition()?,
            note: fields.text(&["note"]),
            unread: unread_keys(entry),
            disabled: fields.is("disabled", true) || fields.is("enabled", false) || fields.is("isActive", false),
            tools: tool_switches(
                fields.list(&["enabled_tools", "includeTools"])?.or_else(|| listed_tools(entry)),
                fields.list(&["disabledTools", "disabled_tools", "excludeTools"])?,
            ),
            ..Self::default()
        }
        .checked()
    }

    /// A mask from an export is never stored: it becomes a value to ask for.
    pub fn checked(mut self) -> Result<Self> {
        let masks = ["%3Credacted%3E", "<redacted>", &"%E2%80%A2".repeat(6)];
        let masked =
            self.definition.map(|_, text| masks.iter().fold(text.to_owned(), |text, mask| text.replace(mask, MASK)));
        self.definition = masked.tidied().masks_as_inputs();
        let name = if self.name.is_empty() { self.host_name() } else { self.name.clone() };
        // A README's `<your-server-url>` is no address yet, but will be asked for.
        let awaits_url =
            self.definition.is_within_limit() && self.asks().iter().any(|ask| self.definition.url.contains(&ask.key));
        let url = if awaits_url { "https://host.invalid".to_owned() } else { self.definition.url.clone() };
        Definition { url, ..self.definition.clone() }.check(&name)?;
        Ok(self)
    }
}
