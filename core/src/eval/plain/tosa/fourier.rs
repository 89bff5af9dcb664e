//! The Fourier transforms, computed in `f64` along one axis and then along the other.

use super::call::{Call, around};
use crate::diagnostic::{Result, ensure};
use crate::dialects::tosa;
use crate::eval::memory::Charge;
use crate::eval::tensor::Tensor;
use std::f64::consts::FRAC_PI_2;

/// The real part and the imaginary one.
type Complex = [f64; 2];

/// The point `part / whole` of the way round the unit circle, exact at the quarters.
fn turn(part: usize, whole: usize) -> Complex {
    let (sin, cos) = libm::sincos(FRAC_PI_2 * (4 * part % whole) as f64 / whole as f64);
    [[cos, sin], [-sin, cos], [-cos, -sin], [sin, -cos]][4 * part / whole]
}

fn along(call: &mut Call, points: &[Complex], shape: &[usize], axis: usize, sign: f64) -> Result<Vec<Complex>> {
    let [_, length, inner] = around(shape, axis);
    let turns: Vec<_> = (0..length).map(|part| turn(part, length)).collect();
    let transformed = |index: usize| {
        call.machine.budget.spend(4 * length as u64)?;
        let frequency = index / inner % length;
        let line = points[index - frequency * inner..].iter().step_by(inner).take(length);
        let (mut sum, mut phase) = ([0.0; 2], 0);
        for [real, imaginary] in line {
            let (cos, sin) = (turns[phase][0], sign * turns[phase][1]);
            sum = [sum[0] + real * cos - imaginary * sin, sum[1] + imaginary * cos + real * sin];
            phase = (phase + frequency) % length;
        }
        Ok(sum)
    };
    (0..points.len()).map(transformed).collect()
}

pub fn transform(call: &mut Call) -> Result<Vec<Tensor>> {
    let (shape @ [batches, height, width], is_real) = (call.sizes(0)?, call.op.is(tosa::RFFT2D));
    ensure!(
        height.is_power_of_two() && width.is_power_of_two(),
        "its planes are {height} by {width}, but both sizes must be powers of two"
    );
    // The points before a transform and after it.
    let _charge = Charge::for_list::<[Complex; 2]>(call.operand(0)?.len())?;
    let mut points: Vec<_> = call.elements::<f64>(0)?.iter().map(|real| [real, 0.0]).collect();
    if !is_real {
        let other = call.sizes(1)?;
        ensure!(other == shape, "its real part has the sizes {shape:?}, but its imaginary part has {other:?}");
        points.iter_mut().zip(call.elements::<f64>(1)?.iter()).for_each(|(point, imaginary)| point[1] = imaginary);
    }
    let sign = if call.op.flag("inverse") { 1.0 } else { -1.0 };
    for axis in [1, 2] {
        points = along(call, &points, &shape, axis, sign)?;
    }
    let (kept, result) = (if is_real { width / 2 + 1 } else { width }, call.result_format());
    let part = |part: usize| {
        call.generate(&[batches, height, kept], |index| {
            Ok(result.round(points[index / kept * width + index % kept][part]))
        })
    };
    (0..2).map(part).collect()
}
