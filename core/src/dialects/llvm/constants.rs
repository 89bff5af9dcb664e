//! Constants. LLVM IR writes them in place, but in MLIR each value needs an op.

use super::attributes::Filling;
use super::types::{LlvmType, VALUE, is_compatible};
use crate::diagnostic::{Result, ensure, refuse};
use crate::dialects::row::{Row, one, op, required, rows};
use crate::dialects::rules::ANY_ATTR;
use crate::ir::{Attr, NewOp, OpView, Opcode, Traits, Type, ValueView, element_count};
use crate::text::{Parser, Printer};

const fn fixed(opcode: Opcode, doc: &'static str) -> Row {
    op(opcode)
        .doc(doc)
        .results(const { &[one("res", VALUE)] })
        .is(Traits::PURE.union(Traits::CONSTANT))
        .template("$attrs : $type(res)")
}

rows![
    CONSTANT = fixed("llvm.mlir.constant", "Gives a constant number, vector, array or struct.")
        .attributes(&[required("value", ANY_ATTR)])
        .syntax(parse_constant, print_constant)
        .verify(verify_constant),
    ZERO = fixed("llvm.mlir.zero", "Gives the value whose bits are all zero, such as the null pointer."),
    UNDEF = fixed("llvm.mlir.undef", "Gives a value whose bits may be anything."),
    POISON = fixed("llvm.mlir.poison", "Gives a value that spoils whatever is computed from it."),
];

fn filling_op(filling: Filling) -> Opcode {
    match filling {
        Filling::Zero => ops::ZERO,
        Filling::Undef => ops::UNDEF,
        Filling::Poison => ops::POISON,
    }
}

pub fn filling_of(value: ValueView) -> Option<Filling> {
    Filling::ALL.into_iter().find(|&filling| value.defined_by(filling_op(filling)).is_some())
}

pub fn constant_op(value: &Attr, ty: &Type) -> Option<Opcode> {
    let is_plain = || value.ty().as_ref() == Some(ty) && is_compatible(ty) && !matches!(value, Attr::String(..));
    Filling::of(value).map(filling_op).or_else(|| is_plain().then_some(ops::CONSTANT))
}

fn parse_constant(p: &mut Parser, op: &mut NewOp) -> Result {
    op.attrs.set("value", p.within("(", ")", Parser::attr)?);
    p.attr_dict(&mut op.attrs)?;
    op.results.push(p.colon_type()?);
    Ok(())
}

fn print_constant(p: &mut Printer, op: OpView) {
    p.text("(").each(op.attr("value"), Printer::attr).text(")").attr_dict(op, &["value"]);
    p.text(" : ").ty(op.result(0).ty());
}

/// How many scalars nested arrays and vectors hold, and their type.
fn scalars(mut ty: &Type) -> (Option<u64>, &Type) {
    let mut count = Some(1u64);
    while let Some(LlvmType::Array { length, element }) = ty.data() {
        (count, ty) = (count.and_then(|count| count.checked_mul(*length)), element);
    }
    let lanes = element_count(ty.shape().unwrap_or_default());
    (count.zip(lanes).and_then(|(count, lanes)| count.checked_mul(lanes as u64)), ty.element())
}

/// A float may be held as an integer of its width, which is how the floats that LLVM lacks are held.
fn verify_scalar(written: &Type, held: &Type) -> Result {
    let fits = match written {
        Type::Float(_) => written == held || (held.is_int() && held.width() == written.width()),
        _ => written.is_int_or_index() && held.is_int(),
    };
    ensure!(fits, TypeMismatch, "its value is of {written}, which {held} cannot hold");
    Ok(())
}

/// Only a struct within an array may have parts that are no numbers.
fn verify_constant(op: OpView) -> Result {
    let (value, ty) = (op.read("value", Some)?, op.result(0).ty());
    if let (Attr::Array(items), Some(LlvmType::Struct { .. })) = (value, ty.data())
        && let Some(other) = items.iter().find(|item| !matches!(item, Attr::Int(..) | Attr::Float(_)))
    {
        refuse!(Attribute, "the parts of a constant struct must be numbers, but one is {other}");
    }
    verify_contents(value, ty)
}

fn verify_contents(value: &Attr, ty: &Type) -> Result {
    match (value, value.ty()) {
        (Attr::String(bytes, _), _) => verify_string(bytes, ty),
        (Attr::Array(items), _) => verify_items(items, ty),
        (_, Some(written)) if value.is_elements() => {
            let (count, scalar) = scalars(ty);
            ensure!(scalar != ty, TypeMismatch, "its value has elements, but {ty} is no vector or array");
            let given = written.shape().and_then(element_count).map(|count| count as u64);
            ensure!(given == count, TypeMismatch, "its value is a {written}, but {ty} has another number of elements");
            match written.element() {
                Type::Complex(_) => Ok(()),
                element => verify_scalar(element, scalar),
            }
        }
        (_, Some(written)) => verify_scalar(&written, ty),
        _ => refuse!(Attribute, "its value must be a number, a string, elements or a list, but is {value}"),
    }
}

pub fn verify_string(bytes: &[u8], ty: &Type) -> Result {
    let length = bytes.len();
    let fits = matches!(ty.data(), Some(LlvmType::Array { length: held, element: Type::I8 }) if *held == length as u64);
    ensure!(fits, TypeMismatch, "its value is a string, so its type must be !llvm.array<{length} x i8>, not {ty}");
    Ok(())
}

fn verify_items(items: &[Attr], ty: &Type) -> Result {
    let (length, fields) = match ty.data() {
        Some(LlvmType::Struct { fields, .. }) => (fields.len() as u64, fields.as_slice()),
        Some(LlvmType::Array { length, element }) => (*length, std::slice::from_ref(element)),
        _ => refuse!(TypeMismatch, "its value is a list, but {ty} is no struct or array"),
    };
    ensure!(items.len() as u64 == length, TypeMismatch, "its value lists {} parts, but {ty} has {length}", items.len());
    for (item, field) in items.iter().zip(fields.iter().cycle()).filter(|(item, _)| Filling::of(item).is_none()) {
        let is_number = matches!(item, Attr::Int(..) | Attr::Float(_));
        ensure!(!is_number || item.ty().as_ref() == Some(field), TypeMismatch, "its value lists {item} for a {field}");
        verify_contents(item, field)?;
    }
    Ok(())
}
