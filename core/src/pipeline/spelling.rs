//! Writes a flat list of passes as the text of a pipeline, in which neighbours share their nests.

use super::syntax::MODULE;

/// A pass as text has it, whether or not Stepdown has that pass.
#[derive(Clone)]
pub struct Written {
    pub name: String,
    /// As `name=value name=value`.
    pub options: String,
    /// The names of the ops to go down through from the top module.
    pub path: Vec<String>,
}

/// What follows a comma.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Spacing {
    Tight,
    Spaced,
    Lines,
}

/// `builtin.module(...)` on one line, as `mlir-opt` takes it.
pub(super) fn nested(steps: &[Written]) -> String {
    in_module(steps, Spacing::Tight)
}

/// The pipeline with one pass to a line, as `--dump-pass-pipeline` prints it.
pub(super) fn listing(steps: &[Written]) -> String {
    let count = entries(steps, 0, 1, Spacing::Lines).len();
    format!("Pass Manager with {count} passes:\n{}\n", in_module(steps, Spacing::Lines))
}

pub(super) fn in_module(steps: &[Written], spacing: Spacing) -> String {
    nest(MODULE, &entries(steps, 0, 1, spacing), 0, spacing)
}

/// The passes without `builtin.module(...)` around them.
pub(super) fn bare(steps: &[Written], spacing: Spacing) -> String {
    entries(steps, 0, 0, spacing).join(&format!(",{}", spacing.after_comma(0)))
}

impl Spacing {
    fn after_comma(self, indent: usize) -> String {
        if self == Self::Spaced { " ".into() } else { self.line_break(indent) }
    }

    fn line_break(self, indent: usize) -> String {
        if self == Self::Lines { format!("\n{}", "  ".repeat(indent)) } else { String::new() }
    }
}

/// The text of each pass and each nest that stands `depth` ops down.
fn entries(steps: &[Written], depth: usize, indent: usize, spacing: Spacing) -> Vec<String> {
    let groups = steps.chunk_by(|a, b| a.path.get(depth).is_some() && a.path.get(depth) == b.path.get(depth));
    let entry = |group: &[Written]| {
        let Written { name, options, path } = &group[0];
        match path.get(depth) {
            Some(anchor) => nest(anchor, &entries(group, depth + 1, indent + 1, spacing), indent, spacing),
            None if options.is_empty() => name.clone(),
            None => format!("{name}{{{options}}}"),
        }
    };
    groups.map(entry).collect()
}

fn nest(anchor: &str, entries: &[String], indent: usize, spacing: Spacing) -> String {
    let opening = if entries.is_empty() { String::new() } else { spacing.line_break(indent + 1) };
    let inner = entries.join(&format!(",{}", spacing.after_comma(indent + 1)));
    format!("{anchor}({opening}{inner}{})", spacing.line_break(indent))
}
