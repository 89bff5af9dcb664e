//! From what people save and paste to a module's text and a command: bytes, logs and bug reports.
//!
//! Nothing here parses IR, since the page's main thread links this floor and no compiler code. What must look into
//! MLIR's text does so through the one [`lexer`].

pub mod bytes;
pub mod lexer;
pub mod log;
pub mod report;
