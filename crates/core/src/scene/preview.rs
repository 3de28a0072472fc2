//! What entering a scene would change, worked out by the resolver itself.

use kernel::items::scenes;

use super::entering::{SceneEnter, shift};
use super::listing::Stock;
use crate::prelude::*;

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ScenePreview {
    layer: LayerId,
    changes: Vec<SceneChange>,
    #[serde(flatten)]
    choices: ChoiceChanges,
    /// What the scene names that does not exist.
    missing: Vec<String>,
    /// Edits made in the layer's present scene, which entering another drops.
    dropped_edits: usize,
    locked: bool,
}

#[derive(Serialize)]
struct ChoiceChanges(BTreeMap<String, Option<String>>);

fn choice_fields() -> impl Iterator<Item = String> {
    KindId::chosen().flat_map(|kind| ["Before", "After"].map(|side| [kind.key, side].concat()))
}

kernel::registered_type!(ChoiceChanges, "ChoiceChanges", kernel::layers::declare(choice_fields(), "string | null"));

#[derive(Serialize, TS)]
struct SceneChange {
    kind: KindId,
    id: String,
    from: State,
    to: State,
}

pub fn preview(view: &View, args: SceneEnter) -> Result<ScenePreview> {
    let entered = [&args.name].into_iter().chain(args.also.iter().flatten()).map(|name| scenes::require(view, name));
    let (entered, layer) = (entered.collect::<Result<Vec<_>>>()?, args.layer.clone().unwrap_or_default());
    let before = Resolver::load(view, &layer)?;
    let mut record = Layer::load(view, &before.layer)?;
    let dropped = shift(&before, &mut record, |now, layer| args.change(now, layer));
    let after = Resolver::supposing(view, &layer, |layer| layer.clone_from(&record))?;
    let mut changes: Vec<SceneChange> = Vec::new();
    for kind in KindId::switched() {
        let (old, new) = (states(view, &before, kind)?, states(view, &after, kind)?);
        let moved: HashSet<_> = changes.iter().map(|it| (it.kind, it.id.clone(), it.from, it.to)).collect();
        let differing = old.keys().chain(new.keys()).filter(|id| old.get(*id) != new.get(*id));
        for id in differing.collect::<BTreeSet<_>>() {
            let [from, to] = [&old, &new].map(|states| states.get(id).copied().unwrap_or(State::Off));
            // A part that just goes along with its owner needs no line of its own.
            let owner = kind.owner.zip(id.split_once('/')).filter(|_| kind.is_part());
            if from != to && !owner.is_some_and(|(of, (name, _))| moved.contains(&(of, name.to_owned(), from, to))) {
                changes.push(SceneChange { kind, id: id.clone(), from, to });
            }
        }
    }
    let chosen = KindId::chosen().flat_map(|kind| [&before, &after].map(|at| at.choice(kind).map(String::from)));
    let (choices, mut stock) = (ChoiceChanges(choice_fields().zip(chosen).collect()), Stock::new(view, after));
    Ok(ScenePreview {
        changes,
        choices,
        dropped_edits: dropped.len(),
        locked: record.locked,
        missing: entered.iter().map(|scene| stock.lacks(scene)).collect::<Result<Vec<_>>>()?.concat(),
        layer: before.layer,
    })
}

fn states(view: &View, resolver: &Resolver, kind: KindId) -> Result<HashMap<String, State>> {
    Ok(kind.handler().given(view, resolver)?.into_iter().map(|item| (item.id, item.decision.state)).collect())
}
