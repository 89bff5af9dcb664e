//! Works out which types a module would have to state, once one value has another.

use super::own::verify_own;
use crate::dialects::row;
use crate::ir::{DYNAMIC, Module, Op, OpView, Traits, Type, Value};
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;

/// Ops come up in the order of the text, so most are visited once. This ends the walk where uses form a circle.
const MOST_VISITS: usize = 8;

/// Gives `value` that type, and each result that depends on it the type which then follows.
pub fn carry_type(module: &mut Module, value: Value, ty: Type) {
    let (mut pending, mut visits) = (BTreeSet::new(), FxHashMap::<Op, usize>::default());
    let retype = |module: &mut Module, pending: &mut BTreeSet<Op>, value, ty| {
        module.set_type(value, ty);
        pending.extend(module.value(value).users().map(|user| user.id));
    };
    retype(module, &mut pending, value, ty);
    while let Some(op) = pending.pop_first() {
        let visit = *visits.entry(op).and_modify(|count| *count += 1).or_insert(1);
        if visit > MOST_VISITS {
            continue;
        }
        for (index, result) in module.op(op).result_ids().into_iter().enumerate() {
            let ty = valid_type(module, op).or_else(|| inferred_type(module.op(op), index));
            if let Some(ty) = ty.filter(|ty| ty != module.type_of(result)) {
                retype(module, &mut pending, result, ty);
            }
        }
    }
}

/// The type of a result, with the sizes that the operands give it. Where they leave one open, the written one stays.
pub fn inferred_type(op: OpView, result: usize) -> Option<Type> {
    let written = Some(op.result(result).ty()).filter(|ty| ty.is_tensor())?;
    let mut shape = row(op.kind())?.infer?(op).ok()?.into_iter().nth(result)??;
    if let Some(own) = written.shape().filter(|own| own.len() == shape.len()) {
        shape.iter_mut().zip(own).filter(|(size, _)| **size == DYNAMIC).for_each(|(size, own)| *size = *own);
    }
    shape.iter().all(|&size| size > 0 || size == DYNAMIC).then(|| written.with_shape(&shape))
}

/// A type for the op's one result with which the op is valid. The module is left as it was.
pub fn valid_type(module: &mut Module, op: Op) -> Option<Type> {
    let view = module.op(op);
    let result = Some(view.result(0)).filter(|result| view.results().len() == 1 && result.ty().is_tensor())?;
    let (id, written) = (result.id, result.ty().clone());
    let shaped = inferred_type(view, 0).unwrap_or_else(|| written.clone());
    let mut candidates = vec![shaped.clone()];
    candidates.extend(likely_elements(view).into_iter().map(|element| shaped.with_element(&element)));
    candidates.extend(result.constant().filter(|_| view.has(Traits::CONSTANT)).and_then(|values| values.ty()));
    let valid = candidates.into_iter().find(|ty| {
        module.set_type(id, ty.clone());
        verify_own(module.op(op)).is_ok()
    });
    module.set_type(id, written);
    valid
}

/// TOSA's verifiers let pass many a type that makes no sense, so only these are tried for a result.
fn likely_elements(op: OpView) -> Vec<Type> {
    if let Some(bias) = op.slot("bias").next() {
        // Among floats, the bias is as likely to be the wrong one.
        return Vec::from_iter(
            Some(bias.element().clone()).filter(|sum| sum.is_int() || sum == op.operand(0).element()),
        );
    }
    let mut elements: Vec<_> = op.operands().take(2).map(|operand| operand.element().clone()).collect();
    // An index is an i32, and so are sums and products of narrower integers. A comparison takes nothing but i1.
    elements.extend((op.operands().len() == 1 || op.operand(0).element().is_int()).then_some(Type::I32));
    let is_allowed =
        |ty: &Type| op.kind().spec().is_some_and(|spec| spec.results.iter().all(|it| (it.rule.accepts)(ty)));
    elements.extend((!is_allowed(&Type::tensor(&[1], &Type::I32))).then_some(Type::I1));
    elements
}
