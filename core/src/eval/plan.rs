//! A region, read once for being run many times: what each op does, and when each tensor and buffer is let go.

use super::constants::scalar_constant;
use super::counted_loops::CountedLoops;
use super::layout::{Displacement, chosen_leaves};
use super::leaning::Leaning;
use super::meaning::{computed_by, unlabelled};
use super::observer::Observer;
use super::scalar_ops::{Operation, three};
use super::site::changed_buffers;
use super::word::Word;
use crate::diagnostic::{Reason, Result, refuse};
use crate::dialects::{affine, arith, llvm, memref};
use crate::ir::{AffineMap, Attr, Block, Module, OpView, Region, Type, Value, ValueView};
use rustc_hash::FxHashMap;
use std::ops::Range;

/// The plan of one block.
pub struct Plan<'m> {
    pub block: Block,
    pub arguments: &'m [Value],
    /// The last is the terminator.
    pub steps: Box<[Step<'m>]>,
    pub successors: Box<[Successor]>,
    /// The two integers whose comparison chooses the successor, as at the head of a counted loop.
    pub compared: Option<[Value; 2]>,
    /// The loops of which this block is the outermost head.
    pub loops: Option<CountedLoops>,
}

pub struct Successor {
    /// Where in the region the block is.
    pub position: usize,
    /// The operands of the terminator that it gets.
    pub passed: Range<usize>,
}

pub struct Step<'m> {
    pub op: OpView<'m>,
    pub action: Action<'m>,
    /// Each operand, and whether this is a tensor's last use, so that the op may take it and change it in place.
    pub operands: Vec<(Value, bool)>,
    /// The tensors and buffers that nothing needs after this op.
    pub dying: Vec<Value>,
    /// The buffers to show after this op, in a run that is watched.
    pub shown: Vec<Value>,
}

pub enum Action<'m> {
    Scalar(ScalarAction<'m>),
    /// A scalar op on tensors or vectors, or with several results: how to compute each.
    Elementwise(Vec<Operation<'m>>),
    Loops(CountedLoops),
    Refuse(Reason),
    Other,
}

/// The ops that loops are made of, each with its result if it has one.
pub enum ScalarAction<'m> {
    Constant(u64, Value),
    Compute(Operation<'m>, [Value; 3], Value),
    Apply(&'m AffineMap, Value),
    /// The operands after the buffer are the indices, or those of the map that gives them.
    Load(Option<&'m AffineMap>, Value),
    Store(Option<&'m AffineMap>),
    /// Takes that leaf of an array or a struct.
    Extract(usize, Value),
    Advance(Displacement, Value),
    Read(&'m Type, Word, Value),
    Write(&'m Type, Word),
}

pub fn plan<'m>(module: &'m Module, region: Region, observer: &dyn Observer) -> Vec<Plan<'m>> {
    let blocks = module.blocks(region);
    let positions: FxHashMap<_, _> = blocks.iter().zip(0..).collect();
    let successors = |branch: OpView| {
        let successor = |(index, block)| {
            Some(Successor { position: *positions.get(block)?, passed: branch.successor_slot(index)?.1 })
        };
        branch.successors().iter().enumerate().filter_map(successor).collect()
    };
    let plan = |&block: &Block| Plan {
        block,
        arguments: module.arguments(block),
        steps: steps(module, block, observer).into(),
        successors: module.last_op(block).map_or_else(Box::default, successors),
        compared: compared(module, block),
        loops: CountedLoops::at_head(module, block),
    };
    blocks.iter().map(plan).collect()
}

fn compared(module: &Module, block: Block) -> Option<[Value; 2]> {
    let comparison =
        computed_by(module.last_op(block).filter(|op| op.successors().len() == 2)?.operand(0), arith::CMPI)?;
    Some([0, 1].map(|index| unlabelled(comparison.operand(index)).id))
}

pub fn is_scalar(value: ValueView) -> bool {
    value.ty().width().is_some() || llvm::is_pointer(value.ty())
}

fn action(op: OpView, leaning: Option<Leaning>) -> Result<Action> {
    let (result, mut operations) = (op.result(0), Operation::leaning(op, leaning)?);
    let is_on_scalars = operations.len() == 1 && op.operands().chain([result]).all(is_scalar);
    Ok(Action::Scalar(match op.opcode() {
        memref::LOAD => ScalarAction::Load(None, result.id),
        memref::STORE => ScalarAction::Store(None),
        affine::LOAD => ScalarAction::Load(Some(op.read("map", Attr::as_map)?), result.id),
        affine::STORE => ScalarAction::Store(Some(op.read("map", Attr::as_map)?)),
        llvm::EXTRACTVALUE if is_scalar(result) => ScalarAction::Extract(chosen_leaves(op)?.start, result.id),
        llvm::GETELEMENTPTR => ScalarAction::Advance(Displacement::of(op)?, result.id),
        llvm::LOAD if is_scalar(result) => ScalarAction::Read(result.ty(), Word::of(result.ty())?, result.id),
        llvm::STORE if is_scalar(op.operand(0)) => {
            ScalarAction::Write(op.operand(0).ty(), Word::of(op.operand(0).ty())?)
        }
        llvm::UNREACHABLE => refuse!("the program has reached it"),
        affine::APPLY => ScalarAction::Apply(op.read("map", Attr::as_map)?, result.id),
        _ if let Some(bits) = scalar_constant(result) => ScalarAction::Constant(bits, result.id),
        _ if is_on_scalars && let Some(operands) = three(&op.operand_ids()) => {
            ScalarAction::Compute(operations.remove(0), operands.map(|&operand| operand), result.id)
        }
        _ if !operations.is_empty() => return Ok(Action::Elementwise(operations)),
        _ => return Ok(CountedLoops::at_for(op).map_or(Action::Other, Action::Loops)),
    }))
}

fn steps<'m>(module: &'m Module, block: Block, observer: &dyn Observer) -> Vec<Step<'m>> {
    let step = |op| Step {
        op,
        action: action(op, observer.leaning()).unwrap_or_else(Action::Refuse),
        operands: op.operands().map(|it| (it.id, false)).collect(),
        dying: Vec::new(),
        shown: if observer.is_watching() { changed_buffers(op) } else { Vec::new() },
    };
    let mut steps: Vec<_> = module.ops_in(block).map(step).collect();
    let positions: FxHashMap<_, _> = steps.iter().enumerate().map(|(index, step)| (step.op.id, index)).collect();
    let position = |op: OpView| std::iter::once(op).chain(op.ancestors()).find_map(|op| positions.get(&op.id).copied());
    let results = module.ops_in(block).flat_map(OpView::results);
    let values = module.arguments(block).iter().map(|&argument| module.value(argument)).chain(results);
    let values: Vec<_> = values.filter(|&value| !is_scalar(value)).collect();
    // A value without an entry lives until its function returns, since another block needs it.
    let mut last_needed = FxHashMap::default();
    for value in values.into_iter().rev() {
        let Some(mut uses) = value.users().map(position).collect::<Option<Vec<_>>>() else { continue };
        if value.ty().is_memref() {
            // A buffer is shown when it is let go, so it waits for what may be written through its views.
            let views = uses.iter().flat_map(|&at| steps[at].op.results()).filter(|view| view.ty().is_memref());
            let ends = views.map(|view| last_needed.get(&view.id).copied()).collect::<Option<Vec<_>>>();
            let Some(ends) = ends else { continue };
            uses.extend(ends);
        }
        let last = uses.iter().copied().max().or_else(|| position(value.defining_op()?)).unwrap_or(0);
        last_needed.insert(value.id, last);
        let Some(step) = steps.get_mut(last) else { continue };
        let may_be_taken = !value.ty().is_memref() && uses.iter().filter(|&&at| at == last).count() == 1;
        match step.operands.iter_mut().find(|(operand, _)| may_be_taken && *operand == value.id) {
            Some((_, is_last)) => *is_last = true,
            None => step.dying.push(value.id),
        }
    }
    steps
}
