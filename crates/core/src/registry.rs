//! The one list of kinds, operations and host tasks.

use kernel::ops::Registry;

use crate::entrances::{chat, model_tool, search};
use crate::kinds::{bundle, cli_tool, mcp, memory, own_tools, persona, prompt, skill};
use crate::prelude::*;
use crate::{context, host, remembering, scene, session, transfer};

pub fn registry() -> Registry {
    own_tools::declare(model_tool::declared);
    let ops = [
        kernel::operations::ops,
        own_tools::ops,
        bundle::ops,
        mcp::ops,
        mcp::patch::ops,
        skill::ops,
        memory::ops,
        persona::ops,
        prompt::ops,
        cli_tool::ops,
        scene::ops,
        context::ops,
        session::ops,
        remembering::ops,
        transfer::ops,
        host::ops,
        host::departed::ops,
        chat::ops,
        model_tool::ops,
        search::ops,
    ];
    let tasks = [
        kernel::operations::TASKS,
        own_tools::TASKS,
        mcp::TASKS,
        skill::TASKS,
        persona::TASKS,
        session::TASKS,
        remembering::TASKS,
        host::TASKS,
        chat::TASKS,
        model_tool::TASKS,
    ];
    Registry {
        kinds: vec![
            &bundle::Bundles,
            &mcp::Servers,
            &mcp::Tools,
            &mcp::approval::Approvals,
            &skill::Skills,
            &skill::Sources,
            &memory::Memories,
            &persona::Personas,
            &prompt::Presets,
            &prompt::QuickPrompts,
            &cli_tool::CliTools,
            &own_tools::OwnTools,
            &scene::Scenes,
        ],
        ops: ops.into_iter().flat_map(|ops| ops()).collect(),
        tasks: tasks.concat(),
        followers: vec![
            context::usage::carry_uses,
            context::allowance::follow_rename,
            transfer::import::follow_rename,
            transfer::migrate::respell_dormant,
        ],
        allowing: context::ALLOWING,
        choosers: vec![(SCENE, scene::entering::pick), (prompt::PRESET, prompt::preset::pick)],
    }
}

/// Tells the kernel of every kind and operation, unless it has been told.
pub fn install() {
    kernel::ops::install(registry);
}

pub fn open(home: Home) -> Arc<Toolroom> {
    install();
    Toolroom::new(home, host::scrub)
}
