//! Each subcommand as a call of its handler.

use kernel::history::{self, UndoArgs};
use kernel::operations::access::{self, AccessRemove, AccessSet};
use kernel::operations::layers::{self, SwitchList, SwitchSet, SwitchTo};
use kernel::prelude::*;
use toolroom_core::handlers::memories::{self, MemoryId, MemoryList};
use toolroom_core::handlers::memory_saving::{self, MemorySave};
use toolroom_core::handlers::scene_entering::{self, SceneEnter, SceneLeave};
use toolroom_core::handlers::scene_saving::{self, SceneSave};
use toolroom_core::handlers::{context, departed, doctor, recall, scenes, search};

use crate::commands::{Command, Items, Memory, Scene, Token, given};
use crate::console::{Console, Exit};
use crate::{moving, print, terminal};

pub fn run(console: &mut Console, command: Command) -> Result<Exit> {
    let layer = console.layer();
    match command {
        Command::Scene(command) => scene(console, command),
        Command::Mcp(command) => crate::servers::run(console, command),
        Command::Memory(command) => memory(console, command),
        Command::List { kind } => {
            console.tell(layers::list_switches, SwitchList { layer, kind, paging: Paging::default() }, print::switches)
        }
        Command::On(items) => switch(console, items, SwitchTo::On),
        Command::Off(items) => switch(console, items, SwitchTo::Off),
        Command::Always(items) => switch(console, items, SwitchTo::Always),
        Command::OnDemand(items) => switch(console, items, SwitchTo::OnDemand),
        Command::Inherit(items) => switch(console, items, SwitchTo::Inherit),
        Command::Lock => console.tell(layers::set_lock, InLayer { layer }, print::summary),
        Command::Unlock => console.tell(layers::unlock, InLayer { layer }, print::summary),
        Command::Context => console.tell(context::get, Listing::of(layer), print::context),
        Command::Search { words, kind } => {
            let mut args = search::Search { query: words.join(" "), kinds: kind, ..Default::default() };
            args.filter.project = console.workspace();
            console.tell(search::search, args, print::hits)
        }
        Command::Recall { words, all_projects } => {
            let (query, layer) = (words.join(" "), console.layer_or_here());
            let args = recall::Recall { query, layer, all_projects: Some(all_projects), ..Default::default() };
            console.tell(recall::recall, args, print::recalled)
        }
        Command::History { limit } => {
            console.tell(history::list, Paging { limit: Some(limit), offset: None }, print::history)
        }
        Command::Undo { number } => console.tell(history::undo, UndoArgs { id: number }, print::summary),
        Command::Discover { words, offline } => crate::discover::search(console, &words, offline),
        Command::Updates => crate::discover::updates(console),
        Command::Import(import) => moving::import(console, import),
        Command::Pack(command) => moving::pack(console, command),
        Command::Snapshot(command) => moving::snapshot(console, command),
        Command::Eject(consent) => moving::eject(console, &consent),
        Command::Doctor { report: true, .. } => console.tell(doctor::report::write, NoArgs {}, |it| it.text.clone()),
        Command::Doctor { probe, .. } => {
            let findings = console.call(doctor::run, doctor::DoctorArgs { probe: Some(probe) })?;
            console.show(&findings, print::doctor);
            Ok(if findings.healthy { Exit::Done } else { Exit::Problems })
        }
        Command::Token(command) => token(console, command),
        Command::Call { op, arguments } => console.call_raw(&op, arguments.as_deref().unwrap_or("{}")),
    }
}

fn switch(console: &mut Console, Items { kind, ids }: Items, state: SwitchTo) -> Result<Exit> {
    let known =
        console.call(layers::list_switches, SwitchList { layer: console.layer(), kind, paging: Paging::default() })?;
    // A part may not have been seen yet, and a list that was cut proves nothing.
    let must_be_listed = !kind.is_part() && known.total == known.items.len() && !matches!(state, SwitchTo::Inherit);
    if let Some(id) = ids.iter().find(|id| must_be_listed && known.items.iter().all(|item| item.id != **id)) {
        let kind = kind.key;
        fail!(
            ItemMissing,
            "There is no {kind} \"{id}\". See: toolroom list {kind}",
            "没有名为“{id}”的 {kind}。可运行 toolroom list {kind} 查看。"
        );
    }
    console.tell(layers::set_switch, SwitchSet { layer: console.layer(), kind, ids, state }, print::summary)
}

fn scene(console: &mut Console, command: Scene) -> Result<Exit> {
    let layer = console.layer();
    match command {
        Scene::List => {
            let current = console.call(layers::get_layer, InLayer { layer })?.scenes;
            console.tell(scenes::list, Paging::default(), |scenes| print::scenes(scenes, &current))
        }
        Scene::Save { name, description, mcp, skills, personas, preset } => {
            let names =
                |all: Vec<String>| Value::from_iter(all.iter().map(|name| name.trim()).filter(|name| !name.is_empty()));
            let [mcp, skills, personas] = [mcp, skills, personas].map(|list| list.map(names).into());
            let fields = given([
                ("description", description.into()),
                ("mcp", mcp),
                ("skills", skills),
                ("personas", personas),
                ("preset", preset.into()),
            ]);
            console.tell(scene_saving::save, SceneSave { name, from: None, is_new: None, fields }, print::summary)
        }
        Scene::Enter { name, also, add } => {
            let args = SceneEnter { name, layer, also: Some(also), add: Some(add) };
            console.tell(scene_entering::enter, args, print::summary)
        }
        Scene::Leave { name, all } => {
            console.tell(scene_entering::leave, SceneLeave { layer, name, all: Some(all) }, print::summary)
        }
        Scene::Remove { name } => {
            console.tell(departed::remove_scene, departed::SceneRemove { name, vacate: None }, print::summary)
        }
    }
}

fn memory(console: &mut Console, command: Memory) -> Result<Exit> {
    let layer = console.layer();
    match command {
        Memory::List => console.tell(memories::list, MemoryList { layer, ..MemoryList::default() }, print::memories),
        Memory::Show { id } => console.tell(memories::get, MemoryId { id }, |memory| memory.body.clone()),
        Memory::Save { id, text } => {
            let Some((scene, name)) = id.split_once('/') else {
                fail!(
                    ArgsInvalid,
                    "Write it as scene/name, such as global/{id}.",
                    "请写作 场景/名称，例如 global/{id}。"
                );
            };
            let (markdown, layer) = (Some(terminal::text_or_input(&text)?), console.layer_or_here());
            let args = MemorySave { scene: scene.into(), layer, name: name.into(), markdown, ..MemorySave::default() };
            console.tell(memory_saving::save, args, print::summary)
        }
        Memory::Remove { id } => console.tell(memory_saving::remove, MemoryId { id }, print::summary),
    }
}

fn token(console: &mut Console, command: Token) -> Result<Exit> {
    let current = console.token();
    match command {
        Token::Status => console.tell(access::get, NoArgs {}, |access| print::word(&access.state)),
        Token::Set => {
            let token = match terminal::is_attended() {
                true => terminal::secret(&say!("New token", "新令牌"))?,
                false => terminal::text_or_input("-")?,
            };
            console.tell(access::set, AccessSet { token: token.trim().into(), current }, print::summary)
        }
        Token::Remove => console.tell(access::remove, AccessRemove { current }, print::summary),
    }
}
