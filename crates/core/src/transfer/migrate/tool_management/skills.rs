//! Skill sources and switches. The predecessor switches one source's copy; Toolroom switches a name.

use super::Hub;
use crate::kinds::skill::{self, SKILL, SKILL_SOURCE};
use crate::prelude::*;
use crate::transfer::loose::Loose;
use crate::transfer::migrate::sidecar;

/// A `root/name` key as the root and the name that the host knows.
pub fn split_key(key: &str) -> (&str, String) {
    let (root, name) = key.split_once('/').unwrap_or(("", key));
    (root, skill::host_name(name))
}

pub struct Roots {
    state: Value,
    /// In the predecessor's order of precedence, each with its skills' names by folder.
    roots: Vec<(String, PathBuf, BTreeMap<String, String>)>,
}

impl Roots {
    pub fn read(hub: &mut Hub) -> Self {
        let (state, home) = (hub.sidecar(&["skills-state.json", "state.json"]), hub.home);
        let fixed = [
            ("hub", hub.dir.clone()),
            ("dsh", home.dsh.clone()),
            ("agents", home.folder_of("DSH_AGENTS_HOME", ".agents")),
            ("codex", home.folder_of("CODEX_HOME", ".codex")),
            ("claude", home.folder_of("CLAUDE_CONFIG_DIR", ".claude")),
        ];
        let custom = state["customRoots"].list().iter();
        let custom = custom.filter_map(|root| Some((root["key"].text()?, home.expand(root["path"].text()?))));
        let roots = fixed.into_iter().map(|(key, dir)| (key, dir.join("skills"))).chain(custom);
        Self { roots: roots.map(|(key, dir)| (key.to_owned(), dir.clone(), names_in(&dir))).collect(), state }
    }

    /// Toolroom's key for one of the predecessor's.
    pub fn source(&self, key: &str) -> String {
        match (key, self.roots.iter().find(|(root, ..)| root == key)) {
            ("hub", _) => "library".into(),
            ("official", _) => "host".into(),
            (_, Some((_, dir, _))) if key.starts_with("custom-") => skill::custom_key(dir),
            _ => key.split(':').next().unwrap_or(key).to_owned(),
        }
    }

    /// The skill that a key switches, unless another root's copy is the one in use.
    pub fn switched(&self, key: &str) -> Option<String> {
        let (root, name) = split_key(key);
        let holds = |names: &BTreeMap<String, String>| names.values().any(|other| *other == name);
        let is_global = self.roots.iter().any(|(other, ..)| other == root);
        let first = self.roots.iter().find(|(.., names)| holds(names)).map(|(root, ..)| root.as_str());
        let in_use = self.state["preferredSkills"][&name].text().or(first);
        (!is_global || in_use.is_none_or(|in_use| in_use == root)).then_some(name)
    }

    /// The user's global switches, by `root/name`: what the state file says, overruled by what is more their own.
    pub fn switch(&self, hub: &Hub, intent: &Value, global: &mut Layer) {
        let mut skills = BTreeMap::new();
        for (list, is_on) in [("enabledSkills", true), ("disabledSkills", false)] {
            for (root, folders) in self.state[list].pairs() {
                let names = self.roots.iter().find(|(other, ..)| other == root).map(|(.., names)| names);
                let declared = |folder| names.and_then(|names| names.get(folder)).map_or(folder, String::as_str);
                skills.extend(folders.texts().map(|folder| (format!("{root}/{}", declared(folder)), is_on)));
            }
        }
        let served = self.roots.iter().filter(|(root, ..)| !["hub", "dsh", "agents"].contains(&root.as_str()));
        let mut sources: BTreeMap<_, _> = served.map(|(root, ..)| (root.as_str(), true)).collect();
        sources.extend(self.state["sources"].flags());

        let saved_sources = hub.before_scene["skillSources"].list().iter();
        let saved_sources =
            saved_sources.filter_map(|source| Some((source["root"].text()?, source["enabled"].flag()?)));
        let sources = sources.into_iter().chain(saved_sources);
        sidecar::switch(global, SKILL_SOURCE, &intent["skillSources"], sources, |key| Some(self.source(key)));
        let live = skills.iter().map(|(key, is_on)| (key.as_str(), *is_on));
        let skills = live.chain(hub.before_scene["skills"].flags());
        sidecar::switch(global, SKILL, &intent["skills"], skills, |key| self.switched(key));
    }

    /// Adds the step that brings in added and removed sources, and the preferred copies.
    pub fn add_sources(&self, hub: &mut Hub) {
        let source = |key: &str| self.source(key);
        let is_forgotten = |key: &Value| self.state["forgottenSources"].list().contains(key);
        let added = self.state["customRoots"].list().iter().filter(|root| !is_forgotten(&root["key"]));
        let added = added
            .filter_map(|root| Some((hub.home.expand(root["path"].text()?), root["label"].text().map(String::from))));
        let (added, gone): (Vec<_>, Vec<_>) = added.partition(|(path, _)| path.is_dir());
        let removed = self.state["removedSources"].texts().chain(self.state["forgottenSources"].texts());
        let removed: Vec<_> = removed.filter(|key| !key.contains(':')).map(source).collect();
        let preferred = self.state["preferredSkills"].pairs();
        let preferred: Vec<_> =
            preferred.filter_map(|(name, root)| Some((skill::host_name(name), source(root.text()?)))).collect();
        for (path, _) in gone {
            let path = path.display();
            hub.bundle.notes.push(text!("The skill folder {path} no longer exists.", "技能文件夹 {path} 已不存在。"));
        }
        if added.is_empty() && removed.is_empty() && preferred.is_empty() {
            return;
        }
        let title = text!("Skill sources and preferred copies", "技能来源与首选副本");
        hub.bundle.set_up("skill-sources", title, (added, removed, preferred), |tx, _, (added, removed, preferred)| {
            added.iter().try_for_each(|(path, label)| skill::add_source(tx, path, label.clone()).map(drop))?;
            for key in removed {
                match skill::remove_source(tx, key) {
                    // A source that Toolroom does not have, or always has, needs no removing.
                    Err(error) if matches!(error.code, Code::SkillSourceMissing | Code::SkillSourceFixed) => {}
                    done => done?,
                }
            }
            preferred.iter().try_for_each(|(name, source)| skill::prefer(tx, name, source))
        });
    }
}

fn names_in(dir: &Path) -> BTreeMap<String, String> {
    let named = |(entry, path): (String, PathBuf)| {
        let folder = entry.trim_end_matches(".md").to_owned();
        let bytes = disk::read(&if folder == entry { path.join("SKILL.md") } else { path }).ok()??;
        let name = skill::describe(&bytes, &folder).name;
        Some((folder, name))
    };
    disk::entries(dir).unwrap_or_default().into_iter().filter_map(named).collect()
}
