//! Small random changes to a module, of the kinds that often leave it readable.

use crate::sweep::{ODD_NUMBERS, TENSOR, TYPE_CHANGES};
use fastrand::Rng;
use regex::Regex;
use std::sync::LazyLock;

/// Tokens by kind: values, blocks, op names, numbers, words, and any other character.
static KINDS: LazyLock<[Regex; 6]> = LazyLock::new(|| {
    [r"%\w+", r"\^\w+", r"\b[a-z_]+\.[a-z_0-9]+", r"-?[0-9]+", r"[a-zA-Z]\w*", r"\S"]
        .map(|kind| Regex::new(kind).unwrap())
});

pub fn mutant(parts: &[String], rng: &mut Rng) -> String {
    let mut text = parts[rng.usize(..parts.len())].clone();
    for _ in 0..rng.usize(1..=2) {
        text = mutated(&text, &parts[rng.usize(..parts.len())], rng).unwrap_or(text);
    }
    text
}

fn mutated(text: &str, donor: &str, rng: &mut Rng) -> Option<String> {
    let pick = |kind: &Regex, text, rng: &mut Rng| rng.choice(kind.find_iter(text).collect::<Vec<_>>());
    let kind = &KINDS[rng.usize(..KINDS.len())];
    let (old, new) = match rng.u8(..8) {
        0 | 1 => {
            let ty = pick(&TENSOR, text, rng)?;
            (ty, rng.choice(&TYPE_CHANGES)?.applied_to(ty.as_str()))
        }
        2 => (pick(&KINDS[3], text, rng)?, rng.choice(ODD_NUMBERS)?.to_owned()),
        3 | 4 => (pick(kind, text, rng)?, pick(kind, text, rng)?.as_str().to_owned()),
        5 => (pick(kind, text, rng)?, pick(kind, donor, rng)?.as_str().to_owned()),
        6 => (pick(kind, text, rng)?, String::new()),
        _ => {
            let mut lines: Vec<_> = text.lines().collect();
            let line = lines.remove(rng.choice(0..lines.len())?);
            if rng.bool() {
                lines.insert(rng.usize(..=lines.len()), line);
            }
            return Some(lines.join("\n"));
        }
    };
    Some(if rng.bool() {
        text.replace(old.as_str(), &new)
    } else {
        [&text[..old.start()], &new, &text[old.end()..]].concat()
    })
}
