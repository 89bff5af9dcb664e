//! The verifier. It checks in the order that MLIR does, so that of several mistakes the same one is reported.

use crate::diagnostic::{Reason, Result, counted, ensure, reason, refuse};
use crate::ir::{
    Attr, Block, Count, Def, Dominance, Marks, Module, Op, OpSpec, OpView, Presence, Region, SEGMENT_SIZES, Slot, Tie,
    Traits, Type, ValueView,
};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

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

    /// For an op directly within a function or a module. The checks of a pure op there read only what
    /// [`OpView::is_vouched_for`] covers, so they would come out as before. Debug builds make sure of that.
    fn op_unless_unchanged(&mut self, op: OpView<'m>) -> Result {
        if op.is_vouched_for() {
            debug_assert!(self.op(op).is_ok(), "an edit made '{}' invalid without putting it in doubt", op.name());
            return Ok(());
        }
        let symbol_users = self.symbol_users.len();
        self.op(op)?;
        if self.symbol_users.len() == symbol_users && !op.has(Traits::TERMINATOR) && op.is_pure() {
            op.vouch_for();
        }
        Ok(())
    }

    /// Leaves the isolated ops for later.
    fn region(&mut self, owner: OpView<'m>, region: Region, isolated: &mut Vec<OpView<'m>>) -> Result {
        let (module, blocks) = (owner.module, owner.module.blocks(region));
        if blocks.iter().any(|&block| module.successors(block).contains(&blocks[0])) {
            return Err(blame(owner)(reason!("a branch goes to the first block of its region")));
        }
        let needs_terminators = blocks.len() > 1 || !(owner.has(Traits::GRAPH) || owner.kind().spec().is_none());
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
                match (op.has(Traits::ISOLATED), owner.has(Traits::ISOLATED)) {
                    (true, _) => isolated.push(op),
                    (false, true) => self.op_unless_unchanged(op)?,
                    (false, false) => self.op(op)?,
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

fn verify_against_spec(op: OpView, spec: &OpSpec) -> Result {
    for (noun, found, wanted) in
        [("region", op.regions().len(), spec.regions), ("successor", op.successors().len(), spec.successors)]
    {
        ensure!(found == wanted.len(), "it has {}, but needs {}", counted(found, noun), wanted.len());
    }
    verify_count("result", op.results().len(), spec.results)?;
    if spec.has_segments() {
        verify_segments(op, spec)
    } else {
        verify_count("operand", op.operands().len(), spec.operands)
    }?;
    ensure!(!op.has(Traits::TERMINATOR) || op.next().is_none(), "it ends a block, but another op follows it");
    if op.has(Traits::SINGLE_BLOCK) {
        ensure!(
            op.regions().iter().all(|&region| op.module.blocks(region).len() <= 1),
            "its regions can have only one block each"
        );
    }
    for attribute in spec.attributes {
        match op.attr(attribute.name) {
            Some(attr) => ensure!(
                attribute.rule.accepts(attr),
                "its {} must be {}, but is {attr}",
                attribute.name,
                attribute.rule.wants()
            ),
            None => ensure!(
                !matches!(attribute.presence, Presence::Required),
                "it lacks the attribute '{}', which must be {}",
                attribute.name,
                attribute.rule.wants()
            ),
        }
    }
    let mut slotted = Slotted::new();
    let (operands, results) = (op.operands().len(), op.results().len());
    for (index, slot) in spec.operands.iter().enumerate() {
        spec.operand_range(index, operands, op.attrs()).for_each(|at| slotted.push((slot, op.operand(at))));
    }
    for (index, slot) in spec.results.iter().enumerate() {
        spec.result_range(index, results).for_each(|at| slotted.push((slot, op.result(at))));
    }
    for &(slot, value) in &slotted {
        ensure!((slot.rule.accepts)(value.ty()), "{} must be {}, but is {}", value.role(), slot.rule.wants, value.ty());
    }
    slotted.iter().try_for_each(|&(slot, value)| verify_tie(op, &slotted, slot, value))
}

/// Each operand and each result, with its slot.
type Slotted<'m> = SmallVec<[(&'static Slot, ValueView<'m>); 8]>;

fn verify_tie(op: OpView, slotted: &Slotted, slot: &Slot, value: ValueView) -> Result {
    let Tie::To(name, derive) = slot.tie else { return Ok(()) };
    let source = slotted.iter().find(|(slot, _)| slot.name == name).map(|(_, source)| source.ty().clone());
    let Some(source) = source.or_else(|| op.attr(name)?.ty()) else { return Ok(()) };
    let wanted = derive(&source);
    ensure!(
        *value.ty() == wanted,
        "{} is {}, but must be {wanted} since its {name} is {source}",
        value.role(),
        value.ty()
    );
    Ok(())
}

fn verify_count(noun: &str, found: usize, slots: &[Slot]) -> Result {
    let least = slots.iter().filter(|slot| slot.count == Count::One).count();
    let unbounded = slots.iter().any(|slot| slot.count == Count::Many);
    if found >= least && (unbounded || found <= slots.len()) {
        return Ok(());
    }
    let wanted = match slots.len() {
        _ if unbounded => format!("at least {least}"),
        most if most > least => format!("{least} or {most}"),
        _ => least.to_string(),
    };
    let names: Vec<_> = slots.iter().map(|slot| slot.name).collect();
    refuse!(
        "it has {}, but needs {wanted}{}{}",
        counted(found, noun),
        if slots.is_empty() { "" } else { ": " },
        names.join(", ")
    )
}

fn verify_segments(op: OpView, spec: &OpSpec) -> Result {
    let sizes = match op.attr(SEGMENT_SIZES) {
        Some(Attr::DenseArray(Type::I32, sizes)) if sizes.len() == spec.operands.len() => sizes,
        None if op.operands().len() == 0 && spec.operands.iter().all(|slot| slot.count != Count::One) => return Ok(()),
        _ => refuse!("it needs {SEGMENT_SIZES}, an array<i32: ...> of {} entries", spec.operands.len()),
    };
    for (slot, &size) in spec.operands.iter().zip(sizes.iter()) {
        let fits = match slot.count {
            Count::One => size == 1,
            Count::Optional => size == 0 || size == 1,
            Count::Many => size >= 0,
        };
        ensure!(fits, "its {SEGMENT_SIZES} gives {size} operands to its {}", slot.name);
    }
    let (sum, found) = (sizes.iter().sum::<i64>(), op.operands().len());
    ensure!(sum == found as i64, "its {SEGMENT_SIZES} add up to {sum}, but it has {}", counted(found, "operand"));
    Ok(())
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

/// Checks that every use within one isolated op can see its value.
#[derive(Default)]
struct Uses {
    passed: Marks<Op>,
    /// The blocks around the op that is being checked, outermost first.
    path: Vec<Level>,
}

struct Level {
    block: Block,
    /// Present where the region has several blocks.
    dominance: Option<Dominance>,
    /// Whether the order of the block's ops counts for nothing: in a graph, and where control never gets.
    unordered: bool,
}

impl Uses {
    fn check_within(&mut self, owner: OpView, isolated: OpView) -> Result {
        let module = owner.module;
        for &region in owner.regions() {
            let blocks = module.blocks(region);
            let mut dominance = (blocks.len() > 1).then(|| Dominance::of(module, region));
            for &block in blocks {
                let unordered = match &dominance {
                    Some(dominance) => !dominance.reaches(block),
                    None => owner.has(Traits::GRAPH) || owner.kind().spec().is_none(),
                };
                self.path.push(Level { block, dominance, unordered });
                for op in module.ops_in(block) {
                    op.operands().try_for_each(|operand| self.check_use(operand, isolated)).map_err(blame(op))?;
                    if !op.regions().is_empty() && !op.has(Traits::ISOLATED) {
                        self.check_within(op, isolated)?;
                    }
                    self.passed.insert(op.id);
                }
                dominance = self.path.pop().and_then(|level| level.dominance);
            }
        }
        Ok(())
    }

    fn check_use(&self, value: ValueView, isolated: OpView) -> Result {
        let module = value.module;
        let Some(home) = value.block() else { refuse!("{} no longer exists", value.role()) };
        let is_home = |level: &&Level| level.block == home || module.region_of(level.block) == module.region_of(home);
        let Some(level) = self.path.iter().rev().find(is_home) else {
            refuse!("{} is defined where it cannot be seen from here, within '{}'", value.role(), isolated.name())
        };
        let visible = match (value.def(), &level.dominance) {
            (_, Some(dominance)) if home != level.block => dominance.dominates(home, level.block),
            (Def::Result(op, _), _) => level.unordered || self.passed.contains(op),
            _ => true,
        };
        ensure!(visible, "{} is used before it is defined", value.role());
        Ok(())
    }
}
