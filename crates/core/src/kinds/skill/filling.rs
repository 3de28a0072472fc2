//! The variables and arguments that skills written for other agents expect to have filled in.

use regex::{Captures, Regex};

use super::header::{body_of, parse};
use super::{SKILL, Skills};
use crate::prelude::*;

static VARIABLE: Lazy<Regex> = Lazy::new(|| {
    let names = r"ARGUMENTS\[[0-9]\]|[A-Z][A-Z0-9_]*|[0-9]";
    Regex::new(&format!(r"\$\{{({names})\}}|\$({names})([.,]?[0-9])?")).expect("a valid pattern")
});

/// Whether the host, which fills in nothing, would get the text wrong.
pub fn is_needed(text: &str) -> bool {
    ["ARGUMENTS", "CLAUDE_SKILL_DIR", "!`", "\nargument-hint:"]
        .iter()
        .any(|mark| memchr::memmem::find(text.as_bytes(), mark.as_bytes()).is_some())
}

#[derive(Deserialize, TS)]
#[ts(optional_fields)]
pub struct SkillLoad {
    name: String,
    file: PathBuf,
    /// The user's message, if it invoked the skill as `/name`.
    said: Option<String>,
}

#[derive(Serialize, TS)]
pub struct LoadedSkill {
    content: String,
    /// Where its other files are.
    folder: PathBuf,
}

pub fn load(view: &View, SkillLoad { name, file, said }: SkillLoad) -> Result<Option<LoadedSkill>> {
    let Some(bytes) = file.is_file().then(|| super::detail::read_file(&file)).transpose()? else { return Ok(None) };
    let (home, mut values) = (&view.room.home, HashMap::<String, String>::new());
    let mut folder = file.parent().unwrap_or(&file).to_owned();
    if let Some(member) =
        kernel::layers::Tie::of(view, SKILL, &name)?.member.filter(|_| file.starts_with(Skills.dir(home)))
    {
        folder = member
            .folder
            .split('/')
            .filter(|part| *part != "..")
            .fold(crate::agents::bundle_root(home, &member), |path, part| path.join(part));
        values.extend(crate::agents::bundle_variables(home, &member).map(|(name, path)| (name.into(), path)));
    }
    values.insert("CLAUDE_SKILL_DIR".into(), folder.to_string_lossy().into());

    let (header, body) = (parse(&bytes), body_of(&bytes));
    // The user's words must not close the frame that the host puts around a skill.
    let said = said.map(|said| kernel::audience::defuse(&said).replace("</skill_", "&lt;/skill_"));
    let given = said.as_deref().map(|said| arguments_in(said, &name));
    values.insert("ARGUMENTS".into(), given.unwrap_or("(what the user asked for)").into());
    let words = given.map(words).unwrap_or_default();
    // In an ordinary skill, `$1` is more often part of a script.
    let is_command = header.raw(&["argument-hint", "disable-model-invocation"]).next().is_some();
    let first = usize::from(!VARIABLE.captures_iter(&body).any(|found| &found[0] == "$0"));
    for (at, word) in words.iter().enumerate() {
        values.insert(format!("ARGUMENTS[{at}]"), word.clone());
        if is_command {
            values.insert((at + first).to_string(), word.clone());
            word.split_once('=').map(|(key, value)| values.entry(key.to_owned()).or_insert(value.to_owned()));
        }
    }
    let fill = |found: &Captures| {
        let name = found.get(1).or(found.get(2)).map_or("", |name| name.as_str());
        let is_missing = given.is_some() && name.starts_with("ARGUMENTS[");
        let value =
            values.get(name).map(String::as_str).or(is_missing.then_some("")).filter(|_| found.get(3).is_none());
        value.unwrap_or(&found[0]).to_owned()
    };
    let mut content = VARIABLE.replace_all(&body, fill).into_owned();
    if body.match_indices("!`").any(|(at, _)| body[..at].chars().next_back().is_none_or(char::is_whitespace)) {
        content += "\n\nThe commands written as !`…` have not been run. Run them yourself if you need their output.";
    }
    Ok(Some(LoadedSkill { content, folder }))
}

/// What follows `/name`.
fn arguments_in<'a>(said: &'a str, name: &str) -> &'a str {
    let gesture = format!("/{name}");
    let stands_alone = |at: &usize| {
        let sides = [said[..*at].chars().next_back(), said[at + gesture.len()..].chars().next()];
        sides.into_iter().flatten().all(char::is_whitespace)
    };
    said.match_indices(&gesture).map(|(at, _)| at).find(stands_alone).map_or("", |at| said[at + gesture.len()..].trim())
}

/// Double quotes hold words together. Backslashes and apostrophes are text.
fn words(arguments: &str) -> Vec<String> {
    static WORD: Lazy<Regex> = Lazy::new(|| Regex::new(r#"(?:"[^"]*"|“[^”]*”|\S)+"#).expect("a valid pattern"));
    WORD.find_iter(arguments).take(10).map(|word| word.as_str().replace(['"', '“', '”'], "")).collect()
}
