//! Matrix products and transposes.

use super::{counted, filled, numeric, with_zero_points, zero_points};
use crate::diagnostic::{Result, ensure, reason};
use crate::dialects::tosa;
use crate::ir::{Attr, Attrs, Op, Type};
use crate::passes::build::{Extent, linalg, tensor};
use crate::rewrite::{Rewriter, Rewritten, Rule, rule};

pub const RULES: &[Rule] = &[
    rule!(lower_matmul, [tosa::MATMUL], "Adds a linalg batch product to a tensor of zeros.")
        .answers_to("MatMulConverter"),
    rule!(lower_transpose, [tosa::TRANSPOSE], "Writes a linalg.transpose into an empty tensor of the permuted sizes.")
        .answers_to("TransposeConverter"),
];

fn lower_matmul(rw: &mut Rewriter, op: Op) -> Rewritten {
    let view = rw.view(op);
    let (a, b, result) = (numeric(view.operand(0))?, numeric(view.operand(1))?, numeric(view.result(0))?);
    let zero_points = zero_points(view)?;

    let size = |axis| tensor::dim(rw, if axis < 2 { a.id } else { b.id }, axis);
    let dynamic: Vec<_> = result.dynamic_axes().map(size).collect();
    let zeros = filled(rw, Attr::number(0.0, &result.element), &result.ty, &dynamic)?;
    let factors = [counted(rw, a.id, &result.element)?, counted(rw, b.id, &result.element)?];
    let inputs = with_zero_points(rw, factors, zero_points);
    let opcode = if inputs.len() > 2 { linalg::QUANTIZED_BATCH_MATMUL } else { linalg::BATCH_MATMUL };
    let product = linalg::named(rw, opcode, &inputs, zeros, &Attrs::default())?;
    rw.replace(op, &[product])
}

fn lower_transpose(rw: &mut Rewriter, op: Op) -> Rewritten {
    let view = rw.view(op);
    let (input, perms) = (view.operand(0).ranked()?, view.ints("perms")?.to_vec());
    let axes = perms.iter().map(|&axis| input.axis(axis)).collect::<Result<Vec<_>>>()?;
    ensure!(axes.len() == input.rank(), "its perms must list each of its input's {} axes", input.rank());
    let ty = Type::tensor(&axes.iter().map(|&axis| input.shape[axis]).collect::<Vec<_>>(), &input.element);
    if view.result(0).is_used() && *view.result(0).ty() != ty {
        return Err(reason!("its input and perms give a {ty}, but its result is written as {}", view.result(0).ty())
            .run_first("tosa-infer-shapes")
            .or_help("write the same sizes for both"));
    }

    let sizes = tensor::sizes(rw, input.id);
    let sizes: Vec<Extent> = axes.iter().map(|&axis| sizes[axis]).collect();
    let empty = tensor::empty_sized(rw, &sizes, &input.element);
    let transposed = linalg::transpose(rw, input.id, empty, &perms)?;
    rw.replace(op, &[transposed])
}
