//! The ops that combine the elements under a sliding window.

use super::attributes::{ACC_TYPE, FOUR_I64S, NAN_MODE, TWO_I64S};
use super::elements::{ensure_accumulator, ensure_element_kept, ensure_zero_point, float_accumulators, stored};
use super::sizes::{ensure_at_least, only, size_at};
use super::syntax::operator;
use super::types::{OUTPUT_4, RANK_4, ZERO_POINT};
use super::window::Window;
use crate::diagnostic::{Result, ensure};
use crate::dialects::row::{Inferred, one, required, rows};
use crate::ir::{AttrSpec, OpView, Slot, Traits, Type};

const INPUT: Slot = one("input", RANK_4);

const fn window_and(last: AttrSpec) -> [AttrSpec; 4] {
    [required("kernel", TWO_I64S), required("stride", TWO_I64S), required("pad", FOUR_I64S), last]
}

rows![
    AVG_POOL2D =
        operator("tosa.avg_pool2d", &[INPUT, one("input_zp", ZERO_POINT), one("output_zp", ZERO_POINT)], OUTPUT_4)
            .doc("Averages each window of images [N, H, W, C]; padding does not count.")
            .verify(verify_average)
            .infer(infer)
            .attributes(&window_and(ACC_TYPE))
            .is(Traits::ACCUMULATES),
    MAX_POOL2D = operator("tosa.max_pool2d", &[INPUT], OUTPUT_4)
        .doc("Takes the largest element of each window of images [N, H, W, C].")
        .verify(verify_maximum)
        .infer(infer)
        .attributes(&window_and(NAN_MODE)),
];

fn windows(op: OpView) -> Result<Vec<Window>> {
    Ok(Window::each(op, op.ints("kernel")?, "pad"))
}

fn infer(op: OpView) -> Result<Inferred> {
    let mut shape: Vec<_> = (0..4).map(|axis| size_at(op.operand(0), axis)).collect();
    for window in windows(op)? {
        shape[window.axis] = window.result_size()?;
    }
    only(shape)
}

fn verify_windows(op: OpView) -> Result {
    ensure_at_least(op, "kernel", 1)?;
    ensure_at_least(op, "stride", 1)?;
    ensure_at_least(op, "pad", 0)?;
    let (kernel, pad) = (op.ints("kernel")?, op.ints("pad")?);
    ensure!(
        pad.chunks(2).zip(kernel).all(|(sides, size)| sides.iter().all(|side| side < size)),
        "its pad {pad:?} must be less than its kernel {kernel:?} on each side, or a window would hold only padding"
    );
    if op.result(0).ty().rank().is_none() {
        return Ok(());
    }
    windows(op)?.iter().try_for_each(|window| window.verify(op))
}

fn verify_average(op: OpView) -> Result {
    verify_windows(op)?;
    let input = stored(op.operand(0));
    ensure_accumulator(op, if input.is_int() { const { &[Type::I32] } } else { float_accumulators(&input) })?;
    ensure_zero_point(op.operand(1), op.operand(0))?;
    ensure_zero_point(op.operand(2), op.result(0))
}

fn verify_maximum(op: OpView) -> Result {
    ensure_element_kept(op.operand(0), op.result(0))?;
    verify_windows(op)
}
