//! Check on generated programs: it accuses no right pass, and catches a fault that is planted in a stage.
//!
//! Each is tried with the passes' logs, and without, as for another compiler's dumps. `STEPDOWN_SEEDS=0..500` runs more.

#[path = "../../../fixtures/program.rs"]
mod program;

use super::{Inputs, PartCheck, Values, Verdict};
use crate::diagnostic::Reason;
use crate::dialects::{arith, llvm, scf, tensor};
use crate::inputs::Feed;
use crate::ir::{Module, OpView};
use crate::pipeline::Pipeline;
use crate::stages::{Content, Part, Run};
use std::rc::Rc;

const TO_LLVM: &str = "builtin.module(func.func(tosa-to-scf,tosa-optional-decompositions,tosa-to-linalg-named,\
    tosa-to-linalg,tosa-to-arith{include-apply-rescale=true},tosa-to-tensor),canonicalize,convert-elementwise-to-linalg,\
    linalg-fuse-elementwise-ops,one-shot-bufferize{bufferize-function-boundaries},convert-linalg-to-loops,\
    expand-strided-metadata,lower-affine,convert-scf-to-cf,convert-math-to-llvm,convert-math-to-libm,convert-to-llvm)";

/// Changes the op, and says whether it was of the right kind.
type Fault = fn(OpView, &mut Module) -> bool;

/// Each with the pass after which it is planted.
const FAULTS: [(&str, &str, Fault); 5] = [
    ("an attribute", "tosa-to-tensor", |op, module| {
        let (Some(low), Some(high)) = (op.attr("static_low"), op.attr("static_high")) else { return false };
        module.set_attrs(op.id, {
            let mut attrs = op.attrs().clone();
            attrs.set("static_low", high.clone());
            attrs.set("static_high", low.clone());
            attrs
        });
        op.is(tensor::PAD)
    }),
    ("a constant", "canonicalize", |op, module| {
        let ops = op.module.preorder(op.module.root).into_iter().map(|other| op.module.op(other));
        let mut others = ops.filter(|other| other.is(arith::CONSTANT) && other.id != op.id);
        let other = others.find(|other| op.is(arith::CONSTANT) && other.result_types().eq(op.result_types()));
        other.map(|other| module.set_attrs(op.id, other.attrs().clone())).is_some()
    }),
    ("an operand", "tosa-to-linalg", |op, module| {
        let [first, second] = op.operand_ids()[..] else { return false };
        let fits = arith::DIALECT.has(op) && op.module.type_of(first) == op.module.type_of(second);
        fits.then(|| module.set_operands(op.id, &[first, first])).is_some()
    }),
    ("a loop bound", "convert-linalg-to-loops", |op, module| {
        let [lower, _, step] = op.operand_ids()[..] else { return false };
        op.is(scf::FOR).then(|| module.set_operands(op.id, &[lower, step, step])).is_some()
    }),
    ("an address", "convert-to-llvm", |op, module| {
        let [first, _] = op.operand_ids()[..] else { return false };
        op.is(llvm::MUL).then(|| module.set_operands(op.id, &[first, first])).is_some()
    }),
];

fn seeds() -> std::ops::Range<u32> {
    let range = std::env::var("STEPDOWN_SEEDS").unwrap_or("0..300".to_owned());
    let (start, end) = range.split_once("..").unwrap();
    start.parse().unwrap()..end.parse().unwrap()
}

fn stages(source: &str, has_logs: bool) -> Part {
    let mut part = Run::finished(source, Pipeline::parse(TO_LLVM, false).unwrap()).stages.parts.remove(0);
    part.stages.iter_mut().filter(|_| !has_logs).for_each(|stage| stage.log = None);
    part
}

fn verdicts(part: &Part, inputs: &Inputs) -> Vec<Verdict<Reason>> {
    let mut check = PartCheck::start(part, inputs);
    while check.step(part, &mut |_| {}).is_some() {}
    check.verdicts().to_vec()
}

/// Every element of every result, by a plain run.
fn results(feed: &Feed, module: &Module) -> Option<Vec<f64>> {
    let tensors = feed.run(module, None, &mut |_| {}).ok()?.results;
    let element = |it: &crate::eval::Tensor, at| if it.is_float() { it.float_at(at) } else { it.int_at(at) as f64 };
    Some(tensors.iter().flat_map(|tensor| (0..tensor.len()).map(move |index| element(tensor, index))).collect())
}

#[test]
fn no_right_pass_is_accused() {
    for (seed, has_logs) in seeds().flat_map(|seed| [(seed, true), (seed, false)]) {
        // Rounding shows sooner in f16.
        let source = match program::generate(seed.into()) {
            source if seed % 3 > 0 => source,
            source => source.replace("f32", "f16").replace("0x7F800000", "0x7C00").replace("0xFF800000", "0xFC00"),
        };
        let inputs = Inputs { seed, values: [Values::Random, Values::Edge][seed as usize % 2], ..Inputs::default() };
        for verdict in verdicts(&stages(&source, has_logs), &inputs).iter().skip(1) {
            let is_accused = matches!(verdict, Verdict::Differs { .. } | Verdict::CannotRun(_));
            assert!(!is_accused, "seed {seed}, logs: {has_logs}\n{source}{:?}", verdict.message().map(Reason::message));
        }
    }
}

#[test]
fn a_stage_past_the_limit_on_steps_is_not_held_against_its_pass() {
    let source = "func.func @f(%x: tensor<64xf32>) -> tensor<64xf32> {
          %y = tosa.abs %x : (tensor<64xf32>) -> tensor<64xf32>
          return %y : tensor<64xf32>
        }";
    let part = stages(source, true);
    let mut check = PartCheck::start(&part, &Inputs::default());
    check.limit_steps(1000);
    while check.step(&part, &mut |_| {}).is_some() {}
    let last = format!("{:?}", check.verdicts().last());
    assert!(last.contains("limit of 1000 steps") && last.contains("too costly to run"), "{last}");
}

#[test]
fn planted_faults_are_caught() {
    for (fault, pass, plant) in FAULTS {
        let (mut seen_in_results, mut caught) = (0, 0);
        for (seed, has_logs) in seeds().flat_map(|seed| [(seed, true), (seed, false)]) {
            let (source, inputs) = (program::generate(seed.into()), Inputs { seed, ..Inputs::default() });
            let mut part = stages(&source, has_logs);
            let stage = part.stages.iter().position(|stage| stage.name == pass).unwrap();
            let (feed, right) =
                (Feed::new(part.module(0).unwrap(), &inputs).unwrap(), part.module(stage).unwrap().clone());
            let (mut wrong, mut ops) = (Module::clone(&right), right.preorder(right.root));
            fastrand::Rng::with_seed(seed.into()).shuffle(&mut ops);
            let is_planted = results(&feed, part.module(0).unwrap()).is_some()
                && ops.iter().any(|&op| plant(right.op(op), &mut wrong));
            if !is_planted {
                continue;
            }
            let is_far = |(a, b): (&f64, &f64)| a.is_finite() && (a - b).abs() > 0.01 * a.abs().max(1.0);
            let both = results(&feed, &right).zip(results(&feed, &wrong));
            let shows = both.is_none_or(|(right, wrong)| right.iter().zip(&wrong).any(is_far));
            part.stages.truncate(stage + 1);
            part.stages[stage].content = Content::Module(Rc::new(wrong));
            let is_caught = matches!(verdicts(&part, &inputs)[stage], Verdict::Differs { .. } | Verdict::CannotRun(_));
            assert!(is_caught || !shows, "{fault} is missed: seed {seed}, logs: {has_logs}\n{source}");
            seen_in_results += usize::from(shows);
            caught += usize::from(is_caught);
        }
        println!("{fault}: {caught} caught, of which {seen_in_results} show in a result");
        assert!(seen_in_results > 0, "{fault} was never planted where it matters");
    }
}
