//! One stage of a diff: what each line stands for, and what it says apart from the names that the printer chose.

use crate::import::lexer;
use crate::ir::OpView;
use crate::stages::BETWEEN_PARTS;
use crate::views::listing::{Listing, PartOp, Viewer};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::rc::Rc;

/// A hash of a line without its indent and the names of values and blocks, and with each alias's meaning for its name.
type Wording = u64;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Subject {
    Op(PartOp),
    /// A line outside all ops, such as an alias's definition.
    Text {
        part: Option<usize>,
        wording: Wording,
    },
}

/// A subject, and how many of its lines come earlier. It is the same in every stage.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Identity(Subject, usize);

pub struct Side<'s> {
    viewer: Viewer<'s>,
    pub(super) stage: usize,
    /// Whether a handle means the same op on the other side.
    by_op: bool,
    pub(super) listing: Rc<Listing>,
    /// An entry for each line, in order.
    lines: IndexMap<Identity, Wording, FxBuildHasher>,
}

impl<'s> Side<'s> {
    pub fn of(viewer: Viewer<'s>, stage: usize, by_op: bool) -> Option<Self> {
        let listing = viewer.listing(stage)?;
        let texts: Vec<_> = listing.text.trim_end().lines().enumerate().collect();
        let (mut lines, mut seen) = (IndexMap::default(), FxHashMap::<Subject, usize>::default());
        for texts in texts.split_inclusive(|(_, text)| *text == BETWEEN_PARTS.trim()) {
            let part = texts.iter().find_map(|&(line, _)| Some(listing.op_at(line)?.part)).filter(|_| by_op);
            let mut aliases = FxHashMap::default();
            for (name, meaning) in texts.iter().filter_map(|(_, text)| alias_definition(text)) {
                aliases.insert(name, wording(meaning, &aliases));
            }
            for &(line, text) in texts {
                let wording = wording(text, &aliases);
                let subject =
                    listing.op_at(line).filter(|_| by_op).map_or(Subject::Text { part, wording }, Subject::Op);
                let earlier = seen.entry(subject).and_modify(|count| *count += 1).or_default();
                lines.insert(Identity(subject, *earlier), wording);
            }
        }
        Some(Self { viewer, stage, by_op, listing, lines })
    }

    pub fn len(&self) -> usize {
        self.lines.len()
    }

    pub fn identity(&self, line: usize) -> Option<&Identity> {
        Some(self.lines.get_index(line)?.0)
    }

    pub fn wording(&self, line: usize) -> Option<Wording> {
        Some(*self.lines.get_index(line)?.1)
    }

    pub fn find(&self, identity: &Identity) -> Option<usize> {
        self.lines.get_index_of(identity)
    }

    pub(super) fn op(&self, op: PartOp) -> Option<OpView<'s>> {
        self.viewer.op(self.stage, op)
    }

    /// The op of a line, if it can be looked for on the other side.
    pub(super) fn matched_op(&self, line: usize) -> Option<PartOp> {
        self.listing.op_at(line).filter(|_| self.by_op)
    }

    pub fn op_at(&self, line: usize) -> Option<OpView<'s>> {
        self.op(self.listing.op_at(line)?)
    }
}

fn alias_definition(line: &str) -> Option<(&str, &str)> {
    line.starts_with(['#', '!']).then(|| line.split_once(" = "))?
}

fn wording(line: &str, aliases: &FxHashMap<&str, Wording>) -> Wording {
    let mut hasher = DefaultHasher::new();
    for token in lexer::tokens(line) {
        match aliases.get(token.text) {
            Some(meaning) => meaning.hash(&mut hasher),
            None if token.text.starts_with(['%', '^']) => {}
            None => token.text.hash(&mut hasher),
        }
    }
    hasher.finish()
}
