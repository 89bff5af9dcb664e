//! What `--json` prints. docs/scripts.md has each field, and a test holds the two together.
//!
//! Every field is always there, so that a script need not ask; only `output` and a stage's `cost` come with their flags.

use crate::diagnostic::{Change, Code, Diagnostic, Edit, Fix, Label, Lines, Place, Reason, Severity, severity_word};
use crate::eval::{Tensor, storage_type};
use crate::import::expectations::Expectation;
use crate::ir::Type;
use crate::stages::{Constants, Printer, Stages, Status};
use crate::tools::check::{PartCheck, Verdict};
use crate::views::cost::{self, Figures, LayerCost, StageCost};
use crate::views::report::{diagnostics, of_read_stage};
use rustc_hash::FxHashMap;
use serde::{Serialize, Serializer};
use serde_json::Value;

/// JavaScript and jq read every number as a 64-bit float, which holds the integers up to this.
const LARGEST_EXACT_INTEGER: u64 = (1 << f64::MANTISSA_DIGITS) - 1;

/// Which of a run's diagnostics: its part, its stage, and its position among those of that stage.
pub(super) type Origin = [usize; 3];

#[derive(Default, Serialize)]
pub struct Document {
    pub succeeded: bool,
    stages: Vec<StageEntry>,
    diagnostics: Vec<Message>,
    /// Where in `diagnostics` those of the stages are.
    #[serde(skip)]
    positions: FxHashMap<Origin, usize>,
    /// What would have been printed without `--json`, unless that is a stage or its cost.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub output: Option<String>,
    checks: Vec<CheckEntry>,
    pub(super) runs: Vec<RunEntry>,
    expectations: Vec<ExpectationEntry>,
    pub reduced: Option<ReducedEntry>,
    pub link: Option<String>,
}

/// A diagnostic without what only the page acts on.
#[derive(Serialize)]
struct Message {
    severity: &'static str,
    code: Code,
    message: String,
    stage: Option<usize>,
    place: Option<Place>,
    labels: Vec<Label>,
    notes: Vec<String>,
    help: Option<String>,
    fixes: Vec<FixEntry>,
}

#[derive(Serialize)]
struct FixEntry {
    title: String,
    source: Option<Vec<Change>>,
    pipeline: Option<Vec<String>>,
}

#[derive(Serialize)]
struct StageEntry {
    name: String,
    options: String,
    status: &'static str,
    /// `None` if the pass failed, or did not run.
    ir: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cost: Option<CostEntry>,
}

#[derive(Default, Serialize)]
struct CostEntry {
    #[serde(flatten)]
    total: Figures,
    why_unknown: Vec<String>,
    layers: Vec<LayerEntry>,
}

#[derive(Serialize)]
struct LayerEntry {
    name: String,
    line: Option<u32>,
    shape: String,
    #[serde(flatten)]
    figures: Figures,
}

#[derive(Serialize)]
struct CheckEntry {
    part: usize,
    passed: bool,
    functions: Vec<String>,
    values: usize,
    values_on_seeded_operands: usize,
    stages: Vec<VerdictEntry>,
}

#[derive(Serialize)]
struct VerdictEntry {
    name: String,
    verdict: &'static str,
    op: Option<String>,
    since: Option<usize>,
    message: Option<String>,
    place: Option<Place>,
}

#[derive(Serialize)]
pub(super) struct RunEntry {
    pub part: usize,
    pub function: String,
    pub printed: String,
    pub results: Vec<ResultEntry>,
    pub expected: Vec<ExpectedEntry>,
}

#[derive(Serialize)]
pub(super) struct ResultEntry {
    element_type: String,
    shape: Vec<usize>,
    values: Option<Elements>,
}

#[derive(Serialize)]
pub(super) struct ExpectedEntry {
    pub result: usize,
    pub file: String,
    pub agrees: bool,
}

#[derive(Serialize)]
struct ExpectationEntry {
    kind: &'static str,
    place: Place,
    line: Option<isize>,
    met: bool,
}

#[derive(Serialize)]
pub struct ReducedEntry {
    pub module: String,
    /// The shell command that shows the failure, with `%s` for the module's file.
    pub command: String,
}

impl Document {
    pub fn text(&self) -> serde_json::Result<String> {
        serde_json::to_string_pretty(self).map(|text| text + "\n")
    }

    pub fn add_diagnostic(&mut self, diagnostic: Diagnostic, stage: Option<usize>) {
        let Diagnostic { severity, code, message, place, labels, notes, help, fixes, .. } = diagnostic;
        let (severity, fixes) = (severity_word(severity), fix_entries(fixes));
        self.diagnostics.push(Message { severity, code, message, stage, place, labels, notes, help, fixes });
    }

    pub(super) fn add_of_stage(&mut self, diagnostic: Diagnostic, origin @ [_, stage, _]: Origin) {
        self.positions.insert(origin, self.diagnostics.len());
        self.add_diagnostic(diagnostic, Some(stage));
    }

    /// Gives the diagnostics so far the fixes that have since been found for the messages of these stages.
    pub(super) fn add_fixes(&mut self, stages: &Stages, lines: &Lines) {
        for (number, part) in stages.parts.iter().enumerate() {
            for (index, stage) in part.stages.iter().enumerate() {
                for (position, found) in diagnostics(stage, lines).into_iter().enumerate() {
                    if let Some(&told) = self.positions.get(&[number, index, position]) {
                        self.diagnostics[told].fixes = fix_entries(found.fixes);
                    }
                }
            }
        }
    }

    pub(super) fn add_stages(&mut self, stages: &mut Stages, with_cost: bool) {
        for stage in 0..stages.count() {
            stages.forget_dumps();
            let Some(report) = of_read_stage(stages, stage) else { continue };
            let cost = || cost::of_stage(stages, stage, true, &|_, _| None).map(CostEntry::of).unwrap_or_default();
            self.stages.push(StageEntry {
                name: report.name,
                options: report.options,
                status: status_word(report.status),
                ir: Printer::new(stages, Constants::Full).stage(stage),
                cost: with_cost.then(cost),
            });
        }
    }

    /// The check of the part with that number, whose stages are the first part of `stages`.
    pub(super) fn add_check(&mut self, part: usize, check: &PartCheck, passed: bool, stages: &Stages, lines: &Lines) {
        let checked = stages.parts.iter().flat_map(|part| &part.stages).zip(check.verdicts());
        self.checks.push(CheckEntry {
            part,
            passed,
            functions: check.functions().map(str::to_owned).collect(),
            values: check.evidence().values,
            values_on_seeded_operands: check.evidence().on_seeded_operands,
            stages: checked
                .map(|(stage, verdict)| VerdictEntry::of(&stage.name, stage.status, verdict, lines))
                .collect(),
        });
    }

    pub(super) fn add_expectation(&mut self, expectation: &Expectation, met: bool, lines: &Lines) {
        let place = lines.place(expectation.comment);
        let line = expectation.distance.map(|distance| distance.saturating_add(place.line as isize));
        self.expectations.push(ExpectationEntry { kind: expectation.kind, place, line, met });
    }
}

fn status_word(status: Status) -> &'static str {
    match status {
        Status::Changed => "changed",
        Status::Unchanged => "unchanged",
        Status::Failed => "failed",
        Status::PartlyFailed => "partly-failed",
        Status::Pending | Status::NotRun => "not-run",
        Status::Skipped => "skipped",
    }
}

fn fix_entries(fixes: Vec<Fix>) -> Vec<FixEntry> {
    let entry = |Fix { title, edit, arguments }| match edit {
        Edit::Source(changes) => FixEntry { title, source: Some(changes), pipeline: None },
        Edit::Pipeline(_) => FixEntry { title, source: None, pipeline: Some(arguments) },
    };
    fixes.into_iter().map(entry).collect()
}

impl CostEntry {
    fn of(StageCost { total, why_unknown, layers }: StageCost) -> Self {
        let of_layer = |LayerCost { name, source_line, shape, figures, .. }| LayerEntry {
            name,
            line: source_line,
            shape,
            figures,
        };
        Self { total, why_unknown, layers: layers.into_iter().map(of_layer).collect() }
    }
}

impl VerdictEntry {
    fn of(name: &str, status: Status, verdict: &Verdict<Reason>, lines: &Lines) -> Self {
        let (word, op, since) = match verdict {
            _ if status == Status::Skipped => ("skipped", None, None),
            Verdict::Reference => ("reference", None, None),
            Verdict::Same => ("same", None, None),
            Verdict::Differs { op, .. } => ("differs", op.clone(), None),
            Verdict::DiffersSince(stage) => ("differs-since", None, Some(*stage)),
            Verdict::CannotRun(_) => ("cannot-run", None, None),
            Verdict::NothingCompared(_) => ("nothing-compared", None, None),
            Verdict::NotRun => ("not-checked", None, None),
        };
        let told = verdict.message().map(|message| message.clone().report(Severity::Error, lines));
        let place = told.as_ref().and_then(|told| told.place);
        Self { name: name.to_owned(), verdict: word, op, since, message: told.map(|told| told.message), place }
    }
}

impl ResultEntry {
    pub fn of(tensor: &Tensor, with_values: bool) -> Self {
        let values = with_values.then(|| Elements(tensor.clone()));
        Self { element_type: tensor.element.to_string(), shape: tensor.shape.clone(), values }
    }
}

/// In row-major order. What a JSON number cannot hold is a string that Python and JavaScript can convert.
struct Elements(Tensor);

impl Serialize for Elements {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self(tensor) = self;
        let stored = storage_type(&tensor.element);
        serializer.collect_seq((0..tensor.len()).map(|index| match tensor.is_float() {
            true => float(tensor.float_at(index)),
            false if tensor.element == Type::I1 => Value::Bool(tensor.int_at(index) != 0),
            false => integer(stored.wrap(tensor.int_at(index).into())),
        }))
    }
}

fn float(value: f64) -> Value {
    match value {
        f64::INFINITY => "Infinity".into(),
        f64::NEG_INFINITY => "-Infinity".into(),
        _ if value.is_nan() => "NaN".into(),
        _ => value.into(),
    }
}

fn integer(value: i128) -> Value {
    match i64::try_from(value) {
        Ok(number) if number.unsigned_abs() <= LARGEST_EXACT_INTEGER => number.into(),
        _ => value.to_string().into(),
    }
}
