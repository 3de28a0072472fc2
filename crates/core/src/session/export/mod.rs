//! Conversations as files.

mod markdown;

use std::io::{BufWriter, Write};

use base::archive::{self, Download};
use base::text::name;

use super::index::{self, Entry, Patience};
use super::log::Reader;
use super::message::Detail;
use super::transcript::own::HEADER_TYPE;
use crate::prelude::*;

const MAX_REPLY_BYTES: usize = 48 * 1024 * 1024;

#[derive(Clone, Copy, Default, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
enum SessionExportFormat {
    #[default]
    Markdown,
    Jsonl,
}

#[derive(Deserialize, TS)]
#[ts(optional_fields)]
struct SessionChoice {
    ids: Vec<String>,
    /// Markdown unless given.
    format: Option<SessionExportFormat>,
    /// Text only, unless given.
    detail: Option<Detail>,
}

#[derive(Deserialize, TS)]
#[ts(optional_fields)]
pub struct SessionExport {
    #[serde(flatten)]
    choice: SessionChoice,
    /// Returns one ZIP file in the place of the texts.
    zip: Option<bool>,
}

#[derive(Serialize, TS)]
pub struct ExportedSessions {
    files: Vec<ExportedSession>,
    zip: Option<Download>,
}

#[derive(Serialize, TS)]
struct ExportedSession {
    name: String,
    text: String,
}

pub fn export(call: &Call, SessionExport { choice, zip }: SessionExport) -> Result<ExportedSessions> {
    let (mut files, mut bytes) = (Vec::<ExportedSession>::new(), 0);
    let mut taken = HashSet::new();
    choice.each(call, |entry| {
        let mut text = String::new();
        choice.render(entry, |piece| {
            bytes += piece.len();
            if bytes > MAX_REPLY_BYTES {
                fail!(
                    LimitExceeded,
                    "That is more than 48 MiB. Export fewer conversations, or export into a folder.",
                    "内容超过 48 MiB。请少选一些对话，或导出到文件夹。"
                );
            }
            text += piece;
            Ok(())
        })?;
        files.push(ExportedSession { name: choice.file_name(entry, |name| taken.insert(name::fold(name))), text });
        Ok(())
    })?;
    if zip != Some(true) {
        return Ok(ExportedSessions { files, zip: None });
    }
    let files: Vec<_> = files.into_iter().map(|file| archive::File::new(file.name, file.text)).collect();
    Ok(ExportedSessions { files: Vec::new(), zip: Some(Download::new("conversations.zip", &archive::zip(&files)?)) })
}

#[derive(Deserialize, TS)]
pub struct SessionExportTo {
    #[serde(flatten)]
    choice: SessionChoice,
    /// No file in it is replaced.
    folder: String,
}

#[derive(Serialize, TS)]
pub struct WrittenSessions {
    summary: Text,
    paths: Vec<PathBuf>,
}

pub fn export_to(call: &Call, SessionExportTo { choice, folder }: SessionExportTo) -> Result<WrittenSessions> {
    let folder = call.outside()?.path(&folder);
    if folder.is_absolute() && !folder.exists() {
        std::fs::create_dir_all(&folder).at(&folder)?;
    }
    let folder = super::import::existing_folder(&folder)?;
    let mut paths = Vec::new();
    choice.each(call, |entry| {
        let mut draft = BufWriter::new(tempfile::Builder::new().prefix(".toolroom-").tempfile_in(&folder).at(&folder)?);
        choice.render(entry, |piece| draft.write_all(piece.as_bytes()).at(&folder))?;
        let draft = draft.into_inner().map_err(|failed| failed.into_error()).at(&folder)?;
        draft.as_file().sync_data().at(&folder)?;
        let path = folder.join(choice.file_name(entry, |name| folder.join(name).symlink_metadata().is_err()));
        draft.persist_noclobber(&path).map_err(|failed| failed.error).at(&path)?;
        paths.push(path);
        Ok(())
    })?;
    let (count, folder) = (paths.len(), folder.display());
    let summary = text!("Conversations exported to {folder}: {count}", "已将 {count} 个对话导出到 {folder}");
    Ok(WrittenSessions { summary, paths })
}

impl SessionChoice {
    fn each(&self, call: &Call, mut take: impl FnMut(&Entry) -> Result<()>) -> Result<()> {
        index::refresh(call, Patience::Wait)?;
        index::require_logs(call.room)?;
        let entries = self.ids.iter().map(|id| index::entry(call.room, id)).collect::<Result<Vec<_>>>()?;
        entries.iter().enumerate().try_for_each(|(done, entry)| {
            call.progress(done, entries.len(), Text::verbatim(&entry.title))?;
            take(entry)
        })
    }

    fn render(&self, entry: &Entry, mut write: impl FnMut(&str) -> Result<()>) -> Result<()> {
        let (format, detail) = (self.format.unwrap_or_default(), self.detail.unwrap_or(Detail::Text));
        write(&match format {
            SessionExportFormat::Markdown => markdown::heading(entry, detail),
            SessionExportFormat::Jsonl => {
                let Entry { id, title, project, .. } = entry;
                let header = json!({ "type": HEADER_TYPE, "version": 1, "id": id, "title": title, "folder": project, "detail": detail });
                format!("{header}\n")
            }
        })?;
        let mut reader = Reader::open(&entry.log, 0, detail)?;
        let mut speaker = None;
        reader.messages(|message| {
            write(&match format {
                SessionExportFormat::Markdown => markdown::message(message, &mut speaker),
                SessionExportFormat::Jsonl => serde_json::to_string(&message)? + "\n",
            })?;
            Ok(true)
        })?;
        match (format, reader.damaged) {
            (_, 0) => Ok(()),
            (SessionExportFormat::Markdown, count) => write(&markdown::damage(count)),
            (SessionExportFormat::Jsonl, count) => {
                write(&format!("{}\n", json!({ "type": "damaged", "places": count })))
            }
        }
    }

    /// The date and the title, in a form that every file system takes, numbered until `is_free` accepts it.
    fn file_name(&self, entry: &Entry, mut is_free: impl FnMut(&str) -> bool) -> String {
        let is_safe = |c: char| !c.is_control() && !r#"/\<>:"|?*"#.contains(c);
        let title: String = entry.title.chars().map(|c| if is_safe(c) { c } else { ' ' }).take(48).collect();
        let stem = format!("{} {}", markdown::time(entry.created, "%F"), title.trim());
        let ending = match self.format.unwrap_or_default() {
            SessionExportFormat::Markdown => "md",
            SessionExportFormat::Jsonl => "jsonl",
        };
        let stem = stem.trim_end_matches(['.', ' ']);
        let numbered = (2..).map(|number| format!("{stem} ({number}).{ending}"));
        [format!("{stem}.{ending}")].into_iter().chain(numbered).find(|name| is_free(name)).unwrap_or_default()
    }
}
