//! A bounded pool of threads, each of which waits on one VM at a time.

use std::{
    sync::{
        Condvar, Mutex,
        atomic::{AtomicUsize, Ordering},
        mpsc,
    },
    thread,
};

pub(crate) enum Progress<R> {
    Started,
    Finished(R),
}

/// The run's count of workers, which Hermes and Jest share.
pub(crate) struct Workers {
    count: usize,
    /// Below zero while Jest waits for some.
    free: Mutex<isize>,
    changed: Condvar,
}

impl Workers {
    pub(crate) fn new(count: usize) -> Self {
        Self { count, free: Mutex::new(count.cast_signed()), changed: Condvar::new() }
    }

    /// Takes `count` of them before the pool can start anything more.
    pub(crate) fn lend(&self, count: usize, work: impl FnOnce()) {
        let mut free = self.free.lock().unwrap();
        *free -= count.cast_signed();
        drop(self.changed.wait_while(free, |free| *free < 0));
        let _held = Held(self, count);
        work();
    }

    fn take_one(&self) -> Held<'_> {
        *self.changed.wait_while(self.free.lock().unwrap(), |free| *free < 1).unwrap() -= 1;
        Held(self, 1)
    }
}

struct Held<'a>(&'a Workers, usize);

impl Drop for Held<'_> {
    fn drop(&mut self) {
        *self.0.free.lock().unwrap() += self.1.cast_signed();
        self.0.changed.notify_all();
    }
}

/// Starts `items` in order, each when a worker is free, until `is_stopped`. `observe` runs on the
/// calling thread, so a slow terminal never holds a worker up.
pub(crate) fn run<T: Sync, R: Send>(
    items: &[T],
    workers: &Workers,
    is_stopped: impl Fn() -> bool + Sync,
    work: impl Fn(&T) -> R + Sync,
    mut observe: impl FnMut(&T, Progress<R>),
) {
    let next = AtomicUsize::new(0);
    let (sender, receiver) = mpsc::channel();
    thread::scope(|scope| {
        for sender in vec![sender; workers.count.min(items.len())] {
            let (next, is_stopped, work) = (&next, &is_stopped, &work);
            scope.spawn(move || {
                while let _held = workers.take_one()
                    && !is_stopped()
                    && let Some(item) = items.get(next.fetch_add(1, Ordering::Relaxed))
                {
                    sender.send((item, Progress::Started)).ok();
                    sender.send((item, Progress::Finished(work(item)))).ok();
                }
            });
        }
        for (item, progress) in receiver {
            observe(item, progress);
        }
    });
}

#[cfg(test)]
mod tests {
    use std::sync::{Barrier, atomic::AtomicBool};

    use super::*;

    #[test]
    fn runs_exactly_as_many_at_once_as_it_has_workers_that_are_not_lent() {
        let (running, peak, barrier) = (AtomicUsize::new(0), AtomicUsize::new(0), Barrier::new(3));
        let work = |_: &u8| {
            peak.fetch_max(running.fetch_add(1, Ordering::SeqCst) + 1, Ordering::SeqCst);
            barrier.wait();
            running.fetch_sub(1, Ordering::SeqCst);
        };
        let mut events = 0;
        let workers = Workers::new(5);
        workers.lend(2, || run(&[0; 12], &workers, || false, work, |_, _| events += 1));
        assert_eq!((peak.into_inner(), events), (3, 24));
    }

    #[test]
    fn starts_nothing_once_stopped() {
        let stop = AtomicBool::new(false);
        let mut seen = Vec::new();
        let work = |item: &u8| stop.store(*item == 2, Ordering::SeqCst);
        run(
            &[1, 2, 3],
            &Workers::new(1),
            || stop.load(Ordering::SeqCst),
            work,
            |item, _| seen.push(*item),
        );
        assert_eq!(seen, [1, 1, 2, 2]);
    }
}
