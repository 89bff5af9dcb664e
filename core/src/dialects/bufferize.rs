//! How a row says what `one-shot-bufferize` makes of its op.
//!
//! The pass matches on this without a default, both to learn what the op reads, writes and shares, and to rewrite it.
//! So an op of a kind that is here needs no change to the pass, and a new kind does not build until each is answered.

use crate::ir::Opcode;

#[derive(Clone, Copy, PartialEq)]
pub enum Bufferize {
    /// The pass refuses the op if it has tensors, as it does one that declares nothing.
    Never,
    /// Becomes a new buffer whose elements are undefined.
    Empty,
    /// Becomes a new buffer, which holds its `copy` if it has one.
    Allocate,
    /// Copies its source into its destination, which must not move to another buffer.
    Materialize,
    /// Reads no element, and becomes this op on the buffer.
    Measure(Opcode),
    /// Reads one element.
    Load,
    /// Writes one element of its destination.
    Store,
    /// Becomes this op on the buffer, which is the same kind of [`crate::ir::View`].
    View(Opcode),
    /// Copies its source into a window of its destination.
    InsertSlice,
    Concat,
    Pad,
    /// Fills a new buffer with its operands.
    FromElements,
    /// Fills a new buffer by its region, or else with its first operand.
    Generate,
    /// Becomes a global buffer that may only be read.
    Constant,
    Global,
    GlobalLoad,
    GlobalStore,
    /// Chooses one of two buffers by a scalar condition.
    Select,
    /// A structured op, which writes to its inits.
    LoopNest,
    Function,
    Call,
    Return,
    Branch,
    /// Gives the buffers that one of its regions yields.
    Conditional,
    /// Carries buffers round a body that runs from its first operand up to its second.
    For,
    /// Carries buffers round a test and a body.
    While,
    /// Hands buffers to the conditional or loop around it.
    Yield,
    /// Stays, as the way from a buffer to a tensor.
    ToTensor,
    /// Stays, as the way from a tensor to a buffer.
    ToBuffer,
}
