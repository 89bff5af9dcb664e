//! A pipeline as a flat list of names, to rearrange and to write out again.

use super::schedule::{FUNCTION, MODULE};
use crate::passes::{Pass, Scope};

#[derive(Clone)]
pub struct Step {
    pub name: String,
    /// As `name=value name=value`.
    pub options: String,
    /// The names of the ops to go down through from the top module.
    pub path: Vec<&'static str>,
}

impl Step {
    /// A pass with its default options, nested as near to `neighbour` as its scope allows.
    pub fn beside(pass: &Pass, neighbour: &Step) -> Self {
        let module = neighbour.path.strip_suffix(&[FUNCTION]).unwrap_or(&neighbour.path);
        let path = match pass.scope {
            Scope::Any => neighbour.path.clone(),
            Scope::Module => module.to_vec(),
            Scope::Function | Scope::FunctionLike => [module, &[FUNCTION]].concat(),
        };
        Self { name: pass.name.to_owned(), options: String::new(), path }
    }
}

/// `builtin.module(...)` on one line, as `mlir-opt` takes it.
pub fn spell(steps: &[Step]) -> String {
    nest(steps, MODULE, 0, false).1
}

/// The pipeline with one pass to a line, as `--dump-pass-pipeline` prints it.
pub(super) fn listing(steps: &[Step]) -> String {
    let (count, text) = nest(steps, MODULE, 0, true);
    format!("Pass Manager with {count} passes:\n{text}\n")
}

/// How many entries `anchor(...)` has, and its text.
fn nest(steps: &[Step], anchor: &str, depth: usize, on_lines: bool) -> (usize, String) {
    let new_line = |depth| if on_lines { format!("\n{}", "  ".repeat(depth)) } else { String::new() };
    let groups = steps.chunk_by(|a, b| a.path.get(depth).is_some() && a.path.get(depth) == b.path.get(depth));
    let entry = |group: &[Step]| {
        let Step { name, options, path } = &group[0];
        new_line(depth + 1)
            + &match path.get(depth) {
                Some(inner) => nest(group, inner, depth + 1, on_lines).1,
                None if options.is_empty() => name.clone(),
                None => format!("{name}{{{options}}}"),
            }
    };
    let entries: Vec<_> = groups.map(entry).collect();
    (entries.len(), format!("{anchor}({}{})", entries.join(","), new_line(depth)))
}
