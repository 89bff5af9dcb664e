//! Simplifies a map by what the loops around it say of its operands: their ranges, and their steps.
//!
//! ```text
//! (%i * 8 + %j) floordiv 8   =>   %i      where %j counts from 0 to 8
//! ```

use super::applied::Applied;
use super::views::Loop;
use crate::ir::AffineExpr::{Binary, Const, Dim, Symbol};
use crate::ir::AffineOp::{Add, CeilDiv, FloorDiv, Mod, Mul};
use crate::ir::{AffineExpr, Module, Value, gcd};

/// Which of a map's results counts.
#[derive(Clone, Copy, PartialEq)]
pub enum Extreme {
    Least,
    Greatest,
}

impl Extreme {
    pub fn among(self, numbers: impl IntoIterator<Item = i64>) -> Option<i64> {
        numbers.into_iter().reduce(if self == Self::Least { i64::min } else { i64::max })
    }
}

/// The least and the greatest value, as far as they are known.
type Range = [Option<i64>; 2];

fn last_value(counted: &Loop) -> Option<i64> {
    let (before_end, start) = (counted.upper.as_number()?.checked_sub(1)?, counted.lower.as_number());
    start.map_or(Some(before_end), |start| {
        before_end.checked_sub(before_end.checked_sub(start)?.checked_rem(counted.step)?)
    })
}

/// The loops that count a map's operands: the dimensions, and then the symbols.
struct Counters {
    loops: Vec<Option<Loop>>,
    dims: usize,
}

impl Counters {
    fn of(module: &Module, applied: &Applied) -> Self {
        let counting = |operand: Value| Loop::counted_by(module.value(operand)).filter(|counted| counted.step > 0);
        Self { loops: applied.operands().into_iter().map(counting).collect(), dims: applied.dims.len() }
    }

    fn counting(&self, leaf: &AffineExpr) -> Option<&Loop> {
        match leaf {
            Dim(position) => self.loops.get(*position)?.as_ref(),
            Symbol(position) => self.loops.get(self.dims + position)?.as_ref(),
            _ => None,
        }
    }

    fn range(&self, expr: &AffineExpr) -> Range {
        match expr {
            Binary(op @ (FloorDiv | CeilDiv), sides) if let Const(divisor @ 1..) = sides.1 => {
                self.range(&sides.0).map(|end| op.evaluate(end?, divisor))
            }
            Binary(Mod, sides) if let Const(modulus @ 1..) = sides.1 => match self.range(&sides.0) {
                [Some(least), Some(most)] if least.div_euclid(modulus) == most.div_euclid(modulus) => {
                    [least, most].map(|end| Some(end.rem_euclid(modulus)))
                }
                _ => [Some(0), Some(modulus - 1)],
            },
            _ => [0, 1].map(|end| self.end_of_sum(expr, end)),
        }
    }

    /// One end of the range of a plain sum: 0 for the least value, and 1 for the greatest.
    fn end_of_sum(&self, expr: &AffineExpr, end: usize) -> Option<i64> {
        let mut factors = expr.factors(self.dims, self.loops.len() - self.dims)?;
        let constant = factors.pop()?;
        factors.into_iter().zip(&self.loops).filter(|(factor, _)| *factor != 0).try_fold(
            constant,
            |sum, (factor, counted)| {
                let counted = counted.as_ref()?;
                let value = if (factor > 0) == (end == 0) { counted.lower.as_number() } else { last_value(counted) };
                sum.checked_add(value?.checked_mul(factor)?)
            },
        )
    }

    /// A number that divides every value of the expression.
    fn divisor(&self, expr: &AffineExpr) -> i64 {
        match self.counting(expr) {
            Some(counted) => counted.lower.results.iter().map(AffineExpr::known_divisor).fold(counted.step, gcd),
            None => expr.known_divisor(),
        }
    }

    /// Whether the expression is a number or a counter from 0 to below `end`.
    fn is_below(&self, expr: &AffineExpr, end: i64) -> bool {
        match (expr, self.counting(expr).and_then(Loop::constant_bounds)) {
            (Const(number), _) => (0..end).contains(number),
            (_, bounds) => bounds.is_some_and(|[lower, upper]| lower >= 0 && upper <= end),
        }
    }

    /// A sum as a multiple of some number, that number, and a rest that is below it.
    fn split<'e>(&self, sum: &'e AffineExpr) -> Option<(&'e AffineExpr, i64, &'e AffineExpr)> {
        let (lhs, rhs) = sum.sides(Add)?;
        let splits = [(lhs, rhs), (rhs, lhs)].map(|(multiple, rest)| (multiple, self.divisor(multiple), rest));
        splits.into_iter().find(|&(_, unit, rest)| self.is_below(rest, unit))
    }

    fn simplified(&self, expr: &AffineExpr) -> AffineExpr {
        let Binary(op, sides) = expr else { return expr.clone() };
        let expr = AffineExpr::binary(*op, self.simplified(&sides.0), self.simplified(&sides.1));
        self.simpler_division(&expr).unwrap_or(expr)
    }

    fn simpler_division(&self, expr: &AffineExpr) -> Option<AffineExpr> {
        let Binary(op, sides) = expr else { return None };
        let (FloorDiv | CeilDiv | Mod, dividend, &Const(divisor @ 1..)) = (*op, &sides.0, &sides.1) else {
            return None;
        };
        let divided = |part: &AffineExpr| AffineExpr::binary(*op, part.clone(), Const(divisor));
        match (op, self.range(dividend)) {
            (Add | Mul, _) => return None,
            (Mod, [Some(least @ 0..), Some(most)]) if least.max(most) < divisor => return Some(dividend.clone()),
            (FloorDiv | CeilDiv, [Some(least), Some(most)])
                if op.evaluate(least, divisor) == op.evaluate(most, divisor) =>
            {
                return op.evaluate(least, divisor).map(Const);
            }
            _ => {}
        }
        match (op, self.split(dividend)) {
            (FloorDiv, Some((multiple, unit, _))) => (divisor.checked_rem(unit)? == 0).then(|| divided(multiple)),
            (Mod, Some((_, unit, rest))) => (unit % divisor == 0).then(|| divided(rest)),
            (FloorDiv, None) => self.is_below(dividend, divisor).then_some(Const(0)),
            (Mod, None) => (self.divisor(dividend) % divisor == 0).then_some(Const(0)),
            _ => None,
        }
    }
}

impl Applied {
    /// Works out the divisions and remainders that the ranges of their operands decide.
    pub fn within_ranges(self, module: &Module) -> Self {
        let counters = Counters::of(module, &self);
        Self { results: self.results.iter().map(|expr| counters.simplified(expr)).collect(), ..self }
    }

    /// Drops each result that another always beats, and makes a number of each that has but one value.
    pub(super) fn without_needless(self, module: &Module, extreme: Extreme) -> Self {
        if self.operands().is_empty() {
            return self;
        }
        let counters = Counters::of(module, &self);
        // Mirrored, so that the greatest always wins.
        let mirrored = |[least, most]: Range| match extreme {
            Extreme::Greatest => [least, most],
            Extreme::Least => [most, least].map(|end| end?.checked_neg()),
        };
        let ranges: Vec<_> = self.results.iter().map(|expr| counters.range(expr)).collect();
        // Of results that beat each other, the first stays.
        let beats = |winner: usize, loser: usize| match (mirrored(ranges[winner]), mirrored(ranges[loser])) {
            ([Some(worst), best], [least, Some(most)]) if winner != loser => {
                worst > most || (worst == most && (winner < loser || best != Some(worst) || least != Some(most)))
            }
            _ => false,
        };
        // The counter of a loop that never runs has its range inside out, so that all may be beaten.
        let kept: Vec<_> = (0..ranges.len()).filter(|&at| !(0..ranges.len()).any(|other| beats(other, at))).collect();
        let result = |at: usize| match ranges[at] {
            [Some(least), Some(most)] if least == most => Const(least),
            _ => self.results[at].clone(),
        };
        if kept.is_empty() { self } else { self.with_results(kept.into_iter().map(result)) }
    }
}
