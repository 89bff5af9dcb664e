//! What a column of the page shows: a stage or a diff of two, laid out as lines, with what the reader can spare folded.
//!
//! A stage by itself is laid out as a diff that has only a later side, so folding, Focus and Find are the same for both.

mod contents;
mod focus;
mod folds;
mod roles;

pub use contents::Shown;

use super::excerpt::{Excerpt, IndexedText, Kind, Note, Top, Window, clipped};
use super::listing::{Pick, Viewer};
use super::recent::Recent;
use contents::{BLANK, Contents};
use folds::{Piece, Plan};
use serde::{Deserialize, Serialize};
use std::borrow::Cow;

/// Over the lines that Focus has brought down from the top of the stage.
const FROM_ABOVE: &str = "From further up";

/// Which lines a reader wants out of the way.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Folding {
    pub folded: Folded,
    /// A fold that would hide one of these lines is open.
    pub opened: Vec<Pick>,
    /// This line shows even in the midst of a fold.
    pub found: Option<Pick>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Folded {
    Nothing,
    /// Runs of constants and of aliases, and the unchanged runs of a diff.
    #[default]
    Runs,
    /// Focus.
    AllBut(Vec<Pick>),
}

/// The sheets that were shown last. They hold for one list of stages.
#[derive(Default)]
pub(crate) struct Sheets(Recent<Shown, Sheet>);

impl Sheets {
    pub fn excerpt(&mut self, viewer: Viewer, shown: Shown, folding: Folding, window: Window) -> Option<Excerpt> {
        Some(self.get(viewer, shown)?.excerpt(folding, window))
    }

    /// The lines that have the text, in capitals or not, and folded or not, from the top. An empty text is in none.
    pub fn find(&mut self, viewer: Viewer, shown: Shown, text: &str) -> Option<Vec<Pick>> {
        let (contents, text) = (&self.get(viewer, shown)?.contents, text.to_ascii_lowercase());
        let has_text = |&pick: &Pick| !text.is_empty() && contents.text(pick).to_ascii_lowercase().contains(&text);
        Some(contents.notes(&contents.rows).iter().filter_map(|note| note.of).filter(has_text).collect())
    }

    fn get(&mut self, viewer: Viewer, shown: Shown) -> Option<&mut Sheet> {
        let make = || Some(Sheet { contents: Contents::of(viewer, shown)?, layout: None });
        self.0.get_or_make(shown, make, |sheet| sheet.contents.bytes())
    }
}

struct Sheet {
    contents: Contents,
    /// The latest.
    layout: Option<Layout>,
}

/// A note for each line of the text.
struct Layout {
    folding: Folding,
    notes: Vec<Note>,
    text: IndexedText,
    /// The index of the line to open on.
    opening: Option<usize>,
}

impl Layout {
    /// Each selection asks to open a line in every column, which is seldom in a fold, and a layout takes the whole stage.
    fn serves(&self, Folding { folded, opened, found }: &Folding) -> bool {
        let is_open = |&pick: &Pick| {
            Some(pick) != *found && self.notes.iter().any(|note| note.kind != Kind::Fold && note.of == Some(pick))
        };
        let added = opened.strip_prefix(self.folding.opened.as_slice());
        (folded, found) == (&self.folding.folded, &self.folding.found)
            && added.is_some_and(|added| added.is_empty() || (*folded == Folded::Runs && added.iter().all(is_open)))
    }
}

impl Sheet {
    fn excerpt(&mut self, folding: Folding, mut window: Window) -> Excerpt {
        let known = self.layout.take().filter(|layout| layout.serves(&folding));
        let Layout { notes, text, opening, .. } = self.layout.insert(match known {
            Some(layout) => Layout { folding, ..layout },
            None => lay_out(&self.contents, folding),
        });
        if let Top::Op(pick) = window.top {
            window.top = Top::Line(place_of(pick, notes).unwrap_or(0));
        }
        let mut excerpt = text.excerpt(&window);
        excerpt.lines.iter_mut().for_each(|line| line.note = notes.get(line.index).copied().unwrap_or(BLANK));
        let opening_row = opening.map(|index| text.first_row(index));
        Excerpt {
            opening_row,
            total_lines: self.contents.longest_stage(),
            is_inferred: self.contents.is_inferred,
            ..excerpt
        }
    }
}

/// The index of the line, or else of the nearest above it, which is the fold that hides it.
fn place_of(wanted: Pick, notes: &[Note]) -> Option<usize> {
    let nearness = |(index, note): (usize, &Note)| {
        let pick = note.of.filter(|pick| pick.stage == wanted.stage && pick.line <= wanted.line)?;
        Some((pick.line, note.kind != Kind::Fold, index))
    };
    notes.iter().enumerate().filter_map(nearness).max().map(|(.., index)| index)
}

fn lay_out(contents: &Contents, folding: Folding) -> Layout {
    let (mut notes, mut text) = (Vec::new(), String::new());
    let mut add = |note, line: &str| {
        notes.push(note);
        text.extend([clipped(line), "\n"]);
    };
    match matches!(folding.folded, Folded::AllBut(_)).then(|| contents.halves()).flatten() {
        // Between distant stages an op may stand far from what it became, so each side is focused by itself.
        Some([left, right]) => {
            let sides = [folded_lines(&left, &folding), folded_lines(&right, &folding)];
            for index in 0..sides[0].len().max(sides[1].len()) {
                for side in &sides {
                    let (note, line) = side.get(index).map_or((BLANK, ""), |(note, line)| (*note, line));
                    add(note, line);
                }
            }
        }
        None => folded_lines(contents, &folding).iter().for_each(|(note, line)| add(*note, line)),
    }
    let opening = contents.opening().and_then(|pick| place_of(pick, &notes));
    Layout { folding, notes, opening, text: IndexedText::new(text, if contents.is_side_by_side() { 2 } else { 1 }) }
}

fn folded_lines<'c>(contents: &'c Contents, folding: &Folding) -> Vec<(Note, Cow<'c, str>)> {
    let Plan { folds, from_above } = match &folding.folded {
        Folded::Nothing => Plan::default(),
        Folded::Runs => folds::runs(contents, &folding.opened),
        Folded::AllBut(picture) => focus::plan(contents, picture, &folding.opened),
    };
    let pieces = folds::pieces(contents, &folds, folding.found);
    // A few lines from deep within a function need not leave room for what is around them.
    let margin = if matches!(folding.folded, Folded::AllBut(_)) { least_indent(contents, &pieces) } else { 0 };
    let code = |note: Note| {
        let line = note.of.map_or("", |pick| contents.text(pick));
        (note, Cow::Borrowed(&line[margin.min(indent(line))..]))
    };
    let mut lines = Vec::new();
    for piece in pieces {
        match piece {
            Piece::Shown(rows) => lines.extend(contents.notes(rows).into_iter().map(code)),
            Piece::Folded(rows, run) => {
                let of = rows.first().and_then(|row| contents.picks(row).last());
                lines.push((Note { kind: Kind::Fold, of }, run.label(contents, rows).into()));
                lines.extend(contents.is_side_by_side().then(|| code(BLANK)));
            }
        }
    }
    if !from_above.is_empty() {
        lines.push((Note { kind: Kind::Heading, of: None }, FROM_ABOVE.into()));
        lines.extend(contents.notes(&from_above).into_iter().map(code));
    }
    lines
}

fn least_indent(contents: &Contents, pieces: &[Piece]) -> usize {
    let rows = pieces.iter().flat_map(|piece| if let Piece::Shown(rows) = piece { *rows } else { &[] });
    let lines = rows.flat_map(|row| contents.picks(row)).map(|pick| contents.text(pick));
    lines.filter(|line| !line.is_empty()).map(indent).min().unwrap_or(0)
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start_matches(' ').len()
}
