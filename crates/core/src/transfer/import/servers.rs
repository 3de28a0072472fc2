//! `mcp.import`: the servers in pasted text.

use super::{Bundle, Choices, IfTaken};
use crate::kinds::mcp::pasting::{PasteSource, ServerPick};
use crate::prelude::*;

#[derive(Deserialize, TS)]
#[ts(optional_fields)]
pub struct ServerImport {
    #[serde(flatten)]
    source: PasteSource,
    /// The servers that the user ticked in the preview. Without it, all are added and start off.
    picks: Option<Vec<ServerPick>>,
}

#[derive(Serialize, TS)]
pub struct ServersImported {
    added: Vec<String>,
    /// Names that were taken.
    skipped: Vec<String>,
    problems: Vec<Text>,
    notes: Vec<Text>,
    #[serde(flatten)]
    receipt: Receipt,
}

pub fn import(tx: &mut Tx, ServerImport { source, picks }: ServerImport) -> Result<ServersImported> {
    let mut parsed = source.parse()?;
    if parsed.servers.is_empty() {
        return Err(Error { code: Code::McpUnreadable, message: parsed.problems.swap_remove(0) });
    }
    let items = match picks {
        Some(picks) => picks.into_iter().map(|pick| pick.into_find(&parsed.servers)).collect::<Result<_>>()?,
        None => parsed.servers.into_iter().map(|draft| draft.into_find().starting(State::Off)).collect(),
    };
    let bundle = Bundle { items, problems: parsed.problems, ..Bundle::given(IfTaken::Skip) };
    let report = super::apply(tx, &[bundle], &Choices::default())?.report;
    let (added, skipped) = report.names();
    let (names, existing) = (added.join(", "), skipped.join(", "));
    let receipt = tx.receipt(match (added.is_empty(), skipped.is_empty()) {
        (true, true) => text!("No server was added", "未添加任何服务器"),
        (true, false) => text!("Already there, so skipped: {existing}", "已存在，因此跳过：{existing}"),
        (false, true) => text!("Added {names}", "已添加 {names}"),
        (false, false) => text!(
            "Added {names}. Already there, so skipped: {existing}",
            "已添加 {names}。已存在，因此跳过：{existing}"
        ),
    });
    Ok(ServersImported { added, skipped, problems: report.problems, notes: report.notes, receipt })
}
