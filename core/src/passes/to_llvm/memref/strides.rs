//! Whether a stride that a type leaves open may be negative, as that of a reversed view is.
//!
//! Buffers pass through calls, branches and casts, so the answer is one for the whole module: it is no unless some op
//! there may make such a stride. A caller outside the module is trusted to pass none.

use crate::dialects::memref::layout::Strided;
use crate::dialects::shaped::Extent;
use crate::dialects::shaped::window::Window;
use crate::dialects::{affine, arith, builtin, llvm, memref};
use crate::eval::{computed_by, meaning};
use crate::ir::{AffineExpr, DYNAMIC, Module, OpView, Type, Value, ValueView, View};
use crate::passes::buffers::aliases::reached_from;

fn has_negative_stride(ty: &Type) -> bool {
    ty.is_memref() && Strided::of_type(ty).is_ok_and(|it| it.strides.iter().any(|&by| by < 0 && by != DYNAMIC))
}

pub fn may_make_negative_stride(module: &Module) -> bool {
    let views = module.preorder(module.root).into_iter().map(|op| module.op(op));
    let (mut strides, mut may_be_negative) = (Vec::new(), false);
    for view in views.filter(|op| op.view_kind().is_some() && op.result(0).ty().is_memref()) {
        may_be_negative |= has_negative_stride(view.operand(0).ty());
        for stride in Window::of(view).strides {
            match stride {
                Extent::Static(number) => may_be_negative |= number < 0,
                Extent::Dynamic(value) => strides.push(value),
            }
        }
    }
    reached_from(strides, &mut |value| {
        let parts = not_negative_if(module.value(value));
        may_be_negative |= parts.is_none();
        parts.into_iter().flatten().collect()
    });
    may_be_negative
}

/// Values such that this one is not negative unless one of them is. `None` if nothing is known.
fn not_negative_if(value: ValueView) -> Option<Vec<Value>> {
    if let Some(number) = value.constant_int() {
        return (number >= 0).then(Vec::new);
    }
    let is_size_to = |user: OpView| user.slot("sizes").chain(user.slot("dynamicSizes")).any(|size| size.id == value.id);
    if value.users().any(is_size_to) {
        return Some(Vec::new());
    }
    let op = value.defining_op()?;
    match meaning(op) {
        // A size or a stride of a buffer that is there already.
        memref::DIM | llvm::EXTRACTVALUE => Some(Vec::new()),
        _ if op.view_kind() == Some(View::Base) => Some(Vec::new()),
        arith::ADDI | arith::MULI | arith::DIVSI | builtin::UNREALIZED_CONVERSION_CAST => Some(op.operand_ids()),
        arith::SELECT => Some(vec![sign_tested(op.operand(0)).unwrap_or(op.operand(1)).id, op.operand(2).id]),
        affine::APPLY => {
            let subtracts = |expr: &AffineExpr| expr.any_leaf(&|leaf| matches!(leaf, AffineExpr::Const(..0)));
            (!affine::Applied::of(op)?.results.iter().any(subtracts)).then(|| op.operand_ids())
        }
        _ => None,
    }
}

/// The `x` of a condition `x < 0`, by which a lowered `floordiv` chooses.
fn sign_tested(condition: ValueView) -> Option<ValueView> {
    let comparison = computed_by(condition, arith::CMPI)?;
    let is_sign_test = comparison.case("predicate").ok()? == "slt" && comparison.operand(1).constant_int() == Some(0);
    is_sign_test.then(|| comparison.operand(0))
}
