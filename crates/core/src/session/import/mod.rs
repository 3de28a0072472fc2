//! Turning transcripts into conversations of the host.

mod discover;
mod ledger;
mod ops;
mod upload;

use base::fault;
use ledger::Import;

use super::log::Writer;
use super::transcript::Transcript;
use super::{Detail, host, index, now, upkeep};
use crate::prelude::*;

pub use discover::discover;
pub use ledger::{discard_unfinished, forget, try_turn};
pub use ops::{import_files, preview};
pub use upload::{drop_uploads, sweep_uploads, upload};

#[derive(Debug, Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "ImportedSession")]
pub struct Imported {
    pub id: String,
    /// `false` if this transcript had been imported before: `id` is that conversation.
    pub is_new: bool,
    /// How many texts were over 1 MiB, and were cut with a note.
    pub cuts: usize,
}

/// A conversation that is on disk but in no workspace yet.
struct Written {
    import: Import,
    workspace: PathBuf,
}

/// One outcome for each transcript. Without a `workspace`, each goes to the folder that it was held in.
pub fn import(
    call: &Call,
    transcripts: &[Transcript],
    workspace: Option<&Path>,
    detail: Detail,
) -> Result<Vec<Result<Imported>>> {
    let Some(registry) = call.ask(host::ReadRegistry { among: Some(Vec::new()) })? else {
        fail!(HostNeeded, "This DSH has no workspaces to import into.", "此 DSH 没有可供导入的工作区。");
    };
    let chosen = workspace.map(existing_folder).transpose()?;
    let only = registry.workspaces.first().filter(|_| registry.workspaces.len() == 1).map(|only| &only.path);
    let _turn = ledger::take_turn(&call.room.home)?;
    discard_unfinished(call)?;
    upkeep::ask_for(&call.room.home)?;

    let mut written = HashMap::new();
    let mut outcomes = Vec::new();
    for (done, transcript) in transcripts.iter().enumerate() {
        let progress = || call.progress(done, transcripts.len(), Text::verbatim(&transcript.title));
        let own = || transcript.folder.iter().chain(only).find_map(|folder| existing_folder(folder.as_ref()).ok());
        let workspace = chosen.clone().or_else(own);
        outcomes.push(progress().and_then(|()| write(call, transcript, workspace, detail, &mut written, &progress)));
    }

    // The host lists all its logs when it meets a new one, so they join their workspaces together.
    let mut written: Vec<_> = written.into_iter().collect();
    written.sort_by_key(|(_, new)| new.import.started);
    written.retain(|(_, Written { import, workspace })| {
        let attached =
            call.ask(host::AttachSessions { workspace: workspace.clone(), ids: vec![import.session.clone()] });
        let Err(error) = attached else { return true };
        let is_this = |outcome: &&mut Result<Imported>| outcome.as_ref().is_ok_and(|done| done.id == import.session);
        outcomes.iter_mut().filter(is_this).for_each(|outcome| *outcome = Err(error.clone()));
        false
    });
    call.commit(|tx| {
        written.into_iter().try_for_each(|(key, new)| tx.put(&key, &Import { is_finished: true, ..new.import }))
    })?;
    discard_unfinished(call)?;
    Ok(outcomes)
}

fn write(
    call: &Call,
    transcript: &Transcript,
    workspace: Option<PathBuf>,
    detail: Detail,
    written: &mut HashMap<String, Written>,
    progress: &dyn Fn() -> Result<()>,
) -> Result<Imported> {
    let key = ledger::fingerprint(transcript)?;
    let earlier = written.get(&key).map(|new| new.import.session.clone());
    if let Some(id) = earlier.or(ledger::conversation_of(call, &key)?) {
        return Ok(Imported { id, is_new: false, cuts: 0 });
    }
    let Some(workspace) = workspace else {
        let title = &transcript.title;
        fail!(
            SessionWorkspace,
            "\"{title}\" names no folder that exists here. Choose a workspace for it.",
            "“{title}”没有对应的本机文件夹，请为它选择一个工作区。"
        );
    };
    let id = format!("session-{}", uuid::Uuid::new_v4());
    let started = transcript.started_at().unwrap_or_else(now).clamp(0, now());
    let header = host::Header { id: id.clone(), cwd: workspace.clone(), created_at: started };
    let place = call.ask(host::LocateLog { header: header.clone() })?;
    let origin = json!(transcript.format).as_str().unwrap_or_default().to_owned();
    let mut writer = Writer::new(place.version, origin, transcript.title.clone(), started)?;
    let import = Import::begin(&call.room.home, &id, &place.dir, started, transcript);
    call.commit(|tx| tx.put(&key, &import))?;

    let send = |writer: &mut Writer, is_ending| -> Result<()> {
        while let Some(events) = writer.batch(is_ending) {
            progress()?;
            call.ask(host::AppendEvents { header: header.clone(), events })?;
            fault::point("session.appended");
        }
        Ok(())
    };
    let sent = transcript.messages(detail).and_then(|messages| {
        for message in messages {
            writer.add(message?);
            send(&mut writer, false)?;
        }
        writer.end_turn();
        send(&mut writer, true)
    });
    let closed = call.ask(host::CloseLog { id: id.clone() });
    index::touch(call.room, place.dir);
    if let Err(error) = sent.and(closed) {
        ledger::discard(call, &key, &import)?;
        return Err(error);
    }
    written.insert(key, Written { import, workspace });
    Ok(Imported { id, is_new: true, cuts: writer.cuts })
}

pub fn existing_folder(path: &Path) -> Result<PathBuf> {
    let real = dunce::canonicalize(path).ok().filter(|real| path.is_absolute() && real.is_dir());
    let path = path.display();
    real.ok_or_else(|| {
        error!(FolderMissing, "{path} is not the full path of a folder.", "{path} 不是现有文件夹的完整路径。")
    })
}
