//! Reading servers from what other programs write and from what READMEs print. The form is told by the content.

mod command_line;
mod entry;
mod layout;
mod link;
mod listing;
mod syntax;
#[cfg(test)]
mod tests;

pub use command_line::{is_line, words};
pub use entry::transport_of;
pub use listing::{calls_a_shell, draft as from_listing};

use base::text::Text;

use super::Draft;

const MAX_BYTES: usize = 32 * 1024 * 1024;
const MAX_SERVERS: usize = 2_000;

#[derive(Debug, Default)]
pub struct Parsed {
    pub servers: Vec<Draft>,
    /// One for each entry that could not be read. None quotes a value.
    pub problems: Vec<Text>,
}

impl Parsed {
    fn complain(&mut self, line: usize, Text { en, zh }: Text) {
        self.problems.push(text!("At line {line}: {en}", "第 {line} 行：{zh}"));
    }

    fn take(&mut self, line: impl FnOnce() -> usize, draft: base::Result<Draft>) {
        match draft {
            _ if self.servers.len() + self.problems.len() > MAX_SERVERS => {}
            Ok(draft) if self.servers.contains(&draft) => {}
            Ok(draft) => self.servers.push(draft),
            Err(failure) => self.complain(line(), failure.message),
        }
    }
}

/// A configuration that has no servers gives neither servers nor problems.
pub fn parse(text: &str) -> Parsed {
    let refusal = |problem| Parsed { servers: Vec::new(), problems: vec![problem] };
    if text.len() > MAX_BYTES {
        return refusal(text!("The text is over 32 MB.", "文本超过 32 MB。"));
    }
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
    let mut parsed = Parsed::default();
    // A README has both its links and the same servers in code blocks, and the blocks say more.
    let blocks = blocks(&text);
    let is_prose = blocks.len() == 1 && blocks[0].0 == 0 && !text.trim_start().starts_with(['{', '"']);
    let has_links = is_prose && !text.contains("mcpServers\"") && link::read(&text, &mut parsed);
    for (lines_before, block) in blocks.into_iter().filter(|_| !has_links) {
        syntax::read(&block, lines_before, &mut parsed);
    }
    if !is_prose && parsed.servers.is_empty() && text.contains("```") {
        link::read(&text, &mut parsed);
    }
    if parsed.servers.len() + parsed.problems.len() > MAX_SERVERS {
        return refusal(text!(
            "The text has more than {MAX_SERVERS} servers.",
            "文本中的服务器超过 {MAX_SERVERS} 个。"
        ));
    }
    parsed
}

/// The code blocks of Markdown, or else the whole text, each with the number of lines before it.
fn blocks(text: &str) -> Vec<(usize, String)> {
    let is_fence = |line: &str| line.trim_start().starts_with("```") || line.trim_start().starts_with("~~~");
    let lines: Vec<_> = text.lines().collect();
    let mut fences: Vec<_> = (0..lines.len()).filter(|at| is_fence(lines[*at])).collect();
    match fences[..] {
        [] => return vec![(0, text.to_owned())],
        // Codex's configuration may hold instructions with code blocks of their own.
        _ if toml::de::DeTable::parse(text).is_ok() => return vec![(0, text.to_owned())],
        // Only the closing fence was copied along.
        [only] if lines[only + 1..].iter().all(|line| line.trim().is_empty()) => {
            return vec![(0, lines[..only].join("\n"))];
        }
        _ => fences.push(lines.len()),
    }
    fences.chunks_exact(2).map(|pair| (pair[0] + 1, lines[pair[0] + 1..pair[1]].join("\n"))).collect()
}
