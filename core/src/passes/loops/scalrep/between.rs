//! Whether anything may write an element, or read it, between two accesses to that element.
//!
//! As in MLIR, any two buffers may be the same memory here unless one is the function's own allocation. Only where an
//! affine access names the very same buffer does the dependence analysis get to tell the elements apart.

use super::layout::{Layout, Stretch};
use crate::diagnostic::{Result, reason};
use crate::dialects::affine::{self, Access, Applied};
use crate::ir::{AffineExpr, Block, Effects, Module, Op, OpView, Value};
use crate::known_faults::{ACCESS_BETWEEN_IS_MISSED, Fault};
use crate::passes::buffers::aliases::{Origins, Provenance};
use crate::passes::loops::dependence::{Counter, Meeting, Sight, Touch, carried};
use crate::passes::loops::effects::affected;
use crate::passes::loops::judged::Verdict;
use cranelift_entity::EntityRef;
use rustc_hash::FxHashMap;
use std::ops::Range;

/// Subscripts in a form that is the same for all equal ones: each value is the dimension with that value's number.
pub fn subscripts(module: &Module, indices: &Applied) -> Vec<AffineExpr> {
    let Applied { results, dims, symbols } = indices.clone().composed(module);
    let [dims, symbols] =
        [dims, symbols].map(|it| Vec::from_iter(it.iter().map(|value| AffineExpr::Dim(value.index()))));
    results.iter().map(|subscript| subscript.substitute(&dims, &symbols).simplified()).collect()
}

fn is_affine(op: OpView) -> bool {
    [affine::FOR, affine::PARALLEL, affine::IF].contains(&op.opcode())
}

/// The nearest block around the op that is no affine op's. MLIR compares only accesses that have the same.
pub fn analysis_scope(op: OpView) -> Option<Block> {
    op.ancestors().take_while(|&outer| is_affine(outer)).last().unwrap_or(op).block()
}

/// Whether the two, or the ops around them that first differ, are in one block.
fn share_a_block(first: OpView, second: OpView) -> bool {
    let [first, second] = [first, second].map(|op| Vec::from_iter(std::iter::once(op).chain(op.ancestors())));
    let apart = first.into_iter().rev().zip(second.into_iter().rev()).find(|(first, second)| first.id != second.id);
    apart.is_none_or(|(first, second)| first.block() == second.block())
}

/// The ops of a function that have one effect, as their numbers in rising order, by the memory that it may reach.
pub struct Between {
    pub layout: Layout,
    effect: Effects,
    all: Vec<usize>,
    by_root: FxHashMap<Value, Vec<usize>>,
    on_arguments: Vec<usize>,
    on_unknown: Vec<usize>,
}

impl Between {
    pub fn within(function: OpView, effect: Effects) -> Self {
        let (module, layout) = (function.module, Layout::of(function));
        let [mut all, mut on_arguments, mut on_unknown] = [const { Vec::new() }; 3];
        let mut by_root = FxHashMap::<_, Vec<_>>::default();
        for (number, &op) in layout.ops.iter().enumerate() {
            for buffer in affected(module.op(op), effect) {
                let origins = buffer.map(|buffer| Origins::of(module.value(buffer)));
                all.push(number);
                match origins.as_ref().map(|origins| origins.provenance) {
                    Some(Provenance::Allocation) => {}
                    Some(Provenance::Argument) => on_arguments.push(number),
                    Some(Provenance::Unknown) | None => on_unknown.push(number),
                }
                origins.iter().flat_map(|it| &it.roots).for_each(|&root| by_root.entry(root).or_default().push(number));
            }
        }
        Self { layout, effect, all, by_root, on_arguments, on_unknown }
    }

    /// Those within the ranges that may have the effect on memory with these origins.
    fn suspects<'s>(&'s self, origins: &'s Origins, ranges: &'s [Range<usize>]) -> impl Iterator<Item = Op> + 's {
        let mut lists = match origins.provenance {
            Provenance::Allocation => vec![&self.on_unknown],
            Provenance::Argument => vec![&self.on_unknown, &self.on_arguments],
            Provenance::Unknown => vec![&self.all],
        };
        let own = origins.roots.iter().filter_map(|root| self.by_root.get(root));
        lists.extend(own.filter(|_| origins.provenance != Provenance::Unknown));
        let within = |list: &'s Vec<usize>, range: &'s Range<usize>| {
            list[list.partition_point(|&it| it < range.start)..].iter().take_while(|&&it| it < range.end)
        };
        let numbers = lists.into_iter().flat_map(move |list| ranges.iter().flat_map(move |range| within(list, range)));
        numbers.map(|&number| self.layout.ops[number])
    }

    /// Whether the element of two accesses is free of the effect from the first to the second. The outer `Err` says what
    /// is beyond the analysis.
    pub fn judge(&self, module: &Module, first: Op, second: Op) -> Result<Verdict> {
        let unrelated = || reason!("the two accesses are in regions apart");
        let stretch = self.layout.stretch(module, first, second).ok_or_else(unrelated)?;
        let target = Target::of(module.op(second), &stretch).ok_or_else(unrelated)?;
        let origins = Origins::of(module.value(target.touch.buffer));
        let verb = if self.effect == Effects::WRITES { "write" } else { "read" };
        let mut fault = None;
        for suspect in self.suspects(&origins, &stretch.ahead).map(|op| module.op(op)) {
            let name = suspect.name();
            let Some(access) = Access::of(suspect) else {
                return Ok(Err(reason!("'{name}' may {verb} the element between two accesses")));
            };
            if access.buffer != target.touch.buffer {
                let how = "through a buffer that may be the same memory";
                return Ok(Err(reason!("'{name}' may {verb} the element between two accesses, {how}")));
            }
            if analysis_scope(suspect) != target.scope || self.may_hit(suspect, &target, Sight::Mlir22)? {
                return Ok(Err(reason!("'{name}' may {verb} the element between two accesses")));
            }
            if fault.is_none() && self.may_hit(suspect, &target, Sight::Whole).unwrap_or(true) {
                fault = Some(&ACCESS_BETWEEN_IS_MISSED);
            }
        }
        Ok(Ok(fault.or_else(|| self.fault_of_circle(&origins, &stretch))))
    }

    /// MLIR 22 takes no account of branches that lead back.
    fn fault_of_circle(&self, origins: &Origins, stretch: &Stretch) -> Option<&'static Fault> {
        // A store that is repeated may have another element each time, of which only the last is overwritten.
        let repeated = stretch.repeated.as_ref()?;
        let is_at_risk = self.effect == Effects::READS || self.suspects(origins, repeated).next().is_some();
        is_at_risk.then_some(&ACCESS_BETWEEN_IS_MISSED)
    }

    /// Whether an affine access to the target's buffer may touch its element before the target does.
    fn may_hit(&self, suspect: OpView, target: &Target, sight: Sight) -> Result<bool> {
        let module = suspect.module;
        let touch = Touch::of(suspect).ok_or_else(|| reason!("an access has no subscripts"))?;
        let pair = [&touch, &target.touch];
        let meet = |across| Meeting::of(pair, across, module, sight)?.map_or(Ok(false), |it| it.is_possible());
        let shared: Vec<_> = suspect.ancestors().filter(|outer| target.around.contains(&outer.id)).collect();
        for &outer in &shared {
            for counter in Counter::all_of(outer) {
                if carried(module, pair, &counter, sight)?.is_some() {
                    return Ok(true);
                }
            }
            let may_repeat = !(is_affine(outer)
                || (outer.is_conditional() && outer.regions().iter().all(|&it| module.blocks(it).len() < 2)));
            if sight == Sight::Whole && may_repeat && meet(Some(outer.id))? {
                return Ok(true);
            }
        }
        // Within one turn of the loops that they share, it must come first, and not in the other arm of an `affine.if`.
        let number = |op| self.layout.numbers(op).map(|numbers| numbers.start);
        let comes_first =
            number(suspect.id) < number(target.touch.op) && share_a_block(suspect, module.op(target.touch.op));
        Ok(comes_first && !target.is_beside(module, &touch) && meet(None)?)
    }
}

/// The second of the two accesses.
struct Target {
    touch: Touch,
    subscripts: Vec<AffineExpr>,
    scope: Option<Block>,
    /// The ops around it that are not around the first.
    around: Vec<Op>,
}

impl Target {
    fn of(op: OpView, stretch: &Stretch) -> Option<Self> {
        let touch = Touch::of(op)?;
        let mut around: Vec<_> = op.ancestors().map(|outer| outer.id).collect();
        around.truncate(around.iter().position(|&outer| outer == stretch.outer).map_or(0, |last| last + 1));
        Some(Self { subscripts: subscripts(op.module, touch.indices()?), touch, scope: analysis_scope(op), around })
    }

    /// Whether, in one turn, some subscript of the other is a fixed distance away. That spares most of the analysis's
    /// work on an unrolled loop.
    fn is_beside(&self, module: &Module, other: &Touch) -> bool {
        let differs = |(own, other): (&AffineExpr, AffineExpr)| matches!(own.plus(&other.times(-1)).simplified(), AffineExpr::Const(distance) if distance != 0);
        other.indices().is_some_and(|indices| self.subscripts.iter().zip(subscripts(module, indices)).any(differs))
    }
}
