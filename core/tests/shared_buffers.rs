//! A buffer that the module itself reaches by two names keeps its meaning under the passes on loops, and one that it
//! would free through a bare pointer is refused.

mod common;

use common::{Outcome, run};

/// `T` stands for the type of the buffers.
const DECLARED: &str = "
memref.global \"private\" @g : T = dense<1>
func.func private @same(%x: T) -> T {
  %c = memref.cast %x : T to memref<?x?xi32>
  %y = memref.cast %c : memref<?x?xi32> to T
  return %y : T
}
func.func private @global() -> T {
  %g = memref.get_global @g : T
  return %g : T
}
func.func private @copied(%x: T) -> (T, T) {
  %t = memref.alloc() : T
  memref.copy %x, %t : T to T
  return %t, %t : T, T
}";

/// Each pass, with loops from `%from` to `%to` that it changes rightly only if those two are separate.
const LOOPS: [(&str, &str); 4] = [
    ("affine-parallelize", SKEWED),
    ("affine-loop-tile{tile-size=2}", SKEWED),
    (
        "affine-loop-invariant-code-motion",
        "affine.for %i = 0 to 6 {
           %x = affine.load %from[0, 0] : T
           %y = arith.addi %x, %x : i32
           affine.store %y, %to[0, %i] : T
         }",
    ),
    (
        "affine-loop-fusion",
        "%t = memref.alloc() : memref<6xi32>
         affine.for %i = 0 to 6 {
           %x = affine.load %from[0, 5 - %i] : T
           affine.store %x, %t[%i] : memref<6xi32>
         }
         affine.for %i = 0 to 6 {
           %x = affine.load %t[%i] : memref<6xi32>
           affine.store %x, %to[0, %i] : T
         }",
    ),
];

const SKEWED: &str = "
affine.for %i = 1 to 6 {
  affine.for %j = 0 to 5 {
    %x = affine.load %from[%i - 1, %j + 1] : T
    affine.store %x, %to[%i, %j] : T
  }
}";

/// What `@work(%p, %q)` does before its loops, and what `@main(%a, %b)` does.
type Naming = (&'static str, &'static str);

const AS_PASSED: &str = "%from = memref.cast %p : T to T\n%to = memref.cast %q : T to T";
const APART: &str = "call @work(%a, %b) : (T, T) -> ()";
const THROUGH_GLOBAL: &str = "
%g = memref.get_global @g : T
memref.copy %a, %g : T to T
call @work(%g, %b) : (T, T) -> ()
memref.copy %g, %a : T to T";

const SHARED: [Naming; 9] = [
    (AS_PASSED, "call @work(%a, %a) : (T, T) -> ()"),
    (AS_PASSED, "%v = memref.subview %a[0, 0] [6, 6] [1, 1] : T to T\ncall @work(%a, %v) : (T, T) -> ()"),
    (AS_PASSED, "%r = call @same(%a) : (T) -> T\ncall @work(%r, %a) : (T, T) -> ()"),
    (AS_PASSED, "%n = arith.constant 0 : index\ncall @relay(%a, %a, %b, %n) : (T, T, T, index) -> ()"),
    (AS_PASSED, "%n = arith.constant 1 : index\ncall @relay(%b, %a, %a, %n) : (T, T, T, index) -> ()"),
    (
        AS_PASSED,
        "%r:2 = call @copied(%a) : (T) -> (T, T)\ncall @work(%r#0, %r#1) : (T, T) -> ()\nmemref.copy %r#0, %a : T to T",
    ),
    ("%from = memref.cast %p : T to T\n%to = memref.get_global @g : T", THROUGH_GLOBAL),
    ("%from = call @global() : () -> T\n%to = memref.get_global @g : T", THROUGH_GLOBAL),
    ("%r = call @same(%p) : (T) -> T\n%from = call @same(%r) : (T) -> T\n%to = memref.cast %p : T to T", APART),
];

const SEPARATE: [Naming; 5] = [
    (AS_PASSED, APART),
    (AS_PASSED, "call @work(%a, %b) : (T, T) -> ()\ncall @work(%b, %a) : (T, T) -> ()"),
    (AS_PASSED, "%r:2 = call @copied(%a) : (T) -> (T, T)\ncall @work(%r#0, %a) : (T, T) -> ()"),
    (AS_PASSED, THROUGH_GLOBAL),
    ("%from = memref.cast %p : T to T\n%to = memref.get_global @g : T", APART),
];

/// Passes on its first two buffers, after shifting the three to the left `%n` times.
const RELAY: &str = "
func.func private @relay(%x: T, %y: T, %z: T, %n: index) {
  %one = arith.constant 1 : index
  %is_last = arith.cmpi ult, %n, %one : index
  scf.if %is_last {
    func.call @work(%x, %y) : (T, T) -> ()
  } else {
    %m = arith.subi %n, %one : index
    func.call @relay(%y, %z, %x, %m) : (T, T, T, index) -> ()
  }
  return
}";

fn module((names, calls): Naming, loops: &str) -> String {
    let work = format!("func.func private @work(%p: T, %q: T) {{\n{names}\n{loops}\nreturn\n}}");
    let main = format!("func.func @main(%a: T, %b: T) {{\n{calls}\nreturn\n}}");
    [DECLARED, &work, RELAY, &main].join("\n").replace('T', "memref<6x6xi32>")
}

fn flag(pass: &str) -> String {
    format!("--pass-pipeline=builtin.module(func.func({pass}))")
}

#[test]
fn a_buffer_with_two_names_keeps_its_result() -> Outcome {
    for (naming, (pass, loops)) in SHARED.into_iter().flat_map(|naming| LOOPS.map(|it| (naming, it))) {
        let (text, flag) = (module(naming, loops), flag(pass));
        let ours = run(&[&flag, "--check"], &text)?;
        assert_eq!(ours.code, Some(0), "{pass}\n{text}\n{}", ours.stderr);
        assert!(ours.stderr.contains("remark: "), "{pass}\n{text}");
        let theirs = run(&[&flag, "--check", "--as-mlir-22"], &text)?;
        assert_eq!(theirs.code, Some(1), "{pass}\n{text}\n{}", theirs.stderr);
    }
    Ok(())
}

#[test]
fn separate_buffers_are_transformed_as_in_mlir() -> Outcome {
    for (naming, (pass, loops)) in SEPARATE.into_iter().flat_map(|naming| LOOPS.map(|it| (naming, it))) {
        let (text, flag) = (module(naming, loops), flag(pass));
        let ours = run(&[&flag], &text)?;
        assert_eq!((ours.code, ours.stderr.as_str()), (Some(0), ""), "{pass}\n{text}");
        assert_ne!(ours.stdout, run(&[], &text)?.stdout, "{pass}\n{text}");
    }
    Ok(())
}

const FREEING: &str = "
func.func private @drop(%x: T) {
  memref.dealloc %x : T
  return
}
func.func private @hand_on(%x: T, %y: T, %c: i1) {
  %either = arith.select %c, %x, %y : T
  call @drop(%either) : (T) -> ()
  return
}
func.func @same(%x: T) -> T {
  return %x : T
}
func.func private @fresh(%x: T) -> T {
  %y = memref.alloc() : T
  return %y : T
}
func.func @main() -> T {
  %a = memref.alloc() {alignment = 4096} : T
  %b = memref.alloc() : T
  %c = arith.constant true
";

#[test]
fn an_aligned_buffer_is_not_freed_through_a_bare_pointer() -> Outcome {
    const BARE: &str = "--convert-func-to-llvm=use-bare-ptr-memref-call-conv";
    for (rest, is_refused) in [
        ("call @drop(%a) : (T) -> ()\nreturn %b : T", true),
        ("call @hand_on(%a, %b, %c) : (T, T, i1) -> ()\nreturn %b : T", true),
        ("%r = call @same(%a) : (T) -> T\nmemref.dealloc %r : T\nreturn %b : T", true),
        ("%r = call @same(%a) : (T) -> T\nreturn %r : T", true),
        ("%r = call @same(%a) : (T) -> T\nmemref.dealloc %a : T\nreturn %b : T", false),
        ("%r = call @fresh(%a) : (T) -> T\nmemref.dealloc %a : T\ncall @drop(%b) : (T) -> ()\nreturn %r : T", false),
    ] {
        let text = format!("{FREEING}{rest}\n}}").replace('T', "memref<8xi32>");
        for flags in [&[BARE][..], &["--finalize-memref-to-llvm", BARE]] {
            let ours = run(flags, &text)?;
            let found = (ours.code, ours.stderr.contains("error: this passes a bare pointer that may be freed"));
            assert_eq!(found, (Some(is_refused.into()), is_refused), "{flags:?}\n{text}\n{}", ours.stderr);
        }
        assert_eq!(run(&[BARE, "--as-mlir-22"], &text)?.code, Some(0));
        let advised = run(&["--finalize-memref-to-llvm=use-aligned-alloc", BARE], &text)?;
        assert_eq!(advised.code, Some(0), "{text}\n{}", advised.stderr);
    }
    Ok(())
}
