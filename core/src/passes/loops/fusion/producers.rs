//! Plans the fusion of a nest that writes a buffer into one that reads it.

use super::carried::carried_at;
use super::cost::{best_slice, element_bytes, ensure_measurable};
use super::graph::{Graph, Id};
use super::nest::{Nest, Site, common_depth};
use super::options::Options;
use super::place::Place;
use super::plan::{Plan, ensure_fusable};
use super::private::Private;
use super::slice::Tie;
use crate::diagnostic::{Code, Result, ensure, refuse};
use crate::dialects::affine::Access;
use crate::ir::{Block, Module, OpView, Value, ValueView};
use crate::passes::buffers::aliases::is_allocated;
use crate::rewrite::Rule;
use crate::sorting::Sorting;

pub const FUSE_PRODUCER: Rule = Rule::step(
    "fuse_producer",
    "Copies into a nest's loop the iterations of an earlier nest whose results one turn reads, and erases that nest if it is no longer needed.",
);

/// The nests that write what this one reads, the latest first.
pub fn producers_of(graph: &Graph, consumer: Id) -> Vec<Id> {
    let consumer = &graph.nodes[consumer];
    let produces = |&id: &Id| graph.nodes[id].is_loop && !passed_on(&graph.nodes[id].nest, &consumer.nest).is_empty();
    let mut found: Vec<_> = consumer.ins.iter().map(|edge| edge.node).collect();
    found.order();
    found.dedup();
    found.into_iter().rev().filter(produces).collect()
}

/// The buffers that the one stores to and the other loads from.
fn passed_on(producer: &Nest, consumer: &Nest) -> Vec<Value> {
    let mut buffers = Vec::new();
    for store in producer.all_stores().filter(|store| consumer.loads(store.buffer).next().is_some()) {
        buffers.extend(Some(store.buffer).filter(|buffer| !buffers.contains(buffer)));
    }
    buffers
}

/// Whether more than one node waits for a buffer that passes between the two.
pub fn has_other_users(graph: &Graph, [producer, consumer]: [Id; 2]) -> bool {
    let buffers = passed_on(&graph.nodes[producer].nest, &graph.nodes[consumer].nest);
    buffers.into_iter().any(|buffer| graph.followers(producer, buffer) > 1)
}

pub fn plan(module: &Module, graph: &Graph, pair @ [source, destination]: [Id; 2], options: &Options) -> Result<Plan> {
    let nests @ [producer, consumer] = pair.map(|id| &*graph.nodes[id].nest);
    ensure!(module.op(producer.op).results().len() == 0, "it has results");
    ensure!(graph.is_before(source, destination), "it no longer stands above the nest that reads its buffer");
    let place = Place::of(module, graph, pair)?;
    let buffers = passed_on(producer, consumer);
    let stores: Vec<_> = buffers.iter().flat_map(|&buffer| producer.stores(buffer)).collect();
    if !options.is_maximal {
        ensure_measurable(module, nests, &stores)?;
    }
    ensure_fusable(nests)?;
    let deepest = deepest_host(module, consumer, &buffers)?;
    let mut ties = Vec::new();
    for store in producer.all_stores() {
        for access in consumer.accesses(store.buffer) {
            ties.extend(Tie::of(module, producer, store, access)?);
        }
    }
    let slice = best_slice(module, nests, &ties, (deepest, stores.len() == 1), options)?;

    let escapes = |buffer: Value| escapes(module.value(buffer), graph.block);
    let others: Vec<_> = graph.nodes[source].outs.iter().filter(|edge| edge.node != destination).collect();
    let is_needed_later = !others.is_empty() || producer.all_stores().any(|store| escapes(store.buffer));
    let stays_below = |id: Id| place.below.contains(&id) || graph.is_before(destination, id);
    let removes_source = others.iter().all(|edge| stays_below(edge.node)) && (!is_needed_later || slice.seems_whole());

    let is_own = |&buffer: &Value| {
        let is_written_here = removes_source || consumer.declared(buffer).any(Site::writes);
        element_bytes(module.value(buffer).element()).is_some()
            && !(is_written_here && escapes(buffer))
            && !graph.follows_writer(source, buffer)
            && graph.followers(destination, buffer) == 0
            && !(removes_source && others.iter().any(|edge| edge.value == buffer))
    };
    let untied: Vec<_> = buffers.into_iter().filter(is_own).collect();
    let privates = untied.iter().filter_map(|&buffer| Private::of(module, nests, &slice, buffer, options).transpose());
    let privates = privates.collect::<Result<_>>()?;
    Ok(Plan { source, destination, is_source_first: true, place, slice, removes_source, untied, privates })
}

/// How many loops a slice can go into: those around all uses of the buffers, down to one whose turns share an element.
fn deepest_host(module: &Module, consumer: &Nest, buffers: &[Value]) -> Result<usize> {
    let sites: Vec<_> = buffers.iter().flat_map(|&buffer| consumer.accesses(buffer)).collect();
    let depth = sites.iter().map(|site| common_depth(&site.loops, &sites[0].loops)).min().unwrap_or(0);
    let pairs = sites.iter().flat_map(|&first| consumer.accesses(first.buffer).map(move |second| [first, second]));
    let mut pairs: Vec<_> = pairs.filter(|[first, second]| first.writes() || second.writes()).collect();
    // A read of what was written makes the plainest reason.
    pairs.order_by_key(|[first, second]| !(first.writes() && second.reads()));
    for at in 0..depth {
        for &pair @ [first, second] in &pairs {
            let Some(meeting) = carried_at(module, pair, at).map_err(|why| why.recoded(Code::Limit))? else { continue };
            if at > consumer.outer {
                return Ok(at);
            }
            let shared = &first.loops[..common_depth(&first.loops, &second.loops)];
            let counters: Vec<_> = shared.iter().map(|level| [level.counter; 2]).collect();
            if let Some(witness) = meeting.witness(&counters)? {
                refuse!("it cannot go into the nest that reads its buffer, where {witness}");
            }
        }
    }
    Ok(depth)
}

/// Whether anything but the loads and stores of this block may reach the buffer, as MLIR judges it.
fn escapes(buffer: ValueView, block: Block) -> bool {
    let module = buffer.module;
    let lets_out = |user: OpView| {
        let mut holders = std::iter::once(user).chain(user.ancestors()).filter_map(OpView::block);
        match holders.find(|&holder| module.region_of(holder) == module.region_of(block)) {
            Some(holder) => holder == block && Access::of(user).is_none(),
            None => true,
        }
    };
    let only_allocates = buffer.defining_op().is_some_and(|op| !op.operand_types().any(|ty| ty.is_memref()));
    !(is_allocated(buffer) && only_allocates) || buffer.users().any(lets_out)
}
