//! `affine-parallelize`: makes an `affine.parallel` of each `affine.for` whose turns do not depend on each other.
//!
//! ```text
//! %r = affine.for %i = 0 to 8 iter_args(%s = %x) {      =>   %p = affine.parallel (%i) = (0) to (8) reduce ("addf") {
//!   affine.yield %s + %a[%i]                                   affine.yield %a[%i]
//! }                                                          }
//!                                                            %r = %x + %p
//! ```

use super::dependence::{
    Counter, Sharing, Sight, Touch, carried, conflicts, is_defined_within, may_seem_carried, touches,
};
use super::obstacles::{Obstacle, Obstacles, with_count};
use super::turns::counted_loop;
use crate::diagnostic::{Reason, Result, counted, ensure, reason};
use crate::ir::{Attrs, Effects, Module, Op, OpView, Value};
use crate::known_faults::{PARALLEL_DESPITE_ELSE, PARALLEL_THROUGH_VIEWS};
use crate::passes::buffers::aliases::is_allocated;
use crate::passes::build::affine::{self, Bounds, Loop, Parallel, Reduction};
use crate::passes::{OptionKind, Pass, PassOption, Scope};
use crate::rewrite::{Rewriter, Rule, Rules};
use rustc_hash::FxHashSet;

const PARALLELIZE_LOOP: Rule = Rule::step(
    "parallelize_loop",
    "Becomes an affine.parallel if no turn touches an element that another writes. A carried reduction is finished after it.",
);

const MOST_NESTED: &str = "max-nested";
const REDUCTIONS: &str = "parallel-reductions";

pub static PASS: Pass = Pass {
    name: "affine-parallelize",
    title: "AffineParallelize",
    doc: "Turns each affine.for whose turns do not depend on each other into an affine.parallel.",
    scope: Scope::Function,
    options: &[
        PassOption::new(
            MOST_NESTED,
            OptionKind::Integer,
            "4294967295",
            "How many parallel loops may be within each other.",
        ),
        PassOption::flag(REDUCTIONS, "Also takes loops that carry a sum or a product, which may then round otherwise."),
    ],
    lowers: false,
    rules: &[&[PARALLELIZE_LOOP]],
    run,
};

/// A value that a loop carries only to combine it with one more in each turn.
struct Carried {
    reduction: Reduction,
    combiner: Op,
    /// The position among the combiner's operands of what the turn adds.
    added: usize,
}

/// Whether MLIR 22 finds the turns of a loop independent too.
enum Independent {
    Plainly,
    OnlyInIntegers,
}

fn run(rw: &mut Rewriter, function: Op, _: &Rules) -> Result {
    let (most_nested, with_reductions) = (rw.settings.integer(MOST_NESTED), rw.settings.flag(REDUCTIONS));
    let most_nested =
        usize::try_from(most_nested).map_err(|_| reason!("the option {MOST_NESTED} cannot be negative"))?;
    let mut obstacles = Obstacles::new(&PARALLELIZE_LOOP, "made parallel");
    // All are judged before any is changed, since MLIR knows less of a parallel loop than of the loop that it was.
    let (mut chosen, mut is_chosen) = (Vec::new(), FxHashSet::default());
    let (sharing, mut past_mlir) = (rw.survey(Sharing::of), Vec::new());
    for op in rw.module().preorder(function) {
        let Some(counted) = Loop::of(rw.view(op)) else { continue };
        let is_parallel = |outer: &OpView| outer.is(affine::PARALLEL) || is_chosen.contains(&outer.id);
        let has_room = rw.view(op).ancestors().filter(is_parallel).count() < most_nested;
        let verdict = ensure_form(rw.module(), &counted, has_room, with_reductions)
            .map_err(Obstacle::Form)
            .and_then(|()| ensure_independent(rw.module(), &counted, &sharing));
        past_mlir.extend(matches!(verdict, Ok(Independent::OnlyInIntegers)).then_some(op));
        if obstacles.allow(rw, op, verdict.map(drop))? {
            chosen.push(op);
            is_chosen.insert(op);
        }
    }
    obstacles.remark(rw)?;
    if let Some(&first) = past_mlir.first() {
        let remark = reason!("this may differ from MLIR 22: Stepdown makes this loop parallel, and 22 may leave it")
            .note("no two turns meet at an element, but they could if counters were fractions, as 22 lets some be");
        obstacles.tell(rw, first, with_count(remark, past_mlir.len(), "like it"))?;
    }
    chosen.into_iter().try_for_each(|op| rw.working_on(op, &PARALLELIZE_LOOP, |rw| parallelize(rw, op)))
}

fn ensure_form(module: &Module, repeated: &Loop, has_room: bool, with_reductions: bool) -> Result {
    ensure!(has_room, "the option {MOST_NESTED} allows no more parallel loops within each other");
    ensure!(repeated.step > 0, "its step is not positive");
    ensure!(
        with_reductions || repeated.inits.is_empty(),
        "it carries {} from turn to turn, and the option {REDUCTIONS} is off",
        counted(repeated.inits.len(), "value")
    );
    reductions(module, repeated)?;
    let is_understood = |op: &OpView| {
        [affine::FOR, affine::IF, affine::LOAD, affine::STORE].contains(&op.opcode())
            || op.effects() == Effects::ALLOCATES
            || op.is_pure()
    };
    let other = module.preorder(repeated.op).into_iter().map(|op| module.op(op)).find(|op| !is_understood(op));
    other.map_or(Ok(()), |op| Err(reason!("it holds a '{}', which has effects and is no affine access", op.name())))
}

/// One for each value that the loop carries.
fn reductions(module: &Module, counted: &Loop) -> Result<Vec<Carried>> {
    let yielded = module.last_op(counted.body).into_iter().flat_map(|last| last.operands());
    let each = module.arguments(counted.body).iter().skip(1).zip(yielded).enumerate();
    each.map(|(position, (&argument, next))| {
        let is_alone = next.has_one_use() && module.value(argument).has_one_use();
        let found = next.defining_op().filter(|_| is_alone).and_then(|combiner| {
            let own = combiner.operands().position(|operand| operand.id == argument)?;
            Some(Carried { reduction: Reduction::by(combiner.opcode())?, combiner: combiner.id, added: 1 - own })
        });
        let found = found.ok_or_else(|| reason!("the value {position} that it carries is no plain reduction"))?;
        let (name, ty) = (found.reduction.name(), next.ty());
        ensure!(found.reduction.accepts(ty), "an affine.parallel of MLIR 22 cannot reduce {ty} by \"{name}\"");
        Ok(found)
    })
    .collect()
}

fn ensure_independent(module: &Module, counted: &Loop, sharing: &Sharing) -> Result<Independent, Obstacle> {
    let beyond = |reason| Obstacle::Beyond(None, reason);
    let mut accesses = touches(module.op(counted.op), sharing).map_err(beyond)?;
    let is_of_one_turn = |base| is_allocated(base) && is_defined_within(base, counted.op);
    accesses.retain(|touch| !is_of_one_turn(module.value(touch.memory.base)));
    let (mut pairs, counter) = (conflicts(&accesses).map_err(beyond)?, Counter::from(counted));
    // Two accesses with the same subscripts in one block meet just where the one that writes meets itself.
    let mut asked = FxHashSet::default();
    pairs.retain(|&[first, second]| {
        let is_one_place = first.buffer == second.buffer
            && first.indices() == second.indices()
            && module.op(first.op).block() == module.op(second.op).block();
        !is_one_place || asked.insert(if first.writes { first.op } else { second.op })
    });
    let dependence = |pair: [&Touch; 2], sight| -> Result<Option<Reason>> {
        carried(module, pair, &counter, sight)?.map(|meeting| meeting.in_words(pair)).transpose()
    };
    let mut independent = Independent::Plainly;
    for &pair in &pairs {
        if !may_seem_carried(module, pair, &counter).map_err(beyond)? {
            continue;
        }
        independent = Independent::OnlyInIntegers;
        if let Some(suspected) = dependence(pair, Sight::Mlir22).map_err(beyond)? {
            return Err(match dependence(pair, Sight::Whole) {
                Ok(Some(found)) => Obstacle::Dependence(found),
                _ => Obstacle::Dependence(reason!("MLIR 22 cannot rule out that {}", suspected.message())),
            });
        }
    }
    for &pair in &pairs {
        let is_one_view = pair[0].buffer == pair[1].buffer && pair[0].buffer == pair[0].memory.base;
        let fault = if is_one_view { &PARALLEL_DESPITE_ELSE } else { &PARALLEL_THROUGH_VIEWS };
        if let Some(found) = dependence(pair, Sight::Whole).map_err(|reason| Obstacle::Beyond(Some(fault), reason))? {
            return Err(Obstacle::Overlooked(fault, found));
        }
    }
    Ok(independent)
}

fn parallelize(rw: &mut Rewriter, op: Op) -> Result {
    let counted = counted_loop(rw.view(op))?;
    let carried = reductions(rw.module(), &counted)?;
    let kinds: Vec<_> = carried.iter().map(|carried| carried.reduction).collect();
    let bounds = [counted.lower, counted.upper].map(Bounds::of_one);
    let mut attrs = Attrs::default();
    let operands = Parallel::spelled(bounds.each_ref(), &[counted.step], &kinds, &mut attrs);
    let types: Vec<_> = rw.view(op).result_types().cloned().collect();
    let region = rw.move_region(rw.view(op).regions()[0]);
    let totals = rw.op(affine::PARALLEL).operands(&operands).attrs(&attrs).results(&types).region(region).values();

    let mut results: Vec<Value> = Vec::new();
    for ((Carried { combiner, added, .. }, init), total) in carried.into_iter().zip(counted.inits).zip(totals) {
        let (combined, added) = (rw.view(combiner).result(0).id, rw.view(combiner).operand(added).id);
        rw.replace_all_uses(combined, added);
        rw.set_operands(combiner, &[init, total]);
        rw.move_here(combiner);
        results.push(combined);
    }
    rw.remove_arguments(counted.body, |argument| argument != counted.counter);
    rw.replace(op, &results)
}
