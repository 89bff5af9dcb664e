//! Subscripts and bounds as sums of counters and symbols, and the stretch of values that a sum takes within loops.
//!
//! ```text
//! %i * 2 + %k      where %k counts from 0 to 3      =>      from %i * 2 to %i * 2 + 2
//! ```

use crate::diagnostic::{Result, reason};
use crate::dialects::affine::Applied;
use crate::ir::{AffineExpr, Module, Value};
use crate::passes::loops::dependence::Linear;
use crate::sorting::Sorting;
use std::collections::BTreeMap;

/// Its numbers are twice as wide as an index, so they saturate only where no program could have them.
#[derive(Clone, Default, PartialEq)]
pub struct Sum {
    /// No factor is 0.
    pub terms: BTreeMap<Value, i128>,
    pub constant: i128,
}

pub fn as_index(number: i128) -> Result<i64> {
    i64::try_from(number).map_err(|_| reason!(Limit, "its subscripts or bounds are too large"))
}

impl Sum {
    pub fn number(constant: i128) -> Self {
        Self { constant, ..Self::default() }
    }

    pub fn of_value(value: Value) -> Self {
        Self { terms: [(value, 1)].into(), constant: 0 }
    }

    /// One for each result, unless one divides, or multiplies two operands.
    pub fn all_of(module: &Module, applied: &Applied) -> Option<Vec<Self>> {
        let applied = applied.clone().composed(module);
        let operands = applied.operands();
        let sum = |expr: &AffineExpr| {
            let mut factors = expr.factors(applied.dims.len(), applied.symbols.len())?;
            let constant = Self::number(factors.pop()?.into());
            let terms = operands.iter().zip(factors);
            Some(terms.fold(constant, |sum, (&value, factor)| sum.plus(&Self::of_value(value), factor.into())))
        };
        applied.results.iter().map(sum).collect()
    }

    pub fn as_number(&self) -> Option<i128> {
        self.terms.is_empty().then_some(self.constant)
    }

    /// Its only value, if that has the factor 1.
    pub fn lone_term(&self) -> Option<Value> {
        self.terms.iter().next().filter(|&(_, &factor)| factor == 1 && self.terms.len() == 1).map(|term| *term.0)
    }

    pub fn has(&self, value: Value) -> bool {
        self.terms.contains_key(&value)
    }

    /// `self + other * times`.
    pub fn plus(mut self, other: &Self, times: i128) -> Self {
        self.constant = self.constant.saturating_add(other.constant.saturating_mul(times));
        for (&value, factor) in &other.terms {
            let total = self.terms.entry(value).or_insert(0);
            *total = total.saturating_add(factor.saturating_mul(times));
        }
        self.terms.retain(|_, factor| *factor != 0);
        self
    }

    pub fn minus(&self, other: &Self) -> Self {
        self.clone().plus(other, -1)
    }

    /// `None` unless the divisor divides every number in it.
    pub fn divided(mut self, divisor: i128) -> Option<Self> {
        for number in self.terms.values_mut().chain([&mut self.constant]) {
            *number = number.checked_div(divisor).filter(|quotient| quotient * divisor == *number)?;
        }
        Some(self)
    }

    /// With one end of the span in the value's place: the end that makes the sum least, or else greatest.
    fn at_end(mut self, value: Value, span: &Span, least: bool) -> Self {
        match self.terms.remove(&value) {
            Some(factor) => self.plus(if (factor > 0) == least { &span.low } else { &span.high }, factor),
            None => self,
        }
    }

    /// As a map whose first operands are those of `order` that it has.
    pub fn applied(&self, module: &Module, order: &[Value]) -> Result<Applied> {
        let mut terms: Vec<_> = self.terms.iter().collect();
        terms.order_by_key(|(value, _)| order.iter().position(|it| it == *value).unwrap_or(order.len()));
        let mut expr = AffineExpr::Const(as_index(self.constant)?);
        for (position, (_, factor)) in terms.iter().enumerate() {
            expr = expr.plus(&AffineExpr::Dim(position).times(as_index(**factor)?));
        }
        let dims = terms.into_iter().map(|term| *term.0).collect();
        Ok(Applied { results: vec![expr.simplified()], dims, symbols: Vec::new() }.tidied(module))
    }

    /// For the dependence analysis, given what each of its values is there.
    pub fn linear(&self, mut of_value: impl FnMut(Value) -> Result<Linear>) -> Result<Linear> {
        let add = |sum: Linear, (&value, &factor): (&Value, &i128)| Ok(sum + of_value(value)? * as_index(factor)?);
        self.terms.iter().try_fold(Linear::from(as_index(self.constant)?), add)
    }
}

/// Both ends belong to it.
#[derive(Clone, PartialEq)]
pub struct Span {
    pub low: Sum,
    pub high: Sum,
}

/// A counter, and the values that it takes.
pub type Stretch<'a> = (Value, &'a Span);

impl Span {
    pub fn point(sum: Sum) -> Self {
        Self { low: sum.clone(), high: sum }
    }

    pub fn between([low, high]: [i128; 2]) -> Self {
        Self { low: Sum::number(low), high: Sum::number(high) }
    }

    pub fn as_numbers(&self) -> Option<[i128; 2]> {
        Some([self.low.as_number()?, self.high.as_number()?])
    }

    /// How many values it has, if that is the same wherever it starts.
    pub fn width(&self) -> Option<i128> {
        self.high.minus(&self.low).as_number().map(|distance| distance.saturating_add(1))
    }

    pub fn has(&self, value: Value) -> bool {
        self.low.has(value) || self.high.has(value)
    }

    /// All that it reaches while these counters run, which are listed from the outside in.
    pub fn swept(&self, counters: &[Stretch]) -> Self {
        let end = |sum: &Sum, least| counters.iter().rev().fold(sum.clone(), |sum, it| sum.at_end(it.0, it.1, least));
        Self { low: end(&self.low, true), high: end(&self.high, false) }
    }

    /// Whether each counter moves it by a stride that `fits` the length which it sweeps by the shorter strides.
    pub fn moves_by(&self, counters: &[Stretch], fits: fn(&i128, &i128) -> bool) -> bool {
        let stride = |it: &Stretch| Some((self.low.terms.get(&it.0)?.saturating_abs(), it.1.width()));
        let mut strides: Vec<_> = counters.iter().filter_map(stride).filter(|it| it.1 != Some(1)).collect();
        strides.order();
        let extended = |length: i128, &(stride, turns): &(i128, Option<i128>)| {
            let added = stride.saturating_mul(turns?.saturating_sub(1));
            fits(&stride, &length).then(|| length.saturating_add(added))
        };
        self.width().and_then(|width| strides.iter().try_fold(width, extended)).is_some()
    }

    /// Whether spans, one for each axis, leave out no point of the box that they sweep.
    pub fn fill_their_box(spans: &[Self], counters: &[Stretch]) -> bool {
        let is_independent = |span: &Self| span.width() > Some(0) && !counters.iter().any(|it| span.has(it.0));
        let is_on_one_axis = |counter: Value| spans.iter().filter(|span| span.has(counter)).count() <= 1;
        counters.iter().all(|it| is_independent(it.1) && (it.1.width() == Some(1) || is_on_one_axis(it.0)))
            && spans.iter().all(|span| span.moves_by(counters, i128::le))
    }
}
