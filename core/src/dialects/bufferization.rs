//! The bufferization dialect: the two ops that stand where tensors meet buffers.

use super::memref::ANY_MEMREF;
use super::row::{Dialect, Row, dialect, one, op, optional};
use super::rules::{ANY_TENSOR, UNIT_ATTR};
use crate::ir::Traits;

pub static DIALECT: Dialect = dialect("bufferization", &[ROWS]);

const ROWS: &[Row] = &[
    op("bufferization.to_tensor")
        .doc("Gives the present contents of a buffer as a tensor.")
        .operands(&[one("buffer", ANY_MEMREF)])
        .results(&[one("result", ANY_TENSOR)])
        .attributes(&[optional("restrict", UNIT_ATTR), optional("writable", UNIT_ATTR)])
        .is(Traits::REMOVABLE)
        .template(" $buffer{{ restrict$restrict}}{{ writable$writable}}$attrs : $type(buffer) to $type(result)"),
    op("bufferization.to_buffer")
        .doc("Gives the buffer that holds a tensor's elements.")
        .operands(&[one("tensor", ANY_TENSOR)])
        .results(&[one("buffer", ANY_MEMREF)])
        .attributes(&[optional("read_only", UNIT_ATTR)])
        .is(Traits::PURE)
        .template(" $tensor{{ read_only$read_only}}$attrs : $type(tensor) to $type(buffer)"),
];
