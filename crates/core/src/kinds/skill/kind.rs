//! Skills and their sources as kinds.

use base::text::markdown_stem;
use kernel::audience::Wares;
use kernel::items::{Carried, Content, Cost, Find, Row, Summary};
use kernel::names::{Bill, Control, KindInfo, PLAIN, Rename, Thrift, Through};

use super::detail::{SkillRef, read};
use super::editing::{self, SkillSave};
use super::freshness::Look;
use super::header::describe;
use super::library::holds_any;
use super::notes::Note;
use super::shelf::{Edition, Shelf};
use super::source::{self, LIBRARY, Source, Stored};
use super::update::Origin;
use crate::prelude::*;

/// The host's tool that loads a skill.
pub const SKILL_TOOL: &str = "skill";

pub const SKILL: KindId = KindId(&KindInfo {
    key: "skill",
    rank: 30,
    noun: ["skill", "技能"],
    control: Control::SwitchOrOnDemand,
    source: Some(SKILL_SOURCE),
    scene_field: Some("skills"),
    is_text: true,
    switch_tool: Some("skill_manager_switch"),
    tab: Some("skills"),
    menu_rank: Some(2),
    is_searched: true,
    bill: Some(Bill {
        part: "skills",
        title: ["Skill catalog", "技能目录"],
        messages: &[],
        has_items: true,
        is_allowed_for: true,
    }),
    is_counted: true,
    thrift: Some(Thrift::on_demand("skills", ["skill", "skills", "个技能"])),
    through: Some(Through { tool: SKILL_TOOL, argument: "name", verb: "load" }),
    ..PLAIN
});

pub const SKILL_SOURCE: KindId = KindId(&KindInfo {
    key: "skill-source",
    rank: 40,
    noun: ["skill source", "技能来源"],
    control: Control::SwitchOrOnDemand,
    switch_tool: Some("skill_manager_switch"),
    ..PLAIN
});

pub struct Skills;

impl Kind for Skills {
    fn id(&self) -> KindId {
        SKILL
    }

    fn library(&self) -> Option<&dyn Library> {
        Some(self)
    }

    fn survey(&self) -> Option<&'static str> {
        Some(<super::provided::SurveySkills as kernel::ops::Task>::NAME)
    }

    fn items(&self, view: &View, at: &Resolver) -> Result<Vec<Item>> {
        let shelf = Shelf::load(view, at, Look::Quick)?;
        let item = |it: Edition| Item {
            decision: shelf.decide(&it),
            id: it.skill.header.name.clone(),
            default: SKILL.default,
        };
        Ok(shelf.winners().into_iter().map(item).collect())
    }

    fn rows(&self, view: &View, at: &Resolver) -> Result<Vec<Row>> {
        let shelf = Shelf::load(view, at, Look::Quick)?;
        let mut winners = shelf.winners();
        winners.sort_by_key(|edition| edition.rank);
        let row = |it: Edition| Row {
            group: it.source.key.clone(),
            text: it.skill.header.served_description().into_owned(),
            ..Row::new(it.skill.header.name.clone(), it.skill.header.description.clone(), shelf.decide(&it).state)
        };
        Ok(winners.into_iter().map(row).collect())
    }

    fn costs(&self, audience: &Audience) -> Result<Vec<Cost>> {
        let has_catalog = audience.can_call(SKILL_TOOL) && audience.is_told("skills")?;
        let shelf = Shelf::load(audience.view, &audience.resolver, Look::Quick)?;
        let cost = |it: Edition| {
            let (header, decision) = (&it.skill.header, shelf.decide(&it));
            let when_on = it.skill.ware().size.when(header.model_invocable);
            let sent = when_on.when(has_catalog && audience.has(SKILL, &header.name, decision.state));
            Cost { id: header.name.clone(), decision, when_on, sent }
        };
        Ok(shelf.winners().into_iter().map(cost).collect())
    }

    fn wares(&self, audience: &Audience) -> Result<Vec<Wares>> {
        if !audience.can_call(SKILL_TOOL) || !audience.is_told("skills")? {
            return Ok(Vec::new());
        }
        let mut by_source = BTreeMap::<_, Vec<_>>::new();
        let shelf = Shelf::load(audience.view, &audience.resolver, Look::Quick)?;
        for it in shelf.winners() {
            let state = shelf.decide(&it).state;
            if it.skill.header.model_invocable && state != State::Off {
                by_source.entry(&it.source.key).or_default().push((it.skill.ware().clone(), state));
            }
        }
        let group = |(source, items)| {
            let (note, overhead) = Default::default();
            Wares { kind: SKILL, name: format!("skills/{source}"), note, domain: "skills", overhead, items }
        };
        Ok(by_source.into_iter().map(group).collect())
    }

    /// By the name in each header, before and after, in the library and in DSH's own folder.
    fn touched(&self, tx: &Tx) -> Result<Vec<(KindId, String)>> {
        let mut touched = Vec::new();
        for dir in [self.dir(&tx.room.home), tx.room.home.dsh.join("skills")] {
            let entries: BTreeSet<_> =
                tx.changes_under(&dir).into_iter().filter_map(|(path, _)| path.split('/').next()).collect();
            for entry in entries {
                let (path, stem) = (dir.join(entry), markdown_stem(entry));
                let main = if stem.is_some() { path } else { path.join(super::scan::FILE) };
                let versions = [disk::read(&main)?, tx.read_file(&main)?].into_iter().flatten();
                touched.extend(versions.map(|bytes| (SKILL, describe(&bytes, stem.unwrap_or(entry)).name)));
            }
        }
        Ok(touched)
    }

    fn rename(&self, tx: &mut Tx, from: &str, to: &str) -> Result<()> {
        editing::save(tx, SkillSave { name: to.into(), from: Some(from.into()), ..SkillSave::default() }).map(drop)
    }

    fn remove(&self, tx: &mut Tx, name: &str) -> Result<Receipt> {
        editing::remove(tx, SkillRef { name: name.into(), source: Some(LIBRARY.into()), path: None, layer: None })
    }

    fn follow_rename(&self, tx: &mut Tx, Rename { kind, from, to }: &Rename) -> Result<()> {
        if *kind == SKILL { editing::move_record::<Note>(tx, from, to) } else { Ok(()) }
    }

    /// Several copies can share a name, so only its own folder can stand in the way of one.
    fn is_taken(&self, _: &Tx, _: &str) -> Result<bool> {
        Ok(false)
    }

    /// A copy in the library would hide one that is in everyday use. Codex's and Claude's are not: people import from them.
    fn names_in_use(&self, view: &View, starts_off: bool) -> Result<Vec<String>> {
        let entries = view.entries(&self.dir(&view.room.home))?.into_iter();
        let mut names: Vec<_> = entries.filter(|it| holds_any(&it.path)).map(|it| it.name).collect();
        for source in source::all(view, None)?
            .iter()
            .filter(|it| !it.is_removed && (starts_off || it.default == State::On && it.root.is_some()))
        {
            names.extend(source.listing(view, Look::Quick)?.skills.iter().map(|skill| skill.header.name.clone()));
        }
        Ok(names)
    }

    /// DSH's own folder counts, as a snapshot stands for the whole home.
    fn kept(&self, view: &View) -> Result<Vec<String>> {
        let own = source::find(view, source::DSH)?.listing(view, Look::Quick)?;
        Ok(self.names(view)?.into_iter().chain(own.skills.iter().map(|skill| skill.header.name.clone())).collect())
    }

    /// From the folders that every workspace has, those that are on by default first.
    fn load(&self, view: &View, name: &str) -> Result<Option<Find>> {
        let mut folders = source::all(view, None)?;
        folders.retain(|source| source.root.is_some() && !source.is_removed);
        folders.sort_by_key(|source| source.default == State::Off);
        for look in [Look::Remembered, Look::Quick] {
            for folder in &folders {
                if let Some(skill) = folder.listing(view, look)?.get(name)
                    && skill.file().is_some_and(Path::exists)
                {
                    return read(skill).map(Some);
                }
            }
        }
        Ok(None)
    }

    /// A pack takes the copy that is in use, and a snapshot the library's.
    fn export(&self, view: &View, at: &Resolver, name: &str, is_snapshot: bool) -> Result<Option<Find>> {
        if is_snapshot {
            return self.load(view, name);
        }
        let shelf = Shelf::load(view, at, Look::Quick)?;
        let in_use = shelf.pick(name, None, None).ok().filter(|edition| edition.skill.path().is_some());
        read(in_use.ok_or_else(|| Find::unavailable(name))?.skill).map(Some)
    }

    fn borrowed(&self, view: &View, at: &Resolver, among: Option<&BTreeSet<String>>) -> Result<Vec<(String, State)>> {
        let shelf = Shelf::load(view, at, Look::Quick)?;
        let swaying = || shelf.sources.iter().filter(|(source, _)| source.decide(at).state != State::On);
        let winners = match among.filter(|_| swaying().all(|(source, _)| source.key != LIBRARY)) {
            Some(among) => {
                let swayed = swaying().flat_map(|(_, listing)| &listing.skills).map(|skill| &skill.header.name);
                let names: BTreeSet<_> = among.iter().chain(swayed).collect();
                names.into_iter().filter_map(|name| shelf.winner_of(name)).collect()
            }
            None => shelf.winners(),
        };
        let is_borrowed = |Edition { skill, source, .. }: &Edition| {
            skill.path().is_some() && source.key != LIBRARY && !source.key.starts_with("project-")
        };
        Ok(winners
            .into_iter()
            .filter(is_borrowed)
            .map(|it| (it.skill.header.name.clone(), shelf.decide(&it).state))
            .collect())
    }

    fn state_as_own(&self, at: &Resolver, name: &str) -> State {
        at.decide_from(SKILL, name, LIBRARY, State::On).state
    }

    fn summary(&self, name: &str, content: &Content, _: bool) -> Summary {
        let scripts = content.beside.iter().filter(|file| file.executable || file.path.starts_with("scripts/"));
        let uses = scripts.map(|file| file.path.clone()).collect();
        Summary { detail: describe(&content.text, name).description, uses, ..Summary::default() }
    }

    /// What is known of a skill follows it to a new name. Its repository must never update another skill of the old one.
    fn carried(&self) -> Vec<Carried> {
        vec![
            Carried { key_here: |names, key| Some(names.of(SKILL, key)), ..Carried::of::<Note>() },
            Carried { key_here: |names, key| names.brought(SKILL, key), ..Carried::of::<Origin>() },
        ]
    }
}

pub struct Sources;

impl Kind for Sources {
    fn id(&self) -> KindId {
        SKILL_SOURCE
    }

    fn items(&self, view: &View, at: &Resolver) -> Result<Vec<Item>> {
        let sources = source::all(view, at.folder.as_deref())?.into_iter().filter(|source| !source.is_removed);
        Ok(sources.map(|source| Item::plain(at, SKILL_SOURCE, source.key, source.default)).collect())
    }

    fn rows(&self, view: &View, at: &Resolver) -> Result<Vec<Row>> {
        let row = |it: Source| Row {
            title: it.label.to_string(),
            group: it.key.clone(),
            ..Row::new(it.key.clone(), String::new(), it.decide(at).state)
        };
        Ok(source::all(view, at.folder.as_deref())?.into_iter().map(row).collect())
    }

    fn carried(&self) -> Vec<Carried> {
        vec![Carried::of::<Stored>()]
    }
}
