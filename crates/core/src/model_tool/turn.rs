//! One call of a tool: its checked arguments, and the few things that every tool does with them.

use serde_json::{Map, Value, json};

use super::tool::Tool;
use super::{consent, refusal};
use crate::Caller;
use crate::context::{Audience, one_line};
use crate::prelude::*;
use crate::scope::{Reason, inventory};

const PAGE: usize = 50;
const NAMES_IN_AN_ERROR: usize = 30;

pub(super) struct Turn<'a> {
    pub call: &'a Call<'a>,
    pub caller: Caller,
    pub session: &'a str,
    pub tool: &'static Tool,
    pub args: Map<String, Value>,
}

impl Turn<'_> {
    /// Empty if it was left out.
    pub fn text(&self, name: &str) -> &str {
        self.args.get(name).and_then(Value::as_str).unwrap_or_default().trim()
    }

    /// A parameter that this action cannot do without.
    pub fn need(&self, name: &str) -> Result<&str> {
        let text = Some(self.text(name)).filter(|text| !text.is_empty());
        text.ok_or_else(|| self.tool.misuse(&format!("`{name}` is required for this")))
    }

    pub fn flag(&self, name: &str) -> Option<bool> {
        self.args.get(name).and_then(Value::as_bool)
    }

    pub fn names(&self, name: &str) -> Option<Vec<&str>> {
        Some(self.args.get(name)?.as_array()?.iter().filter_map(Value::as_str).collect())
    }

    /// `base`, plus each given parameter under the name that the operation has for it.
    pub fn passing(&self, mut base: Value, names: &[(&str, &str)]) -> Value {
        for (param, field) in names {
            if let Some(value) = self.args.get(*param) {
                base[field] = value.clone();
            }
        }
        base
    }

    /// The conversation's current layer.
    pub fn here(&self) -> Value {
        json!({"chat": self.session})
    }

    /// The layer that a change goes to. A subagent has none of its own, and must not change its parent's.
    pub fn target(&self) -> Result<Value> {
        if self.look(|audience| Ok(audience.depth() > 0))? {
            return Err(consent::nobody_to_ask());
        }
        Ok(if self.text("scope") == "global" { json!("global") } else { self.here() })
    }

    pub fn look<T>(&self, work: impl FnOnce(&Audience) -> Result<T>) -> Result<T> {
        self.call.read(|view| work(&Audience::load(view, self.session)?))
    }

    /// Runs an operation as the model, so that its locks and its confirmation apply.
    pub fn op(&self, name: &str, args: Value) -> Result<Value> {
        self.call.run_as(&self.caller, name, args)
    }

    pub fn rows(&self, name: &str, args: Value) -> Result<Vec<Value>> {
        Ok(serde_json::from_value(self.op(name, args)?["items"].take())?)
    }

    /// Makes a change, and returns its receipt.
    pub fn change(&self, name: &str, args: Value) -> Result<String> {
        Ok(format!("{}.", field(&self.op(name, args)?, "summary").trim_end_matches('.')))
    }

    pub fn require(&self, noun: &str, name: &str, known: impl IntoIterator<Item = impl AsRef<str>>) -> Result<()> {
        let known: Vec<_> = known.into_iter().collect();
        let mut names: Vec<_> = known.iter().map(AsRef::as_ref).collect();
        if names.contains(&name) {
            return Ok(());
        }
        let name = one_line(name, 80);
        names.sort_by_cached_key(|other| {
            -(similar::TextDiff::from_chars(name.as_str(), *other).ratio() * 1000.0) as i32
        });
        names.truncate(NAMES_IN_AN_ERROR);
        let next =
            if names.is_empty() { "There are none yet.".into() } else { format!("Use one of: {}.", names.join(", ")) };
        Err(refusal("item.missing", format!("There is no {noun} \"{name}\". {next}")))
    }

    /// How an item stands in this conversation, if it exists.
    pub fn decision(&self, kind: Kind, noun: &str, id: &str) -> Result<Decision> {
        let mut items = self.look(|audience| inventory::items(audience.view, &audience.resolver, kind))?;
        self.require(noun, id, items.iter().map(|item| &item.id))?;
        items.retain(|item| item.id == id);
        Ok(items.swap_remove(0).decision)
    }

    /// Switches items in the target layer.
    pub fn switch(&self, kind: Kind, ids: &[impl AsRef<str>], on: bool) -> Result<String> {
        let (layer, ids) = (self.target()?, ids.iter().map(AsRef::as_ref).collect::<Vec<_>>());
        let decisions = || self.look(|it| inventory::decide_each(it.view, &it.resolver, kind, &ids));
        if on && let Some((id, _)) = decisions()?.iter().find(|(_, now)| now.reason == Reason::Block) {
            let why = format!("The user has turned {id} off everywhere. Only they can lift that, in the Tools panel.");
            return Err(refusal("switch.blocked", why));
        }
        let args = json!({"layer": layer, "kind": kind, "ids": ids, "state": if on { "on" } else { "off" }});
        let receipt = self.change("switch.set", args)?;
        let decided = decisions().unwrap_or_default();
        let is_overruled = decided.iter().any(|(_, now)| (now.state == State::On) != on);
        Ok(if is_overruled {
            receipt + " This conversation has a setting of its own, which still holds here."
        } else {
            receipt
        })
    }

    /// One page of a list.
    pub fn page(&self, nouns: &str, lines: Vec<String>) -> String {
        self.page_of(PAGE, nouns, lines)
    }

    pub fn page_of(&self, size: usize, nouns: &str, lines: Vec<String>) -> String {
        let offset = self.args.get("offset").and_then(Value::as_u64).unwrap_or(0) as usize;
        let (total, end) = (lines.len(), offset.saturating_add(size).min(lines.len()));
        match lines.get(offset..end).unwrap_or_default() {
            [] if total == 0 => format!("No {nouns}."),
            [] => format!("There are only {total}. Use a smaller offset."),
            shown if end < total => {
                format!("{}\n{} more: call again with offset {end}.", shown.join("\n"), total - end)
            }
            shown => shown.join("\n"),
        }
    }

    pub fn listing(&self, nouns: &str, rows: &[Value], key: &str) -> String {
        self.listing_of(nouns, rows, key, |row| entry(field(row, key), field(row, "description")))
    }

    /// A page of rows that have a `state`. Those that are off show only if asked for, and then only by name.
    pub fn listing_of(&self, nouns: &str, rows: &[Value], key: &str, line: impl Fn(&Value) -> String) -> String {
        let wants_all = self.flag("all") == Some(true);
        let (off, on): (Vec<_>, Vec<_>) = rows.iter().partition(|row| row["state"] == "off");
        let mut lines: Vec<_> = on.into_iter().map(line).collect();
        lines.extend(off.iter().filter(|_| wants_all).map(|row| format!("- {} (off)", field(row, key))));
        let page = self.page(&if wants_all { nouns.to_owned() } else { format!("{nouns} are on here") }, lines);
        if wants_all || off.is_empty() {
            page
        } else {
            format!("{page}\n{} off: pass all: true to name them.", off.len())
        }
    }

    /// How to reach another of our tools, which the model may lack.
    pub fn way_to(&self, tool: &str) -> Result<String> {
        self.look(|audience| {
            Ok(match [tool, super::FINDER].map(|name| super::is_offered(audience, name)) {
                [true, _] => format!("use {tool}"),
                [false, true] => format!("enable {tool} with {}", super::FINDER),
                [false, false] => "ask the user to do so in the Tools panel".into(),
            })
        })
    }
}

pub(super) fn field<'a>(row: &'a Value, key: &str) -> &'a str {
    row[key].as_str().unwrap_or_default()
}

pub(super) fn entry(name: &str, description: &str) -> String {
    match one_line(description, 300).as_str() {
        "" => format!("- {name}"),
        line => format!("- {name}: {line}"),
    }
}
