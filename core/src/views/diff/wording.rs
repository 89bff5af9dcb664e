//! What the lines of a text say, apart from the names that its printer chose.

use crate::import::lexer;
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::hash::BuildHasher;

/// A hash of a line without its indent and the names of values and blocks, and with each alias written out.
///
/// It is a polynomial of the tokens, so that an alias's hash can stand in for them.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Wording {
    sum: u64,
    /// The base to the power of the number of tokens.
    scale: u64,
}

impl Wording {
    const BASE: u64 = 0x9e37_79b9_7f4a_7c15;

    fn of(line: &str, aliases: &FxHashMap<&str, Self>) -> Self {
        let tokens = lexer::tokens(line).map(|token| {
            let text = if token.text.starts_with(['%', '^']) { &token.text[..1] } else { token.text };
            aliases.get(text).copied().unwrap_or_else(|| Self { sum: FxBuildHasher.hash_one(text), scale: Self::BASE })
        });
        tokens.fold(Self { sum: 0, scale: 1 }, |all, next| Self {
            sum: all.sum.wrapping_mul(next.scale).wrapping_add(next.sum),
            scale: all.scale.wrapping_mul(next.scale),
        })
    }
}

/// Of the lines of one module.
pub fn wordings(lines: &[&str]) -> Vec<Wording> {
    let mut aliases = FxHashMap::default();
    for (name, meaning) in lines.iter().copied().filter_map(alias_definition) {
        aliases.insert(name, Wording::of(meaning, &aliases));
    }
    lines.iter().map(|line| Wording::of(line, &aliases)).collect()
}

pub fn alias_definition(line: &str) -> Option<(&str, &str)> {
    line.starts_with(['#', '!']).then(|| line.split_once(" = "))?
}
