//! Leaving with nothing trapped: what is on everywhere is handed to DSH in DSH's own formats.

mod handover;
mod left_behind;
#[cfg(test)]
mod tests;

pub use handover::Handover;
use handover::hand_over;

use crate::prelude::*;

pub fn ops() -> Vec<Op> {
    vec![
        Op::task("eject.preview", "Tells what `eject.apply` would write, and what stays behind.", preview)
            .passes_locks(),
        Op::task("eject.apply", "Hands the servers and library skills that are on globally over to DSH.", apply)
            .writes()
            .confirms()
            .passes_locks(),
    ]
}

#[derive(Serialize, TS)]
pub struct EjectReceipt {
    pub summary: Text,
    #[serde(flatten)]
    handover: Handover,
}

pub fn preview(call: &Call, _: NoArgs) -> Result<Handover> {
    call.rehearse(hand_over)
}

pub fn apply(call: &Call, _: NoArgs) -> Result<EjectReceipt> {
    crate::kinds::mcp::patch::commit(call, |tx| {
        let handover = hand_over(tx)?;
        let (servers, skills) = (handover.servers.len() + handover.rows.len(), handover.skills.len());
        let summary = match servers + skills {
            0 => text!("DSH already has all that it can take over", "DSH 已具备所有可接管的内容"),
            _ => text!(
                "Handed over to DSH (servers: {servers}, skills: {skills})",
                "已交给 DSH（{servers} 个服务器，{skills} 个技能）"
            ),
        };
        Ok(EjectReceipt { summary: tx.receipt(summary).summary, handover })
    })
}
