//! The convolutions.

use super::attributes::{ACC_TYPE, FOUR_I64S, LOCAL_BOUND, SIX_I64S, THREE_I64S, TWO_I64S};
use super::syntax::operator;
use super::types::{OUTPUT_4, RANK_1, RANK_4, RANK_5, ZERO_POINT};
use crate::dialects::row::{Row, one, required};
use crate::ir::{AttrRule, AttrSpec, Slot, TypeRule};

const fn operands(rank: TypeRule) -> [Slot; 5] {
    [
        one("input", rank),
        one("weight", rank),
        one("bias", RANK_1),
        one("input_zp", ZERO_POINT),
        one("weight_zp", ZERO_POINT),
    ]
}

const fn attributes(by_side: AttrRule, by_axis: AttrRule) -> [AttrSpec; 5] {
    [required("pad", by_side), required("stride", by_axis), required("dilation", by_axis), ACC_TYPE, LOCAL_BOUND]
}

pub const ROWS: &[Row] = &[
    operator("tosa.conv2d", &operands(RANK_4), OUTPUT_4)
        .doc("Slides filters [OC, KH, KW, IC] over images [N, H, W, IC], and adds a bias to each output channel.")
        .attributes(&attributes(FOUR_I64S, TWO_I64S)),
    operator("tosa.conv3d", &operands(RANK_5), &[one("output", RANK_5)])
        .doc("Slides filters [OC, KD, KH, KW, IC] over volumes [N, D, H, W, IC], and adds a bias to each output channel.")
        .attributes(&attributes(SIX_I64S, THREE_I64S)),
    operator("tosa.depthwise_conv2d", &operands(RANK_4), OUTPUT_4)
        .doc("Slides filters [KH, KW, C, M] over each channel of images [N, H, W, C] alone, and adds a bias.")
        .attributes(&attributes(FOUR_I64S, TWO_I64S)),
    operator("tosa.transpose_conv2d", &operands(RANK_4), OUTPUT_4)
        .doc("Spreads each pixel of images [N, H, W, IC] through filters [OC, KH, KW, IC], and adds a bias.")
        .attributes(&[required("out_pad", FOUR_I64S), required("stride", TWO_I64S), ACC_TYPE, LOCAL_BOUND]),
];
