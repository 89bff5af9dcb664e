//! The part of the OpenMP dialect that a parallel loop becomes: a team of threads, which shares out a loop's turns.
//!
//! The slots of the clauses that Stepdown lacks are declared, since the generic form counts them, and must stay empty.

mod clauses;
mod syntax;
mod verify;

pub use ops::*;

use super::Bufferize;
use super::row::{Dialect, at_most_one, dialect, implied, many, op, optional, rows};
use super::rules::{ANY, I1, UNIT_ATTR, parent_among, types};
use crate::ir::{Attr, AttrRule, Control, Hazard, OpView, Opcode, Traits, Type, TypeRule, Value};
use clauses::{BINDING, SCHEDULE};

pub static DIALECT: Dialect = dialect("omp", &[ROWS]);

const INTEGER: TypeRule = types("an integer or index", |ty| ty.is_int() || *ty == Type::Index);
const LOOP_COUNT: AttrRule = AttrRule::Where("a positive i64", |attr| matches!(attr, Attr::Int(1.., Type::I64)));
const YIELDED_TO: &[Opcode] = &[
    LOOP_NEST,
    Opcode::named("omp.atomic.update"),
    Opcode::named("omp.declare_reduction"),
    Opcode::named("omp.private"),
];

rows![
    PARALLEL = op("omp.parallel")
        .doc("Starts a team of threads, each of which runs its region.")
        .hazard(Hazard::Unknown)
        .operands(&[
            many("allocate_vars", ANY),
            many("allocator_vars", ANY),
            at_most_one("if_expr", I1),
            at_most_one("num_threads", INTEGER),
            many("private_vars", ANY),
            many("reduction_vars", ANY),
        ])
        .attributes(&[optional(
            BINDING.attribute,
            AttrRule::Where("a #omp<procbindkind ...>", |it| BINDING.accepts(it))
        )])
        .regions(&["region"])
        .is(Traits::PURE)
        .syntax(syntax::parse_parallel, syntax::print_parallel)
        .verify(verify::clauses)
        .control(Control::Threads)
        .bufferize(Bufferize::Never),
    WSLOOP = op("omp.wsloop")
        .doc("Shares out the turns of the omp.loop_nest within it among the threads of the team.")
        .hazard(Hazard::Unknown)
        .operands(&[
            many("allocate_vars", ANY),
            many("allocator_vars", ANY),
            many("linear_vars", ANY),
            many("linear_step_vars", ANY),
            many("private_vars", ANY),
            many("reduction_vars", ANY),
            at_most_one("schedule_chunk", ANY),
        ])
        .attributes(&[
            optional("nowait", UNIT_ATTR),
            optional(SCHEDULE.attribute, AttrRule::Where("a #omp<schedulekind ...>", |it| SCHEDULE.accepts(it))),
        ])
        .regions(&["region"])
        .is(Traits::PURE.union(Traits::SINGLE_BLOCK).union(Traits::GRAPH))
        .syntax(syntax::parse_wsloop, syntax::print_wsloop)
        .verify(verify::shared_loop)
        .control(Control::Threads)
        .bufferize(Bufferize::Never),
    LOOP_NEST = op("omp.loop_nest")
        .doc(
            "Runs its region for each point of a grid. Its operands are the lower bounds, the upper ones and the steps."
        )
        .hazard(Hazard::Unknown)
        .operands(&[many("bounds", INTEGER)])
        .attributes(&[
            implied("collapse_num_loops", LOOP_COUNT, || Attr::int(1, &Type::I64)),
            optional("loop_inclusive", UNIT_ATTR),
        ])
        .regions(&["region"])
        .is(Traits::PURE)
        .syntax(syntax::parse_loop_nest, syntax::print_loop_nest)
        .verify(verify::loop_nest)
        .control(Control::Threads),
    TERMINATOR = op("omp.terminator")
        .doc("Ends what a thread of an omp.parallel does.")
        .is(Traits::TERMINATOR.union(Traits::PURE))
        .template("$attrs")
        .control(Control::Yield),
    YIELD = op("omp.yield")
        .doc("Ends a turn of an omp.loop_nest.")
        .operands(&[many("results", ANY)])
        .is(Traits::TERMINATOR.union(Traits::PURE))
        .template("{{($results : $type(results))}}$attrs")
        .verify(|op| parent_among(op, YIELDED_TO).map(drop))
        .control(Control::Yield)
        .bufferize(Bufferize::Never),
];

/// The start, the end and the step of each counter of an `omp.loop_nest`.
pub fn ranges(op: OpView) -> Vec<[Value; 3]> {
    let loops = op.operands().len() / 3;
    (0..loops).map(|position| [0, 1, 2].map(|part| op.operand(part * loops + position).id)).collect()
}

/// Whether an `omp.wsloop` says that its schedule is static. With no schedule, the choice is the compiler's.
pub fn is_static(op: OpView) -> bool {
    SCHEDULE.of(op) == Some("static")
}
