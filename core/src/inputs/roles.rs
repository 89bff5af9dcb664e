//! What the users of a value ask of its elements, so that seeded ones keep a network finite and defined.

use crate::ir::{Module, OpView, Value};
use rustc_hash::FxHashSet;

/// Of several roles, the first in this order wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    /// A zero point, or the shift of a product.
    Zero,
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
const CARRIERS: [&str; 9] = [
    "tosa.reshape",
    "tosa.transpose",
    "tosa.cast",
    "tosa.identity",
    "tosa.slice",
    "tosa.tile",
    "tosa.reverse",
    "tensor.cast",
    "tensor.expand_shape",
];

pub fn role_of(module: &Module, value: Value) -> Role {
    let (mut role, mut pending, mut seen) = (Role::Free, vec![value], FxHashSet::default());
    while let Some(value) = pending.pop() {
        for (user, index) in module.uses(value).map(|used| module.user(used)) {
            let user = module.op(user);
            role = role.min(role_in(user, index));
            if index == 0 && CARRIERS.contains(&user.name()) && seen.insert(user.id) {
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
            match (user.name(), index) {
                ("tosa.rescale", 0 | 3) if user.flag("input_unsigned") => is_read = true,
                ("tosa.rescale", 4) if user.flag("output_unsigned") => is_read = true,
                (name, 0) if name != "tosa.cast" && CARRIERS.contains(&name) => {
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
    match (user.name().strip_prefix("tosa.").unwrap_or(""), index) {
        ("conv2d" | "transpose_conv2d", 1) => Role::Weights(sizes(1, 1..4)),
        ("conv3d", 1) => Role::Weights(sizes(1, 1..5)),
        ("depthwise_conv2d", 1) => Role::Weights(sizes(1, 0..2)),
        ("matmul", 0 | 1) => Role::Weights(sizes(1, 1..2)),
        ("conv2d" | "conv3d" | "depthwise_conv2d" | "transpose_conv2d" | "rescale", 3 | 4)
        | ("matmul" | "mul", 2 | 3)
        | ("avg_pool2d" | "negate", 1 | 2) => Role::Zero,
        ("rescale" | "apply_scale", 1) => Role::RescaleMultiplier,
        ("rescale" | "apply_scale", 2) => Role::RescaleShift,
        ("gather" | "scatter", 1) => Role::Below(sizes(0, 1..2)),
        ("arithmetic_right_shift" | "logical_left_shift" | "logical_right_shift", 1) => {
            Role::Below(user.operand(0).element().width().unwrap_or(1).into())
        }
        // A quantized softmax sums a row of its table's entries, and needs that sum positive and small.
        ("table", 1) => Role::Below(32),
        ("intdiv", 1) | ("log" | "rsqrt" | "pow", 0) => Role::Positive,
        _ => Role::Free,
    }
}
