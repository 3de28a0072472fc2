//! What DSH has no place for.

use crate::kinds::cli_tool::CLI;
use crate::kinds::mcp::{self, MCP_TOOL, Origin};
use crate::kinds::memory::MEMORY;
use crate::kinds::persona::PERSONA;
use crate::kinds::prompt::{PRESET, QUICK_PROMPT};
use crate::kinds::skill;
use crate::prelude::*;

const NAMES_SHOWN: usize = 12;
/// The sources that DSH reads by itself.
const HOST_SOURCES: [&str; 4] = ["dsh", "agents", "host", "plugins"];

pub fn list(view: &View, resolver: &Resolver) -> Result<Vec<Text>> {
    let mut lines = Vec::new();
    let mut add = |what: Text, names: Vec<String>| {
        let Text { en, zh } = what;
        let shown = base::text::some_of(&names, NAMES_SHOWN);
        lines.extend((!names.is_empty()).then(|| text!("{en}: {shown}", "{zh}：{shown}")));
    };

    let known = mcp::known(view, resolver)?;
    let state_of = |name: &str| known.iter().find(|it| it.name == name).map_or(State::Off, |it| it.decision.state);
    let off_in = |origin| -> Result<Vec<String>> {
        let is_from = |name: &String| mcp::origin(view, name).is_ok_and(|other| other == origin);
        Ok(mcp::names(view)?.into_iter().filter(|name| state_of(name) == State::Off && is_from(name)).collect())
    };
    let is_running = |id: &String| id.split_once('/').is_some_and(|(server, _)| state_of(server) != State::Off);
    let muted = muted_tools(view, resolver)?.into_iter().filter(is_running).collect();
    add(text!("Muted tools, which DSH will offer to the model again", "已静音的工具（DSH 会重新提供给模型）"), muted);
    add(text!("Servers that are off", "已关闭的服务器"), off_in(Origin::Store)?);
    add(
        text!("Servers from bundles, which DSH will turn on again", "来自插件包的服务器（DSH 会重新开启）"),
        [off_in(Origin::Bundle)?, off_in(Origin::Host)?].concat(),
    );
    let on_demand = known.iter().filter(|it| it.decision.state == State::OnDemand).map(|it| it.name.clone());
    add(
        text!("Loading on demand, so all their tools will be sent", "按需加载（这些服务器的工具将全部发送）"),
        on_demand.collect(),
    );
    let noted = known.iter().filter(|it| !it.note.is_empty()).map(|it| it.name.clone());
    add(text!("Server notes", "服务器备注"), noted.collect());

    let skills = skill::catalog(view, resolver)?;
    let skills_where = |is_on: bool, from: fn(&str) -> bool| {
        let matching = skills.iter().filter(|it| (it.decision.state != State::Off) == is_on && from(&it.source));
        matching.map(|it| it.name.clone()).collect()
    };
    let (is_hosts, is_ours) = (|source: &str| HOST_SOURCES.contains(&source), |source: &str| source == "library");
    add(
        text!("Skills that you switched off, which DSH will offer again", "你关闭的技能（DSH 会重新提供）"),
        skills_where(false, is_hosts),
    );
    add(text!("Library skills that are off", "技能库中已关闭的技能"), skills_where(false, is_ours));
    let is_served = |source: &str| source != "library" && !HOST_SOURCES.contains(&source);
    add(
        text!("Skills in folders that DSH does not read", "位于 DSH 不读取的文件夹中的技能"),
        skills_where(true, is_served),
    );

    add(text!("Scenes", "场景"), SCENE.handler().names(view)?);
    let ids = |kind: KindId| kind.handler().names(view);
    add(text!("Memories", "记忆"), ids(MEMORY)?);
    add(text!("Subagents", "子代理"), ids(PERSONA)?);
    add(text!("Quick prompts", "快捷提示词"), ids(QUICK_PROMPT)?);
    add(text!("Prompt presets (AGENTS.md stays as it is)", "提示词预设（AGENTS.md 保持不变）"), ids(PRESET)?);
    let clis = CLI.handler().items(view, resolver)?.into_iter().filter(|cli| cli.decision.state == State::On);
    add(text!("CLIs announced to the model", "已告知模型的 CLI"), clis.map(|cli| cli.id).collect());

    let layers = view.keys::<Layer>()?.iter().filter(|key| LayerId::from_key(key) != LayerId::Global).count();
    if layers > 0 {
        lines.push(text!(
            "The own set-ups of projects and conversations: {layers}",
            "各项目和对话自己的配置：{layers} 个"
        ));
    }
    let data = view.room.home.data.display();
    lines.push(text!(
        "Toolroom's data stays in {data}, secrets included, and is there again if you reinstall.",
        "Toolroom 的数据（含密钥）会保留在 {data}，重新安装后即可继续使用。"
    ));
    Ok(lines)
}

/// By switch as well as by tool, since a server that has not run yet has no known tools.
fn muted_tools(view: &View, resolver: &Resolver) -> Result<BTreeSet<String>> {
    let blocked = Layer::load(view, &LayerId::Global)?.blocks.remove(&MCP_TOOL).unwrap_or_default();
    let switched = resolver.tiers().iter().filter_map(|tier| tier.opinions.states.get(&MCP_TOOL));
    let ids = switched.flat_map(|states| states.keys().cloned()).chain(blocked);
    Ok(ids.filter(|id| resolver.decide(MCP_TOOL, id, State::On).state == State::Off).collect())
}
