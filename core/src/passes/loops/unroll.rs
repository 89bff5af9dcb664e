//! `affine-loop-unroll`: repeats the body of a loop, so that each turn does the work of several.
//!
//! ```text
//! affine.for %i = 0 to 5 { use(%i) }   =>   affine.for %i = 0 to 4 step 2 { use(%i) use(%i + 1) }
//!                                           use(4)
//! ```
//!
//! The turns that are left over go to a *cleanup loop* after it. Nothing changes its order, so no analysis is needed.

use super::turns::{Turns, counted_loop, promote_single_turn};
use crate::diagnostic::{Result, ensure, reason};
use crate::ir::{AffineExpr, AffineOp, Module, Op, OpView, Value, ValueMap};
use crate::known_faults::{CLEANUP_BEFORE_START, CLEANUP_CONFUSES_INITS, UNROLLED_YIELD_IS_STALE};
use crate::passes::build::affine::{self, Applied, Loop};
use crate::passes::{OptionKind, Pass, PassOption, Scope};
use crate::rewrite::{Rewriter, Rule, Rules};
use rustc_hash::{FxHashMap, FxHashSet};

const UNROLL_LOOP: Rule = Rule::step(
    "unroll_loop",
    "Repeats the body of a loop and lengthens its step. If one turn is left, the body takes the loop's place.",
);
const SPLIT_OFF_CLEANUP: Rule = Rule::step(
    "split_off_cleanup",
    "Splits a loop in two, of which the second takes the turns that are too few for an unrolled one.",
);

const WITHOUT_CLEANUP: &str = "cleanup-unroll";
const FACTOR: &str = "unroll-factor";
const THRESHOLD: &str = "unroll-full-threshold";
const REPETITIONS: &str = "unroll-num-reps";
const UP_TO_FACTOR: &str = "unroll-up-to-factor";

/// The factor that asks for as many copies as there are turns.
const FULLY: i64 = -1;

pub static PASS: Pass = Pass {
    name: "affine-loop-unroll",
    title: "AffineLoopUnroll",
    doc: "Repeats the body of each innermost affine.for, so that one turn does the work of several.",
    scope: Scope::FunctionLike,
    options: &[
        PassOption::flag(WITHOUT_CLEANUP, "Unrolls a loop fully, or not at all, if the factor would leave turns over."),
        PassOption::new(FACTOR, OptionKind::Integer, "4", "How many copies of the body a turn has. -1 unrolls fully."),
        PassOption::new(
            THRESHOLD,
            OptionKind::Integer,
            "",
            "With a factor of -1, unrolls the loops of at most so many turns, innermost or not, and no others.",
        ),
        PassOption::new(
            REPETITIONS,
            OptionKind::Integer,
            "1",
            "How often to unroll the loops that are then innermost.",
        ),
        PassOption::flag(UP_TO_FACTOR, "Unrolls a loop fully if it has fewer turns than the factor."),
    ],
    lowers: false,
    rules: &[&[UNROLL_LOOP, SPLIT_OFF_CLEANUP]],
    run,
};

#[derive(Clone, Copy)]
struct Request {
    factor: i64,
    threshold: Option<i64>,
    up_to_factor: bool,
    without_cleanup: bool,
}

fn run(rw: &mut Rewriter, function: Op, _: &Rules) -> Result {
    let settings = &rw.settings;
    let factor = settings.integer(FACTOR);
    ensure!(factor > 0 || factor == FULLY, "the option {FACTOR} must be positive, or -1 to unroll fully, not {factor}");
    for name in [THRESHOLD, REPETITIONS] {
        ensure!(settings.integer(name) >= 0, "the option {name} cannot be negative");
    }
    let request = Request {
        factor,
        threshold: (factor == FULLY && !settings.text(THRESHOLD).is_empty()).then(|| settings.integer(THRESHOLD)),
        up_to_factor: settings.flag(UP_TO_FACTOR),
        without_cleanup: settings.flag(WITHOUT_CLEANUP) && !settings.flag(UP_TO_FACTOR),
    };
    for _ in 0..if request.threshold.is_some() { 1 } else { settings.integer(REPETITIONS) } {
        let mut has_changed = false;
        for op in chosen_loops(rw.module(), function, request) {
            if let Ok(plan) = rw.attempt(&UNROLL_LOOP, op, |rw| Plan::of(rw.module(), op, request)) {
                plan.carry_out(rw).map_err(|reason| reason.at(rw.view(op).span()))?;
                has_changed = true;
            }
        }
        if !has_changed {
            break;
        }
    }
    Ok(())
}

/// The innermost loops; or with a threshold all of them, each after those within it.
fn chosen_loops(module: &Module, function: Op, request: Request) -> Vec<Op> {
    let mut loops = module.postorder(function);
    loops.retain(|&op| module.op(op).is(affine::FOR));
    if request.threshold.is_none() {
        let outer: FxHashSet<_> = loops.iter().flat_map(|&op| module.op(op).ancestors()).map(|op| op.id).collect();
        loops.retain(|op| !outer.contains(op));
    }
    loops
}

/// How one loop is to be unrolled.
struct Plan {
    counted: Loop,
    turns: Turns,
    factor: i64,
    step: i64,
}

impl Plan {
    fn of(module: &Module, op: Op, request: Request) -> Result<Self> {
        let counted = counted_loop(module.op(op))?;
        let turns = Turns::of(module, &counted)?;
        let factor = factor_for(&turns, request)?;
        if factor == 1 {
            ensure!(turns.known() == Some(1), "a factor of 1 leaves it as it is");
        } else {
            ensure!(module.ops_in(counted.body).nth(1).is_some(), "its body only yields");
            ensure!(
                turns.is_multiple_of(factor) || counted.upper.results.len() == 1,
                "it ends at the least of several bounds, so the turns that are left over have no one start"
            );
        }
        let step = counted.step.checked_mul(factor).ok_or_else(|| reason!("its step would not fit in 64 bits"))?;
        Ok(Self { counted, turns, factor, step })
    }

    fn carry_out(mut self, rw: &mut Rewriter) -> Result {
        let op = self.counted.op;
        // With the loop and its yield counted in, this leaves room for each copy's counter and for a cleanup loop.
        let ops = rw.module().preorder(op).len().saturating_mul(usize::try_from(self.factor).unwrap_or(usize::MAX));
        rw.check_room_for(ops).map_err(|reason| {
            reason.note(format!("this loop's body would be repeated {} times", self.factor)).help(format!(
                "give a smaller {FACTOR} or {REPETITIONS}, or keep long loops as they are with {THRESHOLD}"
            ))
        })?;
        if !self.turns.is_multiple_of(self.factor) {
            self.counted = rw.working_on(op, &SPLIT_OFF_CLEANUP, |rw| self.split_off_cleanup(rw))?;
        }
        rw.working_on(self.counted.op, &UNROLL_LOOP, |rw| {
            affine::update_loop(rw, &Loop { step: self.step, ..self.counted.clone() });
            self.repeat_body(rw)?;
            promote_single_turn(rw, self.counted.op).map(drop)
        })
    }

    /// Gives a copy of the loop for the whole groups of turns. The loop itself becomes the cleanup loop, so that its
    /// results go on meaning what they did.
    fn split_off_cleanup(&self, rw: &mut Rewriter) -> Result<Loop> {
        let seam = self.seam(rw.module());
        let copy = rw.clone_op(self.counted.op, &mut ValueMap::default());
        let mut cleanup = Loop { lower: seam.clone(), inits: rw.view(copy).result_ids(), ..self.counted.clone() };
        if !self.turns.spans_at_least(rw.module(), 1 - self.counted.step) && !rw.reproduce(&CLEANUP_BEFORE_START) {
            let start = cleanup.lower.share(&self.counted.lower);
            cleanup.lower.results.extend(start);
        }
        if let Some(confused) = self.confused(rw.module(), &cleanup).filter(|_| rw.reproduce(&CLEANUP_CONFUSES_INITS)) {
            cleanup = confused;
        }
        affine::update_loop(rw, &cleanup);
        promote_single_turn(rw, cleanup.op)?;
        Ok(Loop { upper: seam, ..counted_loop(rw.view(copy))? })
    }

    /// MLIR 22's cleanup loop, if that is another. Wherever an initial value is an operand, it has the last result that
    /// started from that value. Where a result cannot be a symbol, it builds invalid IR.
    fn confused(&self, module: &Module, cleanup: &Loop) -> Option<Loop> {
        let results: FxHashMap<_, _> = self.counted.inits.iter().zip(&cleanup.inits).collect();
        let renamed = |values: &[Value]| values.iter().map(|it| **results.get(it).unwrap_or(&it)).collect();
        let mut confused = Loop { inits: renamed(&self.counted.inits), ..cleanup.clone() };
        if module.op(cleanup.op).parent().is_some_and(OpView::is_function) {
            (confused.upper.dims, confused.upper.symbols) =
                (renamed(&cleanup.upper.dims), renamed(&cleanup.upper.symbols));
        }
        (confused.inits != cleanup.inits || confused.upper != cleanup.upper).then_some(confused)
    }

    /// The counter's value after the last whole group of turns.
    fn seam(&self, module: &Module) -> Applied {
        let whole_groups = |count: &AffineExpr| {
            let left_over = AffineExpr::binary(AffineOp::Mod, count.clone(), AffineExpr::Const(self.factor));
            count.plus(&left_over.times(-1)).times(self.counted.step)
        };
        let distance = self.turns.counts.with_results(self.turns.counts.results.iter().map(whole_groups));
        let mut seam = Applied::default();
        let [start, distance] = [self.counted.lower.clone(), distance].map(|part| seam.adopt(&part.tidied(module)));
        seam.results = start.iter().zip(&distance).map(|(start, distance)| start.plus(distance)).collect();
        // Simplifying can leave a sum that simplifies further, and MLIR does it twice.
        seam.composed(module).composed(module).tidied(module)
    }

    /// Appends the other copies of the body. Each starts from what the one before it yields.
    fn repeat_body(&self, rw: &mut Rewriter) -> Result {
        let Loop { body, counter, step, .. } = self.counted;
        let mut ops: Vec<_> = rw.module().ops_in(body).map(|op| op.id).collect();
        let end = ops.pop().ok_or_else(|| reason!("its body has no yield"))?;
        let (arguments, yielded) = (rw.module().arguments(body).to_vec(), rw.view(end).operand_ids());
        let is_counter_used = rw.value(counter).is_used();
        let mut carried = yielded.clone();
        rw.insert_before(end);
        for copy in 1..self.factor {
            let mut map = ValueMap::default();
            map.values.extend(arguments.iter().copied().skip(1).zip(carried.iter().copied()));
            if is_counter_used {
                let later = Applied::identity(&[counter])
                    .with_results([AffineExpr::Dim(0).plus(&AffineExpr::Const(copy * step))]);
                map.values.insert(counter, affine::mapping(rw, affine::APPLY, &later).value());
            }
            ops.iter().for_each(|&op| _ = rw.clone_op(op, &mut map));
            let mut next = |value: Value| {
                let is_argument = rw.value(value).defining_op().is_none() && map.get(value) != value;
                if is_argument && rw.reproduce(&UNROLLED_YIELD_IS_STALE) { value } else { map.get(value) }
            };
            carried = yielded.iter().map(|&value| next(value)).collect();
        }
        if carried != yielded {
            rw.set_operands(end, &carried);
        }
        Ok(())
    }
}

/// How many copies of its body a loop with these turns gets.
fn factor_for(turns: &Turns, request: Request) -> Result<i64> {
    let Request { factor, threshold, up_to_factor, without_cleanup } = request;
    let known = turns.known();
    ensure!(known != Some(0), "it never runs");
    if factor == FULLY || (without_cleanup && !turns.is_multiple_of(factor)) {
        let count =
            known.ok_or_else(|| reason!("the number of its turns is not known, so it cannot be unrolled fully"))?;
        ensure!(threshold.is_none_or(|most| count <= most), "it has more turns than {THRESHOLD} allows");
        return Ok(count);
    }
    match known.filter(|&count| count < factor) {
        Some(count) if up_to_factor => Ok(count),
        Some(_) => Err(reason!("it has fewer turns than the factor of {factor}; {UP_TO_FACTOR} would unroll it")),
        None => Ok(factor),
    }
}
