//! Servers as a kind.

use kernel::items::{Content, Cost, Find, Installing, Prompt, Row, Summary, bin};
use kernel::names::{Bill, Control, KindInfo, PLAIN, Thrift};

use super::catalog::{self, Entry, Origin, Server};
use super::live::{self, Status};
use super::wanted::in_use;
use super::{Draft, known, managing, patch, saving, seen, tools, travelling};
use crate::prelude::*;

pub const MCP: KindId = KindId(&KindInfo {
    key: Server::KIND,
    rank: 10,
    noun: ["MCP server", "MCP 服务器"],
    control: Control::SwitchOrOnDemand,
    scene_field: Some("mcp"),
    has_notes: true,
    is_guarded: true,
    switch_tool: Some("mcp_manager_switch"),
    tab: Some("mcp"),
    menu_rank: Some(3),
    bill: Some(Bill {
        part: "mcp-notes",
        title: ["Server notes", "服务器说明"],
        messages: &["mcp"],
        has_items: true,
        is_allowed_for: false,
    }),
    is_counted: true,
    pack_section: Some("servers"),
    max_name: super::names::MAX_SERVER,
    ..PLAIN
});

pub const MCP_TOOL: KindId = KindId(&KindInfo {
    key: "mcp-tool",
    rank: 20,
    noun: ["MCP tool", "MCP 工具"],
    control: Control::SwitchOrOnDemand,
    owner: Some(MCP),
    is_guarded: true,
    switch_tool: Some("mcp_manager_switch"),
    bill: Some(Bill {
        part: "mcp",
        title: ["MCP tools", "MCP 工具"],
        messages: &[],
        has_items: true,
        is_allowed_for: true,
    }),
    is_counted: true,
    thrift: Some(Thrift::on_demand("tools", ["tool", "tools", "个工具"])),
    tab: Some("mcp"),
    ..PLAIN
});

pub struct Servers;

impl Kind for Servers {
    fn id(&self) -> KindId {
        MCP
    }

    fn taken(&self, name: &str) -> Error {
        saving::taken(name)
    }

    fn unreadable(&self, view: &View) -> Option<Text> {
        let Text { en, zh } = patch::rows(view).err()?.message;
        Some(text!("The servers in patch files are not included. {en}", "未包含补丁文件中的服务器。{zh}"))
    }

    fn names(&self, view: &View) -> Result<Vec<String>> {
        catalog::names(view)
    }

    fn items(&self, view: &View, at: &Resolver) -> Result<Vec<Item>> {
        Ok(in_use(view)?.map(|entry| Item::plain(at, MCP, entry.name.clone(), entry.default_state())).collect())
    }

    fn rows(&self, view: &View, at: &Resolver) -> Result<Vec<Row>> {
        let row = |entry: Entry| {
            let (state, mount) = (entry.decide(at).state, live::mount(view.room, &entry, at));
            let is_down = state != State::Off && mount.is_some_and(|mount| mount.status == Status::Failed);
            Row { is_down, ..Row::new(entry.name, entry.marks.note, state) }
        };
        Ok(in_use(view)?.map(row).collect())
    }

    fn prompts(&self, view: &View, at: &Resolver) -> Result<Vec<Prompt>> {
        let mut prompts = Vec::new();
        for server in known(view, at)?.into_iter().filter(|server| server.decision.state != State::Off) {
            prompts.extend(server.prompts.iter().cloned().map(
                |seen::ServerPrompt { name, description, arguments }| Prompt {
                    name,
                    description,
                    arguments,
                    maker: Some(server.name.clone()),
                    body: String::new(),
                },
            ));
        }
        Ok(prompts)
    }

    fn costs(&self, audience: &Audience) -> Result<Vec<Cost>> {
        Ok(tools::costs(audience)?.servers.clone())
    }

    fn records(&self) -> &'static [&'static str] {
        &catalog::RECORDS
    }

    fn touched(&self, tx: &Tx) -> Result<Vec<(KindId, String)>> {
        Ok(catalog::touched_by(tx).into_iter().map(|name| (MCP, name)).collect())
    }

    fn loosening(&self, before: &View, was: &str, after: &Tx, name: &str) -> Result<Option<Text>> {
        let is_redefined = catalog::is_redefined(before, was, after, name)?;
        Ok(is_redefined.then(|| text!("What server {name} runs changes", "服务器 {name} 的配置将改变")))
    }

    fn rename(&self, tx: &mut Tx, from: &str, to: &str) -> Result<()> {
        managing::give_name(tx, from, &saving::host_name(to)?)
    }

    /// A row goes to the bin by way of the store, so that the bin holds no secret. It is restored into the store.
    fn remove(&self, tx: &mut Tx, name: &str) -> Result<Receipt> {
        managing::relocate(tx, name, Origin::Store)?;
        bin::discard(tx, MCP, name, &catalog::RECORDS, &[])
    }

    /// An undo brings a deleted row back in the same change.
    fn is_taken(&self, tx: &Tx, name: &str) -> Result<bool> {
        Ok(tx.undoes.is_none() && catalog::find(tx, name)?.is_some_and(|entry| entry.origin != Origin::Host))
    }

    fn tidy_up(&self, tx: &mut Tx, purged: &[&str]) -> Result<()> {
        let mut kept: HashSet<_> = catalog::names(tx)?.into_iter().collect();
        // Another server may have the name now.
        purged.iter().filter(|name| !kept.contains(**name)).try_for_each(|name| seen::forget_tools(tx.room, name))?;
        let binned = tx.all::<bin::BinEntry>()?.into_iter().filter(|(_, entry)| entry.kind == MCP.key);
        kept.extend(binned.map(|(_, entry)| entry.name));
        super::client::oauth::keep_only(tx, |name| kept.contains(name))?;
        kernel::store::secrets::sweep(tx, patch::backup_files(&tx.room.home)?)
    }

    fn load(&self, view: &View, name: &str) -> Result<Option<Find>> {
        catalog::find(view, name)?
            .map(|_| Ok(Find::new(MCP, name, Content::of_record(saving::draft(view, name)?))))
            .transpose()
    }

    /// A disabled row is off with no switch saying so.
    fn export(&self, view: &View, _: &Resolver, name: &str, is_snapshot: bool) -> Result<Option<Find>> {
        let find = |draft: Draft| Find {
            state: draft.disabled.then_some(State::Off),
            ..Find::new(MCP, name, Content::of_record(draft))
        };
        Ok(travelling::export(view, name, is_snapshot)?.map(find))
    }

    fn strip_secrets(&self, _: &str, content: &mut Content) -> Vec<Text> {
        let draft = content.record::<Draft>().clone();
        *content =
            Content::of_record(Draft { definition: draft.without_secrets(), secret_answers: Vec::new(), ..draft });
        Vec::new()
    }

    fn portable(&self, home: &Home, project: Option<&Path>, content: &Content) -> Option<(Content, Vec<Text>)> {
        let (draft, notes) = travelling::portable(home, project, content.record());
        Some((Content::of_record(draft), notes))
    }

    fn secret_print(&self, content: &Content) -> String {
        base::text::digest(content.record::<Draft>().definition.texts().join("\0"))[..6].to_owned()
    }

    fn print(&self, _: &str, content: &Content, is_public: bool) -> Result<String> {
        let draft = content.record::<Draft>();
        let json = if is_public {
            serde_json::to_vec(&(&draft.definition, &draft.note))
        } else {
            serde_json::to_vec(&draft.definition.anonymous(&draft.secret_answers))
        };
        Ok(base::text::digest(json?))
    }

    fn summary(&self, _: &str, content: &Content, is_public: bool) -> Summary {
        let draft = content.record::<Draft>();
        // A variable is looked up when the server starts.
        let asks = draft.asks().into_iter().filter(|ask| ask.required || !ask.key.contains('{')).collect();
        Summary { detail: draft.note.clone(), uses: travelling::reach(draft, is_public), asks }
    }

    fn install(&self, tx: &mut Tx, name: &str, content: &Content, how: &Installing) -> Result<Vec<Text>> {
        travelling::install(tx, name, content.record::<Draft>().clone(), how)
    }

    fn pack(&self, content: &Content) -> Result<Value> {
        travelling::pack(content.record::<Draft>().clone())
    }

    fn unpack(&self, name: &str, entry: Value) -> Result<Find> {
        travelling::unpack(name, entry).map(Draft::into_find)
    }
}
