//! The values in a header, which may or may not be YAML.

use serde_json::{Map, Value};

/// A header's YAML as fields, or why it is not valid.
pub fn mapping(yaml: &str) -> Result<Map<String, Value>, String> {
    // The parser's time grows with the square of the depth of brackets.
    const MAX_BRACKETS: usize = 2000;
    if let Some(fields) = plain_fields(yaml) {
        return Ok(fields);
    }
    if yaml.matches(['[', '{']).nth(MAX_BRACKETS).is_some() {
        return Err(format!("more than {MAX_BRACKETS} brackets"));
    }
    serde_yaml::from_str::<Option<Map<String, Value>>>(yaml).map(Option::unwrap_or_default).map_err(|e| e.to_string())
}

/// The fields of a header that is only `key: plain words` lines, as most are. It spares a scan the YAML parser.
pub fn plain_fields(yaml: &str) -> Option<Map<String, Value>> {
    let is_word = |text: &str| {
        text.starts_with(char::is_alphabetic) && !["true", "false", "null"].iter().any(|k| text.eq_ignore_ascii_case(k))
    };
    let is_odd = |c: char| {
        c.is_control() || c == '#' || matches!(c, '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
    };
    let field = |line: &str| {
        let (key, value) = line.split_once(": ")?;
        let value = value.trim_matches(' ');
        let is_key = is_word(key) && key.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'-' || b == b'_');
        let is_plain = is_word(value) && !value.contains(is_odd) && !value.contains(": ") && !value.ends_with(':');
        (is_key && is_plain).then(|| (key.to_owned(), value.into()))
    };
    yaml.lines().map(field).collect()
}

/// What follows a key: as YAML if it is YAML, else as the text itself.
pub fn value(raw: &str) -> Value {
    if raw.trim_matches([' ', '\n']).is_empty() {
        return Value::Null;
    }
    let read = |raw: &str| mapping(&format!("value: {raw}")).ok()?.remove("value");
    // A value that is closed by its quote does not run on into the lines after it.
    let quoted = || read(raw.lines().next().filter(|line| line.ends_with('"'))?);
    read(raw).or_else(quoted).unwrap_or_else(|| raw.trim().into())
}

/// The names in a list, or in text that parts them with commas or blanks. Brackets keep `Agent(a, b)` whole.
pub fn names_in(value: &Value) -> Vec<String> {
    let text = match value {
        Value::Null => return Vec::new(),
        Value::Array(items) => items.iter().flat_map(names_in).collect::<Vec<_>>().join(","),
        // `Read: true`, as some agents write it.
        Value::Object(fields) => {
            fields.iter().filter(|(_, on)| **on == true).map(|(name, _)| name.as_str()).collect::<Vec<_>>().join(",")
        }
        Value::String(text) => text.clone(),
        other => other.to_string(),
    };
    let mut depth = 0_usize;
    let parts = text.split(|c: char| {
        depth = if c == '(' { depth + 1 } else { depth.saturating_sub(usize::from(c == ')')) };
        depth == 0 && (c.is_whitespace() || ",，、;；".contains(c))
    });
    let bare = parts.map(|name| name.trim_matches(|c| "\"'`[]“”‘’".contains(c)));
    bare.filter(|name| !matches!(*name, "" | "-")).map(str::to_owned).collect()
}
