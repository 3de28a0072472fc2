//! The subcommands that show a preview, ask, and then write.

use kernel::items::Ask;
use kernel::prelude::*;
use toolroom_core::handlers::eject;
use toolroom_core::handlers::import::ops::{ImportApply, ImportSource};
use toolroom_core::handlers::import::{Applied, Choices, Outcome, Report, Row, Source, ops as importing};
use toolroom_core::handlers::migrate::ops::{self as migrating, MigrateApply, MigratePreview};
use toolroom_core::handlers::pack::ops::{PackApply, PackExport, SnapshotExport};
use toolroom_core::handlers::pack::project::{self, ProjectAccept, ProjectLayer};
use toolroom_core::handlers::pack::{PackKind, ops as packing};

use crate::commands::{Consent, Import, Pack, Picking, Snapshot};
use crate::console::{Console, Exit};
use crate::{print, terminal};

/// By the name of the item that asks, and then by key.
type Secrets = BTreeMap<String, BTreeMap<String, String>>;

/// A preview of any source.
struct Offered<P> {
    whole: P,
    report: fn(&mut P) -> &mut Report,
    transcripts: usize,
    /// Going ahead does something even if no item is new.
    has_more: bool,
}

fn offered<P>(whole: P, report: fn(&mut P) -> &mut Report) -> Offered<P> {
    Offered { whole, report, transcripts: 0, has_more: false }
}

/// With the whole reply, for `--json`.
fn replied(applied: Applied) -> (Value, Applied) {
    (json!(applied), applied)
}

pub fn import(console: &mut Console, command: Import) -> Result<Exit> {
    let Import { source, kind, catalog, no_agents, turn_on, picking } = command;
    let (agents, turn_on) = (Some(!no_agents), Some(turn_on));
    let source = match source {
        None if catalog.is_some() => Source::default(),
        None => {
            let preview = offered(console.call(migrating::preview, MigratePreview { agents })?, |it| it);
            return take(console, preview, &picking, |console, choices| {
                console.call(migrating::apply, MigrateApply { choices, agents, turn_on }).map(replied)
            });
        }
        Some(dash) if dash == "-" => Source { text: Some(terminal::text_or_input("-")?), ..Source::default() },
        Some(path) => match kind.is_none().then(|| import_pack(console, &path, PackKind::Scene, &picking)) {
            None | Some(Err(Error { code: Code::PackNone, .. })) => Source { path: Some(path), ..Source::default() },
            Some(outcome) => return outcome,
        },
    };
    let mut source = ImportSource { source, kind, catalog_id: catalog, ..ImportSource::default() };
    let plan = console.call(importing::plan, source.clone())?;
    source.source.commit.clone_from(&plan.commit);
    let preview =
        Offered { transcripts: plan.transcripts, has_more: plan.transcripts > 0, ..offered(plan, |it| &mut it.report) };
    take(console, preview, &picking, |console, choices| {
        let args = ImportApply { source, choices, turn_on, workspace: console.workspace(), ..Default::default() };
        console.call(importing::apply, args).map(|done| (json!(done), done.applied))
    })
}

pub fn pack(console: &mut Console, command: Pack) -> Result<Exit> {
    let layer = LayerRef::new(None, console.workspace().or(Some(".".into())));
    match command {
        Pack::Export { scene, path, replace } => {
            let path = path.or_else(|| Some(format!("{scene}.scene.zip")));
            let args = PackExport { scene, path, layer: Some(layer), replace: Some(replace) };
            console.tell(packing::export_scene, args, print::exported)
        }
        Pack::Import { source: Some(source), picking } => import_pack(console, &source, PackKind::Scene, &picking),
        Pack::Import { source: None, picking } => {
            let preview = console.call(project::preview, ProjectLayer { layer: layer.clone() })?;
            let (digest, preview) =
                (preview.digest.clone(), Offered { has_more: true, ..offered(preview, |it| &mut it.report) });
            take(console, preview, &picking, |console, choices| {
                console.call(project::accept, ProjectAccept { layer, digest, choices }).map(replied)
            })
        }
    }
}

pub fn snapshot(console: &mut Console, command: Snapshot) -> Result<Exit> {
    match command {
        Snapshot::Export { path, without, with_secrets } => {
            let args = SnapshotExport { path: Some(path), without: Some(without.into_iter().collect()) };
            match with_secrets {
                true => console.tell(packing::export_with_secrets, args, print::exported),
                false => console.tell(packing::export_snapshot, args, print::exported),
            }
        }
        Snapshot::Import { path, picking } => import_pack(console, &path, PackKind::Snapshot, &picking),
    }
}

pub fn eject(console: &mut Console, consent: &Consent) -> Result<Exit> {
    let preview = console.call(eject::preview, NoArgs {})?;
    if let Some(exit) = ask(console, consent, &preview, print::eject(&preview), Exit::Done) {
        return Ok(exit);
    }
    let remove = preview.remove_command;
    let next = say!(
        "Now remove the plugin with: {remove}\nTo stay, run: toolroom undo",
        "现在可以卸载插件：{remove}\n如需撤销：toolroom undo"
    );
    console.tell(eject::apply, NoArgs {}, |done| format!("{}\n{next}", done.summary))
}

fn import_pack(console: &mut Console, path: &str, kind: PackKind, picking: &Picking) -> Result<Exit> {
    let source = Source { path: Some(path.into()), ..Source::default() };
    let preview = console.call(packing::preview, source.clone())?;
    if (kind, preview.kind) == (PackKind::Scene, PackKind::Snapshot) {
        fail!(
            PackKind,
            "This is a snapshot of a whole toolroom. Use: toolroom snapshot import",
            "这是整个 Toolroom 的快照，请使用：toolroom snapshot import"
        );
    }
    let digest = Some(preview.digest.clone());
    take(console, offered(preview, |it| &mut it.report), picking, |console, choices| {
        let args = PackApply { source, digest, choices };
        match kind {
            PackKind::Scene => console.call(packing::apply_pack, args).map(replied),
            PackKind::Snapshot => console.call(packing::apply_snapshot, args).map(replied),
        }
    })
}

/// Narrows a preview as the options say, asks, and imports what was shown.
fn take<P: Serialize>(
    console: &mut Console,
    Offered { mut whole, report, transcripts, has_more }: Offered<P>,
    picking: &Picking,
    apply: impl FnOnce(&Console, Choices) -> Result<(Value, Applied)>,
) -> Result<Exit> {
    let Picking { consent, only, skip, secret } = picking;
    let is_named = |row: &Row, name: &String| {
        [&row.id, &row.name.to_string(), row.kind, &row.source].iter().any(|it| it.eq_ignore_ascii_case(name))
    };
    let rows = &mut report(&mut whole).items;
    if let Some(name) = only.iter().chain(skip).find(|name| !rows.iter().any(|row| is_named(row, name))) {
        fail!(ArgsInvalid, "Nothing in the preview is called \"{name}\".", "预览中没有名为“{name}”的内容。");
    }
    rows.retain(|row| {
        let is_asked_for = only.iter().any(|name| is_named(row, name));
        (is_asked_for || only.is_empty() && row.outcome != Outcome::Removed)
            && !skip.iter().any(|name| is_named(row, name))
    });
    let mut secrets = given_secrets(rows, secret)?;
    let has_work =
        has_more || rows.iter().any(|row| !matches!(row.outcome, Outcome::Same | Outcome::Taken | Outcome::Edited));
    let (shown, exit) = (print::report(report(&mut whole), transcripts), exit_after(report(&mut whole)));
    if !has_work {
        let nothing = say!("Nothing new to import.", "没有可导入的新内容。");
        console.show(&whole, |_| format!("{shown}\n{nothing}").trim_start().to_owned());
        return Ok(exit);
    }
    if let Some(exit) = ask(console, consent, &whole, shown, exit) {
        return Ok(exit);
    }
    let preview = report(&mut whole);
    for (row, ask) in asks(&preview.items).filter(|_| !consent.yes) {
        let given = secrets.entry(row.name.to_string()).or_default();
        if !given.contains_key(&ask.key) {
            given.insert(ask.key.clone(), terminal::secret(&print::harmless(&format!("{}, {}", row.name, ask.label)))?);
        }
    }
    let ids = preview.items.iter().map(|row| row.id.clone()).collect();
    let (reply, done) = apply(console, Choices { ids: Some(ids), secrets: Some(secrets) })?;
    console.show(&reply, |_| print::imported(&done, preview));
    Ok(exit_after(&done.report))
}

fn asks(rows: &[Row]) -> impl Iterator<Item = (&Row, &Ask)> {
    rows.iter().flat_map(|row| row.asks.iter().map(move |ask| (row, ask)))
}

fn given_secrets(rows: &[Row], given: &[(String, String)]) -> Result<Secrets> {
    let mut secrets = Secrets::new();
    for (name, value) in given {
        let has_it_already = |row: &Row| name.starts_with(&format!("{}.", row.name)) && row.outcome == Outcome::Same;
        if let Some((row, ask)) = asks(rows).find(|(row, ask)| print::secret_name(row, ask) == *name) {
            secrets.entry(row.name.to_string()).or_default().insert(ask.key.clone(), value.clone());
        } else if !rows.iter().any(has_it_already) {
            fail!(
                ArgsInvalid,
                "No server asks for {name}. See --dry-run.",
                "没有服务器需要 {name}，可用 --dry-run 查看。"
            );
        }
    }
    Ok(secrets)
}

/// Shows a preview. It returns the exit code if the run ends there.
fn ask(
    console: &mut Console,
    consent: &Consent,
    preview: &impl Serialize,
    shown: String,
    after_dry_run: Exit,
) -> Option<Exit> {
    // With --json there is one reply: the preview or the result.
    if !(console.options.json && consent.yes) {
        console.show(preview, |_| shown);
    }
    if consent.dry_run {
        return Some(after_dry_run);
    }
    if consent.yes || !console.options.json && terminal::confirm(&say!("\nGo ahead?", "\n是否继续？")) {
        return None;
    }
    let hint = say!(
        "Nothing was changed. Add --yes to go ahead without being asked.",
        "未做任何更改。加上 --yes 可直接执行。"
    );
    eprintln!("{hint}");
    Some(Exit::NotConfirmed)
}

fn exit_after(report: &Report) -> Exit {
    if report.problems.is_empty() { Exit::Done } else { Exit::Problems }
}
