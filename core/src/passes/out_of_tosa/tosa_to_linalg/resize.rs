//! `tosa.resize`: each output pixel finds its position in the input, and takes the nearest pixel or a blend of four.

use super::{
    cast::{resize_int, resize_number},
    dims, require_declared, signless_numeric,
};
use crate::diagnostic::{Result, ensure, reason};
use crate::dialects::tosa;
use crate::ir::{DYNAMIC, Op, OpView, Ranked, Type, Value};
use crate::known_faults::{RESIZE_AS_COPY, RESIZE_ROUNDS_POSITION, RESIZE_ROUNDS_TO_ZERO, RESIZE_WEIGHS_NEGATIVELY};
use crate::passes::build::arith::{self, apply, cast, compare, select};
use crate::passes::build::{linalg, tensor};
use crate::rewrite::{Rewriter, Rewritten, Rule, rule};

pub const RULES: &[Rule] = &[rule!(
    lower_resize,
    [tosa::RESIZE],
    "Maps each output pixel to a position in the input, and takes the nearest pixel or blends the four around it."
)
.answers_to("GenericResizeConverter")];

/// What all the rules for a resize need to know.
pub struct Resize {
    pub input: Ranked,
    pub result: Ranked,
    pub bilinear: bool,
}

impl Resize {
    pub fn of(op: OpView) -> Result<Self> {
        let ([batch, .., channels], [_, height, width, _]) = (op.operand(0).sizes::<4>()?, op.result(0).sizes::<4>()?);
        let (input, result) = (op.operand(0).ranked()?, op.result(0).ranked()?);
        let (from, to, bilinear) = (&input.element, &result.element, op.case("mode")? == "BILINEAR");
        let widens = bilinear && from.is_signless_int() && to.is_signless_int() && from.width() < to.width();
        ensure!(from == to || widens, "it cannot turn elements of type {from} into {to}");
        require_declared(&Type::tensor(&[batch, height, width, channels], to), &result.ty)?;
        Ok(Self { input, result, bilinear })
    }

    /// Whether an axis of one pixel must be blended like any other, since the pixel may be infinite.
    pub fn blends_unit_axes(&self, rw: &mut Rewriter) -> bool {
        let has_infinity = matches!(self.result.element, Type::Float(kind) if kind.has_infinity());
        self.bilinear && has_infinity && self.input.shape[1..3].contains(&1) && !rw.reproduce(&RESIZE_AS_COPY)
    }
}

/// A constant shape operand with `N` entries.
pub fn parameters<const N: usize>(op: OpView, operand: usize) -> Result<[i64; N]> {
    let operand = op.operand(operand);
    operand.constant_ints()?.try_into().map_err(|_| reason!("{} must have {N} entries", operand.role()))
}

/// The height or the width, within the body.
#[derive(Clone, Copy)]
struct Axis {
    /// Whether the input has just one pixel along it, which is taken as it is.
    is_unit: bool,
    last: Value,
    numerator: Value,
    /// The input pixel at or before the position.
    pixel: Value,
    /// How far past that pixel the position is: a fraction for floats, and in `1 / numerator` for integers.
    beyond: Value,
}

struct Sampler<'a> {
    resize: &'a Resize,
    /// The position in the batch, and the channel.
    outer: [Value; 2],
    /// The type of [`Axis::beyond`].
    weights: &'a Type,
    zero: Value,
    one: Value,
}

fn lower_resize(rw: &mut Rewriter, op: Op) -> Rewritten {
    let view = rw.view(op);
    let resize = Resize::of(view)?;
    signless_numeric(view.operand(0))?;
    let blends_unit_axes = resize.blends_unit_axes(rw);
    // The rules for an axis of one pixel, whose work this one then does, take any number of channels.
    let static_axes = if blends_unit_axes { 1..3 } else { 1..4 };
    if [&resize.input, &resize.result].iter().any(|image| image.shape[static_axes.clone()].contains(&DYNAMIC)) {
        return Err(reason!(
            DynamicSize,
            "only the batch can have a dynamic size, but it goes from {} to {}",
            resize.input.ty,
            resize.result.ty
        )
        .run_first("tosa-infer-shapes")
        .or_help("write the sizes"));
    }
    let view = rw.view(op);
    let (scale, offset, border) = (parameters::<4>(view, 1)?, parameters::<2>(view, 2)?, parameters::<2>(view, 3)?);
    let (sizes, element) = ([resize.input.shape[1], resize.input.shape[2]], &resize.result.element);
    let is_unit = sizes.map(|size| size == 1 && !blends_unit_axes);
    let starts_before_edge = (0..2).any(|axis| offset[axis] < 0 && !is_unit[axis]);
    let rounds_position =
        matches!(element, Type::Float(kind) if (0..2).any(|axis| !is_unit[axis] && !kind.counts_to(scale[2 * axis])));
    let weights = match rounds_position && !rw.reproduce(&RESIZE_ROUNDS_POSITION) {
        true if resize.bilinear => &Type::F32,
        true => &Type::I32,
        false => element,
    };
    let fault = if element.is_float() { &RESIZE_WEIGHS_NEGATIVELY } else { &RESIZE_ROUNDS_TO_ZERO };
    let floors = weights != element || (resize.bilinear && starts_before_edge && !rw.reproduce(fault));

    let dynamic = dims(rw, resize.input.id, resize.result.dynamic_axes());
    let init = tensor::empty(rw, &resize.result.ty, &dynamic);
    let resized = linalg::elementwise(rw, &[], Vec::new(), init, |rw, _| {
        let [batch, y, x, channel] = [0, 1, 2, 3].map(|axis| linalg::index(rw, axis));
        let int = |rw: &mut Rewriter, number: i64| arith::int(rw, number, &Type::I32);
        let (zero, no_weight) = (int(rw, 0), arith::number(rw, 0.0, weights));
        let lasts = sizes.map(|size| int(rw, size - 1));
        let outputs = [y, x].map(|index| cast(rw, arith::INDEX_CAST, index, &Type::I32));
        let (scale, offset) = (scale.map(|number| int(rw, number)), offset.map(|number| int(rw, number)));
        // The border only decides the result's size, but MLIR 22 prints its constants.
        border.into_iter().for_each(|number| _ = int(rw, number));
        let axes = [0, 1].map(|axis| {
            let (is_unit, numerator) = (is_unit[axis], scale[2 * axis]);
            let (pixel, beyond) = if is_unit {
                (zero, if weights.is_float() { no_weight } else { zero })
            } else {
                let stretched = apply(rw, arith::MULI, &[outputs[axis], scale[2 * axis + 1]]);
                let position = apply(rw, arith::ADDI, &[stretched, offset[axis]]);
                split_position(rw, position, numerator, weights, floors)
            };
            Axis { is_unit, last: lasts[axis], numerator, pixel, beyond }
        });
        let sampler = Sampler { resize: &resize, outer: [batch, channel], weights, zero, one: int(rw, 1) };
        Ok(if resize.bilinear { sampler.blend(rw, axes) } else { sampler.nearest(rw, axes) })
    })?;
    rw.replace(op, &[resized])
}

/// The pixel, and how far beyond it, of a position that counts in `1 / numerator` of a pixel. `floors` asks for
/// the split that is right for a negative position too.
fn split_position(
    rw: &mut Rewriter,
    position: Value,
    numerator: Value,
    element: &Type,
    floors: bool,
) -> (Value, Value) {
    let pixel =
        apply(rw, if floors || element.is_float() { arith::FLOORDIVSI } else { arith::DIVSI }, &[position, numerator]);
    let rest = if element.is_float() && !floors {
        apply(rw, arith::REMSI, &[position, numerator])
    } else {
        let whole = apply(rw, arith::MULI, &[pixel, numerator]);
        apply(rw, arith::SUBI, &[position, whole])
    };
    if !element.is_float() {
        return (pixel, rest);
    }
    let fraction = [cast(rw, arith::SITOFP, rest, element), cast(rw, arith::UITOFP, numerator, element)];
    (pixel, apply(rw, arith::DIVF, &fraction))
}

impl Sampler<'_> {
    fn fetch(&self, rw: &mut Rewriter, y: Value, x: Value) -> Value {
        tensor::extract(rw, self.resize.input.id, &[self.outer[0], y, x, self.outer[1]])
    }

    fn nearest(&self, rw: &mut Rewriter, axes: [Axis; 2]) -> Value {
        let [y, x] = axes.map(|axis| {
            if axis.is_unit {
                return arith::index(rw, 0);
            }
            let past_half = if self.weights.is_float() {
                let half = arith::number(rw, 0.5, self.weights);
                compare(rw, "oge", axis.beyond, half)
            } else {
                let doubled = apply(rw, arith::SHLI, &[axis.beyond, self.one]);
                compare(rw, "sge", doubled, axis.numerator)
            };
            let step = select(rw, past_half, self.one, self.zero);
            let pixel = apply(rw, arith::ADDI, &[axis.pixel, step]);
            let inside = arith::clamp_int(rw, pixel, self.zero, axis.last, false);
            cast(rw, arith::INDEX_CAST, inside, &Type::Index)
        });
        self.fetch(rw, y, x)
    }

    fn blend(&self, rw: &mut Rewriter, [mut y, mut x]: [Axis; 2]) -> Value {
        let [rows, columns] = [y, x].map(|axis| {
            let pixels = [axis.pixel, apply(rw, arith::ADDI, &[axis.pixel, self.one])];
            let inside = pixels.map(|pixel| arith::clamp_int(rw, pixel, self.zero, axis.last, false));
            inside.map(|pixel| cast(rw, arith::INDEX_CAST, pixel, &Type::Index))
        });
        let mut corners = rows.map(|row| columns.map(|column| self.fetch(rw, row, column)));
        let (from, to) = (&self.resize.input.element, &self.resize.result.element);
        let widens = to != self.weights;
        if widens {
            corners = corners.map(|row| row.map(|corner| cast(rw, arith::EXTF, corner, self.weights)));
        }
        if to.is_float() {
            let one = arith::number(rw, 1.0, self.weights);
            (y.numerator, x.numerator) = (one, one);
        } else {
            corners = corners.map(|row| row.map(|corner| resize_number(rw, corner, from, to)));
            for weight in [&mut x.beyond, &mut y.beyond, &mut y.numerator, &mut x.numerator] {
                *weight = resize_int(rw, *weight, &Type::I32, to);
            }
        }
        let blended_rows = corners.map(|row| interpolate(rw, row, x, to));
        let blended = interpolate(rw, blended_rows, y, to);
        if widens { cast(rw, arith::TRUNCF, blended, to) } else { blended }
    }
}

/// Integers come out scaled by the numerator, since they are never divided.
fn interpolate(rw: &mut Rewriter, [before, after]: [Value; 2], axis: Axis, element: &Type) -> Value {
    let [subtract, multiply, add] = match element.is_float() {
        true if axis.is_unit => return before,
        true => [arith::SUBF, arith::MULF, arith::ADDF],
        false if axis.is_unit => return apply(rw, arith::MULI, &[before, axis.numerator]),
        false => [arith::SUBI, arith::MULI, arith::ADDI],
    };
    let remaining = apply(rw, subtract, &[axis.numerator, axis.beyond]);
    let parts = [[before, remaining], [after, axis.beyond]].map(|factors| apply(rw, multiply, &factors));
    apply(rw, add, &parts)
}
