//! The inputs of a run, Check, and the tensors behind a checked stage's lines.

mod common;

use common::{Outcome, run};
use expect_test::expect;
use stepdown_core::engine::check::{Inputs, Probe, Verdict};

const MAXIMUM: &str = include_str!("../../static/examples/crashes/masked_maximum.mlir");
const NEGATION: &str = include_str!("../../static/examples/crashes/double_negation.mlir");

fn identity(ty: &str) -> String {
    format!("func.func @f(%x: {ty}) -> {ty} {{ return %x : {ty} }}")
}

/// What `--run` gives for an argument of that type, or the first line of its refusal.
fn argument(ty: &str, flags: &[&str]) -> std::io::Result<String> {
    let run = run(&[&["--run"], flags].concat(), identity(ty))?;
    Ok(run.stdout + run.stderr.lines().next().unwrap_or(""))
}

/// Links hold seeds, so these values may never change. The browser tests hold the first line against wasm.
#[test]
fn seeded_values_are_frozen() -> Outcome {
    let values = [
        argument("tensor<4xi8>", &["--seed=7"])?,
        argument("tensor<4xi8>", &[])?,
        argument("tensor<3xf32>", &[])?,
        argument("tensor<?x?x?xi32>", &["--dynamic-size=1,2"])?,
        argument("tensor<8xi16>", &["--inputs=edge"])?,
        argument("tensor<8xf16>", &["--inputs=edge"])?,
    ];
    expect![[r#"
        dense<[126, -16, -46, -75]> : tensor<4xi8>
        dense<[-114, -8, -32, 31]> : tensor<4xi8>
        dense<[-0.525426626, 1.56330705, 1.56902623]> : tensor<3xf32>
        dense<[[[-114, -8], [-32, 31]]]> : tensor<1x2x2xi32>
        dense<[-32768, -1, -32768, 32766, 32767, -1, 1, 0]> : tensor<8xi16>
        dense<[0.000000e+00, 0.000000e+00, 1.000000e+00, 0x7E00, 0x7C00, 0x7C00, -1.000000e+00, -1.000000e+00]> : tensor<8xf16>
    "#]].assert_eq(&values.concat());
    Ok(())
}

#[test]
fn typed_values_take_the_arguments_shape() -> Outcome {
    for (ty, typed, wanted) in [
        ("tensor<2x2xi8>", "1 2,3, 0xFF", "dense<[[1, 2], [3, -1]]> : tensor<2x2xi8>"),
        ("tensor<?x2xi32>", "1,2", "dense<[[1, 2]]> : tensor<1x2xi32>"),
        ("tensor<*xi1>", "[[true], [false]]", "dense<[[true], [false]]> : tensor<2x1xi1>"),
        ("tensor<?xf32>", "-inf", "dense<[0xFF800000, 0xFF800000]> : tensor<2xf32>"),
        ("tensor<1xf32>", "dense<[0x7F800000]> : tensor<1xf32>", "dense<[0x7F800000]> : tensor<1xf32>"),
        ("tensor<1x1x2x2xi8>", "[[1, 2], [3, 4]]", "dense<[[[[1, 2], [3, 4]]]]>"),
        ("tensor<3xi8>", "1,2", "is tensor<3xi8>, but it is given 2 values"),
        ("tensor<2xi8>", "1,300", "300 does not fit in i8"),
        ("tensor<2xi8>", "1,200", "200 does not fit in i8, which holds -128 to 127"),
        ("tensor<2xi8>", "1,0x100", "256 does not fit in i8"),
        ("tensor<2xui8>", "1,200", "dense<[1, 200]> : tensor<2xui8>"),
        ("tensor<2xf16>", "1,1e6", "1000000.0 does not fit in f16"),
        ("tensor<2xf32>", "1,1e400", "1e400 does not fit in f32"),
        ("tensor<2xi64>", "1.0,9007199254740993.0", "dense<[1, 9007199254740993]>"),
        ("tensor<2xf8E4M3FN>", "1,inf", "inf does not fit in f8E4M3FN"),
        ("tensor<2xi8>", "1,0.5", "0.5 is not an integer"),
        ("tensor<2xf32>", "1,x", "'x' is not a number"),
        ("tensor<2x2xi8>", "[[1], [2, 3, 4]]", "lists of equal length"),
        ("tensor<2x2xi8>", "[[1, 2, 3, 4]]", "its values have the sizes [1, 4]"),
        ("tensor<?x?xi8>", "1,2", "a flat list does not settle its sizes"),
    ] {
        let given = argument(ty, &[&format!("--input=0={typed}")])?;
        assert!(given.contains(wanted), "{typed}: {given}");
    }
    Ok(())
}

#[test]
fn signless_integers_may_be_given_as_the_program_reads_them() -> Outcome {
    let rescale = |unsigned: bool| {
        let source = format!(
            "func.func @f(%x: tensor<1xi8>, %by: tensor<1xi32>, %shift: tensor<1xi8>, %in: tensor<1xi8>, %out: tensor<1xi16>) {{
               %r = tosa.rescale %x, %by, %shift, %in, %out {{scale32 = true, rounding_mode = SINGLE_ROUND,
                 per_channel = false, input_unsigned = {unsigned}, output_unsigned = false}}
                 : (tensor<1xi8>, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>, tensor<1xi16>) -> tensor<1xi16>
               return
             }}"
        );
        run(&["--run", "--input=0=200"], source).map(|run| run.code)
    };
    assert_eq!([rescale(true)?, rescale(false)?], [Some(0), Some(1)]);
    Ok(())
}

#[test]
fn inputs_that_cannot_be_made_are_refused() -> Outcome {
    for (ty, flag, wanted) in [
        ("tensor<2xi8>", "--input=1=0", "but @f takes 1 argument"),
        ("tensor<2xi8>", "--input=7", "does not start with an argument's index"),
        ("tensor<2xi8>", "--input=0=missing.npy", "cannot read missing.npy"),
        ("tensor<2xi8>", "--seed=-1", "is not a whole number"),
        ("tensor<*xi8>", "--seed=1", "its rank is unknown"),
        ("tensor<?x?x?xi8>", "--dynamic-size=4000000000", "pass the limit"),
    ] {
        let refusal = argument(ty, &[flag])?;
        assert!(refusal.contains("error: ") && refusal.contains(wanted), "{flag}: {refusal}");
    }
    Ok(())
}

#[test]
fn npy_files_are_read() -> Outcome {
    let path = format!("{}/argument.npy", env!("CARGO_TARGET_TMPDIR"));
    for (descr, order, data, wanted) in [
        ("<i2", "False", &[1, 0, 0xFE, 0xFF][..], "dense<[[1, -2]]>"),
        (">i2", "False", &[0, 1, 0xFF, 0xFE], "dense<[[1, -2]]>"),
        ("<f2", "False", &[0, 0x3C, 0, 0xC0], "dense<[[1, -2]]>"),
        ("<i2", "False", &[1, 0], "it has 2 bytes of data, but its sizes take 4"),
        ("<i2", "True", &[0; 4], "Fortran order"),
        ("<c8", "False", &[0; 16], "its elements are '<c8'"),
        ("?!", "False", &[], "does not start as a .npy file does"),
    ] {
        let header = format!("{{'descr': '{descr}', 'fortran_order': {order}, 'shape': (1, 2), }}\n");
        std::fs::write(&path, [b"\x93NUMPY\x01\0", &[header.len() as u8, 0][..], header.as_bytes(), data].concat())?;
        let given = argument("tensor<?x2xi32>", &[&format!("--input=0={path}")])?;
        assert!(given.contains(wanted), "{descr}: {given}");
    }
    let header = "{'descr': '|u1', 'fortran_order': False, 'shape': (1,), }\n";
    std::fs::write(&path, [b"\x93NUMPY\x01\0", &[header.len() as u8, 0][..], header.as_bytes(), &[200]].concat())?;
    assert!(argument("tensor<1xi8>", &[&format!("--input=0={path}")])?.contains("200 does not fit in i8"));
    Ok(())
}

#[test]
fn a_miscompile_is_named_with_its_pass_op_and_values() -> Outcome {
    let flags =
        ["-p", "builtin.module(cse,func.func(tosa-to-linalg),cse)", "--check", "--input=0=1,2,3,-inf,-inf,-inf"];
    let right = run(&flags, MAXIMUM)?;
    assert_eq!((right.code, right.stderr.matches(": same result\n").count()), (Some(0), 3), "{right:?}");
    assert!(right.stdout.contains("linalg.reduce") && right.stderr.contains("not a proof"));

    let wrong = run(&[&flags[..], &["--as-mlir-22"]].concat(), MAXIMUM)?;
    assert_eq!((wrong.code, wrong.stdout.as_str()), (Some(1), ""));
    expect![[r#"
        check: stage 0, input: ran
        check: stage 1, cse: same result
        check: stage 2, tosa-to-linalg: different result
        <stdin>:3:13: error: tosa-to-linalg changes the result of 'tosa.reduce_max': its value at [1, 0] was -inf, and is now -3.4028235e38
          %maxima = tosa.reduce_max %scores {axis = 1 : i32} : (tensor<2x3xf32>) -> tensor<2x1xf32>
                    ^^^^^^^^^^^^^^^
        note: in the end, result 0 at [1, 0] was -inf, and is now -3.4028235e38
        check: stage 3, cse: different result since stage 2
    "#]].assert_eq(&wrong.stderr);
    Ok(())
}

#[test]
fn an_op_that_is_folded_away_is_paired_with_what_replaced_it() -> Outcome {
    let wrong = run(&["--canonicalize", "--as-mlir-22", "--check", "--input=0=5,-128,127,0"], NEGATION)?;
    let message = "<stdin>:5:12: error: canonicalize changes the result of 'tosa.negate': its value at [1] was -127, and is now -128";
    assert!(wrong.stderr.contains(message), "{wrong:?}");
    Ok(())
}

#[test]
fn what_main_prints_is_a_result() -> Outcome {
    let main = "func.func @main() {
      %x = arith.constant dense<-128> : tensor<4xi8>
      %y = call @invert_twice(%x) : (tensor<4xi8>) -> tensor<4xi8>
      %first = arith.constant 0 : index
      %z = tensor.extract %y[%first] : tensor<4xi8>
      vector.print %z : i8
      return
    }";
    let wrong = run(&["--canonicalize", "--as-mlir-22", "--check"], [NEGATION, main].concat())?;
    assert!(wrong.code == Some(1) && wrong.stderr.contains("printed -127, and now prints -128"), "{wrong:?}");
    Ok(())
}

#[test]
fn undefined_behaviour_is_reported_at_its_op() -> Outcome {
    let source = "func.func @f(%x: tensor<2xi32>, %y: tensor<2xi32>) -> tensor<2xi32> {
      %0 = tosa.intdiv %x, %y : (tensor<2xi32>, tensor<2xi32>) -> tensor<2xi32>
      return %0 : tensor<2xi32>
    }";
    assert_eq!(run(&["--tosa-to-linalg", "--check"], source)?.code, Some(0), "seeded divisors are not zero");
    let undefined = run(&["--tosa-to-linalg", "--check", "--input=1=1,0"], source)?;
    assert_eq!(undefined.code, Some(1));
    for wanted in ["input: cannot run\n<stdin>:2:12: error: 'tosa.intdiv'", "tosa-to-linalg: not checked"] {
        assert!(undefined.stderr.contains(wanted), "{undefined:?}");
    }
    Ok(())
}

#[test]
fn elided_weights_survive_merging_and_keep_rescale_defined() -> Outcome {
    let source = r#"func.func @f(%x: tensor<1x4xi32>) -> tensor<1x4xi8> {
      %bias = "tosa.const"() <{values = dense_resource<__elided__> : tensor<4xi32>}> : () -> tensor<4xi32>
      %multiplier = "tosa.const"() <{values = dense_resource<__elided__> : tensor<4xi32>}> : () -> tensor<4xi32>
      %shift = "tosa.const"() <{values = dense_resource<__elided__> : tensor<4xi8>}> : () -> tensor<4xi8>
      %in = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
      %out = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
      %shape = tosa.const_shape {values = dense<[1, 4]> : tensor<2xindex>} : () -> !tosa.shape<2>
      %row = tosa.reshape %bias, %shape : (tensor<4xi32>, !tosa.shape<2>) -> tensor<1x4xi32>
      %sum = tosa.add %x, %row : (tensor<1x4xi32>, tensor<1x4xi32>) -> tensor<1x4xi32>
      %y = tosa.rescale %sum, %multiplier, %shift, %in, %out {input_unsigned = false, output_unsigned = false,
        per_channel = true, rounding_mode = SINGLE_ROUND, scale32 = true}
        : (tensor<1x4xi32>, tensor<4xi32>, tensor<4xi8>, tensor<1xi32>, tensor<1xi8>) -> tensor<1x4xi8>
      return %y : tensor<1x4xi8>
    }"#;
    let checked = run(&["--cse", "--tosa-to-linalg", "--tosa-to-arith", "--canonicalize", "--check"], source)?;
    assert_eq!((checked.code, checked.stderr.matches("same result").count()), (Some(0), 4), "{checked:?}");
    assert!(checked.stderr.contains("seeded values stand in for 3 elided constants"));
    Ok(())
}

#[test]
fn a_line_of_a_checked_stage_shows_its_tensor() -> Outcome {
    let part = "func.func @f(%x: tensor<2x1x2xf32>) -> tensor<2x1x2xf32> {
      %0 = tosa.abs %x : (tensor<2x1x2xf32>) -> tensor<2x1x2xf32>
      return %0 : tensor<2x1x2xf32>
    }";
    let source = [&part.replace("abs", "floor"), "\n// -----\n", part].concat();
    let mut engine = common::finished(&source, "--split-input-file --tosa-to-linalg");
    let mut inputs = Inputs::default();
    inputs.give("0=1,-4,-2,nan").map_err(|reason| reason.message().to_owned())?;
    engine.start_check(&inputs);
    assert!(engine.step_check() && !engine.check_report().ok_or("no check")?.finished);
    while engine.step_check() {}
    assert_eq!(engine.check_report().ok_or("no check")?.verdicts, [Verdict::Reference, Verdict::Same]);

    let text = engine.folded_text(1).ok_or("no text")?;
    let line = text.lines().position(|line| line.contains("math.absf")).ok_or("no line")?;
    let shown = engine.inspect(&Probe { stage: 1, line, tensor: 0, origin: vec![9] }).ok_or("nothing")?;
    assert_eq!((shown.op.as_str(), shown.line), ("linalg.generic", line - 2));
    let plane = shown.plane.ok_or("no plane")?;
    assert_eq!(plane.origin, [1, 0, 0]);
    assert_eq!(plane.numbers, [["2.0", "NaN"]]);
    assert_eq!(plane.heat, [[Some(0.5), None]]);
    Ok(())
}
