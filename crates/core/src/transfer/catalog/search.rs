//! One search over the built-in list and the catalogues.

use super::sources::{self, Format, Source};
use super::{Entry, Goods, built_in, cache, remote};
use crate::kinds::bundle::BUNDLE;
use crate::kinds::mcp::MCP;
use crate::kinds::skill::SKILL;
use crate::prelude::*;

const USUAL_LIMIT: usize = 50;
/// They are in most entries, or in most ways of asking.
const EMPTY_WORDS: [&str; 12] = ["i", "a", "an", "the", "for", "to", "need", "want", "my", "mcp", "server", "with"];

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum CatalogKind {
    #[serde(alias = "server")]
    Mcp,
    Skill,
    Bundle,
    Scene,
}

impl CatalogKind {
    fn id(self) -> KindId {
        [MCP, SKILL, BUNDLE, SCENE][self as usize]
    }
}

#[derive(Default, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct CatalogSearch {
    /// Without words, the built-in list is all that is shown.
    pub query: String,
    pub kinds: Option<Vec<CatalogKind>>,
    /// URLs of catalogues, and `built-in`. By default, all that are on.
    pub sources: Option<Vec<String>>,
    /// Asks no catalogue, and looks only at what they answered before.
    pub offline: Option<bool>,
    /// For each catalogue. The default is 50.
    pub limit: Option<usize>,
}

#[derive(Serialize, TS)]
pub struct CatalogHit {
    /// The `catalogId` of an import.
    pub id: String,
    #[ts(as = "CatalogKind")]
    pub kind: KindId,
    pub name: String,
    pub description: Text,
    pub source: String,
    pub publisher: String,
    pub version: String,
    pub needs: Vec<Need>,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "CatalogNeed")]
pub struct Need {
    pub what: Text,
    /// Whether this machine has it. `null` for a key or a sign-in.
    pub is_here: Option<bool>,
}

#[derive(Serialize, TS)]
pub struct CatalogResults {
    pub items: Vec<CatalogHit>,
    /// One for each catalogue that failed.
    pub problems: Vec<Text>,
}

pub fn search(
    call: &Call,
    CatalogSearch { query, kinds, sources, offline, limit }: CatalogSearch,
) -> Result<CatalogResults> {
    base::search::check_length(&query)?;
    let (query, limit) = (query.to_lowercase(), limit.unwrap_or(USUAL_LIMIT));
    let mut words: Vec<_> = query.split_whitespace().collect();
    if words.iter().any(|word| !EMPTY_WORDS.contains(word)) {
        words.retain(|word| !EMPTY_WORDS.contains(word));
    }
    let is_wanted = |kind| kinds.as_ref().is_none_or(|kinds| kinds.iter().any(|it| it.id() == kind));
    let has_built_in = sources.as_ref().is_none_or(|urls| urls.iter().any(|url| url == built_in::SOURCE));
    let mut asked = call.read(|view| match &sources {
        None => sources::all(view),
        Some(urls) => {
            urls.iter().filter(|url| *url != built_in::SOURCE).map(|url| sources::require(view, url)).collect()
        }
    })?;
    asked.retain(|source| source.is_on && !words.is_empty() && is_wanted(kind_of(source.format)));

    let room = call.room;
    let answers = std::thread::scope(|scope| {
        let ask = |source| {
            let words = &words;
            scope.spawn(move || from_catalogue(room, source, words, offline == Some(true), limit))
        };
        let threads: Vec<_> = asked.iter().map(ask).collect();
        Vec::from_iter(
            threads.into_iter().map(|thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))),
        )
    });
    let own = built_in::entries().iter().filter(|entry| has_built_in && is_wanted(entry.kind()));
    let own =
        own.map(|entry| (entry.haystack(), entry)).filter(|(text, _)| words.iter().all(|word| text.contains(word)));
    let mut own: Vec<_> = own.map(|(text, entry)| (distance(&text, &words), entry.clone())).collect();
    own.sort_by_key(|(distance, _)| distance.0);
    let (mut entries, mut problems) = (Vec::from_iter(own.into_iter().map(|(_, entry)| entry)), Vec::new());
    for (source, answer) in asked.iter().zip(answers) {
        let (found, failure) = answer.unwrap_or_else(|failure| (Vec::new(), Some(failure)));
        entries.extend(found);
        problems.extend(failure.map(|failure| failure.message.about(&source.url)));
    }
    let mut programs = HashMap::new();
    Ok(CatalogResults {
        items: entries.into_iter().map(|entry| item(&room.home, entry, &mut programs)).collect(),
        problems,
    })
}

fn kind_of(format: Format) -> KindId {
    match format {
        Format::McpRegistry | Format::Modelscope => MCP,
        Format::SkillsSh => SKILL,
        Format::ClaudeMarketplace => BUNDLE,
    }
}

/// For an entry that has every word. Less is better: the words are in its name, and that name is short.
fn distance(haystack: &str, words: &[&str]) -> (usize, usize) {
    let own = base::archive::last_part(haystack.split_once('\n').map_or(haystack, |(name, _)| name));
    (words.iter().filter(|word| !own.contains(*word)).count(), own.len())
}

fn from_catalogue(
    room: &Toolroom,
    source: &Source,
    words: &[&str],
    is_offline: bool,
    limit: usize,
) -> Result<(Vec<Entry>, Option<Error>)> {
    // A marketplace is read whole, whatever is asked.
    let query = if source.format == Format::ClaudeMarketplace { String::new() } else { words.join(" ") };
    let question = format!("{} {query}", source.tag());
    let ((mut ids, is_fresh), mut failure) = (cache::answer(room, &question)?, None);
    if !is_fresh && !is_offline {
        let mut answer = remote::search(room, source, &query);
        let earlier = std::mem::replace(&mut ids, answer.entries.iter().map(|entry| entry.id.clone()).collect());
        cache::keep(room, &answer.entries)?;
        failure = answer.failure;
        if failure.is_none() {
            let now = HashSet::<_>::from_iter(&ids);
            answer.deleted.extend(earlier.into_iter().filter(|id| !now.contains(id)));
            cache::note_answer(room, &question, &ids)?;
        }
        cache::forget(room, &answer.deleted)?;
    }
    let mut ranked = Vec::new();
    cache::scan(room, &source.tag(), words, |id, haystack| ranked.push((distance(haystack, words), id.to_owned())))?;
    if ranked.len() > limit {
        ranked.select_nth_unstable(limit);
        ranked.truncate(limit);
    }
    ranked.sort_unstable();
    // What the catalogue itself found may match in ways that its words do not show.
    let mut seen = HashSet::new();
    let best = ranked
        .into_iter()
        .map(|(_, id)| id)
        .chain(ids.into_iter().filter(|_| !query.is_empty()))
        .filter(|id| seen.insert(id.clone()));
    Ok((best.take(limit).filter_map(|id| cache::get(room, &id).transpose()).collect::<Result<_>>()?, failure))
}

fn item(home: &Home, entry: Entry, programs: &mut HashMap<String, bool>) -> CatalogHit {
    let servers = entry.servers().unwrap_or_default();
    let from_git = matches!(entry.goods, Goods::Skill(_) | Goods::Plugin(..)).then_some("git");
    let commands: BTreeSet<_> =
        servers.iter().map(|it| it.definition.command.as_str()).chain(from_git).filter(|it| !it.is_empty()).collect();
    let program = |command: &str| {
        let is_here = *programs.entry(command.into()).or_insert_with(|| base::process::locate(home, command).is_some());
        let names = [("npx", "Node.js"), ("uvx", "uv"), ("docker", "Docker"), ("dnx", ".NET")];
        Need {
            what: Text::verbatim(names.iter().find(|(it, _)| *it == command).map_or(command, |(_, name)| name)),
            is_here: Some(is_here),
        }
    };
    let values =
        servers.iter().flat_map(|server| server.asks()).filter(|ask| ask.required).map(|ask| Text::verbatim(ask.label));
    let others =
        values.chain(entry.signs_in.then(|| text!("a sign-in", "登录"))).map(|what| Need { what, is_here: None });
    let (needs, kind) = (commands.into_iter().map(program).chain(others).collect(), entry.kind());
    let Entry { id, name, description: [en, zh], source, publisher, version, .. } = entry;
    CatalogHit { id, kind, name, description: Text { en, zh }, source, publisher, version, needs }
}
