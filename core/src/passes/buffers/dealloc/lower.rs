//! `bufferization-lower-deallocations`: writes `bufferization.dealloc` as comparisons of addresses and `memref.dealloc`.

use super::helper::{self, address, free};
use super::legality_of_others;
use crate::diagnostic::{Result, reason};
use crate::dialects::bufferization::DEALLOC;
use crate::ir::{Op, OpView, Traits, Value};
use crate::passes::build::arith;
use crate::passes::build::ownership::{Dealloc, Owned, truth, when};
use crate::passes::{Pass, Scope, lower};
use crate::rewrite::{Legality, Rewriter, Rule, Rules, Stateful, rule};
use rustc_hash::FxHashMap;
use std::collections::hash_map::Entry;

pub static PASS: Pass = Pass {
    name: "bufferization-lower-deallocations",
    title: "LowerDeallocationsPass",
    doc: "Lowers bufferization.dealloc to memref.dealloc, under conditions that compare the buffers' addresses.",
    scope: Scope::Any,
    options: &[],
    lowers: true,
    rules: &[RULES],
    run,
};

pub const RULES: &[Rule] = &[rule!(
    WithState(lower_dealloc),
    [DEALLOC],
    "Frees each buffer whose condition holds and whose address no retained one has. For several, a function decides."
)
.answers_to("DeallocOpConversion")];

fn run(rw: &mut Rewriter, root: Op, rules: &Rules) -> Result {
    ensure_room_for_helper(rw.view(root))?;
    lower(&PASS, rw, root, rules, &|op| if op.is(DEALLOC) { Legality::Illegal } else { legality_of_others(op) })
}

/// A pass that runs on one function may add nothing beside it.
pub fn ensure_room_for_helper(root: OpView) -> Result {
    if root.has(Traits::SYMBOL_TABLE) {
        return Ok(());
    }
    let mut ops = root.module.preorder(root.id).into_iter().map(|op| root.module.op(op));
    ops.find(|op| op.is(DEALLOC) && op.slot("memrefs").len() > 1).map_or(Ok(()), |op| {
        Err(reason!(CannotLower, "'{DEALLOC}' of several buffers needs a new function, but the pass runs within one")
            .help("move the pass out of func.func(...)")
            .at(op.span()))
    })
}

fn lower_dealloc() -> Stateful {
    let mut helpers = FxHashMap::<Op, String>::default();
    Box::new(move |rw, op| {
        let dealloc = Dealloc::of(rw.view(op));
        let results = match dealloc.owned[..] {
            [] => vec![truth(rw, false); dealloc.retained.len()],
            [only] => free_one(rw, only, &dealloc.retained)?,
            _ => {
                let table = rw.view(op).ancestors().find(|outer| outer.has(Traits::SYMBOL_TABLE));
                let table = table.ok_or_else(|| reason!("it stands in no module that could hold a new function"))?.id;
                let name = match helpers.entry(table) {
                    Entry::Occupied(known) => known.into_mut(),
                    Entry::Vacant(new) => {
                        new.insert(rw.located(rw.view(table).loc().clone(), |rw| helper::define(rw, table))?)
                    }
                };
                helper::call(rw, name, &dealloc)?
            }
        };
        rw.replace(op, &results)
    })
}

fn free_one(rw: &mut Rewriter, Owned { buffer, condition }: Owned, retained: &[Value]) -> Result<Vec<Value>> {
    if retained.is_empty() {
        return when(rw, condition, |rw| free(rw, buffer)).map(|()| Vec::new());
    }
    let own = address(rw, buffer);
    let differs = |&other: &Value| {
        let other = address(rw, other);
        arith::compare(rw, "ne", own, other)
    };
    let differs: Vec<_> = retained.iter().map(differs).collect();
    let is_due = differs.iter().copied().chain([condition]).reduce(|a, b| arith::apply(rw, arith::ANDI, &[a, b]));
    when(rw, is_due.unwrap_or(condition), |rw| free(rw, buffer))?;
    let yes = truth(rw, true);
    let is_owned = |differs| {
        let is_same = arith::apply(rw, arith::XORI, &[differs, yes]);
        arith::apply(rw, arith::ANDI, &[is_same, condition])
    };
    Ok(differs.into_iter().map(is_owned).collect())
}
