//! Takes secrets out of text that was not written by us, before it is logged or shared.

use base::disk;
use kernel::home::Home;
use once_cell::sync::Lazy;
use regex::Regex;
use serde_json::Value;

const MASK: &str = "***";
/// Shorter values are flags such as `1` or `true`, and masking them would garble every line.
const MIN_SECRET_CHARS: usize = 5;

static URL: Lazy<Regex> = Lazy::new(|| {
    Regex::new(r#"(?i)\b((?:https?|wss?|postgres\w*|mysql|redis|mongodb\S*?)://)(?:[^/\s]*@)?([^/?#\s"']+)[^\s"']*"#)
        .expect("a fixed pattern")
});
static SECRET_NAME: Lazy<Regex> =
    Lazy::new(|| Regex::new("(?i)key|token|secret|passw|credential|auth").expect("a fixed pattern"));

pub fn scrub(home: &Home, text: &str) -> String {
    let mut secrets = known_secrets(home);
    secrets.retain(|secret| secret.chars().count() >= MIN_SECRET_CHARS);
    secrets.sort_by_key(|secret| std::cmp::Reverse(secret.len()));
    let text = URL.replace_all(text, "$1$2").into_owned();
    secrets.iter().fold(text, |text, secret| text.replace(secret, MASK))
}

fn known_secrets(home: &Home) -> Vec<String> {
    let from_env = home.variables().iter().filter(|(name, _)| SECRET_NAME.is_match(name));
    let mut secrets: Vec<_> = from_env.map(|(_, value)| value.clone()).collect();
    let stored = disk::read_text(&home.data.join("secrets.json")).ok().flatten().unwrap_or_default();
    strings_in(&serde_json::from_str(&stored).unwrap_or_default(), &mut secrets);
    // Not through the store, as the failure being logged may be that it does not open.
    let profiles = disk::entries(&home.dsh.join("profiles")).unwrap_or_default();
    for dir in profiles.iter().map(|(_, dir)| dir).chain([&home.dsh]) {
        let yaml = disk::read_text(&dir.join("cordis.patch.yml")).ok().flatten().unwrap_or_default();
        if let Ok(Some(rows)) = crate::kinds::mcp::patch::yaml::parse(&yaml) {
            secrets_in_rows(&rows.value(), &mut secrets);
        }
    }
    secrets
}

fn secrets_in_rows(value: &Value, found: &mut Vec<String>) {
    value.as_array().into_iter().flatten().for_each(|item| secrets_in_rows(item, found));
    for (key, field) in value.as_object().into_iter().flatten() {
        let is_secret = ["env", "headers", "args"].contains(&key.as_str()) || SECRET_NAME.is_match(key);
        if is_secret { strings_in(field, found) } else { secrets_in_rows(field, found) }
    }
}

fn strings_in(value: &Value, found: &mut Vec<String>) {
    match value {
        Value::String(text) => found.push(text.clone()),
        Value::Array(items) => items.iter().for_each(|item| strings_in(item, found)),
        Value::Object(fields) => fields.values().for_each(|field| strings_in(field, found)),
        _ => {}
    }
}
