//! The scf dialect: loops and conditionals whose bodies are regions.

mod parallel;
pub(super) mod syntax;
mod verify;

pub use ops::*;
pub use parallel::ops::*;
pub use parallel::parallel_ranges;

use super::Bufferize;
use super::row::{Dialect, Folded, dialect, many, one, op, optional, rows};
use super::rules::{ANY, I1, UNIT_ATTR, parent_among, types};
use crate::dialects::arith;
use crate::ir::Receiver::{Arguments, Results};
use crate::ir::Sender::{End, Operands};
use crate::ir::{Control, Flow, Hazard, OpView, Opcode, RegionBranch, Traits, Type, TypeRule};
use crate::known_faults::Faults;

pub static DIALECT: Dialect = dialect("scf", &[ROWS, parallel::ROWS]);

const BOUND: TypeRule = types("a signless integer or index", super::arith::is_signless_or_index);
pub(super) const STRUCTURED: Traits = Traits::PURE.union(Traits::SINGLE_BLOCK);
const YIELDED_TO: &[Opcode] = &[FOR, IF, WHILE, EXECUTE_REGION, Opcode::named("scf.index_switch")];

pub(super) const COUNTED_LOOP: RegionBranch = RegionBranch {
    is_loop: true,
    counters: 1,
    flows: &[Flow { senders: &[Operands, End(0)], receivers: &[Arguments(0), Results] }],
};
pub(super) const CONDITIONAL: RegionBranch =
    RegionBranch { is_loop: false, counters: 0, flows: &[Flow { senders: &[End(0), End(1)], receivers: &[Results] }] };
const TESTED_LOOP: RegionBranch = RegionBranch {
    is_loop: true,
    counters: 0,
    flows: &[
        Flow { senders: &[Operands, End(1)], receivers: &[Arguments(0)] },
        Flow { senders: &[End(0)], receivers: &[Arguments(1), Results] },
    ],
};

rows![
    FOR = op("scf.for")
        .doc("Runs its body for each step from the lower bound to below the upper, carrying values between rounds.")
        .hazard(Hazard::Step)
        .operands(&[
            one("lowerBound", BOUND),
            one("upperBound", BOUND).same_as("lowerBound"),
            one("step", BOUND).same_as("lowerBound"),
            many("initArgs", ANY),
        ])
        .results(&[many("results", ANY)])
        .attributes(&[optional("unsignedCmp", UNIT_ATTR)])
        .regions(&["region"])
        .is(STRUCTURED)
        .syntax(syntax::parse_for, syntax::print_for)
        .verify(verify::for_operands)
        .verify_regions(verify::for_body)
        .control(Control::Regions(&COUNTED_LOOP))
        .bufferize(Bufferize::For),
    IF = op("scf.if")
        .doc("Runs its first region if the condition is true and otherwise its second, and gives what that yields.")
        .operands(&[one("condition", I1)])
        .results(&[many("results", ANY)])
        .regions(&["thenRegion", "elseRegion"])
        .is(STRUCTURED)
        .syntax(syntax::parse_if, syntax::print_if)
        .verify(verify::if_regions)
        .verify_regions(verify::if_yields)
        .fold(fold_negated_condition)
        .control(Control::Regions(&CONDITIONAL))
        .bufferize(Bufferize::Conditional),
    WHILE = op("scf.while")
        .doc("Runs its first region, and then its second and the first again for as long as the first says to go on.")
        .hazard(Hazard::Unknown)
        .operands(&[many("inits", ANY)])
        .results(&[many("results", ANY)])
        .regions(&["before", "after"])
        .is(STRUCTURED)
        .syntax(syntax::parse_while, syntax::print_while)
        .verify(verify::while_regions)
        .verify_regions(verify::while_flow)
        .control(Control::Regions(&TESTED_LOOP))
        .bufferize(Bufferize::While),
    EXECUTE_REGION = op("scf.execute_region")
        .doc("Runs its region once, which may have several blocks, and gives what that yields.")
        .hazard(Hazard::Unknown)
        .results(&[many("results", ANY)])
        .attributes(&[optional("no_inline", UNIT_ATTR)])
        .regions(&["region"])
        .is(Traits::PURE)
        .syntax(syntax::parse_execute_region, syntax::print_execute_region)
        .verify(verify::executed_region)
        .verify_regions(verify::executed_yields)
        .control(Control::Regions(&RegionBranch::ONCE))
        .bufferize(Bufferize::Never),
    CONDITION = op("scf.condition")
        .doc("Passes values to the body of an scf.while if the condition is true, and otherwise out of the loop.")
        .operands(&[one("condition", I1).always(|| Type::I1), many("args", ANY)])
        .is(Traits::TERMINATOR.union(Traits::PURE))
        .template("($condition)$attrs{{ $args : $type(args)}}")
        .verify(|op| parent_among(op, &[WHILE]).map(drop))
        .control(Control::Yield)
        .bufferize(Bufferize::Yield),
    YIELD = op("scf.yield")
        .doc("Ends a region of a loop or conditional, and hands values to that op.")
        .operands(&[many("results", ANY)])
        .is(Traits::TERMINATOR.union(Traits::PURE))
        .template("$attrs{{ $results : $type(results)}}")
        .verify(|op| parent_among(op, YIELDED_TO).map(drop))
        .control(Control::Yield)
        .bufferize(Bufferize::Yield),
];

fn fold_negated_condition(op: OpView, _: &mut Faults) -> Option<Folded> {
    let negation = op.operand(0).defined_by(arith::XORI).filter(|xor| xor.operand(1).constant_int() == Some(1))?;
    op.entry(1).map(|_| Folded::Inverted(negation.operand(0).id))
}
