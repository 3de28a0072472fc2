//! A persona's header. It is often not YAML: keys repeat, values hold colons, and people spell keys as they like.
//! So it is cut at its keys, and each piece is read and replaced on its own.

use serde_json::Value;

use crate::text::frontmatter;

/// Every key that ends a description, in the form that [`key_of`] gives.
const KNOWN: &str = "name description provider model reasoningeffort effort output tools toolsdeny disallowedtools \
                     toolsbypreset catalogdepth maxdepth continuable permissionmode maxturns skills mcpservers hooks \
                     color memory background isolation mode permission permissions readonly excludetools";

pub(super) struct Header {
    pieces: Vec<Piece>,
    pub body: String,
    /// It was opened and never closed, so whatever limits it holds cannot be told from the body.
    pub is_unclosed: bool,
}

struct Piece {
    /// Empty for a comment.
    key: String,
    text: String,
}

impl Header {
    pub fn parse(text: &str) -> Self {
        // A file that was pasted from a chat may still be inside its code fence.
        let fenced = text.trim().strip_prefix("```").and_then(|rest| rest.strip_suffix("```")?.split_once('\n'));
        let lines: Vec<_> = fenced.map_or(text, |(_, inner)| inner).trim_start().split_inclusive('\n').collect();
        let is_rule = |line: &&str| line.trim().len() >= 3 && line.trim_end().chars().all(|c| c == '-');
        let inner = if lines.first().is_some_and(is_rule) { &lines[1..] } else { &[] };
        let end = inner.iter().position(is_rule);
        let header = &inner[..end.unwrap_or(inner.len())];
        let has_key = header.iter().any(|line| key_of(line.trim_start()).is_some_and(|key| is_known(&key)));
        match end {
            Some(end) if has_key || frontmatter::split(text).0.is_some() => {
                Self { pieces: cut(header), body: inner[end + 1..].concat(), is_unclosed: false }
            }
            _ => Self { pieces: Vec::new(), body: text.to_owned(), is_unclosed: has_key },
        }
    }

    /// The keys as the file spells them.
    pub fn spelled_keys(&self) -> impl Iterator<Item = &str> {
        self.pieces.iter().filter(|piece| !piece.key.is_empty()).map(|piece| split_key(&piece.text).0.trim())
    }

    /// What follows each use of one of `keys`, unparsed.
    pub fn raw<'a>(&'a self, keys: &'a [&str]) -> impl Iterator<Item = &'a str> {
        let is_wanted = |piece: &&Piece| keys.iter().any(|key| fold(key) == piece.key);
        self.pieces.iter().filter(is_wanted).map(|piece| split_key(&piece.text).1)
    }

    /// A one-word value such as a model's name, unless it is missing or blank.
    pub fn word(&self, keys: &[&str]) -> Option<String> {
        let word = match value(self.raw(keys).last()?) {
            Value::String(text) => text.trim().to_owned(),
            Value::Null => String::new(),
            other => other.to_string(),
        };
        (!word.is_empty()).then_some(word)
    }

    /// The sentences under a key, one to a line. In these, ` #` and `: ` are just text.
    pub fn prose(&self, key: &str) -> String {
        let read = |raw: &str| match value(raw) {
            _ if !raw.trim().contains('\n') && !raw.trim().starts_with(['"', '\'', '[', '-']) => raw.trim().to_owned(),
            Value::String(text) => text.trim().to_owned(),
            Value::Array(items) if key == "output" && items.iter().all(Value::is_string) => {
                items.iter().filter_map(Value::as_str).collect::<Vec<_>>().join("\n")
            }
            _ => raw.trim().to_owned(),
        };
        self.raw(&[key]).map(read).filter(|text| !text.is_empty()).collect::<Vec<_>>().join("\n")
    }

    /// The names under some keys, or `None` if none of the keys is there.
    pub fn names(&self, keys: &[&str]) -> Option<Vec<String>> {
        self.raw(keys).map(|raw| names_in(&value(raw))).reduce(|all, more| [all, more].concat())
    }

    /// Replaces every use of `keys` with one line for the first of them. `None` only removes.
    pub fn set(&mut self, keys: &[&str], value: Option<Value>) {
        let is_replaced = |piece: &Piece| keys.iter().any(|key| fold(key) == piece.key);
        let at = self.pieces.iter().position(is_replaced).unwrap_or(self.pieces.len());
        self.pieces.retain(|piece| !is_replaced(piece));
        if let Some(value) = value {
            // JSON is YAML, and keeps any value on one line.
            self.pieces.insert(at, Piece { key: fold(keys[0]), text: format!("{}: {value}\n", keys[0]) });
        }
    }

    pub fn to_markdown(&self) -> String {
        let header: String = self.pieces.iter().map(|piece| piece.text.as_str()).collect();
        // A body that starts with a rule or a fence needs an empty header in front, to be read back as body.
        if header.is_empty() && !["---", "```"].iter().any(|mark| self.body.trim_start().starts_with(mark)) {
            return self.body.clone();
        }
        format!("---\n{header}---\n{}", self.body)
    }
}

fn cut(lines: &[&str]) -> Vec<Piece> {
    let indent_of = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let indent = lines.iter().filter(|line| !line.trim().is_empty()).map(|line| indent_of(line)).min().unwrap_or(0);
    let is_yaml = frontmatter::mapping(&lines.concat()).is_ok();
    let mut pieces: Vec<Piece> = Vec::new();
    let mut is_in_example = false;
    for line in lines {
        let line = &line[indent.min(indent_of(line))..];
        // A generated description runs on over unindented lines such as `Context: …` and `user: "…"`.
        let is_prose =
            line.starts_with(char::is_uppercase) || line.starts_with("user:") || line.starts_with("assistant:");
        let description = pieces.last().filter(|piece| piece.key == "description" && !is_yaml);
        let runs_on = description.is_some() && (is_prose || is_in_example);
        is_in_example = line.rfind("<example>").max(is_in_example.then_some(0)) > line.rfind("</example>");
        let key = key_of(line).filter(|key| !runs_on || is_known(key));
        match (key.or_else(|| (line.starts_with('#') && indent_of(line) == 0).then(String::new)), pieces.last_mut()) {
            (None, Some(piece)) => piece.text.push_str(line),
            (key, _) => pieces.push(Piece { key: key.unwrap_or_default(), text: line.to_owned() }),
        }
    }
    pieces
}

fn split_key(line: &str) -> (&str, &str) {
    line.split_once([':', '：']).unwrap_or((line, ""))
}

fn key_of(line: &str) -> Option<String> {
    let key = line.split_once([':', '：'])?.0.trim_end().trim_matches(['"', '\'']);
    let is_key = key.starts_with(char::is_alphabetic) && key.chars().all(|c| c.is_alphanumeric() || "_-.".contains(c));
    is_key.then(|| fold(key))
}

pub(super) fn fold(key: &str) -> String {
    key.replace(['-', '_'], "").to_lowercase()
}

fn is_known(key: &str) -> bool {
    KNOWN.split_whitespace().any(|known| known == key)
}

/// As YAML if it is YAML, else as the text itself.
pub(super) fn value(raw: &str) -> Value {
    let parsed = frontmatter::mapping(&format!("value: {raw}"));
    parsed.ok().and_then(|mut fields| fields.remove("value")).unwrap_or_else(|| raw.trim().into())
}

/// The names in a list, or in text that parts them with commas or blanks. Brackets keep `Agent(a, b)` whole.
pub(super) fn names_in(value: &Value) -> Vec<String> {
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
