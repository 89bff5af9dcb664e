//! `tosa-optional-decompositions`: writes some convolutions with simpler TOSA ops.

mod depthwise;
mod ops;
mod transposed;

use crate::diagnostic::{Result, ensure};
use crate::ir::{DYNAMIC, OpView, ValueView};
use crate::passes::{Pass, Scope};
use crate::rewrite::{Greedy, rewrite_greedily};

pub static PASS: Pass = Pass {
    name: "tosa-optional-decompositions",
    title: "TosaOptionalDecompositionsPass",
    doc: "Writes transposed convolutions as plain ones and 1x1 depthwise convolutions as products, folding as it goes.",
    scope: Scope::Function,
    options: &[],
    lowers: true,
    rules: &[transposed::RULES, depthwise::RULES],
    run: |rw, root, rules| rewrite_greedily(rw, root, rules, Greedy::default()).map(drop),
};

/// The sizes of a convolution's input, weight and result. Only a batch may be dynamic.
fn sizes_of(op: OpView) -> Result<[[i64; 4]; 3]> {
    op.operand(1).statically_shaped()?;
    Ok([image_sizes(op.operand(0))?, image_sizes(op.operand(1))?, image_sizes(op.result(0))?])
}

fn image_sizes(image: ValueView) -> Result<[i64; 4]> {
    let sizes: [i64; 4] = image.sizes()?;
    ensure!(!sizes[1..].contains(&DYNAMIC), "{} has a dynamic size other than its batch", image.role());
    ensure_modest(&sizes[usize::from(sizes[0] == DYNAMIC)..], &image.role())?;
    Ok(sizes)
}

/// Numbers that fit 32 bits can be added, and multiplied in pairs, without overflow.
fn ensure_modest(numbers: &[i64], role: &str) -> Result {
    ensure!(numbers.iter().all(|&number| i32::try_from(number).is_ok()), "{role} has a size that does not fit 32 bits");
    Ok(())
}

fn modest_array<const N: usize>(op: OpView, name: &str) -> Result<[i64; N]> {
    let numbers = op.int_array(name)?;
    ensure_modest(&numbers, &format!("its {name}"))?;
    Ok(numbers)
}

/// The zero points of a convolution's input and weight. That of a float is always 0.
fn zero_points(op: OpView) -> Result<[i64; 2]> {
    let read = |zero_point: ValueView| match zero_point.constant() {
        Some(_) if zero_point.element().is_float() => Ok(0),
        _ => Ok(zero_point.constant_ints()?.first().copied().unwrap_or(0)),
    };
    Ok([read(op.operand(3))?, read(op.operand(4))?])
}
