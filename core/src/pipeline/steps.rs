//! A pipeline as a typed value: a flat list of steps, and the settings that they run under.
//!
//! Each scheduled step has checked options and a nest in which it can run. So steps may be dropped, moved and added
//! without looking at any text again.

use super::settings::Settings;
use super::shell::quoted_flag;
use super::spelling::{self, Written};
use super::syntax::FUNCTION;
use super::{lacking, options};
use crate::diagnostic::Reason;
use crate::passes::{OptionKind, Pass, PassOption, Scope};
use crate::rewrite;

pub(super) const SKIP_MISSING: &str = "--skip-missing-passes";
pub(super) const VERIFY_DIAGNOSTICS: &str = "--verify-diagnostics";

#[derive(Clone, Default)]
pub struct Pipeline {
    pub settings: Settings,
    pub steps: Vec<Step>,
    /// What was done otherwise than it was written.
    pub remarks: Vec<Reason>,
    /// The flags that were given beside the passes.
    pub(super) own_flags: Vec<String>,
}

#[derive(Clone)]
pub enum Step {
    Scheduled(Scheduled),
    /// A pass that Stepdown lacks, or one with options that it lacks. A run goes up to the first of these,
    /// unless it is to skip them.
    Missing {
        written: Written,
        /// False if it was given with no nest, so that only `mlir-opt` knows where it runs.
        is_placed: bool,
    },
}

#[derive(Clone)]
pub struct Scheduled {
    pub pass: &'static Pass,
    pub settings: rewrite::Settings,
    /// The names of the ops to go down through from the top module.
    pub path: Vec<String>,
}

impl Scheduled {
    /// A pass with its default options, nested as near to `neighbour` as its scope allows.
    pub fn beside(pass: &'static Pass, neighbour: &Step) -> Self {
        let mut path = neighbour.written().path;
        if pass.scope != Scope::Any {
            path.pop_if(|anchor| anchor == FUNCTION);
        }
        if matches!(pass.scope, Scope::Function | Scope::FunctionLike) {
            path.push(FUNCTION.to_owned());
        }
        Self { pass, settings: options::defaults(pass), path }
    }

    /// With every option, or with those that are not at their default.
    fn written(&self, with_defaults: bool) -> Written {
        let spelled = |((name, value), option): (&(&str, String), &PassOption)| match option.kind {
            _ if !with_defaults && value == option.default => None,
            OptionKind::Integer if value.is_empty() => None,
            OptionKind::Number if with_defaults => Some(format!("{name}={}", options::in_powers_of_ten(value))),
            OptionKind::Integers | OptionKind::ListOf(_) | OptionKind::RuleNames if with_defaults => {
                (!value.is_empty()).then(|| format!("{name}={{{value}}}"))
            }
            _ if value.contains(' ') => Some(format!("{name}={{{value}}}")),
            _ => Some(format!("{name}={value}")),
        };
        let options = self.settings.0.iter().zip(self.pass.options).filter_map(spelled).collect::<Vec<_>>().join(" ");
        Written { name: self.pass.name.to_owned(), options, path: self.path.clone() }
    }
}

impl Step {
    pub fn name(&self) -> &str {
        match self {
            Self::Scheduled(scheduled) => scheduled.pass.name,
            Self::Missing { written, .. } => &written.name,
        }
    }

    /// The warning for going past it, if it is missing.
    pub fn skipped(&self) -> Option<Reason> {
        self.scheduled().is_none().then(|| lacking::skipped(self.name()))
    }

    pub fn scheduled(&self) -> Option<&Scheduled> {
        match self {
            Self::Scheduled(scheduled) => Some(scheduled),
            Self::Missing { .. } => None,
        }
    }

    /// With the options that are not at their default.
    pub fn written(&self) -> Written {
        match self {
            Self::Scheduled(scheduled) => scheduled.written(false),
            Self::Missing { written, .. } => written.clone(),
        }
    }
}

impl Pipeline {
    pub fn empty(settings: Settings) -> Self {
        Self { settings, ..Self::default() }
    }

    /// How many steps a run gets through, if no pass fails.
    pub fn reach(&self) -> usize {
        self.steps.iter().take_while(|step| step.scheduled().is_some() || self.settings.skip_missing).count()
    }

    /// The passes that run, if none fails.
    pub fn runnable(&self) -> impl Iterator<Item = &Scheduled> {
        self.steps[..self.reach()].iter().filter_map(Step::scheduled)
    }

    /// The names of the missing passes that a run goes past.
    pub fn skipped(&self) -> impl Iterator<Item = &str> {
        self.steps[..self.reach()].iter().filter(|step| step.scheduled().is_none()).map(Step::name)
    }

    /// The same with `--skip-missing-passes`.
    pub fn skipping_missing(&self) -> Self {
        let mut skipping = self.clone();
        skipping.settings.skip_missing = true;
        skipping.own_flags.retain(|flag| !flag.starts_with(SKIP_MISSING));
        skipping.own_flags.push(SKIP_MISSING.to_owned());
        skipping
    }

    /// The same without `--verify-diagnostics`, for IR that has lost the comments of its source.
    pub fn without_expectations(mut self) -> Self {
        self.settings.expecting = None;
        self.own_flags.retain(|flag| !flag.starts_with(VERIFY_DIAGNOSTICS));
        self
    }

    /// The same settings and flags, with other passes.
    pub fn with_steps(&self, steps: impl IntoIterator<Item = Step>) -> Self {
        let (settings, own_flags) = (self.settings.clone(), self.own_flags.clone());
        Self { settings, own_flags, steps: steps.into_iter().collect(), remarks: Vec::new() }
    }

    /// For a test whose expected text Stepdown gives: with no locations, which would name the test's file, and with no
    /// flag for printing that Stepdown lacks.
    pub fn for_test(&self) -> Self {
        let mut plain = self.clone();
        plain.settings.printing.locations = false;
        let is_lacking = |flag: &str| lacking::general_flag(flag.trim_start_matches('-')).is_some();
        plain.own_flags.retain(|flag| !flag.starts_with("--mlir-print-debuginfo") && !is_lacking(flag));
        plain
    }

    /// The error of the first pass that is missing, once those before it have run.
    pub fn dead_end(&self) -> Option<Reason> {
        Some(lacking::dead_end(&self.steps.get(self.reach())?.written()))
    }

    /// The text for the page's pipeline field.
    pub fn field_text(&self) -> String {
        if self.own_flags.is_empty() { self.nested_text() } else { self.shell_flags() }
    }

    /// The flags and the passes, as a shell takes them.
    pub fn shell_flags(&self) -> String {
        Vec::from_iter(self.own_flags.iter().chain([&self.passes_flag()]).map(|flag| quoted_flag(flag))).join(" ")
    }

    pub(super) fn passes_flag(&self) -> String {
        format!("--pass-pipeline={}", self.nested_text())
    }

    /// What `--dump-pass-pipeline` prints.
    pub fn listing(&self) -> String {
        let in_full = |step: &Step| step.scheduled().map_or_else(|| step.written(), |known| known.written(true));
        spelling::listing(&Vec::from_iter(self.steps.iter().map(in_full)))
    }

    fn nested_text(&self) -> String {
        spelling::nested(&Vec::from_iter(self.steps.iter().map(Step::written)))
    }
}
