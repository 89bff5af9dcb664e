//! Matches the lines of two stages by their wording, for where one of them is only text.
//!
//! The wording leaves out names and the data of folded constants, so a second look tells which matched lines differ in
//! what their names mean, or in that data.

use super::side::Side;
use super::wording::{Wording, alias_definition};
use crate::import::lexer;
use crate::stages::folding::{defines_location, long_constants};
use crate::stages::{Constants, Printer, Stages};
use imara_diff::{Algorithm, Diff, InternedInput};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use std::hash::BuildHasher;

/// The lines that both sides have. The definitions of aliases may have changed their order, and no others.
pub fn common_lines(before: &Side, after: &Side) -> Vec<(usize, usize)> {
    let [(old_aliases, old), (new_aliases, new)] = [before, after].map(|side| -> (Vec<_>, Vec<_>) {
        let lines = side.listing.text.lines().zip(side.wordings.iter().copied()).enumerate();
        let (aliases, others): (Vec<_>, Vec<_>) = lines.partition(|(_, (text, _))| alias_definition(text).is_some());
        let numbered = |lines: Vec<(usize, (&str, Wording))>| lines.into_iter().map(|(at, (_, it))| (it, at)).collect();
        (numbered(aliases), numbered(others))
    });
    let mut input = InternedInput::default();
    input.update_before(old.iter().map(|&(wording, _)| wording));
    input.update_after(new.iter().map(|&(wording, _)| wording));
    let mut diff = Diff::compute(Algorithm::Myers, &input);
    diff.postprocess_no_heuristic(&input);
    let stayed = (0..).zip(&old).filter(|&(index, _)| !diff.is_removed(index));
    let arrived = (0..).zip(&new).filter(|&(index, _)| !diff.is_added(index));

    let mut defined: FxHashMap<Wording, usize> = old_aliases.into_iter().collect();
    let aliases = new_aliases.into_iter().filter_map(|(wording, line)| Some((defined.remove(&wording)?, line)));
    stayed.zip(arrived).map(|((_, old), (_, new))| (old.1, new.1)).chain(aliases).collect()
}

/// The later lines among `common` that take other values than before, or fold other data.
pub fn changed_unseen(stages: &Stages, sides: [&Side; 2], common: &[(usize, usize)]) -> FxHashSet<usize> {
    let [old_names, new_names] = sides.map(|side| meanings(&side.listing.text));
    let [old_data, new_data] = sides.map(|side| folded_data(stages, side));
    let later: FxHashMap<_, _> = common.iter().copied().collect();
    let stayed: FxHashSet<_> = later.values().collect();
    // A value whose line gave way to a new line is still the same value to its user.
    let is_rewired = |(old, new): (&Mention, &Mention)| match later.get(&old.line) {
        Some(&line) => (line, old.nth) != (new.line, new.nth),
        None => stayed.contains(&new.line),
    };
    let differs = |&&(old, new): &&(usize, usize)| {
        let names = old_names.get(old).zip(new_names.get(new));
        old_data.get(&old) != new_data.get(&new) || names.is_some_and(|(old, new)| old.iter().zip(new).any(is_rewired))
    };
    common.iter().filter(differs).map(|&(_, new)| new).collect()
}

/// One of the names on a line.
#[derive(Clone, Copy)]
struct Mention {
    line: usize,
    nth: usize,
}

/// For each name of a value or block on each line, its first mention. The indent tells where a name's region ends.
fn meanings(text: &str) -> Vec<Vec<Mention>> {
    let mut in_scope = IndexMap::<&str, (Mention, usize), FxBuildHasher>::default();
    let of_line = |(line, text)| {
        let code = str::trim_start(text);
        // A label stands out from its block.
        let depth = text.len() - code.len() + if code.starts_with('^') { 2 } else { 0 };
        while !code.is_empty() && in_scope.last().is_some_and(|(_, &(_, inner))| inner > depth) {
            in_scope.pop();
        }
        // Past the results, a new name on a line that opens a region is an argument of that region.
        let results_end = if code.starts_with('%') { code.find('=').unwrap_or(0) } else { 0 };
        let opens_region = code.ends_with('{');
        let names = lexer::code(code).filter(|token| token.text.starts_with(['%', '^']));
        let meaning = |(nth, name): (usize, lexer::Token<'_>)| {
            let depth = depth + usize::from(opens_region && name.offset >= results_end);
            in_scope.entry(&code[name.offset..name.end()]).or_insert((Mention { line, nth }, depth)).0
        };
        names.enumerate().map(meaning).collect()
    };
    text.lines().enumerate().map(of_line).collect()
}

/// A hash of what is folded away, for each line of the listing that has a long constant.
fn folded_data(stages: &Stages, side: &Side) -> FxHashMap<usize, u64> {
    let has_folds = side.listing.text.contains('…');
    let Some(full) = has_folds.then(|| Printer::new(stages, Constants::Full).stage(side.stage)).flatten() else {
        return FxHashMap::default();
    };
    let listed = side.listing.text.lines().enumerate().filter(|(_, text)| !defines_location(text));
    let digest = |((line, _), text): ((usize, &str), &str)| {
        let data: Vec<_> = long_constants(text).into_iter().map(|(data, _)| &text[data]).collect();
        (!data.is_empty()).then(|| (line, FxBuildHasher.hash_one(data)))
    };
    listed.zip(full.lines().filter(|text| !defines_location(text))).filter_map(digest).collect()
}
