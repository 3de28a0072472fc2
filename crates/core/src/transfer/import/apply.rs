//! Settling and adding the items of some bundles, inside one change.

use kernel::items::{Content, Find, Installing, Names};
use kernel::layers::{Opinion, Tie};

use super::arrival::{Arrival, is_unedited, lasting_print};
use super::bundle::{Offer, Step};
use super::plan::{Planner, check_name};
use super::{Bundle, IfTaken, Outcome, Report, Row, Tracking};
use crate::kinds::bundle::BUNDLE;
use crate::prelude::*;

/// What the user picked in a preview.
#[derive(Clone, Default, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "MovingChoices", optional_fields)]
pub struct Choices {
    /// The items to import, by the ids in the preview. By default, all that is new.
    pub ids: Option<BTreeSet<String>>,
    /// Values for what servers ask, by the server's id or name in the preview, and then by key or label.
    pub secrets: Option<BTreeMap<String, BTreeMap<String, String>>>,
}

impl Choices {
    pub fn is_ticked(&self, id: &str) -> bool {
        self.ids.as_ref().is_none_or(|ids| ids.contains(id))
    }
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
    Ok(call.room.rehearse(call.caller, |tx| apply(tx, bundles, &Choices::default()))?.report)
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
    let mut import = Import { choices, planner: Planner::default(), landed: HashMap::new(), whole: None };
    for (bundle, offers) in bundles.iter().zip(&offers).filter(|(bundle, _)| bundle.is_whole) {
        // The bundle itself comes first.
        if let Some(at @ 1..) = offers.iter().position(|offer| import.is_chosen(&offer.id)) {
            let (name, title) = (&offers[at].find.name, &bundle.title);
            fail!(
                ArgsInvalid,
                "\"{name}\" comes only with its bundle. Choose \"{title}\" too.",
                "“{name}”只能随其套件导入，请同时选择“{title}”。"
            );
        }
    }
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
    /// What has become of the plugin whose members are next.
    whole: Option<(String, Outcome)>,
}

impl Import<'_> {
    /// Whether the user named an id.
    fn is_chosen(&self, id: &str) -> bool {
        self.choices.ids.as_ref().is_some_and(|ids| ids.contains(id))
    }

    fn add_items(&mut self, tx: &mut Tx, bundle: &Bundle, offers: &[Offer]) -> Result<(Names, Report)> {
        let mut report = Report { items: Vec::new(), notes: bundle.notes.clone(), problems: bundle.problems.clone() };
        let mut names = Names::default();
        let bundle_id = offers.first().filter(|_| bundle.is_whole).map(|first| first.id.as_str());
        self.whole = None;
        // Each kind may refer to those before it.
        for kind in
            KindId::all().filter(|kind| kind.owner.is_none()).chain(KindId::all().filter(|kind| kind.owner.is_some()))
        {
            for offer in offers.iter().filter(|offer| offer.find.kind == kind) {
                tx.progress(report.items.len(), offers.len(), Text::verbatim(&offer.find.name))?;
                let row =
                    self.add_item(tx, bundle, offer, bundle_id.filter(|_| kind != BUNDLE), &mut names, &mut report);
                report.items.extend(spared(tx, bundle, row, &offer.find.name, &mut report.problems)?);
            }
            for alias in bundle.aliases.iter().filter(|alias| alias.kind == kind) {
                names.note(kind, &alias.name, self.landed.get(&(kind, alias.twin.clone())).unwrap_or(&alias.twin.1));
            }
        }
        if bundle_id.is_some_and(|id| !self.choices.is_ticked(id)) {
            return Ok((names, Report::default()));
        }
        if let Some((name, Outcome::Update)) = &self.whole {
            let dropped = super::members::drop_withdrawn(tx, name, bundle)?;
            let own = report.items.iter_mut().filter(|row| row.id == offers[0].id);
            own.for_each(|row| row.notes.extend(bundle.notes.iter().chain(&dropped).cloned()));
            report.notes.extend(dropped);
        }
        Ok((names, report))
    }

    /// Returns its row, if it is ticked. A member goes by the tick of the bundle that it is `within`.
    fn add_item(
        &mut self,
        tx: &mut Tx,
        bundle: &Bundle,
        offer: &Offer,
        within: Option<&str>,
        names: &mut Names,
        report: &mut Report,
    ) -> Result<Option<Row>> {
        let (Offer { id, find, .. }, kind) = (offer, offer.find.handler());
        let (is_chosen, is_ticked) = (self.is_chosen(id), self.choices.is_ticked(within.unwrap_or(id)));
        let content = &kind.respelled(&find.name, &find.content, names).unwrap_or_else(|| find.content.clone());
        let wanted = match find.kind.owner.zip(find.name.split_once('/')) {
            Some((of, (owner, rest))) => format!("{}/{rest}", names.of(of, owner)),
            None => find.name.clone(),
        };
        check_name(find.kind, &wanted)?;
        let known = match &self.whole {
            Some(whole) => Some(self.planner.as_member(tx, whole, find, content)?),
            None if bundle.is_whole && find.kind != BUNDLE => return Ok(None),
            None if bundle.is_whole => self.planner.as_known_bundle(tx, find)?,
            None => self.planner.as_earlier(tx, bundle, offer, content, &wanted, is_chosen)?,
        };
        let (name, outcome) = known.map_or_else(|| self.planner.as_new(tx, bundle, offer, content, &wanted), Ok)?;
        let replaced =
            (outcome == Outcome::Update && tx.is_rehearsal()).then(|| kind.load(tx, &name)).transpose()?.flatten();
        // A bundle's diff covers its members.
        let diff = replaced
            .filter(|_| self.whole.is_none())
            .map(|old| super::diff::between(kind, &name, &old.content, content));
        let mut notes = Vec::new();
        if is_ticked && outcome.writes() {
            let answers = self.choices.secrets.as_ref().and_then(|all| all.get(id).or(all.get(&find.name)));
            notes = kind.install(tx, &name, content, &Installing { is_update: outcome == Outcome::Update, answers })?;
            notes.extend(find.notes.iter().map(|note| note.clone().about(&name)));
            report.notes.extend(notes.iter().cloned());
            report.problems.extend(find.left_out.iter().map(|cause| cause.clone().about(&find.name)));
            (outcome != Outcome::Update).then(|| set_first_switches(tx, find, &name)).transpose()?;
            find.sequel.iter().try_for_each(|sequel| sequel(tx, &name))?;
            let print = note_arrival(tx, bundle, offer, content, &name, names)?;
            self.planner.claim(find.kind, &name, print);
        }
        if bundle.is_whole && find.kind == BUNDLE {
            self.whole = Some((name.clone(), outcome));
        }
        // Unticking an item whose name is taken means using the one that is here.
        if is_ticked || !outcome.writes() {
            names.note(find.kind, &find.name, &name);
        }
        self.landed.insert((find.kind, (bundle.source.clone(), find.name.clone())), name.clone());
        // A bundle's files include its members'.
        let is_vetted =
            tx.is_rehearsal() && outcome.writes() && (find.tie.member.is_none() || kind.library().is_none());
        let findings = if is_vetted { super::findings::of(find) } else { Vec::new() };
        let within = within.map(String::from);
        Ok(is_ticked.then(|| Row { within, diff, findings, notes, ..Row::of_item(bundle, offer, name, outcome) }))
    }

    fn run_step(&self, tx: &mut Tx, bundle: &Bundle, step: &Step, names: &Names) -> Result<Option<Row>> {
        let Step { id, name, print, run, .. } = step;
        let is_done = tx.get::<Arrival>(id)?.is_some_and(|it| it.source_print == *print);
        let is_of_bundle = |id: &String| id.starts_with(&format!("{}:", bundle.source));
        let is_ticked = self.choices.is_ticked(id)
            || (step.is_binding
                && self.choices.ids.iter().flatten().any(|id| is_of_bundle(id) || id.starts_with("bundle.")));
        if is_ticked && (!is_done || (step.is_binding && tx.is_changed())) {
            run(tx, names)?;
            let arrival =
                Arrival { name: name.clone(), source_print: print.clone(), print: print.clone(), secrets: None };
            (bundle.tracking != Tracking::None).then(|| tx.put(id, &arrival)).transpose()?;
        }
        Ok(is_ticked.then(|| Row::of_step(bundle, step, if is_done { Outcome::Same } else { Outcome::Add })))
    }
}

/// Records what an item belongs to and, for a source that may change, how it arrived. Returns its print.
fn note_arrival(
    tx: &mut Tx,
    bundle: &Bundle,
    offer: &Offer,
    content: &Content,
    name: &str,
    names: &Names,
) -> Result<String> {
    let (find, kind) = (offer.find, offer.find.handler());
    let (print, mut tie) = (kind.print(name, content, false)?, find.tie.clone());
    let is_tracked = (bundle.tracking != Tracking::None || bundle.is_whole) && !tx.is_rehearsal();
    // The store tidies a record.
    let stored = (is_tracked && kind.library().is_none()).then(|| kind.load(tx, name)).transpose()?.flatten();
    let stored = stored.as_ref().map_or(content, |stored| &stored.content);
    let prints = |is_public| -> Result<_> {
        let at_source = lasting_print(kind, name, content, is_public)?;
        let here = if kind.library().is_some() { at_source.clone() } else { kind.print(name, stored, false)? };
        Ok((at_source, here))
    };
    tie.member = tie.member.and_then(|mut member| {
        member.holder.name = names.brought(member.holder.kind, &member.holder.name)?;
        Some(member)
    });
    if let Some(member) = tie.member.as_mut().filter(|_| bundle.is_whole) {
        (member.source_print, member.print) = prints(true)?;
    } else if is_tracked && !bundle.is_whole {
        let secrets = Some([content, stored].map(|it| kind.secret_print(it)));
        let (source_print, print) = prints(bundle.is_public)?;
        tx.put(&offer.id, &Arrival { name: name.into(), source_print, print, secrets })?;
    }
    (tie != Tie::default()).then(|| tie.store(tx, find.kind, name)).transpose()?;
    Ok(print)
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

/// An item that a scene lists has left it with the source's change. One that a scene owns, or that is tied to a project,
/// is in effect by being there, so it goes unless somebody has edited it.
fn drop_withdrawn(tx: &mut Tx, bundle: &Bundle, offers: &[Offer]) -> Result<()> {
    for (id, Arrival { name, print, .. }) in tx.all::<Arrival>()? {
        let kind = KindId::all().find(|kind| id.starts_with(&format!("{}:{}:", bundle.source, kind.key)));
        let Some(kind) = kind.filter(|_| offers.iter().all(|offer| offer.id != id)) else { continue };
        let (handler, is_tied) = (kind.handler(), Tie::of(tx, kind, &name)?.project.is_some());
        if kind.owner != Some(SCENE) && !is_tied {
            continue;
        }
        if is_unedited(tx, handler, &name, &print)? {
            if is_tied { handler.remove(tx, &name).map(drop) } else { handler.shelf().erase(tx, &name) }?;
        }
        tx.delete::<Arrival>(&id)?;
    }
    Ok(())
}
