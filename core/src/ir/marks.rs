//! A set of handles that costs no hashing, and is emptied in O(1), so that one can serve a thousand functions.

use cranelift_entity::{EntityRef, SecondaryMap};

pub struct Marks<K: EntityRef> {
    stamps: SecondaryMap<K, u32>,
    /// The stamp of those in the set. It is never 0, which is that of the unseen.
    current: u32,
}

impl<K: EntityRef> Default for Marks<K> {
    fn default() -> Self {
        Self { stamps: SecondaryMap::new(), current: 1 }
    }
}

impl<K: EntityRef> Marks<K> {
    pub fn contains(&self, key: K) -> bool {
        self.stamps[key] == self.current
    }

    /// Says whether it is new.
    pub fn insert(&mut self, key: K) -> bool {
        std::mem::replace(&mut self.stamps[key], self.current) != self.current
    }

    pub fn remove(&mut self, key: K) {
        self.stamps[key] = 0;
    }

    pub fn clear(&mut self) {
        self.current += 1;
    }
}
