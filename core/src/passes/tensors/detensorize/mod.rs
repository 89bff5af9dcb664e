//! `linalg-detensorize`: computes on scalars where the program has tensors of rank 0.

mod choice;
mod scalars;

use crate::diagnostic::{Result, reason};
use crate::ir::{Op, OpView};
use crate::passes::general::canonicalize;
use crate::passes::{Pass, PassOption, Scope};
use crate::rewrite::{Greedy, Rewriter, Rule, Rules, rewrite_greedily};
use choice::Choice;

const SPLIT_ENTRY_BLOCK: Rule =
    Rule::step("split_entry_block", "Moves a function's body to a second block, so that the signature stays as it is.");
const JOIN_ENTRY_BLOCK: Rule = Rule::step("join_entry_block", "Joins a function's body to its first block again.");

pub static PASS: Pass = Pass {
    name: "linalg-detensorize",
    title: "LinalgDetensorizePass",
    doc: "Replaces the tensors of rank 0 that take part in cf branches by scalars, and inlines the linalg.generic ops on them.",
    scope: Scope::FunctionLike,
    options: &[PassOption::flag(
        "aggressive-mode",
        "Takes every linalg.generic and block argument of rank 0, whether or not a branch depends on it.",
    )],
    lowers: false,
    rules: &[&[SPLIT_ENTRY_BLOCK], scalars::STEPS, &[canonicalize::EXTRACT_OF_INDEX_CAST, JOIN_ENTRY_BLOCK]],
    run,
};

fn run(rw: &mut Rewriter, function: Op, rules: &Rules) -> Result {
    let view = rw.view(function);
    let Some(entry) = view.entry(0) else { return Ok(()) };
    ensure_known_terminators(view)?;

    // As in MLIR, the arguments get a block to themselves. That decides what is chosen, and the order of constants.
    rw.working_on(function, &SPLIT_ENTRY_BLOCK, |rw| {
        rw.split_block(entry);
        Ok(())
    })?;
    let view = rw.view(function);
    let choice =
        if rw.settings.flag("aggressive-mode") { Choice::everything(view) } else { Choice::around_branches(view) };
    scalars::convert(rw, function, &choice)?;
    rewrite_greedily(rw, function, rules, Greedy::default())?;
    rw.working_on(function, &JOIN_ENTRY_BLOCK, |rw| rw.join_successor(entry))
}

fn ensure_known_terminators(function: OpView) -> Result {
    let Some(op) = function.children().find(|op| op.next().is_none() && op.kind().spec().is_none()) else {
        return Ok(());
    };
    Err(reason!("'{}' cannot be detensorized: it ends a block, and where its operands go is not known", op.name())
        .help("end the block with cf.br, cf.cond_br or func.return")
        .at(op.span()))
}
