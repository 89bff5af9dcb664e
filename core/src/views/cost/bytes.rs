//! The room that elements and constants take, as on a 64-bit machine.

use super::figures::product;
use crate::dialects::{llvm, memref, ml_program};
use crate::eval::{is_aggregate, measure, storage_type};
use crate::ir::{Attr, OpView, Traits, Type};

/// A number takes whole bytes, and a power of two of them.
pub fn of_element(element: &Type) -> Option<u64> {
    if is_aggregate(element) {
        return measure(element).ok().map(|(size, _)| size);
    }
    let bits = u64::try_from(memref::element_bits(&storage_type(element))?).ok()?;
    bits.div_ceil(8).checked_next_power_of_two()
}

/// One for a scalar.
pub fn elements_in(ty: &Type) -> Option<u64> {
    let sizes = if ty.shaped().is_some() { ty.shape()? } else { &[] };
    sizes.iter().map(|&size| u64::try_from(size).ok()).reduce(product).unwrap_or(Some(1))
}

/// The bytes of the constant that an op defines, by its type: a splat and an elided constant count in full. A scalar is
/// part of the code, and a global that can be written is no constant.
pub fn of_constant(op: OpView) -> Option<u64> {
    let stated = |name| op.attr(name).and_then(Attr::as_type).cloned();
    let ty = match op.opcode() {
        memref::GLOBAL if op.flag("constant") => stated("type"),
        llvm::GLOBAL if op.flag("constant") => stated("global_type"),
        ml_program::GLOBAL if !op.flag("is_mutable") => stated("type"),
        _ if op.has(Traits::CONSTANT) && (op.is(llvm::CONSTANT) || op.result(0).ty().shaped().is_some()) => {
            op.result(0).constant().filter(|value| value.is_elements()).and_then(Attr::ty)
        }
        _ => None,
    };
    ty.map_or(Some(0), |ty| product(elements_in(&ty), of_element(ty.element())))
}
