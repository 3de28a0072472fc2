//! What a `SKILL.md` says about itself, read as people write it, and why the host would refuse it as it stands.

use std::borrow::Cow;

use base::text::decode;
use base::text::frontmatter::{self, Document, Keys};

use crate::prelude::*;

pub const MAX_NAME: usize = 64;

/// The keys at which a header that is not valid YAML is cut.
pub const KEYS: Keys = &[
    "name",
    "description",
    "whenToUse",
    "when_to_use",
    "when-to-use",
    "tags",
    "metadata",
    "license",
    "compatibility",
    "version",
    "author",
    "allowed-tools",
    "argument-hint",
    "model",
    "hooks",
    "context",
    "agent",
    "category",
    "homepage",
    "disable-model-invocation",
    "user-invocable",
    "disableModelInvocation",
    "modelInvocable",
    "userInvocable",
];

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Header {
    /// In kebab-case. The host, the model and every switch know the skill by it.
    pub name: String,
    /// As the file spells it or, failing that, as its folder does.
    pub declared: String,
    pub description: String,
    pub when_to_use: Option<String>,
    pub tags: Vec<String>,
    pub model_invocable: bool,
    pub user_invocable: bool,
    /// The file has a name or a description of its own, which a README has not.
    pub is_declared: bool,
    /// It has variables or settings that only Toolroom understands, so the host must not serve it by itself.
    pub needs_filling: bool,
    /// Each is a reason for which the host would drop the file.
    pub repairs: Vec<Text>,
}

/// Reads a skill's file. `fallback` is the name of its folder.
pub fn describe(bytes: &[u8], fallback: &str) -> Header {
    let mut repairs = Vec::new();
    let text = match std::str::from_utf8(bytes) {
        Ok(text) if memchr::memchr(b'\r', bytes).is_none() => {
            Cow::Borrowed(text.strip_prefix('\u{feff}').unwrap_or(text))
        }
        Ok(_) => Cow::Owned(decode(bytes)),
        Err(_) => {
            repairs.push(text!("The file is not saved as UTF-8.", "文件不是 UTF-8 编码。"));
            Cow::Owned(decode(bytes))
        }
    };
    let (mut document, body) = Document::head(&text, KEYS);
    // The host finds no header in a file whose lines end as on the first Macs.
    document.is_untidy |= memchr::memchr(b'\n', bytes).is_none();
    let (declared, description) = (document.text("name"), document.text("description"));
    let is_declared = declared.is_some() || description.is_some();
    repairs.extend(faults(&document));

    let declared = declared.unwrap_or_else(|| fallback.to_owned());
    // A folder's name is more often the one that people type than a transliteration is.
    let name = host_name(if !declared.is_ascii() && is_kebab(fallback) { fallback } else { &declared });
    if document.text("name").is_some() && document.fields["name"] != *name {
        repairs.push(text!(
            "The name \"{declared}\" is not lower-case words joined by hyphens. It is served as {name}.",
            "名称“{declared}”不是用连字符连接的小写英文，现以 {name} 提供。"
        ));
    }
    let mut flag = |key: &str| switch(&document, key, &mut repairs);
    let for_model =
        [flag("disable-model-invocation"), flag("disableModelInvocation"), flag("modelInvocable").map(|on| !on)];
    let for_user = [flag("user-invocable"), flag("userInvocable")];
    Header {
        description: description.or_else(|| first_line(body)).unwrap_or_else(|| declared.clone()),
        when_to_use: ["whenToUse", "when_to_use", "when-to-use"].into_iter().find_map(|key| document.text(key)),
        tags: tags(&document.fields),
        model_invocable: !for_model.contains(&Some(true)),
        user_invocable: !for_user.contains(&Some(false)),
        name,
        declared,
        is_declared,
        needs_filling: super::filling::is_needed(&text),
        repairs,
    }
}

impl Header {
    /// As the model reads it. It keeps a name that had to be transliterated, which is the one that users will say.
    pub fn served_description(&self) -> Cow<'_, str> {
        if self.declared.is_ascii() || self.description.contains(&self.declared) {
            return Cow::Borrowed(&self.description);
        }
        Cow::Owned(format!("{}: {}", self.declared, self.description))
    }
}

/// A file that the host accepts by itself, and reads as we read this one. A sound file is returned as it is.
pub fn repaired(bytes: &[u8], fallback: &str) -> Vec<u8> {
    let header = describe(bytes, fallback);
    if header.repairs.is_empty() {
        return bytes.to_vec();
    }
    let fields = [
        ("name", Some(header.name.as_str().into())),
        ("description", Some(header.served_description().into())),
        ("whenToUse", header.when_to_use.clone().map(Value::from)),
        ("disable-model-invocation", (!header.model_invocable).then_some(true.into())),
        ("user-invocable", (!header.user_invocable).then_some(false.into())),
    ];
    frontmatter::edit("", KEYS, &fields, Some(&format!("\n{}\n", body_of(bytes)))).into_bytes()
}

pub fn parse(bytes: &[u8]) -> Document {
    Document::parse(&decode(bytes), KEYS)
}

/// A skill goes by the name in its header, so a new name is written there.
pub fn named(bytes: &[u8], name: &str) -> Vec<u8> {
    if describe(bytes, name).name == name { bytes.to_vec() } else { with_name(bytes, name) }
}

pub fn with_name(bytes: &[u8], name: &str) -> Vec<u8> {
    frontmatter::edit(&decode(bytes), KEYS, &[("name", Some(name.into()))], None).into_bytes()
}

/// A repository's file under the local name, and with the local lines wherever the editor wrote the same value in its
/// own spelling. A merge would take those for edits, and let them clash with any change beside them.
pub fn spelled_like(local: &Document, bytes: &[u8], name: &str) -> Vec<u8> {
    let (Header { description, when_to_use, .. }, theirs) = (describe(bytes, name), parse(bytes));
    let is_written = |document: &Document, key, value: &Value| {
        document.raw(&[key]).any(|raw| serde_json::from_str::<Value>(raw).is_ok_and(|written| written == *value))
    };
    let fields = [("name", Some(name.to_owned())), ("description", Some(description)), ("whenToUse", when_to_use)];
    let mut changes = Vec::from(fields.map(|(key, text)| (key, text.map(Value::from))));
    changes.retain(|(key, value)| {
        value.as_ref().is_some_and(|value| is_written(local, *key, value) && !is_written(&theirs, *key, value))
    });
    if changes.is_empty() {
        return named(bytes, name);
    }
    named(frontmatter::edit(&decode(bytes), KEYS, &changes, None).as_bytes(), name)
}

/// The instructions.
pub fn body_of(bytes: &[u8]) -> String {
    parse(bytes).body.trim().to_owned()
}

fn faults(document: &Document) -> Vec<Text> {
    if !document.has_header {
        return vec![text!(
            "The file has no header. Its name comes from its folder, and its description from its first line.",
            "文件没有文件头。名称取自文件夹，描述取自第一行。"
        )];
    }
    let mut faults = Vec::new();
    if document.is_untidy {
        faults.push(text!("The header has stray spaces or line ends around it.", "文件头周围有多余的空白或换行符。"));
    }
    if let Some(cause) = &document.yaml_error {
        faults.push(text!("The header is not valid YAML: {cause}", "文件头不是有效的 YAML：{cause}"));
    } else if document.keys().count() > document.fields.len() {
        faults.push(text!("The header has the same key twice.", "文件头中有重复的键。"));
    }
    if document.text("name").is_none() {
        faults.push(text!("The header has no name. Its folder's name is used.", "文件头缺少 name，现使用文件夹名。"));
    }
    if document.text("description").is_none() || !document.fields["description"].is_string() {
        faults.push(text!("The header has no description in words.", "文件头缺少文字形式的 description。"));
    }
    faults
}

/// One of the keys that say who may invoke the skill.
fn switch(document: &Document, key: &str, repairs: &mut Vec<Text>) -> Option<bool> {
    document.fields.get(key)?;
    let value = match document.text(key).unwrap_or_default().to_lowercase().as_str() {
        "true" | "yes" | "on" | "1" => Some(true),
        "false" | "no" | "off" | "0" => Some(false),
        _ => None,
    };
    if !key.contains('-') {
        repairs.push(text!("DSH does not accept the key {key}.", "DSH 不接受键 {key}。"));
    } else if value.is_none() {
        repairs.push(text!(
            "{key} is neither true nor false, so it is ignored.",
            "{key} 既不是 true 也不是 false，已忽略。"
        ));
    }
    value
}

fn first_line(body: &str) -> Option<String> {
    let line = body.lines().find(|line| line.contains(char::is_alphanumeric))?;
    Some(one_line(line.trim().trim_start_matches('#'), 500))
}

fn tags(fields: &Map<String, Value>) -> Vec<String> {
    let listed = match fields.get("tags").or_else(|| fields.get("metadata")?.get("tags")) {
        Some(Value::Array(items)) => items.iter().filter_map(Value::as_str).collect(),
        Some(Value::String(text)) => text.split([',', '，']).collect(),
        _ => Vec::new(),
    };
    super::notes::tidy_tags(listed)
}

/// The only form of name that the host accepts.
pub fn is_kebab(name: &str) -> bool {
    name.split('-').all(|word| !word.is_empty() && word.bytes().all(|b| b.is_ascii_lowercase() || b.is_ascii_digit()))
}

/// A name as the host will accept it: `Recipe Scaler` becomes `recipe-scaler`, and `周报` becomes `zhou-bao`.
pub fn host_name(declared: &str) -> String {
    if is_kebab(declared) {
        return declared.to_owned();
    }
    // Each Chinese character is a word of its own, and an accented letter is not.
    let spelled = |c: char| match any_ascii::any_ascii_char(c) {
        syllable if ('\u{3400}'..='\u{9fff}').contains(&c) => format!(" {syllable} "),
        letters => letters.to_owned(),
    };
    let ascii = declared.chars().map(spelled).collect::<String>().to_ascii_lowercase();
    let words: Vec<_> = ascii.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let mut name = words.join("-");
    name.truncate(MAX_NAME);
    match name.trim_end_matches('-') {
        "" => format!("skill-{}", &base::text::digest(declared)[..6]),
        name => name.to_owned(),
    }
}
