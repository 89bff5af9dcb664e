//! Ops whose elements say where to read or write.

use super::elementwise::unary;
use super::layout::picked;
use super::number::{Format, Number};
use super::{Call, Tensor, ensure_agree};
use crate::diagnostic::{Result, ensure, refuse};

/// For each index, the row that it names, counted through all batches.
fn named_rows(call: &Call) -> Result<Vec<usize>> {
    let ([batches, rows, _], [index_batches, width]) = (call.sizes(0)?, call.sizes(1)?);
    ensure_agree("the number of batches", batches, index_batches)?;
    let row = |(at, &index): (usize, &i64)| {
        let (batch, column) = (at / width, at % width);
        ensure!(
            (0..rows as i64).contains(&index),
            "the index at [{batch}, {column}] is {index}, but there are {rows} rows"
        );
        Ok(batch * rows + index as usize)
    };
    call.elements(1)?.iter().enumerate().map(row).collect()
}

pub fn gather(call: &mut Call) -> Result<Tensor> {
    let ([batches, _, channels], [_, width]) = (call.sizes(0)?, call.sizes(1)?);
    let shape = [batches, width, channels];
    call.reserve(&shape)?;
    let mut offsets = named_rows(call)?.into_iter().flat_map(|row| row * channels..(row + 1) * channels);
    Ok(picked(call.operand(0)?, &shape, &mut offsets))
}

pub fn scatter<N: Number>(call: &mut Call) -> Result<Tensor> {
    let (shape @ [batches, rows, channels], [_, width]) = (call.sizes(0)?, call.sizes(1)?);
    let (given, wanted) = (call.sizes(2)?, [batches, width, channels]);
    ensure!(given == wanted, "{} has the sizes {given:?}, but must have {wanted:?}", call.role(2));
    call.reserve(&shape)?;
    let (mut elements, updates) = (call.elements::<N>(0)?.to_vec(), call.elements::<N>(2)?);
    let mut is_written = vec![false; batches * rows];
    for (at, row) in named_rows(call)?.into_iter().enumerate() {
        let is_repeated = std::mem::replace(&mut is_written[row], true);
        ensure!(!is_repeated, "the index {} occurs twice in batch {}", row % rows, row / rows);
        elements[row * channels..][..channels].copy_from_slice(&updates[at * channels..][..channels]);
    }
    call.result(shape.to_vec(), elements)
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
