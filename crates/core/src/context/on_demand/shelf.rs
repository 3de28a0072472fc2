//! All that an agent may have, and which of it waits for a search. Whatever is off, or outside its persona's limit,
//! never gets here.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::OnceLock;

use kernel::audience::{Size, ToolFormat, Ware, Wares};
use kernel::room::Recent;

use super::{choice, search, summary};
use crate::context::allowance::{Allowance, Tokens};
use crate::context::usage;
use crate::kinds::own_tools;
use crate::prelude::*;
use base::search::rank::{Index, TOOLS};

/// Providers refuse more.
pub const MAX_TOOLS: usize = 128;
/// The host's tools for resources, which come with the first server.
const RESOURCE_TOOLS: usize = 3;
/// For an agent that is not live.
const USUAL_HOST_TOOLS: usize = 30;
/// Places among the tools that are kept for what searches load.
const SEARCH_ROOM: usize = 20;
/// Over the allowance, this is kept for the host's own wording around skills and servers, and for a hint.
const RESERVE: Size = Size { bytes: 2_500, tokens: 600 };

#[derive(Clone, Copy)]
pub struct Entry<'a> {
    pub group: &'a Wares,
    pub ware: &'a Ware,
    pub state: State,
}

impl Entry<'_> {
    pub fn kind(&self) -> KindId {
        self.group.kind
    }

    pub fn is_tool(&self) -> bool {
        self.kind().through.is_none()
    }
}

/// What a search has loaded goes on waiting here, so that a load rewrites neither the summary nor the search tool.
pub struct Shelf {
    pub groups: Vec<Wares>,
    pub allowance: Allowance,
    pub lately: Vec<(KindId, String)>,
    /// What is on, and does not fit. By kind, the ids that are sent whole none the less.
    whole: Option<HashMap<KindId, HashSet<String>>>,
    /// What the summary may take.
    pub room: Size,
    /// How many tools of servers a request has room for.
    pub places: usize,
    index: OnceLock<Arc<Index>>,
}

/// A failure sends more, and is reported where the plan asks for the search tool.
pub fn defers(audience: &Audience, kind: KindId, id: &str) -> bool {
    Shelf::of(audience).is_ok_and(|shelf| shelf.defers(kind, id))
}

impl Shelf {
    pub fn of(audience: &Audience) -> Result<Arc<Self>> {
        audience.cached(|| {
            let (allowance, mut groups) = (Allowance::of(audience)?, Vec::new());
            for kind in KindId::all() {
                // What cannot be read of one kind must not cost the agent the others.
                let wares = kind.handler().wares(audience).map_err(|failure| audience.view.room.report(failure));
                groups.extend(wares.into_iter().flatten().filter(|group| !group.items.is_empty()));
            }
            let (format, own) = (ToolFormat::of(audience.view.room).unwrap_or_default(), own_tools::offered(audience));
            let of_host = match audience.host_tools() {
                tools if tools.is_empty() => USUAL_HOST_TOOLS,
                tools => tools.iter().filter(|name| !name.contains("mcp_")).count(),
            };
            let places = MAX_TOOLS.saturating_sub(of_host + own.len() + RESOURCE_TOOLS + 1);
            let last =
                choice::load(audience.view.room, audience.session).filter(|last| last.allowance == allowance.tokens);
            let (lately, held) = match last {
                Some(last) => (last.lately, last.whole),
                None => (usage::lately(audience).unwrap_or_default(), Vec::new()),
            };
            let room = Size { bytes: usize::MAX, tokens: u32::MAX };
            let mut shelf = Self { groups, allowance, lately, whole: None, room, places, index: OnceLock::new() };
            shelf.divide(own.iter().map(|tool| tool.size(format)).sum(), search::schema().size(format), &held);
            Ok(shelf)
        })
    }

    fn divide(&mut self, own_tools: Size, search_tool: Size, held: &[(KindId, String)]) {
        let (Tokens::UpTo(tokens), tools_only) = (self.allowance.tokens, self.allowance.tools_only.as_ref()) else {
            self.places = usize::MAX;
            return;
        };
        let is_exempt =
            |it: &Entry| tools_only.is_some_and(|put_back| !it.is_tool() || put_back.contains(&it.group.name));
        let (exempt, on): (Vec<_>, Vec<_>) = self.entries().filter(|it| it.state == State::On).partition(is_exempt);
        let forced = self.entries().filter(|it| it.state == State::Always && it.is_tool()).count();
        let (own_tools, places) = match tools_only {
            None => (own_tools, self.places.saturating_sub(forced)),
            Some(_) => (Size::default(), usize::MAX),
        };
        let cost = |entries: &[Entry]| {
            let groups: HashMap<_, _> =
                entries.iter().map(|it| (&it.group.name, it.group.overhead.when(tools_only.is_none()))).collect();
            entries.iter().map(|it| it.ware.size).chain(groups.into_values()).sum::<Size>() + own_tools
        };
        let tools_in = |entries: &[Entry]| entries.iter().filter(|it| it.is_tool()).count();
        // An estimate may be a tenth off, and names have more bytes to a token than schemas do.
        let safe = Size { tokens: tokens - tokens / 10, bytes: tokens as usize * 27 / 8 }.less(RESERVE + search_tool);

        let has_waiting = tools_only.is_none() && self.entries().any(|it| it.state == State::OnDemand);
        let finding = (search_tool + summary::least(self, |it| it.state == State::OnDemand)).when(has_waiting);
        if on.is_empty() || (cost(&on) + finding).tokens <= tokens && tools_in(&on) <= places {
            self.room = safe.less(cost(&on));
            return;
        }
        let by_id: HashMap<_, _> = on.iter().map(|it| ((it.kind(), it.ware.id.as_str()), *it)).collect();
        let find = |(kind, id): &(KindId, String)| by_id.get(&(*kind, id.as_str())).copied();
        let mut whole: Vec<_> = held.iter().filter_map(find).collect();
        // The rest is for telling the model what else there is.
        let share = Size { bytes: safe.bytes / 3 * 2, tokens: safe.tokens / 3 * 2 };
        for entry in self.lately.iter().filter(|used| !held.contains(used)).filter_map(find) {
            whole.push(entry);
            if !cost(&whole).fits(share) || tools_in(&whole) > places.saturating_sub(SEARCH_ROOM) {
                whole.pop();
            }
        }
        let (room, mut ids) = (safe.less(cost(&whole)), HashMap::<_, HashSet<_>>::new());
        // Only a kind that is listed defers anything.
        ids.extend(self.groups.iter().map(|group| (group.kind, HashSet::new())));
        for entry in whole.iter().chain(&exempt) {
            ids.entry(entry.kind()).or_default().insert(entry.ware.id.clone());
        }
        (self.room, self.whole) = (room, Some(ids));
    }

    pub fn entries(&self) -> impl Iterator<Item = Entry<'_>> {
        self.groups.iter().flat_map(Self::entries_of)
    }

    pub fn entries_of(group: &Wares) -> impl Iterator<Item = Entry<'_>> {
        group.items.iter().map(move |(ware, state)| Entry { group, ware, state: *state })
    }

    /// Whether the allowance keeps an item out, should it be on.
    pub fn defers(&self, kind: KindId, id: &str) -> bool {
        self.whole.as_ref().and_then(|whole| whole.get(&kind)).is_some_and(|ids| !ids.contains(id))
    }

    pub fn is_waiting(&self, entry: &Entry) -> bool {
        entry.state == State::OnDemand || (entry.state == State::On && self.defers(entry.kind(), &entry.ware.id))
    }

    pub fn has_waiting(&self) -> bool {
        self.entries().any(|entry| self.is_waiting(&entry))
    }

    /// Of all its entries, in their order.
    pub fn index(&self, room: &Toolroom) -> &Index {
        self.index.get_or_init(|| {
            let mut hasher = DefaultHasher::new();
            self.groups.iter().for_each(|group| (&group.name, &group.note).hash(&mut hasher));
            self.entries().for_each(|entry| entry.ware.print.hash(&mut hasher));
            room.shared::<Recent<Index>>().get(hasher.finish(), || {
                let origins: Vec<_> =
                    self.groups.iter().map(|group| format!("{} {}", group.name, group.note)).collect();
                let documents = self.groups.iter().zip(&origins).flat_map(|(group, origin)| {
                    group.items.iter().map(move |(it, _)| [&*it.name, origin, &it.description, &it.parameters])
                });
                Index::of(&documents.collect::<Vec<_>>(), &TOOLS)
            })
        })
    }
}
