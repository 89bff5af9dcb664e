//! `convert-elementwise-to-linalg`: gives loops to the arith and math ops that work on whole tensors.

use crate::diagnostic::reason;
use crate::dialects::OpSet;
use crate::ir::{AffineMap, Op, OpView, Ranked, Traits, Type};
use crate::passes::build::{linalg, tensor};
use crate::passes::{Pass, Scope, lower};
use crate::rewrite::{Legality, Rewriter, Rewritten, TypeConversion, rule};

pub static PASS: Pass = Pass {
    name: "convert-elementwise-to-linalg",
    title: "ConvertElementwiseToLinalgPass",
    doc: "Turns arith and math ops on ranked tensors into linalg.generic.",
    scope: Scope::Any,
    options: &[],
    lowers: false,
    rules: &[&[rule!(
        Converting(map_over_elements),
        OPS,
        "Becomes a linalg.generic whose body is the same op on scalars."
    )
    .answers_to("ConvertAnyElementwiseMappableOpOnRankedTensors")]],
    run: |rw, root, rules| {
        let must_go = |op: OpView| rules.cover(op) && op.operand_types().any(is_ranked_tensor);
        lower(&PASS, rw, root, rules, &|op| if must_go(op) { Legality::Illegal } else { Legality::Legal })
    },
};

const OPS: OpSet = OpSet::Where(|row| row.spec.traits.contains(Traits::SCALARIZABLE));

fn is_ranked_tensor(ty: &Type) -> bool {
    ty.is_tensor() && ty.rank().is_some()
}

fn map_over_elements(rw: &mut Rewriter, op: Op, conversion: &mut TypeConversion) -> Rewritten {
    let inputs: Vec<_> = rw.view(op).operand_ids().into_iter().map(|operand| conversion.target(rw, operand)).collect();
    let view = rw.view(op);
    let (opcode, attrs) = (view.opcode(), view.attrs().clone());

    let results = view.results().map(|result| result.ranked()).collect::<Result<Vec<_>, _>>()?;
    let rank = view.result(0).ranked()?.rank();
    let map = |ty: &Type| match ty.shaped() {
        None => Ok(AffineMap::picking(rank, [])),
        Some(_) if is_ranked_tensor(ty) => Ok(AffineMap::identity(rank)),
        Some(_) => Err(reason!("it takes a {ty}, which is neither a ranked tensor nor a scalar")),
    };
    let maps = view.operand_types().chain(view.result_types()).map(map).collect::<Result<_, _>>()?;

    // An operand of the right type serves as the init, whose elements are never read.
    let mut inits = Vec::new();
    for result in &results {
        let alike = inputs.iter().copied().find(|&input| *rw.value(input).ty() == result.ty);
        inits.push(alike.unwrap_or_else(|| {
            let sizes = tensor::sizes(rw, inputs[0]);
            tensor::empty_sized(rw, &sizes, &result.element)
        }));
    }
    let elements: Vec<_> = results.iter().map(|result| result.element.clone()).collect();
    let values = linalg::generic(rw, linalg::Operands { inputs: &inputs, inits: &inits }, maps, &[], |rw, scalars| {
        Ok(rw.op(opcode).operands(&scalars[..inputs.len()]).attrs(&attrs).results(&elements).values())
    })?;
    let conform = |(value, result): (_, &Ranked)| {
        linalg::checked(rw, value).and_then(|value| tensor::conform(rw, value, &result.ty))
    };
    let values = values.into_iter().zip(&results).map(conform).collect::<Result<Vec<_>, _>>()?;
    rw.replace(op, &values)
}
