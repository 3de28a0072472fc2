//! Leaving with nothing trapped: what is on globally is handed to DSH in DSH's own formats.

mod handover;
mod left_behind;
#[cfg(test)]
mod tests;

use handover::{Handover, hand_over};

use crate::prelude::*;

pub(crate) fn ops() -> Vec<Op> {
    vec![
        Op::task("eject.preview", "Tells what `eject.apply` would write, and what stays behind.", |call, _: NoArgs| {
            call.rehearse(hand_over)
        }),
        Op::task("eject.apply", "Hands the servers and library skills that are on globally over to DSH.", apply)
            .writes()
            .confirms(),
    ]
}

#[derive(Serialize, TS)]
struct EjectReceipt {
    summary: Text,
    #[serde(flatten)]
    handover: Handover,
}

fn apply(call: &Call, _: NoArgs) -> Result<EjectReceipt> {
    crate::patch::commit(call, |tx| {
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
