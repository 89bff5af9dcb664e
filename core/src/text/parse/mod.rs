//! The parser. It works on characters, not tokens, because `4x?xf32` can only be split in context. It does not verify.

mod affine;
mod attributes;
mod cursor;
mod elements;
mod file;
mod locations;
mod operations;
mod scopes;
mod types;

pub use file::parse;
pub use scopes::{Argument, Operand};

use super::Grammar;
use crate::diagnostic::{Reason, Result, Span};
use crate::ir::{Attr, Location, Module, NewOp, Pool, Type};
use rustc_hash::FxHashMap;
use std::rc::Rc;

#[derive(Clone, Copy, Default)]
pub struct ParseOptions {
    /// Whether to take ops, types and attributes of dialects that `mlir-opt` does not have.
    pub allow_unregistered: bool,
    /// Whether to fill [`Parsed::tensor_types`].
    pub keep_tensor_types: bool,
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
    pub module: Module,
    /// One for each dialect of which something was passed through unchecked.
    pub warnings: Vec<Reason>,
    /// Where each tensor type is written, in order.
    pub tensor_types: Vec<Span>,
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
    source: &'s str,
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
    tensor_types: Vec<Span>,
    respelled: Vec<Span>,
    distinct: FxHashMap<u64, Attr>,
    unchecked_dialects: Vec<(String, Reason)>,
}
