//! The older forms of the ops that TOSA is lowered to.

use super::site::Site;
use super::step::{Step, step};
use crate::diagnostic::{Result, ensure};
use crate::dialects::shaped::reassociation;
use crate::dialects::{arith, linalg, memref, tensor};
use crate::ir::{Attr, DYNAMIC, OpSpec, SEGMENT_SIZES, Type, element_count};

pub const STEPS: &[Step] = &[
    step!(segment_sizes, "16", &[], "operand_segment_sizes becomes operandSegmentSizes"),
    step!(
        output_shape,
        "16 to 18",
        &[tensor::EXPAND_SHAPE, memref::EXPAND_SHAPE],
        "expand_shape states its output_shape",
    ),
    step!(map_argument, "16 to 21", &[linalg::MAP], "the body of linalg.map takes an argument for its init too"),
];

fn segment_sizes(site: &mut Site) -> Result<bool> {
    Ok(site.op().kind().spec().is_some_and(OpSpec::has_segments)
        && site.rename_attr("operand_segment_sizes", SEGMENT_SIZES))
}

/// A group had at most one dynamic size, which is what its static ones leave of the source's.
fn output_shape(site: &mut Site) -> Result<bool> {
    let op = site.op();
    let is_old = site.has_operands(1) && op.attr("static_output_shape").is_none();
    let Some(shape) = op.result(0).ty().shape().filter(|_| is_old).map(<[i64]>::to_vec) else { return Ok(false) };
    let source = op.operand(0).id;
    for (axis, group) in reassociation::groups(op).into_iter().enumerate() {
        let (dynamic, fixed): (Vec<_>, Vec<_>) =
            shape.get(group).unwrap_or(&[]).iter().partition(|&&size| size == DYNAMIC);
        ensure!(dynamic.len() < 2, "it splits axis {axis} into several dynamic sizes, and does not say which");
        if let Some(divisor) = element_count(&fixed).filter(|_| !dynamic.is_empty()) {
            let mut size = site.size(source, axis);
            if divisor > 1 {
                let divisor = site.index(divisor);
                size = site.build(arith::DIVSI, &[size, divisor], &[], Type::Index);
            }
            site.push_operand(size);
        }
    }
    site.set("static_output_shape", Attr::i64s(&shape));
    Ok(true)
}

fn map_argument(site: &mut Site) -> Result<bool> {
    let op = site.op();
    let body = op.entry(0).filter(|&body| op.module.arguments(body).len() + 1 == op.operands().len());
    let Some((body, init)) = body.zip(op.operands().last()) else { return Ok(false) };
    let (element, loc) = (init.element().clone(), op.loc().clone());
    site.module.add_argument(body, element, loc);
    Ok(true)
}
