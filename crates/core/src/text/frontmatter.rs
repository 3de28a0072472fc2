//! Markdown with an optional YAML header, read as people write it and edited without touching other keys.

use serde_json::{Map, Value};

#[derive(Debug, Clone, Default)]
pub struct Document {
    pub fields: Map<String, Value>,
    pub body: String,
    pub has_header: bool,
    /// Why the header is not valid YAML. Its known keys were then read one by one.
    pub yaml_error: Option<String>,
}

impl Document {
    /// `known` names the keys at which a header that is not valid YAML is cut into pieces.
    pub fn parse(text: &str, known: &[&str]) -> Self {
        let (header, body) = split(text);
        let mut document = Self { body: body.to_owned(), has_header: header.is_some(), ..Self::default() };
        let header = header.unwrap_or_default();
        match mapping(header) {
            Ok(fields) => document.fields = fields,
            Err(cause) => {
                document.yaml_error = Some(cause);
                for (key, piece) in pieces(header, |line| key_of(line).filter(|key| known.contains(key))) {
                    let Some(key) = key else { continue };
                    // Only a description is prose, whose own lines may start like a key: `Example: …`.
                    let piece = if key == "description" { piece } else { pieces(piece, key_of)[1].1 };
                    let raw = || Value::from(piece.split_once(':').map_or("", |(_, value)| value.trim()));
                    // A value that is closed by its quote does not run on into the lines after it.
                    let quoted = || mapping(piece.lines().next().filter(|line| line.ends_with('"'))?).ok();
                    let value = mapping(piece).ok().or_else(quoted).and_then(|mut fields| fields.remove(key));
                    document.fields.insert(key.to_owned(), value.unwrap_or_else(raw));
                }
            }
        }
        document
    }

    /// A scalar field as trimmed text, unless it is missing or blank.
    pub fn text(&self, key: &str) -> Option<String> {
        let text = match self.fields.get(key)? {
            Value::String(text) => text.trim().to_owned(),
            scalar @ (Value::Number(_) | Value::Bool(_)) => scalar.to_string(),
            _ => return None,
        };
        (!text.is_empty()).then_some(text)
    }

    /// The `description` field, else the body's first line without its heading marks.
    pub fn description(&self) -> String {
        let mut lines = self.body.lines().map(|line| line.trim().trim_start_matches('#').trim());
        self.text("description").unwrap_or_else(|| lines.find(|line| !line.is_empty()).unwrap_or_default().to_owned())
    }
}

/// The header's text, if there is a header, and the body.
pub fn split(text: &str) -> (Option<&str>, &str) {
    let mut lines = text.split_inclusive('\n');
    let Some(opening) = lines.next().filter(|line| line.trim_end() == "---") else { return (None, text) };
    let mut end = opening.len();
    for line in lines {
        if line.trim_end() == "---" {
            let header = &text[opening.len()..end];
            // Prose between two horizontal rules is part of the body.
            let is_header = header.trim().is_empty() || header.lines().any(|line| key_of(line).is_some());
            return if is_header { (Some(header), &text[end + line.len()..]) } else { (None, text) };
        }
        end += line.len();
    }
    (None, text)
}

/// `text` with the given fields set (`None` removes one) and, if given, a new body. Other lines stay as they are.
pub fn edit(text: &str, changes: &[(&str, Option<Value>)], body: Option<&str>) -> String {
    let (header, old_body) = split(text);
    let header = edit_header(header.unwrap_or_default(), changes);
    let body = body.unwrap_or(old_body);
    // A body that itself looks like a header needs an empty one in front, to be read back as body.
    if header.is_empty() && split(body).0.is_none() { body.to_owned() } else { format!("---\n{header}---\n{body}") }
}

fn edit_header(header: &str, changes: &[(&str, Option<Value>)]) -> String {
    let Ok(mut fields) = mapping(header) else { return edit_lines(header, &Map::new(), changes) };
    let edited = edit_lines(header, &fields, changes);
    for (key, value) in changes {
        match value {
            Some(value) => fields.insert((*key).to_owned(), value.clone()),
            None => fields.shift_remove(*key),
        };
    }
    if mapping(&edited).is_ok_and(|read| read == fields) {
        return edited;
    }
    // Some YAML does not keep each key to lines of its own. It is written afresh, under its comments.
    let comments: String = header.split_inclusive('\n').filter(|line| line.starts_with('#')).collect();
    comments + &serde_yaml::to_string(&fields).ok().filter(|_| !fields.is_empty()).unwrap_or_default()
}

fn edit_lines(header: &str, fields: &Map<String, Value>, changes: &[(&str, Option<Value>)]) -> String {
    // A key of any spelling ends the value before it, where YAML says that it is a key.
    let starts = pieces(header, |line| key_of(line).or(before_colon(line).filter(|key| fields.contains_key(*key))));
    let mut kept: Vec<_> = starts.into_iter().map(|(key, piece)| (key, piece.to_owned())).collect();
    for (key, value) in changes {
        // JSON is YAML, and keeps any value on one line.
        let line = value.as_ref().map(|value| format!("{key}: {value}\n")).unwrap_or_default();
        let first = kept.iter().position(|(other, _)| other == &Some(*key));
        kept.retain(|(other, _)| other != &Some(*key));
        kept.insert(first.unwrap_or(kept.len()), (Some(key), line));
    }
    kept.into_iter().map(|(_, piece)| piece).collect()
}

/// A header's YAML as fields, or why it is not valid.
pub fn mapping(yaml: &str) -> Result<Map<String, Value>, String> {
    // The parser's time grows with the square of the depth of brackets.
    const MAX_BRACKETS: usize = 2000;
    if yaml.matches(['[', '{']).nth(MAX_BRACKETS).is_some() {
        return Err(format!("more than {MAX_BRACKETS} brackets"));
    }
    serde_yaml::from_str::<Option<Map<String, Value>>>(yaml).map(Option::unwrap_or_default).map_err(|e| e.to_string())
}

fn before_colon(line: &str) -> Option<&str> {
    Some(line.split_once(':')?.0.trim_end().trim_matches(['"', '\'']))
}

fn key_of(line: &str) -> Option<&str> {
    let key = before_colon(line)?;
    (key.starts_with(|c: char| c.is_alphabetic() || c == '_')
        && key.chars().all(|c| c.is_alphanumeric() || "_-.".contains(c)))
    .then_some(key)
}

/// Cuts a header before each comment, and each line that starts with a key.
fn pieces<'a>(header: &'a str, key_in: impl Fn(&'a str) -> Option<&'a str>) -> Vec<(Option<&'a str>, &'a str)> {
    let mut starts = vec![(None, 0)];
    let mut offset = 0;
    for line in header.split_inclusive('\n') {
        let key = key_in(line);
        if key.is_some() || line.starts_with('#') {
            starts.push((key, offset));
        }
        offset += line.len();
    }
    let ends = starts.iter().skip(1).map(|(_, start)| *start).chain([header.len()]);
    starts.iter().zip(ends).map(|(&(key, start), end)| (key, &header[start..end])).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_broken_description_loses_no_other_key() {
        let text = "---\ndescription: Use when: asked\ntools: [a, b]\n---\nBody";
        let document = Document::parse(text, &["description", "tools"]);
        assert_eq!(document.description(), "Use when: asked");
        assert_eq!(document.fields["tools"], serde_json::json!(["a", "b"]));
        assert!(document.yaml_error.is_some());
    }

    #[test]
    fn an_edit_of_a_header_that_stays_broken_reads_back_as_given() {
        let edited = edit("---\ndescription: old\nother: a: b\n---\n", &[("description", Some("a: b".into()))], None);
        assert_eq!(Document::parse(&edited, &["description"]).fields["description"], "a: b");
    }

    #[test]
    fn an_edit_keeps_comments_and_unknown_keys() {
        let text = "---\ndescription: >\n  old\n# why\nowner:\n  team: ops\n---\nBody";
        let edited = edit(text, &[("description", Some("a: b".into()))], None);
        assert_eq!(edited, "---\ndescription: \"a: b\"\n# why\nowner:\n  team: ops\n---\nBody");
    }

    #[test]
    fn an_edit_knows_keys_however_they_are_spelled() {
        for other in ["see also: x", "\"owner\": x", "2fa: x", "owner : x"] {
            for key in ["description", "'description'", "description "] {
                let edited =
                    edit(&format!("---\n{key}: old\n{other}\n---\n"), &[("description", Some(1.into()))], None);
                assert_eq!(edited, format!("---\ndescription: 1\n{other}\n---\n"));
            }
        }
    }

    #[test]
    fn an_edit_keeps_every_other_value_where_lines_and_keys_do_not_match() {
        for (header, key, value) in [
            ("description:de: alt\n", "description:de", "alt"),
            ("description: &same old\nsummary: *same\n", "summary", "old"),
            ("note: \"one\ndescription: two\"\n", "note", "one description: two"),
            ("{description: old,\nowner: ops}\n", "owner", "ops"),
        ] {
            let edited = edit(&format!("---\n# why\n{header}---\nBody"), &[("description", Some("new".into()))], None);
            let Document { fields, body, .. } = Document::parse(&edited, &[]);
            assert_eq!(Value::from(fields), serde_json::json!({"description": "new", key: value}), "{edited}");
            assert!(edited.starts_with("---\n# why\n") && body == "Body", "{edited}");
        }
    }

    #[test]
    fn a_broken_unknown_key_does_not_run_into_the_one_before_it() {
        let text = "---\nname: knots\ntriggers: use when: tying\ndescription: Use when: asked\nExample: a\n---\n";
        let document = Document::parse(text, &["name", "description"]);
        assert_eq!(document.fields["name"], "knots");
        assert_eq!(document.description(), "Use when: asked\nExample: a");
    }

    #[test]
    fn a_body_is_never_taken_for_a_header() {
        for body in ["---\nkey: value\n---\nrest", "---\nJust prose\n---\nrest", "plain"] {
            assert_eq!(Document::parse(&edit("", &[], Some(body)), &[]).body, body);
        }
    }
}
