use super::manifest::PackKind;
use super::place::{self, PackExported};
use super::read::Pack;
use super::{export, project, snapshot};
use crate::prelude::*;
use crate::transfer::import::{self, Applied, Choices, Report, Source};

const SNAPSHOT_FILE: &str = "toolroom-snapshot.zip";

pub fn ops() -> Vec<Op> {
    vec![
        Op::task("pack.export", "Packs a scene with all that it turns on, and no secret.", export_scene).writes(),
        Op::task("pack.preview", "Tells what a scene pack or a snapshot would add, run and ask for.", preview)
            .guarded(),
        Op::task("pack.apply", "Imports a scene pack. Its items are on only in its scene.", apply_pack)
            .writes()
            .confirms(),
        Op::read(
            "projectPack.get",
            "Tells whether a workspace's project has a pack, and the answer to it.",
            project::offer,
        ),
        Op::task("projectPack.preview", "As `pack.preview`, for a project's pack.", project::preview).guarded(),
        Op::write(
            "projectPack.accept",
            "Imports a project's pack and enters its scene in that workspace.",
            project::accept,
        )
        .confirms(),
        Op::write("projectPack.decline", "Stops offering a project's pack until it changes.", project::decline),
        Op::task("snapshot.export", "Packs the whole toolroom, without secrets.", export_snapshot).guarded(),
        Op::task(
            "snapshot.exportWithSecrets",
            "Packs the whole toolroom, with its secrets in clear.",
            export_with_secrets,
        )
        .reveals(),
        Op::task("snapshot.apply", "Imports a snapshot, with its switches and settings.", apply_snapshot)
            .writes()
            .confirms(),
    ]
}

#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct PackExport {
    pub scene: String,
    /// A `.zip` file or a folder. Without it, the ZIP is in the reply.
    pub path: Option<String>,
    /// Where to look for a project's skills.
    pub layer: Option<LayerRef>,
    /// Lets it take the place of a pack of another scene.
    pub replace: Option<bool>,
}

pub fn export_scene(call: &Call, PackExport { scene, path, layer, replace }: PackExport) -> Result<PackExported> {
    let path = path.map(|path| call.outside()?.absolute(&path)).transpose()?;
    if let Some(dir) = path.as_ref().filter(|path| replace != Some(true) && !place::is_zip(path)) {
        place::require_same_scene(dir, &scene)?;
    }
    let pack = call.read(|view| export::scene_pack(view, &scene, &layer.unwrap_or_default()))?;
    place::deliver(call, &format!("{scene}.scene.zip"), path.as_deref(), pack)
}

#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct SnapshotExport {
    /// A `.zip` file. Without it, the ZIP is in the reply.
    pub path: Option<String>,
    /// The parts to leave out: kinds such as `memory`, `switches` or `settings`.
    pub without: Option<BTreeSet<String>>,
}

pub fn export_snapshot(call: &Call, args: SnapshotExport) -> Result<PackExported> {
    snapshot(call, args, false)
}

pub fn export_with_secrets(call: &Call, args: SnapshotExport) -> Result<PackExported> {
    snapshot(call, args, true)
}

fn snapshot(call: &Call, args: SnapshotExport, with_secrets: bool) -> Result<PackExported> {
    let path = args.path.map(|path| call.outside()?.absolute(&path)).transpose()?;
    // A folder is written through the journal, which must never hold a secret.
    if path.as_deref().is_some_and(|path| !place::is_zip(path)) {
        fail!(ArgsInvalid, "A snapshot's file name must end in .zip.", "快照的文件名须以 .zip 结尾。");
    }
    let pack = call.read(|view| snapshot::export(view, with_secrets, &args.without.unwrap_or_default()))?;
    place::deliver(call, SNAPSHOT_FILE, path.as_deref(), pack)
}

#[derive(Serialize, TS)]
pub struct PackPreview {
    pub kind: PackKind,
    /// Pass it on when importing, to be sure of getting what was previewed.
    pub digest: String,
    #[serde(flatten)]
    pub report: Report,
}

impl PackPreview {
    pub fn of(call: &Call, Pack { kind, digest, bundle, .. }: Pack) -> Result<Self> {
        Ok(Self { kind, digest, report: import::preview(call, &[bundle])? })
    }
}

pub fn preview(call: &Call, source: Source) -> Result<PackPreview> {
    PackPreview::of(call, read(call, &source)?)
}

fn read(call: &Call, source: &Source) -> Result<Pack> {
    let contents = source.files(call, place::read_path)?.0;
    call.read(|view| Pack::read(view, contents))
}

#[derive(Deserialize, TS)]
#[ts(optional_fields)]
pub struct PackApply {
    #[serde(flatten)]
    pub source: Source,
    pub digest: Option<String>,
    #[serde(flatten)]
    pub choices: Choices,
}

pub fn apply_pack(call: &Call, args: PackApply) -> Result<Applied> {
    apply(call, PackKind::Scene, args)
}

pub fn apply_snapshot(call: &Call, args: PackApply) -> Result<Applied> {
    apply(call, PackKind::Snapshot, args)
}

fn apply(call: &Call, kind: PackKind, args: PackApply) -> Result<Applied> {
    let pack = read(call, &args.source)?;
    match (kind, pack.kind) {
        (PackKind::Scene, PackKind::Snapshot) => fail!(
            PackKind,
            "This is a snapshot of a whole toolroom, which would also set your switches. Use snapshot.apply.",
            "这是整个 Toolroom 的快照，还会改动你的开关。请使用 snapshot.apply。"
        ),
        (PackKind::Snapshot, PackKind::Scene) => {
            fail!(PackKind, "This is a scene pack. Use pack.apply.", "这是场景包，请使用 pack.apply。")
        }
        _ => args.digest.iter().try_for_each(|seen| pack.require_digest(seen))?,
    }
    call.commit(|tx| import::apply(tx, &[pack.bundle], &args.choices))
}
