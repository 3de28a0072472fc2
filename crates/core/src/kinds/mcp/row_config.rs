//! Between a definition and the `config` of a row of the host's client.
//!
//! The host knows no `${VAR}`. Its way to say that is a `!!js` expression, so simple ones translate both ways.

use regex::Regex;

use super::definition::{Definition, Reconnect, Transport};
use super::patch::yaml::{EXPRESSION, expression};
use super::placeholder::{self, Piece, Placeholder};
use crate::prelude::*;

/// How an expression with no other spelling is shown.
const OPAQUE: &str = "!!js ";
const USER_HOME: &str = "process.getBuiltinModule('node:os').homedir()";

/// The keys that the host's client takes, without those at their defaults. All text is left as it is.
pub fn plain(name: &str, definition: &Definition) -> Map<String, Value> {
    let Definition { transport, command, args, cwd, env, url, headers, reconnect, .. } = definition;
    let fields = [
        ("serverName", json!(name)),
        ("transport", json!(transport)),
        ("command", json!(command)),
        ("args", json!(args)),
        ("cwd", json!(cwd)),
        ("env", json!(env)),
        ("url", json!(url)),
        ("headers", json!(headers)),
        ("toolCallTimeoutMs", json!(definition.tool_call_timeout_ms)),
        ("failOnStartupError", json!(definition.fail_on_startup_error)),
        ("maxInstructionBytes", json!(definition.max_instruction_bytes)),
        ("reconnect", json!(reconnect)),
    ];
    stated(fields)
}

/// Those of some fields that are not at their defaults.
pub fn stated<'a>(fields: impl IntoIterator<Item = (&'a str, Value)>) -> Map<String, Value> {
    fields.into_iter().filter(|(_, value)| !is_default(value)).map(|(key, value)| (key.into(), value)).collect()
}

fn is_default(value: &Value) -> bool {
    [Value::Null, json!(false), json!(""), json!([]), json!({})].contains(value)
}

/// It holds JavaScript that no placeholder can stand for.
fn is_opaque(value: &Value) -> bool {
    leaves(value).into_iter().filter_map(expression).any(|source| translate(source).is_none())
}

/// Reads what it can: a row that the host would refuse must still be listed, so that it can be corrected.
pub fn read(config: &Value) -> Definition {
    let text = |value: &Value| spell(value).unwrap_or_default();
    let map = |value: &Value| {
        let entries = value.as_object().filter(|_| expression(value).is_none()).into_iter().flatten();
        entries.map(|(name, value)| (name.clone(), text(value))).collect()
    };
    let number = |value: &Value| value.as_u64().and_then(|number| u32::try_from(number).ok());
    Definition {
        transport: Transport::deserialize(&config["transport"]).unwrap_or_default(),
        command: text(&config["command"]),
        args: config["args"].as_array().into_iter().flatten().map(text).collect(),
        cwd: text(&config["cwd"]),
        env: map(&config["env"]),
        url: text(&config["url"]),
        headers: map(&config["headers"]),
        tool_call_timeout_ms: number(&config["toolCallTimeoutMs"]),
        fail_on_startup_error: config["failOnStartupError"] == true,
        max_instruction_bytes: number(&config["maxInstructionBytes"]),
        reconnect: Reconnect::deserialize(&config["reconnect"]).unwrap_or_default(),
        ..Definition::default()
    }
}

/// The first key whose value the host's client refuses. What an expression gives, only the host can tell.
pub fn refused_key(config: &Value) -> Option<&'static str> {
    let is_text = |value: &Value| value.is_string() || value.is_null() || expression(value).is_some();
    let is_local = config["transport"] != "streamable-http";
    let holds = |key: &str, value: &Value| match key {
        _ if expression(value).is_some() => true,
        "serverName" => value.as_str().is_some_and(|name| super::names::repair(name) == name),
        "transport" => value == "stdio" || !is_local,
        "command" | "url" => value.is_string() || expression(&config["transport"]).is_some(),
        _ if value.is_null() => true,
        "args" => value.as_array().is_some_and(|args| args.iter().all(is_text)),
        "env" | "headers" => value.as_object().is_some_and(|map| map.values().all(is_text)),
        "toolCallTimeoutMs" => value.is_number(),
        "failOnStartupError" => value.is_boolean(),
        _ => value.is_string(),
    };
    let own: &[_] = if is_local { &["command", "args", "env", "cwd"] } else { &["url", "headers"] };
    let keys = ["serverName", "transport", "toolCallTimeoutMs", "failOnStartupError"].iter().chain(own);
    keys.copied().find(|key| !holds(key, &config[key]))
}

/// The first key that a definition cannot stand for: it holds JavaScript, or Toolroom does not know it.
pub fn untranslatable(config: &Value) -> Option<&str> {
    let known = plain("", &read(config));
    let is_lost =
        |key: &str, value| is_opaque(value) || !(is_default(value) || key == "serverName" || known.contains_key(key));
    config.as_object()?.iter().find(|(key, value)| is_lost(key, value)).map(|(key, _)| key.as_str())
}

/// Refuses a row whose JavaScript no definition can stand for.
pub fn require_plain(config: &Value) -> Result<()> {
    let Some((key, _)) = config.as_object().into_iter().flatten().find(|(_, value)| is_opaque(value)) else {
        return Ok(());
    };
    let name = config["serverName"].as_str().unwrap_or_default();
    fail!(
        McpInvalid,
        "\"{name}\" has JavaScript in {key}. Replace it with a value or ${{VARIABLE}}.",
        "“{name}”的 {key} 含有 JavaScript。请改为具体的值或 ${{变量名}}。"
    )
}

pub fn has_code(config: &Value) -> bool {
    leaves(config).into_iter().any(|leaf| expression(leaf).is_some())
}

/// `old` with the keys that differ between its definition and the new one. Whatever is unchanged keeps its spelling.
pub fn write(old: &Value, name: &str, definition: &Definition) -> Result<Value> {
    let unsupported = |what: &str| {
        error!(
            McpStoreOnly,
            "\"{name}\" uses {what}, which a patch file cannot express. Keep it in Toolroom.",
            "“{name}”用到了 {what}，补丁文件无法表达。请将它保留在 Toolroom 中。"
        )
    };
    if !definition.env_file.is_empty() {
        return Err(unsupported("envFile"));
    }
    let spellings: HashMap<_, _> = leaves(old).into_iter().filter_map(|leaf| Some((spell(leaf)?, leaf))).collect();
    let leaf = |value: &Value| match value.as_str() {
        Some(text) => spellings
            .get(text)
            .map_or_else(|| to_host(text), |old| Ok((*old).clone()))
            .map_err(|what| unsupported(&what)),
        None => Ok(value.clone()),
    };
    let before =
        if old.is_null() { Map::new() } else { plain(old["serverName"].as_str().unwrap_or(name), &read(old).tidied()) };
    let after = plain(name, &super::bridge::bridged(definition.clone()));
    let mut config = old.as_object().cloned().unwrap_or_default();
    config.retain(|key, _| !before.contains_key(key) || after.contains_key(key));
    for (key, value) in after.into_iter().filter(|(key, value)| before.get(key) != Some(value)) {
        let value = match value {
            Value::Array(items) => items.iter().map(leaf).collect::<Result<_>>()?,
            Value::Object(map) => {
                map.iter().map(|(name, value)| Ok((name.clone(), leaf(value)?))).collect::<Result<_>>()?
            }
            _ => leaf(&value)?,
        };
        config.insert(key, value);
    }
    Ok(config.into())
}

fn leaves(value: &Value) -> Vec<&Value> {
    match value {
        Value::Array(items) => items.iter().flat_map(leaves).collect(),
        Value::Object(map) if expression(value).is_none() => map.values().flat_map(leaves).collect(),
        _ => vec![value],
    }
}

fn spell(value: &Value) -> Option<String> {
    match (value, expression(value)) {
        (_, Some(source)) => {
            Some(translate(source).unwrap_or_else(|| format!("{OPAQUE}{}", placeholder::escape(source))))
        }
        (Value::String(text), _) => Some(placeholder::escape(text)),
        (Value::Number(_) | Value::Bool(_), _) => Some(value.to_string()),
        _ => None,
    }
}

/// An expression that only joins text and environment variables, with placeholders.
fn translate(source: &str) -> Option<String> {
    const STRING: &str = r#""(?:[^"\\]|\\.)*"|'[^'\\]*'"#;
    static TERM: Lazy<Regex> = Lazy::new(|| {
        let variable = format!(r"\(?process\.env\.([a-zA-Z0-9_]+)(?: *(?:\?\?|\|\|) *({STRING}))?\)?");
        let home = regex::escape(USER_HOME);
        Regex::new(&format!(r"^ *(?:{variable}|({STRING})|{home}) *(?:\+|$)")).expect("a valid pattern")
    });
    let unquote = |quoted: &str| match quoted.strip_prefix('\'') {
        Some(rest) => Some(rest.trim_end_matches('\'').to_owned()),
        None => serde_json::from_str::<String>(quoted).ok(),
    };
    let source = source.trim();
    if let Some(template) = source.strip_prefix('`').and_then(|rest| rest.strip_suffix('`')) {
        let mut parts = template.split("${");
        let first = parts.next().filter(|_| !template.contains(['\\', '`']))?.to_owned();
        return parts.try_fold(first, |done, part| {
            let (inner, literal) = part.split_once('}')?;
            Some(done + &translate(inner)? + literal)
        });
    }
    let (mut text, mut rest) = (String::new(), source);
    while !rest.is_empty() {
        let term = TERM.captures(rest)?;
        text += &match (term.get(1), term.get(2)) {
            (Some(name), None) => format!("${{{}}}", name.as_str()),
            (Some(name), Some(default)) => {
                // Without brackets, `A || "x" + "y"` falls back on "xy".
                let stands_alone = term[0].trim_start().starts_with('(') || term[0] == *source;
                let default = unquote(default.as_str()).filter(|it| stands_alone && !it.contains(['{', '}']))?;
                format!("${{{}:-{default}}}", name.as_str())
            }
            (None, _) if term.get(3).is_none() => "${userHome}".to_owned(),
            (None, _) => placeholder::escape(&unquote(&term[3])?),
        };
        rest = &rest[term[0].len()..];
    }
    Some(text)
}

/// Text as a row must spell it, or the placeholder that it has no spelling for.
fn to_host(text: &str) -> Result<Value, String> {
    let (mut terms, mut literal) = (Vec::new(), String::new());
    for piece in placeholder::pieces(text) {
        let term = match piece {
            Piece::Literal(part) => {
                literal += part;
                continue;
            }
            // An undefined value would make the row invalid, and stop the boot.
            Piece::Placeholder(Placeholder::Variable { name, default }, _) => {
                format!("(process.env.{name} || {})", json!(default.unwrap_or_default()))
            }
            Piece::Placeholder(Placeholder::UserHome, _) => USER_HOME.into(),
            Piece::Placeholder(Placeholder::Separator, _) => json!(std::path::MAIN_SEPARATOR_STR).to_string(),
            Piece::Placeholder(_, spelling) => return Err(spelling.to_owned()),
        };
        terms.extend((!literal.is_empty()).then(|| json!(std::mem::take(&mut literal)).to_string()));
        terms.push(term);
    }
    if terms.is_empty() {
        return Ok(literal.into());
    }
    terms.extend((!literal.is_empty()).then(|| json!(literal).to_string()));
    Ok(json!({ EXPRESSION: terms.join(" + ") }))
}
