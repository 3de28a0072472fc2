//! Using a server: a conversation's requests, "Try it", prompts and the log.

use std::sync::atomic::Ordering;
use std::time::Instant;

use super::catalog::{self, Entry};
use super::client::log::{self, ServerLog};
use super::client::{self, Target};
use super::live::{self, MountKey};
use super::relay::{Method, ServerRequest, relay_and_wait};
use super::runner::Phase;
use super::seen::{self, KnownTool, Offer};
use super::{approval, pool, running, tool_decision};
use crate::prelude::*;

/// A server that is down is started afresh for the request, which has then not been sent before.
pub fn connect(call: &Call, ServerRequest { key, .. }: ServerRequest) -> Result<()> {
    ensure_connected(call, &key)
}

fn ensure_connected(call: &Call, key: &MountKey) -> Result<()> {
    let found = pool::get(call.room, key);
    let runner = match found.as_ref().map(|runner| (runner, runner.phase.lock().clone())) {
        Some((_, Phase::Up(link))) if link.is_open() => return Ok(()),
        Some((runner, Phase::Starting)) => runner.clone(),
        Some((runner, Phase::Down(cause))) if runner.shown.reconnect.enabled == Some(false) => return Err(cause),
        _ => {
            let is_requested = found.as_ref().is_some_and(|runner| runner.is_requested.load(Ordering::Relaxed));
            let entry = call.read(|view| catalog::get(view, &key.name))?;
            pool::start(call, &entry, key.clone(), found.as_ref(), is_requested)
        }
    };
    pool::until_started(call.room, &runner, Instant::now() + pool::START_WAIT);
    let (phase, name) = (runner.phase.lock().clone(), &key.name);
    match phase {
        Phase::Up(_) => Ok(()),
        Phase::Down(cause) => Err(cause),
        Phase::Starting => {
            fail!(McpTimeout, "\"{name}\" is still starting. Try again shortly.", "“{name}”仍在启动，请稍后重试。")
        }
    }
}

/// Through the process that conversations use if there is one, else through one that lasts for this request.
fn request(
    call: &Call,
    entry: &Entry,
    at: &Resolver,
    method: Method,
    params: Value,
    admit: impl Fn(&Offer) -> Result<()>,
) -> Result<Value> {
    let key = MountKey { name: entry.name.clone(), workspace: entry.workspace(at) };
    let request = ServerRequest { key, session: call.caller.session.clone(), method, params };
    if pool::get(call.room, &request.key).is_some_and(|runner| runner.version == entry.version()) {
        ensure_connected(call, &request.key)?;
        admit(&live::mount(call.room, entry, at).map(|mount| mount.offer).unwrap_or_default())?;
        return relay_and_wait(call, request);
    }
    let target = Target::new(call.room, &entry.name, running::launch(call, entry, at.folder.as_deref())?);
    client::once(call, &target, entry.shown.startup_limit(), async |link, offer| {
        let _ = seen::put(call.room, &entry.name, &entry.shown, &offer);
        admit(&offer)?;
        request.over(&link).await
    })
}

/// In an agent's shell, the layer is that agent's conversation, and the server must be on there.
fn reach(call: &Call, name: &str, layer: Option<LayerRef>) -> Result<(Entry, Resolver)> {
    let folder = call.room.home.var("PWD").map(str::to_owned);
    let layer = call.caller.session.as_ref().map(|session| LayerRef::chat(session).in_folder(folder)).or(layer);
    let (entry, at) =
        call.read(|view| Ok((catalog::get(view, name)?, Resolver::load(view, &layer.unwrap_or_default())?)))?;
    if call.caller.session.is_some() && entry.decide(&at).state == State::Off {
        return Err(off_for_agent(name));
    }
    Ok((entry, at))
}

fn off_for_agent(name: &str) -> Error {
    error!(
        AccessAgent,
        "This runs in an agent's shell, and \"{name}\" is off in its conversation. Call mcp_manager_switch, which asks the user.",
        "此命令在智能体的命令行中运行，而“{name}”在该对话中已关闭。请调用 mcp_manager_switch，它会先询问用户。"
    )
}

#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct ServerToolCall {
    pub name: String,
    pub tool: String,
    pub arguments: Option<Map<String, Value>>,
    pub layer: Option<LayerRef>,
}

#[derive(Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct ToolResult {
    pub content: Vec<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    structured_content: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub is_error: Option<bool>,
}

pub fn call_tool(call: &Call, ServerToolCall { name, tool, arguments, layer }: ServerToolCall) -> Result<ToolResult> {
    let (entry, at) = reach(call, &name, layer)?;
    let admit = |offer: &Offer| match (offer.tools.iter().find(|known| known.name == tool), &call.caller.session) {
        (None, _) => {
            let names = base::text::some_of(&offer.tools.iter().map(|known| &known.name).collect::<Vec<_>>(), 20);
            fail!(
                McpMissing,
                "\"{name}\" has no tool \"{tool}\". It has: {names}.",
                "“{name}”没有名为“{tool}”的工具。现有：{names}。"
            )
        }
        (Some(known), Some(session)) => call.read(|view| hold_to_agent(view, session, &entry, &at, known)),
        (Some(_), None) => Ok(()),
    };
    let params = json!({ "name": tool, "arguments": arguments.unwrap_or_default() });
    Ok(serde_json::from_value(request(call, &entry, &at, Method::Call, params, admit)?)?)
}

fn hold_to_agent(view: &View, session: &str, entry: &Entry, at: &Resolver, tool: &KnownTool) -> Result<()> {
    let (id, host_name) = (tool.id(&entry.name), &tool.host_name);
    let is_off = tool_decision(at, &entry.name, &entry.decide(at), tool).state == State::Off;
    if is_off || !Audience::load(view, session)?.permits(host_name) {
        return Err(off_for_agent(&id));
    }
    if approval::decide(at, &entry.name, entry.is_cautious(view)?, tool).state == State::Off {
        fail!(
            AccessAgent,
            "This runs in an agent's shell, and \"{id}\" asks before it runs. Call {host_name} instead.",
            "此命令在智能体的命令行中运行，而“{id}”在运行前需要询问。请改为调用 {host_name}。"
        );
    }
    Ok(())
}

#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct ServerPromptGet {
    name: String,
    prompt: String,
    arguments: Option<BTreeMap<String, String>>,
    layer: Option<LayerRef>,
}

#[derive(Serialize, TS)]
pub struct PromptFilled {
    text: String,
}

pub fn prompt(
    call: &Call,
    ServerPromptGet { name, prompt, arguments, layer }: ServerPromptGet,
) -> Result<PromptFilled> {
    let (entry, at) = reach(call, &name, layer)?;
    let params = json!({ "name": prompt, "arguments": arguments.unwrap_or_default() });
    let result = request(call, &entry, &at, Method::Prompt, params, |_| Ok(()))?;
    let contents = result["messages"].as_array().into_iter().flatten().map(|message| &message["content"]);
    let texts: Vec<_> = contents.filter_map(|it| it["text"].as_str().or(it["resource"]["text"].as_str())).collect();
    Ok(PromptFilled { text: texts.join("\n\n") })
}

pub fn log(view: &View, Named { name }: Named) -> Result<ServerLog> {
    catalog::get(view, &name)?;
    let running = pool::runners_of(view.room, &name, None);
    running.iter().flat_map(|runner| &runner.target).for_each(|target| target.log.save(view.room));
    log::saved(view.room, &name)
}
