//! Finds the runs of lines that are folded to one, and words that line.

use super::contents::Contents;
use super::roles::Role;
use crate::diagnostic::counted;
use crate::views::diff::{DiffRow, Difference};
use crate::views::listing::Pick;
use std::ops::Range;

/// Unchanged lines that stay in sight on each side of a change.
const CONTEXT_LINES: usize = 3;
const SHORTEST_RUN: usize = 4;
/// A few changes among constants are worth reading, and so are the few maps of a short stage.
const SHORTEST_TELLING_RUN: usize = 8;
const SHORT_STAGE_LINES: usize = 200;

/// What the rows of a fold have in common.
#[derive(Clone, Copy, PartialEq)]
pub enum Run {
    Unchanged,
    Constants,
    Aliases,
    OutOfFocus,
}

pub struct Fold {
    pub rows: Range<usize>,
    pub run: Run,
}

#[derive(Default)]
pub struct Plan {
    /// In order.
    pub folds: Vec<Fold>,
    /// Folded rows that are shown below all the others.
    pub from_above: Vec<DiffRow>,
}

pub enum Piece<'c> {
    Shown(&'c [DiffRow]),
    Folded(&'c [DiffRow], Run),
}

/// Folds the unchanged runs of a diff, and the runs of constants and aliases between those.
pub fn runs(contents: &Contents, opened: &[Pick]) -> Plan {
    let (mut folds, mut done) = (Vec::new(), 0);
    for rows in unchanged_runs(contents) {
        fold_definitions(contents, done..rows.start, &mut folds);
        done = rows.end;
        folds.push(Fold { rows, run: Run::Unchanged });
    }
    fold_definitions(contents, done..contents.rows.len(), &mut folds);
    folds.retain(|fold| !contents.has_any(&contents.rows[fold.rows.clone()], opened));
    Plan { folds, from_above: Vec::new() }
}

fn unchanged_runs(contents: &Contents) -> Vec<Range<usize>> {
    // Constants and aliases say nothing of where a change is.
    let is_context = |row: &DiffRow| contents.role(row) == Role::Other;
    let (mut runs, mut end) = (Vec::new(), 0);
    for run in contents.rows.chunk_by(|row, next| row.difference == next.difference) {
        let after_change = run.iter().take(CONTEXT_LINES).rposition(is_context).filter(|_| end > 0);
        let from = end + after_change.map_or(0, |last| last + 1);
        end += run.len();
        let near_end = &run[run.len().saturating_sub(CONTEXT_LINES)..];
        let before_change = near_end.iter().position(is_context).filter(|_| end < contents.rows.len());
        let to = end - before_change.map_or(0, |first| near_end.len() - first);
        if contents.is_diff() && count(run, Difference::Same) > 0 && from + SHORTEST_RUN <= to {
            runs.push(from..to);
        }
    }
    runs
}

fn fold_definitions(contents: &Contents, within: Range<usize>, folds: &mut Vec<Fold>) {
    let run_of = |row: &DiffRow| match contents.role(row) {
        Role::Alias => Some(Run::Aliases),
        Role::Constant | Role::PartOfConstant => Some(Run::Constants),
        Role::Other => None,
    };
    let mut start = within.start;
    for alike in contents.rows[within].chunk_by(|row, next| run_of(row) == run_of(next)) {
        let rows = start..start + alike.len();
        start = rows.end;
        let Some(run) = alike.first().and_then(run_of) else { continue };
        let is_long = match alike.len() - count(alike, Difference::Same) {
            _ if run == Run::Aliases && contents.rows.len() > SHORT_STAGE_LINES => alike.len() >= SHORTEST_RUN,
            0 if run == Run::Constants => alike.len() >= SHORTEST_RUN,
            0 => alike.len() >= SHORTEST_TELLING_RUN,
            _ => changes(alike).iter().map(|(count, _)| count).sum::<usize>() >= SHORTEST_TELLING_RUN,
        };
        folds.extend(is_long.then_some(Fold { rows, run }));
    }
}

/// All the rows, in order. The `found` line cuts the fold that it is in.
pub fn pieces<'c>(contents: &'c Contents, folds: &[Fold], found: Option<Pick>) -> Vec<Piece<'c>> {
    let is_found = |row: &DiffRow| contents.picks(row).any(|pick| Some(pick) == found);
    let (mut pieces, mut done) = (Vec::new(), 0);
    for Fold { rows, run } in folds {
        pieces.push(Piece::Shown(&contents.rows[done..rows.start]));
        for cut in contents.rows[rows.clone()].chunk_by(|row, next| is_found(row) == is_found(next)) {
            pieces.push(if cut.iter().any(is_found) { Piece::Shown(cut) } else { Piece::Folded(cut, *run) });
        }
        done = rows.end;
    }
    pieces.push(Piece::Shown(&contents.rows[done..]));
    pieces
}

impl Run {
    pub fn label(self, contents: &Contents, rows: &[DiffRow]) -> String {
        let changes = Vec::from_iter(changes(rows).iter().map(|(count, word)| format!("{count} {word}"))).join(", ");
        match self {
            Self::Unchanged => counted(rows.len(), "unchanged line"),
            Self::OutOfFocus => counted(rows.len(), "other line"),
            Self::Constants if !changes.is_empty() => format!("Constants: {changes}"),
            Self::Aliases if !changes.is_empty() => format!("Aliases: {changes}"),
            Self::Constants if rows.iter().all(|row| contents.role(row) == Role::Constant) => {
                counted(rows.len(), "constant")
            }
            Self::Constants => counted(rows.len(), "line") + " of constants",
            Self::Aliases => counted(rows.len(), "line") + " of aliases",
        }
    }
}

/// How many of the lines changed in each way that some did.
fn changes(rows: &[DiffRow]) -> Vec<(usize, &'static str)> {
    let ways = [
        (Difference::Removed, "removed"),
        (Difference::Added, "added"),
        (Difference::Changed, "changed"),
        (Difference::Moved, "moved"),
    ];
    ways.into_iter().map(|(way, word)| (count(rows, way), word)).filter(|&(count, _)| count > 0).collect()
}

/// A line that is out of order has two rows, and counts where it is now.
fn count(rows: &[DiffRow], difference: Difference) -> usize {
    let counts = |row: &&DiffRow| row.after.is_some() || difference == Difference::Removed;
    rows.iter().filter(|row| row.difference == difference).filter(counts).count()
}
