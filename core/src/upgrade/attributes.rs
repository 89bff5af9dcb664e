//! Attributes that have another name or another type now.

use super::site::{Site, ensure_fits, range_of};
use super::step::{Step, step};
use crate::diagnostic::Result;
use crate::dialects::tosa;
use crate::dialects::tosa::{attributes::ROUNDING_MODES, stored};
use crate::ir::{Attr, AttrRule, Opcode, Type};
use crate::numeric::Float;

#[rustfmt::skip]
const WITH_AXIS: &[Opcode] = &[
    tosa::ARGMAX, tosa::CONCAT, tosa::REVERSE, tosa::REDUCE_ALL, tosa::REDUCE_ANY, tosa::REDUCE_MAX,
    tosa::REDUCE_MIN, tosa::REDUCE_PRODUCT, tosa::REDUCE_SUM,
];
#[rustfmt::skip]
const WITH_MODE: &[Opcode] = &[
    tosa::RESIZE, tosa::RESCALE, tosa::APPLY_SCALE, tosa::ARGMAX, tosa::CLAMP, tosa::MAX_POOL2D, tosa::MAXIMUM,
    tosa::MINIMUM, tosa::REDUCE_MAX, tosa::REDUCE_MIN,
];

pub const STEPS: &[Step] = &[
    step!(constant_values, "16 to 20", &[tosa::CONST, tosa::CONST_SHAPE], "a constant's value becomes its values"),
    step!(narrow_axis, "16 and 17", WITH_AXIS, "an axis is an i32, not an i64"),
    step!(string_modes, "16 to 21", WITH_MODE, "a mode, nan_mode or rounding_mode is a word, not a string"),
    step!(double_round, "16 to 20", &[tosa::RESCALE, tosa::APPLY_SCALE], "double_round becomes a rounding_mode"),
    step!(
        clamp_bounds,
        "16 to 20",
        &[tosa::CLAMP],
        "a clamp's integer or float bounds become min_val and max_val, in the type of its elements",
    ),
    step!(
        custom_names,
        "16 and 17",
        &[tosa::CUSTOM],
        "the identifier and config of tosa.custom become its operator_name and domain_name",
    ),
];

fn constant_values(site: &mut Site) -> Result<bool> {
    Ok(site.rename_attr("value", "values"))
}

fn narrow_axis(site: &mut Site) -> Result<bool> {
    let Some(&Attr::Int(axis, Type::I64)) = site.attr("axis") else { return Ok(false) };
    ensure_fits("axis", axis as i64, &Type::I32)?;
    site.set("axis", Attr::int(axis, &Type::I32));
    Ok(true)
}

fn string_modes(site: &mut Site) -> Result<bool> {
    let mut changed = false;
    site.may_pass_mlir_22 = true;
    for attribute in site.op().kind().spec().map_or(&[][..], |spec| spec.attributes) {
        if let AttrRule::Enum(def) = attribute.rule
            && let Some(case) = site.attr(attribute.name).and_then(|word| def.value_of(word.as_str()?))
        {
            site.set(attribute.name, Attr::Enum(def, case));
            site.may_pass_mlir_22 &= attribute.name == "nan_mode";
            changed = true;
        }
    }
    Ok(changed)
}

fn double_round(site: &mut Site) -> Result<bool> {
    let (Some(&Attr::Int(twice, Type::I1)), None) = (site.attr("double_round"), site.attr("rounding_mode")) else {
        return Ok(false);
    };
    site.take("double_round");
    site.set("rounding_mode", ROUNDING_MODES.case(if twice == 0 { "SINGLE_ROUND" } else { "DOUBLE_ROUND" }));
    Ok(true)
}

/// A bound that the elements cannot reach becomes the furthest value that they can.
fn bound_as(bound: &Attr, element: &Type) -> Option<Attr> {
    let Type::Float(kind) = *element else {
        let (least, greatest) = range_of(element);
        return element.is_int().then_some(Attr::int(bound.as_int()?.clamp(least, greatest), element));
    };
    let (written, rounded) = bound.as_float().map(|bound| (bound.value(), bound.convert(kind)))?;
    let has_no_infinity = rounded.value().is_nan() && !written.is_nan();
    Some(Attr::Float(if has_no_infinity { Float::new(kind, kind.largest().copysign(written)) } else { rounded }))
}

fn clamp_bounds(site: &mut Site) -> Result<bool> {
    const OLD: [[&str; 2]; 2] = [["min_int", "max_int"], ["min_fp", "max_fp"]];
    if site.attr("min_val").is_some() || site.attr("max_val").is_some() {
        return Ok(false);
    }
    let element = stored(site.op().operand(0));
    let bounds = OLD[usize::from(element.is_float())].map(|name| bound_as(site.attr(name)?, &element));
    let [Some(min), Some(max)] = bounds else { return Ok(false) };
    OLD.as_flattened().iter().for_each(|name| _ = site.take(name));
    site.set("min_val", min);
    site.set("max_val", max);
    Ok(true)
}

fn custom_names(site: &mut Site) -> Result<bool> {
    Ok(site.rename_attr("identifier", "operator_name") | site.rename_attr("config", "domain_name"))
}
