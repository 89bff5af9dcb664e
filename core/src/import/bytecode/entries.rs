//! The text of a file's attributes and types, each made once and when it is first needed.
//!
//! Entries refer to each other by index, so a small file can describe a circle, or a text that doubles at each level.
//! The limit on nesting ends the first. The second ends because every use of a text is charged to one budget.

use super::container::{BUILTIN, Container, Entry};
use super::cursor::Cursor;
use crate::diagnostic::{Reason, Result, ensure, reason};
use crate::dialects::{self, GRAMMAR};
use crate::ir::{Attr, Type};
use crate::limits::{ALIAS_EXPANSION_BYTES, NESTING};
use crate::text::parse_type;
use rustc_hash::FxHashMap;
use std::rc::Rc;

pub const LOCATION_ALIAS: &str = "#loc";

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Table {
    Attributes,
    Types,
}

pub struct Entries<'b> {
    pub container: &'b Container<'b>,
    texts: FxHashMap<(Table, u64), Rc<str>>,
    depth: usize,
    spent_bytes: usize,
    /// The definitions of the locations' aliases, each after those that it uses.
    pub locations: String,
    /// The elements that have a stand-in in the text.
    pub weights: Vec<&'b [u8]>,
}

impl<'b> Entries<'b> {
    pub fn new(container: &'b Container<'b>) -> Self {
        let (texts, locations, weights) = Default::default();
        Self { container, texts, depth: 0, spent_bytes: 0, locations, weights }
    }

    pub fn spend(&mut self, bytes: usize) -> Result {
        self.spent_bytes = self.spent_bytes.saturating_add(bytes);
        ensure!(
            self.spent_bytes <= ALIAS_EXPANSION_BYTES,
            Limit,
            "its shared attributes and types expand to more than the limit of {} MiB",
            ALIAS_EXPANSION_BYTES >> 20
        );
        Ok(())
    }

    pub fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        ensure!(
            self.depth < NESTING,
            Limit,
            "an attribute or a type holds itself, or nests deeper than the limit of {NESTING} levels"
        );
        self.depth += 1;
        let outcome = read(self);
        self.depth -= 1;
        outcome
    }

    /// The attribute whose index is next.
    pub fn attr(&mut self, from: &mut Cursor) -> Result<Rc<str>> {
        let index = from.number()?;
        self.attr_at(from, index)
    }

    pub fn attr_at(&mut self, from: &Cursor, index: u64) -> Result<Rc<str>> {
        self.text(Table::Attributes, from.look_up(&self.container.attributes, index)?, index)
    }

    pub fn ty(&mut self, from: &mut Cursor) -> Result<Rc<str>> {
        let index = from.number()?;
        self.type_at(from, index)
    }

    pub fn type_at(&mut self, from: &Cursor, index: u64) -> Result<Rc<str>> {
        self.text(Table::Types, from.look_up(&self.container.types, index)?, index)
    }

    /// A type that says how to read what follows it, and its text.
    pub fn parsed_type(&mut self, from: &mut Cursor) -> Result<(Type, Rc<str>)> {
        let text = self.ty(from)?;
        Ok((parse_type(&text, &GRAMMAR).map_err(|error| from.damaged(error.message()))?, text))
    }

    /// A list after its count, with commas between its items.
    pub fn joined(&mut self, from: &mut Cursor, item: fn(&mut Self, &mut Cursor) -> Result<Rc<str>>) -> Result<String> {
        Ok(from.list(|from| item(self, from))?.join(", "))
    }

    /// The string whose index is next, in quotes.
    pub fn string(&mut self, from: &mut Cursor) -> Result<String> {
        let text = quoted(from.entry_of(&self.container.strings)?);
        self.spend(text.len())?;
        Ok(text)
    }

    fn text(&mut self, table: Table, entry: &Entry<'b>, index: u64) -> Result<Rc<str>> {
        let text = match self.texts.get(&(table, index)) {
            Some(text) => text.clone(),
            None => {
                let text: Rc<str> = self.nested(|entries| entries.decode(table, entry, index))?.into();
                self.texts.insert((table, index), text.clone());
                text
            }
        };
        self.spend(text.len())?;
        Ok(text)
    }

    fn decode(&mut self, table: Table, entry: &Entry<'b>, index: u64) -> Result<String> {
        let mut from = entry.bytes;
        let text = match (entry.dialect, table) {
            _ if !entry.is_encoded => from.terminated().and_then(|bytes| entry.bytes.utf8(bytes))?.to_owned(),
            (BUILTIN, Table::Attributes) => self.builtin_attr(&mut from, index)?,
            (BUILTIN, Table::Types) => self.builtin_type(&mut from)?,
            (dialect, Table::Types) if dialect == dialects::quant::DIALECT.syntax.name => self.quant_type(&mut from)?,
            (dialect, Table::Types) => return Err(unknown_encoding("a type", dialect)),
            (dialect, Table::Attributes) => return Err(unknown_encoding("an attribute", dialect)),
        };
        from.finish()?;
        if table == Table::Attributes && text.starts_with("loc(") {
            self.locations += &format!("{LOCATION_ALIAS}{index} = {text}\n");
            return Ok(format!("{LOCATION_ALIAS}{index}"));
        }
        Ok(text)
    }
}

pub fn quoted(bytes: &[u8]) -> String {
    Attr::String(bytes.into(), Type::None).to_string()
}

pub fn unknown_encoding(what: &str, dialect: &str) -> Reason {
    let dialect = dialect.escape_debug();
    reason!("it has {what} of the dialect '{dialect}' in a binary encoding that Stepdown does not know")
        .help("have the program that wrote it print the module as text, with --mlir-print-op-generic")
}
