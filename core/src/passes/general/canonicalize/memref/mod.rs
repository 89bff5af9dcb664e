//! The canonical forms of the memref and bufferization dialects, as far as bufferized TOSA reaches them.

pub mod boundary;
pub mod memory;
pub mod ownership;
pub mod reinterpret;
pub mod views;
