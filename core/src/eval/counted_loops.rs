//! Finds loops within each other that only count: as ops of scf, affine or OpenMP, or as the branches that
//! `convert-scf-to-cf` makes, however far those are on their way to the LLVM dialect.
//!
//! Their counters are signed and have 64 bits, and they carry no other value. Only the innermost body has effects, so
//! running every body in turn, once for each point, does what the loops do.

use super::meaning::{computed_by, is_relabelling, unlabelled};
use super::promises::has_no_unsigned_wrap;
use crate::dialects::affine::{self, Applied, Loop, Parallel};
use crate::dialects::{arith, cf, llvm, memref, omp, scf};
use crate::ir::{Block, Module, Op, OpView, Opcode, Traits, Value};

/// The deepest nest that is looked for. The loops around a deeper one run a turn at a time.
const MOST_LOOPS: usize = 16;

pub struct CountedLoop {
    pub counter: Value,
    /// The start is the greatest result of the first, and the end the least of the second. The third is the step.
    /// The outermost loop of branches starts at what its counter holds.
    pub bounds: [Applied; 3],
    /// The block that tests the counter of a loop of branches. It may also give the counter another type.
    pub head: Option<Block>,
    /// `None` where the same op has further counters.
    pub body: Option<Block>,
    pub is_parallel: bool,
}

pub struct CountedLoops {
    /// From the outermost in.
    pub loops: Vec<CountedLoop>,
    /// All that define values within the loops.
    pub blocks: Vec<Block>,
}

/// Whether an op of a body does the work of a point, and not that of looping.
pub fn is_work(op: OpView) -> bool {
    !op.has(Traits::TERMINATOR) && !is_structured_loop(op)
}

fn is_structured_loop(op: OpView) -> bool {
    matches!(op.opcode(), scf::FOR | affine::FOR | scf::PARALLEL | affine::PARALLEL | omp::PARALLEL)
}

/// The op with the counters, and the bounds of each, if the op is such a loop.
fn bounds_of(op: OpView) -> Option<(OpView, Vec<[Applied; 3]>)> {
    let of_values = |ranges: Vec<[Value; 3]>| ranges.into_iter().map(|range| range.map(Applied::symbol)).collect();
    let is_signed_64 = |op: OpView| op.operand(0).ty().width() == Some(64) && !op.flag("unsignedCmp");
    match op.opcode() {
        _ if op.results().len() > 0 => None,
        scf::FOR if is_signed_64(op) => Some((op, of_values(vec![op.operand_ids().try_into().ok()?]))),
        affine::FOR => Loop::of(op).map(|it| (op, vec![[it.lower, it.upper, Applied::number(it.step)]])),
        scf::PARALLEL => Some((op, of_values(scf::parallel_ranges(op)))),
        affine::PARALLEL => {
            let Parallel { lower, upper, steps, .. } = Parallel::of(op)?;
            let ranges = lower.each().into_iter().zip(upper.each()).zip(steps);
            Some((op, ranges.map(|((lower, upper), step)| [lower, upper, Applied::number(step)]).collect()))
        }
        omp::PARALLEL => {
            let nest = only_child(only_child(op, omp::WSLOOP)?, omp::LOOP_NEST)?;
            let is_plain = is_signed_64(nest) && !nest.flag("loop_inclusive");
            (is_plain && op.module.blocks(nest.regions()[0]).len() == 1).then(|| (nest, of_values(omp::ranges(nest))))
        }
        _ => None,
    }
}

/// The op within this one, if it is of that kind and only a terminator follows it.
fn only_child(op: OpView, opcode: Opcode) -> Option<OpView> {
    let mut children = op.children();
    let first = children.next().filter(|first| first.is(opcode) && first.results().len() == 0)?;
    children.all(|rest| rest.has(Traits::TERMINATOR) && rest.successors().is_empty()).then_some(first)
}

fn has_no_effects(module: &Module, body: Block) -> bool {
    module.ops_in(body).filter(|&op| is_work(op)).all(OpView::is_pure)
}

impl CountedLoops {
    pub fn at_for(mut op: OpView) -> Option<Self> {
        let (module, mut nest) = (op.module, Self { loops: Vec::new(), blocks: Vec::new() });
        loop {
            let (counting, ranges) = bounds_of(op)?;
            let body = only_child(counting, memref::ALLOCA_SCOPE).unwrap_or(counting).entry(0)?;
            let is_parallel = op.is_parallel_loop() || op.is(omp::PARALLEL);
            let level = |(&counter, bounds)| CountedLoop { counter, bounds, is_parallel, head: None, body: None };
            nest.loops.extend(module.arguments(counting.entry(0)?).iter().zip(ranges).map(level));
            nest.loops.last_mut().filter(|last| last.body.is_none())?.body = Some(body);
            nest.blocks.extend([counting.entry(0)?, body]);
            match module.ops_in(body).find(|inner| !inner.regions().is_empty()) {
                _ if nest.loops.len() > MOST_LOOPS => return None,
                None => return Some(nest),
                Some(inner) if inner.next()?.has(Traits::TERMINATOR) && has_no_effects(module, body) => op = inner,
                Some(_) => return None,
            }
        }
    }

    /// The nest whose outermost loop has this head.
    ///
    /// ```text
    /// ^head(%i):  cf.cond_br (%i < %end), ^body, ^exit
    /// ^body:      ...  cf.br ^head(%i + %step)      or      ...  cf.br ^inner(%start)
    /// ^inner's exit:   cf.br ^head(%i + %step)
    /// ```
    pub fn at_head(module: &Module, head: Block) -> Option<Self> {
        let mut nest = Self { loops: Vec::new(), blocks: Vec::new() };
        nest.add_branches(module, head, *module.arguments(head).first()?, 1)?;
        nest.loops.reverse();
        Some(nest)
    }

    /// Adds the loop at `head` after those within it, and gives its exit.
    fn add_branches(&mut self, module: &Module, head: Block, start: Value, depth: usize) -> Option<Block> {
        let (&[counter], branch) = (module.arguments(head), module.last_op(head)?) else { return None };
        let (&[body, exit], test) = (branch.successors(), computed_by(branch.operand(0), arith::CMPI)?) else {
            return None;
        };
        let counts = matches!(branch.opcode(), cf::COND_BR | llvm::COND_BR)
            && branch.operands().len() == 1
            && has_only(module, head, test.id)
            && test.case("predicate").is_ok_and(|predicate| predicate == "slt")
            && unlabelled(test.operand(0)).id == counter
            && module.type_of(counter).width() == Some(64);
        let (mut target, mut passed) = jump(module, body).filter(|_| counts && depth <= MOST_LOOPS)?;
        if target != head {
            let latch = self.add_branches(module, target, passed, depth + 1)?;
            let only_steps = has_only(module, latch, module.value(jump(module, latch)?.1).defining_op()?.id);
            (target, passed) = jump(module, latch).filter(|_| only_steps && has_no_effects(module, body))?;
            self.blocks.push(latch);
        }
        let next =
            computed_by(module.value(passed), arith::ADDI).filter(|next| unlabelled(next.operand(0)).id == counter)?;
        // Only the plain evaluator finds a counter that passes from -1 to 0.
        (!has_no_unsigned_wrap(next)).then_some(())?;
        self.blocks.extend([head, body]);
        let [end, step] = [test, next].map(|op| unlabelled(op.operand(1)).id);
        self.loops.push(CountedLoop {
            counter,
            bounds: [start, end, step].map(Applied::symbol),
            head: Some(head),
            body: Some(body),
            is_parallel: false,
        });
        (target == head && module.ops_in(body).all(|op| op.regions().is_empty())).then_some(exit)
    }
}

/// Whether a block has that op, and besides its terminator only ops that give a value another type.
fn has_only(module: &Module, block: Block, only: Op) -> bool {
    module.ops_in(block).filter(|&op| !op.has(Traits::TERMINATOR) && !is_relabelling(op)).map(|op| op.id).eq([only])
}

/// Where a block always goes, and the one value that it passes.
fn jump(module: &Module, block: Block) -> Option<(Block, Value)> {
    let branch =
        module.last_op(block).filter(|op| matches!(op.opcode(), cf::BR | llvm::BR) && op.operands().len() == 1)?;
    Some((*branch.successors().first()?, unlabelled(branch.operand(0)).id))
}
