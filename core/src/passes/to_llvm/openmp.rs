//! OpenMP's ops stay as they are in the LLVM dialect, but for their types.

use crate::dialects::{llvm, omp};
use crate::ir::{Op, OpView};
use crate::rewrite::{ArgumentForm, Rewriter, Rewritten, Rule, TypeConversion, rule};

pub const RULES: &[Rule] = &[rule!(
    Converting(convert_openmp_types),
    [omp::PARALLEL, omp::WSLOOP, omp::LOOP_NEST, omp::YIELD],
    "Makes the same op on LLVM's types, and converts the arguments of its blocks."
)
.answers_to("OpenMPOpConversion")];

/// Whether it is an op of OpenMP that takes nothing but LLVM's types, and so needs no rule.
pub fn is_converted(op: OpView) -> bool {
    let is_final = |value| llvm::is_compatible(op.module.type_of(value));
    omp::DIALECT.has(op)
        && op.kind().spec().is_some()
        && op.operand_ids().into_iter().chain(op.region_arguments()).all(is_final)
}

fn convert_openmp_types(rw: &mut Rewriter, op: Op, types: &mut TypeConversion) -> Rewritten {
    let (operands, view) = (types.operands(rw, op), rw.view(op));
    let (opcode, attrs, regions) = (view.opcode(), view.attrs().clone(), view.regions().to_vec());
    let mut changed = Vec::new();
    for &block in regions.iter().flat_map(|&region| rw.module().blocks(region)) {
        let old = || rw.module().argument_types(block);
        let new = old().map(|ty| types.try_converted(ty)).collect::<Result<Vec<_>, _>>()?;
        if old().ne(&new) {
            changed.push((block, new.into_iter().map(ArgumentForm::One).collect()));
        }
    }
    let regions: Vec<_> = regions.into_iter().map(|region| rw.move_region(region)).collect();
    regions.into_iter().fold(rw.op(opcode).operands(&operands).attrs(&attrs), |new, region| new.region(region)).build();
    changed.into_iter().for_each(|(block, forms)| types.change_arguments(rw, block, forms));
    rw.replace(op, &[])
}
