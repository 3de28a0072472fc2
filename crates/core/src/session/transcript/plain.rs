//! Transcripts for people to read: Cursor's Markdown export, and any text that names its speakers.

use base::text::without_colours;
use once_cell::sync::Lazy;
use regex::Regex;

use super::{Skipped, Survey, TranscriptFormat, cursor};
use crate::session::fences::fenced;
use crate::session::message::{Message, Part, Speaker};

/// A document that names its first speaker any later only quotes a conversation.
const MAX_LINES_OF_PREAMBLE: usize = 4;

static SPEAKER: Lazy<Regex> = Lazy::new(|| {
    let user = "user|human|you|me|用户|用戶|我";
    let assistant = "assistant|ai|claude|chatgpt|deepseek|gemini|codex|cursor|助手|助理";
    let name = format!("(?:(?<user>{user})|{assistant})");
    let ending = r"(?: \([^()]*·[^()]*\))?(?:\*\*)?[ \t]*(?:(?<colon>[:：])(?:\*\*)?|$)";
    Regex::new(&format!(r"(?i)^(?<lead>#{{1,4}}[ \t]+|\*\*|){name}{ending}")).expect("a fixed pattern")
});

/// A line that says who speaks next.
struct Cue<'a> {
    role: Speaker,
    /// The lines that the cue takes up.
    lines: std::ops::Range<usize>,
    /// The Markdown before the name.
    lead: &'a str,
    /// What follows on the same line.
    rest: &'a str,
}

pub fn survey(text: &str) -> Option<(TranscriptFormat, Survey, Skipped)> {
    let text = without_colours(text);
    let lines: Vec<&str> = text.split(['\n', '\r']).collect();
    let opening: Vec<&str> = lines.iter().map(|line| line.trim()).filter(|line| !line.is_empty()).take(3).collect();
    let is_cursor = opening.iter().any(|line| line.starts_with("_Exported on") && line.contains("from Cursor"));
    let outside = fenced(&lines).into_iter().enumerate().filter(|(_, is_fenced)| !is_fenced).map(|(at, _)| at);
    let cues: Vec<Cue> = if is_cursor {
        outside.filter_map(|at| cursor_cue(&lines, at)).collect()
    } else {
        named_cues(&lines, outside)?
    };

    let preamble: Vec<&str> =
        lines[..cues.first()?.lines.start].iter().map(|line| line.trim()).filter(|line| !line.is_empty()).collect();
    // OpenCode's export has a few facts under its title, and a rule between the messages.
    let is_opencode = preamble.iter().any(|line| line.starts_with("**Session ID:**"));
    let preamble = if is_opencode { &preamble[..1] } else { &preamble[..] };
    let has_frontmatter = opening.first() == Some(&"---");
    if !is_cursor && (has_frontmatter || preamble.len() > MAX_LINES_OF_PREAMBLE) {
        return None;
    }
    let ends = cues.iter().skip(1).map(|cue| cue.lines.start).chain([lines.len()]);
    let messages = cues.iter().zip(ends).filter_map(|(cue, end)| {
        let said = format!("{}\n{}", cue.rest, lines[cue.lines.end..end].join("\n"));
        let said = said.trim_end().strip_suffix("\n---").filter(|_| is_opencode).unwrap_or(&said);
        let text = cursor::unwrapped(cue.role, said)?.into();
        Some(Message { role: cue.role, at: None, parts: vec![Part::Text { text }] })
    });
    let title = preamble.first().map(|title| title.trim_start_matches('#').to_owned());
    let survey = Survey { title, messages: messages.collect(), ..Survey::default() };
    Some(match is_cursor {
        true => (TranscriptFormat::CursorMarkdown, survey, Skipped::default()),
        false => {
            let skipped = Skipped { unknown: preamble.len().saturating_sub(1), ..Skipped::default() };
            (if is_opencode { TranscriptFormat::Opencode } else { TranscriptFormat::Text }, survey, skipped)
        }
    })
}

/// A rule, a blank line and a name in bold: nothing less.
fn cursor_cue<'a>(lines: &[&str], at: usize) -> Option<Cue<'a>> {
    let role = match <[&str; 3]>::try_from(lines.get(at..at + 3)?).ok()?.map(str::trim_end) {
        ["---", "", "**User**"] => Speaker::User,
        ["---", "", "**Cursor**"] => Speaker::Assistant,
        _ => return None,
    };
    Some(Cue { role, lines: at..at + 3, lead: "", rest: "" })
}

/// The cues that are written like the first one, if both speakers have some.
fn named_cues<'a>(lines: &[&'a str], outside: impl Iterator<Item = usize>) -> Option<Vec<Cue<'a>>> {
    let cue = |at: usize| {
        let line = lines[at].trim_end();
        let found = SPEAKER.captures(line)?;
        let lead = found.name("lead")?.as_str().trim_end();
        let role = if found.name("user").is_some() { Speaker::User } else { Speaker::Assistant };
        let is_marked = !lead.is_empty() || found.name("colon").is_some();
        is_marked.then(|| Cue { role, lines: at..at + 1, lead, rest: &line[found.get_match().end()..] })
    };
    let mut cues: Vec<Cue> = outside.filter_map(cue).collect();
    let lead = cues.first()?.lead;
    cues.retain(|cue| cue.lead == lead);
    // Where every speaker's name stands alone on its line, "user: root" is something that was said.
    let first_of = |role| cues.iter().find(|cue| cue.role == role).map(|cue| cue.rest.is_empty());
    if first_of(Speaker::User)? & first_of(Speaker::Assistant)? {
        cues.retain(|cue| cue.rest.is_empty());
    }
    Some(cues)
}
