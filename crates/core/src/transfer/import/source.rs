//! Where an import comes from. Whatever it is, it is opened here.

use base::archive::{self, Contents, Remote, Upload};

use crate::prelude::*;

/// Give one of `path`, `text` and `file`.
#[derive(Clone, Default, Serialize, Deserialize, TS)]
#[ts(optional_fields, rename = "Source")]
pub struct Source {
    /// A file, a ZIP, a folder or a git URL.
    pub path: Option<String>,
    pub text: Option<String>,
    pub file: Option<Upload>,
    /// From the preview of a git URL, so that a later commit is not imported in its place.
    pub commit: Option<String>,
}

pub enum Opened {
    /// Left on disk, as a folder may be far too large to read whole.
    Path(PathBuf),
    Text(String),
    Files(Contents, Option<Remote>),
}

impl Source {
    pub fn of_upload(file: Upload) -> Self {
        Self { file: Some(file), ..Self::default() }
    }

    pub fn open(&self, call: &Call) -> Result<Opened> {
        Ok(match (self.path.as_ref().filter(|path| !path.trim().is_empty()), &self.text, &self.file) {
            (Some(url), None, None) if archive::is_git_url(url) => {
                let remote = Remote::parse(url)?;
                let contents = remote.read(&call.room.home, self.commit.as_deref(), &|| call.is_cancelled())?;
                Opened::Files(contents, Some(remote))
            }
            (Some(path), None, None) => Opened::Path(call.outside()?.absolute(path)?),
            (None, Some(text), None) => Opened::Text(text.clone()),
            (None, None, Some(upload)) => Opened::Files(upload.read()?, None),
            _ => fail!(ArgsInvalid, "Give one of path, text and file.", "请提供 path、text、file 之一。"),
        })
    }

    /// All its files. `read` says how much of a path is meant.
    pub fn files(&self, call: &Call, read: fn(&Path) -> Result<Contents>) -> Result<(Contents, Option<Remote>)> {
        match self.open(call)? {
            Opened::Path(path) => Ok((read(&path)?, None)),
            Opened::Text(text) => Ok((archive::read_bytes("pasted.md", text.into())?, None)),
            Opened::Files(contents, remote) => Ok((contents, remote)),
        }
    }
}
