//! `affine-loop-tile`: has a nest visit its iterations block by block, so that what a block touches stays in the cache.
//!
//! ```text
//! affine.for %i = 0 to 10 {           affine.for %ti = 0 to 10 step 4 {
//!   affine.for %j = 0 to 8 {    =>      affine.for %tj = 0 to 8 step 4 {
//!     ...                                 affine.for %i = %ti to min(%ti + 4, 10) {
//!                                           affine.for %j = %tj to %tj + 4 {
//! ```
//!
//! It works on *bands*: a loop at the top of a function, and each loop that is all that the one before it holds.

mod order;
mod scratch;
mod separate;
mod sizes;

use super::linalg_to_loops::ensure_room;
use super::obstacles::{Obstacle, Obstacles};
use super::turns::{Turns, counted_loop};
use crate::diagnostic::{Result, counted, ensure, reason};
use crate::ir::{AffineExpr, Attrs, Module, Op, OpView, Value};
use crate::passes::build::affine::{self, Applied, Loop};
use crate::passes::loops::dependence::{Sharing, System};
use crate::passes::{OptionKind, Pass, PassOption, Scope};
use crate::rewrite::{Rewriter, Rule, Rules};
use separate::{SEPARATE_FULL_TILES, separate_full_tiles};
use sizes::{CACHE_SIZE, Sizes, TILE_SIZE, TILE_SIZES};

const TILE_BAND: Rule = Rule::step(
    "tile_band",
    "Puts loops that step from tile to tile around a nest, whose own loops then stay within one tile.",
);

const SEPARATE: &str = "separate";

pub static PASS: Pass = Pass {
    name: "affine-loop-tile",
    title: "AffineLoopTiling",
    doc: "Splits each outermost nest of affine.for into loops over tiles, and loops within a tile.",
    scope: Scope::Function,
    options: &[
        PassOption::new(CACHE_SIZE, OptionKind::Integer, "512", "The KiB that a tile should fit, if no size is given."),
        PassOption::flag(SEPARATE, "Gives the full tiles a copy of the nest whose bounds need no min."),
        PassOption::new(TILE_SIZE, OptionKind::Integer, "0", "The turns of every loop in one tile, unless it is 0."),
        PassOption::new(
            TILE_SIZES,
            OptionKind::Integers,
            "",
            "The same for each loop, from the outside in. Others get 4.",
        ),
    ],
    lowers: false,
    rules: &[&[TILE_BAND, SEPARATE_FULL_TILES]],
    run,
};

fn run(rw: &mut Rewriter, function: Op, _: &Rules) -> Result {
    let (request, mut obstacles) = (Sizes::of(&rw.settings)?, Obstacles::new(&TILE_BAND, "tiled"));
    let (sharing, mut rounded_otherwise) = (rw.survey(Sharing::of), Vec::new());
    for root in rw.view(function).children().filter(|op| op.is(affine::FOR)).map(|op| op.id).collect::<Vec<_>>() {
        let band = band_from(rw.view(root));
        let sizes = request.for_band(rw.module(), &band);
        let order = ensure_form(rw.module(), &band, &sizes)
            .map_err(Obstacle::Form)
            .and_then(|()| order::ensure_kept(rw.module(), &band, &sizes, &sharing));
        rounded_otherwise.extend(matches!(order, Ok(order::Kept::ButForRounding)).then_some(root));
        if obstacles.allow(rw, root, order.map(drop))? {
            rw.working_on(root, &TILE_BAND, |rw| tile(rw, &band, &sizes))?;
            if rw.settings.flag(SEPARATE) {
                _ = rw.attempt(&SEPARATE_FULL_TILES, root, |rw| separate_full_tiles(rw, root, band.len()));
            }
        }
    }
    obstacles.remark(rw)?;
    let Some(&first) = rounded_otherwise.first() else { return Ok(()) };
    let nests = counted(rounded_otherwise.len(), "nest");
    let remark = reason!("tiling changes the order in which floats are summed or multiplied in {nests}");
    obstacles.tell(rw, first, remark.note("as in MLIR, so the last digits of the results may change"))
}

fn band_from(root: OpView) -> Vec<Loop> {
    let only_child = |outer: &Loop| {
        let inner = root.module.last_op(outer.body)?.previous()?;
        Loop::of(inner).filter(|_| inner.previous().is_none())
    };
    std::iter::successors(Loop::of(root), only_child).collect()
}

fn ensure_form(module: &Module, band: &[Loop], sizes: &[i64]) -> Result {
    for (counted, size) in band.iter().zip(sizes) {
        ensure!(counted.inits.is_empty(), "a loop of the nest carries values from turn to turn");
        ensure!(counted.step > 0, "a loop of the nest has a step that is not positive");
        let end = counted.upper.as_number().unwrap_or(0);
        let last = counted.step.checked_mul(*size).and_then(|span| span.checked_add(end));
        ensure!(last.is_some(), "its tiles would end past the greatest index");
        for bound in [&counted.lower, &counted.upper] {
            let is_counter = |operand: &Value| band.iter().any(|outer| outer.counter == *operand);
            ensure!(!bound.operands().iter().any(is_counter), "the nest is no rectangle: one loop bounds another");
            ensure!(band.len() == 1 || is_linear(bound), "a bound multiplies or divides by what is no constant");
        }
    }
    let within = band.first().into_iter().flat_map(|root| module.preorder(root.op)).map(|op| module.op(op));
    within.max_by_key(|op| op.ancestors().count()).map_or(Ok(()), |deepest| ensure_room(deepest, band.len() + 1))
}

fn is_linear(bound: &Applied) -> bool {
    let mut system = System::default();
    let operands: Vec<_> = bound.operands().iter().map(|_| system.variable()).collect();
    let (dims, symbols) = operands.split_at(bound.dims.len());
    bound.results.iter().all(|result| system.flattened(result, dims, symbols).is_ok())
}

/// The band's own loops become those within a tile.
fn tile(rw: &mut Rewriter, band: &[Loop], sizes: &[i64]) -> Result {
    let Some(root) = band.first() else { return Ok(()) };
    let mut point = rw.point_before(root.op);
    for (counted, &size) in band.iter().zip(sizes) {
        rw.concerning(counted.op, |rw| {
            let (bounds, step) = ([&counted.lower, &counted.upper], counted.step * size);
            let tiles = rw.at(point, |rw| affine::counted_loop(rw, bounds, step, &[], |_, _, _| Ok(Vec::new())))?;
            let tiles = counted_loop(rw.view(tiles))?;
            point = Some(rw.point_at_start(tiles.body));
            let upper = end_of_tile(rw.module(), counted, tiles.counter, size);
            rw.set_attrs(counted.op, Attrs::default());
            affine::update_loop(rw, &Loop { lower: Applied::identity(&[tiles.counter]), upper, ..counted.clone() });
            Ok(())
        })?;
    }
    rw.at(point, |rw| rw.move_here(root.op));
    Ok(())
}

/// The upper bound within the tile that starts at `start`. It needs the loop's own only if the last tile may be cut short.
fn end_of_tile(module: &Module, counted: &Loop, start: Value, size: i64) -> Applied {
    let turns = Turns::of(module, counted).ok();
    let after = |position, turns: i64| AffineExpr::Dim(position).plus(&AffineExpr::Const(turns * counted.step));
    match turns.as_ref().and_then(Turns::known) {
        Some(fewer) if fewer < size => Applied::identity(&[start]).with_results([after(0, fewer)]),
        _ if size == 1 || turns.is_some_and(|turns| turns.is_multiple_of(size)) => {
            Applied::identity(&[start]).with_results([after(0, size)])
        }
        _ => {
            let mut upper = counted.upper.clone();
            upper.results.insert(0, after(upper.dims.len(), size));
            upper.dims.push(start);
            upper
        }
    }
}
