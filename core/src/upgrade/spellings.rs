//! Reads the custom syntaxes of other versions.

use super::{Site, Step, names, step};
use crate::diagnostic::{Result, ensure};
use crate::dialects::{bufferization, kind, memref, tensor, tosa};
use crate::ir::{Attr, AttrRule, AttrSpec, DYNAMIC, NewOp, Type};
use crate::text::{OtherVersions, Parser};

pub const OTHER_VERSIONS: OtherVersions = OtherVersions { had_op: names::had_op, read_op };

pub const NEWER: &str = "24";

pub const STEPS: &[Step] = &[
    step!(named_values, NEWER, &[], "attributes written name(value) or name<CASE> go between braces"),
    step!(condition_type, "18 to 21", &[tosa::COND_IF], "tosa.cond_if states the type of its condition"),
    step!(tensor_type, "16 to 19", &[bufferization::TO_TENSOR], "bufferization.to_tensor states the tensor's type"),
];

fn named_values(site: &mut Site) -> Result<bool> {
    let has_values = site.op().kind().spec().is_some_and(|spec| !spec.attributes.is_empty());
    Ok(site.is_respelled && has_values && tosa::DIALECT.has(site.op()))
}

fn condition_type(site: &mut Site) -> Result<bool> {
    Ok(site.is_respelled)
}

fn tensor_type(site: &mut Site) -> Result<bool> {
    Ok(site.is_respelled)
}

fn read_op(p: &mut Parser, op: &mut NewOp) -> Result {
    match (op.kind.opcode(), names::read_as(op.kind.name())) {
        (bufferization::TO_TENSOR, _) | (_, Some(bufferization::TO_BUFFER)) => read_buffer_cast(p, op),
        (tensor::EXPAND_SHAPE | memref::EXPAND_SHAPE, _) => read_expansion(p, op),
        (tosa::COND_IF, _) => read_branch(p, op),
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
