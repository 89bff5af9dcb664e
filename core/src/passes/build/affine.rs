//! Builds the affine dialect's ops: those on indices in their simplest form, and loops and accesses as they are given.

// So that `affine::` serves a pass for the dialect's ops and for their builders alike.
pub use crate::dialects::affine::*;

use super::Extent;
use crate::diagnostic::Result;
use crate::ir::{AffineExpr, AffineOp, Attr, Attrs, Op, Opcode, Type, Value};
use crate::limits::AFFINE_TERMS;
use crate::rewrite::{OpBuilder, Rewriter};

/// An op that applies a map, not yet built.
pub fn mapping<'r>(rw: &'r mut Rewriter, opcode: Opcode, applied: &Applied) -> OpBuilder<'r> {
    rw.op(opcode).operands(&applied.operands()).attr("map", Attr::from(applied.map())).result(&Type::Index)
}

/// The value of an expression: a number, one of the extents, or else one `affine.apply` of what those come from.
pub fn evaluate(rw: &mut Rewriter, expr: &AffineExpr, dims: &[Extent], symbols: &[Extent]) -> Extent {
    let applied = Applied::over(expr, dims, symbols).composed(rw.module());
    match applied.results[..] {
        [AffineExpr::Const(number)] => Extent::Static(number),
        _ => Extent::Dynamic(mapping(rw, APPLY, &applied).folded()),
    }
}

fn joined(op: AffineOp, neutral: i64, leaves: impl Iterator<Item = AffineExpr>) -> AffineExpr {
    leaves.fold(AffineExpr::Const(neutral), |all, leaf| AffineExpr::binary(op, all, leaf))
}

pub fn sum(rw: &mut Rewriter, terms: &[Extent]) -> Extent {
    if terms.len() > AFFINE_TERMS {
        let partial: Vec<_> = terms.chunks(AFFINE_TERMS).map(|terms| sum(rw, terms)).collect();
        return sum(rw, &partial);
    }
    evaluate(rw, &joined(AffineOp::Add, 0, (0..terms.len()).map(AffineExpr::Dim)), terms, &[])
}

/// As [`sum`], where each value is a symbol of the map.
pub fn symbolic_sum(rw: &mut Rewriter, terms: &[Extent]) -> Extent {
    evaluate(rw, &joined(AffineOp::Add, 0, (0..terms.len()).map(AffineExpr::Symbol)), &[], terms)
}

/// The [`sum`] of each pair.
pub fn sums(rw: &mut Rewriter, lhs: &[Extent], rhs: &[Extent]) -> Vec<Extent> {
    lhs.iter().zip(rhs).map(|(&lhs, &rhs)| sum(rw, &[lhs, rhs])).collect()
}

pub fn product(rw: &mut Rewriter, factors: &[Extent]) -> Extent {
    if factors.len() > AFFINE_TERMS {
        let partial: Vec<_> = factors.chunks(AFFINE_TERMS).map(|factors| product(rw, factors)).collect();
        return product(rw, &partial);
    }
    evaluate(rw, &joined(AffineOp::Mul, 1, (0..factors.len()).map(AffineExpr::Symbol)), &[], factors)
}

/// Where one gets from `start` by taking, for each pair, so many steps of that length.
pub fn stepped(rw: &mut Rewriter, start: Extent, steps: &[[Extent; 2]]) -> Extent {
    steps.chunks(AFFINE_TERMS / 4).fold(start, |start, steps| {
        let symbol = AffineExpr::Symbol;
        let step = |pair: usize| AffineExpr::binary(AffineOp::Mul, symbol(2 * pair + 1), symbol(2 * pair + 2));
        let expr = (0..steps.len()).fold(symbol(0), |sum, pair| sum.plus(&step(pair)));
        evaluate(rw, &expr, &[], &[&[start], steps.as_flattened()].concat())
    })
}

/// The value of an expression over `dims`: one of those, a constant, or an `affine.apply` of the ones that it needs.
pub fn apply(rw: &mut Rewriter, expr: &AffineExpr, dims: &[Value]) -> Value {
    if let Some(&value) = expr.as_dim().and_then(|position| dims.get(position)) {
        return value;
    }
    let applied =
        Applied { results: vec![expr.simplified()], dims: dims.to_vec(), symbols: Vec::new() }.tidied(rw.module());
    mapping(rw, APPLY, &applied).folded()
}

/// As [`apply`], with symbols, and with the maps that give the operands taken in.
pub fn apply_composed(rw: &mut Rewriter, expr: &AffineExpr, dims: &[Value], symbols: &[Value]) -> Value {
    let applied =
        Applied { results: vec![expr.clone()], dims: dims.to_vec(), symbols: symbols.to_vec() }.composed(rw.module());
    mapping(rw, APPLY, &applied).folded()
}

/// `affine.linearize_index`. It is `disjoint` if each digit is known to be below the size of its place.
pub fn linearize(rw: &mut Rewriter, digits: &[Value], basis: &[Extent], disjoint: bool) -> Value {
    let (numbers, values) = Extent::split(basis);
    let op = rw.op(LINEARIZE_INDEX).segments(&[digits, &values]).attr("static_basis", Attr::i64s(&numbers));
    if disjoint { op.attr("disjoint", Attr::Unit) } else { op }.result(&Type::Index).value()
}

/// `affine.delinearize_index` into so many places.
pub fn delinearize(rw: &mut Rewriter, position: Value, basis: &[Extent], places: usize) -> Vec<Value> {
    let (numbers, values) = Extent::split(basis);
    let op = rw.op(DELINEARIZE_INDEX).operands(&[position]).operands(&values);
    op.attr("static_basis", Attr::i64s(&numbers)).results(&vec![Type::Index; places]).values()
}

/// An `affine.for` between a lower and an upper bound. `body` gets the counter and the carried values, and gives what to yield.
pub fn counted_loop(
    rw: &mut Rewriter,
    bounds: [&Applied; 2],
    step: i64,
    inits: &[Value],
    body: impl FnOnce(&mut Rewriter, Value, &[Value]) -> Result<Vec<Value>>,
) -> Result<Op> {
    let types: Vec<_> = inits.iter().map(|&init| rw.type_of(init)).collect();
    let region = rw.region(&[&[Type::Index], &types[..]].concat(), |rw, arguments| {
        let yielded = body(rw, arguments[0], &arguments[1..])?;
        rw.op(YIELD).operands(&yielded).build();
        Ok(())
    })?;
    let mut attrs = Attrs::default();
    let operands = Loop::spelled(bounds, step, inits, &mut attrs);
    Ok(rw.op(FOR).operands(&operands).attrs(&attrs).results(&types).region(region).build())
}

/// Gives a loop the bounds, the step and the initial values that its view now has.
pub fn update_loop(rw: &mut Rewriter, changed: &Loop) {
    let mut attrs = rw.view(changed.op).attrs().clone();
    let operands = Loop::spelled([&changed.lower, &changed.upper], changed.step, &changed.inits, &mut attrs);
    rw.set_operands(changed.op, &operands);
    rw.set_attrs(changed.op, attrs);
}

pub fn load(rw: &mut Rewriter, buffer: Value, indices: &Applied) -> Value {
    let element = rw.value(buffer).element().clone();
    rw.op(LOAD)
        .operands(&[buffer])
        .operands(&indices.operands())
        .attr("map", indices.map().into())
        .result(&element)
        .value()
}

pub fn store(rw: &mut Rewriter, value: Value, buffer: Value, indices: &Applied) -> Op {
    rw.op(STORE).operands(&[value, buffer]).operands(&indices.operands()).attr("map", indices.map().into()).build()
}

/// Makes dimensions of those symbols of an access or an `affine.apply` that have come to change with a loop.
pub fn demote_symbols(rw: &mut Rewriter, op: Op) {
    let view = rw.view(op);
    let applied = if view.is(APPLY) { Applied::of(view) } else { Access::of(view).map(|access| access.indices) };
    let changes = |symbol: &Value| Standing::of(rw.value(*symbol)) == Standing::Dimension;
    if let Some(tidy) = applied.filter(|it| it.symbols.iter().any(changes)).map(|it| it.tidied(rw.module())) {
        let operands = [&view.operand_ids()[..view.forwarded().start], &tidy.operands()].concat();
        rw.set_operands(op, &operands);
        rw.set_attr(op, "map", tidy.map().into());
    }
}
