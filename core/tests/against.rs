//! `--against`: two modules that share no handles are compared by their values.
//!
//! A right lowering is never accused, whatever becomes of its values, and a planted fault is found at its op.
//! `STEPDOWN_SEEDS=0..500` runs more programs.

#![cfg(test)]

mod common;
#[path = "../fixtures/program.rs"]
mod program;

use common::{Run, TO_LLVM, TO_LOOPS, finished, run, seeds};
use stepdown_core::Diagnostic;
use stepdown_core::engine::Engine;
use stepdown_core::engine::check::{Inputs, Values, Verdict};
use stepdown_core::engine::export::Export;

const TO_LINALG: &str = "builtin.module(func.func(tosa-to-scf,tosa-optional-decompositions,tosa-to-linalg-named,tosa-to-linalg,\
    tosa-to-arith{include-apply-rescale=true},tosa-to-tensor))";

const DSCNN: &str = include_str!("../../static/examples/keras_dscnn_int8.mlir");

const CHAIN: &str = "func.func @f(%x: tensor<2x8xf32>) -> tensor<2x1xf32> {
  %0 = tosa.exp %x : (tensor<2x8xf32>) -> tensor<2x8xf32>
  %1 = tosa.add %0, %x : (tensor<2x8xf32>, tensor<2x8xf32>) -> tensor<2x8xf32>
  %2 = tosa.reduce_sum %1 {axis = 1 : i32} : (tensor<2x8xf32>) -> tensor<2x1xf32>
  return %2 : tensor<2x1xf32>
}
";

/// Each leaves other values out, or keeps them in other shapes and places.
fn lowerings() -> [String; 5] {
    let with_out_parameters = |pipeline: &str| {
        let moved = "identity-layout-map},buffer-results-to-out-params{modify-public-functions},";
        pipeline.replace("identity-layout-map},", moved)
    };
    let folded = TO_LINALG.replace("tosa-to-scf,", "canonicalize,tosa-reduce-transposes,tosa-to-scf,").replace(
        "tosa-to-tensor)",
        "tosa-to-tensor),linalg-fold-unit-extent-dims,canonicalize,cse,linalg-fuse-elementwise-ops",
    );
    [TO_LINALG.to_owned(), folded, TO_LOOPS.to_owned(), TO_LLVM.to_owned(), with_out_parameters(TO_LLVM)]
}

fn lowered(source: &str, pipeline: &str) -> Option<String> {
    let engine = finished(source, pipeline);
    engine.text(engine.report().stages.len() - 1)
}

fn verdict_on(first: &str, second: &str, inputs: &Inputs) -> Verdict {
    let mut engine = Engine::open(first, "", false).against("second.mlir", second);
    while engine.step() {}
    engine.start_check(inputs);
    while engine.step_check() {}
    engine.check_report().unwrap().verdicts.pop().unwrap()
}

fn verdict(first: &str, second: &str) -> Verdict {
    verdict_on(first, second, &Inputs::default())
}

fn accusation(verdict: Verdict) -> Diagnostic {
    match verdict {
        Verdict::Differs { message, .. } => message,
        other => panic!("no difference is found: {other:?}"),
    }
}

/// The text with the first `from` on a line, counted from 1, replaced.
fn changed(text: &str, line: u32, from: &str, to: &str) -> String {
    let edit = |(number, text): (u32, &str)| if number == line { text.replacen(from, to, 1) } else { text.to_owned() };
    (1..).zip(text.lines()).map(edit).collect::<Vec<_>>().join("\n")
}

#[test]
fn a_wrong_pad_is_found_in_a_network_whose_output_never_changes() {
    let pads =
        [("pad = array<i64: 4, 5,", "pad = array<i64: 5, 4,"), ("pad = array<i64: 1, 1,", "pad = array<i64: 2, 0,")];
    let padded =
        (1..).zip(DSCNN.lines()).filter_map(|(line, text)| Some((line, pads.iter().find(|it| text.contains(it.0))?)));
    let padded: Vec<_> = padded.collect();
    assert_eq!(padded.len(), 5);
    for pipeline in [TO_LINALG, TO_LOOPS] {
        assert_eq!(verdict(DSCNN, &lowered(DSCNN, pipeline).unwrap()), Verdict::Same, "{pipeline}");
        for &(line, (from, to)) in &padded {
            let error = accusation(verdict(DSCNN, &lowered(&changed(DSCNN, line, from, to), pipeline).unwrap()));
            assert_eq!(
                error.place.map(|place| (place.line, place.is_in_second_file)),
                Some((line, false)),
                "{error:?}"
            );
        }
    }
}

#[test]
fn in_the_llvm_dialect_a_wrong_pad_is_within_the_ops_that_are_named() {
    let wrong = lowered(&changed(DSCNN, 73, "pad = array<i64: 1, 1,", "pad = array<i64: 2, 0,"), TO_LLVM).unwrap();
    let error = accusation(verdict(DSCNN, &wrong));
    let first = error.place.unwrap().line;
    assert!((first..=error.labels.first().map_or(first, |it| it.place.line)).contains(&73), "{error:?}");
}

#[test]
fn no_right_lowering_of_an_example_is_accused() {
    for name in ["convolution", "dense_layer", "softmax", "torch_mlp", "keras_while_f32", "keras_unet_int8"] {
        let source = std::fs::read_to_string(format!("../static/examples/{name}.mlir")).unwrap();
        let [linalg, folded, loops, ..] = lowerings();
        let [linalg, folded, loops] = [linalg, folded, loops].map(|pipeline| lowered(&source, &pipeline).expect(name));
        for (first, second) in [(&source, &linalg), (&source, &folded), (&source, &loops), (&loops, &linalg)] {
            assert_eq!(verdict(first, second), Verdict::Same, "{name}");
        }
    }
}

#[test]
fn no_right_lowering_of_a_generated_program_is_accused() {
    let mut same = 0;
    for seed in seeds().unwrap() {
        // Rounding shows sooner in f16.
        let source = match program::generate(seed) {
            source if seed % 3 > 0 => source,
            source => source.replace("f32", "f16").replace("0x7F800000", "0x7C00").replace("0xFF800000", "0xFC00"),
        };
        let values = [Values::Random, Values::Edge][seed as usize % 2];
        let inputs = Inputs { seed: seed as u32, values, ..Inputs::default() };
        let texts = lowerings().map(|pipeline| lowered(&source, &pipeline));
        let onward = texts.iter().flatten().map(|second| (&source, second));
        for (first, second) in onward.chain(texts[2].as_ref().zip(texts[0].as_ref())) {
            let verdict = verdict_on(first, second, &inputs);
            let is_accused = matches!(verdict, Verdict::Differs { .. } | Verdict::CannotRun(_));
            assert!(!is_accused, "seed {seed}: {verdict:?}\n{first}\n{second}");
            same += usize::from(verdict == Verdict::Same);
        }
    }
    assert!(same > 4 * seeds().unwrap().count(), "only {same} verdicts rest on evidence");
}

#[test]
fn a_fault_in_a_generated_program_is_found_at_its_op() {
    const FAULTS: [(&str, &str); 7] = [
        ("tosa.add ", "tosa.sub "),
        ("tosa.sub ", "tosa.add "),
        ("tosa.maximum ", "tosa.minimum "),
        ("tosa.exp ", "tosa.tanh "),
        ("tosa.floor ", "tosa.ceil "),
        ("tosa.sigmoid ", "tosa.abs "),
        ("tosa.reduce_max ", "tosa.reduce_min "),
    ];
    let (mut caught, mut at_the_op) = (0, 0);
    for seed in seeds().unwrap() {
        let source = program::generate(seed);
        let fault = |(line, text): (u32, &str)| Some((line, FAULTS.into_iter().find(|it| text.contains(it.0))?));
        let faults: Vec<_> = (1..).zip(source.lines()).filter_map(fault).collect();
        let Some(&(line, (from, to))) = faults.get(seed as usize % faults.len().max(1)) else { continue };
        let wrong = changed(&source, line, from, to);
        let [right_results, wrong_results] = [&source, &wrong].map(|it| finished(it, "").execute(&Inputs::default()));
        let (Ok(right_results), Ok(wrong_results)) = (right_results, wrong_results) else { continue };
        for second in [TO_LINALG, TO_LOOPS].into_iter().filter_map(|pipeline| lowered(&wrong, pipeline)) {
            let Verdict::Differs { message, .. } = verdict(&source, &second) else {
                assert!(!are_far(&right_results, &wrong_results), "seed {seed}: line {line} is missed\n{source}");
                continue;
            };
            let first = message.place.unwrap().line;
            let last = message.labels.first().map_or(first, |label| label.place.line);
            assert!(last >= line, "seed {seed}: an op before line {line} is accused: {message:?}\n{source}");
            caught += 1;
            at_the_op += usize::from(first <= line);
        }
    }
    println!("{caught} caught, {at_the_op} at the op or at the start of its fused group");
    assert!(caught > 0 && at_the_op * 4 >= caught * 3, "{at_the_op} of {caught}");
}

/// Whether two printed results differ by more than any rounding.
fn are_far(right: &str, wrong: &str) -> bool {
    let numbers =
        |text: &str| text.split(['<', '>', '[', ']', ',', ' ']).map(|it| it.parse().ok()).collect::<Vec<Option<f64>>>();
    let mut pairs = numbers(right).into_iter().zip(numbers(wrong)).filter_map(|(a, b)| a.zip(b));
    pairs.any(|(a, b)| (a - b).abs() > 0.01 * a.abs().max(1.0))
}

#[test]
fn a_fault_among_fused_ops_is_told_from_the_first_to_where_it_shows() {
    let error = accusation(verdict(CHAIN, &lowered(&CHAIN.replace("tosa.add", "tosa.sub"), TO_LOOPS).unwrap()));
    assert!(error.message.starts_with("second.mlir no longer computes the result of 'tosa.exp'"), "{error:?}");
    assert!(error.place.unwrap().line == 2 && error.labels[0].place.line >= 3, "{error:?}");
}

#[test]
fn sums_that_are_grouped_otherwise_are_the_same() {
    let sum = |[a, b, c]: [&str; 3]| {
        format!(
            "func.func @f(%x: tensor<999xf32>, %y: tensor<999xf32>, %z: tensor<999xf32>) -> tensor<999xf32> {{
               %0 = tosa.add {a}, {b} : (tensor<999xf32>, tensor<999xf32>) -> tensor<999xf32>
               %1 = tosa.add %0, {c} : (tensor<999xf32>, tensor<999xf32>) -> tensor<999xf32>
               %2 = tosa.exp %1 : (tensor<999xf32>) -> tensor<999xf32>
               return %2 : tensor<999xf32>
             }}"
        )
    };
    assert_eq!(verdict(&sum(["%x", "%y", "%z"]), &sum(["%z", "%y", "%x"])), Verdict::Same);
    assert_eq!(accusation(verdict(&sum(["%x", "%y", "%z"]), &sum(["%x", "%y", "%y"]))).place.unwrap().line, 3);
}

#[test]
fn the_function_may_have_another_name_and_take_buffers_for_its_results() {
    let [.., pipeline] = lowerings();
    let buffers = format!("{})", pipeline.split_once(",buffer-deallocation").unwrap().0);
    for pipeline in [buffers, pipeline] {
        let second = |source: &str| lowered(source, &pipeline).unwrap().replace("@f(", "@forward(");
        assert_eq!(verdict(CHAIN, &second(CHAIN)), Verdict::Same);
        accusation(verdict(CHAIN, &second(&CHAIN.replace("reduce_sum", "reduce_max"))));
    }
}

#[test]
fn a_signature_that_does_not_fit_is_explained_in_the_second_file() {
    for (second, why) in [
        (
            CHAIN.replace("(%x: tensor<2x8xf32>)", "(%x: tensor<2x8xf32>, %y: f32)"),
            "it takes 2 arguments, and that takes 1",
        ),
        (CHAIN.replace("2x8", "2x9"), "its argument 0 is tensor<2x9xf32>, and there it is tensor<2x8xf32>"),
        (CHAIN.replace("f32", "f16"), "its argument 0 is tensor<2x8xf16>"),
        ("func.func @g(%x: memref<2x8xf32>) { return }".to_owned(), "it gives 0 results, and that gives 1"),
    ] {
        let Verdict::CannotRun(error) = verdict(CHAIN, &second) else { panic!("{second} is compared") };
        assert!(error.message.contains(why) && error.place.unwrap().is_in_second_file, "{error:?}");
    }
}

#[test]
fn weights_must_be_elided_in_both_or_in_neither() {
    let with = |weights: &str| {
        let constant =
            format!("%w = \"tosa.const\"() <{{values = {weights} : tensor<2x8xf32>}}> : () -> tensor<2x8xf32>");
        CHAIN.replace("%1 = tosa.add %0, %x", &format!("{constant}\n%1 = tosa.add %0, %w"))
    };
    let (elided, real) = (with("dense_resource<__elided__>"), with("dense<3.0>"));
    assert_eq!(verdict(&elided, &lowered(&elided, TO_LOOPS).unwrap()), Verdict::Same);
    assert!(matches!(verdict(&elided, &real), Verdict::NothingCompared(why) if why.message.contains("does not elide")));
    assert!(matches!(verdict(&real, &elided), Verdict::CannotRun(why) if why.message.contains("elided")));
}

#[test]
fn an_export_names_the_file_that_it_leaves_out() {
    let mut engine = Engine::open(CHAIN, "cse", false).against("second\n.mlir", CHAIN);
    while engine.step() {}
    for format in [Export::Command, Export::LitTest] {
        assert!(engine.export(&format).unwrap().contains("the command leaves out:\n//   second .mlir\n"));
    }
    assert!(engine.export(&Export::Issue { link: None }).unwrap().contains("left out of the command"));
}

/// Runs the command on [`CHAIN`], against a file with these bytes.
fn command(name: &str, second: &[u8], flags: &[&str]) -> Run {
    let path = format!("{}/{name}", env!("CARGO_TARGET_TMPDIR"));
    std::fs::write(&path, second).unwrap();
    run(&[&[format!("--against={path}").as_str()], flags].concat(), CHAIN).unwrap()
}

#[test]
fn the_command_adds_the_file_after_the_passes() {
    let saved = format!("\u{feff}{}", lowered(CHAIN, TO_LOOPS).unwrap().replace('\n', "\r\n"));
    let right = command("right.mlir", saved.as_bytes(), &["--cse", "--check"]);
    assert!(right.code == Some(0) && right.stdout.contains("scf.for"), "{right:?}");
    assert!(right.stderr.contains("stage 1, cse") && right.stderr.contains("right.mlir: same result"), "{right:?}");

    let wrong = lowered(&CHAIN.replace("tosa.exp", "tosa.tanh"), TO_LINALG).unwrap();
    let wrong = command("wrong.mlir", wrong.as_bytes(), &["--check"]);
    assert!(wrong.code == Some(1) && wrong.stderr.contains("<stdin>:2:8: error: "), "{wrong:?}");
}

#[test]
fn a_log_or_a_folder_is_no_second_module() {
    let log = format!("// -----// IR Dump After CSE (cse) //----- //\n{CHAIN}\n").repeat(2);
    let refused = command("second.log", log.as_bytes(), &["--check"]);
    assert!(refused.stderr.contains("second.log:1:1: error: this is a compiler's log"), "{refused:?}");
    let refused = run(&[concat!("--against=", env!("CARGO_TARGET_TMPDIR"))], CHAIN).unwrap();
    assert!(refused.code == Some(1) && refused.stderr.contains("only --from-log reads a folder"), "{refused:?}");
    // The link would compare the file with another stage than the command does.
    let refused =
        command("linked.mlir", CHAIN.as_bytes(), &["--from-log=-", "--stage=0", "--link=https://example.org/"]);
    assert!(refused.code == Some(1) && refused.stderr.contains("--stage does not go with --link"), "{refused:?}");
}

#[test]
fn an_error_of_the_second_file_is_told_against_its_own_lines() {
    let broken = command("broken.mlir", format!("\n\n{}", CHAIN.replace("%0, %x", "%0, %nothing")).as_bytes(), &[]);
    assert!(broken.code == Some(1) && broken.stderr.contains("broken.mlir:5:"), "{broken:?}");
    assert!(broken.stderr.contains("%1 = tosa.add %0, %nothing"), "{broken:?}");
    assert!(run(&["--against=no-such-file.mlir"], CHAIN).unwrap().stderr.contains("cannot read no-such-file.mlir"));
    assert!(run(&["--against=-"], CHAIN).unwrap().stderr.contains("cannot be both"));
}

#[test]
fn a_log_is_checked_by_values_and_a_file_may_follow_it() {
    let dump = |pass: &str, text: &str| format!("// -----// IR Dump After Some ({pass}) //----- //\n{text}\n");
    let wrong = lowered(&CHAIN.replace("tosa.exp", "tosa.tanh"), TO_LINALG).unwrap();
    let log = dump("first", CHAIN) + &dump("lower", &wrong);
    let checked = run(&["--from-log", "--check"], &log).unwrap();
    assert!(checked.stderr.contains("<stdin>:3:8: error: lower changes the result of 'tosa.exp'"), "{checked:?}");

    let path = format!("{}/after-log.mlir", env!("CARGO_TARGET_TMPDIR"));
    std::fs::write(&path, &wrong).unwrap();
    let checked = run(&["--from-log", "--check", "--stage=0", "--against", &path], &log).unwrap();
    assert!(checked.stderr.contains("after-log.mlir changes the result of 'tosa.exp'"), "{checked:?}");
}

#[test]
fn a_link_holds_the_second_file_and_names_none() {
    let link = command("linked.mlir", CHAIN.replace("tosa.add", "tosa.sub").as_bytes(), &["--link=page"]).stdout;
    let opened = run(&["--from-link=-", "--check"], link).unwrap();
    assert!(opened.stderr.contains("error: linked.mlir changes the result of 'tosa.add'"), "{opened:?}");
    let in_the_field = finished(CHAIN, "--against=other.mlir").report().pipeline;
    assert!(in_the_field[0].message.contains("no part of a pipeline"), "{in_the_field:?}");
}

#[test]
fn a_sign_that_may_have_gone_into_elided_weights_accuses_nobody() {
    let weights =
        "%w = \"tosa.const\"() <{values = dense_resource<__elided__> : tensor<2x8xf32>}> : () -> tensor<2x8xf32>";
    let with = |op: &str| CHAIN.replace("%1 = tosa.add %0, %x", &format!("{weights}\n%1 = tosa.{op} %0, %w"));
    for added in [with("add"), lowered(&with("add"), TO_LINALG).unwrap()] {
        let found = verdict(&with("sub"), &added);
        assert!(
            matches!(&found, Verdict::NothingCompared(why) if why.message.contains("may have folded")),
            "{found:?}"
        );
    }
    assert!(accusation(verdict(&with("sub"), &with("maximum"))).message.contains("'tosa.sub'"));
}

#[test]
fn freeing_an_argument_changes_the_result() {
    let reads = "func.func @f(%x: memref<i32>) -> i32 { %v = memref.load %x[] : memref<i32>\nreturn %v : i32 }";
    let frees = reads.replace("return", "memref.dealloc %x : memref<i32>\nreturn");
    let in_llvm = lowered(&frees, "builtin.module(convert-to-llvm)").unwrap();
    for second in [&frees, &in_llvm] {
        assert!(
            accusation(verdict(reads, second)).message.contains("argument 0 was left to the caller, and is now freed")
        );
    }
    assert_eq!(verdict(&frees, &in_llvm), Verdict::Same);
}

#[test]
fn a_scalar_function_may_be_approximated_and_no_more() {
    let with = |ops: &str| {
        format!(
            "func.func @f(%x: memref<64xf32>) {{
              affine.for %i = 0 to 64 {{
                %v = affine.load %x[%i] : memref<64xf32>
                {ops}
                affine.store %r, %x[%i] : memref<64xf32>
              }}
              return
            }}"
        )
    };
    let in_branches = |ops: &str| lowered(&with(ops), "builtin.module(lower-affine,convert-scf-to-cf)").unwrap();
    let expm1 = in_branches("%r = math.expm1 %v : f32");
    let less = |one| {
        in_branches(&format!("%e = math.exp %v : f32\n%c = arith.constant {one} : f32\n%r = arith.subf %e, %c : f32"))
    };
    accusation(verdict(&expm1, &less("1.0")));
    let rough = in_branches("%r = math.expm1 %v fastmath<afn> : f32");
    assert_eq!(verdict(&rough, &less("1.0")), Verdict::Same);
    accusation(verdict(&rough, &less("1.00001")));
    let tan = in_branches("%r = math.tan %v : f32");
    let quotient = in_branches("%s = math.sin %v : f32\n%c = math.cos %v : f32\n%r = arith.divf %s, %c : f32");
    assert_eq!(verdict(&tan, &quotient), Verdict::Same);
    assert_eq!(run(&["--convert-math-to-llvm", "--check"], expm1).unwrap().code, Some(0));
}

#[test]
fn an_inexact_rescale_may_round_a_tie_either_way() {
    let halved = |mode: &str, multiplier: i32| {
        format!(
            r#"func.func @f(%x: tensor<64xi8>) -> tensor<64xi8> {{
              %by = "tosa.const"() <{{values = dense<{multiplier}> : tensor<1xi32>}}> : () -> tensor<1xi32>
              %shift = "tosa.const"() <{{values = dense<31> : tensor<1xi8>}}> : () -> tensor<1xi8>
              %zero = "tosa.const"() <{{values = dense<0> : tensor<1xi8>}}> : () -> tensor<1xi8>
              %r = tosa.rescale %x, %by, %shift, %zero, %zero {{scale32 = true, rounding_mode = {mode}, per_channel = false,
                input_unsigned = false, output_unsigned = false}}
                : (tensor<64xi8>, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<64xi8>
              return %r : tensor<64xi8>
            }}"#
        )
    };
    let (half, ties_down) = (1 << 30, halved("SINGLE_ROUND", (1 << 30) - 1));
    assert_eq!(verdict(&halved("INEXACT_ROUND", half), &ties_down), Verdict::Same);
    accusation(verdict(&halved("SINGLE_ROUND", half), &ties_down));
    accusation(verdict(&halved("INEXACT_ROUND", half), &halved("SINGLE_ROUND", half + (half >> 6))));
}

#[test]
fn namesakes_in_nested_modules_are_each_held_against_their_own() {
    let with = |second: &str| {
        let nested = |op| {
            format!("module {{ func.func @f(%x: i32) -> i32 {{ %r = arith.{op} %x, %x : i32\nreturn %r : i32 }} }}")
        };
        format!("{}\n{}", nested("addi"), nested(second))
    };
    assert_eq!(verdict(&with("muli"), &format!("\n{}", with("muli"))), Verdict::Same);
    accusation(verdict(&with("muli"), &with("addi")));
}
