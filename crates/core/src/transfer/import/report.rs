//! An import as people read it, before or after it is made.

use kernel::items::{Ask, Summary};

use super::Bundle;
use super::bundle::{Offer, Step};
use crate::prelude::*;

const MAX_DETAIL_CHARS: usize = 200;

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, TS)]
#[serde(rename_all = "kebab-case")]
#[ts(rename = "MovedOutcome")]
pub enum Outcome {
    #[default]
    Add,
    /// Its name is taken, so it is added under another.
    Rename,
    /// It replaces what this source gave before, which nobody has edited.
    Update,
    /// It is already here.
    Same,
    /// Its name is taken, so it is left out.
    Taken,
    /// It was imported before and has been deleted since. Ticking it brings it back.
    Removed,
    /// It has changed at its source and here too. The copy here stays.
    Edited,
}

impl Outcome {
    pub fn writes(self) -> bool {
        matches!(self, Self::Add | Self::Rename | Self::Update)
    }
}

#[derive(Default, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "MovedItem")]
pub struct Row {
    pub id: String,
    pub source: String,
    pub also_in: Vec<String>,
    #[ts(as = "MovedKind")]
    pub kind: &'static str,
    pub name: Text,
    /// Its name in this toolroom.
    pub saved_as: String,
    pub outcome: Outcome,
    pub starts_off: bool,
    pub detail: String,
    /// What it would run or reach: commands, URLs, variables, headers and scripts.
    pub uses: Vec<String>,
    /// The values that a server needs from the user.
    pub asks: Vec<Ask>,
    /// The id of the bundle that it comes with.
    pub within: Option<String>,
    /// What an update changes.
    pub diff: Option<String>,
    /// What deserves a look. Only a preview has any, and none is no proof of safety.
    pub findings: Vec<super::findings::Finding>,
    /// Those of the report's notes that are about it.
    #[serde(skip)]
    pub notes: Vec<Text>,
}

#[derive(Default, Serialize, TS)]
#[ts(rename = "MovingReport")]
pub struct Report {
    pub items: Vec<Row>,
    pub notes: Vec<Text>,
    pub problems: Vec<Text>,
}

struct MovedKind;

kernel::registered_type!(
    MovedKind,
    "MovedKind",
    KindId::union(KindId::all().filter(|kind| kind.travels())) + r#" | "setup""#
);

impl Report {
    /// The names that were written, and those that were not.
    pub fn names(&self) -> (Vec<String>, Vec<String>) {
        let names = |writes| {
            self.items.iter().filter(|row| row.outcome.writes() == writes).map(|row| row.saved_as.clone()).collect()
        };
        (names(true), names(false))
    }
}

impl Row {
    pub fn of_item(bundle: &Bundle, Offer { id, find, .. }: &Offer, saved_as: String, outcome: Outcome) -> Self {
        let Summary { detail, uses, asks } = find.kind.handler().summary(&saved_as, &find.content, bundle.is_public);
        Self {
            id: id.clone(),
            source: bundle.title.clone(),
            also_in: find.also_in.clone(),
            kind: find.kind.0.key,
            name: Text::verbatim(&find.name),
            saved_as,
            outcome,
            // What a pack brings is off only outside its scene.
            starts_off: find.state == Some(State::Off) && !bundle.is_public,
            detail: detail.chars().take(MAX_DETAIL_CHARS).collect(),
            uses: uses.iter().map(|line| base::text::visible(line)).collect(),
            asks: if outcome.writes() { asks } else { Vec::new() },
            ..Self::default()
        }
    }

    pub fn of_step(bundle: &Bundle, Step { id, name, title, .. }: &Step, outcome: Outcome) -> Self {
        let (id, source, saved_as) = (id.clone(), bundle.title.clone(), name.clone());
        Self { id, source, kind: "setup", name: title.clone(), saved_as, outcome, ..Self::default() }
    }
}
