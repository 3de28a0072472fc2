//! What the live host can do for Toolroom, judged from the features that the shim and the page found in it.

use super::tasks::{Probe, ProbeHost};
use crate::prelude::*;

pub fn ops() -> Vec<Op> {
    vec![Op::task("host.get", "Tells the host's version, and how far it supports each capability.", get).needs_host()]
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, TS)]
#[serde(rename_all = "lowercase")]
enum Support {
    Native,
    Adapted,
    Unavailable,
}

#[derive(Serialize, TS)]
struct Capability {
    id: &'static str,
    title: Text,
    support: Support,
    reason: Text,
}

#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
#[ts(optional_fields)]
struct HostGet {
    /// What the browser found. Without it, the capabilities of the page are left out.
    page_features: Option<Vec<String>>,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
struct HostInfo {
    host_version: Option<String>,
    node_version: String,
    version: &'static str,
    data_dir: String,
    capabilities: Vec<Capability>,
}

fn get(call: &Call, HostGet { page_features }: HostGet) -> Result<HostInfo> {
    let Probe { version, node, mut features } = call.ask(ProbeHost {})?;
    let page = page_features.map(|found| features.extend(found)).map(|()| of_page()).unwrap_or_default();
    Ok(HostInfo {
        host_version: version,
        node_version: node,
        version: env!("CARGO_PKG_VERSION"),
        data_dir: call.room.home.data.to_string_lossy().into_owned(),
        capabilities: of_server().into_iter().chain(page).map(|need| need.judge(&features)).collect(),
    })
}

/// A capability, and the ways to have it, best first: the feature that each takes, and what to say about it.
struct Need(&'static str, Text, Vec<(&'static str, Support, Text)>);

impl Need {
    fn judge(self, features: &BTreeSet<String>) -> Capability {
        let Self(id, title, ways) = self;
        let simplest = ways.last().map_or(id, |(feature, ..)| feature);
        let lacking = text!("This DSH lacks the feature ({simplest}).", "此 DSH 没有这项功能（{simplest}）。");
        let way = ways.into_iter().find(|(feature, ..)| features.contains(*feature));
        let (support, reason) = way.map_or((Support::Unavailable, lacking), |(_, support, reason)| (support, reason));
        Capability { id, title, support, reason }
    }
}

#[rustfmt::skip]
fn of_server() -> Vec<Need> {
    use Support::{Adapted, Native};
    vec![
        Need("tools", text!("Tools per conversation", "按对话控制工具"), vec![
            ("tools.list", Native, text!("DSH hides and refuses the tools that are off.", "由 DSH 隐藏并拒绝已关闭的工具。")),
        ]),
        Need("timing", text!("Changes that hold at once", "更改即时生效"), vec![
            ("agent.preStep", Adapted, text!("Each step waits until Toolroom has set its tools.", "每一步都会等 Toolroom 设置好工具后再开始。")),
        ]),
        Need("mcp-resources", text!("MCP resources and instructions", "MCP 资源与说明"), vec![
            ("mcpResources", Adapted, text!("DSH shows them to all; Toolroom limits them to each conversation.", "DSH 默认对所有对话可见，由 Toolroom 按对话限制。")),
        ]),
        Need("skills", text!("Skills per conversation", "按对话控制技能"), vec![
            ("skills.registerProvider", Native, text!("DSH is told which skills each conversation has.", "直接告知 DSH 每个对话有哪些技能。")),
        ]),
        Need("personas", text!("Subagents with instructions of their own", "带有专属指令的子代理"), vec![
            ("subagents.start", Native, text!("DSH takes a subagent's instructions and tool limits.", "DSH 直接支持子代理的指令和工具限制。")),
            ("subagents.startActivation", Adapted, text!("DSH takes none, so Toolroom applies them as the subagent starts.", "DSH 不支持，由 Toolroom 在子代理启动时应用。")),
        ]),
        Need("approval", text!("Confirmation cards", "确认卡片"), vec![
            ("approval", Native, text!("DSH asks you before the model changes something.", "模型更改设置前，由 DSH 向你确认。")),
        ]),
        Need("archive", text!("Restoring archived conversations", "恢复已归档的对话"), vec![
            ("workspaceRegistry.unarchiveSession", Native, text!("DSH archives and restores them.", "由 DSH 归档和恢复。")),
            ("workspaceRegistry.setState", Adapted, text!("DSH can only archive; Toolroom takes them off its list.", "DSH 只能归档，由 Toolroom 将其移出归档列表。")),
        ]),
        Need("delete", text!("Deleting conversations", "删除对话"), vec![
            ("sessionPersistence.locate", Adapted, text!("DSH cannot delete them; Toolroom removes their files.", "DSH 不能删除对话，由 Toolroom 删除其文件。")),
        ]),
        Need("plugins", text!("Switching and adding plugins", "开关与添加插件"), vec![
            ("pluginManager", Native, text!("DSH's own plugin manager does it.", "由 DSH 自带的插件管理器完成。")),
            ("loader.entries", Adapted, text!("Toolroom edits DSH's config file. A new plugin starts after a restart.", "由 Toolroom 修改 DSH 的配置文件。新插件在重启后生效。")),
        ]),
        Need("commands", text!("Typed commands", "输入命令"), vec![
            ("commands", Native, text!("They are listed with DSH's own.", "与 DSH 自带的命令列在一起。")),
        ]),
        Need("login", text!("Sign-in", "登录"), vec![
            ("connection.login", Native, text!("DSH's sign-in protects Toolroom too.", "DSH 的登录同样保护 Toolroom。")),
            ("connection", Adapted, text!("DSH has no sign-in; Toolroom checks where each request comes from.", "DSH 没有登录功能，由 Toolroom 检查每个请求的来源。")),
        ]),
    ]
}

#[rustfmt::skip]
fn of_page() -> Vec<Need> {
    use Support::{Adapted, Native};
    vec![
        Need("menu", text!("The / menu", "/ 菜单"), vec![
            ("inputTriggers.header", Native, text!("It has a breadcrumb to go back.", "可通过路径导航返回上一级。")),
            ("inputTriggers", Adapted, text!("DSH has no breadcrumb, so a Back row stands in.", "DSH 没有路径导航，以“返回”一行代替。")),
        ]),
        Need("page", text!("Full-page panel", "全页面板"), vec![
            ("layout.selectPanel", Native, text!("It is a page in the sidebar.", "是侧边栏中的一个页面。")),
            ("layout", Adapted, text!("It opens over the chat, from the foot of the sidebar.", "从侧边栏底部打开，覆盖在聊天之上。")),
        ]),
    ]
}

#[cfg(test)]
mod tests {
    use super::{Support, of_server};

    #[test]
    fn the_best_way_that_the_host_has_decides() {
        let judged = |features: &[&str]| {
            let need = of_server().into_iter().find(|need| need.0 == "plugins").unwrap();
            need.judge(&features.iter().map(|feature| feature.to_string()).collect())
        };
        assert_eq!(judged(&["loader.entries", "pluginManager"]).support, Support::Native);
        assert_eq!(judged(&["loader.entries"]).support, Support::Adapted);
        let lacking = judged(&["commands"]);
        assert_eq!(
            (lacking.support, &*lacking.reason.en),
            (Support::Unavailable, "This DSH lacks the feature (loader.entries).")
        );
    }
}
