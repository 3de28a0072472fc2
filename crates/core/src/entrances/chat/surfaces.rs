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

pub fn ops() -> Vec<Op> {
    vec![
        Op::read("chat.get", "Tells which of Toolroom's parts the chat box has.", |view, _: NoArgs| {
            Surfaces::load(view)
        }),
        Op::task("chat.set", "Switches the given menu sections, commands or the chip on or off.", set).writes(),
    ]
}

#[derive(Deserialize, TS)]
struct SurfacesChange(#[ts(type = "Partial<ChatSurfaces>")] Map<String, Value>);

fn set(call: &Call, SurfacesChange(change): SurfacesChange) -> Result<Receipt> {
    let receipt = call.commit(|tx| {
        tx.put("", &kernel::ops::with_fields(&Surfaces::load(tx)?, change)?)?;
        Ok(tx.receipt(text!("Changed what the chat box offers", "已更改聊天框提供的功能")))
    })?;
    // A host that does not answer learns of it from the commit, a moment later.
    let _ = call.ask(RefreshCommands {});
    Ok(receipt)
}

kernel::tasks! {
    RefreshCommands "commands.refresh" {} -> ();
}
