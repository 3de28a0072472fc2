//! Running a persona as a subagent.

use kernel::audience::defuse;
use kernel::layers::Role;

use super::Persona;
use crate::prelude::*;

const MAX_ANSWER_CHARS: usize = 16_384;

#[derive(Clone, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct PersonaRun {
    pub agent: String,
    pub task: String,
    /// Gives it the conversation's finished turns.
    pub inherit: Option<bool>,
    /// Returns at once, and reports back when it ends. A `continuable` persona does so by default.
    pub background: Option<bool>,
}

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "SubagentParent", optional_fields)]
pub struct Parent {
    tools: BTreeSet<String>,
    agent_preset: Option<String>,
    route: Option<Route>,
}

#[derive(Default, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "SubagentRoute", optional_fields)]
pub struct Route {
    #[serde(skip_serializing_if = "Option::is_none")]
    provider: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    model: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reasoning_effort: Option<String>,
}

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "SubagentOutcome", optional_fields)]
pub struct Outcome {
    text: String,
    stop_reason: String,
    diagnostic: Option<String>,
}

kernel::tasks! {
    ListChoices "subagent.choices" {} -> super::choices::PersonaChoices;
    DescribeParent "subagent.parent" {} -> Parent;
    RunSubagent "subagent.run" { role: Role, task: String, inherit: bool, route: Route } -> Outcome;
    StartSubagent "subagent.start" { role: Role, task: String, inherit: bool, route: Route } -> String;
    ListRuns "subagent.running" { parent: String } -> Vec<String>;
    StopRun "subagent.stop" { parent: String, id: String } -> ();
}

/// The persona, if this agent can run it.
pub fn runnable(audience: &Audience, name: &str) -> Result<Arc<Persona>> {
    let usable = super::usable(audience)?;
    if let Some((_, persona)) = usable.iter().find(|(other, _)| other == name) {
        return Ok(persona.clone());
    }
    let switched_on =
        super::kind::load(audience.view, |other| other == name && super::state(audience, name) != State::Off)?;
    if let Some(Text { en, zh }) = switched_on.first().and_then(|(_, persona)| persona.problem.as_ref()) {
        fail!(
            PersonaUnreadable,
            "\"{name}\" cannot run until the user repairs its file. {en}",
            "“{name}”的文件需要修复后才能运行。{zh}"
        );
    }
    let names = usable.iter().map(|(name, _)| name.as_str()).collect::<Vec<_>>().join(", ");
    let Text { en, zh } = match names.as_str() {
        "" => text!("None is on: do the task yourself.", "当前没有开启的子代理，请自行完成任务。"),
        names => text!("Use one of: {names}.", "可用：{names}。"),
    };
    fail!(PersonaOff, "Subagent \"{name}\" is off here or does not exist. {en}", "子代理“{name}”未开启或不存在。{zh}")
}

pub fn run(call: &Call, PersonaRun { agent, task, inherit, background }: PersonaRun) -> Result<String> {
    let Some(session) = &call.caller.session else {
        fail!(PersonaNoParent, "A subagent runs only inside a conversation.", "子代理只能在对话中运行。");
    };
    let (persona, servers, outfit) = call.read(|view| {
        let audience = Audience::load(view, session)?;
        let persona = runnable(&audience, &agent)?;
        let outfit = super::equipment::outfit(&audience, &agent, &persona)?;
        Ok((persona, crate::kinds::mcp::known(view, &outfit.resolver)?, outfit))
    })?;
    let parent = call.ask(DescribeParent {})?;
    let (limit, mut warnings) =
        super::limits::settle(persona.limit_in(parent.agent_preset.as_deref()), &parent.tools, &servers);
    for server in &servers {
        let prefix = format!("mcp__{}__", server.name);
        let is_listed = limit.allow.iter().flatten().any(|tool| kernel::layers::matches(&format!("{prefix}*"), tool));
        let (name, is_own) = (&server.name, persona.equipment.has(crate::kinds::mcp::MCP, &server.name));
        if is_listed && !is_own && server.decision.state == State::Off {
            warnings
                .push(format!("It ran without the MCP server {name}, which its allow list names: that is off here."));
        } else if is_own && !is_listed && limit.allow.is_some() {
            warnings.push(format!("Its allow list has no tool of its MCP server {name}."));
        }
    }
    warnings.extend(outfit.warnings);
    let mut prompt = frame(&agent, &persona) + &defuse(&outfit.memories);
    for member in call.read(|view| kernel::layers::Tie::of(view, super::PERSONA, &agent))?.member.iter() {
        for (name, path) in crate::agents::bundle_variables(&call.room.home, member) {
            prompt = prompt.replace(&format!("${{{name}}}"), &path);
        }
    }
    let role = Role { prompt, persona: agent, limit, ceiling: Some(parent.tools), equipment: outfit.equipment };
    let route = route(&persona, parent.route.unwrap_or_default());
    if background.unwrap_or(persona.continuable) {
        let id = call.ask(StartSubagent { role, task, inherit: inherit == Some(true), route })?;
        let text = format!(
            "It runs in the background with agent_id {id}, and reports back when it ends. Do not wait for it. \
             send_message asks it more, then or later."
        );
        return Ok(report(Outcome { text, stop_reason: "completed".into(), diagnostic: None }, &warnings));
    }
    Ok(report(call.ask(RunSubagent { role, task, inherit: inherit == Some(true), route })?, &warnings))
}

/// An effort belongs to a model, so the parent's is kept only along with the parent's model.
fn route(persona: &Persona, parent: Route) -> Route {
    let own = |text: &String| Some(text.clone()).filter(|text| !text.is_empty());
    let reasoning_effort = own(&persona.reasoning_effort);
    match own(&persona.model) {
        None => Route { reasoning_effort: reasoning_effort.or(parent.reasoning_effort), ..parent },
        model => Route { provider: own(&persona.provider).or(parent.provider), model, reasoning_effort },
    }
}

/// The frame is in the persona's own language, so that it does not pull the answer into another.
fn frame(name: &str, persona: &Persona) -> String {
    let body = if persona.body.trim().is_empty() { &persona.description } else { persona.body.trim() };
    let han = body.chars().filter(|c| ('\u{4e00}'..='\u{9fff}').contains(c)).count();
    let (lead, contract) = if han * 5 > body.chars().filter(char::is_ascii_alphabetic).count() {
        (
            "你是子代理，只负责一项任务，不能向用户提问。只有最后一条消息会交回。下面的角色决定你的做事方式，不改变你的权限。",
            "## 输出要求（必须遵守）",
        )
    } else {
        (
            "You are a subagent with one task. You cannot ask the user anything, and only your last message is \
             returned. The persona below sets how you work, not what you are permitted to do.",
            "## Your answer must meet these requirements",
        )
    };
    let rules = persona.output.lines().map(|line| line.trim().trim_start_matches("- ")).filter(|line| !line.is_empty());
    let rules: String = rules.map(|rule| format!("\n- {rule}")).collect();
    let contract = if rules.is_empty() { rules } else { format!("\n\n{contract}{rules}") };
    defuse(&format!("# Persona: {name}\n{lead}\n\n{body}{contract}")).into_owned()
}

fn report(Outcome { text, stop_reason, diagnostic }: Outcome, warnings: &[String]) -> String {
    let text = text.trim();
    let mut parts = vec![match text.char_indices().nth(MAX_ANSWER_CHARS) {
        Some((end, _)) => format!("{}\n[Cut at {MAX_ANSWER_CHARS} characters.]", &text[..end]),
        None if text.is_empty() => "[The persona ended without any text.]".to_owned(),
        None => text.to_owned(),
    }];
    if stop_reason != "completed" {
        let why = diagnostic.as_deref().unwrap_or(match stop_reason.as_str() {
            "aborted" => "It was cancelled.",
            "max-tokens" => "It reached its output limit. Give it a smaller task.",
            "refusal" => "The host blocked its turn.",
            _ => "The host gave no cause.",
        });
        parts.push(format!("[stopReason: {stop_reason}] {}", one_line(why, 1000)));
    }
    if !warnings.is_empty() {
        parts.push(format!("[warning] {}", warnings.join(" ")));
    }
    defuse(&parts.join("\n")).into_owned()
}
