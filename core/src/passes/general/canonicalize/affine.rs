//! `affine.apply` in its simplest form: one map over distinct operands, none of them constant or another `affine.apply`.

use crate::diagnostic::ensure;
use crate::dialects::affine;
use crate::ir::{AffineExpr, AffineMap, AffineOp, Attr, Op, OpView, Traits, Type, Value, ValueView};
use crate::limits::AFFINE_TERMS;
use crate::passes::build::Extent;
use crate::rewrite::{Rewriter, Rewritten, Rule, rule};

pub const RULES: &[Rule] =
    &[rule!(compose_maps, [affine::APPLY], "Takes constants and the maps that give its operands into its own map.")
        .answers_to("SimplifyAffineOp")];

/// Composing can double an expression at each step, so it stops at this depth.
const DEEPEST: usize = 10;
/// A value that is computed from more values than this stays a dimension.
const MOST_SOURCES: usize = 64;

/// An expression, with the values of its dimensions and of its symbols.
#[derive(PartialEq)]
struct Applied {
    expr: AffineExpr,
    dims: Vec<Value>,
    symbols: Vec<Value>,
}

/// Whether the value may be a symbol: it is defined at the top of its function, or by a pure op on symbols alone.
fn is_symbol(value: ValueView) -> bool {
    let mut waiting = vec![value];
    for _ in 0..MOST_SOURCES {
        let Some(value) = waiting.pop() else { return true };
        let owner = value.block().and_then(|block| value.module.block_owner(block));
        if !owner.is_some_and(|owner| value.module.op(owner).has(Traits::ISOLATED)) {
            let Some(op) = value.defining_op().filter(|op| op.is_pure()) else { return false };
            waiting.extend(op.operands());
        }
    }
    false
}

/// The position of `value` in the list, which gains it if need be.
fn position(list: &mut Vec<Value>, value: Value) -> usize {
    list.iter().position(|&known| known == value).unwrap_or_else(|| {
        list.push(value);
        list.len() - 1
    })
}

impl Applied {
    fn of(op: OpView) -> Option<Self> {
        let (map, mut dims) = (op.attr("map")?.as_map()?, op.operand_ids());
        let symbols = dims.split_off(map.dims);
        Some(Self { expr: map.results.first()?.clone(), dims, symbols })
    }

    /// Each operand with the leaf that stands for it, dimensions first.
    fn leaves(&self) -> Vec<(AffineExpr, Value)> {
        let dims = (0..).map(AffineExpr::Dim).zip(self.dims.iter().copied());
        dims.chain((0..).map(AffineExpr::Symbol).zip(self.symbols.iter().copied())).collect()
    }

    /// Takes in the expressions of the operands that an `affine.apply` gives.
    fn composed(mut self, rw: &Rewriter) -> Self {
        let (leaves, dims) = (self.leaves(), self.dims.len());
        let inline = |(leaf, value)| {
            let inner = rw.value(value).defined_by(affine::APPLY).and_then(Self::of);
            let Some(inner) = inner.filter(|inner| inner.expr.depth() + self.expr.depth() < DEEPEST) else {
                return leaf;
            };
            let dims: Vec<_> = (self.dims.len()..).take(inner.dims.len()).map(AffineExpr::Dim).collect();
            let symbols: Vec<_> = (self.symbols.len()..).take(inner.symbols.len()).map(AffineExpr::Symbol).collect();
            self.dims.extend(inner.dims);
            self.symbols.extend(inner.symbols);
            inner.expr.substitute(&dims, &symbols)
        };
        let exprs: Vec<_> = leaves.into_iter().map(inline).collect();
        Self { expr: self.expr.substitute(&exprs[..dims], &exprs[dims..]), ..self }
    }

    /// Keeps each operand that is used once, as a symbol where it can be one.
    fn tidied(self, rw: &Rewriter) -> Self {
        let (mut dims, mut symbols) = (Vec::new(), Vec::new());
        let mut leaves = self.leaves();
        leaves.rotate_left(self.dims.len());
        let renamed = |(leaf, value): (AffineExpr, Value)| match Extent::of(rw, value) {
            _ if !self.expr.any_leaf(&|other| *other == leaf) => leaf,
            Extent::Static(number) => AffineExpr::Const(number),
            _ if leaf.as_dim().is_some() && !is_symbol(rw.value(value)) => AffineExpr::Dim(position(&mut dims, value)),
            _ => AffineExpr::Symbol(position(&mut symbols, value)),
        };
        let exprs: Vec<_> = leaves.into_iter().map(renamed).collect();
        let (for_symbols, for_dims) = exprs.split_at(self.symbols.len());
        Self { expr: flattened(&self.expr.substitute(for_dims, for_symbols)), dims, symbols }
    }

    fn extent(self, rw: &mut Rewriter) -> Extent {
        match self.expr {
            AffineExpr::Const(number) => Extent::Static(number),
            _ => Extent::Dynamic(self.build(rw)),
        }
    }

    fn build(self, rw: &mut Rewriter) -> Value {
        let map = AffineMap { dims: self.dims.len(), symbols: self.symbols.len(), results: vec![self.expr] };
        let op = rw.op(affine::APPLY).operands(&self.dims).operands(&self.symbols);
        op.attr("map", Attr::from(map)).result(&Type::Index).folded()
    }
}

/// Adds `expr` times `factor` to a sum of distinct terms with their factors.
fn gather(expr: &AffineExpr, factor: i64, terms: &mut Vec<(AffineExpr, i64)>) -> Option<()> {
    if let Some((lhs, rhs)) = expr.sides(AffineOp::Add) {
        return gather(lhs, factor, terms).and_then(|()| gather(rhs, factor, terms));
    }
    if let Some((rest, inner)) = expr.with_constant(AffineOp::Mul) {
        return gather(rest, factor.checked_mul(inner)?, terms);
    }
    // A remainder is spelled out. It comes back if its two terms end up side by side.
    if let Some((rest, modulus @ 1..)) = expr.with_constant(AffineOp::Mod).filter(|_| expr.depth() < DEEPEST) {
        let quotient = AffineExpr::binary(AffineOp::FloorDiv, flattened(rest), AffineExpr::Const(modulus));
        return gather(rest, factor, terms).and_then(|()| gather(&quotient, factor.checked_mul(-modulus)?, terms));
    }
    match terms.iter_mut().find(|(term, _)| term == expr) {
        Some((_, sum)) => *sum = sum.checked_add(factor)?,
        None => terms.push((expr.clone(), factor)),
    }
    // One sum is as deep as it has terms, however shallow the brackets kept them.
    (terms.len() <= AFFINE_TERMS).then_some(())
}

/// The expression as one sum: of dimensions, symbols, other terms and a constant.
fn flattened(expr: &AffineExpr) -> AffineExpr {
    let mut terms = Vec::new();
    if gather(expr, 1, &mut terms).is_none() {
        return expr.clone();
    }
    terms.sort_by_key(|(term, _)| match *term {
        AffineExpr::Dim(position) => (0, position),
        AffineExpr::Symbol(position) => (1, position),
        AffineExpr::Binary(..) => (2, 0),
        AffineExpr::Const(_) => (3, 0),
    });
    terms.iter().fold(AffineExpr::Const(0), |sum, (term, factor)| sum.plus(&term.times(*factor)))
}

fn compose_maps(rw: &mut Rewriter, op: Op) -> Rewritten {
    let simpler = Applied::of(rw.view(op)).map(|applied| applied.composed(rw).tidied(rw));
    ensure!(simpler != Applied::of(rw.view(op)), "its map is as simple as it gets");
    let value: Vec<_> = simpler.into_iter().map(|applied| applied.build(rw)).collect();
    rw.replace(op, &value)
}

/// The sum of the terms: a number if they all are, and otherwise an `affine.apply`.
pub fn sum(rw: &mut Rewriter, terms: &[Extent]) -> Extent {
    if terms.len() > AFFINE_TERMS {
        let partial: Vec<_> = terms.chunks(AFFINE_TERMS).map(|terms| sum(rw, terms)).collect();
        return sum(rw, &partial);
    }
    let mut dims = Vec::new();
    let expr = terms.iter().fold(AffineExpr::Const(0), |sum, &term| match term {
        Extent::Static(number) => sum.plus(&AffineExpr::Const(number)),
        Extent::Dynamic(value) => sum.plus(&AffineExpr::Dim(position(&mut dims, value))),
    });
    Applied { expr, dims, symbols: Vec::new() }.composed(rw).tidied(rw).extent(rw)
}

/// As [`sum`], where each value is a symbol of the map.
pub fn symbolic_sum(rw: &mut Rewriter, terms: &[Extent]) -> Extent {
    let mut symbols = Vec::new();
    let expr = terms.iter().fold(AffineExpr::Const(0), |sum, &term| match term {
        Extent::Static(number) => sum.plus(&AffineExpr::Const(number)),
        Extent::Dynamic(value) => sum.plus(&AffineExpr::Symbol(position(&mut symbols, value))),
    });
    Applied { expr, dims: Vec::new(), symbols }.composed(rw).tidied(rw).extent(rw)
}

/// The [`sum`] of each pair.
pub fn sums(rw: &mut Rewriter, lhs: &[Extent], rhs: &[Extent]) -> Vec<Extent> {
    lhs.iter().zip(rhs).map(|(&lhs, &rhs)| sum(rw, &[lhs, rhs])).collect()
}

/// The value of an expression over `dims`: one of those, a constant, or an `affine.apply` of the ones that it needs.
pub fn apply(rw: &mut Rewriter, expr: &AffineExpr, dims: &[Value]) -> Value {
    match expr.as_dim().and_then(|position| dims.get(position)) {
        Some(&value) => value,
        None => Applied { expr: expr.clone(), dims: dims.to_vec(), symbols: Vec::new() }.tidied(rw).build(rw),
    }
}

/// As [`apply`], with symbols, and with the maps that give the operands taken in.
pub fn apply_composed(rw: &mut Rewriter, expr: &AffineExpr, dims: &[Value], symbols: &[Value]) -> Value {
    Applied { expr: expr.clone(), dims: dims.to_vec(), symbols: symbols.to_vec() }.composed(rw).tidied(rw).build(rw)
}
