//! Ops that apply an affine map to their operands, of which the dimensions come first and the symbols after.

use super::standing::Standing;
use crate::diagnostic::{Result, counted, ensure, reason};
use crate::dialects::row::{Folded, Row, op, required, rows};
use crate::dialects::rules::{index, indices};
use crate::dialects::shaped::Extent;
use crate::ir::{AffineExpr, AffineMap, Attr, AttrRule, AttrSpec, NewOp, OpView, Opcode, Slot, Traits, Type};
use crate::known_faults::Faults;
use crate::text::{Parser, Printer};

rows![
    APPLY = mapping("affine.apply")
        .doc("Computes an index from others by an affine map.")
        .operands(&[indices("mapOperands")])
        .verify(verify_apply)
        .fold(fold_apply),
    MIN = mapping("affine.min")
        .doc("Gives the least of the indices that an affine map computes.")
        .operands(&[indices("operands")])
        .verify(verify_extreme)
        .fold(|op, _| fold_extreme(op, i64::min)),
    MAX = mapping("affine.max")
        .doc("Gives the greatest of the indices that an affine map computes.")
        .operands(&[indices("operands")])
        .verify(verify_extreme)
        .fold(|op, _| fold_extreme(op, i64::max)),
];

pub(super) const MAP: AttrRule = AttrRule::Where("an affine map", |attr| attr.as_map().is_some());

const fn mapping(opcode: Opcode) -> Row {
    const RESULT: &[Slot] = &[index("result")];
    const ATTRIBUTES: &[AttrSpec] = &[required("map", MAP)];
    op(opcode).results(RESULT).attributes(ATTRIBUTES).is(Traits::PURE.union(Traits::LOOKS_FAR)).syntax(parse, print)
}

fn parse(p: &mut Parser, op: &mut NewOp) -> Result {
    let (start, attr) = (p.here(), p.attr()?);
    let map = attr.as_map().ok_or_else(|| reason!("'{}' needs an affine map, not {attr}", op.kind.name()).at(start))?;
    let mut operands = p.within("(", ")", Parser::operands)?;
    let (given, is_apply) = (operands.len(), op.kind.opcode() == ops::APPLY);
    // Of a minimum or maximum, MLIR only counts all operands together.
    ensure!(given == map.dims || !is_apply, "the map has {}, but is given {given}", counted(map.dims, "dimension"));
    if p.at("[") {
        operands.extend(p.within("[", "]", Parser::operands)?);
    }
    p.attr_dict(&mut op.attrs)?;
    op.results = vec![Type::Index; if is_apply { map.results.len() } else { 1 }];
    op.attrs.set("map", attr);
    p.resolve_into(op, &operands, &vec![Type::Index; operands.len()])
}

fn print(p: &mut Printer, op: OpView) {
    let Ok(map) = op.read("map", Attr::as_map) else { return };
    p.text(" ").each(op.attr("map"), Printer::attr).text("(").values(op.operands().take(map.dims)).text(")");
    if map.symbols > 0 {
        p.text("[").values(op.operands().skip(map.dims)).text("]");
    }
    p.attr_dict(op, &["map"]);
}

/// The op's map, if it has an operand for each dimension and symbol.
fn fully_applied<'m>(op: OpView<'m>) -> Result<&'m AffineMap> {
    let map = op.read("map", Attr::as_map)?;
    ensure!(
        op.operands().len() == map.dims + map.symbols,
        "it has {}, but its map takes {} and {}",
        counted(op.operands().len(), "operand"),
        counted(map.dims, "dimension"),
        counted(map.symbols, "symbol")
    );
    Ok(map)
}

fn verify_apply(op: OpView) -> Result {
    let map = fully_applied(op)?;
    for symbol in op.operands().skip(map.dims) {
        let changes = Standing::of(symbol) == Standing::Dimension;
        ensure!(!changes, "{} changes with an affine loop, so it must be a dimension, not a symbol", symbol.role());
    }
    let results = map.results.len();
    ensure!(results == 1, "its map must give one result, but gives {results}");
    Ok(())
}

fn verify_extreme(op: OpView) -> Result {
    ensure!(!fully_applied(op)?.results.is_empty(), "its map gives no result to choose");
    Ok(())
}

fn fold_apply(op: OpView, _: &mut Faults) -> Option<Folded> {
    let map = op.attr("map")?.as_map()?;
    match map.results.first()? {
        AffineExpr::Dim(position) => Some(Folded::Value(op.operand(*position).id)),
        AffineExpr::Symbol(position) => Some(Folded::Value(op.operand(map.dims + position).id)),
        expr => evaluate(expr, op, map.dims).map(|value| Extent::Static(value).folded()),
    }
}

/// Works out the results of the map that depend on constants alone, and chooses among them if all do.
fn fold_extreme(op: OpView, choose: fn(i64, i64) -> i64) -> Option<Folded> {
    let map = op.attr("map")?.as_map()?;
    let values: Vec<_> = map.results.iter().map(|expr| evaluate(expr, op, map.dims)).collect();
    if values.iter().all(Option::is_some) {
        return values.into_iter().flatten().reduce(choose).map(|value| Extent::Static(value).folded());
    }
    if map.symbols == 1 && map.results == [AffineExpr::Dim(0)] {
        // MLIR folds a lone candidate only in this form.
        return Some(Folded::Value(op.operand(0).id));
    }
    let results = values.iter().zip(&map.results).map(|(value, expr)| value.map_or(expr.clone(), AffineExpr::Const));
    let folded = AffineMap { results: results.collect(), ..*map };
    (folded != *map).then(|| {
        let mut attrs = op.attrs().clone();
        attrs.set("map", folded.into());
        Folded::InPlace(op.operand_ids(), attrs)
    })
}

/// The value of `expr`, if the operands that it mentions are constants.
fn evaluate(expr: &AffineExpr, op: OpView, dims: usize) -> Option<i64> {
    match expr {
        AffineExpr::Dim(position) => op.operand(*position).constant()?.as_i64(),
        AffineExpr::Symbol(position) => op.operand(dims + position).constant()?.as_i64(),
        AffineExpr::Const(value) => Some(*value),
        AffineExpr::Binary(kind, sides) => kind.evaluate(evaluate(&sides.0, op, dims)?, evaluate(&sides.1, op, dims)?),
    }
}
