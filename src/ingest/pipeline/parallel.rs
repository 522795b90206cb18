//! Two ways to keep the pool busy. Neither ever blocks a thread, so both work on a pool of one.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// How many batches may be out for each other thread: one in work, and spares for while the
/// producer is busy with a batch of its own.
const BATCHES_PER_THREAD: usize = 3;

/// Calls `work` with each number below `count`, roughly in order, on every thread of the pool.
pub fn for_each(count: usize, work: impl Fn(usize) + Sync) {
    let next = AtomicUsize::new(0);
    let take_turns = || {
        loop {
            let index = next.fetch_add(1, Relaxed);
            if index >= count {
                break;
            }
            work(index);
        }
    };
    rayon::scope(|scope| {
        for _ in 0..rayon::current_num_threads().min(count) {
            scope.spawn(|_| take_turns());
        }
    });
}

/// Runs `produce`, which hands out batches for `work`. A few may wait for other threads. Past that
/// the producer does the work itself, which bounds the memory that the batches hold.
pub fn share<B: Send, R>(
    work: impl Fn(B) + Sync,
    produce: impl FnOnce(&mut dyn FnMut(B)) -> R,
) -> R {
    let max_pending = BATCHES_PER_THREAD * (rayon::current_num_threads() - 1);
    let pending = &AtomicUsize::new(0);
    let work = &work;
    rayon::in_place_scope(|scope| {
        produce(&mut |batch| {
            if pending.load(Relaxed) >= max_pending {
                work(batch);
                return;
            }
            pending.fetch_add(1, Relaxed);
            scope.spawn(move |_| {
                work(batch);
                pending.fetch_sub(1, Relaxed);
            });
        })
    })
}
