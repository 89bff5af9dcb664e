//! A sum of numbered integer variables, each with a factor, and a constant.

use crate::ir::gcd;
use std::ops::{Add, Mul, Sub};

/// Arithmetic on it never fails. An overflow is remembered instead, and a system with such a sum gives no answer.
#[derive(Clone, Default, PartialEq)]
pub struct Linear {
    /// In the order of the variables. No factor is 0.
    pub(super) terms: Vec<(usize, i64)>,
    pub(super) constant: i64,
    pub(super) has_overflowed: bool,
}

impl Linear {
    pub(super) fn variable(variable: usize) -> Self {
        Self { terms: vec![(variable, 1)], ..Self::default() }
    }

    pub fn as_number(&self) -> Option<i64> {
        (self.terms.is_empty() && !self.has_overflowed).then_some(self.constant)
    }

    pub(super) fn factor(&self, variable: usize) -> i64 {
        self.terms.iter().find(|term| term.0 == variable).map_or(0, |term| term.1)
    }

    /// The greatest number that divides every factor, or 0 if there is none.
    pub(super) fn common_factor(&self) -> i64 {
        self.terms.iter().fold(0, |common, term| gcd(common, term.1.abs()))
    }

    /// Divides by a positive number that divides every factor. The constant is rounded down.
    pub(super) fn divide(&mut self, divisor: i64) {
        self.terms.iter_mut().for_each(|term| term.1 /= divisor);
        self.constant = self.constant.div_euclid(divisor);
    }

    /// `self + other * times`.
    pub(super) fn plus(mut self, other: &Self, times: i64) -> Self {
        let mut has_overflowed = self.has_overflowed || other.has_overflowed;
        let mut add = |sum: &mut i64, part: i64| {
            // The lowest number is kept out, so that every number has a negative.
            match part.checked_mul(times).and_then(|part| sum.checked_add(part)).filter(|&it| it != i64::MIN) {
                Some(total) => *sum = total,
                None => has_overflowed = true,
            }
        };
        add(&mut self.constant, other.constant);
        for &(variable, factor) in &other.terms {
            let at = self.terms.binary_search_by_key(&variable, |term| term.0).unwrap_or_else(|at| {
                self.terms.insert(at, (variable, 0));
                at
            });
            add(&mut self.terms[at].1, factor);
        }
        self.terms.retain(|term| term.1 != 0);
        Self { has_overflowed, ..self }
    }

    /// Its value, given one for each variable.
    pub fn at(&self, point: &[i64]) -> Option<i64> {
        let add =
            |sum: i64, &(variable, factor): &(usize, i64)| sum.checked_add(point.get(variable)?.checked_mul(factor)?);
        self.terms.iter().try_fold(self.constant, add).filter(|_| !self.has_overflowed)
    }
}

impl From<i64> for Linear {
    fn from(constant: i64) -> Self {
        Self::default().plus(&Self { constant, ..Self::default() }, 1)
    }
}

impl<T: Into<Linear>> Add<T> for Linear {
    type Output = Self;

    fn add(self, other: T) -> Self {
        self.plus(&other.into(), 1)
    }
}

impl<T: Into<Linear>> Sub<T> for Linear {
    type Output = Self;

    fn sub(self, other: T) -> Self {
        self.plus(&other.into(), -1)
    }
}

impl Mul<i64> for Linear {
    type Output = Self;

    fn mul(self, factor: i64) -> Self {
        Self::default().plus(&self, factor)
    }
}
