//! `subagent_manager_*`

use super::bin;
use super::prelude::*;
use crate::kinds::persona::editing::{self, PersonaRow, PersonaSave};
use crate::kinds::persona::equipment::{self, PersonaConfirm};
use crate::kinds::persona::run::{PersonaRun, runnable};
use crate::kinds::persona::{self, PERSONA, RUN_TOOL};

const NAME: Param = required("name", Shape::Text, "");

pub const TOOLS: &[Tool] = &[
    Tool::new("subagent_manager_list", "List the user's personas that can be run here.", &[ALL, OFFSET], list)
        .on_by_default(),
    Tool::new(
        RUN_TOOL,
        "Hand a task to one of the user's personas and get its final answer. Several calls in one step run at once.",
        &[
            required("agent", Shape::Text, "Persona name"),
            required("task", Shape::Text, "With all that it needs to know"),
            optional("inherit", Shape::Flag, "Give it this conversation's finished turns"),
            optional("background", Shape::Flag, "Return at once; allows follow-ups"),
        ],
        run,
    )
    .concurrent()
    .on_by_default()
    .asks(UNLESS_WAIVED),
    Tool::new("subagent_manager_switch", "Turn a persona on or off.", &[NAME, ENABLED, SCOPE], switch).asks(IF_GLOBAL),
    Tool::new(
        "subagent_manager_save",
        "Create or update a persona. A new one starts off. What is left out keeps its value; \"\" or [] clears it.",
        &[
            NAME,
            optional("description", Shape::Text, "When to use it"),
            optional("body", Shape::Text, "Its instructions"),
            optional("output", Shape::Text, "Requirements for its answer, one per line"),
            optional("nextName", Shape::Text, "Renames it"),
            optional("model", Shape::Text, "model or provider/model"),
            optional("tools", Shape::Names, "Allow list"),
            optional("toolsDeny", Shape::Names, "Deny list"),
            optional("continuable", Shape::Flag, "Runs in the background"),
            GLOBAL_ONLY,
        ],
        save,
    )
    .asks(ALWAYS),
    Tool::new("subagent_manager_remove", "Trash a persona, restore one, or list the trashed.", bin::PARAMS, remove)
        .asks(bin::TO_TRASH),
];

fn list(turn: &Turn) -> Result<String> {
    let usable = turn.look(persona::usable)?;
    let row = |row: PersonaRow| {
        let state = if usable.iter().any(|(name, _)| *name == row.name) { State::On } else { State::Off };
        described(row.name, state, &row.description)
    };
    Ok(turn.listing("personas", turn.op(editing::list, Listing::of(turn.here()))?.items.into_iter().map(row)))
}

fn run(turn: &Turn) -> Result<String> {
    let agent = turn.text("agent");
    let wanted = turn.look(|audience| Ok(runnable(audience, agent)?.equipment.clone()))?;
    let (confirmed, settings) = turn.call.read(|view| Ok((equipment::confirmed(view, agent)?, view.settings()?)))?;
    let args = PersonaRun {
        agent: agent.into(),
        task: turn.given("task").unwrap_or_default(),
        inherit: turn.flag("inherit"),
        background: turn.flag("background"),
    };
    if !wanted.beyond(&confirmed).is_empty() {
        let headline = text!("Equip a subagent", "为子代理配备装备");
        let card = Card { details: Some(String::new()), insists: true, ..Card::new(headline) };
        // Unconfirmed, it runs without, and its answer says so.
        let _ = turn.change(equipment::confirm, PersonaConfirm { name: agent.into(), equipment: wanted }, card);
    }
    let card = Card::new(text!("Run a subagent (what it does cannot be undone)", "运行子代理（其操作无法撤销）"));
    turn.ask(persona::run::run, args, Card { is_waived: !settings.confirm_persona_runs, ..card })
}

fn switch(turn: &Turn) -> Result<String> {
    turn.require_item(PERSONA, turn.text("name"))?;
    turn.switch(PERSONA, &[turn.text("name")], turn.is_set("enabled"))
}

fn save(turn: &Turn) -> Result<String> {
    let (name, next) = (turn.text("name"), turn.filled("nextName"));
    base::text::name::check(name)?;
    if turn.text("body").is_empty() && turn.require_item(PERSONA, name).is_err() {
        return Err(refusal(Code::ItemMissing, format!("There is no persona \"{name}\". To create it, give `body`.")));
    }
    let route =
        turn.args.contains_key("model").then(|| turn.text("model").split_once('/').unwrap_or(("", turn.text("model"))));
    let args = PersonaSave {
        from: next.is_some().then(|| name.into()),
        name: next.unwrap_or_else(|| name.into()),
        description: turn.given("description"),
        body: turn.given("body"),
        output: turn.given("output"),
        provider: route.map(|(provider, _)| provider.into()),
        model: route.map(|(_, model)| model.into()),
        reasoning_effort: route.map(|_| String::new()),
        tools: turn.names("tools").map(|tools| Some(tools).filter(|tools| !tools.is_empty())),
        continuable: turn.flag("continuable"),
        tools_deny: turn.names("toolsDeny"),
        ..PersonaSave::default()
    };
    turn.change(editing::save, args, Card::new(text!("Save a subagent", "保存子代理")))
}

fn remove(turn: &Turn) -> Result<String> {
    bin::run(turn, PERSONA, |name, card| turn.change(editing::remove, Named { name }, card))
}
