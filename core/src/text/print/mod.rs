//! The printer. Its output is `mlir-opt` 22's, byte for byte.

mod aliases;
mod attributes;
mod elements;
mod floats;
mod names;
mod operations;
mod options;
mod output;
mod types;
mod writer;

pub use elements::MOST_UNFOLDED;
pub use floats::float_text;
pub use operations::Printer;
pub use options::PrintOptions;
pub use output::Output;
use writer::Writer;

use super::Grammar;
use crate::ir::{Module, Op, Value};
use aliases::Aliases;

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

/// One op without regions as a line that stands alone, with the names that `name` gives its operands and its one result.
pub fn print_named(
    module: &Module,
    op: Op,
    grammar: &Grammar,
    name: &dyn Fn(Value) -> Option<String>,
) -> Option<String> {
    let mut printer = Printer::new(module, op, grammar, Writer::new(PrintOptions::default(), None));
    for value in module.op(op).operands().chain(module.op(op).results()) {
        printer.rename(value.id, &name(value.id)?);
    }
    printer.operation(module.op(op));
    Some(printer.into_writer().out)
}

/// The text, and for each line the op that it is part of. An alias's line has none, and the list ends with the last op.
pub fn print_mapped(module: &Module, op: Op, grammar: &Grammar, options: PrintOptions) -> (String, Vec<Option<Op>>) {
    let (writer, alias_lines, owners) = write(module, op, grammar, options, 0);
    (writer.out, std::iter::repeat_n(None, alias_lines).chain(owners.into_iter().map(Some)).collect())
}

/// As [`print`], for writing to a file.
pub fn output(module: &Module, op: Op, grammar: &Grammar, options: PrintOptions) -> Output {
    // In a process, memory that is never touched costs nothing, and a text that outgrows its room is copied.
    const BYTES_PER_OP: usize = 128;
    const MOST_BYTES: usize = 1 << 27;
    let room = if op == module.root { BYTES_PER_OP.saturating_mul(module.ops_created()).min(MOST_BYTES) } else { 0 };
    let (writer, ..) = write(module, op, grammar, PrintOptions { defer_weights: true, ..options }, room);
    let output = Output { text: writer.out, weights: writer.weights };
    if output.has_only_own_marks() { output } else { print(module, op, grammar, options).into() }
}

/// Gives the text, how many lines of aliases open it, and the op of each later line. `room` is the bytes to reserve.
fn write<'m>(
    module: &'m Module,
    op: Op,
    grammar: &'m Grammar,
    options: PrintOptions<'m>,
    room: usize,
) -> (Writer<'m>, usize, Vec<Op>) {
    let print_with = |aliases| {
        let mut writer = Writer::new(options, aliases);
        writer.out.reserve(room);
        let mut printer = Printer::new(module, op, grammar, writer);
        printer.operation(module.op(op));
        printer.text("\n");
        (std::mem::take(&mut printer.owners), printer.into_writer())
    };
    if options.local_scope {
        let (owners, writer) = print_with(None);
        return (writer, 0, owners);
    }
    let (mut owners, mut writer) = print_with(Some(Aliases::default()));
    if writer.aliases.as_mut().is_some_and(Aliases::renumber) {
        (owners, writer) = print_with(writer.aliases);
    }
    let header = writer.aside(|w| w.alias_definitions(false));
    writer.out.insert_str(0, &header);
    writer.alias_definitions(true).resource_trailer(module);
    (writer, header.lines().count(), owners)
}
