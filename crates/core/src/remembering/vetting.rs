//! What a review's answer must get past before the user sees any of it.

use base::search::rank::{terms_of, words};
use regex::Regex;

use crate::kinds::mcp::secrets_in;
use crate::kinds::memory::{Memory, Searchable};
use crate::prelude::*;

const MOST: usize = 3;
const MAX_TEXT_CHARS: usize = 400;
const NAME_CHARS: usize = 40;
/// In bytes, so about two English words or three Chinese characters.
const LEAST_QUOTE: usize = 8;
/// Two notes that share this much of their terms say the same.
const SAME: f32 = 0.8;

#[derive(Clone, Deserialize)]
pub struct Draft {
    #[serde(default)]
    pub name: String,
    pub text: String,
    pub quote: String,
    #[serde(default)]
    pub replaces: Option<String>,
}

impl Draft {
    /// Models like to put words or a code fence around the array. An element of another shape costs only itself.
    pub fn parse(answer: &str) -> Option<Vec<Self>> {
        let elements: Vec<Value> = serde_json::from_str(answer.get(answer.find('[')?..=answer.rfind(']')?)?).ok()?;
        Some(elements.into_iter().filter_map(|element| serde_json::from_value(element).ok()).collect())
    }
}

pub struct Evidence<'a> {
    room: &'a Toolroom,
    said: Vec<String>,
    /// The terms that tools returned and that the user never wrote.
    foreign: HashSet<String>,
    tool_output: String,
    memories: &'a Searchable,
    /// What has been proposed for this project before, whether it waits or was rejected.
    proposed: Vec<String>,
}

fn plain(text: &str) -> String {
    text.to_lowercase().split_whitespace().collect::<Vec<_>>().join(" ")
}

fn terms(text: &str) -> HashSet<String> {
    terms_of(text).into_iter().collect()
}

fn likeness(a: &HashSet<String>, b: &HashSet<String>) -> f32 {
    a.intersection(b).count() as f32 / a.union(b).count().max(1) as f32
}

impl<'a> Evidence<'a> {
    pub fn new(
        room: &'a Toolroom,
        said: &[String],
        tool_output: &str,
        memories: &'a Searchable,
        proposed: Vec<String>,
    ) -> Self {
        let own: HashSet<_> = words(&said.join("\n")).into_iter().collect();
        let foreign = words(tool_output).into_iter().filter(|word| !own.contains(word)).collect();
        Self {
            room,
            said: said.iter().map(|text| plain(text)).collect(),
            foreign,
            tool_output: plain(tool_output),
            memories,
            proposed,
        }
    }

    /// The drafts that pass, tidied. `shown` are the notes that the model saw.
    pub fn admit(&mut self, drafts: Vec<Draft>, shown: &[&Arc<Memory>]) -> Vec<Draft> {
        let mut admitted = Vec::new();
        for Draft { name, text, quote, replaces } in drafts.into_iter().take(4 * MOST) {
            let (text, quote) = (text.split_whitespace().collect::<Vec<_>>().join(" "), quote.trim().to_owned());
            let replaces = replaces.filter(|id| shown.iter().any(|note| note.id == *id));
            let is_sound = (1..=MAX_TEXT_CHARS).contains(&text.chars().count()) && !text.contains(char::is_control);
            if is_sound
                && admitted.len() < MOST
                && self.is_the_users(&text, &quote)
                && !self.has_secret(&[&*name, &text, &quote].join("\n"))
                && self.is_new(&text, replaces.as_deref())
            {
                self.proposed.push(text.clone());
                admitted.push(Draft { name: name_for(&name, &text), text, quote, replaces });
            }
        }
        admitted
    }

    /// The quote is the user's and no tool's, and the note is about it rather than about what a tool returned.
    fn is_the_users(&self, text: &str, quote: &str) -> bool {
        let (quote, own) = (plain(quote), words(text));
        let is_quoted = quote.len() >= LEAST_QUOTE && self.said.iter().any(|said| said.contains(&quote));
        let from_tools = own.iter().filter(|word| self.foreign.contains(*word)).count();
        is_quoted
            && !self.tool_output.contains(&quote)
            && !terms(text).is_disjoint(&terms(&quote))
            && 3 * from_tools <= own.len()
    }

    fn has_secret(&self, text: &str) -> bool {
        static STATED: Lazy<Regex> = Lazy::new(|| {
            let names = "password|passwd|passphrase|passcode|secret|token|key|密码|口令|密钥|令牌";
            Regex::new(&format!(r"(?i)(?:{names})\W{{0,2}}(?:is|:|=|：|是|为)\W{{0,2}}[!-~]*[0-9!@#%^&*][!-~]*|(?:password|passphrase|密码|口令)\W{{0,2}}(?:is|:|=|：|是|为)\W{{0,2}}[!-~]{{6}}")).expect("a fixed pattern")
        });
        STATED.is_match(text)
            || !secrets_in(text).is_empty()
            || self.room.scrubbed(text).matches("***").count() > text.matches("***").count()
    }

    /// A replacement is bound to be much like the note that it corrects.
    fn is_new(&self, text: &str, replaces: Option<&str>) -> bool {
        let own = terms(text);
        let says_it = |memory: &Arc<Memory>| match replaces == Some(&memory.id) {
            true => terms(&memory.text()) == own,
            false => memory
                .text()
                .split_inclusive(['\n', '。'])
                .flat_map(|line| line.split(". "))
                .any(|sentence| likeness(&terms(sentence), &own) >= SAME),
        };
        let mut nearest = self.memories.index.best(text).map(|hit| &self.memories.memories[hit.document]);
        !nearest.any(says_it) && self.proposed.iter().all(|other| likeness(&terms(other), &own) < SAME)
    }
}

/// One that any file system takes.
fn name_for(title: &str, text: &str) -> String {
    let slug = |text: &str| {
        let parts: Vec<_> = text.split(|c: char| !c.is_alphanumeric()).filter(|part| !part.is_empty()).collect();
        parts.join("-").to_lowercase().chars().take(NAME_CHARS).collect::<String>().trim_end_matches('-').to_owned()
    };
    [title, text]
        .map(slug)
        .into_iter()
        .find(|name| base::text::name::check(name).is_ok())
        .unwrap_or_else(|| "note".into())
}
