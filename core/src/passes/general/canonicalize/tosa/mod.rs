//! TOSA's canonicalization rules. Its folders are with the dialect.

mod clamps;
mod layout;
mod slices;
mod windows;

pub use clamps::RULES as CLAMPS;
pub use layout::RULES as LAYOUT;
pub use slices::RULES as SLICES;
pub use windows::RULES as WINDOWS;

use crate::diagnostic::{Result, ensure, reason};
use crate::dialects::verify_op;
use crate::ir::{Attrs, Op, OpView, Opcode, Value};
use crate::known_faults::Fault;
use crate::rewrite::{Rewriter, Rewritten};

/// The op that makes the first operand, which must be such an op.
fn producer<'m>(op: OpView<'m>, opcode: Opcode) -> Result<OpView<'m>> {
    op.operand(0).defined_by(opcode).ok_or_else(|| reason!("{} does not come from {opcode}", op.operand(0).role()))
}

/// Replaces an op that changes nothing. Where that is so only in MLIR 22's eyes, `fault` says why.
fn replace_by_input(rw: &mut Rewriter, op: Op, fault: Option<&'static Fault>) -> Rewritten {
    let (input, result) = (rw.view(op).operand(0), rw.view(op).result(0));
    ensure!(input.ty() == result.ty(), "its input is {}, but its result is {}", input.ty(), result.ty());
    let input = input.id;
    fault.map_or(Ok(()), |fault| rw.only_as_mlir_22(fault))?;
    rw.replace(op, &[input])
}

/// Replaces `op` by a new one. Types that agree one step at a time may not agree once a step is gone, so
/// this declines if the new op is invalid.
fn replace_by(rw: &mut Rewriter, op: Op, opcode: Opcode, operands: &[Value], attrs: &Attrs) -> Rewritten {
    let ty = rw.view(op).result(0).ty().clone();
    let new = rw.op(opcode).operands(operands).attrs(attrs).result(&ty).build();
    verify_op(rw.view(new)).map_err(|reason| reason.after("it would need an op that cannot be built: "))?;
    rw.replace(op, &rw.view(new).result_ids())
}

/// The attributes that the op's row declares, without those that a user added.
fn own_attrs(op: OpView) -> Attrs {
    let mut attrs = op.attrs().clone();
    for (name, _) in op.attrs().iter() {
        if op.kind().spec().is_none_or(|spec| spec.attribute(name).is_none()) {
            attrs.remove(name);
        }
    }
    attrs
}
