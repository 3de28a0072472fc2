//! `skill_manager_*`

use super::bin;
use super::prelude::*;
use crate::kinds::skill::detail::{self, SkillRef};
use crate::kinds::skill::editing::{self, SkillSave};
use crate::kinds::skill::list::{self as lists, SkillList};
use crate::kinds::skill::notes::{self, SkillPrefer};
use crate::kinds::skill::{SKILL, SKILL_SOURCE, SKILL_TOOL};

const NAME: Param = required("name", Shape::Text, "");
const ROOT: Param = optional("root", Shape::Text, "Its source, if several have this name");

pub const TOOLS: &[Tool] = &[
    Tool::new(
        "skill_manager_list",
        "List or search the skills, or list their sources.",
        &[
            ALL,
            optional("query", Shape::Text, ""),
            optional("sources", Shape::Flag, "List the sources instead"),
            OFFSET,
        ],
        list,
    ),
    Tool::new("skill_manager_read", "Read a skill's instructions.", &[NAME, ROOT], read)
        .on_by_default()
        // It must not be a way round a persona that may not use skills.
        .only_for(|audience| audience.permits(SKILL_TOOL)),
    Tool::new(
        "skill_manager_switch",
        "Turn a skill, or a whole source of skills, on or off. Give name or source.",
        &[
            optional("name", Shape::Text, ""),
            optional("source", Shape::Text, ""),
            optional("enabled", Shape::Flag, ""),
            ROOT,
            optional("prefer", Shape::Flag, "Use the copy in root; needs scope global"),
            SCOPE,
        ],
        switch,
    )
    .asks(IF_GLOBAL),
    Tool::new(
        "skill_manager_save",
        "Create or update a skill in the library. What is left out keeps its value.",
        &[
            required("name", Shape::Text, "lowercase-with-hyphens"),
            optional("description", Shape::Text, "When to use it"),
            optional("body", Shape::Text, "Its instructions"),
            GLOBAL_ONLY,
        ],
        save,
    )
    .asks(ALWAYS),
    Tool::new(
        "skill_manager_remove",
        "Trash a skill, restore one, or list the trashed.",
        &[bin::ACTION, bin::ID, ROOT, OFFSET, GLOBAL_ONLY],
        remove,
    )
    .asks(bin::TO_TRASH),
];

fn named(turn: &Turn, name: &str) -> SkillRef {
    SkillRef { name: name.into(), source: turn.filled("root"), path: None, layer: turn.here() }
}

fn list(turn: &Turn) -> Result<String> {
    if turn.is_set("sources") {
        let sources =
            turn.op(lists::sources, Listing::of(turn.here()))?.page.items.into_iter().filter(|it| !it.removed);
        let rows = sources.map(|it| described(it.key, it.decision.state, &format!("{} skills", it.count)));
        return Ok(turn.listing("sources", rows));
    }
    let args =
        SkillList { layer: turn.here(), query: turn.filled("query"), shadowed: Some(false), ..SkillList::default() };
    let skills = turn.op(lists::skills, args)?.items.into_iter();
    Ok(turn.listing("skills", skills.map(|it| described(it.name, it.state, &it.description))))
}

fn read(turn: &Turn) -> Result<String> {
    let name = turn.text("name");
    turn.require_item(SKILL, name)?;
    let skill = turn.op(detail::get, named(turn, name))?;
    if skill.row.state == State::Off || !skill.model_invocable {
        let why = format!("{name} is off here, or is for the user alone. Carry on without it.");
        return Err(refusal(Code::SkillOff, why));
    }
    let Some(body) = skill.body else {
        return Err(refusal(Code::SkillUnreadable, format!("Only the host can load {name}. Use its skill tool.")));
    };
    let place = skill.path.map(|path| format!("\n\nThis skill is at {}", path.display()));
    Ok(format!("{}{}", body.trim(), place.unwrap_or_default()))
}

fn switch(turn: &Turn) -> Result<String> {
    let (kind, id) = match (turn.text("name"), turn.text("source")) {
        (name, "") if !name.is_empty() => (SKILL, name),
        ("", source) if !source.is_empty() => (SKILL_SOURCE, source),
        _ => return Err(turn.tool.misuse("Give either `name` or `source`")),
    };
    turn.require_item(kind, id)?;
    match (turn.flag("prefer"), turn.flag("enabled")) {
        (Some(true), _) | (Some(false), None) if kind == SKILL => prefer(turn, id),
        (_, Some(on)) => turn.switch(kind, &[id], on),
        _ => Err(turn.tool.misuse("`enabled` is required for this")),
    }
}

fn prefer(turn: &Turn, name: &str) -> Result<String> {
    turn.target()?;
    if !turn.is_global() || turn.flag("enabled").is_some() {
        let fault = "`prefer` holds everywhere: pass scope \"global\", and `enabled` in a call of its own";
        return Err(turn.tool.misuse(fault));
    }
    let source = turn.is_set("prefer").then(|| turn.need("root")).transpose()?.map(str::to_owned);
    let card = Card::new(text!("Choose which copy of a skill is used, everywhere", "选择技能使用哪个副本（所有位置）"));
    turn.change(notes::prefer_op, SkillPrefer { name: name.into(), source, on_in: None }, card)
}

fn save(turn: &Turn) -> Result<String> {
    let (description, body) = (turn.given("description"), turn.given("body"));
    let args = SkillSave { name: turn.text("name").into(), description, body, ..SkillSave::default() };
    turn.change(editing::save, args, Card::new(text!("Save a skill", "保存技能")))
}

fn remove(turn: &Turn) -> Result<String> {
    bin::run(turn, SKILL, |name, card| turn.change(editing::remove, named(turn, &name), card))
}
