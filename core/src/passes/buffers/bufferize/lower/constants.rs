//! The global buffers that hold a module's constants: one for equal constants, each under a name of its own.

use crate::dialects::memref;
use crate::ir::{Attr, Attrs, Op, OpView, Type};
use crate::passes::buffers::bufferize::options::ALIGNMENT;
use crate::rewrite::Rewriter;
use rustc_hash::{FxHashMap, FxHashSet};

/// What every buffer that the pass makes states about its alignment.
pub fn alignment(rw: &Rewriter) -> Attrs {
    let (bytes, mut attrs) = (rw.settings.integer(ALIGNMENT), Attrs::default());
    if bytes != 0 {
        attrs.set("alignment", Attr::int(bytes, &Type::I64));
    }
    attrs
}

/// For each module, the globals that hold its constants.
#[derive(Default)]
pub struct Constants(pub FxHashMap<Op, Table>);

#[derive(Default)]
pub struct Table {
    pub holding: FxHashMap<Attr, String>,
    names: FxHashSet<String>,
    next_suffix: usize,
}

impl Table {
    pub fn of(module: OpView, alignment: &Attrs) -> Self {
        let mut table = Self::default();
        for (op, name) in module.children().filter_map(|op| Some((op, op.symbol_name()?))) {
            table.names.insert(name.to_owned());
            let is_ours =
                op.is(memref::GLOBAL) && op.flag("constant") && op.attr("alignment") == alignment.get("alignment");
            if let Some(value) = op.attr("initial_value").filter(|_| is_ours) {
                table.holding.entry(value.clone()).or_insert_with(|| name.to_owned());
            }
        }
        table
    }

    pub fn new_name(&mut self, ty: &Type) -> String {
        let sizes: Vec<_> = ty.shape().unwrap_or(&[]).iter().map(i64::to_string).collect();
        let stem = format!("__constant_{}x{}", sizes.join("x"), ty.element());
        let mut name = stem.clone();
        while !self.names.insert(name.clone()) {
            name = format!("{stem}_{}", self.next_suffix);
            self.next_suffix += 1;
        }
        name
    }
}
