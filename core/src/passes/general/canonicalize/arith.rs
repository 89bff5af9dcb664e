//! Simplifies sums, products, bitwise ops and casts of arith and index.

use crate::diagnostic::{Result, ensure, reason, refuse};
use crate::dialects::arith::{OVERFLOW_FLAGS, is_all};
use crate::dialects::linalg::Structured;
use crate::dialects::{index, linalg};
use crate::ir::{Attr, Attrs, Dense, Op, OpView, Opcode, Type, Value, ValueView};
use crate::known_faults::{NARROW_ROUND_TRIP, OVERFLOW_OF_JOINED_CONSTANTS, ROUNDED_ONCE};
use crate::numeric::{max_signed, wrap_signed, wrap_unsigned};
use crate::passes::build::arith;
use crate::rewrite::{Rewriter, Rewritten, Rule, rule};

pub const RULES: &[Rule] = &[
    rule!(gather_summands, [arith::ADDI, arith::SUBI], "Joins the constants of two additions or subtractions."),
    rule!(
        gather_constants,
        [arith::MULI, index::ADD, index::MUL],
        "Joins the constants of two ops of the same kind in a row."
    ),
    rule!(subtract_negated, [arith::ADDI], "Turns adding a product with -1 into subtracting."),
    rule!(cancel_minuend, [arith::SUBI], "Turns (a - b) - a into 0 - b."),
    rule!(
        drop_unused_excess,
        [arith::ADDUI_EXTENDED, arith::MULSI_EXTENDED, arith::MULUI_EXTENDED],
        "Uses the plain op where the carry or the high half is unused."
    ),
    rule!(extend_product_with_one, [arith::MULSI_EXTENDED], "Takes the high half of x * 1 from the sign of x."),
    rule!(
        combine_before_widening,
        [arith::ANDI, arith::ORI, arith::XORI],
        "Combines the bits of two values before they are widened alike."
    ),
    rule!(cancel_negations, [arith::MULF, arith::DIVF], "Drops the negation of both operands."),
    rule!(
        join_casts,
        [arith::BITCAST, arith::EXTSI, arith::INDEX_CAST, arith::INDEX_CASTUI, arith::TRUNCF, arith::TRUNCI],
        "Makes one cast, or none, of two."
    ),
    rule!(shift_without_sign, [arith::TRUNCI], "Shifts in zeros where the copies of the sign are cut off anyway."),
];

const OVERFLOW: &str = "overflowFlags";

/// Replaces an op by one with the same result type.
pub fn replace_with(rw: &mut Rewriter, op: Op, opcode: Opcode, operands: &[Value], attrs: &Attrs) -> Rewritten {
    let ty = rw.view(op).result(0).ty().clone();
    let value = rw.op(opcode).operands(operands).attrs(attrs).result(&ty).value();
    rw.replace(op, &[value])
}

/// A constant with this integer in every place.
fn filled(rw: &mut Rewriter, number: i128, ty: &Type) -> Result<Value> {
    let scalar = Attr::int(number, ty.element());
    if ty.shaped().is_none() {
        return Ok(arith::constant(rw, scalar));
    }
    ensure!(ty.static_shape().is_some(), "a constant cannot have the type {ty}");
    Ok(arith::constant(rw, Dense::splat(ty.clone(), scalar).into()))
}

/// What both operands were made from, and by which op, if that is the same one of `makers` from the same type.
pub fn sources(op: OpView, makers: &[Opcode]) -> Result<(Opcode, [Value; 2])> {
    let alike = |&maker: &Opcode| {
        let [a, b] = [op.operand(0).defined_by(maker)?.operand(0), op.operand(1).defined_by(maker)?.operand(0)];
        (a.ty() == b.ty()).then_some((maker, [a.id, b.id]))
    };
    makers
        .iter()
        .find_map(alike)
        .ok_or_else(|| reason!("its operands do not both come from {}", Opcode::any_of(makers)))
}

fn scalar(value: ValueView) -> Option<i128> {
    value.constant()?.as_int().filter(|_| value.ty().width().is_some_and(|width| width <= 128))
}

/// The promises of no overflow that both ops make.
fn shared_overflow(a: OpView, b: OpView) -> Attrs {
    let mut attrs = Attrs::default();
    if let (Some(Attr::Enum(_, a)), Some(Attr::Enum(_, b))) = (a.attr(OVERFLOW), b.attr(OVERFLOW)) {
        attrs.set(OVERFLOW, Attr::Enum(&OVERFLOW_FLAGS, a & b));
    }
    attrs
}

/// Takes back the promises, of `nsw` and of `nuw`, that the op with the joined constant would break.
fn drop_broken_promises(rw: &mut Rewriter, attrs: &mut Attrs, [signed, unsigned]: [bool; 2]) {
    let Some(&Attr::Enum(_, promised)) = attrs.get(OVERFLOW) else { return };
    let bit = |flag, is_broken: bool| OVERFLOW_FLAGS.value_of(flag).filter(|_| is_broken).unwrap_or(0);
    let broken = promised & (bit("nsw", signed) | bit("nuw", unsigned));
    if broken != 0 && !rw.reproduce(&OVERFLOW_OF_JOINED_CONSTANTS) {
        attrs.set(OVERFLOW, Attr::Enum(&OVERFLOW_FLAGS, promised & !broken));
    }
}

/// What a sum adds to its variable, without wrapping around, if `read` gives the number that its constant means.
fn summand(op: OpView, read: &dyn Fn(i128) -> Option<i128>) -> Option<i128> {
    match scalar(op.operand(1)) {
        Some(constant) if op.is(arith::SUBI) => read(constant)?.checked_neg(),
        constant => read(constant.or(scalar(op.operand(0)))?),
    }
}

/// An addition or subtraction with a constant, as `sign * variable + constant`.
fn linear(op: OpView<'_>) -> Option<(i128, ValueView<'_>, i128)> {
    let (lhs, rhs) = (op.operand(0), op.operand(1));
    match (op.opcode(), scalar(lhs), scalar(rhs)) {
        (arith::ADDI, _, Some(constant)) => Some((1, lhs, constant)),
        (arith::SUBI, _, Some(constant)) => Some((1, lhs, constant.wrapping_neg())),
        (arith::SUBI, Some(constant), _) => Some((-1, rhs, constant)),
        _ => None,
    }
}

fn gather_summands(rw: &mut Rewriter, op: Op) -> Rewritten {
    let outer = rw.view(op);
    let both = linear(outer).and_then(|(sign, between, constant)| {
        let inner = between.defining_op()?;
        Some((sign, constant, inner, linear(inner)?))
    });
    let Some((outer_sign, outer_constant, inner, (inner_sign, variable, inner_constant))) = both else {
        refuse!("it is not the second of two sums with a constant")
    };
    let constant = inner_constant.wrapping_mul(outer_sign).wrapping_add(outer_constant);
    let subtracts = [outer, inner].iter().all(|op| op.is(arith::SUBI)) && outer_sign == 1 && inner_sign == 1;
    // (x + a) - b becomes x + (a - b), where an unsigned a - b may wrap though neither op did.
    let may_wrap = outer.is(arith::SUBI) && outer_sign == 1 && inner.is(arith::ADDI);
    let mut attrs = if may_wrap { Attrs::default() } else { shared_overflow(outer, inner) };
    let (ty, variable) = (variable.ty().clone(), variable.id);
    let width = ty.width().unwrap_or(0);
    let exact = |read: &dyn Fn(i128) -> Option<i128>| {
        let sum = summand(inner, read)?.checked_mul(outer_sign)?.checked_add(summand(outer, read)?)?;
        sum.checked_mul(if subtracts { -1 } else { 1 })
    };
    let signed = exact(&|bits| Some(wrap_signed(bits, width))).filter(|&sum| wrap_signed(sum, width) == sum);
    let unsigned = exact(&|bits| wrap_unsigned(bits, width).try_into().ok()).and_then(|sum| u128::try_from(sum).ok());
    // If too much is added to the variable or taken from it, the two ops overflowed as well.
    let unsigned = unsigned.filter(|&sum| outer_sign == inner_sign || wrap_unsigned(sum as i128, width) == sum);
    drop_broken_promises(rw, &mut attrs, [signed.is_none(), unsigned.is_none()]);
    let constant = arith::int(rw, if subtracts { constant.wrapping_neg() } else { constant }, &ty);
    match outer_sign * inner_sign {
        1 => replace_with(rw, op, if subtracts { arith::SUBI } else { arith::ADDI }, &[variable, constant], &attrs),
        _ => replace_with(rw, op, arith::SUBI, &[constant, variable], &attrs),
    }
}

fn gather_constants(rw: &mut Rewriter, op: Op) -> Rewritten {
    let outer = rw.view(op);
    let has_constant = |op: &OpView| scalar(op.operand(1)).is_some();
    let Some(inner) = outer.operand(0).defined_by(outer.opcode()).filter(|op| has_constant(op) && has_constant(&outer))
    else {
        refuse!("it is not the second of two such ops with a constant")
    };
    let (opcode, mut attrs, variable) = (outer.opcode(), shared_overflow(outer, inner), inner.operand(0).id);
    let constants = [inner.operand(1).id, outer.operand(1).id];
    let constant = match constants.map(|constant| scalar(rw.value(constant))) {
        [Some(a), Some(b)] if opcode == arith::MULI => {
            // Any other product that wraps around leaves only 0 for the variable. This one leaves -1 too.
            let ty = rw.type_of(variable);
            let is_just_past = a.checked_mul(b).is_none_or(|it| it.checked_sub(1) == ty.width().map(max_signed));
            drop_broken_promises(rw, &mut attrs, [is_just_past, false]);
            arith::int(rw, a.wrapping_mul(b), &ty)
        }
        _ => arith::apply_folded(rw, opcode, &constants),
    };
    replace_with(rw, op, opcode, &[variable, constant], &attrs)
}

fn subtract_negated(rw: &mut Rewriter, op: Op) -> Rewritten {
    let sum = rw.view(op);
    let negated = |side| {
        let product = sum.operand(side).defined_by(arith::MULI).filter(|product| is_all(product.operand(1), -1))?;
        Some([sum.operand(1 - side).id, product.operand(0).id])
    };
    let operands = negated(1).or(negated(0)).ok_or_else(|| reason!("neither operand is a product with -1"))?;
    replace_with(rw, op, arith::SUBI, &operands, &Attrs::default())
}

fn cancel_minuend(rw: &mut Rewriter, op: Op) -> Rewritten {
    let outer = rw.view(op);
    let inner = outer.operand(0).defined_by(arith::SUBI).filter(|inner| inner.operand(0).id == outer.operand(1).id);
    let inner = inner.ok_or_else(|| reason!("it is not of the form (a - b) - a"))?;
    let (attrs, subtrahend) = (shared_overflow(outer, inner), inner.operand(1).id);
    let zero = filled(rw, 0, &rw.type_of(subtrahend))?;
    replace_with(rw, op, arith::SUBI, &[zero, subtrahend], &attrs)
}

fn drop_unused_excess(rw: &mut Rewriter, op: Op) -> Rewritten {
    let view = rw.view(op);
    ensure!(!view.result(1).is_used(), "its second result is used");
    let (opcode, operands) =
        (if view.is(arith::ADDUI_EXTENDED) { arith::ADDI } else { arith::MULI }, view.operand_ids());
    replace_with(rw, op, opcode, &operands, &Attrs::default())
}

fn extend_product_with_one(rw: &mut Rewriter, op: Op) -> Rewritten {
    let [factor, one] = [0, 1].map(|side| rw.view(op).operand(side));
    ensure!(is_all(one, 1) && *one.element() != Type::I1, "its second factor is not 1");
    ensure!(*one.element() != Type::Index, "no cast widens a sign to an index");
    let (factor, ty) = (factor.id, factor.ty().clone());
    let zero = filled(rw, 0, &ty)?;
    let negative = arith::compare(rw, "slt", factor, zero);
    let high = arith::cast(rw, arith::EXTSI, negative, &ty);
    rw.replace(op, &[factor, high])
}

fn combine_before_widening(rw: &mut Rewriter, op: Op) -> Rewritten {
    let (widening, narrow) = sources(rw.view(op), &[arith::EXTSI, arith::EXTUI])?;
    let opcode = rw.view(op).opcode();
    let combined = arith::apply(rw, opcode, &narrow);
    replace_with(rw, op, widening, &[combined], &Attrs::default())
}

fn cancel_negations(rw: &mut Rewriter, op: Op) -> Rewritten {
    let view = rw.view(op);
    let ((_, operands), opcode, attrs) = (sources(view, &[arith::NEGF])?, view.opcode(), view.attrs().clone());
    replace_with(rw, op, opcode, &operands, &attrs)
}

/// Whether an integer type of this width holds whatever the value can be.
fn fits_in(value: ValueView, width: u32) -> bool {
    let loop_range = || {
        let index = value.defined_by(linalg::INDEX)?;
        Structured::of(index.parent()?)?.loop_ranges()?.get(index.int("dim").ok()? as usize).copied()
    };
    value.element().width() <= Some(width)
        || loop_range().is_some_and(|range| range >= 0 && wrap_signed(range.into(), width) == range.into())
}

/// Whether `conversion` may round an integer that is then within the range of the `narrow` float.
fn rounds_before(conversion: OpView, narrow: &Type) -> bool {
    let (Type::Float(wide), Type::Float(narrow)) = (conversion.result(0).element(), narrow) else { return false };
    let power = |bits: u32| libm::exp2(bits.into());
    let width = conversion.operand(0).element().width().unwrap_or(0);
    let largest = power(width.saturating_sub(conversion.is(arith::SITOFP).into()));
    largest.min(narrow.largest()) > power(wide.precision()).min(wide.largest())
}

fn join_casts(rw: &mut Rewriter, op: Op) -> Rewritten {
    let second = rw.view(op);
    let first = second.operand(0).defining_op().ok_or_else(|| reason!("its input is not made by a cast"))?;
    let (source, result) = (first.operand(0), second.result(0));
    let joined = match (first.opcode(), second.opcode()) {
        (arith::INDEX_CAST, arith::INDEX_CAST) | (arith::INDEX_CASTUI, arith::INDEX_CASTUI)
            if source.ty() == result.ty() =>
        {
            let (is_whole, source) = (fits_in(source, first.result(0).element().width().unwrap_or(0)), source.id);
            if !is_whole {
                rw.only_as_mlir_22(&NARROW_ROUND_TRIP)?;
            }
            return rw.replace(op, &[source]);
        }
        (arith::EXTSI, arith::INDEX_CAST) | (arith::EXTUI, arith::INDEX_CASTUI) => second,
        (arith::BITCAST, arith::BITCAST) | (arith::EXTUI, arith::EXTSI) => first,
        (arith::EXTSI | arith::EXTUI, arith::TRUNCI) if source.element().width() < result.element().width() => first,
        (arith::SITOFP | arith::UITOFP, arith::TRUNCF) if second.attr("roundingmode").is_none() => first,
        _ => refuse!("its input is not made by a cast that it can be joined with"),
    };
    let (opcode, source) = (joined.opcode(), source.id);
    if second.is(arith::TRUNCF) && rounds_before(first, result.element()) {
        rw.only_as_mlir_22(&ROUNDED_ONCE)?;
    }
    replace_with(rw, op, opcode, &[source], &Attrs::default())
}

fn shift_without_sign(rw: &mut Rewriter, op: Op) -> Rewritten {
    let view = rw.view(op);
    let width = |value: ValueView| i128::from(value.element().width().unwrap_or(0));
    let cut = width(view.operand(0)) - width(view.result(0));
    let shift = view.operand(0).defined_by(arith::SHRSI).filter(|shift| is_all(shift.operand(1), cut));
    let shift = shift.ok_or_else(|| reason!("its input is not shifted right by the {cut} bits that it cuts off"))?;
    let (shifted, distance) = (shift.operand(0).id, shift.operand(1).id);
    let (exactness, attrs, ty) = (shift.attrs().clone(), view.attrs().clone(), rw.type_of(shifted));
    let distance = filled(rw, cut, &ty).unwrap_or(distance);
    let shifted = rw.op(arith::SHRUI).operands(&[shifted, distance]).attrs(&exactness).result(&ty).value();
    replace_with(rw, op, arith::TRUNCI, &[shifted], &attrs)
}
