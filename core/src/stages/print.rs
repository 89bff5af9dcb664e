//! The text of a stage, as the flags for printing want it.

use super::folding::folded;
use super::list::{Part, Stages};
use super::stage::Content;
use crate::diagnostic::Lines;
use crate::dialects::GRAMMAR;
use crate::ir::{Module, Op};
use crate::text::{self, Output, PrintOptions};
use serde::{Deserialize, Serialize};

pub const BETWEEN_PARTS: &str = "\n// -----\n";

/// How to print long constants.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Constants {
    /// As a count between two `…`.
    Folded,
    Full,
}

pub struct Printer<'s> {
    stages: &'s Stages,
    /// For the locations of ops that have none of their own.
    lines: Lines<'s>,
    constants: Constants,
}

impl<'s> Printer<'s> {
    pub fn new(stages: &'s Stages, constants: Constants) -> Self {
        Self { stages, lines: stages.lines(), constants }
    }

    /// The parts that got to the stage; `None` if none did.
    pub fn stage(&self, stage: usize) -> Option<String> {
        let texts = self.stages.parts.iter().filter_map(|part| Some(self.part(part, stage)?.0));
        texts.reduce(|text, next| text + BETWEEN_PARTS + &next)
    }

    /// One part's text, and the op that each line belongs to. A stage that is only text has no such list.
    pub fn part(&self, part: &Part, stage: usize) -> Option<(String, Vec<Option<Op>>)> {
        match &part.stages.get(stage)?.content {
            Content::Module(module) => Some(text::print_mapped(module, module.root, &GRAMMAR, self.options())),
            Content::Dump(dump) => Some(match dump.module() {
                Some(module) => text::print_mapped(module, module.root, &GRAMMAR, self.options()),
                None => (self.unparsed(&dump.text()), Vec::new()),
            }),
            Content::Nothing => None,
        }
    }

    /// A dump that is no module.
    fn unparsed(&self, text: &str) -> String {
        match self.constants {
            Constants::Folded => folded(text, self.stages.printing.locations),
            Constants::Full => text.to_owned(),
        }
    }

    /// One op, as `--mlir-print-ir-after` and its like show it.
    pub fn dump(&self, module: &Module, op: Op) -> String {
        let local_scope = self.stages.printing.local_scope || op != module.root;
        let text = text::print(module, op, &GRAMMAR, PrintOptions { local_scope, ..self.options() });
        if local_scope { text } else { text + "\n" }
    }

    /// For writing to a file, which spares holding the weights as text.
    pub fn output(&self, module: &Module) -> Output {
        text::output(module, module.root, &GRAMMAR, self.options())
    }

    fn options(&self) -> PrintOptions<'_> {
        let printing = &self.stages.printing;
        PrintOptions {
            generic: printing.generic,
            local_scope: printing.local_scope,
            locations: printing.locations.then_some((&self.stages.source.name, &self.lines)),
            elide_elements_over: printing.elide_elements_over,
            elide_resources_over: printing.elide_resources_over,
            hex_elements_over: printing.hex_elements_over,
            fold_constants: self.constants == Constants::Folded,
            defer_weights: false,
        }
    }
}
