//! The input's outline: its functions, and in each the ops that compute a tensor or a buffer, with their shapes.

use super::graph::{is_constant, is_one_node, labels};
use super::listing::Viewer;
use crate::diagnostic::abridged;
use crate::ir::{Location, OpView};
use serde::{Deserialize, Serialize};

/// How many parts of a location are searched for a name. Through aliases, a short source can have billions.
const LOCATION_PARTS: usize = 64;

/// A stretch of the rows that fit a search. Lines are those of the input stage's listing.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct LayerRequest {
    /// Each of these words must be in a row's op, name or shape.
    pub search: String,
    pub first: usize,
    pub count: usize,
    /// The line of the selected op.
    pub selected: Option<usize>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Layers {
    /// How many rows fit the search.
    pub total: usize,
    /// The number of the first of `rows`, from 0.
    pub first: usize,
    pub rows: Vec<Layer>,
    /// The number of the selected op's row.
    pub selected: Option<usize>,
    /// The lines of the rows above and below the selected op. Without one, the first row comes next.
    pub previous: Option<usize>,
    pub next: Option<usize>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Layer {
    pub line: usize,
    /// In the user's text, from 1.
    pub source_line: u32,
    /// The op's name, or a function's own after `@`.
    pub op: String,
    /// What its location calls it, which is usually the layer's name in the framework.
    pub name: String,
    /// Of what it gives, or else of the buffer that it writes.
    pub shape: String,
    /// How many rows it is within.
    pub depth: usize,
}

/// `None` if the input has no module.
pub(crate) fn layers(viewer: Viewer, request: &LayerRequest) -> Option<Layers> {
    let (listing, search) = (viewer.listing(0)?, request.search.to_lowercase());
    let ops = listing.ops().filter_map(|(line, op)| Some((line, viewer.op(0, op)?)));
    let found: Vec<_> = ops.filter(|&(_, op)| is_listed(op) && fits(op, &search)).collect();

    let lines = viewer.stages.lines();
    let row = |&(line, op): &(usize, OpView)| Layer {
        line,
        source_line: lines.place(op.span()).line,
        op: title(op),
        name: name(op),
        shape: shape(op),
        depth: op.ancestors().filter(|&around| has_rows_within(around)).count(),
    };
    // The list may have become shorter since it was scrolled.
    let first = request.first.min(found.len().saturating_sub(request.count));
    let mut starts = found.iter().map(|&(line, _)| Some(line));
    Some(Layers {
        total: found.len(),
        first,
        rows: found.iter().skip(first).take(request.count).map(row).collect(),
        previous: starts.clone().rfind(|&line| line < request.selected).flatten(),
        next: starts.clone().find(|&line| line > request.selected).flatten(),
        selected: starts.position(|line| line == request.selected),
    })
}

/// A function with a body, a loop or a conditional.
fn has_rows_within(op: OpView) -> bool {
    op.is_function() && op.entry(0).is_some() || op.is_loop() || op.is_conditional()
}

fn is_listed(op: OpView) -> bool {
    let gives_shaped = || op.result_types().any(|ty| ty.shaped().is_some());
    let is_layer = op.is_call() || !op.destinations().is_empty() || gives_shaped();
    (has_rows_within(op) || is_layer && !is_constant(op)) && !op.ancestors().any(is_one_node)
}

fn fits(op: OpView, search: &str) -> bool {
    search.is_empty() || {
        let text = format!("{} {} {}", title(op), name(op), shape(op)).to_lowercase();
        search.split_whitespace().all(|word| text.contains(word))
    }
}

fn title(op: OpView) -> String {
    match op.callee() {
        _ if op.is_function() => labels::function(op),
        Some(callee) => labels::shortened(&format!("{} @{callee}", op.name())),
        None => labels::shortened(op.name()),
    }
}

fn shape(op: OpView) -> String {
    let written = op.destinations().filter(|_| op.results().len() == 0).map(|index| op.operand(index));
    labels::list(op.results().chain(written).map(|value| labels::shape(value.ty())).collect())
}

fn name(op: OpView) -> String {
    let mut pending = Vec::from_iter(op.loc().written.as_deref());
    for _ in 0..LOCATION_PARTS {
        match pending.pop() {
            // TensorFlow fuses the kind of op, as `Conv2D:`, with the layer's name.
            Some(Location::Named(name, inner)) if name.is_empty() || name.ends_with(b":") => pending.push(inner),
            Some(Location::Named(name, _)) => return abridged(String::from_utf8_lossy(name).into_owned()),
            Some(Location::CallSite(callee, caller)) => pending.extend([&**caller, &**callee]),
            Some(Location::Fused(_, parts)) => pending.extend(parts.iter().take(LOCATION_PARTS).rev().map(|it| &**it)),
            Some(Location::Unknown | Location::File(..)) => {}
            None => break,
        }
    }
    String::new()
}
