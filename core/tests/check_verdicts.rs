//! What Check's verdicts rest on, and `--expect` and `--save`.

mod common;

use common::{Outcome, run};
use stepdown_core::engine::Engine;
use stepdown_core::engine::check::{CheckReport, Inputs, Verdict};

const TO_LINALG: [&str; 3] = ["--tosa-to-linalg-named", "--tosa-to-linalg", "--check"];
const KEYWORD_SPOTTER: &str = include_str!("../../static/examples/keras_dscnn_int8.mlir");

/// MLIR 22 folds `%twice` to `%x`, which is wrong for -128.
const NEGATE_TWICE: &str = r#"%z = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %once = tosa.negate %x, %z, %z : (tensor<4096xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<4096xi8>
  %twice = tosa.negate %once, %z, %z : (tensor<4096xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<4096xi8>"#;

/// Check on two modules that no log relates.
fn held_against(before: &str, after: &str) -> Result<CheckReport, &'static str> {
    let mut engine = Engine::open(before, "", false).against("theirs", after);
    while engine.step() {}
    engine.start_check(&Inputs::default());
    while engine.step_check() {}
    engine.check_report().ok_or("no check")
}

fn accusation(report: &CheckReport) -> &str {
    match &report.verdicts[1] {
        Verdict::Differs { message, .. } => &message.message,
        _ => "",
    }
}

fn scratch(name: &str) -> String {
    format!("{}/{name}", env!("CARGO_TARGET_TMPDIR"))
}

#[test]
fn a_wrong_value_is_caught_though_a_clamp_hides_it() -> Outcome {
    let source = format!(
        "func.func @f(%x: tensor<4096xi8>) -> tensor<4096xi8> {{ {NEGATE_TWICE}
          %r = tosa.clamp %twice {{min_val = 0 : i8, max_val = 9 : i8}} : (tensor<4096xi8>) -> tensor<4096xi8>
          return %r : tensor<4096xi8>
        }}"
    );
    let wrong = run(&["--canonicalize", "--as-mlir-22", "--check"], source)?;
    assert!(wrong.stderr.contains("'tosa.negate'") && wrong.stderr.contains("reaches no result"), "{wrong:?}");
    Ok(())
}

#[test]
fn an_op_whose_operand_ignores_the_input_is_tried_on_seeded_ones() -> Outcome {
    let source = "func.func @f(%given: tensor<4096xi8>) -> tensor<4096xi8> {
          %x = tosa.bitwise_xor %given, %given : (tensor<4096xi8>, tensor<4096xi8>) -> tensor<4096xi8>
          %y = tosa.clamp %x {min_val = -5 : i8, max_val = 5 : i8} : (tensor<4096xi8>) -> tensor<4096xi8>
          return %y : tensor<4096xi8>
        }";
    let report = held_against(source, &source.replace("max_val = 5", "max_val = 6"))?;
    assert!(accusation(&report).contains("'tosa.clamp'"), "{report:?}");
    let right = run(&TO_LINALG, source)?;
    assert!(right.code == Some(0) && right.stderr.contains("3 values of @f, and 2 on seeded operands"), "{right:?}");

    let other_ops = held_against(source, &source.replace("tosa.bitwise_xor", "tosa.sub"))?;
    assert!(matches!(other_ops.verdicts[1], Verdict::NothingCompared(_)), "{other_ops:?}");
    Ok(())
}

#[test]
fn a_wrong_pad_is_caught_in_a_network_that_ignores_its_input() -> Outcome {
    let (even, uneven) = ("pad = array<i64: 1, 1, 1, 1>", "pad = array<i64: 2, 0, 1, 1>");
    let (start, end) = KEYWORD_SPOTTER.rsplit_once(even).ok_or("no pad")?;
    let report = held_against(KEYWORD_SPOTTER, &[start, uneven, end].concat())?;
    assert!(accusation(&report).contains("'tosa.depthwise_conv2d'"), "{report:?}");
    Ok(())
}

#[test]
fn a_pass_may_rely_on_the_range_of_a_value_that_is_seeded() -> Outcome {
    let source = "func.func @f(%x: tensor<8xf32>) -> (tensor<8xf32>, tensor<8xf32>) {
      %a = tosa.clamp %x {min_val = 5.0 : f32, max_val = 9.0 : f32} : (tensor<8xf32>) -> tensor<8xf32>
      %b = tosa.clamp %a {min_val = 0.0 : f32, max_val = 6.0 : f32} : (tensor<8xf32>) -> tensor<8xf32>
      return %a, %b : tensor<8xf32>, tensor<8xf32>
    }";
    let checked = run(&["--canonicalize", "--check"], source)?;
    assert!(checked.code == Some(0) && checked.stdout.matches("tosa.clamp %arg0").count() == 2, "{checked:?}");
    Ok(())
}

#[test]
fn rounding_that_flips_an_argmax_is_no_miscompile_even_without_a_log() -> Outcome {
    let source = "func.func @main(%x: tensor<64x128xf16>) -> tensor<64xi32> {
      %s = tosa.sigmoid %x : (tensor<64x128xf16>) -> tensor<64x128xf16>
      %r = tosa.argmax %s {axis = 1 : i32} : (tensor<64x128xf16>) -> tensor<64xi32>
      return %r : tensor<64xi32>
    }";
    let lowered = run(&TO_LINALG, source)?;
    assert_eq!(lowered.code, Some(0), "{lowered:?}");
    assert_ne!(run(&["--run"], source)?.stdout, run(&["--run"], &lowered.stdout)?.stdout);
    assert_eq!(held_against(source, &lowered.stdout)?.verdicts[1], Verdict::Same);
    Ok(())
}

#[test]
fn a_sum_is_held_to_its_own_terms() -> Outcome {
    let source = r#"func.func @main() -> tensor<3x1xf32> {
      %x = "tosa.const"() <{values = dense<[[-1.0e9, 1.0], [-1.0e9, 1.0], [1.0, 2.0]]> : tensor<3x2xf32>}> : () -> tensor<3x2xf32>
      %r = tosa.reduce_sum %x {axis = 1 : i32} : (tensor<3x2xf32>) -> tensor<3x1xf32>
      return %r : tensor<3x1xf32>
    }"#;
    assert_eq!(held_against(source, &source.replace("-1.0e9", "-1.0000001e9"))?.verdicts[1], Verdict::Same);
    assert!(accusation(&held_against(source, &source.replace("2.0]", "2.0001]"))?).contains("result 0 at [2, 0]"));
    Ok(())
}

#[test]
fn loops_may_sum_in_another_order() -> Outcome {
    let source = "func.func @f(%x: memref<30x20xf32>, %sum: memref<f32>) {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %rows = arith.constant 30 : index
      %columns = arith.constant 20 : index
      scf.for %i = %c0 to %rows step %c1 { scf.for %j = %c0 to %columns step %c1 {
        %term = memref.load %x[%i, %j] : memref<30x20xf32>
        %old = memref.load %sum[] : memref<f32>
        %new = arith.addf %old, %term : f32
        memref.store %new, %sum[] : memref<f32>
      } }
      return
    }";
    let swapped = source
        .replace("%i = %c0 to %rows", "%j = %c0 to %columns")
        .replace("{ scf.for %j = %c0 to %columns", "{ scf.for %i = %c0 to %rows");
    assert_eq!(held_against(source, &swapped)?.verdicts[1], Verdict::Same);
    assert!(accusation(&held_against(source, &source.replace("constant 20", "constant 19"))?).contains("argument 1"));
    Ok(())
}

/// The interpreter takes a convolution's branches for a matrix product on only one side of `canonicalize`.
#[test]
fn the_interpreters_own_order_of_a_sum_accuses_no_pass() -> Outcome {
    let passes =
        common::TO_LOOPS.replace("convert-linalg-to-loops", "convert-linalg-to-loops,convert-scf-to-cf,canonicalize");
    let checked = run(&["-p", &passes, "--check"], include_str!("../../static/examples/torch_lenet.mlir"))?;
    assert_eq!(checked.code, Some(0), "{}", checked.stderr);
    Ok(())
}

#[test]
fn globals_and_written_arguments_are_results() -> Outcome {
    let source = r#"memref.global "private" @state : memref<i32> = dense<0>
    func.func @f(%out: memref<i32>) {
      %one = arith.constant 1 : i32
      %two = arith.constant 2 : i32
      %state = memref.get_global @state : memref<i32>
      memref.store %one, %state[] : memref<i32>
      memref.store %two, %out[] : memref<i32>
      return
    }"#;
    for (right, wrong, wanted) in [
        ("store %one", "store %two", "@state was 1, and is now 2"),
        ("store %two", "store %one", "argument 0 was 2, and is now 1"),
        ("memref.store %two, %out[] : memref<i32>", "", "argument 0 was 2"),
    ] {
        let report = held_against(source, &source.replace(right, wrong))?;
        assert!(accusation(&report).contains(wanted), "{report:?}");
    }
    Ok(())
}

#[test]
fn a_global_or_an_argument_that_is_left_undefined_is_a_changed_result() -> Outcome {
    let argument = "func.func @f(%in: memref<2xi32>, %out: memref<2xi32>) {
      %buffer = memref.alloc() : memref<2xi32>
      memref.copy %in, %buffer : memref<2xi32> to memref<2xi32>
      memref.copy %buffer, %out : memref<2xi32> to memref<2xi32>
      return
    }";
    let variable = "tosa.variable @state : tensor<2xi32>
    func.func @f(%x: tensor<2xi32>) -> tensor<2xi32> {
      tosa.variable_write @state, %x : tensor<2xi32>
      return %x : tensor<2xi32>
    }";
    for (source, write, name) in
        [(argument, "memref.copy %in", "argument 1"), (variable, "tosa.variable_write", "@state")]
    {
        let report = held_against(source, &source.replace(write, "//"))?;
        assert!(accusation(&report).contains(&format!("{name} had elements that are now undefined")), "{report:?}");
    }
    Ok(())
}

#[test]
fn a_wrong_value_is_caught_in_a_function_that_a_later_one_calls() -> Outcome {
    let source = format!(
        "func.func @first(%x: tensor<2xi8>) -> tensor<2xi8> {{ return %x : tensor<2xi8> }}
        func.func private @callee(%x: tensor<4096xi8>) -> tensor<4096xi8> {{ {NEGATE_TWICE}
          return %twice : tensor<4096xi8>
        }}
        func.func @second(%given: tensor<4096xi8>) -> tensor<4096xi8> {{
          %r = func.call @callee(%given) : (tensor<4096xi8>) -> tensor<4096xi8>
          return %r : tensor<4096xi8>
        }}"
    );
    let wrong = run(&["--canonicalize", "--as-mlir-22", "--check"], source)?;
    assert!(wrong.stderr.contains("changes the result of 'tosa.negate'"), "{wrong:?}");
    Ok(())
}

#[test]
fn the_verdict_names_its_functions_and_fails_without_evidence() -> Outcome {
    let function = |name: &str| {
        format!(
            "func.func {name}(%x: tensor<2xf32>) -> tensor<2xf32> {{
              %r = tosa.abs %x : (tensor<2xf32>) -> tensor<2xf32>
              return %r : tensor<2xf32>
            }}"
        )
    };
    let checked = run(&TO_LINALG, ["@f", "private @hidden", "@g"].map(function).concat())?;
    assert!(checked.stderr.contains("check: compared 4 values of @f and @g\n"), "{checked:?}");

    let all_nan = run(&[&TO_LINALG[..], &["--input=0=nan"]].concat(), function("@f"))?;
    assert!(all_nan.stderr.contains("check: compared 0 values of @f, and 3 on seeded operands\n"), "{all_nan:?}");

    let idle = run(&["--canonicalize", "--check"], "func.func @f() { %0 = arith.constant 1 : i32\n return }")?;
    assert!(idle.code == Some(1) && idle.stderr.contains("canonicalize: nothing compared\n"), "{idle:?}");
    Ok(())
}

#[test]
fn a_leak_is_a_remark_once_the_module_frees_a_buffer() -> Outcome {
    let source = "func.func @f() {
      %kept = memref.alloc() : memref<2xf32>
      %freed = memref.alloc() : memref<2xf32>
      memref.dealloc %freed : memref<2xf32>
      return
    }";
    let leaky = run(&["--check"], source)?;
    assert!(leaky.code == Some(0) && leaky.stderr.contains(":2:15: remark: in stage 0, a buffer"), "{leaky:?}");
    assert!(!run(&["--check"], source.replace("memref.dealloc", "//"))?.stderr.contains("remark"));
    Ok(())
}

#[test]
fn a_saved_result_can_be_given_and_expected() -> Outcome {
    let file = scratch("saved.npy");
    for element in ["i1", "i8", "ui8", "i48", "f16", "bf16", "f8E4M3FN", "f8E5M2", "f32", "f64"] {
        let source = format!(
            "func.func @f(%x: tensor<2x9x{element}>) -> tensor<2x9x{element}> {{ return %x : tensor<2x9x{element}> }}"
        );
        let saved = run(&["--run", &format!("--save=0={file}")], &source)?;
        let given = run(&["--run", "--seed=1", &format!("--input=0={file}"), &format!("--expect=0={file}")], &source)?;
        assert_eq!((given.code, &given.stdout), (Some(0), &saved.stdout), "{given:?}");
        let other = run(&["--seed=1", &format!("--expect=0={file}")], &source)?;
        assert!(other.code == Some(1) && other.stderr.contains("should be"), "{other:?}");
    }
    assert_eq!(npyz::NpyFile::new(&std::fs::read(&file)?[..])?.into_vec::<f64>()?.len(), 18);
    Ok(())
}

#[test]
fn an_expected_result_may_be_rounded_otherwise() -> Outcome {
    let source = "func.func @f(%x: tensor<64xf16>) -> tensor<64xf16> {
      %r = tosa.sigmoid %x : (tensor<64xf16>) -> tensor<64xf16>
      return %r : tensor<64xf16>
    }";
    let file = scratch("sigmoid.npy");
    let saved = run(&["--run", &format!("--save=0={file}")], source)?;
    let lowered = run(&["--tosa-to-linalg", "--run", &format!("--expect=0={file}")], source)?;
    assert!(lowered.code == Some(0) && lowered.stdout != saved.stdout, "{lowered:?}");
    assert!(run(&[&format!("--expect=1={file}")], source)?.stderr.contains("there is no result 1"));
    Ok(())
}

#[test]
fn a_report_or_a_pipeline_names_no_file() -> Outcome {
    let file = scratch("from-a-report");
    let report = format!(
        "// RUN: mlir-opt %s --cse --save=0={file} --expect 0={file}\nfunc.func @f(%x: i8) -> i8 {{ return %x : i8 }}"
    );
    assert_eq!(run(&["--from-report", "-"], report)?.code, Some(0));
    assert!(!std::path::Path::new(&file).exists());
    // A link's pipeline is read as the page's is.
    let refusal = common::finished("", &format!("--cse --save=0={file}")).report().pipeline;
    assert!(refusal.iter().any(|error| error.message.contains("no part of a pipeline")), "{refusal:?}");
    Ok(())
}

#[test]
fn a_file_sets_the_dynamic_size_that_other_arguments_share() -> Outcome {
    let add = "func.func @f(%x: tensor<?xi32>, %y: tensor<?xi32>) -> tensor<?xi32> {
      %r = tosa.add %x, %y : (tensor<?xi32>, tensor<?xi32>) -> tensor<?xi32>
      return %r : tensor<?xi32>
    }";
    let (file, archive) = (scratch("five.npy"), scratch("arrays.npz"));
    run(&["--dynamic-size=5", &format!("--save=0={file}")], add)?;
    assert!(run(&["--run", &format!("--input=1={file}")], add)?.stdout.contains("tensor<5xi32>"));
    std::fs::write(&archive, b"PK\x03\x04")?;
    assert!(run(&["--run", &format!("--input=1={archive}")], add)?.stderr.contains("help: unzip it"));
    Ok(())
}

#[test]
fn seeded_scatter_indices_do_not_collide() -> Outcome {
    let source =
        "func.func @f(%x: tensor<3x4x1xi8>, %at: tensor<3x4xi32>, %new: tensor<3x4x1xi8>) -> tensor<3x4x1xi8> {
      %r = tosa.scatter %x, %at, %new : (tensor<3x4x1xi8>, tensor<3x4xi32>, tensor<3x4x1xi8>) -> tensor<3x4x1xi8>
      return %r : tensor<3x4x1xi8>
    }";
    for inputs in ["--inputs=random", "--inputs=edge"] {
        let checked = run(&["--tosa-to-scf", "--check", inputs], source)?;
        assert_eq!(checked.code, Some(0), "{checked:?}");
    }
    Ok(())
}

#[test]
fn a_stage_that_is_undefined_only_on_seeded_operands_cannot_run() -> Outcome {
    let source = r#"func.func @f(%given: tensor<64xi8>) -> tensor<64xi8> {
          %x = tosa.bitwise_xor %given, %given : (tensor<64xi8>, tensor<64xi8>) -> tensor<64xi8>
          %factor = "tosa.const"() <{values = dense<1073741824> : tensor<1xi32>}> : () -> tensor<1xi32>
          %shift = "tosa.const"() <{values = dense<30> : tensor<1xi8>}> : () -> tensor<1xi8>
          %z = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
          %y = tosa.rescale %x, %factor, %shift, %z, %z {scale32 = true, rounding_mode = SINGLE_ROUND,
                per_channel = false, input_unsigned = false, output_unsigned = false}
              : (tensor<64xi8>, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<64xi8>
          return %y : tensor<64xi8>
        }"#;
    let report = held_against(source, &source.replace("dense<30>", "dense<2>"))?;
    let verdict = &report.verdicts[1];
    assert!(matches!(verdict, Verdict::CannotRun(_)) && format!("{verdict:?}").contains("on seeded"), "{report:?}");
    Ok(())
}

#[test]
fn each_function_that_a_pass_changes_needs_its_own_evidence() -> Outcome {
    let source = |body: &str| {
        format!(
            "func.func @shown(%x: i32) -> i32 {{ %unused = arith.addi %x, %x : i32  return %x : i32 }}
             func.func @silent(%x: i32) {{ {body}  return }}"
        )
    };
    let changed = run(&["--cse", "--check"], source("%unused = arith.addi %x, %x : i32"))?;
    assert!(changed.code == Some(1) && changed.stderr.contains("no value of @silent could be"), "{changed:?}");
    assert_eq!(run(&["--cse", "--check"], source(""))?.code, Some(0));
    Ok(())
}

#[test]
fn a_remark_says_that_values_past_the_limit_are_not_compared() -> Outcome {
    let splats: String = (0..9).map(|n| format!("%big{n} = tensor.splat %x : tensor<4194304xf64>\n")).collect();
    let source = format!("func.func @f(%x: f64) -> f64 {{ {splats} return %x : f64 }}");
    let checked = run(&["--cse", "--check"], source)?;
    assert!(checked.code == Some(0) && checked.stderr.contains("only the first 256 MB of @f's"), "{checked:?}");
    Ok(())
}

#[test]
fn weights_that_the_function_never_reaches_excuse_nothing() -> Outcome {
    let main = "func.func @main(%x: i32, %y: i32) -> i32 { %0 = arith.addi %x, %y : i32  return %0 : i32 }";
    let uncalled = "func.func private @g() -> tensor<4xf32> {
      %w = arith.constant dense_resource<__elided__> : tensor<4xf32>
      return %w : tensor<4xf32>
    }";
    let report = held_against(&[main, uncalled].concat(), &main.replace("addi", "subi"))?;
    assert!(accusation(&report).contains("changes the result"), "{report:?}");
    Ok(())
}

#[test]
fn a_buffer_that_gives_its_own_shape_is_followed_once() -> Outcome {
    let reshape = |at| format!("%{} = memref.reshape %{at}(%{at}) : (M, M) -> M\n", at + 1);
    let source = format!(
        "func.func @f(%x: index) -> index {{
          %zero = arith.constant 0 : index
          %one = arith.constant 1 : index
          %again = arith.constant 1 : index
          %0 = memref.alloc() : M
          memref.store %one, %0[%zero] : M
          {}
          %size = memref.load %40[%zero] : M
          %sum = arith.addi %size, %again : index
          return %sum : index
        }}",
        (0..40).map(reshape).collect::<String>()
    );
    let checked = run(&["--cse", "--check"], source.replace('M', "memref<1xindex>"))?;
    assert!(checked.code == Some(0) && checked.stderr.contains("same result"), "{checked:?}");
    Ok(())
}

#[test]
fn operands_are_still_seeded_after_floats_are_narrowed() -> Outcome {
    let source = "func.func @f(%x: T) -> T {
      %zero = tosa.sub %x, %x : (T, T) -> T
      %r = tosa.exp %zero : (T) -> T
      return %r : T
    }";
    let narrow = "--tosa-narrow-f64-to-f32=aggressive-rewrite convert-function-boundaries";
    let checked = run(&[&[narrow][..], &TO_LINALG].concat(), source.replace('T', "tensor<8xf64>"))?;
    assert!(checked.code == Some(0) && checked.stderr.contains("on seeded operands"), "{checked:?}");
    Ok(())
}

#[test]
fn the_values_of_several_large_functions_are_not_kept_together() -> Outcome {
    let function = |name| {
        let chain: String = (0..60).map(|at| format!("%{} = tosa.abs %{at} : (T) -> T\n", at + 1)).collect();
        format!("func.func @f{name}(%0: T) -> T {{ %unused = tosa.abs %0 : (T) -> T\n {chain} return %60 : T }}\n")
    };
    let source = (0..5).map(function).collect::<String>().replace('T', "tensor<1024x1024xf32>");
    let checked = run(&["--cse", "--check"], source)?;
    assert!(checked.code == Some(0) && checked.stderr.contains("same result"), "{checked:?}");
    Ok(())
}
