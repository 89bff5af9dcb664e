//! The checks of one op by itself: its row's data, and then its row's own verifier.

use super::spec::verify_against_spec;
use crate::diagnostic::{Code, Reason, Result};
use crate::dialects::row;
use crate::ir::OpView;

pub fn verify_own(op: OpView) -> Result {
    let Some(row) = row(op.kind()) else { return Ok(()) };
    let outcome = verify_against_spec(op, &row.spec).and_then(|()| row.verify.map_or(Ok(()), |verify| verify(op)));
    outcome.map_err(|reason| blame(op, reason))
}

/// Names the op in a reason, and places it there unless a check chose another place.
pub fn blame(op: OpView, reason: Reason) -> Reason {
    reason.after(&format!("'{}' is invalid: ", op.name())).at(op.span()).coded(Code::InvalidOp)
}
