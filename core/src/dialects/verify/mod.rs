//! The verifier. It checks in the order that MLIR does, so that of several mistakes the same one comes first.
//!
//! What a pass made is checked up to its first error, and only in the `scope` of its edits.
//! What a user wrote is checked to its end, and `findings` decides which of its errors only follow from earlier ones.

mod findings;
mod own;
mod retype;
mod scope;
mod spec;
#[cfg(test)]
mod tests;
mod uses;

pub use retype::carry_type;

use crate::diagnostic::{Code, Errors, Result, Span, closest, reason};
use crate::dialects::row;
use crate::ir::{Block, Module, OpView, Region, Traits};
use findings::Findings;
use own::{blame, verify_own};
use rustc_hash::{FxHashMap, FxHashSet};
use scope::{Scope, Suspects};
use uses::Uses;

/// Gives the first error.
pub fn verify(module: &Module) -> Result {
    Verifier::new(Findings::up_to_first()).isolated(module.op(module.root), Scope::All)
}

/// Gives what [`verify`] would, for a module that was valid before the edits that it remembers.
pub fn verify_edits(module: &Module) -> Result {
    let (root, suspects) = (module.op(module.root), Suspects::of(module));
    let scope = Scope::Only(&suspects).within(root);
    let outcome = scope.map_or(Ok(()), |scope| Verifier::new(Findings::up_to_first()).isolated(root, scope));
    let error = |outcome: Result| outcome.err().map(|error| (error.message().to_owned(), error.span()));
    debug_assert_eq!(error(outcome.clone()), error(verify(module)), "a verifier reads more than its row says");
    outcome
}

/// Adds every error that follows neither from another, nor from what has `damaged` the ops at those places.
pub fn verify_all(module: &Module, damaged: FxHashSet<Span>, errors: &mut Errors) {
    // A refusal only says that `errors` is full.
    _ = Verifier::new(Findings::all(damaged, errors)).isolated(module.op(module.root), Scope::All);
}

/// Checks an op and those within it, but not where its operands are defined.
pub fn verify_op(op: OpView) -> Result {
    Verifier::new(Findings::up_to_first()).op(op, Scope::All)
}

/// Each method refuses when there is no point in looking further.
struct Verifier<'m, 'e> {
    findings: Findings<'e>,
    uses: Uses,
    /// The ops met so far that name a symbol, until their symbol table has been checked.
    symbol_users: Vec<OpView<'m>>,
}

impl<'m, 'e> Verifier<'m, 'e> {
    fn new(findings: Findings<'e>) -> Self {
        Self { findings, uses: Uses::default(), symbol_users: Vec::new() }
    }

    fn isolated(&mut self, op: OpView<'m>, scope: Scope) -> Result {
        self.op(op, scope)?;
        self.uses.check_within(op, scope, op, &mut self.findings)
    }

    fn op(&mut self, op: OpView<'m>, scope: Scope) -> Result {
        let row = row(op.kind());
        if let Some(row) = row.filter(|_| !self.findings.excuses(op)) {
            match verify_own(op) {
                Ok(()) => self.symbol_users.extend(row.verify_symbol.map(|_| op)),
                Err(error) => self.findings.add_own(op, error)?,
            }
        }
        if !op.regions().is_empty() {
            self.regions(op, scope)?;
        }
        match row.and_then(|row| row.verify_regions) {
            Some(verify) if !self.findings.excuses(op) && !op.children().any(|it| self.findings.doubts(it)) => {
                verify(op).or_else(|reason| self.findings.add_unless_retyped(op, blame(op, reason)))
            }
            _ => Ok(()),
        }
    }

    fn regions(&mut self, op: OpView<'m>, scope: Scope) -> Result {
        let (users_outside, mut isolated) = (self.symbol_users.len(), Vec::new());
        for &region in op.regions() {
            self.region(op, region, scope, &mut isolated)?;
        }
        for child in isolated {
            scope.within(child).map_or(Ok(()), |scope| self.isolated(child, scope))?;
        }
        if op.has(Traits::SYMBOL_TABLE) {
            let users = self.symbol_users.split_off(users_outside);
            self.symbols(op, users)?;
        }
        Ok(())
    }

    /// Leaves the isolated ops for later.
    fn region(&mut self, owner: OpView<'m>, region: Region, scope: Scope, isolated: &mut Vec<OpView<'m>>) -> Result {
        let (module, blocks) = (owner.module, owner.module.blocks(region));
        let mut in_scope = blocks.iter().copied().filter(|&block| scope.has(block));
        if module.may_branch() && in_scope.clone().any(|block| module.successors(block).contains(&blocks[0])) {
            let reason = reason!(Structure, "a branch goes to the first block of its region");
            self.findings.add(owner, blame(owner, reason))?;
        }
        // The op that ended a block may be the one that could not be read.
        let needs_terminators = (blocks.len() > 1 || !owner.holds_graph()) && !self.findings.doubts(owner);
        in_scope.try_for_each(|block| self.block(owner, block, needs_terminators, scope, isolated))
    }

    fn block(
        &mut self,
        owner: OpView<'m>,
        block: Block,
        must_end: bool,
        scope: Scope,
        isolated: &mut Vec<OpView<'m>>,
    ) -> Result {
        let (module, last) = (owner.module, owner.module.last_op(block));
        if last.is_none() && must_end {
            let reason = reason!(Structure, "one of its blocks is empty, and needs at least an op that ends it");
            self.findings.add(owner, blame(owner, reason))?;
        }
        let branches_early = |op: &OpView| !op.successors().is_empty() && op.next().is_some();
        if module.may_branch()
            && let Some(early) = module.ops_in(block).find(branches_early)
        {
            let reason = reason!(Structure, "it branches, so it must be the last op of its block");
            self.findings.add(early, blame(early, reason))?;
        }
        for op in module.ops_in(block) {
            if op.has(Traits::ISOLATED) {
                isolated.push(op);
            } else if let Some(scope) = scope.within(op) {
                self.op(op, scope)?;
            }
        }
        match last.filter(|last| must_end && !last.may_end_block()) {
            Some(last) => {
                let unfinished = reason!(Structure, "the block ends with '{}', which cannot end a block", last.name());
                self.findings.add(last, unfinished.help("add a return, a yield or a branch after it").at(last.span()))
            }
            None => Ok(()),
        }
    }

    fn symbols(&mut self, table: OpView, users: Vec<OpView>) -> Result {
        let mut symbols = FxHashMap::<&str, OpView>::default();
        for (op, name) in table.children().filter_map(|op| Some((op, op.symbol_name()?))) {
            if let Some(first) = symbols.insert(name, op) {
                let twice = reason!(Redefinition, "@{name} is defined twice").at(op.span());
                self.findings.add(op, twice.label(first.span(), "the first definition"))?;
            }
        }
        users.into_iter().try_for_each(|op| self.symbol_use(op, &symbols))
    }

    fn symbol_use(&mut self, op: OpView, symbols: &FxHashMap<&str, OpView>) -> Result {
        let Some((row, verify)) = row(op.kind()).and_then(|row| Some((row, row.verify_symbol?))) else { return Ok(()) };
        let Some(name) = row.spec.attributes.first().and_then(|attribute| op.attr(attribute.name)?.as_symbol()) else {
            return Ok(());
        };
        match symbols.get(name) {
            Some(&symbol) => verify(op, symbol).or_else(|reason| {
                let reason =
                    reason.coded(Code::TypeMismatch).label(symbol.span(), format!("the definition of @{name}"));
                self.findings.add_unless_retyped(op, blame(op, reason))
            }),
            None if self.findings.may_have_lost_symbols(op) => Ok(()),
            None => {
                let missing = reason!(UndefinedSymbol, "@{name} is not defined in this module");
                let missing = match closest(name, symbols.keys().copied()) {
                    Some(meant) => missing.rename(&format!("@{name}"), &format!("@{meant}")),
                    None => missing,
                };
                self.findings.add(op, blame(op, missing))
            }
        }
    }
}

/// The function that the op calls.
pub fn find_callee(call: OpView) -> Option<OpView> {
    find_symbol(call, call.callee()?)
}

/// The op that has that name in the nearest module around `from`.
pub fn find_symbol<'m>(from: OpView<'m>, name: &str) -> Option<OpView<'m>> {
    from.module.symbol(from.ancestors().find(|op| op.has(Traits::SYMBOL_TABLE))?.id, name)
}
