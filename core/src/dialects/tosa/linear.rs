//! Matrix products and Fourier transforms.

use super::attributes::{BLOCK_SIZE, LOCAL_BOUND};
use super::syntax::operator;
use super::types::{BLOCK_DATA_3, BLOCK_SCALES_3, OUTPUT_3, RANK_3, ZERO_POINT};
use crate::dialects::row::{Row, one, required};
use crate::dialects::rules::BOOL_ATTR;
use crate::ir::Slot;

const MATRICES: &[Slot] = &[one("a", RANK_3), one("b", RANK_3), one("a_zp", ZERO_POINT), one("b_zp", ZERO_POINT)];
const SCALED_MATRICES: &[Slot] = &[
    one("a_data", BLOCK_DATA_3),
    one("a_scale", BLOCK_SCALES_3),
    one("b_data", BLOCK_DATA_3),
    one("b_scale", BLOCK_SCALES_3),
];
const SPECTRUM: &[Slot] = &[one("output_real", RANK_3), one("output_imag", RANK_3)];

pub const ROWS: &[Row] = &[
    operator("tosa.matmul", MATRICES, OUTPUT_3)
        .doc("Multiplies matrices [N, H, C] by matrices [N, C, W], batch by batch."),
    operator("tosa.matmul_t_block_scaled", SCALED_MATRICES, &[one("output_data", RANK_3)])
        .doc("Multiplies matrices [N, H, C] by the transposes of [N, W, C], where each block along C shares a scale.")
        .attributes(&[BLOCK_SIZE]),
    operator("tosa.fft2d", &[one("input_real", RANK_3), one("input_imag", RANK_3)], SPECTRUM)
        .doc("Takes the Fourier transform, or its inverse, of complex planes [N, H, W].")
        .attributes(&[required("inverse", BOOL_ATTR), LOCAL_BOUND]),
    operator("tosa.rfft2d", &[one("input_real", RANK_3)], SPECTRUM)
        .doc("Takes the Fourier transform of real planes [N, H, W], and keeps the first W / 2 + 1 columns.")
        .attributes(&[LOCAL_BOUND]),
];
