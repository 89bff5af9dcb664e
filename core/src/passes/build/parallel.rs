//! Builds `scf.parallel`.

use crate::diagnostic::Result;
use crate::dialects::scf;
use crate::ir::{Type, Value};
use crate::rewrite::Rewriter;

/// A loop with a start, an end and a step for each counter, and its results. `fill` gets the counters, and ends the body
/// with an `scf.reduce`.
pub fn build(
    rw: &mut Rewriter,
    ranges: &[[Value; 3]],
    initial: &[Value],
    fill: impl FnOnce(&mut Rewriter, &[Value]) -> Result,
) -> Result<Vec<Value>> {
    let body = rw.region(&vec![Type::Index; ranges.len()], fill)?;
    let [starts, ends, steps] = [0, 1, 2].map(|part| ranges.iter().map(|range| range[part]).collect::<Vec<_>>());
    let types: Vec<_> = initial.iter().map(|&value| rw.type_of(value)).collect();
    Ok(rw.op(scf::PARALLEL).segments(&[&starts, &ends, &steps, initial]).results(&types).region(body).values())
}
