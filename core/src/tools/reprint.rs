//! New texts for the editor: the input formatted, or a later stage to go on from.

use crate::diagnostic::counted;
use crate::dialects::GRAMMAR;
use crate::import::trivia::Trivia;
use crate::ir::{Module, Op};
use crate::sorting::Sorting;
use crate::stages::{Part, Run, Stages};
use crate::text::{self, PrintOptions};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Reprint {
    pub module: String,
    /// The pipeline to run on it, where that changes.
    pub pipeline: Option<String>,
    /// What formatting did beyond the layout, each as a phrase such as "renamed 2 values".
    pub changes: Vec<String>,
}

/// The input as it is printed, with its comments and locations. `None` if any part of it has an error.
pub(crate) fn formatted(stages: &Stages) -> Option<Reprint> {
    let mut changes = Vec::new();
    let module = rejoin(stages, |part| formatted_part(stages, part, &mut changes))?;
    Some(Reprint { module, pipeline: None, changes })
}

/// A stage, and the passes after it. `None` unless every part got there.
pub(crate) fn continued_from(Run { stages, pipeline, .. }: &Run, stage: usize) -> Option<Reprint> {
    let module = rejoin(stages, |part| Some(print_whole(stages, part.module(stage)?, stages.printing.locations).0))?;
    let pipeline = pipeline.with_steps(pipeline.steps.iter().skip(stage).cloned()).field_text();
    Some(Reprint { module, pipeline: Some(pipeline), changes: Vec::new() })
}

/// A dump of a log, with no passes after it. It keeps its locations, and one that cannot be read is as the log has it.
pub(crate) fn continued_from_dump(stages: &Stages, stage: usize) -> Option<Reprint> {
    let dump = stages.parts.first()?.stages.get(stage)?.dump()?;
    let has_locations =
        |module: &Module| module.preorder(module.root).into_iter().any(|op| module.op(op).loc().written.is_some());
    let module =
        dump.module().map_or_else(|| dump.text(), |module| print_whole(stages, module, has_locations(module)).0);
    Some(Reprint { module, pipeline: Some(String::new()), changes: Vec::new() })
}

/// A new text for each part, between the source's own markers.
fn rejoin(stages: &Stages, mut print: impl FnMut(&Part) -> Option<String>) -> Option<String> {
    let (mut whole, mut end) = (String::new(), 0);
    for part in &stages.parts {
        let marker = stages.source.text.get(end..part.range.start)?;
        if !marker.is_empty() {
            whole += &format!("\n{}\n\n", marker.trim_end());
        }
        whole += print(part)?.trim_end();
        whole.push('\n');
        end = part.range.end;
    }
    Some(whole)
}

/// Leaves out no constant, whatever the flags say.
pub(super) fn print_whole(stages: &Stages, module: &Module, locations: bool) -> (String, Vec<Option<Op>>) {
    let lines = stages.lines();
    let options = PrintOptions {
        generic: stages.printing.generic,
        locations: locations.then_some((&stages.source.name, &lines)),
        ..PrintOptions::default()
    };
    text::print_mapped(module, module.root, &GRAMMAR, options)
}

fn formatted_part(stages: &Stages, part: &Part, changes: &mut Vec<String>) -> Option<String> {
    let (module, before) = (part.module(0)?, Trivia::of(stages.source.text.get(part.range.clone())?));
    let (printed, owners) = print_whole(stages, module, before.words.contains("loc"));
    changes.extend(part.was_upgraded.then(|| "upgraded the module to MLIR 22".to_owned()));
    changes.extend(losses(module, &before, &printed));

    let mut seen = FxHashSet::default();
    let first_lines = owners.iter().enumerate().filter_map(|(line, &op)| Some((line, op?)));
    let mut starts: Vec<_> = first_lines
        .filter(|&(_, op)| seen.insert(op))
        .filter_map(|(line, op)| Some(((module.op(op).span().start as usize).checked_sub(part.range.start)?, line)))
        .collect();
    starts.order();
    Some(with_comments(&printed, &before, &starts))
}

fn losses(module: &Module, before: &Trivia, printed: &str) -> Vec<String> {
    let after = Trivia::of(printed).words;
    let gone = |is_kind: fn(&str) -> bool| before.words.difference(&after).filter(|word| is_kind(word)).count();
    let is_named_value = |word: &str| word.strip_prefix(['%', '^']).is_some_and(|name| name.parse::<u32>().is_err());
    let is_alias = |word: &str| word.starts_with(['#', '!']) && word.len() > 1 && !word.contains('.');
    let is_printed = |name: &str| after.contains(name) || printed.contains(&format!("{name}\": \"0x"));
    let unused = module.resources.keys().filter(|name| !is_printed(name)).count();
    let counts = [
        ("replaced", gone(is_named_value), "value name"),
        ("replaced", gone(is_alias), "alias name"),
        ("dropped", unused, "unused resource"),
    ];
    let counted = counts
        .into_iter()
        .filter(|&(_, count, _)| count > 0)
        .map(|(verb, count, noun)| format!("{verb} {}", counted(count, noun)));
    let external = gone(|word| word == "external_resources") > 0;
    counted.chain(external.then(|| "dropped the external resources".to_owned())).collect()
}

/// Puts each comment after the op whose line it ended, or else above the next op. `starts` has, in order, each op's
/// offset in the source and its first printed line.
fn with_comments(printed: &str, trivia: &Trivia, starts: &[(usize, usize)]) -> String {
    let lines: Vec<_> = printed.trim_end().lines().chain([""]).collect();
    let (mut above, mut beside) = (vec![Vec::new(); lines.len()], vec![None; lines.len()]);
    for (index, comment) in trivia.comments.iter().enumerate() {
        let (earlier, later) = starts.split_at(starts.partition_point(|&(offset, _)| offset <= comment.offset));
        let on_its_line = earlier.last().filter(|(offset, _)| comment.after_code.is_some_and(|start| start <= *offset));
        match (on_its_line, later.first()) {
            _ if index < trivia.leading => above[0].push(comment.text),
            (Some(&(_, line)), _) => beside[line] = Some(comment.text),
            (None, Some(&(_, line))) => above[line].push(comment.text),
            (None, None) => above[lines.len() - 1].push(comment.text),
        }
    }
    let mut text = String::with_capacity(printed.len());
    for ((line, above), beside) in lines.into_iter().zip(above).zip(beside) {
        let indent = &line[..line.len() - line.trim_start().len()];
        text.extend(above.into_iter().flat_map(|comment| [indent, comment, "\n"]));
        text.push_str(line);
        text.extend(beside.into_iter().flat_map(|comment| [" ", comment]));
        text.push('\n');
    }
    text
}
