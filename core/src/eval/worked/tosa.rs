//! An element of a TOSA op, in the steps of the specification.

use super::sheet::{Sheet, Step, element, join, number, offset};
use crate::diagnostic::counted;
use crate::dialects::tosa;
use crate::eval::plain::tosa::{Format, Number, Window, around, range, scale};
use crate::eval::tensor::Tensor;
use crate::ir::{Attr, OpView, Traits, Type};
use crate::numeric::{FloatKind, wrap_signed, wrap_unsigned};

type Method = fn(&mut Sheet) -> Option<()>;

/// `None` for an op that only moves elements, or has no steps worth showing.
pub(super) fn method(op: OpView) -> Option<Method> {
    Some(match op.opcode() {
        tosa::CONV2D | tosa::CONV3D | tosa::DEPTHWISE_CONV2D | tosa::TRANSPOSE_CONV2D => convolution,
        tosa::MATMUL => matmul,
        tosa::AVG_POOL2D | tosa::MAX_POOL2D => pool,
        tosa::RESCALE => rescale,
        tosa::ARGMAX => reduction,
        tosa::CAST | tosa::TABLE | tosa::SELECT => elementwise,
        opcode if tosa::Combiner::of(opcode).is_ok() => reduction,
        _ if tosa::DIALECT.has(op) && op.has(Traits::ELEMENTWISE) => elementwise,
        _ => return None,
    })
}

/// `sum + a * b`, as the evaluator computes it in an accumulator's type.
fn add_product(sum: u64, [a, b]: [u64; 2], format: &Format) -> Option<u64> {
    fn of<N: Number>(bits: [u64; 3], format: &Format) -> Option<u64> {
        let [sum, a, b] = bits.map(N::from_bits);
        sum.add_product(a, b, format).ok().map(N::to_bits)
    }
    if format.ty.is_float() { of::<f64>([sum, a, b], format) } else { of::<i64>([sum, a, b], format) }
}

fn add(sum: u64, term: u64, format: &Format) -> Option<u64> {
    match format.ty.is_float() {
        true => Number::add(f64::from_bits(sum), f64::from_bits(term), format).ok().map(f64::to_bits),
        false => Number::add(sum as i64, term as i64, format).ok().map(|sum| sum as u64),
    }
}

/// An element less its zero point, and that as a formula. Only integers have one that is not 0.
fn centred(tensor: &Tensor, at: usize, zero_point: i64) -> (u64, impl Fn() -> String) {
    let formula = move || match zero_point {
        0 => element(tensor, at),
        _ => format!("({})", join(&element(tensor, at), "-", &zero_point.to_string())),
    };
    (tensor.bits_at(at).wrapping_sub(zero_point as u64), formula)
}

fn zero_point(sheet: &Sheet, operand: usize) -> Option<i64> {
    Some(sheet.operands.get(operand)?.int_at(0))
}

fn accumulator(sheet: &Sheet) -> Format {
    Format::of(sheet.op.attr("acc_type").and_then(Attr::as_type).unwrap_or(&sheet.result.element))
}

/// Sums the products of these elements of the first two operands, whose zero points start at the operand `zeros`.
fn sum_of_products(sheet: &mut Sheet, pairs: &[[usize; 2]], zeros: usize, aside: &str) -> Option<u64> {
    let (format, zeros) = (accumulator(sheet), [zero_point(sheet, zeros)?, zero_point(sheet, zeros + 1)?]);
    let (operands, mut sum) = (sheet.operands, 0);
    for pair in pairs {
        let [(a, left), (b, right)] = [0, 1].map(|side| centred(&operands[side], pair[side], zeros[side]));
        // An integer product may fit its type only once it is in the sum.
        let product = || match format.ty.is_float() {
            true => number(format.round(f64::from_bits(a) * f64::from_bits(b)).to_bits(), &format.ty),
            false => (a as i64).wrapping_mul(b as i64).to_string(),
        };
        sum = add_product(sum, [a, b], &format)?;
        sheet.term(&|sheet| Step {
            what: join(&sheet.name(0, pair[0]), "×", &sheet.name(1, pair[1])),
            formula: join(&left(), "×", &right()),
            value: product(),
        });
    }
    let what = format!("Sum of {}{aside}", counted(pairs.len(), "product"));
    sheet.step(&what, sheet.terms_between("+"), number(sum, &format.ty));
    Some(sum)
}

/// Says how much of a window has no elements under it.
fn in_padding(kernel: &[usize], taps: usize, depth: usize) -> String {
    match kernel.iter().fold(1, |count: usize, &size| count.saturating_mul(size)).saturating_sub(taps) {
        0 => String::new(),
        missing => format!(", with {} more in the padding", missing.saturating_mul(depth)),
    }
}

fn convolution(sheet: &mut Sheet) -> Option<()> {
    let [input, weight, bias, ..] = sheet.operands else { return None };
    let is_depthwise = sheet.op.is(tosa::DEPTHWISE_CONV2D);
    let (depth, filters) = (*input.shape.last()?, *sheet.result.shape.last()?);
    let kernel = weight.shape.get(if is_depthwise { 0..2 } else { 1..weight.shape.len().checked_sub(1)? })?;
    let (position, filter) = (sheet.offset() / filters, sheet.offset() % filters);
    let taps = Window::over(sheet.op, &input.shape, kernel).and_then(|window| window.taps(position)).ok()?;
    let mut pairs = Vec::new();
    for tap in &taps {
        let (pixel, of_filter) = (tap.pixel * depth, filter * (weight.len() / filters) + tap.weight * depth);
        match is_depthwise {
            true => pairs.push([pixel + filter / (filters / depth), tap.weight * filters + filter]),
            false => pairs.extend((0..depth).map(|channel| [pixel + channel, of_filter + channel])),
        }
    }
    let aside = match sheet.op.is(tosa::TRANSPOSE_CONV2D) {
        true => String::new(),
        false => in_padding(kernel, taps.len(), if is_depthwise { 1 } else { depth }),
    };
    let sum = sum_of_products(sheet, &pairs, 3, &aside)?;
    let (result, at) = (Format::of(&sheet.result.element), filter % bias.len());
    let sum = add(0, sum, &result)?;
    let formula = join(&number(sum, &result.ty), "+", &element(bias, at));
    let value = number(add(sum, bias.bits_at(at), &result)?, &result.ty);
    sheet.step(&format!("Plus {}", sheet.name(2, at)), formula, value);
    Some(())
}

fn matmul(sheet: &mut Sheet) -> Option<()> {
    let ([a, b, ..], &[batch, row, column]) = (sheet.operands, &sheet.worked.index[..]) else { return None };
    let pair = |next| [offset(&a.shape, &[batch, row, next]), offset(&b.shape, &[batch, next, column])];
    let pairs: Vec<_> = (0..*a.shape.last()?).map(pair).collect();
    sum_of_products(sheet, &pairs, 2, "").map(drop)
}

/// Lists these elements of the first operand as the terms.
fn list(sheet: &mut Sheet, elements: &[usize], zero_point: i64) {
    let input = &sheet.operands[0];
    for &at in elements {
        let (bits, formula) = centred(input, at, zero_point);
        sheet.term(&|sheet| match zero_point {
            0 => Step { what: sheet.name(0, at), formula: String::new(), value: formula() },
            _ => Step { what: sheet.name(0, at), formula: formula(), value: (bits as i64).to_string() },
        });
    }
}

fn pool(sheet: &mut Sheet) -> Option<()> {
    let (input, channels) = (sheet.operands.first()?, *sheet.result.shape.last()?);
    let kernel = Tensor::sizes(sheet.op.ints("kernel").ok()?).ok()?;
    let (position, channel) = (sheet.offset() / channels, sheet.offset() % channels);
    let taps = Window::over(sheet.op, &input.shape, &kernel).and_then(|window| window.taps(position)).ok()?;
    let elements: Vec<_> = taps.iter().map(|tap| tap.pixel * channels + channel).collect();
    let count = counted(taps.len(), "element") + &in_padding(&kernel, taps.len(), 1);
    if sheet.op.is(tosa::MAX_POOL2D) {
        list(sheet, &elements, 0);
        sheet.last_step(&format!("Largest of {count}"), format!("max({})", sheet.terms_between(",")));
        return Some(());
    }
    let (format, before, after) = (accumulator(sheet), zero_point(sheet, 1)?, zero_point(sheet, 2)?);
    list(sheet, &elements, before);
    let sum = elements.iter().try_fold(0, |sum, &at| add(sum, centred(input, at, before).0, &format))?;
    let sum = number(sum, &format.ty);
    sheet.step(&format!("Sum of {count}"), sheet.terms_between("+"), sum.clone());
    let mean = format!("{sum} / {}", taps.len());
    match after {
        _ if input.is_float() => sheet.last_step("Their mean", mean),
        0 => sheet.last_step("Their mean, rounded", format!("round({mean})")),
        _ => sheet.last_step("Their mean, plus output_zp", join(&format!("round({mean})"), "+", &after.to_string())),
    }
    Some(())
}

fn reduction(sheet: &mut Sheet) -> Option<()> {
    let (input, axis) = (sheet.operands.first()?, usize::try_from(sheet.op.int("axis").ok()?).ok()?);
    let [_, length, inner] = around(&input.shape, axis);
    let first = sheet.offset() / inner * length * inner + sheet.offset() % inner;
    let elements: Vec<_> = (0..length).map(|next| first + next * inner).collect();
    list(sheet, &elements, 0);
    let what = |word: &str| format!("{word} of {} along axis {axis}", counted(length, "element"));
    let (word, function) = match sheet.op.opcode() {
        tosa::REDUCE_SUM => {
            let result = Format::of(&sheet.result.element);
            let format = Format::of(if result.ty == Type::Float(FloatKind::BF16) { &Type::F32 } else { &result.ty });
            let sum = elements.iter().try_fold(0, |sum, &at| add(sum, input.bits_at(at), &format))?;
            sheet.step(&what("Sum"), sheet.terms_between("+"), number(add(sum, 0, &result)?, &result.ty));
            return Some(());
        }
        tosa::REDUCE_PRODUCT => {
            sheet.last_step(&what("Product"), sheet.terms_between("×"));
            return Some(());
        }
        tosa::REDUCE_MAX => ("Largest", "max"),
        tosa::REDUCE_MIN => ("Smallest", "min"),
        tosa::REDUCE_ALL => ("All", "all"),
        tosa::REDUCE_ANY => ("Any", "any"),
        _ => ("Place of the largest", "argmax"),
    };
    sheet.last_step(&what(word), format!("{function}({})", sheet.terms_between(",")));
    Some(())
}

fn rescale(sheet: &mut Sheet) -> Option<()> {
    let ([input, multipliers, shifts, before, after], op, at) = (sheet.operands, sheet.op, sheet.offset()) else {
        return None;
    };
    // An attribute says whether a side is unsigned, whatever its type says.
    let read = |tensor: &Tensor, at: usize, flag: &str| {
        let (stored, width) = (tensor.int_at(at).into(), Format::of(&tensor.element).width);
        if op.flag(flag) { wrap_unsigned(stored, width) as i64 } else { wrap_signed(stored, width) as i64 }
    };
    let (before, after) = (read(before, 0, "input_unsigned"), read(after, 0, "output_unsigned"));
    let mut value = read(input, at, "input_unsigned");
    if sheet.read(0, at) != value.to_string() {
        sheet.step("As input_unsigned has it", String::new(), value.to_string());
    }
    if before != 0 {
        let formula = join(&value.to_string(), "-", &before.to_string());
        value -= before;
        sheet.step("Less input_zp", formula, value.to_string());
    }

    let channel = at % multipliers.len();
    let (multiplier, shift) = (multipliers.int_at(channel), shifts.int_at(channel));
    let rounds_twice = op.case("rounding_mode").ok()? == "DOUBLE_ROUND";
    let scaled = scale(value, multiplier, shift, op.flag("scale32"), rounds_twice).ok()?;
    let whose = if multipliers.len() > 1 { format!(" of channel {channel}") } else { String::new() };
    let factor = libm::scalbn(multiplier as f64, -(shift as i32)) as f32;
    let twice = if rounds_twice && shift > 31 { ", rounded twice" } else { "" };
    let formula = format!("round({value} × {multiplier} / 2^{shift})");
    sheet.step(&format!("Times {factor:?}, the scale{whose}{twice}"), formula, scaled.to_string());

    let moved = scaled + after;
    if after != 0 {
        sheet.step("Plus output_zp", join(&scaled.to_string(), "+", &after.to_string()), moved.to_string());
    }
    let result = Format::of(&sheet.result.element);
    let (min, max) = range(result.width, op.flag("output_unsigned"));
    let limited = i128::from(moved).clamp(min, max);
    if limited != moved.into() {
        sheet.step(&format!("Limited to the range from {min} to {max}"), String::new(), limited.to_string());
    }
    if i128::from(result.wrap(limited)) != limited {
        sheet.step(&format!("Stored in {}", result.ty), String::new(), result.wrap(limited).to_string());
    }
    Some(())
}

fn elementwise(sheet: &mut Sheet) -> Option<()> {
    let (op, operands, index) = (sheet.op, sheet.operands, sheet.worked.index.clone());
    // The other operands are parameters.
    let count = match op.opcode() {
        tosa::MUL => 2,
        tosa::NEGATE | tosa::TABLE => 1,
        _ => operands.len(),
    };
    let read: Vec<_> = (0..count).map(|it| sheet.read(it, offset(&operands[it].shape, &index))).collect();
    let (x, y) = (read.first()?, read.last()?);
    let bound = |name| match op.attr(name)? {
        Attr::Float(bound) => Some(number(bound.value().to_bits(), &sheet.result.element)),
        bound => Some(bound.as_int()?.to_string()),
    };
    let formula = match op.opcode() {
        tosa::ADD => join(x, "+", y),
        tosa::SUB => join(x, "-", y),
        tosa::INTDIV => join(x, "/", y),
        tosa::EQUAL => join(x, "==", y),
        tosa::GREATER => join(x, ">", y),
        tosa::GREATER_EQUAL => join(x, ">=", y),
        tosa::RECIPROCAL => join("1", "/", x),
        tosa::MUL => match operands.get(2)?.int_at(0) {
            0 => join(x, "×", y),
            shift => format!("round({} / 2^{shift})", join(x, "×", y)),
        },
        tosa::NEGATE => match (zero_point(sheet, 1)?, zero_point(sheet, 2)?) {
            (0, 0) => format!("-({x})"),
            (before, after) => join(&format!("-({})", join(x, "-", &before.to_string())), "+", &after.to_string()),
        },
        tosa::CLAMP => format!("min(max({x}, {}), {})", bound("min_val")?, bound("max_val")?),
        tosa::SELECT => format!("{x} ? {} : {y}", read.get(1)?),
        tosa::TABLE => {
            let (format, at) = (Format::of(&operands[0].element), sheet.offset());
            let position = (format.read(operands[0].int_at(at)) - format.min) as usize;
            if format.width == 8 {
                format!("table[{x} + {}]", -format.min)
            } else {
                let (base, next) = (sheet.read(1, position >> 7), sheet.read(1, (position >> 7) + 1));
                format!("{base} × 128 + ({}) × {}", join(&next, "-", &base), position & 0x7f)
            }
        }
        _ => format!("{}({})", op.name().rsplit('.').next()?, read.join(", ")),
    };
    sheet.last_step(&format!("In {}", Format::of(&sheet.result.element).ty), formula);
    Some(())
}
