//! What the dialects tell the parser and the printer.

use super::template::Template;
use super::{Parser, Printer};
use crate::diagnostic::Result;
use crate::ir::{Attr, Attrs, EnumDef, Name, NewOp, OpKind, OpSpec, OpView, Opcode, Type, is_same_name};
use rustc_hash::FxHashMap;
use std::sync::OnceLock;

/// How an op is written after its name.
#[derive(Clone, Copy)]
pub enum Form {
    Generic,
    /// See [`Template`] for the notation.
    Template(&'static str),
    Custom(fn(&mut Parser, &mut NewOp) -> Result, fn(&mut Printer, OpView)),
}

/// The name to print for a result or for an entry block's argument, by position; `None` for the usual number.
pub type Namer = fn(OpView, usize) -> Option<Name>;

#[derive(Clone, Copy)]
pub struct Syntax {
    pub form: Form,
    pub result_name: Option<Namer>,
    pub argument_name: Option<Namer>,
    /// The dialect whose prefix the ops directly within this one leave out.
    pub default_dialect: &'static str,
    /// Adds attributes that MLIR derives from the others and shows only in the generic form.
    pub derived_attrs: Option<fn(OpView, &mut Attrs)>,
}

/// Reads what follows the mnemonic of a dialect's type or attribute; `None` if there is no such mnemonic.
type Reader<T> = fn(&mut Parser, &str) -> Result<Option<T>>;

#[derive(Clone, Copy)]
pub struct DialectSyntax {
    pub name: &'static str,
    /// Whether every op, type and attribute of the dialect has a row, so that any other is a mistake.
    pub complete: bool,
    pub enums: &'static [&'static EnumDef],
    pub read_type: Reader<Type>,
    pub read_attr: Reader<Attr>,
}

struct Entry {
    spec: &'static OpSpec,
    syntax: &'static Syntax,
    template: OnceLock<Result<Template, String>>,
}

pub struct Grammar {
    entries: Vec<Entry>,
    by_fingerprint: FxHashMap<u32, u16>,
    dialects: Vec<&'static DialectSyntax>,
    /// The dialects that `mlir-opt` has, whose ops it takes without `--allow-unregistered-dialect`.
    registered: &'static [&'static str],
}

impl Grammar {
    /// Rows are numbered in the order given.
    pub fn new(
        rows: impl Iterator<Item = (&'static OpSpec, &'static Syntax)>,
        dialects: impl Iterator<Item = &'static DialectSyntax>,
        registered: &'static [&'static str],
    ) -> Self {
        let entries: Vec<_> = rows.map(|(spec, syntax)| Entry { spec, syntax, template: OnceLock::new() }).collect();
        let by_fingerprint = entries.iter().map(|entry| entry.spec.opcode.fingerprint()).zip(0..).collect();
        Self { entries, by_fingerprint, dialects: dialects.collect(), registered }
    }

    pub fn kind(&self, name: &str) -> OpKind {
        self.find(Opcode::fingerprint_of(name), name)
    }

    pub fn kind_of(&self, opcode: Opcode) -> OpKind {
        self.find(opcode.fingerprint(), opcode.name())
    }

    fn find(&self, fingerprint: u32, name: &str) -> OpKind {
        match self.by_fingerprint.get(&fingerprint).map(|&row| (self.entries[usize::from(row)].spec, row)) {
            Some((spec, row)) if is_same_name(spec.name(), name) => OpKind::Known(spec, row),
            _ => OpKind::Unknown(name.to_owned().into()),
        }
    }

    pub fn op_names(&self) -> impl Iterator<Item = &'static str> + Clone {
        self.entries.iter().map(|entry| entry.spec.name())
    }

    pub fn syntax(&self, kind: &OpKind) -> Option<&'static Syntax> {
        Some(self.entries.get(kind.row()?)?.syntax)
    }

    pub fn dialect(&self, name: &str) -> Option<&'static DialectSyntax> {
        self.dialects.iter().copied().find(|dialect| dialect.name == name)
    }

    pub fn is_registered(&self, dialect: &str) -> bool {
        self.registered.contains(&dialect)
    }

    /// The compiled template of an op that has one. Compiling waits for the first use, to keep start-up short.
    pub(super) fn template(&self, kind: &OpKind) -> Option<&Result<Template, String>> {
        let entry = self.entries.get(kind.row()?)?;
        let Form::Template(text) = entry.syntax.form else { return None };
        Some(entry.template.get_or_init(|| Template::compile(text, entry.spec)))
    }

    /// What is wrong with the rows' templates; a test holds that nothing is.
    #[cfg(test)]
    pub fn template_errors(&self) -> Vec<String> {
        let error = |name| Some(format!("{name}: {}", self.template(&self.kind(name))?.as_ref().err()?));
        self.op_names().filter_map(error).collect()
    }
}
