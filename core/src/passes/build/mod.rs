//! Builders for the ops that several passes create, one file for each dialect.

pub mod arith;
pub mod linalg;
pub mod tensor;

use crate::ir::{DYNAMIC, Value};
use crate::rewrite::Rewriter;

/// A size, offset or stride: a number where it is known, and otherwise a value of type `index`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Extent {
    Static(i64),
    Dynamic(Value),
}

impl Extent {
    /// The value's number if it is a constant, and otherwise the value.
    pub fn of(rw: &Rewriter, value: Value) -> Self {
        let constant = rw.value(value).constant().and_then(|attr| attr.as_i64());
        constant.map_or(Self::Dynamic(value), Self::Static)
    }

    pub fn value(self, rw: &mut Rewriter) -> Value {
        match self {
            Self::Static(number) => arith::index(rw, number),
            Self::Dynamic(value) => value,
        }
    }

    /// The two lists in which an op keeps extents: all of them with `DYNAMIC` for each value, and the values.
    pub fn split(extents: &[Self]) -> (Vec<i64>, Vec<Value>) {
        let mut values = Vec::new();
        let number = |extent: &Self| match *extent {
            Self::Static(number) => number,
            Self::Dynamic(value) => {
                values.push(value);
                DYNAMIC
            }
        };
        (extents.iter().map(number).collect(), values)
    }
}
