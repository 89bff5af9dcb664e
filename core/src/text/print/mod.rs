//! The printer. Its output is `mlir-opt` 22's, byte for byte.

mod aliases;
mod attributes;
mod elements;
mod floats;
mod names;
mod operations;
mod output;
mod types;
mod writer;

pub use floats::float_text;
pub use operations::Printer;
pub use output::Output;
use writer::Writer;

use super::Grammar;
use crate::diagnostic::Lines;
use crate::ir::{Module, Op, Value};
use aliases::Aliases;

#[derive(Clone, Copy, Default)]
pub struct PrintOptions<'a> {
    pub generic: bool,
    /// No aliases and no trailer, so that each line stands alone.
    pub local_scope: bool,
    /// Print locations. An op without a written one is placed in this file and text.
    pub locations: Option<(&'a str, &'a Lines<'a>)>,
    /// Elements past this count become `dense_resource<__elided__>`.
    pub elide_elements_over: Option<u64>,
    /// Resources whose string is longer than this are left out.
    pub elide_resources_over: Option<u64>,
    /// Elements past this count are written in hex, in place of those past MLIR's default.
    pub hex_elements_over: Option<u64>,
    /// Long constants become a count between two `…`. That is for reading, and does not parse.
    pub fold_constants: bool,
    /// Only for [`output`], which sets it.
    pub defer_weights: bool,
}

/// The text of `op`, which must verify, ending in a newline.
pub fn print(module: &Module, op: Op, grammar: &Grammar, options: PrintOptions) -> String {
    print_mapped(module, op, grammar, options).0
}

/// What these values are called when the whole module is printed.
pub fn value_names(module: &Module, grammar: &Grammar, generic: bool, values: &[Value]) -> Vec<String> {
    let writer = Writer::new(PrintOptions { generic, ..PrintOptions::default() }, None);
    let mut printer = Printer::new(module, module.root, grammar, writer);
    values.iter().map(|&value| printer.aside(|p| p.value(value))).collect()
}

/// The text, and for each line the op that it is part of. An alias's line has none, and the list ends with the last op.
pub fn print_mapped(module: &Module, op: Op, grammar: &Grammar, options: PrintOptions) -> (String, Vec<Option<Op>>) {
    let (writer, owners) = write(module, op, grammar, options);
    (writer.out, owners)
}

/// As [`print`], for writing to a file.
pub fn output(module: &Module, op: Op, grammar: &Grammar, options: PrintOptions) -> Output {
    let (writer, _) = write(module, op, grammar, PrintOptions { defer_weights: true, ..options });
    let output = Output { text: writer.out, weights: writer.weights };
    if output.has_only_own_marks() { output } else { print(module, op, grammar, options).into() }
}

fn write<'m>(
    module: &'m Module,
    op: Op,
    grammar: &'m Grammar,
    options: PrintOptions<'m>,
) -> (Writer<'m>, Vec<Option<Op>>) {
    let print_with = |aliases| {
        let mut printer = Printer::new(module, op, grammar, Writer::new(options, aliases));
        printer.operation(module.op(op));
        printer.text("\n");
        (printer.owners.drain(..).map(Some).collect::<Vec<_>>(), printer.into_writer())
    };
    if options.local_scope {
        let (owners, writer) = print_with(None);
        return (writer, owners);
    }
    let (mut owners, mut writer) = print_with(Some(Aliases::default()));
    if writer.aliases.as_mut().is_some_and(Aliases::renumber) {
        (owners, writer) = print_with(writer.aliases);
    }
    let header = writer.aside(|w| w.alias_definitions(false));
    owners.splice(..0, header.lines().map(|_| None));
    writer.out.insert_str(0, &header);
    writer.alias_definitions(true).resource_trailer(module);
    (writer, owners)
}
