//! Ops that take a buffer apart into its memory, offset, sizes and strides, and that put one together from those.

use super::layout::Strided;
use super::placement::Placement;
use super::views::ensure_same_memory_space;
use super::{ANY_MEMREF, RANKED_MEMREF, before_cast};
use crate::diagnostic::{Result, ensure, reason};
use crate::dialects::memref;
use crate::dialects::row::{Folded, many, one, op, rows};
use crate::dialects::rules::{INDEX, index, indices};
use crate::dialects::shaped::window::{self, Window, windowed};
use crate::dialects::shaped::{
    Extent, ensure_extents, ensure_same_element, shape_of, spelled, unchanged, with_operands,
};
use crate::ir::{Attr, DYNAMIC, Name, OpView, Shaped, Traits, Type, View};
use crate::known_faults::Faults;

rows![
    EXTRACT_STRIDED_METADATA = op("memref.extract_strided_metadata")
        .doc("Gives the memory that a buffer views, and the offset, the sizes and the strides with which it does.")
        .operands(&[one("source", RANKED_MEMREF)])
        .results(&[
            one("base_buffer", RANKED_MEMREF).derived_from("source", base_type),
            one("offset", INDEX),
            many("sizes_and_strides", INDEX),
        ])
        .is(Traits::PURE)
        .template(" $source : $type(source) -> $type(base_buffer), $type(offset){{, $type(sizes_and_strides)}}$attrs")
        .result_name(name_metadata)
        .verify(verify_metadata)
        .fold(fold_metadata)
        .view(View::Base),
    EXTRACT_ALIGNED_POINTER_AS_INDEX = op("memref.extract_aligned_pointer_as_index")
        .doc("Gives the address of the memory that a buffer views, which is the same for all views of that memory.")
        .operands(&[one("source", ANY_MEMREF)])
        .results(&[index("aligned_pointer")])
        .is(Traits::PURE)
        .template(" $source : $type(source) -> $type(aligned_pointer)$attrs")
        .result_name(|_, _| Some("intptr".into())),
    REINTERPRET_CAST = windowed("memref.reinterpret_cast")
        .doc("Views the memory of a buffer with the given offset, sizes and strides, whatever the buffer's own are.")
        .operands(&[one("source", ANY_MEMREF), indices("offsets"), indices("sizes"), indices("strides")])
        .results(&[one("result", RANKED_MEMREF)])
        .template(
            " $source to offset: [$mixed(offsets, static_offsets)], sizes: [$mixed(sizes, static_sizes)], \
             strides: [$mixed(strides, static_strides)]$attrs : $type(source) to $type(result)",
        )
        .result_name(|_, _| Some("reinterpret_cast".into()))
        .verify(verify_reinterpret)
        .fold(fold_reinterpret)
        .view(View::Reinterpret),
];

/// The type of the memory that a buffer views: its elements and memory space, without axes.
pub fn base_type(buffer: &Type) -> Type {
    let base = |shaped: &Shaped| Shaped { shape: Some(Vec::new()), layout: None, ..shaped.clone() }.into();
    buffer.shaped().map_or_else(|| buffer.clone(), base)
}

fn name_metadata(op: OpView, result: usize) -> Option<Name> {
    match result {
        0 => Some("base_buffer".into()),
        1 => Some("offset".into()),
        2 => Some("sizes".into()),
        _ => (result == 1 + op.results().len() / 2).then(|| "strides".into()),
    }
}

fn verify_metadata(op: OpView) -> Result {
    let (rank, found) = (Strided::of(op.operand(0))?.strides.len(), op.results().len() - 2);
    ensure!(
        found == 2 * rank,
        Arity,
        "its source has rank {rank}, so {} sizes and strides must follow its offset, but it has {found}",
        2 * rank
    );
    Ok(())
}

/// What the source's type states becomes constants. Once it has, a cast before the op tells nothing more.
fn fold_metadata(op: OpView, _: &mut Faults) -> Option<Folded> {
    let placement = Placement::extracted(op).ok()?;
    let known = op.results().skip(1).zip(placement.extents()).filter_map(|(result, extent)| match extent {
        Extent::Static(number) if result.is_used() => Some((result.id, Attr::int(number, &Type::Index))),
        _ => None,
    });
    let (known, source) = (known.collect::<Vec<_>>(), before_cast(op.operand(0)));
    (!known.is_empty() || source.is_some()).then(|| Folded::Partly(known, vec![source.unwrap_or(op.operand(0)).id]))
}

fn verify_reinterpret(op: OpView) -> Result {
    let (source, result) = (op.operand(0), op.result(0));
    let shape = shape_of(result);
    for ((slot, array), length) in window::LISTS.into_iter().zip([1, shape.len(), shape.len()]) {
        ensure_extents(op, slot, array, length)?;
    }
    window::ensure_not_negative(op)?;
    ensure_same_memory_space(source, result)?;
    ensure_same_element(source, result)?;
    let layout = Strided::of(result)?;
    let stated = [("offset", &[layout.offset][..]), ("size", shape), ("stride", &layout.strides)];
    for ((noun, stated), given) in stated.into_iter().zip(window::numbers(op)) {
        if let Some((stated, &given)) =
            stated.iter().zip(given).find(|&(&stated, &given)| stated != DYNAMIC && stated != given)
        {
            return Err(reason!(
                "it gives the {noun} {} where its result {} has {stated}",
                spelled(given),
                result.ty()
            ));
        }
    }
    Ok(())
}

/// Only the memory of the source matters, so a view of it that starts where its own source does is skipped.
fn fold_reinterpret(op: OpView, _: &mut Faults) -> Option<Folded> {
    let source = op.operand(0);
    let skipped = source.defining_op().filter(|view| match view.opcode() {
        memref::REINTERPRET_CAST | memref::CAST => true,
        memref::SUBVIEW => Window::of(*view).offsets.iter().all(|offset| offset.known(op) == Some(0)),
        _ => false,
    });
    if let Some(view) = skipped {
        return with_operands(op, |index, _| (index == 0).then(|| view.operand(0)));
    }
    let is_same = op.result(0).ty().static_shape().is_some() && window::numbers(op)[0] == [0];
    unchanged(op, source).filter(|_| is_same)
}
