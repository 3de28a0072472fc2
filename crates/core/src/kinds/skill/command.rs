//! Other agents' commands and prompt files, as skills that only the user invokes, by `/name`.

use base::text::{decode, frontmatter};
use kernel::items::{Content, Find};

use super::SKILL;
use super::header::{Header, describe, host_name, parse};
use crate::prelude::*;

/// The name of the command that a file is, by its path in a folder of commands.
pub fn name_of(path: &str) -> Option<String> {
    let lower = path.to_lowercase();
    let stem = [".prompt.md", ".md", ".toml"].iter().find_map(|ending| lower.strip_suffix(ending))?;
    let last = base::archive::last_part(stem);
    // Gemini CLI's folders are part of the name, and Claude Code's are not.
    (last != "readme").then(|| host_name(if lower.ends_with(".toml") { stem } else { last }))
}

pub fn find(path: &str, bytes: &[u8]) -> Result<Option<Find>> {
    let Some(name) = name_of(path) else { return Ok(None) };
    let text = if path.to_lowercase().ends_with(".toml") { from_gemini(&decode(bytes))? } else { decode(bytes) };
    if text.trim().is_empty() {
        fail!(SkillUnreadable, "The file is empty.", "文件是空的。");
    }
    let fields = [
        ("name", Some(name.as_str().into())),
        ("description", Some(describe(text.as_bytes(), &name).description.into())),
        ("disable-model-invocation", Some(true.into())),
    ];
    let text = frontmatter::edit(&text, super::header::KEYS, &fields, None);
    Ok(Some(Find { notes: notes_on(text.as_bytes()), ..Find::new(SKILL, name, Content::of_text(text)) }))
}

/// The header of a command that is read where it lies.
pub fn header(bytes: &[u8], stem: &str) -> Header {
    let (name, repairs) = (host_name(stem), Vec::new());
    Header { declared: name.clone(), name, model_invocable: false, is_declared: true, repairs, ..describe(bytes, stem) }
}

fn from_gemini(text: &str) -> Result<String> {
    #[derive(Deserialize)]
    struct Command {
        prompt: String,
        description: Option<String>,
    }
    static SHELL: Lazy<regex::Regex> = Lazy::new(|| regex::Regex::new(r"!\{([^{}]*)\}").expect("a valid pattern"));
    let Command { prompt, description } = toml::from_str(text).map_err(|cause| {
        let cause = cause.message();
        error!(SkillUnreadable, "It is not a command of Gemini CLI: {cause}", "它不是 Gemini CLI 的命令：{cause}")
    })?;
    let body = SHELL.replace_all(&prompt.replace("{{args}}", "$ARGUMENTS"), "!`$1`").into_owned();
    Ok(frontmatter::edit("", &[], &[("description", description.map(Value::from))], Some(&body)))
}

/// What a skill's or a command's file asks for that DSH does not do.
pub fn notes_on(bytes: &[u8]) -> Vec<Text> {
    let document = parse(bytes);
    let idle = ["allowed-tools", "tools", "model", "hooks", "context", "agent", "mode", "effort", "paths"];
    let keys = Vec::from_iter(document.keys().filter(|key| frontmatter::is_among(key, &idle))).join(", ");
    let notes = [
        (!keys.is_empty(), text!("These settings have no effect here: {keys}.", "以下设置在这里不起作用：{keys}。")),
        (
            document.body.contains(" !`") || document.body.contains("\n!`"),
            text!(
                "Its !`commands` are not run for it. The model may run them, as any other.",
                "其中的 !`命令` 不会自动运行，模型可以像其他命令一样运行它们。"
            ),
        ),
    ];
    notes.into_iter().filter(|(holds, _)| *holds).map(|(_, note)| note).collect()
}
