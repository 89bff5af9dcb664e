//! Rules for `tosa.concat` and `tosa.transpose`.

use super::{producer, replace_by, replace_by_input};
use crate::diagnostic::ensure;
use crate::dialects::tensor;
use crate::ir::{Attr, Attrs, Op};
use crate::passes::build::tosa;
use crate::passes::permutation::permuted;
use crate::rewrite::{Rewriter, Rewritten, Rule, rule};

pub const RULES: &[Rule] = &[
    rule!(drop_lone_concat, [tosa::CONCAT], "Replaces a concatenation of one tensor by it, cast if the types differ.")
        .answers_to("ConcatOptimization"),
    rule!(merge_transposes, [tosa::TRANSPOSE], "Makes one transpose of two in a row.")
        .answers_to("ConsolidateTransposeOptimization"),
    rule!(transpose_as_reshape, [tosa::TRANSPOSE], "Writes a transpose that moves only axes of size 1 as a reshape.")
        .answers_to("TransposeIsReshape"),
];

fn drop_lone_concat(rw: &mut Rewriter, op: Op) -> Rewritten {
    let inputs = rw.view(op).operand_ids();
    ensure!(inputs.len() == 1, "it joins {} tensors", inputs.len());
    replace_by_input(rw, op, None).or_else(|_| replace_by(rw, op, tensor::CAST, &inputs, &Attrs::default()))
}

fn merge_transposes(rw: &mut Rewriter, op: Op) -> Rewritten {
    let outer = rw.view(op);
    let inner = producer(outer, tosa::TRANSPOSE)?;
    let mut attrs = Attrs::default();
    attrs.set("perms", Attr::i32s(&permuted(inner.ints("perms")?, outer.ints("perms")?)?));
    replace_by(rw, op, tosa::TRANSPOSE, &inner.operand_ids(), &attrs)
}

fn transpose_as_reshape(rw: &mut Rewriter, op: Op) -> Rewritten {
    let transpose = rw.view(op);
    let neighbours = || transpose.result(0).users().chain(transpose.operand(0).defining_op());
    ensure!(!neighbours().any(|op| op.is(tosa::TRANSPOSE)), "it is better merged with the transpose beside it");
    let (input, perms) = (transpose.operand(0).ranked()?, transpose.ints("perms")?);
    ensure!(input.dynamic_axes().count() <= 1, "a reshape can have only one dynamic size");
    let sizes = permuted(&input.shape, perms)?;
    let long_axes = perms.iter().zip(&sizes).filter(|&(_, &size)| size != 1);
    ensure!(long_axes.is_sorted(), "it changes the order of the elements");
    let shape = tosa::shape(rw, &sizes);
    replace_by(rw, op, tosa::RESHAPE, &[input.id, shape], &Attrs::default())
}
