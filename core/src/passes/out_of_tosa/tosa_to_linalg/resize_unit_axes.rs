//! Resizing an image that is one pixel high or wide, where there is nothing to interpolate along that axis.

use super::resize::{Resize, parameters};
use super::{cast::resize_number, dims, replace_with_cast, signless_numeric};
use crate::diagnostic::{Result, ensure};
use crate::dialects::tosa;
use crate::ir::{AffineMap, DYNAMIC, Op, Type};
use crate::known_faults::RESIZE_AS_COPY;
use crate::passes::build::arith::{self, apply};
use crate::passes::build::{linalg, tensor};
use crate::rewrite::{Rewriter, Rewritten, Rule, rule};

pub const RULES: &[Rule] = &[
    rule!(
        repeat_unit_axes,
        [tosa::RESIZE],
        "Resizes without growing an axis of one pixel, then repeats the result along it."
    )
    .answers_to("MaterializeResizeBroadcast"),
    rule!(
        resize_one_pixel,
        [tosa::RESIZE],
        "Copies an image of one pixel, scaled as a bilinear resize of integers would scale it."
    )
    .answers_to("ResizeUnaryConverter"),
];

fn unblended(rw: &mut Rewriter, op: Op) -> Result<Resize> {
    let resize = Resize::of(rw.view(op))?;
    ensure!(!resize.blends_unit_axes(rw), "that could change its result: {}", RESIZE_AS_COPY.why);
    Ok(resize)
}

fn repeat_unit_axes(rw: &mut Rewriter, op: Op) -> Rewritten {
    let Resize { input, result, .. } = unblended(rw, op)?;
    let view = rw.view(op);
    ensure!((1..3).any(|axis| input.shape[axis] == 1 && result.shape[axis] != 1), "no axis of one pixel grows");
    ensure!(!result.shape[1..3].contains(&DYNAMIC), "its result's height or width is dynamic");
    let (operands, attrs) = (view.operand_ids(), view.attrs().clone());

    let is_unit = |axis: usize| (1..3).contains(&axis) && input.shape[axis] == 1;
    let size =
        |axis: usize| if (1..3).contains(&axis) && !is_unit(axis) { result.shape[axis] } else { input.shape[axis] };
    let narrow = rw
        .op(tosa::RESIZE)
        .operands(&operands)
        .attrs(&attrs)
        .result(&Type::tensor(&[0, 1, 2, 3].map(size), &result.element))
        .value();
    // Each axis of one pixel is merged into the axis after it.
    let kept: Vec<_> = (0..4).filter(|&axis| !is_unit(axis)).collect();
    let groups: Vec<Vec<_>> = [0, 1, 2, 3].split_inclusive(|&axis| !is_unit(axis)).map(<[usize]>::to_vec).collect();
    let shape: Vec<_> = kept.iter().map(|&axis| size(axis)).collect();
    let collapsed = tensor::collapse_shape(rw, narrow, &groups, &Type::tensor(&shape, &result.element));
    let init = super::empty_like(rw, input.id, &result);
    let repeated = linalg::elementwise(rw, &[collapsed], vec![AffineMap::picking(4, kept)], init, |_, x| Ok(x[0]))?;
    rw.replace(op, &[repeated])
}

fn resize_one_pixel(rw: &mut Rewriter, op: Op) -> Rewritten {
    let Resize { input, result, bilinear } = unblended(rw, op)?;
    ensure!(input.shape[1..3] == [1, 1] && result.shape[1..3] == [1, 1], "the images have more than one pixel");
    let scale = parameters::<4>(rw.view(op), 1);
    let scales = bilinear
        && !result.element.is_float()
        && (input.element != result.element || (!matches!(scale, Ok([1, _, 1, _])) && !rw.reproduce(&RESIZE_AS_COPY)));
    if input.ty == result.ty && !scales {
        return rw.replace(op, &[input.id]);
    }
    if scales {
        signless_numeric(rw.view(op).operand(0))?;
    }
    let scale = scale?;

    let (groups, shape) = ([vec![0], vec![1, 2, 3]], [input.shape[0], input.shape[3]]);
    let pixels = tensor::collapse_shape(rw, input.id, &groups, &Type::tensor(&shape, &input.element));
    let dynamic = dims(rw, input.id, input.dynamic_axes());
    let init = tensor::empty(rw, &Type::tensor(&shape, &result.element), &dynamic);
    let scaled = linalg::elementwise(rw, &[pixels], vec![AffineMap::identity(2)], init, |rw, x| {
        if !scales {
            return Ok(x[0]);
        }
        let widened = resize_number(rw, x[0], &input.element, &result.element);
        Ok([scale[0], scale[2]].into_iter().fold(widened, |value, numerator| {
            let numerator = arith::int(rw, numerator, &result.element);
            apply(rw, arith::MULI, &[value, numerator])
        }))
    })?;
    let image = tensor::expand_shape(rw, scaled, &groups, &input.ty.with_element(&result.element));
    replace_with_cast(rw, op, image)
}
