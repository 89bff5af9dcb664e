//! What the pass asks of an op's row, and how it refuses an op.

use crate::diagnostic::{Reason, Result, reason};
use crate::dialects::func::signature;
use crate::dialects::{Bufferize, row};
use crate::ir::{Attr, OpView, Type};

/// What the op's row says that it does with the buffers of its tensors.
pub fn how(op: OpView) -> Bufferize {
    match row(op.kind()).and_then(|row| row.bufferize) {
        // With a condition for each element, it makes a new tensor.
        Some(Bufferize::Select) if op.operand(0).ty().is_tensor() => Bufferize::Never,
        Some(declared) => declared,
        None => Bufferize::Never,
    }
}

/// As [`how`], where functions keep their tensors unless `boundaries`.
pub fn how_within(op: OpView, boundaries: bool) -> Bufferize {
    match how(op) {
        Bufferize::Function | Bufferize::Call | Bufferize::Return if !boundaries => Bufferize::Never,
        declared => declared,
    }
}

/// The types that an op takes, gives or declares.
fn types_of(op: OpView<'_>) -> Vec<&Type> {
    let mut types: Vec<_> = op.operand_types().chain(op.result_types()).collect();
    types.extend(op.region_arguments().into_iter().map(|argument| op.module.type_of(argument)));
    match how(op) {
        Bufferize::Function => {
            types.extend(signature(op).into_iter().flat_map(|ty| ty.inputs.iter().chain(&ty.results)))
        }
        Bufferize::Global => types.extend(op.attr("type").and_then(Attr::as_type)),
        _ => {}
    }
    types
}

pub fn has_tensors(op: OpView) -> bool {
    types_of(op).into_iter().any(Type::is_tensor)
}

/// The analysis takes each tensor that is made from a buffer for the only one in that buffer.
pub fn ensure_restricted(op: OpView) -> Result {
    if how(op) == Bufferize::ToTensor && !op.flag("restrict") && op.result(0).is_used() {
        return Err(reason!("other tensors may share its buffer, which the analysis cannot follow")
            .help("mark it 'restrict' if none does, and bufferize a module only once"));
    }
    Ok(())
}

pub fn refusal(op: OpView, reason: Reason) -> Reason {
    if reason.is_placed() {
        return reason;
    }
    reason.after(&format!("'{}' cannot be bufferized: ", op.name())).at(op.span())
}
