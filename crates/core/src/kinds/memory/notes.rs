//! What a conversation is given beside the user's own memories: learned notes while they all fit the allowance, and
//! otherwise whatever waiting memory matches what the user has just said.

use base::search::rank::{Hit, things_in};
use kernel::audience::Size;

use super::MEMORY;
use super::files::Memory;
use super::selection::{Selection, block, how_to_read, select};
use crate::prelude::*;

const MOST_MATCHED: usize = 3;
/// A long paste matches everything, so only its start counts.
const READ_CHARACTERS: usize = 400;
/// Where a match is cut. Three learned ones fit the room that the allowance keeps for hints.
const LEARNED_BYTES: usize = 700;
const WRITTEN_BYTES: usize = 8 << 10;
/// Among more memories than this, one shared word is mostly chance.
const MANY: usize = 50;

pub struct Notes<'a> {
    audience: &'a Audience<'a>,
    pub selection: Selection,
    /// The learned notes that are sent whole: all that are on, or none.
    pub whole: Vec<Arc<Memory>>,
    /// Something is on that is not sent whole.
    pub has_waiting: bool,
}

impl<'a> Notes<'a> {
    pub fn of(audience: &'a Audience<'a>) -> Result<Self> {
        let (selection, mut whole) = (select(audience.view, &audience.resolver)?, Vec::new());
        let mut has_waiting = selection.entries.iter().any(|it| it.is_skipped || it.decision.state == State::OnDemand);
        let (mut spent, mut room) = (Size::default(), None);
        for note in &selection.stock.learned {
            match audience.resolver.decide(MEMORY, &note.id, State::On).state {
                State::Off => {}
                State::OnDemand => has_waiting = true,
                _ => {
                    spent = spent + Size::of(&block(note)) + Size { bytes: 2, tokens: 1 };
                    whole.push(note.clone());
                    if !spent.fits(*room.get_or_insert_with(|| audience.spare())) {
                        (whole, has_waiting) = (Vec::new(), true);
                        break;
                    }
                }
            }
        }
        Ok(Self { audience, selection, whole, has_waiting })
    }

    fn is_on(&self, id: &str) -> bool {
        super::is_on(&self.audience.resolver, id)
    }

    fn is_sent_anyway(&self, id: &str) -> bool {
        self.selection
            .entries
            .iter()
            .any(|it| it.memory.id == id && !it.is_skipped && it.decision.state != State::OnDemand)
    }

    fn matching(&self, said: &str) -> Vec<Arc<Memory>> {
        let all = self.selection.stock.searchable(self.audience.view.room);
        let said: String = said.chars().take(READ_CHARACTERS).collect();
        let (hits, is_strict) = (all.index.rank(&said), all.memories.len() > MANY && things_in(&said) > 2);
        let mut on = hits.iter().filter(|hit| hit.things > 0 && self.is_on(&all.memories[hit.document].id)).peekable();
        let least = on.peek().map_or(0.0, |best| best.score).max(all.index.unit()) * 0.4;
        let is_clear = |hit: &&Hit| hit.score >= least && (!is_strict || hit.things > 1 || hit.things_in_name > 0);
        let found = on.take(4 * MOST_MATCHED).filter(is_clear).map(|hit| all.memories[hit.document].clone());
        found.filter(|memory| !self.is_sent_anyway(&memory.id)).take(MOST_MATCHED).collect()
    }

    /// All that should hold in a conversation that was given some already. What it has stays for as long as it is on.
    pub fn entries(&self, given: &BTreeMap<String, String>, said: Option<&str>) -> Result<Vec<(String, String)>> {
        let stock = &self.selection.stock;
        let kept =
            stock.written.iter().chain(&stock.learned).filter(|it| given.contains_key(&it.id) && self.is_on(&it.id));
        let matched = said.filter(|_| self.has_waiting).map(|said| self.matching(said)).unwrap_or_default();
        let (mut seen, mut entries) = (HashSet::new(), Vec::new());
        for (at, memory) in
            self.whole.iter().chain(kept).chain(&matched).enumerate().filter(|(_, it)| seen.insert(&it.id))
        {
            let Some(now) = memory.reread(self.audience.view)? else { continue };
            let (mut text, most) = (block(&now), if now.is_learned() { LEARNED_BYTES } else { WRITTEN_BYTES });
            let is_given_whole =
                || given.get(&now.id).is_some_and(|print| base::text::digest(&text).starts_with(print));
            if text.len() > most && at >= self.whole.len() && !is_given_whole() {
                text.truncate(text.floor_char_boundary(most));
                text += &format!("\n[Cut here. {}]", how_to_read(self.audience));
            }
            entries.push((now.id, text));
        }
        Ok(entries)
    }
}
