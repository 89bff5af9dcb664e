//! What LLVM 14 and 15 wrote. These steps bring an op to the form of LLVM 16, from which the others go on.

use super::former::RELU_N;
use super::site::{Site, ensure_fits};
use super::step::{Step, step};
use crate::diagnostic::{Result, ensure, reason};
use crate::dialects::{func, tosa};
use crate::ir::{Attr, Opcode, Type};

#[rustfmt::skip]
const WITH_LISTS: &[Opcode] = &[
    tosa::CONV2D, tosa::CONV3D, tosa::DEPTHWISE_CONV2D, tosa::TRANSPOSE_CONV2D, tosa::AVG_POOL2D, tosa::MAX_POOL2D,
    tosa::RESHAPE, tosa::SLICE, tosa::TILE, tosa::TRANSPOSE, tosa::RESCALE, tosa::RESIZE,
];
#[rustfmt::skip]
const LISTS: &[&str] = &[
    "pad", "stride", "dilation", "kernel", "out_pad", "out_shape", "new_shape", "start", "size", "multiples", "perms",
    "multiplier", "shift", "scale", "offset", "border",
];
#[rustfmt::skip]
const QUANTIZED: &[Opcode] = &[
    tosa::CONV2D, tosa::CONV3D, tosa::DEPTHWISE_CONV2D, tosa::TRANSPOSE_CONV2D, tosa::AVG_POOL2D, tosa::MATMUL,
    tosa::NEGATE, tosa::PAD,
];

pub const STEPS: &[Step] = &[
    step!(bare_func, "14", &[func::FUNC], "func becomes func.func"),
    step!(relu_n, "14 and 15", &[RELU_N], "tosa.reluN becomes a tosa.clamp from 0"),
    step!(bracket_lists, "14 and 15", WITH_LISTS, "a list of integers is an array<...>, not in brackets"),
    step!(plain_quantization, "14", QUANTIZED, "zero points are read from a quantization_info that is a dictionary"),
    step!(
        transposed_dilation,
        "14",
        &[tosa::TRANSPOSE_CONV2D],
        "a transposed convolution loses its dilation, and has an out_pad for each of four sides",
    ),
];

/// Whether the op lacks operands that it must now have. An op of MLIR 22 may have any attribute that it does not declare.
fn is_old(site: &Site) -> bool {
    site.op().kind().spec().is_some_and(|spec| site.op().operands().len() < spec.operands.len())
}

fn bare_func(site: &mut Site) -> Result<bool> {
    Ok(site.is_respelled)
}

fn relu_n(site: &mut Site) -> Result<bool> {
    site.rename(tosa::CLAMP);
    site.set("min_int", Attr::int(0, &Type::I64));
    site.set("min_fp", Attr::number(0.0, &Type::F32));
    Ok(true)
}

fn bracket_lists(site: &mut Site) -> Result<bool> {
    if site.op().is(tosa::RESIZE) && is_old(site) && site.attr("output_size").is_some() {
        return Err(reason!("it samples by a stride, which the scale of today's resize does not always express")
            .help("give it the operands scale, offset and border"));
    }
    let mut changed = false;
    for &name in LISTS {
        let is_declared = site.op().kind().spec().is_some_and(|spec| spec.attribute(name).is_some());
        let items = site.attr(name).and_then(Attr::as_array).filter(|_| is_declared || is_old(site));
        let Some(entries) = items.and_then(|items| items.iter().map(Attr::as_i64).collect::<Option<Vec<_>>>()) else {
            continue;
        };
        let element = if name == "perms" { Type::I32 } else { Type::I64 };
        entries.iter().try_for_each(|&entry| ensure_fits(name, entry, &element))?;
        site.set(name, Attr::DenseArray(element, entries.into()));
        changed = true;
    }
    Ok(changed)
}

/// The steps that make operands of zero points read either form.
fn plain_quantization(site: &mut Site) -> Result<bool> {
    Ok(is_old(site) && matches!(site.attr("quantization_info"), Some(Attr::Dict(_))))
}

fn transposed_dilation(site: &mut Site) -> Result<bool> {
    let (Some(dilation), Some(padding)) = (site.ints("dilation"), site.ints("out_pad")) else { return Ok(false) };
    if !is_old(site) || padding.len() != 2 {
        return Ok(false);
    }
    ensure!(dilation == [1, 1], "its dilation is {dilation:?}, but a transposed convolution no longer has one");
    ensure!(padding == [0, 0], "its out_pad is {padding:?}, which does not say how much each of the four sides gets");
    site.take("dilation");
    site.set("out_pad", Attr::i64s(&[0; 4]));
    Ok(true)
}
