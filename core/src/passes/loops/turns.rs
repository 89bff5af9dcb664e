//! How often an `affine.for` runs, also where its bounds are no numbers; and putting one that runs once in its place.

use crate::diagnostic::{Result, ensure, reason};
use crate::dialects::{memref, tensor};
use crate::ir::{AffineExpr, AffineOp, Module, Op, OpView, Value, gcd};
use crate::limits::NESTING;
use crate::passes::build::affine::{self, Applied, Loop};
use crate::passes::build::arith;
use crate::rewrite::Rewriter;

/// How many ops are looked through for one bound, so that a long chain does not cost its square.
const MOST_SOURCES: usize = 256;

/// The number of a loop's turns: the least of these results, or none if that is negative.
pub struct Turns {
    pub counts: Applied,
    /// For each upper bound, how far above the lower one it is.
    spans: Applied,
}

impl Turns {
    pub fn of(module: &Module, counted: &Loop) -> Result<Self> {
        ensure!(counted.step > 0, "its step is not positive");
        if let Some(turns) = counted.turns().and_then(|turns| i64::try_from(turns).ok()) {
            return Ok(Self { counts: Applied::number(turns), spans: Applied::number(turns) });
        }
        ensure!(counted.lower.results.len() == 1, "it starts at the greatest of several bounds");
        let mut spans = counted.upper.clone();
        let back = spans.adopt(&counted.lower)[0].times(-1);
        spans.results.iter_mut().for_each(|end| *end = end.plus(&back));
        let spans = spans.composed(module);
        let in_steps =
            |span: &AffineExpr| AffineExpr::binary(AffineOp::CeilDiv, span.clone(), AffineExpr::Const(counted.step));
        Ok(Self { counts: spans.with_results(spans.results.iter().map(in_steps)), spans })
    }

    /// The number, if it is the same wherever the loop starts.
    pub fn known(&self) -> Option<i64> {
        let number =
            |count: &AffineExpr| if let AffineExpr::Const(number @ 0..) = *count { Some(number) } else { None };
        self.counts.results.iter().map(number).min()?
    }

    /// Whether the form of the bounds shows that `factor` divides the number.
    pub fn is_multiple_of(&self, factor: i64) -> bool {
        self.counts.results.iter().map(AffineExpr::known_divisor).fold(factor, gcd) == factor
    }

    /// Whether the loop's end is sure to be at least so far above its start.
    pub fn spans_at_least(&self, module: &Module, distance: i64) -> bool {
        let least = |span: &AffineExpr| least_value(module, self.spans.with_results([span.clone()]));
        self.spans.results.iter().all(|span| least(span).is_some_and(|least| least >= distance))
    }
}

/// A number below which a sum never is. Each counter gives way to one of its bounds, until only sizes are left.
fn least_value(module: &Module, mut sum: Applied) -> Option<i64> {
    for _ in 0..NESTING {
        let mut factors = sum.results.first()?.factors(sum.dims.len(), sum.symbols.len())?;
        let (constant, operands) = (factors.pop()?, sum.operands());
        let counting = |at: usize| Some((at, Loop::counted_by(module.value(operands[at]))?));
        let counters = (0..sum.dims.len()).filter(|&at| factors[at] != 0).filter_map(counting);
        let Some((at, counted)) = counters.max_by_key(|(_, counted)| module.op(counted.op).ancestors().count()) else {
            let only_adds = |(&factor, &value): (&i64, &Value)| factor == 0 || (factor > 0 && is_size(module, value));
            return factors.iter().zip(&operands).all(only_adds).then_some(constant);
        };
        let (bound, offset) = if factors[at] > 0 { (&counted.lower, 0) } else { (&counted.upper, -1) };
        let extreme = sum.adopt(bound).first().filter(|_| counted.step > 0)?.plus(&AffineExpr::Const(offset));
        sum = sum.with_results([sum.results.first()?.replaced(&AffineExpr::Dim(at), &extreme)]).composed(module);
    }
    None
}

/// Whether the value is a size, or comes from sizes as those of a broadcast or a reshape do, and so is not negative.
fn is_size(module: &Module, value: Value) -> bool {
    let mut pending = vec![module.value(value)];
    for _ in 0..MOST_SOURCES {
        let Some(value) = pending.pop() else { return true };
        match value.defining_op().map(|op| (op.opcode(), op)) {
            Some((memref::DIM | tensor::DIM, _)) => {}
            Some((arith::MAXUI | arith::MAXSI | arith::DIVSI | arith::DIVUI, op)) => pending.extend(op.operands()),
            _ if value.constant_int().is_some_and(|number| number >= 0) => {}
            _ => return false,
        }
    }
    false
}

/// The view of an `affine.for`, or else a reason to decline.
pub fn counted_loop(op: OpView) -> Result<Loop> {
    Loop::of(op).ok_or_else(|| reason!("it is no affine.for"))
}

/// Puts the body of a loop that runs once in the loop's place, and says whether it was such a loop.
///
/// ```text
/// affine.for %i = 4 to 5 { use(%i) }   =>   %c4 = arith.constant 4   // at the top of the function
///                                           use(%c4)
/// ```
///
/// Call it within the work of a rule.
pub fn promote_single_turn(rw: &mut Rewriter, op: Op) -> Result<bool> {
    let counted = counted_loop(rw.view(op))?;
    if Turns::of(rw.module(), &counted).ok().and_then(|turns| turns.known()) != Some(1) {
        return Ok(false);
    }
    rw.concerning(op, |rw| {
        let start = if rw.value(counted.counter).is_used() { start_of(rw, &counted) } else { counted.counter };
        let arguments = rw.module().arguments(counted.body).to_vec();
        for (old, new) in arguments.into_iter().zip([start].into_iter().chain(counted.inits)) {
            rw.replace_all_uses(old, new);
        }
        let results = rw.take_terminator(counted.body);
        rw.splice_block(counted.body, &[], rw.point_before(op));
        rw.replace(op, &results).map(|()| true)
    })
}

fn start_of(rw: &mut Rewriter, counted: &Loop) -> Value {
    match (&counted.lower.results[..], &counted.lower.operands()[..]) {
        (&[AffineExpr::Const(number)], _) => {
            let entry = rw.view(counted.op).ancestors().find(|outer| outer.is_function()).and_then(|it| it.entry(0));
            let point = entry.map(|entry| rw.point_at_start(entry)).or_else(|| rw.point_before(counted.op));
            rw.at(point, |rw| arith::index(rw, number))
        }
        ([AffineExpr::Dim(0)], &[only]) => only,
        _ => affine::mapping(rw, affine::APPLY, &counted.lower).value(),
    }
}
