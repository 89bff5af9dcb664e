//! Thins out the values that flow into, around and out of the regions of a conditional or loop.

use super::{forward, is_local, types_of, with_results};
use crate::diagnostic::{Result, ensure};
use crate::dialects::{OpSet, scf};
use crate::ir::{self, Def, Op, OpView, Value};
use crate::rewrite::{Rewriter, Rewritten, Rule, rule};
use rustc_hash::{FxHashMap, FxHashSet};

const OPS: OpSet = OpSet::These(&[scf::FOR, scf::IF, scf::WHILE, scf::EXECUTE_REGION]);

pub const RULES: &[Rule] = &[
    rule!(forward_only_source, OPS, "Uses a value itself where a result or region argument can be nothing else."),
    rule!(merge_equal_flows, OPS, "Uses the first of two results or region arguments that always get the same."),
    rule!(drop_unused_flows, OPS, "Stops handing on a value that no result or region argument uses."),
];

/// One value as it is handed on: any of the senders' operands may become any of the receivers.
struct Flow {
    senders: Vec<(Op, usize)>,
    receivers: Vec<Value>,
}

impl Flow {
    fn sources(&self, rw: &Rewriter) -> Vec<Value> {
        self.senders.iter().map(|&(sender, index)| rw.view(sender).operand(index).id).collect()
    }
}

/// An op's flows, in groups that have the same ends.
fn flows(op: OpView) -> Result<Vec<Vec<Flow>>> {
    let group = |declared: &ir::Flow| {
        let senders: Vec<_> = declared.senders.iter().map(|&sender| op.all_senders(sender)).collect();
        ensure!(senders.iter().all(|ends| !ends.is_empty()), "one of its regions is empty, or never ends");
        let senders = senders.concat();
        let receivers: Vec<_> = declared.receivers.iter().map(|&receiver| op.received(receiver)).collect();
        let flow = |index| Flow {
            senders: senders.iter().map(|sender| (sender.id, sender.forwarded().start + index)).collect(),
            receivers: receivers.iter().filter_map(|values| values.get(index)).copied().collect(),
        };
        Ok((0..receivers.first().map_or(0, Vec::len)).map(flow).collect())
    };
    op.flows().iter().map(group).collect()
}

/// The one value that can reach a receiver, however often it is handed on.
fn only_source(rw: &Rewriter, receiver: Value, flow_to: &FxHashMap<Value, &Flow>) -> Option<Value> {
    let (mut pending, mut seen, mut found) = (vec![receiver], FxHashSet::default(), None);
    while let Some(value) = pending.pop() {
        match flow_to.get(&value) {
            _ if !seen.insert(value) => {}
            Some(flow) => pending.extend(flow.sources(rw)),
            None if found.is_some() => return None,
            None => found = Some(value),
        }
    }
    found
}

fn forward_only_source(rw: &mut Rewriter, op: Op) -> Rewritten {
    let groups = flows(rw.view(op))?;
    let receivers = || groups.iter().flatten().flat_map(|flow| flow.receivers.iter().map(move |&value| (value, flow)));
    let (flow_to, mut changed) = (receivers().collect(), false);
    for (receiver, _) in receivers() {
        if let Some(source) = only_source(rw, receiver, &flow_to).filter(|&source| !is_local(rw.value(source), op)) {
            changed |= forward(rw, receiver, |_| source);
        }
    }
    ensure!(changed, "none of its results and region arguments is always one value from outside");
    Ok(())
}

fn merge_equal_flows(rw: &mut Rewriter, op: Op) -> Rewritten {
    let mut changed = false;
    for group in flows(rw.view(op))? {
        let mut first_from = FxHashMap::default();
        for flow in &group {
            let first = *first_from.entry(flow.sources(rw)).or_insert(flow);
            for (&later, &earlier) in flow.receivers.iter().zip(&first.receivers).filter(|(a, b)| a != b) {
                changed |= forward(rw, later, |_| earlier);
            }
        }
    }
    ensure!(changed, "no two of its results or region arguments always get the same");
    Ok(())
}

fn drop_unused_flows(rw: &mut Rewriter, op: Op) -> Rewritten {
    let is_unused = |flow: &Flow| flow.receivers.iter().all(|&receiver| !rw.value(receiver).is_used());
    let unused: Vec<_> = flows(rw.view(op))?.into_iter().flatten().filter(is_unused).collect();
    ensure!(!unused.is_empty(), "all that it hands on is used");
    let operands: FxHashSet<_> = unused.iter().flat_map(|flow| &flow.senders).copied().collect();
    let receivers: FxHashSet<_> = unused.iter().flat_map(|flow| &flow.receivers).copied().collect();

    let blocks: Vec<_> = (0..2).filter_map(|region| rw.view(op).entry(region)).collect();
    let terminators = (0..2).flat_map(|region| rw.view(op).all_senders(ir::Sender::End(region))).map(|last| last.id);
    for sender in std::iter::once(op).chain(terminators).collect::<Vec<_>>() {
        let all = rw.view(sender).operand_ids().into_iter().enumerate();
        let kept: Vec<_> = all.filter(|&(index, _)| !operands.contains(&(sender, index))).map(|(_, id)| id).collect();
        rw.set_operands(sender, &kept);
    }
    blocks.into_iter().for_each(|block| rw.remove_arguments(block, |argument| receivers.contains(&argument)));
    if !receivers.iter().any(|&receiver| matches!(rw.value(receiver).def(), Def::Result(..))) {
        return Ok(());
    }
    let old = rw.view(op).result_ids();
    let kept: Vec<_> = old.iter().copied().filter(|result| !receivers.contains(result)).collect();
    let new = with_results(rw, op, &types_of(rw, &kept));
    let mut results = rw.view(new).result_ids().into_iter();
    let standing_for = |old| if receivers.contains(old) { None } else { results.next() }.unwrap_or(Value::MISSING);
    rw.replace(op, &old.iter().map(standing_for).collect::<Vec<_>>())
}
