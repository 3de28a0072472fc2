//! Personas as a kind. Each is `subagents/<name>.md`.

use base::text::decode;
use kernel::audience::{Size, Ware, Wares};
use kernel::items::{Content, Cost, Layout, Names, Row, Summary, line_costs};
use kernel::layers::Equipment;
use kernel::names::{Bill, Control, KindInfo, PLAIN, Rename, Thrift, Through};

use super::following::{ServerMoves, follow_server};
use super::{Persona, equipment};
use crate::kinds::mcp::{self, MCP};
use crate::prelude::*;

pub const PERSONA: KindId = KindId(&KindInfo {
    key: "persona",
    rank: 60,
    noun: ["subagent", "子代理"],
    control: Control::SwitchOrOnDemand,
    default: State::Off,
    scene_field: Some("personas"),
    restores_afresh: true,
    switch_tool: Some("subagent_manager_switch"),
    tab: Some("subagents"),
    menu_rank: Some(4),
    bill: Some(Bill {
        part: "subagents",
        title: ["Subagents", "子代理"],
        messages: &["subagents"],
        has_items: false,
        is_allowed_for: true,
    }),
    is_counted: true,
    thrift: Some(Thrift {
        remedy: State::Off, ..Thrift::on_demand("personas", ["subagent", "subagents", "个子代理"])
    }),
    through: Some(Through { tool: super::RUN_TOOL, argument: "agent", verb: "run" }),
    ..PLAIN
});

pub struct Personas;

/// The personas whose names pass `is_wanted`. Only those are read.
pub fn load(view: &View, is_wanted: impl Fn(&str) -> bool) -> Result<Vec<(String, Arc<Persona>)>> {
    let mut personas = Vec::new();
    for (name, place) in Personas.places(view)?.into_iter().filter(|(name, _)| is_wanted(name)) {
        personas.extend(view.item_in(&place.main, Persona::parse)?.map(|persona| (name, persona)));
    }
    Ok(personas)
}

impl Library for Personas {
    fn start_afresh(&self, tx: &mut Tx, name: &str) -> Result<()> {
        tx.delete::<Equipment>(name)?;
        kernel::layers::forget(tx, PERSONA, name)
    }

    fn layout(&self) -> &'static Layout {
        &Layout {
            folder: "subagents",
            main: None,
            max_bytes: 256 << 10,
            codes: [Code::PersonaMissing, Code::NameTaken, Code::FileChanged],
        }
    }
}

impl Kind for Personas {
    fn id(&self) -> KindId {
        PERSONA
    }

    fn library(&self) -> Option<&dyn Library> {
        Some(self)
    }

    fn rows(&self, view: &View, at: &Resolver) -> Result<Vec<Row>> {
        Ok(load(view, |_| true)?
            .into_iter()
            .map(|(name, it)| Row::plain(at, PERSONA, name, it.summary().to_owned()))
            .collect())
    }

    fn costs(&self, audience: &Audience) -> Result<Vec<Cost>> {
        let line = |(name, persona): (String, Arc<Persona>)| (name.clone(), super::catalog_line(&name, &persona));
        let lines: Vec<_> = load(audience.view, |_| true)?.into_iter().map(line).collect();
        let is_told = audience.is_told("subagents")? && super::context(audience)?.is_some();
        Ok(line_costs(self.items(audience.view, &audience.resolver)?, &lines, |item| {
            is_told && audience.has(PERSONA, &item.id, item.decision.state)
        }))
    }

    fn wares(&self, audience: &Audience) -> Result<Vec<Wares>> {
        if !crate::kinds::own_tools::is_offered(audience, super::RUN_TOOL) || !audience.is_told("subagents")? {
            return Ok(Vec::new());
        }
        let ware = |(name, persona): (String, Arc<Persona>)| {
            let (size, state) = (Size::of(&super::catalog_line(&name, &persona)), super::state(audience, &name));
            (Ware::listed(name, persona.summary().to_owned(), size), state)
        };
        let (items, (note, overhead)) = (super::usable(audience)?.into_iter().map(ware).collect(), Default::default());
        Ok(vec![Wares { kind: PERSONA, name: "subagents".into(), note, domain: "subagents", overhead, items }])
    }

    fn touched(&self, tx: &Tx) -> Result<Vec<(KindId, String)>> {
        let equipped = tx.changed_records().filter(|it| it.kind == Equipment::KIND).map(|it| it.key.clone());
        Ok(self.shelf().touched_names(tx).into_iter().chain(equipped).map(|name| (PERSONA, name)).collect())
    }

    fn remove(&self, tx: &mut Tx, name: &str) -> Result<Receipt> {
        let path = self.shelf().require(tx, name)?.main;
        kernel::items::bin::discard(tx, PERSONA, name, &[Equipment::KIND], &[path])
    }

    fn loosening(&self, before: &View, was: &str, after: &Tx, name: &str) -> Result<Option<Text>> {
        let gained = equipment::confirmed(after, name)?.beyond(&equipment::confirmed(before, was)?);
        if !gained.is_empty() && after.renames.iter().all(|rename| rename.kind == PERSONA) {
            let Text { en, zh } = Text::join(gained, ", ", "、");
            return Ok(Some(text!(
                "Subagent {name} gets {en}, even where that is off",
                "子代理 {name} 将获得{zh}，即使它在别处是关闭的"
            )));
        }
        let (old, new) = (load(before, |it| it == was)?.pop(), load(after, |it| it == name)?.pop());
        let follows_server = after.renames.iter().any(|rename| rename.kind == MCP);
        let is_loosened = !follows_server && old.zip(new).is_some_and(|((_, old), (_, new))| !new.is_within(&old));
        Ok(is_loosened.then(|| text!("Subagent {name} gets more tools", "子代理 {name} 将获得更多工具")))
    }

    fn follow_rename(&self, tx: &mut Tx, rename @ Rename { kind, from, to }: &Rename) -> Result<()> {
        equipment::follow(tx, rename)?;
        if *kind != MCP {
            return Ok(());
        }
        let servers = mcp::known(tx, &Resolver::load(tx, &LayerRef::default())?)?;
        follow_server(tx, &ServerMoves::among(&servers, from, to))
    }

    fn respelled(&self, _: &str, content: &Content, names: &Names) -> Option<Content> {
        let moved = ServerMoves::of(names.pairs(MCP)).persona(&content.text);
        let text = moved.as_ref().map_or(&content.text[..], |text| text.as_bytes());
        equipment::in_file(text, &|kind, id| names.brought(kind, id)).or(moved).map(Content::of_text)
    }

    fn summary(&self, _: &str, content: &Content, _: bool) -> Summary {
        let persona = Persona::parse(&decode(&content.text));
        let uses = persona.tools.iter().map(|tools| format!("tools: [{}]", tools.join(", "))).collect();
        Summary { detail: persona.summary().to_owned(), uses, ..Summary::default() }
    }
}
