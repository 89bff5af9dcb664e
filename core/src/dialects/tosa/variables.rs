//! Tensors that keep their value from one run of a model to the next.

use super::attributes::INDEX_ELEMENTS;
use super::types::{TENSOR, may_be};
use crate::diagnostic::{Result, ensure, reason};
use crate::dialects::row::{one, op, optional, required, rows};
use crate::dialects::rules::{ANY_ATTR, STRING_ATTR, TYPE_ATTR, is_in_symbol_table};
use crate::dialects::{find_symbol, tosa};
use crate::ir::{Attr, DYNAMIC, Dense, Effects, NewOp, OpView, Traits, Type};
use crate::text::{Parser, Printer};

rows![
    VARIABLE = op("tosa.variable")
        .doc("Declares a named tensor that keeps its value between runs, perhaps with a first value.")
        .verify(verify_declaration)
        .attributes(&[
            required("sym_name", STRING_ATTR),
            required("var_shape", INDEX_ELEMENTS),
            required("type", TYPE_ATTR),
            optional("initial_value", ANY_ATTR),
        ])
        .syntax(parse_variable, print_variable),
    VARIABLE_WRITE = op("tosa.variable_write")
        .doc("Stores a tensor in a variable.")
        .is(Traits::LOOKS_FAR)
        .verify(verify_access)
        .operands(&[one("input1", TENSOR)])
        .attributes(&[required("name", STRING_ATTR)])
        .syntax(parse_write, print_write)
        .effects(Effects::WRITES),
    // MLIR 22 knows no effects of this op, and so neither merges nor erases it.
    VARIABLE_READ = op("tosa.variable_read")
        .doc("Gives the tensor that a variable holds.")
        .is(Traits::LOOKS_FAR)
        .verify(verify_access)
        .results(&[one("output1", TENSOR)])
        .attributes(&[required("name", STRING_ATTR)])
        .syntax(parse_read, print_read)
        .effects(Effects::all()),
];

/// The type of the tensor that a `tosa.variable` holds.
pub fn variable_type(variable: OpView) -> Result<Type> {
    let sizes = variable.read("var_shape", |attr| attr.as_dense()?.to_i64s())?;
    let shape: Vec<_> = sizes.into_iter().map(|size| if size < 0 { DYNAMIC } else { size }).collect();
    Ok(Type::tensor(&shape, variable.read("type", Attr::as_type)?))
}

/// `@name {attributes}`.
fn parse_name(p: &mut Parser, op: &mut NewOp, attribute: &'static str) -> Result {
    op.attrs.set(attribute, Attr::string(&p.symbol()?));
    p.attr_dict(&mut op.attrs)
}

/// Prints the first declared attribute as a name, and those that are not declared.
fn print_name<'p, 'm>(p: &'p mut Printer<'m>, op: OpView) -> &'p mut Printer<'m> {
    let declared: Vec<_> = op.kind().spec().iter().flat_map(|spec| spec.attributes).map(|spec| spec.name).collect();
    let name = declared.first().and_then(|name| op.attr(name)?.as_str());
    p.text(" ").attr(&Attr::symbol(name.unwrap_or_default())).attr_dict(op, &declared)
}

fn parse_variable(p: &mut Parser, op: &mut NewOp) -> Result {
    parse_name(p, op, "sym_name")?;
    let ty = if p.eat("=") {
        let value = p.attr()?;
        op.attrs.set("initial_value", value.clone());
        value.ty().unwrap_or(Type::None)
    } else {
        p.colon_type()?
    };
    let shape = ty.shape().ok_or_else(|| reason!("a variable must hold a ranked tensor, not {ty}").at(p.here()))?;
    let sizes: Vec<_> = shape.iter().map(|&size| size.max(-1)).collect();
    op.attrs.set("var_shape", Dense::from_i64s(Type::tensor(&[sizes.len() as i64], &Type::Index), &sizes).into());
    op.attrs.set("type", Attr::Type(ty.element().clone()));
    Ok(())
}

fn print_variable(p: &mut Printer, op: OpView) {
    print_name(p, op);
    let Ok(ty) = variable_type(op) else { return };
    let value = op.attr("initial_value");
    if value.is_none_or(|value| value.ty().is_none()) {
        p.text(" : ").ty(&ty);
    }
    if let Some(value) = value {
        p.text(" = ").attr(value);
    }
}

fn parse_write(p: &mut Parser, op: &mut NewOp) -> Result {
    parse_name(p, op, "name")?;
    p.expect(",")?;
    let (input, ty) = (p.operand()?, p.colon_type()?);
    p.resolve_into(op, &[input], &[ty])
}

fn print_write(p: &mut Printer, op: OpView) {
    print_name(p, op).text(", ").values(op.operands()).text(" : ").types(op.operand_types());
}

fn parse_read(p: &mut Parser, op: &mut NewOp) -> Result {
    parse_name(p, op, "name")?;
    op.results.push(p.colon_type()?);
    Ok(())
}

fn print_read(p: &mut Printer, op: OpView) {
    print_name(p, op).text(" : ").types(op.result_types());
}

fn verify_declaration(op: OpView) -> Result {
    // The custom form shows only the initial value's type, so it must be the variable's.
    let declared = variable_type(op)?;
    if let Some(initial) = op.attr("initial_value").and_then(Attr::ty) {
        ensure!(may_be(&initial, &declared), "its initial value is {initial}, but it holds {declared}");
    }
    if is_in_symbol_table(op) {
        Ok(())
    } else {
        Err(reason!(Structure, "it must stand directly within a module").help("move it above the function"))
    }
}

/// Checks what a read or a write moves against the variable's declaration.
fn verify_access(op: OpView) -> Result {
    let name = op.read("name", Attr::as_str)?;
    let variable = find_symbol(op, name).filter(|symbol| symbol.is(tosa::VARIABLE));
    let declared = variable_type(variable.ok_or_else(|| {
        reason!(UndefinedSymbol, "there is no variable @{name}")
            .help("declare it with tosa.variable, directly within the module")
    })?)?;
    for value in op.operands().chain(op.results()) {
        ensure!(may_be(value.ty(), &declared), "{} is {}, but @{name} holds {declared}", value.role(), value.ty());
    }
    Ok(())
}
