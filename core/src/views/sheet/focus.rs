//! Focus: folds all but the *picture*, the lines that one op came from or became.
//!
//! Passes gather constants at the top of a function, and the printer puts aliases above that. Those of the picture are
//! brought down below it, so that in every stage the work itself starts right under the first fold.

use super::contents::Contents;
use super::folds::{Fold, Plan, Run};
use super::roles::Role;
use crate::import::lexer;
use crate::views::diff::wording::alias_definition;
use crate::views::listing::Pick;
use rustc_hash::FxHashSet;

pub fn plan(contents: &Contents, picture: &[Pick], opened: &[Pick]) -> Plan {
    let rows = &contents.rows;
    let kept = kept_rows(contents, picture);
    let first = |wanted: fn(Role) -> bool| (0..rows.len()).find(|&at| kept[at] && wanted(contents.role(&rows[at])));
    let work = first(|role| role == Role::Other).or_else(|| first(Role::is_of_constant)).unwrap_or(rows.len());
    let start = kept[..work].iter().rposition(|kept| !kept).map_or(0, |hidden| hidden + 1);

    let (mut gaps, mut end) = (Vec::new(), start);
    gaps.push(0..start);
    for alike in kept[start..].chunk_by(|kept, next| kept == next) {
        gaps.extend(alike.contains(&false).then_some(end..end + alike.len()));
        end += alike.len();
    }
    gaps.retain(|gap| {
        let hidden = &rows[gap.clone()];
        hidden.iter().any(|row| contents.draws(row)) && !contents.has_any(hidden, opened)
    });
    let above = gaps.first().filter(|gap| gap.start == 0).cloned().unwrap_or(0..0);
    Plan {
        from_above: above.filter(|&at| kept[at]).map(|at| rows[at]).collect(),
        folds: gaps.into_iter().map(|rows| Fold { rows, run: Run::OutOfFocus }).collect(),
    }
}

/// For each row, whether it is in the picture or defines an alias that the picture has.
fn kept_rows(contents: &Contents, picture: &[Pick]) -> Vec<bool> {
    let lines: FxHashSet<_> = picture.iter().map(|pick| (pick.stage, pick.line)).collect();
    let mut aliases = FxHashSet::default();
    for &pick in picture {
        let names = lexer::code(contents.text(pick)).filter(|token| token.text.starts_with(['#', '!']));
        aliases.extend(names.map(|name| (pick.stage, name.text)));
    }
    let is_kept = |pick: Pick| {
        lines.contains(&(pick.stage, pick.line))
            || alias_definition(contents.text(pick)).is_some_and(|(name, _)| aliases.contains(&(pick.stage, name)))
    };
    contents.rows.iter().map(|row| contents.draws(row) && contents.picks(row).any(is_kept)).collect()
}
