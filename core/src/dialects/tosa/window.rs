//! The size arithmetic of a window that slides along an axis, for convolutions and pooling.

use super::sizes::{ensure_result_size, known, size_at, to_size};
use crate::diagnostic::{Result, ensure, reason};
use crate::ir::OpView;

/// A window on one spatial axis of an op's first operand.
pub struct Window {
    pub axis: usize,
    pub input: Option<i128>,
    pub kernel: Option<i128>,
    pub padding: [i128; 2],
    pub stride: i128,
    pub dilation: i128,
}

impl Window {
    /// One for each of the kernel's sizes, from axis 1 on. `padding` names the attribute with two entries per axis.
    pub fn each(op: OpView, kernel: &[i64], padding: &str) -> Vec<Self> {
        let entry =
            |name, index: usize| op.ints(name).ok().and_then(|values| values.get(index)).map_or(1, |&v| v.into());
        let window = |(index, &kernel): (usize, &i64)| Self {
            axis: index + 1,
            input: known(size_at(op.operand(0), index + 1)),
            kernel: known(kernel),
            padding: [entry(padding, 2 * index), entry(padding, 2 * index + 1)],
            stride: entry("stride", index).max(1),
            dilation: entry("dilation", index),
        };
        kernel.iter().enumerate().map(window).collect()
    }

    /// How far the window can move within the padded input.
    fn travel(&self) -> Option<i128> {
        Some(self.input? - 1 + self.padding[0] + self.padding[1] - (self.kernel? - 1) * self.dilation)
    }

    fn positions(&self) -> Option<i128> {
        Some(self.travel()? / self.stride + 1)
    }

    pub fn result_size(&self) -> Result<i64> {
        to_size(self.positions())
    }

    /// Checks that the strides end exactly at the edge, and that the result has one element for each position.
    pub fn verify(&self, op: OpView) -> Result {
        let Self { axis, input: Some(input), kernel: Some(kernel), padding: [before, after], stride, dilation } = *self
        else {
            return Ok(());
        };
        let (travel, span) = (self.travel().unwrap_or(0), (kernel - 1) * dilation + 1);
        let movement = || format!("a window of {span} moves over {input} elements padded by {before} and {after}");
        let is_open = known(size_at(op.result(0), axis)).is_none();
        ensure!(
            travel >= 0 || is_open,
            Shape,
            "on axis {axis}, a window of {span} does not fit in {input} elements padded by {before} and {after}"
        );
        let spare = travel.rem_euclid(stride);
        if spare != 0 {
            return Err(reason!(
                Shape,
                "on axis {axis}, {}: a distance of {travel}, which is no multiple of the stride {stride}",
                movement()
            )
            .help(format!("pad that axis by {} more, or slice {spare} off the input", stride - spare)));
        }
        ensure_result_size(op, axis, self.positions(), &|| format!("{}, in strides of {stride}", movement()))
    }
}
