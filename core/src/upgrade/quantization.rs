//! Zero points and scales, which used to be attributes.

use super::site::{Site, ensure_fits};
use super::step::{Step, step};
use crate::diagnostic::{Result, ensure, reason};
use crate::dialects::tosa;
use crate::dialects::tosa::{attributes::ZeroPoints, stored};
use crate::ir::{Attr, Dense, IntType, Opcode, Sign, Type, Value, ValueView};

#[rustfmt::skip]
const WITH_ZERO_POINTS: &[Opcode] = &[
    tosa::CONV2D, tosa::CONV3D, tosa::DEPTHWISE_CONV2D, tosa::TRANSPOSE_CONV2D, tosa::MATMUL, tosa::AVG_POOL2D,
    tosa::NEGATE,
];

pub const STEPS: &[Step] = &[
    step!(
        zero_points,
        "16 to 20",
        WITH_ZERO_POINTS,
        "zero points are operands, taken from quantization_info or else 0",
    ),
    step!(
        pad_value,
        "16 to 20",
        &[tosa::PAD],
        "a pad states its pad_const, which is the zero point in its quantization_info or else 0",
    ),
    step!(
        rescale_signs,
        "16 to 20",
        &[tosa::RESCALE],
        "a rescale states input_unsigned and output_unsigned, which follow from its types",
    ),
    step!(
        rescale_channels,
        "16 to 20",
        &[tosa::RESCALE],
        "per_channel follows the number of multipliers, as the lowering did",
    ),
    step!(
        rescale_operands,
        "16 to 20",
        &[tosa::RESCALE],
        "a rescale's multiplier, shift and zero points become operands",
    ),
];

/// Takes a zero point from `quantization_info`, or from the attribute of its own that briefly replaced that.
fn take_zero_point(site: &mut Site, name: &str) -> Result<i64> {
    if let Some(info) = site.attr("quantization_info") {
        let entry = match info {
            Attr::Dict(entries) => entries.get(name).and_then(Attr::as_i64),
            _ => info.data::<ZeroPoints>().and_then(|all| Some(all.iter().find(|(known, _)| *known == name)?.1)),
        };
        return entry.ok_or_else(|| reason!("its quantization_info {info} gives no {name}"));
    }
    let own = site.take(name).or_else(|| (name == "input_zp").then(|| site.take("input1_zp"))?);
    own.map_or(Ok(0), |own| own.as_i64().ok_or_else(|| reason!("its {name} is {own}, but must be an integer")))
}

/// A `tensor<1x...>` of `element` that holds `value` as a `number`.
fn one_number(site: &mut Site, name: &str, value: i64, number: &Type, element: &Type) -> Result<Value> {
    let scalar = match number {
        Type::Float(_) => Attr::number(value as f64, number),
        Type::Int(_) => ensure_fits(name, value, number).map(|()| Attr::int(value, number))?,
        _ => return Err(reason!("it works on {number}, but TOSA's elements must be integers or floats")),
    };
    let held = if element.is_int() { element } else { number };
    Ok(site.constant(Dense::splat(Type::tensor(&[1], held), scalar), element))
}

fn zero_points(site: &mut Site) -> Result<bool> {
    let op = site.op();
    let (operands, names, second) = match op.opcode() {
        tosa::NEGATE | tosa::AVG_POOL2D => (1, ["input_zp", "output_zp"], op.result(0)),
        tosa::MATMUL => (2, ["a_zp", "b_zp"], op.operand(1)),
        _ => (3, ["input_zp", "weight_zp"], op.operand(1)),
    };
    if !site.has_operands(operands) {
        return Ok(false);
    }
    let elements = [op.operand(0), second].map(stored);
    let values = [take_zero_point(site, names[0])?, take_zero_point(site, names[1])?];
    site.take("quantization_info");
    let first = one_number(site, names[0], values[0], &elements[0], &elements[0])?;
    let second = match values[0] == values[1] && elements[0] == elements[1] {
        true => first,
        false => one_number(site, names[1], values[1], &elements[1], &elements[1])?,
    };
    site.push_operand(first);
    site.push_operand(second);
    Ok(true)
}

fn pad_value(site: &mut Site) -> Result<bool> {
    if !site.has_operands(2) {
        return Ok(false);
    }
    let input = site.op().operand(0);
    let (number, element) = (stored(input), input.element().clone());
    let zero_point = take_zero_point(site, "input_zp")?;
    site.take("quantization_info");
    let value = one_number(site, "input_zp", if number.is_float() { 0 } else { zero_point }, &number, &element)?;
    site.push_operand(value);
    Ok(true)
}

/// Each side of a rescale: its flag, its zero point's name, and its elements.
fn sides(site: &Site) -> [(&'static str, &'static str, Type); 2] {
    let side = |flag, zero_point, tensor: ValueView| (flag, zero_point, stored(tensor));
    [
        side("input_unsigned", "input_zp", site.op().operand(0)),
        side("output_unsigned", "output_zp", site.op().result(0)),
    ]
}

/// Whether the op has its zero points as attributes. For a while its multiplier and shift were operands already.
fn is_old_rescale(site: &Site) -> bool {
    let has_scale = site.has_operands(3) || (site.has_operands(1) && site.attr("multiplier").is_some());
    has_scale && site.attr("input_zp").is_some() && site.attr("output_zp").is_some()
}

fn rescale_signs(site: &mut Site) -> Result<bool> {
    let mut changed = false;
    for (flag, _, element) in sides(site) {
        if is_old_rescale(site) && site.attr(flag).is_none() {
            site.set(flag, Attr::bool(element.is_unsigned_int()));
            changed = true;
        }
    }
    Ok(changed)
}

fn rescale_channels(site: &mut Site) -> Result<bool> {
    let Some(multipliers) = site.ints("multiplier").filter(|_| site.has_operands(1)) else { return Ok(false) };
    let channels = site.op().operand(0).ty().shape().and_then(<[i64]>::last);
    let (has_several, has_one_each) = (multipliers.len() > 1, channels == Some(&(multipliers.len() as i64)));
    let contradicts = site.attr("per_channel") == Some(&Attr::bool(!has_several)) && has_several == has_one_each;
    if contradicts {
        site.set("per_channel", Attr::bool(has_several));
    }
    Ok(contradicts)
}

fn rescale_operands(site: &mut Site) -> Result<bool> {
    if !is_old_rescale(site) {
        return Ok(false);
    }
    if site.has_operands(1) {
        let multiplier = if site.op().flag("scale32") { Type::I32 } else { Type::I16 };
        for (name, element) in [("multiplier", multiplier), ("shift", Type::I8)] {
            let values = site.ints(name).ok_or_else(|| reason!("its {name} must be an array<...> of integers"))?;
            site.take(name);
            let values = site.list(name, &values, &element)?;
            site.push_operand(values);
        }
    }
    for (flag, name, element) in sides(site) {
        ensure!(element.is_int(), "it works on {element}, but can only rescale integers");
        // The zero point is signless, and the flag says how its bits are read.
        let (width, sign) =
            (element.width().unwrap_or(0), if site.op().flag(flag) { Sign::Unsigned } else { Sign::Signless });
        let value = take_zero_point(site, name)?;
        let zero_point = one_number(site, name, value, &Type::Int(IntType { width, sign }), &Type::int(width))?;
        site.push_operand(zero_point);
    }
    Ok(true)
}
