//! Simplifies an affine expression by writing it as one sum, in which like terms meet and cancel.
//!
//! ```text
//! (d0 + 4) * 2 + s0 - d0   =>   d0 + s0 + 8
//! ```
//!
//! What is not linear, such as a quotient or a product of two variables, becomes one *compound* term of that sum. The
//! order of the terms is the one that MLIR prints.

use super::affine::{AffineExpr, AffineOp, gcd};
use crate::limits::AFFINE_TERMS;
use crate::sorting::Sorting;
use AffineExpr::{Binary, Const, Dim, Symbol};
use AffineOp::{Add, CeilDiv, FloorDiv, Mod, Mul};
use std::collections::BTreeMap;

/// In the order in which a sum is written.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Term {
    Dim(usize),
    Symbol(usize),
    /// By its position among the [`Compounds`].
    Compound(usize),
    One,
}

/// Each term with its factor.
type Sum = BTreeMap<Term, i64>;

/// The compound terms, in the order in which they were met.
#[derive(Default)]
struct Compounds(Vec<AffineExpr>);

fn added(mut sum: Sum, other: Sum, times: i64) -> Option<Sum> {
    for (term, factor) in other {
        let total = sum.entry(term).or_insert(0);
        *total = total.checked_add(factor.checked_mul(times)?).filter(|&total| total != i64::MIN)?;
    }
    sum.retain(|_, factor| *factor != 0);
    Some(sum)
}

impl Compounds {
    /// `None` where a factor overflows, a divisor is not positive, or the terms grow past their limit.
    fn sum_of(&mut self, expr: &AffineExpr) -> Option<Sum> {
        let (op, lhs, rhs) = match expr {
            Dim(position) => return Some([(Term::Dim(*position), 1)].into()),
            Symbol(position) => return Some([(Term::Symbol(*position), 1)].into()),
            Const(number) => return added(Sum::new(), [(Term::One, 1)].into(), *number),
            Binary(op, sides) => (*op, self.sum_of(&sides.0)?, &sides.1),
        };
        match (op, rhs) {
            (Add, _) => added(lhs, self.sum_of(rhs)?, 1),
            (Mul, Const(factor)) => added(Sum::new(), lhs, *factor),
            (Mod, &Const(modulus)) if lhs.values().all(|factor| factor.checked_rem(modulus) == Some(0)) => {
                (modulus > 0).then(Sum::new)
            }
            // A remainder is spelled out. It comes back if its two terms end up side by side.
            (Mod, Const(modulus)) => added(lhs.clone(), self.quotient(FloorDiv, lhs, *modulus)?, -modulus),
            (FloorDiv | CeilDiv, Const(divisor)) => self.quotient(op, lhs, *divisor),
            _ => {
                let rhs = self.sum_of(rhs)?;
                self.compound(AffineExpr::binary(op, self.written(&lhs), self.written(&rhs)))
            }
        }
    }

    /// The quotient, in its lowest terms.
    fn quotient(&mut self, op: AffineOp, mut dividend: Sum, divisor: i64) -> Option<Sum> {
        let common = dividend.values().fold((divisor > 0).then_some(divisor)?, |common, f| gcd(common, f.abs()));
        dividend.values_mut().for_each(|factor| *factor /= common);
        if common == divisor {
            return Some(dividend);
        }
        self.compound(AffineExpr::binary(op, self.written(&dividend), Const(divisor / common)))
    }

    fn compound(&mut self, expr: AffineExpr) -> Option<Sum> {
        let position = self.0.iter().position(|known| *known == expr).unwrap_or(self.0.len());
        if position == self.0.len() {
            (position < AFFINE_TERMS && expr.terms() <= AFFINE_TERMS).then(|| self.0.push(expr))?;
        }
        Some([(Term::Compound(position), 1)].into())
    }

    fn expr(&self, term: Term) -> AffineExpr {
        match term {
            Term::Dim(position) => Dim(position),
            Term::Symbol(position) => Symbol(position),
            Term::Compound(position) => self.0[position].clone(),
            Term::One => Const(1),
        }
    }

    fn written<'s>(&self, terms: impl IntoIterator<Item = (&'s Term, &'s i64)>) -> AffineExpr {
        terms.into_iter().fold(Const(0), |sum, (&term, &factor)| sum.plus(&self.expr(term).times(factor)))
    }

    /// Where a term stands in a sum that is not linear. Those that start with a variable go by its position.
    fn rank(&self, term: Term) -> (usize, Place) {
        match self.expr(term) {
            Dim(position) => (position, Place::Dim),
            Symbol(position) => (position, Place::Symbol),
            Binary(_, sides) => match (&sides.0, &sides.1, term) {
                (Dim(position), Const(_), Term::Compound(met)) => (*position, Place::DimByNumber(usize::MAX - met)),
                (Dim(position), Dim(other) | Symbol(other), _) => (*position, Place::DimByVariable(*other)),
                (Symbol(position), Dim(_) | Symbol(_) | Const(_), _) => (*position, Place::SymbolByAny),
                _ => (usize::MAX, Place::Dim),
            },
            Const(_) => (usize::MAX, Place::Dim),
        }
    }
}

/// The order among the terms that start with a variable of the same position.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Place {
    Dim,
    DimByNumber(usize),
    DimByVariable(usize),
    Symbol,
    SymbolByAny,
}

impl AffineExpr {
    /// Whether it multiplies and divides only by numbers.
    fn is_linear(&self) -> bool {
        match self {
            Binary(Add, sides) => sides.0.is_linear() && sides.1.is_linear(),
            Binary(_, sides) => sides.0.is_linear() && matches!(sides.1, Const(_)),
            _ => true,
        }
    }

    /// The expression as one sum; or as it is, where that would overflow or grow past the limit.
    pub fn simplified(&self) -> Self {
        let (expr, mut compounds) = (self.with_symbols_cancelled(), Compounds::default());
        let Some(sum) = compounds.sum_of(&expr) else { return expr };
        // One sum is as deep as it has terms, however shallow the brackets kept them.
        if sum.keys().map(|&term| compounds.expr(term).terms()).sum::<usize>() > AFFINE_TERMS {
            return expr;
        }
        let in_order = compounds.written(&sum);
        if expr.is_linear() || in_order == expr {
            return in_order;
        }
        let mut terms: Vec<_> = sum.iter().collect();
        terms.order_by_key(|&(&term, _)| compounds.rank(term));
        compounds.written(terms)
    }

    /// The factor of each dimension and symbol, and then the constant, if it is a sum of nothing else.
    pub fn factors(&self, dims: usize, symbols: usize) -> Option<Vec<i64>> {
        let mut compounds = Compounds::default();
        let sum = compounds.sum_of(self).filter(|_| compounds.0.is_empty())?;
        let terms = (0..dims).map(Term::Dim).chain((0..symbols).map(Term::Symbol)).chain([Term::One]);
        Some(terms.map(|term| sum.get(&term).copied().unwrap_or(0)).collect())
    }

    /// Works out each division by a symbol that is a factor of all that it divides.
    fn with_symbols_cancelled(&self) -> Self {
        let Binary(op, sides) = self else { return self.clone() };
        let (lhs, rhs) = (sides.0.with_symbols_cancelled(), sides.1.with_symbols_cancelled());
        let exact = if matches!((op, &rhs), (Mod | FloorDiv | CeilDiv, Symbol(_))) { lhs.divided(&rhs) } else { None };
        match exact {
            Some(_) if *op == Mod => Const(0),
            Some(quotient) => quotient,
            None => Self::binary(*op, lhs, rhs),
        }
    }

    /// The exact quotient, if `symbol` is a factor of every term.
    fn divided(&self, symbol: &Self) -> Option<Self> {
        match self {
            Const(0) => Some(Const(0)),
            Binary(op @ (Add | Mod), sides) => {
                Some(Self::binary(*op, sides.0.divided(symbol)?, sides.1.divided(symbol)?))
            }
            Binary(Mul, sides) => match sides.0.divided(symbol) {
                Some(lhs) => Some(Self::binary(Mul, lhs, sides.1.clone())),
                None => Some(Self::binary(Mul, sides.0.clone(), sides.1.divided(symbol)?)),
            },
            _ => (self == symbol).then_some(Const(1)),
        }
    }
}
