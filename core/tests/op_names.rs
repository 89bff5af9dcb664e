//! Passes and drivers name an op by its row's constant, which the compiler checks, and never by a string.

use std::path::Path;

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
const ATTRIBUTES: &[&str] =
    &["bufferization.access", "bufferization.buffer_layout", "bufferization.writable", "tosa.target_env"];

/// Whether a string is a dialect's name, an op's name, or the start of one.
fn names_ops(literal: &str) -> bool {
    let (dialect, rest) = literal.split_once('.').unwrap_or((literal, ""));
    let is_name = rest.chars().all(|c| c.is_ascii_alphanumeric() || "_.{}".contains(c));
    DIALECTS.contains(&dialect) && is_name && !ATTRIBUTES.contains(&literal)
}

fn find_names(path: &Path, found: &mut Vec<String>) -> std::io::Result<()> {
    if path.is_dir() {
        return path.read_dir()?.try_for_each(|entry| find_names(&entry?.path(), found));
    }
    let text = std::fs::read_to_string(path)?;
    for (line, number) in text.lines().take_while(|line| *line != "#[cfg(test)]").zip(1..) {
        if line.split('"').skip(1).step_by(2).any(names_ops) || line.contains("Opcode::named") {
            found.push(format!("{}:{number}", path.display()));
        }
    }
    Ok(())
}

#[test]
fn no_pass_or_driver_spells_the_name_of_an_op_or_a_dialect() -> std::io::Result<()> {
    assert!(["tosa.add", "tosa.", "linalg", "arith.{name}"].into_iter().all(names_ops));
    let mut found = Vec::new();
    for floor in ["src/passes", "src/rewrite"] {
        find_names(&Path::new(env!("CARGO_MANIFEST_DIR")).join(floor), &mut found)?;
    }
    assert_eq!(found, Vec::<String>::new());
    Ok(())
}
