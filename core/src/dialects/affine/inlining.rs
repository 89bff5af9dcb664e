//! Whether a function's body keeps to the rules on dimensions and symbols in the place of a call.

use super::applied::Applied;
use super::standing::{Standing, is_top_level};
use super::views::Access;
use crate::dialects::{affine, memref, tensor};
use crate::ir::{Def, OpView, Traits, Value};

/// As in MLIR, affine ops only go into a function's own body or into an affine op, and little else goes into the latter.
pub fn may_inline(call: OpView, callee: OpView) -> bool {
    let (module, Some(around)) = (call.module, call.parent()) else { return false };
    if affine::DIALECT.has(around) {
        return callee.children().all(|op| stays_valid(op, call));
    }
    around.has(Traits::ISOLATED) || !module.preorder(callee.id).into_iter().any(|op| affine::DIALECT.has(module.op(op)))
}

/// For an op at the top of a function, where every index is a symbol.
fn stays_valid(op: OpView, call: OpView) -> bool {
    let passed = |value: Value| match op.module.value(value).def() {
        Def::Argument(_, position) => Some(call.operand(position as usize)),
        _ => None,
    };
    let standing = |value: Value| match (passed(value), op.module.value(value).defining_op()) {
        (Some(operand), _) => Standing::of(operand),
        (_, Some(maker)) if maker.has(Traits::CONSTANT) => Standing::Symbol,
        (_, Some(dim)) if matches!(dim.opcode(), memref::DIM | tensor::DIM) => {
            if passed(dim.operand(0).id).is_some_and(is_top_level) { Standing::Symbol } else { Standing::Neither }
        }
        _ => Standing::Neither,
    };
    let all_within = |values: &[Value], most| values.iter().all(|&value| standing(value) <= most);
    // The symbols of a plain sum can become dimensions.
    let symbols_fit = |Applied { results, dims, symbols }: &Applied| {
        let is_plain = results.iter().all(|expr| expr.factors(dims.len(), symbols.len()).is_some());
        all_within(symbols, if is_plain { Standing::Dimension } else { Standing::Symbol })
    };
    match Access::of(op) {
        Some(Access { indices, .. }) => all_within(&indices.dims, Standing::Dimension) && symbols_fit(&indices),
        None if op.is(affine::APPLY) => Applied::of(op).is_some_and(|applied| symbols_fit(&applied)),
        None => op.regions().is_empty() && op.is_pure(),
    }
}
