use super::{all, dir, in_scene};
use crate::history::bin;
use crate::prelude::*;
use crate::scene::{self, EVERYWHERE};
use crate::store::disk;
use crate::text::{frontmatter, name};

const MAX_BODY_BYTES: usize = 256 * 1024;

pub(crate) fn ops() -> Vec<Op> {
    vec![
        Op::read("memory.list", "Lists the memories of every scene.", list),
        Op::write("memory.save", "Creates or updates a memory.", save).confirms(),
        Op::write("memory.remove", "Moves a memory to the recycle bin.", remove).confirms(),
    ]
}

#[derive(Deserialize, TS)]
#[ts(optional_fields)]
struct MemoryList {
    layer: Option<LayerRef>,
    #[serde(flatten)]
    paging: Paging,
}

#[derive(Serialize, TS)]
struct MemoryRow {
    id: String,
    description: String,
    #[serde(flatten)]
    decision: Decision,
}

fn list(view: &View, args: MemoryList) -> Result<Page<MemoryRow>> {
    let resolver = Resolver::load(view, &args.layer.unwrap_or_default())?;
    let rows = all(view)?.into_iter().map(|memory| MemoryRow {
        decision: resolver.decide(Kind::Memory, &memory.id, State::On),
        description: memory.document.description(),
        id: memory.id,
    });
    args.paging.cut(rows.collect())
}

#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
struct MemorySave {
    scene: String,
    name: String,
    body: Option<String>,
}

fn save(tx: &mut Tx, MemorySave { scene, name, body }: MemorySave) -> Result<Receipt> {
    let root = dir(&tx.room.home);
    name::check_among(&scene, tx.keys::<scene::Scene>()?.into_iter().chain(EVERYWHERE.map(String::from)))?;
    name::check_among(&name, disk::markdown_files(&root.join(&scene))?.into_iter().map(|(name, _)| name))?;
    if body.as_ref().is_some_and(|body| body.len() > MAX_BODY_BYTES) {
        fail!("limit.exceeded", "A memory can be at most 256 KiB. Split it.", "一条记忆最多 256 KiB，请拆分。");
    }
    let path = root.join(&scene).join(format!("{name}.md"));
    let old = tx.read_text(&path)?.unwrap_or_default();
    tx.write_file(&path, frontmatter::edit(&old, &[], body.as_deref()))?;
    Ok(tx.receipt(text!("Saved memory \"{scene}/{name}\"", "已保存记忆“{scene}/{name}”")))
}

#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields)]
struct MemoryId {
    id: String,
}

fn remove(tx: &mut Tx, MemoryId { id }: MemoryId) -> Result<Receipt> {
    let scene = id.split('/').next().unwrap_or_default();
    name::check(scene)?;
    let Some(memory) = in_scene(tx, scene)?.into_iter().find(|memory| memory.id == id) else {
        fail!("memory.missing", "There is no memory \"{id}\".", "没有名为“{id}”的记忆。");
    };
    bin::discard(tx, "memory", &id, &[], &[memory.path])?;
    Ok(tx.receipt(text!("Deleted memory \"{id}\"", "已删除记忆“{id}”")))
}
