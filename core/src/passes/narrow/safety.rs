//! Which ops may be narrowed.

use super::{AGGRESSIVE, Narrowing};
use crate::diagnostic::{Reason, Result, ensure, reason, refuse};
use crate::ir::{DYNAMIC, OpView, Type};

/// The ops that only hold or move elements.
#[rustfmt::skip]
const COMPUTE_NOTHING: &[&str] = &[
    "tosa.concat", "tosa.cond_if", "tosa.const", "tosa.identity", "tosa.pad", "tosa.reshape", "tosa.reverse",
    "tosa.slice", "tosa.tile", "tosa.transpose", "tosa.while_loop", "tosa.yield",
];

pub(super) fn unless_aggressive(reason: Reason) -> Reason {
    reason.help(format!("give the pass the option {AGGRESSIVE} to narrow it all the same"))
}

impl Narrowing {
    pub(super) fn check(&self, op: OpView) -> Result {
        if op.kind().dialect() != "tosa" {
            return Err(reason!("the pass takes only functions that hold nothing but TOSA ops").help(
                match op.name() {
                    "func.call" => "run inline first",
                    "arith.constant" if op.result(0).ty().is_tensor() => "run tosa-arith-const-to-tosa-const first",
                    _ => "narrow before any pass that lowers TOSA",
                },
            ));
        }
        ensure!(
            !op.name().starts_with("tosa.variable_"),
            "its type must stay that of the variable that it names, which the pass does not change"
        );
        if self.is_aggressive { Ok(()) } else { self.check_exact(op).map_err(unless_aggressive) }
    }

    fn check_exact(&self, op: OpView) -> Result {
        let target = &self.target;
        match op.name() {
            "tosa.argmax" if target.is_int() => check_argmax(op),
            "tosa.clamp" if target.is_int() => Ok(()),
            "tosa.cast" => {
                let (from, to) = (self.narrow(op.operand(0).element()), op.result(0).element());
                let is_alike = |ty: &Type| if target.is_int() { ty.is_int() } else { ty.is_float() };
                let loses_bits = is_alike(&from) && is_alike(to) && from.width() > to.width();
                ensure!(!loses_bits, "it would cast {from} to {to}, which can lose data");
                Ok(())
            }
            name if COMPUTE_NOTHING.contains(&name) => Ok(()),
            _ => refuse!("the pass cannot tell that it gives the same results in {target}"),
        }
    }
}

fn check_argmax(op: OpView) -> Result {
    let input = op.operand(0).ranked()?;
    let axis = input.axis(op.int("axis")?)?;
    let size = input.shape[axis];
    ensure!(size != DYNAMIC, "axis {axis} of its input has a dynamic size, so an index along it may not fit in i32");
    ensure!(size < i32::MAX.into(), "axis {axis} of its input has size {size}, and i32 allows less than {}", i32::MAX);
    Ok(())
}
