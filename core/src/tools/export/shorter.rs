//! A smaller module for a shorter link. It is given only once a run has shown that it has the same outcome.

use super::module_text::elided;
use crate::diagnostic::{Diagnostic, Result, Severity, ensure, reason};
use crate::pipeline::Pipeline;
use crate::stages::Run;
use crate::tools::reduce::Reduced;
use crate::views::report::{Report, StageReport, report};

/// Constants with more elements count as weights. The second is for passes that read tables and scales.
const WEIGHT_ELEMENTS: [u64; 2] = [16, 1024];

pub fn without_weights(run: &Run) -> Result<String> {
    let (ours, whole) = (report(&run.stages), elided(run, None));
    let mut refusal = reason!("the module has no weights to drop");
    for most in WEIGHT_ELEMENTS {
        let lighter = elided(run, Some(most));
        if lighter == whole {
            break;
        }
        let theirs = report(&Run::finished(&lighter, Pipeline::clone(&run.pipeline)).stages);
        let mut pairs = ours.stages.iter().zip(&theirs.stages);
        match pairs.find(|(ours, theirs)| ours.status != theirs.status || !errors(ours).eq(errors(theirs))) {
            Some((stage, _)) => refusal = reason!("without the weights, {} has another outcome", stage.name),
            None => return Ok(lighter),
        }
    }
    Err(refusal)
}

pub fn confirmed(run: &Run, Reduced { module, pipeline, .. }: &Reduced) -> Result<String> {
    let trial = Run::finished(module, Pipeline::parse(pipeline, run.pipeline.settings.as_mlir_22)?);
    let (ours, theirs) = (report(&run.stages), report(&trial.stages));
    ensure!(failure(&theirs) == failure(&ours), "the reduced module fails with another error");
    Ok(module.clone())
}

fn errors(stage: &StageReport) -> impl Iterator<Item = &str> {
    let is_error = |found: &&Diagnostic| found.severity == Severity::Error;
    stage.diagnostics.iter().filter(is_error).map(|error| error.message.as_str())
}

/// The first stage with an error, and its message.
fn failure(report: &Report) -> Option<(&str, &str)> {
    report.stages.iter().find_map(|stage| Some((stage.name.as_str(), errors(stage).next()?)))
}
