//! Where the text spells what, for the tools that edit it. The module itself keeps only the place of each op's name.

use crate::diagnostic::Span;
use crate::ir::{Type, Value};
use rustc_hash::FxHashMap;

/// An op is known by the place of its name.
#[derive(Default)]
pub struct Spellings {
    /// The types in each op's own text, in order: those within a signature, and none that is part of another.
    pub types: FxHashMap<Span, Vec<(Span, Type)>>,
    /// Each op from its first result to its last type, without its location.
    pub extents: FxHashMap<Span, Span>,
    /// What a use calls each value, without the `%`.
    pub names: FxHashMap<Value, String>,
    /// Each use that states another type than its value has.
    pub mistyped_uses: Vec<MistypedUse>,
}

pub struct MistypedUse {
    pub span: Span,
    /// What the op has for its operand, with the type that it states.
    pub stand_in: Value,
    pub value: Value,
}
