//! Markdown with an optional header, read as people write it and edited without touching other keys.
//!
//! A header is often not YAML: keys repeat, values hold colons, and people spell keys as they like. So it is cut at its
//! keys, and each piece can be read and replaced on its own. Keys match whatever their case, `-` and `_`.

#[cfg(test)]
mod tests;
mod yaml;

use serde_json::{Map, Value};
pub use yaml::{mapping, names_in, plain_fields, value};

/// The keys that mean something in a kind of file. They tell a header from prose, and end a description that runs on.
pub type Keys = &'static [&'static str];

#[derive(Debug, Clone, Default)]
pub struct Document {
    /// By the keys as they are spelled.
    pub fields: Map<String, Value>,
    pub body: String,
    pub has_header: bool,
    /// It was opened and never closed, so whatever it holds cannot be told from the body.
    pub is_unclosed: bool,
    /// A strict reader would not find the header: it has stray blanks, rules or a code fence around it.
    pub is_untidy: bool,
    /// Why the header is not valid YAML. Its keys were then read one by one.
    pub yaml_error: Option<String>,
    known: Keys,
    /// The lines of each key, and comments, which have an empty one.
    pieces: Vec<(String, String)>,
}

impl Document {
    pub fn parse(text: &str, known: Keys) -> Self {
        let (document, body) = Self::head(text, known);
        Self { body: body.to_owned(), ..document }
    }

    /// The header alone, and the body that it leaves uncopied.
    pub fn head(text: &str, known: Keys) -> (Self, &str) {
        // A file that was pasted from a chat may still be inside its code fence.
        let start = text.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
        let fenced = start.strip_prefix("```").and_then(|rest| rest.trim_end().strip_suffix("```")?.split_once('\n'));
        let inner = fenced.map_or(start, |(_, inner)| inner.trim_start());
        let is_rule = |line: &&str| line.trim_end().len() >= 3 && line.trim_end().bytes().all(|byte| byte == b'-');
        let mut lines = inner.split_inclusive('\n');
        let blank = Self { known, ..Self::default() };
        let Some(opening) = lines.next().filter(is_rule) else { return (blank, text) };
        let length = lines.by_ref().take_while(|line| !is_rule(line)).map(str::len).sum();
        let (header, rest) = inner[opening.len()..].split_at(length);
        let (closing, body) = rest.split_at(rest.find('\n').map_or(rest.len(), |at| at + 1));
        let has_known = || header.lines().filter_map(|line| key_of(line.trim_start())).any(|key| is_among(key, known));
        // Prose between two horizontal rules is part of the body.
        let is_exact = std::ptr::eq(inner, text) && [opening, closing].iter().all(|rule| rule.trim_end() == "---");
        let has_key =
            header.trim().is_empty() || header.lines().any(|line| line.contains(':') && key_of(line).is_some());
        if closing.is_empty() || !(is_exact && has_key || has_known()) {
            return (Self { is_unclosed: has_known(), ..blank }, text);
        }
        let (fields, yaml_error) = mapping(header).map_or_else(|cause| (Map::new(), Some(cause)), |it| (it, None));
        let is_untidy = !is_exact || opening.len() + closing.len() > "---\n---\n".len();
        let mut document = Self { fields, yaml_error, is_untidy, has_header: true, ..blank };
        document.cut(header);
        (document, body)
    }

    fn cut(&mut self, header: &str) {
        let indent_of = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
        let indent = header.lines().filter(|line| !line.trim().is_empty()).map(indent_of).min().unwrap_or(0);
        let mut is_in_example = false;
        for line in header.split_inclusive('\n').map(|line| &line[indent.min(indent_of(line))..]) {
            // A generated description runs on over unindented lines such as `Context: …` and `user: "…"`.
            let is_prose = line.starts_with(char::is_uppercase) || ["user", "assistant"].contains(&split_key(line).0);
            let is_described = self.pieces.last().is_some_and(|(key, _)| is_among(key, &["description"]));
            let runs_on = self.yaml_error.is_some() && is_described && (is_prose || is_in_example);
            is_in_example = line.rfind("<example>").max(is_in_example.then_some(0)) > line.rfind("</example>");
            let by_yaml = || Some(split_key(line).0).filter(|key| self.fields.contains_key(*key));
            let key = key_of(line).or_else(by_yaml).filter(|key| !runs_on || is_among(key, self.known));
            match (key.or(line.starts_with('#').then_some("")), self.pieces.last_mut()) {
                (None, Some((_, piece))) => piece.push_str(line),
                (key, _) => self.pieces.push((key.unwrap_or_default().to_owned(), line.to_owned())),
            }
        }
        if self.yaml_error.is_some() {
            let keyed = self.pieces.iter().filter(|(key, _)| !key.is_empty());
            self.fields = keyed.map(|(key, piece)| (key.clone(), value(split_key(piece).1))).collect();
        }
    }

    /// The keys as the file spells them.
    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.pieces.iter().map(|(key, _)| key.as_str()).filter(|key| !key.is_empty())
    }

    /// What follows each use of one of `keys`, unparsed.
    pub fn raw<'a>(&'a self, keys: &'a [&str]) -> impl Iterator<Item = &'a str> {
        self.pieces.iter().filter(|(key, _)| is_among(key, keys)).map(|(_, piece)| split_key(piece).1)
    }

    /// The field of exactly this key as trimmed text, unless it is missing, blank or no scalar.
    pub fn text(&self, key: &str) -> Option<String> {
        as_text(self.fields.get(key).filter(|value| !value.is_array() && !value.is_object())?)
    }

    /// A one-word value such as a model's name, unless it is missing or blank.
    pub fn word(&self, keys: &[&str]) -> Option<String> {
        as_text(&value(self.raw(keys).last()?))
    }

    /// The sentences under a key, one to a line. In these, ` #` and `: ` are just text.
    pub fn prose(&self, key: &str) -> String {
        let is_plain = |raw: &str| !raw.trim().contains('\n') && !raw.trim().starts_with(['"', '\'', '[', '-']);
        let read = |raw: &str| match if is_plain(raw) { Value::Null } else { value(raw) } {
            Value::String(text) => text.trim().to_owned(),
            Value::Array(items) if key != "description" && items.iter().all(Value::is_string) => {
                items.iter().filter_map(Value::as_str).collect::<Vec<_>>().join("\n")
            }
            _ => raw.trim().to_owned(),
        };
        let sentences = self.raw(&[key]).map(read).filter(|text| !text.is_empty()).collect::<Vec<_>>().join("\n");
        if sentences.is_empty() { self.text(key).unwrap_or_default() } else { sentences }
    }

    /// The names under some keys, or `None` if none of the keys is there.
    pub fn names(&self, keys: &[&str]) -> Option<Vec<String>> {
        self.raw(keys).map(|raw| names_in(&value(raw))).reduce(|all, more| [all, more].concat())
    }

    /// The description, else the body's first line without its heading marks.
    pub fn description(&self) -> String {
        let mut lines = self.body.lines().map(|line| line.trim().trim_start_matches('#').trim());
        let own = Some(self.prose("description")).filter(|text| !text.is_empty());
        own.unwrap_or_else(|| lines.find(|line| !line.is_empty()).unwrap_or_default().to_owned())
    }

    /// Replaces every use of `keys` with one line for the first of them. `None` only removes.
    pub fn set(&mut self, keys: &[&str], value: Option<Value>) {
        let at = self.pieces.iter().position(|(key, _)| is_among(key, keys)).unwrap_or(self.pieces.len());
        self.pieces.retain(|(key, _)| !is_among(key, keys));
        self.fields.retain(|key, _| !is_among(key, keys));
        if let Some(value) = value {
            // JSON is YAML, and keeps any value on one line.
            self.pieces.insert(at, (keys[0].to_owned(), format!("{}: {value}\n", keys[0])));
            self.fields.insert(keys[0].to_owned(), value);
        }
    }

    pub fn to_markdown(&self) -> String {
        let mut header: String = self.pieces.iter().map(|(_, piece)| piece.as_str()).collect();
        if self.yaml_error.is_none() && mapping(&header).as_ref() != Ok(&self.fields) {
            // Some YAML does not keep each key to lines of its own. It is written afresh, under its comments.
            header = header.split_inclusive('\n').filter(|line| line.starts_with('#')).collect();
            header.extend(serde_yaml::to_string(&self.fields).ok().filter(|_| !self.fields.is_empty()));
        }
        // A body that itself looks like a header needs an empty one in front, to be read back as body.
        let Self { has_header, is_unclosed, .. } = Self::head(&self.body, self.known).0;
        let is_plain = header.is_empty() && !has_header && !is_unclosed;
        if is_plain { self.body.clone() } else { format!("---\n{header}---\n{}", self.body) }
    }
}

/// `text` with the given fields set (`None` removes one) and, if given, a new body. Other lines stay as they are.
pub fn edit(text: &str, known: Keys, changes: &[(&str, Option<Value>)], body: Option<&str>) -> String {
    let mut document = Document::parse(text, known);
    changes.iter().for_each(|(key, value)| document.set(&[key], value.clone()));
    document.body = body.map_or(document.body, str::to_owned);
    document.to_markdown()
}

pub fn is_among(key: &str, keys: &[&str]) -> bool {
    let letters = |key| str::chars(key).filter(|c| !matches!(c, '-' | '_')).flat_map(char::to_lowercase);
    keys.iter().any(|other| *other == key || letters(other).eq(letters(key)))
}

fn as_text(value: &Value) -> Option<String> {
    let text = value.as_str().map_or_else(|| value.to_string(), |text| text.trim().to_owned());
    (!text.is_empty() && !value.is_null()).then_some(text)
}

fn split_key(line: &str) -> (&str, &str) {
    let (key, raw) = line.split_once([':', '：']).unwrap_or_default();
    (key.trim_end().trim_matches(['"', '\'']), raw)
}

fn key_of(line: &str) -> Option<&str> {
    let is_key = |key: &&str| {
        key.starts_with(|c: char| c.is_alphabetic() || c == '_')
            && key.chars().all(|c| c.is_alphanumeric() || "_-.".contains(c))
    };
    Some(split_key(line).0).filter(is_key)
}
