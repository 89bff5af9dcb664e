//! Isolate: some ops of a stage as a module of their own.
//!
//! They become the body of one function. The constants that they use come along, as do the globals and the functions
//! that they name. Any other value that they use is an argument, and what they give to the rest is a result.

mod choose;
mod function;
mod symbols;

use super::reprint::{Reprint, print_whole};
use crate::diagnostic::{Result, reason};
use crate::dialects;
use crate::ir::{Module, Op};
use crate::pipeline::Pipeline;
use crate::stages::Stages;
use crate::views::listing::Viewer;
use serde::{Deserialize, Serialize};

/// The ops that start on some lines, of which both ends count.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Chosen {
    /// Lines of a stage's listing, from 0.
    Listed { stage: usize, first: usize, last: usize },
    /// Lines of the user's text, from 1.
    Written { first: u32, last: u32 },
}

/// The module's text. For ops of a later stage, it comes with the passes of `pipeline` that are still to run.
pub(crate) fn isolate(viewer: Viewer, pipeline: Option<&Pipeline>, chosen: Chosen) -> Result<Reprint> {
    let stages = viewer.stages;
    let (stage, module) = match chosen {
        Chosen::Written { first, last } => (0, written(stages, first.min(last), first.max(last))?),
        Chosen::Listed { stage, first, last } => {
            let listing = viewer.listing(stage).ok_or_else(|| reason!("that stage has no IR"))?;
            let lines = first.min(last)..=first.max(last);
            let owner = listing.op_at(*lines.start()).ok_or_else(choose::nothing)?;
            let starting = listing.ops().filter(|(line, op)| lines.contains(line) && op.part == owner.part);
            let mut ops: Vec<Op> = starting.map(|(_, op)| op.op).collect();
            ops.extend(ops.is_empty().then_some(owner.op));
            // The stage after the last is its LLVM IR, whose lines have the last one's ops.
            let stage = stage.min(stages.count() - 1);
            (stage, isolated(viewer.op(stage, owner).ok_or_else(choose::nothing)?.module, &ops)?)
        }
    };
    // Locations hold the names that the layers had in their framework.
    let has_locations = module.preorder(module.root).into_iter().any(|op| module.op(op).loc().written.is_some());
    let pipeline = match pipeline {
        Some(_) if stage == 0 => None,
        Some(pipeline) => Some(pipeline.with_steps(pipeline.steps.iter().skip(stage).cloned()).field_text()),
        None => Some(String::new()),
    };
    let module = print_whole(stages, &module, has_locations || stages.printing.locations).0;
    Ok(Reprint { module: format!("{}\n", module.trim_end()), pipeline, changes: Vec::new() })
}

/// The ops of the input that start on those lines of the source, which count from 1.
pub(crate) fn written(stages: &Stages, first: u32, last: u32) -> Result<Module> {
    let lines = stages.lines();
    let mut modules = stages.parts.iter().filter_map(|part| part.module(0)).peekable();
    modules.peek().ok_or_else(|| reason!("the input has errors, so no op of it can be isolated"))?;
    let mut found = modules.filter_map(|module| {
        let mut ops = module.preorder(module.root);
        ops.retain(|&op| {
            op != module.root && (first..=last).contains(&lines.position(module.op(op).span().start).line)
        });
        (!ops.is_empty()).then_some((module, ops))
    });
    match (found.next(), found.next()) {
        (Some((module, ops)), None) => isolated(module, &ops),
        (Some(_), Some(_)) => Err(reason!("these ops are in several parts of the split input")),
        (None, _) if first == last => Err(reason!("no op starts on line {first}")),
        (None, _) => Err(reason!("no op starts on lines {first} to {last}")),
    }
}

fn isolated(original: &Module, ops: &[Op]) -> Result<Module> {
    let ops = choose::statements(original, ops)?;
    let mut module = original.clone();
    let (function, home) = function::gather(&mut module, &ops)?;
    symbols::keep_only(&mut module, function, home)?;
    dialects::verify(&module).map_err(|error| error.after("these ops cannot stand alone: "))?;
    Ok(module)
}
