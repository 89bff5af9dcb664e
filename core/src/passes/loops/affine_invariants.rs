//! `affine-loop-invariant-code-motion`: does once before an `affine.for` what each of its turns does alike.
//!
//! Unlike `loop-invariant-code-motion` it also moves loads, stores and whole inner loops, if nothing else in the loop
//! gets in their way. MLIR 22 looks for that only among the ops that name the same buffer.

use super::dependence::{Meeting, Root, Sharing, Sight, Touch, is_defined_within};
use super::effects::affected;
use super::judged::{Verdict, apply_judged};
use super::turns::{Turns, counted_loop};
use crate::diagnostic::{Result, ensure, refuse};
use crate::dialects::affine::{self, Access};
use crate::dialects::vector;
use crate::ir::{Effects, Module, Op, OpView, Traits, Value, ValueView};
use crate::known_faults::{HOISTED_FROM_IDLE_LOOP, HOISTED_PAST_ALIAS};
use crate::passes::{Pass, Scope};
use crate::rewrite::{Rewriter, Rule, Rules};
use rustc_hash::FxHashMap;

const HOIST_AFFINE_INVARIANT: Rule = Rule::step(
    "hoist_affine_invariant",
    "Moves an op before its affine.for if it uses nothing that the loop defines, and no other op there is in its way.",
);

pub static PASS: Pass = Pass {
    name: "affine-loop-invariant-code-motion",
    title: "AffineLoopInvariantCodeMotion",
    doc: "Moves out of each affine.for, from the inside out, what is the same in every turn: loads and stores too.",
    scope: Scope::Function,
    options: &[],
    lowers: false,
    rules: &[&[HOIST_AFFINE_INVARIANT]],
    run,
};

fn run(rw: &mut Rewriter, function: Op, _: &Rules) -> Result {
    let sharing = rw.survey(Sharing::of);
    for repeated in rw.module().postorder(function) {
        if !rw.view(repeated).is(affine::FOR) {
            continue;
        }
        let survey = Survey::of(rw.view(repeated), &sharing)?;
        let body = rw.view(repeated).children().filter(|op| !op.has(Traits::TERMINATOR));
        for op in body.map(|op| op.id).collect::<Vec<_>>() {
            apply_judged(rw, op, &HOIST_AFFINE_INVARIANT, survey.judge(rw.view(op)), |rw| {
                rw.at(rw.point_before(repeated), |rw| rw.move_here(op));
                Ok(())
            })?;
        }
    }
    Ok(())
}

/// The ops of a loop that read some memory, and those that write it.
#[derive(Default)]
struct Users {
    readers: Vec<Op>,
    writers: Vec<Op>,
}

impl Users {
    fn add(&mut self, op: Op, effect: Effects) {
        if effect == Effects::WRITES { &mut self.writers } else { &mut self.readers }.push(op);
    }

    /// Those past which the access may not move if they touch its element.
    fn rivals_of(&self, access: &Access) -> impl Iterator<Item = Op> {
        let readers = if access.is_store() { &self.readers[..] } else { &[] };
        self.writers.iter().chain(readers).copied().filter(|&op| op != access.op)
    }
}

/// What one loop does to memory.
struct Survey<'s> {
    sharing: &'s Sharing,
    repeated: Op,
    surely_runs: bool,
    by_name: FxHashMap<Value, Users>,
    by_root: FxHashMap<Root, Users>,
    /// A call may reach the globals, besides the buffers that it is given.
    has_call: bool,
    /// Whether an op may stop the program, or reach memory that it does not name.
    has_wild_op: bool,
}

impl<'s> Survey<'s> {
    fn of(repeated: OpView, sharing: &'s Sharing) -> Result<Self> {
        let (module, counted) = (repeated.module, counted_loop(repeated)?);
        let surely_runs = Turns::of(module, &counted).is_ok_and(|turns| turns.spans_at_least(module, 1));
        let (by_name, by_root) = Default::default();
        let mut survey =
            Self { sharing, repeated: repeated.id, surely_runs, by_name, by_root, has_call: false, has_wild_op: false };
        for op in module.preorder(repeated.id).into_iter().map(|op| module.op(op)) {
            for effect in [Effects::READS, Effects::WRITES] {
                affected(op, effect).into_iter().for_each(|buffer| survey.add(op, buffer, effect));
            }
        }
        Ok(survey)
    }

    fn add(&mut self, op: OpView, buffer: Option<Value>, effect: Effects) {
        let mut buffers = Vec::new();
        match buffer {
            Some(buffer) => {
                self.by_name.entry(buffer).or_default().add(op.id, effect);
                buffers.push(op.module.value(buffer));
            }
            None => {
                buffers.extend(op.operands().filter(|operand| operand.ty().is_memref()));
                self.has_call |= op.is_call();
                self.has_wild_op |= buffers.is_empty() && !op.is_call() && !op.is(vector::PRINT);
            }
        }
        for memory in buffers.into_iter().map(|buffer| self.sharing.memory(buffer)) {
            memory.roots().iter().for_each(|root| self.by_root.entry(*root).or_default().add(op.id, effect));
        }
    }

    fn judge(&self, op: OpView) -> Verdict {
        let module = op.module;
        let changes = |value: ValueView| is_defined_within(value, self.repeated) && !is_defined_within(value, op.id);
        ensure!(!op.operands().any(changes), "it uses a value that changes with the loop");
        let parts: Vec<_> = module.preorder(op.id).into_iter().map(|part| module.op(part)).collect();
        for &part in &parts {
            ensure!(!part.operands().any(changes), "an op within it uses a value that changes with the loop");
            self.ensure_movable(part).map_err(|reason| {
                if part.id == op.id { reason } else { reason.after(&format!("it holds a '{}', and ", part.name())) }
            })?;
        }
        let accesses: Vec<_> = parts.iter().filter_map(|&part| Access::of(part)).collect();
        let may_fail = parts.iter().any(|part| part.may_fail() && !part.is(affine::FOR));
        if (may_fail || !accesses.is_empty()) && (!self.surely_runs || self.has_wild_op) {
            return Ok(Some(if self.surely_runs { &HOISTED_PAST_ALIAS } else { &HOISTED_FROM_IDLE_LOOP }));
        }
        Ok(accesses.iter().any(|access| self.has_hidden_rival(module, access)).then_some(&HOISTED_PAST_ALIAS))
    }

    /// What MLIR 22 asks of each op that is to move.
    fn ensure_movable(&self, op: OpView) -> Result {
        let Some(access) = Access::of(op) else {
            let is_affine = [affine::FOR, affine::PARALLEL, affine::IF].contains(&op.opcode());
            ensure!(is_affine || op.is_pure(), "it has an effect, which only an affine load or store may have");
            return Ok(());
        };
        if let Some(rival) = self.by_name.get(&access.buffer).and_then(|users| users.rivals_of(&access).next()) {
            let verb = if access.is_store() { "uses" } else { "writes" };
            refuse!("another op in the loop, '{}', {verb} the same buffer", op.module.op(rival).name());
        }
        Ok(())
    }

    /// Whether an op that does not name the access's buffer may touch one of its elements all the same.
    fn has_hidden_rival(&self, module: &Module, access: &Access) -> bool {
        let touch = |op| Touch::of(module.op(op)).map(|touch| touch.with(self.sharing, module));
        let Some(own) = touch(access.op) else { return true };
        let may_meet = |rival: Op| {
            let Some(other) = touch(rival) else { return true };
            let meeting = Meeting::of([&own, &other], Some(self.repeated), module, Sight::Whole);
            meeting.and_then(|meeting| meeting.map_or(Ok(false), |it| it.is_possible())).unwrap_or(true)
        };
        own.memory.roots().iter().any(|root| {
            (self.has_call && matches!(root, Root::Global(_) | Root::Held))
                || self.by_root.get(root).is_some_and(|users| users.rivals_of(access).any(may_meet))
        })
    }
}
