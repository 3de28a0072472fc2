//! The grammar of the command line, and its help.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand};
use kernel::names::KindId;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
use toolroom_core::handlers::import::FindKind;
use toolroom_core::handlers::search::SearchKind;

/// Takes one of some words, which the help lists, for what it is the name of.
fn one_of<T: DeserializeOwned + Clone + Send + Sync + 'static>(
    words: impl IntoIterator<Item = &'static str>,
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(words).try_map(|word| serde_json::from_value(word.into()))
}

fn kinds() -> impl TypedValueParser<Value = KindId> {
    one_of(KindId::switched().map(|kind| kind.0.key))
}

fn examples(lines: &[&str]) -> String {
    lines.iter().fold(say!("Examples:", "示例："), |help, line| format!("{help}\n  toolroom {line}"))
}

fn main_help() -> String {
    let lines = ["import", "scene enter coding --workspace .", "off mcp-tool github/delete_repo", "undo"];
    let codes = say!(
        "Exit codes: 0 done, 1 failed, 2 wrong usage, 3 done but with problems, 4 not confirmed.",
        "退出码：0 成功，1 失败，2 用法错误，3 完成但有问题，4 未确认。"
    );
    format!("{}\n\n{codes}", examples(&lines))
}

#[derive(Parser)]
#[command(name = "toolroom", version, after_help = main_help())]
#[command(about = say!("Manage what DeepSeek Harness agents are equipped with", "管理 DeepSeek Harness 智能体的装备"))]
pub struct Cli {
    #[command(flatten)]
    pub options: Options,
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Args)]
#[command(next_help_heading = &*say!("For every command", "通用选项").leak())]
pub struct Options {
    #[arg(long, global = true, help = say!("Print the operation's JSON reply", "输出操作的 JSON 回复"))]
    pub json: bool,
    #[arg(short, long, global = true, value_name = "DIR")]
    #[arg(help = say!("Work in this project, not everywhere", "作用于此项目，而非所有位置"))]
    pub workspace: Option<String>,
    #[arg(short, long, global = true, value_name = "ID")]
    #[arg(help = say!("Work in this conversation, not everywhere", "作用于此对话，而非所有位置"))]
    pub session: Option<String>,
    #[arg(long, global = true)]
    #[arg(help = say!("The access token (or DSH_TOOLROOM_TOKEN)", "访问令牌（或 DSH_TOOLROOM_TOKEN）"))]
    pub token: Option<String>,
}

#[derive(Subcommand)]
pub enum Command {
    #[command(subcommand, about = say!("List, save, enter and leave scenes", "列出、保存、进入和退出场景"))]
    #[command(after_help = examples(&["scene save coding --mcp files,github --skills review", "scene enter coding -w ."]))]
    Scene(Scene),
    #[command(subcommand, about = say!("List, add, test and remove MCP servers", "列出、添加、测试和删除 MCP 服务器"))]
    #[command(after_help = examples(&[
        "mcp add files -- npx -y @modelcontextprotocol/server-filesystem ~/notes",
        "mcp add wiki --url https://wiki.example.com/mcp --header 'Authorization=Bearer ${WIKI_TOKEN}'",
        "mcp test files",
    ]))]
    Mcp(Mcp),
    #[command(subcommand, about = say!("List, show, save and remove memories", "列出、查看、保存和删除记忆"))]
    #[command(after_help = examples(&["memory save coding/build 'Run make first.'", "memory save global/style - < style.md", "memory save _project/tests 'Run pnpm test.'"]))]
    Memory(Memory),
    #[command(about = say!("List the items of a kind with their states", "列出某类条目及其状态"))]
    #[command(after_help = examples(&["list skill", "list persona --workspace ."]))]
    List {
        #[arg(value_parser = kinds())]
        kind: KindId,
    },
    #[command(about = say!("Switch items on", "开启条目"), after_help = examples(&["on skill review -w ."]))]
    On(Items),
    #[command(about = say!("Switch items off", "关闭条目"), after_help = examples(&["off mcp-tool github/delete_repo"]))]
    Off(Items),
    #[command(about = say!("Load items only when the model asks for them", "仅在模型需要时加载条目"))]
    #[command(after_help = examples(&["on-demand mcp github"]))]
    OnDemand(Items),
    #[command(about = say!("Send items whole, whatever the allowance", "无论额度如何，始终完整发送条目"))]
    #[command(after_help = examples(&["always mcp github"]))]
    Always(Items),
    #[command(about = say!("Have items inherit their state again", "让条目重新继承状态"))]
    #[command(after_help = examples(&["inherit mcp github -w ."]))]
    Inherit(Items),
    #[command(about = say!("Lock a set-up in its scene", "将配置锁定在当前场景"), after_help = examples(&["lock -w ."]))]
    Lock,
    #[command(about = say!("Unlock a set-up", "解锁配置"), after_help = examples(&["unlock -w ."]))]
    Unlock,
    #[command(about = say!("Show what the model is sent, and what it costs", "查看发送给模型的内容及其开销"))]
    #[command(after_help = examples(&["context -w ."]))]
    Context,
    #[command(about = say!("Search conversations, memories and skills", "搜索对话、记忆和技能"))]
    #[command(after_help = examples(&["search 'release notes' --kind memory,skill"]))]
    Search {
        #[arg(required = true)]
        words: Vec<String>,
        #[arg(long, value_delimiter = ',', value_parser = one_of::<SearchKind>(SearchKind::all().map(SearchKind::key)))]
        kind: Option<Vec<SearchKind>>,
    },
    #[command(about = say!("Find the memories and conversations of this project that answer a question", "查找本项目中能回答某个问题的记忆和对话"))]
    #[command(after_help = examples(&["recall what did we decide about auth"]))]
    Recall {
        #[arg(required = true)]
        words: Vec<String>,
        #[arg(long, help = say!("Search the conversations of other projects too", "同时搜索其他项目的对话"))]
        all_projects: bool,
    },
    #[command(about = say!("List the latest changes", "列出最近的更改"), after_help = examples(&["history --limit 5"]))]
    History {
        #[arg(long, default_value_t = 20)]
        limit: usize,
    },
    #[command(about = say!("Take back the latest change, or the one with this number", "撤销最近的更改或指定编号的更改"))]
    #[command(after_help = examples(&["undo", "undo 41"]))]
    Undo { number: Option<i64> },
    #[command(about = say!("Move in from earlier plugins and other agents, or import a source", "从旧插件和其他智能体迁入，或导入指定来源"))]
    #[command(after_help = examples(&["import", "import --no-agents --yes", "import ./mcp.json --turn-on", "import https://example.com/team/skills.git"]))]
    Import(Import),
    #[command(about = say!("Search the catalogues for servers, skills and bundles", "在目录中搜索服务器、技能和套件"))]
    #[command(after_help = examples(&["discover postgres", "import --catalog built-in/postgres --turn-on"]))]
    Discover {
        words: Vec<String>,
        #[arg(long, help = say!("Ask no catalogue", "不联网查询"))]
        offline: bool,
    },
    #[command(about = say!("List what has changed at the sources of imported things", "列出已导入内容的来源有哪些更新"))]
    #[command(after_help = examples(&["updates"]))]
    Updates,
    #[command(subcommand, about = say!("Share a scene as a file or a folder", "以文件或文件夹分享场景"))]
    #[command(after_help = examples(&["pack export coding coding.zip", "pack export coding .dsh/scene", "pack import coding.zip --yes --secret tracker.env.TOKEN=abc123", "pack import"]))]
    Pack(Pack),
    #[command(subcommand, about = say!("Move the whole toolroom to another machine", "把整个 Toolroom 迁到另一台机器"))]
    #[command(after_help = examples(&["snapshot export toolroom.zip --with-secrets", "snapshot import toolroom.zip"]))]
    Snapshot(Snapshot),
    #[command(about = say!("Prepare to uninstall: hand servers and skills over to DSH", "准备卸载：把服务器和技能交给 DSH"))]
    #[command(after_help = examples(&["eject --dry-run", "eject"]))]
    Eject(Consent),
    #[command(about = say!("Check the installation", "检查安装状况"), after_help = examples(&["doctor --probe", "doctor --report > report.md"]))]
    Doctor {
        #[arg(long, help = say!("Also connect to each server", "同时连接每个服务器"))]
        probe: bool,
        #[arg(long, conflicts_with = "probe", help = say!("Print a report to share, with no secret", "输出可分享的报告，不含密钥"))]
        report: bool,
    },
    #[command(subcommand, about = say!("Set or remove the access token", "设置或移除访问令牌"))]
    #[command(after_help = examples(&["token set", "token status"]))]
    Token(Token),
    #[command(about = say!("Run any operation and print its JSON reply", "运行任意操作并输出 JSON 回复"))]
    #[command(after_help = examples(&[r#"call scene.save '{"name": "coding", "mcp": ["files"]}'"#, "call mcp.save - < server.json"]))]
    Call {
        op: String,
        #[arg(value_name = "JSON", help = say!("The arguments, or - to read them from standard input", "参数；- 表示从标准输入读取"))]
        arguments: Option<String>,
    },
}

#[derive(Args)]
pub struct Items {
    #[arg(value_parser = kinds())]
    pub kind: KindId,
    #[arg(required = true, help = say!("Names. A tool is server/tool, a memory scene/name", "名称。工具写作 服务器/工具，记忆写作 场景/名称"))]
    pub ids: Vec<String>,
}

#[derive(Subcommand)]
pub enum Scene {
    #[command(about = say!("List the scenes. * marks the one in effect", "列出场景，* 表示当前场景"))]
    List,
    #[command(about = say!("Create or update a scene. A list that is not given stays as it is", "创建或更新场景，未给出的清单保持不变"))]
    Save {
        name: String,
        #[arg(long)]
        description: Option<String>,
        #[arg(long, value_delimiter = ',', num_args = 0..=1, value_name = "NAMES")]
        mcp: Option<Vec<String>>,
        #[arg(long, value_delimiter = ',', num_args = 0..=1, value_name = "NAMES")]
        skills: Option<Vec<String>>,
        #[arg(long, value_delimiter = ',', num_args = 0..=1, value_name = "NAMES")]
        personas: Option<Vec<String>>,
        #[arg(long)]
        preset: Option<String>,
    },
    #[command(about = say!("Enter a scene", "进入场景"))]
    Enter {
        name: String,
        also: Vec<String>,
        #[arg(long, help = say!("Keep the scenes that are entered", "保留已进入的场景"))]
        add: bool,
    },
    #[command(about = say!("Leave the scene", "退出场景"))]
    Leave {
        name: Option<String>,
        #[arg(long, conflicts_with = "name", help = say!("Inherited scenes too", "同时退出继承的场景"))]
        all: bool,
    },
    #[command(about = say!("Move a scene to the recycle bin", "把场景移入回收站"))]
    Remove { name: String },
}

#[derive(Subcommand)]
pub enum Mcp {
    #[command(about = say!("List the servers", "列出服务器"))]
    List,
    #[command(about = say!("Add or update a server", "添加或更新服务器"))]
    Add {
        name: String,
        #[arg(long, conflicts_with_all = ["command", "env"])]
        url: Option<String>,
        #[arg(long, value_name = "NAME=VALUE", value_parser = pair)]
        env: Option<Vec<(String, String)>>,
        #[arg(long, value_name = "NAME=VALUE", value_parser = pair, requires = "url")]
        header: Option<Vec<(String, String)>>,
        #[arg(long)]
        note: Option<String>,
        #[arg(last = true, required_unless_present = "url")]
        command: Vec<String>,
    },
    #[command(about = say!("Connect to a server and list its tools", "连接服务器并列出其工具"))]
    Test { name: String },
    #[command(about = say!("Call one of a server's tools", "调用服务器的一个工具"))]
    Call {
        name: String,
        tool: String,
        #[arg(help = say!("A JSON object, or - to read it from standard input", "JSON 对象；填 - 则从标准输入读取"))]
        arguments: Option<String>,
    },
    #[command(about = say!("Show what a server has printed, and its recent calls", "显示服务器的输出和最近的调用"))]
    Log { name: String },
    #[command(about = say!("Sign in to a server through the browser", "通过浏览器登录服务器"))]
    SignIn { name: String },
    #[command(about = say!("Delete a server's tokens", "删除服务器的登录令牌"))]
    SignOut { name: String },
    #[command(about = say!("Move a server to the recycle bin", "把服务器移入回收站"))]
    Remove { name: String },
}

#[derive(Subcommand)]
pub enum Memory {
    #[command(about = say!("List the memories", "列出记忆"))]
    List,
    #[command(about = say!("Print a memory", "查看记忆"))]
    Show {
        #[arg(value_name = "SCENE/NAME")]
        id: String,
    },
    #[command(about = say!("Create or replace a memory", "创建或替换记忆"))]
    Save {
        #[arg(value_name = "SCENE/NAME")]
        id: String,
        #[arg(allow_hyphen_values = true)]
        #[arg(help = say!("Its text, or - to read it from standard input", "正文；- 表示从标准输入读取"))]
        text: String,
    },
    #[command(about = say!("Move a memory to the recycle bin", "把记忆移入回收站"))]
    Remove {
        #[arg(value_name = "SCENE/NAME")]
        id: String,
    },
}

#[derive(Args)]
pub struct Consent {
    #[arg(short, long, help = say!("Go ahead without asking", "不询问，直接执行"))]
    pub yes: bool,
    #[arg(short = 'n', long, conflicts_with = "yes", help = say!("Only show the preview", "只显示预览"))]
    pub dry_run: bool,
}

#[derive(Args)]
pub struct Picking {
    #[command(flatten)]
    pub consent: Consent,
    #[arg(long, value_delimiter = ',', value_name = "NAMES")]
    #[arg(help = say!("Take only these names, kinds or sources", "只导入这些名称、类别或来源"))]
    pub only: Vec<String>,
    #[arg(long, value_delimiter = ',', value_name = "NAMES")]
    #[arg(help = say!("Leave out these names, kinds or sources", "跳过这些名称、类别或来源"))]
    pub skip: Vec<String>,
    #[arg(long, value_name = "SERVER.KEY=VALUE", value_parser = pair)]
    #[arg(help = say!("A value that a server asks for", "服务器所需的值"))]
    pub secret: Vec<(String, String)>,
}

#[derive(Args)]
pub struct Import {
    #[arg(help = say!("A file, a folder, a git URL, or - for standard input", "文件、文件夹、git URL；- 表示标准输入"))]
    pub source: Option<String>,
    #[arg(long, requires = "source", value_parser = one_of::<FindKind>(["mcp", "skill", "persona", "memory", "transcript"]))]
    #[arg(help = say!("Look for this kind alone", "只查找此类别"))]
    pub kind: Option<FindKind>,
    #[arg(long, conflicts_with = "source", help = say!("Only the earlier DSH plugins", "只迁入旧的 DSH 插件"))]
    pub no_agents: bool,
    #[arg(long, conflicts_with_all = ["source", "no_agents"], value_name = "ID", help = say!("A result of discover", "discover 的某个结果"))]
    pub catalog: Option<String>,
    #[arg(long, help = say!("Switch the imported servers on, unless they come with a scene", "开启导入的服务器（随场景导入的除外）"))]
    pub turn_on: bool,
    #[command(flatten)]
    pub picking: Picking,
}

#[derive(Subcommand)]
pub enum Pack {
    #[command(about = say!("Write a scene and all that it turns on", "导出场景及其开启的全部内容"))]
    Export {
        scene: String,
        #[arg(help = say!("A .zip file or a folder [default: <SCENE>.scene.zip]", ".zip 文件或文件夹［默认：<SCENE>.scene.zip］"))]
        path: Option<String>,
        #[arg(long, help = say!("Replace a pack of another scene", "替换其他场景的场景包"))]
        replace: bool,
    },
    #[command(about = say!("Import a pack", "导入场景包"))]
    Import {
        #[arg(help = say!("A file, a folder or a git URL [default: this project's .dsh/scene]", "文件、文件夹或 git URL［默认：本项目的 .dsh/scene］"))]
        source: Option<String>,
        #[command(flatten)]
        picking: Picking,
    },
}

#[derive(Subcommand)]
pub enum Snapshot {
    #[command(about = say!("Write the whole toolroom to a ZIP file", "把整个 Toolroom 导出为 ZIP 文件"))]
    Export {
        #[arg(default_value = "toolroom-snapshot.zip")]
        path: String,
        #[arg(long, help = say!("Include the secrets, in clear", "包含明文密钥"))]
        with_secrets: bool,
        #[arg(long, value_delimiter = ',', value_name = "PART")]
        #[arg(help = say!("Leave out kinds such as memory, or switches or settings", "略去某些类型（如 memory）、switches 或 settings"))]
        without: Vec<String>,
    },
    #[command(about = say!("Import a snapshot", "导入快照"))]
    Import {
        path: String,
        #[command(flatten)]
        picking: Picking,
    },
}

#[derive(Subcommand)]
pub enum Token {
    #[command(about = say!("Tell whether a token is set", "查看是否已设置令牌"))]
    Status,
    #[command(about = say!("Set a new token, typed or read from standard input", "设置新令牌（手动输入或从标准输入读取）"))]
    Set,
    #[command(about = say!("Remove the token", "移除令牌"))]
    Remove,
}

/// `NAME=VALUE`, or `Name: value` as headers are written.
fn pair(typed: &str) -> Result<(String, String), String> {
    let (name, value) = typed.split_once(['=', ':']).ok_or_else(|| say!("write it as NAME=VALUE", "请写作 名称=值"))?;
    Ok((name.trim().to_owned(), value.trim_start().to_owned()))
}

/// The fields that were given. The others keep their values.
pub fn given<const N: usize>(fields: [(&str, Value); N]) -> Map<String, Value> {
    fields.into_iter().filter(|(_, value)| !value.is_null()).map(|(name, value)| (name.into(), value)).collect()
}
