//! Reads the custom syntaxes of other versions.

use super::former::{had_op, read_as};
use super::site::Site;
use super::step::{Step, step};
use crate::diagnostic::{Result, ensure};
use crate::dialects::{bufferization, func, kind, memref, tensor, tosa};
use crate::ir::{Attr, AttrRule, AttrSpec, DYNAMIC, Dense, NewOp, Type};
use crate::text::{OtherVersions, Parser};

pub const OTHER_VERSIONS: OtherVersions = OtherVersions { had_op, read_op };

pub const NEWER: &str = "24";

const INPUT_UNSIGNED: &str = "input_unsigned";

pub const STEPS: &[Step] = &[
    step!(named_values, NEWER, &[], "attributes written name(value) or name<CASE> go between braces"),
    step!(
        cast_sign,
        NEWER,
        &[tosa::CAST],
        "a cast loses its input_unsigned; where that is true, its input is first widened and masked",
    ),
    step!(condition_type, "18 to 21", &[tosa::COND_IF], "tosa.cond_if states the type of its condition"),
    step!(tensor_type, "16 to 19", &[bufferization::TO_TENSOR], "bufferization.to_tensor states the tensor's type"),
];

fn named_values(site: &mut Site) -> Result<bool> {
    let has_values = site.op().kind().spec().is_some_and(|spec| !spec.attributes.is_empty());
    Ok(site.is_respelled && has_values && tosa::DIALECT.has(site.op()))
}

/// MLIR 22 reads a signless integer as signed. Clearing the bits that widening it sets gives its unsigned value.
fn cast_sign(site: &mut Site) -> Result<bool> {
    if !site.is_respelled && !site.is_property(INPUT_UNSIGNED) {
        return Ok(false);
    }
    site.may_pass_mlir_22 = !site.is_respelled;
    let Some(flag) = site.take(INPUT_UNSIGNED) else { return Ok(false) };
    let (input, to) = (site.op().operand(0), site.op().result(0).element());
    let (from, width) = (input.element(), input.element().width().unwrap_or(0));
    if flag == Attr::bool(false) {
        return Ok(true);
    }
    ensure!(flag == Attr::bool(true), "its {INPUT_UNSIGNED} is {flag}, but must be true or false");
    ensure!(from.is_int() && width > 1, "it reads its input as unsigned, which elements of type {from} cannot be");
    if from.is_unsigned_int() || (to.is_int() && to.width() <= Some(width)) {
        return Ok(true);
    }
    ensure!(width < 64, "it reads {from} as unsigned, and no signed integer is wide enough for that");
    let (input, rank) = (input.id, input.ranked()?.rank());
    let element = if width < 32 { Type::I32 } else { Type::I64 };
    let wide_type = site.module.type_of(input).with_element(&element);
    let wide = site.build(tosa::CAST, &[input], &[], wide_type.clone());
    let low_bits = Attr::int((1i128 << width) - 1, &element);
    let mask = site.constant(Dense::splat(Type::tensor(&vec![1; rank], &element), low_bits), &element);
    let unsigned = site.build(tosa::BITWISE_AND, &[wide, mask], &[], wide_type);
    site.replace_operand(0, Some(unsigned));
    Ok(true)
}

fn condition_type(site: &mut Site) -> Result<bool> {
    Ok(site.is_respelled)
}

fn tensor_type(site: &mut Site) -> Result<bool> {
    Ok(site.is_respelled)
}

fn read_op(p: &mut Parser, op: &mut NewOp) -> Result {
    match (op.kind.opcode(), read_as(op.kind.name())) {
        (bufferization::TO_TENSOR, _) | (_, Some(bufferization::TO_BUFFER)) => read_buffer_cast(p, op),
        (tensor::EXPAND_SHAPE | memref::EXPAND_SHAPE, _) => read_expansion(p, op),
        (tosa::COND_IF, _) => read_branch(p, op),
        (tosa::CAST, _) => read_cast(p, op),
        (_, Some(func::FUNC)) => p.custom_form_as(op, kind(func::FUNC)),
        (_, Some(successor)) => {
            let written = std::mem::replace(&mut op.kind, kind(successor));
            let outcome = p.custom_form(op);
            op.kind = written;
            outcome
        }
        _ => read_named_values(p, op),
    }
}

/// `%x axis(1) nan_mode<IGNORE> {others} : (types) -> types`.
fn read_named_values(p: &mut Parser, op: &mut NewOp) -> Result {
    ensure!(op.kind.dialect() == tosa::DIALECT.syntax.name, "only TOSA's ops are written with name(value)");
    let (spec, operands) = (op.kind.spec(), p.operands()?);
    let next = |p: &Parser, op: &NewOp| spec?.attribute(p.peek_word()).filter(|next| op.attrs.get(next.name).is_none());
    next(p, op).ok_or_else(|| p.expected("':'"))?;
    while let Some(attribute) = next(p, op) {
        p.expect(attribute.name)?;
        let value = match attribute.rule {
            AttrRule::Enum(def) => p.within("<", ">", |p| p.enum_value(def)),
            _ => p.within("(", ")", |p| read_value(p, attribute)),
        };
        op.attrs.set(attribute.name, value?);
    }
    p.attr_dict(&mut op.attrs)?;
    p.expect(":")?;
    p.signature_into(op, &operands)
}

/// `%x input_unsigned(false) {others} : (type) -> type`.
fn read_cast(p: &mut Parser, op: &mut NewOp) -> Result {
    let operands = p.operands()?;
    p.expect(INPUT_UNSIGNED)?;
    op.attrs.set(INPUT_UNSIGNED, p.within("(", ")", |p| p.scalar(&Type::I1))?);
    p.attr_dict(&mut op.attrs)?;
    p.expect(":")?;
    p.signature_into(op, &operands)
}

/// A value without the type that the op's row implies.
fn read_value(p: &mut Parser, attribute: &AttrSpec) -> Result<Attr> {
    if p.at("[") {
        let element = if attribute.rule.accepts(&Attr::i32s(&[])) { Type::I32 } else { Type::I64 };
        let entries = p.list("[", "]", |p| Ok(p.scalar(&element)?.as_i64().unwrap_or(DYNAMIC)))?;
        return Ok(Attr::DenseArray(element, entries.into()));
    }
    let takes = |ty| attribute.rule.accepts(&Attr::int(0, &ty));
    if takes(Type::I32) && !takes(Type::I64) { p.scalar(&Type::I32) } else { p.attr() }
}

/// `%condition -> (types) {...} else {...}`.
fn read_branch(p: &mut Parser, op: &mut NewOp) -> Result {
    let condition = p.operand()?;
    let ty = p.type_so_far(&condition).unwrap_or_else(|| Type::tensor(&[], &Type::I1));
    p.resolve_into(op, &[condition], &[ty])?;
    if p.eat("->") {
        op.results = p.result_types()?;
    }
    op.regions.push(p.region(&[])?);
    op.regions.push(if p.eat("else") { p.region(&[])? } else { p.module.create_region() });
    if op.results.is_empty() {
        op.regions.iter().for_each(|&region| p.imply_terminator(region, tosa::YIELD, op));
    }
    p.attr_dict(&mut op.attrs)
}

/// `%source [[0, 1]] : type into type`.
fn read_expansion(p: &mut Parser, op: &mut NewOp) -> Result {
    let source = p.operand()?;
    op.attrs.set("reassociation", p.attr()?);
    p.attr_dict(&mut op.attrs)?;
    let ty = p.colon_type()?;
    p.expect("into")?;
    op.results.push(p.ty()?);
    p.resolve_into(op, &[source], &[ty])
}

/// `%source : memref<...>`, whichever way the cast goes, or `%source : type to type`.
fn read_buffer_cast(p: &mut Parser, op: &mut NewOp) -> Result {
    let source = p.operand()?;
    for flag in ["restrict", "writable", "read_only"] {
        if p.eat(flag) {
            op.attrs.set(flag, Attr::Unit);
        }
    }
    p.attr_dict(&mut op.attrs)?;
    let written = p.colon_type()?;
    let tensor = Type::tensor(&[], written.element()).with_sizes(written.shape());
    let (from, to) = match op.kind.opcode() {
        _ if p.eat("to") => (written, p.ty()?),
        bufferization::TO_TENSOR => (written, tensor),
        _ => (tensor, written),
    };
    op.results.push(to);
    p.resolve_into(op, &[source], &[from])
}
