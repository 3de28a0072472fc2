//! How a layer is named: by callers, in the store, and to people.

use super::{Layer, conversation, project};
use crate::names::Depth;
use crate::prelude::*;

/// A layer as a caller names it. Beside an id, `workspace` places a conversation that Toolroom has not seen yet.
#[derive(Debug, Clone, Default, Serialize, Deserialize, TS)]
#[serde(try_from = "serde_json::Value")]
#[ts(
    type = r#""global" | { workspace: string } | { session: string, workspace?: string } | { chat: string, workspace?: string }"#
)]
pub struct LayerRef {
    workspace: Option<String>,
    session: Option<String>,
    /// Named by `chat`: the deepest layer that the Scope setting leaves in use for that conversation.
    follows_scope: bool,
}

impl TryFrom<serde_json::Value> for LayerRef {
    type Error = &'static str;

    fn try_from(value: serde_json::Value) -> Result<Self, Self::Error> {
        let field = |name: &str| value[name].as_str().filter(|text| !text.trim().is_empty()).map(str::to_owned);
        let (workspace, session, chat) = (field("workspace"), field("session"), field("chat"));
        let understood = [&workspace, &session, &chat].into_iter().flatten().count();
        if value != "global" && (understood == 0 || value.as_object().is_some_and(|all| all.len() != understood)) {
            return Err(r#"a layer is "global", {"workspace": <path>} or {"session": <id>}"#);
        }
        Ok(Self { workspace, follows_scope: chat.is_some(), session: session.or(chat) })
    }
}

impl From<&LayerId> for LayerRef {
    fn from(id: &LayerId) -> Self {
        match id.clone() {
            LayerId::Global => Self::default(),
            LayerId::Workspace(path) => Self { workspace: Some(path), ..Self::default() },
            LayerId::Session(id) => Self { session: Some(id), ..Self::default() },
        }
    }
}

impl LayerRef {
    /// What holds in a conversation, and where changes made from its chat go.
    pub fn chat(session: &str) -> Self {
        Self { workspace: None, session: Some(session.to_owned()), follows_scope: true }
    }

    /// A conversation's own layer, else a workspace's, else the global one.
    pub fn new(session: Option<String>, workspace: Option<String>) -> Self {
        Self { workspace, session, follows_scope: false }
    }

    /// With the folder to assume if Toolroom has not seen the conversation yet.
    pub fn in_folder(self, workspace: Option<String>) -> Self {
        Self { workspace, ..self }
    }

    pub fn session(&self) -> Option<&str> {
        self.session.as_deref()
    }

    /// This layer and those around it, nearest first, and the folder that it belongs to.
    pub fn chain(&self, view: &View) -> Result<(Vec<LayerId>, Option<PathBuf>)> {
        let (root, record) = self.session.as_deref().map(|id| conversation::root(view, id)).transpose()?.unzip();
        let record = record.flatten();
        let recorded = record.as_ref().and_then(|record| record.folder.clone());
        let folder =
            recorded.or_else(|| self.workspace.as_deref().map(|path| real_folder(&view.room.home.expand(path))));
        let mut chain: Vec<_> = root.map(LayerId::Session).into_iter().collect();
        let nesting = folder.iter().flat_map(|folder| project::nesting(&view.room.home, folder));
        chain.extend(nesting.map(|folder| LayerId::Workspace(fold_case(&folder))));
        chain.push(LayerId::Global);
        if self.follows_scope {
            let scope = view.settings()?.scope;
            if scope == Depth::Workspace && folder.is_none() && record.is_none() {
                fail!(
                    LayerUnknown,
                    "Toolroom does not know this conversation's project yet. Send it a message first.",
                    "Toolroom 还不知道此对话所在的项目。请先在其中发送一条消息。"
                );
            }
            chain.retain(|layer| layer.depth() <= scope);
            // A change goes to the project, unless a folder inside it has a layer already.
            while let [inner @ LayerId::Workspace(_), LayerId::Workspace(_), ..] = &chain[..]
                && view.get_raw(Layer::KIND, &inner.key())?.is_none()
            {
                chain.remove(0);
            }
        }
        Ok((chain, folder))
    }

    pub fn id(&self, view: &View) -> Result<LayerId> {
        Ok(self.chain(view)?.0.swap_remove(0))
    }
}

/// One spelling for a folder, however it was typed or linked.
pub fn real_folder(path: &Path) -> PathBuf {
    let real = dunce::canonicalize(path).or_else(|_| std::path::absolute(dunce::simplified(path)));
    real.as_deref().unwrap_or(path).components().collect()
}

/// The name of a folder's workspace layer.
pub fn workspace_key(path: &Path) -> String {
    fold_case(&real_folder(path))
}

fn fold_case(folder: &Path) -> String {
    let key = folder.to_string_lossy();
    if cfg!(windows) { key.to_lowercase() } else { key.into_owned() }
}
