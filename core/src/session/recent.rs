//! How much is kept of the printed stages, so that scrolling and tracing do not print them again.

use std::collections::VecDeque;

/// A few screens hold fewer.
const ENTRIES: usize = 32;
/// Of their text. The latest is kept whatever its size.
const BYTES: usize = 256 << 20;

/// Puts `latest` first, and drops the oldest entries that no longer fit.
pub fn keep_recent<T>(kept: &mut VecDeque<T>, latest: T, bytes: impl Fn(&T) -> usize) {
    kept.push_front(latest);
    kept.truncate(ENTRIES);
    while kept.len() > 1 && kept.iter().map(&bytes).sum::<usize>() > BYTES {
        kept.pop_back();
    }
}
