//! What a run is given, and what it does with memory.

mod common;

use common::{Outcome, run};
use stepdown_core::engine::check::{Inputs, Probe};

fn identity(ty: &str) -> String {
    format!("func.func @f(%x: {ty}) -> {ty} {{ return %x : {ty} }}")
}

/// Writes a `.npy` file of two elements, and gives the flag that makes it the first argument.
fn given_file(name: &str, elements: &str, data: &[u8]) -> std::io::Result<String> {
    let header = format!("{{'descr': '{elements}', 'fortran_order': False, 'shape': (2,), }}\n");
    let path = format!("{}/running-{name}.npy", env!("CARGO_TARGET_TMPDIR"));
    std::fs::write(&path, [b"\x93NUMPY\x01\0", &[header.len() as u8, 0][..], header.as_bytes(), data].concat())?;
    Ok(format!("--input=0={path}"))
}

#[test]
fn a_file_of_narrow_floats_keeps_its_values_in_another_type() -> Outcome {
    let bf16 = given_file("bf16", "<V2", &[0x80, 0x3F, 0x20, 0xC0])?;
    let e5m2 = given_file("e5m2", "<f1", &[0x3C, 0xC1])?;
    let e4m3 = given_file("e4m3", "<V1", &[0x38, 0xC2])?;
    let cases = [(&bf16, "bf16"), (&bf16, "f16"), (&bf16, "f32"), (&e5m2, "f8E5M2"), (&e5m2, "f8E4M3FN")];
    for (flag, element) in cases.into_iter().chain([(&e4m3, "f8E4M3FN")]) {
        let ty = format!("tensor<2x{element}>");
        let ran = run(&["--run", flag], identity(&ty))?;
        assert_eq!(ran.stdout, format!("dense<[1.000000e+00, -2.500000e+00]> : {ty}\n"), "{ran:?}");
    }
    assert!(run(&["--run", &e4m3], identity("tensor<2xf16>"))?.stderr.contains("a float of 8 bits, and not f16"));
    Ok(())
}

#[test]
fn a_given_argument_counts_towards_the_limit_in_bytes() -> Outcome {
    let source = "func.func @f(%small: tensor<2xi8>, %large: tensor<134217728xi64>) { return }";
    let refused = run(&["--run", "--input=1=1"], source)?;
    let message = "argument 1 of @f is tensor<134217728xi64>, but the tensors in memory would pass the limit";
    assert!(refused.code == Some(1) && refused.stderr.contains(message), "{refused:?}");
    Ok(())
}

#[test]
fn a_result_too_long_to_print_is_refused_with_a_way_out() -> Outcome {
    let source = "func.func @f(%x: i8) -> tensor<30000000xi8> {
      %r = tensor.splat %x : tensor<30000000xi8>
      return %r : tensor<30000000xi8>
    }";
    let refused = run(&["--run"], source)?;
    assert!(refused.code == Some(1) && refused.stdout.is_empty() && refused.stderr.contains("--save="), "{refused:?}");
    Ok(())
}

#[test]
fn seeded_indices_do_not_collide_in_a_scatter_of_dynamic_sizes() -> Outcome {
    let source =
        "func.func @f(%x: tensor<3x?x1xi8>, %at: tensor<3x?xi32>, %new: tensor<3x?x1xi8>) -> tensor<3x?x1xi8> {
      %r = tosa.scatter %x, %at, %new : (tensor<3x?x1xi8>, tensor<3x?xi32>, tensor<3x?x1xi8>) -> tensor<3x?x1xi8>
      return %r : tensor<3x?x1xi8>
    }";
    for flag in ["--inputs=random", "--inputs=edge", "--dynamic-size=5", "--dynamic-size=7,4"] {
        let ran = run(&["--run", flag], source)?;
        assert_eq!(ran.code, Some(0), "{ran:?}");
    }
    Ok(())
}

#[test]
fn a_global_cannot_be_freed() -> Outcome {
    let source = r#"memref.global "private" constant @weights : memref<2xi32> = dense<1>
    func.func @main() {
      %weights = memref.get_global @weights : memref<2xi32>
      %view = memref.cast %weights : memref<2xi32> to memref<?xi32>
      memref.dealloc %view : memref<?xi32>
      return
    }"#;
    let refused = run(&["--run"], source)?;
    let message = ":5:7: error: 'memref.dealloc' cannot run: its buffer is a global";
    assert!(refused.code == Some(1) && refused.stderr.contains(message), "{refused:?}");
    Ok(())
}

#[test]
fn a_freed_buffer_is_refused_at_the_return_that_gives_it() -> Outcome {
    let source = "func.func @main(%x: memref<2xi32>) -> memref<2xi32> {
      memref.dealloc %x : memref<2xi32>
      return %x : memref<2xi32>
    }";
    let refused = run(&["--run"], source)?;
    assert!(refused.stderr.contains(":3:7: error: 'func.return' cannot run: its buffer has been"), "{refused:?}");
    Ok(())
}

#[test]
fn an_allocation_shows_what_was_written_through_its_views() -> Outcome {
    for ending in ["", "memref.dealloc %whole : memref<2x2xi32>", "memref.dealloc %flat : memref<4xi32>"] {
        let source = format!(
            "func.func @main(%x: memref<2xi32>) {{
              %seven = arith.constant 7 : i32
              %whole = memref.alloc() : memref<2x2xi32>
              %flat = memref.collapse_shape %whole [[0, 1]] : memref<2x2xi32> into memref<4xi32>
              linalg.fill ins(%seven : i32) outs(%flat : memref<4xi32>)
              %odd = memref.subview %flat[1] [2] [2] : memref<4xi32> to memref<2xi32, strided<[2], offset: 1>>
              memref.copy %x, %odd : memref<2xi32> to memref<2xi32, strided<[2], offset: 1>>
              {ending}
              return
            }}"
        );
        let (mut engine, mut inputs) = (common::finished(&source, "--convert-linalg-to-loops"), Inputs::default());
        inputs.give("0=1,2").map_err(|reason| reason.message().to_owned())?;
        engine.start_check(&inputs);
        while engine.step_check() {}
        for stage in [0, 1] {
            let text = engine.folded_text(stage).ok_or("no text")?;
            let line = text.lines().position(|line| line.contains("memref.alloc")).ok_or("no allocation")?;
            let shown = engine.inspect(&Probe { stage, line, ..Probe::default() }).ok_or("nothing is shown")?;
            assert_eq!(shown.plane.ok_or("no plane")?.numbers, [["7", "1"], ["7", "2"]], "stage {stage}: {ending}");
        }
    }
    Ok(())
}

#[test]
fn a_file_that_would_be_misread_or_passed_over_is_refused() -> Outcome {
    let source = "func.func @f(%x: tensor<2xi8>) -> tensor<2xi8> { return %x : tensor<2xi8> }";
    for (flags, message) in [
        (&["--run", "--save=0=y.npz"][..], "y.npz names an archive"),
        (&["--run", "--input=0=MISSING.NPY"], "cannot read MISSING.NPY"),
        (&["--against=a.mlir", "--against=b.mlir"], "both 'a.mlir' and 'b.mlir'"),
    ] {
        let refused = run(flags, source)?;
        assert!(refused.code == Some(1) && refused.stderr.contains(message), "{refused:?}");
    }
    Ok(())
}

#[test]
fn typed_values_set_a_dynamic_size_for_the_other_arguments() -> Outcome {
    let source = "func.func @f(%x: tensor<?x2xi32>, %y: tensor<?x2xi32>) -> tensor<?x2xi32> {
      %sum = tosa.add %x, %y : (tensor<?x2xi32>, tensor<?x2xi32>) -> tensor<?x2xi32>
      return %sum : tensor<?x2xi32>
    }";
    for values in ["--input=1=1,2,3,4,5,6", "--input=1=[[1, 2], [3, 4], [5, 6]]"] {
        let ran = run(&["--run", "--input=0=10", values], source)?;
        assert_eq!(ran.stdout, "dense<[[11, 12], [13, 14], [15, 16]]> : tensor<3x2xi32>\n", "{ran:?}");
    }
    Ok(())
}

#[test]
fn loops_round_a_large_sum_in_the_order_that_they_spell_out() -> Outcome {
    // The first loop of the sum takes the smaller steps through memory, and no size is a round one.
    let source = |between: &str| {
        format!(
            "func.func @f(%a: memref<7x47x3xf32>, %b: memref<47x3x35xf32>, %c: memref<7x35xf32>) -> memref<7x35xf32> {{
              affine.for %i = 0 to 7 {{ affine.for %j = 0 to 35 {{ affine.for %l = 0 to 3 {{ affine.for %k = 0 to 47 {{
                %x = affine.load %a[%i, %k, %l] : memref<7x47x3xf32>
                %y = affine.load %b[%k, %l, %j] : memref<47x3x35xf32>
                %sum = affine.load %c[%i, %j] : memref<7x35xf32>
                %product = arith.mulf %x, %y {between} : f32
                %next = arith.addf %sum, %product : f32
                affine.store %next, %c[%i, %j] : memref<7x35xf32>
              }} }} }} }}
              return %c : memref<7x35xf32>
            }}"
        )
    };
    // A product that makes a promise is no part of a matrix product, so its loops run a term at a time.
    let (as_matrices, by_terms) = (run(&["--run"], source(""))?, run(&["--run"], source("fastmath<nnan>"))?);
    assert_eq!(as_matrices.code, Some(0), "{as_matrices:?}");
    assert_eq!(as_matrices, by_terms);
    Ok(())
}

#[test]
fn check_follows_a_layout_through_the_passes_that_rely_on_it() -> Outcome {
    let source = "!spread = memref<2xi32, strided<[3], offset: 5>>
    func.func @f() -> (index, index) {
      %m = memref.alloc() : !spread
      %base, %offset, %size, %stride = memref.extract_strided_metadata %m : !spread -> memref<i32>, index, index, index
      return %offset, %stride : index, index
    }";
    let checked = run(&["--canonicalize", "--check", "--run"], source)?;
    assert_eq!(checked.stdout, "dense<5> : tensor<index>\ndense<3> : tensor<index>\n", "{checked:?}");
    Ok(())
}
