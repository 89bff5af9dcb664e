//! How a run says that it cannot go on. An error is placed once, at the innermost op that is to blame.

use crate::diagnostic::{Code, Reason, reason};
use crate::ir::OpView;

/// Places a reason at `op` and names the op, unless an op within it has been blamed already.
pub fn blame(op: OpView, reason: Reason) -> Reason {
    let reason = reason.coded(Code::CannotRun);
    if reason.is_placed() { reason } else { reason.after(&format!("'{}' cannot run: ", op.name())).at(op.span()) }
}

pub fn unknown_op() -> Reason {
    reason!("the interpreter does not know this op")
}
