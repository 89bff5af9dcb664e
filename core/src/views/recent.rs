//! A small cache of printed texts, so that scrolling and tracing do not print a stage again.

use std::collections::VecDeque;

/// A few screens hold fewer.
const ENTRIES: usize = 32;
/// There may be more while their text is no longer than this, since a trace goes through every stage in turn.
const FEW_BYTES: usize = 32 << 20;
/// Of their text. The latest is kept whatever its size.
const BYTES: usize = 256 << 20;

/// The one that was last asked for comes first.
pub struct Recent<K, T>(VecDeque<(K, T)>);

impl<K, T> Default for Recent<K, T> {
    fn default() -> Self {
        Self(VecDeque::new())
    }
}

impl<K: PartialEq, T> Recent<K, T> {
    /// Making an entry drops the oldest ones that no longer fit.
    pub fn get_or_make(&mut self, key: K, make: impl FnOnce() -> Option<T>, bytes: fn(&T) -> usize) -> Option<&mut T> {
        if let Some(position) = self.0.iter().position(|(known, _)| *known == key) {
            self.0.make_contiguous()[..=position].rotate_right(1);
        } else {
            self.0.push_front((key, make()?));
            let mut total: usize = self.0.iter().map(|(_, entry)| bytes(entry)).sum();
            while self.0.len() > 1 && total > if self.0.len() > ENTRIES { FEW_BYTES } else { BYTES } {
                total -= bytes(&self.0.pop_back()?.1);
            }
        }
        self.0.front_mut().map(|(_, entry)| entry)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// How many entries of that size are made to answer for these keys.
    fn made(keys: impl IntoIterator<Item = usize>, size: usize) -> usize {
        let (mut recent, mut made) = (Recent::default(), 0);
        for key in keys {
            recent.get_or_make(key, || Some(size).inspect(|_| made += 1), |&size| size);
        }
        made
    }

    #[test]
    fn many_small_texts_are_kept_and_of_large_ones_those_in_use() {
        assert_eq!(made((0..100).chain(0..100), 1 << 10), 100);
        assert_eq!(made((0..100).chain(0..100), 2 << 20), 200);
        assert_eq!(made([0, 1, 0, 2, 0], BYTES / 2), 3);
    }
}
