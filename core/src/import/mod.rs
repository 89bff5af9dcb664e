//! From what people save, paste and share to a module and a pipeline: bytes, text, logs, bug reports and links.
//!
//! Only [`module`], [`expectations`] and the readers of binary files deal in IR. The page's main thread links the rest,
//! and must link no compiler code. What looks into MLIR's text without parsing it does so through the one [`lexer`].

mod bytecode;
pub mod bytes;
pub mod dumps;
pub mod expectations;
mod flatbuffer;
mod foreign;
pub mod lexer;
pub mod link;
pub mod log;
pub mod module;
mod relocations;
pub mod report;
pub mod source;
pub mod trivia;
