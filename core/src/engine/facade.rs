//! One source with its stages, and all that can be asked about them.
//!
//! The passes, Check and Reduce go a step at a time, so that whoever drives them can report progress and stop. No
//! method has logic of its own beyond keeping what took long to make.

use crate::diagnostic::{Code, Lines, Reason, Result, Severity, ensure, reason};
use crate::import::link::Pinned;
use crate::import::log::undecorated;
use crate::import::source::Source;
use crate::limits::STAGES;
use crate::pipeline::outline::{self, Entry, Field, Outline, PassInfo};
use crate::pipeline::{Invocation, Pipeline, Settings};
use crate::stages::{Constants, Keep, Printer, Run, Stages};
use crate::tools::check::{Check, CheckReport, Inputs, Inspection, Probe, Worked};
use crate::tools::course::{self, Submission};
use crate::tools::execute::Execution;
use crate::tools::export::{self, Export};
use crate::tools::fix;
use crate::tools::isolate::{self, Chosen};
use crate::tools::pin::Pin;
use crate::tools::reduce::{Reducing, Reduction};
use crate::tools::reference::{OpReference, examples, vocabulary};
use crate::tools::reprint::{self, Reprint};
use crate::tools::verify_diagnostics;
use crate::views::cost::{self, StageCost};
use crate::views::diff::{self, Comparison, DiffRow};
use crate::views::excerpt::{Excerpt, Window};
use crate::views::graph::{self, Graph, GraphOutline, GraphRequest};
use crate::views::indexing::{self, Indexing};
use crate::views::layers::{self, LayerRequest, Layers};
use crate::views::listing::{Listings, Pick, Viewer};
use crate::views::llvm_ir;
use crate::views::report::{self, Report, StageReport};
use crate::views::rules::{self, RuleReport};
use crate::views::sheet::{Folding, Sheets, Shown};
use crate::views::trace::{self, Target, Trace};
use crate::views::values::{self, ValueFacts};
use std::rc::Rc;

/// How long a reduction goes on before it tells where it stands.
const REDUCING_MS: f64 = 50.0;

/// What the engine needs from its surroundings. It has no clock of its own, so that it runs the same everywhere.
pub trait Host {
    /// Since any fixed moment.
    fn milliseconds(&self) -> f64;
    /// Called now and then from within an evaluation, with the steps that it has taken.
    fn evaluating(&mut self, steps: u64);
}

/// Nobody is waiting, and no time passes.
struct Unattended;

impl Host for Unattended {
    fn milliseconds(&self) -> f64 {
        0.0
    }

    fn evaluating(&mut self, _: u64) {}
}

/// Where the stages come from.
enum Subject {
    Run(Run),
    /// The pipeline cannot be read, so the source was only read.
    BrokenPipeline(Stages, Reason),
    Dumps(Stages),
}

impl Subject {
    fn of_log(source: Rc<Source>, settings: &Settings) -> Self {
        let plain = undecorated(&source.text).map(|text| Source::new(source.name.clone(), text));
        let source = plain.map_or(source, Rc::new);
        match Stages::of_log(source.clone(), settings) {
            Ok(stages) => {
                stages.read_first_dumps();
                Self::Dumps(stages)
            }
            Err(error) => {
                let (parts, no_passes) = (source.parts(None), Rc::new(Pipeline::empty(settings.clone())));
                Self::BrokenPipeline(Run::start(source, parts, no_passes, Keep::EveryStage).stages, error)
            }
        }
    }

    fn stages(&self) -> &Stages {
        match self {
            Self::Run(Run { stages, .. }) | Self::BrokenPipeline(stages, _) | Self::Dumps(stages) => stages,
        }
    }

    fn stages_mut(&mut self) -> &mut Stages {
        let (Self::Run(Run { stages, .. }) | Self::BrokenPipeline(stages, _) | Self::Dumps(stages)) = self;
        stages
    }

    /// For the tools that run the passes again.
    fn run(&self) -> Result<&Run> {
        match self {
            Self::Run(run) => Ok(run),
            Self::BrokenPipeline(_, error) => Err(reason!("the pipeline cannot be read: {}", error.message())),
            Self::Dumps(_) => Err(reason!("another program made these stages, so there is no pipeline to run")),
        }
    }
}

pub struct Engine {
    subject: Subject,
    /// A second file, until the passes have run and it becomes the last stage.
    against: Option<Source>,
    /// Its passes run last.
    pin: Option<Pin>,
    host: Box<dyn Host>,
    /// In milliseconds, for each pass that has run.
    times: Vec<u32>,
    check: Option<(Check, Inputs)>,
    reduction: Option<Reduction>,
    listings: Listings,
    sheets: Sheets,
}

/// Making the stages.
impl Engine {
    /// Reads the pipeline and the source, as the page gives them. A broken pipeline still lets the source be read.
    pub fn open(source: impl Into<String>, pipeline: &str, as_mlir_22: bool) -> Self {
        let source = Rc::new(Source::unnamed(source));
        let start = |pipeline: Pipeline| {
            let parts = source.parts(pipeline.settings.split_marker.as_deref());
            Run::start(source.clone(), parts, Rc::new(pipeline), Keep::EveryStage)
        };
        let read = Invocation::from_field(pipeline, as_mlir_22).and_then(|invocation| fix::read_pipeline(&invocation));
        Self::of(match read.and_then(|pipeline| within_limit(&source, pipeline)) {
            Ok(pipeline) if pipeline.settings.from_log => Subject::of_log(source.clone(), &pipeline.settings),
            Ok(pipeline) => Subject::Run(start(pipeline)),
            Err(error) => {
                let no_passes = Pipeline::empty(Settings { as_mlir_22, ..Settings::default() });
                Subject::BrokenPipeline(start(no_passes).stages, error)
            }
        })
    }

    /// Opens the source, and runs all the passes.
    pub fn finished(source: &str, pipeline: &str, as_mlir_22: bool) -> Self {
        let mut engine = Self::open(source, pipeline, as_mlir_22);
        while engine.step() {}
        engine
    }

    fn of(subject: Subject) -> Self {
        let (times, check, reduction, listings, sheets) = Default::default();
        Self {
            subject,
            against: None,
            pin: None,
            host: Box::new(Unattended),
            times,
            check,
            reduction,
            listings,
            sheets,
        }
    }

    pub fn hosted_by(self, host: impl Host + 'static) -> Self {
        Self { host: Box::new(host), ..self }
    }

    /// Has the module of a second file follow the last pass, as `--against` does.
    pub fn against(self, name: &str, text: &str) -> Self {
        Self { against: Some(Source::new(name.to_owned(), text.to_owned())), ..self }
    }

    /// Also takes the source through a pinned pipeline, unless the `earlier` engine's pin has done that. A log has no pin.
    pub fn pinning(self, pinned: &Pinned, earlier: Option<Pin>) -> Self {
        let stages = self.subject.stages();
        let pipeline =
            Pipeline::parse(&pinned.pipeline, pinned.as_mlir_22).and_then(|it| within_limit(&stages.source, it));
        Self { pin: (!stages.is_log()).then(|| Pin::new(pinned, pipeline, stages, earlier)), ..self }
    }

    pub fn into_pin(self) -> Option<Pin> {
        self.pin
    }

    /// Has the pinned run's last stage among the stages while `ask` runs, if that is what the comparison starts from.
    pub fn comparing<T>(&mut self, comparison: Option<Comparison>, ask: impl FnOnce(&mut Self) -> T) -> T {
        let beside = comparison.and_then(|it| Some((it.after, self.pin.as_ref()?.modules(it.before)?)));
        let aside = beside.map(|(compared, modules)| self.subject.stages_mut().set_beside(compared, &modules));
        let answer = ask(self);
        if let Some(aside) = aside {
            self.subject.stages_mut().put_back(aside);
        }
        answer
    }

    /// Makes the next stage, and says whether there was one.
    pub fn step(&mut self) -> bool {
        if self.run_pass() {
            return true;
        }
        let Some(file) = self.against.take() else {
            return self.pin.as_mut().is_some_and(|pin| pin.step(self.subject.stages()));
        };
        let settings = self.subject.run().map_or_else(|_| Settings::default(), |run| run.pipeline.settings.clone());
        self.subject.stages_mut().add_against(Rc::new(file), &settings);
        true
    }

    fn run_pass(&mut self) -> bool {
        let (Subject::Run(run), start) = (&mut self.subject, self.host.milliseconds()) else { return false };
        let has_run = run.step();
        self.times.extend(has_run.then(|| (self.host.milliseconds() - start) as u32));
        has_run
    }

    /// Frees the modules of a log's dumps, if they have become too many. They are read again as they are needed.
    pub fn forget_dumps(&mut self) {
        if let Subject::Dumps(stages) = &mut self.subject {
            stages.forget_dumps();
        }
    }

    fn viewer(&self) -> Viewer<'_> {
        Viewer::new(self.subject.stages(), &self.listings)
    }
}

/// The views. Stage 0 is the input, and a view of a stage that no part got to is `None`.
impl Engine {
    pub fn report(&self) -> Report {
        let about_pipeline = match &self.subject {
            Subject::Run(run) => {
                let remarks = run.pipeline.remarks.iter().map(|remark| (Severity::Remark, remark.clone()));
                remarks.chain(verify_diagnostics::verdict(run)).collect()
            }
            Subject::BrokenPipeline(_, error) => vec![(Severity::Error, error.clone())],
            Subject::Dumps(_) => Vec::new(),
        };
        let lines = self.subject.stages().lines();
        let pipeline =
            about_pipeline.into_iter().map(|(severity, it)| it.coded(Code::Pipeline).report(severity, &lines));
        let next_pass = self.subject.run().ok().and_then(fix::next_pass);
        let pinned = self.pin.as_ref().and_then(Pin::report).cloned().map(Box::new);
        Report { pipeline: pipeline.collect(), next_pass, pinned, ..report::report(self.subject.stages()) }
    }

    /// What the report will say of a log's stage once its dump has been read.
    pub fn read_stage(&self, stage: usize) -> Option<StageReport> {
        report::of_read_stage(self.subject.stages(), stage)
    }

    /// How long each of the first passes took, in milliseconds.
    pub fn times(&self, passes: usize) -> Vec<u32> {
        self.times.iter().take(passes).copied().collect()
    }

    /// The whole of a stage, with its constants in full. The one after the last is its LLVM IR.
    pub fn text(&self, stage: usize) -> Option<String> {
        match self.subject.stages() {
            stages if stage == stages.count() => llvm_ir::text(stages),
            stages => Printer::new(stages, Constants::Full).stage(stage),
        }
    }

    /// Whether the flags want the result as LLVM IR.
    pub fn wants_llvm_ir(&self) -> bool {
        self.subject.stages().printing.llvm_ir
    }

    /// A stage with its long constants folded. Every line of a stage that is asked for or told is a line of this.
    pub fn folded_text(&self, stage: usize) -> Option<Rc<str>> {
        Some(self.viewer().listing(stage)?.text.clone())
    }

    pub fn lines(&mut self, shown: Shown, folding: Folding, window: Window) -> Option<Excerpt> {
        self.sheets.excerpt(Viewer::new(self.subject.stages(), &self.listings), shown, folding, window)
    }

    pub fn lines_with(&mut self, shown: Shown, text: &str) -> Option<Vec<Pick>> {
        self.sheets.find(Viewer::new(self.subject.stages(), &self.listings), shown, text)
    }

    pub fn diff(&self, before: usize, after: usize) -> Option<Vec<DiffRow>> {
        diff::diff(self.viewer(), before, after)
    }

    pub fn rules(&self, stage: usize) -> Option<RuleReport> {
        rules::rules(self.subject.stages(), stage)
    }

    pub fn cost(&self, stage: usize, by_layer: bool) -> Option<StageCost> {
        cost::cost(self.viewer(), stage, by_layer)
    }

    pub fn trace(&self, target: &Target) -> Option<Trace> {
        match &self.pin {
            Some(pin) => pin.trace(self.viewer(), target),
            None => trace::trace(self.viewer(), target),
        }
    }

    /// The value that has this name on a line of a stage.
    pub fn value(&self, on: Pick, name: &str) -> Option<ValueFacts> {
        values::printed_value(self.viewer(), on, name)
    }

    /// The same for a line of the user's own text, from 1.
    pub fn written_value(&self, line: u32, name: &str) -> Option<ValueFacts> {
        values::written_value(self.viewer(), line, name)
    }

    pub fn graph(&self, request: &GraphRequest) -> Option<(GraphOutline, Graph)> {
        graph::graph(self.viewer(), request)
    }

    pub fn layers(&self, request: &LayerRequest) -> Option<Layers> {
        layers::layers(self.viewer(), request)
    }

    pub fn indexing(&self, of: Pick, point: &[i64]) -> Option<Indexing> {
        indexing::indexing(self.viewer(), of, point)
    }
}

/// The tools. They expect the passes to have run, and say in a sentence why they refuse.
impl Engine {
    /// Gives the messages in the report their fixes, and says whether there are any.
    pub fn find_fixes(&mut self) -> bool {
        match &mut self.subject {
            Subject::Run(run) => fix::find_fixes(run),
            Subject::BrokenPipeline(..) | Subject::Dumps(_) => false,
        }
    }

    /// What `--run` prints: the output and the results of the last stage.
    pub fn execute(&self, inputs: &Inputs) -> Result<String, String> {
        let parts = self.subject.stages().parts.iter();
        let text = |part| Execution::of(part, inputs, &mut |_| {}, &mut |_| {})?.text();
        parts.map(text).collect::<Result<_>>().map_err(sentence)
    }

    /// Refuses a result of the last stage that differs from a `.npy` file. It runs on the inputs of the check.
    pub fn expect(&mut self, result: usize, name: &str, bytes: &[u8]) -> Result<(), String> {
        let with_help = |reason: Reason| {
            let told = reason.report(Severity::Error, &Lines::new(""));
            [told.message].into_iter().chain(told.help).collect::<Vec<_>>().join("; ")
        };
        self.execution().map_err(sentence)?.expect(result, name, bytes).map_err(with_help)
    }

    /// A result of the last stage as a `.npy` file. It runs on the inputs of the check.
    pub fn save(&mut self, result: usize) -> Result<Vec<u8>, String> {
        self.execution().and_then(|execution| execution.saved(result)).map_err(sentence)
    }

    fn execution(&mut self) -> Result<Execution<'_>> {
        let Self { check, subject, host, .. } = self;
        let started = check.as_ref().zip(subject.stages().parts.first());
        let ((_, inputs), part) = started.ok_or_else(|| reason!("Check has not run"))?;
        Execution::of(part, inputs, &mut |_| {}, &mut |steps| host.evaluating(steps))
    }

    /// Drops any earlier check.
    pub fn start_check(&mut self, inputs: &Inputs) {
        self.check = Some((Check::start(self.subject.stages(), inputs), inputs.clone()));
    }

    /// Checks the next stage, and says whether there was one.
    pub fn step_check(&mut self) -> bool {
        self.forget_dumps();
        let Self { check: Some((check, _)), subject, host, .. } = self else { return false };
        check.step(subject.stages(), &mut |steps| host.evaluating(steps))
    }

    /// `None` if no check was started.
    pub fn check_report(&self) -> Option<CheckReport> {
        Some(self.check.as_ref()?.0.report(self.subject.stages()))
    }

    /// The tensor behind a line of a checked stage.
    pub fn inspect(&mut self, probe: &Probe) -> Option<Inspection> {
        let Self { check: Some((check, _)), subject, host, listings, .. } = self else { return None };
        check.inspect(Viewer::new(subject.stages(), listings), probe, &mut |steps| host.evaluating(steps))
    }

    /// How an op of a checked stage computed one element of its result.
    pub fn work_out(&mut self, of: Pick, index: &[usize]) -> Option<Worked> {
        let Self { check: Some((check, _)), subject, host, listings, .. } = self else { return None };
        check.work_out(Viewer::new(subject.stages(), listings), of, index, &mut |steps| host.evaluating(steps))
    }

    /// Makes some more trials of the reduction, or the first of a new one. After a check, a wrong result is a failure.
    pub fn reduce(&mut self, afresh: bool) -> Reducing {
        let start = |run: &Run| {
            let inputs = self.check.as_ref().map(|(_, inputs)| inputs);
            Reduction::of_failure(&run.stages.source, Rc::new((*run.pipeline).clone().without_expectations()), inputs)
        };
        let under_way = self.reduction.take().filter(|_| !afresh);
        let mut reduction = match under_way.map_or_else(|| self.subject.run().and_then(start), Ok) {
            Ok(reduction) => reduction,
            Err(reason) => return Reducing::Refused(sentence(reason)),
        };
        let deadline = self.host.milliseconds() + REDUCING_MS;
        while reduction.step() {
            if self.host.milliseconds() >= deadline {
                return Reducing::UnderWay(self.reduction.insert(reduction).progress());
            }
        }
        Reducing::Finished(reduction.result())
    }

    pub fn export(&self, wanted: &Export) -> Result<String, String> {
        self.subject.run().and_then(|run| export::export(run, wanted)).map_err(sentence)
    }

    pub fn isolate(&self, ops: Chosen) -> Result<Reprint, String> {
        let pipeline = self.subject.run().ok().map(|run| run.pipeline.as_ref());
        isolate::isolate(self.viewer(), pipeline, ops).map_err(sentence)
    }

    pub fn formatted(&self) -> Option<Reprint> {
        Some(self.subject.stages()).filter(|stages| !stages.is_log()).and_then(reprint::formatted)
    }

    pub fn continued_from(&self, stage: usize) -> Option<Reprint> {
        match &self.subject {
            Subject::Run(run) => reprint::continued_from(run, stage),
            Subject::Dumps(stages) => reprint::continued_from_dump(stages, stage),
            Subject::BrokenPipeline(..) => None,
        }
    }

    /// The op that a lesson's link points at.
    pub fn find_op(&self, path: &str) -> Option<Pick> {
        course::find_op(self.viewer(), path)
    }

    /// Refuses a wrong answer to an exercise, with what to tell the learner.
    pub fn judge(&self, submission: &Submission, selected: Option<Pick>) -> Result<(), String> {
        let broken_pipeline = match &self.subject {
            Subject::BrokenPipeline(_, error) => Some(error),
            Subject::Run(_) | Subject::Dumps(_) => None,
        };
        course::judge(self.viewer(), broken_pipeline, submission, selected).map_err(sentence)
    }
}

/// What does not depend on the source.
impl Engine {
    /// The passes that a pipeline can have.
    pub fn passes() -> Vec<PassInfo> {
        outline::catalog()
    }

    /// A pipeline as a list of passes; with `entries`, once those have been written in place of its own.
    pub fn outline(field: Field, entries: Option<Vec<Entry>>, as_mlir_22: bool) -> Result<Outline, String> {
        let outline = match entries {
            Some(entries) => outline::write(&field, entries, as_mlir_22),
            None => outline::read(field, as_mlir_22),
        };
        outline.map_err(sentence)
    }

    /// The op rows, as JSON for the editor's script.
    pub fn vocabulary() -> Option<String> {
        serde_json::to_string(&vocabulary::vocabulary()).ok()
    }

    /// The entries for the text of `ops.mlir`.
    pub fn op_reference(examples: &str) -> Vec<OpReference> {
        examples::op_reference(examples)
    }
}

fn within_limit(source: &Source, pipeline: Pipeline) -> Result<Pipeline> {
    let parts = source.parts(pipeline.settings.split_marker.as_deref()).len();
    ensure!(
        parts.saturating_mul(pipeline.reach() + 1) <= STAGES,
        Limit,
        "the input's {parts} parts would have more than the limit of {STAGES} stages in all"
    );
    Ok(pipeline)
}

fn sentence(reason: Reason) -> String {
    reason.message().to_owned()
}
