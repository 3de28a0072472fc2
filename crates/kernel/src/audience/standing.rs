//! What has been worked out for each live agent. It is kept until the store or a fact about the host changes, which
//! is what makes an unchanged step cheap.

use std::any::{Any, TypeId};
use std::sync::atomic::{AtomicU32, Ordering};

use super::{Loaded, ToolFormat};
use crate::layers::conversation::{self, Conversation};
use crate::prelude::*;

/// What only the live host knows about an agent.
#[derive(Default, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct AgentFacts {
    /// The tools that the agent would have without Toolroom.
    pub host_tools: BTreeSet<String>,
    pub agent_preset: Option<String>,
    pub tool_format: Option<ToolFormat>,
}

pub struct Standing {
    /// No two in one process have the same.
    pub version: u32,
    pub resolver: Arc<Resolver>,
    /// The agent first, then those who delegated to it.
    pub lineage: Vec<Conversation>,
    pub loaded: Loaded,
    pub facts: Arc<AgentFacts>,
    pub(super) memo: Mutex<HashMap<TypeId, Arc<dyn Any + Send + Sync>>>,
}

/// The store's revision, and [`own_changes`].
type Stamp = (crate::store::Revision, u32);

fn stamp(view: &View) -> Result<Stamp> {
    Ok((view.revision()?, own_changes(view.room)))
}

/// Moves with each commit and each [`touch`] of this process.
fn own_changes(room: &Toolroom) -> u32 {
    room.shared::<Agents>().touches.load(Ordering::SeqCst).wrapping_add(room.own_commits())
}

fn last_kept(room: &Toolroom, session: &str) -> Option<(Stamp, Arc<Standing>)> {
    room.shared::<Agents>().live.lock().get(session)?.kept.clone()
}

struct Agent {
    facts: Arc<AgentFacts>,
    kept: Option<(Stamp, Arc<Standing>)>,
}

#[derive(Default)]
struct Agents {
    live: Mutex<HashMap<String, Agent>>,
    touches: AtomicU32,
    versions: AtomicU32,
}

/// Says that something outside the store has changed what agents should be given, such as a server's tools.
pub fn touch(room: &Toolroom) {
    room.shared::<Agents>().touches.fetch_add(1, Ordering::SeqCst);
}

pub fn learn(room: &Toolroom, session: &str, facts: AgentFacts) {
    room.shared::<Agents>().live.lock().insert(session.to_owned(), Agent { facts: Arc::new(facts), kept: None });
}

pub fn facts(room: &Toolroom, session: &str) -> Option<Arc<AgentFacts>> {
    room.shared::<Agents>().live.lock().get(session).map(|agent| agent.facts.clone())
}

pub fn is_live(room: &Toolroom, session: &str) -> bool {
    facts(room, session).is_some()
}

pub fn forget(room: &Toolroom, session: &str) {
    room.shared::<Agents>().live.lock().remove(session);
}

impl Standing {
    pub fn new(view: &View, session: &str, resolver: Resolver) -> Result<Arc<Self>> {
        let lineage = conversation::lineage(view, session)?;
        Ok(Arc::new(Self {
            version: view.room.shared::<Agents>().versions.fetch_add(1, Ordering::Relaxed),
            resolver: Arc::new(resolver),
            loaded: Loaded::by(view, lineage.iter().map(|(id, _)| id.as_str()))?,
            lineage: lineage.into_iter().map(|(_, known)| known.unwrap_or_default()).collect(),
            facts: facts(view.room, session).unwrap_or_default(),
            memo: Mutex::default(),
        }))
    }

    /// The last step's, if it still holds. `view` must be a snapshot: a change being gathered has no revision yet.
    pub fn kept(view: &View, session: &str) -> Result<Option<Arc<Self>>> {
        let stamp = stamp(view)?;
        Ok(last_kept(view.room, session).filter(|(then, _)| *then == stamp).map(|(_, standing)| standing))
    }

    /// The one that the step under way began with, unless this process has changed something since. Every step begins
    /// with a look at the store, so its later checks need none: what another process did meanwhile holds from the next.
    pub fn in_step(room: &Toolroom, session: &str) -> Option<Arc<Self>> {
        last_kept(room, session).filter(|((_, then), _)| *then == own_changes(room)).map(|(_, standing)| standing)
    }

    /// What [`super::Audience::cached`] has kept of this type.
    pub fn recall<T: Send + Sync + 'static>(&self) -> Option<Arc<T>> {
        self.memo.lock().get(&TypeId::of::<T>())?.clone().downcast().ok()
    }

    /// The kept one, or else a new one that is kept in its place.
    pub fn current(view: &View, session: &str) -> Result<Arc<Self>> {
        if let Some(standing) = Self::kept(view, session)? {
            return Ok(standing);
        }
        let (agents, stamp) = (view.room.shared::<Agents>(), stamp(view)?);
        let standing = Self::new(view, session, Resolver::load(view, &LayerRef::chat(session))?)?;
        let mut live = agents.live.lock();
        if let Some(agent) = live.get_mut(session).filter(|agent| Arc::ptr_eq(&agent.facts, &standing.facts)) {
            agent.kept = Some((stamp, standing.clone()));
        }
        Ok(standing)
    }
}
