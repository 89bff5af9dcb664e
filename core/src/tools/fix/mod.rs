//! Fixes: a change to the pipeline or the source that a trial run has shown to remove a message.
//!
//! The candidates come from the message's advice, and from nowhere else. Each costs a run, so there is a budget, which the
//! errors get first.

mod candidates;
mod draft;
mod onward;
mod reprint;
mod retype;
mod skip;
mod tokens;
mod trial;
mod unread;

pub use crate::diagnostic::{Change, Edit, Fix, Position};
pub(crate) use onward::next_pass;
pub(crate) use unread::read_pipeline;

use crate::diagnostic::{Advice, Lines, Reason, Severity};
use crate::import::dumps;
use crate::limits::{FIX_TRIAL_BYTES, FIX_TRIALS};
use crate::sorting::Sorting;
use crate::stages::{Part, Run};
use candidates::{Candidate, Plan, Proposer};
use trial::Trial;

/// Which message of a run: its part, its stage, and its position there.
type Address = [usize; 3];

/// Gives each message its fixes, and says whether there are any.
pub(crate) fn find_fixes(run: &mut Run) -> bool {
    let lines = run.stages.lines();
    let mut trials_left = (FIX_TRIAL_BYTES / run.stages.source.text.len().max(1)).clamp(2, FIX_TRIALS);
    let mut found = Vec::new();
    for (index, part) in run.stages.parts.iter().enumerate() {
        found.extend(fixes_in(run, (index, part), &lines, &mut trials_left));
    }
    let are_any = !found.is_empty();
    for ([part, stage, position], fixes) in found {
        run.stages.parts[part].stages[stage].messages[position].1.set_fixes(fixes);
    }
    are_any
}

fn fixes_in(
    run: &Run,
    (index, part): (usize, &Part),
    lines: &Lines,
    trials_left: &mut usize,
) -> Vec<(Address, Vec<Fix>)> {
    let mut messages: Vec<(Address, Severity, &Reason)> = Vec::new();
    for (number, stage) in part.stages.iter().enumerate().take(run.pipeline.steps.len() + 1) {
        let addressed = stage.messages.iter().enumerate();
        messages.extend(addressed.map(|(position, (severity, it))| ([index, number, position], *severity, it)));
    }
    messages.order_by_key(|&(_, severity, _)| severity != Severity::Error);

    let proposer = Proposer::new(run, part);
    // One pass that is missing is the cure of many errors.
    let mut trials: Vec<(Edit, Trial)> = Vec::new();
    let mut found = Vec::new();
    for (address @ [_, stage, _], _, message) in messages {
        let mut fixes = Vec::new();
        for advice in message.advice() {
            if *advice == Advice::SkipMissing {
                fixes.push(skip::skipping(&run.pipeline));
            }
            if *advice == Advice::ReadAsLog {
                let (edit, arguments) = (Edit::Pipeline(dumps::FLAG.to_owned()), vec![dumps::FLAG.to_owned()]);
                fixes.push(Fix { title: "Read it as a log".to_owned(), edit, arguments });
            }
            if *trials_left == 0 && !candidates::is_about_pipeline(advice) {
                continue;
            }
            let Some(Candidate { title, plan }) = proposer.candidate(message, advice, stage) else { continue };
            let fix = fix_of(title, &plan, lines);
            if *trials_left > 0 && !trials.iter().any(|(tried, _)| *tried == fix.edit) {
                *trials_left -= 1;
                trials.extend(Trial::run(run, part, stage, plan).map(|trial| (fix.edit.clone(), trial)));
            }
            if trials.iter().any(|(tried, trial)| *tried == fix.edit && trial.cures(message)) {
                fixes.push(fix);
            }
        }
        found.extend((!fixes.is_empty()).then_some((address, fixes)));
    }
    found
}

fn fix_of(title: String, plan: &Plan, lines: &Lines) -> Fix {
    match plan {
        Plan::Pipeline(pipeline) => pipeline.as_fix(title),
        Plan::Source(replacements) => {
            let changes = replacements.iter().map(|replacement| Change {
                start: lines.position(replacement.span.start),
                end: lines.position(replacement.span.end),
                text: replacement.text.clone(),
            });
            Fix { title, edit: Edit::Source(changes.collect()), arguments: Vec::new() }
        }
    }
}
