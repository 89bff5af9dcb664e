//! One element as it moves through a program, which may be poison.

use super::tensor::{Charge, storage_type};
use crate::diagnostic::{Reason, Result, reason};
use crate::ir::{Module, Op, Type};
use crate::numeric::Float;
use crate::text::float_text;
use std::rc::Rc;

/// An integer as its `i64`, or a float as the bits of its `f64`.
#[derive(Clone, Debug, Default)]
pub struct Word {
    pub bits: u64,
    pub poison: Poison,
}

/// Lowerings compute undefined values and then select others, so such a value is an error only once it matters.
pub type Poison = Option<Rc<Cause>>;

/// The op that had no defined result, and its operands.
#[derive(Debug)]
pub struct Cause {
    op: Op,
    operands: [u64; 3],
    _charge: Charge,
}

impl Cause {
    pub fn new(op: Op, operands: [u64; 3]) -> Self {
        Self { op, operands, _charge: Charge::new(size_of::<Self>() / size_of::<u64>()) }
    }

    /// "it has no defined result for 1 and 40 (i32)".
    pub fn undefined(&self, module: &Module) -> Reason {
        let op = module.op(self.op);
        let spelled = op.operand_types().zip(self.operands).map(|(ty, bits)| spelled(bits, ty.element()));
        let (operands, result) = (spelled.collect::<Vec<_>>().join(" and "), op.result(0).element());
        reason!("it has no defined {result} result for {operands}")
    }

    /// The error for a use that cannot do without the value. It is placed where the value arose.
    pub fn used(&self, module: &Module) -> Reason {
        let reason =
            self.undefined(module).note("such a value is poison: harmless while unused, but this one is needed");
        super::machine::blame(module.op(self.op), reason)
    }
}

impl Word {
    pub fn int(value: i64) -> Self {
        Self { bits: value as u64, poison: None }
    }

    /// The bits, unless they are poison.
    #[inline(always)]
    pub fn plain(&self) -> Option<u64> {
        match self.poison {
            None => Some(self.bits),
            Some(_) => None,
        }
    }

    /// The integer, where poison is an error.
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
