//! Whether some lines of one stage read as some lines of another do, which tells the passes that left an op alone.

use super::diff::wording::alias_definition;
use crate::import::lexer;
use rustc_hash::{FxHashMap, FxHasher};
use std::hash::{Hash, Hasher};

/// A hash of those lines, which are in order. A value or a block counts by where they first name it, and an alias by
/// what it stands for, so the printer's choice of names makes no difference.
pub fn likeness(text: &str, lines: &[usize]) -> u64 {
    let (mut hasher, mut wanted) = (FxHasher::default(), lines.iter().copied().peekable());
    let (mut aliases, mut names) = (FxHashMap::<&str, &str>::default(), FxHashMap::<&str, usize>::default());
    for (number, line) in text.lines().enumerate().take(lines.last().map_or(0, |last| last + 1)) {
        aliases.extend(alias_definition(line));
        for token in wanted.next_if_eq(&number).into_iter().flat_map(|_| lexer::code(line)) {
            let count = names.len();
            match token.text.starts_with(['%', '^']) {
                true => names.entry(token.text).or_insert(count).hash(&mut hasher),
                false => aliases.get(token.text).unwrap_or(&token.text).hash(&mut hasher),
            }
        }
    }
    hasher.finish()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_and_other_lines_make_no_difference_but_wiring_and_maps_do() {
        let first = likeness("#map = one\n%1 = f %0 #map\n%2 = g %1, %0", &[1, 2]);
        assert_eq!(first, likeness("#map = two\n#map1 = one\n  %7 = f %3 #map1\nother\n  %9 = g %7, %3", &[2, 4]));
        assert_ne!(first, likeness("#map = one\n%1 = f %0 #map\n%2 = g %0, %1", &[1, 2]));
        assert_ne!(first, likeness("#map = two\n%1 = f %0 #map\n%2 = g %1, %0", &[1, 2]));
    }
}
