//! The average and the largest element of each window.

use super::call::Call;
use super::number::{Format, Number, Search, scale};
use super::window::{Tap, Window};
use crate::diagnostic::{Result, ensure};
use crate::eval::tensor::Tensor;
use crate::ir::Attr;

/// Computes each element from those under its window, of which there is at least one.
fn pool<N: Number>(call: &mut Call, compute: &dyn Fn(&[N]) -> Result<N>) -> Result<Tensor> {
    let ([_, _, _, channels], elements) = (call.sizes(0)?, call.elements::<N>(0)?);
    let window = Window::of(call, &Tensor::sizes(&call.op.int_array::<2>("kernel")?)?)?;
    window.slide(call, channels, 1, &|taps: &[Tap], channel| {
        ensure!(!taps.is_empty(), "one of its windows covers nothing but padding");
        compute(&taps.iter().map(|tap| elements.at(tap.pixel * channels + channel)).collect::<Vec<_>>())
    })
}

pub fn maximum<N: Number>(call: &mut Call) -> Result<Tensor> {
    let search = Search::of(call, true)?;
    pool(call, &|window: &[N]| Ok(window.iter().fold(window[0], |best, &x| best.extreme(x, &search))))
}

/// Sums each window, and has `divide` turn the sum and the count into an element.
fn average<N: Number>(call: &mut Call, divide: &dyn Fn(N, usize, &Format) -> Result<N>) -> Result<Tensor> {
    let (zero_point, accumulator) = (call.zero_point(1)?, Format::of(call.op.read("acc_type", Attr::as_type)?));
    pool(call, &|window: &[N]| {
        let sum = window.iter().try_fold(N::default(), |sum, x| sum.add(x.less(zero_point), &accumulator))?;
        divide(sum, window.len(), &accumulator)
    })
}

pub fn average_floats(call: &mut Call) -> Result<Tensor> {
    let (_, result) = (call.zero_point::<f64>(2)?, call.result_format());
    average(call, &|sum: f64, count, accumulator| Ok(result.round(accumulator.round(sum / count as f64))))
}

/// Divides by multiplying with a reciprocal of 31 bits.
pub fn average_integers(call: &mut Call) -> Result<Tensor> {
    let (zero_point, result) = (call.zero_point::<i64>(2)?, call.result_format());
    average(call, &|sum, count, _| {
        let bits = i64::from(count.next_power_of_two().ilog2());
        let reciprocal = (((1 << 30) + 1) << bits) / count as i64;
        Ok(result.saturate((scale(sum, reciprocal, 30 + bits, true, false)? + zero_point).into()))
    })
}
