//! Moving in from the four earlier DSH plugins and from other agents. Their files are only ever read.

mod agents;
mod claude_code;
mod mcp_manager;
pub mod ops;
mod permissions;
mod reading;
mod repository;
mod sidecar;
mod skill_panel;
mod smc_center;
#[cfg(test)]
mod tests;
mod tool_management;

pub use ops::{everything, ops};
pub use tool_management::{respell_dormant, wake_workspaces};

use super::import::{Bundle, merge_layer};
use crate::prelude::*;

/// Adds the step that brings in the set-ups of single conversations.
fn add_conversations(bundle: &mut Bundle, layers: Vec<(LayerId, Layer)>) {
    let count = layers.len();
    if count > 0 {
        let title = text!("Set-ups of single conversations ({count})", "各对话的配置（{count} 个）");
        bundle.set_up("conversations", title, layers, |tx, names, layers| {
            layers.iter().try_for_each(|(id, layer)| merge_layer(tx, names, id, layer))
        });
    }
}

/// Adds the step that brings in the user's global switches.
fn add_switches(bundle: &mut Bundle, global: Layer) {
    if global != Layer::default() {
        let title = text!("Your switches for everywhere", "你在所有位置的开关");
        bundle.set_up("switches", title, global, |tx, names, global| merge_layer(tx, names, &LayerId::Global, global));
    }
}
