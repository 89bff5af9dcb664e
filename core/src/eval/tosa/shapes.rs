//! The ops that compute a `!tosa.shape`.

use super::{Call, Tensor};
use crate::diagnostic::{Result, reason, refuse};
use crate::ir::Type;

pub fn compute(call: &mut Call) -> Result<Tensor> {
    let entries = match call.name {
        "dim" => vec![call.operand(0)?.shape[call.axis()?] as i64],
        "concat_shape" => {
            call.machine.reserve(&[call.operands.iter().map(Tensor::len).fold(0, usize::saturating_add)])?;
            call.operands.iter().flat_map(Tensor::ints).copied().collect()
        }
        "slice_shape" => {
            let (entries, start, size) = (call.elements::<i64>(0)?, call.single::<i64>(1)?, call.single::<i64>(2)?);
            let run = || entries.get(start.try_into().ok()?..)?.get(..size.try_into().ok()?);
            run().ok_or_else(|| reason!("it takes {size} entries from position {start} of {entries:?}"))?.to_vec()
        }
        _ => by_entry(call)?,
    };
    call.machine.spend(entries.len() as u64)?;
    Ok(Tensor::from_ints(Type::Index, vec![entries.len()], entries))
}

fn by_entry(call: &Call) -> Result<Vec<i64>> {
    // An op with one operand ignores the second number.
    let function: fn(i64, i64) -> Option<i64> = match call.name {
        "add_shape" => i64::checked_add,
        "sub_shape" => i64::checked_sub,
        "mul_shape" => i64::checked_mul,
        "div_ceil_shape" => |a, b| (a >= 0 && b > 0).then(|| a / b + i64::from(a % b != 0)),
        "div_floor_shape" => |a, b| (a >= 0 && b > 0).then(|| a / b),
        "mod_shape" => |a, b| (a >= 0 && b > 0).then(|| a % b),
        "max_shape" => |a, b| Some(a.max(b)),
        "min_shape" => |a, b| Some(a.min(b)),
        "exp2_shape" => |a, _| (0..63).contains(&a).then(|| 1 << a),
        "log2_ceil_shape" => |a, _| (a > 0).then(|| (64 - (a - 1).leading_zeros()).into()),
        "log2_floor_shape" => |a, _| a.checked_ilog2().map(i64::from),
        _ => refuse!("the interpreter does not know this op"),
    };
    let (left, is_binary) = (call.elements::<i64>(0)?, call.operands.len() > 1);
    let right = call.exactly::<i64>(is_binary.into(), left.len())?;
    let entry = |(&a, &b): (&i64, &i64)| {
        function(a, b).ok_or_else(|| match is_binary {
            true => reason!("its result is undefined for the entries {a} and {b}"),
            false => reason!("its result is undefined for the entry {a}"),
        })
    };
    left.iter().zip(right).map(entry).collect()
}
