//! The skills that the host and its plugins provide. The shim reports them, and they are remembered across restarts
//! so that a pin or the command line knows them before any conversation has run.

use super::header::{Header, is_kebab};
use super::scan::{Listing, Place, Skill};
use super::source::{HOST, PLUGINS};
use crate::prelude::*;

const SCHEMA: &str = "CREATE TABLE IF NOT EXISTS provided_skills (preset TEXT PRIMARY KEY, skills TEXT NOT NULL)";

#[derive(Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct ProvidedSkill {
    name: String,
    description: String,
    when_to_use: Option<String>,
    source: String,
    provider: String,
    model_invocable: bool,
    user_invocable: bool,
}

/// By agent preset. Those that every preset has are under the empty name.
type ByPreset = BTreeMap<String, Vec<ProvidedSkill>>;

#[derive(Default)]
struct Provided(Mutex<Option<ByPreset>>);

/// The names that each live conversation was last seen to have.
#[derive(Default)]
struct LiveLists(Mutex<BTreeMap<String, HashSet<String>>>);

fn with_known<T>(room: &Toolroom, work: impl FnOnce(&mut ByPreset) -> T) -> T {
    let remembered = || {
        room.cache(SCHEMA, |sql| {
            let mut query = sql.prepare("SELECT preset, skills FROM provided_skills")?;
            let rows = query.query_map([], |row| Ok((row.get(0)?, row.get::<_, String>(1)?)))?.flatten();
            Ok(rows.filter_map(|(preset, json)| Some((preset, serde_json::from_str(&json).ok()?))).collect())
        })
    };
    // Without the cache they are simply learnt again.
    work(room.shared::<Provided>().0.lock().get_or_insert_with(|| remembered().unwrap_or_default()))
}

pub fn listing(room: &Toolroom, source: &str) -> Arc<Listing> {
    let source_of = |skill: &ProvidedSkill| {
        if skill.source == "bundled" || skill.provider == "filesystem" { HOST } else { PLUGINS }
    };
    let mut by_name = BTreeMap::new();
    with_known(room, |known| {
        for (preset, skills) in known {
            for skill in skills.iter().filter(|skill| source_of(skill) == source) {
                by_name
                    .entry(skill.name.clone())
                    .or_insert_with(|| Arc::new(skill.clone().into_skill(preset.is_empty())));
            }
        }
    });
    Arc::new(Listing::new(by_name.into_values().collect(), Vec::new()))
}

impl ProvidedSkill {
    fn into_skill(self, is_global: bool) -> Skill {
        let Self { name, description, when_to_use, provider, model_invocable, user_invocable, .. } = self;
        let header = Header {
            declared: name.clone(),
            name,
            description,
            when_to_use,
            model_invocable,
            user_invocable,
            ..Header::default()
        };
        Skill::new(header, Place::Provided { provider, is_global })
    }
}

#[derive(Deserialize, TS)]
#[ts(optional_fields)]
pub struct ProvidedReport {
    /// Left out for those that every preset has.
    preset: Option<String>,
    /// The conversation whose list it is. A plugin may give a skill to that one alone.
    session: Option<String>,
    skills: Vec<ProvidedSkill>,
    /// The names that Toolroom's own answer covered in that list, of which it says nothing.
    covered: HashSet<String>,
    /// No provider failed, so what is missing is really gone.
    complete: bool,
}

/// Returns whether it was news.
pub fn report(call: &Call, report: ProvidedReport) -> Result<bool> {
    let ProvidedReport { preset, session, mut skills, covered, complete } = report;
    let preset = preset.unwrap_or_default();
    let lists = call.room.shared::<LiveLists>();
    let mut lists = lists.0.lock();
    lists.retain(|session, _| kernel::audience::is_live(call.room, session));
    if let Some(session) = session {
        let seen = skills.iter().map(|skill| skill.name.clone());
        let earlier = lists.remove(&session).unwrap_or_default().into_iter().filter(|name| covered.contains(name));
        lists.insert(session, seen.chain(earlier).collect());
    }
    let is_kept = |name: &String| !complete || covered.contains(name) || lists.values().any(|list| list.contains(name));
    let news = with_known(call.room, |known| {
        let everywhere = known.get("").filter(|_| !preset.is_empty());
        skills.retain(|skill| is_kebab(&skill.name) && everywhere.is_none_or(|all| !all.contains(skill)));
        let old = known.entry(preset.clone()).or_default();
        skills.extend(old.iter().filter(|skill| is_kept(&skill.name)).cloned());
        skills.sort_by(|a, b| a.name.cmp(&b.name));
        skills.dedup_by(|a, b| a.name == b.name);
        std::mem::replace(old, skills.clone()) != skills
    });
    if news {
        kernel::audience::touch(call.room);
        let json = serde_json::to_string(&skills)?;
        let store = |sql: &mut rusqlite::Connection| {
            Ok(sql.execute("REPLACE INTO provided_skills VALUES (?1, ?2)", [&preset, &json])?)
        };
        // A full disk costs only the memory of them.
        let _ = call.room.cache(SCHEMA, store);
    }
    Ok(news)
}

kernel::tasks! {
    SurveySkills "skills.survey" {} -> ();
    /// The text of a skill that only its provider can read.
    ReadSkill "skills.read" { name: String, is_global: bool } -> Option<String>;
}
