//! What an update would change in an item.

use kernel::items::Content;
use similar::TextDiff;

use crate::kinds::bundle;
use crate::prelude::*;

const MAX_BYTES: usize = 128 << 10;

/// A unified diff of its files, or of what it runs. Files beyond the limit are only named.
pub fn between(kind: &dyn Kind, name: &str, old: &Content, new: &Content) -> String {
    let files = |content: &Content| -> BTreeMap<_, _> {
        match kind.library() {
            Some(library) => library.lay_out(name, content).into_iter().map(bundle::without_digest).collect(),
            None => {
                [(name.to_owned(), (kind.summary(name, content, false).uses.join("\n") + "\n").into_bytes())].into()
            }
        }
    };
    let (old, new, mut diff) = (files(old), files(new), String::new());
    let paths: BTreeSet<_> = old.keys().chain(new.keys()).collect();
    for path in paths.into_iter().filter(|path| old.get(*path) != new.get(*path)) {
        let sides = [&old, &new].map(|files| {
            str::from_utf8(files.get(path).map_or(&[], Vec::as_slice)).ok().filter(|text| text.len() < MAX_BYTES)
        });
        diff += &format!("+++ {path}\n");
        if let ([Some(before), Some(after)], true) =
            (sides, diff.len() < MAX_BYTES && !kernel::items::is_env_file(path))
        {
            diff += &TextDiff::from_lines(before, after).unified_diff().missing_newline_hint(false).to_string();
        }
    }
    diff
}
