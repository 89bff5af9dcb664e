//! The data flow of one function at one stage, as plain data for the page to lay out.

mod build;
pub(super) mod labels;
mod nearby;

pub(super) use build::{is_constant, is_one_node};

use super::listing::{Listing, PartOp, Viewer};
use crate::ir::OpView;
use crate::limits::GRAPH_NODES;
use indexmap::IndexSet;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct GraphRequest {
    pub stage: usize,
    /// One of [`GraphOutline::functions`]. Where the stage lacks it, the function around `focus`, or else the first.
    pub function: Option<String>,
    /// The line of the selected op. Of a function past the limit, only its neighbourhood is drawn.
    pub focus: Option<usize>,
    /// Whether constants and empty tensors are nodes, rather than folded into their users.
    pub constants: bool,
}

/// What a drawing is of.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GraphOutline {
    /// No two have the same name.
    pub functions: Vec<String>,
    pub function: usize,
    /// The nodes of the whole function, and how many of them are drawn.
    pub nodes: usize,
    pub drawn: usize,
}

/// Nodes are in the order of the text, and a group comes after the one around it.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Graph {
    pub nodes: Vec<Node>,
    pub edges: Vec<Edge>,
    pub groups: Vec<Group>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Node {
    /// The op's name; `None` for an argument or a result.
    pub op: Option<String>,
    pub title: String,
    /// What the body computes, the symbol that the op names, or a constant's value.
    pub detail: String,
    /// The constants that are folded into the node.
    pub constants: String,
    /// The first line of the op, counted from 0.
    pub line: usize,
    /// The lines of the other ops that the node stands for: its body, and what is folded into it.
    pub covers: Vec<usize>,
    pub group: Option<usize>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Edge {
    pub from: usize,
    pub to: usize,
    /// The value's type; `None` where it is control that passes.
    pub shape: Option<String>,
}

/// A region or a block of control flow.
#[derive(Debug, Serialize, Deserialize)]
pub struct Group {
    pub title: String,
    pub parent: Option<usize>,
}

/// `None` if the stage has no IR, or no op in a function or in a module's own body.
pub(crate) fn graph(viewer: Viewer, request: &GraphRequest) -> Option<(GraphOutline, Graph)> {
    let listing = viewer.listing(request.stage)?;
    let functions = drawable(viewer, request.stage, &listing);
    let names = names(viewer, &functions);
    let chosen = request.function.as_ref().and_then(|name| names.get_index_of(name));
    let around_focus = || {
        let focus = listing.op_at(request.focus?)?;
        function_around(focus.part, viewer.op(request.stage, focus)?, &functions)
    };
    let function = chosen.or_else(around_focus).unwrap_or(0);
    let &(part, op) = functions.get(function)?;

    let whole = build::graph_of(op, &|op| listing.line_of(PartOp { part, op }), request.constants);
    let nodes = whole.nodes.len();
    let graph = if nodes > GRAPH_NODES { nearby::neighbourhood(whole, request.focus) } else { whole };
    let functions = names.into_iter().collect();
    Some((GraphOutline { functions, function, nodes, drawn: graph.nodes.len() }, graph))
}

/// The name of the graph that shows an op. `None` where the stage has no other.
pub(super) fn function_of(viewer: Viewer, stage: usize, op: PartOp) -> Option<String> {
    let functions = drawable(viewer, stage, &*viewer.listing(stage)?);
    let index = function_around(op.part, viewer.op(stage, op)?, &functions).filter(|_| functions.len() > 1)?;
    names(viewer, &functions).swap_remove_index(index)
}

/// A name outlasts a change of stage or of the text, which a position does not.
fn names(viewer: Viewer, functions: &[(usize, OpView)]) -> IndexSet<String> {
    let mut names = IndexSet::new();
    for &(part, op) in functions {
        let name = match viewer.stages.parts.len() {
            1 => labels::function(op),
            _ => format!("{} (part {})", labels::function(op), part + 1),
        };
        // Nested modules may use a name again, and long names are cut short.
        names.insert(if names.contains(&name) { format!("{name} #{}", names.len() + 1) } else { name });
    }
    names
}

/// Each function with a body, and each module that computes outside its functions, with its part.
fn drawable<'s>(viewer: Viewer<'s>, stage: usize, listing: &Listing) -> Vec<(usize, OpView<'s>)> {
    let ops = listing.ops().filter_map(|(_, op)| Some((op.part, viewer.op(stage, op)?)));
    ops.filter(|&(_, op)| build::is_scope(op) && op.children().any(|child| !build::is_declaration(child))).collect()
}

fn function_around(part: usize, op: OpView, among: &[(usize, OpView)]) -> Option<usize> {
    let scope = std::iter::once(op).chain(op.ancestors()).find(|&op| build::is_scope(op))?;
    among.iter().position(|&(other_part, other)| other_part == part && other.id == scope.id)
}
