//! Two ways to keep the pool busy. Neither ever blocks a thread, so both work on a pool of one.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// Calls `work` with each number below `count`, roughly in order, on every thread of the pool.
pub fn for_each(count: usize, work: impl Fn(usize) + Sync) {
    let next = AtomicUsize::new(0);
    rayon::scope(|scope| {
        for _ in 0..rayon::current_num_threads().min(count) {
            scope.spawn(|_| {
                std::iter::repeat_with(|| next.fetch_add(1, Relaxed))
                    .take_while(|&index| index < count)
                    .for_each(&work);
            });
        }
    });
}

/// Runs `produce`, which hands out batches for `work`. A few wait for idle threads; past that the
/// producer does the work itself, which bounds the memory that they hold.
pub fn share<B: Send, R>(
    work: impl Fn(B) + Sync,
    produce: impl FnOnce(&mut dyn FnMut(B)) -> R,
) -> R {
    let (waiting, room) = (AtomicUsize::new(0), 3 * (rayon::current_num_threads() - 1));
    let (work, waiting) = (&work, &waiting);
    rayon::in_place_scope(|scope| {
        produce(&mut |batch| {
            if waiting.load(Relaxed) >= room {
                return work(batch);
            }
            waiting.fetch_add(1, Relaxed);
            scope.spawn(move |_| {
                work(batch);
                waiting.fetch_sub(1, Relaxed);
            });
        })
    })
}
