//! What is known of a value without the program's elements.

use super::number::Number;
use crate::ir::Op;
use std::rc::Rc;

#[derive(Clone, Default, PartialEq)]
pub enum Known {
    #[default]
    Nothing,
    /// An integer, a tensor of just one, or a pointer that is only a number, as null is.
    Number(Number),
    /// A tensor, a memref or an address. The sizes are there only if its type leaves some open.
    Held(Memory, Rc<[Option<Number>]>),
    /// The members of a struct, each with the `llvm.insertvalue` that says where it is.
    Members(Rc<[(Op, Known)]>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Memory {
    Unknown,
    /// That of an argument, a global or the stack, which is not counted.
    Other,
    /// A buffer of the ledger, and the op that last moved the address within it.
    Heap(usize, Option<Op>),
}

impl From<Option<Number>> for Known {
    fn from(number: Option<Number>) -> Self {
        number.map_or(Self::Nothing, Self::Number)
    }
}

impl From<Memory> for Known {
    fn from(memory: Memory) -> Self {
        Self::Held(memory, Rc::default())
    }
}

impl Known {
    pub fn number(&self) -> Option<&Number> {
        if let Self::Number(number) = self { Some(number) } else { None }
    }

    pub fn memory(&self) -> Memory {
        if let Self::Held(memory, _) = self { *memory } else { Memory::Unknown }
    }
}

impl Memory {
    /// Whether two addresses are equal, if that is known.
    pub fn is(self, other: Self) -> Option<bool> {
        match (self, other) {
            (Self::Heap(ours, _), Self::Heap(theirs, _)) if ours == theirs => (self == other).then_some(true),
            (Self::Unknown, _) | (_, Self::Unknown) | (Self::Other, Self::Other) => None,
            _ => Some(false),
        }
    }
}
