//! Input past a limit is refused by name, and input just below it works.

mod common;

use common::finished;
use stepdown_core::Severity;
use stepdown_core::engine::check::Inputs;
use stepdown_core::engine::export::Export;
use stepdown_core::engine::graph::GraphRequest;
use stepdown_core::engine::trace::Target;
use stepdown_core::engine::{Engine, limits, reference};

const T: &str = "tensor<4xf32>";
const BELOW: usize = limits::NESTING - 6;
const TO_BRANCHES: &str =
    "inline, tosa-to-linalg-named, tosa-to-linalg, tosa-to-arith, tosa-to-tensor, canonicalize, cse,
    one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops}, convert-linalg-to-loops,
    convert-scf-to-cf";

/// Runs the binary under caps on memory and CPU time that only a runaway reaches, and gives its output or its errors.
fn capped(flags: &[&str], source: &str) -> Result<String, String> {
    let script = r#"ulimit -v 4000000; ulimit -t 120; exec "$0" "$@""#;
    let words = [&["-c", script, env!("CARGO_BIN_EXE_stepdown-opt")], flags].concat();
    let run = common::run_tool("sh", &words, source).map_err(|error| error.to_string())?;
    assert!(matches!(run.code, Some(0 | 1)) && !run.stderr.contains("internal error"), "{flags:?}: {}", run.stderr);
    if run.code == Some(0) { Ok(run.stdout) } else { Err(run.stderr) }
}

#[track_caller]
fn assert_refused(flags: &[&str], source: &str, limit: &str) {
    let errors = capped(flags, source).err().unwrap_or_default();
    assert!(errors.contains(limit), "no '{limit}' for {source:.200}: {errors:.400}");
}

fn with_stack(bytes: usize, work: impl FnOnce() + Send + 'static) {
    assert!(std::thread::Builder::new().stack_size(bytes).spawn(work).is_ok_and(|thread| thread.join().is_ok()));
}

fn first_error(engine: &Engine) -> String {
    let report = engine.report();
    let error = report.diagnostics().find(|diagnostic| diagnostic.severity == Severity::Error);
    error.map(|error| error.message.clone()).unwrap_or_default()
}

/// Runs the passes, and asks what the page would about the first and the last stage.
fn through_the_views(source: &str, pipeline: &str) -> Engine {
    let engine = finished(source, pipeline);
    assert_eq!(first_error(&engine), "", "{source:.200}");
    let last = engine.report().stages.len() - 1;
    for stage in [0, last] {
        assert!(engine.trace(&Target::First(stage)).is_some());
        assert!(engine.graph(&GraphRequest { stage, ..GraphRequest::default() }).is_some());
    }
    assert!(engine.diff(0, last).is_some() && engine.export(&Export::Command).is_ok());
    engine
}

fn lines(count: usize, line: impl Fn(usize, usize) -> String) -> String {
    (0..count).map(|n| line(n, n + 1) + "\n").collect()
}

fn nest(open: &str, core: &str, close: &str, depth: usize) -> String {
    format!("{}{core}{}", open.repeat(depth), close.repeat(depth))
}

/// A function from `%v0` to `%r0`.
fn function(ty: &str, body: &str) -> String {
    format!("func.func @f(%v0: {ty}, %n: index) -> {ty} {{\n{body}\nreturn %r0 : {ty}\n}}\n")
}

fn with_attribute(attribute: &str) -> String {
    function("i32", &format!("%r0 = arith.muli %v0, %v0 {{my.a = {attribute}}} : i32"))
}

fn with_location(location: &str) -> String {
    function("i32", &format!("%r0 = arith.muli %v0, %v0 : i32 loc({location})"))
}

fn applying(expr: &str) -> String {
    function("index", &format!("%r0 = affine.apply affine_map<(i)[j] -> ({expr})>(%v0)[%n]"))
}

fn loops(depth: usize) -> String {
    let open = |n, next| format!("%r{n} = scf.for %i{n} = %n to %n step %n iter_args(%v{next} = %v{n}) -> {T} {{");
    let close = lines(depth, |n, _| format!("scf.yield %r{} : {T} }}", depth - n));
    function(T, &format!("{}%r{depth} = tosa.abs %v{depth} : ({T}) -> {T}\n{close}", lines(depth, open)))
}

const NESTINGS: &[fn(usize) -> String] = &[
    |depth| with_attribute(&nest("tuple<", "i1", ">", depth)),
    |depth| with_attribute(&nest("() -> (", "i1", ")", depth)),
    |depth| with_attribute(&nest("tensor<1xf32, ", "i1", ">", depth / 2)),
    |depth| with_attribute(&nest("[", "1", "]", depth)),
    |depth| with_attribute(&nest("{a = ", "1", "}", depth)),
    |depth| {
        with_attribute(&format!("dense<{}> : tensor<{}2xi8>", nest("[", "1, 2", "]", depth), "1x".repeat(depth - 1)))
    },
    |depth| with_location(&nest("\"a\"(", "unknown", ")", depth)),
    |depth| with_location(&nest("callsite(\"a\" at ", "\"b\"", ")", depth)),
    |depth| applying(&nest("(", "i + 1", ")", depth)),
    |depth| applying(&nest("", "i", " + j + i", depth / 2)),
    |depth| applying(&nest("", "i", " floordiv 2", depth)),
    |depth| nest("module {", &with_attribute("1"), "}", depth),
    loops,
    |depth| {
        let aliases = lines(depth, |n, next| format!("!a{next} = tuple<!a{n}>"));
        format!("!a0 = i1\n{aliases}{}", with_attribute(&format!("!a{depth}")))
    },
    |depth| {
        let aliases = lines(depth, |n, next| format!("#a{next} = loc(\"a\"(#a{n}))"));
        format!("#a0 = loc(\"a\")\n{aliases}{}", with_location(&format!("#a{depth}")))
    },
];

#[test]
fn nesting_past_the_limit_is_refused() {
    for nested in NESTINGS {
        for depth in [limits::NESTING + 2, 10_000] {
            assert_refused(&[], &nested(depth), "limit of 256 levels");
        }
    }
    assert_refused(
        &[],
        &with_attribute(&format!("tensor<{}f32>", "1x".repeat(limits::RANK + 1))),
        "limit of 1024 axes",
    );
}

#[test]
fn nesting_below_the_limit_reads_back_and_goes_through_the_passes_and_views() {
    // The binary's main thread has such a stack; that of a test is smaller, and unoptimised frames are large.
    with_stack(8 << 20, || {
        for source in NESTINGS.iter().map(|nested| nested(BELOW)) {
            let printed = capped(&["--mlir-print-debuginfo"], &source).unwrap();
            assert_eq!(capped(&[], &printed), capped(&[], &source));
            through_the_views(&source, TO_BRANCHES);
        }
    });
}

#[test]
fn passes_do_not_nest_past_the_limit() {
    let ty = format!("tensor<{}f32>", "1x".repeat(limits::NESTING));
    let high_rank = function(&ty, &format!("%r0 = tosa.abs %v0 : ({ty}) -> {ty}"));
    assert_refused(
        &["--tosa-to-linalg", "--one-shot-bufferize", "--convert-linalg-to-loops"],
        &high_rank,
        "limit of 256",
    );

    let calling = |n, next| {
        let body = nest("scf.if %b {", &format!("func.call @g{next}(%b) : (i1) -> ()"), "}", 100);
        format!("func.func @g{n}(%b: i1) {{ {body} return }}")
    };
    assert_refused(&["--inline=default-pipeline="], &(lines(3, calling) + "func.func private @g3(i1)"), "limit of 256");
}

#[test]
fn passes_do_not_grow_affine_expressions_without_bound() {
    let step = |n, next| {
        format!(
            "%v{next} = linalg.generic {{indexing_maps = [affine_map<(i) -> (i floordiv 2 + i mod 3)>, affine_map<(i) -> (i)>],
            iterator_types = [\"parallel\"]}} ins(%v{n} : {T}) outs(%v0 : {T}) {{
            ^bb0(%in: f32, %out: f32): %e = math.exp %in : f32 linalg.yield %e : f32 }} -> {T}"
        )
    };
    let doubling = function(T, &lines(60, step).replace("%v60", "%r0"));
    let fused = capped(&["--linalg-fuse-elementwise-ops"], &doubling).unwrap();
    assert!((2..30).contains(&fused.matches("linalg.generic").count()));

    let mut sums: Vec<_> = (2..1026).map(|divisor| format!("i floordiv {divisor}")).collect();
    while sums.len() > 1 {
        sums = sums.chunks(2).map(|pair| format!("({})", pair.join(" + "))).collect();
    }
    let flattened = capped(&["--canonicalize"], &applying(&sums[0])).unwrap();
    assert_eq!(flattened.matches("floordiv").count(), 1024);
}

#[test]
fn aliases_cannot_expand_without_bound() {
    let doubling = |times, first: &str, twice: &str| {
        let sigil = &twice[twice.find(['#', '!']).unwrap()..][..1];
        let aliases = lines(times, |n, next| format!("{sigil}a{next} = {}", twice.replace('N', &n.to_string())));
        format!("{sigil}a0 = {first}\n{aliases}")
    };
    let locations = |times| doubling(times, "loc(\"a\")", "loc(callsite(#aN at #aN))");
    let used_above = lines(1_000, |n, _| format!("func.func private @f{n}() loc(#a20)")) + &locations(20);
    for source in [doubling(60, "1", "[#aN, #aN]"), doubling(60, "i1", "tuple<!aN, !aN>"), locations(60), used_above] {
        assert_refused(&["--mlir-print-debuginfo"], &source, "limit of 512 MiB");
    }

    let large = doubling(16, "i1", "tuple<!aN, !aN>");
    assert_eq!(capped(&[], &(large.clone() + &with_attribute("!a16"))).unwrap().matches("i1").count(), 1 << 16);
    let error = first_error(&finished(&(large + "!b = complex<!a16>"), ""));
    assert!(error.contains("…") && error.len() < 2 * limits::MESSAGE_BYTES);
}

#[test]
fn the_limit_on_memory_covers_every_tensor_and_that_on_printing_the_results() {
    let ty = "tensor<10000x10000xf32>";
    let zeros = |name: &str| format!("%{name} = arith.constant dense<0.0> : {ty}\n");
    let source = format!(
        "func.func @main() -> ({ty}, {ty}, {ty}) {{\n{}return %a, %b, %c : {ty}, {ty}, {ty}\n}}",
        ["a", "b", "c"].map(zeros).concat()
    );
    assert_refused(&["--run"], &source, "limit of 1073741824 bytes");

    // A high rank makes each element long to print.
    let ty = format!("tensor<40000x{}i8>", "1x".repeat(1000));
    let source = format!("func.func @main() -> {ty} {{\n%a = arith.constant dense<0> : {ty}\nreturn %a : {ty}\n}}");
    assert_refused(&["--run"], &source, "limit of 67108864 printed bytes");
}

#[test]
fn a_splat_of_a_trillion_elements_stays_one_element() {
    let (huge, row) = ("tensor<1048576x1048576xi32>", "tensor<1x1048576xi32>");
    let part = |(op, result): (&str, &str)| {
        format!(
            "func.func @f() -> {result} {{
              %a = \"tosa.const\"() <{{values = dense<2> : {huge}}}> : () -> {huge}
              %r = {op} : ({}) -> {result}
              return %r : {result}
            }}",
            vec![huge; op.matches("%a").count()].join(", ")
        )
    };
    let parts = [
        ("tosa.add %a, %a", huge),
        ("tosa.cast %a", "tensor<1048576x1048576xf32>"),
        ("tosa.transpose %a {perms = array<i32: 1, 0>}", huge),
        ("tosa.reverse %a {axis = 0 : i32}", huge),
        ("tosa.reduce_sum %a {axis = 0 : i32}", row),
        ("tosa.concat %a, %a {axis = 0 : i32}", "tensor<2097152x1048576xi32>"),
    ];
    for source in parts.map(part) {
        for (pass, _) in reference::ops_by_pass() {
            let (Ok(text) | Err(text)) = capped(&[&format!("--{pass}")], &source);
            assert!(text.len() < 10_000, "{pass}");
        }
        assert_refused(&["--run"], &source, "limit of 134217728 elements");
        assert_refused(&["--check", "--cse"], &source, "limit of 134217728 elements");
        let mut engine = through_the_views(&source, TO_BRANCHES);
        assert!(engine.export(&Export::LitTest).is_ok_and(|test| test.len() < 10_000));
        engine.start_check(&Inputs::default());
        while engine.step_check() {}
    }
}

/// A debug build is too slow for 100,000 ops, so the stack is as much smaller: a frame for each op would overflow it.
#[test]
fn a_long_chain_needs_no_more_stack_than_a_short_one() {
    const LENGTH: usize = 2_000;
    let chain = |ty: &str, op: &str| {
        let ops = lines(LENGTH, |n, next| op.replace("%a", &format!("%v{n}")).replace("%r", &format!("%v{next}")));
        function(ty, &ops.replace(&format!("%v{LENGTH}"), "%r0"))
    };
    let chains = [
        chain(T, &format!("%r = tosa.exp %a : ({T}) -> {T}")),
        chain("tensor<?xindex>", "%r = tensor.insert %n into %a[%n] : tensor<?xindex>"),
        chain("i32", "%r = arith.muli %a, %a : i32"),
    ];
    with_stack(128 << 10, move || {
        for source in &chains {
            through_the_views(source, TO_BRANCHES);
        }
        for (pass, _) in reference::ops_by_pass() {
            assert!(!first_error(&finished(&chains[0], pass)).contains("internal error"));
        }
    });
}

/// Moving the rest of the block at each of them would take several times the cap.
#[test]
fn thousands_of_ops_may_each_split_one_block() {
    const COUNT: usize = 10_000;
    let ops = lines(COUNT, |_, _| "cf.assert %ok, \"no\"  memref.alloca_scope {}".into());
    let lowered = capped(&["--convert-to-llvm"], &format!("func.func @f(%ok: i1) {{ {ops} return }}"));
    assert_eq!(lowered.map(|text| text.matches("llvm.cond_br").count()), Ok(COUNT));
}

#[test]
fn a_session_has_only_so_many_passes_and_stages() {
    let passes = |count| "cse,".repeat(count);
    through_the_views(&with_attribute("1"), &passes(limits::PASSES));
    assert!(first_error(&finished("", &passes(limits::PASSES + 1))).contains("limit of 1000 passes"));
    assert_refused(&vec!["--cse"; limits::PASSES + 1], "", "limit of 1000 passes");

    let split = format!("--split-input-file {}", "--cse ".repeat(limits::PASSES));
    assert!(first_error(&finished(&"// -----\n".repeat(1_000), &split)).contains("limit of 250000 stages"));
}

#[test]
fn the_stages_of_a_session_hold_only_so_many_ops() {
    // The first pass erases them, but their rows stay in the tables of every later stage.
    let unused = lines(limits::KEPT_OPS / 900, |n, _| format!("%{n} = arith.constant 0 : i1"));
    let changing = "tosa-attach-target{level=none}, tosa-attach-target,".repeat(499);
    let engine = finished(&format!("func.func @f() {{ {unused} return }}"), &format!("cse, {changing}"));
    assert!(first_error(&engine).contains("limit of 10000000 ops"));
    assert!(engine.folded_text(800).is_some());
}

#[test]
fn a_source_has_only_so_many_bytes() {
    assert_refused(&[], &" ".repeat(limits::SOURCE_BYTES + 1), "limit of 256 MiB");
}

#[test]
fn unrolling_is_refused_before_it_makes_too_many_ops() {
    let unroll = |options| format!("--pass-pipeline=builtin.module(func.func(affine-loop-unroll{{{options}}}))");
    let source = "func.func @f(%m: memref<?xf32>, %x: f32) {
        affine.for %i = 0 to 4000000000000 { affine.store %x, %m[%i] : memref<?xf32> }
        return
      }";
    for options in ["unroll-factor=-1", "unroll-factor=2000000000000"] {
        assert_refused(&[&unroll(options)], source, "limit of 5000000 ops");
    }
    let unrolled = capped(&[&unroll("unroll-factor=1000")], source);
    assert_eq!(unrolled.map(|text| text.matches("affine.store").count()), Ok(1000));
}
