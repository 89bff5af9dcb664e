//! All the lines of a stage or of a diff, before any is folded, and their order in one column or two.

use super::roles::{Role, opening, roles};
use crate::views::diff::{self, Comparison, DiffRow, Difference};
use crate::views::excerpt::{Kind, Note, line_ranges};
use crate::views::listing::{Pick, Viewer};
use serde::{Deserialize, Serialize};
use std::ops::Range;
use std::rc::Rc;

pub const BLANK: Note = Note { kind: Kind::Blank, of: None };

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Shown {
    Stage(usize),
    Diff(Comparison),
}

pub struct Contents {
    shown: Shown,
    pub rows: Vec<DiffRow>,
    /// Set for a diff.
    before: Option<StageText>,
    after: StageText,
    pub is_inferred: bool,
}

#[derive(Clone)]
struct StageText {
    stage: usize,
    text: Rc<str>,
    lines: Vec<Range<usize>>,
    roles: Vec<Role>,
    opening: Option<usize>,
}

impl StageText {
    fn of(viewer: Viewer, stage: usize) -> Option<Self> {
        let listing = viewer.listing(stage)?;
        let (text, roles) = (listing.text.clone(), roles(viewer, stage, &listing));
        Some(Self { stage, lines: line_ranges(&text), text, opening: opening(viewer, stage, &listing, &roles), roles })
    }
}

impl Contents {
    pub fn of(viewer: Viewer, shown: Shown) -> Option<Self> {
        Some(match shown {
            Shown::Stage(stage) => {
                let after = StageText::of(viewer, stage)?;
                let row = |line| DiffRow { before: None, after: Some(line), difference: Difference::Same };
                Self { shown, rows: (0..after.lines.len()).map(row).collect(), before: None, after, is_inferred: false }
            }
            Shown::Diff(Comparison { before, after, .. }) => Self {
                shown,
                rows: diff::diff(viewer, before, after)?,
                before: Some(StageText::of(viewer, before)?),
                after: StageText::of(viewer, after)?,
                is_inferred: diff::is_inferred(viewer, before, after),
            },
        })
    }

    /// Each side of two columns as one column, in which a line keeps its sign.
    pub fn halves(&self) -> Option<[Self; 2]> {
        let half = |side: &StageText, line: fn(&DiffRow) -> Option<usize>| {
            let row = |row: &DiffRow| Some(DiffRow { before: None, after: Some(line(row)?), ..*row });
            Self {
                shown: Shown::Stage(side.stage),
                rows: self.rows.iter().filter_map(row).collect(),
                before: None,
                after: side.clone(),
                ..*self
            }
        };
        let before = self.before.as_ref().filter(|_| self.is_side_by_side())?;
        Some([half(before, |row| row.before), half(&self.after, |row| row.after)])
    }

    pub fn is_diff(&self) -> bool {
        self.before.is_some()
    }

    pub fn is_side_by_side(&self) -> bool {
        matches!(self.shown, Shown::Diff(Comparison { side_by_side: true, .. }))
    }

    /// Of the texts that it holds on to.
    pub fn bytes(&self) -> usize {
        self.after.text.len() + self.before.as_ref().map_or(0, |before| before.text.len())
    }

    /// The line that a network is to open on. A diff opens on its first change.
    pub fn opening(&self) -> Option<Pick> {
        self.after.opening.filter(|_| !self.is_diff()).map(|line| Pick { stage: self.after.stage, line })
    }

    /// In lines.
    pub fn longest_stage(&self) -> usize {
        self.after.lines.len().max(self.before.as_ref().map_or(0, |before| before.lines.len()))
    }

    pub fn text(&self, pick: Pick) -> &str {
        let StageText { text, lines, .. } = self.side(pick);
        lines.get(pick.line).map_or("", |line| &text[line.clone()])
    }

    /// That of the row's later line, if it has two.
    pub fn role(&self, row: &DiffRow) -> Role {
        let role = self.picks(row).last().and_then(|pick| self.side(pick).roles.get(pick.line));
        role.copied().unwrap_or(Role::Other)
    }

    /// The row's lines, the earlier stage's first.
    pub fn picks(&self, row: &DiffRow) -> impl Iterator<Item = Pick> + use<> {
        self.sides(row).into_iter().filter_map(|note| note?.of)
    }

    pub fn has_any(&self, rows: &[DiffRow], lines: &[Pick]) -> bool {
        rows.iter().any(|row| self.picks(row).any(|pick| lines.contains(&pick)))
    }

    /// One column has a line that moved only where it is now.
    pub fn draws(&self, row: &DiffRow) -> bool {
        self.is_side_by_side() || self.in_one_column(row).iter().any(Option::is_some)
    }

    /// The lines that show these rows.
    pub fn notes(&self, rows: &[DiffRow]) -> Vec<Note> {
        match self.is_side_by_side() {
            true => self.in_two_columns(rows),
            false => rows.iter().flat_map(|row| self.in_one_column(row)).flatten().collect(),
        }
    }

    fn side(&self, pick: Pick) -> &StageText {
        self.before.as_ref().filter(|before| before.stage == pick.stage).unwrap_or(&self.after)
    }

    fn in_one_column(&self, row: &DiffRow) -> [Option<Note>; 2] {
        let [before, after] = self.sides(row);
        let before = before.and_then(|note| match note.kind {
            Kind::Removed => Some(note),
            Kind::Changed => Some(Note { kind: Kind::Was, ..note }),
            _ => None,
        });
        [before, after]
    }

    /// Left and right in turn. What an op became starts opposite the op.
    fn in_two_columns(&self, rows: &[DiffRow]) -> Vec<Note> {
        let shares_rows = |row: &DiffRow, next: &DiffRow| match (row.before.and(row.after), next.before, next.after) {
            (None, None, Some(_)) => true,
            (None, Some(_), None) => row.after.is_none(),
            _ => false,
        };
        let mut notes = Vec::new();
        for group in rows.chunk_by(shares_rows) {
            let [left, right] = [0, 1].map(|side| Vec::from_iter(group.iter().filter_map(|row| self.sides(row)[side])));
            for index in 0..left.len().max(right.len()) {
                notes.extend([&left, &right].map(|side| side.get(index).copied().unwrap_or(BLANK)));
            }
        }
        notes
    }

    fn sides(&self, row: &DiffRow) -> [Option<Note>; 2] {
        let kind = match row.difference {
            Difference::Same if !self.is_diff() => Kind::Plain,
            Difference::Same => Kind::Same,
            Difference::Added => Kind::Added,
            Difference::Removed => Kind::Removed,
            Difference::Changed => Kind::Changed,
            Difference::Moved => Kind::Moved,
        };
        let note = |side: Option<&StageText>, line: Option<usize>| {
            Some(Note { kind, of: Some(Pick { stage: side?.stage, line: line? }) })
        };
        [note(self.before.as_ref(), row.before), note(Some(&self.after), row.after)]
    }
}
