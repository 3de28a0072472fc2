//! Tells JSON, TOML, YAML and command lines apart, and parses each with a way back to line numbers.

use std::cell::LazyCell;

use base::text::Text;
use jsonc_parser::common::Ranged;
use jsonc_parser::{ParseOptions, ast};
use once_cell::sync::Lazy;
use regex::{Captures, Regex};
use serde_json::Value;

use super::{Parsed, command_line, layout};
use crate::kinds::mcp::patch::yaml::{self, Shape, line_at};

type Fault = (usize, Text);

pub fn read(text: &str, lines_before: usize, parsed: &mut Parsed) {
    let is_remark = |line: &&str| line.is_empty() || line.starts_with('#') || line.starts_with("//") || *line == "---";
    let Some(first) = text.lines().map(str::trim).find(|line| !is_remark(line)) else { return };
    let key = first.split([':', '=']).next().unwrap_or_default();
    let is_key = !key.trim().contains(' ') && !first.contains("://")
        || first[key.len()..].starts_with(": ")
        || key.ends_with(' ');
    let is_table =
        first.starts_with('[') && first.trim_start_matches(['[', ' ']).starts_with(|c: char| c.is_alphabetic());
    let is_assignment = first[key.len()..].starts_with('=')
        && !key.trim().contains(' ')
        && (key.ends_with(' ') || key != key.to_uppercase());
    let outcome = if is_table || is_assignment {
        // Web pages turn spaces into no-break ones.
        toml(text, lines_before, parsed).or_else(|_| toml(&text.replace('\u{a0}', " "), lines_before, parsed))
    } else if first.starts_with(['{', '[', '“'])
        || first.starts_with("/*")
        || (first.starts_with(['"', '\'']) && is_quoted_key(first))
    {
        json(text, lines_before, parsed)
    } else if command_line::adds_a_server(text) {
        command_line::read(text, lines_before, parsed);
        Ok(())
    } else if first.starts_with("- ") || (is_key && first[key.len()..].starts_with(':') && !first.contains('\\')) {
        // A JavaScript object has bare keys too, and its comments are not YAML's.
        json(text, lines_before, parsed).or_else(|_| yaml(&with_plain_layout(text), lines_before, parsed))
    } else if let Some(start) = text.find("\n{").or(text.find("\n[mcp_servers")) {
        // A sentence or a file name was copied along with it.
        read(&text[start + 1..], lines_before + line_at(text, start), parsed);
        Ok(())
    } else {
        command_line::read(text, lines_before, parsed);
        Ok(())
    };
    if let Err((line, cause)) = outcome {
        parsed.complain(lines_before + line, cause);
    }
}

/// YAML takes a no-break space for a letter, so one that indents or follows a key or a dash becomes a space.
fn with_plain_layout(text: &str) -> String {
    static LAYOUT: Lazy<Regex> =
        Lazy::new(|| Regex::new(r"(?m)^[ \u{a0}-]*(?:[\w.-]+:[ \u{a0}]+)?").expect("a valid pattern"));
    LAYOUT.replace_all(text, |found: &Captures| found[0].replace('\u{a0}', " ")).into_owned()
}

fn is_quoted_key(line: &str) -> bool {
    line[1..]
        .split_once(&line[..1])
        .is_some_and(|(_, rest)| rest.trim_start().starts_with([':', '：']) || rest.is_empty())
}

pub fn json(text: &str, lines_before: usize, parsed: &mut Parsed) -> Result<(), Fault> {
    // Web pages indent with no-break spaces.
    let plain = |line: &str| " ".repeat(line.len() - line.trim_start().len()) + line.trim_start() + "\n";
    let text: String = text.lines().map(plain).collect();
    // JSON5's escapes would turn `C:\demo\x86` into other text without a word.
    let options =
        ParseOptions { allow_extended_string_escapes: false, allow_non_finite_numbers: false, ..Default::default() };
    let mut furthest: Option<Fault> = None;
    // A fragment lacks its outer braces, and several objects in a row lack their list.
    for candidate in [text.clone(), format!("{{{text}}}"), format!("[{text}]")] {
        match jsonc_parser::parse_to_serde_value::<Value>(&candidate, &options) {
            Ok(value) => {
                let tree =
                    LazyCell::new(|| jsonc_parser::parse_to_ast(&candidate, &Default::default(), &options).ok()?.value);
                let line_of = |path: &[String]| {
                    lines_before + line_at(&candidate, tree.as_ref().map_or(0, |root| offset_in(root, path)))
                };
                layout::read(&value, &line_of, parsed);
                return Ok(());
            }
            Err(error) if furthest.as_ref().is_none_or(|(line, _)| error.line_display() > *line) => {
                let line = error.line_display().min(text.lines().count());
                let advice = json_advice(&error.kind().to_string(), text.lines().nth(line - 1).unwrap_or_default());
                furthest = Some((line, advice));
            }
            Err(_) => {}
        }
    }
    furthest.map_or(Ok(()), Err)
}

fn json_advice(cause: &str, line: &str) -> Text {
    if cause.to_lowercase().contains("escape") || (line.contains('\\') && !line.contains("\\\\")) {
        text!(
            "a backslash must be doubled in JSON. Write C:\\\\Demo or C:/Demo.",
            "JSON 中的反斜杠须写两个。请写成 C:\\\\Demo 或 C:/Demo。"
        )
    } else if line.contains(['“', '”', '，', '：']) {
        text!(
            "JSON needs plain quotes, commas and colons, not “ ” ， ：",
            "JSON 须使用英文的引号、逗号和冒号，而不是 “ ” ， ："
        )
    } else if line.contains("...") {
        text!("remove the \"...\", which stands for text that was left out.", "请删除“...”，它只表示省略的内容。")
    } else {
        text!("this is not valid JSON ({cause}).", "这不是有效的 JSON（{cause}）。")
    }
}

fn offset_in(node: &ast::Value, path: &[String]) -> usize {
    let child = path.first().and_then(|step| match node {
        ast::Value::Object(object) => {
            object.properties.iter().rfind(|field| field.name.as_str() == step).map(|field| &field.value)
        }
        ast::Value::Array(array) => array.elements.get(step.parse::<usize>().ok()?),
        _ => None,
    });
    child.map_or(node.start(), |child| offset_in(child, &path[1..]))
}

fn toml(text: &str, lines_before: usize, parsed: &mut Parsed) -> Result<(), Fault> {
    let value: Value = toml::from_str(text).map_err(|error: toml::de::Error| {
        let (line, cause) = (line_at(text, error.span().map_or(0, |span| span.start)), error.message());
        (line, text!("this is not valid TOML ({cause}).", "这不是有效的 TOML（{cause}）。"))
    })?;
    let tree = LazyCell::new(|| toml::de::DeTable::parse(text));
    let line_of = |path: &[String]| {
        let Ok(root) = &*tree else { return lines_before + 1 };
        let (mut table, mut offset) = (Some(root.get_ref()), 0);
        for step in path {
            let Some((key, value)) = table.and_then(|table| table.iter().find(|(key, _)| key.get_ref() == step)) else {
                break;
            };
            (table, offset) = (value.get_ref().as_table(), key.span().start);
        }
        lines_before + line_at(text, offset)
    };
    layout::read(&value, &line_of, parsed);
    Ok(())
}

fn yaml(text: &str, lines_before: usize, parsed: &mut Parsed) -> Result<(), Fault> {
    let root = yaml::parse(text).map_err(|yaml::SyntaxError { line, cause: Text { en, zh } }| {
        (line, text!("this is not valid YAML ({en}).", "这不是有效的 YAML（{zh}）。"))
    })?;
    if let Some(root) = root {
        let line_of = |path: &[String]| lines_before + line_at(text, root.near(path.iter().map(String::as_str)).head);
        layout::read(&as_meant(&root, text), &line_of, parsed);
    }
    Ok(())
}

/// Other programs' YAML has merge keys, and there a version such as `3.10` is no number to be shortened.
fn as_meant(node: &yaml::Node, text: &str) -> Value {
    let children = node.children().iter().map(|child| (child.key.clone().unwrap_or_default(), as_meant(child, text)));
    match &node.shape {
        Shape::Scalar(Value::Number(number)) if number.to_string() != text[node.span.clone()] => {
            text[node.span.clone()].into()
        }
        Shape::Collection { is_map: false, .. } => children.map(|(_, item)| item).collect(),
        Shape::Collection { .. } => {
            let mut map: serde_json::Map<_, _> = children.collect();
            let shared = map.shift_remove("<<").unwrap_or_default();
            let sources = shared.as_array().map_or(std::slice::from_ref(&shared), Vec::as_slice);
            for (key, value) in sources.iter().filter_map(Value::as_object).flatten() {
                map.entry(key).or_insert(value.clone());
            }
            map.into()
        }
        _ => node.value(),
    }
}
