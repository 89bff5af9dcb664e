//! Finds a solution in integers of linear equalities and inequalities, or proves that there is none.
//!
//! Equalities go first, by changes of variables that keep the integer points. Fourier-Motzkin elimination then takes the
//! variables out of the inequalities one by one. That may lose the gaps between integers, so a search puts the variables
//! back in the opposite order. Each answer is exact; past the limits there is none.

use super::linear::Linear;
use crate::diagnostic::{Reason, Result, reason};
use crate::limits::{DEPENDENCE_CONSTRAINTS, DEPENDENCE_TRIALS};
use crate::sorting::Sorting;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use std::collections::BTreeSet;

#[derive(Clone, Default)]
pub struct System {
    variables: usize,
    /// Each is 0.
    equalities: Vec<Linear>,
    /// Each is at least 0.
    inequalities: Vec<Linear>,
}

/// Why solving ends early.
enum Stop {
    NoSolution,
    TooHard,
}

/// A variable, and a sum that was added to it wherever it stood.
type Shift = (usize, Linear);

/// A variable, and the inequalities that had it when it was taken out.
type Level = (usize, Vec<Linear>);

fn too_hard() -> Reason {
    reason!("its subscripts and bounds are too many or too large to solve")
}

impl System {
    pub fn variable(&mut self) -> Linear {
        self.variables += 1;
        Linear::variable(self.variables - 1)
    }

    /// Requires that the sum is at least 0.
    pub fn require(&mut self, sum: Linear) {
        self.inequalities.push(sum);
    }

    pub fn require_zero(&mut self, sum: Linear) {
        self.equalities.push(sum);
    }

    /// A new variable that is the quotient by a positive number, rounded down.
    pub fn quotient(&mut self, dividend: Linear, divisor: i64) -> Linear {
        let quotient = self.variable();
        let remainder = dividend - quotient.clone() * divisor;
        self.require(Linear::from(divisor - 1) - remainder.clone());
        self.require(remainder);
        quotient
    }

    /// A value for each variable, near 0, for [`Linear::at`].
    pub fn solve(&self) -> Result<Option<Vec<i64>>> {
        let (mut point, mut is_solved) = (vec![0; self.variables], true);
        for part in self.parts() {
            match part.solve_into(&mut point) {
                Ok(()) => {}
                Err(Stop::NoSolution) => return Ok(None),
                Err(Stop::TooHard) => is_solved = false,
            }
        }
        is_solved.then_some(Some(point)).ok_or_else(too_hard)
    }

    /// Whether a solution is left if the equalities are solved for the variables `first` and then for the others, which
    /// may so become fractions, and no search follows. MLIR 22 decides in about that way, and suspects what is not there.
    pub fn is_roughly_solvable(&self, first: &[usize]) -> bool {
        self.parts().all(|mut part| {
            let left = part.drop_equalities_roughly(first).and_then(|()| part.eliminate_all_but(None));
            !matches!(left, Err(Stop::NoSolution))
        })
    }

    /// Systems that share no variable, mostly one for each axis. The first has the latest inequality, which is the one
    /// most likely to leave no solution.
    fn parts(&self) -> impl Iterator<Item = Self> {
        let all = || self.inequalities.iter().rev().chain(&self.equalities);
        // Each variable leads, by way of lower ones, to the lowest of its part.
        let mut lower: Vec<_> = (0..self.variables).collect();
        let lowest = |lower: &[usize], mut variable: usize| {
            while lower[variable] != variable {
                variable = lower[variable];
            }
            variable
        };
        for terms in all().flat_map(|sum| sum.terms.windows(2)) {
            let (a, b) = (lowest(&lower, terms[0].0), lowest(&lower, terms[1].0));
            lower[a.max(b)] = a.min(b);
        }
        let part_of = move |sum: &Linear| sum.terms.first().map(|term| lowest(&lower, term.0));
        let parts: IndexSet<_, FxBuildHasher> = all().map(&part_of).collect();
        parts.into_iter().map(move |part| {
            let within = |sums: &[Linear]| sums.iter().filter(|sum| part_of(sum) == part).cloned().collect();
            let (equalities, inequalities) = (within(&self.equalities), within(&self.inequalities));
            Self { variables: self.variables, equalities, inequalities }
        })
    }

    /// Numbers that the sum is never below and never above, where there are any. It need not reach them.
    pub fn range(&self, sum: &Linear) -> [Option<i64>; 2] {
        let mut system = self.clone();
        let (kept, difference) = (self.variables, system.variable() - sum.clone());
        system.inequalities.extend([difference.clone() * -1, difference]);
        let mut system = system.parts().next().unwrap_or_default();
        let left = system.drop_equalities().and_then(|_| system.eliminate_all_but(Some(kept)));
        let ends = left.ok().and_then(|_| bounds(kept, &system.inequalities, &vec![0; system.variables]));
        ends.unwrap_or([None, None])
    }

    fn solve_into(mut self, point: &mut [i64]) -> Result<(), Stop> {
        let shifts = self.drop_equalities()?;
        let levels = self.eliminate_all_but(None)?;
        search(&levels, point, &mut { DEPENDENCE_TRIALS })?;
        for (variable, shift) in shifts.into_iter().rev() {
            point[variable] = (shift + Linear::variable(variable)).at(point).ok_or(Stop::TooHard)?;
        }
        Ok(())
    }

    /// Runs Euclid's algorithm on the factors of each equality until one is 1 or -1, and then solves for that variable.
    fn drop_equalities(&mut self) -> Result<Vec<Shift>, Stop> {
        if self.equalities.len() + self.inequalities.len() > DEPENDENCE_CONSTRAINTS {
            return Err(Stop::TooHard);
        }
        let mut shifts = Vec::new();
        while let Some(mut equality) = self.equalities.pop() {
            to_lowest_terms(&mut equality)?;
            let Some(&(variable, least)) = equality.terms.iter().min_by_key(|term| term.1.abs()) else { continue };
            let shift = if least.abs() == 1 {
                equality * -least
            } else {
                let others = equality.terms.iter().filter(|term| term.0 != variable);
                let shift = others.fold(Linear::default(), |sum, it| sum - Linear::variable(it.0) * (it.1 / least));
                self.equalities.push(equality);
                shift
            };
            for sum in self.equalities.iter_mut().chain(&mut self.inequalities) {
                let factor = sum.factor(variable);
                if factor != 0 {
                    *sum = std::mem::take(sum).plus(&shift, factor);
                }
            }
            shifts.push((variable, shift));
        }
        Ok(shifts)
    }

    fn drop_equalities_roughly(&mut self, first: &[usize]) -> Result<(), Stop> {
        self.equalities.iter_mut().try_for_each(to_lowest_terms)?;
        for variable in first.iter().copied().chain((0..self.variables).filter(|it| !first.contains(it))) {
            let has_it = |sum: &Linear| sum.factor(variable) != 0;
            let Some(at) = self.equalities.iter().position(has_it) else {
                // Only at a variable that no equality settles is it noticed that an equality has no whole solution.
                if self.inequalities.iter().any(has_it) {
                    self.equalities.iter_mut().try_for_each(to_lowest_terms)?;
                }
                continue;
            };
            let equality = self.equalities.remove(at);
            let own = equality.factor(variable);
            for sum in self.equalities.iter_mut().chain(&mut self.inequalities).filter(|sum| has_it(sum)) {
                let factor = sum.factor(variable);
                *sum = (std::mem::take(sum) * own.abs()).plus(&equality, -factor * own.signum());
            }
        }
        self.equalities.iter_mut().try_for_each(to_lowest_terms)
    }

    fn eliminate_all_but(&mut self, kept: Option<usize>) -> Result<Vec<Level>, Stop> {
        let terms = self.inequalities.iter().flat_map(|sum| &sum.terms);
        let mut left: BTreeSet<_> = terms.map(|term| term.0).filter(|&variable| Some(variable) != kept).collect();
        let mut levels = Vec::new();
        self.tighten()?;
        while let Some(variable) = self.cheapest(&left) {
            left.remove(&variable);
            let having: Vec<_> = self.inequalities.extract_if(.., |sum| sum.factor(variable) != 0).collect();
            let (lower, upper): (Vec<_>, Vec<_>) = having.iter().partition(|sum| sum.factor(variable) > 0);
            if self.inequalities.len() + lower.len() * upper.len() > DEPENDENCE_CONSTRAINTS {
                return Err(Stop::TooHard);
            }
            for below in lower {
                let joined =
                    |above: &&Linear| (below.clone() * -above.factor(variable)).plus(above, below.factor(variable));
                self.inequalities.extend(upper.iter().map(joined));
            }
            self.tighten()?;
            levels.push((variable, having));
        }
        Ok(levels)
    }

    /// The variable to take out next: one that loses no gap if there is any, and that leaves the fewest inequalities.
    fn cheapest(&self, among: &BTreeSet<usize>) -> Option<usize> {
        // For the lower and the upper bounds of each variable: how many, and whether one has a factor.
        let mut sides = vec![[(0_usize, false); 2]; self.variables];
        for &(variable, factor) in self.inequalities.iter().flat_map(|sum| &sum.terms) {
            let side = &mut sides[variable][usize::from(factor < 0)];
            *side = (side.0 + 1, side.1 || factor.abs() > 1);
        }
        among.iter().copied().min_by_key(|&variable| {
            let [lower, upper] = sides[variable];
            (lower.1 && upper.1, lower.0 * upper.0)
        })
    }

    /// Brings each inequality to its lowest terms, and keeps the strictest of those that differ only in their constant.
    fn tighten(&mut self) -> Result<(), Stop> {
        for sum in &mut self.inequalities {
            match sum.common_factor() {
                _ if sum.has_overflowed => return Err(Stop::TooHard),
                0 if sum.constant < 0 => return Err(Stop::NoSolution),
                0 | 1 => {}
                common => sum.divide(common),
            }
        }
        self.inequalities.retain(|sum| !sum.terms.is_empty());
        self.inequalities.order_by(|a, b| (&a.terms, a.constant).cmp(&(&b.terms, b.constant)));
        self.inequalities.dedup_by(|a, b| a.terms == b.terms);
        Ok(())
    }
}

fn to_lowest_terms(equality: &mut Linear) -> Result<(), Stop> {
    match equality.common_factor() {
        _ if equality.has_overflowed => return Err(Stop::TooHard),
        0 if equality.constant == 0 => {}
        common if common == 0 || equality.constant % common != 0 => return Err(Stop::NoSolution),
        common => equality.divide(common),
    }
    Ok(())
}

/// The least and the greatest value that the inequalities leave a variable, which is 0 at `point`.
fn bounds(variable: usize, inequalities: &[Linear], point: &[i64]) -> Option<[Option<i64>; 2]> {
    let [mut least, mut most] = [None, None::<i64>];
    for sum in inequalities {
        let factor = sum.factor(variable);
        let bound = sum.at(point)?.checked_div_euclid(factor.abs())?;
        if factor > 0 {
            least = least.max(Some(bound.checked_neg()?));
        } else {
            most = Some(most.map_or(bound, |most| most.min(bound)));
        }
    }
    Some([least, most])
}

/// Gives values to the variables of these levels, from the last to the first.
fn search(levels: &[Level], point: &mut [i64], trials: &mut usize) -> Result<(), Stop> {
    let Some(((variable, inequalities), earlier)) = levels.split_last() else { return Ok(()) };
    point[*variable] = 0;
    let [least, most] = bounds(*variable, inequalities, point).ok_or(Stop::TooHard)?;
    let (least, most) = (least.unwrap_or(i64::MIN), most.unwrap_or(i64::MAX));
    let start = 0.min(most).max(least);
    for value in (start..=most).chain((least..start).rev()) {
        *trials = trials.checked_sub(1).ok_or(Stop::TooHard)?;
        point[*variable] = value;
        match search(earlier, point, trials) {
            Err(Stop::NoSolution) => {}
            ended => return ended,
        }
    }
    Err(Stop::NoSolution)
}
