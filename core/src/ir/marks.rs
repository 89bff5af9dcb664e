//! A set of handles that costs no hashing. It takes room for every handle up to the greatest, so it suits a walk over a
//! whole module.

use cranelift_entity::{EntityRef, SecondaryMap};

pub struct Marks<K: EntityRef>(SecondaryMap<K, bool>);

impl<K: EntityRef> Default for Marks<K> {
    fn default() -> Self {
        Self(SecondaryMap::new())
    }
}

impl<K: EntityRef> Marks<K> {
    pub fn contains(&self, key: K) -> bool {
        self.0[key]
    }

    /// Says whether it is new.
    pub fn insert(&mut self, key: K) -> bool {
        !std::mem::replace(&mut self.0[key], true)
    }
}
