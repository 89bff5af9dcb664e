//! What must hold for any source at all. The fuzz target for modules shares this file.

use stepdown_core::Severity;
use stepdown_core::engine::{Engine, reference};

/// How a promise was broken.
pub type Kept<T = ()> = Result<T, String>;

/// Between them these have every pass, each where it meets what the others leave.
pub const LOWERINGS: [&str; 5] = [
    "builtin.module(tosa-to-mlprogram,func.func(tosa-convert-integer-type-to-signless,tosa-to-scf,\
    tosa-optional-decompositions,tosa-infer-shapes,canonicalize,tosa-to-linalg-named,tosa-to-linalg,\
    tosa-to-arith{include-apply-rescale},tosa-to-tensor),canonicalize,cse,convert-elementwise-to-linalg,\
    linalg-fuse-elementwise-ops,one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops},\
    convert-linalg-to-loops,canonicalize,convert-scf-to-cf,canonicalize,cse)",
    "builtin.module(inline,symbol-dce,tosa-attach-target,tosa-to-mlprogram,func.func(tosa-arith-const-to-tosa-const,\
    tosa-narrow-i64-to-i32{aggressive-rewrite},tosa-narrow-f64-to-f32{aggressive-rewrite},tosa-make-broadcastable,\
    tosa-layerwise-constant-fold,tosa-reduce-transposes,tosa-to-scf,tosa-optional-decompositions,tosa-to-linalg-named,\
    tosa-to-linalg,tosa-to-arith{include-apply-rescale},tosa-to-tensor,linalg-generalize-named-ops,\
    linalg-detensorize{aggressive-mode}),reconcile-unrealized-casts,tosa-validate,convert-elementwise-to-linalg,\
    one-shot-bufferize{allow-return-allocs-from-loops},convert-linalg-to-loops,convert-scf-to-cf)",
    "builtin.module(func.func(tosa-to-scf,tosa-to-linalg-named,tosa-to-linalg,tosa-to-arith{include-apply-rescale},\
    tosa-to-tensor),canonicalize,convert-elementwise-to-linalg,convert-tensor-to-linalg,linalg-fold-unit-extent-dims,\
    eliminate-empty-tensors,empty-tensor-to-alloc-tensor,\
    one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops},drop-equivalent-buffer-results,\
    func.func(buffer-hoisting,buffer-loop-hoisting,promote-buffers-to-stack),buffer-deallocation-pipeline,\
    func.func(optimize-allocation-liveness),convert-bufferization-to-memref,convert-linalg-to-affine-loops,fold-memref-alias-ops,\
    loop-invariant-code-motion,memref-expand,expand-strided-metadata,lower-affine,convert-scf-to-cf,arith-expand,\
    convert-math-to-llvm,convert-math-to-libm,convert-to-llvm,reconcile-unrealized-casts,canonicalize,cse)",
    "builtin.module(func.func(tosa-to-linalg-named,tosa-to-linalg,tosa-to-arith,tosa-to-tensor),canonicalize,\
    one-shot-bufferize{bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map},\
    buffer-results-to-out-params{modify-public-functions},convert-linalg-to-parallel-loops,convert-vector-to-scf,\
    expand-strided-metadata,lower-affine,convert-scf-to-openmp,canonicalize,convert-scf-to-cf,func.func(llvm-request-c-wrappers),convert-vector-to-llvm,\
    convert-math-to-llvm,convert-arith-to-llvm,convert-index-to-llvm,convert-ub-to-llvm,finalize-memref-to-llvm,\
    convert-func-to-llvm,convert-cf-to-llvm,convert-openmp-to-llvm,reconcile-unrealized-casts,print-op-stats)",
    "builtin.module(func.func(tosa-to-linalg-named,tosa-to-linalg,tosa-to-arith{include-apply-rescale},tosa-to-tensor),\
    one-shot-bufferize{bufferize-function-boundaries},convert-linalg-to-affine-loops,affine-loop-fusion,\
    func.func(affine-scalrep,affine-loop-tile{tile-size=2},affine-loop-invariant-code-motion,\
    affine-loop-unroll{unroll-factor=2},affine-parallelize),canonicalize,lower-affine,convert-scf-to-cf)",
];

/// Options that make a pass take other paths.
const OPTIONS: [(&str, &str); 4] = [
    ("canonicalize", "top-down=false region-simplify=aggressive"),
    ("tosa-to-arith", "include-apply-rescale use-32-bit"),
    ("tosa-to-linalg-named", "prefer-conv2d-kernel-layout-hwcf"),
    ("tosa-validate", "profile=pro_int,pro_fp strict-op-spec-alignment"),
];

/// Runs as the page does. The run must end in valid IR, or in an error that has a place and is not our own fault.
fn run(source: &str, pipeline: &str, as_mlir_22: bool) -> Kept<Engine> {
    let mut engine = Engine::finished(source, pipeline, as_mlir_22);
    engine.find_fixes();
    for error in engine.report().diagnostics().filter(|found| found.severity == Severity::Error) {
        if error.message.starts_with("internal error") || error.place.is_none() {
            return Err(format!("{}\nat {:?}, with {pipeline}", error.message, error.place));
        }
    }
    Ok(engine)
}

/// The source as it prints; `None` if it is refused.
pub fn printed(source: &str, flags: &str) -> Kept<Option<String>> {
    Ok(run(source, flags, false)?.text(0))
}

/// Printing in either form and reading back changes nothing.
pub fn reads_back(source: &str) -> Kept {
    let Some(custom) = printed(source, "")? else { return Ok(()) };
    let generic = printed(source, "--mlir-print-op-generic")?.unwrap_or_default();
    reads_as(&custom, &custom, str::eq).and_then(|()| reads_as(&generic, &custom, str::eq))
}

fn reads_as(text: &str, expected: &str, is_same: fn(&str, &str) -> bool) -> Kept {
    let engine = run(text, "", false)?;
    let refusal = || engine.report().diagnostics().last().map(|error| error.message.clone());
    match engine.text(0).or_else(refusal).unwrap_or_default() {
        again if is_same(&again, expected) => Ok(()),
        again => Err(format!("it does not read back: {again}\nis what comes of\n{text}")),
    }
}

/// Each pass alone, and each whole lowering in both modes, gives valid IR or a located error.
pub fn survives_passes(source: &str) -> Kept {
    if printed(source, "")?.is_none() {
        return Ok(());
    }
    for (pass, ops) in reference::ops_by_pass() {
        // To save time, a pass is left out if it has rules and none could apply. canonicalize also folds.
        if pass != "canonicalize" && !ops.is_empty() && !ops.iter().any(|op| source.contains(op)) {
            continue;
        }
        let options = OPTIONS.iter().filter(|(name, _)| *name == pass).map(|&(_, options)| options);
        for options in options.chain([""]) {
            run(source, &format!("--{pass}='{options}'"), false)?;
        }
    }
    LOWERINGS.iter().try_for_each(|lowering| survives(source, lowering))
}

fn survives(source: &str, lowering: &str) -> Kept {
    let engine = run(source, lowering, false)?;
    let report = engine.report();
    // A remark is the sign that MLIR 22 takes another path.
    if report.diagnostics().any(|found| found.severity == Severity::Remark) {
        run(source, lowering, true)?;
    }
    // The stage after the last is the LLVM IR, or a located refusal.
    if let Some(error) = report.llvm_ir.iter().flat_map(|it| &it.diagnostics).find(|found| found.place.is_none()) {
        return Err(format!("{}\nhas no place, with {lowering}", error.message));
    }
    let last = (1..report.stages.len()).rev().find_map(|stage| engine.text(stage));
    last.map_or(Ok(()), |ir| reads_as(&ir, &ir, is_same_but_for_sums))
}

/// As in MLIR, a pass can leave an affine sum that prints as `a + b * -8 + c`, and as `a - b * 8 + c` once it is read.
/// And reading numbers the symbols of an `affine.parallel` anew, which may turn `a + b` in a bound into `b + a`.
fn is_same_but_for_sums(one: &str, other: &str) -> bool {
    let unsigned = |line: &str| line.replace(['+', '-'], "");
    let terms = |bound: &str| {
        let mut terms: Vec<_> = bound.split([' ', '(', ')']).map(str::to_owned).collect();
        terms.sort();
        if bound.contains(") + symbol(") && !bound.contains(['-', '*']) { terms } else { vec![bound.to_owned()] }
    };
    let is_same = |(one, other): (&str, &str)| {
        one == other
            || (other.contains("affine.parallel") && one.split(',').map(terms).eq(other.split(',').map(terms)))
            || (other.contains("affine") && other.contains(" * -") && unsigned(one) == unsigned(other))
    };
    one.lines().count() == other.lines().count() && one.lines().zip(other.lines()).all(is_same)
}
