//! Drops functions, globals and inner modules.
//!
//! A function that is still called loses only its body. So any stretch of functions can be tried, however they call each
//! other, and its declaration goes once its callers have.

use super::{all_ops, ops};
use crate::dialects::func;
use crate::ir::{Attr, Module, Op, OpView};
use crate::passes::Symbols;
use rustc_hash::FxHashSet;

/// The symbols that another op names.
fn named(module: &Module) -> FxHashSet<Op> {
    let symbols = Symbols::within(module, module.root);
    all_ops(module).flat_map(|op| symbols.named_by(op).into_iter().filter(move |&symbol| symbol != op.id)).collect()
}

fn has_body_to_lose(op: OpView) -> bool {
    op.is(func::FUNC) && op.entry(0).is_some()
}

pub fn droppable(module: &Module) -> Vec<Op> {
    let named = named(module);
    ops::symbols(module).into_iter().filter(|op| !named.contains(op) || has_body_to_lose(module.op(*op))).collect()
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
