//! Static sizes that spread over the operands of a structured op.

use crate::diagnostic::{Result, ensure, reason};
use crate::dialects::linalg::{STRUCTURED_OPS, Structured};
use crate::dialects::shaped::shape_of;
use crate::ir::{DYNAMIC, Def, Op, OpView, Type};
use crate::passes::build::tensor;
use crate::passes::canonicalize::tensor::casts::on_operands;
use crate::passes::canonicalize::tensor::{nothing_to_learn, refined_by, replace_through_casts};
use crate::rewrite::{Rewriter, Rewritten, Rule, rule};

pub const RULES: &[Rule] = &[
    rule!(erase_empty_loops, STRUCTURED_OPS, "Erases an op on a memref that has no elements."),
    rule!(cast_of_structured, ["tensor.cast"], "Moves a cast that adds sizes from a linalg op's result to its init."),
    rule!(spread_static_sizes, STRUCTURED_OPS, "Casts each operand to the sizes that others state for the same loops."),
];

pub fn structured(op: OpView) -> Result<Structured> {
    Structured::of(op).ok_or_else(|| reason!("'{}' is no structured linalg op", op.name()))
}

fn erase_empty_loops(rw: &mut Rewriter, op: Op) -> Rewritten {
    let view = rw.view(op);
    let is_empty = view.operands().any(|operand| operand.ty().is_memref() && shape_of(operand).contains(&0));
    ensure!(is_empty && view.results().len() == 0, "it has no memref without elements");
    rw.erase(op);
    Ok(())
}

fn cast_of_structured(rw: &mut Rewriter, op: Op) -> Rewritten {
    let view = rw.view(op);
    let Def::Result(source, result) = view.operand(0).def() else { return Err(reason!("its source is an argument")) };
    let (init, ty) = (structured(rw.view(source))?.inputs().len() + result as usize, refined_by(view)?);
    // A cast in another block may never run, so what it states need not hold.
    ensure!(view.block() == rw.view(source).block(), "its source is computed in another block");
    let mut operands = rw.view(source).operand_ids();
    rw.insert_before(source);
    operands[init] = tensor::cast(rw, operands[init], &ty);
    let results = on_operands(rw, source, &operands);
    replace_through_casts(rw, source, &results)?;
    rw.replace(op, &[results[result as usize]])
}

/// For each operand, the loop that indexes each axis, where each is a different one.
fn loops_by_axis(op: Structured) -> Option<Vec<Vec<usize>>> {
    let distinct = |loops: &Vec<usize>| loops.iter().enumerate().all(|(axis, at)| !loops[..axis].contains(at));
    op.maps()
        .iter()
        .map(|map| map.results.iter().map(|index| index.as_dim()).collect::<Option<_>>().filter(distinct))
        .collect()
}

fn spread_static_sizes(rw: &mut Rewriter, op: Op) -> Rewritten {
    let view = rw.view(op);
    ensure!(!view.operand_types().any(Type::is_memref), "it works on memrefs");
    if !view.operands().any(|operand| shape_of(operand).contains(&DYNAMIC)) {
        return Err(nothing_to_learn());
    }
    let loops = loops_by_axis(structured(view)?).ok_or_else(|| reason!("its maps do more than pick loops"))?;
    let axes = || view.operands().zip(&loops).map(|(operand, loops)| shape_of(operand).iter().zip(loops));
    let range = |wanted| axes().flatten().find(|&(&size, at)| at == wanted && size != DYNAMIC).map(|(&size, _)| size);
    let mut refined = Vec::new();
    for (index, axes) in axes().enumerate() {
        let shape: Vec<_> = axes.map(|(&size, at)| range(at).filter(|_| size == DYNAMIC).unwrap_or(size)).collect();
        let operand = view.operand(index);
        if operand.ty().is_tensor() && shape != shape_of(operand) {
            refined.push((index, operand.ty().with_shape(&shape)));
        }
    }
    if refined.is_empty() {
        return Err(nothing_to_learn());
    }
    let mut operands = view.operand_ids();
    for (index, ty) in refined {
        operands[index] = tensor::cast(rw, operands[index], &ty);
    }
    let results = on_operands(rw, op, &operands);
    replace_through_casts(rw, op, &results)
}
