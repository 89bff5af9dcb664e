//! Reductions along one axis, and `tosa.argmax`.

use super::call::{Call, around};
use super::number::{Format, Number, Search};
use crate::diagnostic::{Result, ensure, refuse};
use crate::dialects::tosa;
use crate::eval::memory::Charge;
use crate::eval::tensor::Tensor;
use crate::ir::Type;
use crate::numeric::FloatKind;

/// Computes an element from each line along the axis, which keeps size 1. No line is empty.
fn each_line<N: Number, R: Number>(call: &mut Call, compute: &dyn Fn(&[N]) -> Result<R>) -> Result<Tensor> {
    let (mut shape, axis, elements) = (call.operand(0)?.shape.clone(), call.axis()?, call.elements::<N>(0)?);
    let [_, length, inner] = around(&shape, axis);
    ensure!(length > 0, "its input has no elements along axis {axis}");
    call.machine.budget.spend(elements.len() as u64)?;
    shape[axis] = 1;
    let (mut line, _charge) = (Vec::new(), Charge::for_list::<N>(length)?);
    call.generate(&shape, |index| {
        line.clear();
        let first = index / inner * length * inner + index % inner;
        line.extend((0..length).map(|next| elements.at(first + next * inner)));
        compute(&line)
    })
}

pub fn reduce<N: Number>(call: &mut Call) -> Result<Tensor> {
    let result = call.result_format();
    match call.op.opcode() {
        tosa::REDUCE_SUM => {
            let accumulator =
                Format::of(if result.ty == Type::Float(FloatKind::BF16) { &Type::F32 } else { &result.ty });
            each_line(call, &|line: &[N]| {
                let sum = line.iter().try_fold(N::default(), |sum, &x| sum.add(x, &accumulator))?;
                sum.add(N::default(), &result)
            })
        }
        tosa::REDUCE_PRODUCT => {
            each_line(call, &|line: &[N]| Ok(line.iter().fold(N::one(), |all, &x| all.multiply(x, &result))))
        }
        tosa::REDUCE_ALL | tosa::REDUCE_ANY if result.ty != Type::I1 => {
            refuse!("TOSA defines it on i1, and not on {}", result.ty)
        }
        opcode => {
            let search = Search::of(call, matches!(opcode, tosa::REDUCE_MAX | tosa::REDUCE_ANY))?;
            each_line(call, &|line: &[N]| Ok(line.iter().fold(line[0], |best, &x| best.extreme(x, &search))))
        }
    }
}

pub fn argmax<N: Number>(call: &mut Call) -> Result<Tensor> {
    let (search, result) = (Search::of(call, true)?, call.result_format());
    let found = each_line(call, &|line: &[N]| {
        let best = line.iter().fold(line[0], |best, &x| best.extreme(x, &search));
        let position = line.iter().position(|&x| x == best || (x.is_nan() && best.is_nan())).unwrap_or(0);
        result.fit(position as i128, format_args!("the position {position}"))
    })?;
    let mut shape = found.shape.clone();
    shape.remove(call.axis()?);
    Ok(found.reshaped(shape))
}
