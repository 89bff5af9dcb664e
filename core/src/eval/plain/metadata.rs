//! The ops that take a buffer apart into its memory, offset, sizes and strides, and that put one together from those.

use crate::diagnostic::Result;
use crate::dialects::memref::layout::Strided;
use crate::dialects::shaped::window;
use crate::eval::tensor::Tensor;
use crate::eval::value::{Operands, RuntimeValue};

pub fn extract(mut given: Operands) -> Vec<RuntimeValue> {
    let buffer = given.buffer(0);
    let sizes = buffer.sizes.iter().map(|&size| size as i64);
    let numbers = [buffer.offset].into_iter().chain(sizes).chain(buffer.strides.iter().copied());
    [RuntimeValue::Buffer(Box::new(buffer.base()))].into_iter().chain(numbers.map(RuntimeValue::int)).collect()
}

pub fn reinterpret(mut given: Operands) -> Result<RuntimeValue> {
    // The interpreter keeps any other layout in an order of its own.
    Strided::of(given.op.operand(0))?;
    let [offsets, sizes, strides] = window::LISTS.map(|(slot, array)| given.mixed(given.op.ints(array)?, slot));
    let view = given.buffer(0).reinterpreted(offsets?[0], Tensor::sizes(&sizes?)?, strides?)?;
    Ok(RuntimeValue::Buffer(Box::new(view)))
}
