//! Memory that lives as long as the program, and the addresses of symbols.

use super::attributes::{ALIGNMENT, LINKAGE, LINKED, UNNAMED_ADDRESS, VISIBILITY, parse_words, print_words, unit};
use super::constants::verify_string;
use super::function;
use super::types::{LlvmType, POINTER, VALUE, address_space, array, is_first_class};
use crate::diagnostic::{Result, ensure};
use crate::dialects::func::verify_visibility;
use crate::dialects::row::{defaulted, one, op, optional, required, rows};
use crate::dialects::rules::{ANY_ATTR, STRING_ATTR, SYMBOL_ATTR, TYPE_ATTR, ensure_types_match, is_in_symbol_table};
use crate::ir::{Attr, AttrRule, NewOp, OpView, Traits, Type};
use crate::text::{Parser, Printer};

const ADDRESS_SPACE: AttrRule =
    AttrRule::Where("an i32 that is not negative", |attr| matches!(attr, Attr::Int(0.., Type::I32)));
/// The attributes that a global's own syntax spells.
const SPELLED: [&str; 8] =
    ["sym_name", "global_type", "constant", "value", "linkage", "unnamed_addr", "thread_local_", "visibility_"];

rows![
    GLOBAL = op("llvm.mlir.global")
        .doc("Defines named memory that lives as long as the program, with its first contents if it has any.")
        .attributes(&[
            required("sym_name", STRING_ATTR),
            required("global_type", TYPE_ATTR),
            optional("value", ANY_ATTR),
            unit("constant"),
            LINKED,
            ALIGNMENT,
            defaulted("addr_space", ADDRESS_SPACE, || Attr::int(0, &Type::I32)),
            VISIBILITY,
            UNNAMED_ADDRESS,
            unit("thread_local_"),
            unit("dso_local"),
            unit("externally_initialized"),
            optional("section", STRING_ATTR),
        ])
        .regions(&["initializer"])
        .is(Traits::ISOLATED.union(Traits::SINGLE_BLOCK).union(Traits::SCALAR_BODY))
        .syntax(parse_global, print_global)
        .verify(verify_global)
        .verify_regions(verify_initializer),
    ADDRESSOF = op("llvm.mlir.addressof")
        .doc("Gives a pointer to a global or a function.")
        .attributes(&[required("global_name", SYMBOL_ATTR)])
        .results(&[one("res", POINTER)])
        .is(Traits::PURE.union(Traits::CONSTANT))
        .template(" $global_name$attrs : $type(res)")
        .verify_symbol(verify_address),
];

fn parse_global(p: &mut Parser, op: &mut NewOp) -> Result {
    parse_words(p, op, &[LINKED, VISIBILITY])?;
    if p.eat("thread_local") {
        op.attrs.set("thread_local_", Attr::Unit);
    }
    parse_words(p, op, &[UNNAMED_ADDRESS])?;
    if p.eat("constant") {
        op.attrs.set("constant", Attr::Unit);
    }
    op.attrs.set("sym_name", Attr::string(&p.symbol()?));
    let value = p.within("(", ")", |p| (!p.at(")")).then(|| p.attr()).transpose())?;
    p.attr_dict(&mut op.attrs)?;
    let (ty, may_have_region) = match &value {
        Some(Attr::String(bytes, _)) if !p.at(":") => (array(bytes.len() as u64, &Type::I8), false),
        _ => (p.colon_type()?, true),
    };
    op.attrs.set("global_type", Attr::Type(ty));
    value.into_iter().for_each(|value| op.attrs.set("value", value));
    let has_region = may_have_region && p.at("{") && !p.at("{-#");
    op.regions.push(if has_region { p.region(&[])? } else { p.module.create_region() });
    Ok(())
}

fn print_global(p: &mut Printer, op: OpView) {
    p.text(" ").text(op.case("linkage").unwrap_or(LINKAGE.cases[0]));
    print_words(p, op, &[VISIBILITY]);
    p.text(if op.flag("thread_local_") { " thread_local" } else { "" });
    print_words(p, op, &[UNNAMED_ADDRESS]);
    p.text(if op.flag("constant") { " constant " } else { " " }).attr(&Attr::symbol(op.symbol_name().unwrap_or("")));
    p.text("(").each(op.attr("value"), Printer::attr).text(")");
    // MLIR shows the address space even where it is the default.
    let mut shown = op.attrs().clone();
    op.attr_or_default("addr_space").into_iter().for_each(|space| shown.set("addr_space", space));
    p.dictionary_between(" ", shown.iter().filter(|(name, _)| !SPELLED.contains(name)), "");
    if !matches!(op.attr("value"), Some(Attr::String(..))) {
        p.text(" : ").each(op.attr("global_type"), Printer::attr);
    }
    if op.entry(0).is_some() {
        p.text(" ").region(op.regions()[0], false, true);
    }
}

fn verify_global(op: OpView) -> Result {
    let ty = op.read("global_type", Attr::as_type)?;
    ensure!(is_first_class(ty), TypeConstraint, "its type must be {}, but is {ty}", VALUE.wants);
    ensure!(is_in_symbol_table(op), "it must stand directly within a module");
    verify_visibility(op)?;
    if let Some(Attr::String(bytes, _)) = op.attr("value") {
        verify_string(bytes, ty)?;
    }
    match op.case("linkage")? {
        "common" => ensure!(op.attr("value").is_none_or(is_zero), "its linkage is common, so its value must be zero"),
        "appending" => ensure!(
            matches!(ty.data(), Some(LlvmType::Array { .. })),
            "its linkage is appending, so its type must be an array"
        ),
        _ => {}
    }
    let alignment = op.int("alignment").unwrap_or(1);
    ensure!(alignment.count_ones() == 1, "its alignment must be a power of 2, but is {alignment}");
    Ok(())
}

fn is_zero(value: &Attr) -> bool {
    match value {
        Attr::Int(number, _) => *number == 0,
        Attr::Float(float) => float.bits() == 0,
        Attr::Dense(dense) => dense.bytes().iter().all(|&byte| byte == 0),
        Attr::Array(items) => items.iter().all(is_zero),
        _ => false,
    }
}

fn verify_initializer(op: OpView) -> Result {
    let Some(end) = op.entry(0).and_then(|block| op.module.last_op(block)) else { return Ok(()) };
    ensure!(end.is(function::ops::RETURN), "its initializer must end with llvm.return");
    ensure_types_match(end.operands(), [op.read("global_type", Attr::as_type)?].into_iter(), "the global")?;
    ensure!(op.children().all(OpView::is_pure), "its initializer may only compute, and not touch memory or call");
    ensure!(op.attr("value").is_none(), "it has both a value and an initializer");
    Ok(())
}

fn verify_address(op: OpView, symbol: OpView) -> Result {
    if symbol.is(ops::GLOBAL) {
        let (ours, theirs) = (op.result(0).ty(), symbol.int("addr_space")?);
        let agrees = address_space(ours).map(i64::from) == Some(theirs);
        ensure!(agrees, "its result is {ours}, but the global is in address space {theirs}");
    } else {
        ensure!(symbol.is(function::ops::FUNC), "it names a '{}', not a global or function of LLVM", symbol.name());
    }
    Ok(())
}
