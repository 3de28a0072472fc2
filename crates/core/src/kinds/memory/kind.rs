//! Memories as a kind. A scene owns those in its folder.

use base::text::markdown_stem;
use base::text::name::fold;
use kernel::audience::Size;
use kernel::items::{Carried, Cost, Find, Place, Row, scenes};
use kernel::layers::project::Project;
use kernel::layers::{respell_name, root_of};
use kernel::names::{Bill, Control, KindInfo, PLAIN, Rename, Thrift};

use super::files::{self, Memory};
use super::library::{bundle_at, place_of};
use super::notes::Notes;
use super::proposals::Proposal;
use super::selection::{Selected, block, select};
use crate::prelude::*;

pub const MEMORY: KindId = KindId(&KindInfo {
    key: "memory",
    rank: 50,
    noun: ["memory", "记忆"],
    control: Control::SwitchOrOnDemand,
    owner: Some(SCENE),
    is_text: true,
    switch_tool: Some("memory_manager_switch"),
    tab: Some("memories"),
    menu_rank: Some(6),
    is_searched: true,
    bill: Some(Bill {
        part: "memory",
        title: ["Memories", "记忆"],
        messages: &["memory", "notes"],
        has_items: false,
        is_allowed_for: false,
    }),
    // They are costly once the long ones together take half of the usual allowance.
    thrift: Some(Thrift {
        long_from: Some(200),
        least: 4_000,
        ..Thrift::on_demand("memories", ["long memory", "long memories", "条较长的记忆"])
    }),
    ..PLAIN
});

pub struct Memories;

impl Kind for Memories {
    fn id(&self) -> KindId {
        MEMORY
    }

    fn library(&self) -> Option<&dyn Library> {
        Some(self)
    }

    fn items(&self, view: &View, at: &Resolver) -> Result<Vec<Item>> {
        let ids = self.names(view)?.into_iter().filter(|id| !at.is_foreign(id));
        Ok(ids.map(|id| Item::plain(at, MEMORY, id, MEMORY.default)).collect())
    }

    fn given(&self, view: &View, at: &Resolver) -> Result<Vec<Item>> {
        let selection = select(view, at)?;
        let sent = selection.entries.iter().filter(|entry| !entry.is_skipped).map(|entry| &entry.memory);
        Ok(sent
            .chain(&selection.stock.learned)
            .map(|memory| Item::plain(at, MEMORY, memory.id.clone(), MEMORY.default))
            .collect())
    }

    fn rows(&self, view: &View, at: &Resolver) -> Result<Vec<Row>> {
        let row = |memory: Memory| Row {
            title: memory.name().to_owned(),
            group: memory.scene().to_owned(),
            text: [&memory.document.prose("description"), "\n", &memory.document.body].concat(),
            keywords: memory.tags().join(" "),
            ..Row::plain(at, MEMORY, memory.id.clone(), memory.document.description())
        };
        Ok(files::all(view)?.into_iter().filter(|memory| !at.is_foreign(&memory.id)).map(row).collect())
    }

    fn costs(&self, audience: &Audience) -> Result<Vec<Cost>> {
        let is_told = audience.depth() == 0 && audience.is_told("memory")?;
        let cost = |Selected { memory, decision, text, .. }: &Selected| {
            let is_whole = decision.state != State::OnDemand && !text.is_empty();
            let when_on = Size::of(if is_whole { text } else { memory.document.body.trim() });
            Cost { id: memory.id.clone(), decision: decision.clone(), when_on, sent: Size::of(text).when(is_told) }
        };
        let notes = Notes::of(audience)?;
        let whole: HashSet<_> = notes.whole.iter().map(|note| &note.id).collect();
        let of_note = |note: &Arc<Memory>| {
            Item::plain(&audience.resolver, MEMORY, note.id.clone(), MEMORY.default)
                .costing(Size::of(&block(note)), is_told && whole.contains(&note.id))
        };
        let learned = notes.selection.stock.learned.iter().map(of_note);
        Ok(notes.selection.entries.iter().map(cost).chain(learned).collect())
    }

    fn carried(&self) -> Vec<Carried> {
        vec![Carried::of::<Project>()]
    }

    fn costs_elsewhere(&self, view: &View) -> Result<Vec<(String, Size)>> {
        Ok(files::all(view)?.into_iter().map(|memory| (memory.id, Size::of(memory.document.body.trim()))).collect())
    }

    fn follow_rename(&self, tx: &mut Tx, rename: &Rename) -> Result<()> {
        rename.amend(tx, |Proposal { replaces, .. }: &mut Proposal, respell| {
            replaces.iter_mut().for_each(|id| respell_name(id, MEMORY, respell));
        })
    }

    /// A file is a memory, or part of a bundle that one of its folders is. Either way it is part of its scene.
    fn touched(&self, tx: &Tx) -> Result<Vec<(KindId, String)>> {
        let mut touched = Vec::new();
        for (path, _) in tx.changes_under(&self.dir(&tx.room.home)) {
            let ids = path.match_indices('/').skip(1).map(|(end, _)| &path[..end]).chain(markdown_stem(path));
            touched.extend(ids.map(|id| (MEMORY, id.to_owned())).chain([(SCENE, root_of(path).to_owned())]));
        }
        Ok(touched)
    }

    /// Its scene's name may have been given away in another spelling, too.
    fn is_taken(&self, tx: &Tx, id: &str) -> Result<bool> {
        let scene = root_of(id);
        let has_twin = !scenes::is_stand_in(scene) && scenes::check_name(tx, scene).is_err();
        let is_in_the_way = |(other, place): &(String, Place)| {
            fold(other) == fold(id) || place.has_folder && fold(id).starts_with(&format!("{}/", fold(other)))
        };
        Ok(has_twin || files::scan(tx, scene)?.found.iter().any(is_in_the_way))
    }

    /// By its usual paths first, which spares a scan of its scene for each of many.
    fn load(&self, view: &View, id: &str) -> Result<Option<Find>> {
        match bundle_at(view, id).unwrap_or_else(|| place_of(&view.room.home, id, false)).read(view)? {
            Some((content, left_out)) => Ok(Some(Find { left_out, ..Find::new(MEMORY, id, content) })),
            None => self.shelf().read(view, id),
        }
    }
}
