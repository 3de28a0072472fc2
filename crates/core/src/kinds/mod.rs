//! The kinds of item: a folder and a `Kind` each. One uses only those that are declared before it.

pub mod own_tools;

pub mod mcp;

pub mod skill;

pub mod memory;

pub mod persona;

pub mod prompt;

pub mod bundle;
pub mod cli_tool;
