//! Check across bufferization, and the buffers behind a checked stage's lines.

mod common;

use common::{Outcome, run};
use stepdown_core::engine::check::{Inputs, Probe};

const TO_BRANCHES: [&str; 3] =
    ["--one-shot-bufferize=bufferize-function-boundaries", "--convert-linalg-to-loops", "--convert-scf-to-cf"];

/// A `linalg.generic` that adds `input` to `init`.
fn add(input: &str, init: &str) -> String {
    format!(
        r#"linalg.generic {{indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}}
        ins({input} : tensor<2xi32>) outs({init} : tensor<2xi32>) {{
        ^bb0(%in: i32, %out: i32):
          %added = arith.addi %in, %out : i32
          linalg.yield %added : i32
        }} -> tensor<2xi32>"#
    )
}

fn assert_every_stage_agrees(source: &str) -> std::io::Result<String> {
    let checked = run(&[&TO_BRANCHES[..], &["--check"]].concat(), source)?;
    assert_eq!((checked.code, checked.stderr.matches("same result").count()), (Some(0), 3), "{checked:?}");
    Ok(checked.stdout)
}

#[test]
fn a_stage_that_overwrites_its_argument_leaves_the_next_its_own() -> Outcome {
    let sum = add("%x", "%y");
    let lowered = assert_every_stage_agrees(&format!(
        "func.func @f(%x: tensor<2xi32>, %y: tensor<2xi32>) -> tensor<2xi32> {{
          %sum = {sum}
          return %sum : tensor<2xi32>
        }}"
    ))?;
    assert!(lowered.contains("strided<[?], offset: ?>") && !lowered.contains("memref.alloc"), "{lowered}");
    Ok(())
}

#[test]
fn globals_have_the_values_of_their_constants() -> Outcome {
    let (first, second) = (add("%elided", "%plain"), add("%stored", "%first"));
    let lowered = assert_every_stage_agrees(&format!(
        r#"func.func @f() -> tensor<2xi32> {{
          %plain = arith.constant dense<[1, 2]> : tensor<2xi32>
          %elided = arith.constant dense_resource<__elided__> : tensor<2xi32>
          %stored = arith.constant dense_resource<weights> : tensor<2xi32>
          %first = {first}
          %second = {second}
          return %second : tensor<2xi32>
        }}
        {{-# dialect_resources: {{builtin: {{weights: "0x040000000500000006000000"}}}} #-}}"#
    ))?;
    assert_eq!(lowered.matches("memref.global").count(), 3);
    Ok(())
}

#[test]
fn a_printed_slice_may_become_a_view() -> Outcome {
    let lowered = assert_every_stage_agrees(
        "func.func private @printMemrefI32(tensor<*xi32>)
        func.func @main(%x: tensor<4x4xi32>) {
          %slice = tensor.extract_slice %x[1, 1] [2, 2] [1, 1] : tensor<4x4xi32> to tensor<2x2xi32>
          %unranked = tensor.cast %slice : tensor<2x2xi32> to tensor<*xi32>
          call @printMemrefI32(%unranked) : (tensor<*xi32>) -> ()
          return
        }",
    )?;
    assert!(lowered.contains("memref.subview") && !lowered.contains("memref.copy"), "{lowered}");
    Ok(())
}

/// `restrict` promises that no other tensor shares the buffer. Here one does, so the first sum spoils the second.
#[test]
fn the_first_op_that_differs_is_found_in_its_buffer() -> Outcome {
    let (first, second) = (add("%x", "%a"), add("%b", "%first"));
    let source = format!(
        "func.func @f(%x: tensor<2xi32>, %shared: memref<2xi32>) -> tensor<2xi32> {{
          %a = bufferization.to_tensor %shared restrict writable : memref<2xi32> to tensor<2xi32>
          %b = bufferization.to_tensor %shared restrict writable : memref<2xi32> to tensor<2xi32>
          %first = {first}
          %second = {second}
          return %second : tensor<2xi32>
        }}"
    );
    let wrong = run(&[TO_BRANCHES[0], "--check", "--input=0=0,1", "--input=1=10"], source)?;
    let message = "<stdin>:10:21: error: one-shot-bufferize changes the result of 'linalg.generic': its value at [1] was 21, and is now 22";
    assert!(wrong.stderr.contains(message), "{wrong:?}");
    Ok(())
}

#[test]
fn a_line_shows_the_buffer_that_it_writes_or_makes() -> Outcome {
    let (first, second) = (add("%x", "%tens"), add("%x", "%first"));
    let source = format!(
        "func.func @f(%x: tensor<2xi32>) -> tensor<2xi32> {{
          %tens = arith.constant dense<10> : tensor<2xi32>
          %first = {first}
          %second = {second}
          return %second : tensor<2xi32>
        }}"
    );
    let mut engine = common::finished(&source, &TO_BRANCHES.join(" "));
    let mut inputs = Inputs::default();
    inputs.give("0=1,2").map_err(|reason| reason.message().to_owned())?;
    engine.start_check(&inputs);
    while engine.step_check() {}

    for (stage, words, op, numbers) in [
        (1, "func.func", "func.func", ["1", "2"]),
        (1, "memref.copy", "memref.copy", ["10", "10"]),
        (1, "linalg.generic", "linalg.generic", ["11", "12"]),
        (1, "memref.alloc", "memref.alloc", ["12", "14"]),
        (2, "arith.addi", "scf.for", ["11", "12"]),
        (3, "memref.alloc", "memref.alloc", ["12", "14"]),
        (3, "return", "func.return", ["12", "14"]),
    ] {
        let text = engine.folded_text(stage).ok_or("no text")?;
        let line = text.lines().position(|line| line.contains(words)).ok_or(words)?;
        let shown = engine.inspect(&Probe { stage, line, ..Probe::default() }).ok_or(words)?;
        assert_eq!(shown.op, op);
        assert_eq!(shown.plane.ok_or(words)?.numbers, [numbers], "{words} in stage {stage}");
    }
    Ok(())
}
