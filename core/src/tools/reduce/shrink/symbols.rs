//! Drops functions, globals and inner modules.
//!
//! A function that is still called loses only its body. So any stretch of functions can be tried, however they call each
//! other, and its declaration goes once its callers have.

use super::{all_ops, ops};
use crate::dialects::func;
use crate::ir::{Attr, Module, Op, OpView};
use crate::passes::Symbols;
use crate::sorting::Sorting;
use rustc_hash::FxHashSet;
use std::cmp::Reverse;

/// The symbols that another op names.
fn named(module: &Module) -> FxHashSet<Op> {
    let symbols = Symbols::within(module, module.root);
    all_ops(module).flat_map(|op| symbols.named_by(op).into_iter().filter(move |&symbol| symbol != op.id)).collect()
}

fn has_body_to_lose(op: OpView) -> bool {
    op.is(func::FUNC) && op.entry(0).is_some()
}

/// The largest first, since every trial costs as much as all that is left.
pub fn droppable(module: &Module) -> Vec<Op> {
    let named = named(module);
    let symbols = ops::symbols(module).into_iter().filter(|op| !named.contains(op) || has_body_to_lose(module.op(*op)));
    let mut sized = Vec::from_iter(symbols.map(|op| (Reverse(module.preorder(op).len()), op)));
    sized.order();
    sized.into_iter().map(|(_, op)| op).collect()
}

pub fn drop(module: &mut Module, symbols: &[Op]) -> bool {
    let mut has_changed = false;
    for &symbol in symbols {
        if has_body_to_lose(module.op(symbol)) {
            make_declaration(module, symbol);
            has_changed = true;
        }
    }
    let named = named(module);
    let unnamed: Vec<_> = symbols.iter().copied().filter(|symbol| !named.contains(symbol)).collect();
    ops::drop_alone(module, &unnamed) || has_changed
}

fn make_declaration(module: &mut Module, function: Op) {
    let body: Vec<_> = module.op(function).children().map(|op| op.id).collect();
    body.into_iter().for_each(|op| module.erase(op));
    module.op(function).regions().to_vec().into_iter().for_each(|region| _ = module.take_blocks(region));
    let mut attrs = module.op(function).attrs().clone();
    attrs.set("sym_visibility", Attr::string("private"));
    module.set_attrs(function, attrs);
}
