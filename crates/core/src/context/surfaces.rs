//! What Toolroom adds to the chat box. Each part has its own switch.

use crate::prelude::*;

#[derive(Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase", default)]
#[ts(rename = "ChatSurfaces")]
pub struct Surfaces {
    pub tools_menu: bool,
    pub quick_prompts: bool,
    pub chip: bool,
    pub scene_command: bool,
    pub skill_commands: bool,
}

impl Default for Surfaces {
    fn default() -> Self {
        Self { tools_menu: true, quick_prompts: true, chip: true, scene_command: true, skill_commands: false }
    }
}

impl Record for Surfaces {
    const KIND: &str = "chat-surfaces";
}

impl Surfaces {
    pub fn load(view: &View) -> Result<Self> {
        Ok(view.get("")?.unwrap_or_default())
    }
}
