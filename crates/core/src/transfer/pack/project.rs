//! The pack that a project keeps at `.dsh/scene/`. It is offered to the workspace, and only a copy that the user
//! agreed to is ever in effect.

use base::{archive, text};
use kernel::home::project_root;
use kernel::items::{MANIFEST, scenes};
use kernel::layers::workspace_key;
use kernel::names::Depth;

use super::manifest::PackKind;
use super::ops::PackPreview;
use super::read::{IN_PROJECT, Pack};
use crate::prelude::*;
use crate::transfer::import::{self, Applied, Tracking};
use crate::transfer::offer::{Answer, OfferStatus};
pub use crate::transfer::offer::{ProjectAccept, ProjectLayer};

struct Project {
    workspace: String,
    dir: PathBuf,
}

impl Project {
    fn of(view: &View, layer: &LayerRef) -> Result<Option<Self>> {
        let Some(folder) = layer.chain(view)?.1 else { return Ok(None) };
        let mut dirs = [&folder, project_root(&folder)].map(|root: &Path| root.join(IN_PROJECT)).into_iter();
        Ok(dirs.find(|dir| dir.join(MANIFEST).is_file()).map(|dir| Self { workspace: workspace_key(&folder), dir }))
    }

    fn require(view: &View, layer: &LayerRef) -> Result<Self> {
        Self::of(view, layer)?.ok_or_else(|| {
            error!(PackNone, "This project has no pack at {IN_PROJECT}.", "此项目的 {IN_PROJECT} 中没有场景包。")
        })
    }

    fn read(&self, view: &View) -> Result<Pack> {
        let mut pack = Pack::read(view, archive::read_path(&self.dir)?)?;
        if pack.kind != PackKind::Scene {
            fail!(
                PackInvalid,
                "{IN_PROJECT} must hold a scene pack, not a snapshot.",
                "{IN_PROJECT} 中应为场景包，而不是快照。"
            );
        }
        let key = text::digest(workspace_key(&self.dir));
        (pack.bundle.source, pack.bundle.tracking) = (format!("project.{}", &key[..12]), Tracking::Mirror);
        pack.bundle.title = IN_PROJECT.to_owned();
        pack.bundle.project = self.dir.ancestors().nth(2).map(Path::to_owned);
        if view.settings()?.scope == Depth::Global {
            pack.bundle.notes.push(text!(
                "There is one set-up for everything, so a project's scene has no effect until you change that.",
                "当前所有位置共用一套配置，项目的场景在更改该设置前不会生效。"
            ));
        }
        Ok(pack)
    }
}

#[derive(Serialize, TS)]
pub struct ProjectPack {
    /// Where the project keeps its pack, or would. `null` for a layer that has no folder.
    path: Option<PathBuf>,
    offer: Option<ProjectOffer>,
}

#[derive(Serialize, TS)]
struct ProjectOffer {
    scene: String,
    digest: String,
    status: OfferStatus,
}

pub fn offer(view: &View, ProjectLayer { layer }: ProjectLayer) -> Result<ProjectPack> {
    let Some(project) = Project::of(view, &layer)? else {
        let path = layer.chain(view)?.1.map(|folder| project_root(&folder).join(IN_PROJECT));
        return Ok(ProjectPack { path, offer: None });
    };
    let Pack { scene, digest, .. } = project.read(view)?;
    let status = OfferStatus::of(view.get(&project.workspace)?, &digest);
    Ok(ProjectPack {
        path: Some(project.dir),
        offer: Some(ProjectOffer { scene: scene.unwrap_or_default(), digest, status }),
    })
}

pub fn preview(call: &Call, ProjectLayer { layer }: ProjectLayer) -> Result<PackPreview> {
    PackPreview::of(call, call.read(|view| Project::require(view, &layer)?.read(view))?)
}

pub fn accept(tx: &mut Tx, ProjectAccept { layer, digest, choices }: ProjectAccept) -> Result<Applied> {
    let project = Project::require(tx, &layer)?;
    let pack = project.read(tx)?;
    pack.require_digest(&digest)?;
    let mut applied = import::apply(tx, &[pack.bundle], &choices)?;
    let landed = applied.report.items.iter().find(|row| row.kind == SCENE.key).map(|row| row.saved_as.clone());
    let name = landed.or(pack.scene).unwrap_or_default();
    scenes::require(tx, &name)?;
    let id = LayerId::Workspace(project.workspace.clone());
    Layer::update(tx, &id, |layer| layer.enter(&name))?;
    tx.put(&project.workspace, &Answer { digest, is_yes: true })?;
    let summary = text!("This project now uses its scene \"{name}\"", "此项目已使用它的场景“{name}”");
    applied.summary = tx.receipt_in(&id, summary).summary;
    Ok(applied)
}

pub fn decline(tx: &mut Tx, ProjectLayer { layer }: ProjectLayer) -> Result<Receipt> {
    let project = Project::require(tx, &layer)?;
    let digest = project.read(tx)?.digest;
    tx.put(&project.workspace, &Answer { digest, is_yes: false })?;
    let summary = text!(
        "Declined the project's scene. You are asked again if it changes",
        "已拒绝项目的场景，其内容变化时会再次询问"
    );
    Ok(tx.receipt_in(&LayerId::Workspace(project.workspace), summary))
}
