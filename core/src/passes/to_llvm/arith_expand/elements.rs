//! Lets one expansion serve a scalar and each element of a tensor or vector alike.

use crate::diagnostic::{Result, reason};
use crate::ir::{Attr, Dense, Opcode, Type, Value, ValueView};
use crate::passes::build::arith;
use crate::rewrite::Rewriter;

/// The shape that all values of one expansion have. A constant can be made of it.
pub struct Elements(Type);

impl Elements {
    pub fn of(value: ValueView) -> Result<Self> {
        let ty = value.ty();
        if ty.shaped().is_some() && ty.static_shape().is_none() {
            return Err(reason!(DynamicSize, "it needs constants of the type {ty}, whose sizes are not all known")
                .run_first("convert-elementwise-to-linalg"));
        }
        Ok(Self(ty.clone()))
    }

    pub fn constant(&self, rw: &mut Rewriter, element: Attr) -> Value {
        let value = match element.ty().filter(|_| self.0.shaped().is_some()) {
            Some(ty) => Dense::splat(self.0.with_element(&ty), element).into(),
            None => element,
        };
        arith::constant(rw, value)
    }

    pub fn int(&self, rw: &mut Rewriter, number: i64, element: &Type) -> Value {
        self.constant(rw, Attr::int(number, element))
    }
}

/// A conversion such as `arith.bitcast` that keeps the value's shape.
pub fn cast_elements(rw: &mut Rewriter, opcode: Opcode, value: Value, element: &Type) -> Value {
    let ty = rw.type_of(value).with_element(element);
    arith::cast(rw, opcode, value, &ty)
}
