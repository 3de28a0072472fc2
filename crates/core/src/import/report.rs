//! A plan as people read it, before or after the import.

use std::collections::BTreeMap;

use super::plan::{self, Placement, Plan};
use super::{Bundle, Content, ItemKind, library};
use crate::mcp::{Definition, Draft, ServerAsk, ServerPreview};
use crate::prelude::*;
use crate::scene::Scene;
use crate::scope::Opinion;
use crate::text::decode;
use crate::text::frontmatter::Document;

const MAX_DETAIL_CHARS: usize = 200;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, TS)]
#[serde(rename_all = "kebab-case")]
#[ts(rename = "MovedOutcome")]
pub(crate) enum Outcome {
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
}

impl Outcome {
    pub fn writes(self) -> bool {
        matches!(self, Self::Add | Self::Rename | Self::Update)
    }
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "MovedItem")]
pub(crate) struct Row {
    pub id: String,
    source: String,
    also_in: Vec<String>,
    pub kind: ItemKind,
    name: Text,
    /// Its name in this toolroom.
    pub saved_as: String,
    pub outcome: Outcome,
    starts_off: bool,
    detail: String,
    /// What it would run or reach: commands, URLs, variables, headers and scripts.
    uses: Vec<String>,
    /// The values that a server needs from the user.
    asks: Vec<ServerAsk>,
}

#[derive(Default, Serialize, TS)]
#[ts(rename = "MovingReport")]
pub(crate) struct Report {
    pub items: Vec<Row>,
    pub notes: Vec<Text>,
    pub problems: Vec<Text>,
}

/// What importing everything would do.
pub(crate) fn preview(view: &View, bundles: &[Bundle]) -> Result<Report> {
    Ok(Report::of(&plan::plan(view, bundles, None)?))
}

impl Report {
    pub(super) fn of(plans: &[Plan]) -> Self {
        let mut report = Self::default();
        for Plan { bundle, placements, problems, .. } in plans {
            let shown = placements.iter().filter(|placement| placement.is_ticked);
            report.items.extend(shown.map(|placement| row(bundle, placement)));
            for Placement { item, .. } in placements.iter().filter(|placement| placement.is_written()) {
                report.problems.extend(item.left_out.iter().map(|cause| plan::about(&item.name, cause.clone())));
            }
            report.notes.extend(bundle.notes.iter().cloned());
            report.problems.extend(bundle.problems.iter().chain(problems).cloned());
        }
        report
    }
}

fn row(bundle: &Bundle, placement: &Placement) -> Row {
    let Placement { id, item, name, outcome, .. } = placement;
    let described = |bytes: &[u8]| Document::parse(&decode(bytes), &["name", "description"]).description();
    let (detail, uses) = match &item.content {
        Content::Server(draft) => (draft.note.clone(), reach(draft, bundle.is_public)),
        Content::Skill(files) => {
            let main = files.iter().find(|file| library::is_skill_file(&file.path));
            let detail = main.map(|main| crate::skill::describe(&main.bytes, name).description).unwrap_or_default();
            let scripts = files.iter().filter(|file| file.executable || file.path.starts_with("scripts/"));
            (detail, scripts.map(|file| file.path.clone()).collect())
        }
        Content::Persona(text) => {
            let persona = crate::subagent::parse_foreign(&format!("{name}.md"), &decode(text));
            (persona.map(|persona| persona.description).unwrap_or_default(), Vec::new())
        }
        Content::Preset(files) | Content::QuickPrompt(files) => {
            let main = files.iter().find(|file| file.path.ends_with(".md"));
            (main.map(|main| described(&main.bytes)).unwrap_or_default(), Vec::new())
        }
        Content::Memory { text, .. } => (described(text), Vec::new()),
        Content::Cli(cli) => (cli.note.clone(), vec![cli.command.clone()]),
        Content::Scene(scene) if bundle.is_public => (scene.description.clone(), turned_on(scene)),
        Content::Scene(scene) => (scene.description.clone(), Vec::new()),
        Content::Setup { .. } => Default::default(),
    };
    Row {
        id: id.clone(),
        source: bundle.title.clone(),
        also_in: item.also_in.clone(),
        kind: item.content.kind(),
        name: match &item.content {
            Content::Setup { title, .. } => title.clone(),
            _ => Text::verbatim(&item.name),
        },
        saved_as: name.clone(),
        outcome: *outcome,
        // What a pack brings is off only outside its scene.
        starts_off: item.state == Some(State::Off) && !bundle.is_public,
        detail: detail.chars().take(MAX_DETAIL_CHARS).collect(),
        uses: uses.iter().map(|line| visible(line)).collect(),
        asks: match &item.content {
            Content::Server(draft) if outcome.writes() => {
                // A variable is looked up when the server starts.
                draft.asks().into_iter().filter(|ask| ask.required || !ask.key.contains('{')).collect()
            }
            _ => Vec::new(),
        },
    }
}

/// Somebody else's scene may also turn on things that are already here.
fn turned_on(scene: &Scene) -> Vec<String> {
    let opinions = scene.opinions();
    let line = |(kind, states): (&Kind, &BTreeMap<String, Opinion>)| {
        let on = states.iter().filter(|(_, opinion)| **opinion != Opinion::Is(State::Off));
        let on = on.map(|(id, _)| id.as_str()).collect::<Vec<_>>().join(", ");
        Some(format!("{}: {on}", serde_json::to_value(kind).ok()?.as_str().filter(|_| !on.is_empty())?))
    };
    opinions.states.iter().filter_map(line).chain(scene.preset.iter().map(|name| format!("preset: {name}"))).collect()
}

fn reach(draft: &Draft, is_public: bool) -> Vec<String> {
    let mut shown = draft.definition.clone();
    if !is_public {
        let ServerPreview { command, args, url, .. } = draft.preview();
        let [command, url] = [command, url].map(Option::unwrap_or_default);
        shown = Definition { command, args: args.unwrap_or_default(), url, ..shown.split().0 };
    }
    let quoted = |word: &String| match word.is_empty() || word.contains([' ', '"']) {
        true => format!("\"{}\"", word.replace('"', "\\\"")),
        false => word.clone(),
    };
    let words = [&shown.command].into_iter().filter(|command| !command.is_empty()).chain(&shown.args);
    let mut lines = vec![words.map(quoted).collect::<Vec<_>>().join(" "), shown.url.clone()];
    let places = [("cwd", &shown.cwd), ("envFile", &shown.env_file)].into_iter().filter(|(_, path)| !path.is_empty());
    lines.extend(places.map(|(field, path)| format!("{field}: {path}")));
    lines.extend(shown.env.iter().map(|(name, value)| format!("{name}={value}")));
    lines.extend(shown.headers.iter().map(|(name, value)| format!("{name}: {value}")));
    // A masked value may still draw on a variable.
    let hidden: Vec<_> = draft
        .preview()
        .variables
        .into_iter()
        .filter(|name| !lines.iter().any(|line| line.contains(&format!("{name}}}"))))
        .collect();
    lines.extend(hidden.into_iter().map(|name| format!("${{{name}}}")));
    lines.retain(|line| !line.is_empty());
    lines
}

/// Spells out the characters that could hide or reorder part of a command on screen.
fn visible(line: &str) -> String {
    let hides = |c: char| {
        c.is_control() || matches!(c, '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    line.chars().map(|c| if hides(c) { c.escape_default().to_string() } else { c.to_string() }).collect()
}
