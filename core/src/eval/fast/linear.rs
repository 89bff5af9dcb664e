//! Integers that are linear in the position within a nest: a constant, plus a multiple of each loop's turn.
//!
//! Arithmetic on them gives `None` where a coefficient overflows.

use smallvec::SmallVec;

#[derive(Clone, Default)]
pub struct Linear {
    pub constant: i64,
    /// By loop. Those past the end are 0.
    factors: SmallVec<[i64; 8]>,
}

impl Linear {
    pub fn constant(constant: i64) -> Self {
        Self { constant, ..Self::default() }
    }

    /// The turn of one loop, from 0.
    pub fn turn(level: usize) -> Self {
        Self { constant: 0, factors: (0..=level).map(|other| i64::from(other == level)).collect() }
    }

    #[inline]
    pub fn factor(&self, level: usize) -> i64 {
        self.factors.get(level).copied().unwrap_or(0)
    }

    pub fn as_constant(&self) -> Option<i64> {
        self.factors.iter().all(|&factor| factor == 0).then_some(self.constant)
    }

    pub fn plus(&self, other: &Self) -> Option<Self> {
        let levels = 0..self.factors.len().max(other.factors.len());
        let factors = levels.map(|level| self.factor(level).checked_add(other.factor(level))).collect::<Option<_>>()?;
        Some(Self { constant: self.constant.checked_add(other.constant)?, factors })
    }

    pub fn times(&self, scale: i64) -> Option<Self> {
        let factors = self.factors.iter().map(|factor| factor.checked_mul(scale)).collect::<Option<_>>()?;
        Some(Self { constant: self.constant.checked_mul(scale)?, factors })
    }

    /// `None` unless that leaves no remainder.
    pub fn divided(&self, divisor: i64) -> Option<Self> {
        let exactly = |number: i64| (number.checked_rem(divisor)? == 0).then(|| number / divisor);
        Some(Self {
            constant: exactly(self.constant)?,
            factors: self.factors.iter().copied().map(exactly).collect::<Option<_>>()?,
        })
    }

    /// The least and the greatest value within loops of these ranges, none of them empty, if both fit in 64 bits.
    pub fn reach(&self, ranges: &[usize]) -> Option<[i64; 2]> {
        let mut reach = [self.constant; 2];
        for (&factor, &range) in self.factors.iter().zip(ranges) {
            let end = &mut reach[usize::from(factor > 0)];
            *end = end.checked_add(factor.checked_mul(i64::try_from(range - 1).ok()?)?)?;
        }
        Some(reach)
    }

    /// Whether the two have the same value at every point.
    pub fn equals(&self, other: &Self, ranges: &[usize]) -> bool {
        let agrees = |level: usize| ranges[level] == 1 || self.factor(level) == other.factor(level);
        self.constant == other.constant && (0..ranges.len()).all(agrees)
    }

    /// The value at a point of loops over which it has a [`Self::reach`].
    #[inline]
    pub fn at(&self, point: &[i64]) -> i64 {
        self.factors
            .iter()
            .zip(point)
            .fold(self.constant, |sum, (factor, &turn)| sum.wrapping_add(factor.wrapping_mul(turn)))
    }
}
