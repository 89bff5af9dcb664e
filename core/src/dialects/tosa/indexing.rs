//! The ops that read and write rows at computed indices.

use super::syntax::operator;
use super::types::{INDICES, OUTPUT_3, RANK_3};
use crate::dialects::row::{Row, one};
use crate::ir::Slot;

const SCATTERED: &[Slot] = &[one("values_in", RANK_3), one("indices", INDICES), one("input", RANK_3)];

pub const ROWS: &[Row] = &[
    operator("tosa.gather", &[one("values", RANK_3), one("indices", INDICES)], OUTPUT_3)
        .doc("Picks the rows of values [N, K, C] that indices [N, W] name, which gives [N, W, C]."),
    operator("tosa.scatter", SCATTERED, &[one("values_out", RANK_3)])
        .doc("Copies values_in [N, K, C], with the rows that indices [N, W] name taken from input [N, W, C]."),
];
