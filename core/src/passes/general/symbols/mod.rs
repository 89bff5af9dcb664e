//! The passes that follow references to functions and globals.

mod call_graph;
pub mod dce;
pub mod inline;

pub use call_graph::callees_first;

use crate::ir::{Attr, Module, Op, OpView, Traits};
use rustc_hash::FxHashMap;

/// The symbols of a module and of the modules within it, each under its table and name.
pub struct Symbols(FxHashMap<(Op, String), Op>);

impl Symbols {
    pub fn within(module: &Module, root: Op) -> Self {
        let entry = |op: OpView| Some(((op.parent()?.id, op.symbol_name()?.to_owned()), op.id));
        Self(module.preorder(root).into_iter().filter_map(|op| entry(module.op(op))).collect())
    }

    /// The symbols that an op's own attributes name. `@a::@b` names both.
    pub fn named_by(&self, op: OpView) -> Vec<Op> {
        let (mut pending, mut named): (Vec<_>, _) = (op.attrs().iter().map(|(_, attr)| attr).collect(), Vec::new());
        while let Some(attr) = pending.pop() {
            match attr {
                Attr::Array(items) => pending.extend(items.iter()),
                Attr::Dict(entries) => pending.extend(entries.iter().map(|(_, attr)| attr)),
                Attr::Symbol(path) => {
                    let mut table = op.ancestors().find(|op| op.has(Traits::SYMBOL_TABLE)).map(|op| op.id);
                    named.extend(path.iter().map_while(|name| {
                        table = self.0.get(&(table?, name.clone())).copied();
                        table
                    }));
                }
                _ => {}
            }
        }
        named
    }

    /// The symbols that an op and those within it name, once for each time.
    fn named_within(&self, op: OpView) -> Vec<Op> {
        op.module.preorder(op.id).into_iter().flat_map(|inner| self.named_by(op.module.op(inner))).collect()
    }
}

pub fn visibility(op: OpView<'_>) -> &str {
    op.attr("sym_visibility").and_then(Attr::as_str).unwrap_or("public")
}

/// Whether an op is a symbol that nothing outside `root` can name.
fn is_discardable(op: OpView, root: Op) -> bool {
    let hides =
        |table: OpView| table.parent().is_none() || table.symbol_name().is_none() || visibility(table) == "private";
    let is_hidden = || {
        let outside = op.module.op(root).parent().map(|op| op.id);
        op.ancestors().take_while(|table| Some(table.id) != outside).any(hides)
    };
    let is_symbol = op.kind().spec().is_some() && op.symbol_name().is_some();
    is_symbol && (visibility(op) == "private" || (visibility(op) == "nested" && is_hidden()))
}
