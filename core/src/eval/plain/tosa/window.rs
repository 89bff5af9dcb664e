//! Finds the pixels under each position of a sliding window, for convolutions and pooling.

use super::call::Call;
use super::number::Number;
use crate::diagnostic::{Result, ensure};
use crate::dialects::tosa;
use crate::eval::memory::ensure_room;
use crate::eval::tensor::Tensor;
use crate::ir::OpView;

/// A pixel under a window, and the element of the kernel that meets it. Both count in row-major order.
#[derive(Clone, Copy)]
pub struct Tap {
    pub pixel: usize,
    pub weight: usize,
}

struct Axis {
    input: i128,
    kernel: i128,
    before: i128,
    stride: i128,
    dilation: i128,
}

pub struct Window {
    axes: Vec<Axis>,
    is_transposed: bool,
    /// The result's sizes, without its channels.
    pub shape: Vec<usize>,
}

impl Window {
    /// Over the first operand, which has a batch before the axes of `kernel`, and channels after them.
    pub fn of(call: &Call, kernel: &[usize]) -> Result<Self> {
        Self::over(call.op, &call.operand(0)?.shape, kernel)
    }

    pub fn over(op: OpView, input: &[usize], kernel: &[usize]) -> Result<Self> {
        let is_transposed = op.is(tosa::TRANSPOSE_CONV2D);
        ensure!(
            input.len() == kernel.len() + 2,
            "its input has the sizes {input:?}, but must have rank {}",
            kernel.len() + 2
        );
        let entry = |name, at: usize| op.ints(name).ok().and_then(|all| all.get(at)).map_or(1, |&it| it.into());
        let padding = if is_transposed { "out_pad" } else { "pad" };
        let mut window = Self { axes: Vec::new(), is_transposed, shape: vec![input[0]] };
        for (at, &kernel) in kernel.iter().enumerate() {
            let (axis, input, kernel) = (at + 1, input[at + 1] as i128, kernel as i128);
            let (before, after): (i128, i128) = (entry(padding, 2 * at), entry(padding, 2 * at + 1));
            let (stride, dilation): (i128, i128) = (entry("stride", at), entry("dilation", at));
            ensure!(stride > 0 && dilation > 0, "on axis {axis}, its stride and its dilation must be positive");
            let span = (kernel - 1) * dilation + 1;
            let travel = input + before + after - span;
            ensure!(
                is_transposed || (travel >= 0 && travel % stride == 0),
                "on axis {axis}, a window of {span} in strides of {stride} does not end at the edge of {input} elements \
                 padded by {before} and {after}"
            );
            let size = if is_transposed { (input - 1) * stride + before + after + kernel } else { travel / stride + 1 };
            window.shape.extend(Tensor::sizes(&[size.clamp(i64::MIN.into(), i64::MAX.into()) as i64])?);
            window.axes.push(Axis { input, kernel, before, stride, dilation });
        }
        Ok(window)
    }

    /// The taps along one axis, in the order of the input. Padding has none.
    fn along(&self, axis: &Axis, position: i128) -> Vec<Tap> {
        let tap = |pixel: i128, weight: i128| Tap { pixel: pixel as usize, weight: weight as usize };
        // The counts from 0 to `limit` for which `origin + count * step` is from 0 to `end`.
        let inside = |origin: i128, step: i128, end: i128, limit: i128| {
            (-origin.div_euclid(step)).max(0)..(-(origin - end).div_euclid(step)).min(limit)
        };
        if self.is_transposed {
            let reach = position - axis.before;
            let pixels = inside(axis.kernel - 1 - reach, axis.stride, axis.kernel, axis.input);
            return pixels.map(|pixel| tap(pixel, reach - pixel * axis.stride)).collect();
        }
        let origin = position * axis.stride - axis.before;
        let weights = inside(origin, axis.dilation, axis.input, axis.kernel);
        weights.map(|weight| tap(origin + weight * axis.dilation, weight)).collect()
    }

    /// The taps of a position of the result, which counts in row-major order through all batches.
    pub fn taps(&self, position: usize) -> Result<Vec<Tap>> {
        let mut period: usize = self.shape[1..].iter().product();
        let mut taps = vec![Tap { pixel: position / period, weight: 0 }];
        for (axis, &size) in self.axes.iter().zip(&self.shape[1..]) {
            period /= size;
            let along = self.along(axis, (position / period % size) as i128);
            ensure_room(taps.len().saturating_mul(along.len()).saturating_mul(size_of::<Tap>()))?;
            // Only a pool's kernel can be large enough to wrap, and it has no weights.
            let within = |outer: Tap, inner: &Tap| Tap {
                pixel: outer.pixel * axis.input as usize + inner.pixel,
                weight: outer.weight.wrapping_mul(axis.kernel as usize).wrapping_add(inner.weight),
            };
            taps = taps.iter().flat_map(|&outer| along.iter().map(move |inner| within(outer, inner))).collect();
        }
        Ok(taps)
    }

    /// Computes each channel of each position from its taps, at `cost` steps for each tap.
    pub fn slide<N: Number>(
        &self,
        call: &mut Call,
        channels: usize,
        cost: usize,
        compute: &dyn Fn(&[Tap], usize) -> Result<N>,
    ) -> Result<Tensor> {
        let shape = [&self.shape[..], &[channels]].concat();
        let mut taps = Vec::new();
        call.generate_paying(&shape, &mut |index, budget| {
            let (position, channel) = (index / channels, index % channels);
            if channel == 0 {
                taps = self.taps(position)?;
                budget.spend((taps.len() as u64 * channels as u64).saturating_mul(cost.max(1) as u64))?;
            }
            compute(&taps, channel)
        })
    }
}
