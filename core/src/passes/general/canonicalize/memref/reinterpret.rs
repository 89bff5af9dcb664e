//! `memref.reinterpret_cast` of the buffer itself rather than of its memory, and with its constants in its type.

use crate::diagnostic::Result;
use crate::dialects::memref::layout::Strided;
use crate::dialects::memref::{self, Placement};
use crate::ir::{DYNAMIC, Op};
use crate::passes::build::{Extent, views};
use crate::passes::general::canonicalize::tensor::{nothing_to_learn, producer, replace_through_casts, settled};
use crate::rewrite::{Rewriter, Rewritten, Rule, rule};

pub const RULES: &[Rule] = &[
    rule!(
        reinterpret_before_metadata,
        [memref::REINTERPRET_CAST],
        "Views the buffer that was taken apart, or is that buffer if it is put together as it was."
    )
    .answers_to("ReinterpretCastOpExtractStridedMetadataFolder"),
    rule!(constant_placement, [memref::REINTERPRET_CAST], "Writes a constant offset, size or stride as a number.")
        .answers_to("ReinterpretCastOpConstantFolder"),
];

/// What the op is given, with its constants as numbers.
fn with_constants(rw: &Rewriter, op: Op) -> Result<Placement> {
    let Placement { offset, sizes, strides } = Placement::given(rw.view(op)).with_numbers_of(rw.view(op).result(0))?;
    let settle = |list: Vec<Extent>, least| list.into_iter().map(|extent| settled(rw, extent, least)).collect();
    Ok(Placement { offset: settled(rw, offset, 0), sizes: settle(sizes, 0), strides: settle(strides, DYNAMIC + 1) })
}

fn reinterpret_before_metadata(rw: &mut Rewriter, op: Op) -> Rewritten {
    let metadata = producer(rw.view(op).operand(0), memref::EXTRACT_STRIDED_METADATA)?;
    let buffer = metadata.operand(0).id;
    if Placement::extracted(metadata)? == with_constants(rw, op)? {
        return replace_through_casts(rw, op, &[buffer]);
    }
    rw.set_operand(op, 0, buffer);
    Ok(())
}

fn constant_placement(rw: &mut Rewriter, op: Op) -> Rewritten {
    let (view, placement) = (rw.view(op), with_constants(rw, op)?);
    if placement == Placement::given(view) {
        return Err(nothing_to_learn());
    }
    let numbers = |extents: &[Extent]| Extent::split(extents).0;
    let layout = Strided { strides: numbers(&placement.strides), offset: numbers(&[placement.offset])[0] };
    let ty = views::view_type(view.result(0), &numbers(&placement.sizes), Some(layout));
    let better = views::reinterpret(rw, view.operand(0).id, placement, &ty);
    replace_through_casts(rw, op, &[better])
}
