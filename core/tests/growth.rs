//! Large inputs of the shapes on which work is remembered or skipped. These hold the results, and `bench/growth.ts` the times.

mod common;

use common::{Outcome, run};

const T: &str = "tensor<4x8xf32>";
const U: &str = "tensor<8x4xf32>";
const TO_LINALG: &str = "--pass-pipeline=builtin.module(func.func(tosa-to-linalg))";

fn lines(count: usize, line: impl Fn(usize, usize) -> String) -> String {
    (0..count).map(|n| line(n, n + 1) + "\n").collect()
}

fn listed(count: usize, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect::<Vec<_>>().join(", ")
}

/// What is left of a module, and after how many trials.
fn reduced(flags: &[&str], module: &str) -> Result<(String, usize), Box<dyn std::error::Error>> {
    let outcome = run(&[flags, &["--reduce"]].concat(), module)?;
    let trials = outcome.stderr.rsplit(' ').nth(1).ok_or("no summary")?.parse()?;
    Ok((outcome.stdout, trials))
}

fn failing_function(name: &str, calls: &str) -> String {
    format!(
        "func.func @{name}(%x0: {T}) -> {T} {{\n{calls}
           %bad = tosa.reduce_sum %x0 {{axis = 0 : i32}} : ({T}) -> tensor<*xf32>
           return %x0 : {T}\n}}\n"
    )
}

#[test]
fn reduce_does_not_try_called_functions_one_by_one() -> Outcome {
    const COUNT: usize = 300;
    let function = |n, body: String| {
        format!("func.func @f{n}(%x: {T}) -> {T} {{\n%y = {body} : ({T}) -> {T}\nreturn %y : {T}\n}}")
    };
    let leaves = lines(COUNT, |n, _| function(n, "tosa.abs %x".to_owned()));
    let calls = lines(COUNT, |n, next| format!("%x{next} = call @f{n}(%x{n}) : ({T}) -> {T}"));
    let chain = lines(COUNT, |n, next| {
        function(n * 7 % COUNT, format!("call @f{}(%x)", if next == COUNT { COUNT } else { next * 7 % COUNT }))
    });
    for module in [leaves + &failing_function("main", &calls), chain + &failing_function(&format!("f{COUNT}"), "")] {
        let (small, trials) = reduced(&[TO_LINALG], &module)?;
        assert!(small.contains("tosa.reduce_sum") && small.lines().count() == 7, "{small}");
        assert!(trials < COUNT / 3, "{trials} trials");
    }
    Ok(())
}

#[test]
fn reduce_keeps_only_the_declaration_of_a_function_that_the_failure_names() -> Outcome {
    let module = "func.func @callee(%x: i32) -> i32 { return %x : i32 }
                  func.func @main(%x: f32) { %y = call @callee(%x) : (f32) -> i32 \n return }";
    let (small, _) = reduced(&[], module)?;
    assert_eq!((small.matches("\"func.func\"").count(), small.matches("\"func.return\"").count()), (2, 1), "{small}");
    assert!(run(&["--from-report", "-"], &small)?.stderr.contains("'func.call'"));
    Ok(())
}

#[test]
fn each_slice_of_a_long_concatenation_finds_its_input() -> Outcome {
    const COUNT: usize = 100;
    let ty = |n: usize| format!("tensor<{}xf32>", n + 1);
    let (types, whole) = (listed(COUNT, ty), ty(COUNT * (COUNT + 1) / 2 - 1));
    let shape = |size| format!("tosa.const_shape {{values = dense<{size}> : tensor<1xindex>}} : () -> !tosa.shape<1>");
    let slices = lines(COUNT, |n, length| {
        format!(
            "%start{n} = {}\n%size{n} = {}
             %y{n} = tosa.slice %all, %start{n}, %size{n} : ({whole}, !tosa.shape<1>, !tosa.shape<1>) -> {}",
            shape(n * length / 2),
            shape(length),
            ty(n)
        )
    });
    let (inputs, results) = (listed(COUNT, |n| format!("%arg{n}")), listed(COUNT, |n| format!("%y{n}")));
    let module = format!(
        "func.func @f({}) -> ({types}) {{
           %all = tosa.concat {inputs} {{axis = 0 : i32}} : ({types}) -> {whole}
           {slices} return {results} : {types}\n}}",
        listed(COUNT, |n| format!("%arg{n}: {}", ty(n)))
    );
    let simplified = run(&["--canonicalize"], module)?;
    assert!(simplified.stdout.contains(&format!("{{\n    return {inputs} :")), "{simplified:?}");
    Ok(())
}

#[test]
fn transposes_off_one_chain_all_go_unless_the_chain_is_needed() -> Outcome {
    const COUNT: usize = 100;
    let swap = "{perms = array<i32: 1, 0>}";
    let chain = lines(COUNT, |n, next| {
        format!("%b{next} = tosa.tanh %b{n} : ({U}) -> {U}\n%y{n} = tosa.transpose %b{next} {swap} : ({U}) -> {T}")
    });
    let (results, types) = (listed(COUNT, |n| format!("%y{n}")), listed(COUNT, |_| T.to_owned()));
    for (also_returned, left) in [("%other", 0), ("%b1", COUNT + 1), ("%b100", COUNT + 1)] {
        let module = format!(
            "func.func @f(%x: {T}, %other: {U}) -> ({types}, {U}) {{
               %b0 = tosa.transpose %x {swap} : ({T}) -> {U}
               {chain} return {results}, {also_returned} : {types}, {U}\n}}"
        );
        let text = run(&["--tosa-reduce-transposes"], module)?.stdout;
        assert_eq!((text.matches("tosa.transpose").count(), text.matches("tosa.tanh").count()), (left, COUNT));
    }
    Ok(())
}

#[test]
fn deep_conditionals_that_only_choose_a_tensor_need_no_copy() -> Outcome {
    const DEPTH: usize = 60;
    let opened = lines(DEPTH, |n, _| format!("%r{n} = scf.if %c -> {T} {{ scf.yield %x : {T} }} else {{"));
    let closed = lines(DEPTH, |_, next| format!("scf.yield %r{} : {T} }}", DEPTH + 1 - next));
    let module =
        format!("func.func @f(%c: i1, %x: {T}, %r{DEPTH}: {T}) -> {T} {{ {opened} {closed} return %r0 : {T} }}");
    let text = run(&["--one-shot-bufferize=bufferize-function-boundaries"], module)?.stdout;
    assert!(text.matches("scf.if").count() == DEPTH && !text.contains("tensor") && !text.contains("memref.alloc"));
    Ok(())
}

#[test]
fn each_message_about_one_long_line_quotes_only_its_own_place() -> Outcome {
    let function = |n| {
        format!(
            "func.func @f{n}(%x: i32) attributes {{note = \"é→\"}} {{ %y = arith.addi %x, %lost{n} : i32 return }} "
        )
    };
    let module: String = (0..40).map(function).collect();
    let errors = run(&[], &module)?.stderr;
    let told: Vec<_> = errors.lines().collect();
    assert!(told.iter().all(|line| line.chars().count() < 250));
    for n in 0..40 {
        let name = format!("%lost{n} ");
        let column = module[..module.find(&name).ok_or("no name")?].chars().count() + 1;
        let at = told.iter().position(|line| line.contains(&format!(":1:{column}: error"))).ok_or(errors.clone())?;
        let marked: String = told[at + 1].chars().skip(told[at + 2].find('^').ok_or("no mark")?).collect();
        assert!(marked.starts_with(&name), "{marked}");
    }
    Ok(())
}
