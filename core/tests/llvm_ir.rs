//! What Stepdown alone makes of TOSA, run by LLVM, gives the values of `--run` on the TOSA.

mod common;
#[path = "../fixtures/program.rs"]
mod program;

use common::{Needs, TO_LLVM, output_of, run};
use fastrand::Rng;
use libtest_mimic::Arguments;

type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

const OURS: &str = env!("CARGO_BIN_EXE_stepdown-opt");
const LIBRARIES: [&str; 2] =
    ["/usr/lib/llvm-22/lib/libmlir_runner_utils.so", "/usr/lib/llvm-22/lib/libmlir_c_runner_utils.so"];
const SEEDS: u64 = 60;

const EXAMPLES: [&str; 7] = [
    include_str!("../../static/examples/dense_layer.mlir"),
    include_str!("../../static/examples/convolution.mlir"),
    include_str!("../../static/examples/softmax.mlir"),
    include_str!("../../static/examples/torch_mlp.mlir"),
    include_str!("../../static/examples/keras_while_f32.mlir"),
    include_str!("../../static/examples/keras_unet_int8.mlir"),
    include_str!("../../static/examples/keras_dscnn_int8.mlir"),
];

fn main() {
    let needs = Needs::of(&["lli-22", "llc-22", LIBRARIES[0], LIBRARIES[1]]);
    let trials = vec![
        needs.trial("generated_programs_give_their_values", generated_programs_give_their_values),
        needs.trial("the_small_examples_give_their_values", the_small_examples_give_their_values),
        needs.trial("llc_compiles_every_kind_of_instruction", llc_compiles_every_kind_of_instruction),
        needs.trial("a_bare_pointer_leads_to_the_elements", a_bare_pointer_leads_to_the_elements),
    ];
    libtest_mimic::run(&Arguments::from_args(), trials).exit()
}

fn generated_programs_give_their_values() -> Outcome {
    let compared = (0..SEEDS).map(|seed| agrees(&program::generate(seed), seed)).collect::<Outcome<Vec<_>>>()?;
    assert!(compared.iter().filter(|&&has_result| has_result).count() > compared.len() * 3 / 4);
    Ok(())
}

fn the_small_examples_give_their_values() -> Outcome {
    for example in EXAMPLES {
        assert!(agrees(example, 0)?);
    }
    Ok(())
}

fn llc_compiles_every_kind_of_instruction() -> Outcome {
    for module in include_str!("../../tests/files/llvm-ir/translated.mlir").split("// -----") {
        output_of("llc-22", &["-o", "-"], &output_of(OURS, &["--mlir-to-llvmir"], module)?)?;
    }
    Ok(())
}

fn a_bare_pointer_leads_to_the_elements() -> Outcome {
    const FUNCTIONS: &str = "convert-func-to-llvm{use-bare-ptr-memref-call-conv}";
    const GLOBAL: &str = "%m = memref.get_global @seven : memref<i32>";
    const ALIGNED: &str = "%m = memref.alloc() {alignment = 4096} : memref<i32>
        %seven = memref.get_global @seven : memref<i32>
        memref.copy %seven, %m : memref<i32> to memref<i32>";
    let program = |buffer: &str| {
        format!(
            "memref.global constant @seven : memref<i32> = dense<7>
            func.func private @give() -> memref<i32> {{ {buffer}  return %m : memref<i32> }}
            func.func @main() -> i32 {{
              %m = call @give() : () -> memref<i32>
              %x = memref.load %m[] : memref<i32>
              vector.print %x : i32
              %zero = arith.constant 0 : i32
              return %zero : i32
            }}"
        )
    };
    let lowering = |[first, second]: [&str; 2]| {
        format!("--pass-pipeline=builtin.module({first},{second},convert-to-llvm,reconcile-unrealized-casts)")
    };
    let either_order = [[FUNCTIONS, "finalize-memref-to-llvm"], ["finalize-memref-to-llvm", FUNCTIONS]].map(lowering);
    let cured = lowering(["finalize-memref-to-llvm{use-aligned-alloc}", FUNCTIONS]);
    for (buffer, lowering) in [(GLOBAL, &either_order[0]), (GLOBAL, &either_order[1]), (ALIGNED, &cured)] {
        let llvm_ir = output_of(OURS, &[lowering, "--check", "--mlir-to-llvmir"], &program(buffer))?;
        assert_eq!(output_of("lli-22", &[&format!("--dlopen={}", LIBRARIES[1])], &llvm_ir)?, "7\n");
    }
    for lowering in &either_order {
        let refused = run(&[lowering], program(ALIGNED))?;
        assert!(refused.code == Some(1) && refused.stderr.contains("use-aligned-alloc"), "{refused:?}");
        for buffer in [GLOBAL, ALIGNED] {
            let checked = run(&[lowering, "--as-mlir-22", "--check"], program(buffer))?;
            assert!(checked.code == Some(1) && checked.stderr.contains("check: "), "{checked:?}");
        }
    }
    Ok(())
}

/// Says whether there was a result to compare: on some inputs, TOSA leaves it undefined.
fn agrees(module: &str, seed: u64) -> Outcome<bool> {
    let program = with_main(module, &mut Rng::with_seed(seed))?;
    let expected = run(&["--run"], &program)?;
    if ["overflows", "allows only values", "casts NaN"].iter().any(|cause| expected.stderr.contains(cause)) {
        return Ok(false);
    }
    assert_eq!(expected.code, Some(0), "{program}{}", expected.stderr);
    let llvm_ir = output_of(OURS, &[&format!("--pass-pipeline={TO_LLVM}"), "--mlir-to-llvmir"], &program)?;
    let [runner, c_runner] = LIBRARIES.map(|library| format!("--dlopen={library}"));
    let (found, expected) =
        (numbers(&output_of("lli-22", &[&runner, &c_runner], &llvm_ir)?)?, numbers(&expected.stdout)?);
    // Six digits are printed, and a sum may be taken in another order.
    let is_close = |(a, b): (&f64, &f64)| {
        a == b || (a.is_nan() && b.is_nan()) || (b.is_finite() && (a - b).abs() <= 1e-4 * b.abs().max(1.0))
    };
    assert!(!found.is_empty() && found.len() == expected.len(), "{program}{found:?}\n{expected:?}");
    assert!(found.iter().zip(&expected).all(is_close), "{program}{found:?}\n{expected:?}");
    Ok(true)
}

/// The elements of each tensor that was printed.
fn numbers(printed: &str) -> Outcome<Vec<f64>> {
    let lists = printed.split("data =").skip(1).filter_map(|rest| rest.split("Unranked").next()?.rsplit_once(']'));
    let words = lists.flat_map(|(list, _)| list.split(['[', ']', ',', ' ', '\n'])).filter(|word| !word.is_empty());
    Ok(words.map(str::parse).collect::<Result<_, _>>()?)
}

/// The module with a `@main` that calls its first function on seeded constants, and prints the results.
fn with_main(module: &str, rng: &mut Rng) -> Outcome<String> {
    let printed = output_of(OURS, &[], module)?.replace("@main(", "@network(");
    let (before, function) = printed.split_once("  func.func @").ok_or("no function")?;
    let (name, head) = function.lines().next().and_then(|head| head.split_once('(')).ok_or("no signature")?;
    let (inputs, results) = head.split_once(") -> ").ok_or("no results")?;
    let (inputs, results) = (tensor_types(inputs), tensor_types(results));

    let mut body = String::new();
    for (index, ty) in inputs.iter().enumerate() {
        let (shape, element) = parts(ty)?;
        let values = literal(&shape, element, rng);
        body += &format!("%in{index} = \"tosa.const\"() <{{values = dense<{values}> : {ty}}}> : () -> {ty}\n");
    }
    let arguments: Vec<_> = (0..inputs.len()).map(|index| format!("%in{index}")).collect();
    let (arguments, signature) = (arguments.join(", "), format!("({}) -> ({})", inputs.join(", "), results.join(", ")));
    body += &format!("%out:{} = call @{name}({arguments}) : {signature}\n", results.len());
    for (index, ty) in results.iter().enumerate() {
        let (_, element) = parts(ty)?;
        let shown = if element == "f32" { "f32" } else { "i32" };
        let wide = ty.replace(&format!("{element}>"), &format!("{shown}>"));
        body += &format!(
            "%wide{index} = tosa.cast %out#{index} : ({ty}) -> {wide}\n\
            %any{index} = tensor.cast %wide{index} : {wide} to tensor<*x{shown}>\n\
            call @printMemref{}(%any{index}) : (tensor<*x{shown}>) -> ()\n",
            shown.to_uppercase()
        );
    }
    Ok(format!(
        "{before}func.func private @printMemrefF32(tensor<*xf32>)\nfunc.func private @printMemrefI32(tensor<*xi32>)\n\
        func.func @main() -> i32 {{\n{body}%status = arith.constant 0 : i32\nreturn %status : i32\n}}\nfunc.func @{function}"
    ))
}

fn tensor_types(text: &str) -> Vec<String> {
    let contents = text.split("tensor<").skip(1).filter_map(|rest| rest.split_once('>'));
    contents.map(|(content, _)| format!("tensor<{content}>")).collect()
}

fn parts(ty: &str) -> Outcome<(Vec<usize>, &str)> {
    let mut words: Vec<_> = ty.trim_start_matches("tensor<").trim_end_matches('>').split('x').collect();
    let element = words.pop().ok_or("no element type")?;
    Ok((words.into_iter().map(str::parse).collect::<Result<_, _>>()?, element))
}

fn literal(shape: &[usize], element: &str, rng: &mut Rng) -> String {
    match (shape.split_first(), element) {
        (Some((&size, inner)), _) => {
            format!("[{}]", (0..size).map(|_| literal(inner, element, rng)).collect::<Vec<_>>().join(", "))
        }
        (None, "f32") => format!("{:.3}", rng.f32() * 4.0 - 2.0),
        (None, "i1") => rng.bool().to_string(),
        (None, _) => rng.i8(..).to_string(),
    }
}
