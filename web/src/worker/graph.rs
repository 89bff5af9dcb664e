//! A stage's graph, in the form in which the page hands it to its script.

use serde::Serialize;
use stepdown_core::internal::{Graph, GraphRequest, Session};
use stepdown_web::highlight::dialect_class;
use stepdown_web::protocol::Drawing;

#[derive(Serialize)]
struct Coloured<'a> {
    graph: &'a Graph,
    /// For each node, the class that gives it its dialect's colour.
    classes: Vec<&'static str>,
}

pub fn drawing(session: &Session, request: &GraphRequest) -> Option<Drawing> {
    let (outline, graph) = session.graph(request)?;
    let dialects = graph.nodes.iter().map(|node| node.op.as_deref().and_then(|name| name.split('.').next()));
    let classes = dialects.map(|dialect| dialect_class(dialect.unwrap_or_default())).collect();
    let json = serde_json::to_string(&Coloured { graph: &graph, classes }).ok()?;
    Some(Drawing { stage: request.stage, outline, json })
}
