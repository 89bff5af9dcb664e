//! Attributes that have become operands, and operands that have become attributes or shapes.

use super::site::{Site, ensure_fits};
use super::step::{Step, step};
use crate::diagnostic::{Result, ensure, reason};
use crate::dialects::{tensor, tosa};
use crate::ir::{Attr, Opcode, Type, ValueView};

#[rustfmt::skip]
const ALONG_AXES: &[Opcode] = &[
    tosa::SLICE, tosa::TILE, tosa::REVERSE, tosa::REDUCE_ALL, tosa::REDUCE_ANY, tosa::REDUCE_MAX,
    tosa::REDUCE_MIN, tosa::REDUCE_PRODUCT, tosa::REDUCE_SUM,
];

pub const STEPS: &[Step] = &[
    step!(no_axes, "16 to 20", ALONG_AXES, "a slice, tile, reversal or reduction of rank 0 becomes tosa.identity"),
    step!(reshape_operand, "16 to 20", &[tosa::RESHAPE], "a reshape's new_shape becomes a !tosa.shape operand"),
    step!(slice_operands, "16 to 20", &[tosa::SLICE], "a slice's start and size become !tosa.shape operands"),
    step!(tile_operand, "16 to 19", &[tosa::TILE], "a tile's multiples become a !tosa.shape operand"),
    step!(
        resize_operands,
        "16 to 20",
        &[tosa::RESIZE],
        "a resize's scale, offset and border become !tosa.shape operands",
    ),
    step!(padding_shape, "16 to 19", &[tosa::PAD], "a pad's padding is a !tosa.shape, not a tensor"),
    step!(perms_attribute, "16 to 20", &[tosa::TRANSPOSE], "a transpose's perms are an attribute, not an operand"),
    step!(shift_operand, "16 to 20", &[tosa::MUL], "a product's shift is an operand, which cannot be left out"),
    step!(
        loop_inputs,
        "16 and 17",
        &[tosa::WHILE_LOOP],
        "a loop's inputs are cast to the types that its condition takes"
    ),
];

fn no_axes(site: &mut Site) -> Result<bool> {
    let (input, result) = (site.op().operand(0).ty(), site.op().result(0).ty());
    if !site.has_operands(1) || input.rank() != Some(0) || input != result {
        return Ok(false);
    }
    let lists: &[&str] = if site.op().is(tosa::SLICE) { &["start", "size"] } else { &["multiples"] };
    let does_nothing = match site.attr("axis") {
        Some(axis) => site.seems_old && axis.as_int() == Some(0),
        None => lists.iter().all(|name| site.ints(name).is_some_and(|entries| entries.is_empty())),
    };
    if does_nothing {
        lists.iter().chain(&["axis", "nan_mode"]).for_each(|name| _ = site.take(name));
        site.rename(tosa::IDENTITY);
    }
    Ok(does_nothing)
}

fn shapes_from(site: &mut Site, attributes: &[&str]) -> Result<bool> {
    if !site.has_operands(1) {
        return Ok(false);
    }
    let Some(lists) = attributes.iter().map(|name| site.ints(name)).collect::<Option<Vec<_>>>() else {
        return Ok(false);
    };
    for (name, entries) in attributes.iter().zip(lists) {
        site.take(name);
        let shape = site.shape(&entries)?;
        site.push_operand(shape);
    }
    Ok(true)
}

fn reshape_operand(site: &mut Site) -> Result<bool> {
    shapes_from(site, &["new_shape"])
}

fn slice_operands(site: &mut Site) -> Result<bool> {
    shapes_from(site, &["start", "size"])
}

fn tile_operand(site: &mut Site) -> Result<bool> {
    shapes_from(site, &["multiples"])
}

fn resize_operands(site: &mut Site) -> Result<bool> {
    shapes_from(site, &["scale", "offset", "border"])
}

fn is_integer_tensor(value: ValueView) -> bool {
    value.ty().is_tensor() && value.element().is_int()
}

/// The entries of an operand that could be any tensor, and must now be known before the program runs.
fn constant_entries(operand: ValueView, name: &str) -> Result<Vec<i64>> {
    // A constant in a block further down has not been upgraded yet.
    let constant = operand.constant().or_else(|| operand.defined_by(tosa::CONST)?.attr("value"));
    let Some(constant) = constant else {
        return Err(reason!("its {name} operand is computed as the program runs, but must now be a constant")
            .help("give it as a tosa.const"));
    };
    constant.as_dense().and_then(|dense| dense.to_i64s()).ok_or_else(|| {
        reason!("its {name} operand is a constant whose elements cannot be read").help("write it as dense<[...]>")
    })
}

fn padding_shape(site: &mut Site) -> Result<bool> {
    let padding = site.op().operand(1);
    if !is_integer_tensor(padding) {
        return Ok(false);
    }
    let amounts = constant_entries(padding, "padding")?;
    let is_paired = matches!(padding.ty().shape(), Some([_] | [_, 2]));
    ensure!(is_paired, "its padding is {}, but needs a row of two amounts for each axis", padding.ty());
    if let Some(amount) = amounts.iter().find(|&&amount| amount < 0) {
        return Err(
            reason!("it pads by {amount}, but an amount can no longer be negative").help("crop with tosa.slice")
        );
    }
    let shape = site.shape(&amounts)?;
    site.replace_operand(1, Some(shape));
    Ok(true)
}

fn perms_attribute(site: &mut Site) -> Result<bool> {
    let perms = site.op().operand(1);
    if !site.has_operands(2) || !is_integer_tensor(perms) {
        return Ok(false);
    }
    let axes = constant_entries(perms, "perms")?;
    ensure!(perms.ty().rank() == Some(1), "its perms are {}, but must be a list of axes, of rank 1", perms.ty());
    axes.iter().try_for_each(|&axis| ensure_fits("axis", axis, &Type::I32))?;
    site.set("perms", Attr::i32s(&axes));
    site.replace_operand(1, None);
    Ok(true)
}

fn shift_operand(site: &mut Site) -> Result<bool> {
    let shift = site.attr("shift").map_or(Some(0), Attr::as_i64);
    let Some(shift) = shift.filter(|_| site.has_operands(2)) else { return Ok(false) };
    site.take("shift");
    let shift = site.list("shift", &[shift], &Type::I8)?;
    site.push_operand(shift);
    Ok(true)
}

/// The custom syntax has one list of types for both, so it could not be read back if they differed.
fn loop_inputs(site: &mut Site) -> Result<bool> {
    let op = site.op();
    let Some(condition) = op.entry(0).filter(|_| site.seems_old) else { return Ok(false) };
    let differs = |given: &Type, taken: &Type| {
        given != taken && given.is_tensor() && given.element() == taken.element() && given.shape_agrees(taken)
    };
    let pairs = op.operand_types().zip(op.module.argument_types(condition)).enumerate();
    let casts: Vec<_> = pairs
        .filter(|(_, (given, taken))| differs(given, taken))
        .map(|(index, (_, taken))| (index, taken.clone()))
        .collect();
    for (index, ty) in &casts {
        let input = site.op().operand(*index).id;
        let cast = site.build(tensor::CAST, &[input], &[], ty.clone());
        site.replace_operand(*index, Some(cast));
    }
    Ok(!casts.is_empty())
}
