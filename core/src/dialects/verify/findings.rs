//! Keeps the verifier's errors, and leaves out those that only follow from an earlier one.
//!
//! An op that is invalid, or that an earlier error has damaged, is *in doubt*, and so is all that comes from its place.
//! Checks that would read more than the types of such an op are not made. A wrong result type makes its users look wrong
//! too, so it is put right in a copy of the module, and an op that is valid there is not blamed.

use super::own::verify_own;
use super::retype::{carry_type, inferred_type, valid_type};
use crate::diagnostic::{Advice, Code, Errors, Reason, Result, Span};
use crate::ir::{Module, OpView, Traits};
use rustc_hash::FxHashSet;

pub struct Findings<'e> {
    /// `None` if the first error ends the verification.
    errors: Option<&'e mut Errors>,
    in_doubt: FxHashSet<Span>,
    /// The copy, which is made at the first error.
    corrected: Option<Module>,
}

impl<'e> Findings<'e> {
    pub fn up_to_first() -> Self {
        Self { errors: None, in_doubt: FxHashSet::default(), corrected: None }
    }

    pub fn all(damaged: FxHashSet<Span>, errors: &'e mut Errors) -> Self {
        Self { errors: Some(errors), in_doubt: damaged, corrected: None }
    }

    pub fn doubts(&self, op: OpView) -> bool {
        !self.in_doubt.is_empty() && self.in_doubt.contains(&op.span())
    }

    /// Whether the op's own checks could fail for no fault of its own.
    pub fn excuses(&self, op: OpView) -> bool {
        !self.in_doubt.is_empty() && self.reads_doubtful(op)
    }

    fn reads_doubtful(&self, op: OpView) -> bool {
        // Checks read the values of constants and shapes, and hold a terminator against the op around it.
        let is_read = |other: OpView| other.has(Traits::CONSTANT) || other.result(0).ty().shaped().is_none();
        let mut sources = op.operands().filter_map(|operand| operand.defining_op());
        let owner = op.parent().filter(|owner| op.has(Traits::TERMINATOR) && !owner.has(Traits::ISOLATED));
        self.doubts(op)
            || sources.any(|source| self.doubts(source) && is_read(source))
            || owner.is_some_and(|owner| self.doubts(owner))
    }

    /// Whether a definition in a module around the op could not be read.
    pub fn may_have_lost_symbols(&self, op: OpView) -> bool {
        op.ancestors().any(|table| table.has(Traits::SYMBOL_TABLE) && self.doubts(table))
    }

    /// Refuses if no more errors are wanted.
    pub fn add(&mut self, op: OpView, error: Reason) -> Result {
        let Some(errors) = &mut self.errors else { return Err(error) };
        self.in_doubt.insert(op.span());
        errors.push(error.clone());
        if errors.is_full() { Err(error) } else { Ok(()) }
    }

    /// For a check that cannot be made again in the copy.
    pub fn add_unless_retyped(&mut self, op: OpView, error: Reason) -> Result {
        let is_retyped = |corrected| [op].into_iter().chain(op.children()).any(|op| has_retyped_operand(op, corrected));
        if self.corrected.as_ref().is_some_and(is_retyped) { Ok(()) } else { self.add(op, error) }
    }

    /// For an error of [`verify_own`].
    pub fn add_own(&mut self, op: OpView, mut error: Reason) -> Result {
        if self.errors.is_none() {
            return Err(error);
        }
        if error.code() == Some(Code::UndefinedSymbol) && self.may_have_lost_symbols(op) {
            return Ok(());
        }
        let corrected = self.corrected.get_or_insert_with(|| op.module.clone());
        let (result, follows) = (op.result(0), has_retyped_operand(op, corrected));
        let contradicting = inferred_type(op, 0).filter(|ty| !ty.shape_agrees(result.ty()));
        if follows && verify_own(corrected.op(op.id)).is_ok() {
            // A result that fits neither the written operands nor the corrected ones is a mistake of its own.
            if contradicting.is_none() || corrected.type_of(result.id) == result.ty() {
                return Ok(());
            }
        } else if let Some(ty) = valid_type(corrected, op.id) {
            if !follows && error.advice().is_empty() {
                error = error.advise(Advice::ResultType(ty.to_string()));
            }
            carry_type(corrected, result.id, ty);
        } else if let Some(ty) = contradicting.filter(|_| !follows) {
            carry_type(corrected, result.id, ty);
        }
        self.add(op, error)
    }
}

fn has_retyped_operand(op: OpView, corrected: &Module) -> bool {
    op.operands().any(|operand| corrected.type_of(operand.id) != operand.ty())
}
