//! What every SSA value holds now, in tables that a value indexes. Loops read scalars far more often than anything else,
//! so those have a table of their own.

use super::held::Held;
use super::word::Word;
use crate::ir::{Module, Value};

/// A value's index in the tables.
pub type Slot = usize;

pub fn slot(value: Value) -> Slot {
    value.as_u32() as usize
}

pub struct Frame {
    pub words: Vec<Word>,
    /// Tensors and buffers. A value that has none is a scalar.
    pub shaped: Vec<Option<Box<Held>>>,
}

impl Frame {
    pub fn new(module: &Module) -> Self {
        let values = module.values_created();
        Self { words: vec![Word::default(); values], shaped: vec![None; values] }
    }

    pub fn get(&self, value: Value) -> Held {
        self.shaped[slot(value)].as_deref().cloned().unwrap_or_else(|| Held::Scalar(self.words[slot(value)].clone()))
    }

    /// Lets go of a tensor or buffer. A scalar stays.
    pub fn take(&mut self, value: Value) -> Held {
        self.shaped[slot(value)].take().map_or_else(|| self.get(value), |held| *held)
    }

    pub fn set(&mut self, value: Value, held: Held) {
        self.shaped[slot(value)] = match held {
            Held::Scalar(word) => {
                self.words[slot(value)] = word;
                None
            }
            shaped => Some(Box::new(shaped)),
        };
    }
}
