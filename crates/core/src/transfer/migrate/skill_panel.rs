//! dsh-skill-panel: a pool of skills and servers that are off until a conversation adds them.

use super::sidecar;
use crate::kinds::skill::{SKILL, finding};
use crate::prelude::*;
use crate::transfer::import::{Bundle, Tracking};
use crate::transfer::loose::Loose;

pub const TITLE: &str = "dsh-skill-panel";

pub fn pool(home: &Home) -> PathBuf {
    home.dsh.join(".skill-pool")
}

pub fn read(home: &Home) -> Bundle {
    let mut bundle = Bundle::new("skill-panel", TITLE, Tracking::Once);
    read_skills(&mut bundle, home);
    read_servers(&mut bundle, home);
    bundle.items.iter_mut().for_each(|item| item.state = Some(State::Off));
    read_conversations(&mut bundle, home);
    for path in sidecar::in_profiles(home, ".dshp-plugins.json") {
        if !sidecar::read(&mut bundle, &path)["plugins"].list().is_empty() {
            let path = path.display();
            bundle.notes.push(text!(
                "A plugin that you turned off in {TITLE} was cut from the patch file. Its name is in {path}.",
                "在 {TITLE} 中关闭的插件已被移出补丁文件，其名称记录在 {path}。"
            ));
        }
    }
    bundle
}

fn read_skills(bundle: &mut Bundle, home: &Home) {
    for (_, folder) in sidecar::folders(bundle, &pool(home).join("local")) {
        let is_group = !folder.join("SKILL.md").is_file();
        let members = if is_group { sidecar::folders(bundle, &folder) } else { vec![(String::new(), folder)] };
        for (_, path) in members {
            let skill = bundle.attempt(finding::at(&path)).flatten();
            bundle.items.extend(skill);
        }
    }
}

fn read_servers(bundle: &mut Bundle, home: &Home) {
    let allowed = sidecar::read(bundle, &pool(home).join(".mcp-whitelist.json"));
    let cut_out = sidecar::read(bundle, &pool(home).join(".mcp-disabled.json"));
    // A row that it cut out of a patch file has fields that its own list drops. The list has the later edits.
    let row = |name: &str| cut_out[name].list().first().unwrap_or(&cut_out[name])["config"].clone();
    let mut entries: Vec<_> = cut_out.pairs().map(|(name, _)| (name, row(name))).collect();
    for listed in allowed["servers"].list() {
        let name = listed["name"].text().unwrap_or_default();
        let mut fields = row(name).as_object().cloned().unwrap_or_default();
        fields.extend(listed.as_object().cloned().unwrap_or_default());
        entries.retain(|(other, _)| *other != name);
        entries.push((name, fields.into()));
    }
    for (name, entry) in entries {
        let server = sidecar::server(bundle, &name.into(), &entry);
        bundle.items.extend(server);
    }
}

fn read_conversations(bundle: &mut Bundle, home: &Home) {
    let mut layers = Vec::new();
    let files = bundle.attempt(disk::entries(&pool(home).join(".session-skills"))).unwrap_or_default();
    for (_, path) in files.into_iter().filter(|(name, _)| name.ends_with(".json")) {
        let (record, mut layer) = (sidecar::read(bundle, &path), Layer::default());
        record["skills"].texts().for_each(|name| layer.switches.set(SKILL, name, sidecar::opinion(true)));
        let id = record["sessionId"].text().filter(|_| layer != Layer::default());
        layers.extend(id.map(|id| (LayerId::Session(id.to_owned()), layer)));
    }
    super::add_conversations(bundle, layers);
}
