//! What single conversations and workspaces had set.

use base::text::digest;
use kernel::items::{Content, Find, Names};
use kernel::layers::{Choice, Entered, Opinions, workspace_key};
use kernel::names::Rename;

use super::skills::Roots;
use super::{Hub, TITLE, tools};
use crate::kinds::mcp::{MCP, MCP_TOOL};
use crate::kinds::memory::MEMORY;
use crate::kinds::persona::PERSONA;
use crate::kinds::prompt::{PRESET, QUICK_PROMPT};
use crate::kinds::skill::{SKILL, SKILL_SOURCE};
use crate::prelude::*;
use crate::transfer::import::{merge_layer, respelled};
use crate::transfer::loose::Loose;
use crate::transfer::migrate::sidecar;

/// A workspace's set-up, by its key, that waits for the Scope setting to become "workspace".
///
/// The predecessor used either workspaces' records or conversations'. Here both apply at once, so a record that
/// it ignored would come alive if it were a layer.
#[derive(Serialize, Deserialize)]
struct Dormant(Layer);

impl Record for Dormant {
    const KIND: &str = "dormant-workspace";
}

pub fn wake_workspaces(tx: &mut Tx) -> Result<()> {
    for (key, Dormant(layer)) in tx.all::<Dormant>()? {
        merge_layer(tx, &Names::default(), &LayerId::Workspace(key.clone()), &layer)?;
        tx.delete::<Dormant>(&key)?;
    }
    Ok(())
}

pub fn respell_dormant(tx: &mut Tx, rename: &Rename) -> Result<()> {
    rename.amend(tx, |Dormant(layer): &mut Dormant, respell| layer.respell(respell))
}

pub fn read(hub: &mut Hub, overrides: &Value, roots: &Roots) {
    let (mut conversations, mut workspaces) = (Vec::new(), Vec::new());
    for (key, record) in overrides["sessions"].pairs() {
        let layer = layer(hub, record, roots);
        match key.strip_prefix("ws:") {
            _ if layer == Layer::default() => {}
            Some(path) => workspaces.push((workspace_key(path.as_ref()), layer)),
            None => conversations.push((LayerId::Session(key.to_owned()), layer)),
        }
    }
    let (count, were_in_use) = (workspaces.len(), overrides["mode"] == "workspace");
    if count > 0 {
        if !were_in_use {
            hub.bundle.notes.push(text!(
                "The set-ups of projects had no effect in {TITLE}. They are kept, and wake once set-ups can differ by project.",
                "各项目的配置在 {TITLE} 中并未生效。它们会被保留，并在允许配置按项目区分后生效。"
            ));
        }
        let title = text!("Set-ups of projects ({count})", "各项目的配置（{count} 个）");
        hub.bundle.set_up("workspaces", title, (workspaces, were_in_use), |tx, names, (workspaces, were_in_use)| {
            workspaces.iter().try_for_each(|(key, layer)| match were_in_use {
                true => merge_layer(tx, names, &LayerId::Workspace(key.clone()), layer),
                false => tx.put(key, &Dormant(respelled(layer, names))),
            })
        });
    }
    crate::transfer::migrate::add_conversations(&mut hub.bundle, conversations);
}

fn layer(hub: &mut Hub, record: &Value, roots: &Roots) -> Layer {
    let mut layer =
        Layer { detached: record["detached"] == true, locked: record["locked"] == true, ..Layer::default() };
    let baseline = &record["baseline"];
    if layer.detached {
        switch(&baseline["flags"], roots, &mut layer.switches);
        tools::switch_all(&mut layer.switches, &baseline["toolTableHidden"]);
    }
    layer.entered = record["scene"].text().map(Entered::of);
    // Its overrides beat its scene, as edits do here.
    let overrides = layer.writable();
    switch(record, roots, overrides);
    tools::switch_all(overrides, &record["toolTableHidden"]);
    let prompt = &record["prompt"];
    let preset =
        prompt["presetId"].text().map(String::from).or_else(|| Some(keep_as_preset(hub, prompt["content"].text()?)));
    overrides.choose(PRESET, preset.map(Choice::Named));
    layer
}

fn switch(maps: &Value, roots: &Roots, opinions: &mut Opinions) {
    let domains = [
        ("mcp", MCP),
        ("mcpTools", MCP_TOOL),
        ("skills", SKILL),
        ("skillSources", SKILL_SOURCE),
        ("subagents", PERSONA),
        ("memory", MEMORY),
        ("quickPrompts", QUICK_PROMPT),
    ];
    for (domain, kind) in domains {
        for (key, is_on) in maps[domain].flags() {
            let id = match kind {
                _ if kind == SKILL => roots.switched(key),
                _ if kind == SKILL_SOURCE => Some(roots.source(key)),
                _ => Some(key.to_owned()),
            };
            id.into_iter().for_each(|id| opinions.set(kind, &id, sidecar::opinion(is_on)));
        }
    }
}

/// Instructions written for one conversation become a preset, as only a preset can be chosen here.
fn keep_as_preset(hub: &mut Hub, text: &str) -> String {
    let name = format!("instructions-{}", &digest(text)[..6]);
    if !hub.bundle.items.iter().any(|item| item.name == name) {
        hub.bundle.items.push(Find::new(PRESET, &name, Content::of_text(text)));
    }
    name
}
