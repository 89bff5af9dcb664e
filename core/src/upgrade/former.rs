//! The ops that MLIR 22 no longer has. They have no rows, so they are told by their names.

use crate::dialects::{arith, bufferization, func, tosa};
use crate::ir::Opcode;

pub const BARE_FUNC: Opcode = Opcode::named("builtin.func");
pub const RELU_N: Opcode = Opcode::named("tosa.reluN");
pub const DIV: Opcode = Opcode::named("tosa.div");
pub const INT_DIV: Opcode = Opcode::named("tosa.int_div");
pub const REDUCE_PROD: Opcode = Opcode::named("tosa.reduce_prod");
pub const VARIABLE_DOT_READ: Opcode = Opcode::named("tosa.variable.read");
pub const VARIABLE_DOT_WRITE: Opcode = Opcode::named("tosa.variable.write");
pub const FULLY_CONNECTED: Opcode = Opcode::named("tosa.fully_connected");
pub const MAXF: Opcode = Opcode::named("arith.maxf");
pub const MINF: Opcode = Opcode::named("arith.minf");
pub const TO_MEMREF: Opcode = Opcode::named("bufferization.to_memref");

/// Each former op, and the present one that takes its place and shares its syntax.
const SUCCESSORS: &[(Opcode, Opcode)] = &[
    (BARE_FUNC, func::FUNC),
    (RELU_N, tosa::CLAMP),
    (DIV, tosa::INTDIV),
    (INT_DIV, tosa::INTDIV),
    (REDUCE_PROD, tosa::REDUCE_PRODUCT),
    (VARIABLE_DOT_READ, tosa::VARIABLE_READ),
    (VARIABLE_DOT_WRITE, tosa::VARIABLE_WRITE),
    (FULLY_CONNECTED, tosa::CONV2D),
    (MAXF, arith::MAXIMUMF),
    (MINF, arith::MINIMUMF),
    (TO_MEMREF, bufferization::TO_BUFFER),
];

pub fn read_as(former: &str) -> Option<Opcode> {
    SUCCESSORS.iter().find(|(known, _)| known.name() == former).map(|(_, successor)| *successor)
}

pub fn had_op(name: &str) -> bool {
    read_as(name).is_some()
}
