//! A region, prepared once for being run many times.

use super::frame::{Slot, slot};
use super::scalar::Operation;
use super::shortcut::Shortcut;
use super::site::changed_buffers;
use crate::diagnostic::Result;
use crate::dialects::{arith, cf};
use crate::ir::{Block, Module, OpView, Region, Value, ValueView};
use rustc_hash::FxHashMap;

/// The plan of one block.
pub struct Plan<'m> {
    pub arguments: &'m [Value],
    /// The last is the terminator.
    pub steps: Box<[Step<'m>]>,
    /// Where in the region each successor is.
    pub successors: Box<[usize]>,
    /// The two integers whose comparison chooses the successor, as at the head of a counted loop.
    pub compared: Option<[Slot; 2]>,
}

pub struct Step<'m> {
    pub op: OpView<'m>,
    /// For a scalar op, how to compute each result.
    pub operations: Result<Vec<Operation<'m>>>,
    pub shortcut: Option<Shortcut<'m>>,
    /// Each operand, and whether this is a tensor's last use, so that the op may take it and change it in place.
    pub operands: Vec<(Value, bool)>,
    /// The tensors and buffers that nothing needs after this op.
    pub dying: Vec<Value>,
    /// The buffers to show after this op, in a run that is watched.
    pub shown: Vec<Value>,
    /// Whether any value is dying or shown.
    pub needs_finishing: bool,
}

pub fn plan(module: &Module, region: Region, is_watched: bool) -> Vec<Plan<'_>> {
    let blocks = module.blocks(region);
    let positions: FxHashMap<_, _> = blocks.iter().zip(0..).collect();
    let plan = |&block: &Block| Plan {
        arguments: module.arguments(block),
        steps: steps(module, block, is_watched).into(),
        successors: module.successors(block).iter().filter_map(|successor| positions.get(successor).copied()).collect(),
        compared: compared(module, block),
    };
    blocks.iter().map(plan).collect()
}

fn compared(module: &Module, block: Block) -> Option<[Slot; 2]> {
    let comparison = module.last_op(block).filter(|op| op.is(cf::COND_BR))?.operand(0).defined_by(arith::CMPI)?;
    Some([0, 1].map(|index| slot(comparison.operand(index).id)))
}

pub fn is_scalar(value: ValueView) -> bool {
    value.ty().shaped().is_none() && value.ty().width().is_some()
}

fn steps(module: &Module, block: Block, is_watched: bool) -> Vec<Step<'_>> {
    let step = |op| Step {
        op,
        operations: Operation::of(op),
        shortcut: Shortcut::of(op),
        operands: op.operands().map(|it| (it.id, false)).collect(),
        dying: Vec::new(),
        needs_finishing: false,
        shown: if is_watched { changed_buffers(op) } else { Vec::new() },
    };
    let mut steps: Vec<_> = module.ops_in(block).map(step).collect();
    let positions: FxHashMap<_, _> = steps.iter().enumerate().map(|(index, step)| (step.op.id, index)).collect();
    let position = |op: OpView| std::iter::once(op).chain(op.ancestors()).find_map(|op| positions.get(&op.id).copied());
    let results = module.ops_in(block).flat_map(OpView::results);
    let values = module.arguments(block).iter().map(|&argument| module.value(argument)).chain(results);
    for value in values.filter(|&value| !is_scalar(value)) {
        // A value that another block uses lives until its function returns.
        let Some(uses) = value.users().map(position).collect::<Option<Vec<_>>>() else { continue };
        let last = uses.iter().copied().max().or_else(|| position(value.defining_op()?)).unwrap_or(0);
        let Some(step) = steps.get_mut(last) else { continue };
        let may_be_taken = !value.ty().is_memref() && uses.iter().filter(|&&at| at == last).count() == 1;
        match step.operands.iter_mut().find(|(operand, _)| may_be_taken && *operand == value.id) {
            Some((_, is_last)) => *is_last = true,
            None => step.dying.push(value.id),
        }
    }
    steps.iter_mut().for_each(|step| step.needs_finishing = !(step.dying.is_empty() && step.shown.is_empty()));
    steps
}
