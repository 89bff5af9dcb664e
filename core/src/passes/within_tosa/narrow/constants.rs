//! Narrows the numbers in an op's attributes.

use super::Narrowing;
use super::safety::unless_aggressive;
use crate::diagnostic::{Result, reason, refuse};
use crate::dialects::tosa;
use crate::ir::{Attr, Attrs, Dense, Op, OpView, Type};
use crate::known_faults::{ARGMAX_LOSES_NAN_MODE, UNSIGNED_AS_SIGNED};
use crate::numeric::FloatKind;
use crate::rewrite::Rewriter;

impl Narrowing {
    pub(super) fn constant_fits(&self, op: OpView) -> bool {
        op.is(tosa::CONST) && op.attr("values").is_some_and(|attr| self.attribute("", attr, &mut || true).is_ok())
    }

    pub(super) fn narrow_attributes(&self, rw: &mut Rewriter, op: Op) -> Result {
        self.check(rw.view(op))?;
        self.check_top_bit(rw, op)?;
        let mut attrs = Attrs::default();
        for (name, attr) in rw.view(op).attrs().clone().entries() {
            if self.keeps(rw, op, name) {
                let mut reads_signed = || rw.reproduce(&UNSIGNED_AS_SIGNED);
                attrs.set(name.clone(), self.attribute(name, attr, &mut reads_signed)?);
            }
        }
        if attrs != *rw.view(op).attrs() {
            rw.set_attrs(op, attrs);
        }
        Ok(())
    }

    /// MLIR builds the ops that it has to check anew, from the attributes that it knows them to need.
    fn keeps(&self, rw: &mut Rewriter, op: Op, name: &str) -> bool {
        let op = rw.view(op);
        match (op.opcode(), name) {
            _ if self.is_aggressive => true,
            (tosa::ARGMAX, "nan_mode") => op.operand(0).element().is_float() && !rw.reproduce(&ARGMAX_LOSES_NAN_MODE),
            (tosa::ARGMAX | tosa::CAST | tosa::CLAMP, _) => {
                op.kind().spec().is_some_and(|spec| spec.attribute(name).is_some())
            }
            _ => true,
        }
    }

    fn attribute(&self, name: &str, attr: &Attr, reads_signed: &mut dyn FnMut() -> bool) -> Result<Attr> {
        let Some(ty) = attr.as_type().cloned().or_else(|| attr.ty()).and_then(|ty| (self.converter.convert)(&ty))
        else {
            return Ok(attr.clone());
        };
        let mut scalar = |wide: Attr| {
            let (narrow, is_exact) = nearest(&wide, reads_signed)?;
            if is_exact || self.is_aggressive {
                return Ok(narrow);
            }
            Err(unless_aggressive(reason!(
                "its attribute '{name}' holds {wide}, which has no equal in {}",
                self.target
            )))
        };
        match attr {
            Attr::Int(..) | Attr::Float(_) => scalar(attr.clone()),
            Attr::Dense(dense) => {
                let stored = dense.bytes().len() / Dense::element_size(dense.ty().element());
                let mut bytes = Vec::new();
                for index in 0..stored {
                    Dense::encode(&scalar(dense.get(index))?, &self.target, &mut bytes);
                }
                Ok(Dense::from_bytes(ty, bytes).into())
            }
            Attr::Type(ty) => refuse!("its attribute '{name}' names the type {ty}, which the pass does not change"),
            _ if attr.is_elements() => Err(reason!("the elements of its attribute '{name}' are not written in place")
                .help("write them as dense<[...]>")),
            _ => Ok(attr.clone()),
        }
    }
}

/// The nearest 32-bit number, and whether it is the same number.
fn nearest(wide: &Attr, reads_signed: &mut dyn FnMut() -> bool) -> Result<(Attr, bool)> {
    if let Some(float) = wide.as_float() {
        let float = if float.value().is_nan() { float.quieted() } else { float };
        let narrow = float.convert(FloatKind::F32);
        return Ok((Attr::Float(narrow), narrow.convert(FloatKind::F64) == float));
    }
    let mut value = wide.as_int().ok_or_else(|| reason!("{wide} is not a number"))?;
    if value > i64::MAX.into() && reads_signed() {
        value = Type::I64.wrap(value);
    }
    let narrow = value.clamp(i32::MIN.into(), i32::MAX.into());
    Ok((Attr::int(narrow, &Type::I32), narrow == value))
}
