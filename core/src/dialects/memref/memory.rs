//! Ops that allocate, free, read and write memory.

use super::layout::{Strided, layout};
use super::views::ensure_same_memory_space;
use super::{ALIGNMENT, ANY_MEMREF, RANKED_MEMREF, before_cast};
use crate::diagnostic::{Result, counted, ensure};
use crate::dialects::row::{Folded, at_most_one, implied, one, op, rows};
use crate::dialects::rules::{ANY, BOOL_ATTR, INDEX, indices, types};
use crate::dialects::shaped::{
    dynamic_count, ensure_alike, ensure_dynamic_sizes, ensure_indexed, ensure_same_element, is_as_static, with_operands,
};
use crate::ir::{Attr, AttrSpec, DYNAMIC, Effects, OpView, Type, TypeRule, ValueView};

const ACCESS: &[AttrSpec] = &[implied("nontemporal", BOOL_ATTR, || Attr::bool(false)), ALIGNMENT];
const ROW: TypeRule = types("a memref of rank 1 with the default layout", |ty| {
    ty.is_memref() && ty.rank() == Some(1) && ty.shaped().is_some_and(|shaped| shaped.layout.is_none())
});

rows![
    ALLOC = op("memref.alloc")
        .doc("Allocates a buffer on the heap, with undefined contents.")
        .operands(&[indices("dynamicSizes"), indices("symbolOperands")])
        .results(&[one("memref", RANKED_MEMREF)])
        .attributes(&[ALIGNMENT])
        .effects(Effects::ALLOCATES)
        .template("($dynamicSizes){{[$symbolOperands]}}$attrs : $type(memref)")
        .result_name(|_, _| Some("alloc".into()))
        .verify(verify_alloc),
    DEALLOC = op("memref.dealloc")
        .doc("Frees a buffer that memref.alloc gave.")
        .operands(&[one("memref", ANY_MEMREF)])
        .template(" $memref$attrs : $type(memref)")
        .fold(|op, _| skip_cast(op, 0))
        .effects(Effects::FREES),
    REALLOC = op("memref.realloc")
        .doc(
            "Gives a buffer of one axis another size, keeping the elements that fit. The old one may no longer be used."
        )
        .operands(&[one("source", ROW), at_most_one("dynamicResultSize", INDEX).always(|| Type::Index)])
        .results(&[one("result", ROW)])
        .attributes(&[ALIGNMENT])
        .effects(Effects::READS.union(Effects::ALLOCATES).union(Effects::FREES))
        .template(" $source{{($dynamicResultSize)}}$attrs : $type(source) to $type(result)")
        .verify(verify_realloc),
    LOAD = op("memref.load")
        .doc("Reads the element of a buffer at the given indices.")
        .operands(&[one("memref", RANKED_MEMREF), indices("indices")])
        .results(&[one("result", ANY).element_of("memref")])
        .attributes(ACCESS)
        .effects(Effects::READS)
        .template(" $memref[$indices]$attrs : $type(memref)")
        .verify(|op| ensure_indexed(op, 0))
        .fold(|op, _| skip_cast(op, 0)),
    STORE = op("memref.store")
        .doc("Writes the element of a buffer at the given indices.")
        .operands(&[one("value", ANY).element_of("memref"), one("memref", RANKED_MEMREF), indices("indices")])
        .attributes(ACCESS)
        .template(" $value, $memref[$indices]$attrs : $type(memref)")
        .verify(|op| ensure_indexed(op, 1))
        .fold(|op, _| skip_cast(op, 1))
        .effects(Effects::WRITES),
    COPY = op("memref.copy")
        .doc("Copies every element of one buffer into another of the same sizes.")
        .operands(&[one("source", ANY_MEMREF), one("target", ANY_MEMREF)])
        .template(" $source, $target$attrs : $type(source) to $type(target)")
        .verify(|op| ensure_alike(op.operand(0), op.operand(1)))
        .fold(|op, _| fold_copy(op))
        .effects(Effects::READS.union(Effects::WRITES)),
];

pub(super) fn verify_alloc(op: OpView) -> Result {
    ensure_dynamic_sizes(op, "dynamicSizes")?;
    let wanted = match layout(op.result(0)) {
        Some(Attr::Map(map)) => map.symbols,
        Some(Attr::Strided(strides, offset)) => dynamic_count(strides) + dynamic_count(&[*offset]),
        _ => 0,
    };
    let given = op.slot("symbolOperands").len();
    ensure!(given == wanted, "its layout leaves {} open, but it gives {given} in [...]", counted(wanted, "value"));
    Ok(())
}

fn verify_realloc(op: OpView) -> Result {
    ensure_same_memory_space(op.operand(0), op.result(0))?;
    ensure_same_element(op.operand(0), op.result(0))?;
    ensure_dynamic_sizes(op, "dynamicResultSize")
}

/// Makes the operand at that position the buffer that it was cast from.
pub fn skip_cast(op: OpView, position: usize) -> Option<Folded> {
    let source = before_cast(op.operand(position))?;
    with_operands(op, |index, _| (index == position).then_some(source))
}

/// Skips the casts of both buffers, unless only the casts hide that their sizes differ.
fn fold_copy(op: OpView) -> Option<Folded> {
    let buffers = [op.operand(0), op.operand(1)].map(|buffer| before_forgetful_cast(buffer).unwrap_or(buffer));
    ensure_alike(buffers[0], buffers[1]).ok()?;
    with_operands(op, |index, _| buffers.get(index).copied())
}

/// What `value` is cast from, if that cast only forgets sizes, strides or the offset.
pub fn before_forgetful_cast(value: ValueView) -> Option<ValueView> {
    let source = before_cast(value).filter(|source| is_as_static(source.ty(), value.ty()))?;
    let (from, to) = (Strided::of(source).ok()?, Strided::of(value).ok()?);
    let mut pairs = from.strides.iter().zip(&to.strides).chain([(&from.offset, &to.offset)]);
    pairs.all(|(&from, &to)| from != DYNAMIC || to == DYNAMIC).then_some(source)
}
