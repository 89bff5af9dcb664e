//! Reads a `.tosa` file, the flatbuffer in which Arm's tools exchange TOSA 1.0 and the draft of 1.1, into MLIR's text.
//!
//! The module is the one that `tosa-translate --deserialize` gives, in MLIR 22's form. Only a file that gives no module
//! is refused here. An invalid module is written in the generic form, so that its errors come at their lines.

mod graph;
mod operators;
mod schema;
mod table;
mod tensors;

use crate::diagnostic::{Lines, Result, ensure, reason, refuse};
use crate::dialects::{self, GRAMMAR};
use crate::ir::{Location, Module, PROPERTIES};
use crate::text::{self, PrintOptions};
use schema::{CompatibilityFeature, SerializationCompatibility, TosaGraph, Version};
use table::{File, Table};

pub fn text_of(name: &str, bytes: Vec<u8>) -> Result<String> {
    let module = read(&File::new(&bytes)).map_err(|reason| reason.after(&format!("{name} cannot be read: ")))?;
    // Or the weights would be held three times over.
    drop(bytes);
    Ok(printed(name, &module))
}

fn read<'f>(file: &'f File<'f>) -> Result<Module> {
    let root = file.root()?;
    let version = version(root)?;
    check_features(root)?;
    graph::module_of(root, &version)
}

/// As in `1.1.0d`, where the `d` marks a draft.
fn version(root: Table) -> Result<String> {
    let Some(table) = root.table(TosaGraph::VERSION)? else { refuse!("it is damaged: it states no version of TOSA") };
    // The earliest schemas had their own version as the default, which a file leaves out.
    let number = |slot| table.stated::<i32>(slot);
    let (major, minor) = (number(Version::MAJOR)?.unwrap_or(0), number(Version::MINOR)?);
    let patch = number(Version::PATCH)?.unwrap_or(0);
    let draft = if table.stated(Version::DRAFT)? == Some(false) { "" } else { "d" };
    let version = minor.map_or("0.x".to_owned(), |minor| format!("{major}.{minor}.{patch}{draft}"));
    let refusal = reason!("it is of TOSA {version}, and Stepdown reads the .tosa files of 1.0 and 1.1");
    match (major, minor) {
        (1, Some(0 | 1)) => Ok(version),
        (0, _) => Err(refusal.help("export the model again with newer tools, or as MLIR's text, which is upgraded")),
        _ => Err(refusal),
    }
}

/// A writer lists the features without which its file would be misread.
fn check_features(root: Table) -> Result {
    let Some(compatibility) = root.table(TosaGraph::COMPATIBILITY)? else { return Ok(()) };
    let needed: u64 = compatibility.scalar(SerializationCompatibility::FEATURES)?;
    let unknown = CompatibilityFeature::CASES.iter().fold(needed, |left, (bit, _)| left & !(1 << bit));
    ensure!(unknown == 0, "it needs feature {} of the format, which is newer than Stepdown", unknown.trailing_zeros());
    Ok(())
}

fn printed(name: &str, module: &Module) -> String {
    let ops = module.preorder(module.root);
    let ops = || ops.iter().map(|&op| module.op(op));
    let has_locations = ops().any(|op| op.loc().written.as_deref() != Some(&Location::Unknown));
    let generic = ops().any(|op| op.attr(PROPERTIES).is_some()) || dialects::verify(module).is_err();
    let lines = Lines::new("");
    let options = PrintOptions { generic, locations: has_locations.then_some((name, &lines)), ..Default::default() };
    text::print(module, module.root, &GRAMMAR, options)
}
