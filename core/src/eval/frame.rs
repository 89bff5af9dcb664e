//! What every SSA value holds now, in tables that a value indexes. Loops read scalars far more often than anything else,
//! so those have a table of their own.

use super::scalar::Scalar;
use super::value::RuntimeValue;
use crate::ir::{Module, Value};
use std::cell::Cell;

thread_local! {
    /// The blank tables of the last run. They are as large as the module, of which Check runs each function in turn.
    static SPARE: Cell<Frame> = Cell::default();
}

fn slot(value: Value) -> usize {
    value.as_u32() as usize
}

#[derive(Default)]
pub struct Frame {
    scalars: Vec<Scalar>,
    /// Tensors and buffers. A value that has none is a scalar.
    shaped: Vec<Option<Box<RuntimeValue>>>,
}

impl Frame {
    pub fn new(module: &Module) -> Self {
        let mut frame = SPARE.take();
        let values = module.values_created().max(frame.scalars.len());
        frame.scalars.resize(values, Scalar::default());
        frame.shaped.resize(values, None);
        frame
    }

    /// Leaves the tables to the next run. Every call must have returned, which makes them blank again.
    pub fn recycle(self) {
        SPARE.set(self);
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
