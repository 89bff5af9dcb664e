//! `tosa-arith-const-to-tosa-const`: brings the tensor constants that importers write with `arith` into TOSA.

use crate::diagnostic::{Result, ensure};
use crate::dialects::{arith, tosa, verify_op};
use crate::ir::Op;
use crate::passes::{Pass, Scope};
use crate::rewrite::{Greedy, Rewriter, Rewritten, Rules, rewrite_greedily, rule};

pub static PASS: Pass = Pass {
    name: "tosa-arith-const-to-tosa-const",
    title: "TosaArithConstantToTosaConstPass",
    doc: "Turns each arith.constant that is a tensor of TOSA's into a tosa.const.",
    scope: Scope::Function,
    options: &[],
    lowers: false,
    rules: &[&[rule!(
        constant_to_tosa,
        [arith::CONSTANT],
        "Makes a tosa.const of a constant tensor of integers, floats or quantized numbers whose sizes are all known."
    )]],
    run,
};

fn run(rw: &mut Rewriter, function: Op, rules: &Rules) -> Result {
    rewrite_greedily(rw, function, rules, Greedy::default())?;
    verify_op(rw.view(function)).map_err(|reason| reason.after("with its constants folded and in TOSA, "))
}

fn constant_to_tosa(rw: &mut Rewriter, op: Op) -> Rewritten {
    let view = rw.view(op);
    let (ty, values) = (view.result(0).statically_shaped()?.ty, view.read("value", Some)?.clone());
    ensure!((tosa::TENSOR.accepts)(&ty), "its result is {ty}, but TOSA needs {}", tosa::TENSOR.wants);
    ensure!(values.is_elements(), "its value is no list of elements");
    let constant = rw.op(tosa::CONST).attr("values", values).result(&ty).value();
    rw.replace(op, &[constant])
}
