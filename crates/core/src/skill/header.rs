//! What a `SKILL.md` says about itself, read as people write it, and why the host would refuse it as it stands.

use std::borrow::Cow;

use once_cell::sync::Lazy;
use regex::Regex;
use serde_json::{Map, Value};

use crate::prelude::*;
use crate::text::frontmatter::{self, Document};

pub const MAX_NAME: usize = 64;

/// The keys at which a header that is not valid YAML is cut.
const KEYS: [&str; 24] = [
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
    /// Each is a reason for which the host would drop the file.
    pub repairs: Vec<Text>,
}

/// Reads a skill's file. `fallback` is the name of its folder.
pub fn describe(bytes: &[u8], fallback: &str) -> Header {
    let mut repairs = Vec::new();
    let text = tidy(bytes, &mut repairs);
    let (yaml, body) = frontmatter::split(&text);
    let document = match yaml.and_then(plain_fields) {
        Some(fields) => Document { fields, has_header: true, ..Document::default() },
        None => Document::parse(&text, &KEYS),
    };
    let (declared, description) = (document.text("name"), document.text("description"));
    let is_declared = declared.is_some() || description.is_some();
    repairs.extend(faults(&document, yaml));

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
    frontmatter::edit("", &fields, Some(&format!("\n{}\n", body_of(bytes)))).into_bytes()
}

/// The file's text with `\n` line ends and its header, if it has one, in the place where `frontmatter` finds it.
pub fn text_of(bytes: &[u8]) -> String {
    tidy(bytes, &mut Vec::new()).into_owned()
}

/// The instructions.
pub fn body_of(bytes: &[u8]) -> String {
    frontmatter::split(&text_of(bytes)).1.trim().to_owned()
}

fn tidy<'a>(bytes: &'a [u8], repairs: &mut Vec<Text>) -> Cow<'a, str> {
    static WIDE_COLON: Lazy<Regex> = Lazy::new(|| Regex::new("(?m)^(name|description) *：").expect("a valid pattern"));
    let mut text = match std::str::from_utf8(bytes) {
        Ok(text) => Cow::Borrowed(text.strip_prefix('\u{feff}').unwrap_or(text)),
        Err(_) => {
            repairs.push(text!("The file is not saved as UTF-8.", "文件不是 UTF-8 编码。"));
            Cow::Owned(crate::text::decode(bytes))
        }
    };
    if memchr::memchr(b'\r', text.as_bytes()).is_some() {
        text = text.replace("\r\n", "\n").into();
    }
    let mut mended = Cow::Borrowed(text.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}'));
    if memchr::memchr(b'\r', mended.as_bytes()).is_some() {
        mended = mended.replace('\r', "\n").into();
    }
    if let Some(end) = mended.strip_prefix("---").and_then(|rest| rest.find("\n---")).map(|at| at + 3)
        && mended[..end].contains('：')
        && let Cow::Owned(header) = WIDE_COLON.replace_all(&mended[..end], "$1: ")
    {
        mended = (header + &mended[end..]).into();
    }
    let (Some(yaml), body) = frontmatter::split(&mended) else { return text };
    let fences = mended.len() - yaml.len() - body.len();
    if text.starts_with(&mended[..mended.len() - body.len()]) && fences <= "---\n---\n".len() {
        return text;
    }
    repairs.push(text!(
        "The header has stray spaces, line ends or full-width colons around it or its keys.",
        "文件头周围有多余的空白或换行符，或使用了全角冒号。"
    ));
    mended.into_owned().into()
}

/// The fields of a header that is only `key: plain words` lines, as most are. It spares a scan the YAML parser.
pub(super) fn plain_fields(yaml: &str) -> Option<Map<String, Value>> {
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

fn faults(document: &Document, yaml: Option<&str>) -> Vec<Text> {
    let Some(yaml) = yaml else {
        return vec![text!(
            "The file has no header. Its name comes from its folder, and its description from its first line.",
            "文件没有文件头。名称取自文件夹，描述取自第一行。"
        )];
    };
    let mut faults = Vec::new();
    let keys =
        yaml.lines().filter_map(|line| line.split_once(':')).filter(|(key, _)| document.fields.contains_key(*key));
    if let Some(cause) = &document.yaml_error {
        faults.push(text!("The header is not valid YAML: {cause}", "文件头不是有效的 YAML：{cause}"));
    } else if keys.count() > document.fields.len() {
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
    Some(crate::context::one_line(line.trim().trim_start_matches('#'), 500))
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
        "" => format!("skill-{}", &crate::text::digest(declared)[..6]),
        name => name.to_owned(),
    }
}
