//! Loads and stores whose indices are the results of an affine map.

use super::maps::MAP;
use super::standing::ensure_operands_fit;
use super::views::Access;
use crate::diagnostic::{Result, counted, ensure};
use crate::dialects::affine;
use crate::dialects::memref::{self, RANKED_MEMREF, skip_cast};
use crate::dialects::row::{Folded, one, op, required, rows};
use crate::dialects::rules::{ANY, indices};
use crate::ir::{AffineExpr, Attr, Effects, NewOp, OpView, Traits, Type};
use crate::text::{Parser, Printer};

rows![
    LOAD = op("affine.load")
        .doc("Reads the element of a buffer at the indices that an affine map computes.")
        .operands(&[one("memref", RANKED_MEMREF), indices("indices")])
        .results(&[one("result", ANY).element_of("memref")])
        .attributes(&[required("map", MAP)])
        .effects(Effects::READS)
        .syntax(parse, print)
        .is(Traits::LOOKS_FAR)
        .verify(verify)
        .fold(|op, _| skip_cast(op, 0).or_else(|| constant_element(op).map(Folded::Constant))),
    STORE = op("affine.store")
        .doc("Writes the element of a buffer at the indices that an affine map computes.")
        .operands(&[one("value", ANY).element_of("memref"), one("memref", RANKED_MEMREF), indices("indices")])
        .attributes(&[required("map", MAP)])
        .effects(Effects::WRITES)
        .syntax(parse, print)
        .is(Traits::LOOKS_FAR)
        .verify(verify)
        .fold(|op, _| skip_cast(op, 1)),
];

fn parse(p: &mut Parser, op: &mut NewOp) -> Result {
    let is_store = op.kind.opcode() == affine::STORE;
    let stored = is_store.then(|| p.operand().and_then(|value| p.expect(",").map(|()| value))).transpose()?;
    let buffer = p.operand()?;
    let (map, indices) = p.map_of_values("[", "]")?;
    p.attr_dict(&mut op.attrs)?;
    op.attrs.set("map", map.into());
    let ty = p.colon_type()?;
    ensure!(ty.is_memref(), "'{}' is written with its buffer's type, but {ty} is no memref", op.kind.name());
    match stored {
        Some(value) => p.resolve_into(op, &[value], &[ty.element().clone()])?,
        None => op.results.push(ty.element().clone()),
    }
    p.resolve_into(op, &[buffer], &[ty])?;
    p.resolve_into(op, &indices, &vec![Type::Index; indices.len()])
}

fn print(p: &mut Printer, op: OpView) {
    let Some(Access { buffer, indices, stored, .. }) = Access::of(op) else { return };
    p.text(" ").each(stored.into_iter().chain([buffer]), Printer::value).text("[");
    p.exprs_of_values(&indices.results, &indices.dims, &indices.symbols).text("]");
    p.attr_dict(op, &["map"]).text(" : ").ty(op.module.type_of(buffer));
}

fn verify(op: OpView) -> Result {
    let (map, buffer) = (op.read("map", Attr::as_map)?, op.operand(op.slot_range("memref").start).ty());
    ensure!(
        buffer.rank() == Some(map.results.len()),
        "it has {} for {buffer}, which needs one for each axis",
        counted(map.results.len(), "subscript")
    );
    ensure_operands_fit("its map", map, op.slot("indices"))
}

/// What a load from a constant global gives, if its subscripts are numbers or all the elements are the same.
fn constant_element(load: OpView) -> Option<Attr> {
    let name = load.operand(0).defined_by(memref::GET_GLOBAL)?.attr("name")?.as_symbol()?;
    let table = load.ancestors().find(|outer| outer.has(Traits::SYMBOL_TABLE))?;
    let global = load.module.symbol(table.id, name).filter(|global| global.flag("constant"))?;
    let elements = global.attr("initial_value")?.as_dense()?;
    if elements.is_splat() {
        return elements.splat_value();
    }
    let mut subscripts = load.attr("map")?.as_map()?.results.iter().zip(elements.ty().shape()?);
    let position = subscripts.try_fold(0_i64, |position, (subscript, &size)| match *subscript {
        AffineExpr::Const(index) if (0..size).contains(&index) => position.checked_mul(size)?.checked_add(index),
        _ => None,
    })?;
    Some(elements.get(usize::try_from(position).ok()?))
}
