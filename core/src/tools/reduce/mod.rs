//! Shrinks a module and its pipeline, a trial at a time, for as long as they fail in the same way.

mod shrink;
mod symptom;

use crate::diagnostic::{Reason, Result, counted, reason};
use crate::dialects::{self, GRAMMAR};
use crate::import::module::read;
use crate::import::source::Source;
use crate::inputs::Inputs;
use crate::pipeline::{Pipeline, Settings};
use crate::text::{self, PrintOptions};
use serde::{Deserialize, Serialize};
use shrink::{Case, Search};
use std::rc::Rc;
use symptom::{Examiner, Symptom};

/// How far a reduction has got.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Progress {
    pub trials: usize,
    pub ops: usize,
    pub passes: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reduced {
    pub module: String,
    /// As the page's field takes it.
    pub pipeline: String,
    /// The same, as a shell takes it.
    pub flags: String,
    /// How many ops and passes are left, and of how many.
    pub summary: String,
}

/// Where a reduction stands after some trials.
#[derive(Debug, Serialize, Deserialize)]
pub enum Reducing {
    UnderWay(Progress),
    Finished(Reduced),
    Refused(String),
}

/// Says whether an outside program crashes on a module's text.
type Crashes = Box<dyn FnMut(&str) -> Result<bool>>;

enum Goal {
    /// Trials run on the IR. Only if the result then fails to show the symptom once it is printed and read again, which
    /// the upgrade can cause, is the search made again with each success checked `through_text`.
    Symptom { examiner: Examiner, symptom: Symptom, through_text: bool },
    /// A module that was valid stays so, since programs crash on invalid ones for reasons of their own.
    Crash { crashes: Crashes, was_valid: bool },
}

pub(crate) struct Reduction {
    pipeline: Rc<Pipeline>,
    goal: Goal,
    original: Case,
    search: Search,
    trials: usize,
}

impl Reduction {
    /// Keeps the error of the first part of the source that has one, or its wrong result on the inputs in `check`.
    pub fn of_failure(source: &Rc<Source>, pipeline: Rc<Pipeline>, check: Option<&Inputs>) -> Result<Self> {
        let nothing = pipeline.dead_end().unwrap_or_else(|| reason!("nothing fails, so there is nothing to reduce"));
        Self::start(source, pipeline.clone(), nothing, |case| {
            let mut examiner = Examiner::new(source.clone(), pipeline.clone(), check.cloned());
            Ok(examiner.diagnose(case).map(|symptom| Goal::Symptom { examiner, symptom, through_text: false }))
        })
    }

    /// Keeps whatever makes `crashes` hold. Its error ends the reduction only if it is about the whole module.
    pub fn of_crash(
        source: &Source,
        pipeline: Rc<Pipeline>,
        crashes: impl FnMut(&str) -> Result<bool> + 'static,
    ) -> Result<Self> {
        let nothing = reason!("the command does not crash on this module, so there is nothing to reduce")
            .note("a crash is an end by a signal, and the command gets the module as Stepdown prints it");
        let mut crashes: Option<Crashes> = Some(Box::new(crashes));
        Self::start(source, pipeline.clone(), nothing, |case| {
            let crashed = crashes.as_mut().map_or(Ok(false), |crashes| crashes(&print(case, &pipeline.settings)))?;
            Ok(crashes.take_if(|_| crashed).map(|crashes| Goal::Crash { crashes, was_valid: is_valid(case) }))
        })
    }

    fn start(
        source: &Source,
        pipeline: Rc<Pipeline>,
        mut nothing: Reason,
        mut goal_in: impl FnMut(&Case) -> Result<Option<Goal>>,
    ) -> Result<Self> {
        for part in source.parts(pipeline.settings.split_marker.as_deref()) {
            let original = match read(&source.text, part, &pipeline.settings) {
                Ok(module) => Case { module, passes: (0..pipeline.reach()).collect() },
                Err(error) => {
                    nothing = error.after("only a module that can be read can be reduced: ");
                    continue;
                }
            };
            if let Some(goal) = goal_in(&original)? {
                let search = Search::new(original.clone());
                return Ok(Self { pipeline, goal, original, search, trials: 0 });
            }
        }
        Err(nothing)
    }

    /// Makes one trial, and says whether there may be another.
    pub fn step(&mut self) -> bool {
        let Self { pipeline, goal, original, search, trials } = self;
        let settings = &pipeline.settings;
        let survives_printing = |case: &Case, examiner: &Examiner, symptom: &Symptom| {
            let text = print(case, settings);
            let reread = read(&text, 0..text.len(), settings).ok();
            reread
                .and_then(|module| examiner.symptom(&Case { module, passes: case.passes.clone() }))
                .is_some_and(|found| found.message == symptom.message)
        };
        let tried = search.step(|case| match goal {
            Goal::Symptom { examiner, symptom, through_text } => {
                examiner.symptom(case).as_ref() == Some(symptom)
                    && (!*through_text || survives_printing(case, examiner, symptom))
            }
            Goal::Crash { crashes, was_valid } => {
                (!*was_valid || is_valid(case)) && crashes(&print(case, settings)).unwrap_or(false)
            }
        });
        *trials += usize::from(tried);
        match goal {
            Goal::Symptom { examiner, symptom, through_text }
                if !tried && !*through_text && !survives_printing(&search.best, examiner, symptom) =>
            {
                (*search, *through_text) = (Search::new(original.clone()), true);
                true
            }
            _ => tried,
        }
    }

    pub fn progress(&self) -> Progress {
        Progress { trials: self.trials, ops: self.search.best.op_count(), passes: self.search.best.passes.len() }
    }

    /// The smallest case so far.
    pub fn result(&self) -> Reduced {
        let (best, steps, Progress { trials, ops, passes }) =
            (&self.search.best, &self.pipeline.steps, self.progress());
        let pipeline = best.pipeline(&self.pipeline);
        let of_passes = match self.goal {
            Goal::Symptom { .. } => {
                format!(" and {passes} of {} {}", steps.len(), if steps.len() == 1 { "pass" } else { "passes" })
            }
            Goal::Crash { .. } => String::new(),
        };
        let (of_ops, trials) = (counted(self.original.op_count(), "op"), counted(trials, "trial"));
        Reduced {
            module: print(best, &pipeline.settings),
            pipeline: pipeline.field_text(),
            flags: pipeline.shell_flags(),
            summary: format!("kept {ops} of {of_ops}{of_passes}, after {trials}"),
        }
    }
}

fn is_valid(case: &Case) -> bool {
    dialects::verify(&case.module).is_ok()
}

/// The ops' own syntaxes take their validity for granted, so only the generic form can show an invalid module.
fn print(case: &Case, settings: &Settings) -> String {
    let options = PrintOptions { generic: settings.printing.generic || !is_valid(case), ..PrintOptions::default() };
    text::print(&case.module, case.module.root, &GRAMMAR, options)
}
