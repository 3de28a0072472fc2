//! Reading and setting what Toolroom adds to the chat box.

pub use crate::context::surfaces::Surfaces;
use crate::prelude::*;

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
