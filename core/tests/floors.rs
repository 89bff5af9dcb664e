//! Each top-level module of the core uses only those on lower floors.

use std::path::Path;

/// From the ground up.
const FLOORS: &[&str] = &[
    "limits",
    "diagnostic",
    "known_faults",
    "numeric",
    "ir",
    "text",
    "dialects",
    "eval",
    "inputs",
    "rewrite",
    "upgrade",
    "passes",
    "pipeline",
    "import",
    "assist",
    "reference",
    "session",
];

fn text_under(path: &Path) -> std::io::Result<String> {
    match path.read_dir() {
        Ok(entries) => entries.map(|entry| text_under(&entry?.path())).collect(),
        Err(_) => std::fs::read_to_string(path.with_extension("rs")),
    }
}

#[test]
fn no_floor_uses_one_above_it() -> std::io::Result<()> {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    for (height, floor) in FLOORS.iter().enumerate() {
        let text = text_under(&source.join(floor))?;
        assert!(!text.contains("crate::{"), "{floor} hides its imports in a group");
        for above in &FLOORS[height + 1..] {
            assert!(!text.contains(&format!("crate::{above}")), "{floor} uses {above}");
        }
    }
    let lib = std::fs::read_to_string(source.join("lib.rs"))?;
    for module in lib.lines().filter_map(|line| line.strip_prefix("mod ")?.strip_suffix(';')) {
        assert!(FLOORS.contains(&module), "{module} is on no floor");
    }
    Ok(())
}

#[test]
fn arithmetic_and_the_interpreter_never_see_the_known_faults() -> std::io::Result<()> {
    for floor in ["src/numeric", "src/eval"] {
        assert!(!text_under(&Path::new(env!("CARGO_MANIFEST_DIR")).join(floor))?.contains("known_faults"), "{floor}");
    }
    Ok(())
}
