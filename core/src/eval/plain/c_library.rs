//! The functions of the C library that `convert-math-to-libm` calls. Each gives what its math op gives.

use crate::diagnostic::{Result, reason};
use crate::dialects::math;
use crate::eval::scalar::Scalar;
use crate::eval::value::{Operands, RuntimeValue};
use crate::ir::{Opcode, Type};
use crate::numeric::{self, FloatKind};

/// Runs a call of the outside function `name`; `None` if that is no function of the library.
pub fn call(name: &str, given: &Operands) -> Option<Result<RuntimeValue>> {
    let ty = given.op.result(0).ty();
    let (opcode, &Type::Float(kind)) = (math::computed_by_c_function(name, ty)?, ty) else { return None };
    let misfit = || reason!("@{name} has another type than the C library's function of that name");
    let is_uniform = given.op.results().len() == 1 && given.op.operand_types().all(|operand| operand == ty);
    let scalars = given.values.iter().map(RuntimeValue::scalar).collect::<Result<Vec<_>>>();
    Some(scalars.and_then(|scalars| {
        let numbers: Vec<_> = scalars.iter().map(|scalar| f64::from_bits(scalar.bits)).collect();
        let result = compute(opcode, kind, &numbers).filter(|_| is_uniform).ok_or_else(misfit)?;
        let poison = scalars.iter().find_map(|scalar| scalar.poison.clone());
        Ok(RuntimeValue::Scalar(Scalar { bits: kind.round(result).to_bits(), poison }))
    }))
}

fn compute(opcode: Opcode, kind: FloatKind, numbers: &[f64]) -> Option<f64> {
    match (numbers, opcode, kind) {
        (&[a], ..) => Some(numeric::float_unary(opcode.name())?(a)),
        (&[a, b], ..) => Some(numeric::float_binary(opcode.name())?(a, b)),
        (&[a, b, c], math::FMA, FloatKind::F32) => Some(libm::fmaf(a as f32, b as f32, c as f32).into()),
        (&[a, b, c], math::FMA, _) => Some(libm::fma(a, b, c)),
        _ => None,
    }
}
