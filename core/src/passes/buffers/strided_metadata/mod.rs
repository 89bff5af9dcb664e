//! `expand-strided-metadata`: spells out the arithmetic on offsets, sizes and strides that views stand for.
//!
//! Each view becomes a `memref.reinterpret_cast` of the memory under it. That needs the metadata of its source, which
//! the other rules work out from the op that made the source, until only buffers from elsewhere are taken apart.

mod placements;

use crate::diagnostic::{Result, ensure, reason};
use crate::dialects::memref::layout::layout;
use crate::dialects::memref::{self, Placement};
use crate::dialects::shaped::shape_of;
use crate::ir::{Op, OpView, Opcode, Value};
use crate::passes::build::{Extent, affine, views};
use crate::passes::general::canonicalize::tensor::replace_through_casts;
use crate::passes::{Pass, Scope};
use crate::rewrite::{Greedy, Rewriter, Rewritten, Rule, Rules, rewrite_greedily, rule};

pub static PASS: Pass = Pass {
    name: "expand-strided-metadata",
    title: "ExpandStridedMetadataPass",
    doc: "Turns subviews and reshapes of buffers into memref.reinterpret_cast, with affine.apply for their arithmetic.",
    scope: Scope::Any,
    options: &[],
    lowers: false,
    rules: &[RULES],
    run: |rw, root, rules: &Rules| rewrite_greedily(rw, root, rules, Greedy::default()).map(drop),
};

const METADATA: Opcode = memref::EXTRACT_STRIDED_METADATA;

const RULES: &[Rule] = &[
    rule!(
        reinterpret_view,
        [memref::SUBVIEW, memref::EXPAND_SHAPE, memref::COLLAPSE_SHAPE],
        "Becomes a view of its source's memory, with an offset, sizes and strides worked out from the source's."
    ),
    rule!(metadata_of_view, [METADATA], "Works the metadata of a view out from that of the buffer under it."),
    rule!(
        metadata_of_whole_buffer,
        [METADATA],
        "Works the strides of an allocation or a global out from its sizes, and takes it as its own memory."
    ),
    rule!(
        address_under_view,
        [memref::EXTRACT_ALIGNED_POINTER_AS_INDEX],
        "Takes the address from the buffer under a subview or a reinterpret_cast."
    )
    .answers_to("RewriteExtractAlignedPointerAsIndexOfViewLikeOp"),
];

fn reinterpret_view(rw: &mut Rewriter, op: Op) -> Rewritten {
    let (memory, placement) = placements::of_view(rw, op)?;
    let ty = rw.view(op).result(0).ty().clone();
    let view = views::reinterpret(rw, memory, placement, &ty);
    replace_through_casts(rw, op, &[view])
}

fn maker_of_source(op: OpView) -> Result<OpView> {
    op.operand(0).defining_op().ok_or_else(|| reason!("its source is an argument"))
}

fn replace_metadata(rw: &mut Rewriter, op: Op, memory: Value, placement: &Placement) -> Rewritten {
    let values: Vec<_> = [memory].into_iter().chain(placement.extents().map(|extent| extent.value(rw))).collect();
    rw.replace(op, &values)
}

fn metadata_of_view(rw: &mut Rewriter, op: Op) -> Rewritten {
    let view = maker_of_source(rw.view(op))?.id;
    let (memory, placement) = placements::of_view(rw, view)?;
    replace_metadata(rw, op, memory, &placement)
}

fn metadata_of_whole_buffer(rw: &mut Rewriter, op: Op) -> Rewritten {
    let view = rw.view(op);
    let (maker, buffer, base) = (maker_of_source(view)?, view.operand(0), view.result(0).ty().clone());
    let is_whole = [memref::ALLOC, memref::ALLOCA, memref::GET_GLOBAL].contains(&maker.opcode());
    ensure!(is_whole, "its source is neither an allocation nor a global");
    ensure!(layout(buffer).is_none(), "its source has a layout of its own");
    let (buffer, sizes) = (buffer.id, Extent::join(shape_of(buffer), maker.operands()));

    let mut strides: Vec<_> = (1..=sizes.len()).rev().map(|next| affine::product(rw, &sizes[next..])).collect();
    strides.reverse();
    let memory = match *rw.value(buffer).ty() == base {
        true => buffer,
        false => views::reinterpret(rw, buffer, placements::MEMORY, &base),
    };
    replace_metadata(rw, op, memory, &Placement { offset: Extent::Static(0), sizes, strides })
}

fn address_under_view(rw: &mut Rewriter, op: Op) -> Rewritten {
    let view = maker_of_source(rw.view(op))?;
    ensure!(
        view.is(memref::SUBVIEW) || view.is(memref::REINTERPRET_CAST),
        "its source is no subview or reinterpret_cast"
    );
    rw.set_operand(op, 0, view.operand(0).id);
    Ok(())
}
