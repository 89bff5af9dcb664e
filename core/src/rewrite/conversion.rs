//! The conversion driver: visits each op once, top down, and rewrites those that the pass does not allow to stay.

use super::deferred::Deferred;
use super::fold::{FOLD, Folding};
use super::{Rewriter, Rules};
use crate::diagnostic::{Reason, Result, ensure, reason};
use crate::ir::{Dominance, Op, OpView};
use crate::limits;
use std::borrow::Cow;

#[derive(Clone, Copy, PartialEq)]
pub enum Legality {
    /// It stays, untouched.
    Legal,
    /// It is folded or rewritten if it can be, and otherwise stays.
    Tolerated,
    /// If it can be neither folded nor rewritten, the pass fails.
    Illegal,
}

/// An illegal op that is left, and the reason of the last rule that declined it, if it has any rule.
pub struct Stuck {
    pub op: Op,
    pub reason: Option<Reason>,
}

pub fn convert(rw: &mut Rewriter, root: Op, rules: &Rules, legality: &dyn Fn(OpView) -> Legality) -> Result<(), Stuck> {
    let mut ops = Vec::new();
    in_dominance_order(rw.view(root), &mut ops);
    rw.deferred = Some(Deferred::default());
    let conversion = Conversion { rules, legality };
    let logged = rw.log.len();
    for op in ops {
        conversion.legalize(rw, op, 0)?;
        rw.trim_log(logged);
    }
    rw.commit();
    Ok(())
}

/// Rewrites each op that has a rule, from the last to the first and from the inside out.
///
/// For rules that split blocks: in this order an op moves once for each op around it, not for each op before it.
pub fn convert_last_first(rw: &mut Rewriter, root: Op, rules: &Rules) -> Result {
    let conversion = Conversion { rules, legality: &|_| Legality::Illegal };
    for op in rw.module().preorder(root).into_iter().rev() {
        if !rules.for_op(rw.view(op)).is_empty()
            && let Err(Some(reason)) = conversion.rewrite(rw, op)
        {
            return Err(reason.at(rw.view(op).span()));
        }
    }
    Ok(())
}

/// Definitions before their uses, and then the blocks that control never reaches.
pub fn in_dominance_order(op: OpView, ops: &mut Vec<Op>) {
    ops.push(op.id);
    for &region in op.regions() {
        let mut blocks = Cow::from(op.module.blocks(region));
        if blocks.len() > 1 {
            let blocks = blocks.to_mut();
            let dominance = Dominance::of(op.module, region);
            blocks.retain(|&block| !dominance.reaches(block));
            blocks.splice(0..0, dominance.order);
        }
        blocks.iter().flat_map(|&block| op.module.ops_in(block)).for_each(|op| in_dominance_order(op, ops));
    }
}

struct Conversion<'a> {
    rules: &'a Rules,
    legality: &'a dyn Fn(OpView) -> Legality,
}

impl Conversion<'_> {
    fn legalize(&self, rw: &mut Rewriter, op: Op, depth: usize) -> Result<(), Stuck> {
        if (self.legality)(rw.view(op)) == Legality::Legal || rw.is_replaced(op) {
            return Ok(());
        }
        let stuck = |reason| Stuck { op, reason: Some(reason) };
        if depth > limits::NESTING {
            return Err(stuck(reason!("rewriting it goes on past the limit of {} levels", limits::NESTING)));
        }
        let logged = rw.log.len();
        if let Err(reason) = self.rewrite(rw, op) {
            return if (self.legality)(rw.view(op)) == Legality::Illegal { Err(Stuck { op, reason }) } else { Ok(()) };
        }
        rw.check_growth().map_err(stuck)?;
        rw.created_since(logged).collect::<Vec<_>>().into_iter().try_for_each(|op| self.legalize(rw, op, depth + 1))
    }

    /// Says whether the op was replaced. A fold is taken back unless the pass allows, or can rewrite, its constants.
    fn fold(&self, rw: &mut Rewriter, op: Op) -> Result<bool> {
        let logged = rw.log.len();
        let Folding::To(values) = rw.fold_fully(op) else { return Ok(false) };
        let is_welcome = |made: OpView| (self.legality)(made) == Legality::Legal || !self.rules.for_op(made).is_empty();
        ensure!(rw.created_since(logged).all(|made| is_welcome(rw.view(made))), "it folds to an op that may not stay");
        rw.replace(op, &values).map(|()| true)
    }

    fn rewrite(&self, rw: &mut Rewriter, op: Op) -> Result<(), Option<Reason>> {
        if rw.working_on(op, FOLD, |rw| self.fold(rw, op)).unwrap_or(false) {
            return Ok(());
        }
        let mut declined = None;
        for rule in self.rules.for_op(rw.view(op)) {
            match rw.apply(rule, op) {
                Ok(()) => return Ok(()),
                Err(reason) => declined = Some(reason),
            }
        }
        Err(declined)
    }
}
