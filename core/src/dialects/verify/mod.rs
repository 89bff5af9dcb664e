//! The verifier. It checks in the order that MLIR does, so that of several mistakes the same one is reported.

mod spec;
mod uses;

use crate::diagnostic::{Reason, Result, reason};
use crate::ir::{Module, OpView, Region, Traits};
use rustc_hash::FxHashMap;
use spec::verify_against_spec;
use uses::Uses;

pub fn verify(module: &Module) -> Result {
    Verifier::default().isolated(module.op(module.root))
}

/// Names the op in a reason, and places it there unless a hook chose another place.
fn blame(op: OpView) -> impl Fn(Reason) -> Reason {
    move |reason| reason.after(&format!("'{}' is invalid: ", op.name())).at(op.span())
}

/// Checks an op and those within it, but not where its operands are defined.
pub fn verify_op(op: OpView) -> Result {
    Verifier::default().op(op)
}

#[derive(Default)]
struct Verifier<'m> {
    uses: Uses,
    /// The ops met so far that name a symbol, until their symbol table has been checked.
    symbol_users: Vec<OpView<'m>>,
}

impl<'m> Verifier<'m> {
    fn isolated(&mut self, op: OpView<'m>) -> Result {
        self.op(op)?;
        self.uses.check_within(op, op)
    }

    fn op(&mut self, op: OpView<'m>) -> Result {
        let row = super::row(op.kind());
        if let Some(row) = row {
            verify_against_spec(op, &row.spec)
                .and_then(|()| row.verify.map_or(Ok(()), |verify| verify(op)))
                .map_err(blame(op))?;
            self.symbol_users.extend(row.verify_symbol.map(|_| op));
        }
        let (users_outside, mut isolated) = (self.symbol_users.len(), Vec::new());
        for &region in op.regions() {
            self.region(op, region, &mut isolated)?;
        }
        isolated.into_iter().try_for_each(|child| self.isolated(child))?;
        if op.has(Traits::SYMBOL_TABLE) {
            verify_symbols(op, self.symbol_users.split_off(users_outside))?;
        }
        row.and_then(|row| row.verify_regions).map_or(Ok(()), |verify| verify(op)).map_err(blame(op))
    }

    /// Leaves the isolated ops for later.
    fn region(&mut self, owner: OpView<'m>, region: Region, isolated: &mut Vec<OpView<'m>>) -> Result {
        let (module, blocks) = (owner.module, owner.module.blocks(region));
        if blocks.iter().any(|&block| module.successors(block).contains(&blocks[0])) {
            return Err(blame(owner)(reason!("a branch goes to the first block of its region")));
        }
        let needs_terminators = blocks.len() > 1 || !owner.holds_graph();
        for &block in blocks {
            let last = module.last_op(block);
            if last.is_none() && needs_terminators {
                return Err(blame(owner)(reason!("one of its blocks is empty, and needs at least an op that ends it")));
            }
            let branches_early = |op: &OpView| !op.successors().is_empty() && op.next().is_some();
            if module.may_branch()
                && let Some(early) = module.ops_in(block).find(branches_early)
            {
                return Err(blame(early)(reason!("it branches, so it must be the last op of its block")));
            }
            for op in module.ops_in(block) {
                if op.has(Traits::ISOLATED) {
                    isolated.push(op);
                } else {
                    self.op(op)?;
                }
            }
            if let Some(last) =
                last.filter(|last| needs_terminators && last.kind().spec().is_some() && !last.has(Traits::TERMINATOR))
            {
                let unfinished = reason!("the block ends with '{}', which cannot end a block", last.name());
                return Err(unfinished.help("add a return, a yield or a branch after it").at(last.span()));
            }
        }
        Ok(())
    }
}

/// The op that has that name in the nearest module around `from`.
pub fn find_symbol<'m>(from: OpView<'m>, name: &str) -> Option<OpView<'m>> {
    from.module.symbol(from.ancestors().find(|op| op.has(Traits::SYMBOL_TABLE))?.id, name)
}

fn verify_symbols(table: OpView, users: Vec<OpView>) -> Result {
    let mut symbols = FxHashMap::default();
    for (op, name) in table.children().filter_map(|op| Some((op, op.symbol_name()?))) {
        if symbols.insert(name, op).is_some() {
            return Err(reason!("@{name} is defined twice").at(op.span()));
        }
    }
    users.into_iter().try_for_each(|op| verify_symbol_use(op, &symbols))
}

fn verify_symbol_use(op: OpView, symbols: &FxHashMap<&str, OpView>) -> Result {
    if let Some(row) = super::row(op.kind())
        && let Some(verify) = row.verify_symbol
        && let Some(name) = row.spec.attributes.first().and_then(|attribute| op.attr(attribute.name)?.as_symbol())
    {
        let missing = || reason!("@{name} is not defined in this module").suggest(name, symbols.keys().copied());
        symbols.get(name).ok_or_else(missing).and_then(|&symbol| verify(op, symbol)).map_err(blame(op))?;
    }
    Ok(())
}
