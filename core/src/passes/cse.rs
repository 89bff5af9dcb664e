//! `cse`: computes nothing twice.

use super::{Pass, Scope};
use crate::diagnostic::Result;
use crate::ir::{Attrs, Block, Dominance, Op, OpKind, OpView, Region, Traits, Type, Value};
use crate::rewrite::{Rewriter, Rules};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use smallvec::SmallVec;

pub static PASS: Pass = Pass {
    name: "cse",
    title: "CSE",
    doc: "Replaces each op by an equal one that always runs before it, and erases the ops that were unused.",
    scope: Scope::Any,
    options: &[],
    lowers: false,
    rules: &[],
    run,
};

fn run(rw: &mut Rewriter, root: Op, _: &Rules) -> Result {
    let mut walk = Walk { rw, writes: 0, seen: FxHashSet::default(), doomed: Vec::new() };
    walk.regions_of(root, &mut Known::default())?;
    for (op, equal) in walk.doomed {
        match equal.map(|equal| rw.view(equal).result_ids()) {
            Some(values) => rw.working_on(op, MERGE, |rw| rw.replace(op, &values))?,
            None => rw.erase_unused(op),
        }
    }
    Ok(())
}

const MERGE: &str = "merge_equal_ops";

/// The ops that dominate the present one, in the order met. A read counts only in its block, until the next write.
type Known = IndexMap<(Computation, Option<(Block, usize)>), Op, FxBuildHasher>;

struct Walk<'a> {
    rw: &'a mut Rewriter,
    /// How many ops that may write to memory have been met.
    writes: usize,
    /// The ops that were ever known.
    seen: FxHashSet<Op>,
    /// Each with the op that stands for it. As in MLIR they stay until the end, so what only they use stays too.
    doomed: Vec<(Op, Option<Op>)>,
}

impl Walk<'_> {
    fn regions_of(&mut self, op: Op, known: &mut Known) -> Result {
        let view = self.rw.view(op);
        let known =
            if view.has(Traits::ISOLATED) || view.kind().spec().is_none() { &mut Known::default() } else { known };
        view.regions().to_vec().into_iter().try_for_each(|region| self.region(region, known))
    }

    fn region(&mut self, region: Region, known: &mut Known) -> Result {
        let (blocks, mut below) = (self.rw.module().blocks(region), FxHashMap::<_, Vec<_>>::default());
        if blocks.len() > 1 {
            let dominance = Dominance::of(self.rw.module(), region);
            dominance.tree_edges().for_each(|(upper, lower)| below.entry(upper).or_default().push(lower));
        }
        let outside = known.len();
        let mut stack: Vec<_> = blocks.first().map(|&entry| (entry, outside)).into_iter().collect();
        while let Some((block, dominating)) = stack.pop() {
            known.truncate(dominating);
            for op in self.rw.module().ops_in(block).map(|op| op.id).collect::<Vec<_>>() {
                self.op(op, block, known)?;
            }
            stack.extend(below.remove(&block).into_iter().flatten().map(|lower| (lower, known.len())));
        }
        known.truncate(outside);
        Ok(())
    }

    fn op(&mut self, op: Op, block: Block, known: &mut Known) -> Result {
        if self.rw.view(op).is_dead() {
            self.doomed.push((op, None));
            return Ok(());
        }
        self.regions_of(op, known)?;
        let view = self.rw.view(op);
        self.writes += usize::from(!view.is_removable() && !view.is("memref.dealloc"));
        let branches = view.regions().iter().any(|&region| view.module.blocks(region).len() > 1);
        if view.has(Traits::TERMINATOR) || branches || !(view.is_pure() || view.has(Traits::READS)) {
            return Ok(());
        }
        let memory = view.has(Traits::READS).then_some((block, self.writes));
        let equal = *known.entry((Computation::of(view), memory)).or_insert(op);
        if equal == op {
            self.seen.insert(op);
            return Ok(());
        }
        let pairs: Vec<_> = view.result_ids().into_iter().zip(self.rw.view(equal).result_ids()).collect();
        // Where a use may stand above its definition, a user that is already known keeps its operands.
        let redirect = |rw: &mut Rewriter| {
            pairs.iter().for_each(|&(old, new)| rw.replace_uses_where(old, new, |user| !self.seen.contains(&user.id)));
            Ok(rw.view(op).results().all(|result| !result.is_used()))
        };
        if self.rw.working_on(op, MERGE, redirect)? {
            self.doomed.push((op, Some(equal)));
        }
        Ok(())
    }
}

/// What an op computes, with all that is within it: equal for two ops if either can stand for the other.
#[derive(PartialEq, Eq, Hash)]
struct Computation(Vec<Part>);

#[derive(PartialEq, Eq, Hash)]
enum Part {
    Op(OpKind, Attrs),
    Operand(Operand),
    /// Of a result, or of an argument of the block just begun.
    Type(Type),
    Successor(Option<usize>),
    Block,
    EndOfRegion,
}

#[derive(PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Operand {
    Outer(Value),
    /// A value from within the op, by the order of definition.
    Inner(usize),
}

impl Computation {
    fn of(op: OpView) -> Self {
        let mut parts = Self(Vec::with_capacity(2 + op.operands().len()));
        parts.describe(op, &Numbering::within(op));
        parts
    }

    fn describe(&mut self, op: OpView, inner: &Numbering) {
        let operand = |id| inner.values.get(&id).map_or(Operand::Outer(id), |&number| Operand::Inner(number));
        let mut operands: SmallVec<[_; 6]> = op.operands().map(|value| operand(value.id)).collect();
        // Within a region, MLIR minds the order even so.
        if op.has(Traits::COMMUTATIVE) && self.0.is_empty() {
            operands.sort();
        }
        self.0.push(Part::Op(op.kind().clone(), op.attrs().clone()));
        self.0.extend(operands.into_iter().map(Part::Operand));
        self.0.extend(op.result_types().cloned().map(Part::Type));
        self.0.extend(op.successors().iter().map(|block| Part::Successor(inner.blocks.get(block).copied())));
        for &region in op.regions() {
            for &block in op.module.blocks(region) {
                self.0.push(Part::Block);
                self.0.extend(op.module.argument_types(block).cloned().map(Part::Type));
                op.module.ops_in(block).for_each(|child| self.describe(child, inner));
            }
            self.0.push(Part::EndOfRegion);
        }
    }
}

#[derive(Default)]
struct Numbering {
    values: FxHashMap<Value, usize>,
    blocks: FxHashMap<Block, usize>,
}

impl Numbering {
    fn within(op: OpView) -> Self {
        if op.regions().is_empty() {
            return Self::default();
        }
        let module = op.module;
        let regions = module.preorder(op.id).into_iter().flat_map(|op| module.op(op).regions());
        let blocks: Vec<_> = regions.flat_map(|&region| module.blocks(region)).copied().collect();
        let values = blocks.iter().flat_map(|&block| {
            module
                .arguments(block)
                .iter()
                .copied()
                .chain(module.ops_in(block).flat_map(OpView::results).map(|it| it.id))
        });
        Self { values: values.zip(0..).collect(), blocks: blocks.iter().copied().zip(0..).collect() }
    }
}
