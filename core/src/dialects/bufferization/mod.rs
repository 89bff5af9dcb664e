//! The bufferization dialect: the ops that stand where tensors meet buffers.

mod ownership;
mod placement;

pub use ops::*;
pub use ownership::ops::*;
pub use placement::gives_empty_tensor;
pub use placement::ops::*;

use super::Bufferize;
use super::memref::ANY_MEMREF;
use super::row::{Dialect, Folded, dialect, one, op, optional, rows};
use super::rules::{ANY_TENSOR, UNIT_ATTR};
use super::shaped::{ensure_same_element, shape_of, unchanged};
use crate::diagnostic::{Result, ensure};
use crate::ir::{Effects, OpView, Traits};
use crate::known_faults::Faults;

pub static DIALECT: Dialect = dialect("bufferization", &[ownership::ROWS, placement::ROWS, ROWS]);

rows![
    TO_TENSOR = op("bufferization.to_tensor")
        .doc("Gives the present contents of a buffer as a tensor.")
        .operands(&[one("buffer", ANY_MEMREF)])
        .results(&[one("result", ANY_TENSOR)])
        .attributes(&[optional("restrict", UNIT_ATTR), optional("writable", UNIT_ATTR)])
        .effects(Effects::READS)
        .template(" $buffer{{ restrict$restrict}}{{ writable$writable}}$attrs : $type(buffer) to $type(result)")
        .verify(verify_same_contents)
        .fold(fold_to_tensor)
        .bufferize(Bufferize::ToTensor),
    TO_BUFFER = op("bufferization.to_buffer")
        .doc("Gives the buffer that holds a tensor's elements.")
        .operands(&[one("tensor", ANY_TENSOR)])
        .results(&[one("buffer", ANY_MEMREF)])
        .attributes(&[optional("read_only", UNIT_ATTR)])
        .is(Traits::PURE)
        .template(" $tensor{{ read_only$read_only}}$attrs : $type(tensor) to $type(buffer)")
        .verify(verify_same_contents)
        .fold(|op, _| unchanged(op, op.operand(0).defined_by(TO_TENSOR)?.operand(0)))
        .bufferize(Bufferize::ToBuffer),
];

fn verify_same_contents(op: OpView) -> Result {
    let (from, to) = (op.operand(0), op.result(0));
    ensure!(shape_of(from) == shape_of(to), "{} and {} must state the same sizes", from.ty(), to.ty());
    ensure_same_element(from, to)
}

/// A buffer still holds the tensor that it was made from if no op, which might write to it, stands in between.
fn fold_to_tensor(op: OpView, _: &mut Faults) -> Option<Folded> {
    let made = op.operand(0).defined_by(TO_BUFFER)?;
    unchanged(op, made.operand(0)).filter(|_| made.next().is_some_and(|next| next.id == op.id))
}
