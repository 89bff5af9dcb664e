//! The printer. Its output is `mlir-opt` 22's, byte for byte.

mod aliases;
mod attributes;
mod elements;
mod floats;
mod names;
mod operations;
mod types;
mod writer;

pub use floats::float_text;
pub use operations::Printer;
use writer::Writer;

use super::Grammar;
use crate::diagnostic::Lines;
use crate::ir::{Module, Op};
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
    /// Long constants become a count between two `…`. That is for reading, and does not parse.
    pub fold_constants: bool,
}

/// The text of `op`, which must verify, ending in a newline.
pub fn print(module: &Module, op: Op, grammar: &Grammar, options: PrintOptions) -> String {
    print_mapped(module, op, grammar, options).0
}

/// The text, and each op in it with the line, counted from 0, on which it starts.
pub fn print_mapped(module: &Module, op: Op, grammar: &Grammar, options: PrintOptions) -> (String, Vec<(usize, Op)>) {
    let print_with = |aliases| {
        let mut printer = Printer::new(module, op, grammar, Writer::new(options, aliases));
        printer.operation(module.op(op));
        printer.text("\n");
        (std::mem::take(&mut printer.op_lines), printer.into_writer())
    };
    if options.local_scope {
        let (op_lines, writer) = print_with(None);
        return (writer.out, op_lines);
    }
    let (mut op_lines, mut writer) = print_with(Some(Aliases::default()));
    if writer.aliases.as_mut().is_some_and(Aliases::renumber) {
        (op_lines, writer) = print_with(writer.aliases);
    }
    let header = writer.aside(|w| w.alias_definitions(false));
    let header_lines = header.lines().count();
    op_lines.iter_mut().for_each(|(line, _)| *line += header_lines);
    writer.out.insert_str(0, &header);
    writer.alias_definitions(true).resource_trailer(module);
    (writer.out, op_lines)
}
