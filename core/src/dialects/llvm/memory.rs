//! The stack, loads and stores, and the arithmetic on pointers.

use super::attributes::{ALIGNMENT, first, unit};
use super::fold;
use super::indices::{DYNAMIC_INDEX, GepIndex, gep_indices};
use super::types::{INTEGER, INTEGERS, LlvmType, POINTER, POINTERS, VALUE, is_first_class};
use crate::diagnostic::{Result, counted, ensure, reason, refuse};
use crate::dialects::row::{defaulted, many, one, op, required, rows};
use crate::dialects::rules::{I32_ARRAY, TYPE_ATTR};
use crate::ir::{Attr, AttrRule, AttrSpec, Effects, EnumDef, NewOp, OpView, Traits, Type};
use crate::text::{Parser, Printer};

/// The bits of `noWrapFlags`, which is an `i32`. What is in bounds does not wrap as signed either.
pub const INBOUNDS: i32 = 1 | NUSW;
pub const NUSW: i32 = 2;
pub const NUW: i32 = 4;
static NO_WRAP_FLAGS: EnumDef =
    EnumDef { name: "llvm.nowrap", cases: &["inbounds_flag", "nusw", "nuw"], flags: Some(("|", None)) };
const NO_WRAP_WORDS: [(&str, i32); 4] = [("inbounds", INBOUNDS), ("inbounds_flag", 1), ("nusw", NUSW), ("nuw", NUW)];

const ELEMENT: AttrSpec = required("elem_type", TYPE_ATTR);
const NO_WRAP: AttrSpec = defaulted("noWrapFlags", AttrRule::Mask(&NO_WRAP_FLAGS), || Attr::int(0, &Type::I32));
const ORDERING: AttrSpec =
    defaulted("ordering", AttrRule::Where("0, since Stepdown has no atomic accesses", |attr| *attr == first()), first);

rows![
    ALLOCA = op("llvm.alloca")
        .doc("Gives room on the stack for a number of elements, until the function returns.")
        .operands(&[one("arraySize", INTEGER)])
        .results(&[one("res", POINTER)])
        .attributes(&[ELEMENT, ALIGNMENT, unit("inalloca")])
        .syntax(parse_alloca, print_alloca)
        .verify(verify_element)
        .effects(Effects::ALLOCATES),
    LOAD = op("llvm.load")
        .doc("Reads the value that a pointer points to.")
        .operands(&[one("addr", POINTER)])
        .results(&[one("res", VALUE)])
        .attributes(&[ALIGNMENT, unit("volatile_"), unit("nontemporal"), unit("invariant"), ORDERING])
        .template("{{ volatile$volatile_}} $addr{{ invariant$invariant}}$attrs : $type(addr) -> $type(res)")
        .effects(Effects::READS)
        .volatile_if("volatile_"),
    STORE = op("llvm.store")
        .doc("Writes a value to where a pointer points.")
        .operands(&[one("value", VALUE), one("addr", POINTER)])
        .attributes(&[ALIGNMENT, unit("volatile_"), unit("nontemporal"), ORDERING])
        .template("{{ volatile$volatile_}} $value, $addr$attrs : $type(value), $type(addr)")
        .effects(Effects::WRITES),
    GETELEMENTPTR = op("llvm.getelementptr")
        .doc("Moves a pointer by a number of elements, and with each further index into a part of the element.")
        .operands(&[one("base", POINTERS), many("dynamicIndices", INTEGERS)])
        .results(&[one("res", POINTERS)])
        .attributes(&[required("rawConstantIndices", I32_ARRAY), ELEMENT, NO_WRAP,])
        .is(Traits::PURE)
        .syntax(parse_gep, print_gep)
        .verify(verify_gep)
        .fold(fold::gep),
];

fn parse_alloca(p: &mut Parser, op: &mut NewOp) -> Result {
    if p.eat("inalloca") {
        op.attrs.set("inalloca", Attr::Unit);
    }
    let count = p.operand()?;
    p.expect("x")?;
    op.attrs.set("elem_type", Attr::Type(p.ty()?));
    p.attr_dict(&mut op.attrs)?;
    if op.attrs.get("alignment").and_then(Attr::as_int) == Some(0) {
        op.attrs.remove("alignment");
    }
    p.expect(":")?;
    p.signature_into(op, &[count])
}

fn print_alloca(p: &mut Printer, op: OpView) {
    p.text(if op.flag("inalloca") { " inalloca " } else { " " }).value(op.operand(0).id).text(" x ");
    let elided = ["elem_type", "inalloca", if op.flag("alignment") { "" } else { "alignment" }];
    p.each(op.attr("elem_type"), Printer::attr).attr_dict(op, &elided).text(" : ").signature(op);
}

fn verify_element(op: OpView) -> Result {
    let element = op.read("elem_type", Attr::as_type)?;
    ensure!(is_first_class(element), TypeConstraint, "its elem_type must be {}, but is {element}", VALUE.wants);
    Ok(())
}

fn parse_gep(p: &mut Parser, op: &mut NewOp) -> Result {
    let (mut flags, mut has_more) = (0, !p.at("%") && !p.eat("none"));
    while has_more {
        flags |= NO_WRAP_WORDS[p.one_of(&NO_WRAP_WORDS.map(|(word, _)| word))?].1;
        has_more = p.eat("|");
    }
    if flags != 0 {
        op.attrs.set("noWrapFlags", Attr::int(flags, &Type::I32));
    }
    let mut operands = vec![p.operand()?];
    let indices = p.list("[", "]", |p| {
        if p.at("%") {
            operands.push(p.operand()?);
            return Ok(DYNAMIC_INDEX);
        }
        let (span, number) = (p.here(), p.integer()?);
        let fits = number != DYNAMIC_INDEX && i32::try_from(number).is_ok();
        fits.then_some(number).ok_or_else(|| reason!("a constant index must fit in i32").at(span))
    })?;
    op.attrs.set("rawConstantIndices", Attr::i32s(&indices));
    p.attr_dict(&mut op.attrs)?;
    p.expect(":")?;
    p.signature_into(op, &operands)?;
    p.expect(",")?;
    op.attrs.set("elem_type", Attr::Type(p.ty()?));
    Ok(())
}

fn print_gep(p: &mut Printer, op: OpView) {
    let (mut flags, mut lead) = (op.attr("noWrapFlags").and_then(Attr::as_int).unwrap_or(0) as i32, " ");
    for (word, mask) in NO_WRAP_WORDS {
        if flags & mask == mask {
            p.text(lead).text(word);
            (flags, lead) = (flags & !mask, "|");
        }
    }
    p.text(" ").value(op.operand(0).id).text("[").each(gep_indices(op), |p, index| match index {
        GepIndex::Constant(number) => p.display(number),
        GepIndex::Dynamic(value) => p.value(value),
    });
    p.text("]").attr_dict(op, &["noWrapFlags", "rawConstantIndices", "elem_type"]).text(" : ").signature(op);
    p.text(", ").each(op.attr("elem_type"), Printer::attr);
}

fn verify_gep(op: OpView) -> Result {
    let dynamic = op.ints("rawConstantIndices")?.iter().filter(|&&raw| raw == DYNAMIC_INDEX).count();
    let given = op.operands().len() - 1;
    ensure!(dynamic == given, Arity, "its indices call for {}, but it has {given}", counted(dynamic, "index operand"));
    ensure!(op.int("noWrapFlags")? as i32 & INBOUNDS != 1, "its flag inbounds_flag needs nusw: write 'inbounds'");
    verify_element(op)?;
    let mut ty = op.read("elem_type", Attr::as_type)?;
    for (position, index) in gep_indices(op).enumerate().skip(1) {
        ty = match (ty.data(), index) {
            (Some(LlvmType::Array { element, .. }), _) => element,
            (Some(LlvmType::Struct { fields, .. }), GepIndex::Constant(field)) => {
                let found = usize::try_from(field).ok().and_then(|field| fields.get(field));
                found.ok_or_else(|| reason!("its index {position} is {field}, but {ty} has no such field"))?
            }
            (Some(LlvmType::Struct { .. }), _) => refuse!("its index {position} picks a field, so it must be a number"),
            _ if ty.is_vector() => ty.element(),
            _ => refuse!("its index {position} goes into {ty}, which has no parts"),
        };
    }
    Ok(())
}
