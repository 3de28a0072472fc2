//! An item outside the store: on its way in from some source, or out into a pack.

use std::any::Any;
use std::rc::Rc;

use base::archive::{File, last_part};

use crate::prelude::*;

/// An item's body: its files, or a record of its kind's own type.
#[derive(Clone, Default)]
pub struct Content {
    /// Its main file.
    pub text: Vec<u8>,
    /// Its other files, by their paths from the main one's folder.
    pub beside: Vec<File>,
    record: Option<Rc<dyn Any>>,
}

impl Content {
    pub fn of_files(text: impl Into<Vec<u8>>, beside: Vec<File>) -> Self {
        Self { text: text.into(), beside, record: None }
    }

    pub fn of_text(text: impl Into<Vec<u8>>) -> Self {
        Self::of_files(text, Vec::new())
    }

    /// A folder's files, if one of them has one of these names.
    pub fn of_folder(mut files: Vec<File>, mains: &[impl AsRef<str>]) -> Option<Self> {
        let at = mains
            .iter()
            .find_map(|main| files.iter().position(|file| file.path.eq_ignore_ascii_case(main.as_ref())))?;
        Some(Self::of_files(files.remove(at).bytes, files))
    }

    pub fn of_record(record: impl Any) -> Self {
        Self { record: Some(Rc::new(record)), ..Self::default() }
    }

    pub fn record<T: Any>(&self) -> &T {
        self.record.as_deref().and_then(|record| record.downcast_ref()).expect("a kind reads only its own records")
    }
}

/// Runs once an item is stored, with the name that it got.
type Sequel = Box<dyn Fn(&mut Tx, &str) -> Result<()>>;

/// One item that a source offers.
pub struct Find {
    pub kind: KindId,
    pub name: String,
    pub content: Content,
    /// Its global switch once it is added. `None` leaves it at its kind's default.
    pub state: Option<State>,
    /// Its source has it switched off, so no import turns it on.
    pub is_disabled: bool,
    /// Another find refers to it, so it gets a number rather than leave its place to a namesake.
    pub is_needed: bool,
    /// The global switches of its parts.
    pub parts: BTreeMap<String, State>,
    /// Other sources that hold the same thing.
    pub also_in: Vec<String>,
    /// Why some of its files at the source are not in it.
    pub left_out: Vec<Text>,
    /// What of it has no effect here, or was changed on the way.
    pub notes: Vec<Text>,
    pub tie: crate::layers::Tie,
    pub sequel: Option<Sequel>,
    /// What stores it, if that is not its kind's own library.
    pub keeper: Option<Rc<dyn super::Kind>>,
}

impl Find {
    pub fn new(kind: KindId, name: impl Into<String>, content: Content) -> Self {
        let (state, parts, also_in, left_out, notes, tie, sequel, keeper) = Default::default();
        Self {
            kind,
            name: name.into(),
            content,
            state,
            is_disabled: false,
            is_needed: false,
            parts,
            also_in,
            left_out,
            notes,
            tie,
            sequel,
            keeper,
        }
    }

    pub fn handler(&self) -> &dyn super::Kind {
        self.keeper.as_deref().unwrap_or(self.kind.handler())
    }

    pub fn starting(self, state: State) -> Self {
        Self { state: Some(state), ..self }
    }

    /// Why an item is not in an export.
    pub fn unavailable(name: &str) -> Error {
        error!(
            ItemMissing,
            "\"{name}\" is not included: it is missing, or it comes with DSH or a plugin.",
            "未包含“{name}”：它已不存在，或由 DSH 或插件提供。"
        )
    }
}

pub struct Installing<'a> {
    /// It replaces what the same source gave before.
    pub is_update: bool,
    /// The user's values, by the key or the label of each [`Ask`].
    pub answers: Option<&'a BTreeMap<String, String>>,
}

#[derive(Default)]
pub struct Summary {
    pub detail: String,
    /// What it would run or reach: commands, URLs, variables, headers and scripts.
    pub uses: Vec<String>,
    pub asks: Vec<Ask>,
}

/// A value that an item lacks, and that the user must give.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "ServerAsk")]
pub struct Ask {
    /// The placeholder as written.
    pub key: String,
    pub label: String,
    /// False for a variable, which may be set elsewhere, and for text that only looks like a placeholder.
    pub required: bool,
    pub is_secret: bool,
}

/// The names under which a source's items are here.
#[derive(Default)]
pub struct Names(HashMap<(KindId, String), String>);

impl Names {
    pub fn note(&mut self, kind: KindId, at_source: &str, here: &str) {
        self.0.entry((kind, at_source.to_owned())).or_insert_with(|| here.to_owned());
    }

    /// The name here of an item that the source brought, or whose owner it brought.
    pub fn brought(&self, kind: KindId, id: &str) -> Option<String> {
        self.0.get(&(kind, id.to_owned())).cloned().or_else(|| {
            let (owner, rest) = id.split_once('/')?;
            Some(format!("{}/{rest}", self.brought(kind.owner?, owner)?))
        })
    }

    /// A name that the source did not bring is taken to mean what it means here.
    pub fn of(&self, kind: KindId, id: &str) -> String {
        self.brought(kind, id).unwrap_or_else(|| id.to_owned())
    }

    /// Each item of a kind, by its name at the source and here.
    pub fn pairs(&self, kind: KindId) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().filter(move |((of, _), _)| *of == kind).map(|((_, from), to)| (from.as_str(), to.as_str()))
    }
}

/// A kind of record that is a preference, which a snapshot takes along.
pub struct Carried {
    pub record: &'static str,
    pub all: fn(&View) -> Result<BTreeMap<String, Value>>,
    /// One record of another shape would fail every later read of its kind.
    pub check: fn(&Value) -> Result<()>,
    /// A record's key after an import. With none, it stays out.
    pub key_here: fn(&Names, &str) -> Option<String>,
}

impl Carried {
    pub fn of<R: Record>() -> Self {
        Self {
            record: R::KIND,
            all: |view| view.all::<R>()?.into_iter().map(|(key, it)| Ok((key, serde_json::to_value(it)?))).collect(),
            check: |value| Ok(R::deserialize(value).map(drop)?),
            key_here: |_, key| Some(key.to_owned()),
        }
    }
}

/// Such a file holds one person's secrets, so it is no part of what an item is.
pub fn is_env_file(path: &str) -> bool {
    let name = last_part(path).to_lowercase();
    let is_sample = name.split('.').any(|part| ["example", "sample", "template"].contains(&part));
    (name.starts_with(".env.") || name.ends_with(".env") || name == ".envrc") && !is_sample
}

/// Takes such files out of what is about to be shared, and gives a note for each.
pub(super) fn withhold_env_files(owner: &str, files: &mut Vec<File>) -> Vec<Text> {
    let note = |File { path, .. }| {
        text!("{owner}/{path} is not included, as it may hold secrets.", "未包含 {owner}/{path}，因为其中可能有密钥。")
    };
    files.extract_if(.., |file| is_env_file(&file.path)).map(note).collect()
}
