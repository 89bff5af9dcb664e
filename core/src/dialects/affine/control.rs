//! Loops whose bounds are affine maps, and the conditional that tests an integer set.

use super::maps::MAP;
use super::reduction::Reduction;
use super::{fold, syntax, verify};
use crate::dialects::Bufferize;
use crate::dialects::row::{many, op, required, rows};
use crate::dialects::rules::{ANY, indices};
use crate::dialects::scf::{CONDITIONAL, COUNTED_LOOP, STRUCTURED};
use crate::ir::{Attr, AttrRule, Control, Hazard, RegionBranch, Traits, Type};

const STEP: AttrRule = AttrRule::Where("an index", |attr| matches!(attr, Attr::Int(_, Type::Index)));
const SET: AttrRule = AttrRule::Where("an integer set", |attr| matches!(attr, Attr::Set(_)));
const GROUPS: AttrRule = AttrRule::Where("a dense<...> of i32", |attr| {
    attr.as_dense().is_some_and(|dense| *dense.ty().element() == Type::I32)
});
const STEPS: AttrRule = AttrRule::Where("a list of i64", |attr| {
    attr.as_array().is_some_and(|steps| steps.iter().all(|step| matches!(step, Attr::Int(_, Type::I64))))
});
const REDUCTIONS: AttrRule = AttrRule::Where("a list of the numbers that stand for reductions", |attr| {
    attr.as_array().is_some_and(|numbers| numbers.iter().all(|number| Reduction::of(number).is_some()))
});

const PARALLEL_LOOP: RegionBranch =
    RegionBranch { is_loop: true, counters: RegionBranch::EVERY_ARGUMENT, ..RegionBranch::ONCE };

rows![
    FOR = op("affine.for")
        .doc("Runs its body for each step from the greatest lower bound to below the least upper, carrying values.")
        .operands(&[indices("lowerBoundOperands"), indices("upperBoundOperands"), many("inits", ANY)])
        .results(&[many("results", ANY)])
        .attributes(&[required("lowerBoundMap", MAP), required("upperBoundMap", MAP), required("step", STEP)])
        .regions(&["region"])
        .is(STRUCTURED.union(Traits::LOOKS_FAR))
        .hazard(Hazard::StatedStep)
        .syntax(syntax::parse_for, syntax::print_for)
        .verify_regions(verify::counted_loop)
        .fold(fold::counted_loop)
        .control(Control::Regions(&COUNTED_LOOP))
        .bufferize(Bufferize::Never),
    PARALLEL = op("affine.parallel")
        .doc("Runs its body for each point between its bounds, in any order, and combines what the turns yield.")
        .operands(&[indices("mapOperands")])
        .results(&[many("results", ANY)])
        .attributes(&[
            required("reductions", REDUCTIONS),
            required("lowerBoundsMap", MAP),
            required("lowerBoundsGroups", GROUPS),
            required("upperBoundsMap", MAP),
            required("upperBoundsGroups", GROUPS),
            required("steps", STEPS),
        ])
        .regions(&["region"])
        .is(STRUCTURED.union(Traits::LOOKS_FAR))
        .syntax(syntax::parse_parallel, syntax::print_parallel)
        .verify(verify::parallel_loop)
        .fold(fold::parallel_loop)
        .control(Control::Regions(&PARALLEL_LOOP))
        .bufferize(Bufferize::Never),
    IF = op("affine.if")
        .doc("Runs its first region if its operands lie in an integer set, and otherwise its second.")
        .operands(&[indices("operands")])
        .results(&[many("results", ANY)])
        .attributes(&[required("condition", SET)])
        .regions(&["thenRegion", "elseRegion"])
        .is(STRUCTURED.union(Traits::LOOKS_FAR))
        .syntax(syntax::parse_if, syntax::print_if)
        .verify(verify::conditional)
        .fold(fold::conditional)
        .control(Control::Regions(&CONDITIONAL))
        .bufferize(Bufferize::Never),
    YIELD = op("affine.yield")
        .doc("Ends a region of an affine loop or conditional, and hands values to that op.")
        .operands(&[many("operands", ANY)])
        .is(Traits::TERMINATOR.union(Traits::PURE))
        .template("$attrs{{ $operands : $type(operands)}}")
        .verify(verify::yielded)
        .control(Control::Yield)
        .bufferize(Bufferize::Never),
];
