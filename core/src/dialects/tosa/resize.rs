//! The op that resamples images.

use super::attributes::RESIZE_MODES;
use super::fold;
use super::syntax::operator;
use super::types::{OUTPUT_4, RANK_4, SHAPE_2, SHAPE_4};
use crate::dialects::row::{Row, one, required};
use crate::ir::{AttrRule, AttrSpec, Slot};

const MODE: AttrSpec = required("mode", AttrRule::Enum(&RESIZE_MODES));
const OPERANDS: &[Slot] =
    &[one("input", RANK_4), one("scale", SHAPE_4), one("offset", SHAPE_2), one("border", SHAPE_2)];

pub const ROWS: &[Row] = &[operator("tosa.resize", OPERANDS, OUTPUT_4)
    .doc("Scales the height and width of images [N, H, W, C] by two fractions, from the nearest pixel or four.")
    .fold(fold::resize)
    .attributes(&[MODE])];
