//! What a run leaves behind for its caller: results, variables and globals, and the arguments that it wrote.

use crate::eval::{Evaluation, Tensor};
use crate::inputs::Feed;
use crate::ir::Module;

pub fn result_name(index: usize) -> String {
    format!("result {index}")
}

fn argument_name(index: usize) -> String {
    format!("argument {index}")
}

/// Each under the name that messages give it.
pub fn outcomes(evaluation: &Evaluation) -> impl Iterator<Item = (String, &Tensor)> {
    let results = evaluation.results.iter().enumerate().map(|(index, tensor)| (result_name(index), tensor));
    let globals = evaluation.globals.iter().map(|(name, tensor)| (format!("@{name}"), tensor));
    let arguments = evaluation.written_arguments.iter().map(|(index, tensor)| (argument_name(*index), tensor));
    results.chain(globals).chain(arguments)
}

/// Those that both runs have. A global that a pass has removed is none, nor is the buffer of a tensor argument, which
/// a stage may overwrite.
pub fn paired<'e>([before, after]: [&'e Evaluation; 2], feed: &'e Feed) -> Vec<(String, [&'e Tensor; 2])> {
    let results = before.results.iter().zip(&after.results).enumerate();
    let results = results.map(|(index, (old, new))| (result_name(index), [old, new]));
    let globals = before.globals.iter().filter_map(|(name, old)| {
        let (_, new) = after.globals.iter().find(|(other, _)| other == name)?;
        Some((format!("@{name}"), [old, new]))
    });
    let is_freed = |index: &usize| [before, after].iter().any(|run| run.freed_arguments.contains(index));
    let arguments = feed.memref_arguments().filter(|(index, _)| !is_freed(index)).filter_map(|(index, given)| {
        let written = [before, after].map(|run| run.written_arguments.iter().find(|(at, _)| *at == index));
        let left = written.map(|written| written.map_or(given, |(_, tensor)| tensor));
        written.iter().any(Option::is_some).then(|| (argument_name(index), left))
    });
    results.chain(globals).chain(arguments).collect()
}

/// Names an argument that only the second run takes from its caller.
pub fn newly_freed([before, after]: [&Evaluation; 2]) -> Option<String> {
    let &index = after.freed_arguments.iter().find(|index| !before.freed_arguments.contains(index))?;
    Some(format!("{} was left to the caller, and is now freed", argument_name(index)))
}

/// Names an outcome that has lost a value. A run fails on an undefined result, but not on such a global or argument,
/// and an undefined element equals anything. `later` is the module of the second run.
pub fn left_undefined(runs @ [before, after]: [&Evaluation; 2], feed: &Feed, later: &Module) -> Option<String> {
    let has_lost = |[old, new]: [&Tensor; 2]| {
        (0..old.len().min(new.len())).any(|index| new.undefined_at(index) && !old.undefined_at(index))
    };
    let in_part = paired(runs, feed).into_iter().find(|&(_, tensors)| has_lost(tensors)).map(|(name, _)| name);
    let is_never_written = |(name, old): &&(String, Tensor)| {
        after.globals.iter().all(|(other, _)| other != name)
            && later.symbol(later.root, name).is_some_and(|global| !global.flag("constant"))
            && (0..old.len()).any(|index| !old.undefined_at(index))
    };
    let name = in_part.or_else(|| before.globals.iter().find(is_never_written).map(|(name, _)| format!("@{name}")))?;
    Some(format!("{name} had elements that are now undefined"))
}
