//! `--run`: the last stage of a part, executed.

use crate::diagnostic::{Reason, Result, reason};
use crate::inputs::{Feed, Inputs};
use crate::stages::Part;

/// What the entry function prints, and then a line for each of its results. The part must have kept its input, on
/// which the arguments are settled.
pub fn execute(part: &Part, inputs: &Inputs, remark: &mut dyn FnMut(Reason)) -> Result<String> {
    let modules = part.module(0).zip(part.stages.last().and_then(|stage| stage.module()));
    let (input, last) = modules.ok_or_else(|| reason!("there is no IR to run"))?;
    let feed = Feed::new(input, inputs)?;
    feed.remark().into_iter().for_each(remark);
    Ok(feed.run(last, None, &mut |_| {})?.to_string())
}
