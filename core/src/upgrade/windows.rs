//! Convolutions and pooling.

use super::site::Site;
use super::step::{Step, step};
use crate::diagnostic::{Result, counted, ensure, reason};
use crate::dialects::tosa;
use crate::dialects::tosa::stored;
use crate::ir::{Attr, DYNAMIC, Opcode, Type};
use crate::numeric::FloatKind;

const SUMMING: &[Opcode] =
    &[tosa::CONV2D, tosa::CONV3D, tosa::DEPTHWISE_CONV2D, tosa::TRANSPOSE_CONV2D, tosa::AVG_POOL2D];

pub const STEPS: &[Step] = &[
    step!(
        accumulator,
        "16 to 19",
        SUMMING,
        "a convolution or an average states its acc_type, which follows from its elements",
    ),
    step!(out_shape, "16 to 20", &[tosa::TRANSPOSE_CONV2D], "a transposed convolution loses its out_shape"),
    step!(
        unread_edge,
        "16 to 20",
        &[tosa::CONV2D, tosa::CONV3D, tosa::DEPTHWISE_CONV2D, tosa::AVG_POOL2D, tosa::MAX_POOL2D],
        "the padding and input that the last stride does not reach are cut off",
    ),
];

/// Whether the op is from before zero points became operands.
fn is_old(site: &Site) -> bool {
    match site.op().opcode() {
        tosa::MAX_POOL2D => site.seems_old,
        tosa::AVG_POOL2D => site.has_operands(1),
        _ => site.has_operands(3),
    }
}

/// Sums used to be kept in the result's type, or in i32 for an average of integers.
fn accumulator(site: &mut Site) -> Result<bool> {
    if !is_old(site) || site.attr("acc_type").is_some() {
        return Ok(false);
    }
    const F16: Type = Type::Float(FloatKind::F16);
    let (input, result) = (stored(site.op().operand(0)), stored(site.op().result(0)));
    let accumulator = match (input.is_float(), input.width()) {
        (true, Some(..=8)) => F16,
        (true, _) if input == F16 && result == F16 => F16,
        (true, _) => Type::F32,
        _ if site.op().is(tosa::AVG_POOL2D) => Type::I32,
        (_, Some(16)) => Type::int(48),
        (_, width) if width != Some(8) && result.width() > Some(32) => Type::int(48),
        _ => Type::I32,
    };
    ensure!(
        result.width() <= accumulator.width(),
        "it sums in {result}, but the sums of {input} must now be kept in {accumulator}, which is narrower"
    );
    site.set("acc_type", Attr::Type(accumulator));
    Ok(true)
}

fn known_size(site: &Site, operand: usize, axis: usize) -> Option<i128> {
    site.op().operand(operand).ty().shape()?.get(axis).filter(|&&size| size != DYNAMIC).map(|&size| size.into())
}

fn entry(site: &Site, attribute: &str, index: usize) -> Option<i128> {
    site.attr(attribute)?.as_ints()?.get(index).map(|&entry| entry.into())
}

/// The verifier holds the result's type against the other attributes, so only a size that it leaves open is checked.
fn out_shape(site: &mut Site) -> Result<bool> {
    let Some(sizes) = site.ints("out_shape").filter(|_| is_old(site)) else { return Ok(false) };
    ensure!(sizes.len() == 4, "its out_shape has {}, but needs 4", counted(sizes.len(), "size"));
    let written = site.op().result(0).ty().shape().unwrap_or(&[]);
    for axis in [1, 2].into_iter().filter(|&axis| written.get(axis).is_none_or(|&size| size == DYNAMIC)) {
        let spread = || {
            let padding = entry(site, "out_pad", 2 * axis - 2)? + entry(site, "out_pad", 2 * axis - 1)?;
            Some(
                (known_size(site, 0, axis)? - 1) * entry(site, "stride", axis - 1)?
                    + padding
                    + known_size(site, 1, axis)?,
            )
        };
        if let Some(size) = spread().filter(|&size| sizes[axis] >= 0 && size != sizes[axis].into()) {
            return Err(reason!(
                "its out_shape gives axis {axis} size {}, but its other attributes give {size}",
                sizes[axis]
            )
            .help("say the difference in out_pad"));
        }
    }
    site.take("out_shape");
    Ok(true)
}

/// How many elements at the end of a padded spatial axis no window reads, if the result's size leaves them out.
fn unread(site: &Site, spatial: usize) -> Option<i64> {
    let op = site.op();
    let reach = match op.opcode() {
        tosa::AVG_POOL2D | tosa::MAX_POOL2D => entry(site, "kernel", spatial)?,
        name => {
            let axis = spatial + usize::from(name != tosa::DEPTHWISE_CONV2D);
            (known_size(site, 1, axis)? - 1) * entry(site, "dilation", spatial)? + 1
        }
    };
    let padded =
        known_size(site, 0, spatial + 1)? + entry(site, "pad", 2 * spatial)? + entry(site, "pad", 2 * spatial + 1)?;
    let (travel, stride) = (padded - reach, entry(site, "stride", spatial)?);
    let written = op.result(0).ty().shape().map_or(Some(&DYNAMIC), |shape| shape.get(spatial + 1))?;
    let is_sound = reach > 0 && travel >= 0 && stride > 0;
    (is_sound && (*written == DYNAMIC || i128::from(*written) == travel / stride + 1)).then(|| (travel % stride) as i64)
}

/// The stride must now divide what a window travels. It used to be rounded down.
fn unread_edge(site: &mut Site) -> Result<bool> {
    if !is_old(site) {
        return Ok(false);
    }
    let (input, ty) = (site.op().operand(0).id, site.op().operand(0).ty().clone());
    let (Some(old_pad), Some(shape)) = (site.ints("pad"), ty.shape()) else { return Ok(false) };
    let (mut pad, mut sizes) = (old_pad.clone(), shape.to_vec());
    for (spatial, (after, size)) in pad.iter_mut().skip(1).step_by(2).zip(sizes.iter_mut().skip(1)).enumerate() {
        let Some(unread) = unread(site, spatial).filter(|&unread| *after >= 0 && unread - *after < *size) else {
            continue;
        };
        *size -= (unread - *after).max(0);
        *after = (*after - unread).max(0);
    }
    if sizes != shape {
        let operands = [input, site.shape(&vec![0; sizes.len()])?, site.shape(&sizes)?];
        let read = site.build(tosa::SLICE, &operands, &[], ty.with_shape(&sizes));
        site.replace_operand(0, Some(read));
    }
    site.set("pad", Attr::i64s(&pad));
    Ok(pad != old_pad || sizes != shape)
}
