//! Matrix products and Fourier transforms.

use super::attributes::{BLOCK_SIZE, LOCAL_BOUND};
use super::conversion::verify_blocks;
use super::elements::{ensure_element_kept, ensure_same_element, ensure_zero_point, per_tensor};
use super::sizes::{
    agree, common_size, ensure_result_shape, ensure_same_shape, first_known, known, only, shape_of, size_at, to_size,
};
use super::syntax::{DRAFT_ONLY, operator};
use super::types::{BLOCK_DATA_3, BLOCK_SCALES_3, OUTPUT_3, RANK_3, ZERO_POINT};
use crate::diagnostic::{Result, ensure, refuse};
use crate::dialects::row::{Inferred, one, required, rows};
use crate::dialects::rules::BOOL_ATTR;
use crate::ir::{DYNAMIC, OpView, Slot};

const MATRICES: &[Slot] = &[one("a", RANK_3), one("b", RANK_3), one("a_zp", ZERO_POINT), one("b_zp", ZERO_POINT)];
const SCALED_MATRICES: &[Slot] = &[
    one("a_data", BLOCK_DATA_3),
    one("a_scale", BLOCK_SCALES_3),
    one("b_data", BLOCK_DATA_3),
    one("b_scale", BLOCK_SCALES_3),
];
const SPECTRUM: &[Slot] = &[one("output_real", RANK_3), one("output_imag", RANK_3)];

rows![
    MATMUL = operator("tosa.matmul", MATRICES, OUTPUT_3)
        .doc("Multiplies matrices [N, H, C] by matrices [N, C, W], batch by batch.")
        .verify(verify_product)
        .infer(infer_product),
    MATMUL_T_BLOCK_SCALED = operator("tosa.matmul_t_block_scaled", SCALED_MATRICES, &[one("output_data", RANK_3)])
        .doc("Multiplies matrices [N, H, C] by the transposes of [N, W, C], where each block along C shares a scale.")
        .verify(verify_scaled_product)
        .infer(infer_scaled_product)
        .attributes(&[BLOCK_SIZE])
        .never_runs(DRAFT_ONLY),
    FFT2D = operator("tosa.fft2d", &[one("input_real", RANK_3), one("input_imag", RANK_3)], SPECTRUM)
        .doc("Takes the Fourier transform, or its inverse, of complex planes [N, H, W].")
        .verify(verify_complex_transform)
        .infer(infer_complex_transform)
        .attributes(&[required("inverse", BOOL_ATTR), LOCAL_BOUND]),
    RFFT2D = operator("tosa.rfft2d", &[one("input_real", RANK_3)], SPECTRUM)
        .doc("Takes the Fourier transform of real planes [N, H, W], and keeps the first W / 2 + 1 columns.")
        .verify(verify_real_transform)
        .infer(infer_real_transform)
        .attributes(&[LOCAL_BOUND]),
];

fn infer_product(op: OpView) -> Result<Inferred> {
    let (a, b) = (op.operand(0), op.operand(1));
    only(vec![first_known([size_at(a, 0), size_at(b, 0)]), size_at(a, 1), size_at(b, 2)])
}

fn verify_product(op: OpView) -> Result {
    let (a, b) = (op.operand(0), op.operand(1));
    match (per_tensor(a.element()), per_tensor(b.element())) {
        (None, None) => {}
        (Some(a), Some(b)) => {
            let (a, b) = (a.storage.width, b.storage.width);
            ensure!(a == b, "its a is stored in {a} bits and its b in {b}, but the widths must be the same");
        }
        _ => refuse!(
            "its a holds {} and its b {}, but either both are quantized or neither is",
            a.element(),
            b.element()
        ),
    }
    ensure_zero_point(op.operand(2), a)?;
    ensure_zero_point(op.operand(3), b)
}

fn infer_scaled_product(op: OpView) -> Result<Inferred> {
    let size = |operands: [usize; 2], axis| first_known(operands.map(|index| size_at(op.operand(index), axis)));
    // A batch size of 1 on the right broadcasts, so it says nothing about the result.
    let right_batches = [2, 3].map(|index| size_at(op.operand(index), 0)).into_iter().filter(|&size| size != 1);
    only(vec![first_known([size([0, 1], 0), first_known(right_batches)]), size([0, 1], 1), size([2, 3], 1)])
}

fn verify_scaled_product(op: OpView) -> Result {
    let [a, a_scale, b, b_scale] = [0, 1, 2, 3].map(|index| op.operand(index));
    ensure_element_kept(a, b)?;
    let batches = common_size("batch size", &[(a, 0), (a_scale, 0)])?;
    let right_batches = common_size("batch size", &[(b, 0), (b_scale, 0)])?;
    let rows = common_size("number of rows", &[(a, 1), (a_scale, 1)])?;
    let columns = common_size("number of rows", &[(b, 1), (b_scale, 1)])?;
    let depth = common_size("length of a row", &[(a, 2), (b, 2)])?;
    verify_blocks(depth, common_size("number of blocks", &[(a_scale, 2), (b_scale, 2)])?)?;
    ensure!(
        right_batches == 1 || agree(batches, right_batches),
        "its b_data has a batch size of {right_batches}, but needs 1 or the {batches} of its a_data"
    );
    ensure_result_shape(op, &[first_known([batches, right_batches]), rows, columns], "the product")
}

fn infer_complex_transform(op: OpView) -> Result<Inferred> {
    Ok(op.operands().map(shape_of).collect())
}

fn infer_real_transform(op: OpView) -> Result<Inferred> {
    let [batches, height, width] = op.operand(0).sizes()?;
    Ok(vec![Some(vec![batches, height, to_size(known(width).map(|width| width / 2 + 1))?]); 2])
}

fn ensure_powers_of_two(op: OpView) -> Result {
    for (axis, name) in [(1, "height"), (2, "width")] {
        let size = first_known(op.operands().map(|input| size_at(input, axis)));
        ensure!(
            size == DYNAMIC || size.count_ones() == 1,
            "the {name} of its input is {size}, but must be a power of two"
        );
    }
    Ok(())
}

fn ensure_same_floats(op: OpView) -> Result {
    let element = op.result(0).element();
    ensure!(element.is_float(), "its results must hold floats, not {element}");
    ensure_same_element(op.operands().chain(op.results()))
}

fn verify_complex_transform(op: OpView) -> Result {
    ensure_same_floats(op)?;
    ensure_same_shape(&op.operands().chain(op.results()).collect::<Vec<_>>())?;
    if op.operand_types().all(|ty| ty.rank().is_some()) { ensure_powers_of_two(op) } else { Ok(()) }
}

fn verify_real_transform(op: OpView) -> Result {
    ensure_same_floats(op)?;
    ensure_same_shape(&[op.result(0), op.result(1)])?;
    ensure_powers_of_two(op)?;
    let shape = infer_real_transform(op).ok().and_then(|mut shapes| shapes.pop()?);
    shape.map_or(Ok(()), |shape| ensure_result_shape(op, &shape, "keeping W / 2 + 1 columns of its input"))
}
