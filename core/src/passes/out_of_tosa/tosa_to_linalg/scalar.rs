//! What each elementwise op does to one element.

use super::{cast, require_signless};
use crate::diagnostic::{Result, ensure, reason, refuse};
use crate::dialects::{OpSet, math, tosa};
use crate::ir::{Attr, Op, Opcode, Type, Value};
use crate::known_faults::{FLOAT_OUT_OF_RANGE, PRODUCT_IN_32_BITS, TRUE_AS_MINUS_ONE, UNSIGNED_AS_SIGNED};
use crate::numeric::{max_signed, max_unsigned, min_signed, wrap_signed};
use crate::passes::build::arith::{self, apply, compare, select};
use crate::passes::build::tosa::apply_scale;
use crate::rewrite::Rewriter;

/// The ops that are one scalar op: the one for floats, and the one for integers.
const DIRECT: [(Opcode, Option<Opcode>, Option<Opcode>); 24] = [
    (tosa::ADD, Some(arith::ADDF), Some(arith::ADDI)),
    (tosa::SUB, Some(arith::SUBF), Some(arith::SUBI)),
    (tosa::BITWISE_AND, None, Some(arith::ANDI)),
    (tosa::BITWISE_OR, None, Some(arith::ORI)),
    (tosa::BITWISE_XOR, None, Some(arith::XORI)),
    (tosa::LOGICAL_AND, None, Some(arith::ANDI)),
    (tosa::LOGICAL_OR, None, Some(arith::ORI)),
    (tosa::LOGICAL_XOR, None, Some(arith::XORI)),
    (tosa::LOGICAL_LEFT_SHIFT, None, Some(arith::SHLI)),
    (tosa::LOGICAL_RIGHT_SHIFT, None, Some(arith::SHRUI)),
    (tosa::CLZ, None, Some(math::CTLZ)),
    (tosa::SELECT, Some(arith::SELECT), Some(arith::SELECT)),
    (tosa::POW, Some(math::POWF), None),
    (tosa::RSQRT, Some(math::RSQRT), None),
    (tosa::LOG, Some(math::LOG), None),
    (tosa::EXP, Some(math::EXP), None),
    (tosa::SIN, Some(math::SIN), None),
    (tosa::COS, Some(math::COS), None),
    (tosa::TANH, Some(math::TANH), None),
    (tosa::ERF, Some(math::ERF), None),
    (tosa::CEIL, Some(math::CEIL), None),
    (tosa::FLOOR, Some(math::FLOOR), None),
    (tosa::ABS, Some(math::ABSF), None),
    (tosa::INTDIV, None, Some(arith::DIVSI)),
];

const COMPOSED: [Opcode; 14] = [
    tosa::ARITHMETIC_RIGHT_SHIFT,
    tosa::BITWISE_NOT,
    tosa::CAST,
    tosa::CLAMP,
    tosa::EQUAL,
    tosa::GREATER,
    tosa::GREATER_EQUAL,
    tosa::LOGICAL_NOT,
    tosa::MAXIMUM,
    tosa::MINIMUM,
    tosa::MUL,
    tosa::NEGATE,
    tosa::RECIPROCAL,
    tosa::SIGMOID,
];

pub const ELEMENTWISE_OPS: OpSet =
    OpSet::Where(|row| COMPOSED.contains(&row.spec.opcode) || DIRECT.iter().any(|direct| direct.0 == row.spec.opcode));

/// One element of the result, of type `result`, from one element of each operand.
pub fn compute(rw: &mut Rewriter, op: Op, x: &[Value], result: &Type) -> Result<Value> {
    let view = rw.view(op);
    let opcode = view.opcode();
    // As declared, so with its signedness.
    let element = view.operand(usize::from(opcode == tosa::SELECT)).element().clone();
    if opcode == tosa::CAST {
        let to = view.result(0).element().clone();
        return Ok(cast::convert(rw, x[0], &element, &to));
    }
    let value = if element.is_float() {
        on_floats(rw, op, opcode, x, &element)
    } else {
        on_integers(rw, op, opcode, x, &element, result)
    }?;
    let computed = rw.type_of(value);
    ensure!(computed == *result, "it computes elements of type {computed}, but its result has {result}");
    Ok(value)
}

fn direct(rw: &mut Rewriter, opcode: Opcode, x: &[Value], element: &Type) -> Result<Value> {
    let row = DIRECT.iter().find(|row| row.0 == opcode);
    match row.and_then(|&(_, float, integer)| if element.is_float() { float } else { integer }) {
        Some(scalar_op) => Ok(apply(rw, scalar_op, x)),
        None => Err(reason!("it is not defined on elements of type {element}").help(format!(
            "cast its operands to {} first",
            if element.is_float() { "an integer type" } else { "a float type" }
        ))),
    }
}

pub fn ignores_nan(rw: &Rewriter, op: Op) -> bool {
    rw.view(op).case("nan_mode").is_ok_and(|mode| mode == "IGNORE")
}

fn on_floats(rw: &mut Rewriter, op: Op, opcode: Opcode, x: &[Value], element: &Type) -> Result<Value> {
    Ok(match opcode {
        tosa::NEGATE => apply(rw, arith::NEGF, &x[..1]),
        tosa::EQUAL => compare(rw, "oeq", x[0], x[1]),
        tosa::GREATER => compare(rw, "ogt", x[0], x[1]),
        tosa::GREATER_EQUAL => compare(rw, "oge", x[0], x[1]),
        tosa::MUL => {
            let shift = rw.view(op).operand(2).constant_int().unwrap_or(0);
            ensure!(shift == 0, "floats cannot be shifted, but its shift is {shift}");
            apply(rw, arith::MULF, &x[..2])
        }
        tosa::RECIPROCAL => {
            let one = arith::number(rw, 1.0, element);
            apply(rw, arith::DIVF, &[one, x[0]])
        }
        // The power soon overflows such a type, which a larger one survives as infinity and a result of nearly 0.
        tosa::SIGMOID if element.width() <= Some(8) && !rw.reproduce(&FLOAT_OUT_OF_RANGE) => {
            let widened = arith::cast(rw, arith::EXTF, x[0], &Type::F32);
            let result = sigmoid(rw, widened, &Type::F32);
            arith::cast(rw, arith::TRUNCF, result, element)
        }
        tosa::SIGMOID => sigmoid(rw, x[0], element),
        tosa::MAXIMUM | tosa::MINIMUM => {
            let extreme = apply(rw, if opcode == tosa::MAXIMUM { arith::MAXIMUMF } else { arith::MINIMUMF }, x);
            if !ignores_nan(rw, op) {
                return Ok(extreme);
            }
            let is_nan = [x[0], x[1]].map(|side| compare(rw, "uno", side, side));
            let unless_left = select(rw, is_nan[0], x[1], extreme);
            select(rw, is_nan[1], x[0], unless_left)
        }
        tosa::CLAMP => {
            let view = rw.view(op);
            let bounds = [view.read("min_val", Attr::as_float)?, view.read("max_val", Attr::as_float)?];
            let [low, high] = bounds.map(|bound| arith::number(rw, bound.value(), element));
            let clamped = cast::clamp_float(rw, x[0], low, high);
            if !ignores_nan(rw, op) {
                return Ok(clamped);
            }
            let is_nan = compare(rw, "uno", x[0], x[0]);
            select(rw, is_nan, low, clamped)
        }
        _ => direct(rw, opcode, x, element)?,
    })
}

fn sigmoid(rw: &mut Rewriter, x: Value, element: &Type) -> Value {
    let one = arith::number(rw, 1.0, element);
    let negated = apply(rw, arith::NEGF, &[x]);
    let power = apply(rw, math::EXP, &[negated]);
    let sum = apply(rw, arith::ADDF, &[power, one]);
    apply(rw, arith::DIVF, &[one, sum])
}

/// Of the signed and the unsigned spelling of an op or a predicate, the one that orders these signless elements.
pub fn ordering<T>(rw: &mut Rewriter, element: &Type, [signed, unsigned]: [T; 2]) -> T {
    if *element == Type::I1 && !rw.reproduce(&TRUE_AS_MINUS_ONE) { unsigned } else { signed }
}

fn on_integers(rw: &mut Rewriter, op: Op, opcode: Opcode, x: &[Value], element: &Type, result: &Type) -> Result<Value> {
    let signed_only = || require_signless(element, "its input");
    Ok(match opcode {
        tosa::EQUAL => signed_only().map(|()| compare(rw, "eq", x[0], x[1]))?,
        tosa::GREATER | tosa::GREATER_EQUAL => {
            signed_only()?;
            let predicate =
                ordering(rw, element, if opcode == tosa::GREATER { ["sgt", "ugt"] } else { ["sge", "uge"] });
            compare(rw, predicate, x[0], x[1])
        }
        tosa::MAXIMUM | tosa::MINIMUM => {
            signed_only()?;
            let spellings =
                if opcode == tosa::MAXIMUM { [arith::MAXSI, arith::MAXUI] } else { [arith::MINSI, arith::MINUI] };
            let extreme = ordering(rw, element, spellings);
            apply(rw, extreme, x)
        }
        tosa::ABS => {
            signed_only()?;
            let zero = arith::int(rw, 0, element);
            let negated = apply(rw, arith::SUBI, &[zero, x[0]]);
            apply(rw, arith::MAXSI, &[x[0], negated])
        }
        tosa::BITWISE_NOT | tosa::LOGICAL_NOT => {
            let all_ones = arith::int(rw, -1, result);
            apply(rw, arith::XORI, &[x[0], all_ones])
        }
        tosa::INTDIV if element.is_unsigned_int() && !rw.reproduce(&UNSIGNED_AS_SIGNED) => apply(rw, arith::DIVUI, x),
        tosa::ARITHMETIC_RIGHT_SHIFT => shift_right(rw, op, x, element, result),
        tosa::MUL => multiply(rw, op, x, element, result)?,
        tosa::NEGATE => signed_only().and_then(|()| negate(rw, op, x, element))?,
        tosa::CLAMP => clamp(rw, op, x[0], element, result)?,
        _ => direct(rw, opcode, x, element)?,
    })
}

/// Rounding adds the last bit that was shifted out.
fn shift_right(rw: &mut Rewriter, op: Op, x: &[Value], element: &Type, ty: &Type) -> Value {
    let unsigned = element.is_unsigned_int() && !rw.reproduce(&UNSIGNED_AS_SIGNED);
    let shifted = apply(rw, if unsigned { arith::SHRUI } else { arith::SHRSI }, x);
    if !rw.view(op).flag("round") || *ty == Type::I1 {
        return shifted;
    }
    let [one, zero] = [1, 0].map(|number| arith::int(rw, number, ty));
    let [no, yes] = [0, 1].map(|number| arith::int(rw, number, &Type::I1));
    let shifts = compare(rw, "sgt", x[1], zero);
    let one_less = apply(rw, arith::SUBI, &[x[1], one]);
    let all_but_last = apply(rw, arith::SHRSI, &[x[0], one_less]);
    let last_bit = arith::cast(rw, arith::TRUNCI, all_but_last, &Type::I1);
    let is_odd = apply(rw, arith::ANDI, &[last_bit, yes]);
    let rounds_up = select(rw, shifts, is_odd, no);
    let carry = arith::cast(rw, arith::EXTUI, rounds_up, ty);
    apply(rw, arith::ADDI, &[shifted, carry])
}

fn multiply(rw: &mut Rewriter, op: Op, x: &[Value], element: &Type, result: &Type) -> Result<Value> {
    let constant_shift = rw.view(op).operand(2).constant_int().filter(|_| x.len() == 2);
    let is_shifted = constant_shift.is_none_or(|shift| shift > 0);
    let working = if is_shifted { &Type::I32 } else { result };
    ensure!(element.width() <= working.width(), "it multiplies in {working}, which cannot hold its {element} operands");
    let keeps_high_bits = is_shifted && result.width() > Some(32) && !rw.reproduce(&PRODUCT_IN_32_BITS);
    // Only a product of i32 can have another shift than 0.
    if keeps_high_bits && *element != Type::I32 {
        let factors = [x[0], x[1]].map(|factor| cast::resize_number(rw, factor, element, result));
        return Ok(apply(rw, arith::MULI, &factors));
    }
    let shift = match constant_shift {
        Some(shift) => is_shifted.then(|| arith::int(rw, shift, &Type::I8)),
        None => x.get(2).copied(),
    };
    let [a, b] = [x[0], x[1]].map(|factor| cast::resize_number(rw, factor, element, working));
    Ok(match shift {
        Some(shift) if keeps_high_bits => apply_scale(rw, [a, b, shift], false, result),
        Some(shift) => {
            let scaled = apply_scale(rw, [a, b, shift], false, &Type::I32);
            cast::resize_int(rw, scaled, &Type::I32, result)
        }
        None => apply(rw, arith::MULI, &[a, b]),
    })
}

/// `-(x - input_zp) + output_zp`, in a type wide enough for that, and then saturated.
fn negate(rw: &mut Rewriter, op: Op, x: &[Value], element: &Type) -> Result<Value> {
    let width = element.width().unwrap_or(64);
    ensure!(width <= 64, "it computes in at most 64 bits, but its elements are {element}");
    let (offset, wide) = match (x, [1, 2].map(|index| rw.view(op).operand(index).constant_int())) {
        (&[_, input_zp, output_zp], _) => {
            let zero_points = [input_zp, output_zp].map(|zp| cast::resize_int(rw, zp, element, &Type::I64));
            (apply(rw, arith::ADDI, &zero_points), Type::I64)
        }
        (_, [Some(input_zp), Some(output_zp)]) => {
            let offset = input_zp + output_zp;
            let largest = max_signed(width) + offset.abs() + 1;
            let wide = Type::int([16, 32].into_iter().find(|&width| largest <= max_signed(width)).unwrap_or(64));
            (arith::int(rw, offset, &wide), wide)
        }
        _ => refuse!("its zero points are not integers"),
    };
    let extended = cast::resize_int(rw, x[0], element, &wide);
    let difference = apply(rw, arith::SUBI, &[offset, extended]);
    let [low, high] = [min_signed(width), max_signed(width)].map(|bound| arith::int(rw, bound, &wide));
    let saturated = arith::clamp_int(rw, difference, low, high, false);
    Ok(cast::resize_int(rw, saturated, &wide, element))
}

fn clamp(rw: &mut Rewriter, op: Op, x: Value, element: &Type, result: &Type) -> Result<Value> {
    let (view, width, unsigned) = (rw.view(op), element.width().unwrap_or(64), element.is_unsigned_int());
    let mut bounds = [view.read("min_val", Attr::as_int)?, view.read("max_val", Attr::as_int)?];
    let as_signed = bounds.map(|bound| wrap_signed(bound, width).max(0));
    if unsigned && width < 64 && as_signed != bounds && rw.reproduce(&UNSIGNED_AS_SIGNED) {
        bounds = as_signed;
    }
    let range =
        if unsigned { (0, max_unsigned(width.min(127)) as i128) } else { (min_signed(width), max_signed(width)) };
    let [low, high] =
        bounds.map(|bound| arith::int(rw, if width == 1 { bound } else { bound.clamp(range.0, range.1) }, result));
    let unsigned = ordering(rw, element, [unsigned, true]);
    Ok(arith::clamp_int(rw, x, low, high, unsigned))
}
