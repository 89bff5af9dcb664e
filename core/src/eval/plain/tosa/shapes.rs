//! The ops that compute a `!tosa.shape`.

use super::call::Call;
use crate::diagnostic::{Result, reason};
use crate::dialects::tosa;
use crate::eval::errors::unknown_op;
use crate::eval::tensor::Tensor;
use crate::ir::Type;

pub fn compute(call: &mut Call) -> Result<Tensor> {
    let entries = match call.op.opcode() {
        tosa::DIM => vec![call.operand(0)?.shape[call.axis()?] as i64],
        tosa::CONCAT_SHAPE => {
            let count = call.operands.iter().map(Tensor::len).fold(0, usize::saturating_add);
            call.machine.budget.reserve(&Type::Index, &[count])?;
            call.operands.iter().flat_map(|shape| (0..shape.len()).map(|index| shape.int_at(index))).collect()
        }
        tosa::SLICE_SHAPE => {
            let (entries, start, size) =
                (call.elements::<i64>(0)?.iter().collect::<Vec<_>>(), call.single::<i64>(1)?, call.single::<i64>(2)?);
            let run = || entries.get(start.try_into().ok()?..)?.get(..size.try_into().ok()?);
            run().ok_or_else(|| reason!("it takes {size} entries from position {start} of {entries:?}"))?.to_vec()
        }
        _ => by_entry(call)?,
    };
    call.machine.budget.spend(entries.len() as u64)?;
    Ok(Tensor::from_ints(Type::Index, vec![entries.len()], entries))
}

fn by_entry(call: &Call) -> Result<Vec<i64>> {
    // An op with one operand ignores the second number.
    let function: fn(i64, i64) -> Option<i64> = match call.op.opcode() {
        tosa::ADD_SHAPE => i64::checked_add,
        tosa::SUB_SHAPE => i64::checked_sub,
        tosa::MUL_SHAPE => i64::checked_mul,
        tosa::DIV_CEIL_SHAPE => |a, b| (a >= 0 && b > 0).then(|| a / b + i64::from(a % b != 0)),
        tosa::DIV_FLOOR_SHAPE => |a, b| (a >= 0 && b > 0).then(|| a / b),
        tosa::MOD_SHAPE => |a, b| (a >= 0 && b > 0).then(|| a % b),
        tosa::MAX_SHAPE => |a, b| Some(a.max(b)),
        tosa::MIN_SHAPE => |a, b| Some(a.min(b)),
        tosa::EXP2_SHAPE => |a, _| (0..63).contains(&a).then(|| 1 << a),
        tosa::LOG2_CEIL_SHAPE => |a, _| (a > 0).then(|| (64 - (a - 1).leading_zeros()).into()),
        tosa::LOG2_FLOOR_SHAPE => |a, _| a.checked_ilog2().map(i64::from),
        _ => return Err(unknown_op()),
    };
    let (left, is_binary) = (call.elements::<i64>(0)?, call.operands.len() > 1);
    let right = call.exactly::<i64>(is_binary.into(), left.len())?;
    let entry = |(a, b): (i64, i64)| {
        function(a, b).ok_or_else(|| match is_binary {
            true => reason!("its result is undefined for the entries {a} and {b}"),
            false => reason!("its result is undefined for the entry {a}"),
        })
    };
    left.iter().zip(right).map(entry).collect()
}
