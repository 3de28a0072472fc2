//! A conversation for people to read, in the caller's language.

use crate::session::fences::{enclose, left_open};
use crate::session::index::Entry;
use crate::session::message::{Detail, Message, Part, Speaker, cut};

/// JSONL is the form that keeps everything.
const MAX_TOOL_BYTES: usize = 20_000;

pub fn heading(entry: &Entry, detail: Detail) -> String {
    let contents = match detail {
        Detail::Text => {
            text!("Text only: tools, attachments and reasoning are left out.", "仅文本：不含工具、附件和推理过程。")
        }
        Detail::Tools => {
            text!("With tools and attachment names: reasoning is left out.", "含工具和附件名称：不含推理过程。")
        }
        Detail::Reasoning => text!("With tools, attachment names and reasoning.", "含工具、附件名称和推理过程。"),
    };
    let project = entry.project.as_ref().map(|path| format!(" · {}", literal(path))).unwrap_or_default();
    format!("# {}\n\n{}{project}\n\n{contents}\n", literal(&entry.title), time(entry.created, "%F %R UTC"))
}

/// `speaker` is who spoke last: the steps of one reply share a heading.
pub fn message(message: Message, speaker: &mut Option<Speaker>) -> String {
    let heading = match (speaker.replace(message.role), message.role) {
        (_, Speaker::User) => text!("\n## User\n", "\n## 用户\n").to_string(),
        (Some(Speaker::Assistant), _) => String::new(),
        _ => text!("\n## Assistant\n", "\n## 助手\n").to_string(),
    };
    message.parts.into_iter().fold(heading, |all, next| format!("{all}\n{}\n", part(next)))
}

pub fn damage(count: usize) -> String {
    text!(
        "\n---\n\nThe log is damaged, so something may be missing here. Damaged places: {count}.\n",
        "\n---\n\n日志有 {count} 处损坏，此处内容可能不完整。\n"
    )
    .to_string()
}

pub fn time(milliseconds: i64, format: &str) -> String {
    jiff::Timestamp::from_millisecond(milliseconds).unwrap_or_default().strftime(format).to_string()
}

fn part(part: Part) -> String {
    let shortened = |mut text: String| {
        cut(&mut text, MAX_TOOL_BYTES);
        enclose(&text)
    };
    match part {
        Part::Text { text } => match left_open(&text) {
            Some(fence) => format!("{}\n{fence}", text.trim_end()),
            None => text.trim_end().to_owned(),
        },
        Part::Reasoning { text } => format!("**{}**\n\n{}", text!("Reasoning", "推理过程"), enclose(&text)),
        Part::Attachment { name } => format!("**{}** {}", text!("Attachment:", "附件："), literal(&name)),
        Part::Tool(tool) => {
            let label = if tool.is_error { text!("Error", "出错") } else { text!("Result", "结果") };
            let result = tool.result.map(|result| format!("\n\n**{label}**\n\n{}", shortened(result)));
            let called = format!("**{}** {}", text!("Tool:", "工具："), literal(&tool.name));
            format!("{called}\n\n{}{}", shortened(tool.arguments), result.unwrap_or_default())
        }
    }
}

/// A name on one line, with nothing in it taken for Markdown or HTML.
fn literal(name: &str) -> String {
    let escaped =
        |c: char| r"\`*<[".contains(c).then_some('\\').into_iter().chain([if c.is_control() { ' ' } else { c }]);
    name.chars().flat_map(escaped).collect()
}
