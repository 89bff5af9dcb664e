//! Makes the advice on a missing rank or size fit the module.
//!
//! A rule sees only the value that lacks one, and advises `tosa-infer-shapes`. Whether that can help depends on where the
//! value comes from, which is looked into here, once the pass has failed.

use crate::diagnostic::{Advice, Code, Reason};
use crate::dialects::{self, tosa};
use crate::ir::{DYNAMIC, Def, OpView, Type, ValueView};
use rustc_hash::FxHashSet;

const INFER_SHAPES: &str = "tosa-infer-shapes";

pub fn is_to_infer_shapes(advice: &Advice) -> bool {
    matches!(advice, Advice::RunFirst { pass, .. } if pass == INFER_SHAPES)
}

/// For each result, the type that the op's operands give it, if that contradicts its own or says more.
pub fn inferred_types(op: OpView) -> impl Iterator<Item = Option<Type>> {
    let shapes = dialects::row(op.kind()).and_then(|row| (row.infer?)(op).ok()).unwrap_or_default();
    let unknowns =
        |ty: &Type| ty.shape().map_or(usize::MAX, |shape| shape.iter().filter(|&&size| size == DYNAMIC).count());
    shapes.into_iter().zip(op.result_types()).map(move |(shape, declared)| {
        let inferred =
            declared.with_shape(&shape.filter(|shape| shape.iter().all(|&size| size >= 0 || size == DYNAMIC))?);
        (declared.is_tensor() && (unknowns(&inferred) < unknowns(declared) || !inferred.shape_agrees(declared)))
            .then_some(inferred)
    })
}

/// For an error at that op.
pub fn with_shape_advice(error: Reason, op: OpView) -> Reason {
    let own = inferred_types(op).next().flatten();
    let as_result_type = |ty: &Type| Advice::ResultType(ty.to_string());
    if !error.advice().iter().any(is_to_infer_shapes) {
        let contradicting = own.filter(|ty| error.advice().is_empty() && !ty.shape_agrees(op.result(0).ty()));
        return contradicting.iter().map(as_result_type).fold(error, Reason::advise);
    }
    let needs_rank = error.code() == Some(Code::Unranked);
    let falls_short =
        |ty: &Type| ty.is_tensor() && (ty.rank().is_none() || (!needs_rank && ty.static_shape().is_none()));
    let upstream = Upstream::of(op, &falls_short);
    match (upstream.argument, upstream.can_be_inferred) {
        (Some((argument, is_operand)), can_be_inferred) if !can_be_inferred || (is_operand && needs_rank) => {
            let lacking = if needs_rank { "rank" } else { "sizes" };
            let error = error.help(format!(
                "write the argument's {lacking} in the function's signature and where it is used, since no pass can infer that"
            ));
            argument
                .loc()
                .into_iter()
                .fold(error, |error, loc| error.label(loc.span, "the argument that it comes from"))
        }
        (_, false) => error.without_advice(is_to_infer_shapes),
        (_, true) => match own.filter(|_| !op.operand_types().any(|ty| ty.is_tensor() && ty.rank().is_none())) {
            Some(ty) => error.run_first(INFER_SHAPES).or_advise(as_result_type(&ty)),
            None => error,
        },
    }
}

/// What the operands of an op come from, as far back as their types fall short.
struct Upstream<'m> {
    /// Whether inference would add to any type on the way.
    can_be_inferred: bool,
    /// The nearest argument of the function, and whether the op itself takes it.
    argument: Option<(ValueView<'m>, bool)>,
}

impl<'m> Upstream<'m> {
    fn of(last: OpView<'m>, falls_short: &dyn Fn(&Type) -> bool) -> Self {
        let mut upstream = Self { can_be_inferred: false, argument: None };
        let (mut pending, mut seen) = (vec![last], FxHashSet::from_iter([last.id]));
        while let Some(op) = pending.pop() {
            // What a branch or a loop passes on is found only by inferring its regions.
            let has_regions = !op.regions().is_empty() && !op.operand_types().any(falls_short);
            upstream.can_be_inferred |= has_regions || inferred_types(op).any(|ty| ty.is_some());
            for operand in op.operands().filter(|operand| falls_short(operand.ty())) {
                let source = match operand.def() {
                    Def::Argument(block, _) => op.module.block_owner(block).map(|owner| op.module.op(owner)),
                    _ => operand.defining_op(),
                };
                match source {
                    Some(source) if source.symbol_name().is_some() => {
                        upstream.argument.get_or_insert((operand, op.id == last.id));
                    }
                    Some(source) if tosa::DIALECT.has(source) && seen.insert(source.id) => pending.push(source),
                    _ => {}
                }
            }
        }
        upstream
    }
}
