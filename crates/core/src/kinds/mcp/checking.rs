//! Finding out whether a server works: by a handshake, or without starting anything.

use super::catalog::{self, Entry, Origin, Source};
use super::client::{self, Target};
use super::launch::Surroundings;
use super::pasting::{PasteSource, ServerPick};
use super::saving::{Edited, host_name};
use super::seen::{self, KnownTool};
use super::{Transport, live, row_config, running};
use crate::prelude::*;

const MAX_TIMEOUT_MS: u64 = 300_000;

#[derive(Default, Deserialize, TS)]
#[ts(
    type = "{ name?: string, layer?: LayerRef, timeoutMs?: number, note?: string, source?: PasteSource, pick?: ServerPick } \
             & Partial<ServerDefinition>"
)]
pub struct ServerTest {
    /// Of a saved server, whose fields the given ones replace, or of a new one.
    pub name: Option<String>,
    pub layer: Option<LayerRef>,
    #[serde(rename = "timeoutMs")]
    pub timeout_ms: Option<u64>,
    /// Tests one of the servers in pasted text instead.
    pub source: Option<PasteSource>,
    pub pick: Option<ServerPick>,
    #[serde(flatten)]
    pub fields: Map<String, Value>,
}

#[derive(Default, Serialize, TS)]
#[ts(optional_fields)]
pub struct ServerTested {
    pub connected: bool,
    pub tools: Vec<KnownTool>,
    /// What was repaired or left out, and what the host's own client would refuse.
    pub warnings: Vec<Text>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub problem: Option<Text>,
    /// The kind of problem, such as `mcp.not-found` or `mcp.sign-in`.
    #[serde(skip_serializing_if = "Option::is_none")]
    code: Option<Code>,
}

pub fn test(
    call: &Call,
    ServerTest { name, layer, timeout_ms, source, pick, mut fields }: ServerTest,
) -> Result<ServerTested> {
    if timeout_ms.is_some_and(|ms| !(1..=MAX_TIMEOUT_MS).contains(&ms)) {
        fail!(
            ArgsInvalid,
            "timeoutMs must be from 1 to {MAX_TIMEOUT_MS}.",
            "timeoutMs 须在 1 到 {MAX_TIMEOUT_MS} 之间。"
        );
    }
    fields.retain(|key, _| key != "note" && key != "isNew");
    let pasted = source.zip(pick).map(|(source, pick)| pick.among(&source.parse()?.servers)).transpose()?;
    let name = pasted
        .as_ref()
        .map_or_else(|| host_name(name.as_deref().unwrap_or("server")), |draft| Ok(draft.host_name()))?;
    let (saved, edited, folder) = call.read(|view| {
        let saved = if fields.is_empty() && pasted.is_none() {
            Some(catalog::get(view, &name)?)
        } else {
            catalog::find(view, &name)?
        };
        let edited = match &pasted {
            Some(draft) => Some(draft.settled()?),
            None if fields.is_empty() => None,
            None => Some(Edited::new(view, &name, saved.as_ref(), fields)?),
        };
        let is_unchanged = |new: &Edited| {
            saved.as_ref().is_some_and(|old| old.definition(view).is_ok_and(|old| old == new.definition))
        };
        let edited = edited.filter(|edited| !is_unchanged(edited));
        Ok((saved, edited, layer.unwrap_or_default().chain(view)?.1))
    })?;

    let folder = folder.as_deref();
    let (shown, launch) = match (&edited, &saved) {
        (Some(Edited { definition, known }), saved) => {
            let launch = match saved.as_ref().map(|saved| &saved.source) {
                Some(Source::Row { config, .. }) if row_config::has_code(config) && pasted.is_none() => {
                    running::launch_row(call, &name, &row_config::write(config, &name, definition)?)
                }
                source => {
                    let is_for_row = matches!(source, Some(Source::Row { .. })) && pasted.is_none();
                    Surroundings { is_for_row, ..Surroundings::of(call, &name, definition, folder)? }
                        .launch(definition, known)
                }
            };
            (definition.split_with(known).0, launch)
        }
        (None, Some(saved)) => (saved.shown.clone(), running::launch(call, saved, folder)),
        (None, None) => unreachable!("a name without fields must be a saved server's"),
    };
    let limit =
        timeout_ms.or(shown.startup_timeout_ms.map(u64::from)).map_or(running::TEST_LIMIT, Duration::from_millis);
    let target = launch.map(|launch| Target::new(call.room, &name, launch));
    let outcome = target.and_then(|target| client::once(call, &target, limit, async |_, offer| Ok(offer)));
    let is_hosted = saved.as_ref().is_some_and(|saved| saved.is_hosted());
    let unedited = saved.filter(|_| edited.is_none());
    match outcome {
        Err(cancelled) if cancelled.code == Code::JobCancelled => Err(cancelled),
        Err(failure) => {
            unedited.iter().for_each(|saved| live::set_diagnosis(call.room, saved, &failure));
            Ok(ServerTested { problem: Some(failure.message), code: Some(failure.code), ..ServerTested::default() })
        }
        Ok(offer) => {
            if let Some(saved) = &unedited {
                live::forget_diagnosis(call.room, &name);
                live::inform(call.room, &name, &offer);
                running::revive(call, saved)?;
            }
            seen::put(call.room, &name, &shown, &offer)?;
            let mut warnings = offer.flaws;
            warnings.extend((is_hosted && !warnings.is_empty()).then(|| {
                text!(
                    "DSH runs this server itself, and its own client would refuse it for this. Move it into Toolroom.",
                    "此服务器由 DSH 自己运行，而它的客户端会因此拒绝整个服务器。请将它移入 Toolroom。"
                )
            }));
            Ok(ServerTested { connected: true, tools: offer.tools.to_vec(), warnings, problem: None, code: None })
        }
    }
}

/// What would keep a server from starting: a missing secret, variable, file or command. Nothing is run.
pub fn problems(view: &View) -> Result<Vec<Error>> {
    let home = &view.room.home;
    let check = |entry: &Entry| {
        let is_for_row = entry.origin != Origin::Store;
        let surroundings = Surroundings { is_for_row, ..Surroundings::without_host(view, home, &entry.name)? };
        let launch = surroundings.launch(&entry.definition(view)?, &[])?;
        if launch.definition.transport == Transport::Stdio { client::locate(home, &launch).map(drop) } else { Ok(()) }
    };
    let mut problems = Vec::new();
    for entry in super::wanted::in_use(view)?.filter(|entry| entry.origin != Origin::Host) {
        if matches!(&entry.source, Source::Row { config, disabled, .. } if *disabled || row_config::has_code(config)) {
            continue;
        }
        if let Some(failure) = check(&entry).err().filter(|failure| failure.code != Code::McpNeedsWorkspace) {
            let (name, Text { en, zh }) = (entry.name, failure.message);
            problems
                .push(Error {
                    code: failure.code, message: text!("Server \"{name}\": {en}", "服务器“{name}”：{zh}")
                });
        }
    }
    Ok(problems)
}
