//! A stage's graph, in the form in which the page hands it to its script.

use std::rc::Rc;

use serde::Serialize;
use stepdown_core::engine::graph::{Graph, GraphOutline, GraphRequest};
use stepdown_core::engine::request;
use stepdown_web::highlight::dialect_class;
use stepdown_web::protocol::RunId;
use yew::prelude::*;

use crate::view::answer::unless_cancelled;
use crate::worker::WorkerHandle;

pub struct Drawing {
    pub stage: usize,
    pub outline: GraphOutline,
    /// The nodes and edges, which only the graph's script reads.
    pub json: Rc<str>,
}

#[derive(Serialize)]
struct Coloured<'a> {
    graph: &'a Graph,
    /// For each node, the class that gives it its dialect's colour.
    classes: Vec<&'static str>,
}

/// The latest answer, which is `None` within if there is no function to draw.
#[hook]
pub fn use_drawing(worker: &WorkerHandle, run: RunId, wanted: GraphRequest) -> Option<Rc<Option<Drawing>>> {
    let latest = use_state(|| None);
    let setter = latest.setter();
    use_effect_with((worker.clone(), run, wanted), |(worker, _, wanted)| {
        let (worker, stage, request) = (worker.clone(), wanted.stage, request::Graph { of: wanted.clone() });
        unless_cancelled(async move { worker.answer(request).await }, move |answer| {
            setter.set(answer.map(|found| Rc::new(found.and_then(|(outline, graph)| drawing(stage, outline, &graph)))));
        })
    });
    (*latest).clone()
}

fn drawing(stage: usize, outline: GraphOutline, graph: &Graph) -> Option<Drawing> {
    // An argument or a result has no op, and gets the colour of no dialect.
    let dialects = graph.nodes.iter().map(|node| node.op.as_deref().and_then(|name| name.split('.').next()));
    let classes = dialects.map(|dialect| dialect_class(dialect.unwrap_or_default())).collect();
    Some(Drawing { stage, outline, json: serde_json::to_string(&Coloured { graph, classes }).ok()?.into() })
}
