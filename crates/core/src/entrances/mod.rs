//! The ways in that are not the panel: the chat box, the search box and the model's own tools.

pub mod chat;
pub mod model_tool;
pub mod search;
