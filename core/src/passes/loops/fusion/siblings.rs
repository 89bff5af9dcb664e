//! Plans the fusion of two nests that read one buffer, and do not depend on each other.

use super::cost::{best_slice, ensure_measurable};
use super::graph::{Edge, Graph, Id};
use super::nest::{Site, common_depth};
use super::options::Options;
use super::place::Place;
use super::plan::{Plan, ensure_fusable};
use super::slice::Tie;
use crate::diagnostic::{Result, ensure};
use crate::dialects::affine;
use crate::ir::{Module, Value};
use crate::rewrite::Rule;
use rustc_hash::FxHashSet;

pub const FUSE_SIBLING: Rule = Rule::step(
    "fuse_sibling",
    "Moves a nest into another that reads the same buffer, so that both read an element at about the same time.",
);

/// The next nest that reads a buffer of this one's, with that buffer. The block's arguments come first.
pub fn next_sibling(module: &Module, graph: &Graph, id: Id, tried: &FxHashSet<Id>) -> Option<(Id, Value)> {
    let node = &graph.nodes[id];
    let is_read = |buffer: Value| node.nest.declared(buffer).any(Site::reads);
    let readers = |&buffer: &Value| {
        let loads = module.value(buffer).users().filter(|user| user.is(affine::LOAD));
        loads.filter_map(move |load| Some((graph.loop_around(load)?, buffer)))
    };
    let of_arguments = module.arguments(graph.block).iter().filter(|&&buffer| is_read(buffer)).flat_map(readers);

    let provides = |edge: &&Edge| {
        let provider = &graph.nodes[edge.node].nest;
        let defines = module.value(edge.value).defining_op().is_some_and(|op| op.id == provider.op);
        is_read(edge.value) && (defines || provider.declared(edge.value).any(Site::writes))
    };
    let of_providers = node.ins.iter().filter(provides).flat_map(|from| {
        graph.nodes[from.node].outs.iter().filter(|to| to.value == from.value).map(|to| (to.node, to.value))
    });
    let mut all = of_arguments.chain(of_providers);
    all.find(|&(other, buffer)| other != id && !tried.contains(&other) && is_sibling(graph, [other, id], buffer))
}

fn is_sibling(graph: &Graph, [other, id]: [Id; 2], buffer: Value) -> bool {
    let nest = &graph.nodes[other].nest;
    let first_written = nest.all_stores().next().map(|store| store.buffer);
    let updates = |written: Value| nest.loads(written).next().is_some() && graph.follows_writer(other, written);
    graph.nodes[other].is_loop
        && nest.declared(buffer).filter(|site| site.reads()).count() == 1
        && nest.all_stores().all(|store| Some(store.buffer) == first_written)
        && !first_written.is_some_and(updates)
        && !graph.leads_to(other, id)
        && !graph.leads_to(id, other)
}

pub fn plan(
    module: &Module,
    graph: &Graph,
    pair @ [source, destination]: [Id; 2],
    buffer: Value,
    options: &Options,
) -> Result<Plan> {
    let nests @ [sibling, host] = pair.map(|id| &*graph.nodes[id].nest);
    let is_source_first = graph.is_before(source, destination);
    let place = Place::of(module, graph, if is_source_first { pair } else { [destination, source] })?;
    ensure!(module.op(sibling.op).results().len() == 0, Limit, "it has results");
    if !options.is_maximal {
        ensure_measurable(module, nests, &sibling.loads(buffer).collect::<Vec<_>>())?;
    }
    ensure_fusable(nests)?;
    let loads: Vec<_> = host.loads(buffer).collect();
    let deepest = loads.iter().map(|load| common_depth(&load.loops, &loads[0].loops)).min().unwrap_or(0);
    let mut ties = Vec::new();
    for own in sibling.accesses(buffer).filter(|own| own.reads() || !is_source_first) {
        for other in host.accesses(buffer).filter(|other| other.reads() || is_source_first) {
            ties.extend(Tie::of(module, sibling, own, other)?);
        }
    }
    let slice = best_slice(module, nests, &ties, (deepest, true), options)?;
    ensure!(slice.seems_whole(), "the other nest reads only a part of what it reads");
    let (untied, privates) = Default::default();
    Ok(Plan { source, destination, is_source_first, place, slice, removes_source: true, untied, privates })
}
