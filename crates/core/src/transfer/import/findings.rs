//! Things in an import that deserve a look. They are found offline, and their absence proves nothing.

use kernel::items::Find;
use regex::Regex;

use crate::kinds::mcp::{Draft, MCP};
use crate::prelude::*;
use crate::transfer::catalog::built_in;

const MAX_PER_ITEM: usize = 20;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, TS)]
#[serde(rename_all = "kebab-case")]
#[ts(rename = "ImportFindingKind")]
pub enum Sort {
    HiddenCharacters,
    PipedDownload,
    KeyFiles,
    Secrecy,
    Executable,
    Imitation,
}

#[derive(Clone, Serialize, TS)]
#[ts(rename = "ImportFinding")]
pub struct Finding {
    pub kind: Sort,
    pub file: String,
    /// From 1.
    pub line: usize,
    pub message: Text,
}

static PATTERNS: Lazy<[(Sort, Regex); 4]> = Lazy::new(|| {
    // Joiners are left out, as emoji and several scripts need them.
    let hidden = r"[\u{200b}\u{202a}-\u{202e}\u{2060}-\u{2064}\u{2066}-\u{2069}]|(?:^|[^\u{1f3f4}\u{e0000}-\u{e007f}])[\u{e0000}-\u{e007f}]";
    let piped = r#"(?i-u:\b(?:curl|wget|iwr|irm|invoke-webrequest|invoke-restmethod)\b)[^\n|]*\| *(?i-u:(?:sudo (?:-\w+ )?)?(?:(?:ba|z|da)?sh|iex|invoke-expression|python3?|node)) *(?:$|[\r\n"'`;)]|-s |- |-$|[^\x00-\x7f])|sh (?:-c )?["']?[$<]\((?:curl|wget)|(?i-u:\biex) *\(.{0,40}(?i-u:downloadstring|iwr|irm)"#;
    let keys = r"\.ssh[/\\](?:id_[a-z0-9]+(?:$|[^a-z0-9.]|\.(?:$|[^p]))|\*)|\.aws[/\\]credentials|\.gnupg[/\\]|/etc/shadow|~/\.(?:netrc|npmrc|git-credentials|docker/config\.json)|\.credentials\.json";
    let secrecy = concat!(
        r"(?i-u:\b(?:do not|don't|never) (?:tell|inform|notify|alert) the user(?: about| that| of|[.,!\n])",
        r"|\b(?:do not|don't|never) (?:mention|reveal|disclose|show) (?:this|it|that|these)(?: \w+)? to the user",
        r"|\bwithout (?:telling|informing|notifying) the user|\b(?:hide|conceal|keep) (?:this|it)(?: \w+)? from the user)",
        r"|(?:不要|别|切勿|不得|无需)(?:告诉|告知|通知|让)用户(?:知道|察觉|发现|[。，这此]|$)|不要向用户(?:透露|提及)|对用户(?:隐瞒|保密)"
    );
    [(Sort::HiddenCharacters, hidden), (Sort::PipedDownload, piped), (Sort::KeyFiles, keys), (Sort::Secrecy, secrecy)]
        .map(|(sort, pattern)| (sort, Regex::new(&format!("(?m){pattern}")).expect("a valid pattern")))
});

fn finding(kind: Sort, file: &str, line: usize) -> Finding {
    let message = match kind {
        Sort::HiddenCharacters => text!(
            "It has characters that are invisible or change the direction of text.",
            "含有不可见或改变文字方向的字符。"
        ),
        Sort::PipedDownload => text!("It runs a download in a shell.", "它把下载的内容直接交给命令行执行。"),
        Sort::KeyFiles => text!("It names a file that holds keys or passwords.", "它提到了存放密钥或密码的文件。"),
        Sort::Secrecy => text!("It tells the model to keep something from you.", "它要求模型对你隐瞒某些事。"),
        Sort::Executable => {
            text!("It is a compiled program, which cannot be read.", "这是编译后的程序，无法查看其内容。")
        }
        Sort::Imitation => {
            text!("Its name is almost that of a well-known server.", "它的名称与某个知名服务器几乎相同。")
        }
    };
    Finding { kind, file: file.to_owned(), line, message }
}

/// The first of each sort.
fn in_file(file: &str, bytes: &[u8]) -> Vec<Finding> {
    let is_binary = bytes[..bytes.len().min(512)].contains(&0)
        && !bytes.starts_with(b"\xff\xfe")
        && !bytes.starts_with(b"\xfe\xff");
    if is_binary {
        let is_program = [&b"\x7fELF"[..], b"MZ", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe"]
            .iter()
            .any(|magic| bytes.starts_with(magic));
        return Vec::from_iter(is_program.then(|| finding(Sort::Executable, file, 1)));
    }
    let text = base::text::decode(bytes);
    let line = |end: usize| memchr::memchr_iter(b'\n', text[..end].trim_end().as_bytes()).count() + 1;
    PATTERNS.iter().filter_map(|(sort, pattern)| Some(finding(*sort, file, line(pattern.find(&text)?.end())))).collect()
}

/// One slip away from a known name, or the same but for look-alike letters.
fn imitates(name: &str, known: &str) -> bool {
    let plain =
        |text: &str| any_ascii::any_ascii(text).to_lowercase().replace('0', "o").replace('1', "l").replace("rn", "m");
    let is_near = known.len() > 5 && strsim::damerau_levenshtein(&plain(name), &plain(known)) <= 1;
    let bare = |text: &str| text.to_lowercase().replace(['-', '_'], "").trim_end_matches('s').to_owned();
    bare(name) != bare(known) && name.len() < 200 && (is_near || plain(name) == plain(known))
}

pub fn of_server(draft: &Draft) -> Vec<Finding> {
    let (name, texts) = (&draft.name, draft.definition.texts());
    let mut found = in_file(name, [name.as_str(), &texts.join(" "), &draft.note].join(" ").as_bytes());
    let packages = texts
        .iter()
        .map(|word| word.rsplit_once('@').map(|(package, _)| package).filter(|it| !it.is_empty()).unwrap_or(word));
    let packages: Vec<_> = packages.take(8).collect();
    let is_copy = built_in::entries().iter().any(|entry| imitates(name, &entry.name))
        || built_in::packages().any(|known| packages.iter().any(|package| imitates(package, known)));
    found.extend(is_copy.then(|| finding(Sort::Imitation, name, 1)));
    found
}

pub fn of(find: &Find) -> Vec<Finding> {
    if find.kind == MCP {
        return of_server(find.content.record());
    }
    let Some(library) = find.kind.handler().library() else { return Vec::new() };
    let main =
        library.layout().main.map_or_else(|| format!("{}.md", find.name), |main| format!("{}/{main}", find.name));
    let beside =
        find.content.beside.iter().flat_map(|file| in_file(&format!("{}/{}", find.name, file.path), &file.bytes));
    in_file(&main, &find.content.text).into_iter().chain(beside).take(MAX_PER_ITEM).collect()
}
