//! What is wrong right now. Failures that must not reach the host end up here, and the panel shows them.

use std::sync::atomic::{AtomicUsize, Ordering};

use parking_lot::Mutex;

use crate::prelude::*;
use crate::{Error, Toolroom};

const KEPT: usize = 20;

#[derive(Default)]
struct Reported(Mutex<Vec<Error>>);

#[derive(Default)]
struct TimesReported(AtomicUsize);

impl Toolroom {
    pub fn report(&self, problem: Error) {
        let reported = self.shared::<Reported>();
        let mut problems = reported.0.lock();
        match problems.iter().position(|earlier| earlier.message == problem.message) {
            Some(repeated) => drop(problems.remove(repeated)),
            None => super::log::problem(self, &problem),
        }
        problems.insert(0, problem);
        problems.truncate(KEPT);
        self.shared::<TimesReported>().0.fetch_add(1, Ordering::Relaxed);
    }

    /// Lets a caller notice that work which went on despite a problem has met one.
    pub(crate) fn times_reported(&self) -> usize {
        self.shared::<TimesReported>().0.load(Ordering::Relaxed)
    }
}

pub(super) fn ops() -> Vec<Op> {
    vec![
        Op::task("health.get", "Lists what is wrong with Toolroom itself.", get),
        Op::task("health.dismiss", "Forgets the failures reported since the host started.", dismiss),
        Op::task("health.report", "Records a failure that the shim caught.", report).internal(),
    ]
}

#[derive(Serialize, TS)]
struct Health {
    version: &'static str,
    problems: Vec<Error>,
}

fn get(call: &Call, _: NoArgs) -> Result<Health> {
    Ok(Health { version: env!("CARGO_PKG_VERSION"), problems: problems(call.room) })
}

pub(super) fn problems(room: &Toolroom) -> Vec<Error> {
    let mut problems = Vec::new();
    match room.store() {
        Ok(store) => problems.extend(store.is_newer.then(newer_store)),
        Err(failure) => problems.push(failure),
    }
    for path in crate::store::set_aside_files(&room.home).unwrap_or_default() {
        let path = path.display();
        problems.push(error!(
            "store.restored",
            "state.db was damaged and has been restored from the last good copy. Check your latest changes, then \
             delete {path} to clear this notice.",
            "state.db 曾损坏，已从最近的完好副本恢复。请检查最近的更改，然后删除 {path} 以清除此提示。"
        ));
    }
    problems.extend(super::start::mounted_twice(room));
    problems.extend(room.shared::<Reported>().0.lock().iter().cloned());
    problems
}

fn dismiss(call: &Call, _: NoArgs) -> Result<()> {
    call.room.shared::<Reported>().0.lock().clear();
    Ok(())
}

#[derive(Deserialize, TS)]
struct ShimFailure {
    /// What the shim was doing.
    during: String,
    cause: String,
}

fn report(call: &Call, ShimFailure { during, cause }: ShimFailure) -> Result<()> {
    call.room.report(error!(
        "shim.failed",
        "Toolroom failed during {during}: {cause}", "Toolroom 在 {during} 时出错：{cause}"
    ));
    Ok(())
}

pub(crate) fn newer_store() -> Error {
    error!(
        "store.newer",
        "A newer Toolroom wrote this data, so it is read-only here. Update dsh-toolroom to change it.",
        "这些数据由更新版本的 Toolroom 写入，当前为只读。请更新 dsh-toolroom 后再修改。"
    )
}
