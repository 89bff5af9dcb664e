//! The state of Check in the page. The settings that a link holds are in the document.
//!
//! A check is part of a run's job, so both to start one and to cancel one is to run again. A report is shown only while the
//! module, the pipeline and the settings are those that it was made for.

use std::collections::BTreeMap;
use std::rc::Rc;

use stepdown_core::engine::check::{CheckReport, Given, Inputs, Probe, Values, Verdict};
use stepdown_core::engine::trace::Pick;

pub enum Event {
    Start,
    Cancel,
    Close,
    Set(Setting),
    Inspect(Option<Probe>),
    /// Chooses the element that the inspector works out.
    WorkOut(Vec<usize>),
}

pub enum Setting {
    Seed(String),
    Values(Values),
    DynamicSizes(String),
    /// `None` has the argument seeded again.
    Argument(usize, Option<Given>),
}

/// Asks for a new run, with what to check it on, if anything.
pub(super) struct Rerun {
    pub check: Option<Inputs>,
}

#[derive(Default)]
pub struct Checking {
    pub open: bool,
    /// As far as the check has got. It is dropped when the module, the pipeline or a setting changes.
    pub report: Option<Rc<CheckReport>>,
    /// Of the stage that is being run.
    pub steps: u64,
    /// The arguments' types. They outlast the report, so that their fields stay while one types in them.
    pub arguments: Vec<String>,
    /// The fields as typed, which need not be valid.
    pub seed: String,
    pub dynamic_sizes: String,
    /// Neither links nor drafts hold these.
    pub files: BTreeMap<usize, Given>,
    pub probe: Option<Probe>,
    /// It stays from op to op, so that one element can be followed through a layer.
    pub element: Vec<usize>,
}

impl Checking {
    pub(super) fn of(inputs: &Inputs) -> Self {
        Self {
            open: *inputs != Inputs::default(),
            seed: inputs.seed.to_string(),
            dynamic_sizes: inputs.dynamic_sizes.iter().map(u32::to_string).collect::<Vec<_>>().join(", "),
            ..Self::default()
        }
    }

    pub fn is_running(&self) -> bool {
        self.report.as_ref().is_some_and(|report| !report.finished)
    }

    pub fn verdict(&self, stage: usize) -> Option<&Verdict> {
        self.report.as_ref()?.verdicts.get(stage)
    }

    pub fn has_values(&self, stage: usize) -> bool {
        self.verdict(stage).is_some_and(|verdict| *verdict != Verdict::NotRun)
    }

    /// The values on screen go with the selection, wherever that was made.
    pub(super) fn follow_selection(&mut self, Pick { stage, line }: Pick) {
        if self.probe.as_ref().is_some_and(|probe| (probe.stage, probe.line) != (stage, line)) {
            self.probe = self.verdict(stage).map(|_| Probe { stage, line, ..Probe::default() });
        }
    }

    /// The text has changed, so the next check must say what its function takes.
    pub(super) fn follow_edit(&mut self) {
        self.arguments.clear();
    }

    /// Another module has taken the text's place. What was given for the arguments of the old one goes with it.
    pub(super) fn leave_module(&mut self, saved: &mut Inputs) {
        *saved = Inputs { seed: saved.seed, values: saved.values, ..Inputs::default() };
        *self = Self { open: self.open, ..Self::of(saved) };
    }

    pub(super) fn forget(&mut self) {
        (self.report, self.probe, self.steps) = (None, None, 0);
    }

    pub(super) fn hear(&mut self, report: CheckReport) {
        if self.report.is_some() {
            self.arguments.clone_from(&report.arguments);
            (self.report, self.steps) = (Some(Rc::new(report)), 0);
        }
    }

    /// What to run on, or what is wrong with a field.
    pub fn inputs(&self, saved: &Inputs) -> Result<Inputs, String> {
        let mut inputs = saved.clone();
        let read = inputs.set_seed(&self.seed).and(inputs.set_dynamic_sizes(&self.dynamic_sizes));
        read.map_err(|reason| reason.message().to_owned())?;
        inputs.given.extend(self.files.clone());
        Ok(inputs)
    }

    pub(super) fn follow_run(&mut self, has_check: bool) {
        self.forget();
        self.report = has_check.then(Rc::default);
    }

    pub(super) fn update(&mut self, event: Event, saved: &mut Inputs) -> Option<Rerun> {
        match event {
            Event::Start => {
                self.open = true;
                Some(Rerun { check: self.inputs(saved).ok() })
            }
            Event::Cancel => self.cancel(),
            Event::Close => {
                self.open = false;
                self.cancel()
            }
            Event::Set(setting) => {
                self.set(setting, saved);
                self.cancel()
            }
            Event::Inspect(probe) => {
                self.probe = probe;
                None
            }
            Event::WorkOut(element) => {
                self.element = element;
                None
            }
        }
    }

    /// A plain run supersedes a check that is under way, and replaces the worker if that does not yield.
    fn cancel(&mut self) -> Option<Rerun> {
        let rerun = self.is_running().then_some(Rerun { check: None });
        self.forget();
        rerun
    }

    /// A field that is not valid leaves `saved` as it was, and [`Self::inputs`] says why.
    fn set(&mut self, setting: Setting, saved: &mut Inputs) {
        match setting {
            Setting::Seed(text) => {
                _ = saved.set_seed(&text);
                self.seed = text;
            }
            Setting::DynamicSizes(text) => {
                _ = saved.set_dynamic_sizes(&text);
                self.dynamic_sizes = text;
            }
            Setting::Values(values) => saved.values = values,
            Setting::Argument(index, given) => {
                saved.given.remove(&index);
                self.files.remove(&index);
                let home = if matches!(given, Some(Given::Npy { .. })) { &mut self.files } else { &mut saved.given };
                home.extend(given.map(|given| (index, given)));
            }
        }
    }
}
