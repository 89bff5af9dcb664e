//! The op that resamples images.

use super::attributes::RESIZE_MODES;
use super::fold;
use super::shape_ops::ensure_shapes_resolvable;
use super::sizes::{ensure_result_size, known, only, size_at, to_size};
use super::syntax::operator;
use super::types::{OUTPUT_4, RANK_4, SHAPE_2, SHAPE_4};
use crate::diagnostic::{Result, ensure, refuse};
use crate::dialects::row::{Inferred, one, required, rows};
use crate::ir::{AttrRule, AttrSpec, OpView, Slot};

const MODE: AttrSpec = required("mode", AttrRule::Enum(&RESIZE_MODES));
const OPERANDS: &[Slot] =
    &[one("input", RANK_4), one("scale", SHAPE_4), one("offset", SHAPE_2), one("border", SHAPE_2)];

rows![
    RESIZE = operator("tosa.resize", OPERANDS, OUTPUT_4)
        .doc("Scales the height and width of images [N, H, W, C] by two fractions, from the nearest pixel or four.")
        .verify(verify)
        .infer(infer)
        .fold(fold::resize)
        .attributes(&[MODE]),
];

/// How one spatial axis is resampled.
struct Sampling {
    axis: usize,
    input: i64,
    scale: [i64; 2],
    offset: i64,
    border: i64,
}

impl Sampling {
    /// For the height and the width, if all the parameters are constant.
    fn both(op: OpView) -> Option<[Self; 2]> {
        let [y_n, y_d, x_n, x_d] = op.operand(1).constant_ints().ok()?.try_into().ok()?;
        let pair = |index| <[i64; 2]>::try_from(op.operand(index).constant_ints().ok()?).ok();
        let (offset, border) = (pair(2)?, pair(3)?);
        Some([(0, [y_n, y_d]), (1, [x_n, x_d])].map(|(index, scale)| {
            let input = size_at(op.operand(0), index + 1);
            Self { axis: index + 1, input, scale, offset: offset[index], border: border[index] }
        }))
    }

    /// From the first sample to the last, in units of one over the scale's numerator.
    fn distance(&self) -> Option<i128> {
        Some((known(self.input)? - 1) * i128::from(self.scale[0]) - i128::from(self.offset) + i128::from(self.border))
    }

    fn samples(&self) -> Option<i128> {
        Some(self.distance()?.checked_div(self.scale[1].into())? + 1)
    }

    fn verify(&self, op: OpView) -> Result {
        let Self { axis, input, scale: [numerator, denominator], offset, border } = *self;
        // MLIR lets an axis of size 1 be stretched to any size.
        let Some(distance) = self.distance().filter(|_| input != 1) else { return Ok(()) };
        let formula = format!("({input} - 1) * {numerator} - offset {offset} + border {border}");
        ensure!(
            distance.checked_rem(denominator.into()) == Some(0),
            "on axis {axis}, {formula} is {distance}, which must be a multiple of the scale's denominator {denominator}"
        );
        ensure_result_size(op, axis, self.samples(), &|| format!("that is ({formula}) / {denominator} + 1"))
    }
}

fn infer(op: OpView) -> Result<Inferred> {
    let [batches, .., channels] = op.operand(0).sizes::<4>()?;
    let sizes = Sampling::both(op).map(|both| both.map(|sampling| sampling.samples()));
    let Some([height @ Some(_), width @ Some(_)]) = sizes else {
        refuse!("its input's height and width, and its scale, offset and border, are not all known")
    };
    only(vec![batches, to_size(height)?, to_size(width)?, channels])
}

fn verify(op: OpView) -> Result {
    ensure_shapes_resolvable(op)?;
    let Some(samplings) = Sampling::both(op) else { return Ok(()) };
    let scale = samplings.each_ref().map(|sampling| sampling.scale).concat();
    ensure!(scale.iter().all(|&part| part > 0), "its scale is {scale:?}, but every entry must be positive");
    if op.result(0).ty().rank().is_none() {
        return Ok(());
    }
    samplings.iter().try_for_each(|sampling| sampling.verify(op))
}
