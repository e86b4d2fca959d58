//! What a worker keeps from one action to the next.

use std::sync::{Arc, Mutex};

use argus_core::digest::Digest;

/// Each may hold a copy of many packages, or a Node with Babel loaded.
const MOST_KEPT: usize = 4;

/// The one that was used last comes last.
pub(super) struct Kept<T>(Mutex<Vec<(Digest, Arc<T>)>>);

impl<T: Default> Kept<T> {
    pub(super) const fn new() -> Self {
        Self(Mutex::new(Vec::new()))
    }

    /// Without a key, it is new and is not kept. A kept one that is not `is_usable` is replaced.
    pub(super) fn get(&self, key: Option<Digest>, is_usable: impl Fn(&T) -> bool) -> Arc<T> {
        let Some(key) = key else { return Arc::default() };
        let mut all = self.0.lock().expect("nothing panics while holding the lock");
        let known = all.iter().position(|(its, _)| *its == key).map(|index| all.remove(index).1);
        let value = known.filter(|it| is_usable(it)).unwrap_or_default();
        all.push((key, value.clone()));
        if all.len() > MOST_KEPT {
            all.remove(0);
        }
        value
    }
}
