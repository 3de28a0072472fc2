//! What is wrong right now. Failures that must not reach the host end up here, and the panel shows them.

use crate::context::held_back;
use crate::prelude::*;

pub fn ops() -> Vec<Op> {
    vec![
        Op::task("health.get", "Lists what is wrong with Toolroom itself.", get),
        Op::task("health.dismiss", "Forgets the failures reported since the host started.", dismiss),
        Op::task("health.report", "Records a failure that the shim caught.", report).internal(),
        Op::task("health.holdBack", "Records that a conversation's plan failed.", |call, args: HoldingBack| {
            held_back::note(call.room, args.session, args.cause);
            Ok(())
        })
        .internal(),
        Op::task("health.startAfresh", "Starts an empty database in place of one that is lost.", start_afresh)
            .writes()
            .irreversible()
            .sensitive(),
    ]
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
struct Health {
    version: &'static str,
    problems: Vec<Error>,
    /// Nothing can be read, and only a backup or `health.startAfresh` helps.
    is_lost: bool,
}

fn get(call: &Call, _: NoArgs) -> Result<Health> {
    let is_lost = call.room.store_refusal().is_err_and(|failure| failure.code == Code::StoreLost);
    Ok(Health { version: env!("CARGO_PKG_VERSION"), problems: problems(call.room), is_lost })
}

pub fn problems(room: &Toolroom) -> Vec<Error> {
    let mut problems = Vec::from_iter(held_back::problem(room, None));
    problems.extend(room.store_refusal().ok().flatten());
    for path in kernel::store::set_aside_files(&room.home).unwrap_or_default() {
        let path = path.display();
        problems.push(error!(
            StoreRestored,
            "state.db was damaged and has been restored from the last good copy. Check your latest changes, then \
             delete {path} to clear this notice.",
            "state.db 曾损坏，已从最近的完好副本恢复。请检查最近的更改，然后删除 {path} 以清除此提示。"
        ));
    }
    problems.extend(super::start::mounted_twice(room));
    problems.extend(room.problems.lock().iter().cloned());
    problems
}

fn dismiss(call: &Call, _: NoArgs) -> Result<()> {
    call.room.problems.lock().clear();
    Ok(())
}

#[derive(Deserialize, TS)]
struct ShimFailure {
    /// What the shim was doing.
    during: String,
    cause: String,
}

fn report(call: &Call, ShimFailure { during, cause }: ShimFailure) -> Result<()> {
    call.room
        .report(error!(ShimFailed, "Toolroom failed during {during}: {cause}", "Toolroom 在 {during} 时出错：{cause}"));
    Ok(())
}

#[derive(Deserialize, TS)]
struct HoldingBack {
    session: String,
    /// `null` once it has its own set again.
    cause: Option<String>,
}

fn start_afresh(call: &Call, _: NoArgs) -> Result<Receipt> {
    call.room.start_afresh()?;
    call.commit(|tx| {
        tx.put("", &tx.settings()?)?;
        Ok(tx.receipt(text!("Started with an empty database", "已使用空数据库重新开始")))
    })
}
