//! Every server by name, wherever it is defined: in the store, in a patch file or in a bundle.

use base::text::digest;
use kernel::store::secrets::Vault;

use super::patch::{self, Level};
use super::split::Secret;
use super::{CLIENT, Definition, MCP, live, placeholder, row_config};
use crate::prelude::*;

/// A server in the store.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Server {
    /// With a mask for each secret.
    pub shown: Definition,
    /// The id of each mask's value, in order.
    pub secrets: Vec<String>,
    pub variables: Vec<String>,
}

impl Record for Server {
    const KIND: &str = "mcp";
}

/// What Toolroom keeps about a server of any origin.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Marks {
    pub note: String,
    pub archived: bool,
    /// The name as it was given, if it had to be repaired.
    pub title: String,
    /// Somebody else wrote its command or URL.
    pub imported: bool,
    /// In a home of the first release: it was added after the upgrade.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_recent: bool,
    /// Changes with the files of its bundle, which hold the code that it runs.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub code: String,
}

impl Record for Marks {
    const KIND: &str = "mcp-marks";
}

impl Marks {
    pub fn update(tx: &mut Tx, name: &str, change: impl FnOnce(&mut Self)) -> Result<()> {
        let mut marks = tx.get::<Self>(name)?.unwrap_or_default();
        change(&mut marks);
        if marks == Self::default() { tx.delete::<Self>(name) } else { tx.put(name, &marks) }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
#[ts(rename = "ServerOrigin")]
pub enum Origin {
    Store,
    Home,
    Profile,
    Bundle,
    /// The host's own MCP manager runs it, or another plugin does.
    Host,
    /// A patch file cannot be read, so the host keeps the row that it last loaded, from there or from a plugin.
    Unread,
}

impl Origin {
    /// Its definition is out of our reach.
    pub fn is_read_only(self) -> bool {
        matches!(self, Self::Bundle | Self::Host | Self::Unread)
    }
}

impl From<Level> for Origin {
    fn from(level: Level) -> Self {
        if level == Level::Home { Self::Home } else { Self::Profile }
    }
}

pub enum Source {
    Stored(Vec<String>),
    Row { id: String, config: Value, disabled: bool },
}

pub struct Entry {
    pub name: String,
    pub origin: Origin,
    pub shown: Definition,
    pub variables: Vec<String>,
    pub source: Source,
    pub marks: Marks,
    /// Another definition has the same name, and lies unused behind this one.
    pub has_twin: bool,
    /// Its row was renamed, and the host still runs it under this name.
    former_name: Option<String>,
}

impl Entry {
    fn new(name: String, origin: Origin, shown: Definition, variables: Vec<String>, source: Source) -> Self {
        Self { name, origin, shown, variables, source, marks: Marks::default(), has_twin: false, former_name: None }
    }

    fn stored(name: String, Server { shown, secrets, variables }: Server) -> Self {
        Self::new(name, Origin::Store, shown, variables, Source::Stored(secrets))
    }

    fn row(name: String, origin: Origin, id: String, config: Value, disabled: bool) -> Self {
        let definition = row_config::read(&config);
        Self::new(name, origin, definition.split().0, definition.variables(), Source::Row { id, config, disabled })
    }

    /// The name in its tools' names.
    pub fn running_name(&self) -> &str {
        self.former_name.as_deref().unwrap_or(&self.name)
    }

    /// Fails for a server of which only the tools are known.
    pub fn require_definition(&self) -> Result<()> {
        let name = &self.name;
        if self.origin == Origin::Host {
            fail!(
                McpHosted,
                "DSH or another plugin runs \"{name}\" and keeps its settings. Here it can only be switched.",
                "“{name}”由 DSH 或其他插件运行并保管其配置，在这里只能开关。"
            );
        }
        Ok(())
    }

    pub fn require_writable(&self, view: &View) -> Result<()> {
        let name = &self.name;
        if self.origin == Origin::Unread {
            patch::rows(view)?;
        }
        if self.origin.is_read_only() {
            fail!(
                McpReadOnly,
                "\"{name}\" comes from DSH or one of its plugins, so it cannot be changed here. You can still switch it and its tools.",
                "“{name}”来自 DSH 或其插件，不能在这里修改。仍然可以开关它和它的工具。"
            );
        }
        Ok(())
    }

    /// The host runs it, whether or not anybody wants it.
    pub fn is_hosted(&self) -> bool {
        matches!(self.source, Source::Row { disabled: false, .. })
    }

    /// Whether its destructive tools ask by default. Those that the user had before there was any asking do not.
    pub fn is_cautious(&self, view: &View) -> Result<bool> {
        Ok(self.marks.is_recent || !view.is_from_first_release()?)
    }

    pub fn default_state(&self) -> State {
        if matches!(self.source, Source::Row { disabled: true, .. }) { State::Off } else { State::On }
    }

    pub fn decide(&self, resolver: &Resolver) -> Decision {
        let decision = resolver.decide(MCP, &self.name, self.default_state());
        if !self.marks.archived {
            return decision;
        }
        let (reason, decided_in) = (kernel::layers::Reason::Block, Some(LayerId::Global));
        Decision { state: State::Off, reason, decided_in, by_scene: None, ..decision }
    }

    /// The folder whose own process serves the resolver's layer, if the server runs once per workspace.
    pub fn workspace(&self, resolver: &Resolver) -> Option<String> {
        let is_per_workspace = self.variables.iter().any(|name| name == placeholder::WORKSPACE);
        resolver.folder.as_ref().filter(|_| is_per_workspace).map(|folder| folder.to_string_lossy().into_owned())
    }

    /// Changes with the definition, and the process with it.
    pub fn version(&self) -> String {
        match &self.source {
            Source::Stored(secrets) => digest(json!([self.shown, secrets, self.marks.code]).to_string()),
            Source::Row { config, .. } => digest(config.to_string()),
        }
    }

    pub fn secrets(&self, view: &View) -> Result<Vec<Secret>> {
        match &self.source {
            Source::Stored(ids) if ids.is_empty() => Ok(Vec::new()),
            Source::Stored(ids) => {
                let vault = Vault::open(&view.room.home)?;
                let secret = |(label, id): (String, &String)| Ok(Secret { label, value: vault.get(id)?.to_owned() });
                self.shown.labels().into_iter().zip(ids).map(secret).collect()
            }
            Source::Row { config, .. } => Ok(row_config::read(config).split().1),
        }
    }

    pub fn secret_values(&self, view: &View) -> Result<Vec<String>> {
        Ok(self.secrets(view)?.into_iter().map(|secret| secret.value).collect())
    }

    /// The values that are secret only because they were given as one: nothing in their place says so.
    pub fn unmarked_secrets(&self, view: &View) -> Result<Vec<String>> {
        let mut values = self.secret_values(view)?;
        for evident in self.definition(view)?.split().1 {
            values.iter().position(|value| *value == evident.value).map(|at| values.remove(at));
        }
        Ok(values)
    }

    /// With its secrets in clear.
    pub fn definition(&self, view: &View) -> Result<Definition> {
        Ok(self.shown.fill(self.secret_values(view)?).keeping_masks_of(&self.shown))
    }
}

/// In name order. Of two with one name, a row that the host runs comes first, then the store, then a disabled row.
pub fn all(view: &View) -> Result<Vec<Entry>> {
    let mut marks: BTreeMap<_, _> = view.all::<Marks>()?.into_iter().collect();
    let stored = view.all::<Server>()?.into_iter().map(|(name, server)| Entry::stored(name, server));
    let mut entries = choose(stored.chain(rows(view, |_| true)));
    entries.iter_mut().for_each(|entry| entry.marks = marks.remove(&entry.name).unwrap_or_default());
    Ok(entries)
}

pub fn find(view: &View, name: &str) -> Result<Option<Entry>> {
    let stored = view.get::<Server>(name)?.map(|server| Entry::stored(name.to_owned(), server));
    let marks = view.get::<Marks>(name)?.unwrap_or_default();
    Ok(choose(stored.into_iter().chain(rows(view, |other| other == name))).pop().map(|entry| Entry { marks, ..entry }))
}

pub fn get(view: &View, name: &str) -> Result<Entry> {
    find(view, name)?.ok_or_else(|| error!(McpMissing, "There is no server \"{name}\".", "没有名为“{name}”的服务器。"))
}

fn choose(candidates: impl Iterator<Item = Entry>) -> Vec<Entry> {
    let mut chosen = BTreeMap::<String, Entry>::new();
    for entry in candidates {
        let entry = match chosen.remove(&entry.name) {
            Some(earlier) => Entry { has_twin: true, ..if entry.is_hosted() { entry } else { earlier } },
            None => entry,
        };
        chosen.insert(entry.name.clone(), entry);
    }
    chosen.into_values().collect()
}

fn rows(view: &View, is_wanted: impl Fn(&str) -> bool) -> Vec<Entry> {
    let (written, unwritten) = patch::rows(view).map_or((Vec::new(), Origin::Unread), |rows| (rows, Origin::Bundle));
    let mut loaded = live::host_rows(view.room);
    let mut entries = Vec::new();
    for row in written.into_iter().filter(|row| row.package == CLIENT) {
        let name = row.config["serverName"].as_str().map(str::to_owned);
        let is_it =
            |live: &live::HostRow| live.id == row.id || (row.id.starts_with('#') && Some(&live.name) == name.as_ref());
        let live = loaded.iter().position(is_it).map(|index| loaded.remove(index));
        let disabled = live.as_ref().map_or(row.disabled, |live| live.disabled);
        let running = live.map(|live| live.name);
        if let Some(name) = name.or(running.clone()).filter(|name| is_wanted(name)) {
            let former_name = running.filter(|running| *running != name && !disabled);
            entries.push(Entry { former_name, ..Entry::row(name, row.level.into(), row.id, row.config, disabled) });
        }
    }
    entries.extend(loaded.into_iter().filter(|live| is_wanted(&live.name)).map(|live| {
        let origin = if live.config.is_null() { Origin::Host } else { unwritten };
        Entry::row(live.name, origin, live.id, live.config, live.disabled)
    }));
    entries
}

/// Whether a server that both views have would start otherwise in the second.
pub fn is_redefined(before: &View, was: &str, after: &View, name: &str) -> Result<bool> {
    let Some((old, new)) = find(before, was)?.zip(find(after, name)?) else { return Ok(false) };
    let nameless =
        |config: &Value| config.as_object().cloned().map(|mut fields| (fields.remove("serverName"), fields).1);
    Ok(match (&old.source, &new.source) {
        (Source::Row { config: then, .. }, Source::Row { config: now, .. }) => nameless(then) != nameless(now),
        (Source::Stored(_), Source::Stored(_)) => old.version() != new.version(),
        _ => old.shown != new.shown,
    })
}

pub const RECORDS: [&str; 2] = [Server::KIND, Marks::KIND];

/// The servers whose definition, note, place in the archive or row a change touches. A lock must know of them.
pub fn touched_by(tx: &Tx) -> Vec<String> {
    let marked =
        tx.changed_records().filter(|change| RECORDS.contains(&&*change.kind)).map(|change| change.key.clone());
    let mut names: Vec<_> = marked.collect();
    if tx.changed_files().any(|change| change.path.ends_with(patch::FILE)) {
        let [before, after] = [tx.before(patch::rows), patch::rows(tx)].map(|rows| {
            let servers = rows.into_iter().flatten().filter(|row| row.package == CLIENT);
            servers.map(|row| (row.config, row.disabled)).collect::<Vec<_>>()
        });
        let changed = before.iter().chain(&after).filter(|row| !(before.contains(row) && after.contains(row)));
        names.extend(changed.filter_map(|(config, _)| config["serverName"].as_str().map(str::to_owned)));
    }
    names
}

pub fn names(view: &View) -> Result<Vec<String>> {
    Ok(all(view)?.into_iter().map(|entry| entry.name).collect())
}

pub fn origin(view: &View, name: &str) -> Result<Origin> {
    Ok(get(view, name)?.origin)
}

/// Has a running server started afresh, as the files that it runs from have changed.
pub fn note_new_code(tx: &mut Tx, name: &str, print: &str) -> Result<()> {
    Marks::update(tx, name, |marks| marks.code = print.to_owned())
}
