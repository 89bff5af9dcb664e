//! Has MLIR's tools write bytecode, and reads it back.

use std::io::{Seek, Write};
use std::process::Command;
use stepdown_core::engine::bytes::text_of;

pub const MLIR_22: &str = "mlir-opt-22";
pub const BYTECODE: &str = "--emit-bytecode";

/// Every builtin attribute, type and location, the quantized types, and an op of an unknown dialect.
pub const SAMPLER: &str = include_str!("sampler.mlir");

/// What the tool prints, whether or not it takes every part of the source.
pub fn written(tool: &str, flags: &[&str], source: &str) -> std::io::Result<Vec<u8>> {
    let mut input = tempfile::tempfile()?;
    input.write_all(source.as_bytes())?;
    input.rewind()?;
    Ok(Command::new(tool).arg("--allow-unregistered-dialect").args(flags).stdin(input).output()?.stdout)
}

pub fn opened(bytecode: &[u8]) -> Result<String, String> {
    text_of("a.mlirbc", bytecode.to_vec()).map_err(|refusal| refusal.message().to_owned())
}

/// The module as Stepdown prints it, if it is valid.
pub fn printed(source: &str) -> Option<String> {
    stepdown_core::run(source, "", &Default::default()).output().map(str::to_owned)
}
