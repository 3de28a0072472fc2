//! The difference between the tools that a server had and those that it has.

use base::text::visible;

use super::seen::KnownTool;
use crate::prelude::*;

const MAX_BYTES: usize = 64 << 10;

/// Lines that start with `+`, `-` or a space. `None` if nothing that matters has changed.
pub fn between(old: &[KnownTool], new: &[KnownTool]) -> Option<String> {
    let [old, new] = [old, new].map(|tools| tools.iter().map(|tool| (&tool.name, tool)).collect::<BTreeMap<_, _>>());
    let mut diff = String::new();
    for name in old.keys().chain(new.keys()).collect::<BTreeSet<_>>() {
        let (was, is) = (old.get(name), new.get(name));
        // Another program's record of a tool, and the host's, lack some of this.
        let both = was.zip(is);
        let has_schema = both
            .is_some_and(|(was, is)| was.parameters != json!({ "type": "object" }) && was.parameters != is.parameters);
        let has_hints = both.is_some_and(|(was, is)| was.hints != Default::default() && was.hints != is.hints);
        let text = |tool: Option<&&KnownTool>| {
            let Some(tool) = tool else { return String::new() };
            let schema = has_schema.then(|| format!("{:#}", tool.parameters));
            let hints = has_hints.then(|| json!(tool.hints).to_string());
            let details = [&tool.description].into_iter().chain(&hints).chain(&schema).flat_map(|text| text.lines());
            details.fold(format!("{}\n", visible(name)), |text, line| text + "  " + &visible(line) + "\n")
        };
        let (then, now) = (text(was), text(is));
        if then != now && diff.len() < MAX_BYTES {
            let lines = similar::TextDiff::configure().timeout(Duration::from_millis(50)).diff_lines(&then, &now);
            diff.extend(lines.iter_all_changes().map(|change| format!("{}{}", change.tag(), change.value())));
        }
    }
    (!diff.is_empty()).then_some(diff)
}
