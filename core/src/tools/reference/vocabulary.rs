//! The op rows as plain data, for an editor to complete and to explain.

use crate::dialects::{self, Row};
use crate::ir::{AttrRule, AttrSpec, Count, Presence, Slot};
use crate::passes::PASSES;
use crate::text::Form;
use serde::Serialize;

#[derive(Serialize)]
pub struct OpEntry {
    name: &'static str,
    doc: &'static str,
    operands: Vec<Field>,
    attributes: Vec<Field>,
    results: Vec<Field>,
    has_regions: bool,
    /// What follows its name, where a template says so.
    template: Option<&'static str>,
    lowered_by: Vec<&'static str>,
}

/// An operand, an attribute or a result.
#[derive(Serialize)]
struct Field {
    name: &'static str,
    wants: String,
    /// Whether it may be left out or repeated. Empty for a field that is there just once.
    presence: String,
    /// For an enum, its name and its cases.
    choices: Option<(&'static str, &'static [&'static str])>,
}

pub fn vocabulary() -> Vec<OpEntry> {
    let entry = |Row { spec, syntax, .. }: &Row| OpEntry {
        name: spec.name(),
        doc: spec.doc,
        operands: spec.operands.iter().map(slot).collect(),
        attributes: spec.attributes.iter().map(attribute).collect(),
        results: spec.results.iter().map(slot).collect(),
        has_regions: !spec.regions.is_empty(),
        template: if let Form::Template(template) = syntax.form { Some(template) } else { None },
        lowered_by: PASSES.iter().filter(|pass| pass.lowers_op(spec.opcode)).map(|pass| pass.name).collect(),
    };
    dialects::rows().iter().map(|row| entry(row)).collect()
}

fn slot(slot: &Slot) -> Field {
    let presence = match slot.count {
        Count::One => "",
        Count::Optional => "optional",
        Count::Many => "any number",
    };
    Field { name: slot.name, wants: slot.rule.wants.to_owned(), presence: presence.to_owned(), choices: None }
}

fn attribute(spec: &AttrSpec) -> Field {
    let presence = match spec.presence {
        Presence::Required => String::new(),
        Presence::Optional => "optional".to_owned(),
        Presence::Default(value) | Presence::Implied(value) => format!("by default {}", value()),
    };
    let (wants, choices) = match spec.rule {
        AttrRule::Enum(def) => (def.cases.join(", "), Some((def.name, def.cases))),
        rule => (rule.wants(), None),
    };
    Field { name: spec.name, wants, presence, choices }
}
