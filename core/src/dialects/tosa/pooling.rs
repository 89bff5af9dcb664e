//! The ops that combine the elements under a sliding window.

use super::attributes::{ACC_TYPE, FOUR_I64S, NAN_MODE, TWO_I64S};
use super::syntax::operator;
use super::types::{OUTPUT_4, RANK_4, ZERO_POINT};
use crate::dialects::row::{Row, one, required};
use crate::ir::{AttrSpec, Slot};

const INPUT: Slot = one("input", RANK_4);

const fn window_and(last: AttrSpec) -> [AttrSpec; 4] {
    [required("kernel", TWO_I64S), required("stride", TWO_I64S), required("pad", FOUR_I64S), last]
}

pub const ROWS: &[Row] = &[
    operator("tosa.avg_pool2d", &[INPUT, one("input_zp", ZERO_POINT), one("output_zp", ZERO_POINT)], OUTPUT_4)
        .doc("Averages each window of images [N, H, W, C]; padding does not count.")
        .attributes(&window_and(ACC_TYPE)),
    operator("tosa.max_pool2d", &[INPUT], OUTPUT_4)
        .doc("Takes the largest element of each window of images [N, H, W, C].")
        .attributes(&window_and(NAN_MODE)),
];
