//! Values as text for people.

use serde_json::Value;
use unicode_width::UnicodeWidthStr;

const MAX_LAST_COLUMN: usize = 100;
const COSTLIEST_SHOWN: usize = 10;

pub fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

pub fn text(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}

/// Names and descriptions come from other people's files, and must not steer the terminal.
pub fn harmless(text: &str) -> String {
    text.chars().map(|c| if c.is_control() && !matches!(c, '\n' | '\t') { '\u{fffd}' } else { c }).collect()
}

pub fn summary(receipt: &Value) -> String {
    Some(text(&receipt["summary"])).filter(|summary| !summary.is_empty()).unwrap_or_else(|| say!("Done", "完成"))
}

/// Aligned columns, one line a row.
fn table(rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let one_line = |cell: String| cell.split_whitespace().collect::<Vec<_>>().join(" ");
    let rows: Vec<Vec<_>> = rows.into_iter().map(|row| row.into_iter().map(one_line).collect()).collect();
    let Some(first) = rows.first() else { return say!("(none)", "（无）") };
    let widths: Vec<_> = (0..first.len()).map(|at| rows.iter().map(|row| row[at].width()).max().unwrap_or(0)).collect();
    let line = |row: &Vec<String>| {
        let (last, others) = row.split_last().expect("a table has a column");
        let padded =
            others.iter().zip(&widths).map(|(cell, width)| format!("{cell}{}", " ".repeat(width - cell.width() + 2)));
        let more = if last.chars().count() > MAX_LAST_COLUMN { "…" } else { "" };
        let line: String = padded.chain([last.chars().take(MAX_LAST_COLUMN).collect(), more.into()]).collect();
        line.trim_end().to_owned()
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}

pub fn items(page: &Value, fields: &[&str]) -> String {
    table(list(&page["items"]).iter().map(|item| fields.iter().map(|field| text(&item[field])).collect()))
}

/// Who decided an item's state.
fn decided_by(item: &Value) -> String {
    let (scene, layer) = (text(&item["byScene"]), &item["decidedIn"]);
    match item["reason"].as_str() {
        Some("scene") => say!("scene {scene}", "场景 {scene}"),
        Some("block") => say!("off everywhere", "处处关闭"),
        Some("lock") => say!("kept off by a lock", "因锁定而关闭"),
        Some("pin") => say!("pinned", "已固定"),
        _ if layer == "global" => say!("set globally", "全局设置"),
        _ if layer["workspace"].is_string() => say!("set in the workspace", "工作区设置"),
        _ if layer["session"].is_string() => say!("set in the conversation", "对话设置"),
        _ => String::new(),
    }
}

pub fn switches(page: &Value) -> String {
    table(list(&page["items"]).iter().map(|item| vec![text(&item["id"]), text(&item["state"]), decided_by(item)]))
}

/// Without a status, which only the host that runs a server knows.
pub fn servers(page: &Value) -> String {
    let row = |server: &Value| {
        let words = ["command", "url"]
            .iter()
            .map(|field| &server["definition"][field])
            .chain(list(&server["definition"]["args"]));
        vec![
            text(&server["name"]),
            text(&server["state"]),
            decided_by(server),
            words.map(text).collect::<Vec<_>>().join(" "),
        ]
    };
    table(list(&page["items"]).iter().map(row))
}

pub fn scenes(page: &Value, current: &Value) -> String {
    let mark = |scene: &Value| if scene["name"] == *current { "*" } else { "" }.to_owned();
    table(list(&page["items"]).iter().map(|scene| vec![mark(scene), text(&scene["name"]), text(&scene["description"])]))
}

pub fn history(page: &Value) -> String {
    let undone =
        |entry: &Value| if entry["undoneBy"].is_null() { String::new() } else { say!(" (undone)", "（已撤销）") };
    table(
        list(&page["items"])
            .iter()
            .map(|it| vec![text(&it["id"]), text(&it["actor"]), text(&it["summary"]) + &undone(it)]),
    )
}

pub fn probe(outcome: &Value) -> String {
    if outcome["connected"] != true {
        let problem = text(outcome["problem"].get("message").unwrap_or(&outcome["problem"]));
        return say!("Not connected: {problem}", "未连接：{problem}");
    }
    let tools = list(&outcome["tools"]);
    let (count, tools) =
        (tools.len(), table(tools.iter().map(|tool| vec![text(&tool["name"]), text(&tool["description"])])));
    say!("Connected. Tools: {count}\n{tools}", "已连接，{count} 个工具\n{tools}")
}

pub fn doctor(findings: &Value) -> String {
    let line = |check: &Value| {
        let detail = text(&check["detail"]).replace('\n', "\n         ");
        format!("{:<8} {}: {detail}", text(&check["level"]), text(&check["title"]))
    };
    list(&findings["checks"]).iter().map(line).collect::<Vec<_>>().join("\n")
}

pub fn context(context: &Value) -> String {
    let tokens = |item: &Value| format!("~{}", item["tokens"]);
    let total = tokens(&context["total"]);
    let parts = table(list(&context["parts"]).iter().map(|part| vec![text(&part["title"]), tokens(part)]));
    let costly = list(&context["items"]).iter().filter(|item| item["tokens"] != 0).take(COSTLIEST_SHOWN);
    let costly = table(costly.map(|item| vec![text(&item["kind"]), text(&item["id"]), tokens(item), decided_by(item)]));
    let advice: Vec<_> = list(&context["advice"]).iter().map(|advice| advice["text"].clone()).collect();
    let body = say!(
        "{total} tokens in each request\n{parts}\n\nCostliest\n{costly}\n",
        "每次请求 {total} 个 token\n{parts}\n\n开销最大的条目\n{costly}\n"
    );
    body + &section(say!("Advice", "建议"), &advice)
}

fn section(title: String, lines: &[Value]) -> String {
    let body: String = lines.iter().map(|line| format!("  - {}\n", text(line))).collect();
    if body.is_empty() { body } else { format!("\n{title}\n{body}") }
}

fn remarks(notes: &[Value], problems: &[Value]) -> String {
    section(say!("Notes", "说明"), notes) + &section(say!("Problems", "问题"), problems)
}

/// How `--secret` names a value that a server asks for.
pub fn secret_name(row: &Value, ask: &Value) -> String {
    format!("{}.{}", text(&row["name"]), text(&ask["label"]))
}

pub fn report(report: &Value) -> String {
    let (mut lines, mut source) = (String::new(), &Value::Null);
    for row in list(&report["items"]) {
        if row["source"] != *source {
            source = &row["source"];
            lines += &format!("{}\n", text(source));
        }
        let saved_as = text(&row["savedAs"]);
        let (mark, outcome) = match row["outcome"].as_str() {
            Some("same") => ('=', say!("already here", "已存在")),
            Some("taken") => ('!', say!("skipped: the name is taken", "已跳过：名称已被占用")),
            Some("rename") => ('+', say!("as {saved_as}, since the name is taken", "名称已被占用，改为 {saved_as}")),
            Some("update") => ('~', say!("updates {saved_as}", "更新 {saved_as}")),
            _ if row["startsOff"] == true => ('+', say!("starts off", "初始关闭")),
            _ => ('+', String::new()),
        };
        let others = list(&row["alsoIn"]).iter().map(text).collect::<Vec<_>>().join(", ");
        let others = (!others.is_empty()).then(|| say!("also in {others}", "也见于 {others}"));
        let remarks = [outcome].into_iter().chain(others).filter(|it| !it.is_empty()).collect::<Vec<_>>().join("; ");
        let remarks = if remarks.is_empty() { remarks } else { format!("  ({remarks})") };
        lines += &format!("  {mark} {:<12} {}{remarks}\n", text(&row["kind"]), text(&row["name"]));
        let asks = list(&row["asks"])
            .iter()
            .map(|ask| secret_name(row, ask))
            .map(|name| say!("asks for {name}", "需要 {name}"));
        let uses = list(&row["uses"]).iter().map(text).chain(asks).filter(|_| matches!(mark, '+' | '~'));
        lines.extend(uses.map(|line| format!("{:19}{line}\n", "")));
    }
    if let Some(count) = report["transcripts"].as_u64().filter(|count| *count > 0) {
        lines += &say!("Transcripts: {count}\n", "对话记录：{count} 个\n");
    }
    lines + &remarks(list(&report["notes"]), list(&report["problems"]))
}

/// The result, with only the remarks that the preview did not have.
pub fn imported(done: &Value, preview: &Value) -> String {
    let new = |field: &str| {
        list(&done[field]).iter().filter(|line| !list(&preview[field]).contains(line)).cloned().collect::<Vec<_>>()
    };
    format!("\n{}\n{}", summary(done), remarks(&new("notes"), &new("problems")))
}

pub fn exported(done: &Value) -> String {
    format!("{}\n{}", summary(done), remarks(list(&done["notes"]), &[]))
}

pub fn eject(plan: &Value) -> String {
    let (patch, folder) = (text(&plan["patchFile"]), text(&plan["skillsFolder"]));
    let server = |server: &Value| {
        let (name, secrets) =
            (text(&server["name"]), list(&server["secrets"]).iter().map(text).collect::<Vec<_>>().join(", "));
        Value::from(if secrets.is_empty() {
            name
        } else {
            say!("{name}, with its secrets in clear: {secrets}", "{name}，含明文密钥：{secrets}")
        })
    };
    let servers: Vec<_> = list(&plan["servers"]).iter().map(server).collect();
    let sections = [
        section(say!("Servers written to {patch}", "写入 {patch} 的服务器"), &servers),
        section(say!("Rows already in a patch file", "补丁文件中已有的行"), list(&plan["rows"])),
        section(say!("Skills copied to {folder}", "复制到 {folder} 的技能"), list(&plan["skills"])),
        section(say!("What stays behind", "不会带走的内容"), list(&plan["leftBehind"])),
    ];
    sections.concat().trim_start().to_owned()
}
