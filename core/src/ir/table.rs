//! A map from handles that costs no hashing, and keeps neighbouring handles together in memory.
//!
//! It is made in pages, as they are written to. So it suits a walk over one function among thousands as well as one over
//! a whole module.

use cranelift_entity::EntityRef;
use std::marker::PhantomData;

const PAGE: usize = 512;

/// Every key has the default value until it is given another.
#[derive(Clone)]
pub struct Table<K, V> {
    pages: Vec<Option<Box<[V; PAGE]>>>,
    keys: PhantomData<K>,
}

impl<K, V> Default for Table<K, V> {
    fn default() -> Self {
        Self { pages: Vec::new(), keys: PhantomData }
    }
}

impl<K: EntityRef, V: Copy + Default> Table<K, V> {
    pub fn get(&self, key: K) -> V {
        match self.pages.get(key.index() / PAGE) {
            Some(Some(page)) => page[key.index() % PAGE],
            _ => V::default(),
        }
    }

    /// Gives the value that the key had.
    pub fn set(&mut self, key: K, value: V) -> V {
        let page = match self.pages.get_mut(key.index() / PAGE) {
            Some(Some(page)) => page,
            _ => self.add_page(key.index() / PAGE),
        };
        std::mem::replace(&mut page[key.index() % PAGE], value)
    }

    #[cold]
    fn add_page(&mut self, number: usize) -> &mut [V; PAGE] {
        self.pages.resize_with(self.pages.len().max(number + 1), || None);
        self.pages[number].insert(Box::new([V::default(); PAGE]))
    }

    /// In order, and with some of the keys that were never set.
    pub(super) fn entries(&self) -> impl Iterator<Item = (K, V)> {
        let pages = self.pages.iter().enumerate().filter_map(|(number, page)| Some((number * PAGE, page.as_ref()?)));
        pages.flat_map(|(first, page)| (first..).map(K::new).zip(page.iter().copied()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ir::Op;
    use std::collections::BTreeMap;

    #[test]
    fn it_holds_what_a_map_would() {
        let (mut table, mut plain, mut random) = (Table::default(), BTreeMap::new(), fastrand::Rng::with_seed(1));
        for value in 1..300 {
            let (set, asked) = (Op::new(random.usize(..40) * 255), Op::new(random.usize(..50) * 255));
            assert_eq!(table.set(set, value), plain.insert(set, value).unwrap_or(0));
            assert_eq!(table.get(asked), plain.get(&asked).copied().unwrap_or(0));
        }
        assert!(table.entries().filter(|&(_, value)| value != 0).eq(plain));
    }
}
