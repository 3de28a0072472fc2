//! Which domains may put text into conversations.

use crate::prelude::*;

/// The host's own preset that gives the model a fixed prompt and nothing else.
const MINIMAL: &str = "minimal";

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Injection {
    pub off: BTreeSet<String>,
    /// Inject even under an agent preset that suppresses context.
    pub forced: bool,
}

impl Record for Injection {
    const KIND: &str = "injection";
}

/// The agent presets that the shim has read, and whether each suppresses context.
#[derive(Default)]
struct Presets(Mutex<BTreeMap<String, bool>>);

impl Injection {
    pub fn load(view: &View) -> Result<Self> {
        Ok(view.get("")?.unwrap_or_default())
    }

    pub fn admits(&self, room: &Toolroom, agent_preset: Option<&str>, domain: &str) -> bool {
        let suppresses = |id: &str| room.shared::<Presets>().0.lock().get(id).copied().unwrap_or(id == MINIMAL);
        !self.off.contains(domain) && (self.forced || !agent_preset.is_some_and(suppresses))
    }
}

pub fn note_preset(room: &Toolroom, id: String, suppresses: bool) {
    if room.shared::<Presets>().0.lock().insert(id.clone(), suppresses).unwrap_or(id == MINIMAL) != suppresses {
        super::touch(room);
    }
}
