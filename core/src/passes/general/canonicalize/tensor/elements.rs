//! Single elements that are read from where they were made.

use super::producer;
use crate::diagnostic::ensure;
use crate::ir::{Op, ValueMap};
use crate::passes::build::{arith, tensor};
use crate::rewrite::{Rewriter, Rewritten, Rule, rule};

pub const EXTRACT_OF_INDEX_CAST: Rule =
    rule!(extract_of_index_cast, [tensor::EXTRACT], "Converts the one element rather than the whole tensor.")
        .answers_to("ExtractElementFromIndexCast");

pub const RULES: &[Rule] = &[
    rule!(extract_of_cast, [tensor::EXTRACT], "Reads the element from the tensor before the cast.")
        .answers_to("ExtractFromTensorCast"),
    EXTRACT_OF_INDEX_CAST,
    rule!(extract_of_generate, [tensor::EXTRACT], "Computes the one element rather than the whole tensor.")
        .answers_to("ExtractFromTensorGenerate"),
];

fn extract_of_cast(rw: &mut Rewriter, op: Op) -> Rewritten {
    let view = rw.view(op);
    let (source, operands) = (producer(view.operand(0), tensor::CAST)?.operand(0).ranked()?, view.operand_ids());
    let element = tensor::extract(rw, source.id, &operands[1..]);
    rw.replace(op, &[element])
}

fn extract_of_index_cast(rw: &mut Rewriter, op: Op) -> Rewritten {
    let view = rw.view(op);
    let source = producer(view.operand(0), arith::INDEX_CAST)?.operand(0).ranked()?;
    let (operands, ty) = (view.operand_ids(), view.result(0).ty().clone());
    let element = tensor::extract(rw, source.id, &operands[1..]);
    let converted = arith::cast(rw, arith::INDEX_CAST, element, &ty);
    rw.replace(op, &[converted])
}

fn extract_of_generate(rw: &mut Rewriter, op: Op) -> Rewritten {
    let view = rw.view(op);
    let generate = producer(view.operand(0), tensor::GENERATE)?;
    ensure!(generate.is_removable(), "the region that makes the elements has side effects");
    let mut map = ValueMap::default();
    for (&argument, index) in rw.module().arguments(generate.body(0)?).iter().zip(view.slot("indices")) {
        map.values.insert(argument, index.id);
    }
    let mut body: Vec<_> = generate.children().map(|inner| inner.id).collect();
    let yielded = body.pop().map(|last| rw.view(last).operand_ids()).unwrap_or_default();
    for inner in body {
        rw.clone_op(inner, &mut map);
    }
    rw.replace(op, &yielded.into_iter().map(|value| map.get(value)).collect::<Vec<_>>())
}
