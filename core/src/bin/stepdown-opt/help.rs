//! `--help` and `--version`.

use stepdown_core::engine::reference;

const INTRODUCTION: &str = "\
Runs passes on an MLIR module, and prints what mlir-opt 22 prints.

Usage: stepdown-opt [FILE|-] [FLAG|PASS]...

Flags take one dash or two. A pass's options follow '=', with spaces between:
  stepdown-opt model.mlir --tosa-to-arith='include-apply-rescale=true use-32-bit=true'
The exit code is 0, or 1 after an error.
";

pub fn version() -> String {
    format!("stepdown-opt {} (follows mlir-opt 22)\n", env!("CARGO_PKG_VERSION"))
}

pub fn help() -> String {
    format!("{INTRODUCTION}\n{}", reference::flags_and_passes())
}
