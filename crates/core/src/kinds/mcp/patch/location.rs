//! Where the two patch files are.

use crate::prelude::*;

pub const FILE: &str = "cordis.patch.yml";

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
#[ts(rename = "PatchLevel")]
pub enum Level {
    Profile,
    Home,
}

impl Level {
    /// In the order in which the host applies them.
    pub const ALL: [Self; 2] = [Self::Profile, Self::Home];
}

#[derive(Default)]
struct RunningProfile(Mutex<Option<String>>);

#[derive(Deserialize, TS)]
pub struct ProfileName {
    name: String,
}

pub fn learn(call: &Call, ProfileName { name }: ProfileName) -> Result<()> {
    *call.room.shared::<RunningProfile>().0.lock() = Some(name);
    kernel::audience::touch(call.room);
    Ok(())
}

/// The running host's profile. Without a host it is the one that has Toolroom installed, `web` before any other.
pub fn profile(room: &Toolroom) -> String {
    let running = room.shared::<RunningProfile>().0.lock().clone();
    running.unwrap_or_else(|| {
        let profiles = disk::entries(&room.home.dsh.join("profiles")).unwrap_or_default();
        let ours = profiles.into_iter().filter(|(_, dir)| dir.join("node_modules/dsh-toolroom").exists());
        ours.map(|(name, _)| name).min_by_key(|name| name != "web").unwrap_or_else(|| "web".into())
    })
}

pub fn path(room: &Toolroom, level: Level) -> PathBuf {
    match level {
        Level::Home => room.home.dsh.join(FILE),
        Level::Profile => room.home.dsh.join("profiles").join(profile(room)).join(FILE),
    }
}
