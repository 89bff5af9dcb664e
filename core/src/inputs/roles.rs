//! What the users of a value ask of its elements, so that seeded ones keep a network finite and defined.

use crate::dialects::{tensor, tosa};
use crate::ir::{DYNAMIC, Module, OpView, Opcode, Value};
use rustc_hash::FxHashSet;

/// Of several roles, the first in this order wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    /// A zero point, or the shift of a product.
    Zero,
    /// The indices of a scatter, of which no two in a row may be equal. The row's length may be dynamic.
    Distinct {
        below: i64,
        row: i64,
    },
    /// From 0 up to this, such as an index into an axis or the amount of a shift.
    Below(i64),
    RescaleShift,
    RescaleMultiplier,
    /// A divisor, or what a root or a logarithm is taken of.
    Positive,
    /// Weights, of which so many are summed into each result.
    Weights(i64),
    Free,
}

/// Ops whose result has the elements of their first operand.
const CARRIERS: [Opcode; 9] = [
    tosa::RESHAPE,
    tosa::TRANSPOSE,
    tosa::CAST,
    tosa::IDENTITY,
    tosa::SLICE,
    tosa::TILE,
    tosa::REVERSE,
    tensor::CAST,
    tensor::EXPAND_SHAPE,
];

pub fn role_of(module: &Module, value: Value) -> Role {
    let (mut role, mut pending, mut seen) = (Role::Free, vec![value], FxHashSet::default());
    while let Some(value) = pending.pop() {
        for (user, index) in module.uses(value).map(|used| module.user(used)) {
            let user = module.op(user);
            role = role.min(role_in(user, index));
            if index == 0 && CARRIERS.contains(&user.opcode()) && seen.insert(user.id) {
                pending.push(user.result(0).id);
            }
        }
    }
    role
}

/// Whether the value is used, and only by rescales that read its bits as an unsigned number.
pub fn is_read_as_unsigned(module: &Module, value: Value) -> bool {
    let (mut is_read, mut pending) = (false, vec![value]);
    let mut seen = FxHashSet::default();
    while let Some(value) = pending.pop() {
        for (user, index) in module.uses(value).map(|used| module.user(used)) {
            let user = module.op(user);
            match (user.opcode(), index) {
                (tosa::RESCALE, 0 | 3) if user.flag("input_unsigned") => is_read = true,
                (tosa::RESCALE, 4) if user.flag("output_unsigned") => is_read = true,
                (opcode, 0) if opcode != tosa::CAST && CARRIERS.contains(&opcode) => {
                    pending.extend(seen.insert(user.id).then_some(user.result(0).id));
                }
                _ => return false,
            }
        }
    }
    is_read
}

fn role_in(user: OpView, index: usize) -> Role {
    let sizes = |operand: usize, axes: std::ops::Range<usize>| {
        let sizes = user.operand(operand).ty().shape().and_then(|shape| shape.get(axes)).unwrap_or(&[]);
        sizes.iter().fold(1i64, |count, &size| count.saturating_mul(size.max(1)))
    };
    match (user.opcode(), index) {
        (tosa::CONV2D | tosa::TRANSPOSE_CONV2D, 1) => Role::Weights(sizes(1, 1..4)),
        (tosa::CONV3D, 1) => Role::Weights(sizes(1, 1..5)),
        (tosa::DEPTHWISE_CONV2D, 1) => Role::Weights(sizes(1, 0..2)),
        (tosa::MATMUL, 0 | 1) => Role::Weights(sizes(1, 1..2)),
        (tosa::CONV2D | tosa::CONV3D | tosa::DEPTHWISE_CONV2D | tosa::TRANSPOSE_CONV2D | tosa::RESCALE, 3 | 4)
        | (tosa::MATMUL | tosa::MUL, 2 | 3)
        | (tosa::AVG_POOL2D | tosa::NEGATE, 1 | 2) => Role::Zero,
        (tosa::RESCALE | tosa::APPLY_SCALE, 1) => Role::RescaleMultiplier,
        (tosa::RESCALE | tosa::APPLY_SCALE, 2) => Role::RescaleShift,
        (tosa::SCATTER, 1) => {
            let row = user.operand(1).ty().shape().and_then(|shape| shape.last().copied());
            Role::Distinct { below: sizes(0, 1..2), row: row.unwrap_or(DYNAMIC) }
        }
        (tosa::GATHER, 1) => Role::Below(sizes(0, 1..2)),
        (tosa::ARITHMETIC_RIGHT_SHIFT | tosa::LOGICAL_LEFT_SHIFT | tosa::LOGICAL_RIGHT_SHIFT, 1) => {
            Role::Below(user.operand(0).element().width().unwrap_or(1).into())
        }
        // A quantized softmax sums a row of its table's entries, and needs that sum positive and small.
        (tosa::TABLE, 1) => Role::Below(32),
        (tosa::INTDIV, 1) | (tosa::LOG | tosa::RSQRT | tosa::POW, 0) => Role::Positive,
        _ => Role::Free,
    }
}
