//! `--check`: a line for each stage, on standard error.

use crate::terminal;
use stepdown_core::internal::{Check, Inputs, Run, Source};

/// Says whether every stage ran, and gave the input's result.
pub fn check(run: &Run, inputs: &Inputs, source: &Source) -> bool {
    let (mut check, mut passed) = (Check::start(run, inputs), true);
    check.remark().iter().for_each(|remark| terminal::tell(remark, None));
    for (index, stage) in run.report().stages.iter().enumerate() {
        let Some(verdict) = check.step(run, &mut |_| {}) else { break };
        terminal::write(&format!("check: stage {index}, {}: {}\n", stage.name, verdict.summary()));
        verdict.diagnostic().into_iter().for_each(|diagnostic| terminal::tell(diagnostic, Some(source)));
        passed &= verdict.diagnostic().is_none();
    }
    if passed {
        terminal::write("check: no difference on these inputs; that is a test, not a proof\n");
    }
    passed
}
