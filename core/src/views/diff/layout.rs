//! Lays a diff out as lines: in one column or two, with long unchanged runs folded.

use super::row::{DiffRow, Difference};
use crate::views::excerpt::{Excerpt, IndexedText, Kind, Note, Top, Window};
use crate::views::listing::Pick;
use serde::{Deserialize, Serialize};
use std::rc::Rc;

/// Unchanged lines that stay in sight on each side of a change.
const CONTEXT_LINES: usize = 3;
const SHORTEST_FOLD: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Comparison {
    pub before: usize,
    pub after: usize,
    pub side_by_side: bool,
}

const BLANK: Note = Note { kind: Kind::Blank, of: None };

pub struct Diff {
    comparison: Comparison,
    rows: Vec<DiffRow>,
    texts: [Rc<str>; 2],
    is_inferred: bool,
    /// The latest layout.
    sheet: Option<Sheet>,
}

struct Sheet {
    opened: Vec<Pick>,
    notes: Vec<Note>,
    text: IndexedText,
    longest_stage: usize,
}

impl Diff {
    pub fn new(comparison: Comparison, rows: Vec<DiffRow>, texts: [Rc<str>; 2], is_inferred: bool) -> Self {
        Self { comparison, rows, texts, is_inferred, sheet: None }
    }

    /// Of the two texts that it holds on to.
    pub fn bytes(&self) -> usize {
        self.texts.iter().map(|text| text.len()).sum()
    }

    /// A run that has one of the `opened` lines is not folded.
    pub fn excerpt(&mut self, opened: Vec<Pick>, mut window: Window) -> Excerpt {
        let sheet = self.sheet.take().filter(|sheet| sheet.opened == opened).unwrap_or_else(|| self.lay_out(opened));
        let Sheet { notes, text, longest_stage, .. } = self.sheet.insert(sheet);
        if let Top::Op(pick) = window.top {
            window.top = Top::Line(notes.iter().position(|note| note.of == Some(pick)).unwrap_or(0));
        }
        let mut excerpt = text.excerpt(&window);
        excerpt.lines.iter_mut().for_each(|line| line.note = notes.get(line.index).copied());
        Excerpt { total_lines: *longest_stage, is_inferred: self.is_inferred, ..excerpt }
    }

    fn lay_out(&self, opened: Vec<Pick>) -> Sheet {
        let [before, after] = self.texts.each_ref().map(|text| text.lines().collect::<Vec<_>>());
        let (mut notes, mut text) = (Vec::new(), String::new());
        for [shown, hidden] in self.sections(&opened) {
            for note in if self.comparison.side_by_side { self.two_columns(shown) } else { self.one_column(shown) } {
                let lines = |pick: Pick| if pick.stage == self.comparison.after { &after } else { &before };
                text.extend([note.of.and_then(|pick| lines(pick).get(pick.line)).unwrap_or(&""), "\n"]);
                notes.push(note);
            }
            if let Some(first) = hidden.first() {
                let [left, right] = self.notes(first);
                text += &format!("{} unchanged lines\n", hidden.len());
                notes.push(Note { kind: Kind::Fold, of: right.or(left).and_then(|note| note.of) });
                if self.comparison.side_by_side {
                    text.push('\n');
                    notes.push(BLANK);
                }
            }
        }
        let text = IndexedText::abreast(text.into(), if self.comparison.side_by_side { 2 } else { 1 });
        Sheet { opened, notes, text, longest_stage: before.len().max(after.len()) }
    }

    /// All rows, as some that are shown and then some that are folded.
    fn sections(&self, opened: &[Pick]) -> Vec<[&[DiffRow]; 2]> {
        let is_opened =
            |row| self.notes(row).iter().filter_map(|note| note.as_ref()?.of).any(|of| opened.contains(&of));
        let (mut sections, mut shown, mut end) = (Vec::new(), 0, 0);
        for run in self.rows.chunk_by(|row, next| row.difference == next.difference) {
            let from = if end == 0 { 0 } else { end + CONTEXT_LINES };
            end += run.len();
            let to = if end == self.rows.len() { end } else { end.saturating_sub(CONTEXT_LINES) };
            let hidden = self.rows.get(from..to).unwrap_or_default();
            let is_unchanged = hidden.iter().all(|row| row.difference == Difference::Same);
            if is_unchanged && hidden.len() >= SHORTEST_FOLD && !hidden.iter().any(is_opened) {
                sections.push([&self.rows[shown..from], hidden]);
                shown = to;
            }
        }
        sections.push([&self.rows[shown..], &[]]);
        sections
    }

    fn one_column(&self, rows: &[DiffRow]) -> Vec<Note> {
        let shown = |row| {
            let [before, after] = self.notes(row);
            let before = before.and_then(|note| match note.kind {
                Kind::Removed => Some(note),
                Kind::Changed => Some(Note { kind: Kind::Was, ..note }),
                _ => None,
            });
            [before, after]
        };
        rows.iter().flat_map(shown).flatten().collect()
    }

    /// Left and right in turn. What an op became starts opposite the op.
    fn two_columns(&self, rows: &[DiffRow]) -> Vec<Note> {
        let shares_rows = |row: &DiffRow, next: &DiffRow| match (row.before.and(row.after), next.before, next.after) {
            (None, None, Some(_)) => true,
            (None, Some(_), None) => row.after.is_none(),
            _ => false,
        };
        let mut notes = Vec::new();
        for group in rows.chunk_by(shares_rows) {
            let [left, right] = [0, 1].map(|side| Vec::from_iter(group.iter().filter_map(|row| self.notes(row)[side])));
            for index in 0..left.len().max(right.len()) {
                notes.extend([&left, &right].map(|side| side.get(index).copied().unwrap_or(BLANK)));
            }
        }
        notes
    }

    fn notes(&self, row: &DiffRow) -> [Option<Note>; 2] {
        let kind = match row.difference {
            Difference::Same => Kind::Same,
            Difference::Added => Kind::Added,
            Difference::Removed => Kind::Removed,
            Difference::Changed => Kind::Changed,
            Difference::Moved => Kind::Moved,
        };
        let note = |stage, line: Option<usize>| Some(Note { kind, of: Some(Pick { stage, line: line? }) });
        [note(self.comparison.before, row.before), note(self.comparison.after, row.after)]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Eight lines stay, and then `old` gives way to `new` and `newer`.
    fn shown(side_by_side: bool, opened: Vec<Pick>) -> String {
        let same = (0..8).map(|line| (Some(line), Some(line), Difference::Same));
        let changes = [
            (Some(8), None, Difference::Removed),
            (None, Some(8), Difference::Added),
            (None, Some(9), Difference::Added),
        ];
        let rows =
            same.chain(changes).map(|(before, after, difference)| DiffRow { before, after, difference }).collect();
        let texts = ["old", "new newer"].map(|end| format!("a b c d e f g h {end}").replace(' ', "\n").into());
        let mut diff = Diff::new(Comparison { before: 0, after: 1, side_by_side }, rows, texts, false);
        let lines = diff.excerpt(opened, Window { top: Top::Row(0), above: 0, below: 99, columns: None }).lines;
        let rows = lines.chunk_by(|line, next| line.row == next.row);
        Vec::from_iter(rows.map(|row| Vec::from_iter(row.iter().map(|line| &*line.text)).join("|"))).join(" ")
    }

    #[test]
    fn an_unchanged_run_folds_until_one_of_its_lines_is_opened() {
        assert_eq!(shown(false, vec![]), "5 unchanged lines f g h old new newer");
        assert_eq!(shown(false, vec![Pick { stage: 0, line: 2 }]), "a b c d e f g h old new newer");
    }

    #[test]
    fn side_by_side_what_an_op_became_is_opposite_it() {
        assert_eq!(shown(true, vec![]), "5 unchanged lines| f|f g|g h|h old|new |newer");
    }
}
