//! Who owns the buffers that an op gives.

use super::ledger::{Ledger, buffers_among};
use super::signatures::{is_told_ownership, with_blank_result_attrs};
use crate::diagnostic::{Result, ensure, reason};
use crate::dialects::{bufferization, cf, memref};
use crate::ir::{Attr, Block, Control, Op, OpView, SEGMENT_SIZES, Type, Value};
use crate::passes::buffers::aliases::{frees, is_allocated};
use crate::passes::build::arith;
use crate::passes::build::ownership::truth;
use crate::rewrite::{Rewriter, Rule};

pub const TRACK_OWNERSHIP: Rule = Rule::step(
    "track_ownership",
    "Finds the condition on which a block owns each buffer that an op gives. A loop or conditional gives it as a result.",
);

/// Marks an allocation or a deallocation that the program sees to by itself.
const MANUAL: &str = "bufferization.manual_deallocation";

pub fn ensure_understood(op: OpView) -> Result {
    if op.is(bufferization::DEALLOC) || (frees(op) && op.attr(MANUAL).is_none()) {
        let reason = reason!("it frees a buffer, and the pass must be the only one to do that");
        return Err(match op.opcode() {
            memref::REALLOC => reason.run_first("expand-realloc{emit-deallocs=false}"),
            memref::DEALLOC => reason.help(format!("erase it, or give it and its allocation the attribute {MANUAL}")),
            _ => reason,
        });
    }
    ensure!(op.kind().spec().is_some(), "it is not known whether it allocates or frees memory");
    if op.runs_on_threads() {
        let reason = reason!("it is not known which thread owns a buffer");
        return Err(reason.help("free buffers before convert-scf-to-openmp"));
    }
    let reduces_buffer = op.is_parallel_loop() && op.result_types().any(Type::is_memref);
    ensure!(!reduces_buffer, "it reduces buffers, and cannot tell who owns the result");
    let is_told = matches!(op.control(), Some(Control::Regions(_) | Control::Function));
    ensure!(
        is_told || op.region_arguments().into_iter().all(|argument| !op.module.type_of(argument).is_memref()),
        "its region gets a buffer, and cannot be told whether it owns that"
    );
    Ok(())
}

pub fn track(rw: &mut Rewriter, ledger: &mut Ledger, op: Op, block: Block) -> Result {
    rw.working_on(op, &TRACK_OWNERSHIP, |rw| {
        let view = rw.view(op);
        let results = buffers_among(rw, &view.result_ids());
        match view.control() {
            Some(Control::Regions(_)) => {
                // The regions only borrow what they start from.
                let (operands, borrowed) = (view.operand_ids(), view.forwarded());
                let borrowed = buffers_among(rw, operands.get(borrowed).unwrap_or_default()).len();
                let never = at_start(rw, block, false);
                return give_conditions(rw, ledger, op, block, &[operands, vec![never; borrowed]].concat());
            }
            Some(Control::Call) if is_told_ownership(rw, view) => {
                return give_conditions(rw, ledger, op, block, &view.operand_ids());
            }
            Some(Control::Call) => {
                let always = truth(rw, true);
                results.iter().for_each(|&result| ledger.own(result, block, always));
            }
            _ => {
                if frees(view) {
                    assert_not_owned(rw, ledger, view.operand(0).id, block);
                }
                results.into_iter().for_each(|result| track_result(rw, ledger, op, result, block));
            }
        }
        Ok(())
    })
}

fn at_start(rw: &mut Rewriter, block: Block, value: bool) -> Value {
    rw.at(rw.point_at_start(block), |rw| truth(rw, value))
}

fn track_result(rw: &mut Rewriter, ledger: &mut Ledger, op: Op, result: Value, block: Block) {
    if is_allocated(rw.value(result)) {
        let is_ours = !rw.view(op).is(memref::ALLOCA) && rw.view(op).attr(MANUAL).is_none();
        ledger.set(result, block, at_start(rw, block, is_ours));
        if is_ours {
            ledger.list(result, block);
        }
        return;
    }
    for source in buffers_among(rw, &rw.view(op).operand_ids()) {
        ledger.inherit(rw, result, source, block);
    }
    if !ledger.knows(result, block) {
        ledger.set(result, block, truth(rw, false));
    }
}

/// Stops a program that frees by hand what the block will free too.
fn assert_not_owned(rw: &mut Rewriter, ledger: &Ledger, buffer: Value, block: Block) {
    if let Some(is_owned) = ledger.condition(buffer, block) {
        let yes = truth(rw, true);
        let is_not_owned = arith::apply(rw, arith::XORI, &[is_owned, yes]);
        // The words are part of the IR, and so are MLIR's.
        let message = Attr::string("expected that the block does not have ownership");
        rw.op(cf::ASSERT).operands(&[is_not_owned]).attr("msg", message).build();
    }
}

/// Gives the op these operands, and a result of `i1` for each buffer among its results.
fn give_conditions(rw: &mut Rewriter, ledger: &mut Ledger, op: Op, block: Block, operands: &[Value]) -> Result {
    let view = rw.view(op);
    let (old, added) = (view.result_ids(), view.result_types().filter(|ty| ty.is_memref()).count());
    if added == 0 {
        if operands.len() > view.operands().len() {
            rw.set_operands(op, operands);
        }
        return Ok(());
    }
    let types: Vec<_> = view.result_types().cloned().chain(vec![Type::I1; added]).collect();
    let (opcode, mut attrs, regions) = (view.opcode(), with_blank_result_attrs(view, added), view.regions().to_vec());
    if let Some([others @ .., last]) = view.attr(SEGMENT_SIZES).and_then(Attr::as_ints) {
        let further = operands.len().saturating_sub(view.operands().len()) as i64;
        attrs.set(SEGMENT_SIZES, Attr::i32s(&[others, &[last + further]].concat()));
    }
    let regions: Vec<_> = regions.into_iter().map(|region| rw.move_region(region)).collect();
    let new = rw.op(opcode).operands(operands).results(&types).attrs(&attrs);
    let new = regions.into_iter().fold(new, |new, region| new.region(region)).values();
    let (results, conditions) = new.split_at(old.len());
    old.into_iter().zip(results).for_each(|(old, &new)| ledger.rename(old, new));
    for (result, &condition) in buffers_among(rw, results).into_iter().zip(conditions) {
        ledger.own(result, block, condition);
    }
    rw.replace(op, results)
}
