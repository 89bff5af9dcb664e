//! `convert-math-to-libm`: calls the C library for each math op.

use super::runtime::top_of_module;
use super::scalars;
use crate::diagnostic::{Code, Result, ensure, reason, refuse};
use crate::dialects::{OpSet, builtin, find_symbol, func, math, vector};
use crate::ir::{Attr, Op, OpView, Opcode, Type};
use crate::known_faults::OWN_FUNCTION_AS_LIBRARY;
use crate::numeric::FloatKind;
use crate::passes::build::arith;
use crate::passes::{Pass, Scope, lower};
use crate::rewrite::{Legality, Rewriter, Rewritten, Rule, Rules, rule};

pub static PASS: Pass = Pass {
    name: "convert-math-to-libm",
    title: "ConvertMathToLibmPass",
    doc: "Turns math ops on scalars into calls of the C library's functions, and declares those.",
    scope: Scope::Module,
    options: &[],
    lowers: true,
    rules: &[&[
        rule!(compute_in_f32, IN_LIBRARY, "Widens f16 or bf16 to f32, computes there, and rounds the result back.")
            .answers_to("PromoteOpToF32"),
        rule!(call_library, IN_LIBRARY, "Becomes a call of the C function for f32 or f64, such as expf or exp.")
            .answers_to("ScalarOpToLibmCall"),
    ]],
    run,
};

const IN_LIBRARY: OpSet = OpSet::Where(|row| math::c_function(row.spec.opcode, &Type::F64).is_some());

/// Only gives the reason. It is not among the pass's rules, or the pass would be suggested for these ops.
static NOT_IN_LIBRARY: Rule = rule!(
    refuse_other_op,
    [
        math::ABSI,
        math::CLAMPF,
        math::COPYSIGN,
        math::CTLZ,
        math::CTPOP,
        math::CTTZ,
        math::FPOWI,
        math::IPOWI,
        math::ISFINITE,
        math::ISINF,
        math::ISNAN,
        math::ISNORMAL,
        math::SINCOS
    ],
    "Refuses a math op that is neither folded nor in the C library."
);

fn refuse_other_op(rw: &mut Rewriter, op: Op) -> Rewritten {
    let (reason, other) =
        (reason!("MLIR knows no C function for it, and this pass lets no math op stay"), &scalars::math::PASS);
    Err(if other.lowers_op(rw.view(op).opcode()) {
        reason.coded(Code::PassOrder).run_first(other.name)
    } else {
        reason
    })
}

fn run(rw: &mut Rewriter, root: Op, _: &Rules) -> Result {
    lower(&PASS, rw, root, &Rules::new(PASS.all_rules().chain([&NOT_IN_LIBRARY])), &legality)
}

fn legality(op: OpView) -> Legality {
    let stays = [&arith::DIALECT, &builtin::DIALECT, &func::DIALECT, &vector::DIALECT];
    if math::DIALECT.has(op) {
        Legality::Illegal
    } else if stays.iter().any(|dialect| dialect.has(op)) {
        Legality::Legal
    } else {
        Legality::Tolerated
    }
}

fn compute_in_f32(rw: &mut Rewriter, op: Op) -> Rewritten {
    let view = rw.view(op);
    let (opcode, operands, ty) = (view.opcode(), view.operand_ids(), view.result(0).ty().clone());
    ensure!(matches!(ty, Type::Float(FloatKind::F16 | FloatKind::BF16)), "it computes neither in f16 nor in bf16");
    let wide: Vec<_> = operands.into_iter().map(|operand| arith::cast(rw, arith::EXTF, operand, &Type::F32)).collect();
    let computed = arith::apply(rw, opcode, &wide);
    let rounded = arith::cast(rw, arith::TRUNCF, computed, &ty);
    rw.replace(op, &[rounded])
}

fn call_library(rw: &mut Rewriter, op: Op) -> Rewritten {
    let view = rw.view(op);
    let (operands, ty) = (view.operand_ids(), view.result(0).ty().clone());
    let name = function_for(view.opcode(), &ty)?;
    declare(rw, op, &name, Type::function(vec![ty.clone(); operands.len()], vec![ty.clone()]))?;
    let call = rw.op(func::CALL).attr("callee", Attr::symbol(&name)).operands(&operands).result(&ty).value();
    rw.replace(op, &[call])
}

fn function_for(opcode: Opcode, ty: &Type) -> Result<String> {
    if ty.is_tensor() {
        return Err(reason!(PassOrder, "the C library computes with scalars, and this is a {ty}")
            .run_first("convert-elementwise-to-linalg"));
    }
    if ty.is_vector() {
        refuse!("a {ty} would be taken apart with vector.extract, which Stepdown lacks");
    }
    math::c_function(opcode, ty).ok_or_else(|| reason!("the C library has no function for {ty}"))
}

/// Declares the function at the top of the module around `user`, unless it is there.
fn declare(rw: &mut Rewriter, user: Op, name: &str, signature: Type) -> Result {
    if let Some(present) = find_symbol(rw.view(user), name) {
        let taken = |what: &str| {
            reason!("it would call the C library's {name}, but @{name} is {what}")
                .label(present.span(), "the other use of the name")
                .help(format!("rename @{name}"))
        };
        if !present.is(func::FUNC) || present.attr("function_type") != Some(&Attr::Type(signature)) {
            return Err(taken("no func.func of that function's type"));
        }
        let own_function = present.entry(0).map(|_| taken("a function of the module's own"));
        return own_function.filter(|_| !rw.reproduce(&OWN_FUNCTION_AS_LIBRARY)).map_or(Ok(()), Err);
    }
    let build = |rw: &mut Rewriter| {
        let no_body = rw.empty_region();
        let function = rw.op(func::FUNC).region(no_body).attr("sym_name", Attr::string(name));
        let function = function.attr("function_type", Attr::Type(signature));
        function.attr("sym_visibility", Attr::string("private")).attr("llvm.readnone", Attr::Unit).build()
    };
    rw.at(top_of_module(rw, user)?, |rw| rw.unlocated(build));
    Ok(())
}
