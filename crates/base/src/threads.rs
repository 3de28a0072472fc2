//! Spreading thousands of small jobs, such as waits for the disk, over the machine's cores.

use once_cell::sync::Lazy;

static THREADS: Lazy<usize> = Lazy::new(|| std::thread::available_parallelism().map_or(1, usize::from).min(8));

/// Gives each thread a share of at least `least` items, and returns what became of the shares, in their order.
pub fn in_shares<'a, T: Sync, R: Send>(items: &'a [T], least: usize, work: impl Fn(&'a [T]) -> R + Sync) -> Vec<R> {
    let (mut shares, work) = (items.chunks(items.len().div_ceil(*THREADS).max(least)), &work);
    let own = shares.next().unwrap_or_default();
    std::thread::scope(|scope| {
        let helpers: Vec<_> = shares.map(|share| scope.spawn(move || work(share))).collect();
        let own = work(own);
        [own].into_iter().chain(helpers.into_iter().map(joined)).collect()
    })
}

/// As `map`, with a thread for every `least` items or more.
pub fn map<'a, T: Sync, R: Send>(items: &'a [T], least: usize, work: impl Fn(&'a T) -> R + Sync) -> Vec<R> {
    let mut all = Vec::with_capacity(items.len());
    for mut share in in_shares(items, least, |share| share.iter().map(&work).collect::<Vec<_>>()) {
        all.append(&mut share);
    }
    all
}

/// Does `aside` on another thread while this one does `here`.
pub fn both<A: Send, H>(aside: impl FnOnce() -> A + Send, here: impl FnOnce() -> H) -> (A, H) {
    std::thread::scope(|scope| {
        let (helper, own) = (scope.spawn(aside), here());
        (joined(helper), own)
    })
}

fn joined<T>(helper: std::thread::ScopedJoinHandle<T>) -> T {
    helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}
