//! Flags such as `nsw` make a result poison where their promise is broken, in both engines and for Check.

mod common;

use common::{Outcome, run};

/// An op on `%a` and `%b`, its operands' type and its result's, operands that keep its promise with their result, and
/// operands that just break it.
type Case = (&'static str, [&'static str; 2], [&'static str; 3], [&'static str; 2]);

#[rustfmt::skip]
const CASES: [Case; 21] = [
    ("arith.addi %a, %b overflow<nsw> : i8", ["i8", "i8"], ["126", "1", "127"], ["127", "1"]),
    ("arith.addi %a, %b overflow<nuw> : i8", ["i8", "i8"], ["127", "1", "-128"], ["-1", "1"]),
    ("arith.subi %a, %b overflow<nsw> : i8", ["i8", "i8"], ["-1", "-128", "127"], ["0", "-128"]),
    ("arith.subi %a, %b overflow<nuw> : i64", ["i64", "i64"], ["-1", "1", "-2"], ["0", "1"]),
    ("arith.muli %a, %b overflow<nsw> : i8", ["i8", "i8"], ["-64", "2", "-128"], ["64", "2"]),
    ("arith.muli %a, %b overflow<nuw> : i64", ["i64", "i64"], ["-1", "1", "-1"], ["-1", "-1"]),
    ("arith.shli %a, %b overflow<nsw> : i8", ["i8", "i8"], ["-1", "7", "-128"], ["1", "7"]),
    ("arith.shli %a, %b overflow<nuw> : i8", ["i8", "i8"], ["1", "7", "-128"], ["2", "7"]),
    ("arith.trunci %a overflow<nsw> : i16 to i8", ["i16", "i8"], ["-128", "0", "-128"], ["128", "0"]),
    ("arith.trunci %a overflow<nuw> : i16 to i8", ["i16", "i8"], ["255", "0", "-1"], ["-1", "0"]),
    ("arith.divsi %a, %b exact : i8", ["i8", "i8"], ["-6", "3", "-2"], ["-7", "3"]),
    ("arith.divui %a, %b exact : i8", ["i8", "i8"], ["-1", "5", "51"], ["-6", "3"]),
    ("arith.shrsi %a, %b exact : i8", ["i8", "i8"], ["-4", "2", "-1"], ["-2", "2"]),
    ("llvm.add %a, %b overflow<nsw> : i8", ["i8", "i8"], ["-1", "1", "0"], ["127", "1"]),
    ("llvm.mul %a, %b overflow<nuw> : i8", ["i8", "i8"], ["64", "2", "-128"], ["-1", "2"]),
    ("llvm.or disjoint %a, %b : i8", ["i8", "i8"], ["-2", "1", "-1"], ["3", "1"]),
    ("llvm.zext nneg %a : i8 to i16", ["i8", "i16"], ["127", "0", "127"], ["-1", "0"]),
    ("arith.mulf %a, %b fastmath<nnan> : f32", ["f32", "f32"], ["inf", "1", "0x7F800000"], ["inf", "0"]),
    ("arith.divf %a, %b fastmath<ninf> : f32", ["f32", "f32"], ["1", "2", "5.000000e-01"], ["1", "inf"]),
    ("arith.cmpf ult, %a, %b fastmath<fast> : f32", ["f32", "i1"], ["1", "2", "true"], ["1", "nan"]),
    ("llvm.fadd %a, %b {fastmathFlags = #llvm.fastmath<ninf>} : f32", ["f32", "f32"], ["1", "1", "2.000000e+00"], ["3e38", "3e38"]),
];

#[test]
fn a_broken_promise_gives_poison_by_itself_and_in_a_loop() -> Outcome {
    for (op, [from, to], [a, b, result], broken) in CASES {
        let alone = format!("func.func @f(%a: {from}, %b: {from}) -> {to} {{ %r = {op}\nreturn %r : {to} }}");
        let (operand, tensor) = (format!("tensor<16x{from}>"), format!("tensor<16x{to}>"));
        let in_loop = format!(
            "#same = affine_map<(i) -> (i)>
            func.func @f(%x: {operand}, %y: {operand}) -> {tensor} {{
              %empty = tensor.empty() : {tensor}
              %all = linalg.generic {{indexing_maps = [#same, #same, #same], iterator_types = [\"parallel\"]}}
                ins(%x, %y : {operand}, {operand}) outs(%empty : {tensor}) {{
              ^bb0(%a: {from}, %b: {from}, %out: {to}):
                %r = {op}
                linalg.yield %r : {to}
              }} -> {tensor}
              return %all : {tensor}
            }}"
        );
        for source in [alone, in_loop] {
            let on = |[a, b]: [&str; 2]| run(&["--run", &format!("--input=0={a}"), &format!("--input=1={b}")], &source);
            let (kept, refused) = (on([a, b])?, on(broken)?);
            assert_eq!(
                kept.stdout.trim_start_matches("dense<").split(['[', ',', '>']).find(|it| !it.is_empty()),
                Some(result),
                "{op}: {kept:?}"
            );
            assert!(
                refused.stderr.contains("cannot run: with ") && refused.stderr.contains("poison"),
                "{op}: {refused:?}"
            );
        }
    }
    Ok(())
}

#[test]
fn an_inexact_quotient_is_harmless_while_unused() -> Outcome {
    let source = "func.func @f(%a: i8, %b: i8) -> i8 { %unused = arith.divsi %a, %b exact : i8\nreturn %a : i8 }";
    assert_eq!(run(&["--run", "--input=0=7", "--input=1=2"], source)?.stdout, "dense<7> : tensor<i8>\n");
    Ok(())
}

#[test]
fn a_pass_that_relies_on_a_promise_is_not_accused() -> Outcome {
    let source = "func.func @f(%x: i8) -> i8 {
      %c = arith.constant 100 : i8
      %product = arith.muli %x, %c overflow<nsw> : i8
      %back = arith.divsi %product, %c : i8
      return %back : i8
    }";
    let checked = run(&["--canonicalize", "--check", "--input=0=3"], source)?;
    assert!(
        checked.stderr.contains("'arith.muli' cannot run: with nsw") && !checked.stderr.contains("different"),
        "{checked:?}"
    );
    Ok(())
}

/// Check passes the pipeline, and finds poison once that repeats the faults of MLIR 22.
fn assert_only_22_gives_poison(source: &str, flags: &[&str]) -> Outcome {
    let ours = run(&[flags, &["--check"]].concat(), source)?;
    assert_eq!(ours.code, Some(0), "{ours:?}");
    let theirs = run(&[flags, &["--check", "--as-mlir-22"]].concat(), source)?;
    assert!(theirs.code == Some(1) && theirs.stderr.contains("cannot run: with "), "{theirs:?}");
    Ok(())
}

#[test]
fn a_pass_that_makes_a_false_promise_is_caught() -> Outcome {
    let joined = "func.func @f(%x: i8) -> i8 {
      %c = arith.constant 100 : i8
      %once = arith.addi %x, %c overflow<nsw> : i8
      %twice = arith.addi %once, %c overflow<nsw> : i8
      return %twice : i8
    }";
    assert_only_22_gives_poison(joined, &["--canonicalize", "--input=0=-100"])?;
    // With two elements only the pointer's step breaks its promise, and with more the index's product does too.
    for size in [2, 16] {
        let backwards = format!(
            "!backwards = memref<{size}xi32, strided<[-1], offset: 15>>
            func.func @f(%x: !backwards, %y: memref<{size}xi32>) {{
              linalg.copy ins(%x : !backwards) outs(%y : memref<{size}xi32>)
              return
            }}"
        );
        assert_only_22_gives_poison(
            &backwards,
            &["--convert-linalg-to-loops", "--convert-scf-to-cf", "--convert-to-llvm"],
        )?;
    }
    Ok(())
}

#[test]
fn a_negative_stride_is_not_hidden_by_a_call_or_by_a_size_that_is_never_taken() -> Outcome {
    let origins = [
        "%stride, %other = call @pair() : () -> (index, index)",
        "%zero = arith.constant 0 : index
         %stride = arith.subi %zero, %one : index
         %never = arith.cmpi sgt, %stride, %zero : index
         scf.if %never { %unused = memref.alloca(%stride) : memref<?xf32> }",
    ];
    for origin in origins {
        let source = format!(
            "!view = memref<4xf32, strided<[?], offset: 3>>
            func.func private @pair() -> (index, index) {{
              %back = arith.constant -1 : index
              return %back, %back : index, index
            }}
            func.func @main(%m: memref<4xf32>) -> f32 {{
              %one = arith.constant 1 : index
              {origin}
              %v = memref.reinterpret_cast %m to offset: [3], sizes: [4], strides: [%stride] : memref<4xf32> to !view
              %x = memref.load %v[%one] : !view
              return %x : f32
            }}"
        );
        assert_only_22_gives_poison(&source, &["--convert-func-to-llvm", "--finalize-memref-to-llvm"])?;
        assert_only_22_gives_poison(&source, &["--convert-scf-to-cf", "--finalize-memref-to-llvm"])?;
    }
    Ok(())
}

#[test]
fn only_the_flag_afn_lets_a_function_lose_its_digits_near_zero() -> Outcome {
    for function in ["expm1", "log1p"] {
        for (flags, of_mlir_22) in [("", "different result"), ("fastmath<afn>", "same result")] {
            let source =
                format!("func.func @f(%x: f32) -> f32 {{ %r = math.{function} %x {flags} : f32\nreturn %r : f32 }}");
            let check = ["--convert-math-to-llvm", "--check", "--input=0=1e-9"];
            let (ours, theirs) = (run(&check, &source)?, run(&[&check[..], &["--as-mlir-22"]].concat(), &source)?);
            assert!(ours.code == Some(0) && ours.stderr.contains("same result"), "{ours:?}");
            assert!(theirs.stderr.contains(of_mlir_22), "{theirs:?}");
        }
    }
    Ok(())
}
