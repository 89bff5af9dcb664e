//! Finds loops within each other that only count: as `scf.for`, or as the branches that `convert-scf-to-cf` makes.
//!
//! Their counters are signed and have 64 bits, and they carry no other value. Only the innermost body has effects, so
//! running every body in turn, once for each point, does what the loops do.

use crate::dialects::{arith, cf, scf};
use crate::ir::{Block, Module, OpView, Traits, Value};

/// The deepest nest that is looked for. The loops around a deeper one run a turn at a time.
const MOST_LOOPS: usize = 16;

pub struct CountedLoop {
    pub counter: Value,
    /// The start, the end and the step. The outermost loop of branches starts at what its counter holds.
    pub bounds: [Value; 3],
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
    !op.has(Traits::TERMINATOR) && !op.is(scf::FOR)
}

fn has_no_effects(module: &Module, body: Block) -> bool {
    module.ops_in(body).filter(|&op| is_work(op)).all(OpView::is_pure)
}

impl CountedLoops {
    pub fn at_for(mut op: OpView) -> Option<Self> {
        let (module, mut loops) = (op.module, Vec::new());
        while op.is(scf::FOR) && loops.len() < MOST_LOOPS {
            let (body, bounds) = (op.entry(0)?, op.operand_ids().try_into().ok()?);
            if op.operand(0).ty().width() != Some(64) || op.flag("unsignedCmp") {
                return None;
            }
            loops.push(CountedLoop { counter: *module.arguments(body).first()?, bounds, body });
            match module.ops_in(body).find(|inner| !inner.regions().is_empty()) {
                None => return Some(Self { blocks: loops.iter().map(|it| it.body).collect(), loops }),
                Some(inner) if inner.next()?.is(scf::YIELD) && has_no_effects(module, body) => op = inner,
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
        let (&[body, exit], test) = (branch.successors(), branch.operand(0).defined_by(arith::CMPI)?) else {
            return None;
        };
        let counts = branch.is(cf::COND_BR)
            && branch.operands().len() == 1
            && branch.previous().is_some_and(|previous| previous.id == test.id && previous.previous().is_none())
            && test.case("predicate").is_ok_and(|predicate| predicate == "slt")
            && test.operand(0).id == counter
            && module.type_of(counter).width() == Some(64);
        let (mut target, mut passed) = jump(module, body).filter(|_| counts && depth <= MOST_LOOPS)?;
        if target != head {
            let latch = self.add_branches(module, target, passed, depth + 1)?;
            let only_steps =
                module.ops_in(latch).count() == 2 && module.value(jump(module, latch)?.1).block() == Some(latch);
            (target, passed) = jump(module, latch).filter(|_| only_steps && has_no_effects(module, body))?;
            self.blocks.push(latch);
        }
        let next = module.value(passed).defined_by(arith::ADDI).filter(|next| next.operand(0).id == counter)?;
        self.blocks.extend([head, body]);
        self.loops.push(CountedLoop { counter, bounds: [start, test.operand(1).id, next.operand(1).id], body });
        (target == head && module.ops_in(body).all(|op| op.regions().is_empty())).then_some(exit)
    }
}

/// Where a block always goes, and the one value that it passes.
fn jump(module: &Module, block: Block) -> Option<(Block, Value)> {
    let branch = module.last_op(block).filter(|op| op.is(cf::BR) && op.operands().len() == 1)?;
    Some((*branch.successors().first()?, branch.operand(0).id))
}
