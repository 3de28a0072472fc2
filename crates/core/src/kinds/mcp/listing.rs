//! The servers and their tools as lists and exports show them. Only `reveal` gives a secret.

use kernel::layers::Tie;

use super::approval::{self, APPROVAL, Rule};
use super::catalog::{self, Entry, Origin, Source};
use super::client::oauth;
use super::definition::OPTIONAL_FIELDS;
use super::live::{self, Status};
use super::seen::KnownTool;
use super::{Definition, changes, row_config, seen, tool_decision};
use crate::prelude::*;

#[derive(Default, Deserialize, TS)]
#[ts(optional_fields)]
pub struct ServerList {
    pub layer: Option<LayerRef>,
    /// Lists the archived servers instead of the others.
    pub archived: Option<bool>,
    #[serde(flatten)]
    pub paging: Paging,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ServerRow {
    pub name: String,
    /// The name as it was given, if it had to be repaired.
    pub title: String,
    pub status: Status,
    /// Why it is down or, while it runs, why its last call failed.
    pub problem: Option<Text>,
    needs_sign_in: bool,
    is_signed_in: bool,
    /// What it has printed so far, while it starts.
    output: String,
    /// What was repaired or left out.
    warnings: Vec<Text>,
    /// How its tools have changed since the user last looked, as a diff.
    changes: Option<String>,
    is_read_only: bool,
    /// For each tool that has no rule of its own.
    approval: Rule,
    /// `null` if it has never connected.
    pub tool_count: Option<usize>,
    muted_count: usize,
    note: String,
    /// What a scene tells the model instead.
    scene_note: Option<String>,
    origin: Origin,
    /// Its definition can be changed here.
    is_writable: bool,
    pub is_imported: bool,
    /// Its row in a patch file or bundle is disabled.
    row_disabled: bool,
    /// Another definition has the same name, and lies unused behind this one.
    has_twin: bool,
    /// The one project that it is for.
    project: Option<PathBuf>,
    /// The bundle that it came with.
    bundle: Option<String>,
    /// The variables that the user must supply.
    variables: Vec<String>,
    /// With a mask for each secret.
    pub definition: Definition,
    #[serde(flatten)]
    pub decision: Decision,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ServerPage {
    total: usize,
    pub items: Vec<ServerRow>,
    archived_count: usize,
    /// What is wrong with the patch files.
    problems: Vec<Error>,
}

pub fn list(view: &View, args: ServerList) -> Result<ServerPage> {
    let resolver = Resolver::load(view, &args.layer.unwrap_or_default())?;
    let (archived, others): (Vec<_>, _) = catalog::all(view)?.into_iter().partition(|entry| entry.marks.archived);
    let archived_count = archived.len();
    let Page { total, items } = args.paging.cut(if args.archived == Some(true) { archived } else { others })?;
    let items = items.into_iter().map(|entry| row(view, &resolver, entry)).collect();
    Ok(ServerPage { total, items, archived_count, problems: super::patch::problems(view) })
}

fn row(view: &View, resolver: &Resolver, entry: Entry) -> ServerRow {
    let mount = live::mount(view.room, &entry, resolver);
    let (offer, decision) = (live::offer(view.room, &entry, mount.as_ref()), entry.decide(resolver));
    let is_muted = |tool: &&KnownTool| {
        let tool = tool_decision(resolver, &entry.name, &decision, tool);
        tool.state == State::Off && !tool.via_parent
    };
    let (problem, name) = (live::problem(view.room, &entry, mount.as_ref()), &entry.name);
    let tools = offer.as_ref().map_or(&[][..], |offer| &offer.tools);
    let before = seen::before_changes(view.room, name, &entry.shown).ok().flatten();
    let Tie { project, member } = Tie::of(view, super::MCP, &entry.name).unwrap_or_default();
    let is_supplied = |variable: &String| member.is_some() && crate::agents::BUNDLE_VARIABLES.contains(&&**variable);
    let variables = entry.variables.iter().filter(|variable| !is_supplied(variable)).cloned().collect();
    ServerRow {
        needs_sign_in: entry.origin == Origin::Store && problem.as_ref().is_some_and(|it| it.code == Code::McpSignIn),
        is_signed_in: oauth::grant_id(&view.room.home, name).is_some(),
        problem: problem.map(|problem| problem.message),
        output: mount.iter().filter(|mount| mount.status == Status::Connecting).map(|mount| &*mount.output).collect(),
        warnings: offer.iter().flat_map(|offer| offer.flaws.clone()).collect(),
        changes: before.and_then(|before| changes::between(&before, tools)),
        is_read_only: approval::is_read_only(resolver, name, tools),
        approval: Rule::of(&resolver.decide(APPROVAL, &format!("{name}/{}", kernel::layers::EVERYTHING), State::On)),
        status: mount.map_or(Status::Stopped, |mount| mount.status),
        muted_count: tools.iter().filter(is_muted).count(),
        tool_count: offer.map(|offer| offer.tools.len()),
        scene_note: resolver.note(&entry.name).map(str::to_owned),
        row_disabled: matches!(entry.source, Source::Row { disabled: true, .. }),
        title: entry.marks.title,
        note: entry.marks.note,
        origin: entry.origin,
        is_writable: !entry.origin.is_read_only(),
        is_imported: entry.marks.imported,
        has_twin: entry.has_twin,
        project,
        bundle: member.map(|member| member.holder.name),
        variables,
        definition: entry.shown,
        name: entry.name,
        decision,
    }
}

#[derive(Deserialize, TS)]
#[ts(optional_fields)]
pub struct ServerToolList {
    pub name: String,
    pub layer: Option<LayerRef>,
    #[serde(flatten)]
    pub paging: Paging,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ServerToolRow {
    /// `server/tool`
    id: String,
    #[serde(flatten)]
    pub tool: KnownTool,
    /// It asks before it runs, by a rule or because it says that it is destructive.
    asks: bool,
    /// It belongs in a read-only list.
    only_reads: bool,
    approval: Rule,
    #[serde(flatten)]
    pub decision: Decision,
}

pub fn tools(view: &View, ServerToolList { name, layer, paging }: ServerToolList) -> Result<Page<ServerToolRow>> {
    let (entry, resolver) = (catalog::get(view, &name)?, Resolver::load(view, &layer.unwrap_or_default())?);
    let offer = live::offer(view.room, &entry, live::mount(view.room, &entry, &resolver).as_ref()).unwrap_or_default();
    let of_server = entry.decide(&resolver);
    let is_cautious = entry.is_cautious(view)?;
    let approval = |tool: &KnownTool| approval::decide(&resolver, &name, is_cautious, tool);
    let row = |tool: &KnownTool| ServerToolRow {
        asks: approval(tool).state == State::Off,
        approval: Rule::of(&approval(tool)),
        only_reads: tool.hints.is_read_only(),
        id: tool.id(&name),
        decision: tool_decision(&resolver, &name, &of_server, tool),
        tool: tool.clone(),
    };
    paging.cut(offer.tools.iter().map(row).collect())
}

#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct ServerExport {
    /// All of them if omitted.
    names: Option<Vec<String>>,
}

/// In the `mcpServers` form that other clients read too.
pub fn export(view: &View, ServerExport { names }: ServerExport) -> Result<Value> {
    let named = |names: Vec<String>| names.iter().map(|name| catalog::get(view, name)).collect();
    let global = Resolver::load(view, &LayerRef::default())?;
    let mut servers = Map::new();
    let is_named = names.is_some();
    for entry in names.map_or_else(|| catalog::all(view), named)? {
        match entry.require_definition() {
            Err(_) if !is_named => continue,
            known => known?,
        }
        let mut fields = row_config::plain("", &entry.shown);
        fields.shift_remove("transport");
        let kind = match entry.shown.transport {
            super::Transport::StreamableHttp => json!("http"),
            other => json!(other),
        };
        fields.shift_insert(0, "type".into(), kind);
        fields.extend(row_config::stated([
            ("envFile", json!(entry.shown.env_file)),
            ("oauth", json!(entry.shown.oauth)),
            ("note", json!(entry.marks.note)),
            ("disabled", json!(entry.decide(&global).state == State::Off)),
        ]));
        let whole = json!(entry.shown);
        fields.extend(OPTIONAL_FIELDS.iter().filter_map(|key| Some((key.to_string(), whole.get(key)?.clone()))));
        servers.insert(entry.name, fields.into());
    }
    Ok(json!({ "mcpServers": servers }))
}

pub fn reveal(view: &View, Named { name }: Named) -> Result<Definition> {
    catalog::get(view, &name)?.definition(view)
}
