//! MLIR's text format, read and written. The ops' syntax is handed in as a [`Grammar`]: no dialect is known here.

mod grammar;
mod parse;
mod print;
mod template;

pub use grammar::{DialectSyntax, Form, Grammar, Namer, Syntax};
pub use parse::{
    Argument, Operand, OtherVersions, ParseOptions, Parsed, Parser, Patchwork, Piece, Spellings, parse, parse_location,
    parse_sparse, parse_type,
};
pub use print::{
    MOST_UNFOLDED, Output, PrintOptions, Printer, float_text, output, print, print_mapped, print_named, value_names,
};
