//! The affine dialect's ops that choose among indices, split one or join several. Each passes poison on.

use crate::diagnostic::{Result, reason};
use crate::dialects::affine::{self, basis};
use crate::eval::affine::{no_value, value_of};
use crate::eval::value::{Operands, RuntimeValue};
use crate::ir::Attr;

pub fn compute(given: &Operands) -> Result<Vec<RuntimeValue>> {
    let op = given.op;
    if let Some(poison) = given.values.iter().find(|value| value.scalar().is_ok_and(|it| it.poison.is_some())) {
        return Ok(vec![poison.clone(); op.results().len()]);
    }
    let indices = match op.opcode() {
        affine::MIN => candidates(given)?.into_iter().min().into_iter().collect(),
        affine::MAX => candidates(given)?.into_iter().max().into_iter().collect(),
        affine::LINEARIZE_INDEX => {
            let (digits, sizes) = (given.numbers("multi_index")?, sizes(given)?);
            let position = basis::linearized(&digits, basis::inner(&sizes, digits.len()));
            vec![position.ok_or_else(|| reason!("the position of {digits:?} within {sizes:?} overflows"))?]
        }
        _ => {
            let sizes = sizes(given)?;
            let digits = basis::delinearized(given.number(0)?, basis::inner(&sizes, op.results().len()));
            digits.ok_or_else(|| reason!("the sizes {sizes:?} of its basis are not all positive"))?
        }
    };
    Ok(indices.into_iter().take(op.results().len()).map(RuntimeValue::int).collect())
}

fn sizes(given: &Operands) -> Result<Vec<i64>> {
    given.mixed(given.op.ints("static_basis")?, "dynamic_basis")
}

fn candidates(given: &Operands) -> Result<Vec<i64>> {
    let (map, operands) = (given.op.read("map", Attr::as_map)?, given.numbers("operands")?);
    let value =
        |expr| value_of(expr, map.dims, &|at| operands.get(at).copied()).ok_or_else(|| no_value(expr, &operands));
    map.results.iter().map(value).collect()
}
