use super::manifest::PackKind;
use super::place::{self, PackExported, PackSource};
use super::read::Pack;
use super::{export, project, snapshot};
use crate::import::{self, Applied, Choices, Report};
use crate::prelude::*;

const SNAPSHOT_FILE: &str = "toolroom-snapshot.zip";

pub(crate) fn ops() -> Vec<Op> {
    vec![
        Op::task("pack.export", "Packs a scene with all that it turns on, and no secret.", export_scene).writes(),
        Op::task("pack.preview", "Tells what a scene pack or a snapshot would add, run and ask for.", preview)
            .guarded(),
        Op::task("pack.apply", "Imports a scene pack. Its items are on only in its scene.", |call, args| {
            apply(call, PackKind::Scene, args)
        })
        .writes()
        .confirms(),
        Op::read(
            "projectPack.get",
            "Tells whether a workspace's project has a pack, and the answer to it.",
            project::offer,
        ),
        Op::read("projectPack.preview", "As `pack.preview`, for a project's pack.", project::preview).guarded(),
        Op::write(
            "projectPack.accept",
            "Imports a project's pack and enters its scene in that workspace.",
            project::accept,
        )
        .confirms(),
        Op::write("projectPack.decline", "Stops offering a project's pack until it changes.", project::decline),
        Op::task("snapshot.export", "Packs the whole toolroom, without secrets.", |call, args| {
            export_snapshot(call, args, false)
        })
        .guarded(),
        Op::task("snapshot.exportWithSecrets", "Packs the whole toolroom, with its secrets in clear.", |call, args| {
            export_snapshot(call, args, true)
        })
        .reveals(),
        Op::task("snapshot.apply", "Imports a snapshot, with its switches and settings.", |call, args| {
            apply(call, PackKind::Snapshot, args)
        })
        .writes()
        .confirms(),
    ]
}

#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
struct PackExport {
    scene: String,
    /// A `.zip` file or a folder. Without it, the ZIP is in the reply.
    path: Option<String>,
    /// Where to look for a project's skills.
    layer: Option<LayerRef>,
}

fn export_scene(call: &Call, PackExport { scene, path, layer }: PackExport) -> Result<PackExported> {
    let path = path.map(|path| call.outside()?.absolute(&path)).transpose()?;
    let pack = call.read(|view| export::scene_pack(view, &scene, &layer.unwrap_or_default()))?;
    place::deliver(call, &format!("{scene}.scene.zip"), path.as_deref(), pack)
}

#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
struct SnapshotExport {
    /// A `.zip` file. Without it, the ZIP is in the reply.
    path: Option<String>,
}

fn export_snapshot(call: &Call, args: SnapshotExport, with_secrets: bool) -> Result<PackExported> {
    let path = args.path.map(|path| call.outside()?.absolute(&path)).transpose()?;
    // A folder is written through the journal, which must never hold a secret.
    if path.as_deref().is_some_and(|path| !place::is_zip(path)) {
        fail!("args.invalid", "A snapshot's file name must end in .zip.", "快照的文件名须以 .zip 结尾。");
    }
    place::deliver(call, SNAPSHOT_FILE, path.as_deref(), call.read(|view| snapshot::export(view, with_secrets))?)
}

#[derive(Serialize, TS)]
pub(super) struct PackPreview {
    kind: PackKind,
    /// Pass it on when importing, to be sure of getting what was previewed.
    digest: String,
    #[serde(flatten)]
    report: Report,
}

impl PackPreview {
    pub fn of(view: &View, Pack { kind, digest, bundle, .. }: Pack) -> Result<Self> {
        Ok(Self { kind, digest, report: import::preview(view, &[bundle])? })
    }
}

fn preview(call: &Call, source: PackSource) -> Result<PackPreview> {
    let contents = source.read(call)?;
    call.read(|view| PackPreview::of(view, Pack::read(view, contents)?))
}

#[derive(Deserialize, TS)]
#[ts(optional_fields)]
struct PackApply {
    #[serde(flatten)]
    source: PackSource,
    digest: Option<String>,
    #[serde(flatten)]
    choices: Choices,
}

fn apply(call: &Call, kind: PackKind, args: PackApply) -> Result<Applied> {
    let contents = args.source.read(call)?;
    let pack = call.read(|view| Pack::read(view, contents))?;
    match (kind, pack.kind) {
        (PackKind::Scene, PackKind::Snapshot) => fail!(
            "pack.kind",
            "This is a snapshot of a whole toolroom, which would also set your switches. Use snapshot.apply.",
            "这是整个 Toolroom 的快照，还会改动你的开关。请使用 snapshot.apply。"
        ),
        (PackKind::Snapshot, PackKind::Scene) => {
            fail!("pack.kind", "This is a scene pack. Use pack.apply.", "这是场景包，请使用 pack.apply。")
        }
        _ => args.digest.iter().try_for_each(|seen| pack.require_digest(seen))?,
    }
    call.commit(|tx| import::apply(tx, &[pack.bundle], &args.choices))
}
