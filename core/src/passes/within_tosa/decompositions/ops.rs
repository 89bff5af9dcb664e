//! Builds the TOSA ops that the decompositions are made of.
//!
//! The verifier of a convolution lets some mismatched operands pass, which those of its parts do not. So each new op is
//! verified, and the rule declines where one is invalid.

use crate::diagnostic::Result;
use crate::dialects::tosa::stored_type;
use crate::dialects::verify_op;
use crate::ir::{Attr, Dense, Opcode, Ranked, Type, Value};
use crate::passes::build::tosa;
pub use crate::passes::build::tosa::shape;
use crate::rewrite::Rewriter;

pub fn build(
    rw: &mut Rewriter,
    opcode: Opcode,
    operands: &[Value],
    attrs: &[(&'static str, Attr)],
    ty: &Type,
) -> Result<Ranked> {
    let unfinished = rw.op(opcode).operands(operands).result(ty);
    let op = attrs.iter().fold(unfinished, |op, (name, attr)| op.attr(name, attr.clone())).build();
    verify_op(rw.view(op)).map_err(|reason| reason.after("it would need an op that cannot be built: "))?;
    rw.view(op).result(0).ranked()
}

/// A tensor full of `number`, which for a quantized type is what is stored.
pub fn constant(rw: &mut Rewriter, sizes: &[i64], element: &Type, number: i64) -> Value {
    let stored = stored_type(element);
    let scalar = if stored.is_float() { Attr::number(number as f64, &stored) } else { Attr::int(number, &stored) };
    let values = Dense::splat(Type::tensor(sizes, &stored), scalar);
    tosa::constant(rw, values, &Type::tensor(sizes, element))
}

pub fn reshape(rw: &mut Rewriter, input: &Ranked, sizes: &[i64]) -> Result<Ranked> {
    let shape = shape(rw, sizes);
    build(rw, tosa::RESHAPE, &[input.id, shape], &[], &Type::tensor(sizes, &input.element))
}

pub fn transpose(rw: &mut Rewriter, input: &Ranked, perms: &[i64]) -> Result<Ranked> {
    let sizes: Vec<_> = perms.iter().filter_map(|&axis| input.shape.get(axis as usize).copied()).collect();
    build(rw, tosa::TRANSPOSE, &[input.id], &[("perms", Attr::i32s(perms))], &Type::tensor(&sizes, &input.element))
}

/// The amounts of a padding of height and width, whose shape op is already built.
pub struct Padding {
    shape: Value,
    added: [i64; 2],
}

impl Padding {
    pub fn new(rw: &mut Rewriter, rank: usize, [top, bottom, left, right]: [i64; 4]) -> Self {
        let mut amounts = vec![0, 0, top, bottom, left, right];
        amounts.resize(2 * rank, 0);
        Self { shape: shape(rw, &amounts), added: [top + bottom, left + right] }
    }

    pub fn apply(self, rw: &mut Rewriter, input: &Ranked, filler: Value) -> Result<Ranked> {
        let mut sizes = input.shape.clone();
        sizes.iter_mut().skip(1).zip(self.added).for_each(|(size, added)| *size += added);
        build(rw, tosa::PAD, &[input.id, self.shape, filler], &[], &Type::tensor(&sizes, &input.element))
    }
}

pub fn pad_with_zeros(rw: &mut Rewriter, input: &Ranked, amounts: [i64; 4]) -> Result<Ranked> {
    let padding = Padding::new(rw, input.rank(), amounts);
    let zero = constant(rw, &[1], &input.element, 0);
    padding.apply(rw, input, zero)
}

pub fn add_bias(rw: &mut Rewriter, image: &Ranked, bias: &Ranked, result: &Type) -> Result<Value> {
    let bias = reshape(rw, bias, &[&[1, 1, 1], &bias.shape[..]].concat())?;
    Ok(build(rw, tosa::ADD, &[image.id, bias.id], &[], result)?.id)
}
