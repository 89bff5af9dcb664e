//! The output, and what types and attributes need to be written to it.

use super::aliases::Aliases;
use super::options::PrintOptions;
use crate::ir::{AffineExpr, AffineMap, Attr, Dense, Type};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use std::fmt::{self, Display, Write};
use std::rc::Rc;

pub struct Writer<'a> {
    pub(super) out: String,
    pub(super) options: PrintOptions<'a>,
    /// `None` where everything is written in place.
    pub(super) aliases: Option<Aliases>,
    pub(super) resources: IndexSet<Rc<str>, FxBuildHasher>,
    /// What the marks in `out` stand for.
    pub(super) weights: Vec<Rc<Vec<u8>>>,
    /// What to write for the dimensions and for the symbols of an affine expression, while it is one of values.
    pub(super) input_names: [Vec<String>; 2],
}

fn is_bare_name(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && name.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '_' | '$' | '.'))
}

impl<'a> Writer<'a> {
    pub(super) fn new(options: PrintOptions<'a>, aliases: Option<Aliases>) -> Self {
        Self {
            out: String::new(),
            options,
            aliases,
            resources: IndexSet::default(),
            weights: Vec::new(),
            input_names: Default::default(),
        }
    }

    pub fn text(&mut self, text: &str) -> &mut Self {
        self.out.push_str(text);
        self
    }

    pub fn display(&mut self, value: impl Display) -> &mut Self {
        // Writing to a string cannot fail.
        _ = write!(self.out, "{value}");
        self
    }

    /// As [`Self::display`], but quicker, for the numbers that fill most lines.
    pub(super) fn number(&mut self, number: impl itoa::Integer) -> &mut Self {
        self.text(itoa::Buffer::new().format(number))
    }

    /// Each item, with `, ` between.
    pub fn each<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        mut write: impl FnMut(&mut Self, T) -> &mut Self,
    ) -> &mut Self {
        for (index, item) in items.into_iter().enumerate() {
            write(if index == 0 { self } else { self.text(", ") }, item);
        }
        self
    }

    pub fn string(&mut self, bytes: &[u8]) -> &mut Self {
        self.out.push('"');
        for &byte in bytes {
            match byte {
                b'\\' => self.out.push_str("\\\\"),
                b' '..=b'~' if byte != b'"' => self.out.push(byte.into()),
                _ => _ = self.display(format_args!("\\{byte:02X}")),
            }
        }
        self.text("\"")
    }

    /// A name, quoted if it has to be.
    pub fn name(&mut self, name: &str) -> &mut Self {
        if is_bare_name(name) { self.text(name) } else { self.string(name.as_bytes()) }
    }

    /// What `write` writes, kept out of the output.
    pub(super) fn aside(&mut self, write: impl FnOnce(&mut Self) -> &mut Self) -> String {
        let start = self.out.len();
        write(self).out.split_off(start)
    }
}

/// Messages show types and attributes as the IR does, with long constants folded.
fn show(f: &mut fmt::Formatter, fold_constants: bool, write: impl FnOnce(&mut Writer)) -> fmt::Result {
    let mut writer = Writer::new(PrintOptions { fold_constants, ..PrintOptions::default() }, None);
    write(&mut writer);
    f.write_str(&writer.out)
}

impl Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        show(f, true, |w| _ = w.ty(self))
    }
}

impl Display for Attr {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        show(f, true, |w| _ = w.attr(self))
    }
}

impl Display for AffineMap {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        show(f, true, |w| _ = w.affine_map(self))
    }
}

impl Display for AffineExpr {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        show(f, true, |w| _ = w.affine_expr(self, false))
    }
}

/// Only the elements, and all of them.
impl Display for Dense {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        show(f, false, |w| _ = w.element_lists(self))
    }
}
