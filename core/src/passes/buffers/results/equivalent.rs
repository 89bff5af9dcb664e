//! `drop-equivalent-buffer-results`: a function need not return what its caller gave it.

use super::{Function, call_again, defined_functions, entries, kept, replace_call, set_entries};
use crate::diagnostic::Result;
use crate::dialects::memref;
use crate::ir::{Def, Op, OpView, ValueView};
use crate::passes::{Pass, Scope};
use crate::rewrite::{Rewriter, Rule, Rules};

pub static PASS: Pass = Pass {
    name: "drop-equivalent-buffer-results",
    title: "DropEquivalentBufferResultsPass",
    doc: "Drops each result of a private function that is always one of its arguments.",
    scope: Scope::Module,
    options: &[],
    lowers: false,
    rules: &[&[DROP_RESULTS, USE_OPERANDS]],
    run,
};

const DROP_RESULTS: Rule =
    Rule::step("drop_results", "Takes the results that repeat an argument out of a function's type and its returns.");
const USE_OPERANDS: Rule =
    Rule::step("use_operands", "Uses a call's own operand in place of the result that would only hand it back.");

fn run(rw: &mut Rewriter, root: Op, _: &Rules) -> Result {
    for function in defined_functions(rw.view(root)) {
        if !function.is_public && !function.returns.is_empty() {
            drop_results(rw, &function)?;
        }
    }
    Ok(())
}

fn drop_results(rw: &mut Rewriter, function: &Function) -> Result {
    let [arguments, results] = entries(rw.view(function.op))?;
    let repeated: Vec<_> = (0..results.len())
        .map(|result| {
            let mut each = function.returns.iter().map(|&op| returned_argument(rw.view(op), result));
            let first = each.next()??;
            each.all(|other| other == Some(first)).then_some(first)
        })
        .collect();
    let is_kept: Vec<_> = repeated.iter().map(Option::is_none).collect();
    let drops_some = is_kept.contains(&false);

    if drops_some {
        rw.working_on(function.op, &DROP_RESULTS, |rw| {
            set_entries(rw, function.op, &arguments, &kept(results, &is_kept));
            for &op in &function.returns {
                rw.set_operands(op, &kept(rw.view(op).operand_ids(), &is_kept));
            }
            Ok(())
        })?;
    }
    for &call in &function.calls {
        if drops_some || rw.view(call).attrs().entries().len() > 1 {
            rw.working_on(call, &USE_OPERANDS, |rw| use_operands(rw, call, &repeated, &is_kept))?;
        }
    }
    Ok(())
}

/// The position of the function's argument that a return gives as that result, through any casts that one can replace.
fn returned_argument(op: OpView, result: usize) -> Option<usize> {
    let returned = op.operand(result);
    let uncast = |value: &ValueView<'_>| value.defined_by(memref::CAST).map(|cast| cast.operand(0).id);
    // Where control never gets, casts may form a circle.
    let chain = std::iter::successors(Some(returned.id), |&value| uncast(&op.module.value(value)));
    let source = op.module.value(chain.take(op.module.ops_created()).last()?);
    let Def::Argument(block, position) = source.def() else { return None };
    let is_castable = source.ty() == returned.ty() || memref::ensure_castable(source, returned).is_ok();
    (op.parent()?.entry(0) == Some(block) && is_castable).then_some(position as usize)
}

fn use_operands(rw: &mut Rewriter, call: Op, repeated: &[Option<usize>], is_kept: &[bool]) -> Result {
    let new_results = call_again(rw, call, &[], is_kept)?;
    let mut stand_in = |result, argument| {
        let (operand, ty) = (rw.view(call).operand(argument).id, rw.view(call).result(result).ty().clone());
        if rw.type_of(operand) == ty { operand } else { rw.op(memref::CAST).operands(&[operand]).result(&ty).value() }
    };
    let stand_ins: Vec<_> =
        repeated.iter().enumerate().map(|(result, argument)| Some(stand_in(result, (*argument)?))).collect();
    replace_call(rw, call, &stand_ins, new_results)
}
