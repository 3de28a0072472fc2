//! The user's own global switches. While a scene is entered the live files hold the scene's, so those come last.

use kernel::items::{Content, Find};
use kernel::layers::Choice;

use super::content::BEFORE_PRESETS;
use super::skills::Roots;
use super::{Hub, tools};
use crate::kinds::mcp::{self, MCP, MCP_TOOL, patch};
use crate::kinds::prompt::{self, PRESET};
use crate::prelude::*;
use crate::transfer::loose::Loose;
use crate::transfer::migrate::sidecar;

const OWN_INSTRUCTIONS: &str = "my-instructions";

pub fn read(hub: &mut Hub, view: &View, roots: &Roots) {
    let (intent, mut global) = (hub.sidecar(&["scope-intent.json"]), Layer::default());
    let rows = hub.bundle.attempt(patch::rows(view)).unwrap_or_default();
    let named = rows.iter().filter_map(|row| Some((row.id.as_str(), row.config["serverName"].text()?)));
    let servers: BTreeMap<_, _> = named.collect();

    let saved = hub.before_scene["mcpServers"].list().iter();
    let saved = saved.filter_map(|row| Some((*servers.get(row["id"].text()?)?, !row["disabled"].flag()?)));
    sidecar::switch(&mut global, MCP, &intent["mcp"], saved, |name| Some(name.to_owned()));
    mute_tools(hub, &mut global);
    roots.add_sources(hub);
    roots.switch(hub, &intent, &mut global);
    tools::switch_all(&mut global.switches, hub.own("toolTableHidden", &hub.tool_table["hidden"]));
    add_notes(hub, &servers);
    add_instructions(hub, &mut global);
    crate::transfer::migrate::add_switches(&mut hub.bundle, global);
}

fn mute_tools(hub: &mut Hub, global: &mut Layer) {
    let live = hub.sidecar(&["mcp-disabled-tools.json"]);
    for (server, tools) in hub.own("mcp", &live).pairs() {
        for tool in tools.texts() {
            global.switches.set(MCP_TOOL, &format!("{server}/{tool}"), sidecar::opinion(false));
        }
    }
    for (id, is_on) in hub.before_scene["tools"].flags() {
        global.switches.set(MCP_TOOL, id, sidecar::opinion(false).filter(|_| !is_on));
    }
}

/// `servers` has the names by row id.
fn add_notes(hub: &mut Hub, servers: &BTreeMap<&str, &str>) {
    let (live, seen) = (hub.sidecar(&["mcp-notes.json"]), hub.sidecar(&["mcp-known-tools.json"]));
    let saved = hub.before_scene["mcpNotes"].list().iter().filter_map(|row| Some((row["id"].text()?, &row["note"])));
    let notes = live.pairs().chain(saved).collect::<BTreeMap<_, _>>().into_iter();
    let notes: Vec<_> =
        notes.filter_map(|(id, note)| Some((servers.get(id)?.to_string(), note.text()?.to_owned()))).collect();
    let tool = |tool: &Value| {
        let name = tool.text().or(tool["name"].text())?;
        Some((name.to_owned(), tool["description"].text().unwrap_or_default().to_owned()))
    };
    let tools = |(server, tools): (&str, &Value)| (server.to_owned(), tools.list().iter().filter_map(tool).collect());
    let seen: Vec<(String, Vec<_>)> = seen.pairs().map(tools).collect();
    if notes.is_empty() && seen.is_empty() {
        return;
    }
    let title = text!("Server notes and last-seen tools", "服务器备注与最近见到的工具");
    hub.bundle.set_up("server-notes", title, (notes, seen), |tx, _, (notes, seen)| {
        for (server, note) in notes {
            if mcp::draft(tx, server).is_ok_and(|here| here.note.is_empty()) {
                mcp::set_note(tx, server, note)?;
            }
        }
        seen.iter().try_for_each(|(server, tools)| mcp::remember_tools(tx, server, tools.clone()))
    });
}

/// `AGENTS.md` is a source too, so it stays as it is: Toolroom only learns which preset it holds.
fn add_instructions(hub: &mut Hub, global: &mut Layer) {
    let prompts = sidecar::current(&hub.dir, &["prompts", "agents-md"]);
    let mut text_of = |path: std::path::PathBuf| hub.bundle.attempt(disk::read_text(&path)).flatten();
    let current = text_of(hub.home.dsh.join("AGENTS.md"));
    let original = text_of(prompts.join(BEFORE_PRESETS).join("AGENTS.md"));
    let was_absent = prompts.join(BEFORE_PRESETS).join("absent.json").exists();
    let applied = sidecar::read(&mut hub.bundle, &prompts.join("__applied__.json"));
    let presets = hub.bundle.items.iter().filter(|item| item.kind == PRESET);
    let presets: Vec<_> = presets.map(|item| item.name.clone()).collect();
    let preset_holding = |text: &str| {
        let holds = |name: &&str| {
            let own = disk::read_text(&prompts.join(name).join("AGENTS.md"));
            own.ok().flatten().is_some_and(|own| own.trim() == text.trim())
        };
        let last = applied["id"].text().filter(|id| presets.iter().any(|name| name == id));
        last.into_iter().chain(presets.iter().map(String::as_str)).find(holds).map(String::from)
    };

    if let Some(name) = current.as_deref().and_then(preset_holding).filter(|_| original.is_some() || was_absent) {
        let title = text!("\"{name}\" as the preset that AGENTS.md holds", "AGENTS.md 当前应用的预设“{name}”");
        hub.bundle.set_up("applied-preset", title, (name, original), |tx, names, (name, original)| {
            prompt::adopt_applied(tx, &names.of(PRESET, name), original.clone())
        });
    }
    let baseline = hub.sidecar(&["scene-baseline.json"]);
    let own = baseline["content"]
        .text()
        .filter(|own| hub.index["mode"]["scene"].is_string() && Some(*own) != current.as_deref());
    if let Some(own) = own {
        let name = preset_holding(own).unwrap_or_else(|| {
            hub.bundle.items.push(Find::new(PRESET, OWN_INSTRUCTIONS, Content::of_text(own)));
            OWN_INSTRUCTIONS.to_owned()
        });
        hub.bundle.notes.push(text!(
            "AGENTS.md still holds the entered scene's text. Conversations get your own, the preset \"{name}\"; apply it on the Prompts tab to write it back.",
            "AGENTS.md 中仍是所进入场景的内容。对话会使用你自己的预设“{name}”；在提示词标签页应用它即可写回文件。"
        ));
        global.switches.choose(PRESET, Some(Choice::Named(name)));
    }
}
