//! What the conversions of elementwise ops share: vectors of several axes, flags, and the floats that LLVM lacks.

use crate::diagnostic::{Result, ensure, reason};
use crate::dialects::arith;
use crate::ir::{Attr, Attrs, Dense, Op, OpView, Opcode, Type, Value};
use crate::passes::build::llvm::{self, LlvmType};
use crate::rewrite::{Rewriter, Rewritten, TypeConversion};
use std::cmp::Ordering;

/// The LLVM op that a table pairs with an op.
pub fn counterpart(table: &[(Opcode, Opcode)], op: OpView) -> Result<Opcode> {
    let pair = table.iter().find(|(from, _)| op.is(*from));
    pair.map(|(_, to)| *to).ok_or_else(|| reason!("LLVM has no op that does the same"))
}

/// The ops that such a table has counterparts for.
pub const fn paired<const N: usize>(table: &[(Opcode, Opcode); N]) -> [Opcode; N] {
    let (mut opcodes, mut index) = ([Opcode::UNKNOWN; N], 0);
    while index < N {
        opcodes[index] = table[index].0;
        index += 1;
    }
    opcodes
}

/// A float type that LLVM lacks is held as an integer, which can be moved but not computed with.
pub fn ensure_native_floats(op: OpView) -> Result {
    for element in op.operand_types().chain(op.result_types()).map(Type::element) {
        ensure!(!element.is_float() || llvm::is_compatible(element), "LLVM cannot compute with {element}");
    }
    Ok(())
}

/// The op's attributes, with arith's flags as LLVM's.
pub fn converted_attrs(op: OpView) -> Attrs {
    let mut attrs = op.attrs().clone();
    if let Some(&Attr::Enum(_, mask)) = op.attr("overflowFlags") {
        // Both dialects have the same bits for nsw and nuw.
        attrs.set("overflowFlags", Attr::int(mask, &Type::I32));
    }
    if attrs.remove("fastmath").is_some() {
        attrs.set("fastmathFlags", fast_math(op));
    }
    attrs
}

/// LLVM has the same flags in another order.
pub fn fast_math(op: OpView) -> Attr {
    let flags = llvm::FAST_MATH_FLAGS.cases.iter().enumerate();
    let set = flags.filter(|(_, flag)| arith::has_flags(op, "fastmath", &[flag]));
    Attr::Enum(&llvm::FAST_MATH_FLAGS, set.map(|(bit, _)| 1 << bit).sum())
}

/// A constant of a scalar type, or of a vector type with that element throughout.
pub fn splat(rw: &mut Rewriter, element: Attr, ty: &Type) -> Value {
    let value = if ty.is_vector() { Dense::splat(ty.clone(), element).into() } else { element };
    llvm::constant(rw, value, ty)
}

/// An integer in another width, to which `widen` extends it if that is larger.
pub fn resize(rw: &mut Rewriter, widen: Opcode, value: Value, to: &Type) -> Value {
    match rw.value(value).element().width().cmp(&to.element().width()) {
        Ordering::Less => llvm::cast(rw, widen, value, to),
        Ordering::Equal => value,
        Ordering::Greater => llvm::cast(rw, llvm::TRUNC, value, to),
    }
}

/// Replaces an op by one LLVM op with the same operands.
pub fn replace_by(rw: &mut Rewriter, op: Op, types: &mut TypeConversion, opcode: Opcode, attrs: &Attrs) -> Rewritten {
    replace_rows(rw, op, types, |rw, operands, ty| rw.op(opcode).operands(operands).attrs(attrs).result(ty).value())
}

/// Replaces an op by what `build` makes of its converted operands and result type. A vector of several axes is an
/// array of rows in LLVM, and `build` is then called for each row.
pub fn replace_rows(
    rw: &mut Rewriter,
    op: Op,
    types: &mut TypeConversion,
    build: impl Fn(&mut Rewriter, &[Value], &Type) -> Value,
) -> Rewritten {
    let result = replacement_rows(rw, op, types, build)?;
    rw.replace(op, &[result])
}

/// What [`replace_rows`] puts for the op's first result.
pub fn replacement_rows(
    rw: &mut Rewriter,
    op: Op,
    types: &mut TypeConversion,
    build: impl Fn(&mut Rewriter, &[Value], &Type) -> Value,
) -> Result<Value> {
    let ty = types.try_converted(rw.view(op).result(0).ty())?;
    let operands = types.operands(rw, op);
    let (mut lengths, mut row) = (Vec::new(), &ty);
    while let Some(LlvmType::Array { length, element }) = row.data() {
        lengths.push(*length as i64);
        row = element;
    }
    if lengths.is_empty() {
        return Ok(build(rw, &operands, &ty));
    }
    let (mut result, mut position) = (llvm::poison(rw, &ty), vec![0; lengths.len()]);
    loop {
        let rows: Vec<_> = operands.iter().map(|&operand| llvm::extract_value(rw, operand, &position)).collect();
        let computed = build(rw, &rows, row);
        result = llvm::insert_value(rw, result, computed, &position);
        rw.check_growth()?;
        let Some(axis) = position.iter().zip(&lengths).rposition(|(index, length)| index + 1 < *length) else {
            return Ok(result);
        };
        position[axis] += 1;
        position[axis + 1..].fill(0);
    }
}
