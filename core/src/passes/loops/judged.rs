//! Takes one step of a pass that first judges an op as MLIR 22 does, and then asks whether MLIR is right.

use crate::diagnostic::{Result, reason};
use crate::ir::Op;
use crate::known_faults::Fault;
use crate::rewrite::{Rewriter, Rule};

/// Why MLIR 22 leaves an op alone; or else the fault that its change would be, if it would be one.
pub type Verdict = Result<Option<&'static Fault>>;

/// Makes the change if the verdict allows it. Otherwise the log gets the reason.
pub fn apply_judged(
    rw: &mut Rewriter,
    op: Op,
    rule: &'static Rule,
    verdict: Verdict,
    change: impl FnOnce(&mut Rewriter) -> Result,
) -> Result {
    let refusal = match verdict {
        // Apart from the refusal, which would take the remark on the fault back with it.
        Ok(Some(fault)) if !rw.working_on(op, rule, |rw| Ok(rw.reproduce(fault)))? => {
            reason!("that could change the result: {}", fault.why)
        }
        Ok(_) => return rw.working_on(op, rule, change),
        Err(reason) => reason,
    };
    _ = rw.attempt(rule, op, |_| Err::<(), _>(refusal));
    Ok(())
}
