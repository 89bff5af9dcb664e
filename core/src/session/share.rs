//! A session as others can take it up: on the real tools, in an issue, or from a shorter link.

use super::input::read;
use super::{Constants, Reduced, Report, Run, Session, Status};
use crate::Options;
use crate::assist::export::{self, Expected, Reproducer};
use crate::diagnostic::{Diagnostic, Result, Severity, ensure, reason, refuse};
use crate::dialects::{self, GRAMMAR};
use crate::import::lexer::{self, Kind, Token};
use crate::pipeline::spell;
use crate::text::{self, PrintOptions};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

/// Constants with more elements count as weights. The second is for passes that read tables and scales.
const WEIGHT_ELEMENTS: [u64; 2] = [16, 1024];

/// A text that a finished session can give.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Export {
    Issue {
        link: Option<String>,
    },
    Command,
    LitTest,
    /// The module without its weights, if every pass then has the same status and errors.
    WithoutWeights,
    /// The module of this reduction, if the same pass fails on it with the same error.
    Confirmed(Reduced),
}

impl Session {
    pub fn export(&self, export: &Export) -> Result<String> {
        if let Some(error) = first_error(&self.about_pipeline) {
            refuse!("the pipeline cannot be read: {}", error.message);
        }
        let first = self.runs.first().ok_or_else(|| reason!("there is no module"))?;
        match export {
            Export::Issue { link } => {
                Ok(export::issue(&self.reproducer(first), &outcome(&self.report()), link.as_deref()))
            }
            Export::Command => Ok(self.reproducer(first).command()),
            Export::LitTest => self.lit_test(first),
            Export::WithoutWeights => self.without_weights(first),
            Export::Confirmed(Reduced { module, pipeline, .. }) => {
                let trial =
                    Session::finished(module, pipeline, &Options { as_mlir_22: first.invocation.as_mlir_22 }).report();
                ensure!(failure(&trial) == failure(&self.report()), "the reduced module fails with another error");
                Ok(module.clone())
            }
        }
    }

    fn reproducer(&self, first: &Run) -> Reproducer {
        let module = self.joined(first, text_for_mlir_opt);
        let tolerant = first.invocation.allow_unregistered || !first.invocation.as_mlir_22;
        let calls = first.invocation.for_mlir_opt(&first.schedule, tolerant && names_unregistered_dialect(&module));
        Reproducer { module, calls, faults: self.faults_that_show(first) }
    }

    /// The remarks that the passes make only because they avoid a fault of MLIR 22, if its result is another for it.
    fn faults_that_show(&self, first: &Run) -> Vec<String> {
        let ours = self.report();
        let mut faults = remarks_of_passes(&ours);
        if faults.is_empty() || first.invocation.as_mlir_22 {
            return Vec::new();
        }
        let module = self.joined(first, text_for_mlir_opt);
        let flags =
            first.invocation.flags_with_pipeline(&spell(&first.schedule.steps()[..first.schedule.passes.len()]));
        let trial =
            Session::finished(&module, &format!("--allow-unregistered-dialect {flags}"), &Options { as_mlir_22: true });
        let theirs = remarks_of_passes(&trial.report());
        faults.retain(|remark| !theirs.contains(remark));
        let last = (0..ours.stages.len()).rfind(|&stage| self.runs.iter().any(|run| run.module(stage).is_some()));
        let differs = last.is_some_and(|last| self.text(last, Constants::Full) != trial.text(last, Constants::Full));
        if differs { faults } else { Vec::new() }
    }

    fn lit_test(&self, first: &Run) -> Result<String> {
        if let Some(dead_end) = first.schedule.dead_end() {
            return Err(dead_end.after("the result is not known, since "));
        }
        let mut reproducer = self.reproducer(first);
        // Locations would name the test's file.
        reproducer.calls.iter_mut().for_each(|flags| flags.retain(|flag| !flag.starts_with("--mlir-print-debuginfo")));
        let trial =
            Session::finished(&reproducer.module, &reproducer.calls.concat().join(" "), &Options { as_mlir_22: true });
        let expected = match first_error(trial.report().diagnostics()) {
            Some(error) => Expected::Error { line: error.place.map(|place| place.line) },
            None => {
                let last = first.schedule.passes.len();
                Expected::Output(trial.runs.iter().filter_map(|run| run.text(last, Constants::Full)).collect())
            }
        };
        Ok(export::lit_test(&reproducer, &expected))
    }

    fn without_weights(&self, first: &Run) -> Result<String> {
        let pipeline = first.invocation.with_pipeline(&spell(&first.schedule.steps()));
        let (ours, whole) = (self.report(), self.joined(first, |run| reprinted(run, None)));
        let mut refusal = reason!("the module has no weights to drop");
        for most in WEIGHT_ELEMENTS {
            let lighter = self.joined(first, |run| reprinted(run, Some(most)));
            if lighter == whole {
                break;
            }
            let theirs =
                Session::finished(&lighter, &pipeline, &Options { as_mlir_22: first.invocation.as_mlir_22 }).report();
            let differing = ours.stages.iter().zip(&theirs.stages).find(|(ours, theirs)| {
                ours.status != theirs.status || !errors(&ours.diagnostics).eq(errors(&theirs.diagnostics))
            });
            match differing {
                Some((stage, _)) => refusal = reason!("without the weights, {} has another outcome", stage.name),
                None => return Ok(lighter),
            }
        }
        Err(refusal)
    }

    /// The source, with another text for each part that `rewritten` has one for.
    fn joined(&self, first: &Run, rewritten: impl Fn(&Run) -> Option<String>) -> String {
        let part = |run: &Run| {
            let text = rewritten(run).unwrap_or_else(|| written(run).replace("\r\n", "\n").replace(is_unusual, " "));
            format!("{}\n", text.trim_start_matches('\n').trim_end())
        };
        let marker = first.invocation.split_marker.as_deref().unwrap_or_default();
        self.runs.iter().map(part).collect::<Vec<_>>().join(&format!("\n{marker}\n\n"))
    }
}

fn written(run: &Run) -> &str {
    run.source.text.get(run.part.clone()).unwrap_or_default()
}

/// `None` where the user's own text will do.
fn text_for_mlir_opt(run: &Run) -> Option<String> {
    let will_do = !run.report.upgraded && !written(run).replace("\r\n", "\n").contains(is_unusual);
    if will_do { None } else { reprinted(run, None) }
}

/// Whether `mlir-opt` would refuse the character, or a terminal act on it.
fn is_unusual(c: char) -> bool {
    let invisible =
        c.is_control() || c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}'..='\u{200d}' | '\u{2060}');
    invisible && !matches!(c, ' ' | '\t' | '\n')
}

/// The part once upgraded, if it can be read. Only the generic form can show an invalid module.
fn reprinted(run: &Run, most_elements: Option<u64>) -> Option<String> {
    let module = read(&run.source.text, run.part.clone(), &run.invocation).ok()?.module;
    let options = PrintOptions {
        generic: dialects::verify(&module).is_err(),
        elide_elements_over: most_elements,
        // A resource's limit is in hex digits, of which a 32-bit element has 8.
        elide_resources_over: most_elements.map(|most| most * 8),
        ..PrintOptions::default()
    };
    Some(text::print(&module, module.root, &GRAMMAR, options))
}

/// Looks for `"x.op"(`, `!x.type` and `#x.attribute`.
fn names_unregistered_dialect(module: &str) -> bool {
    let is_unregistered = |Token { kind, text, offset }: Token| {
        let after = module[offset + text.len()..].trim_start();
        let is_name = match kind {
            Kind::String => after.starts_with('('),
            Kind::Word => text.starts_with(['!', '#']) && (text.contains('.') || after.starts_with('<')),
            _ => false,
        };
        let dialect = || text[1..].split(['.', '"']).next().filter(|dialect| !dialect.is_empty());
        is_name && dialect().is_some_and(|dialect| !GRAMMAR.is_registered(dialect))
    };
    lexer::code(module).any(is_unregistered)
}

/// Each different one once, after the name of its pass.
fn remarks_of_passes(report: &Report) -> Vec<String> {
    let mut remarks = IndexSet::<_, FxBuildHasher>::default();
    for stage in report.stages.iter().skip(1) {
        let found = stage.diagnostics.iter().filter(|found| found.severity == Severity::Remark);
        remarks
            .extend(found.map(|remark| format!("{}: {}", stage.name, remark.message).replace(char::is_control, " ")));
    }
    remarks.into_iter().collect()
}

fn first_error<'a>(diagnostics: impl IntoIterator<Item = &'a Diagnostic>) -> Option<&'a Diagnostic> {
    diagnostics.into_iter().find(|diagnostic| diagnostic.severity == Severity::Error)
}

fn errors(diagnostics: &[Diagnostic]) -> impl Iterator<Item = &str> {
    diagnostics.iter().filter(|found| found.severity == Severity::Error).map(|error| error.message.as_str())
}

/// The first stage with an error, and its message.
fn failure(report: &Report) -> Option<(&str, &str)> {
    report.stages.iter().find_map(|stage| Some((stage.name.as_str(), errors(&stage.diagnostics).next()?)))
}

/// A line for each stage, with its errors and warnings under it.
fn outcome(report: &Report) -> String {
    let mut text = String::new();
    for (number, stage) in report.stages.iter().enumerate() {
        let status = match stage.status {
            Status::Unchanged if number == 0 && report.upgraded => "upgraded from another version of TOSA",
            Status::Unchanged if number == 0 => "valid",
            Status::Unchanged => "no change",
            Status::Changed => "changed",
            Status::Failed => "failed",
            Status::PartlyFailed => "failed for some parts",
            Status::Pending | Status::NotRun => "not run",
        };
        text += &format!("{}: {status}\n", stage.name);
        for found in stage.diagnostics.iter().filter(|found| found.severity != Severity::Remark) {
            let severity = if found.severity == Severity::Error { "error" } else { "warning" };
            text += &format!("  {severity}: {}\n", found.message);
            text.extend(found.notes.iter().map(|note| format!("  note: {note}\n")));
        }
    }
    text
}
