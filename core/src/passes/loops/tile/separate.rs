//! Gives the tiles that are not cut short a nest of their own, whose loops have a constant number of turns.
//!
//! ```text
//! affine.for %i = %t to min(%t + 4, 10)   =>   affine.if 6 - %t >= 0 { affine.for %i = %t to %t + 4 }
//!                                              else { affine.for %i = %t to min(%t + 4, 10) }
//! ```

use crate::diagnostic::{Result, ensure, reason};
use crate::ir::{AffineExpr, Module, Op, ValueMap};
use crate::passes::build::affine::{self, Applied, Condition, Loop};
use crate::rewrite::{Point, Rewriter, Rule};

pub const SEPARATE_FULL_TILES: Rule = Rule::step(
    "separate_full_tiles",
    "Puts the loops within a tile into an affine.if, whose first branch has a copy of them for the tiles that are full.",
);

/// Works on the `depth` loops within a tile, of which `root` is the outermost.
pub fn separate_full_tiles(rw: &mut Rewriter, root: Op, depth: usize) -> Result {
    let condition = is_full(rw.module(), &loops_from(rw.module(), root, depth))?;
    let mut branch = || {
        rw.region(&[], |rw, _| {
            rw.op(affine::YIELD).build();
            Ok(())
        })
    };
    let (full, partial) = (branch()?, branch()?);
    let choice = rw.op(affine::IF).operands(&condition.sides.operands()).attr("condition", condition.attr());
    let choice = choice.region(full).region(partial).build();
    let start = |rw: &Rewriter, region| -> Result<Point> { Ok(rw.point_at_start(rw.view(choice).body(region)?)) };

    let copy = rw.at(start(rw, 0)?, |rw| rw.clone_op(root, &mut ValueMap::default()));
    for counted in loops_from(rw.module(), copy, depth) {
        let upper = counted.upper.with_results(counted.upper.results.first().cloned()).tidied(rw.module());
        affine::update_loop(rw, &Loop { upper, ..counted });
    }
    rw.at(start(rw, 1)?, |rw| rw.move_here(root));
    Ok(())
}

fn loops_from(module: &Module, root: Op, depth: usize) -> Vec<Loop> {
    let inner = |outer: &Loop| Loop::of(module.ops_in(outer.body).next()?);
    std::iter::successors(Loop::of(module.op(root)), inner).take(depth).collect()
}

/// That no loop's first upper bound, which is the end of a full tile, lies past one of its others.
fn is_full(module: &Module, loops: &[Loop]) -> Result<Condition> {
    let mut sides = Applied::default();
    for counted in loops {
        ensure!(counted.step == 1, "a loop of the nest has a step other than 1");
        let upper = counted.upper.clone().composed(module);
        let ends = sides.share(&upper);
        let (full, others) = ends.split_first().ok_or_else(|| reason!("a loop has no upper bound"))?;
        for room in others.iter().map(|end| end.plus(&full.times(-1)).simplified()) {
            ensure!(
                room.factors(sides.dims.len(), sides.symbols.len()).is_some(),
                "a bound of the nest is no plain sum"
            );
            sides.results.push(room);
        }
    }
    let is_always = sides.results.is_empty();
    sides.results.extend(is_always.then_some(AffineExpr::Const(0)));
    Ok(Condition { is_equality: vec![is_always; sides.results.len()], sides: sides.tidied(module) })
}
