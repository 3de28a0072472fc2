//! Files on their way between the browser and the core.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::Contents;
use crate::prelude::*;

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct Upload {
    pub name: String,
    pub base64: String,
}

impl Upload {
    pub fn bytes(&self) -> Result<Vec<u8>> {
        super::check_packed((self.base64.trim_end_matches('=').len() * 3 / 4) as u64)?;
        let name = &self.name;
        STANDARD.decode(&self.base64).map_err(|cause| {
            error!(ArgsInvalid, "{name} is not valid base64: {cause}", "{name} 不是有效的 base64：{cause}")
        })
    }

    /// As a ZIP file's contents, or a set of one file.
    pub fn read(&self) -> Result<Contents> {
        super::read_bytes(&self.name, self.bytes()?)
    }
}

#[derive(Debug, Serialize, TS)]
pub struct Download {
    pub name: String,
    pub base64: String,
}

impl Download {
    pub fn new(name: impl Into<String>, bytes: &[u8]) -> Self {
        Self { name: name.into(), base64: STANDARD.encode(bytes) }
    }
}
