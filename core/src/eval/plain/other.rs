//! Finds the meaning of an op that is not TOSA's, not a loop nest and not arithmetic.

use super::llvm::{execute as run_llvm, throughout};
use super::{affine_control, control, indices, metadata, ownership, parallel, print, shaped};
use crate::diagnostic::{Result, reason};
use crate::dialects::{affine, bufferization, cf, func, linalg, llvm, memref, ml_program, omp, scf, ub, vector};
use crate::eval::descriptor;
use crate::eval::machine::Machine;
use crate::eval::scalar::Scalar;
use crate::eval::scalar_ops::is_descriptor_cast;
use crate::eval::value::{Operands, RuntimeValue};
use crate::ir::OpView;

/// Whether a constant op's attribute is more than elements of its result's type.
pub fn has_own_constant(op: OpView) -> bool {
    op.is(ub::POISON) || (llvm::DIALECT.has(op) && !op.result(0).ty().is_vector())
}

pub fn run_other<'m>(machine: &mut Machine<'m>, given: Operands<'m>) -> Result<Vec<RuntimeValue>> {
    let op = given.op;
    match op.opcode() {
        func::CALL | llvm::CALL => control::call(machine, given),
        ub::POISON => Ok(vec![throughout(machine, op.result(0).ty(), &Scalar::unwritten(op.id))?]),
        scf::IF => control::choose(machine, op, given.number(0)? != 0),
        affine::IF => control::choose(machine, op, affine_control::holds(machine, op)?),
        affine::PARALLEL => affine_control::run_parallel(machine, op),
        scf::WHILE => control::repeat_while(machine, given),
        scf::EXECUTE_REGION | memref::ALLOCA_SCOPE => Ok(machine.enter(op.regions()[0], Vec::new())?.values),
        affine::MIN | affine::MAX | affine::LINEARIZE_INDEX | affine::DELINEARIZE_INDEX => indices::compute(&given),
        scf::PARALLEL => parallel::run_loop(machine, given),
        omp::LOOP_NEST => parallel::run_shared_loop(machine, &given).map(|()| Vec::new()),
        omp::PARALLEL => parallel::run_team(machine, &given).map(|()| Vec::new()),
        memref::EXTRACT_STRIDED_METADATA => Ok(metadata::extract(given)),
        memref::REINTERPRET_CAST => Ok(vec![metadata::reinterpret(given)?]),
        memref::REALLOC => Ok(vec![ownership::reallocate(machine, given)?]),
        bufferization::CLONE => Ok(vec![ownership::clone(machine, given)?]),
        bufferization::DEALLOC => ownership::deallocate_owned(machine, given),
        cf::ASSERT => control::assert(&given).map(|()| Vec::new()),
        vector::PRINT => print::vector(machine, given).map(|()| Vec::new()),
        ml_program::GLOBAL_STORE => control::store_global(machine, given).map(|()| Vec::new()),
        ml_program::GLOBAL_LOAD | memref::GET_GLOBAL => Ok(vec![control::load_global(machine, op)?]),
        linalg::INDEX => {
            let position = machine.point.iter().flatten().nth(op.int("dim")? as usize);
            Ok(vec![RuntimeValue::int(*position.ok_or_else(|| reason!("it stands in no such loop"))?)])
        }
        _ if is_descriptor_cast(op) => descriptor::cast(machine, op, &given.values),
        _ if llvm::DIALECT.has(op) => Ok(run_llvm(machine, given)?.into_iter().collect()),
        _ => Ok(shaped::execute(machine, given)?.into_iter().collect()),
    }
}
