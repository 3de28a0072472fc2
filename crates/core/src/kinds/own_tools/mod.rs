//! Toolroom's own model tools as items: which of them an agent is offered, and what they cost.
//!
//! What they do is in `entrances/model_tool`. The registry declares them here, so that any kind can ask about one.

mod listing;
pub mod sets;

use std::sync::OnceLock;

use kernel::audience::{Size, ToolFormat};
use kernel::items::{Carried, Cost};
use kernel::names::{Bill, KindInfo, PLAIN};

use crate::prelude::*;

pub use listing::TASKS;

/// The tool through which the model finds the others.
pub const FINDER: &str = "tool_manager_tools";

pub const MODEL_TOOL: KindId = KindId(&KindInfo {
    key: "model-tool",
    rank: 100,
    noun: ["tool", "工具"],
    scene_field: Some("modelTools"),
    switch_tool: Some(FINDER),
    is_counted: true,
    bill: Some(Bill {
        part: "model-tools",
        title: ["Model tools", "模型工具"],
        messages: &[],
        has_items: true,
        is_allowed_for: true,
    }),
    ..PLAIN
});

#[derive(Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ToolSchema {
    pub name: &'static str,
    pub description: &'static str,
    pub parameters: Value,
    /// Several calls of it in one step may run at once.
    pub is_concurrent: bool,
}

impl ToolSchema {
    pub fn size(&self, format: ToolFormat) -> Size {
        format.size(self.name, self.description, &self.parameters)
    }
}

/// Who gets a tool.
#[derive(Clone, Copy)]
pub struct Terms {
    pub is_default: bool,
    /// It is on by default where this holds.
    pub is_needed: fn(&Resolver) -> bool,
    /// An agent that it does not suit lacks it, whatever its switch.
    pub suits: fn(&Audience) -> bool,
    /// When it asks the user, for the reference and the Host tab.
    pub asks: Option<[&'static str; 2]>,
}

pub struct Declared(pub ToolSchema, pub Terms);

static DECLARED: OnceLock<Vec<Declared>> = OnceLock::new();

pub fn declare(tools: fn() -> Vec<Declared>) {
    DECLARED.get_or_init(tools);
}

fn all() -> impl Iterator<Item = &'static Declared> {
    DECLARED.get().into_iter().flatten()
}

impl Declared {
    fn item(&self, at: &Resolver) -> Item {
        let default = if self.1.is_default || (self.1.is_needed)(at) { State::On } else { State::Off };
        Item::plain(at, MODEL_TOOL, self.0.name.into(), default)
    }

    fn is_given(&self, audience: &Audience) -> bool {
        self.item(&audience.resolver).decision.state == State::On
            && (self.1.suits)(audience)
            && audience.permits(self.0.name)
    }
}

pub fn ops() -> Vec<Op> {
    listing::ops().into_iter().chain(sets::ops()).collect()
}

pub fn names() -> impl Iterator<Item = &'static str> {
    all().map(|tool| tool.0.name)
}

pub fn defaults() -> impl Iterator<Item = &'static str> {
    all().filter(|tool| tool.1.is_default).map(|tool| tool.0.name)
}

/// Text that names one of our tools asks this first: the model must never be sent to a tool that it lacks.
pub fn is_offered(audience: &Audience, name: &str) -> bool {
    all().any(|tool| tool.0.name == name && tool.is_given(audience))
}

pub fn offered(audience: &Audience) -> Vec<ToolSchema> {
    all().filter(|tool| tool.is_given(audience)).map(|tool| tool.0.clone()).collect()
}

pub struct OwnTools;

impl Kind for OwnTools {
    fn id(&self) -> KindId {
        MODEL_TOOL
    }

    fn called(&self, _: &View, _: &str, tool: &str, _: &Value) -> Result<Option<String>> {
        Ok(names().find(|name| *name == tool).map(str::to_owned))
    }

    fn items(&self, _: &View, at: &Resolver) -> Result<Vec<Item>> {
        Ok(all().map(|tool| tool.item(at)).collect())
    }

    fn costs(&self, audience: &Audience) -> Result<Vec<Cost>> {
        let format = ToolFormat::of(audience.view.room)?;
        Ok(all()
            .map(|tool| tool.item(&audience.resolver).costing(tool.0.size(format), tool.is_given(audience)))
            .collect())
    }

    fn carried(&self) -> Vec<Carried> {
        vec![Carried::of::<sets::ToolSet>()]
    }
}
