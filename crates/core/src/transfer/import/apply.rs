//! Settling and adding the items of some bundles, inside one change.

use kernel::items::{Find, Installing, Names, scenes};
use kernel::layers::Opinion;

use super::bundle::{Offer, Step};
use super::plan::{Arrival, Planner, check_name};
use super::{Bundle, IfTaken, Outcome, Report, Row, Tracking};
use crate::prelude::*;

/// What the user picked in a preview.
#[derive(Clone, Default, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "MovingChoices", optional_fields)]
pub struct Choices {
    /// The items to import, by the ids in the preview. By default, all that is new.
    pub ids: Option<BTreeSet<String>>,
    /// Values for what servers ask, by the server's id or name in the preview, and then by key or label.
    pub secrets: Option<BTreeMap<String, BTreeMap<String, String>>>,
}

#[derive(Serialize, TS)]
#[ts(rename = "MovingReceipt")]
pub struct Applied {
    pub summary: Text,
    /// How many items were added or updated.
    pub added: usize,
    #[serde(flatten)]
    pub report: Report,
}

/// What importing everything would do. A lock is reported when the user goes ahead.
pub fn preview(call: &Call, bundles: &[Bundle]) -> Result<Report> {
    let report = call.room.rehearse(call.caller, |tx| apply(tx, bundles, &Choices::default()))?.report;
    // The notes of the apply itself are about values that the user has yet to enter.
    Ok(Report { notes: bundles.iter().flat_map(|bundle| bundle.notes.clone()).collect(), ..report })
}

pub fn apply(tx: &mut Tx, bundles: &[Bundle], choices: &Choices) -> Result<Applied> {
    let offers: Vec<_> = bundles.iter().map(Bundle::offers).collect();
    let steps = bundles.iter().flat_map(|bundle| &bundle.steps).map(|step| &step.id);
    let known: BTreeSet<_> = offers.iter().flatten().map(|offer| &offer.id).chain(steps).collect();
    if let Some(id) = choices.ids.iter().flatten().find(|id| !known.contains(id)) {
        fail!(
            ImportUnknown,
            "\"{id}\" is not on offer. Look at the preview again.",
            "没有可导入的“{id}”，请重新预览。"
        );
    }
    let mut import = Import { choices, planner: Planner::default(), landed: HashMap::new() };
    let added = bundles.iter().zip(&offers).map(|(bundle, offers)| import.add_items(tx, bundle, offers));
    let added = added.collect::<Result<Vec<_>>>()?;
    let (mut report, mut givers) = (Report::default(), Vec::new());
    for ((bundle, offers), (names, mut own)) in bundles.iter().zip(&offers).zip(added) {
        for step in &bundle.steps {
            let row = import.run_step(tx, bundle, step, &names);
            own.items.extend(spared(tx, bundle, row, &step.name, &mut own.problems)?);
        }
        if bundle.tracking == Tracking::Mirror {
            drop_withdrawn(tx, bundle, offers)?;
        }
        givers.extend(own.items.iter().any(|row| row.outcome.writes()).then_some(bundle.title.as_str()));
        report.items.extend(own.items);
        report.notes.extend(own.notes);
        report.problems.extend(own.problems);
    }
    let (added, from) = (report.items.iter().filter(|row| row.outcome.writes()).count(), givers.join(", "));
    let summary = match added {
        0 => text!("Nothing new to import", "没有可导入的新内容"),
        1 => text!("Imported 1 item from {from}", "已从 {from} 导入 1 项"),
        _ => text!("Imported {added} items from {from}", "已从 {from} 导入 {added} 项"),
    };
    Ok(Applied { summary: tx.receipt(summary).summary, added, report })
}

/// A kind checks an item before it writes any of it, so after a fault of that item's own the others can go on.
fn spared(
    view: &View,
    bundle: &Bundle,
    outcome: Result<Option<Row>>,
    name: &str,
    problems: &mut Vec<Text>,
) -> Result<Option<Row>> {
    outcome.or_else(|failure| {
        if bundle.if_taken == IfTaken::Refuse || (failure.is_fatal() && !view.is_rehearsal()) {
            return Err(failure);
        }
        problems.push(failure.message.about(name));
        Ok(None)
    })
}

struct Import<'a> {
    choices: &'a Choices,
    planner: Planner,
    /// What each item is called here, by its kind, its source and its name there.
    landed: HashMap<(KindId, (String, String)), String>,
}

impl Import<'_> {
    /// Whether the user named an id, and whether it is to be imported.
    fn tick(&self, id: &str) -> (bool, bool) {
        self.choices.ids.as_ref().map_or((false, true), |ids| (ids.contains(id), ids.contains(id)))
    }

    fn add_items(&mut self, tx: &mut Tx, bundle: &Bundle, offers: &[Offer]) -> Result<(Names, Report)> {
        let mut report = Report { items: Vec::new(), notes: bundle.notes.clone(), problems: bundle.problems.clone() };
        let mut names = Names::default();
        // Each kind may refer to those before it.
        for kind in
            KindId::all().filter(|kind| kind.owner.is_none()).chain(KindId::all().filter(|kind| kind.owner.is_some()))
        {
            for offer in offers.iter().filter(|offer| offer.find.kind == kind) {
                let row = self.add_item(tx, bundle, offer, &mut names, &mut report);
                report.items.extend(spared(tx, bundle, row, &offer.find.name, &mut report.problems)?);
            }
            for alias in bundle.aliases.iter().filter(|alias| alias.kind == kind) {
                names.note(kind, &alias.name, self.landed.get(&(kind, alias.twin.clone())).unwrap_or(&alias.twin.1));
            }
        }
        Ok((names, report))
    }

    /// Returns its row, if it is ticked.
    fn add_item(
        &mut self,
        tx: &mut Tx,
        bundle: &Bundle,
        offer: &Offer,
        names: &mut Names,
        report: &mut Report,
    ) -> Result<Option<Row>> {
        let (Offer { id, find, .. }, kind) = (offer, offer.find.handler());
        let content = &kind.respelled(&find.name, &find.content, names).unwrap_or_else(|| find.content.clone());
        let wanted = match find.kind.owner.zip(find.name.split_once('/')) {
            Some((of, (owner, rest))) => format!("{}/{rest}", names.of(of, owner)),
            None => find.name.clone(),
        };
        check_name(find.kind, &wanted)?;
        let (is_chosen, is_ticked) = self.tick(id);
        let (name, outcome) = match self.planner.as_earlier(tx, bundle, offer, content, &wanted, is_chosen)? {
            Some(settled) => settled,
            None => self.planner.as_new(tx, bundle, offer, content, &wanted)?,
        };
        if is_ticked && outcome.writes() {
            let answers = self.choices.secrets.as_ref().and_then(|all| all.get(id).or(all.get(&find.name)));
            report.notes.extend(kind.install(
                tx,
                &name,
                content,
                &Installing { is_update: outcome == Outcome::Update, answers },
            )?);
            report.problems.extend(find.left_out.iter().map(|cause| cause.clone().about(&find.name)));
            (outcome != Outcome::Update).then(|| set_first_switches(tx, find, &name)).transpose()?;
            find.sequel.iter().try_for_each(|sequel| sequel(tx, &name))?;
            let print = kind.print(&name, content, false)?;
            if bundle.tracking != Tracking::None && !tx.is_rehearsal() {
                // The store tidies a record.
                let stored = kind.library().is_none().then(|| kind.load(tx, &name)).transpose()?.flatten();
                let print = stored.map_or(Ok(print.clone()), |stored| kind.print(&name, &stored.content, false))?;
                let source_print = if bundle.is_public || kind.library().is_none() {
                    kind.print(&name, content, bundle.is_public)?
                } else {
                    print.clone()
                };
                tx.put(id, &Arrival { name: name.clone(), source_print, print })?;
            }
            self.planner.claim(find.kind, &name, print);
        }
        // Unticking an item whose name is taken means using the one that is here.
        if is_ticked || !outcome.writes() {
            names.note(find.kind, &find.name, &name);
        }
        self.landed.insert((find.kind, (bundle.source.clone(), find.name.clone())), name.clone());
        Ok(is_ticked.then(|| Row::of_item(bundle, offer, name, outcome)))
    }

    fn run_step(&self, tx: &mut Tx, bundle: &Bundle, step: &Step, names: &Names) -> Result<Option<Row>> {
        let Step { id, name, print, run, .. } = step;
        let (is_done, (_, is_ticked)) =
            (tx.get::<Arrival>(id)?.is_some_and(|it| it.source_print == *print), self.tick(id));
        if is_ticked && !is_done {
            run(tx, names)?;
            let arrival = Arrival { name: name.clone(), source_print: print.clone(), print: print.clone() };
            (bundle.tracking != Tracking::None).then(|| tx.put(id, &arrival)).transpose()?;
        }
        Ok(is_ticked.then(|| Row::of_step(bundle, step, if is_done { Outcome::Same } else { Outcome::Add })))
    }
}

/// They go beneath any entered scene, so that leaving it does not turn the item on.
fn set_first_switches(tx: &mut Tx, Find { kind, state, parts, .. }: &Find, name: &str) -> Result<()> {
    if state.is_none() && parts.is_empty() {
        return Ok(());
    }
    Layer::update(tx, &LayerId::Global, |Layer { switches, .. }| {
        // The user may have switched an item, such as a well-known tool, before it had an entry.
        if kind.has_switch() && switches.on(*kind, name).is_none() {
            switches.set(*kind, name, state.map(Opinion::Is));
        }
        for (of, (part, state)) in parts.iter().filter_map(|part| Some((kind.part()?, part))) {
            switches.set(of, &format!("{name}/{part}"), Some(Opinion::Is(*state)));
        }
    })
}

/// Any other item that the source dropped has left its scene, but one that a scene owns is in effect by being there.
fn drop_withdrawn(tx: &mut Tx, bundle: &Bundle, offers: &[Offer]) -> Result<()> {
    for (id, Arrival { name, print, .. }) in tx.all::<Arrival>()? {
        let library =
            scenes::libraries().find(|library| id.starts_with(&format!("{}:{}:", bundle.source, library.id().key)));
        if let Some(library) = library.filter(|_| offers.iter().all(|offer| offer.id != id)) {
            if library.load(tx, &name)?.map(|here| library.print(&name, &here.content, false)).transpose()?
                == Some(print)
            {
                library.erase(tx, &name)?;
            }
            tx.delete::<Arrival>(&id)?;
        }
    }
    Ok(())
}
