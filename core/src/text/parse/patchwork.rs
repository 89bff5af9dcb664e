//! Reads a module whose text is in several places of the source, as a log has it. Every span still points at its text.

use super::Parser;
use crate::diagnostic::Result;
use crate::ir::Block;
use std::mem::take;
use std::ops::Range;

/// An op, and the definitions of its aliases above and below it, in bytes of the source.
#[derive(Clone, Default, PartialEq)]
pub struct Piece {
    pub above: Range<usize>,
    pub op: Range<usize>,
    pub below: Range<usize>,
}

impl Piece {
    /// Another op, under the same aliases.
    pub fn with_op(&self, op: Range<usize>) -> Self {
        Self { op, ..self.clone() }
    }
}

#[derive(Clone, Default)]
pub struct Patchwork {
    /// What is read as a file is. It may be empty.
    pub frame: Piece,
    /// Ops of the frame or of other pieces, in the order of the source, each with what is read in its place.
    pub replaced: Vec<(Range<usize>, Piece)>,
    /// What goes at the end of the module.
    pub added: Vec<Piece>,
    /// A trailer.
    pub resources: Range<usize>,
}

impl Patchwork {
    pub fn file(&self) -> Range<usize> {
        self.frame.above.start..self.frame.below.end
    }

    /// About as many as are read.
    pub fn bytes(&self) -> usize {
        let pieces = self.replaced.iter().map(|(_, new)| new).chain(&self.added);
        self.file().len() + self.resources.len() + pieces.map(|piece| piece.op.len()).sum::<usize>()
    }
}

/// A text that is all in one place.
impl From<Range<usize>> for Patchwork {
    fn from(file: Range<usize>) -> Self {
        let frame = Piece { above: file.start..file.start, below: file.end..file.end, op: file };
        Self { frame, ..Self::default() }
    }
}

impl Parser<'_> {
    /// The next op, or the piece that replaces it.
    pub(super) fn operation_or_piece(&mut self, block: Block) -> Result {
        let Ok(found) = self.replaced.binary_search_by_key(&self.position, |(old, _)| old.start) else {
            return self.operation(block);
        };
        let (old, new) = self.replaced[found].clone();
        let source = self.source;
        let outcome = self.piece(&new, block);
        self.move_to(old.end..source.len());
        outcome
    }

    /// Adds what is not in the frame to the module that has been read.
    pub(super) fn rest_of(&mut self, patchwork: &Patchwork) -> Result {
        let has_more = !patchwork.added.is_empty() || !patchwork.resources.is_empty();
        let Some(body) = self.module.op(self.module.root).entry(0).filter(|_| has_more) else { return Ok(()) };
        self.enter_scope();
        patchwork.added.iter().try_for_each(|piece| self.piece(piece, body))?;
        self.leave_scope()?;
        self.move_to(patchwork.resources.clone());
        self.items(body)
    }

    /// An error in it ends the reading, since what follows it in the source is not what follows it in the module.
    fn piece(&mut self, piece: &Piece, block: Block) -> Result {
        let outer = (take(&mut self.attr_aliases), take(&mut self.type_aliases), take(&mut self.later_locations));
        let outcome = self.piece_under_its_aliases(piece, block).map_err(|error| self.stop(error));
        (self.attr_aliases, self.type_aliases, self.later_locations) = outer;
        outcome
    }

    fn piece_under_its_aliases(&mut self, piece: &Piece, block: Block) -> Result {
        self.move_to(piece.above.clone());
        self.items(block)?;
        self.move_to(piece.op.clone());
        self.operation(block)?;
        if !self.rest().is_empty() {
            return Err(self.unexpected("the end of the op"));
        }
        self.require_defined(0)?;
        self.move_to(piece.below.clone());
        self.items(block)?;
        if self.later_locations.is_empty() { Ok(()) } else { self.resolve_later_locations() }
    }

    fn move_to(&mut self, range: Range<usize>) {
        self.source = self.whole.get(..range.end).unwrap_or(self.whole);
        (self.position, self.recovery.settled) = (range.start, range.start);
        self.take(0);
    }
}
