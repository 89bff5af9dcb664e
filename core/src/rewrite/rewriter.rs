//! The one way in which a pass changes a module, so that the log of origins is complete.

use super::deferred::Deferred;
use super::{Rule, Settings};
use crate::diagnostic::{Reason, Result, Severity, ensure};
use crate::ir::{
    Attr, Attrs, Block, Def, Loc, Marks, Module, Op, OpView, Pool, Region, Type, Use, Value, ValueMap, ValueView,
};
use crate::known_faults::{Fault, Faults};
use crate::limits;
use rustc_hash::FxHashSet;

/// One entry of the log: what happened to an op, and which rule did it.
#[derive(Clone, Debug)]
pub struct Event {
    pub op: Op,
    pub rule: &'static str,
    pub change: Change,
}

#[derive(Clone, Debug)]
pub enum Change {
    /// Made while rewriting that op.
    CreatedFrom(Op),
    ReplacedBy(Vec<Value>),
    /// Erased, since that op now does its work among other work.
    FusedInto(Op),
    Modified,
    Erased,
    Declined(Reason),
}

/// How much of the log is wanted once the pass is over.
#[derive(Clone, Copy, PartialEq)]
pub enum LogDetail {
    /// Refusals too, which outnumber changes many times.
    Everything,
    /// Only enough for [`Finished::has_changed`].
    Least,
}

/// Where new ops go: before an op of the block, or at its end.
#[derive(Clone, Copy)]
pub struct Point {
    pub block: Block,
    pub before: Option<Op>,
}

pub struct Rewriter {
    pub(super) module: Module,
    pub settings: Settings,
    pub(super) faults: Faults,
    pub(super) point: Option<Point>,
    /// The rule at work, and the op that it works on, whose location new ops take.
    pub(super) cause: (&'static str, Op),
    pub(super) log: Vec<Event>,
    messages: Vec<(Severity, Reason)>,
    /// The faults that the user has been told of, since an op may be tried many times.
    remarked: FxHashSet<(Op, &'static str)>,
    first_new_op: usize,
    /// Present during a conversion, which replaces ops only at its end.
    pub(super) deferred: Option<Deferred>,
    /// Present during a greedy rewrite: the ops that are worth another look.
    pub(super) touched: Option<Vec<Op>>,
    /// Blocks that one rule has marked for a later one. The pass says what a mark means.
    pub marked: FxHashSet<Block>,
    pub detail: LogDetail,
    pub(super) pool: Pool,
    /// For the greedy driver, which runs once for each function.
    pub(super) waiting: Marks<Op>,
    pub(super) live: Marks<Value>,
}

pub struct Finished {
    pub module: Module,
    pub log: Vec<Event>,
    pub messages: Vec<(Severity, Reason)>,
}

impl Finished {
    pub fn has_changed(&self) -> bool {
        self.log.iter().any(|event| !matches!(event.change, Change::Declined(_)))
    }
}

impl Rewriter {
    /// Changes that no rule makes are logged under the name of the pass.
    pub fn new(module: Module, pass: &'static str, settings: Settings, as_mlir_22: bool) -> Self {
        Self {
            cause: (pass, module.root),
            first_new_op: module.ops_created(),
            module,
            settings,
            faults: Faults::new(as_mlir_22),
            point: None,
            log: Vec::new(),
            messages: Vec::new(),
            remarked: FxHashSet::default(),
            deferred: None,
            touched: None,
            marked: FxHashSet::default(),
            detail: LogDetail::Everything,
            pool: Pool::default(),
            waiting: Marks::default(),
            live: Marks::default(),
        }
    }

    pub fn finish(self) -> Finished {
        Finished { module: self.module, log: self.log, messages: self.messages }
    }

    pub fn module(&self) -> &Module {
        &self.module
    }

    pub fn view(&self, op: Op) -> OpView<'_> {
        self.module.op(op)
    }

    pub fn value(&self, value: Value) -> ValueView<'_> {
        self.module.value(value)
    }

    pub fn type_of(&self, value: Value) -> Type {
        self.module.type_of(value).clone()
    }

    /// Whether to repeat a fault of MLIR 22: see [`Faults::reproduce`].
    pub fn reproduce(&mut self, fault: &'static Fault) -> bool {
        self.faults.reproduce(fault)
    }

    /// Declines a rewrite that is a fault of MLIR 22, unless that is to be repeated.
    pub fn only_as_mlir_22(&mut self, fault: &'static Fault) -> Result {
        ensure!(self.reproduce(fault), "that could change its result: {}", fault.why);
        Ok(())
    }

    /// Tells the user something about the op that is being rewritten.
    pub fn tell(&mut self, severity: Severity, message: Reason) {
        self.messages.push((severity, message.at(self.view(self.cause.1).span())));
    }

    /// Does `work` on `op` in the name of `rule`, inserting before the op. If it fails, the ops it made are taken back.
    pub fn working_on<T>(
        &mut self,
        op: Op,
        rule: &'static str,
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let outer = (std::mem::replace(&mut self.cause, (rule, op)), self.point);
        let (logged, told) = (self.log.len(), self.messages.len());
        self.insert_before(op);
        let outcome = work(self);
        if outcome.is_err() {
            self.messages.truncate(told);
            self.take_back(logged);
        }
        for fault in self.faults.take_avoided() {
            // In a greedy rewrite, declining may be the very thing that differs from MLIR 22.
            if (outcome.is_ok() || self.touched.is_some()) && self.remarked.insert((op, fault.name)) {
                self.tell(Severity::Remark, fault.remark());
            }
        }
        (self.cause, self.point) = outer;
        outcome
    }

    fn take_back(&mut self, logged: usize) {
        for event in self.log.drain(logged..).rev() {
            if matches!(event.change, Change::CreatedFrom(_)) {
                self.module.erase(event.op);
            }
        }
    }

    pub(super) fn apply(&mut self, rule: &Rule, op: Op) -> Result {
        let outcome = self.working_on(op, rule.name, |rw| (rule.apply)(rw, op));
        if let (Err(reason), LogDetail::Everything) = (&outcome, self.detail) {
            self.log.push(Event { op, rule: rule.name, change: Change::Declined(reason.clone()) });
        }
        outcome
    }

    /// Refuses to go on once the pass has created too many ops.
    pub fn check_growth(&self) -> Result {
        let created = self.module.ops_created() - self.first_new_op;
        ensure!(created <= limits::CREATED_OPS, "the pass creates more than the limit of {} ops", limits::CREATED_OPS);
        Ok(())
    }

    pub(super) fn record(&mut self, op: Op, change: Change) {
        if let (Some(touched), Change::CreatedFrom(_) | Change::Modified) = (&mut self.touched, &change) {
            touched.push(op);
        }
        self.log.push(Event { op, rule: self.cause.0, change });
    }

    /// For a driver between two ops, when nothing that it has done since the log had this length can be taken back.
    pub(super) fn trim_log(&mut self, logged: usize) {
        if self.detail == LogDetail::Least {
            self.log.truncate(logged + 1);
        }
    }

    /// The ops that were created since the log had this length.
    pub(super) fn created_since(&self, logged: usize) -> impl Iterator<Item = Op> {
        let events = self.log.iter().skip(logged);
        events.filter(|event| matches!(event.change, Change::CreatedFrom(_))).map(|event| event.op)
    }

    pub(super) fn loc(&self) -> Loc {
        self.view(self.cause.1).loc().clone()
    }
}

/// Where new ops go.
impl Rewriter {
    pub fn point_before(&self, op: Op) -> Option<Point> {
        self.view(op).block().map(|block| Point { block, before: Some(op) })
    }

    pub fn point_at_start(&self, block: Block) -> Point {
        Point { block, before: self.module.ops_in(block).next().map(|op| op.id) }
    }

    /// The first place from which a value can be used.
    pub fn point_after(&self, value: Value) -> Option<Point> {
        let value = self.value(value);
        match value.def() {
            Def::Result(op, _) => {
                Some(Point { block: value.block()?, before: self.view(op).next().map(|next| next.id) })
            }
            _ => value.block().map(|block| self.point_at_start(block)),
        }
    }

    pub fn insert_before(&mut self, op: Op) {
        self.point = self.point_before(op);
    }

    /// Does `build` with new ops going to `point`, and then returns to the present one.
    pub fn at<T>(&mut self, point: impl Into<Option<Point>>, build: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.point, point.into());
        let built = build(self);
        self.point = outer;
        built
    }

    pub(super) fn place(&mut self, op: Op) {
        if let Some(Point { block, before }) = self.point {
            self.module.insert(op, block, before);
        }
    }

    /// Takes an op out of its block. New ops that were to go before it go before the next.
    fn unplace(&mut self, op: Op) {
        let next = self.view(op).next().map(|next| next.id);
        if let Some(point) = self.point.as_mut().filter(|point| point.before == Some(op)) {
            point.before = next;
        }
        self.module.detach(op);
    }
}

/// Changes to what is there.
impl Rewriter {
    /// Makes every user of the op's results use `values` instead, and erases the op.
    pub fn replace(&mut self, op: Op, values: &[Value]) -> super::Rewritten {
        let results = self.view(op).result_ids();
        let is_own = |value: ValueView| value.defining_op().is_some_and(|maker| maker.id == op);
        // Where control never gets, an op may use its own result.
        ensure!(!values.iter().any(|&value| is_own(self.value(self.latest(value)))), "it is computed from itself");
        self.record(op, Change::ReplacedBy(values.to_vec()));
        match &mut self.deferred {
            Some(deferred) => deferred.replace(op, &results, values),
            None => {
                results.iter().zip(values).for_each(|(&old, &new)| self.replace_all_uses(old, new));
                self.remove(op);
            }
        }
        Ok(())
    }

    /// Erases an op whose results are unused.
    pub fn erase(&mut self, op: Op) {
        self.record(op, Change::Erased);
        match &mut self.deferred {
            Some(deferred) => deferred.replace(op, &[], &[]),
            None => self.remove(op),
        }
    }

    /// Erases an op whose results are unused because `heir` has taken over its work.
    pub fn erase_fused(&mut self, op: Op, heir: Op) {
        self.record(op, Change::FusedInto(heir));
        self.remove(op);
    }

    fn remove(&mut self, op: Op) {
        if self.touched.is_some() {
            // Losing a user matters to a producer if that leaves it dead, or with one user.
            for user in self.module.preorder(op).into_iter().rev() {
                for operand in self.module.op(user).operands() {
                    let mut others = operand.users().map(|other| other.id).filter(|&other| other != user);
                    if others.next().is_none_or(|first| others.all(|other| other == first)) {
                        self.touched
                            .iter_mut()
                            .for_each(|touched| touched.extend(operand.defining_op().map(|op| op.id)));
                    }
                }
                self.module.set_operands(user, &[]);
            }
        }
        self.unplace(op);
        self.module.erase(op);
    }

    pub fn replace_all_uses(&mut self, old: Value, new: Value) {
        self.replace_uses_where(old, new, |_| true);
    }

    pub fn replace_uses_where(&mut self, old: Value, new: Value, user: impl Fn(OpView) -> bool) {
        let uses = self.module.uses(old).filter(|&used| user(self.view(self.module.user(used).0)));
        uses.collect::<Vec<_>>().into_iter().for_each(|used| self.redirect(used, new));
    }

    pub fn redirect(&mut self, used: Use, value: Value) {
        self.module.redirect(used, value);
        self.record(self.module.user(used).0, Change::Modified);
    }

    pub fn set_operand(&mut self, op: Op, index: usize, value: Value) {
        if let Some(used) = self.view(op).operand_uses().nth(index) {
            self.redirect(used, value);
        }
    }

    pub fn set_operands(&mut self, op: Op, operands: &[Value]) {
        self.module.set_operands(op, operands);
        self.record(op, Change::Modified);
    }

    pub fn set_attrs(&mut self, op: Op, attrs: Attrs) {
        self.module.set_attrs(op, attrs);
        self.record(op, Change::Modified);
    }

    pub fn set_attr(&mut self, op: Op, name: &'static str, attr: Attr) {
        let mut attrs = self.view(op).attrs().clone();
        attrs.set(name, attr);
        self.set_attrs(op, attrs);
    }

    pub fn set_type(&mut self, value: Value, ty: Type) {
        self.module.set_type(value, ty);
        let value = self.value(value);
        let owner = value.defining_op().map(|op| op.id).or_else(|| self.module.block_owner(value.block()?));
        owner.into_iter().for_each(|op| self.record(op, Change::Modified));
    }

    /// Moves an op to where new ops go.
    pub fn move_here(&mut self, op: Op) {
        self.unplace(op);
        self.place(op);
        self.record(op, Change::Modified);
    }

    /// Copies an op, with all that is within it, to where new ops go. `map` gains its values.
    pub fn clone_op(&mut self, op: Op, map: &mut ValueMap) -> Op {
        let copy = self.module.clone_op(op, map);
        self.place(copy);
        self.record_copies(op, copy);
        copy
    }

    /// Copies a region, for an op that is about to be built.
    pub fn clone_region(&mut self, region: Region, map: &mut ValueMap) -> Region {
        let copy = self.module.clone_region(region, map);
        let ops =
            |region| self.module.blocks(region).iter().flat_map(|&block| self.module.ops_in(block)).map(|op| op.id);
        let pairs: Vec<_> = ops(region).zip(ops(copy)).collect();
        // As in MLIR, the greedy driver comes to the copies only in its next round.
        let touched = self.touched.take();
        pairs.into_iter().for_each(|(original, copy)| self.record_copies(original, copy));
        self.touched = touched;
        copy
    }

    fn record_copies(&mut self, original: Op, copy: Op) {
        for (original, copy) in self.module.preorder(original).into_iter().zip(self.module.preorder(copy)) {
            self.record(copy, Change::CreatedFrom(original));
        }
    }
}
