//! Elementwise ops become one `linalg.generic` each.

use super::broadcast::{broadcast, reading_first};
use super::scalar::{self, ELEMENTWISE_OPS};
use super::{numeric, replace_with_cast, signless};
use crate::diagnostic::{Result, ensure};
use crate::dialects::tosa;
use crate::ir::{Op, OpView, Ranked, ValueView};
use crate::passes::build::{linalg, tensor};
use crate::rewrite::{Rewriter, Rewritten, Rule, TypeConversion, rule};

pub const RULES: &[Rule] = &[
    rule!(
        Converting(lower_elementwise),
        ELEMENTWISE_OPS,
        "Computes each element in the body of a linalg.generic, whose indexing maps do the broadcasting."
    )
    .answers_to("PointwiseConverter"),
    rule!(drop_identity, [tosa::IDENTITY], "Uses the operand in place of the result.").answers_to("IdentityNConverter"),
];

/// How many operands are tensors to broadcast, and how many after those are one-element parameters that are only
/// known at run time.
fn operand_counts(op: OpView) -> (usize, usize) {
    let tensors = op.mapped_operands();
    let is_known = |parameter: ValueView| parameter.constant().is_some_and(|attr| attr.scalar_or_splat().is_some());
    let known = op.operands().skip(tensors).filter(|&parameter| is_known(parameter)).count();
    // Floats never read their parameters, and MLIR 22 passes them on only if none is known.
    let unneeded = tensors + known == op.operands().len() || (known > 0 && op.operand(0).element().is_float());
    (tensors, if unneeded { 0 } else { op.operands().len() - tensors })
}

fn lower_elementwise(rw: &mut Rewriter, op: Op, conversion: &mut TypeConversion) -> Rewritten {
    let view = rw.view(op);
    let (tensors, parameters) = operand_counts(view);
    let declared: Vec<_> = view.operands().take(tensors + parameters).map(numeric).collect::<Result<_>>()?;
    let result = numeric(view.result(0))?;
    for (operand, ranked) in view.operands().zip(&declared[..tensors]) {
        ensure!(
            ranked.rank() == result.rank(),
            "{} has rank {}, but its result has rank {}",
            operand.role(),
            ranked.rank(),
            result.rank()
        );
    }

    let without_sign = |operand: Ranked| {
        let ty = signless(&operand.ty);
        Ranked { id: conversion.target(rw, operand.id), element: ty.element().clone(), ty, shape: operand.shape }
    };
    let operands: Vec<_> = declared.into_iter().map(without_sign).collect();
    let mut inputs = broadcast(rw, &operands[..tensors])?;
    inputs.operands.extend(operands[tensors..].iter().map(|parameter| parameter.id));
    let element = signless(&result.element);
    let init = tensor::empty_sized(rw, &inputs.sizes, &element);
    let map = |(index, operand): (usize, &Ranked)| {
        let is_broadcast = |axis| (index >= tensors || operand.shape[axis] == 1) && result.shape.get(axis) != Some(&1);
        reading_first(result.rank(), operand.rank(), is_broadcast)
    };
    let maps = operands.iter().enumerate().map(map).collect();
    let count = operands.len();
    let computed = linalg::elementwise(rw, &inputs.operands, maps, init, |rw, scalars| {
        scalar::compute(rw, op, &scalars[..count], &element)
    })?;
    replace_with_cast(rw, op, computed)
}

fn drop_identity(rw: &mut Rewriter, op: Op) -> Rewritten {
    let input = rw.view(op).operand(0).id;
    replace_with_cast(rw, op, input)
}
