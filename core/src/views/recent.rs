//! A small cache of printed texts, so that scrolling and tracing do not print a stage again.

use std::collections::VecDeque;

/// A few screens hold fewer.
const ENTRIES: usize = 32;
/// Of their text. The latest is kept whatever its size.
const BYTES: usize = 256 << 20;

/// The latest first.
pub struct Recent<K, T>(VecDeque<(K, T)>);

impl<K, T> Default for Recent<K, T> {
    fn default() -> Self {
        Self(VecDeque::new())
    }
}

impl<K: PartialEq, T> Recent<K, T> {
    /// Making an entry drops the oldest ones that no longer fit.
    pub fn get_or_make(&mut self, key: K, make: impl FnOnce() -> Option<T>, bytes: fn(&T) -> usize) -> Option<&mut T> {
        let position = match self.0.iter().position(|(known, _)| *known == key) {
            Some(position) => position,
            None => {
                self.0.push_front((key, make()?));
                self.0.truncate(ENTRIES);
                while self.0.len() > 1 && self.0.iter().map(|(_, entry)| bytes(entry)).sum::<usize>() > BYTES {
                    self.0.pop_back();
                }
                0
            }
        };
        self.0.get_mut(position).map(|(_, entry)| entry)
    }
}
