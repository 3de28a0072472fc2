//! Tells the model what a search can find: every name while the names fit, and a line for each group beyond that.

use std::hash::{DefaultHasher, Hash, Hasher};

use kernel::audience::{Size, Wares};
use kernel::room::Recent;

use super::search::TOOL;
use super::shelf::{Entry, Shelf};
use crate::prelude::*;
use base::search::rank;

const NOTE_CHARACTERS: usize = 100;
/// How many words a line gives of a group's names, from the most that is of use to none.
const TOPICS: [usize; 4] = [16, 8, 3, 0];
/// Even an allowance that is used up has room for this.
const LEAST_ROOM: Size = Size { bytes: 600, tokens: 150 };

struct Group<'a> {
    wares: &'a Wares,
    waiting: Vec<Entry<'a>>,
}

fn groups<'a>(shelf: &'a Shelf, is_waiting: impl Fn(&Entry) -> bool) -> Vec<Group<'a>> {
    let group = |wares| Group { wares, waiting: Shelf::entries_of(wares).filter(&is_waiting).collect() };
    shelf.groups.iter().map(group).filter(|group| !group.waiting.is_empty()).collect()
}

/// The room that the summary of some entries needs.
pub fn least(shelf: &Shelf, is_waiting: impl Fn(&Entry) -> bool) -> Size {
    groups(shelf, is_waiting).iter().map(|group| size(&group.heading())).sum::<Size>() + LEAST_ROOM
}

fn size(line: &str) -> Size {
    Size::of(line) + Size { bytes: 1, tokens: 1 }
}

/// The summary comes first, as a tool that the model has not heard of is lost to it.
pub fn spare(audience: &Audience) -> Size {
    struct Spare(Size);
    let left = || {
        Ok(Spare(Shelf::of(audience)?.room.less(context(audience)?.map(|told| size(&told.body)).unwrap_or_default())))
    };
    audience.cached(left).map(|spare| spare.0).unwrap_or_default()
}

pub fn context(audience: &Audience) -> Result<Option<Told>> {
    let shelf = Shelf::of(audience)?;
    let mut groups = groups(&shelf, |entry| shelf.is_waiting(entry));
    groups.retain(|group| audience.is_told(group.wares.domain).unwrap_or(true));
    if groups.is_empty() {
        return Ok(None);
    }
    // Most conversations have the same, and most changes leave it alone.
    let mut hasher = DefaultHasher::new();
    (shelf.room.bytes, shelf.room.tokens).hash(&mut hasher);
    for Group { wares, waiting } in &groups {
        (wares.kind, &wares.name, &wares.note, Vec::from_iter(waiting.iter().map(|it| it.ware.print)))
            .hash(&mut hasher);
    }
    let told = audience.view.room.shared::<Recent<Told>>().get(hasher.finish(), || summarise(&groups, shelf.room));
    Ok(Some(Told::clone(&told)))
}

fn summarise(groups: &[Group], room: Size) -> Told {
    let lead = format!("Available on demand. Load what a task needs with {TOOL}, by keywords or by name:");
    let room = room.less(size(&lead));
    let room = if room.tokens < LEAST_ROOM.tokens { LEAST_ROOM } else { room };
    let total = |lines: &[String]| lines.iter().map(|line| size(line)).sum::<Size>();

    let named: Vec<_> = groups.iter().map(Group::named).collect();
    let (mut lines, mut is_named) = (named.clone(), vec![true; groups.len()]);
    if !total(&named).fits(room) {
        let topics: Vec<_> = groups.iter().map(Group::topics).collect();
        let with =
            |count| groups.iter().zip(&topics).map(|(group, words)| group.line(words, count)).collect::<Vec<_>>();
        lines = TOPICS.into_iter().map(with).find(|lines| total(lines).fits(room)).unwrap_or_else(|| with(0));
        is_named.fill(false);
        let (mut spent, mut order) = (total(&lines), Vec::from_iter(0..groups.len()));
        order.sort_by_key(|at| named[*at].len());
        for at in order {
            let with_names = spent.less(size(&lines[at])) + size(&named[at]);
            if with_names.fits(room) {
                (spent, lines[at], is_named[at]) = (with_names, named[at].clone(), true);
            }
        }
    }

    let (mut told, mut spent) = (Told { body: lead, ..Told::default() }, Size::default());
    for (at, (group, line)) in groups.iter().zip(lines).enumerate() {
        spent = spent + size(&line);
        if !spent.fits(room) {
            let rest = format!("- and {} more servers or sources", groups.len() - at);
            told.body += &format!("\n{rest}");
            told.entries.push(("the count of the others".into(), rest));
            break;
        }
        told.body += &format!("\n{line}");
        match is_named[at] {
            true => told.entries.extend(group.waiting.iter().map(|it| group.entry(it))),
            false => told.entries.push((format!("the line on {}", group.wares.name), line)),
        }
        let (name, note) = (&group.wares.name, group.note());
        if is_named[at] && !note.is_empty() {
            told.entries.push((format!("the note on {name}"), format!("- {name}: {note}")));
        }
    }
    told
}

impl Group<'_> {
    fn heading(&self) -> String {
        let (count, noun) = (self.waiting.len(), self.wares.kind.noun[0].trim_start_matches("MCP "));
        format!("- {} ({count} {noun}{})", self.wares.name, if count == 1 { "" } else { "s" })
    }

    fn note(&self) -> String {
        one_line(&self.wares.note, NOTE_CHARACTERS)
    }

    fn with(&self, list: String) -> String {
        match self.note().as_str() {
            "" => format!("{}: {list}", self.heading()),
            note => format!("{}: {note} [{list}]", self.heading()),
        }
    }

    fn named(&self) -> String {
        self.with(self.waiting.iter().map(|it| one_line(&it.ware.name, 80)).collect::<Vec<_>>().join(", "))
    }

    fn line(&self, topics: &[String], count: usize) -> String {
        if count == 0 {
            self.heading()
        } else {
            self.with(format!("about {}", topics[..count.min(topics.len())].join(", ")))
        }
    }

    fn entry(&self, it: &Entry) -> (String, String) {
        let name =
            if it.is_tool() { it.ware.call_name.clone() } else { format!("{} {}", it.kind().noun[0], it.ware.name) };
        (format!("on-demand {name}"), format!("- {name}"))
    }

    /// The commonest words in its names.
    fn topics(&self) -> Vec<String> {
        let mut counts = BTreeMap::<_, usize>::new();
        for word in self.waiting.iter().flat_map(|entry| rank::words(&entry.ware.name)) {
            *counts.entry(word).or_default() += 1;
        }
        counts.retain(|word, _| !word.starts_with(|c: char| c.is_ascii_digit()) && self.wares.name != *word);
        let mut words: Vec<_> = counts.into_iter().collect();
        words.sort_by_cached_key(|(word, count)| (rank::is_plain_verb(word), std::cmp::Reverse(*count)));
        words.into_iter().map(|(word, _)| word).collect()
    }
}
