//! Writes a file's tree of ops in the generic form.

use super::entries::{Entries, quoted};
use super::ops::{Block, Op, Tree};
use super::properties::{self, Properties};
use super::weights::require_within_limit;
use crate::diagnostic::Result;

pub struct Generic {
    pub text: String,
    /// Whether an op has a property that it gained after MLIR 22.
    pub has_later_properties: bool,
}

struct Writer<'w, 'b> {
    tree: &'w Tree<'b>,
    entries: &'w mut Entries<'b>,
    properties: properties::Reader,
    text: String,
    has_later_properties: bool,
}

pub fn write<'b>(tree: &Tree<'b>, entries: &mut Entries<'b>) -> Result<Generic> {
    let mut writer =
        Writer { tree, entries, properties: Default::default(), text: String::new(), has_later_properties: false };
    tree.ops.iter().try_for_each(|op| writer.op(op, ""))?;
    let Writer { text, has_later_properties, .. } = writer;
    Ok(Generic { text: std::mem::take(&mut entries.locations) + &text, has_later_properties })
}

impl Writer<'_, '_> {
    fn add(&mut self, text: &str) -> Result {
        self.text += text;
        require_within_limit(self.text.len())
    }

    fn op(&mut self, op: &Op, indent: &str) -> Result {
        let name = format!("{}.{}", op.name.dialect, op.name.mnemonic);
        let Properties { inherent, mut others, are_later } = match op.properties {
            Some(stored) => self.properties.read(&name, op.name.was_registered, stored, self.entries)?,
            None => Properties::default(),
        };
        self.has_later_properties |= are_later;
        if let Some(index) = op.attributes {
            let dictionary = self.entries.attr_at(&op.start, index)?;
            let within = dictionary.strip_prefix('{').and_then(|rest| rest.strip_suffix('}'));
            let within = within.ok_or_else(|| op.start.damaged("an op's attributes are no dictionary"))?;
            others.extend((!within.is_empty()).then(|| within.to_owned()));
        }

        let results = between("", &named("%", &op.results), " = ");
        let (operands, successors) = (named("%", &op.operands), between("[", &named("^bb", &op.successors), "]"));
        let (name, inherent) = (quoted(name.as_bytes()), between(" <", &inherent, ">"));
        self.add(&format!("{indent}{results}{name}({operands}){successors}{inherent}"))?;
        for (index, region) in op.regions.iter().enumerate() {
            self.add(if index == 0 { " ({\n" } else { ", {\n" })?;
            region.iter().enumerate().try_for_each(|(number, block)| self.block(op, number, block, indent))?;
            self.add(&format!("{indent}}}{}", if index + 1 == op.regions.len() { ")" } else { "" }))?;
        }
        let others = between(" {", &others.join(", "), "}");
        let (inputs, outputs) = (self.types(op, &op.operands)?, self.types(op, &op.results)?);
        let location = self.entries.location_at(&op.start, op.location)?;
        self.add(&format!("{others} : ({inputs}) -> ({outputs}) loc({location})\n"))
    }

    fn block(&mut self, owner: &Op, number: usize, block: &Block, indent: &str) -> Result {
        if number > 0 || !block.arguments.is_empty() || block.ops.is_empty() {
            let mut arguments = Vec::new();
            for &(value, location) in &block.arguments {
                let location = location.map(|index| self.entries.location_at(&owner.start, index)).transpose()?;
                let ty = self.types(owner, &[value])?;
                arguments.push(format!("%{value}: {ty} loc({})", location.as_deref().unwrap_or("unknown")));
            }
            self.add(&format!("{indent}^bb{number}{}:\n", between("(", &arguments.join(", "), ")")))?;
        }
        let indent = format!("{indent}  ");
        block.ops.iter().try_for_each(|op| self.op(op, &indent))
    }

    fn types(&mut self, op: &Op, values: &[u64]) -> Result<String> {
        let type_of = |value| {
            let index = self.tree.types.get(value).ok_or_else(|| op.start.damaged("a value is never defined"))?;
            self.entries.type_at(&op.start, *index)
        };
        Ok(values.iter().map(type_of).collect::<Result<Vec<_>>>()?.join(", "))
    }
}

fn named(prefix: &str, numbers: &[u64]) -> String {
    numbers.iter().map(|number| format!("{prefix}{number}")).collect::<Vec<_>>().join(", ")
}

/// Nothing if `text` is empty.
fn between(before: &str, text: &str, after: &str) -> String {
    if text.is_empty() { String::new() } else { format!("{before}{text}{after}") }
}
