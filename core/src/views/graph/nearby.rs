//! The part of a large graph that is drawn.

use super::{Edge, Graph};
use crate::limits::GRAPH_NEIGHBOURS;
use indexmap::IndexSet;

/// The nodes that are the fewest edges away from the op on line `focus`, or from the function's first op.
pub fn neighbourhood(graph: Graph, focus: Option<usize>) -> Graph {
    let on_line = |line| graph.nodes.iter().position(|node| node.line == line || node.covers.contains(&line));
    let centre = focus.and_then(on_line).or_else(|| graph.nodes.iter().position(|node| node.op.is_some()));
    let mut kept = nearest(&graph, centre.unwrap_or(0));
    kept.sort_unstable();

    let renumber =
        |edge: Edge| Some(Edge { from: kept.get_index_of(&edge.from)?, to: kept.get_index_of(&edge.to)?, ..edge });
    let nodes = graph.nodes.into_iter().enumerate().filter(|(index, _)| kept.contains(index));
    Graph {
        nodes: nodes.map(|(_, node)| node).collect(),
        edges: graph.edges.into_iter().filter_map(renumber).collect(),
        groups: graph.groups,
    }
}

fn nearest(graph: &Graph, centre: usize) -> IndexSet<usize> {
    let mut neighbours = vec![Vec::new(); graph.nodes.len()];
    for (one, other) in graph.edges.iter().flat_map(|edge| [(edge.from, edge.to), (edge.to, edge.from)]) {
        if let Some(list) = neighbours.get_mut(one) {
            list.push(other);
        }
    }
    let mut found = IndexSet::from([centre]);
    for next in 0..GRAPH_NEIGHBOURS {
        let Some(list) = found.get_index(next).and_then(|&node| neighbours.get(node)) else { break };
        found.extend(list);
    }
    found.truncate(GRAPH_NEIGHBOURS);
    found
}
