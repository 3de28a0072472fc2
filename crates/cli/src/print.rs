//! Values as text for people.

use std::fmt::Display;

use base::text::one_line;
use kernel::items::Ask;
use kernel::layers::Reason;
use kernel::operations::layers::SwitchRow;
use kernel::prelude::*;
use kernel::store::journal::Entry;
use toolroom_core::handlers::context::ContextOverview;
use toolroom_core::handlers::doctor::Diagnosis;
use toolroom_core::handlers::eject::Handover;
use toolroom_core::handlers::import::{Applied, Outcome, Report, Row};
use toolroom_core::handlers::mcp::ServerLog;
use toolroom_core::handlers::mcp::calling::ToolResult;
use toolroom_core::handlers::mcp::checking::ServerTested;
use toolroom_core::handlers::mcp::listing::{ServerPage, ServerRow};
use toolroom_core::handlers::memories::MemoryPage;
use toolroom_core::handlers::pack::PackExported;
use toolroom_core::handlers::recall::{Recollection, day};
use toolroom_core::handlers::scenes::SceneRow;
use toolroom_core::handlers::search::SearchResults;
use unicode_width::UnicodeWidthStr;

const MAX_LAST_COLUMN: usize = 100;
const COSTLIEST_SHOWN: usize = 10;

/// Names and descriptions come from other people's files, and must not steer the terminal.
pub fn harmless(text: &str) -> String {
    text.chars().map(|c| if c.is_control() && !matches!(c, '\n' | '\t') { '\u{fffd}' } else { c }).collect()
}

/// Aligned columns, one line a row.
fn table(rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let rows: Vec<Vec<_>> =
        rows.into_iter().map(|row| row.iter().map(|it| one_line(it, usize::MAX)).collect()).collect();
    let Some(first) = rows.first() else { return say!("(none)", "（无）") };
    let widths: Vec<_> = (0..first.len()).map(|at| rows.iter().map(|row| row[at].width()).max().unwrap_or(0)).collect();
    let line = |row: &Vec<String>| {
        let (last, others) = row.split_last().expect("a table has a column");
        let padded =
            others.iter().zip(&widths).map(|(cell, width)| format!("{cell}{}", " ".repeat(width - cell.width() + 2)));
        padded.chain([one_line(last, MAX_LAST_COLUMN)]).collect::<String>().trim_end().to_owned()
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}

/// A state or a level, by the word that operations have for it.
pub fn word(value: impl Serialize) -> String {
    serde_json::json!(value).as_str().unwrap_or_default().to_owned()
}

pub fn summary(receipt: &Receipt) -> String {
    receipt.summary.to_string()
}

fn decided_by(Decision { reason, decided_in, by_scene, .. }: &Decision) -> String {
    let scene = by_scene.as_deref().unwrap_or_default();
    match (reason, decided_in) {
        (Reason::Scene, _) => say!("scene {scene}", "场景 {scene}"),
        (Reason::Block, _) => say!("blocked", "已屏蔽"),
        (Reason::Lock, _) => say!("kept off by a lock", "因锁定而关闭"),
        (Reason::Pin, _) => say!("pinned", "已固定"),
        (_, Some(LayerId::Global)) => say!("set everywhere", "在所有位置设置"),
        (_, Some(LayerId::Workspace(_))) => say!("set in the project", "项目设置"),
        (_, Some(LayerId::Session(_))) => say!("set in the conversation", "对话设置"),
        (_, None) => String::new(),
    }
}

pub fn switches(page: &Page<SwitchRow>) -> String {
    table(page.items.iter().map(|it| vec![it.id.clone(), word(it.decision.state), decided_by(&it.decision)]))
}

/// Without a status, which only the host that runs a server knows.
pub fn servers(page: &ServerPage) -> String {
    table(page.items.iter().map(|ServerRow { name, decision, definition: it, .. }| {
        let target = format!("{} {} {}", it.command, it.url, it.args.join(" "));
        vec![name.clone(), word(decision.state), decided_by(decision), target]
    }))
}

pub fn memories(page: &MemoryPage) -> String {
    table(page.items.iter().map(|it| vec![it.id.clone(), word(it.decision.state), it.description.clone()]))
}

pub fn hits(found: &SearchResults) -> String {
    let lead = if found.is_partial {
        say!("No text has every word. These come closest:\n", "没有包含全部词语的内容，以下是最接近的结果：\n")
    } else {
        String::new()
    };
    lead + &table(found.page.items.iter().map(|it| vec![word(it.kind), it.id.clone(), it.snippet.snippet.clone()]))
}

pub fn recalled(found: &Recollection) -> String {
    table(found.items.iter().map(|it| vec![word(it.kind), day(it.at), it.id.clone(), it.snippet.snippet.clone()]))
}

pub fn scenes(page: &Page<SceneRow>, current: &[String]) -> String {
    let mark = |name| if current.contains(name) { "*" } else { "" }.to_owned();
    table(page.items.iter().map(|it| vec![mark(&it.name), it.name.clone(), it.scene.description.clone()]))
}

pub fn history(page: &Page<Entry>) -> String {
    let undone = |entry: &Entry| entry.undone_by.map(|_| say!(" (undone)", "（已撤销）")).unwrap_or_default();
    table(
        page.items.iter().map(|it| vec![it.id.to_string(), it.actor.clone(), format!("{}{}", it.summary, undone(it))]),
    )
}

pub fn probe(ServerTested { tools, problem, warnings, .. }: &ServerTested) -> String {
    if let Some(problem) = problem {
        return say!("Not connected: {problem}", "未连接：{problem}");
    }
    let (count, tools) = (tools.len(), table(tools.iter().map(|it| vec![it.name.clone(), it.description.clone()])));
    let text = say!("Connected. Tools: {count}\n{tools}", "已连接，{count} 个工具\n{tools}");
    warnings.iter().fold(text, |text, warning| format!("{text}\n{warning}"))
}

pub fn tool_result(result: &ToolResult) -> String {
    let block = |block: &serde_json::Value| match block["text"].as_str() {
        Some(text) => text.to_owned(),
        None => format!("[{}]", block["mimeType"].as_str().or(block["type"].as_str()).unwrap_or_default()),
    };
    result.content.iter().map(block).collect::<Vec<_>>().join("\n")
}

pub fn server_log(ServerLog { items, calls }: &ServerLog) -> String {
    let lines = items.iter().map(|line| (line.at, line.text.clone()));
    let calls = calls.iter().map(|call| {
        let (session, error) = (call.session.as_deref().unwrap_or("-"), call.error.as_deref().unwrap_or("ok"));
        (call.at, format!("→ {}  {session}  {} ms  {} B  {error}", call.tool, call.ms, call.bytes))
    });
    let mut all: Vec<_> = lines.chain(calls).collect();
    all.sort_by_key(|(at, _)| *at);
    let time = |at| jiff::Timestamp::from_millisecond(at).unwrap_or_default();
    all.into_iter().map(|(at, text)| format!("{:.0}  {text}\n", time(at))).collect()
}

pub fn doctor(findings: &Diagnosis) -> String {
    let lines = findings.checks.iter().map(|it| format!("{:<8} {}: {}", word(it.level), it.title, it.detail));
    lines.map(|line| line.replace('\n', "\n         ") + "\n").collect()
}

pub fn context(ContextOverview { total, parts, items, advice, .. }: &ContextOverview) -> String {
    let (total, parts) =
        (total.tokens, table(parts.iter().map(|it| vec![it.title.to_string(), format!("~{}", it.size.tokens)])));
    let costly = items.iter().filter(|it| it.size.tokens > 0).take(COSTLIEST_SHOWN);
    let costly = table(
        costly.map(|it| vec![word(it.kind), it.id.clone(), format!("~{}", it.size.tokens), decided_by(&it.decision)]),
    );
    let body = say!(
        "~{total} tokens in each request\n{parts}\n\nCostliest\n{costly}\n",
        "每次请求 ~{total} 个 token\n{parts}\n\n开销最大的条目\n{costly}\n"
    );
    body + &section(say!("Advice", "建议"), advice.iter().map(|advice| &advice.text))
}

fn section(title: String, lines: impl IntoIterator<Item = impl Display>) -> String {
    let body: String = lines.into_iter().map(|line| format!("  - {line}\n")).collect();
    if body.is_empty() { body } else { format!("\n{title}\n{body}") }
}

fn remarks<'a>(notes: impl IntoIterator<Item = &'a Text>, problems: impl IntoIterator<Item = &'a Text>) -> String {
    section(say!("Notes", "说明"), notes) + &section(say!("Problems", "问题"), problems)
}

/// How `--secret` names a value that a server asks for.
pub fn secret_name(row: &Row, ask: &Ask) -> String {
    format!("{}.{}", row.name, ask.label)
}

pub fn report(report: &Report, transcripts: usize) -> String {
    let (mut lines, mut source) = (String::new(), None);
    for row @ Row { saved_as, .. } in &report.items {
        if source.replace(&row.source) != Some(&row.source) {
            lines += &format!("{}\n", row.source);
        }
        let (mark, outcome) = match row.outcome {
            Outcome::Same => ('=', say!("already here", "已存在")),
            Outcome::Taken => ('!', say!("skipped: the name is taken", "已跳过：名称已被占用")),
            Outcome::Edited => ('!', say!("kept: you have edited it", "已保留：你修改过它")),
            Outcome::Rename => ('+', say!("as {saved_as}, since the name is taken", "名称已被占用，改为 {saved_as}")),
            Outcome::Update => ('~', say!("updates {saved_as}", "更新 {saved_as}")),
            _ if row.starts_off => ('+', say!("starts off", "初始关闭")),
            _ => ('+', String::new()),
        };
        let others = row.also_in.join(", ");
        let others = (!others.is_empty()).then(|| say!("also in {others}", "也见于 {others}"));
        let remarks = [outcome].into_iter().chain(others).filter(|it| !it.is_empty()).collect::<Vec<_>>().join("; ");
        let remarks = if remarks.is_empty() { remarks } else { format!("  ({remarks})") };
        lines += &format!("  {mark} {:<12} {}{remarks}\n", row.kind, row.name);
        let asks = row.asks.iter().map(|ask| secret_name(row, ask)).map(|name| say!("asks for {name}", "需要 {name}"));
        let findings = row.findings.iter().map(|it| format!("{}:{} {}", it.file, it.line, it.message));
        let findings = findings.map(|finding| say!("finding: {finding}", "发现：{finding}"));
        let diff = row.diff.iter().flat_map(|diff| diff.lines().take(60)).map(String::from);
        let uses =
            row.uses.iter().cloned().chain(asks).chain(findings).chain(diff).filter(|_| matches!(mark, '+' | '~'));
        lines.extend(uses.map(|line| format!("{:19}{line}\n", "")));
    }
    lines.extend((transcripts > 0).then(|| say!("Transcripts: {transcripts}\n", "对话记录：{transcripts} 个\n")));
    lines + &remarks(&report.notes, &report.problems)
}

/// The result, with only the remarks that the preview did not have.
pub fn imported(Applied { summary, report, .. }: &Applied, preview: &Report) -> String {
    let is_new = |line: &&Text| !preview.notes.contains(line) && !preview.problems.contains(line);
    format!("\n{summary}\n{}", remarks(report.notes.iter().filter(is_new), report.problems.iter().filter(is_new)))
}

pub fn exported(done: &PackExported) -> String {
    format!("{}\n{}", done.summary, remarks(&done.notes, []))
}

pub fn eject(plan: &Handover) -> String {
    let (patch, folder) = (plan.patch_file.display(), plan.skills_folder.display());
    let servers = plan.servers.iter().map(|server| match (&server.name, server.secrets.join(", ")) {
        (name, secrets) if secrets.is_empty() => name.clone(),
        (name, secrets) => say!("{name}, with its secrets in clear: {secrets}", "{name}，含明文密钥：{secrets}"),
    });
    let sections = [
        section(say!("Servers written to {patch}", "写入 {patch} 的服务器"), servers),
        section(say!("Rows already in a patch file", "补丁文件中已有的行"), &plan.rows),
        section(say!("Skills copied to {folder}", "复制到 {folder} 的技能"), &plan.skills),
        section(say!("What stays behind", "不会带走的内容"), &plan.left_behind),
    ];
    sections.concat().trim_start().to_owned()
}
