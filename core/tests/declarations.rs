//! What the compiler cannot check of the passes and drivers: they name ops by constants, and list their steps.

use std::path::{Path, PathBuf};

const DIALECTS: &[&str] = &[
    "affine",
    "arith",
    "bufferization",
    "builtin",
    "cf",
    "func",
    "index",
    "linalg",
    "llvm",
    "math",
    "memref",
    "ml_program",
    "scf",
    "tensor",
    "tosa",
    "vector",
];

/// Attributes, whose names have a dialect's prefix too.
const ATTRIBUTES: &[&str] = &[
    "bufferization.access",
    "bufferization.buffer_layout",
    "bufferization.manual_deallocation",
    "bufferization.writable",
    "func.varargs",
    "llvm.bareptr",
    "llvm.byref",
    "llvm.byval",
    "llvm.emit_c_interface",
    "llvm.linkage",
    "llvm.readnone",
    "tosa.target_env",
];

/// Whether a string is a dialect's name, an op's name, or the start of one.
fn names_ops(literal: &str) -> bool {
    let (dialect, rest) = literal.split_once('.').unwrap_or((literal, ""));
    let is_name = rest.chars().all(|c| c.is_ascii_alphanumeric() || "_.{}".contains(c));
    DIALECTS.contains(&dialect) && is_name && !ATTRIBUTES.contains(&literal)
}

/// Each file of the passes and the drivers, with its text up to its tests.
fn sources() -> std::io::Result<Vec<(PathBuf, String)>> {
    let mut pending =
        Vec::from(["src/passes", "src/rewrite"].map(|floor| Path::new(env!("CARGO_MANIFEST_DIR")).join(floor)));
    let mut sources = Vec::new();
    while let Some(path) = pending.pop() {
        if path.is_dir() {
            for entry in path.read_dir()? {
                pending.push(entry?.path());
            }
        } else if !path.ends_with("tests.rs") {
            let text = std::fs::read_to_string(&path)?;
            sources.push((path, text.split("mod tests {").take(1).collect()));
        }
    }
    Ok(sources)
}

#[test]
fn no_pass_or_driver_spells_the_name_of_an_op_or_a_dialect() -> std::io::Result<()> {
    assert!(["tosa.add", "tosa.", "linalg", "arith.{name}"].into_iter().all(names_ops));
    for (path, text) in sources()? {
        for line in text.lines() {
            let has_name = line.split('"').skip(1).step_by(2).any(names_ops) || line.contains("Opcode::named");
            assert!(!has_name, "{}: {line}", path.display());
        }
    }
    Ok(())
}

#[test]
fn the_reference_lists_every_step() -> std::io::Result<()> {
    let reference = std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs/reference/passes.md"))?;
    let sources = sources()?;
    let declarations = sources.iter().flat_map(|(_, text)| text.split("Rule::step(").skip(1));
    let steps: Vec<_> = declarations.filter_map(|rest| rest.split('"').nth(1)).collect();
    assert!(steps.contains(&"fold"));
    for step in steps {
        assert!(reference.contains(&format!("| `{step}` |")), "no pass lists {step} among its rules");
    }
    Ok(())
}
