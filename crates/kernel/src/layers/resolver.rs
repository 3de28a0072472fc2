//! The resolver: a pure function from stored layers to each item's state and the reason for it.

use std::hash::{DefaultHasher, Hash, Hasher};

use super::pin::Known;
use super::{Chosen, EVERYTHING, EVERYWHERE, Layer, Opinion, Opinions, Scene, Stance, project, root_of};
use crate::prelude::*;

#[derive(Debug, Clone, Copy, PartialEq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum Reason {
    /// A switch changed since the scene was entered.
    Edit,
    Scene,
    Switch,
    Pin,
    Block,
    /// An outer layer is locked, and has it off.
    Lock,
    /// Nobody has an opinion.
    Default,
}

/// A state, and who decided it.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Decision {
    pub state: State,
    pub reason: Reason,
    pub decided_in: Option<LayerId>,
    pub by_scene: Option<String>,
    /// The item follows its owner, its source, its bundle or its project.
    pub via_parent: bool,
}

impl Decision {
    fn plain(state: State, reason: Reason, decided_in: Option<LayerId>) -> Self {
        Self { state, reason, decided_in, by_scene: None, via_parent: false }
    }
}

/// One rung of the ladder that a question climbs.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Tier {
    pub layer: LayerId,
    pub reason: Reason,
    /// Set on a scene's tier and on the edits made inside it.
    pub scene: Option<String>,
    pub opinions: Opinions,
    /// The next scene is in effect along with this one, and not just beneath it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub joins: bool,
    /// The items whose opinions come from their holder or their project.
    #[serde(skip)]
    implied: HashSet<(KindId, String)>,
}

impl Tier {
    pub fn new(layer: LayerId, reason: Reason, opinions: Opinions) -> Self {
        Self { layer, reason, scene: None, opinions, joins: false, implied: HashSet::new() }
    }

    /// The scenes that hold whole, nearest first, each with the layer that entered it.
    pub fn scenes(tiers: &[Self]) -> impl Iterator<Item = (&str, &LayerId)> {
        let (mut goes_on, mut seen) = (true, HashSet::new());
        let joined = tiers
            .iter()
            .filter(|tier| tier.scene.is_some())
            .take_while(move |tier| std::mem::replace(&mut goes_on, tier.joins));
        joined
            .filter_map(|tier| Some((tier.scene.as_deref()?, &tier.layer)))
            .filter(move |(name, _)| seen.insert(*name))
    }

    pub(super) fn imply(&mut self, kind: KindId, id: &str, opinion: Opinion) {
        self.opinions.set(kind, id, Some(opinion));
        self.implied.insert((kind, id.to_owned()));
    }
}

#[derive(Debug, Clone)]
pub struct Resolver {
    /// The layer that is being looked from.
    pub layer: LayerId,
    /// Its workspace folder, if it has one.
    pub folder: Option<PathBuf>,
    /// The project of that folder, and the key of its items.
    pub project: Option<(PathBuf, String)>,
    tiers: Vec<Tier>,
    pin: Option<Pin>,
    blocks: BTreeMap<KindId, BTreeSet<String>>,
    /// The nearest locked layer around this one. Nothing is on here that is off there.
    ceiling: Option<Box<Resolver>>,
}

#[derive(Debug, Clone)]
struct Pin {
    layer: LayerId,
    known: BTreeMap<KindId, Known>,
}

struct Ranked {
    /// That of the deciding tier. Lower is nearer.
    height: usize,
    /// The tier gave a state, rather than a bare tick.
    is_stated: bool,
    decision: Decision,
}

impl Resolver {
    pub fn load(view: &View, layer: &LayerRef) -> Result<Self> {
        Self::supposing(view, layer, |_| ())
    }

    /// What would hold if the layer were changed. Nothing is written.
    pub fn supposing(view: &View, layer: &LayerRef, change: impl FnOnce(&mut Layer)) -> Result<Self> {
        let (chain, folder) = layer.chain(view)?;
        let mut layers: Vec<_> =
            chain.into_iter().map(|id| Ok((Layer::load(view, &id)?, id))).collect::<Result<_>>()?;
        change(&mut layers[0].0);
        let is_locked = layers[0].0.locked;
        let mut resolver = Self::new(view, layers, folder)?;
        if let Some(session) = layer.session().filter(|_| !is_locked) {
            let roles = super::conversation::lineage(view, session)?.into_iter().filter_map(|(_, known)| known?.role);
            for role in roles.filter(|role| !role.equipment.0.is_empty()) {
                resolver.equip(view, &role.confirmed_equipment(view)?)?;
            }
        }
        Ok(resolver)
    }

    /// Turns on what the user gave a subagent. Blocks, outer locks and the switches of parts still bind.
    pub fn equip(&mut self, view: &View, equipment: &super::Equipment) -> Result<()> {
        let mut given = Opinions::default();
        for (kind, id) in equipment.items() {
            let own = super::Tie::of(view, kind, id)?.project;
            if !self.is_foreign(id) && own.is_none_or(|own| Some(project::key(&own).as_str()) == self.project_key()) {
                given.set(kind, id, Some(Opinion::Is(State::Always)));
            }
        }
        self.tiers.insert(0, Tier::new(self.layer.clone(), Reason::Switch, given));
        Ok(())
    }

    /// From layers given nearest first and ending with the global one. They need not be the stored ones.
    pub fn new(view: &View, layers: Vec<(Layer, LayerId)>, folder: Option<PathBuf>) -> Result<Self> {
        let blocks = layers.last().map(|(global, _)| global.blocks.clone()).unwrap_or_default();
        let nearest = layers.first().map_or(LayerId::Global, |(_, id)| id.clone());
        let locked = layers.iter().skip(1).position(|(layer, _)| layer.locked).map(|at| layers[at + 1..].to_vec());
        let ceiling = locked.map(|outer| Self::new(view, outer, folder.clone())).transpose()?;
        let ceiling = ceiling.map(|ceiling| Box::new(ceiling.without_blocks()));
        let project = folder.as_deref().map(|folder| project::of(&view.room.home, folder));
        let project = project.map(|path| (path.clone(), project::key(&path)));
        let mut resolver = Self { layer: nearest, folder, project, tiers: Vec::new(), pin: None, blocks, ceiling };
        let mut skip_scenes = false;
        for (mut layer, id) in layers {
            let tier = |reason, scene, opinions| Tier { scene, ..Tier::new(id.clone(), reason, opinions) };
            if let Some(entered) = layer.entered.filter(|_| !skip_scenes) {
                layer.switches.release(&entered.edits);
                let (own, is_inherited) = (entered.own(), entered.stance == Stance::Inherits);
                let edits = tier(Reason::Edit, (!is_inherited).then(|| entered.scene.clone()), entered.edits.clone());
                resolver.tiers.push(Tier { joins: true, ..edits });
                for (at, name) in own.into_iter().enumerate().rev() {
                    let profile = view.get::<Scene>(name)?.map(|scene| scene.opinions()).unwrap_or_default();
                    let joins = at > 0 || entered.stance == Stance::Adds;
                    resolver.tiers.push(Tier { joins, ..tier(Reason::Scene, Some(name.into()), profile) });
                }
            }
            resolver.tiers.extend((!layer.switches.is_empty()).then(|| tier(Reason::Switch, None, layer.switches)));
            skip_scenes |= layer.detached;
            if let Some(snapshot) = layer.snapshot {
                let (frozen, known) = snapshot.unfold(view)?;
                let frozen = frozen.into_iter().filter(|frozen| !(skip_scenes && frozen.scene.is_some()));
                let as_pinned = |it: Tier| Tier { joins: it.joins, ..tier(Reason::Pin, it.scene, it.opinions) };
                resolver.tiers.extend(frozen.map(as_pinned));
                resolver.pin = Some(Pin { layer: id, known });
                break;
            }
        }
        let Self { layer, project, tiers, blocks, .. } = &mut resolver;
        let here = project.as_ref().map(|(_, key)| key.as_str());
        super::ties::spell_out(view, tiers, blocks, (here.is_some() || *layer != LayerId::Global).then_some(here))?;
        // With no scene around it, there is nothing to add to.
        tiers.iter_mut().rfind(|tier| tier.scene.is_some()).into_iter().for_each(|outermost| outermost.joins = false);
        super::union::add_up(tiers);
        Ok(resolver)
    }

    pub fn tiers(&self) -> &[Tier] {
        &self.tiers
    }

    /// The nearest layer around this one that is locked.
    pub fn bound_by(&self) -> Option<&LayerId> {
        self.ceiling.as_ref().map(|ceiling| &ceiling.layer)
    }

    /// The scenes whose own items hold here.
    pub fn scenes_in_effect(&self) -> impl Iterator<Item = &str> {
        EVERYWHERE.into_iter().chain(self.project_key()).chain(self.scenes_as_entered())
    }

    /// The names of [`Resolver::scenes`], oldest first.
    pub(crate) fn scenes_as_entered(&self) -> impl Iterator<Item = &str> {
        Vec::from_iter(self.scenes().map(|(name, _)| name)).into_iter().rev()
    }

    pub fn project_key(&self) -> Option<&str> {
        self.project.as_ref().map(|(_, key)| key.as_str())
    }

    /// True for an item of another project than this layer's. The global layer has none, and so sees them all.
    pub fn is_foreign(&self, id: &str) -> bool {
        let scene = root_of(id);
        project::is_key(scene) && self.project_key().is_some_and(|own| own != scene)
    }

    /// False for an item of a scene that is not in effect here.
    pub fn is_in_effect(&self, kind: KindId, id: &str) -> bool {
        kind.owner != Some(SCENE) || self.scenes_in_effect().any(|scene| SCENE.rest(scene, kind, id).is_some())
    }

    /// The nearest entered scene, and the layer that entered it.
    pub fn scene(&self) -> Option<(&str, &LayerId)> {
        self.tiers.iter().find_map(|tier| Some((tier.scene.as_deref()?, &tier.layer)))
    }

    pub fn scenes(&self) -> impl Iterator<Item = (&str, &LayerId)> {
        Tier::scenes(&self.tiers)
    }

    /// The scenes of outer layers that were replaced here, and still decide what the nearer ones leave alone.
    pub(crate) fn scenes_beneath(&self) -> BTreeSet<&str> {
        let named = self.tiers.iter().filter(|tier| !tier.opinions.is_empty()).filter_map(|tier| tier.scene.as_deref());
        named.filter(|name| self.scenes().all(|(whole, _)| whole != *name)).collect()
    }

    /// The item of a kind that is chosen here.
    pub fn choice(&self, kind: KindId) -> Option<&str> {
        match &self.ceiling {
            Some(ceiling) => ceiling.choice(kind),
            None => self.tiers.iter().find_map(|tier| tier.opinions.choices.get(&kind))?.name(),
        }
    }

    pub fn chosen(&self) -> Chosen {
        Chosen(KindId::chosen().filter_map(|kind| Some((kind, self.choice(kind)?.to_owned()))).collect())
    }

    /// A scene's replacement for an item's own note.
    pub fn note(&self, id: &str) -> Option<&str> {
        self.tiers.iter().find_map(|tier| tier.opinions.notes.get(id).map(String::as_str))
    }

    /// The state of an item that has no parent. `default` holds where nobody has an opinion.
    pub fn decide(&self, kind: KindId, id: &str, default: State) -> Decision {
        self.bind(self.rank(kind, id, default).decision, |ceiling| {
            ceiling.decide(kind, id, default).state != State::Off && ceiling.is_in_effect(kind, id)
        })
    }

    /// Turns off what the ceiling does not have.
    fn bind(&self, own: Decision, has: impl FnOnce(&Self) -> bool) -> Decision {
        match self.ceiling.as_deref() {
            Some(ceiling) if own.state != State::Off && !has(ceiling) => {
                Decision::plain(State::Off, Reason::Lock, Some(ceiling.layer.clone()))
            }
            _ => own,
        }
    }

    /// A part is off with its owner, and otherwise follows it unless it has a switch of its own.
    pub fn decide_part(&self, kind: KindId, owner: &Decision, id: &str) -> Decision {
        let own = self.decide(kind, id, owner.state);
        if own.reason == Reason::Default || (owner.state == State::Off && own.state != State::Off) {
            return Decision { via_parent: true, ..owner.clone() };
        }
        // A plain "on" says nothing about how it travels.
        if own.state == State::On { Decision { state: owner.state, ..own } } else { own }
    }

    /// An item is off with its source, unless it was switched on at a nearer tier and the source is not blocked.
    /// It travels as its source does, unless it has a state of its own at least as near.
    pub fn decide_from(&self, kind: KindId, name: &str, source: &str, source_default: State) -> Decision {
        let is_had = |ceiling: &Self| ceiling.decide_from(kind, name, source, source_default).state != State::Off;
        let own = self.rank(kind, name, kind.default);
        let source = self.rank(kind.source.expect("the kind has sources"), source, source_default);
        let follows = match (source.decision.state, own.decision.state) {
            (State::Off, own_state) => own_state != State::Off && source.height <= own.height,
            (State::OnDemand | State::Always, State::On) => !own.is_stated || source.height < own.height,
            _ => false,
        };
        self.bind(if follows { Decision { via_parent: true, ..source.decision } } else { own.decision }, is_had)
    }

    /// Whether some item of a kind has been put on demand here. It reads no file.
    pub fn any_on_demand(&self, kind: KindId) -> bool {
        self.named(kind).into_iter().any(|id| self.decide(kind, id, State::On).state == State::OnDemand)
    }

    /// The ids of a kind that some tier or the pin names, whether or not such items exist.
    pub fn named(&self, kind: KindId) -> BTreeSet<&str> {
        let stated = self.tiers.iter().filter_map(|tier| tier.opinions.states.get(&kind)).flat_map(BTreeMap::keys);
        let pinned = self.pin.iter().filter_map(|pin| pin.known.get(&kind)).flat_map(Known::iter).map(|(id, _)| id);
        stated.chain(pinned).map(String::as_str).filter(|id| *id != EVERYTHING).collect()
    }

    pub fn blocked(&self, kind: KindId) -> impl Iterator<Item = &str> {
        self.blocks.get(&kind).into_iter().flatten().map(String::as_str)
    }

    /// What would hold if nothing were off everywhere.
    pub fn without_blocks(self) -> Self {
        Self { blocks: BTreeMap::new(), ..self }
    }

    /// What would hold once the layers around it were unlocked.
    pub fn without_ceiling(self) -> Self {
        Self { ceiling: None, ..self }
    }

    /// Equal for two resolvers that say the same about a kind.
    pub fn fingerprint(&self, kind: KindId) -> u64 {
        self.fingerprint_of(kind, &|_| true)
    }

    /// The same for some of its items, which are picked by their names or by those of their owners.
    pub(crate) fn fingerprint_of(&self, kind: KindId, is_meant: &dyn Fn(&str) -> bool) -> u64 {
        let mut hasher = DefaultHasher::new();
        let kinds = || [Some(kind), kind.parent()].into_iter().flatten();
        for tier in &self.tiers {
            let mut says_any = false;
            for (of, states) in kinds().filter_map(|of| Some((of, tier.opinions.states.get(&of)?))) {
                let counts = |id: &str| id == EVERYTHING || kind.source == Some(of) || is_meant(root_of(id));
                for stated in states.iter().filter(|(id, _)| counts(id)) {
                    (of == kind, stated).hash(&mut hasher);
                    says_any = true;
                }
            }
            // This also marks the tier's end: which of an item and its source is nearer decides between them.
            says_any.then(|| (u64::MAX, tier.reason).hash(&mut hasher));
        }
        for of in kinds() {
            self.pin.as_ref().map(|pin| pin.known.get(&of)).hash(&mut hasher);
            Vec::from_iter(self.blocked(of).filter(|id| kind.source == Some(of) || is_meant(root_of(id))))
                .hash(&mut hasher);
        }
        let scenes = self.scenes().map(|(name, _)| name).filter(|name| kind.owner == Some(SCENE) && is_meant(name));
        let ceiling = self.ceiling.as_ref().map(|ceiling| ceiling.fingerprint_of(kind, is_meant));
        (Vec::from_iter(scenes), &self.folder, ceiling).hash(&mut hasher);
        hasher.finish()
    }

    fn rank(&self, kind: KindId, id: &str, default: State) -> Ranked {
        if self.blocks.get(&kind).is_some_and(|blocked| blocked.contains(id)) {
            let decision = Decision::plain(State::Off, Reason::Block, Some(LayerId::Global));
            return Ranked { height: 0, is_stated: true, decision };
        }
        // A pin cannot know the parts that nobody has seen yet, so parts keep following their owner.
        let pin = self.pin.as_ref().filter(|_| !kind.is_part());
        let pinned = pin.map(|pin| pin.known.get(&kind).and_then(|known| known.get(id)));
        let is_new = pinned == Some(None);
        let frozen = pinned.flatten().map_or(State::Off, Opinion::state);
        let last_word = match pin {
            Some(pin) => Decision::plain(frozen, Reason::Pin, Some(pin.layer.clone())),
            None => Decision::plain(default, Reason::Default, None),
        };

        let tiers = self.tiers.iter().enumerate().filter(|(_, tier)| !(is_new && tier.reason == Reason::Pin));
        let mut opinions = tiers.filter_map(|(height, tier)| Some((height + 1, tier, tier.opinions.on(kind, id)?)));
        let Some((height, tier, opinion)) = opinions.next() else {
            return Ranked { height: usize::MAX, is_stated: false, decision: last_word };
        };
        let state = match opinion {
            Opinion::Is(state) => state,
            Opinion::Ticked => {
                let stated = |(_, _, outer)| if let Opinion::Is(state) = outer { Some(state) } else { None };
                let inherited = opinions.find_map(stated).unwrap_or(last_word.state);
                if inherited.is_loading() { inherited } else { State::On }
            }
        };
        let decision = Decision {
            by_scene: tier.scene.clone(),
            via_parent: !tier.implied.is_empty() && tier.implied.contains(&(kind, id.to_owned())),
            ..Decision::plain(state, tier.reason, Some(tier.layer.clone()))
        };
        Ranked { height, is_stated: opinion != Opinion::Ticked, decision }
    }

    /// The defaults that the nearest pin froze for a kind.
    pub(crate) fn pinned_items(&self, kind: KindId) -> Option<BTreeMap<String, Opinion>> {
        Some(self.pin.as_ref()?.known.get(&kind).map(Known::whole).unwrap_or_default())
    }
}
