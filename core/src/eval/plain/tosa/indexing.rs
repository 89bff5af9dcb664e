//! Ops whose elements say where to read or write.

use super::call::{Call, ensure_agree};
use super::elementwise::unary;
use super::number::{Format, Number};
use crate::diagnostic::{Result, ensure, refuse};
use crate::eval::elements::Line;
use crate::eval::memory::Charge;
use crate::eval::scalar::Scalar;
use crate::eval::tensor::Tensor;

/// For each index, the row that it names, counted through all batches.
fn named_rows(call: &Call) -> Result<Vec<usize>> {
    let ([batches, rows, _], [index_batches, width]) = (call.sizes(0)?, call.sizes(1)?);
    ensure_agree("the number of batches", batches, index_batches)?;
    let row = |(at, index): (usize, i64)| {
        let (batch, column) = (at / width, at % width);
        ensure!(
            (0..rows as i64).contains(&index),
            "the index at [{batch}, {column}] is {index}, but there are {rows} rows"
        );
        Ok(batch * rows + index as usize)
    };
    call.elements::<i64>(1)?.iter().enumerate().map(row).collect()
}

pub fn gather(call: &mut Call) -> Result<Tensor> {
    let ([batches, _, channels], [_, width]) = (call.sizes(0)?, call.sizes(1)?);
    let values = call.operand(0)?;
    let mut result = call.machine.budget.filled(&values.element, vec![batches, width, channels], &Scalar::default())?;
    let _charge = Charge::for_list::<usize>(batches * width)?;
    for (at, row) in named_rows(call)?.into_iter().enumerate() {
        copy_row(&mut result, at, values, row, channels);
    }
    Ok(result)
}

fn copy_row(target: &mut Tensor, to: usize, source: &Tensor, from: usize, channels: usize) {
    let line = |row| Line { start: row * channels, stride: 1 };
    target.copy(line(to), source, line(from), channels);
}

pub fn scatter(call: &mut Call) -> Result<Tensor> {
    let (shape @ [batches, rows, channels], [_, width]) = (call.sizes(0)?, call.sizes(1)?);
    let (given, wanted) = (call.sizes(2)?, [batches, width, channels]);
    ensure!(given == wanted, "{} has the sizes {given:?}, but must have {wanted:?}", call.role(2));
    let (mut result, updates) = (call.operand(0)?.clone(), call.operand(2)?);
    call.machine.budget.reserve(&result.element, &shape)?;
    let _charge = Charge::for_list::<usize>(batches * width + batches * rows / size_of::<usize>())?;
    let mut is_written = vec![false; batches * rows];
    for (at, row) in named_rows(call)?.into_iter().enumerate() {
        let is_repeated = std::mem::replace(&mut is_written[row], true);
        ensure!(!is_repeated, "the index {} occurs twice in batch {}", row % rows, row / rows);
        copy_row(&mut result, row, updates, at, channels);
    }
    Ok(result)
}

pub fn table(call: &mut Call) -> Result<Tensor> {
    let (input, result) = (Format::of(&call.operand(0)?.element), call.result_format());
    let position = |x: i64| (input.read(x) - input.min) as usize;
    match input.width {
        8 => {
            let table = call.exactly::<i64>(1, 256)?;
            unary(call, &|x| table[position(x)].convert(&result))
        }
        16 => {
            let table = call.exactly::<i64>(1, 513)?;
            unary(call, &|x| {
                let (entry, fraction) = (position(x) >> 7, position(x) as i128 & 0x7f);
                let (base, next) = (i128::from(table[entry]), i128::from(table[entry + 1]));
                let slope = next - base;
                ensure!(i16::try_from(slope).is_ok(), "the step from {base} to {next} at entry {entry} overflows i16");
                let value = (base << 7) + slope * fraction;
                result.fit(value, value)
            })
        }
        _ => refuse!("TOSA defines it on i8 and i16, and not on {}", input.ty),
    }
}
