//! Finds loops within each other that only count: as `scf.for` or `affine.for`, or as the branches that `convert-scf-to-cf` makes,
//! however far those are on their way to the LLVM dialect.
//!
//! Their counters are signed and have 64 bits, and they carry no other value. Only the innermost body has effects, so
//! running every body in turn, once for each point, does what the loops do.

use super::meaning::{computed_by, is_relabelling, unlabelled};
use crate::dialects::affine::{self, Applied, Loop};
use crate::dialects::{arith, cf, llvm, scf};
use crate::ir::{Block, Module, Op, OpView, Traits, Value};

/// The deepest nest that is looked for. The loops around a deeper one run a turn at a time.
const MOST_LOOPS: usize = 16;

pub struct CountedLoop {
    pub counter: Value,
    /// The start is the greatest result of the first, and the end the least of the second. The third is the step.
    /// The outermost loop of branches starts at what its counter holds.
    pub bounds: [Applied; 3],
    /// The block that tests the counter of a loop of branches. It may also give the counter another type.
    pub head: Option<Block>,
    pub body: Block,
}

pub struct CountedLoops {
    /// From the outermost in.
    pub loops: Vec<CountedLoop>,
    /// All that define values within the loops.
    pub blocks: Vec<Block>,
}

/// Whether an op of a body does the work of a point, and not that of looping.
pub fn is_work(op: OpView) -> bool {
    !op.has(Traits::TERMINATOR) && !is_for(op)
}

fn is_for(op: OpView) -> bool {
    op.is(scf::FOR) || op.is(affine::FOR)
}

fn bounds_of(op: OpView) -> Option<[Applied; 3]> {
    if let Some(Loop { lower, upper, step, inits, .. }) = Loop::of(op) {
        return inits.is_empty().then(|| [lower, upper, Applied::number(step)]);
    }
    let bounds: [Value; 3] = op.operand_ids().try_into().ok()?;
    (op.operand(0).ty().width() == Some(64) && !op.flag("unsignedCmp")).then(|| bounds.map(Applied::symbol))
}

fn has_no_effects(module: &Module, body: Block) -> bool {
    module.ops_in(body).filter(|&op| is_work(op)).all(OpView::is_pure)
}

impl CountedLoops {
    pub fn at_for(mut op: OpView) -> Option<Self> {
        let (module, mut loops) = (op.module, Vec::new());
        while is_for(op) && loops.len() < MOST_LOOPS {
            let (body, bounds) = (op.entry(0)?, bounds_of(op)?);
            loops.push(CountedLoop { counter: *module.arguments(body).first()?, bounds, head: None, body });
            match module.ops_in(body).find(|inner| !inner.regions().is_empty()) {
                None => return Some(Self { blocks: loops.iter().map(|it| it.body).collect(), loops }),
                Some(inner) if inner.next()?.has(Traits::TERMINATOR) && has_no_effects(module, body) => op = inner,
                Some(_) => return None,
            }
        }
        None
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
        self.blocks.extend([head, body]);
        let [end, step] = [test, next].map(|op| unlabelled(op.operand(1)).id);
        self.loops.push(CountedLoop {
            counter,
            bounds: [start, end, step].map(Applied::symbol),
            head: Some(head),
            body,
        });
        (target == head && module.ops_in(body).all(|op| op.regions().is_empty())).then_some(exit)
    }
}

/// Whether a block has that op, and besides its terminator only ops that give a value another type.
fn has_only(module: &Module, block: Block, only: Op) -> bool {
    module.ops_in(block).filter(|&op| is_work(op) && !is_relabelling(op)).map(|op| op.id).eq([only])
}

/// Where a block always goes, and the one value that it passes.
fn jump(module: &Module, block: Block) -> Option<(Block, Value)> {
    let branch =
        module.last_op(block).filter(|op| matches!(op.opcode(), cf::BR | llvm::BR) && op.operands().len() == 1)?;
    Some((*branch.successors().first()?, unlabelled(branch.operand(0)).id))
}
