//! The affine dialect, of which the lowerings use one op.

pub use ops::*;

use super::row::{Dialect, Folded, dialect, op, required, rows};
use super::rules::{index, indices};
use crate::diagnostic::{Result, counted, ensure, reason};
use crate::ir::{AffineExpr, Attr, AttrRule, NewOp, OpView, Traits, Type};
use crate::known_faults::Faults;
use crate::text::{Parser, Printer};

pub static DIALECT: Dialect = dialect("affine", &[ROWS]);

rows![
    APPLY = op("affine.apply")
        .doc("Computes an index from others by an affine map.")
        .operands(&[indices("mapOperands")])
        .results(&[index("result")])
        .attributes(&[required("map", AttrRule::Where("an affine map", |attr| attr.as_map().is_some()))])
        .is(Traits::PURE)
        .syntax(parse, print)
        .verify(verify)
        .fold(fold),
];

fn parse(p: &mut Parser, op: &mut NewOp) -> Result {
    let (start, attr) = (p.here(), p.attr()?);
    let map = attr.as_map().ok_or_else(|| reason!("'affine.apply' needs an affine map, not {attr}").at(start))?;
    let mut operands = p.within("(", ")", Parser::operands)?;
    let given = operands.len();
    ensure!(given == map.dims, "the map has {}, but is given {given}", counted(map.dims, "dimension"));
    if p.at("[") {
        operands.extend(p.within("[", "]", Parser::operands)?);
    }
    p.attr_dict(&mut op.attrs)?;
    op.results = vec![Type::Index; map.results.len()];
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

fn verify(op: OpView) -> Result {
    let map = op.read("map", Attr::as_map)?;
    ensure!(
        op.operands().len() == map.dims + map.symbols,
        "it has {}, but its map takes {} and {}",
        counted(op.operands().len(), "operand"),
        counted(map.dims, "dimension"),
        counted(map.symbols, "symbol")
    );
    ensure!(map.results.len() == 1, "its map must give one result, but gives {}", map.results.len());
    Ok(())
}

fn fold(op: OpView, _: &mut Faults) -> Option<Folded> {
    let map = op.attr("map")?.as_map()?;
    match map.results.first()? {
        AffineExpr::Dim(position) => Some(Folded::Value(op.operand(*position).id)),
        AffineExpr::Symbol(position) => Some(Folded::Value(op.operand(map.dims + position).id)),
        expr => evaluate(expr, op, map.dims).map(|value| Folded::Constant(Attr::int(value, &Type::Index))),
    }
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
