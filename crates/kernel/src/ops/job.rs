//! Long operations that their caller follows and may cancel.

use crate::prelude::*;

#[derive(Default, Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
struct JobState {
    done: usize,
    /// 0 while it is not known.
    total: usize,
    step: Text,
    /// It changes something, so its caller should wait to hear how far it got.
    writes: bool,
    is_cancelled: bool,
}

#[derive(Default)]
struct Jobs(Mutex<HashMap<String, JobState>>);

/// Lists a job until it is dropped.
pub struct Running(Arc<Jobs>, String);

impl Drop for Running {
    fn drop(&mut self) {
        self.0.0.lock().remove(&self.1);
    }
}

pub fn start(room: &Toolroom, caller: &Caller, op: &Op) -> Option<Running> {
    let (id, jobs) = (caller.job.clone()?, room.shared::<Jobs>());

    jobs.0.lock().insert(id.clone(), JobState { writes: op.writes, ..JobState::default() });
    Some(Running(jobs, id))
}

fn update(room: &Toolroom, id: &str, change: impl FnOnce(&mut JobState)) -> Option<JobState> {
    let jobs = room.shared::<Jobs>();
    let mut jobs = jobs.0.lock();
    let job = jobs.get_mut(id)?;
    change(job);
    Some(job.clone())
}

fn progress(room: &Toolroom, caller: &Caller, done: usize, total: usize, step: Text) -> Result<()> {
    let note = |job: &mut JobState| (job.done, job.total, job.step) = (done, total, step);
    if caller.job.as_ref().and_then(|id| update(room, id, note)).is_some_and(|job| job.is_cancelled) {
        fail!(JobCancelled, "Cancelled.", "已取消。");
    }
    Ok(())
}

impl Call<'_> {
    /// Says how far the work has come. It fails once the user has cancelled, so call it only where stopping is safe.
    pub fn progress(&self, done: usize, total: usize, step: Text) -> Result<()> {
        progress(self.room, self.caller, done, total, step)
    }

    pub fn is_cancelled(&self) -> bool {
        self.caller.job.as_ref().and_then(|id| update(self.room, id, |_| {})).is_some_and(|job| job.is_cancelled)
    }
}

impl View<'_> {
    /// As [`Call::progress`]. Stopping is always safe here, as a change that fails is dropped whole.
    pub fn progress(&self, done: usize, total: usize, step: Text) -> Result<()> {
        progress(self.room, self.caller, done, total, step)
    }
}

pub fn ops() -> Vec<Op> {
    vec![
        Op::task("job.get", "Tells how far the call sent with the header x-toolroom-job has come.", get),
        Op::task("job.cancel", "Asks that call to stop at its next safe point.", cancel),
    ]
}

crate::tasks! {
    AbortJob "job.abort" { id: String } -> ();
}

#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields)]
struct JobId {
    id: String,
}

fn get(call: &Call, JobId { id }: JobId) -> Result<Option<JobState>> {
    Ok(update(call.room, &id, |_| {}))
}

fn cancel(call: &Call, args: JobId) -> Result<Option<JobState>> {
    let job = update(call.room, &args.id, |job| job.is_cancelled = true);
    if job.is_some() && call.has_host() {
        call.ask(AbortJob { id: args.id })?;
    }
    Ok(job)
}
