//! What a persona file says.

use base::text::frontmatter::{self, Document, Keys};
use kernel::layers::ToolLimit;

use super::restrictions;
use crate::prelude::*;

/// Every key that ends a description.
const KEYS: Keys = &[
    "name",
    "description",
    "provider",
    "model",
    "reasoningEffort",
    "effort",
    "output",
    "tools",
    "toolsDeny",
    "disallowedTools",
    "toolsByPreset",
    "catalogDepth",
    "maxDepth",
    "continuable",
    "permissionMode",
    "maxTurns",
    "skills",
    "mcpServers",
    "memories",
    "hooks",
    "color",
    "memory",
    "background",
    "isolation",
    "mode",
    "permission",
    "permissions",
    "readonly",
    "excludeTools",
];
pub const DENY_KEYS: &[&str] = &["toolsDeny", "disallowedTools"];
pub const BACKGROUND_KEYS: &[&str] = &["continuable", "background"];
pub const DEPTH_KEYS: &[&str] = &["catalogDepth", "maxDepth"];

/// An empty provider, model or effort means the parent's.
#[derive(Debug, Clone, Default, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Persona {
    /// Empty if the file gives none.
    pub description: String,
    pub body: String,
    /// What its answer must be like, one requirement to a line.
    pub output: String,
    pub provider: String,
    pub model: String,
    pub reasoning_effort: String,
    /// It can be run by agents that are less deep than this. A top-level conversation is at depth 0.
    pub catalog_depth: u32,
    /// An allow list. `null` means no limit, and an empty list no tools.
    pub tools: Option<Vec<String>>,
    pub tools_deny: Vec<String>,
    /// Takes the place of both lists in an agent preset.
    pub tools_by_preset: BTreeMap<String, ToolLimit>,
    /// What it gets even where its parent has it off, once the user has confirmed that.
    pub equipment: kernel::layers::Equipment,
    /// It runs in the background, and can be asked follow-up questions.
    pub continuable: bool,
    /// Why it cannot be run: part of its header cannot be read.
    pub problem: Option<Text>,
}

impl Persona {
    pub fn parse(text: &str) -> Self {
        let header = parse_header(text);
        let word = |key| header.word(&[key]).filter(|word| word != "inherit").unwrap_or_default();
        let depth = header.word(DEPTH_KEYS).map_or(Ok(1), |depth| depth.parse::<u32>());
        let by_preset = header.raw(&["toolsByPreset"]).map(preset_limits).collect::<Option<Vec<_>>>();
        let problem = if header.is_unclosed {
            Some(text!("Its header has no closing --- line. Add one.", "文件头缺少结尾的 --- 行，请补上。"))
        } else if by_preset.is_none() {
            Some(text!(
                "Write each line under toolsByPreset as \"preset: allow: a, b\" or \"preset: deny: a\".",
                "toolsByPreset 下的每一行应写作“预设: allow: a, b”或“预设: deny: a”。"
            ))
        } else {
            depth.is_err().then(|| text!("catalogDepth must be a whole number.", "catalogDepth 必须是整数。"))
        };
        // A file that was put here by hand may still have another agent's spellings.
        let listed = restrictions::allow_list(&header);
        let mut own = ToolLimit { allow: listed, deny: header.names(DENY_KEYS).unwrap_or_default() };
        let refused = header.names(&["disallowedTools"]).unwrap_or_default();
        restrictions::add(&mut own.deny, restrictions::map_tools(&refused, false, &mut Vec::new()));
        let ToolLimit { allow, deny } = own.within(restrictions::of(&header, &mut Vec::new()));
        Self {
            description: header.prose("description"),
            output: header.prose("output"),
            provider: word("provider"),
            model: word("model"),
            reasoning_effort: word("reasoningEffort"),
            catalog_depth: depth.unwrap_or(1).max(1),
            tools: allow,
            tools_deny: deny,
            tools_by_preset: by_preset.into_iter().flatten().flatten().collect(),
            equipment: super::equipment::named_in(&header),
            continuable: header
                .word(BACKGROUND_KEYS)
                .is_some_and(|word| ["true", "yes", "on", "1"].contains(&&*word.to_lowercase())),
            problem,
            body: header.body,
        }
    }

    /// Its description, else its first line.
    pub fn summary(&self) -> &str {
        let lines = self.body.lines().map(|line| line.trim().trim_start_matches('#').trim());
        [self.description.as_str()].into_iter().chain(lines).find(|line| !line.is_empty()).unwrap_or_default()
    }

    /// Whether it may use no tool that `other` may not, in any agent preset. One that cannot run uses none.
    pub fn is_within(&self, other: &Self) -> bool {
        let presets =
            self.tools_by_preset.keys().chain(other.tools_by_preset.keys()).map(|preset| Some(preset.as_str()));
        let holds = |preset| self.limit_in(preset).is_within(&other.limit_in(preset));
        self.problem.is_some() || (other.problem.is_none() && presets.chain([None]).all(holds))
    }

    pub fn limit_in(&self, agent_preset: Option<&str>) -> ToolLimit {
        let own = agent_preset.and_then(|preset| self.tools_by_preset.get(preset)).cloned();
        own.unwrap_or_else(|| ToolLimit { allow: self.tools.clone(), deny: self.tools_deny.clone() })
    }
}

/// From YAML, or from lines of `preset: allow: a, b`. `None` if any of it is not understood.
fn preset_limits(raw: &str) -> Option<BTreeMap<String, ToolLimit>> {
    let mut rules: Vec<(String, String, Value)> = Vec::new();
    match frontmatter::value(raw) {
        Value::Null => {}
        Value::Object(presets) => {
            for (preset, lists) in presets {
                rules.extend(
                    lists.as_object()?.iter().map(|(mode, names)| (preset.clone(), mode.clone(), names.clone())),
                );
            }
        }
        _ => {
            for line in raw.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#')) {
                let mut parts = line.splitn(3, [':', '：']).map(str::trim);
                rules.push((parts.next()?.into(), parts.next()?.to_lowercase(), frontmatter::value(parts.next()?)));
            }
        }
    }
    let mut limits = BTreeMap::<String, ToolLimit>::new();
    for (preset, mode, names) in rules {
        let limit = limits.entry(preset).or_default();
        match mode.as_str() {
            "allow" => limit.allow = Some(frontmatter::names_in(&names)),
            "deny" => limit.deny = frontmatter::names_in(&names),
            _ => return None,
        }
    }
    Some(limits)
}

/// Whether a key has no effect here, and does not just describe the file either.
pub fn is_idle(key: &str) -> bool {
    let is_known = frontmatter::is_among(key, KEYS) || frontmatter::is_among(key, &["kind", "version"]);
    !is_known || frontmatter::is_among(key, &["effort", "permissionMode", "maxTurns", "hooks", "memory", "isolation"])
}

pub fn parse_header(text: &str) -> Document {
    Document::parse(text, KEYS)
}
