//! `tosa.resize`.

use super::call::Call;
use super::number::Number;
use crate::diagnostic::{Result, ensure};
use crate::eval::tensor::Tensor;

/// How the height or the width is sampled. Positions count in `1 / numerator` of a pixel.
struct Sampling {
    input: usize,
    output: usize,
    numerator: i64,
    denominator: i64,
    offset: i64,
}

impl Sampling {
    fn of(call: &Call, axis: usize) -> Result<Self> {
        let (input, scale) = (call.sizes::<4>(0)?[axis], call.exactly::<i64>(1, 4)?);
        ensure!(scale.iter().all(|&part| part > 0), "its scale is {scale:?}, but every entry must be positive");
        ensure!(input > 0, "its input has no elements along axis {axis}");
        let (numerator, denominator) = (scale[2 * axis - 2], scale[2 * axis - 1]);
        let (offset, border) = (call.exactly::<i64>(2, 2)?[axis - 1], call.exactly::<i64>(3, 2)?[axis - 1]);
        let distance = (input as i128 - 1) * i128::from(numerator) - i128::from(offset) + i128::from(border);
        let output = match call.op.result(0).ty().shape().and_then(|shape| shape.get(axis)) {
            // MLIR lets an axis of size 1 be stretched to any size.
            Some(&stated) if input == 1 && stated >= 0 => stated,
            _ => {
                ensure!(
                    distance >= 0 && distance % i128::from(denominator) == 0,
                    "on axis {axis}, ({input} - 1) * {numerator} - offset {offset} + border {border} is {distance}, \
                     which must be a multiple of the scale's denominator {denominator}, and not negative"
                );
                i64::try_from(distance / i128::from(denominator) + 1).unwrap_or(i64::MAX)
            }
        };
        Ok(Self { input, output: Tensor::sizes(&[output])?[0], numerator, denominator, offset })
    }

    /// The pixels before and after a sample, and how far it is past the first.
    fn sample(&self, index: usize) -> ([usize; 2], i64) {
        let position = index as i128 * i128::from(self.denominator) + i128::from(self.offset);
        let before = position.div_euclid(self.numerator.into());
        let pixels = [before, before + 1].map(|pixel| pixel.clamp(0, self.input as i128 - 1) as usize);
        (pixels, position.rem_euclid(self.numerator.into()) as i64)
    }
}

pub fn resize<N: Number>(call: &mut Call) -> Result<Tensor> {
    let ([batches, height, width, channels], elements) = (call.sizes(0)?, call.elements::<N>(0)?);
    let (down, across) = (Sampling::of(call, 1)?, Sampling::of(call, 2)?);
    let (is_bilinear, result) = (call.op.case("mode")? == "BILINEAR", call.result_format());
    call.generate(&[batches, down.output, across.output, channels], |index| {
        let (pixel, channel) = (index / channels, index % channels);
        let (row, column) = (pixel / across.output, pixel % across.output);
        let (batch, (rows, dy), (columns, dx)) =
            (row / down.output, down.sample(row % down.output), across.sample(column));
        let corner =
            |y: usize, x: usize| elements.at(((batch * height + rows[y]) * width + columns[x]) * channels + channel);
        if !is_bilinear {
            return Ok(corner((dy >= down.numerator - dy).into(), (dx >= across.numerator - dx).into()));
        }
        let (by_row, by_column) = (N::weights(dy, down.numerator, &result), N::weights(dx, across.numerator, &result));
        [(0, 0), (0, 1), (1, 0), (1, 1)].into_iter().try_fold(N::default(), |sum, (y, x)| {
            sum.add_product(corner(y, x).multiply(by_row[y], &result), by_column[x], &result)
        })
    })
}
