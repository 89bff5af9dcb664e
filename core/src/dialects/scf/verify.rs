//! Checks that the values which flow into, around and out of the regions keep their types.

use crate::diagnostic::{Result, ensure, reason};
use crate::dialects::scf;
use crate::ir::{OpView, Opcode, Sender, Type};

/// The last op of a region, which must be such an op.
pub fn terminator<'m>(op: OpView<'m>, region: usize, opcode: Opcode) -> Result<OpView<'m>> {
    let last = op.module.last_op(op.body(region)?).filter(|last| last.is(opcode));
    last.ok_or_else(|| reason!("its {} region must end with {opcode}", if region == 0 { "first" } else { "second" }))
}

/// Checks that what one side gives is what the other takes. Each side comes with the words that introduce its types.
pub fn ensure_flow<'t>(
    (source, given): (&str, impl Iterator<Item = &'t Type> + Clone),
    (target, taken): (&str, impl Iterator<Item = &'t Type> + Clone),
) -> Result {
    let list = |types: Vec<&Type>| types.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ");
    ensure!(
        given.clone().eq(taken.clone()),
        "{source} ({}), but {target} ({})",
        list(given.collect()),
        list(taken.collect())
    );
    Ok(())
}

fn ensure_results<'t>(op: OpView<'t>, source: &str, given: impl Iterator<Item = &'t Type> + Clone) -> Result {
    ensure_flow((source, given), ("its results are", op.result_types()))
}

pub fn for_operands(op: OpView) -> Result {
    ensure_results(op, "it starts with", op.operand_types().skip(3))
}

pub fn for_body(op: OpView) -> Result {
    ensure_flow(
        ("its counter and carried values are", op.operand_types().skip(2)),
        ("its body takes", op.module.argument_types(op.body(0)?)),
    )?;
    ensure_results(op, "its body yields", terminator(op, 0, scf::YIELD)?.operand_types())
}

pub fn if_regions(op: OpView) -> Result {
    let mut blocks = [op.body(0)?].into_iter().chain(op.entry(1));
    ensure!(blocks.all(|block| op.module.arguments(block).is_empty()), "its regions can have no arguments");
    ensure!(op.results().len() == 0 || op.entry(1).is_some(), "it has results, so it needs an 'else' region");
    Ok(())
}

pub fn if_yields(op: OpView) -> Result {
    ensure_results(op, "its first region yields", terminator(op, 0, scf::YIELD)?.operand_types())?;
    match op.entry(1) {
        Some(_) => ensure_results(op, "its 'else' region yields", terminator(op, 1, scf::YIELD)?.operand_types()),
        None => Ok(()),
    }
}

pub fn while_regions(op: OpView) -> Result {
    terminator(op, 0, scf::CONDITION).and(terminator(op, 1, scf::YIELD)).map(drop)
}

pub fn while_flow(op: OpView) -> Result {
    let before = ("its first region takes", op.module.argument_types(op.body(0)?));
    let passed = ("scf.condition passes on", terminator(op, 0, scf::CONDITION)?.operand_types().skip(1));
    ensure_flow(("it starts with", op.operand_types()), before.clone())?;
    ensure_flow(passed.clone(), ("its second region takes", op.module.argument_types(op.body(1)?)))?;
    ensure_results(op, passed.0, passed.1)?;
    ensure_flow(("its second region yields", terminator(op, 1, scf::YIELD)?.operand_types()), before)
}

pub fn executed_region(op: OpView) -> Result {
    ensure!(op.module.arguments(op.body(0)?).is_empty(), "its region can have no arguments");
    Ok(())
}

pub fn executed_yields(op: OpView) -> Result {
    let mut yields = op.all_senders(Sender::End(0)).into_iter().filter(|last| last.is(scf::YIELD));
    yields.try_for_each(|last| ensure_results(op, "its region yields", last.operand_types()))
}
