//! `--help` and `--version`.

use stepdown_core::internal::{FLAGS, NAMED_PIPELINE, PASSES};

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
    let mut text = format!("{INTRODUCTION}\nFlags:\n");
    for flag in FLAGS {
        text += &format!("  {}\n      {}\n", flag.usage(), flag.doc);
    }
    text += "\nPasses:\n";
    for pass in PASSES {
        text += &format!("  --{}\n      {}\n", pass.name, pass.doc);
        for option in pass.options {
            text += &format!("      {}={}\n          {}\n", option.name, option.default, option.doc);
        }
    }
    text + &format!(
        "  --{NAMED_PIPELINE}\n      The passes that MLIR runs under that name; --dump-pass-pipeline lists them.\n"
    )
}
