//! `tosa-to-linalg`: the TOSA ops that have no named counterpart in linalg.

mod broadcast;
mod cast;
mod elementwise;
mod fft;
mod indexing;
mod reduction;
mod rescale;
mod resize;
mod resize_unit_axes;
mod scalar;

use crate::diagnostic::{Advice, Result, ensure, reason};
use crate::dialects::tosa;
use crate::ir::{Op, OpView, Opcode, Ranked, Type, Value, ValueView};
use crate::passes::build::tensor;
use crate::passes::signs::{SIGNLESS, signless};
use crate::passes::{Pass, PassOption, Scope};
use crate::rewrite::{Legality, Rewriter, Rules};

pub static PASS: Pass = Pass {
    name: "tosa-to-linalg",
    title: "TosaToLinalg",
    doc: "Lowers elementwise ops, reductions, rescales, resizes, look-ups and FFTs to linalg.generic and linalg.reduce.",
    scope: Scope::FunctionLike,
    options: &[
        PassOption::flag("aggressive-reduce-constant", "Changes nothing, as in MLIR 22."),
        PassOption::flag("disable-tosa-decompositions", "Changes nothing, as in MLIR 22."),
    ],
    lowers: true,
    rules: &[
        elementwise::RULES,
        reduction::RULES,
        rescale::RULES,
        resize_unit_axes::RULES,
        resize::RULES,
        indexing::RULES,
        fft::RULES,
    ],
    run,
};

/// The TOSA ops that may stay for a later pass.
const LEFT_FOR_LATER: [Opcode; 9] = [
    tosa::APPLY_SCALE,
    tosa::CONCAT,
    tosa::COND_IF,
    tosa::CONST,
    tosa::CONST_SHAPE,
    tosa::PAD,
    tosa::RESHAPE,
    tosa::SLICE,
    tosa::WHILE_LOOP,
];

fn run(rw: &mut Rewriter, function: Op, rules: &Rules) -> Result {
    let legality = |op: OpView| match tosa::DIALECT.has(op) && !LEFT_FOR_LATER.contains(&op.opcode()) {
        true => Legality::Illegal,
        false => Legality::Legal,
    };
    crate::passes::lower_converting(&PASS, rw, function, rules, &SIGNLESS, &legality)
}

/// A ranked tensor of plain integers or floats, which is all that arith can compute with.
fn numeric(value: ValueView) -> Result<Ranked> {
    let ranked = value.ranked()?;
    ensure!(ranked.element.width() != Some(0), "{} has elements of no bits, which hold no number", value.role());
    if ranked.element.is_int() || ranked.element.is_float() {
        return Ok(ranked);
    }
    Err(reason!("{} has elements of type {}, which arith cannot compute with", value.role(), ranked.element)
        .help("use the integer type that stores them, such as i8"))
}

/// As [`numeric`], where integers must have no signedness either.
fn signless_numeric(value: ValueView) -> Result<Ranked> {
    let ranked = numeric(value)?;
    require_signless(&ranked.element, &value.role())?;
    Ok(ranked)
}

fn require_signless(element: &Type, role: &str) -> Result {
    if element.is_int() && !element.is_signless_int() {
        return Err(reason!("{role} has elements of type {element}, and this lowering needs integers without a sign")
            .run_first("tosa-convert-integer-type-to-signless"));
    }
    Ok(())
}

/// `tensor.dim` of `source` for each of these axes.
fn dims(rw: &mut Rewriter, source: Value, axes: impl Iterator<Item = usize>) -> Vec<Value> {
    axes.map(|axis| tensor::dim(rw, source, axis)).collect()
}

/// An empty tensor of type `ty`, whose dynamic sizes are those that `source` has on the same axes.
fn empty_like(rw: &mut Rewriter, source: Value, ty: &Ranked) -> Value {
    let dynamic = dims(rw, source, ty.dynamic_axes());
    tensor::empty(rw, &ty.ty, &dynamic)
}

/// A computed tensor under the shape that the op declared, which may state more or fewer sizes.
fn as_declared(rw: &mut Rewriter, value: Value, declared: &Type) -> Result<Value> {
    let computed = rw.type_of(value);
    require_declared(&computed, declared)?;
    let wanted = declared.with_element(computed.element());
    Ok(if computed == wanted { value } else { tensor::cast(rw, value, &wanted) })
}

/// TOSA's verifier lets many ops declare a result that their operands cannot give.
fn require_declared(computed: &Type, declared: &Type) -> Result {
    if !computed.shape_agrees(declared) || signless(computed.element()) != signless(declared.element()) {
        return Err(reason!(Shape, "its result is {declared}, but its operands give {computed}")
            .advise(Advice::ResultType(computed.to_string())));
    }
    Ok(())
}

fn replace_with_cast(rw: &mut Rewriter, op: Op, value: Value) -> Result {
    let declared = rw.view(op).result(0).ty().clone();
    let value = as_declared(rw, value, &declared)?;
    rw.replace(op, &[value])
}
