//! One element as it moves through a program.
//!
//! It may be *poison*: the result of an op that has none for its operands, or memory that nothing has written.
//! Lowerings compute and copy such values and then select others, so poison is an error only once it matters.

use super::elements::storage_type;
use super::errors::blame;
use super::promises::promising_flags;
use crate::diagnostic::{Code, Reason, Result, reason};
use crate::ir::{Module, Op, Type};
use crate::numeric::Float;
use crate::text::float_text;
use std::rc::Rc;

#[derive(Clone, Debug, Default)]
pub struct Scalar {
    /// An integer as its `i64`, or a float as the bits of its `f64`.
    pub bits: u64,
    pub poison: Option<Rc<Cause>>,
}

/// Where poison arose.
#[derive(Debug, PartialEq)]
pub struct Cause {
    pub op: Op,
    /// Those for which the op has no result; `None` if the op made memory that nothing has written.
    pub operands: Option<[u64; 3]>,
}

impl Cause {
    /// The error for a use that cannot do without the value. It is placed where the value arose.
    pub fn used(&self, module: &Module) -> Reason {
        let op = module.op(self.op);
        let Some(operands) = self.operands else {
            let reason = reason!("a value depends on an element of this '{}' that nothing has written", op.name());
            return reason.note("its elements are undefined until written").coded(Code::CannotRun).at(op.span());
        };
        let note = "such a value is poison: harmless while unused, but this one is needed";
        let reason = match &*promising_flags(op) {
            [] => no_result(module, self.op, operands),
            flags => no_result(module, self.op, operands).after(&format!("with {}, ", flags.join(" and "))),
        };
        blame(op, reason.note(note))
    }
}

/// "it has no defined i32 result for 1 and 40".
pub fn no_result(module: &Module, op: Op, operands: [u64; 3]) -> Reason {
    let op = module.op(op);
    let spelled = op.operand_types().zip(operands).map(|(ty, bits)| spelled(bits, ty.element()));
    let (operands, result) = (spelled.collect::<Vec<_>>().join(" and "), op.result(0).element());
    reason!("it has no defined {result} result for {operands}")
}

impl Scalar {
    pub fn of(bits: u64) -> Self {
        Self { bits, poison: None }
    }

    pub fn int(value: i64) -> Self {
        Self::of(value as u64)
    }

    /// An element of the memory that `op` makes.
    pub fn unwritten(op: Op) -> Self {
        Self { bits: 0, poison: Some(Rc::new(Cause { op, operands: None })) }
    }

    /// The integer, where poison is an error.
    #[inline]
    pub fn defined(&self, module: &Module) -> Result<i64> {
        self.poison.as_ref().map_or(Ok(self.bits as i64), |cause| Err(cause.used(module)))
    }
}

/// An element as a constant spells it. All NaNs are spelled alike, since their bits depend on the machine.
pub fn spelled(bits: u64, element: &Type) -> String {
    match (element, f64::from_bits(bits)) {
        (Type::Float(kind), value) => float_text(Float::new(*kind, if value.is_nan() { f64::NAN } else { value })),
        (&Type::I1, _) => (bits != 0).to_string(),
        _ => storage_type(element).wrap(bits.into()).to_string(),
    }
}
