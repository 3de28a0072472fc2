//! One call of a tool: its checked arguments, and the few things that every tool does with them.

use kernel::guards::consent::nobody_to_ask;
use kernel::layers::Reason;
use kernel::operations::layers::{SwitchSet, SwitchTo, set_switch};
use kernel::ops::Handler;

use super::card::Card;
use super::tool::Tool;
use super::{consent, refusal};
use crate::kinds::own_tools::{FINDER, is_offered};
use crate::prelude::*;

const PAGE: usize = 50;
const NAMES_IN_AN_ERROR: usize = 30;

pub struct Turn<'a> {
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

    /// As it was written, which may be empty.
    pub fn given(&self, name: &str) -> Option<String> {
        self.args.get(name).and_then(Value::as_str).map(str::to_owned)
    }

    pub fn filled(&self, name: &str) -> Option<String> {
        self.need(name).ok().map(str::to_owned)
    }

    /// The given parameters, under the names that a record has for them.
    pub fn fields(&self, names: &[(&str, &str)]) -> Map<String, Value> {
        names.iter().filter_map(|(param, field)| Some((field.to_string(), self.args.get(*param)?.clone()))).collect()
    }

    /// A parameter that this action cannot do without.
    pub fn need(&self, name: &str) -> Result<&str> {
        let text = Some(self.text(name)).filter(|text| !text.is_empty());
        text.ok_or_else(|| self.tool.misuse(&format!("`{name}` is required for this")))
    }

    pub fn flag(&self, name: &str) -> Option<bool> {
        self.args.get(name).and_then(Value::as_bool)
    }

    /// Whether a flag was given as true.
    pub fn is_set(&self, name: &str) -> bool {
        self.flag(name) == Some(true)
    }

    pub fn count(&self, name: &str) -> Option<usize> {
        self.args.get(name).and_then(Value::as_u64).map(|count| count as usize)
    }

    pub fn names(&self, name: &str) -> Option<Vec<String>> {
        Some(self.args.get(name)?.as_array()?.iter().filter_map(Value::as_str).map(str::to_owned).collect())
    }

    /// The conversation's current layer.
    pub fn here(&self) -> Option<LayerRef> {
        Some(LayerRef::chat(self.session))
    }

    pub fn is_global(&self) -> bool {
        self.text("scope") == "global"
    }

    /// The layer that a change goes to. A subagent has none of its own, and must not change its parent's.
    pub fn target(&self) -> Result<LayerRef> {
        if self.look(|audience| Ok(audience.depth() > 0))? {
            return Err(nobody_to_ask());
        }
        Ok(if self.is_global() { LayerRef::default() } else { LayerRef::chat(self.session) })
    }

    pub fn look<T>(&self, work: impl FnOnce(&Audience) -> Result<T>) -> Result<T> {
        self.call.read(|view| work(&Audience::load(view, self.session)?))
    }

    /// Runs an operation that never asks.
    pub fn op<A, R, Way>(&self, handler: impl Handler<A, R, Way>, args: A) -> Result<R> {
        self.call.run_as(&self.caller, handler, args)
    }

    /// Runs an operation as the model, so that its locks and its confirmation apply.
    pub fn ask<A: Clone + Serialize, R, Way>(
        &self,
        handler: impl Handler<A, R, Way>,
        args: A,
        card: Card,
    ) -> Result<R> {
        consent::run(self.call, &self.caller, handler, args, &card)
    }

    /// Makes a change, and returns its receipt.
    pub fn change<A: Clone + Serialize, Way>(
        &self,
        handler: impl Handler<A, Receipt, Way>,
        args: A,
        card: Card,
    ) -> Result<String> {
        self.ask(handler, args, card).map(sentence)
    }

    pub fn require(&self, noun: &str, name: &str, known: impl IntoIterator<Item = impl AsRef<str>>) -> Result<()> {
        let known: Vec<_> = known.into_iter().collect();
        let mut names: Vec<_> = known.iter().map(AsRef::as_ref).collect();
        if names.contains(&name) {
            return Ok(());
        }
        let name = one_line(name, 80);
        names.sort_by_cached_key(|other| -(strsim::normalized_damerau_levenshtein(&name, other) * 1000.0) as i32);
        names.truncate(NAMES_IN_AN_ERROR);
        let next =
            if names.is_empty() { "There are none yet.".into() } else { format!("Use one of: {}.", names.join(", ")) };
        Err(refusal(Code::ItemMissing, format!("There is no {noun} \"{name}\". {next}")))
    }

    /// Refuses an item that this conversation does not have, on or off.
    pub fn require_item(&self, kind: KindId, id: &str) -> Result<()> {
        let items = self.look(|audience| kind.handler().items(audience.view, &audience.resolver))?;
        self.require(kind.noun[0], id, items.iter().map(|item| &item.id))
    }

    /// Switches items in the target layer.
    pub fn switch(&self, kind: KindId, ids: &[impl AsRef<str>], on: bool) -> Result<String> {
        let (layer, ids) = (self.target()?, ids.iter().map(|id| id.as_ref().to_owned()).collect::<Vec<_>>());
        let decisions = || self.look(|it| inventory::decide_each(it.view, &it.resolver, kind, &ids));
        if on && let Some((id, _)) = decisions()?.iter().find(|(_, now)| now.reason == Reason::Block) {
            let why = format!("The user has blocked {id}. Only they can lift that, in the Tools panel.");
            return Err(refusal(Code::SwitchBlocked, why));
        }
        let ([en, zh], names) = (kind.noun, ids.join(", "));
        let (state, headline) = if on {
            (SwitchTo::On, text!("Turn on {en} {names}", "开启{zh} {names}"))
        } else {
            (SwitchTo::Off, text!("Turn off {en} {names}", "关闭{zh} {names}"))
        };
        let card = Card { details: Some(String::new()), ..Card::new(headline).within(&layer) };
        let receipt = self.change(set_switch, SwitchSet { layer: Some(layer), kind, ids: ids.clone(), state }, card)?;
        let decided = decisions().unwrap_or_default();
        let is_overruled = decided.iter().any(|(_, now)| (now.state != State::Off) != on);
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
        let offset = self.count("offset").unwrap_or(0);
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

    /// A page of items, each by its name, its state and its line. Those that are off show only if asked for,
    /// and then only by name.
    pub fn listing(&self, nouns: &str, rows: impl IntoIterator<Item = (String, State, String)>) -> String {
        let wants_all = self.is_set("all");
        let (off, on): (Vec<_>, Vec<_>) = rows.into_iter().partition(|(_, state, _)| *state == State::Off);
        let mut lines: Vec<_> = on.into_iter().map(|(.., line)| line).collect();
        lines.extend(off.iter().filter(|_| wants_all).map(|(name, ..)| format!("- {name} (off)")));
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
            Ok(match [tool, FINDER].map(|name| is_offered(audience, name)) {
                [true, _] => format!("use {tool}"),
                [false, true] => format!("enable {tool} with {FINDER}"),
                [false, false] => "ask the user to do so in the Tools panel".into(),
            })
        })
    }
}

pub fn entry(name: &str, description: &str) -> String {
    match one_line(description, 300).as_str() {
        "" => format!("- {name}"),
        line => format!("- {name}: {line}"),
    }
}

pub fn sentence(receipt: Receipt) -> String {
    format!("{}.", receipt.summary.en.trim_end_matches('.'))
}

/// A row of [`Turn::listing`].
pub fn described(name: String, state: State, description: &str) -> (String, State, String) {
    let line = entry(&name, description);
    (name, state, line)
}

/// The word by which a state or a status is sent.
pub fn word(value: impl Serialize) -> String {
    json!(value).as_str().unwrap_or_default().to_owned()
}
