//! The sizes of a new tensor, worked out from the operands of the op that makes the old one where that is possible.

use crate::dialects::bufferization;
use crate::dialects::linalg::Structured;
use crate::dialects::shaped::reassociation::groups;
use crate::dialects::shaped::shape_of;
use crate::dialects::shaped::window::Window;
use crate::ir::{AffineExpr, AffineOp, DYNAMIC, Def, Op, Value};
use crate::passes::build::affine::{apply_composed, sum};
use crate::passes::build::{Extent, arith, tensor};
use crate::rewrite::Rewriter;
use std::ops::Range;

pub fn dynamic_axes(rw: &Rewriter, value: Value) -> Vec<usize> {
    let shape = shape_of(rw.value(value));
    (0..shape.len()).filter(|&axis| shape[axis] == DYNAMIC).collect()
}

/// A tensor with a new buffer, and with the type and the sizes of `like`.
pub fn empty_like(rw: &mut Rewriter, like: Value) -> Value {
    let axes = dynamic_axes(rw, like);
    let derived = match rw.value(like).def() {
        Def::Result(op, position) => derived_sizes(rw, op, position as usize, &axes),
        _ => None,
    };
    let sizes: Vec<_> = match derived {
        Some(sizes) => sizes.into_iter().map(|size| size.value(rw)).collect(),
        None => axes.into_iter().map(|axis| tensor::dim(rw, like, axis)).collect(),
    };
    tensor::allocated(rw, &rw.type_of(like), &sizes)
}

/// The sizes of these axes of a result.
fn derived_sizes(rw: &mut Rewriter, op: Op, position: usize, axes: &[usize]) -> Option<Vec<Extent>> {
    let view = rw.view(op);
    let operands = view.operand_ids();
    let is_dynamic = |size: &Extent| matches!(size, Extent::Dynamic(_));
    Some(match view.opcode() {
        tensor::EMPTY | tensor::GENERATE => operands.into_iter().map(Extent::Dynamic).collect(),
        bufferization::ALLOC_TENSOR if view.slot("copy").len() > 0 => {
            axes.iter().map(|&axis| Extent::Dynamic(tensor::dim(rw, operands[0], axis))).collect()
        }
        bufferization::ALLOC_TENSOR => view.slot("dynamic_sizes").map(|size| Extent::Dynamic(size.id)).collect(),
        tensor::SPLAT => operands.into_iter().skip(1).map(Extent::Dynamic).collect(),
        tensor::EXTRACT_SLICE => Window::of(view).sizes.into_iter().filter(is_dynamic).collect(),
        tensor::INSERT_SLICE | bufferization::MATERIALIZE_IN_DESTINATION => {
            axes.iter().map(|&axis| tensor::size(rw, operands[1], axis)).collect()
        }
        tensor::PAD => {
            let [low, high] = padding(rw, op);
            let padded = |&axis: &usize| {
                let size = Extent::Dynamic(tensor::dim_folded(rw, operands[0], axis));
                sum(rw, &[size, low[axis], high[axis]])
            };
            axes.iter().map(padded).collect()
        }
        tensor::EXPAND_SHAPE => {
            let sizes = Extent::join(view.ints("static_output_shape").ok()?, view.slot("output_shape"));
            axes.iter().filter_map(|&axis| sizes.get(axis).copied()).collect()
        }
        tensor::COLLAPSE_SHAPE => {
            let groups = groups(view);
            axes.iter().filter_map(|&axis| Some(merged_size(rw, operands[0], groups.get(axis)?.clone()))).collect()
        }
        tensor::CONCAT => concat_sizes(rw, &operands, view.int("dim").ok()? as usize, axes),
        _ => return loop_nest_sizes(rw, op, position),
    })
}

/// What a `tensor.pad` adds before and after each axis.
pub fn padding(rw: &Rewriter, pad: Op) -> [Vec<Extent>; 2] {
    let pad = rw.view(pad);
    [("low", "static_low"), ("high", "static_high")].map(|(slot, array)| {
        let extents = Extent::join(pad.ints(array).unwrap_or(&[]), pad.slot(slot));
        extents.into_iter().map(|extent| extent.known(pad).map_or(extent, Extent::Static)).collect()
    })
}

fn merged_size(rw: &mut Rewriter, source: Value, axes: Range<usize>) -> Extent {
    let sizes: Vec<_> = axes.map(|axis| tensor::dim_folded(rw, source, axis)).collect();
    let times = |product, position| AffineExpr::binary(AffineOp::Mul, product, AffineExpr::Symbol(position));
    Extent::Dynamic(apply_composed(rw, &(0..sizes.len()).fold(AffineExpr::Const(1), times), &[], &sizes))
}

fn concat_sizes(rw: &mut Rewriter, inputs: &[Value], joined: usize, axes: &[usize]) -> Vec<Extent> {
    let mut sizes = Vec::new();
    for &axis in axes.iter().filter(|&&axis| axis != joined) {
        let stated = inputs.iter().map(|&input| shape_of(rw.value(input))[axis]).find(|&size| size != DYNAMIC);
        sizes.push(Extent::Dynamic(match stated {
            Some(size) => arith::index(rw, size),
            None => tensor::dim_folded(rw, inputs[0], axis),
        }));
    }
    if let Some(position) = axes.iter().position(|&axis| axis == joined) {
        let parts: Vec<_> =
            inputs.iter().map(|&input| Extent::Dynamic(tensor::dim_folded(rw, input, joined))).collect();
        sizes.insert(position, Extent::Dynamic(sum(rw, &parts).value(rw)));
    }
    sizes
}

/// A result of a linalg op takes each size from the input that gives that loop its range, or else from its init.
fn loop_nest_sizes(rw: &mut Rewriter, op: Op, position: usize) -> Option<Vec<Extent>> {
    let nest = Structured::of(rw.view(op))?;
    let (maps, sources, inputs, operands) =
        (nest.maps(), nest.loop_sources(), nest.inputs().len(), nest.op.operand_ids());
    let all: Vec<_> = operands.iter().map(|&operand| tensor::sizes(rw, operand)).collect();
    let mut results = Vec::new();
    for (&init, map) in operands.iter().zip(&maps).skip(inputs) {
        let source =
            |axis: usize| (*sources.get(map.results.get(axis)?.as_dim()?)?).filter(|&(operand, _)| operand < inputs);
        let axes = dynamic_axes(rw, init);
        let size = |axis| match source(axis).and_then(|(operand, axis)| all.get(operand)?.get(axis)) {
            Some(&Extent::Dynamic(size)) => Extent::Dynamic(Extent::of(rw, size).value(rw)),
            Some(size) => Extent::Dynamic(size.value(rw)),
            None => Extent::Dynamic(tensor::dim_folded(rw, init, axis)),
        };
        results.push(axes.into_iter().map(size).collect());
    }
    results.into_iter().nth(position)
}
