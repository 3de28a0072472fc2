//! The rows that the patch files add, as the host composes them: profile first, then home, and the last word wins.

use base::text::decode;

use super::yaml::{self, Node, SyntaxError};
use super::{Level, path};
use crate::kinds::mcp::{CLIENT, row_config};
use crate::prelude::*;

/// A mapping in a patch file, by JSON pointer.
pub type Place = (Level, String);

#[derive(Debug, Clone, PartialEq)]
pub struct Row {
    /// A row that has none is given one that starts with `#`.
    pub id: String,
    pub package: String,
    pub level: Level,
    pub line: usize,
    /// False where an expression decides it, as only the host can tell.
    pub disabled: bool,
    pub config: Value,
    /// The row with every override applied.
    pub whole: Value,
    /// The row itself, then each entry that overrides it.
    pub places: Vec<Place>,
}

/// One parsed patch file.
#[derive(Default)]
pub struct Patch {
    text: String,
    root: Option<Node>,
    pub entries: Vec<Value>,
}

impl Patch {
    pub fn parse(text: &str, path: &Path) -> Result<Self> {
        let unreadable = |SyntaxError { line, cause }| {
            let (path, Text { en, zh }) = (path.display(), cause);
            error!(
                PatchSyntax,
                "{path}, line {line}: {en}. DSH will not start like this. Repair the file or restore a backup.",
                "{path} 第 {line} 行：{zh}。DSH 将无法启动，请修复该文件或恢复备份。"
            )
        };
        let text = text.trim_start_matches('\u{feff}');
        let root = yaml::parse(text).map_err(unreadable)?;
        let entries = match root.as_ref().map(Node::value) {
            Some(Value::Array(entries)) if entries.iter().all(Value::is_object) => entries,
            None => Vec::new(),
            Some(_) => {
                let cause = text!("the file must be a list of mappings", "文件内容必须是由映射组成的列表");
                return Err(unreadable(SyntaxError { line: 1, cause }));
            }
        };
        Ok(Self { text: text.to_owned(), root, entries })
    }

    pub fn staged(tx: &Tx, level: Level) -> Result<Self> {
        let path = path(tx.room, level);
        Self::parse(&tx.read_text(&path)?.unwrap_or_default(), &path)
    }

    /// It holds comments at most, not even `[]`.
    pub fn is_blank(&self) -> bool {
        self.root.is_none()
    }

    fn line_of(&self, pointer: &str) -> usize {
        self.root.as_ref().map_or(1, |root| yaml::line_at(&self.text, root.near(pointer.split('/').skip(1)).head))
    }

    fn add_rows(&self, level: Level, list: &Value, pointer: &str, rows: &mut Vec<Row>) {
        for (index, row) in list.as_array().into_iter().flatten().enumerate().filter(|(_, row)| row.is_object()) {
            let pointer = format!("{pointer}/{index}");
            rows.push(Row {
                id: row["id"].as_str().map_or_else(|| format!("#{level:?}{pointer}"), str::to_owned),
                package: row["name"].as_str().unwrap_or_default().to_owned(),
                level,
                line: self.line_of(&pointer),
                disabled: false,
                config: Value::Null,
                whole: row.clone(),
                places: vec![(level, pointer.clone())],
            });
            if row["group"] == true {
                self.add_rows(level, &row["config"], &format!("{pointer}/config"), rows);
            }
        }
    }
}

/// Whether a top-level entry changes the row with this id, rather than adding rows.
pub fn overrides(entry: &Value, id: &str) -> bool {
    entry["insert"].is_null() && entry["id"] == id
}

/// From the profile's file and the home's.
pub fn compose(patches: [&Patch; 2]) -> Vec<Row> {
    let mut rows = Vec::new();
    for (level, patch) in Level::ALL.into_iter().zip(patches) {
        for (index, entry) in patch.entries.iter().enumerate() {
            patch.add_rows(level, &entry["insert"], &format!("/{index}/insert"), &mut rows);
            let names = |row: &Row| entry["name"].as_str().is_none_or(|name| name == row.package);
            if let Some(row) = rows.iter_mut().rfind(|row| overrides(entry, &row.id) && names(row)) {
                row.places.push((level, format!("/{index}")));
                entry.as_object().into_iter().flatten().for_each(|(key, value)| row.whole[key] = value.clone());
            }
        }
    }
    for row in &mut rows {
        (row.disabled, row.config) = (row.whole["disabled"] == true, row.whole["config"].clone());
    }
    rows
}

pub fn rows(view: &View) -> Result<Vec<Row>> {
    let [profile, home] = Level::ALL.map(|level| {
        let path = path(view.room, level);
        let parsed = view.parsed(&path, |text| Patch::parse(text, &path))?;
        Ok::<_, Error>(parsed.unwrap_or_else(|| Ok(Patch::default()).into()))
    });
    let (profile, home) = (profile?, home?);
    Ok(compose([(*profile).as_ref().map_err(Error::clone)?, (*home).as_ref().map_err(Error::clone)?]))
}

/// What in the patch files would stop the next boot.
pub fn problems(view: &View) -> Vec<Error> {
    let mut problems = match rows(view) {
        Ok(rows) => rows.iter().filter_map(|row| server_fault(view, row)).chain(clashes(&rows)).collect(),
        Err(unreadable) => vec![unreadable],
    };
    for path in Level::ALL.map(|level| path(view.room, level)) {
        let Ok(Some(bytes)) = base::disk::read(&path) else { continue };
        // In another encoding DSH garbles a value, or refuses the file. A garbled comment does no harm.
        let meaning = |text: &str| Patch::parse(text, &path).map(|patch| patch.entries).ok();
        if str::from_utf8(&bytes).is_err() && meaning(&decode(&bytes)) != meaning(&String::from_utf8_lossy(&bytes)) {
            problems.push(not_utf8(&path));
        } else if Patch::parse(&decode(&bytes), &path).is_ok_and(|patch| patch.is_blank()) {
            let path = path.display();
            problems.push(error!(
                PatchEmpty,
                "{path} has no entries, so DSH will not start. Write [] in it.",
                "{path} 没有任何条目，DSH 将无法启动。请在其中写入 []。"
            ));
        }
    }
    problems
}

/// Why the host's MCP client would refuse a row.
pub fn server_fault(view: &View, row: &Row) -> Option<Error> {
    if row.package != CLIENT || yaml::expression(&row.config).is_some() {
        return None;
    }
    let (path, line) = (path(view.room, row.level), row.line);
    let path = path.display();
    if row.config["serverName"].is_null() {
        return Some(error!(
            PatchNameless,
            "{path}, line {line}: this server has no serverName. Give it one.",
            "{path} 第 {line} 行：此服务器缺少 serverName，请补上。"
        ));
    }
    let is_run = !row.disabled && !row.whole["disabled"].is_object();
    let key = row_config::refused_key(&row.config).filter(|_| is_run)?;
    let Text { en, zh } = match key {
        "serverName" => text!("1 to 32 letters, digits, - and _", "1 到 32 个字母、数字、- 或 _"),
        "transport" => text!("stdio or streamable-http", "stdio 或 streamable-http"),
        "toolCallTimeoutMs" => text!("a number without quotes", "不带引号的数字"),
        "failOnStartupError" => text!("true or false without quotes", "不带引号的 true 或 false"),
        "args" => text!("a list of text, with numbers in quotes", "文本列表，其中的数字须加引号"),
        "env" | "headers" => {
            text!("text for each name, with numbers in quotes", "名称到文本的映射，其中的数字须加引号")
        }
        _ => text!("text", "文本"),
    };
    Some(error!(
        PatchInvalid,
        "{path}, line {line}: DSH will not start with this server. Its {key} must be {en}.",
        "{path} 第 {line} 行：此服务器会导致 DSH 无法启动。其 {key} 须为：{zh}。"
    ))
}

pub fn not_utf8(path: &Path) -> Error {
    let path = path.display();
    error!(
        PatchEncoding,
        "{path} is not UTF-8, which is how DSH reads it. Save it as UTF-8.",
        "{path} 不是 UTF-8 编码，而 DSH 按 UTF-8 读取它。请另存为 UTF-8。"
    )
}

pub fn clashes(rows: &[Row]) -> Vec<Error> {
    let mut seen = HashSet::new();
    let mut clashes = Vec::new();
    for row in rows {
        let server = row.config["serverName"].as_str().filter(|_| !row.disabled && row.package == CLIENT);
        for (key, name) in [("id", Some(row.id.as_str())), ("serverName", server)] {
            if let Some(name) = name.filter(|name| !seen.insert((key, *name))) {
                clashes.push(error!(
                    PatchDuplicate,
                    "Two rows of the patch files have the {key} \"{name}\", which stops DSH from starting. Rename one.",
                    "补丁文件中有两行的 {key} 都是“{name}”，这会导致 DSH 无法启动。请重命名其中一行。"
                ));
            }
        }
    }
    clashes
}
