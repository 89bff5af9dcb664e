//! Pipelines that were written for an older MLIR take a model as far as they once did, and keep its results.

mod common;

use common::exports::EXP;
use common::{Needs, Outcome, finished, output_of, run};
use libtest_mimic::Arguments;
use regex::Regex;

const MODELS: [&str; 2] =
    [include_str!("../../static/examples/torch_mlp.mlir"), include_str!("../../static/examples/keras_while_f32.mlir")];

/// Each ends in the LLVM dialect.
const TO_LLVM: [&str; 3] = [
    // LLVM 14
    "builtin.func(tosa-to-scf,tosa-to-linalg-named,tosa-to-linalg,tosa-to-standard,linalg-bufferize,\
     convert-linalg-to-loops,scf-bufferize,tensor-bufferize,std-bufferize),tensor-constant-bufferize,func-bufferize,\
     builtin.func(finalizing-bufferize,buffer-deallocation,convert-scf-to-std,convert-math-to-llvm),\
     convert-math-to-libm,convert-linalg-to-llvm,convert-std-to-llvm{emit-c-wrappers},convert-memref-to-llvm,\
     reconcile-unrealized-casts",
    // LLVM 16
    "func.func(tosa-to-scf,tosa-to-linalg-named,tosa-to-linalg,tosa-to-arith),func-bufferize,\
     func.func(tosa-to-tensor,empty-tensor-to-alloc-tensor,linalg-bufferize,tensor-bufferize,scf-bufferize),\
     arith-bufferize,func.func(bufferization-bufferize,finalizing-bufferize,convert-linalg-to-loops),\
     convert-scf-to-cf,convert-math-to-llvm,convert-math-to-libm,convert-memref-to-llvm,convert-func-to-llvm,\
     reconcile-unrealized-casts",
    // LLVM 19
    "func.func(tosa-to-scf,tosa-to-linalg-named,tosa-to-linalg,tosa-to-tensor,tosa-to-arith),\
     one-shot-bufferize{allow-return-allocs-from-loops},convert-linalg-to-affine-loops,lower-affine,func-bufferize,\
     func.func(buffer-deallocation,finalizing-bufferize),expand-strided-metadata,lower-affine,\
     finalize-memref-to-llvm,convert-scf-to-cf,convert-math-to-llvm,convert-math-to-libm,convert-func-to-llvm,\
     reconcile-unrealized-casts",
];

fn main() {
    let nothing = Needs::of(&[]);
    let trials = vec![
        nothing.trial("models_get_to_llvm_and_pass_check", models_get_to_llvm_and_pass_check),
        nothing.trial("each_change_has_a_remark_and_22_refuses", each_change_has_a_remark_and_22_refuses),
        nothing.trial("arguments_are_not_overwritten", arguments_are_not_overwritten),
        nothing.trial("a_pipeline_of_today_is_left_alone", a_pipeline_of_today_is_left_alone),
        Needs::of(&["mlir-opt-19"]).trial("signatures_are_those_of_llvm_19", signatures_are_those_of_llvm_19),
        Needs::of(&["mlir-opt-19"]).trial("each_pass_of_llvm_19_is_known", each_pass_of_llvm_19_is_known),
    ];
    libtest_mimic::run(&Arguments::from_args(), trials).exit()
}

fn nested(passes: &str) -> String {
    format!("builtin.module({passes})")
}

fn models_get_to_llvm_and_pass_check() -> Outcome {
    for (model, passes) in MODELS.into_iter().flat_map(|model| TO_LLVM.map(|passes| (model, passes))) {
        let lowered = run(&["--check", "--mlir-to-llvmir", "-p", &nested(passes)], model)?;
        assert_eq!(lowered.code, Some(0), "{passes}\n{}", lowered.stderr);
        assert_eq!(run(&["--as-mlir-22", "-p", &nested(passes)], model)?.code, Some(1));
    }
    Ok(())
}

/// The passes that run, with the options that are not at their default.
fn scheduled(passes: &str) -> String {
    let stages = finished(EXP, &nested(passes)).report().stages;
    Vec::from_iter(stages.iter().skip(1).map(|it| format!("{} {}", it.name, it.options).trim().to_owned())).join(",")
}

fn each_change_has_a_remark_and_22_refuses() -> Outcome {
    let like_before = "allow-return-allocs-from-loops copy-before-write unknown-type-conversion=identity-layout-map";
    let boundaries = "bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map";
    let freeing = "buffer-deallocation-pipeline,convert-bufferization-to-memref";
    for (older, today) in [
        (
            "func.func(linalg-bufferize),cse,arith-bufferize",
            format!("one-shot-bufferize{{{like_before} allow-unknown-ops}},cse"),
        ),
        ("func-bufferize,finalizing-bufferize", format!("one-shot-bufferize{{{like_before} {boundaries}}}")),
        ("one-shot-bufferize,cse,func-bufferize", format!("one-shot-bufferize{{copy-before-write {boundaries}}},cse")),
        (
            "one-shot-bufferize{bufferize-function-boundaries create-deallocs},cse",
            format!("one-shot-bufferize{{bufferize-function-boundaries}},{freeing},cse"),
        ),
        (
            "one-shot-bufferize{bufferize-function-boundaries create-deallocs=true},cse,buffer-deallocation",
            format!("one-shot-bufferize{{bufferize-function-boundaries}},cse,{freeing}"),
        ),
        ("func.func(buffer-deallocation)", freeing.into()),
        (
            "cse,convert-scf-to-openmp,buffer-deallocation",
            "cse,buffer-deallocation-pipeline,convert-bufferization-to-memref,convert-scf-to-openmp".into(),
        ),
        (
            "expand-strided-metadata,convert-linalg-to-llvm,convert-memref-to-llvm{index-bitwidth=32}",
            "expand-strided-metadata,finalize-memref-to-llvm{index-bitwidth=32}".into(),
        ),
        (
            "one-shot-bufferize{allow-return-allocs create-deallocs=0}",
            "one-shot-bufferize{allow-return-allocs-from-loops}".into(),
        ),
        (
            "convert-func-to-llvm{use-opaque-pointers=1},convert-cf-to-llvm",
            "convert-func-to-llvm,convert-arith-to-llvm,convert-cf-to-llvm".into(),
        ),
        ("func.func(affine-loop-fusion{fusion-maximal})", "func.func(affine-loop-fusion{maximal})".into()),
        ("func.func(affine-loop-unroll{unroll-full})", "func.func(affine-loop-unroll{unroll-factor=-1})".into()),
    ] {
        assert_eq!(scheduled(older), scheduled(&today));
        let remarks = finished(EXP, &nested(older)).report().pipeline;
        assert!(!remarks.is_empty() && remarks.iter().all(|it| !it.message.contains("func.func")), "{remarks:?}");
        assert_eq!(run(&["--as-mlir-22", "-p", &nested(older)], "")?.code, Some(1), "{older}");
    }
    Ok(())
}

fn arguments_are_not_overwritten() -> Outcome {
    let source = "func.func @f(%a: tensor<4xi32>, %i: index, %x: i32) -> tensor<4xi32> {
      %b = tensor.insert %x into %a[%i] : tensor<4xi32>
      return %b : tensor<4xi32>
    }";
    let lowered = run(&["--one-shot-bufferize", "--func-bufferize"], source)?.stdout;
    assert!(
        lowered.contains("memref.copy %arg0, %alloc") && lowered.contains("memref.store %arg2, %alloc"),
        "{lowered}"
    );
    Ok(())
}

fn a_pipeline_of_today_is_left_alone() -> Outcome {
    assert_eq!(scheduled("func.func(tosa-to-linalg),convert-func-to-llvm"), "tosa-to-linalg,convert-func-to-llvm");
    let ignored = run(&["--as-mlir-22", "-p", "builtin.module(builtin.func(tosa-to-linalg))"], EXP)?;
    assert!(ignored.stdout.contains("tosa.exp") && ignored.stderr.contains("did you mean 'func.func'?"), "{ignored:?}");
    Ok(())
}

fn signatures_are_those_of_llvm_19() -> Outcome {
    let passes = "func.func(tosa-to-linalg,tosa-to-tensor),one-shot-bufferize,func-bufferize";
    let signature = |text: &str| text.lines().find(|line| line.contains("func.func")).map(str::to_owned);
    for passes in [passes, "func-bufferize"].map(nested) {
        let theirs = signature(&output_of("mlir-opt-19", &["-p", &passes], EXP)?).ok_or("no function")?;
        assert_eq!(signature(&run(&["-p", &passes], EXP)?.stdout), Some(theirs));
    }
    Ok(())
}

fn each_pass_of_llvm_19_is_known() -> Outcome {
    let help = output_of("mlir-opt-19", &["--help"], "")?;
    let listed = Regex::new(r"(?m)^      --([\w-]+)")?;
    assert!(listed.captures_iter(&help).count() > 300);
    for found in listed.captures_iter(&help) {
        let report = finished("", &found[1]).report();
        assert!(report.diagnostics().all(|it| !it.message.contains("not one of MLIR's")), "{}", &found[1]);
    }
    Ok(())
}
