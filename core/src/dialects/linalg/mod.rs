//! The linalg dialect: loop nests over tensors or memrefs, each given by its indexing maps and a scalar body.

mod body;
mod fold;
mod named;
mod named_ops;
mod parse;
mod print;
mod structured;
mod verify;

pub use named::Named;
pub use named_ops::ops::*;
pub use ops::*;
pub use structured::Structured;
pub use verify::loops_stay_in_bounds;

use super::loop_nest::LoopNest;
use super::row::{Dialect, Row, dialect, many, one, op, optional, required, rows};
use super::rules::{ANY, I64_ARRAY, STRING_ATTR, index, types};
use super::{Bufferize, OpSet};
use crate::ir::{
    Attr, AttrRule, Control, Destinations, Effects, EnumDef, Name, OpView, Opcode, Slot, Traits, Type, TypeRule,
};

pub static DIALECT: Dialect = dialect("linalg", &[ROWS, named_ops::ROWS]).enums(&[&ITERATOR_TYPE, &TYPE_FN]);

/// The ops that [`Structured`] can view.
pub const STRUCTURED_OPS: OpSet = OpSet::Where(|row| row.loop_nest.is_some());

pub static ITERATOR_TYPE: EnumDef =
    EnumDef { name: "linalg.iterator_type", cases: &["parallel", "reduction"], flags: None };
static TYPE_FN: EnumDef = EnumDef { name: "linalg.type_fn", cases: &["cast_signed", "cast_unsigned"], flags: None };

/// Where MLIR caches the maps of a named op. Only the generic form shows it.
const MEMOIZED_MAPS: &str = "linalg.memoized_indexing_maps";

const ARRAY: TypeRule = types("a ranked tensor or memref", |ty| ty.rank().is_some() && !ty.is_vector());
const ARRAY_OR_SCALAR: TypeRule =
    types("a ranked tensor or memref, or a scalar", |ty| ty.shaped().is_none() || ty.rank().is_some());
const INPUTS_AND_OUTPUTS: &[Slot] = &[many("inputs", ARRAY_OR_SCALAR), many("outputs", ARRAY)];
const INPUT_AND_INIT: &[Slot] = &[one("input", ARRAY), one("init", ARRAY)];
const RESULTS: &[Slot] = &[many("results", super::rules::RANKED_TENSOR)];

const MAPS: AttrRule = AttrRule::Where("a list of affine maps", |attr| {
    attr.as_array().is_some_and(|items| items.iter().all(|item| item.as_map().is_some()))
});
const ITERATORS: AttrRule = AttrRule::Where("a list of parallel and reduction iterators", |attr| {
    attr.as_array().is_some_and(|items| items.iter().all(|item| AttrRule::Enum(&ITERATOR_TYPE).accepts(item)))
});
const LOOP: AttrRule = AttrRule::Where("an i64 that is not negative", |attr| matches!(attr, Attr::Int(0.., Type::I64)));

/// What every op that [`Structured`] can view has in common.
const fn structured(opcode: Opcode, nest: LoopNest, operands: &'static [Slot]) -> Row {
    let destinations = match nest {
        LoopNest::Generic | LoopNest::Named(_) => Destinations::Slot("outputs"),
        LoopNest::Map | LoopNest::Transpose | LoopNest::Broadcast => Destinations::Slot("init"),
        LoopNest::Reduce => Destinations::SecondHalf,
    };
    op(opcode)
        .loop_nest(nest)
        .destinations(destinations)
        .effects(Effects::READS.union(Effects::WRITES))
        .bufferize(Bufferize::LoopNest)
        .operands(operands)
        .results(RESULTS)
        .regions(&["body"])
        .is(Traits::PURE_ON_TENSORS.union(Traits::SINGLE_BLOCK).union(Traits::SCALAR_BODY))
        .verify_regions(verify::structure)
}

rows![
    GENERIC = structured("linalg.generic", LoopNest::Generic, INPUTS_AND_OUTPUTS)
        .doc("Runs its body at every point of a loop nest, on the elements that the indexing maps pick there.")
        .attributes(&[
            required("indexing_maps", MAPS),
            required("iterator_types", ITERATORS),
            optional("doc", STRING_ATTR),
            optional("library_call", STRING_ATTR),
        ])
        .syntax(parse::generic, print::generic)
        .argument_name(|op, position| argument_name(op, position, "out"))
        .fold(fold::memref_casts),
    MAP = structured("linalg.map", LoopNest::Map, &[many("inputs", ARRAY), one("init", ARRAY)])
        .doc("Computes each element from the inputs' elements at the same position.")
        .syntax(parse::map, print::map)
        .result_name(|_, position| (position == 0).then_some("mapped".into()))
        .argument_name(|op, position| argument_name(op, position, "init"))
        .verify(verify::map),
    REDUCE = structured("linalg.reduce", LoopNest::Reduce, &[many("operands", ARRAY)])
        .doc("Combines the inputs' elements along some axes, starting from the inits, which lack those axes.")
        .attributes(&[required("dimensions", I64_ARRAY)])
        .syntax(parse::reduce, print::reduce)
        .result_name(|_, position| (position == 0).then_some("reduced".into()))
        .argument_name(|op, position| argument_name(op, position, "init"))
        .verify(verify::reduce),
    TRANSPOSE = structured("linalg.transpose", LoopNest::Transpose, INPUT_AND_INIT)
        .doc("Reorders axes: axis i of the result is axis permutation[i] of the input.")
        .attributes(&[required("permutation", I64_ARRAY)])
        .syntax(parse::rearrangement, print::rearrangement)
        .result_name(|_, _| Some("transposed".into()))
        .verify(verify::transpose)
        .fold(fold::transpose),
    BROADCAST = structured("linalg.broadcast", LoopNest::Broadcast, INPUT_AND_INIT)
        .doc("Repeats the input along new axes, which the dimensions list.")
        .attributes(&[required("dimensions", I64_ARRAY)])
        .syntax(parse::rearrangement, print::rearrangement)
        .result_name(|_, _| Some("broadcasted".into()))
        .verify(verify::broadcast),
    YIELD = op("linalg.yield")
        .doc("Ends the body of a linalg op, and gives one element for each init.")
        .operands(&[many("values", ANY)])
        .is(Traits::TERMINATOR.union(Traits::PURE))
        .template("{{ $values}}$attrs{{ : $type(values)}}")
        .verify(verify::yielded)
        .control(Control::Yield)
        .bufferize(Bufferize::Never),
    INDEX = op("linalg.index")
        .doc("Gives the present position in one loop of the linalg op around it.")
        .results(&[index("result")])
        .attributes(&[required("dim", LOOP)])
        .is(Traits::PURE)
        .template(" $dim$attrs : $type(result)")
        .verify(verify::index)
        .fold(fold::index),
];

fn argument_name(op: OpView, position: usize, of_init: &'static str) -> Option<Name> {
    Some(if position < Structured::of(op)?.inputs().len() { "in" } else { of_init }.into())
}
