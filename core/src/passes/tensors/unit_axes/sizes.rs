//! Works out the size of an op's result from its operands, so that asking for it does not keep the op alive.

use crate::diagnostic::{Result, reason, refuse};
use crate::dialects::linalg::Structured;
use crate::dialects::shaped::window::{self, Window};
use crate::dialects::shaped::{reassociation, shape_of};
use crate::ir::{AffineExpr, AffineOp, Def, Op, Value};
use crate::known_faults::SIZE_FROM_INDEX;
use crate::passes::build::affine::{apply_composed, sum};
use crate::passes::build::{Extent, tensor};
use crate::passes::general::canonicalize::tensor::pad::padding;
use crate::passes::general::canonicalize::tensor::reshapes::output_shape;
use crate::rewrite::{Rewriter, Rewritten, Rule, rule};

pub const RULES: &[Rule] =
    &[rule!(dim_from_operands, [tensor::DIM], "Works out the size from the operands of the op that gives the tensor.")
        .answers_to("DimOfReifyRankedShapedTypeOpInterface")];

fn dim_from_operands(rw: &mut Rewriter, op: Op) -> Rewritten {
    let view = rw.view(op);
    let (Def::Result(source, result), rank) = (view.operand(0).def(), view.operand(0).ranked()?.rank()) else {
        refuse!("its source is an argument")
    };
    let axis = view.operand(1).constant_int().and_then(|axis| usize::try_from(axis).ok()).filter(|&axis| axis < rank);
    let size = size_of_result(rw, source, result as usize, axis.ok_or_else(|| reason!("its axis is not known"))?)?;
    rw.replace(op, &[size])
}

pub fn size_of_result(rw: &mut Rewriter, op: Op, result: usize, axis: usize) -> Result<Value> {
    let view = rw.view(op);
    let operands = view.operand_ids();
    let size = match view.opcode() {
        tensor::GENERATE => Extent::join(shape_of(view.result(0)), view.operands())[axis],
        tensor::SPLAT => Extent::join(shape_of(view.result(0)), view.operands().skip(1))[axis],
        tensor::EXPAND_SHAPE => output_shape(view)[axis],
        tensor::INSERT_SLICE => tensor::size(rw, operands[1], axis),
        tensor::EXTRACT_SLICE => {
            let ([_, stated, _], shape) = (window::numbers(view), shape_of(view.result(0)));
            let kept = window::kept_axes(stated, shape.len(), |whole, kept| stated[whole] == shape[kept]);
            Window::of(view).sizes[kept.ok_or_else(|| reason!("its type does not show which axes it keeps"))?[axis]]
        }
        tensor::COLLAPSE_SHAPE => {
            let group = reassociation::groups(view).swap_remove(axis);
            let sizes: Vec<_> = group.map(|axis| tensor::dim_folded(rw, operands[0], axis)).collect();
            let times = |product, factor| AffineExpr::binary(AffineOp::Mul, product, factor);
            let product = (0..sizes.len()).map(AffineExpr::Symbol).fold(AffineExpr::Const(1), times);
            Extent::Dynamic(apply_composed(rw, &product, &[], &sizes))
        }
        tensor::PAD => {
            let [low, high] = padding(view).map(|side| side[axis]);
            let size = tensor::size(rw, operands[0], axis);
            sum(rw, &[size, low, high])
        }
        tensor::CONCAT if view.int("dim")? == axis as i64 => {
            let sizes: Vec<_> = operands.iter().map(|&part| tensor::size(rw, part, axis)).collect();
            sum(rw, &sizes)
        }
        tensor::CONCAT => tensor::size(rw, operands[0], axis),
        _ => size_of_structured(rw, op, result, axis)?,
    };
    Ok(size.value(rw))
}

/// The range of the loop that indexes the axis.
fn size_of_structured(rw: &mut Rewriter, op: Op, result: usize, axis: usize) -> Result<Extent> {
    let view = rw.view(op);
    let nest = Structured::of(view).ok_or_else(|| reason!("'{}' does not say what its sizes are", view.name()))?;
    let init = view.destination_of(result).ok_or_else(|| reason!("its result starts from no tensor"))?;
    let (operands, sources, index) = (view.operand_ids(), nest.loop_sources(), nest.maps()[init].results[axis].clone());
    let sources: Vec<_> = sources.into_iter().collect::<Option<_>>().ok_or_else(|| reason!("a loop has no range"))?;
    let range = |rw: &mut Rewriter, (operand, axis): (usize, usize)| tensor::size(rw, operands[operand], axis);
    Ok(match index.as_dim() {
        Some(position) => range(rw, sources[position]),
        None if rw.reproduce(&SIZE_FROM_INDEX) => {
            let ranges: Vec<_> = sources.into_iter().map(|source| range(rw, source).value(rw)).collect();
            Extent::Dynamic(apply_composed(rw, &index, &ranges, &[]))
        }
        None => tensor::size(rw, operands[init], axis),
    })
}
