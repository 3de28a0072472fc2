//! dsh-mcp-manager. Its servers are patch rows, which stay where they are, so only its skill switches move.

use super::sidecar;
use crate::kinds::skill::SKILL;
use crate::prelude::*;
use crate::transfer::import::{Bundle, Tracking};
use crate::transfer::loose::Loose;

pub const TITLE: &str = "dsh-mcp-manager";

pub fn state_files(home: &Home) -> Vec<PathBuf> {
    sidecar::in_profiles(home, "dsh-skill-manager.json")
}

pub fn read(view: &View, others: &[Bundle]) -> Result<Bundle> {
    let mut bundle = Bundle::new("mcp-manager", TITLE, Tracking::Once);
    let mut disabled = BTreeSet::new();
    for path in state_files(&view.room.home) {
        disabled.extend(sidecar::read(&mut bundle, &path)["disabledSkills"].texts().map(String::from));
    }
    let installed = crate::kinds::skill::catalog(view, &Resolver::load(view, &LayerRef::default())?)?;
    let arriving = others.iter().flat_map(|other| &other.items).filter(|item| item.kind == SKILL);
    let known: BTreeSet<_> = installed.iter().map(|skill| &skill.name).chain(arriving.map(|item| &item.name)).collect();
    let mut global = Layer::default();
    for name in &disabled {
        // It may be a project's skill, which cannot be seen from here, so the switch is kept.
        global.switches.set(SKILL, name, sidecar::opinion(false));
        if !known.contains(name) {
            bundle.notes.push(text!(
                "{TITLE} had turned off \"{name}\", which matches no skill here. It stays off if one turns up.",
                "{TITLE} 关闭过“{name}”，但这里没有此技能。若之后出现同名技能，仍为关闭。"
            ));
        }
    }
    super::add_switches(&mut bundle, global);
    Ok(bundle)
}
