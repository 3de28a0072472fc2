//! The one trait that a kind of item implements. All that cuts across kinds goes through it.

use std::sync::OnceLock;

use base::search::Query;

use super::{Carried, Content, Cost, Find, Installing, Item, Library, Names, Prompt, Row, Saving, Summary, bin};
use crate::audience::{Audience, Size, Wares};
use crate::names::{Control, Rename};
use crate::prelude::*;

pub(crate) static KINDS: OnceLock<Vec<&'static dyn Kind>> = OnceLock::new();

impl KindId {
    /// What the registry has for this kind.
    pub fn handler(self) -> &'static dyn Kind {
        let mut kinds = KINDS.get().into_iter().flatten();
        *kinds.find(|kind| kind.id() == self).expect("every kind is registered")
    }

    /// Packs and snapshots can carry its items.
    pub fn travels(self) -> bool {
        self.pack_section.is_some() || self.handler().library().is_some()
    }
}

/// A layer before a change, or after it.
pub type Side<'a> = (&'a View<'a>, &'a Resolver);

/// A kind that keeps its items as files needs only [`Kind::id`] and [`Kind::library`].
pub trait Kind: Sync {
    fn id(&self) -> KindId;

    fn library(&self) -> Option<&dyn Library> {
        None
    }

    /// The items that this toolroom keeps itself, whatever the layer.
    fn names(&self, view: &View) -> Result<Vec<String>> {
        let places = self.library().map(|library| library.places(view)).transpose()?;
        Ok(places.into_iter().flatten().map(|(name, _)| name).collect())
    }

    /// The items that a snapshot takes, on or off.
    fn kept(&self, view: &View) -> Result<Vec<String>> {
        self.names(view)
    }

    /// Why some items may be missing from [`Kind::kept`].
    fn unreadable(&self, _view: &View) -> Option<Text> {
        None
    }

    /// The items that exist for a layer, with their states there.
    fn items(&self, view: &View, at: &Resolver) -> Result<Vec<Item>> {
        Ok(self.names(view)?.into_iter().map(|id| Item::plain(at, self.id(), id, self.id().default)).collect())
    }

    /// The items as a conversation in the layer has them. One that is left out counts as off.
    fn given(&self, view: &View, at: &Resolver) -> Result<Vec<Item>> {
        self.items(view, at)
    }

    fn rows(&self, view: &View, at: &Resolver) -> Result<Vec<Row>> {
        let row = |Item { id, decision, .. }| {
            let is_idle = !self.id().has_switch() && !self.is_in_use(at, &id);
            Row::new(id, String::new(), if is_idle { State::Off } else { decision.state })
        };
        Ok(self.items(view, at)?.into_iter().map(row).collect())
    }

    /// The rows that have every word of a query, for a kind with too many to list them all first.
    fn matching(&self, view: &View, at: &Resolver, query: &Query) -> Result<Vec<Row>> {
        Ok(self.rows(view, at)?.into_iter().filter(|row| query.matches(&[&row.title, &row.note])).collect())
    }

    /// The texts that the `/` menu offers for those of its items that are on.
    fn prompts(&self, _: &View, _: &Resolver) -> Result<Vec<Prompt>> {
        Ok(Vec::new())
    }

    /// Whether a layer has an item, so that its lock protects it. A part counts with its owner, as muting one is
    /// part of the set too.
    fn is_in_use(&self, at: &Resolver, id: &str) -> bool {
        let kind = self.id();
        match kind.owner.zip(id.split_once('/')) {
            Some((of, (owner, _))) if kind.is_part() => of.handler().is_in_use(at, owner),
            _ if kind.control == Control::Choice => at.choice(kind).or(kind.unchosen) == Some(id),
            _ => at.is_in_effect(kind, id) && at.decide(kind, id, State::On).state != State::Off,
        }
    }

    /// The item that a call of a tool uses.
    fn called(&self, _: &View, _session: &str, tool: &str, arguments: &Value) -> Result<Option<String>> {
        let through = self.id().0.through.as_ref().filter(|through| through.tool == tool);
        Ok(through.and_then(|through| arguments[through.argument].as_str()).map(str::to_owned))
    }

    /// What each item adds to an agent's requests.
    fn costs(&self, _: &Audience) -> Result<Vec<Cost>> {
        Ok(Vec::new())
    }

    /// Those of its items that an agent may have, if they can go on demand. It must not ask [`Audience::has`].
    fn wares(&self, _: &Audience) -> Result<Vec<Wares>> {
        Ok(Vec::new())
    }

    /// What the items that [`Kind::costs`] leaves out, as they are not in effect here, would add.
    fn costs_elsewhere(&self, _: &View) -> Result<Vec<(String, Size)>> {
        Ok(Vec::new())
    }

    /// The task with which a running host reports the items that only it knows of.
    fn survey(&self) -> Option<&'static str> {
        None
    }

    /// Gives an item another name, and carries every reference over to it.
    fn rename(&self, tx: &mut Tx, from: &str, to: &str) -> Result<()> {
        self.shelf().save(tx, Saving { name: to, from: Some(from), ..Saving::default() }, |_| Ok(None)).map(drop)
    }

    /// Moves an item to the recycle bin.
    fn remove(&self, tx: &mut Tx, name: &str) -> Result<Receipt> {
        bin::discard(tx, self.id(), name, &[], &[self.shelf().require(tx, name)?.root().to_owned()])
    }

    /// The items whose content a change writes. Locks and consent go by it.
    fn touched(&self, tx: &Tx) -> Result<Vec<(KindId, String)>> {
        let records = tx.changed_records().filter(|it| it.kind == self.id().key).map(|it| it.key.clone());
        let files = self.library().map(|library| library.touched_names(tx)).unwrap_or_default();
        Ok(records.chain(files).map(|name| (self.id(), name)).collect())
    }

    /// The kinds of record that each concern one of its items alone, which [`Kind::touched`] then names.
    fn records(&self) -> &'static [&'static str] {
        &[]
    }

    /// The ids that a change turns on, if comparing the lists would not tell. `earlier` undoes the change's renames.
    fn coming_on(
        &self,
        _old: Side,
        _new: Side,
        _earlier: &dyn Fn(KindId, &str) -> String,
    ) -> Result<Option<Vec<String>>> {
        Ok(None)
    }

    /// Words for it, if a change lets an item do more than it did under the name `was`.
    fn loosening(&self, _before: &View, _was: &str, _after: &Tx, _name: &str) -> Result<Option<Text>> {
        Ok(None)
    }

    /// Carries the references that this kind's items hold over to a new name, of any kind.
    fn follow_rename(&self, _: &mut Tx, _: &Rename) -> Result<()> {
        Ok(())
    }

    /// Whether a deleted item's name has been given to something else.
    fn is_taken(&self, tx: &Tx, name: &str) -> Result<bool> {
        Ok(self.names(tx)?.iter().any(|other| base::text::name::fold(other) == base::text::name::fold(name)))
    }

    /// The error for a name that another item has.
    fn taken(&self, name: &str) -> Error {
        let (code, [en, zh]) = (self.library().map_or(Code::NameInvalid, |it| it.layout().codes[1]), self.id().noun);
        let message =
            text!("There is already a {en} \"{name}\". Choose another name.", "已有名为“{name}”的{zh}，请换一个名称。");
        Error { code, message }
    }

    /// Drops what only these items, which have been deleted for good, still needed.
    fn tidy_up(&self, _: &mut Tx, _purged: &[&str]) -> Result<()> {
        Ok(())
    }

    /// The names that an import must not take. An item that `starts_off` would turn off all its namesakes.
    fn names_in_use(&self, view: &View, _starts_off: bool) -> Result<Vec<String>> {
        self.names(view)
    }

    /// What is here under a name.
    fn load(&self, view: &View, name: &str) -> Result<Option<Find>> {
        self.library().map_or(Ok(None), |library| library.read(view, name))
    }

    /// As [`Kind::load`], for another machine. An error becomes a note, and `None` leaves it out without one.
    fn export(&self, view: &View, _: &Resolver, name: &str, _is_snapshot: bool) -> Result<Option<Find>> {
        self.load(view, name)?.ok_or_else(|| Find::unavailable(name)).map(Some)
    }

    /// Takes the secrets out of what is about to be shared, and says what it withheld.
    fn strip_secrets(&self, name: &str, content: &mut Content) -> Vec<Text> {
        super::content::withhold_env_files(name, &mut content.beside)
    }

    /// The content with a placeholder for each path of this machine that can have one, and a note for each other.
    fn portable(&self, _: &Home, _project: Option<&Path>, _: &Content) -> Option<(Content, Vec<Text>)> {
        None
    }

    /// The items that a layer has from another source than this toolroom, with their states there. Given some names,
    /// it may leave out any other item whose source has no say in its state.
    fn borrowed(&self, _: &View, _: &Resolver, _among: Option<&BTreeSet<String>>) -> Result<Vec<(String, State)>> {
        Ok(Vec::new())
    }

    /// The state that such an item would have if this toolroom kept it.
    fn state_as_own(&self, at: &Resolver, name: &str) -> State {
        at.decide(self.id(), name, self.id().default).state
    }

    /// Changes with the secrets that [`Kind::print`] leaves out. It is too short to find one by.
    fn secret_print(&self, _: &Content) -> String {
        String::new()
    }

    /// Equal for two contents that would be the same thing under this name. Unless `is_public`, no secret counts.
    fn print(&self, name: &str, content: &Content, _is_public: bool) -> Result<String> {
        self.shelf().print_files(name, content)
    }

    /// The content with its references changed to the names that an import gave, if it holds any.
    fn respelled(&self, _name: &str, _: &Content, _: &Names) -> Option<Content> {
        None
    }

    /// What the user should see of it before an import.
    fn summary(&self, _name: &str, content: &Content, _is_public: bool) -> Summary {
        let document = base::text::frontmatter::Document::parse(&base::text::decode(&content.text), &["description"]);
        Summary { detail: document.description(), ..Summary::default() }
    }

    /// Stores an imported item, and returns notes for the user. It checks all before it writes any.
    fn install(&self, tx: &mut Tx, name: &str, content: &Content, how: &Installing) -> Result<Vec<Text>> {
        self.shelf().store(tx, name, content, how.is_update).map(|()| Vec::new())
    }

    /// Its entry in a manifest's [`crate::names::KindInfo::pack_section`].
    fn pack(&self, _: &Content) -> Result<Value> {
        Ok(Value::Null)
    }

    /// The reverse of [`Kind::pack`].
    fn unpack(&self, name: &str, _entry: Value) -> Result<Find> {
        Err(Find::unavailable(name))
    }

    /// The records that a snapshot takes along with its items.
    fn carried(&self) -> Vec<Carried> {
        Vec::new()
    }

    /// The item that holds everywhere by way of a file of the host's. A snapshot notes it.
    fn applied(&self, _: &View) -> Result<Option<String>> {
        Ok(None)
    }

    /// Makes an item the one that [`Kind::applied`] returns.
    fn apply(&self, _: &mut Tx, _name: String) -> Result<()> {
        Ok(())
    }

    fn shelf(&self) -> &dyn Library {
        self.library().expect("a kind without files says itself how its items travel")
    }
}

/// The libraries of all the kinds that have files.
pub fn libraries() -> impl Iterator<Item = &'static dyn Library> {
    KindId::all().filter_map(|kind| kind.handler().library())
}
