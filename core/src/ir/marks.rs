//! A set of handles that costs no hashing.

use super::Table;
use cranelift_entity::EntityRef;

#[derive(Clone)]
pub struct Marks<K>(Table<K, bool>);

impl<K> Default for Marks<K> {
    fn default() -> Self {
        Self(Table::default())
    }
}

impl<K: EntityRef> Marks<K> {
    pub fn contains(&self, key: K) -> bool {
        self.0.get(key)
    }

    /// Says whether it is new.
    pub fn insert(&mut self, key: K) -> bool {
        !self.0.set(key, true)
    }

    pub fn remove(&mut self, key: K) {
        self.0.set(key, false);
    }

    pub fn iter(&self) -> impl Iterator<Item = K> {
        self.0.entries().filter_map(|(key, is_marked)| is_marked.then_some(key))
    }
}
