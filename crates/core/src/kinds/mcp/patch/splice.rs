//! Changes YAML text until it means a given value, touching as few bytes as it can.
//!
//! Each round parses the text afresh and mends the first difference, so the result is proven by the last parse.

use std::ops::Range;

use serde_json::Value;
use similar::{Algorithm, DiffOp, DiffTag, capture_diff_slices};

use super::yaml::{self, Node, Shape, expression, skip_blank};

const MAX_ROUNDS: usize = 2_000;

type Splice = (Range<usize>, String);

/// `None` if the text is laid out in a way that cannot be edited in place.
pub fn rewrite(text: &str, target: &Value) -> Option<String> {
    let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let mut text = text.to_owned();
    for _ in 0..MAX_ROUNDS {
        let (range, new) = match yaml::parse(&text).ok()? {
            Some(root) if root.value() == *target => return Some(text),
            Some(root) => {
                let splice = Text(&text).mend_root(&root, target)?;
                orphaned_alias(&root, &splice.0).unwrap_or(splice)
            }
            None => {
                let gap = if text.is_empty() || text.ends_with('\n') { "" } else { "\n" };
                (text.len()..text.len(), format!("{gap}[]\n"))
            }
        };
        text.get(range.clone())?;
        text.replace_range(range, &new.replace('\n', newline));
    }
    None
}

/// An alias whose anchor is about to go gets its own copy of the value first.
fn orphaned_alias(root: &Node, going: &Range<usize>) -> Option<Splice> {
    root.descendants().into_iter().find_map(|node| match &node.shape {
        Shape::Alias { value, anchor_at } if going.contains(anchor_at) && !going.contains(&node.span.start) => {
            Some((node.span.clone(), inline(value)))
        }
        _ => None,
    })
}

struct Text<'a>(&'a str);

impl Text<'_> {
    fn mend_root(&self, root: &Node, target: &Value) -> Option<Splice> {
        // The stock `[]` gives way to block style, which people can read and add to.
        if let (Shape::Collection { children, .. }, Some([first, ..])) =
            (&root.shape, target.as_array().map(|a| &a[..]))
            && children.is_empty()
            && self.column(root.span.start) == 0
            && !self.0[root.span.clone()].contains('#')
        {
            return Some((root.span.clone(), block_entry(None, first, 0)));
        }
        self.mend(root, target)
    }

    fn mend(&self, node: &Node, target: &Value) -> Option<Splice> {
        let children = node.children();
        match (&node.shape, target) {
            (Shape::Collection { is_map: true, .. }, Value::Object(wanted)) if expression(target).is_none() => {
                let wanted_for = |child: &Node| wanted.get(child.key.as_ref()?);
                let is_new =
                    |(key, _): &(&String, &Value)| children.iter().all(|child| child.key.as_ref() != Some(key));
                if let Some((key, value)) = wanted.iter().find(is_new) {
                    // A variable that gets another name keeps its line, and the comment on it.
                    let has_free_names = matches!(node.key.as_deref(), Some("env" | "headers"));
                    let gone = || children.iter().filter(|child| has_free_names && wanted_for(child).is_none());
                    if let Some(renamed) = gone().find(|child| child.value() == *value).or(gone().next()) {
                        return Some((renamed.head..renamed.lead, format!("{}:", name(key))));
                    }
                    return Some(self.add(node, children.last(), Some(key), value));
                }
                let index = children.iter().position(|child| wanted_for(child) != Some(&child.value()))?;
                match wanted_for(&children[index]) {
                    Some(value) => self.mend(&children[index], value),
                    None => Some(self.remove(node, index)),
                }
            }
            (Shape::Collection { is_map: false, is_flow, .. }, Value::Array(wanted)) => {
                // Items are matched by their values, so that a comment stays with the one that it is about.
                let old: Vec<_> = children.iter().map(|child| sorted(child.value())).collect();
                let new: Vec<_> = wanted.iter().cloned().map(sorted).collect();
                let steps = capture_diff_slices(Algorithm::Myers, &old, &new);
                let (tag, at, to) = steps.iter().map(DiffOp::as_tag_tuple).find(|(tag, ..)| *tag != DiffTag::Equal)?;
                match tag {
                    DiffTag::Delete => Some(self.remove(node, at.start)),
                    DiffTag::Insert if to.start == 0 && !children.is_empty() => Some(self.add_first(node, &wanted[0])),
                    // Each round reads the whole text, so a run of new lines goes in at once.
                    DiffTag::Insert if !is_flow => {
                        let added =
                            wanted[to.clone()].iter().map(|it| self.add(node, children[..to.start].last(), None, it));
                        added.reduce(|(at, all), (_, next)| (at, all + &next))
                    }
                    DiffTag::Insert => Some(self.add(node, children[..to.start].last(), None, &wanted[to.start])),
                    _ => self.mend(&children[at.start], &wanted[to.start]),
                }
            }
            _ => {
                let start = node.span.end - self.0[node.lead..node.span.end].trim_start_matches(' ').len();
                let needs_space = start == node.lead && self.0[..start].ends_with([':', '-']);
                Some((start..node.span.end, format!("{}{}", if needs_space { " " } else { "" }, inline(target))))
            }
        }
    }

    fn add_first(&self, parent: &Node, value: &Value) -> Splice {
        let (head, indent) = (parent.children()[0].head, self.column(parent.children()[0].head));
        let new = match parent.shape {
            Shape::Collection { is_flow: false, .. } => format!("{}\n{:indent$}", block_entry(None, value, indent), ""),
            _ if self.0[head - indent..head].trim().is_empty() => format!("{},\n{:indent$}", inline(value), ""),
            _ => format!("{}, ", inline(value)),
        };
        (head..head, new)
    }

    /// The rest of a line, if that is a comment and at most a comma.
    fn comment_after(&self, end: usize) -> Option<&str> {
        Some(&self.0[end..self.line_end(end)]).filter(|rest| rest.trim_start_matches([' ', ',']).starts_with('#'))
    }

    fn add(&self, parent: &Node, after: Option<&Node>, key: Option<&str>, value: &Value) -> Splice {
        let (at, new) = match (after, &parent.shape) {
            (None, _) => (parent.span.start + 1, inline_entry(key, value)),
            (Some(after), Shape::Collection { is_flow: true, .. }) => {
                let (end, entry, indent) = (after.span.end, inline_entry(key, value), self.column(after.head));
                match self.comment_after(end) {
                    Some(rest) if rest.trim_start().starts_with(',') => {
                        (end + rest.len(), format!("\n{:indent$}{entry},", ""))
                    }
                    Some(rest) => return (end..end + rest.len(), format!(",{rest}\n{:indent$}{entry}", "")),
                    None => (end, format!(", {entry}")),
                }
            }
            (Some(after), _) => {
                let indent = self.column(after.head);
                (self.line_end(after.span.end), format!("\n{:indent$}{}", "", block_entry(key, value, indent)))
            }
        };
        (at..at, new)
    }

    fn remove(&self, parent: &Node, index: usize) -> Splice {
        let Shape::Collection { is_map, is_flow, children } = &parent.shape else { unreachable!("it has children") };
        let (head, end) = (children[index].head, children[index].span.end);
        let range = if *is_flow {
            let next = skip_blank(self.0, end);
            match children[..index].last().map(|previous| previous.span.end) {
                _ if self.0[next..].starts_with(',') => {
                    head..self.0.len() - self.0[next + 1..].trim_start_matches(' ').len()
                }
                Some(previous) if !self.0[previous..head].contains('#') => previous..end,
                _ => head..end,
            }
        } else if children.len() == 1 {
            // A list may stand at its key's own indentation, but `[]` may not.
            let is_flush = parent.key.is_some() && self.column(head) <= self.column(parent.head);
            return (head..end, format!("{}{}", if is_flush { "  " } else { "" }, if *is_map { "{}" } else { "[]" }));
        } else if let Some(rest) = self.comment_after(end).filter(|_| *is_map && children[index].children().is_empty())
        {
            // The comment stays, on a line of its own.
            head..end + rest.len() - rest.trim_start().len()
        } else if self.0[head - self.column(head)..head].trim().is_empty() {
            head - self.column(head)..self.0[end..].find('\n').map_or(self.0.len(), |at| end + at + 1)
        } else {
            head..self.line_end(end)
        };
        (range, String::new())
    }

    fn column(&self, at: usize) -> usize {
        at - self.0[..at].rfind('\n').map_or(0, |newline| newline + 1)
    }

    fn line_end(&self, at: usize) -> usize {
        self.0[at..].find(['\r', '\n']).map_or(self.0.len(), |length| at + length)
    }
}

/// Equal for equal values, whatever the order of their keys.
fn sorted(mut value: Value) -> String {
    value.sort_all_objects();
    value.to_string()
}

/// The whole lines of a list's item in block style, with the comments that stand right above it. A comment at the very
/// top is taken to be about the file.
pub fn lines_of(text: &str, item: &Node) -> Option<(Range<usize>, Range<usize>)> {
    let start = item.head - Text(text).column(item.head);
    if !text[start..].trim_start_matches(' ').starts_with("- ") || !text[start..item.head].trim().is_empty() {
        return None;
    }
    let comments = text[..start].split_inclusive('\n').rev().take_while(|line| line.trim_start().starts_with('#'));
    let above = Some(start - comments.map(str::len).sum::<usize>()).filter(|above| *above > 0).unwrap_or(start);
    Some((above..start, start..Text(text).line_end(item.span.end)))
}

/// The entries of a collection that has any.
fn entries(value: &Value) -> Vec<(Option<&str>, &Value)> {
    match value {
        Value::Array(items) => items.iter().map(|item| (None, item)).collect(),
        Value::Object(map) if expression(value).is_none() => map.iter().map(|(k, v)| (Some(k.as_str()), v)).collect(),
        _ => Vec::new(),
    }
}

/// One entry in block style, for a first line that already stands at `indent`.
fn block_entry(key: Option<&str>, value: &Value, indent: usize) -> String {
    let opening = key.map_or("-".into(), |key| format!("{}:", name(key)));
    let break_and_indent = format!("\n{}", " ".repeat(indent + 2));
    let inner: Vec<_> = entries(value).into_iter().map(|(key, value)| block_entry(key, value, indent + 2)).collect();
    match key {
        _ if inner.is_empty() => format!("{opening} {}", inline(value)),
        Some(_) => format!("{opening}{break_and_indent}{}", inner.join(&break_and_indent)),
        None => format!("{opening} {}", inner.join(&break_and_indent)),
    }
}

fn inline_entry(key: Option<&str>, value: &Value) -> String {
    key.map_or_else(|| inline(value), |key| format!("{}: {}", name(key), inline(value)))
}

fn inline(value: &Value) -> String {
    let inner = || entries(value).into_iter().map(|(k, v)| inline_entry(k, v)).collect::<Vec<_>>().join(", ");
    match (value, expression(value)) {
        (_, Some(source)) => format!("!!js {}", quoted(source)),
        (Value::String(text), _) => quoted(text),
        (Value::Array(_), _) => format!("[{}]", inner()),
        (Value::Object(_), _) => format!("{{{}}}", inner()),
        _ => value.to_string(),
    }
}

fn name(key: &str) -> String {
    let is_word = key.starts_with(|c: char| c.is_ascii_alphabetic())
        && key.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c))
        && !["null", "true", "false"].contains(&key.to_lowercase().as_str());
    if is_word { key.to_owned() } else { quoted(key) }
}

/// JSON's quoting, and an escape for what JSON allows raw but YAML does not.
fn quoted(text: &str) -> String {
    let escape = |c: char| match c {
        '\u{7f}'..='\u{9f}' | '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}' => {
            format!("\\u{:04x}", u32::from(c))
        }
        _ => c.to_string(),
    };
    Value::from(text).to_string().chars().map(escape).collect()
}
