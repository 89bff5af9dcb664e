//! The fixes for a pipeline that cannot be read. Their trial is to read it again.

use super::skip::skipping;
use crate::diagnostic::{Advice, Fix, Reason, Result};
use crate::limits::FIX_TRIALS;
use crate::pipeline::{Invocation, Pipeline};

/// What the flags come to. A refusal has its fixes.
pub(crate) fn read_pipeline(invocation: &Invocation) -> Result<Pipeline> {
    Pipeline::of(invocation).map_err(|mut error| {
        error.set_fixes(respelling(&error, invocation).into_iter().chain(going_past(&error, invocation)).collect());
        error
    })
}

/// Only a pipeline without any typo can be read, so one fix mends them all.
fn respelling(error: &Reason, invocation: &Invocation) -> Option<Fix> {
    let (mut invocation, mut error, mut changes) = (invocation.pipeline_only(), error.clone(), Vec::new());
    for _ in 0..FIX_TRIALS {
        let Some(Advice::Rename { written, meant }) = error.advice().first() else { break };
        invocation.respell(written, meant);
        changes.push(format!("'{written}' to '{meant}'"));
        match Pipeline::of(&invocation) {
            Ok(pipeline) => return Some(pipeline.as_fix(format!("Change {}", changes.join(", and ")))),
            Err(next) => error = next,
        }
    }
    None
}

/// A name that is taken for a typo may be a pass of another project.
fn going_past(error: &Reason, invocation: &Invocation) -> Option<Fix> {
    let mut invocation = error.advice().contains(&Advice::SkipMissing).then(|| invocation.pipeline_only())?;
    invocation.settings.skip_missing = true;
    Pipeline::of(&invocation).ok().as_ref().map(skipping)
}
