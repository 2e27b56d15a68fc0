//! Worker threads whose results come back in order, so the thread count never reaches the output.

use crossbeam::channel;
use parking_lot::Mutex;

/// How many threads this machine runs at once.
pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// `work` on every item, on up to `threads` threads, this one among them.
pub fn map<T: Send, U: Send>(
    threads: usize,
    items: Vec<T>,
    work: impl Fn(T) -> U + Sync,
) -> Vec<U> {
    let helpers = threads.min(items.len()).saturating_sub(1);
    let done = Mutex::new(Vec::with_capacity(items.len()));
    let queue = Mutex::new(items.into_iter().enumerate());
    let take = || queue.lock().next();
    let drain = || {
        while let Some((position, item)) = take() {
            let result = work(item);
            done.lock().push((position, result));
        }
    };
    std::thread::scope(|scope| {
        for _ in 0..helpers {
            scope.spawn(drain);
        }
        drain();
    });
    let mut done = done.into_inner();
    done.sort_unstable_by_key(|&(position, _)| position);
    done.into_iter().map(|(_, result)| result).collect()
}

/// Does `aside` on another thread, if there are two, while this one does `work`.
pub fn join<T, U: Send>(
    threads: usize,
    work: impl FnOnce() -> T,
    aside: impl FnOnce() -> U + Send,
) -> (T, U) {
    if threads < 2 {
        return (work(), aside());
    }
    std::thread::scope(|scope| {
        let aside = scope.spawn(aside);
        (work(), aside.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })
}

/// Gives `consume` the items `0..count` in order, while `helpers` other threads make them ahead.
/// `maker` is called once a thread, so that each keeps its own scratch space.
pub fn pipeline<T: Send, M: FnMut(u64) -> T, U>(
    helpers: usize,
    count: u64,
    maker: impl Fn() -> M + Sync,
    consume: impl FnOnce(&mut dyn Iterator<Item = T>) -> U,
) -> U {
    const AHEAD: usize = 16;
    if helpers == 0 {
        return consume(&mut (0..count).map(maker()));
    }
    std::thread::scope(|scope| {
        let lanes: Vec<channel::Receiver<T>> = (0..helpers as u64)
            .map(|lane| {
                let (sender, receiver) = channel::bounded(AHEAD);
                let maker = &maker;
                // A closed channel means that the consumer has all it wants.
                scope.spawn(move || {
                    (lane..count)
                        .step_by(helpers)
                        .map(maker())
                        .all(|item| sender.send(item).is_ok())
                });
                receiver
            })
            .collect();
        consume(&mut lanes.iter().cycle().map_while(|lane| lane.recv().ok()))
    })
}
