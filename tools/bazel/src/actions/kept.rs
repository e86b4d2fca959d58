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

    pub(super) fn find(&self, key: Digest) -> Option<Arc<T>> {
        let mut all = self.0.lock().expect("nothing panics while holding the lock");
        let index = all.iter().position(|(its, _)| *its == key)?;
        all[index..].rotate_left(1);
        all.last().map(|(_, value)| value.clone())
    }

    /// Gives a new one. Without a key, it is not kept.
    pub(super) fn replace(&self, key: Option<Digest>) -> Arc<T> {
        let value = Arc::<T>::default();
        let mut all = self.0.lock().expect("nothing panics while holding the lock");
        all.retain(|(its, _)| Some(*its) != key);
        all.extend(key.map(|key| (key, value.clone())));
        if all.len() > MOST_KEPT {
            all.remove(0);
        }
        value
    }
}
