//! The passes that free buffers change no result, and leave no buffer unfreed, freed twice or used once it is freed.

mod common;

use common::{Outcome, run};

const PROGRAMS: &str = include_str!("../../tests/files/ownership-based-buffer-deallocation/blocks.mlir");
const LATER_PASSES: [&str; 2] = ["--convert-bufferization-to-memref", "--optimize-allocation-liveness"];

fn assert_all_is_freed(program: &str, passes: &[&str], stages: usize) -> Outcome {
    // A program with a choice takes it as its first argument, and is run both ways.
    let choices: &[_] = if program.contains("(%c: i1") { &["true", "false"] } else { &["true"] };
    for choice in choices {
        let chosen = format!(" {{\n  %c = arith.constant {choice}\n");
        let program = program.replace("(%c: i1, ", "(").replacen(" {\n", &chosen, usize::from(choices.len() > 1));
        let checked = run(&[passes, &["--check"]].concat(), &program)?;
        assert_eq!((checked.code, checked.stderr.matches("same result").count()), (Some(0), stages), "{checked:?}");
        assert!(!checked.stderr.contains("never freed"), "{checked:?}");
    }
    Ok(())
}

#[test]
fn the_pipeline_frees_each_buffer_once() -> Outcome {
    for pipeline in
        ["--buffer-deallocation-pipeline", "--buffer-deallocation-pipeline=private-function-dynamic-ownership"]
    {
        let passes = [&[pipeline][..], &LATER_PASSES].concat();
        PROGRAMS.split("// -----").try_for_each(|program| assert_all_is_freed(program, &passes, 10))?;
    }
    Ok(())
}

#[test]
fn so_do_deallocations_that_are_lowered_without_being_simplified() -> Outcome {
    let passes = ["--ownership-based-buffer-deallocation", "--convert-bufferization-to-memref"];
    PROGRAMS.split("// -----").try_for_each(|program| assert_all_is_freed(program, &passes, 2))
}

#[test]
fn a_buffer_whose_condition_is_false_is_named_as_a_leak() -> Outcome {
    let program = "func.func @f(%x: i32) -> i32 {
      %false = arith.constant false
      %own = memref.alloc() : memref<i32>
      memref.store %x, %own[] : memref<i32>
      %y = memref.load %own[] : memref<i32>
      bufferization.dealloc (%own : memref<i32>) if (%false)
      return %y : i32
    }";
    let checked = run(&["--cse", "--check"], program)?;
    assert!(checked.stderr.contains("never freed"), "{checked:?}");
    Ok(())
}

#[test]
fn memory_that_is_listed_as_borrowed_and_then_as_owned_is_freed() -> Outcome {
    let program = |first: bool, second: bool| {
        format!(
            "func.func @f() {{
              %first = arith.constant {first}
              %second = arith.constant {second}
              %own = memref.alloc() : memref<i32>
              bufferization.dealloc (%own, %own : memref<i32>, memref<i32>) if (%first, %second)
              return
            }}"
        )
    };
    let lowering = "--bufferization-lower-deallocations";
    for (first, second) in [(false, true), (true, false), (true, true)] {
        assert_all_is_freed(&program(first, second), &[lowering], 1)?;
    }
    assert!(run(&[lowering], program(false, true))?.stderr.contains("differs from MLIR 22"));
    assert!(run(&[lowering, "--as-mlir-22", "--check"], program(false, true))?.stderr.contains("never freed"));
    Ok(())
}
