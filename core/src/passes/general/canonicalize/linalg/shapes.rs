//! Static sizes that spread over the operands of a structured op.

use crate::diagnostic::{Result, ensure, reason};
use crate::dialects::linalg::{STRUCTURED_OPS, Structured};
use crate::dialects::shaped::shape_of;
use crate::dialects::tensor::CAST;
use crate::dialects::verify_op;
use crate::ir::{DYNAMIC, Def, Op, OpView, Type, Value, ValueView};
use crate::passes::build::tensor;
use crate::passes::general::canonicalize::tensor::{
    before_cast, like, nothing_to_learn, refined_by, replace_through_casts,
};
use crate::rewrite::{Rewriter, Rewritten, Rule, rule};

pub const RULES: &[Rule] = &[
    ERASE_EMPTY_LOOPS,
    CAST_OF_STRUCTURED,
    rule!(absorb_operand_casts, STRUCTURED_OPS, "Works on the operands as they were before a cast forgot their sizes.")
        .answers_to("FoldTensorCastProducerOp"),
    rule!(insert_before_cast, [tensor::INSERT], "Inserts into the tensor as it was before a cast forgot its sizes."),
    SPREAD_STATIC_SIZES,
];

pub const ERASE_EMPTY_LOOPS: Rule =
    rule!(erase_empty_loops, STRUCTURED_OPS, "Erases an op on a memref that has no elements.")
        .answers_to("EraseDeadLinalgOp");
pub const CAST_OF_STRUCTURED: Rule =
    rule!(cast_of_structured, [tensor::CAST], "Moves a cast that adds sizes from a linalg op's result to its init.")
        .answers_to("FoldTensorCastConsumerOp");
pub const SPREAD_STATIC_SIZES: Rule =
    rule!(spread_static_sizes, STRUCTURED_OPS, "Casts each operand to the sizes that others state for the same loops.")
        .answers_to("InferStaticShapeOfOperands");

/// The results of a copy of an op with destinations on other operands, unless their sizes contradict each other.
pub fn on_operands(rw: &mut Rewriter, op: Op, mut operands: Vec<Value>) -> Result<Vec<Value>> {
    if Structured::of(rw.view(op)).is_some_and(Structured::needs_equal_sizes) {
        operands = with_sizes_spread(rw, op, operands)?;
    }
    let view = rw.view(op);
    let inits = (0..view.results().len()).filter_map(|result| operands.get(view.destination_of(result)?));
    let types: Vec<_> = inits.map(|&init| rw.type_of(init)).collect();
    let copy = like(rw, op).operands(&operands).results(&types).build();
    verify_op(rw.view(copy)).map(|()| rw.view(copy).result_ids())
}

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
    let results = on_operands(rw, source, operands)?;
    let refined = tensor::conform(rw, results[result as usize], &ty)?;
    replace_through_casts(rw, source, &results)?;
    rw.replace(op, &[refined])
}

/// For each operand, the loop that indexes each axis, where each is a different one.
fn loops_by_axis(op: Structured) -> Option<Vec<Vec<usize>>> {
    let distinct = |loops: &Vec<usize>| loops.iter().enumerate().all(|(axis, at)| !loops[..axis].contains(at));
    op.maps()
        .iter()
        .map(|map| map.results.iter().map(|index| index.as_dim()).collect::<Option<_>>().filter(distinct))
        .collect()
}

/// Operands for the op, each cast to the sizes that any of them states for the same loops.
fn with_sizes_spread(rw: &mut Rewriter, op: Op, operands: Vec<Value>) -> Result<Vec<Value>> {
    let loops = loops_by_axis(structured(rw.view(op))?).ok_or_else(|| reason!("its maps do more than pick loops"))?;
    let types: Vec<_> = operands.iter().map(|&operand| rw.type_of(operand)).collect();
    let axes = || types.iter().zip(&loops).map(|(ty, loops)| ty.shape().unwrap_or(&[]).iter().zip(loops));
    let range = |wanted| axes().flatten().find(|&(&size, at)| at == wanted && size != DYNAMIC).map(|(&size, _)| size);
    let mut spread = operands;
    for ((operand, ty), axes) in spread.iter_mut().zip(&types).zip(axes()).filter(|((_, ty), _)| ty.is_tensor()) {
        let shape: Vec<_> = axes.map(|(&size, at)| range(at).filter(|_| size == DYNAMIC).unwrap_or(size)).collect();
        *operand = tensor::conform(rw, *operand, &ty.with_shape(&shape))?;
    }
    Ok(spread)
}

fn spread_static_sizes(rw: &mut Rewriter, op: Op) -> Rewritten {
    let view = rw.view(op);
    ensure!(!view.operand_types().any(Type::is_memref), "it works on memrefs");
    ensure!(view.operands().any(|operand| shape_of(operand).contains(&DYNAMIC)), "its sizes are all static");
    let operands = with_sizes_spread(rw, op, view.operand_ids())?;
    if operands == rw.view(op).operand_ids() {
        return Err(nothing_to_learn());
    }
    let results = on_operands(rw, op, operands)?;
    replace_through_casts(rw, op, &results)
}

fn absorb_operand_casts(rw: &mut Rewriter, op: Op) -> Rewritten {
    let view = rw.view(op);
    let uncast =
        |operand: ValueView| operand.defined_by(CAST).and_then(|_| before_cast(operand).ok()).unwrap_or(operand).id;
    let has_cast = view.operands().any(|operand| uncast(operand) != operand.id);
    ensure!(has_cast, "none of its operands comes from a cast that forgets sizes");
    let operands = view.operands().map(uncast).collect();
    let results = on_operands(rw, op, operands)?;
    replace_through_casts(rw, op, &results)
}

fn insert_before_cast(rw: &mut Rewriter, op: Op) -> Rewritten {
    absorb_operand_casts(rw, op)
}
