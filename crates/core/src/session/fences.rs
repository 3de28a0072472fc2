//! Markdown code fences, inside which a line that looks like a speaker's name is only text.

/// For each line, whether it is part of a fenced block. A fence that is never closed hides nothing.
pub fn fenced(lines: &[&str]) -> Vec<bool> {
    let mut fenced = vec![false; lines.len()];
    // The shortest fence of each kind that is known to stay open, so that none is followed to the end twice.
    let mut unclosed = [usize::MAX; 2];
    let mut at = 0;
    while at < lines.len() {
        if let Some((kind, length, _)) = fence(lines[at]).filter(|&(kind, length, _)| length < unclosed[kind]) {
            let closes = |line: &&str| fence(line).is_some_and(|(k, l, is_bare)| k == kind && l >= length && is_bare);
            match lines[at + 1..].iter().position(closes) {
                Some(inner) => {
                    fenced[at..at + inner + 2].fill(true);
                    at += inner + 1;
                }
                None => unclosed[kind] = length,
            }
        }
        at += 1;
    }
    fenced
}

/// The fence that `text` leaves open, as a reply does that was interrupted.
pub fn left_open(text: &str) -> Option<&str> {
    let lines: Vec<_> = text.lines().collect();
    let outside = lines.iter().zip(fenced(&lines)).filter(|(_, is_fenced)| !is_fenced);
    outside.filter_map(|(line, _)| Some(&line.trim_start()[..fence(line)?.1])).next()
}

/// `text` in a fence that nothing in it can close.
pub fn enclose(text: &str) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}\n{}\n{fence}", text.trim_end())
}

/// The kind and length of a fence, and whether it stands alone on its line.
fn fence(line: &str) -> Option<(usize, usize, bool)> {
    let line = line.trim();
    let (kind, mark) = ['`', '~'].into_iter().enumerate().find(|&(_, mark)| line.starts_with(mark))?;
    let rest = line.trim_start_matches(mark);
    let length = line.len() - rest.len();
    (length >= 3 && !rest.contains('`')).then_some((kind, length, rest.is_empty()))
}
