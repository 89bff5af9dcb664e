//! The passes that can be added, as plain data.

use crate::sorting::Sorting;
use serde::{Deserialize, Serialize};

use super::Entry;
use super::typed::Typed;
use crate::passes::{LEVELS, Level, OptionKind, Pass, PassOption};
use crate::pipeline::named::{NAMED_PIPELINES, NamedPipeline};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PassInfo {
    pub name: String,
    pub doc: String,
    /// The title of the level of IR that it works on.
    pub level: String,
    pub options: Vec<OptionInfo>,
    /// The passes that a named pipeline stands for.
    pub parts: Vec<Entry>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OptionInfo {
    pub name: String,
    pub doc: String,
    pub default: String,
    pub control: Control,
    pub choices: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Control {
    Switch,
    Integer,
    Number,
    /// With commas between.
    Integers,
    OneChoice,
    /// Any of the choices, with commas between.
    ManyChoices,
}

/// Every pass and named pipeline, by level from the top down, and within a level by name.
pub fn catalog() -> Vec<PassInfo> {
    LEVELS.iter().copied().flat_map(passes_of).collect()
}

fn passes_of(level: &Level) -> Vec<PassInfo> {
    let pass = |pass: &&Pass| PassInfo {
        name: pass.name.into(),
        doc: pass.doc.into(),
        level: level.title.into(),
        options: pass.options.iter().map(|option| describe(pass, option)).collect(),
        parts: Vec::new(),
    };
    let pipeline = |named: &NamedPipeline| PassInfo {
        name: named.name.into(),
        doc: named.doc.into(),
        level: level.title.into(),
        options: Vec::new(),
        parts: Typed::of(named.passes).map(|typed| typed.entries).unwrap_or_default(),
    };
    let pipelines = NAMED_PIPELINES.iter().filter(|named| named.level == level.title).map(pipeline);
    let mut all: Vec<_> = level.passes.iter().map(pass).chain(pipelines).collect();
    all.order_by(|a, b| a.name.cmp(&b.name));
    all
}

fn describe(pass: &Pass, option: &PassOption) -> OptionInfo {
    let (control, choices) = match option.kind {
        OptionKind::Flag => (Control::Switch, Vec::new()),
        OptionKind::Integer => (Control::Integer, Vec::new()),
        OptionKind::Number => (Control::Number, Vec::new()),
        OptionKind::Integers => (Control::Integers, Vec::new()),
        OptionKind::OneOf(words) => (Control::OneChoice, words.to_vec()),
        OptionKind::ListOf(words) => (Control::ManyChoices, words.to_vec()),
        OptionKind::RuleNames => {
            let mut names: Vec<_> = pass.all_rules().map(|rule| rule.name).collect();
            names.order();
            names.dedup();
            (Control::ManyChoices, names)
        }
    };
    OptionInfo {
        name: option.name.into(),
        doc: option.doc.into(),
        default: option.default.into(),
        control,
        choices: choices.into_iter().map(String::from).collect(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_named_pipeline_is_listed_with_its_passes() {
        let all = catalog();
        for named in NAMED_PIPELINES {
            assert!(all.iter().any(|info| info.name == named.name && !info.parts.is_empty()), "{}", named.name);
        }
    }
}
