//! Typed commands: `/scene`, and the `/skill-…` group.

use base::text::name::fold;

use super::catalog::{self, Item};
use super::menu::{self, MenuPick};
use super::surfaces::Surfaces;
use crate::kinds::skill::SKILL;
use crate::prelude::*;
use crate::scene::entering::{self, SceneEnter};

const MAX_LINES: usize = 50;

pub fn ops() -> Vec<Op> {
    vec![
        Op::read("command.list", "Lists the typed commands that are switched on.", |view, _: NoArgs| offered(view)),
        Op::task("command.run", "Runs a typed command for a conversation, and returns what to show.", run),
        Op::task("command.resume", "Runs the typed command that was held for lack of the access token.", resume),
    ]
}

#[derive(Serialize, TS)]
struct TypedCommand {
    name: &'static str,
    description: Text,
    /// What to type after it, if anything.
    hint: Option<Text>,
}

fn offered(view: &View) -> Result<Vec<TypedCommand>> {
    let Surfaces { scene_command, skill_commands, .. } = Surfaces::load(view)?;
    let scenes = text!("[names | +name | off]", "[名称… | +名称 | off]");
    let skill = || Some(text!("<skill>", "<技能>"));
    let all = [
        ("scene", text!("Enter or leave a scene", "进入或离开场景"), Some(scenes)),
        ("skill-browse", text!("List every skill", "列出全部技能"), None),
        ("skill-search", text!("Search the skills", "搜索技能"), Some(text!("<words>", "<关键词>"))),
        ("skill-introduce", text!("Turn a skill on here", "在此开启一个技能"), skill()),
        ("skill-list", text!("List the skills that are on here", "列出此处已开启的技能"), None),
        ("skill-remove", text!("Turn a skill off here", "在此关闭一个技能"), skill()),
    ];
    let on = all.into_iter().filter(|(name, ..)| if *name == "scene" { scene_command } else { skill_commands });
    Ok(on.map(|(name, description, hint)| TypedCommand { name, description, hint }).collect())
}

#[derive(Clone, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
struct CommandRun {
    session: String,
    workspace: Option<String>,
    name: String,
    input: Option<String>,
}

/// The host carries no token along with a command. So it waits here, by conversation, for the browser that typed it.
#[derive(Default)]
struct Held(Mutex<HashMap<String, CommandRun>>);

fn run(call: &Call, typed: CommandRun) -> Result<String> {
    let held = call.room.shared::<Held>();
    held.0.lock().remove(&typed.session);
    match carry_out(call, &typed) {
        Err(failure) if failure.code == Code::AccessNeeded => {
            held.0.lock().insert(typed.session.clone(), typed);
            fail!(
                AccessNeeded,
                "This needs the access token, so it was handed to your browser to finish.",
                "此命令需要访问令牌，已转交浏览器完成。"
            );
        }
        outcome => outcome,
    }
}

#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields)]
struct CommandResume {
    session: String,
}

fn resume(call: &Call, CommandResume { session }: CommandResume) -> Result<Option<String>> {
    let typed = call.room.shared::<Held>().0.lock().get(&session).cloned();
    typed.map(|typed| run(call, typed)).transpose()
}

fn carry_out(call: &Call, CommandRun { session, workspace, name, input }: &CommandRun) -> Result<String> {
    if call.read(offered)?.iter().all(|command| command.name != name) {
        fail!(
            CommandOff,
            "/{name} is not on. See the Host tab of the Tools panel.",
            "/{name} 未开启。请查看“工具”面板的“宿主”页。"
        );
    }
    let layer = LayerRef::chat(session).in_folder(workspace.clone());
    let input = input.as_deref().unwrap_or_default().trim().trim_matches(['"', '\'', '“', '”', '「', '」']);
    let kind = if name == "scene" { SCENE } else { SKILL };
    let mut items = catalog::items(call, &layer, kind)?;
    let named = items.iter().find(|item| fold(&item.id) == fold(input)).map(|item| item.id.clone());
    let (id, on) = match (name.as_str(), named) {
        ("skill-search", _) => return Ok(listing(&catalog::matching(items, input))),
        ("skill-list", _) => {
            items.retain(|item| item.state != State::Off);
            return Ok(listing(&items));
        }
        ("skill-browse", _) => return Ok(listing(&items)),
        ("scene", _) if input.is_empty() => return Ok(listing(&items)),
        (_, Some(id)) => (id, name != "skill-remove"),
        ("scene", None) if ["off", "none", "leave", "关闭", "离开"].contains(&fold(input).as_str()) => {
            (String::new(), false)
        }
        ("scene", None) => return enter_several(call, layer, input, items),
        (_, None) => return Err(unknown(input, items)),
    };
    Ok(menu::pick(call, MenuPick { layer: Some(layer), kind, id, on })?.summary.to_string())
}

/// `a b` is both scenes, and `+b` adds one. A name may have spaces, so the longest that fits is taken.
fn enter_several(call: &Call, layer: LayerRef, input: &str, scenes: Vec<Item>) -> Result<String> {
    let words: Vec<_> = input.split([' ', '\u{3000}', ',', '，', '、', '+']).filter(|word| !word.is_empty()).collect();
    let (mut rest, mut names) = (&words[..], Vec::new());
    while !rest.is_empty() {
        let named =
            |count: usize| Some((count, scenes.iter().find(|it| fold(&it.id) == fold(&rest[..count].join(" ")))?));
        let Some((count, scene)) = (1..=rest.len().min(8)).rev().find_map(named) else {
            return Err(unknown(if names.is_empty() { input } else { rest[0] }, scenes));
        };
        names.push(scene.id.clone());
        rest = &rest[count..];
    }
    let Some((name, also)) = names.split_first() else { return Err(unknown("", scenes)) };
    let add = Some(input.starts_with('+'));
    let args = SceneEnter { name: name.clone(), also: Some(also.into()), layer: Some(layer), add };
    Ok(call.run(entering::enter, args)?.summary.to_string())
}

fn unknown(input: &str, items: Vec<Item>) -> Error {
    let near = catalog::matching(items.clone(), input);
    let names: Vec<_> = (if near.is_empty() { &items } else { &near }).iter().take(8).map(|item| &*item.id).collect();
    match (input, names.join(", ")) {
        (_, names) if names.is_empty() => {
            error!(
                CommandUnknown,
                "There are none yet. Add one in the Tools panel.", "目前还没有。请在“工具”面板中添加。"
            )
        }
        ("", names) => error!(CommandUnknown, "Add a name, such as: {names}", "请加上名称，例如：{names}"),
        (_, names) => {
            error!(CommandUnknown, "Nothing is named \"{input}\". Try: {names}", "没有名为“{input}”的项。可选：{names}")
        }
    }
}

fn listing(items: &[Item]) -> String {
    let line = |item: &Item| {
        let mark = match item.state {
            State::On | State::Always => '●',
            State::OnDemand => '◐',
            State::Off => '○',
        };
        format!("{mark} {}  {}", item.id, catalog::shortened(&item.note)).trim_end().to_owned()
    };
    let mut lines: Vec<_> = items.iter().take(MAX_LINES).map(line).collect();
    match items.len().saturating_sub(MAX_LINES) {
        0 if items.is_empty() => lines.push(text!("None.", "没有。").to_string()),
        0 => {}
        more => lines.push(text!("…and {more} more.", "……另有 {more} 项。").to_string()),
    }
    lines.join("\n")
}
