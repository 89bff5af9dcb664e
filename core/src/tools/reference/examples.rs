//! The page's reference of TOSA ops: each op's row, joined with its example from static/examples/ops.mlir.

use crate::import::module::read_valid;
use crate::passes;
use crate::pipeline::Settings;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OpReference {
    pub name: String,
    pub meaning: String,
    /// What frameworks call it, and their ops that are made with it.
    pub other_names: Vec<String>,
    /// The pass that gets rid of the example's op, as a pipeline spells it.
    pub lowered_by: Option<String>,
    pub source: String,
    pub pipeline: String,
}

/// Each part of `examples` has an `// OP:` line, perhaps an `// ALSO:` line with other names, a `// PIPELINE:` line, and a
/// module that uses the op.
pub fn op_reference(examples: &str) -> Vec<OpReference> {
    examples.split("// -----").filter_map(entry).collect()
}

fn entry(part: &str) -> Option<OpReference> {
    let (name, rest) = part.trim_start().strip_prefix("// OP:")?.split_once("// PIPELINE:")?;
    let (name, other_names) = name.split_once("// ALSO:").unwrap_or((name, ""));
    let (pipeline, source) = rest.split_once('\n')?;
    let module = read_valid(source, 0..source.len(), &Settings::default()).0.ok()?;
    let op = module.preorder(module.root).into_iter().map(|op| module.op(op)).find(|op| op.name() == name.trim())?;
    Some(OpReference {
        name: op.name().to_owned(),
        meaning: op.kind().spec()?.doc.to_owned(),
        other_names: other_names.split_whitespace().map(str::to_owned).collect(),
        lowered_by: passes::remover(op).map(str::to_owned),
        source: format!("{}\n", source.trim_end()),
        pipeline: pipeline.trim().to_owned(),
    })
}
