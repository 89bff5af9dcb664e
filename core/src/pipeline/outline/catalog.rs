//! The passes that can be added, as plain data.

use serde::{Deserialize, Serialize};

use super::Entry;
use super::typed::Typed;
use crate::passes::{OptionKind, PASSES, Pass, PassOption};
use crate::pipeline::{NAMED_PIPELINE, TOSA_TO_LINALG_PIPELINE};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PassInfo {
    pub name: String,
    pub doc: String,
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
    OneChoice,
    /// Any of the choices, with commas between.
    ManyChoices,
}

/// Every pass and named pipeline, in the order of their names.
pub fn catalog() -> Vec<PassInfo> {
    let pass = |pass: &&Pass| PassInfo {
        name: pass.name.into(),
        doc: pass.doc.into(),
        options: pass.options.iter().map(|option| describe(pass, option)).collect(),
        parts: Vec::new(),
    };
    let named = PassInfo {
        name: NAMED_PIPELINE.into(),
        doc: "MLIR's own sequence of passes from TOSA to Linalg, which leaves constants, reshapes and pads.".into(),
        options: Vec::new(),
        parts: Typed::of(TOSA_TO_LINALG_PIPELINE).map(|typed| typed.entries).unwrap_or_default(),
    };
    let mut all: Vec<_> = PASSES.iter().map(pass).chain([named]).collect();
    all.sort_by(|a, b| a.name.cmp(&b.name));
    all
}

fn describe(pass: &Pass, option: &PassOption) -> OptionInfo {
    let (control, choices) = match option.kind {
        OptionKind::Flag => (Control::Switch, Vec::new()),
        OptionKind::Integer => (Control::Integer, Vec::new()),
        OptionKind::OneOf(words) => (Control::OneChoice, words.to_vec()),
        OptionKind::ListOf(words) => (Control::ManyChoices, words.to_vec()),
        OptionKind::RuleNames => {
            let mut names: Vec<_> = pass.all_rules().map(|rule| rule.name).collect();
            names.sort_unstable();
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
