//! How the row of a structured linalg op says what its loops, indexing maps and body are.
//!
//! This is only the data. `linalg::Structured` reads it, and is what passes use.

use crate::ir::Opcode;

#[derive(Clone, Copy, PartialEq)]
pub enum LoopNest {
    /// Its attributes spell the loops and the maps out.
    Generic,
    /// One parallel loop for each axis, and every operand is read at the same position.
    Map,
    /// One loop for each axis of the inputs, of which its `dimensions` are reductions.
    Reduce,
    /// One parallel loop for each axis of the init, which reads the input by its `permutation`.
    Transpose,
    /// One parallel loop for each axis of the init, of which the input lacks its `dimensions`.
    Broadcast,
    /// The loops, the maps and the body all follow from the op's name.
    Named(NamedNest),
}

#[derive(Clone, Copy, PartialEq)]
pub struct NamedNest {
    /// One letter for each loop, outermost first: the parallel ones, and the reductions.
    pub loops: [&'static str; 2],
    /// For each operand, the loop that indexes each axis. `Z`, `Y` and `X` are axes that a window slides along: the
    /// n-th is its own loop times the n-th stride, plus the loop `d`, `h` or `w` times the n-th dilation.
    pub operands: &'static [&'static str],
    pub body: Body,
}

/// The loops of an op that takes any rank, and runs over every axis of its output.
pub const ANY_RANK: [&str; 2] = ["", ""];

/// What becomes of an element of the output. Those from `Converted` on convert the inputs to its type.
#[derive(Clone, Copy, PartialEq)]
pub enum Body {
    Input,
    /// The second or the third input, as the first says.
    Selected,
    /// This op of the one input, a float.
    Unary(Opcode),
    Reciprocal,
    Square,
    Binary(Operation),
    Converted,
    /// Gains the product of the first two inputs, each less its zero point if there are two more.
    Product,
    Sum,
    Max,
    UnsignedMax,
}

/// What is done with two numbers of one type, which decides the op that does it.
#[derive(Clone, Copy, PartialEq)]
pub enum Operation {
    Add,
    Subtract,
    Multiply,
    Divide,
    Max,
    UnsignedMax,
    Min,
    Power,
}
