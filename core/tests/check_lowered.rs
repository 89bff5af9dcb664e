//! `--run` and `--check` on the way from buffers to the LLVM dialect.

mod common;

use common::{Outcome, run};

const SOFTMAX: &str = include_str!("../../static/examples/softmax.mlir");
const CONVOLUTION: &str = include_str!("../../static/examples/convolution.mlir");

const TO_LOOPS: &str = "func.func(tosa-to-linalg-named,tosa-to-linalg,tosa-to-arith{include-apply-rescale},\
    tosa-to-tensor),canonicalize,\
    one-shot-bufferize{bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map},\
    buffer-deallocation-pipeline,convert-linalg-to-loops";
const TO_BRANCHES: &str = "expand-strided-metadata,lower-affine,convert-scf-to-cf";

/// Each order leaves other casts between its stages.
const TO_LLVM: [&str; 4] = [
    "convert-math-to-llvm,finalize-memref-to-llvm,convert-arith-to-llvm,convert-cf-to-llvm,convert-func-to-llvm",
    "convert-func-to-llvm,convert-cf-to-llvm,convert-arith-to-llvm,convert-math-to-llvm,finalize-memref-to-llvm",
    "func.func(llvm-request-c-wrappers),convert-math-to-libm,convert-to-llvm",
    "convert-math-to-llvm,convert-arith-to-llvm,finalize-memref-to-llvm{use-aligned-alloc},convert-cf-to-llvm,\
     convert-func-to-llvm{use-bare-ptr-memref-call-conv}",
];

fn pipeline(steps: &[&str]) -> String {
    format!("--pass-pipeline=builtin.module({})", steps.join(","))
}

#[test]
fn every_stage_down_to_llvm_keeps_its_values_and_frees_its_buffers() -> Outcome {
    for (source, conversions) in [SOFTMAX, CONVOLUTION].into_iter().flat_map(|source| TO_LLVM.map(|it| (source, it))) {
        let lowering = pipeline(&[TO_LOOPS, TO_BRANCHES, conversions, "reconcile-unrealized-casts"]);
        let checked = run(&[&lowering, "--check"], source)?;
        assert!(checked.code == Some(0) && !checked.stderr.contains("never freed"), "{conversions}: {checked:?}");
        assert!(checked.stdout.contains("llvm.func") && !checked.stdout.contains("memref."), "{checked:?}");
        let on_loops = run(&[&pipeline(&[TO_LOOPS]), "--run"], source)?;
        assert_eq!(run(&[&lowering, "--run"], source)?.stdout, on_loops.stdout, "{conversions}");
    }
    Ok(())
}

#[test]
fn memrefs_of_every_kind_cross_the_boundary_of_a_lowered_function() -> Outcome {
    let source = "func.func private @printMemrefI32(memref<*xi32>)
        func.func @f(%a: memref<2x2xi32, strided<[6, 2], offset: 1>>, %b: memref<?xui8>, %x: f16)
            -> (memref<*xi32>, memref<?xui8>, f16) {
          %copy = memref.alloc() : memref<2x2xi32>
          memref.copy %a, %copy : memref<2x2xi32, strided<[6, 2], offset: 1>> to memref<2x2xi32>
          %unranked = memref.cast %copy : memref<2x2xi32> to memref<*xi32>
          call @printMemrefI32(%unranked) : (memref<*xi32>) -> ()
          return %unranked, %b, %x : memref<*xi32>, memref<?xui8>, f16
        }";
    let inputs = ["--run", "--input=0=[[1, 2], [3, 4]]", "--input=1=200, 7", "--input=2=0.5"];
    let results = "[[1,   2], \n [3,   4]]\ndense<[[1, 2], [3, 4]]> : tensor<2x2xi32>\ndense<[200, 7]> : tensor<2xui8>\n\
        dense<5.000000e-01> : tensor<f16>\n";
    for conversions in &TO_LLVM[..3] {
        let ran = run(&[&inputs[..], &[&pipeline(&[conversions])]].concat(), source)?;
        assert!(ran.stdout.ends_with(results), "{conversions}: {ran:?}");
    }
    Ok(())
}

#[test]
fn a_result_is_followed_into_an_argument() -> Outcome {
    let source = "func.func private @f(%x: i32) -> (memref<i32>, i32) {
          %m = memref.alloc() : memref<i32>
          %twice = arith.addi %x, %x : i32
          memref.store %twice, %m[] : memref<i32>
          return %m, %x : memref<i32>, i32
        }";
    let lowering = pipeline(&["buffer-results-to-out-params", "convert-to-llvm"]);
    assert!(run(&[&lowering], source)?.stdout.contains("-> i32"));
    let ran = run(&[&lowering, "--check", "--run", "--input=0=4"], source)?;
    assert_eq!(ran.stdout, "dense<8> : tensor<i32>\ndense<4> : tensor<i32>\n", "{ran:?}");
    Ok(())
}

#[test]
fn the_aligned_pointer_is_not_the_one_to_free() -> Outcome {
    let source = "func.func @f(%x: i32) -> i32 {
          %m = memref.alloc() {alignment = 64} : memref<i32>
          call @release(%m) : (memref<i32>) -> ()
          return %x : i32
        }
        func.func private @release(%m: memref<i32>) { memref.dealloc %m : memref<i32>  return }";
    let lowering = |functions| pipeline(&["finalize-memref-to-llvm", functions, "reconcile-unrealized-casts"]);
    let check = |functions| run(&[&lowering(functions), "--as-mlir-22", "--check"], source);
    assert_eq!(check("convert-func-to-llvm")?.code, Some(0));
    let checked = check("convert-func-to-llvm{use-bare-ptr-memref-call-conv}")?;
    assert!(checked.code == Some(1) && checked.stderr.contains("frees at offset 16"), "{checked:?}");
    Ok(())
}

#[test]
fn a_wrapper_of_a_function_of_the_c_library_is_missed() -> Outcome {
    let source = "func.func @f(%x: f32) -> f32 { %y = math.erf %x : f32  return %y : f32 }";
    let lowering = pipeline(&["convert-math-to-libm", "func.func(llvm-request-c-wrappers)", "convert-func-to-llvm"]);
    let checked = run(&[&lowering, "--check"], source)?;
    assert!(checked.code == Some(1) && checked.stderr.contains("@_mlir_ciface_erff has no body"), "{checked:?}");
    Ok(())
}

#[test]
fn memory_that_malloc_gave_is_missed_if_other_memory_is_freed() -> Outcome {
    let source = "llvm.func @malloc(i64) -> !llvm.ptr
        llvm.func @free(!llvm.ptr)
        llvm.func @f() {
          %bytes = llvm.mlir.constant(8 : i64) : i64
          %kept = llvm.call @malloc(%bytes) : (i64) -> !llvm.ptr
          %freed = llvm.call @malloc(%bytes) : (i64) -> !llvm.ptr
          llvm.call @free(%freed) : (!llvm.ptr) -> ()
          llvm.return
        }";
    let checked = run(&["--check"], source)?;
    assert!(checked.stderr.matches("never freed").count() == 1 && checked.stderr.contains("%kept"), "{checked:?}");
    Ok(())
}

#[test]
fn later_stages_have_their_buffers_compared_whichever_function_allocates() -> Outcome {
    let compared = |conversions: &str| -> Result<_, Box<dyn std::error::Error>> {
        let checked = run(&[&pipeline(&[TO_LOOPS, TO_BRANCHES, conversions]), "--check", "--json"], SOFTMAX)?;
        assert!(
            checked.code == Some(0) && !checked.stderr.contains("never freed"),
            "{conversions}: {}",
            checked.stderr
        );
        let document: serde_json::Value = serde_json::from_str(&checked.stdout)?;
        Ok(document["checks"][0]["values"].as_u64().ok_or("no count of values")?)
    };
    let mut later = Vec::new();
    for option in ["", "{use-aligned-alloc}", "{use-generic-functions}"] {
        let allocating = format!("finalize-memref-to-llvm{option}");
        later.push(compared(&format!("{allocating},convert-math-to-llvm,convert-to-llvm"))? - compared(&allocating)?);
    }
    // Each of the two stages has one result.
    assert!(later.iter().all(|&values| values > 2), "{later:?}");
    assert_eq!(later[0], later[2]);
    Ok(())
}
