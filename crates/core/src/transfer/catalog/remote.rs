//! Asking a catalogue, in each one's own protocol.

use std::sync::mpsc::{self, Receiver};
use std::time::Instant;

use base::archive::{Contents, Remote, is_git_url};
use reqwest::{Client, RequestBuilder};

use super::pinning::Unpinned;
use super::sources::{Format, Source};
use super::{Entry, Goods};
use crate::kinds::mcp::{block_on, first_bytes, http_client};
use crate::prelude::*;
use crate::transfer::import::marketplace;
use crate::transfer::loose::Loose;

/// A little under five seconds, which is all that a search may take.
const PATIENCE: Duration = Duration::from_millis(4200);
const MAX_ANSWER_BYTES: usize = 16 << 20;
const MAX_PAGES: usize = 50;
const ENOUGH: usize = 1000;
const PAGE_SIZE: usize = 100;

/// What came before a failure is kept.
#[derive(Default)]
pub struct Answer {
    pub entries: Vec<Entry>,
    /// The ids of those that the catalogue has withdrawn.
    pub deleted: Vec<String>,
    pub failure: Option<Error>,
}

pub fn search(room: &Toolroom, source: &Source, query: &str) -> Answer {
    let mut answer = Answer::default();
    let outcome = match source.format {
        Format::ClaudeMarketplace => marketplace_soon(room, source).map(|entries| answer.entries = entries),
        Format::McpRegistry => over_http(room, source, async |web| web.registry(query, &mut answer).await),
        Format::Modelscope => over_http(room, source, async |web| web.modelscope(query, &mut answer).await),
        Format::SkillsSh => over_http(room, source, async |web| web.skills(query, &mut answer).await),
    };
    Answer { failure: outcome.err(), ..answer }
}

/// One entry as it is now, with all that installing it takes.
pub fn one(call: &Call, source: &Source, key: &str) -> Result<Option<Entry>> {
    let (id, key) = (format!("{}/{key}", source.tag()), key.replace("%3A", ":"));
    let entries = match source.format {
        Format::Modelscope => {
            let entry = over_http(call.room, source, async |web| web.modelscope_details(&key).await)?;
            return Ok(Some(pinned(call.room, source, entry)));
        }
        Format::ClaudeMarketplace => {
            plugins(source, read_marketplace(&call.room.home, source, &|| call.is_cancelled())?)?
        }
        format => {
            let query = if format == Format::SkillsSh { base::archive::last_part(&key) } else { &key };
            let Answer { entries, failure, .. } = search(call.room, source, query);
            failure.map_or(Ok(entries), Err)?
        }
    };
    Ok(entries.into_iter().find(|entry| entry.id == id))
}

/// If the package's registry does not tell, the entry stays without a version, and its preview says so.
fn pinned(room: &Toolroom, source: &Source, mut entry: Entry) -> Entry {
    if let Goods::Server(server) = &mut entry.goods
        && let Some(package) = Unpinned::of(server)
    {
        let mut registry = source.clone();
        registry.url = package.address(&room.home);
        let answer = over_http(room, &registry, async |web| web.json(web.client.get(&registry.url)).await);
        entry.version = answer.ok().and_then(|answer| package.pin(server, &answer)).unwrap_or_default();
    }
    entry
}

fn slow() -> Error {
    error!(CatalogDown, "It did not answer in time. Search again in a moment.", "它没有及时响应，请稍后再搜索。")
}

fn garbled() -> Error {
    error!(
        CatalogDown,
        "Its answer is not that of a catalogue. Check the address and the format.",
        "它的响应不是目录的格式，请检查地址和格式。"
    )
}

fn over_http<T>(room: &Toolroom, source: &Source, work: impl AsyncFnOnce(Web) -> Result<T>) -> Result<T> {
    let deadline = Instant::now() + PATIENCE;
    block_on(room, async {
        let client = http_client(&room.home, &source.url).build().map_err(unreachable)?;
        tokio::time::timeout_at(deadline.into(), work(Web { client, source })).await.map_err(|_| slow())?
    })
}

fn unreachable(cause: reqwest::Error) -> Error {
    let causes = std::iter::successors(Some(&cause as &dyn std::error::Error), |cause| cause.source());
    let cause = causes.last().map(ToString::to_string).unwrap_or_default();
    error!(CatalogDown, "It could not be reached: {cause}", "无法连接：{cause}")
}

struct Web<'a> {
    client: Client,
    source: &'a Source,
}

fn word<'a>(value: &'a Value, key: &str) -> &'a str {
    value[key].as_str().unwrap_or_default()
}

impl Web<'_> {
    fn url<'a>(&self, path: impl IntoIterator<Item = &'a str>, query: &[(&str, &str)]) -> Result<url::Url> {
        let mut url = url::Url::parse(&self.source.url).map_err(|_| garbled())?;
        url.path_segments_mut().map_err(|()| garbled())?.pop_if_empty().extend(path);
        for (key, value) in query.iter().filter(|(_, value)| !value.is_empty()) {
            url.query_pairs_mut().append_pair(key, value);
        }
        Ok(url)
    }

    async fn json(&self, request: RequestBuilder) -> Result<Value> {
        let response = request.send().await.map_err(unreachable)?;
        match response.status().as_u16() {
            200 => base::text::json::parse(&first_bytes(response, MAX_ANSWER_BYTES).await.map_err(unreachable)?)
                .map_err(|_| garbled()),
            429 => fail!(
                CatalogDown,
                "It limits how often it is asked (HTTP 429). Wait a minute.",
                "它限制了请求频率（HTTP 429），请稍等一分钟。"
            ),
            status => fail!(
                CatalogDown,
                "It answered with HTTP {status}. Try again later.",
                "它返回了 HTTP {status}，请稍后重试。"
            ),
        }
    }

    async fn registry(&self, query: &str, answer: &mut Answer) -> Result<()> {
        // It looks for one piece of text in the names alone.
        let part = query.split_whitespace().max_by_key(|word| word.len()).unwrap_or_default();
        let (mut cursor, limit) = (String::new(), PAGE_SIZE.to_string());
        for _ in 0..MAX_PAGES {
            let url = self.url(
                ["v0.1", "servers"],
                &[("search", part), ("version", "latest"), ("limit", &limit), ("cursor", &cursor)],
            )?;
            let page = self.json(self.client.get(url)).await?;
            for item in page["servers"].as_array().ok_or_else(garbled)? {
                let (listing, meta) =
                    (item.get("server").unwrap_or(item), &item["_meta"]["io.modelcontextprotocol.registry/official"]);
                let name = word(listing, "name");
                let entry = Entry::new(self.source, name, listing, Goods::Listing(listing.clone()));
                match word(meta, "status") {
                    _ if meta["isLatest"] == false || name.is_empty() => {}
                    "deleted" => answer.deleted.push(entry.id),
                    _ => answer.entries.push(entry.by(name.split('/').next().unwrap_or_default())),
                }
            }
            let next = [word(&page["metadata"], "nextCursor"), word(&page["metadata"], "next_cursor")].concat();
            if next.is_empty() || next == cursor || answer.entries.len() >= ENOUGH {
                break;
            }
            cursor = next;
        }
        Ok(())
    }

    async fn modelscope(&self, query: &str, answer: &mut Answer) -> Result<()> {
        // It refuses to go beyond its hundredth result.
        for number in 1..=2 {
            let body = json!({ "filter": {}, "page_number": number, "page_size": PAGE_SIZE / 2, "search": query });
            let page =
                self.json(self.client.put(self.url(["openapi", "v1", "mcp", "servers"], &[])?).json(&body)).await?;
            let listed = page["data"]["mcp_server_list"].as_array().ok_or_else(garbled)?;
            let entry = |it: &Value| Some(self.modelscope_entry(it["id"].as_str()?, it, Goods::Undisclosed));
            answer.entries.extend(listed.iter().filter_map(entry));
            if listed.is_empty()
                || page["data"]["total_count"].as_u64().is_none_or(|total| total as usize <= answer.entries.len())
            {
                break;
            }
        }
        Ok(())
    }

    fn modelscope_entry(&self, id: &str, said: &Value, goods: Goods) -> Entry {
        let entry = Entry::new(self.source, id, said, goods).by(id.split('/').next().unwrap_or_default());
        Entry { words: one_line(id, 120), ..entry }
    }

    async fn modelscope_details(&self, id: &str) -> Result<Entry> {
        let url = self.url(["openapi", "v1", "mcp", "servers"].into_iter().chain(id.split('/')), &[])?;
        let said = &self.json(self.client.get(url)).await?["data"];
        let servers = said["server_config"].list().iter().flat_map(|it| it["mcpServers"].pairs());
        let is_safe = |entry: &&Value| {
            let args = Vec::from_iter(entry["args"].list().iter().filter_map(Value::as_str));
            let is_launcher =
                ["npx", "uvx", "docker"].contains(&word(entry, "command")) && !crate::kinds::mcp::calls_a_shell(&args);
            is_launcher || (entry["command"].is_null() && entry["url"].is_string())
        };
        let Some(entry) = servers.map(|(_, entry)| entry).find(is_safe) else {
            fail!(
                CatalogMissing,
                "Its catalogue gives no npx, uvx or docker command for it, and no address.",
                "目录没有给出它的 npx、uvx 或 docker 命令，也没有地址。"
            );
        };
        let fields =
            ["command", "args", "env", "url", "headers", "type"].map(|key| (key.to_owned(), entry[key].clone()));
        // Its `${KEY}` stands for the user's own value, not for a variable of this machine.
        let mut entry: Value = serde_json::from_str(&json!(Map::from_iter(fields)).to_string().replace('$', ""))?;
        for name in said["env_schema"]["required"].texts() {
            if entry["env"].is_null() || entry["env"].is_object() {
                entry["env"][name] = format!("${{input:{}}}", name.replace(['{', '}'], "")).into();
            }
        }
        crate::kinds::mcp::Draft::from_json(base::archive::last_part(id), &entry)?.self_contained()?;
        Ok(self.modelscope_entry(id, said, Goods::Server(entry)))
    }

    async fn skills(&self, query: &str, answer: &mut Answer) -> Result<()> {
        let page = self.json(self.client.get(self.url(["api", "search"], &[("q", query), ("limit", "50")])?)).await?;
        for skill in page["skills"].as_array().ok_or_else(garbled)? {
            let (origin, name) = (word(skill, "source"), word(skill, "name"));
            let goods = repository(self.source, origin).filter(|_| !name.is_empty()).map(Goods::Skill);
            answer.entries.extend(
                goods.map(|goods| Entry::new(self.source, &format!("{origin}/{name}"), skill, goods).by(origin)),
            );
        }
        Ok(())
    }
}

/// `owner/repo` on GitHub, or a git URL. Only a catalogue on this machine can name a repository on it.
fn repository(source: &Source, named: &str) -> Option<Remote> {
    let is_short =
        named.split('/').count() == 2 && named.chars().all(|c| c.is_ascii_alphanumeric() || "/._-".contains(c));
    let is_local =
        ["file://", "http://127.0.0.1:", "http://localhost:"].iter().any(|start| source.url.starts_with(start));
    if is_short {
        return Remote::parse(&format!("https://github.com/{named}")).ok();
    }
    let is_allowed = is_git_url(named) && (is_local || !named.trim().starts_with("file:"));
    Remote::parse(named).ok().filter(|_| is_allowed)
}

fn read_marketplace(env: &base::Env, source: &Source, is_cancelled: &dyn Fn() -> bool) -> Result<Contents> {
    let remote = Remote::parse(&source.url)?;
    let folder = base::archive::resolve(&remote.folder, ".claude-plugin").unwrap_or_default();
    Remote { folder, ..remote }.read(env, None, is_cancelled)
}

/// The clones that a search gave up waiting for. The next one picks them up.
#[derive(Default)]
struct Cloning(Mutex<HashMap<String, Receiver<Result<Contents>>>>);

fn marketplace_soon(room: &Toolroom, source: &Source) -> Result<Vec<Entry>> {
    let cloning = room.shared::<Cloning>();
    let earlier = cloning.0.lock().remove(&source.url);
    let clone = earlier.unwrap_or_else(|| {
        let ((sender, clone), env, source) =
            (mpsc::channel(), base::Env::new(room.home.variables().clone()), source.clone());
        std::thread::spawn(move || sender.send(read_marketplace(&env, &source, &|| false)).is_ok());
        clone
    });
    match clone.recv_timeout(PATIENCE) {
        Ok(contents) => plugins(source, contents?),
        Err(_) => {
            cloning.0.lock().insert(source.url.clone(), clone);
            Err(slow())
        }
    }
}

fn plugins(source: &Source, contents: Contents) -> Result<Vec<Entry>> {
    let file = contents.files.iter().find(|file| file.path == "marketplace.json").ok_or_else(garbled)?;
    let (market, own) = (marketplace::parse_json(&file.bytes).map_err(|_| garbled())?, Remote::parse(&source.url)?);
    let entry = |said: &Value| {
        let remote = match (marketplace::local_folder(&market, said), &said["source"]) {
            (Some(folder), _) => Remote { folder: base::archive::resolve(&own.folder, &folder)?, ..own.clone() },
            (None, place) => Remote {
                branch: ["sha", "ref"].iter().find_map(|key| place[key].as_str()).map(String::from),
                folder: base::archive::resolve("", word(place, "path"))?,
                ..repository(source, place["repo"].as_str().or(place["url"].as_str())?)?
            },
        };
        let publisher = said["author"]["name"].as_str().unwrap_or(word(&market["owner"], "name"));
        Some(Entry::new(source, said["name"].as_str()?, said, Goods::Plugin(remote, said.clone())).by(publisher))
    };
    Ok(market["plugins"].as_array().ok_or_else(garbled)?.iter().filter_map(entry).collect())
}
