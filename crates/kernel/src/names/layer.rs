//! How a layer is named in the store and to people.

use crate::prelude::*;

#[derive(Debug, Clone, Copy, PartialEq, PartialOrd, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Depth {
    Global,
    Workspace,
    Conversation,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum LayerId {
    Global,
    Workspace(String),
    Session(String),
}

impl LayerId {
    /// The key of its record.
    pub fn key(&self) -> String {
        match self {
            Self::Global => "global".into(),
            Self::Workspace(path) => format!("workspace:{path}"),
            Self::Session(id) => format!("session:{id}"),
        }
    }

    pub fn from_key(key: &str) -> Self {
        match key.split_once(':') {
            Some(("workspace", path)) => Self::Workspace(path.into()),
            Some(("session", id)) => Self::Session(id.into()),
            _ => Self::Global,
        }
    }

    pub fn depth(&self) -> Depth {
        match self {
            Self::Global => Depth::Global,
            Self::Workspace(_) => Depth::Workspace,
            Self::Session(_) => Depth::Conversation,
        }
    }

    /// Completes a sentence: "… for this conversation".
    pub fn phrase(&self) -> Text {
        match self {
            Self::Global => text!("everywhere", "所有位置"),
            Self::Workspace(path) => text!("for project {path}", "项目 {path}"),
            Self::Session(_) => text!("for this conversation", "此对话"),
        }
    }

    /// Names it to someone who is elsewhere. The panel puts a conversation's title in place of its quoted id.
    pub fn label(&self) -> Text {
        match self {
            Self::Global => text!("the set-up for everywhere", "所有位置的配置"),
            Self::Workspace(path) => text!("project {path}", "项目 {path}"),
            Self::Session(id) => text!("conversation “{id}”", "对话“{id}”"),
        }
    }

    /// A text that has its [`LayerId::phrase`], for someone who is elsewhere.
    pub(crate) fn seen_from_afar(&self, Text { en, zh }: Text) -> Text {
        let (near, far) = (self.phrase(), self.label());
        Text { en: en.replacen(&near.en, &format!("for {}", far.en), 1), zh: zh.replacen(&near.zh, &far.zh, 1) }
    }
}

/// What a change did and, for a switch or a scene entered, in which layer.
#[derive(Debug, Serialize, TS)]
pub struct Receipt {
    pub summary: Text,
    pub layer: Option<LayerId>,
}
