//! Buffers that live as long as the program.

use super::{ALIGNMENT, RANKED_MEMREF};
use crate::diagnostic::{Result, ensure};
use crate::dialects::func::verify_visibility;
use crate::dialects::memref;
use crate::dialects::row::{one, op, optional, required, rows};
use crate::dialects::rules::{ANY_ATTR, STRING_ATTR, SYMBOL_ATTR, UNIT_ATTR, is_in_symbol_table, types};
use crate::ir::{Attr, AttrRule, NewOp, OpView, Traits, Type, TypeRule};
use crate::text::{Parser, Printer};

const STATIC_MEMREF: TypeRule =
    types("a memref whose sizes are all static", |ty| ty.is_memref() && ty.static_shape().is_some());
const MEMREF_TYPE: AttrRule =
    AttrRule::Where("a ranked memref type", |attr| attr.as_type().is_some_and(RANKED_MEMREF.accepts));

rows![
    GLOBAL = op("memref.global")
        .doc("Defines a named buffer that lives as long as the program, with its first contents if it has any.")
        .attributes(&[
            required("sym_name", STRING_ATTR),
            optional("sym_visibility", STRING_ATTR),
            required("type", MEMREF_TYPE),
            optional("initial_value", ANY_ATTR),
            optional("constant", UNIT_ATTR),
            ALIGNMENT,
        ])
        .syntax(parse_global, print_global)
        .verify(verify_global),
    GET_GLOBAL = op("memref.get_global")
        .doc("Gives the buffer of a memref.global.")
        .attributes(&[required("name", SYMBOL_ATTR)])
        .results(&[one("result", STATIC_MEMREF)])
        .is(Traits::PURE)
        .template(" $name : $type(result)$attrs")
        .verify_symbol(verify_get_global),
];

fn parse_global(p: &mut Parser, op: &mut NewOp) -> Result {
    if p.at("\"") {
        op.attrs.set("sym_visibility", Attr::string(&p.string()?));
    }
    if p.eat("constant") {
        op.attrs.set("constant", Attr::Unit);
    }
    op.attrs.set("sym_name", Attr::string(&p.symbol()?));
    let ty = p.colon_type()?;
    let shape = ty.static_shape().filter(|_| ty.is_memref());
    ensure!(shape.is_some(), "the type of a global must be {}, but is {ty}", STATIC_MEMREF.wants);
    if p.eat("=") {
        let contents = Type::tensor(shape.unwrap_or_default(), ty.element());
        op.attrs.set("initial_value", if p.eat("uninitialized") { Attr::Unit } else { p.elements_of(&contents)? });
    }
    op.attrs.set("type", Attr::Type(ty));
    p.attr_dict(&mut op.attrs)
}

fn print_global(p: &mut Printer, op: OpView) {
    let Some(ty) = op.attr("type") else { return };
    if let Some(visibility) = op.attr("sym_visibility") {
        p.text(" ").attr(visibility);
    }
    p.text(if op.flag("constant") { " constant " } else { " " });
    p.attr(&Attr::symbol(op.symbol_name().unwrap_or(""))).text(" : ").attr(ty);
    match op.attr("initial_value") {
        Some(Attr::Unit) => p.text(" = uninitialized"),
        Some(contents) => p.text(" = ").write(|w| w.elements_without_type(contents)),
        None => p,
    }
    .attr_dict(op, &["sym_name", "sym_visibility", "type", "initial_value", "constant"]);
}

fn verify_global(op: OpView) -> Result {
    verify_visibility(op)?;
    ensure!(is_in_symbol_table(op), "it must stand directly within a module");
    let ty = op.read("type", Attr::as_type)?;
    ensure!(ty.static_shape().is_some(), "its type must be {}, but is {ty}", STATIC_MEMREF.wants);
    if let Some(contents) = op.attr("initial_value").filter(|contents| **contents != Attr::Unit) {
        let given = contents.ty().filter(|_| contents.is_elements());
        ensure!(
            given.is_some_and(|given| given.shape() == ty.shape() && given.element() == ty.element()),
            "its initial_value must be elements with the sizes and the element type of {ty}"
        );
    }
    Ok(())
}

fn verify_get_global(op: OpView, global: OpView) -> Result {
    ensure!(global.is(memref::GLOBAL), "it names a '{}', which is no memref.global", global.name());
    let (ty, result) = (global.read("type", Attr::as_type)?, op.result(0).ty());
    ensure!(ty == result, "its result is {result}, but the global is {ty}");
    Ok(())
}
