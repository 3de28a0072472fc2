//! What one source offers, held in memory.

use kernel::items::{Find, Names};

use crate::prelude::*;

/// Whether Toolroom remembers what a source gave it.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Tracking {
    #[default]
    None,
    /// An item is offered again only if it changed at the source. It then updates a copy that nobody edited.
    Once,
    /// As `Once`, but a deleted item comes back and a memory that the source dropped is taken out.
    Mirror,
}

/// What becomes of an item whose name something else has.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum IfTaken {
    #[default]
    Number,
    Skip,
    /// The whole import fails, as it does for any other fault of an item.
    Refuse,
}

type Run = Box<dyn Fn(&mut Tx, &Names) -> Result<()>>;

/// Switches, settings or whatever else has no name of its own. It runs once the items are in.
pub struct Step {
    pub id: String,
    pub name: String,
    pub title: Text,
    /// Tells whether the source has changed.
    pub print: String,
    /// It limits the bundle's items, so it comes with any of them.
    pub is_binding: bool,
    pub run: Run,
}

/// The source's own name for an item that goes by that of its twin, in this source or an earlier one.
#[derive(Clone)]
pub struct Alias {
    pub kind: KindId,
    pub name: String,
    /// The twin's source, and its name there.
    pub twin: (String, String),
}

#[derive(Default)]
pub struct Bundle {
    /// Stable, as item ids and the record of past imports start with it.
    pub source: String,
    pub title: String,
    pub tracking: Tracking,
    pub if_taken: IfTaken,
    /// It holds no secret, so its servers are shown without masks.
    pub is_public: bool,
    /// It is a plugin: the first item is its bundle, and the others come with that or not at all.
    pub is_whole: bool,
    /// The project that it is for, if it is that project's own.
    pub project: Option<PathBuf>,
    pub items: Vec<Find>,
    pub steps: Vec<Step>,
    pub aliases: Vec<Alias>,
    /// What the user should know about how it was understood.
    pub notes: Vec<Text>,
    /// What could not be read.
    pub problems: Vec<Text>,
}

/// An item with the id by which a preview names it.
pub struct Offer<'a> {
    pub id: String,
    pub find: &'a Find,
    /// An earlier item of the bundle has its name.
    pub is_repeat: bool,
}

impl Bundle {
    pub fn new(source: impl Into<String>, title: impl Into<String>, tracking: Tracking) -> Self {
        Self { source: source.into(), title: title.into(), tracking, ..Self::default() }
    }

    /// For what the user has just handed over.
    pub fn given(if_taken: IfTaken) -> Self {
        Self { if_taken, ..Self::new("import", "", Tracking::None) }
    }

    /// Turns a failure into a line of the report, so that it costs one entry alone.
    pub fn attempt<T>(&mut self, outcome: Result<T>) -> Option<T> {
        outcome.map_err(|error| self.problems.push(error.message)).ok()
    }

    /// As [`Bundle::attempt`], for a failure that does not say what it is about.
    pub fn attempt_on<T>(&mut self, name: &str, outcome: Result<T>) -> Option<T> {
        outcome.map_err(|error| self.problems.push(error.message.about(name))).ok()
    }

    pub fn set_up<T: Serialize + 'static>(
        &mut self,
        name: &str,
        title: Text,
        data: T,
        run: fn(&mut Tx, &Names, &T) -> Result<()>,
    ) {
        let id = format!("{}:setup:{name}", self.source);
        let print = base::text::digest(serde_json::to_vec(&data).unwrap_or_default());
        let run: Run = Box::new(move |tx, names| run(tx, names, &data));
        self.steps.push(Step { id, name: name.into(), title, print, is_binding: false, run });
    }

    pub fn offers(&self) -> Vec<Offer<'_>> {
        let (mut seen, mut offers) = (HashMap::new(), Vec::new());
        for find in &self.items {
            let id = format!("{}:{}:{}", self.source, find.kind.key, find.name);
            let id = find.tie.project.iter().fold(id, |id, project| {
                format!("{id}@{}", &base::text::digest(project.to_string_lossy().as_bytes())[..8])
            });
            let count = *seen.entry(id.clone()).and_modify(|count| *count += 1).or_insert(1);
            offers.push(Offer { id: if count > 1 { format!("{id}#{count}") } else { id }, find, is_repeat: count > 1 });
        }
        offers
    }

    /// Leaves the items of a kind at their default, where they would start off. Members then follow their bundle.
    pub fn turn_on(&mut self, kind: KindId) {
        let is_meant = |item: &&mut Find| (item.kind == kind || item.tie.member.is_some()) && !item.is_disabled;
        for item in self.items.iter_mut().filter(is_meant) {
            item.state.take_if(|state| *state == State::Off);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.items.is_empty() && self.steps.is_empty() && self.problems.is_empty() && self.notes.is_empty()
    }
}
