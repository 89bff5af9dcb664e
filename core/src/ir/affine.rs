//! Affine expressions, maps and sets. Expressions are simplified as they are built, to the normal form that MLIR prints.

use std::rc::Rc;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AffineOp {
    Add,
    Mul,
    FloorDiv,
    CeilDiv,
    Mod,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum AffineExpr {
    Dim(usize),
    Symbol(usize),
    Const(i64),
    Binary(AffineOp, Rc<(AffineExpr, AffineExpr)>),
}

use AffineExpr::{Binary, Const, Dim, Symbol};
use AffineOp::{Add, CeilDiv, FloorDiv, Mod, Mul};

impl AffineOp {
    /// `None` where the result overflows or is undefined.
    pub fn evaluate(self, a: i64, b: i64) -> Option<i64> {
        let inexact = || a.checked_rem(b).map(|rest| rest != 0);
        match self {
            Add => a.checked_add(b),
            Mul => a.checked_mul(b),
            FloorDiv => Some(a.checked_div(b)? - i64::from(inexact()? && (a < 0) != (b < 0))),
            CeilDiv => Some(a.checked_div(b)? + i64::from(inexact()? && (a < 0) == (b < 0))),
            Mod => (b > 0).then(|| a.rem_euclid(b)),
        }
    }
}

impl AffineExpr {
    pub fn binary(op: AffineOp, lhs: Self, rhs: Self) -> Self {
        let simpler = match (op, &lhs, &rhs) {
            (_, Const(a), Const(b)) => op.evaluate(*a, *b).map(Const),
            (Add, ..) => simpler_sum(&lhs, &rhs),
            (Mul, ..) => simpler_product(&lhs, &rhs),
            (_, _, Const(divisor)) => simpler_division(op, &lhs, *divisor),
            _ => None,
        };
        simpler.unwrap_or_else(|| Binary(op, Rc::new((lhs, rhs))))
    }

    pub fn plus(&self, other: &Self) -> Self {
        Self::binary(Add, self.clone(), other.clone())
    }

    pub fn times(&self, factor: i64) -> Self {
        self.by(Mul, factor)
    }

    fn by(&self, op: AffineOp, constant: i64) -> Self {
        Self::binary(op, self.clone(), Const(constant))
    }

    /// The two sides, if this is an `op`.
    pub fn sides(&self, op: AffineOp) -> Option<(&Self, &Self)> {
        match self {
            Binary(found, sides) if *found == op => Some((&sides.0, &sides.1)),
            _ => None,
        }
    }

    /// The two sides, if this is an `op` with a constant on the right.
    pub fn with_constant(&self, op: AffineOp) -> Option<(&Self, i64)> {
        match self.sides(op)? {
            (lhs, Const(constant)) => Some((lhs, *constant)),
            _ => None,
        }
    }

    pub fn as_dim(&self) -> Option<usize> {
        match self {
            Dim(position) => Some(*position),
            _ => None,
        }
    }

    /// Whether `test` holds for any dimension, symbol or constant in the expression.
    pub fn any_leaf(&self, test: &impl Fn(&Self) -> bool) -> bool {
        match self {
            Binary(_, sides) => sides.0.any_leaf(test) || sides.1.any_leaf(test),
            leaf => test(leaf),
        }
    }

    pub fn has_dims(&self) -> bool {
        self.any_leaf(&|leaf| matches!(leaf, Dim(_)))
    }

    pub fn depth(&self) -> usize {
        match self {
            Binary(_, sides) => 1 + sides.0.depth().max(sides.1.depth()),
            _ => 0,
        }
    }

    /// How many dimensions, symbols and constants it spells.
    pub fn terms(&self) -> usize {
        match self {
            Binary(_, sides) => sides.0.terms() + sides.1.terms(),
            _ => 1,
        }
    }

    /// How often it spells that dimension or symbol.
    pub fn mentions(&self, leaf: &Self) -> usize {
        match self {
            Binary(_, sides) => sides.0.mentions(leaf) + sides.1.mentions(leaf),
            _ => usize::from(self == leaf),
        }
    }

    /// With `new` in the place of one dimension or symbol.
    pub fn replaced(&self, leaf: &Self, new: &Self) -> Self {
        match self {
            Binary(op, sides) => Self::binary(*op, sides.0.replaced(leaf, new), sides.1.replaced(leaf, new)),
            _ => if self == leaf { new } else { self }.clone(),
        }
    }

    /// Replaces dimensions and symbols by position. Those past the end of their list stay.
    pub fn substitute(&self, dims: &[Self], symbols: &[Self]) -> Self {
        match self {
            Dim(position) => dims.get(*position).unwrap_or(self).clone(),
            Symbol(position) => symbols.get(*position).unwrap_or(self).clone(),
            Const(_) => self.clone(),
            Binary(op, sides) => {
                Self::binary(*op, sides.0.substitute(dims, symbols), sides.1.substitute(dims, symbols))
            }
        }
    }

    /// A number that divides every value of the expression; 0 if that value is always 0.
    pub fn known_divisor(&self) -> i64 {
        match self {
            Dim(_) | Symbol(_) => 1,
            Const(value) => value.checked_abs().unwrap_or(1),
            Binary(Mul, sides) => sides.0.known_divisor().checked_mul(sides.1.known_divisor()).unwrap_or(1),
            Binary(Add | Mod, sides) => gcd(sides.0.known_divisor(), sides.1.known_divisor()),
            Binary(FloorDiv | CeilDiv, sides) => match (sides.0.known_divisor(), &sides.1) {
                (known, &Const(divisor)) if known.checked_rem(divisor) == Some(0) => (known / divisor).abs(),
                _ => 1,
            },
        }
    }

    fn is_multiple_of(&self, divisor: i64) -> bool {
        self.known_divisor().checked_rem(divisor) == Some(0)
    }
}

pub fn gcd(a: i64, b: i64) -> i64 {
    if b == 0 { a } else { gcd(b, a % b) }
}

/// In a sum or product, dimensions go before symbols and symbols before constants; lone ones go by position.
fn belongs_on_the_right(lhs: &AffineExpr, rhs: &AffineExpr) -> bool {
    match (lhs, rhs) {
        (Const(_), _) => true,
        (Dim(a), Dim(b)) | (Symbol(a), Symbol(b)) => a > b,
        _ => !lhs.has_dims() && rhs.has_dims(),
    }
}

fn simpler_sum(lhs: &AffineExpr, rhs: &AffineExpr) -> Option<AffineExpr> {
    if belongs_on_the_right(lhs, rhs) {
        return Some(rhs.plus(lhs));
    }
    match (lhs.with_constant(Add), rhs) {
        (_, Const(0)) => return Some(lhs.clone()),
        (Some((rest, a)), Const(b)) => return Some(rest.by(Add, a.checked_add(*b)?)),
        _ => {}
    }
    let (left, a) = lhs.with_constant(Mul).unwrap_or((lhs, 1));
    let (right, b) = rhs.with_constant(Mul).unwrap_or((rhs, 1));
    if left == right {
        return Some(left.times(a.checked_add(b)?));
    }
    if let Some((rest, constant)) = lhs.with_constant(Add) {
        return Some(rest.plus(rhs).by(Add, constant));
    }
    as_remainder(lhs, right, b).or_else(|| {
        // A multiple of a quotient may still meet the last term before it.
        let ((rest, last), _) = lhs.sides(Add).zip(rhs.sides(Mul)?.0.sides(FloorDiv))?;
        Some(rest.plus(&simpler_sum(last, rhs)?))
    })
}

/// `lhs + right * factor` as `x mod q`, if it is `x - (x floordiv q) * q`.
fn as_remainder(lhs: &AffineExpr, right: &AffineExpr, factor: i64) -> Option<AffineExpr> {
    let (quotient, modulus) = match (right.sides(Mul), factor) {
        (Some((quotient, modulus)), -1) => (quotient, modulus.clone()),
        _ => (right, Const(factor.checked_neg().filter(|modulus| *modulus > 0)?)),
    };
    (quotient.sides(FloorDiv)? == (lhs, &modulus)).then(|| AffineExpr::binary(Mod, lhs.clone(), modulus))
}

fn simpler_product(lhs: &AffineExpr, rhs: &AffineExpr) -> Option<AffineExpr> {
    if belongs_on_the_right(lhs, rhs) {
        return Some(AffineExpr::binary(Mul, rhs.clone(), lhs.clone()));
    }
    match (lhs.with_constant(Mul), rhs) {
        (_, Const(1)) => Some(lhs.clone()),
        (_, Const(0)) => Some(Const(0)),
        (Some((rest, a)), Const(b)) => Some(rest.times(a.checked_mul(*b)?)),
        (Some((rest, factor)), _) => Some(AffineExpr::binary(Mul, rest.clone(), rhs.clone()).times(factor)),
        (None, _) => None,
    }
}

fn simpler_division(op: AffineOp, lhs: &AffineExpr, divisor: i64) -> Option<AffineExpr> {
    let divides = |value: i64| value.checked_rem(divisor) == Some(0);
    if op == Mod {
        return match (lhs.sides(Add), lhs.with_constant(Mod)) {
            _ if divisor < 1 => None,
            _ if lhs.is_multiple_of(divisor) => Some(Const(0)),
            (Some((multiple, rest)), _) if multiple.is_multiple_of(divisor) => Some(rest.by(Mod, divisor)),
            (Some((rest, multiple)), _) if multiple.is_multiple_of(divisor) => Some(rest.by(Mod, divisor)),
            (_, Some((inner, modulus))) if modulus >= 1 && divides(modulus) => Some(inner.by(Mod, divisor)),
            _ => None,
        };
    }
    match (lhs.with_constant(Mul), lhs.sides(Add)) {
        _ if divisor == 1 => Some(lhs.clone()),
        (Some((rest, factor)), _) if divides(factor) => Some(rest.times(factor / divisor)),
        (_, Some((a, b))) if op == FloorDiv && (a.is_multiple_of(divisor) || b.is_multiple_of(divisor)) => {
            Some(a.by(op, divisor).plus(&b.by(op, divisor)))
        }
        _ => None,
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct AffineMap {
    pub dims: usize,
    pub symbols: usize,
    pub results: Vec<AffineExpr>,
}

impl AffineMap {
    /// A map without symbols.
    pub fn new(dims: usize, results: impl IntoIterator<Item = AffineExpr>) -> Self {
        Self { dims, symbols: 0, results: results.into_iter().collect() }
    }

    /// The map that picks these dimensions, in this order.
    pub fn picking(dims: usize, picked: impl IntoIterator<Item = usize>) -> Self {
        Self::new(dims, picked.into_iter().map(Dim))
    }

    pub fn identity(dims: usize) -> Self {
        Self::picking(dims, 0..dims)
    }

    pub fn is_identity(&self) -> bool {
        self.results.iter().map(AffineExpr::as_dim).eq((0..self.dims).map(Some))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct IntegerSet {
    /// Each result is one constraint's left side.
    pub sides: AffineMap,
    /// For each constraint, whether it is `== 0` rather than `>= 0`.
    pub is_equality: Vec<bool>,
}
