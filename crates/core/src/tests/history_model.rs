//! Random sequences of operations, compared after each step with a model that is simple enough to trust.
//!
//! The model keeps whole states, and undoes by going back to the previous one.

use std::collections::{BTreeMap, BTreeSet};

use kernel::ops::Call;
use kernel::room::{Actor, Caller};
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Value, json};

use crate::testing::{TestRoom, seeded};

const SERVERS: [&str; 2] = ["files", "web"];
/// Nearest first.
const LAYERS: [&str; 3] = ["conversation", "workspace", "global"];

type Name = &'static str;
/// By server name or memory id.
type Switches = BTreeMap<String, bool>;

#[derive(Debug, Clone)]
enum Step {
    SaveScene(Name, Option<Vec<Name>>),
    SaveMemory(String, u8),
    Switch(usize, String, bool),
    Enter(usize, Name),
    Leave(usize),
    RenameScene(Name, Name),
    MoveMemory(String, String),
    DeleteScene(Name),
    DeleteMemory(String),
    /// The newest entry of the bin.
    Restore,
    Undo,
}

#[derive(Debug, Clone, Default, PartialEq)]
struct Layer {
    own: Switches,
    entered: Option<(String, Switches)>,
    /// `entered` holds only edits in a scene that it inherits.
    inherits: bool,
    detached: bool,
}

#[derive(Debug, Clone, PartialEq)]
struct Deleted {
    name: String,
    /// Present for a scene that had been saved as one.
    profile: Option<Option<Vec<Name>>>,
    memories: BTreeMap<String, u8>,
    /// The layers as they were, of which only the switches on these memories count.
    layers: [Layer; 3],
}

#[derive(Debug, Clone, Default, PartialEq)]
struct Model {
    profiles: BTreeMap<String, Option<Vec<Name>>>,
    memories: BTreeMap<String, u8>,
    layers: [Layer; 3],
    bin: Vec<Deleted>,
}

fn scene_of(id: &str) -> &str {
    id.split('/').next().unwrap()
}

/// Whether `id` is the memory `name`, or a memory of the scene `name`.
fn belongs(id: &str, name: &str) -> bool {
    id == name || id.starts_with(&format!("{name}/"))
}

fn rekey<V>(map: &mut BTreeMap<String, V>, from: &str, to: &str) {
    let (moved, kept): (BTreeMap<_, _>, _) = std::mem::take(map).into_iter().partition(|(id, _)| belongs(id, from));
    *map = kept;
    map.extend(moved.into_iter().map(|(id, value)| (id.replacen(from, to, 1), value)));
}

impl Layer {
    fn all(&mut self) -> impl Iterator<Item = &mut Switches> {
        self.entered.iter_mut().map(|(_, edits)| edits).chain([&mut self.own])
    }
}

impl Model {
    fn scenes(&self) -> BTreeSet<String> {
        let folders = self.memories.keys().map(|id| scene_of(id).to_owned()).filter(|scene| scene != "global");
        self.profiles.keys().cloned().chain(folders).collect()
    }

    /// The layers from `at` outwards, each with its scene unless a nearer one has opted out of scenes.
    fn chain(&self, at: usize) -> impl Iterator<Item = (&Layer, Option<&(String, Switches)>)> {
        (at..3).map(move |depth| {
            let is_skipped = self.layers[at..depth].iter().any(|layer| layer.detached);
            (&self.layers[depth], self.layers[depth].entered.as_ref().filter(|_| !is_skipped))
        })
    }

    fn scene(&self, at: usize) -> Option<&str> {
        self.chain(at).find_map(|(layer, entered)| Some(entered.filter(|_| !layer.inherits)?.0.as_str()))
    }

    fn is_on(&self, at: usize, id: &str) -> bool {
        let by_scene = |layer: &Layer, (scene, edits): &(String, Switches)| {
            let ticked =
                self.profiles.get(scene).and_then(Option::as_ref).filter(|_| SERVERS.contains(&id) && !layer.inherits);
            edits.get(id).copied().or(ticked.map(|ticked| ticked.contains(&id)))
        };
        self.chain(at)
            .find_map(|(layer, entered)| entered.and_then(|it| by_scene(layer, it)).or(layer.own.get(id).copied()))
            .unwrap_or(true)
    }

    /// Edits in a scene that is no longer inherited become plain switches.
    fn settle(&mut self, at: usize) {
        let scene = self.scene(at).map(String::from);
        let layer = &mut self.layers[at];
        if let Some((_, edits)) = layer.entered.take_if(|(was, _)| layer.inherits && Some(&*was) != scene.as_ref()) {
            layer.own.extend(edits);
        }
    }

    fn forget(&mut self, name: &str) {
        self.layers.iter_mut().flat_map(Layer::all).for_each(|switches| switches.retain(|id, _| !belongs(id, name)));
    }

    fn make_room_for(&mut self, id: &str) {
        if scene_of(id) != "global" && !self.scenes().contains(scene_of(id)) {
            self.profiles.insert(scene_of(id).to_owned(), None);
        }
        self.forget(id);
    }

    fn rename(&mut self, from: &str, to: &str) {
        rekey(&mut self.memories, from, to);
        for entry in self.bin.iter_mut().filter(|entry| entry.name != from && belongs(&entry.name, from)) {
            entry.name = entry.name.replacen(from, to, 1);
            rekey(&mut entry.memories, from, to);
            entry.layers.iter_mut().flat_map(Layer::all).for_each(|switches| rekey(switches, from, to));
        }
        self.layers.iter_mut().flat_map(Layer::all).for_each(|switches| rekey(switches, from, to));
        let in_bin = self.bin.iter_mut().filter(|entry| entry.name != from).flat_map(|entry| &mut entry.layers);
        let entered = self.layers.iter_mut().chain(in_bin).flat_map(|layer| &mut layer.entered);
        entered.filter(|(scene, _)| scene == from).for_each(|(scene, _)| *scene = to.to_owned());
    }

    fn delete(&mut self, name: &str) {
        let memories = self.memories.extract_if(.., |id, _| belongs(id, name)).collect();
        let mut layers = self.layers.clone();
        layers.iter_mut().flat_map(Layer::all).for_each(|switches| switches.retain(|id, _| belongs(id, name)));
        self.bin.push(Deleted { name: name.to_owned(), profile: self.profiles.remove(name), memories, layers });
    }

    fn restore(&mut self) -> Option<()> {
        let Deleted { name, profile, memories, layers } = self.bin.pop()?;
        (!self.memories.contains_key(&name) && !self.scenes().contains(&name)).then_some(())?;
        self.forget(&name);
        self.profiles.extend(profile.map(|profile| (name, profile)));
        self.memories.extend(memories);
        for (layer, then) in self.layers.iter_mut().zip(layers) {
            layer.own.extend(then.own);
            match (&mut layer.entered, then.entered) {
                (Some((scene, edits)), Some((was_in, old))) if *scene == was_in => edits.extend(old),
                _ => {}
            }
        }
        Some(())
    }

    /// `None` if the step must be refused.
    fn after(&self, step: &Step) -> Option<Self> {
        let mut next = self.clone();
        let require = |holds: bool| holds.then_some(());
        match step.clone() {
            Step::SaveScene(name, servers) => drop(next.profiles.insert(name.into(), servers)),
            Step::SaveMemory(id, body) => {
                if !self.memories.contains_key(&id) {
                    next.make_room_for(&id);
                }
                next.memories.insert(id, body);
            }
            Step::Switch(at, id, on) => {
                next.settle(at);
                if let Some(scene) = self.scene(at).filter(|_| next.layers[at].entered.is_none()) {
                    (next.layers[at].entered, next.layers[at].inherits) = (Some((scene.into(), Switches::new())), true);
                }
                next.layers[at].all().next()?.remove(&id);
                if self.scene(at).is_none() || next.is_on(at, &id) != on {
                    next.layers[at].all().next()?.insert(id, on);
                }
            }
            Step::Enter(at, name) => {
                require(self.scenes().contains(name))?;
                next.settle(at);
                let kept = next.layers[at].entered.take().filter(|(scene, _)| scene == name);
                (next.layers[at].entered, next.layers[at].inherits) =
                    (kept.or(Some((name.into(), Switches::new()))), false);
            }
            Step::Leave(at) if self.scene(at).is_none() => {}
            Step::Leave(at) => {
                next.settle(at);
                let layer = &mut next.layers[at];
                layer.detached |= layer.entered.take().is_none() || layer.inherits;
            }
            Step::RenameScene(from, to) => {
                require(self.scenes().contains(from) && (from == to || !self.scenes().contains(to)))?;
                if from != to {
                    let profile = next.profiles.remove(from).flatten();
                    next.profiles.insert(to.into(), profile);
                    next.forget(to);
                    next.rename(from, to);
                }
            }
            Step::MoveMemory(from, to) => {
                require(self.memories.contains_key(&from) && (from == to || !self.memories.contains_key(&to)))?;
                if from != to {
                    next.make_room_for(&to);
                    next.rename(&from, &to);
                }
            }
            Step::DeleteScene(name) => {
                let is_used = self
                    .layers
                    .iter()
                    .filter(|layer| !layer.inherits)
                    .flat_map(|layer| &layer.entered)
                    .any(|(scene, _)| scene == name);
                require(self.scenes().contains(name) && !is_used)?;
                next.delete(name);
            }
            Step::DeleteMemory(id) => {
                require(self.memories.contains_key(&id))?;
                next.delete(&id);
            }
            Step::Restore => next.restore()?,
            Step::Undo => unreachable!("the caller keeps the earlier states"),
        }
        for layer in &mut next.layers {
            layer.entered.take_if(|(_, edits)| layer.inherits && edits.is_empty());
            layer.inherits &= layer.entered.is_some();
        }
        Some(next)
    }

    fn look(&self) -> Value {
        let ids = SERVERS.into_iter().chain(self.memories.keys().map(String::as_str));
        let states = |at| ids.clone().map(|id| (id, self.is_on(at, id))).collect::<BTreeMap<_, _>>();
        let layers: Vec<_> = (0..3).map(|at| json!({"scene": self.scene(at), "states": states(at)})).collect();
        let mut bin: Vec<_> = self.bin.iter().map(|entry| &entry.name).collect();
        bin.sort();
        json!({"scenes": self.scenes(), "memories": self.memories, "layers": layers, "bin": bin})
    }
}

fn layer(at: usize) -> Value {
    match LAYERS[at] {
        "conversation" => json!({"session": "s", "workspace": "/w"}),
        "workspace" => json!({"workspace": "/w"}),
        global => json!(global),
    }
}

fn request(model: &Model, step: &Step) -> (&'static str, Value) {
    let place = |id: &str| json!({"scene": scene_of(id), "name": id.split('/').nth(1)});
    let with = |mut args: Value, key: &str, value: Value| {
        args[key] = value;
        args
    };
    match step {
        Step::SaveScene(name, servers) => ("scene.save", json!({"name": name, "mcp": servers})),
        Step::SaveMemory(id, body) => ("memory.save", with(place(id), "body", body.to_string().into())),
        Step::Switch(at, id, on) => {
            let (kind, state) = (if id.contains('/') { "memory" } else { "mcp" }, if *on { "on" } else { "off" });
            ("switch.set", json!({"layer": layer(*at), "kind": kind, "ids": [id], "state": state}))
        }
        Step::Enter(at, name) => ("scene.enter", json!({"layer": layer(*at), "name": name})),
        Step::Leave(at) => ("scene.leave", json!({"layer": layer(*at)})),
        Step::RenameScene(name, to) => ("scene.rename", json!({"name": name, "to": to})),
        Step::MoveMemory(from, to) => ("memory.save", with(place(to), "from", from.as_str().into())),
        Step::DeleteScene(name) => ("scene.remove", json!({"name": name})),
        Step::DeleteMemory(id) => ("memory.remove", json!({"id": id})),
        Step::Restore => {
            let name = model.bin.last().map_or("none", |entry| &entry.name);
            ("bin.restore", json!({"kind": if name.contains('/') { "memory" } else { "scene" }, "name": name}))
        }
        Step::Undo => ("history.undo", json!({})),
    }
}

/// The same as [`Model::look`], asked of the real thing.
fn look(t: &TestRoom) -> Value {
    let rows = |op: &str, args: Value| t.ok(op, args)["items"].as_array().unwrap().clone();
    let text = |row: &Value, key: &str| row[key].as_str().unwrap().to_owned();
    let names = |op| rows(op, json!({})).iter().map(|row| text(row, "name")).collect::<Vec<_>>();
    let body = |row: &Value| (text(row, "id"), text(row, "description").parse::<u8>().unwrap());
    let layer_look = |at| {
        let items = ["mcp", "memory"]
            .into_iter()
            .flat_map(|kind| rows("switch.list", json!({"layer": layer(at), "kind": kind})));
        let states: BTreeMap<_, _> = items.map(|row| (text(&row, "id"), row["state"] == "on")).collect();
        json!({"scene": t.ok("layer.get", json!({"layer": layer(at)}))["scene"], "states": states})
    };
    let (memories, mut bin): (BTreeMap<_, _>, _) =
        (rows("memory.list", json!({})).iter().map(body).collect(), names("bin.list"));
    bin.sort();
    json!({"scenes": names("scene.list"), "memories": memories, "layers": (0..3).map(layer_look).collect::<Vec<_>>(), "bin": bin})
}

fn step() -> impl Strategy<Value = Step> {
    let scene = || select(vec!["code", "写作", "spare"]);
    let memory = || select(vec!["global/a", "code/a", "code/b", "写作/a"]).prop_map(String::from);
    let item = prop_oneof![1 => select(&SERVERS[..]).prop_map(String::from), 2 => memory()];
    let servers = prop::option::of(prop::sample::subsequence(&SERVERS[..], 0..=2));
    prop_oneof![
        2 => (scene(), servers).prop_map(|(name, servers)| Step::SaveScene(name, servers)),
        4 => (memory(), 0..3u8).prop_map(|(id, body)| Step::SaveMemory(id, body)),
        5 => (0..3usize, item, prop::bool::weighted(0.3)).prop_map(|(at, id, on)| Step::Switch(at, id, on)),
        2 => (0..3usize, scene()).prop_map(|(at, name)| Step::Enter(at, name)),
        2 => (0..3usize).prop_map(Step::Leave),
        2 => (scene(), scene()).prop_map(|(from, to)| Step::RenameScene(from, to)),
        2 => (memory(), memory()).prop_map(|(from, to)| Step::MoveMemory(from, to)),
        2 => scene().prop_map(Step::DeleteScene),
        3 => memory().prop_map(Step::DeleteMemory),
        3 => Just(Step::Restore),
        3 => Just(Step::Undo),
    ]
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn any_sequence_matches_the_model_and_undoes_back_to_the_start(steps in prop::collection::vec(step(), 20..50)) {
        let t = TestRoom::new();
        let op = kernel::ops::find("mcp.save").unwrap();
        // Stored without a receipt, so that no undo reaches them.
        Call::new(&t.room, &Caller::new(Actor::Script), op).commit(|tx| {
            SERVERS.iter().try_for_each(|name| tx.put_raw("mcp", name, Some(json!({}))))
        }).unwrap();
        let mut states = vec![Model::default()];
        let mut steps = steps.into_iter();
        while let Some(step) = steps.next().or((states.len() > 1).then_some(Step::Undo)) {
            let now = states.last().unwrap().clone();
            let (op, args) = request(&now, &step);
            let outcome = t.room.call(op, args, &Caller::new(Actor::Script), None);
            let is_accepted = match step {
                Step::Undo => states.len() > 1 && states.pop().is_some(),
                _ => now.after(&step).map(|next| states.extend((next != now).then_some(next))).is_some(),
            };
            prop_assert_eq!(outcome.is_ok(), is_accepted, "{:?} gave {:?}", step, outcome);
            prop_assert_eq!(look(&t), states.last().unwrap().look(), "after {:?}", step);
        }
    }
}
