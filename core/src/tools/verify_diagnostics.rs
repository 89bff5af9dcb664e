//! `--verify-diagnostics`: holds the messages of a run against those that the source's comments expect.
//!
//! A test is written for `mlir-opt`, so what only Stepdown says must not fail it: every warning and remark of ours, and
//! each error after the one at which `mlir-opt` stops. Nor may what Stepdown cannot do pass for an expected error.

use crate::diagnostic::{Code, Reason, Severity, counted, reason};
use crate::dialects::GRAMMAR;
use crate::import::expectations::{Expectation, Expectations};
use crate::import::{lexer, module};
use crate::ir::Traits;
use crate::pipeline::{Expecting, Step};
use crate::stages::{Part, Run, Stage, Status};

/// How one part of a source fares as a test.
pub struct Judgement {
    /// Each with whether it is met.
    pub expectations: Vec<(Expectation, bool)>,
    /// Why the test fails, if it does.
    pub failures: Vec<Reason>,
    pub warnings: Vec<Reason>,
    /// Whether reading the part or a pass failed, as the test may want.
    pub has_errors: bool,
}

/// `None` without the flag. The passes must have run.
pub fn judge(run: &Run, part: &Part) -> Option<Judgement> {
    let (expecting, source) = (run.pipeline.settings.expecting?, &run.stages.source.text);
    let expectations = Expectations::of(source, part.range.clone(), &run.pipeline.settings);
    // The module of a second file is no part of the test.
    let stages = part.stages.iter().take(run.pipeline.steps.len() + 1);
    let failed = stages.clone().enumerate().find(|(_, stage)| stage.status == Status::Failed);

    let mut given = expectations.no_marks();
    for (severity, message) in stages.flat_map(|stage| &stage.messages) {
        if !is_stepdowns_own(message, source) {
            given.add(expectations.line_of(message), *severity);
        }
    }
    let has_come = |it: &Expectation| it.severity.is_some_and(|kind| given.has(it.line(), kind));
    // Our notes have no lines, so an expected one is taken to come with its message.
    let has_notes = expectations.all.iter().any(has_come);
    let is_met = Vec::from_iter(expectations.all.iter().map(|it| has_come(it) || (it.severity.is_none() && has_notes)));

    let mut failures = Vec::new();
    let first_error = failed.and_then(|(_, stage)| stage.errors().next());
    if let Some(error) = first_error.filter(|error| is_stepdowns_own(error, source)) {
        let failure = reason!(Expectation, "the test cannot be judged, since Stepdown stops where mlir-opt may go on");
        failures.push(beside(error, failure));
    } else {
        if let Some((index, stage)) = failed.filter(|_| expecting == Expecting::All) {
            let errors = unexpected(run, part, (index, stage), &expectations);
            failures.extend(errors.into_iter().map(|error| beside(error, not_expected(expectations.line_of(error)))));
        }
        let unmet = expectations.all.iter().zip(&is_met).filter(|(_, is_met)| !**is_met);
        failures
            .extend(unmet.map(|(it, _)| reason!(Expectation, "the expected {} does not come", it.kind).at(it.comment)));
    }
    let malformed = reason!(Expectation, "this expects nothing, here as in mlir-opt")
        .note("an expectation ends its line, as in: // expected-error @+1 {{words}}");
    Some(Judgement {
        warnings: expectations.malformed.iter().map(|&comment| malformed.clone().at(comment)).collect(),
        expectations: expectations.all.into_iter().zip(is_met).collect(),
        failures,
        has_errors: failed.is_some(),
    })
}

/// For a reader who sees every message anyway: whether the test passes, and why not. Empty until the passes have run.
pub fn verdict(run: &Run) -> Vec<(Severity, Reason)> {
    let is_pending = |part: &Part| part.stages.iter().any(|stage| stage.status == Status::Pending);
    if run.pipeline.settings.expecting.is_none() || run.stages.parts.iter().any(is_pending) {
        return Vec::new();
    }
    let (mut expected, mut has_passed, mut details) = (0, true, Vec::new());
    for judgement in run.stages.parts.iter().filter_map(|part| judge(run, part)) {
        expected += judgement.expectations.len();
        has_passed &= judgement.failures.is_empty();
        details.extend(judgement.failures.into_iter().chain(judgement.warnings).map(|it| (Severity::Warning, it)));
    }
    let summary = match has_passed {
        true => (Severity::Remark, reason!(Expectation, "the test passes, with {}", counted(expected, "expectation"))),
        false => (Severity::Warning, reason!(Expectation, "the test fails")),
    };
    details.insert(0, summary);
    details
}

fn not_expected(line: Option<usize>) -> Reason {
    let failure = reason!(Expectation, "no comment expects an error on this line");
    match line {
        None => failure.note("the op's loc(...) puts the error in another file, where no comment can expect it"),
        Some(0) => failure.help("the error has no known location, so expect it with @unknown"),
        Some(_) => failure,
    }
}

fn beside(error: &Reason, failure: Reason) -> Reason {
    error.span().into_iter().fold(failure, Reason::at)
}

/// Whether the message is about what Stepdown lacks, and not about the module.
fn is_stepdowns_own(message: &Reason, source: &str) -> bool {
    let written = message.span().and_then(|span| source.get(span.range()));
    let dialect = written.and_then(|name| name.trim_start_matches('"').split('.').next());
    match message.code() {
        Some(Code::Pipeline | Code::Limit | Code::Internal) => true,
        Some(Code::UnknownDialect) => dialect.is_some_and(|dialect| GRAMMAR.is_registered(dialect)),
        _ => false,
    }
}

/// The errors of the failed stage that `mlir-opt` would give too, and that no comment expects.
///
/// Its parser stops at the first error, and so does a pass on the whole module. Its verifier and a nested pass give one
/// for each function, and `tosa-validate` one for each op.
fn unexpected<'s>(
    run: &Run,
    part: &Part,
    (index, stage): (usize, &'s Stage),
    expectations: &Expectations,
) -> Vec<&'s Reason> {
    let (source, expected) = (&run.stages.source.text, expectations.marks());
    let is_expected = |error: &Reason| expected.has(expectations.line_of(error), Severity::Error);
    if stage.errors().all(is_expected) {
        return Vec::new();
    }
    let goes_by_function = match run.pipeline.steps[..index].last().and_then(Step::scheduled) {
        Some(pass) => !pass.path.is_empty(),
        None => module::read(source, part.range.clone(), &run.pipeline.settings).is_ok(),
    };
    let starts = if goes_by_function { starts_of_functions(source, part) } else { Vec::new() };
    let function = |error: &Reason| error.span().map(|span| starts.partition_point(|&it| it <= span.start as usize));
    // Which of a function's errors `mlir-opt` finds first is only known of the stage's first.
    let mut settled = Vec::from_iter(stage.errors().filter(|error| is_expected(error)).map(function));
    let mut found = Vec::new();
    for (position, error) in stage.errors().enumerate().filter(|(_, error)| !is_expected(error)) {
        let is_first_in_function = goes_by_function && !settled.contains(&function(error));
        if position == 0 || is_first_in_function || error.code() == Some(Code::Validation) {
            settled.push(function(error));
            found.push(error);
        }
    }
    found
}

/// It goes by the text, since a stage with errors has no module.
fn starts_of_functions(source: &str, part: &Part) -> Vec<usize> {
    let is_function = |token: &lexer::Token| GRAMMAR.kind(token.text.trim_matches('"')).has(Traits::ISOLATED);
    lexer::code(&source[part.range.clone()]).filter(is_function).map(|token| part.range.start + token.offset).collect()
}
