//! Whether a stride that a type leaves open may be negative, as that of a reversed view is.
//!
//! Buffers pass through calls, branches and casts, so the answer is one for the whole module: it is no unless some op
//! there may make such a stride. A caller outside the module is trusted to pass none.

use crate::dialects::memref::layout::Strided;
use crate::dialects::shaped::Extent;
use crate::dialects::shaped::window::Window;
use crate::dialects::{affine, arith, builtin, llvm, memref};
use crate::eval::{computed_by, is_descriptor, meaning};
use crate::ir::{AffineExpr, DYNAMIC, Module, Op, OpView, Type, Value, ValueView, View};
use crate::passes::buffers::aliases::reached_from;
use crate::passes::places::Places;
use crate::passes::to_llvm::descriptor::Field;
use cranelift_entity::SecondaryMap;

fn has_negative_stride(ty: &Type) -> bool {
    ty.is_memref() && Strided::of_type(ty).is_ok_and(|it| it.strides.iter().any(|&by| by < 0 && by != DYNAMIC))
}

pub struct Strides {
    pub may_be_negative: bool,
}

impl Strides {
    pub fn of(module: &Module) -> Self {
        let (mut places, mut may_be_negative) = (Places::default(), false);
        let mut sized = SecondaryMap::<Value, Vec<Op>>::new();
        for op in module.preorder(module.root).into_iter().map(|op| module.op(op)) {
            op.slot("sizes").chain(op.slot("dynamicSizes")).for_each(|size| sized[size.id].push(op.id));
            if may_be_negative || op.view_kind().is_none() || !op.result(0).ty().is_memref() {
                continue;
            }
            may_be_negative |= has_negative_stride(op.operand(0).ty());
            let mut open = Vec::new();
            for stride in Window::of(op).strides {
                match stride {
                    Extent::Static(number) => may_be_negative |= number < 0,
                    Extent::Dynamic(value) => open.push(value),
                }
            }
            reached_from(open, &mut |value| {
                // A size is not negative, but only an op that is sure to have run proves that.
                let is_size =
                    sized[value].iter().rev().any(|&user| user == op.id || places.precedes(module, user, op.id));
                let parts = if is_size { Some(Vec::new()) } else { not_negative_if(module.value(value)) };
                may_be_negative |= parts.is_none();
                parts.into_iter().flatten().collect()
            });
        }
        Self { may_be_negative }
    }
}

/// Values such that this one is not negative unless one of them is. `None` if nothing is known.
fn not_negative_if(value: ValueView) -> Option<Vec<Value>> {
    if let Some(number) = value.constant_int() {
        return (number >= 0).then(Vec::new);
    }
    let op = value.defining_op()?;
    match meaning(op) {
        // A size or a stride of a buffer that is there already.
        memref::DIM => Some(Vec::new()),
        llvm::EXTRACTVALUE => reads_size_or_stride(op).then(Vec::new),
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

/// The descriptor may itself be a field, as among the results of a call.
fn reads_size_or_stride(extraction: OpView) -> bool {
    let Ok(&[ref outer @ .., field, _]) = extraction.ints("position") else { return false };
    [Field::Size(0), Field::Stride(0)].into_iter().any(|it| it.position()[0] == field)
        && llvm::member(extraction.operand(0).ty(), outer).is_some_and(is_descriptor)
}

/// The `x` of a condition `x < 0`, by which a lowered `floordiv` chooses.
fn sign_tested(condition: ValueView) -> Option<ValueView> {
    let comparison = computed_by(condition, arith::CMPI)?;
    let is_sign_test = comparison.case("predicate").ok()? == "slt" && comparison.operand(1).constant_int() == Some(0);
    is_sign_test.then(|| comparison.operand(0))
}
