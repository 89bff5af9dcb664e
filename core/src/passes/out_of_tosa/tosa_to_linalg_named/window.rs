//! What convolutions and pooling share: a window that slides over the axes between the batch and the channels.

use crate::diagnostic::{Result, ensure, reason};
use crate::ir::{Attr, Attrs, Container, DYNAMIC, Dense, OpView, Ranked, Shaped, Type, Value};
use crate::passes::build::{Extent, arith, tensor};
use crate::rewrite::Rewriter;

/// How the window moves along one axis.
#[derive(Clone, Copy)]
pub struct Slide {
    /// Before and after.
    pub pad: [i64; 2],
    pub stride: i64,
    dilation: i64,
}

/// One entry for each axis from axis 1 on.
pub struct Window(pub Vec<Slide>);

impl Window {
    pub fn of(op: OpView) -> Result<Self> {
        let (pads, strides, dilations) = (op.ints("pad")?, op.ints("stride")?, op.ints("dilation").unwrap_or(&[]));
        let slide = |(nth, (&pad, &stride)): (usize, (&[i64; 2], &i64))| {
            let dilation = dilations.get(nth).copied().filter(|_| op.attr("kernel").is_none()).unwrap_or(1);
            ensure!(pad[0].min(pad[1]) >= 0, "its pad must not be negative");
            ensure!(stride.min(dilation) >= 1, "its stride and dilation must be at least 1");
            Ok(Slide { pad, stride, dilation })
        };
        pads.as_chunks().0.iter().zip(strides).enumerate().map(slide).collect::<Result<_>>().map(Self)
    }

    /// `strides` and `dilations`, which MLIR writes as tensors for a convolution and as vectors for pooling.
    pub fn attrs(&self, container: Container) -> Attrs {
        let ty = Type::from(Shaped::new(container, Some(vec![self.0.len() as i64]), Type::I64));
        let steps =
            |step: fn(&Slide) -> i64| Dense::from_i64s(ty.clone(), &self.0.iter().map(step).collect::<Vec<_>>());
        let mut attrs = Attrs::default();
        attrs.set("strides", steps(|slide| slide.stride).into());
        attrs.set("dilations", steps(|slide| slide.dilation).into());
        attrs
    }

    /// The input with `fill` around it; the input itself where there is no padding.
    pub fn padded(&self, rw: &mut Rewriter, input: Value, fill: Attr) -> Result<Value> {
        if self.0.iter().all(|slide| slide.pad == [0, 0]) {
            return Ok(input);
        }
        let ranked = rw.value(input).ranked()?;
        let pads: Vec<_> = [[0, 0]].into_iter().chain(self.0.iter().map(|slide| slide.pad)).chain([[0, 0]]).collect();
        let grown = |(&size, [before, after]): (&i64, &[i64; 2])| match size {
            DYNAMIC => Some(DYNAMIC),
            _ => size.checked_add(*before)?.checked_add(*after),
        };
        let shape: Option<Vec<_>> = ranked.shape.iter().zip(&pads).map(grown).collect();
        let shape = shape.ok_or_else(|| reason!("a size of its padded input does not fit in 64 bits"))?;
        let [low, high] = [0, 1].map(|side| pads.iter().map(|pad| Extent::Static(pad[side])).collect::<Vec<_>>());
        let fill = arith::constant(rw, fill);
        tensor::pad(rw, input, [&low, &high], fill, &Type::tensor(&shape, &ranked.element))
    }
}

impl Slide {
    /// How many places a window of size `kernel` has along an axis of that `size`.
    pub fn places(self, rw: &mut Rewriter, size: Value, kernel: Value) -> Value {
        let one = arith::index(rw, 1);
        let padded = self.pad.into_iter().fold(size, |size, pad| {
            let pad = arith::index(rw, pad);
            arith::apply(rw, arith::ADDI, &[size, pad])
        });
        let gaps = arith::apply(rw, arith::SUBI, &[kernel, one]);
        let dilation = arith::index(rw, self.dilation);
        let reach = arith::apply(rw, arith::MULI, &[dilation, gaps]);
        let extent = arith::apply(rw, arith::ADDI, &[reach, one]);
        let room = arith::apply(rw, arith::SUBI, &[padded, extent]);
        let stride = arith::index(rw, self.stride);
        let moves = arith::apply(rw, arith::DIVUI, &[room, stride]);
        arith::apply(rw, arith::ADDI, &[moves, one])
    }
}

/// The window's height and width, for a pooling op.
pub fn kernel(op: OpView) -> Result<[i64; 2]> {
    let kernel = op.int_array("kernel")?;
    ensure!(kernel.iter().all(|&size| size >= 1), "its kernel must be at least 1 by 1");
    Ok(kernel)
}

/// Checks that `result` has the size that `input` has along `axis`, where both state one.
pub fn ensure_kept(input: &Ranked, result: &Ranked, axis: usize) -> Result {
    let sizes = [input, result].map(|tensor| tensor.shape[axis]);
    ensure!(
        sizes[0] == sizes[1] || sizes.contains(&DYNAMIC),
        "axis {axis} has size {} in its input, but {} in its result",
        sizes[0],
        sizes[1]
    );
    Ok(())
}
