//! The fixed facts about a kind of item. What it does is in [`crate::items::Kind`].

use std::cmp::Ordering;
use std::sync::OnceLock;

use crate::prelude::*;

/// The registered kinds, by rank.
pub(crate) static KNOWN: OnceLock<Vec<KindId>> = OnceLock::new();

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum State {
    /// Available. Whether it is sent whole is left to the allowance.
    On,
    Off,
    OnDemand,
    /// On, and sent whole whatever the allowance.
    Always,
}

impl State {
    /// It is on, and says how the item travels.
    pub(crate) fn is_loading(self) -> bool {
        matches!(self, Self::OnDemand | Self::Always)
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Control {
    Switch,
    SwitchOrOnDemand,
    /// A layer or a scene chooses one at a time.
    Choice,
    /// A layer enters any number of them.
    Entry,
}

/// A line in the overview of what a request costs.
#[derive(Debug)]
pub struct Bill {
    pub part: &'static str,
    pub title: [&'static str; 2],
    /// The domains of the context messages that count towards it.
    pub messages: &'static [&'static str],
    /// Its items are sent apart from those messages.
    pub has_items: bool,
    /// It is paid from the allowance, and not on top of it.
    pub is_allowed_for: bool,
}

/// What the overview recommends for items that are paid for in every request and not used.
#[derive(Debug)]
pub struct Thrift {
    /// Its name in operations.
    pub key: &'static str,
    /// One and several in English, then what follows a number in Chinese.
    pub counted: [&'static str; 3],
    pub remedy: State,
    /// For a kind whose uses cannot be counted: an item is costly above this many tokens.
    pub long_from: Option<u32>,
    /// Fewer tokens in all are not worth a word.
    pub least: u32,
}

impl Thrift {
    /// The search tool and its summary cost about as much as the least that is worth saving.
    pub const fn on_demand(key: &'static str, counted: [&'static str; 3]) -> Self {
        Self { key, counted, remedy: State::OnDemand, long_from: None, least: 250 }
    }
}

/// The tool that the model calls to use an item, and the argument that names the item.
#[derive(Debug)]
pub struct Through {
    pub tool: &'static str,
    pub argument: &'static str,
    /// What the tool does to it.
    pub verb: &'static str,
}

#[derive(Debug)]
pub struct KindInfo {
    /// A stored format, and a name in operations.
    pub key: &'static str,
    /// Its place in lists and stored maps. An item may refer to those of a lower rank.
    pub rank: u8,
    /// In English and Chinese.
    pub noun: [&'static str; 2],
    pub control: Control,
    /// For a kind that is chosen: the name of what holds where none is.
    pub unchosen: Option<&'static str>,
    /// An item's state where nobody has an opinion.
    pub default: State,
    /// Its ids are `owner/name`. It is renamed with its owner, and is out of effect without it.
    pub owner: Option<KindId>,
    /// The kind whose switches its own follow, although its ids do not tell.
    pub source: Option<KindId>,
    /// Items of other kinds can be tied to one of its items, and then follow its switch.
    pub has_members: bool,
    /// The field in which a scene lists it.
    pub scene_field: Option<&'static str>,
    /// A scene can replace what the model is told about one.
    pub has_notes: bool,
    /// It only informs, so one that has just been written was never off.
    pub is_text: bool,
    /// The user is asked before one comes on, even under full access.
    pub is_guarded: bool,
    /// Off is the careful choice, so it wins where scenes disagree.
    pub is_caution: bool,
    /// One that comes back from the recycle bin starts at its default.
    pub restores_afresh: bool,
    /// The model tool that asks to turn one on.
    pub switch_tool: Option<&'static str>,
    /// The panel's tab, if the search box finds it.
    pub tab: Option<&'static str>,
    /// Its place in the `/` menu, if it has one.
    pub menu_rank: Option<u8>,
    /// The `search` operation reads its texts.
    pub is_searched: bool,
    pub bill: Option<Bill>,
    /// Its items count a use whenever [`crate::items::Kind::called`] names them or a part of them.
    pub is_counted: bool,
    pub thrift: Option<Thrift>,
    /// Without it, an item that the model can use is a tool of its own.
    pub through: Option<Through>,
    /// Where a pack's manifest lists it, if it is a record rather than files.
    pub pack_section: Option<&'static str>,
    /// In characters.
    pub max_name: usize,
}

/// What holds for a kind unless it says otherwise.
pub const PLAIN: KindInfo = KindInfo {
    key: "",
    rank: u8::MAX,
    noun: ["item", "条目"],
    control: Control::Switch,
    unchosen: None,
    default: State::On,
    owner: None,
    source: None,
    has_members: false,
    scene_field: None,
    has_notes: false,
    is_text: false,
    is_guarded: false,
    is_caution: false,
    restores_afresh: false,
    switch_tool: None,
    tab: None,
    menu_rank: None,
    is_searched: false,
    bill: None,
    is_counted: false,
    thrift: None,
    through: None,
    pack_section: None,
    max_name: base::text::name::MAX_CHARS,
};

/// The only kind that the kernel has itself, as layers enter scenes.
pub const SCENE: KindId = KindId(&KindInfo {
    key: "scene",
    rank: 200,
    noun: ["scene", "场景"],
    control: Control::Entry,
    switch_tool: Some("scene_manager_switch"),
    tab: Some("scenes"),
    menu_rank: Some(1),
    pack_section: Some("scenes"),
    ..PLAIN
});

/// Names a kind. It is stored and sent as its key.
#[derive(Clone, Copy)]
pub struct KindId(pub &'static KindInfo);

impl KindId {
    pub fn all() -> impl Iterator<Item = Self> {
        KNOWN.get().into_iter().flatten().copied()
    }

    pub fn switched() -> impl Iterator<Item = Self> {
        Self::all().filter(|kind| kind.has_switch())
    }

    pub fn from_key(key: &str) -> Option<Self> {
        Self::all().find(|kind| kind.key == key)
    }

    pub fn has_switch(self) -> bool {
        matches!(self.control, Control::Switch | Control::SwitchOrOnDemand)
    }

    pub fn chosen() -> impl Iterator<Item = Self> {
        Self::all().filter(|kind| kind.control == Control::Choice)
    }

    /// It is switched along with its owner, which may have ones that nobody has seen yet.
    pub fn is_part(self) -> bool {
        self.owner.is_some_and(Self::has_switch)
    }

    /// The kind of the parts that a scene can list.
    pub fn part(self) -> Option<Self> {
        self.parts().next()
    }

    pub fn parts(self) -> impl Iterator<Item = Self> {
        Self::all().filter(move |kind| kind.owner == Some(self) && kind.is_part())
    }

    /// The kind whose switches its own follow.
    pub fn parent(self) -> Option<Self> {
        self.source.or(self.owner.filter(|_| self.is_part()))
    }

    /// What follows `name` in a reference to it, or to something that it owns.
    pub fn rest<'a>(self, name: &str, of: Self, reference: &'a str) -> Option<&'a str> {
        let fits =
            |rest: &&str| if of.owner == Some(self) { rest.starts_with('/') } else { self == of && rest.is_empty() };
        reference.strip_prefix(name).filter(fits)
    }

    /// A TypeScript union of some kinds' keys.
    pub fn union(kinds: impl Iterator<Item = Self>) -> String {
        kinds.map(|kind| format!("\"{}\"", kind.key)).collect::<Vec<_>>().join(" | ")
    }
}

crate::registered_type!(KindId, "Kind", KindId::union(KindId::switched()));

impl std::ops::Deref for KindId {
    type Target = KindInfo;

    fn deref(&self) -> &KindInfo {
        self.0
    }
}

impl Ord for KindId {
    fn cmp(&self, other: &Self) -> Ordering {
        self.rank.cmp(&other.rank)
    }
}

impl PartialOrd for KindId {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for KindId {
    fn eq(&self, other: &Self) -> bool {
        self.rank == other.rank
    }
}

impl Eq for KindId {}

impl std::hash::Hash for KindId {
    fn hash<H: std::hash::Hasher>(&self, hasher: &mut H) {
        self.rank.hash(hasher);
    }
}

impl std::fmt::Debug for KindId {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str(self.key)
    }
}

impl Serialize for KindId {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.key)
    }
}

impl<'de> Deserialize<'de> for KindId {
    fn deserialize<D: serde::Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let key = String::deserialize(input)?;
        let unknown = || format!("unknown kind `{key}`, expected {}", Self::union(Self::all()));
        Self::from_key(&key).ok_or_else(|| serde::de::Error::custom(unknown()))
    }
}
