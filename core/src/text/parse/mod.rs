//! The parser. It works on characters, not tokens, because `4x?xf32` can only be split in context. It does not verify.
//!
//! It goes on after a mistake wherever it can; `recovery` says how.

mod affine;
mod attributes;
mod cursor;
mod elements;
mod file;
mod habits;
mod locations;
mod operations;
mod patchwork;
mod recovery;
mod scopes;
mod spellings;
mod types;

pub use file::{parse, parse_location, parse_sparse, parse_type};
pub use patchwork::{Patchwork, Piece};
pub use scopes::{Argument, Operand};
pub use spellings::Spellings;

use super::Grammar;
use crate::diagnostic::{Errors, Reason, Result, Span};
use crate::ir::{Attr, Location, Module, NewOp, Pool, Type};
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::Range;
use std::rc::Rc;

#[derive(Clone, Copy, Default)]
pub struct ParseOptions {
    /// Whether to take ops, types and attributes of dialects that `mlir-opt` does not have.
    pub allow_unregistered: bool,
    /// Whether to fill [`Parsed::spellings`].
    pub keep_spellings: bool,
    /// With this, an op keeps the properties that its row does not declare, under [`crate::ir::PROPERTIES`].
    pub other_versions: Option<OtherVersions>,
}

/// How to read what other versions of MLIR wrote. It is asked only where MLIR 22's syntax does not fit.
#[derive(Clone, Copy)]
pub struct OtherVersions {
    /// Whether one of them had an op of this name.
    pub had_op: fn(&str) -> bool,
    /// Reads what follows an op's name.
    pub read_op: fn(&mut Parser, &mut NewOp) -> Result,
}

pub struct Parsed {
    /// After an error it lacks the ops that could not be read. `None` if too little of it is left to verify.
    pub module: Option<Module>,
    pub errors: Errors,
    /// The places of the ops that lack a part, or have a stand-in for an operand, because of an error.
    pub damaged: FxHashSet<Span>,
    /// One for each dialect of which something was passed through unchecked.
    pub warnings: Vec<Reason>,
    pub spellings: Option<Spellings>,
    /// The place of each op that [`OtherVersions::read_op`] read.
    pub respelled: Vec<Span>,
}

/// An alias, and what using it costs: without that, aliases of aliases could expand exponentially or nest without end.
struct Alias<T> {
    value: T,
    bytes: usize,
    depth: usize,
}

pub struct Parser<'s> {
    /// Up to the end of what is being read.
    source: &'s str,
    whole: &'s str,
    /// Those of a [`Patchwork`].
    replaced: Vec<(Range<usize>, Piece)>,
    /// Where the next token starts: space and comments are skipped as soon as they are reached.
    position: usize,
    previous_end: usize,
    depth: usize,
    /// The greatest depth since an alias's definition began.
    deepest: usize,
    expanded_bytes: usize,
    grammar: &'s Grammar,
    pub options: ParseOptions,
    pub module: Module,
    scopes: scopes::Scopes<'s>,
    default_dialect: &'static str,
    attr_aliases: FxHashMap<&'s str, Alias<Attr>>,
    type_aliases: FxHashMap<&'s str, Alias<Type>>,
    /// Stand-ins for location aliases that are used above their definition, and the first such use.
    later_locations: FxHashMap<&'s str, (Rc<Location>, Span)>,
    /// Tensor types by their text. Models repeat a few types thousands of times.
    known_types: FxHashMap<&'s str, Type>,
    pool: Pool,
    recovery: recovery::Recovery<'s>,
    spellings: Option<Spellings>,
    /// The name of the innermost op that is being read.
    current_op: Span,
    respelled: Vec<Span>,
    distinct: FxHashMap<u64, Attr>,
    unchecked_dialects: Vec<(String, Reason)>,
}
