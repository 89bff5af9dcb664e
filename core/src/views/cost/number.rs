//! An integer in the present turn of the loops around it, and how it will go on in their next turns.
//!
//! This lets one walk through a loop's body stand for many turns. In a loop over tiles of 32 up to 100,
//! `min(i + 32, 100) - i` is 32, and says that it stays so for three turns. The fourth gets a walk of its own.

use crate::ir::AffineOp;

/// A number for each walk through a loop's body. An inner loop's is greater than those around it.
pub type TurnId = usize;

#[derive(Clone, Copy, PartialEq)]
pub struct Trend {
    pub turn: TurnId,
    /// What each turn adds.
    pub slope: i64,
    /// For how many turns that holds, the present one included.
    pub turns: u64,
}

#[derive(Clone, PartialEq)]
pub struct Number {
    pub value: i64,
    /// None for a loop that it does not depend on.
    pub trends: Vec<Trend>,
}

impl From<i64> for Number {
    fn from(value: i64) -> Self {
        Self { value, trends: Vec::new() }
    }
}

impl Number {
    pub fn is_steady(&self) -> bool {
        self.trends.iter().all(|trend| trend.slope == 0)
    }

    /// Whether it is not negative, and will not become so.
    pub fn is_natural(&self) -> bool {
        self.value >= 0 && self.trends.iter().all(|trend| trend.slope >= 0)
    }

    /// As a counter, to which each turn adds `slope`.
    pub fn counting(mut self, turn: TurnId, slope: i64) -> Self {
        self.trends.extend((slope != 0).then_some(Trend { turn, slope, turns: u64::MAX }));
        self
    }

    /// Promises only the present value, and so only the present turn of each loop that changes it.
    pub fn held(mut self) -> Self {
        for trend in self.trends.iter_mut().filter(|trend| trend.slope != 0) {
            (trend.slope, trend.turns) = (0, 1);
        }
        self
    }

    /// `self + other * factor`. With a factor of 0 it is `self`, for as long as `other`'s trends hold too.
    pub fn plus(mut self, other: &Self, factor: i64) -> Option<Self> {
        self.value = self.value.checked_add(other.value.checked_mul(factor)?)?;
        for theirs in &other.trends {
            let slope = theirs.slope.checked_mul(factor)?;
            match self.trends.iter_mut().find(|ours| ours.turn == theirs.turn) {
                Some(ours) => (ours.slope, ours.turns) = (ours.slope.checked_add(slope)?, ours.turns.min(theirs.turns)),
                None => self.trends.push(Trend { slope, ..*theirs }),
            }
        }
        self.trends.retain(|trend| trend.slope != 0 || trend.turns != u64::MAX);
        Some(self)
    }

    pub fn times(&self, other: &Self) -> Option<Self> {
        let (moving, factor) = if self.is_steady() { (other, self) } else { (self, other) };
        Self::from(0).plus(moving, factor.value)?.plus(&factor.clone().held(), 0)
    }

    /// What an op without a trend of its own makes of two numbers, if that is `value` in the present turn.
    pub fn derived(value: i64, a: &Self, b: &Self) -> Option<Self> {
        Self::from(value).plus(&a.clone().held(), 0)?.plus(&b.clone().held(), 0)
    }

    pub fn affine(&self, op: AffineOp, other: &Self) -> Option<Self> {
        let (value, divisor) = (op.evaluate(self.value, other.value)?, other.value);
        match op {
            AffineOp::Add => self.clone().plus(other, 1),
            AffineOp::Mul => self.times(other),
            _ if divisor > 0 && self.trends.iter().all(|trend| trend.slope % divisor == 0) => {
                let mut result = Self { value, ..self.clone() };
                for trend in &mut result.trends {
                    trend.slope = if op == AffineOp::Mod { 0 } else { trend.slope / divisor };
                }
                result.plus(&other.clone().held(), 0)
            }
            _ => Self::derived(value, self, other),
        }
    }

    /// -1, 0 or 1 as `self` is less than, equal to or greater than `other`, for as long as it stays so.
    pub fn order(&self, other: &Self) -> Option<Self> {
        let mut gap = self.clone().plus(other, -1)?;
        // Only the innermost loop that moves the gap is looked ahead in.
        let innermost = gap.trends.iter().filter(|trend| trend.slope != 0).map(|trend| trend.turn).max();
        let Self { value, trends } = &mut gap;
        for trend in trends.iter_mut().filter(|trend| Some(trend.turn) == innermost) {
            if trend.slope.signum() != value.signum() {
                trend.turns = trend.turns.min(value.unsigned_abs().div_ceil(trend.slope.unsigned_abs()).max(1));
            }
            trend.slope = 0;
        }
        Some(Self { value: gap.value.signum(), ..gap.held() })
    }

    /// The lesser of two for a `side` of -1, and the greater for 1.
    pub fn extreme(self, other: Self, side: i64) -> Option<Self> {
        let order = self.order(&other)?;
        if order.value == -side { other } else { self }.plus(&order, 0)
    }
}
