//! What every SSA value holds now, in tables that a value indexes. Loops read scalars far more often than anything else,
//! so those have a table of their own.

use super::scalar::Scalar;
use super::value::RuntimeValue;
use crate::ir::{Module, Value};

fn slot(value: Value) -> usize {
    value.as_u32() as usize
}

pub struct Frame {
    scalars: Vec<Scalar>,
    /// Tensors and buffers. A value that has none is a scalar.
    shaped: Vec<Option<Box<RuntimeValue>>>,
}

impl Frame {
    pub fn new(module: &Module) -> Self {
        let values = module.values_created();
        Self { scalars: vec![Scalar::default(); values], shaped: vec![None; values] }
    }

    #[inline]
    pub fn scalar(&self, value: Value) -> &Scalar {
        &self.scalars[slot(value)]
    }

    #[inline]
    pub fn set_scalar(&mut self, value: Value, scalar: Scalar) {
        self.scalars[slot(value)] = scalar;
    }

    /// `None` for a scalar.
    #[inline]
    pub fn shaped(&self, value: Value) -> Option<&RuntimeValue> {
        self.shaped[slot(value)].as_deref()
    }

    #[inline]
    pub fn get(&self, value: Value) -> RuntimeValue {
        self.shaped[slot(value)]
            .as_deref()
            .cloned()
            .unwrap_or_else(|| RuntimeValue::Scalar(self.scalars[slot(value)].clone()))
    }

    /// Lets go of a tensor or buffer. A scalar stays.
    pub fn take(&mut self, value: Value) -> RuntimeValue {
        self.shaped[slot(value)].take().map_or_else(|| self.get(value), |content| *content)
    }

    pub fn set(&mut self, value: Value, content: RuntimeValue) {
        self.shaped[slot(value)] = match content {
            RuntimeValue::Scalar(scalar) => {
                self.scalars[slot(value)] = scalar;
                None
            }
            shaped => Some(Box::new(shaped)),
        };
    }
}
