//! `symbol-dce`: erases the functions and globals that nothing needs.

use super::{Symbols, is_discardable};
use crate::diagnostic::Result;
use crate::ir::{Op, Traits};
use crate::passes::{Pass, Scope};
use crate::rewrite::{Rewriter, Rules};
use rustc_hash::FxHashSet;

pub static PASS: Pass = Pass {
    name: "symbol-dce",
    title: "SymbolDCE",
    doc: "Erases the private functions and globals that no public one refers to, even by way of others.",
    scope: Scope::Module,
    options: &[],
    lowers: false,
    rules: &[],
    run,
};

fn run(rw: &mut Rewriter, root: Op, _: &Rules) -> Result {
    let symbols = Symbols::within(rw.module(), root);
    let (mut pending, mut live) = (vec![root], FxHashSet::default());
    while let Some(op) = pending.pop() {
        if live.insert(op) {
            let op = rw.view(op);
            let kept = op.children().filter(|&child| !(op.has(Traits::SYMBOL_TABLE) && is_discardable(child, root)));
            pending.extend(kept.map(|child| child.id).chain(symbols.named_by(op)));
        }
    }
    for op in rw.module().preorder(root) {
        if !live.contains(&op) && rw.view(op).block().is_some() {
            rw.erase_unused(op);
        }
    }
    Ok(())
}
