//! Each subcommand as a call of the operation table.

use serde_json::{Map, Value, json};
use toolroom_core::{Result, fail};

use crate::commands::{Command, Items, Mcp, Memory, Scene, Token};
use crate::console::{Console, Exit};
use crate::{moving, print, terminal};

pub fn run(console: &mut Console, command: Command) -> Result<Exit> {
    let layer = console.layer();
    match command {
        Command::Scene(command) => scene(console, command),
        Command::Mcp(command) => mcp(console, command),
        Command::Memory(command) => memory(console, command),
        Command::List { kind } => list(console, &kind),
        Command::On(items) => switch(console, items, "on"),
        Command::Off(items) => switch(console, items, "off"),
        Command::OnDemand(items) => switch(console, items, "on-demand"),
        Command::Inherit(items) => switch(console, items, "inherit"),
        Command::Lock => console.tell("layer.lock", json!({ "layer": layer }), print::summary),
        Command::Unlock => console.tell("layer.unlock", json!({ "layer": layer }), print::summary),
        Command::Context => console.tell("context.get", json!({ "layer": layer }), print::context),
        Command::Search { words, kind } => {
            let args = json!({ "query": words.join(" "), "kinds": kind, "project": console.workspace() });
            console.tell("search", args, |found| print::items(found, &["kind", "id", "snippet"]))
        }
        Command::History { limit } => console.tell("history.list", json!({ "limit": limit }), print::history),
        Command::Undo { number } => console.tell("history.undo", json!({ "id": number }), print::summary),
        Command::Import(import) => moving::import(console, import),
        Command::Pack(command) => moving::pack(console, command),
        Command::Snapshot(command) => moving::snapshot(console, command),
        Command::Eject(consent) => moving::eject(console, &consent),
        Command::Doctor { report: true, .. } => console.tell("doctor.report", json!({}), |it| print::text(&it["text"])),
        Command::Doctor { probe, .. } => {
            let findings = console.call("doctor", json!({ "probe": probe }))?;
            console.show(&findings, print::doctor);
            Ok(if findings["healthy"] == true { Exit::Done } else { Exit::Problems })
        }
        Command::Token(command) => token(console, command),
        Command::Call { op, arguments } => console.call_raw(&op, arguments.as_deref().unwrap_or("{}")),
    }
}

fn list(console: &mut Console, kind: &str) -> Result<Exit> {
    console.tell("switch.list", json!({ "kind": kind, "layer": console.layer() }), print::switches)
}

fn switch(console: &mut Console, Items { kind, ids }: Items, state: &str) -> Result<Exit> {
    let layer = console.layer();
    let known = console.call("switch.list", json!({ "kind": kind, "layer": layer }))?;
    // A tool may not have been seen yet, and a list that was cut proves nothing.
    let is_complete = kind != "mcp-tool" && known["total"] == print::list(&known["items"]).len();
    let is_unknown = |id: &&String| !print::list(&known["items"]).iter().any(|item| item["id"] == **id);
    if let Some(id) = ids.iter().find(is_unknown).filter(|_| is_complete && state != "inherit") {
        fail!(
            "item.missing",
            "There is no {kind} \"{id}\". See: toolroom list {kind}",
            "没有名为“{id}”的 {kind}。可运行 toolroom list {kind} 查看。"
        );
    }
    console.tell("switch.set", json!({ "layer": layer, "kind": kind, "ids": ids, "state": state }), print::summary)
}

fn scene(console: &mut Console, command: Scene) -> Result<Exit> {
    let layer = console.layer();
    let (op, args) = match command {
        Scene::List => {
            let current = console.call("layer.get", json!({ "layer": layer }))?;
            return console.tell("scene.list", json!({}), |scenes| print::scenes(scenes, &current["scene"]));
        }
        Scene::Save { name, description, mcp, skills, personas, preset } => {
            let names = |list: Option<Vec<String>>| {
                list.map(|all| {
                    all.iter().map(|name| name.trim().to_owned()).filter(|name| !name.is_empty()).collect::<Vec<_>>()
                })
            };
            let (mcp, skills, personas) = (names(mcp), names(skills), names(personas));
            let args = json!({
                "name": name, "description": description, "mcp": mcp, "skills": skills, "personas": personas, "preset": preset,
            });
            ("scene.save", args)
        }
        Scene::Enter { name } => ("scene.enter", json!({ "name": name, "layer": layer })),
        Scene::Leave => ("scene.leave", json!({ "layer": layer })),
        Scene::Remove { name } => ("scene.remove", json!({ "name": name })),
    };
    console.tell(op, args, print::summary)
}

fn mcp(console: &mut Console, command: Mcp) -> Result<Exit> {
    let map = |pairs: Option<Vec<(String, String)>>| {
        pairs.map(|pairs| pairs.into_iter().map(|(name, value)| (name, Value::from(value))).collect::<Map<_, _>>())
    };
    match command {
        Mcp::List => console.tell("mcp.list", json!({ "layer": console.layer() }), print::servers),
        Mcp::Add { name, url, env, header, note, command } => {
            let transport = if url.is_some() { "streamable-http" } else { "stdio" };
            let (command, args) = command.split_first().unzip();
            let server = json!({
                "name": name, "transport": transport, "command": command, "args": args, "url": url,
                "env": map(env), "headers": map(header), "note": note,
            });
            console.tell("mcp.save", server, print::summary)
        }
        Mcp::Test { name } => {
            let outcome = console.call("mcp.test", json!({ "name": name, "layer": console.layer() }))?;
            console.show(&outcome, print::probe);
            Ok(if outcome["connected"] == true { Exit::Done } else { Exit::Problems })
        }
        Mcp::Remove { name } => console.tell("mcp.remove", json!({ "name": name }), print::summary),
    }
}

fn memory(console: &mut Console, command: Memory) -> Result<Exit> {
    match command {
        Memory::List => console.tell("memory.list", json!({ "layer": console.layer() }), |it| {
            print::items(it, &["id", "state", "description"])
        }),
        Memory::Show { id } => console.tell("memory.get", json!({ "id": id }), |memory| print::text(&memory["body"])),
        Memory::Save { id, text } => {
            let Some((scene, name)) = id.split_once('/') else {
                fail!(
                    "args.invalid",
                    "Write it as scene/name, such as global/{id}.",
                    "请写作 场景/名称，例如 global/{id}。"
                );
            };
            let args = json!({ "scene": scene, "name": name, "markdown": terminal::text_or_input(&text)? });
            console.tell("memory.save", args, print::summary)
        }
        Memory::Remove { id } => console.tell("memory.remove", json!({ "id": id }), print::summary),
    }
}

fn token(console: &mut Console, command: Token) -> Result<Exit> {
    let current = console.token();
    match command {
        Token::Status => console.tell("access.get", json!({}), |access| print::text(&access["state"])),
        Token::Set => {
            let is_typed = terminal::is_attended();
            let token = if is_typed {
                terminal::secret(&say!("New token", "新令牌"))
            } else {
                terminal::text_or_input("-")
            }?;
            console.tell("access.set", json!({ "token": token.trim(), "current": current }), print::summary)
        }
        Token::Remove => console.tell("access.remove", json!({ "current": current }), print::summary),
    }
}
