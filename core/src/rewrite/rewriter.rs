//! The one way in which a pass changes a module, so that the log of origins is complete.
//!
//! Every change happens within [`Rewriter::working_on`], which names its rule. If that work fails, the ops that it made
//! are taken back, and nothing else can be: so work that has changed an older op must not fail unless the pass fails
//! too. What a driver or a pass has to remember, it keeps itself.

use super::log::{Change, Event, Log, LogDetail, Reader};
use super::{Apply, Rule, Settings};
use crate::diagnostic::{Errors, Reason, Result, Severity, ensure, reason};
use crate::ir::{
    Attr, Attrs, Block, Def, Loc, Location, Module, NewOp, Op, OpView, Pool, Region, Type, Use, Value, ValueMap,
    ValueView,
};
use crate::known_faults::{Fault, Faults};
use crate::limits;
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use std::any::Any;
use std::rc::Rc;

pub(super) const ERASE_UNUSED: Rule =
    Rule::step("erase_unused", "Erases an op that has no effect and whose results nothing uses.");

/// Up to so many, looking at an operand again is cheaper than remembering it.
const FEW_OPERANDS: usize = 8;

/// Where new ops go: before an op of the block, or at its end.
#[derive(Clone, Copy)]
pub struct Point {
    pub block: Block,
    pub before: Option<Op>,
}

pub struct Rewriter {
    pub(super) module: Module,
    /// Lets the module's new ops share equal types and attributes.
    pub(super) pool: Pool,
    /// The op in the making. Its lists serve one op after another, which spares allocating them.
    pub(super) new: NewOp,
    pub(super) point: Option<Point>,
    pub(super) log: Log,
    pub(super) messages: Messages,
    pub(super) cuts: Cuts,
    pub(super) names: FxHashMap<(Op, &'static str), Suffixes>,
    /// The location of new ops, where it is not that of the op which they are made from.
    location: Option<Loc>,
    survey: Option<Rc<dyn Any>>,
    pub settings: Settings,
}

pub(super) struct Messages {
    told: Vec<(Severity, Reason)>,
    /// Gathers the faults of MLIR 22 that a rule avoids, each of which becomes a remark.
    pub faults: Faults,
    /// The faults that the user has been told of, since an op may be tried many times.
    remarked: FxHashSet<(Op, &'static str)>,
}

/// What follows a branch that is yet to end its block: see [`Rewriter::cut_after`].
pub(super) struct Cut {
    pub rest: Block,
    pub next: Vec<Block>,
}

pub(super) type Cuts = IndexMap<Op, Cut, FxBuildHasher>;

/// What [`Rewriter::unused_symbol`] knows of the names with one stem in one symbol table.
pub(super) struct Suffixes {
    pub taken: FxHashSet<String>,
    pub tried: usize,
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
    /// Starts one run of a pass.
    pub fn new(mut module: Module, settings: Settings, as_mlir_22: bool, detail: LogDetail) -> Self {
        module.forget_edits();
        let new = NewOp::new(module.op(module.root).kind().clone(), Loc::default());
        let log = Log::new(module.root, module.ops_created(), detail);
        let messages = Messages { told: Vec::new(), faults: Faults::new(as_mlir_22), remarked: FxHashSet::default() };
        let (pool, cuts, names) = Default::default();
        Self { module, pool, new, point: None, log, messages, cuts, names, location: None, survey: None, settings }
    }

    /// Takes the pass's outcome, and makes it an internal error if a rule left a change half done.
    pub fn finish(self, outcome: Result) -> (Finished, Result) {
        // A step that fails may take its pass with it, and then its reason is the one to show.
        let is_failed_step =
            outcome.is_err() && self.log.unfinished.is_some_and(|(rule, _)| matches!(rule.apply, Apply::Step));
        let outcome = if is_failed_step { outcome } else { self.ensure_intact().and(outcome) };
        (Finished { module: self.module, log: self.log.events, messages: self.messages.told }, outcome)
    }

    pub fn module(&self) -> &Module {
        &self.module
    }

    /// What a pass that runs on each function has to know of the whole module. It is found once for them all.
    /// It is known by its type, so each survey needs a type of its own.
    pub fn survey<T: Any>(&mut self, find: fn(&Module) -> T) -> Rc<T> {
        let known = self.survey.take().and_then(|known| known.downcast().ok());
        let survey = known.unwrap_or_else(|| Rc::new(find(&self.module)));
        self.survey = Some(survey.clone());
        survey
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
        self.messages.faults.reproduce(fault)
    }

    /// Declines a rewrite that is a fault of MLIR 22, unless that is to be repeated.
    pub fn only_as_mlir_22(&mut self, fault: &'static Fault) -> Result {
        ensure!(self.reproduce(fault), "that could change its result: {}", fault.why);
        Ok(())
    }

    /// Tells the user something about the op that is being rewritten.
    pub fn tell(&mut self, severity: Severity, message: Reason) {
        self.messages.told.push((severity, message.at(self.view(self.log.cause.1).span())));
    }

    /// Ends a pass that may have found several errors. It returns the last, and has told of the others before.
    pub fn fail_with(&mut self, errors: Errors) -> Result {
        let mut errors = errors.into_found();
        let last = errors.pop();
        errors.into_iter().for_each(|error| self.tell(Severity::Error, error));
        last.map_or(Ok(()), Err)
    }

    /// Does `work` on `op` in the name of `rule`, inserting before the op. If it fails, the ops it made are taken back.
    pub fn working_on<T>(
        &mut self,
        op: Op,
        rule: &'static Rule,
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let outer = (std::mem::replace(&mut self.log.cause, (rule, op)), self.point);
        let changed_before = std::mem::replace(&mut self.log.oldest_changed, usize::MAX);
        let (logged, told, first_own_op) = (self.log.position(), self.messages.told.len(), self.module.ops_created());
        self.insert_before(op);
        let outcome = work(self);
        if outcome.is_err() {
            if self.log.oldest_changed < first_own_op {
                self.log.unfinished.get_or_insert((rule, op));
            }
            self.messages.told.truncate(told);
            if self.log.position() > logged {
                self.take_back(logged);
            }
        }
        for fault in self.messages.faults.take_avoided() {
            // In a greedy rewrite, declining may be the very thing that differs from MLIR 22.
            let matters = outcome.is_ok() || self.log.reader == Reader::GreedyDriver;
            if matters && self.messages.remarked.insert((op, fault.name)) {
                self.tell(Severity::Remark, fault.remark());
            }
        }
        self.log.oldest_changed = self.log.oldest_changed.min(changed_before);
        (self.log.cause, self.point) = outer;
        outcome
    }

    /// As [`Self::working_on`], in the name of the rule that is at work: for a part of its work that belongs to
    /// another op, and for messages about one.
    pub fn concerning<T>(&mut self, op: Op, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.working_on(op, self.log.cause.0, work)
    }

    fn take_back(&mut self, logged: usize) {
        for event in self.log.events.drain(logged..).rev() {
            if matches!(event.change, Change::CreatedFrom(_)) {
                self.module.erase(event.op);
            }
        }
    }

    /// As [`Self::working_on`], where a failure is logged as the rule's refusal.
    pub fn attempt<T>(&mut self, rule: &'static Rule, op: Op, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.ensure_intact()?;
        let outcome = self.working_on(op, rule, work);
        if let (Err(reason), LogDetail::Everything) = (&outcome, self.log.detail) {
            self.log.events.push(Event { op, rule, change: Change::Declined(reason.clone()) });
        }
        outcome
    }

    pub(super) fn ensure_intact(&self) -> Result {
        self.log.unfinished.map_or(Ok(()), |(rule, op)| Err(left_unfinished(rule, self.view(op))))
    }

    /// Does `drive` with that reader of the log.
    pub(super) fn read_by<T>(&mut self, reader: Reader, drive: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.log.reader, reader);
        let outcome = drive(self);
        self.log.reader = outer;
        self.log.notices.clear();
        outcome
    }

    /// Refuses to go on once the pass has created too many ops.
    pub fn check_growth(&self) -> Result {
        self.check_room_for(0)
    }

    /// As [`Self::check_growth`], before so many more ops are made.
    pub fn check_room_for(&self, ops: usize) -> Result {
        let created = (self.module.ops_created() - self.log.first_new_op).saturating_add(ops);
        ensure!(
            created <= limits::CREATED_OPS,
            Limit,
            "the pass creates more than the limit of {} ops",
            limits::CREATED_OPS
        );
        Ok(())
    }

    pub(super) fn loc(&self) -> Loc {
        self.location.as_ref().unwrap_or_else(|| self.view(self.log.cause.1).loc()).clone()
    }

    /// Does `build` with new ops getting that location.
    pub fn located<T>(&mut self, location: Loc, build: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.location.replace(location);
        let built = build(self);
        self.location = outer;
        built
    }

    /// Does `build` with new ops getting `loc(unknown)`. Messages still point at the op that they are made from.
    pub fn unlocated<T>(&mut self, build: impl FnOnce(&mut Self) -> T) -> T {
        self.located(Loc { written: Some(Location::Unknown.into()), ..self.loc() }, build)
    }
}

#[cold]
fn left_unfinished(rule: &Rule, op: OpView) -> Reason {
    reason!(Internal, "internal error: the rule {} changed the IR around '{}', and then declined", rule.name, op.name())
        .help("this is a bug in Stepdown; please report it")
        .at(op.span())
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
        let is_own = |value: ValueView| value.defining_op().is_some_and(|maker| maker.id == op);
        // Where control never gets, an op may use its own result.
        ensure!(!values.iter().any(|&value| is_own(self.value(value))), "it is computed from itself");
        self.log.record(op, Change::ReplacedBy(values.into()));
        if self.log.reader != Reader::ConversionDriver {
            let results = self.view(op).results().len();
            for (index, &new) in values.iter().enumerate().take(results) {
                self.replace_all_uses(self.view(op).result(index).id, new);
            }
            self.remove(op);
        }
        Ok(())
    }

    /// Erases an op whose results are unused.
    pub fn erase(&mut self, op: Op) {
        self.log.record(op, Change::Erased);
        if self.log.reader != Reader::ConversionDriver {
            self.remove(op);
        }
    }

    /// As [`Self::erase`], for an op that is merely left over, and so as a step of its own.
    pub fn erase_unused(&mut self, op: Op) {
        let outer = std::mem::replace(&mut self.log.cause, (&ERASE_UNUSED, op));
        self.erase(op);
        self.log.cause = outer;
    }

    /// Erases an op whose results are unused because `heir` has taken over its work.
    pub fn erase_fused(&mut self, op: Op, heir: Op) {
        self.log.record(op, Change::FusedInto(heir));
        self.remove(op);
    }

    fn remove(&mut self, op: Op) {
        if self.log.reader == Reader::GreedyDriver {
            match self.view(op).regions() {
                [] => self.release_operands(op),
                _ => self.module.preorder(op).into_iter().rev().for_each(|user| self.release_operands(user)),
            }
        }
        self.unplace(op);
        self.module.erase(op);
    }

    /// Losing a user matters to a producer if that leaves it dead, or with one user.
    fn release_operands(&mut self, user: Op) {
        // An op may use one value thousands of times, and each look at that value passes all those uses.
        let (operands, mut seen) = (self.module.op(user).operands(), FxHashSet::default());
        let are_few = operands.len() <= FEW_OPERANDS;
        for operand in operands.filter(|operand| are_few || seen.insert(operand.id)) {
            let mut others = operand.users().map(|other| other.id).filter(|&other| other != user);
            if others.next().is_none_or(|first| others.all(|other| other == first)) {
                operand.defining_op().into_iter().for_each(|producer| self.log.notify(producer.id));
            }
        }
        self.module.set_operands(user, &[]);
    }

    pub fn replace_all_uses(&mut self, old: Value, new: Value) {
        let mut next = self.module.uses(old).next();
        while let Some(used) = next {
            next = self.module.use_after(used);
            self.redirect(used, new);
        }
    }

    pub fn replace_uses_where(&mut self, old: Value, new: Value, user: impl Fn(OpView) -> bool) {
        let uses = self.module.uses(old).filter(|&used| user(self.view(self.module.user(used).0)));
        uses.collect::<Vec<_>>().into_iter().for_each(|used| self.redirect(used, new));
    }

    pub fn redirect(&mut self, used: Use, value: Value) {
        self.module.redirect(used, value);
        self.log.record(self.module.user(used).0, Change::Modified);
    }

    pub fn set_operand(&mut self, op: Op, index: usize, value: Value) {
        if let Some(used) = self.view(op).operand_uses().nth(index) {
            self.redirect(used, value);
        }
    }

    pub fn set_operands(&mut self, op: Op, operands: &[Value]) {
        self.module.set_operands(op, operands);
        self.log.record(op, Change::Modified);
    }

    pub fn set_attrs(&mut self, op: Op, attrs: Attrs) {
        self.module.set_attrs(op, attrs);
        self.log.record(op, Change::Modified);
    }

    pub fn set_attr(&mut self, op: Op, name: &'static str, attr: Attr) {
        let mut attrs = self.view(op).attrs().clone();
        attrs.set(name, attr);
        self.set_attrs(op, attrs);
    }

    pub fn set_type(&mut self, value: Value, ty: Type) {
        self.module.set_type(value, ty);
        self.value(value).definer().into_iter().for_each(|op| self.log.record(op, Change::Modified));
    }

    /// Moves an op to where new ops go.
    pub fn move_here(&mut self, op: Op) {
        self.unplace(op);
        self.place(op);
        self.log.record(op, Change::Modified);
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
        self.unnoticed(|rw| pairs.into_iter().for_each(|(original, copy)| rw.record_copies(original, copy)));
        copy
    }

    /// Makes changes to which the greedy driver comes only in its next round.
    pub fn unnoticed<T>(&mut self, change: impl FnOnce(&mut Self) -> T) -> T {
        let noticed = self.log.notices.len();
        let outcome = change(self);
        self.log.notices.truncate(noticed);
        outcome
    }

    fn record_copies(&mut self, original: Op, copy: Op) {
        if self.view(copy).regions().is_empty() {
            return self.log.record(copy, Change::CreatedFrom(original));
        }
        for (original, copy) in self.module.preorder(original).into_iter().zip(self.module.preorder(copy)) {
            self.log.record(copy, Change::CreatedFrom(original));
        }
    }
}
