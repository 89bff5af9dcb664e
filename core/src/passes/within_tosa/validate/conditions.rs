//! The specification's error conditions that the ops' verifiers let pass. No target lifts them.

use crate::diagnostic::{Result, ensure, reason, refuse};
use crate::dialects::tosa;
use crate::ir::{Attr, DYNAMIC, OpView, Type, ValueView};
use rustc_hash::FxHashSet;

pub fn check(op: OpView) -> Result {
    match op.opcode() {
        tosa::RESIZE => check_resize(op),
        tosa::MUL => check_shift(op),
        tosa::TABLE => check_table(op),
        tosa::RESCALE => check_rescale(op),
        tosa::PAD => check_not_negative(op.operand(1)),
        tosa::SCATTER => check_scatter(op),
        tosa::COND_IF | tosa::WHILE_LOOP => check_isolated(op),
        _ => Ok(()),
    }
}

fn check_resize(op: OpView) -> Result {
    const MAX_SIZE: i64 = 16383;
    const MAX_NUMERATOR: i128 = 2048;
    let (input, output) = (op.operand(0).sizes::<4>()?, op.result(0).sizes::<4>()?);
    let is_static = !input.contains(&DYNAMIC) && !output.contains(&DYNAMIC);
    let entry = |operand, index: usize| -> Result<i128> {
        Ok(op.operand(operand).constant_ints()?.get(index).copied().unwrap_or(0).into())
    };
    for (index, side) in ["height", "width"].into_iter().enumerate() {
        let (from, to) = (input[index + 1], output[index + 1]);
        ensure!(!is_static || from.max(to) <= MAX_SIZE, "it takes the {side} from {from} to {to}, past {MAX_SIZE}");
        let (above, below) = (entry(1, 2 * index)?, entry(1, 2 * index + 1)?);
        let scale = format!("its scale {above}/{below} for the {side}");
        ensure!(above <= MAX_NUMERATOR, "the numerator of {scale} is above {MAX_NUMERATOR}");
        ensure!(below > 0 && below < 16 * above, "{scale} must be above 1/16");
        let (offset, border) = (entry(2, index)?, entry(3, index)?);
        for (name, value, low, end) in [("offset", offset, -above, 16 * above), ("border", border, -16 * above, above)]
        {
            ensure!((low..end).contains(&value), "its {name} is {value}, but {scale} allows {low} to {}", end - 1);
        }
        if from != DYNAMIC {
            let span = (i128::from(from) - 1) * above - offset + border;
            ensure!(span % below == 0, "{scale} does not give a whole size: {span} is no multiple of {below}");
            let wanted = span / below + 1;
            ensure!(to == DYNAMIC || wanted == to.into(), "its result has the {side} {to}, but {scale} gives {wanted}");
        }
    }
    Ok(())
}

fn check_shift(op: OpView) -> Result {
    let (Some(shift), element) = (op.operand(2).constant_int(), op.operand(0).element()) else { return Ok(()) };
    if element.is_int() && element.width() == Some(32) {
        ensure!((0..=63).contains(&shift), "its shift is {shift}, but must be from 0 to 63");
    } else {
        ensure!(shift == 0, "its shift is {shift}, but must be 0 for {element}: only a product of i32 is shifted");
    }
    Ok(())
}

fn check_table(op: OpView) -> Result {
    let element = op.operand(0).element();
    let wanted = if element.is_int() && element.width() == Some(8) { 256 } else { 513 };
    if let Some(&[length]) = op.operand(1).ty().static_shape() {
        ensure!(length == wanted, "its table has {length} entries, but an input of {element} needs {wanted}");
    }
    Ok(())
}

fn check_rescale(op: OpView) -> Result {
    let width = |ty: &Type| ty.width().filter(|_| ty.is_int());
    let (Some(input), Some(output)) = (width(op.operand(0).element()), width(op.result(0).element())) else {
        return Ok(());
    };
    if op.flag("scale32") {
        ensure!(input != 48, "an input of i48 needs scale32 = false, or the product would not fit 64 bits");
    } else {
        ensure!(op.case("rounding_mode")? != "DOUBLE_ROUND", "DOUBLE_ROUND needs scale32 = true");
    }
    let flag = match (op.flag("input_unsigned"), op.flag("output_unsigned")) {
        (false, false) => return Ok(()),
        (true, true) => refuse!("only one of input_unsigned and output_unsigned may be true"),
        (true, false) => "input_unsigned",
        (false, true) => "output_unsigned",
    };
    ensure!(
        !matches!(input, 32 | 48) && output != 32,
        "{flag} is only for 8 and 16 bits, but it rescales i{input} to i{output}"
    );
    Ok(())
}

fn check_not_negative(shape: ValueView) -> Result {
    match shape.constant_ints().unwrap_or_default().into_iter().find(|&entry| entry < 0) {
        Some(entry) => refuse!("{} has the entry {entry}, but TOSA allows none below 0", shape.role()),
        None => Ok(()),
    }
}

fn check_scatter(op: OpView) -> Result {
    let Some(indices) = op.operand(1).constant().and_then(Attr::as_dense) else { return Ok(()) };
    let Some(&[batches, width]) = indices.ty().shape() else { return Ok(()) };
    // Two elements of a splat tell all.
    let (batches, width) = if indices.is_splat() { (1, width.min(2)) } else { (batches, width) };
    for batch in 0..batches {
        let mut seen = FxHashSet::default();
        let mut row = (0..width).filter_map(|column| indices.get((batch * width + column) as usize).as_int());
        if let Some(index) = row.find(|&index| !seen.insert(index)) {
            refuse!("its indices name position {index} twice in batch {batch}, but each may be written only once");
        }
    }
    Ok(())
}

fn check_isolated(op: OpView) -> Result {
    let within = op.module.preorder(op.id);
    let owners: FxHashSet<_> = within.iter().copied().collect();
    let is_outer = |value: &ValueView| {
        value.block().and_then(|block| op.module.block_owner(block)).is_none_or(|owner| !owners.contains(&owner))
    };
    let mut inner = within.iter().skip(1).map(|&inner| op.module.op(inner));
    match inner.find(|inner| inner.operands().any(|operand| is_outer(&operand))) {
        Some(user) => {
            Err(reason!("a '{}' within it uses a value from outside, which TOSA does not allow", user.name())
                .help("pass that value as an input, and use the region's argument for it"))
        }
        None => Ok(()),
    }
}
