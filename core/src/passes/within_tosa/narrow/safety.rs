//! Which ops may be narrowed.

use super::{AGGRESSIVE, Narrowing};
use crate::diagnostic::{Reason, Result, ensure, reason, refuse};
use crate::dialects::{arith, tosa};
use crate::ir::{DYNAMIC, Op, OpView, Traits, Type};
use crate::known_faults::UNSIGNED_AS_SIGNED;
use crate::rewrite::Rewriter;

pub(super) fn unless_aggressive(reason: Reason) -> Reason {
    reason.help(format!("give the pass the option {AGGRESSIVE} to narrow it all the same"))
}

impl Narrowing {
    pub(super) fn check(&self, op: OpView) -> Result {
        if !tosa::DIALECT.has(op) {
            return Err(reason!("the pass takes only functions that hold nothing but TOSA ops").help(
                match op.opcode() {
                    _ if op.is_call() => "run inline first",
                    arith::CONSTANT if op.result(0).ty().is_tensor() => "run tosa-arith-const-to-tosa-const first",
                    _ => "narrow before any pass that lowers TOSA",
                },
            ));
        }
        ensure!(
            !matches!(op.opcode(), tosa::VARIABLE_READ | tosa::VARIABLE_WRITE),
            "its type must stay that of the variable that it names, which the pass does not change"
        );
        if self.is_aggressive { Ok(()) } else { self.check_exact(op).map_err(unless_aggressive) }
    }

    /// A `ui32` is widened because half of its numbers do not fit in `i32`.
    pub(super) fn check_top_bit(&self, rw: &mut Rewriter, op: Op) -> Result {
        let op = rw.view(op);
        let (from, to) = (op.operand(0).element(), op.result(0).element());
        let widens_ui32 = op.is(tosa::CAST) && from.is_unsigned_int() && from.width() == Some(32) && to.is_int();
        if widens_ui32 && self.converter.changes(to) && !self.is_aggressive && !rw.reproduce(&UNSIGNED_AS_SIGNED) {
            return Err(unless_aggressive(reason!("it would cast ui32 to i32, which can lose data")));
        }
        Ok(())
    }

    fn check_exact(&self, op: OpView) -> Result {
        let target = &self.target;
        match op.opcode() {
            tosa::ARGMAX if target.is_int() => check_argmax(op),
            tosa::CLAMP if target.is_int() => Ok(()),
            tosa::CAST => {
                let (from, to) = (self.converter.converted(op.operand(0).element()), op.result(0).element());
                let is_alike = |ty: &Type| if target.is_int() { ty.is_int() } else { ty.is_float() };
                let loses_bits = is_alike(&from) && is_alike(to) && from.width() > to.width();
                ensure!(!loses_bits, "it would cast {from} to {to}, which can lose data");
                Ok(())
            }
            _ if op.has(Traits::CONSTANT) || op.has(Traits::MOVES_ELEMENTS) || op.control().is_some() => Ok(()),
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
