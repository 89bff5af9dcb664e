//! The conversion driver: visits each op once, top down, and rewrites those that the pass does not allow to stay.
//!
//! A replaced op stays, with its users, until the conversion ends, so folders and rules see the ops that they expect
//! around their own. That decides what folds, and so what is printed. Where a replacement has another type than the
//! result that it stands for, the users that are left get a cast from the pass's [`TypeConverter`].

use super::fold::{FOLD, Folding, MOST_IN_PLACE_FOLDS, may_fold};
use super::log::{Change, Reader};
use super::{Rewriter, Rule, Rules, TypeConversion, TypeConverter};
use crate::diagnostic::{Code, Reason, Result, ensure, reason};
use crate::ir::{Block, Marks, Module, Op, OpView, Traits, ValueView};
use crate::limits;
use smallvec::SmallVec;
use std::borrow::Cow;

pub(super) const CAST_TO_OLD_TYPE: Rule = Rule::step(
    "cast_to_old_type",
    "Casts a converted value back to its old type, for the users that were not converted.",
);

pub(super) const PACK_ARGUMENT: Rule =
    Rule::step("pack_argument", "Puts together an argument that its function now takes in another form.");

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

/// Goes on past an op that is stuck, to name the others too.
pub fn convert(
    rw: &mut Rewriter,
    root: Op,
    rules: &Rules,
    converter: &'static TypeConverter,
    legality: &dyn Fn(OpView) -> Legality,
) -> Result<(), Vec<Stuck>> {
    let mut ops = Vec::new();
    in_dominance_order(rw.view(root), &mut ops);
    let mut driver = Driver::new(rules, converter, legality);
    let left = rw.read_by(Reader::ConversionDriver, |rw| driver.legalize_all(rw, ops));
    rw.make_cuts();
    if !left.is_empty() {
        return Err(left);
    }
    driver.commit(rw).map_err(|reason| vec![Stuck { op: root, reason: Some(reason) }])
}

/// Rewrites each op that has a rule, from the last to the first and from the inside out, and removes it at once.
///
/// For rules that split blocks: in this order an op moves once for each op around it, not for each op before it.
pub fn convert_last_first(rw: &mut Rewriter, root: Op, rules: &Rules) -> Result {
    let mut driver = Driver::new(rules, &TypeConverter::KEEP, &|_| Legality::Illegal);
    let logged = rw.log.position();
    for op in rw.module().preorder(root).into_iter().rev() {
        if rules.cover(rw.view(op))
            && let Err(Some(reason)) = driver.rewrite(rw, op)
        {
            return Err(reason.at(rw.view(op).span()));
        }
        rw.log.trim(logged);
    }
    Ok(())
}

/// Definitions before their uses, and then the blocks that control never reaches.
pub fn in_dominance_order(op: OpView, ops: &mut Vec<Op>) {
    ops.push(op.id);
    for &region in op.regions() {
        let mut blocks = Cow::from(op.module.blocks(region));
        if blocks.len() > 1 {
            blocks = depth_first(op.module, &blocks).into();
        }
        for &block in blocks.iter() {
            for child in op.module.ops_in(block) {
                if child.regions().is_empty() { ops.push(child.id) } else { in_dominance_order(child, ops) }
            }
        }
    }
}

/// Each block when a search from the entry first meets it, as in MLIR. That decides the order of the casts.
fn depth_first(module: &Module, blocks: &[Block]) -> Vec<Block> {
    let (mut met, mut order) = (Marks::default(), Vec::with_capacity(blocks.len()));
    let mut pending = Vec::from_iter(blocks.first().copied());
    while let Some(block) = pending.pop() {
        if met.insert(block) {
            order.push(block);
            pending.extend(module.successors(block).iter().rev());
        }
    }
    order.extend(blocks.iter().filter(|&&block| !met.contains(block)));
    order
}

struct Driver<'a> {
    rules: &'a Rules,
    legality: &'a dyn Fn(OpView) -> Legality,
    types: TypeConversion,
    /// The ops that go when the conversion ends.
    replaced: Vec<Op>,
    is_among_replaced: Marks<Op>,
}

impl<'a> Driver<'a> {
    fn new(rules: &'a Rules, converter: &'static TypeConverter, legality: &'a dyn Fn(OpView) -> Legality) -> Self {
        Self {
            rules,
            legality,
            types: TypeConversion::new(converter),
            replaced: Vec::new(),
            is_among_replaced: Marks::default(),
        }
    }

    /// Whether the op is gone, or will be when the conversion ends.
    fn is_replaced(&self, op: OpView) -> bool {
        self.is_among_replaced.contains(op.id)
            || (op.block().is_none() && op.id != op.module.root)
            || op.ancestors().any(|outer| self.is_among_replaced.contains(outer.id))
    }

    fn legalize_all(&mut self, rw: &mut Rewriter, ops: Vec<Op>) -> Vec<Stuck> {
        let (logged, mut left) = (rw.log.position(), Vec::<Stuck>::new());
        for op in ops {
            // A terminator goes or stays with the op around it.
            let is_stuck = |owner: OpView| left.iter().any(|stuck| stuck.op == owner.id);
            if !left.is_empty() && rw.view(op).has(Traits::TERMINATOR) && rw.view(op).parent().is_some_and(is_stuck) {
                continue;
            }
            if let Err(stuck) = self.legalize(rw, op, 0) {
                left.push(stuck);
            }
            let code = left.last().and_then(|stuck| stuck.reason.as_ref()?.code());
            if matches!(code, Some(Code::Limit | Code::Internal)) || left.len() > limits::ERRORS {
                break;
            }
            rw.log.trim(logged);
        }
        left
    }

    fn legalize(&mut self, rw: &mut Rewriter, op: Op, depth: usize) -> Result<(), Stuck> {
        if (self.legality)(rw.view(op)) == Legality::Legal || self.is_replaced(rw.view(op)) {
            return Ok(());
        }
        let stuck = |reason| Stuck { op, reason: Some(reason) };
        if depth > limits::NESTING {
            return Err(stuck(reason!(Limit, "rewriting it goes on past the limit of {} levels", limits::NESTING)));
        }
        let logged = rw.log.position();
        if let Err(reason) = self.rewrite(rw, op) {
            rw.ensure_intact().map_err(stuck)?;
            return if (self.legality)(rw.view(op)) == Legality::Illegal { Err(Stuck { op, reason }) } else { Ok(()) };
        }
        self.note_replacements(rw, logged);
        rw.check_growth().map_err(stuck)?;
        let created: SmallVec<[Op; 16]> = rw.log.created_since(logged).collect();
        created.iter().try_for_each(|&op| self.legalize(rw, op, depth + 1))
    }

    fn rewrite(&mut self, rw: &mut Rewriter, op: Op) -> Result<(), Option<Reason>> {
        let most_folds = if may_fold(rw.view(op)) { MOST_IN_PLACE_FOLDS } else { 0 };
        for _ in 0..most_folds {
            match rw.working_on(op, &FOLD, |rw| self.fold(rw, op)) {
                Ok(Folding::To(_)) => return Ok(()),
                Ok(Folding::InPlace) => {}
                Ok(Folding::Nothing) | Err(_) => break,
            }
        }
        let logged = rw.log.position();
        self.rules.apply(rw, op, &mut self.types, |rw, types| ensure_no_circle(rw, types, logged))
    }

    /// A fold is taken back unless the pass allows, or can rewrite, its constants.
    fn fold(&self, rw: &mut Rewriter, op: Op) -> Result<Folding> {
        let logged = rw.log.position();
        let folding = rw.fold_once(op);
        if let Folding::To(values) = &folding {
            let converts = |made: OpView| made.result_types().all(|ty| self.types.try_converted(ty).is_ok());
            let is_welcome =
                |made: OpView| (self.legality)(made) == Legality::Legal || (self.rules.cover(made) && converts(made));
            ensure!(
                rw.log.created_since(logged).all(|made| is_welcome(rw.view(made))),
                "it folds to an op that may not stay"
            );
            rw.replace(op, values)?;
            ensure_no_circle(rw, &self.types, logged)?;
        }
        Ok(folding)
    }

    fn note_replacements(&mut self, rw: &Rewriter, logged: usize) {
        for event in rw.log.since(logged).filter(|event| rw.view(event.op).block().is_some()) {
            if let Change::ReplacedBy(values) = &event.change {
                rw.view(event.op).results().zip(values).for_each(|(old, &new)| self.types.replace(old.id, new));
            }
            if matches!(event.change, Change::ReplacedBy(_) | Change::Erased) && self.is_among_replaced.insert(event.op)
            {
                self.replaced.push(event.op);
            }
        }
    }

    /// Redirects the users of replaced ops, erases those ops, and drops the casts that cancel.
    fn commit(mut self, rw: &mut Rewriter) -> Result {
        let replaced_again = self.types.replaced_again();
        for old in self.types.replaced() {
            let value = rw.value(old);
            if replaced_again.contains(old) || value.users().any(|user| !self.is_replaced(user)) {
                let (owner, loc) = (definer(value), value.loc().cloned().unwrap_or_default());
                let cast = |rw: &mut Rewriter| Ok(self.types.in_old_type(rw, old));
                let new = rw.working_on(owner, &CAST_TO_OLD_TYPE, |rw| rw.located(loc, cast))?;
                rw.module.replace_all_uses(old, new);
            }
        }
        self.replaced.into_iter().for_each(|op| rw.module.erase(op));
        self.types.reconcile(rw);
        pack_arguments(rw, &self.types)
    }
}

fn definer(value: ValueView) -> Op {
    value.definer().unwrap_or(value.module.root)
}

/// Packs the arguments that were spread and are still needed whole.
fn pack_arguments(rw: &mut Rewriter, types: &TypeConversion) -> Result {
    for (whole, argument, (parts, pack)) in types.wholes() {
        let cast = definer(rw.value(whole));
        let Some(point) = rw.point_before(cast) else { continue };
        let (old, new) = (rw.type_of(argument), rw.type_of(whole));
        let loc = rw.view(cast).loc().clone();
        rw.working_on(definer(rw.value(argument)), &PACK_ARGUMENT, |rw| {
            let packed = rw.at(point, |rw| rw.located(loc, |rw| pack(rw, parts, &old, &new)))?;
            rw.replace(cast, &[packed])
        })?;
    }
    Ok(())
}

/// Where control never gets, an op may be replaced by a value that its own result has come to stand for.
fn ensure_no_circle(rw: &Rewriter, types: &TypeConversion, logged: usize) -> Result {
    for event in rw.log.since(logged) {
        if let Change::ReplacedBy(values) = &event.change {
            let mut makers = values.iter().filter_map(|&value| rw.value(types.latest(value)).defining_op());
            ensure!(makers.all(|maker| maker.id != event.op), "it is computed from itself");
        }
    }
    Ok(())
}
