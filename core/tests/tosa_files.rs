//! Holds the reader of `.tosa` files against Arm's deserializer, and against files that are unusual, cut or damaged.
//!
//! The unusual ones are written as JSON and compiled by `flatc`, which comes with PyPI's `tosa-tools`.

mod common;

use common::{Needs, Outcome, Run, run, run_tool};
use libtest_mimic::{Arguments, Trial};
use serde_json::{Value, json};
use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};
use stepdown_core::engine::bytes::text_of;

const STATEFUL: &[u8] = include_bytes!("../../tests/binary/stateful.tosa");
const MODELS: [&str; 4] = ["keras_dscnn_int8", "keras_unet_int8", "torch_lenet", "torch_mlp"];
/// The serializer takes no scalars, and no regions that use values from around them. `stateful.mlir` has control flow.
const NOT_SERIALIZED: [&str; 4] = ["tosa.apply_scale", "tosa.cond_if", "tosa.while_loop", "tosa.yield"];

type Test = (&'static str, fn() -> Outcome);

fn main() -> Outcome {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let read = |path: &str| fs::read_to_string(root.join(path));
    let mut sources = vec![("stateful".to_owned(), read("tests/binary/stateful.mlir")?)];
    for model in MODELS {
        sources.push((model.to_owned(), read(&format!("static/examples/{model}.mlir"))?));
    }
    for part in read("static/examples/ops.mlir")?.split("// -----") {
        let op = part.lines().find_map(|line| line.strip_prefix("// OP: ")).ok_or("an example names no op")?;
        sources.extend((!NOT_SERIALIZED.contains(&op)).then(|| (op.to_owned(), part.to_owned())));
    }
    let needs = Needs::of(&["tosa-translate", "flatc"]);
    let against_arm =
        |(name, source): (String, String)| needs.trial(name.clone(), move || as_arm_reads(&name, &source));
    let mut trials: Vec<_> = sources.into_iter().map(against_arm).collect();
    let with_flatc: [Test; 5] = [
        ("operators_may_come_in_any_order", operators_may_come_in_any_order),
        ("early_files_of_1_0_are_read", early_files_of_1_0_are_read),
        ("what_mlir_22_lacks_is_upgraded_or_named", what_mlir_22_lacks_is_upgraded_or_named),
        ("each_flaw_has_its_message", each_flaw_has_its_message),
        ("shared_graphs_do_not_multiply", shared_graphs_do_not_multiply),
    ];
    trials.extend(with_flatc.map(|(name, test)| needs.trial(name, test)));
    let alone: [Test; 3] = [
        ("locations_are_kept", locations_are_kept),
        ("cut_and_mutated_files_get_an_answer", cut_and_mutated_files_get_an_answer),
        ("other_kinds_are_named_with_their_command", other_kinds_are_named_with_their_command),
    ];
    trials.extend(alone.map(|(name, test)| Trial::test(name, move || Ok(test()?))));
    libtest_mimic::run(&Arguments::from_args(), trials).exit()
}

fn scratch(name: &str) -> std::io::Result<PathBuf> {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("tosa_files");
    fs::create_dir_all(&folder).map(|()| folder.join(name))
}

fn succeeded(run: Run) -> Result<String, Box<dyn Error>> {
    if run.code == Some(0) { Ok(run.stdout) } else { Err(run.stderr.into()) }
}

fn as_arm_reads(name: &str, source: &str) -> Outcome {
    let file = scratch(&format!("{name}.tosa"))?.display().to_string();
    let generic = succeeded(run(&["--mlir-print-op-generic"], source)?)?;
    succeeded(run_tool("tosa-translate", &["--serialize", "-o", &file], generic)?)?;
    let theirs = succeeded(run_tool("tosa-translate", &["--deserialize", &file], "")?)?;
    let ours = run(&[&file], "")?;
    assert_eq!(ours.stderr, "");
    assert_eq!(ours.stdout, succeeded(run(&[], theirs)?)?);
    Ok(())
}

fn tensor(name: &str, ty: &str) -> Value {
    json!({"name": name, "shape": [2], "type": ty})
}

/// `y = abs(exp(x))`, with the later operator first.
fn graph() -> Value {
    json!({
        "version": {"_major": 1, "_minor": 0, "_patch": 0, "_draft": false},
        "regions": [{"name": "main", "blocks": [{
            "name": "main", "inputs": ["x"], "outputs": ["y"],
            "tensors": [tensor("x", "FP32"), tensor("t", "FP32"), tensor("y", "FP32")],
            "operators": [
                {"op": "ABS", "inputs": ["t"], "outputs": ["y"]},
                {"op": "EXP", "inputs": ["x"], "outputs": ["t"]},
            ],
        }]}],
    })
}

fn main_block(graph: &mut Value) -> &mut Value {
    &mut graph["regions"][0]["blocks"][0]
}

/// What the command makes of the graph on its standard input.
fn opened(name: &str, graph: &Value) -> Result<Run, Box<dyn Error>> {
    let path = scratch(&format!("{name}.json"))?;
    fs::write(&path, graph.to_string())?;
    let schema = Path::new(env!("CARGO_MANIFEST_DIR")).join("schema/tosa.fbs");
    let arguments = [Path::new("--binary"), Path::new("-o"), &scratch("")?, &schema, &path];
    succeeded(run_tool("flatc", &arguments, "")?)?;
    Ok(run(&[], fs::read(path.with_extension("tosa"))?)?)
}

fn assert_has(text: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert!(text.contains(part), "no {part:?} in:\n{text}"));
}

fn operators_may_come_in_any_order() -> Outcome {
    let module = succeeded(opened("order", &graph())?)?;
    assert_has(&module, &["fbs_version = \"1.0.0\"", "%0 = tosa.exp %arg0", "%1 = tosa.abs %0", "return %1"]);
    Ok(())
}

/// Shapes are among the tensors, and branches are blocks of the region `main` that use its values. Arm's deserializer
/// also aborts on a variable with no first value.
fn early_files_of_1_0_are_read() -> Outcome {
    let mut graph = graph();
    let reshape = json!({"op": "RESHAPE", "inputs": ["x", "s"], "outputs": ["r"]});
    graph["regions"][0]["blocks"] = json!([
        {
            "name": "main", "inputs": ["c", "x"], "outputs": ["y"],
            "tensors": [
                {"name": "c", "type": "BOOL"}, tensor("x", "FP32"), tensor("y", "FP32"),
                {"name": "s", "shape": [1], "type": "SHAPE", "data": [2, 0, 0, 0, 0, 0, 0, 0]},
                {"name": "v", "shape": [2], "type": "FP32", "variable": true},
            ],
            "operators": [
                {"op": "CONST_SHAPE", "outputs": ["s"]},
                {"op": "EXP", "inputs": ["x"], "outputs": ["v"]},
                {"op": "COND_IF", "inputs": ["c"], "outputs": ["y"], "attribute_type": "CondIfAttribute",
                    "attribute": {"then_graph": "then", "else_graph": "else"}},
            ],
        },
        {"name": "then", "outputs": ["r"], "tensors": [tensor("r", "FP32")], "operators": [reshape]},
        {"name": "else", "outputs": ["v"]},
    ]);
    let module = succeeded(opened("early", &graph)?)?;
    let variable = ["tosa.variable @v : tensor<2xf32>", "tosa.variable_write @v, %1", "tosa.variable_read @v"];
    assert_has(&module, &variable);
    assert_has(&module, &["dense<2> : tensor<1xindex>", "tosa.reshape %arg1, %0"]);
    Ok(())
}

fn what_mlir_22_lacks_is_upgraded_or_named() -> Outcome {
    let mut graph = graph();
    main_block(&mut graph)["tensors"][0] = tensor("x", "INT8");
    main_block(&mut graph)["operators"][1] = json!({"op": "CAST", "inputs": ["x"], "outputs": ["t"],
        "attribute_type": "CastAttribute", "attribute": {"input_unsigned": true}});
    assert_has(&succeeded(opened("unsigned", &graph)?)?, &["dense<255>", "tosa.bitwise_and"]);

    main_block(&mut graph)["operators"][1] = json!({"op": "ROW_GATHER", "inputs": ["x"], "outputs": ["t"]});
    let refused = opened("newer", &graph)?;
    assert_eq!(refused.code, Some(1));
    assert_has(&refused.stderr, &["<stdin>:", "tosa.row_gather"]);
    Ok(())
}

fn each_flaw_has_its_message() -> Outcome {
    let constant = |sizes: Value| json!({"name": "t", "shape": sizes, "type": "FP32", "data": [1, 2, 3, 4]});
    let outside = json!({"name": "t", "shape": [2], "type": "FP32", "offset": 8, "size": 1u64 << 62});
    let scaled = json!({"name": "t", "shape": [32], "type": "FP4E2M1", "scale_type": "FP8UE8M0"});
    for (pointer, value, message) in [
        ("/version", json!({"_major": 0, "_minor": 80, "_patch": 0, "_draft": false}), "it is of TOSA 0.80.0,"),
        ("/version/_minor", json!(2), "it is of TOSA 1.2.0,"),
        ("/compatibility/features", json!(1 << 9), "it needs feature 9"),
        ("/regions", json!([]), "no graph named \"main\""),
        ("/regions/0/blocks/0/operators/0/op", json!(999), "no operator has the number 999"),
        ("/regions/0/blocks/0/operators/0/op", json!("REVERSE"), "REVERSE lacks its attributes"),
        ("/regions/0/blocks/0/operators/0/inputs", json!(["y"]), "\"y\" is computed from itself"),
        ("/regions/0/blocks/0/operators/0/inputs", json!(["z"]), "no operator gives \"z\""),
        ("/regions/0/blocks/0/tensors/1", constant(json!([1 << 30, 1 << 30])), "has 4 bytes, too few"),
        ("/regions/0/blocks/0/tensors/1", constant(json!([1 << 30, 1 << 30, 1 << 30])), "has 4 bytes, too few"),
        ("/regions/0/blocks/0/tensors/1", constant(json!([-2])), "has a negative size"),
        ("/regions/0/blocks/0/tensors/1", outside, "is outside it"),
        ("/regions/0/blocks/0/tensors/1", scaled, "block-scaled type"),
    ] {
        let mut graph = graph();
        graph["compatibility"] = json!({"features": 0});
        main_block(&mut graph)["tensors"][1] = constant(json!([1]));
        main_block(&mut graph)["operators"][1] = json!({"op": "CONST", "outputs": ["t"]});
        *graph.pointer_mut(pointer).ok_or(pointer)? = value;
        let refused = opened("flaw", &graph)?;
        assert_eq!(refused.code, Some(1), "{message}");
        assert_has(&refused.stderr, &["<stdin> cannot be read: ", message]);
    }
    Ok(())
}

fn shared_graphs_do_not_multiply() -> Outcome {
    for (next, message) in [(0, "nest deeper than the limit"), (1, "past the limit of 64 times its size")] {
        let name = |level: usize| if level == 0 { "main".to_owned() } else { format!("level{level}") };
        let branch = |level| {
            let graphs = json!({"then_graph": name(level + next), "else_graph": name(level + next)});
            json!({"name": name(level), "inputs": ["c"], "tensors": [{"name": "c", "type": "BOOL"}], "operators": [
                {"op": "COND_IF", "inputs": ["c", "c"], "attribute_type": "CondIfAttribute", "attribute": graphs}]})
        };
        let mut graph = graph();
        graph["regions"][0]["blocks"] = (0..60).map(branch).chain([json!({"name": name(60)})]).collect();
        assert_has(&opened("shared", &graph)?.stderr, &[message]);
    }
    Ok(())
}

fn locations_are_kept() -> Outcome {
    let module = succeeded(run(&["--mlir-print-debuginfo", "--mlir-print-local-scope"], STATEFUL)?)?;
    assert_has(&module, &["tosa.variable_read @total : tensor<2xf32> loc(\"memory\"(\"net.py\":3:7))"]);
    Ok(())
}

fn cut_and_mutated_files_get_an_answer() -> Outcome {
    let read = |bytes: &[u8]| text_of("a.tosa", bytes.to_vec()).map_err(|reason| reason.message().to_owned());
    let whole = read(STATEFUL)?;
    for length in 8..STATEFUL.len() {
        match read(&STATEFUL[..length]) {
            // What was cut off is padding, or is not needed.
            Ok(text) => assert_eq!(text, whole),
            Err(message) => assert_has(&message, &["a.tosa cannot be read: it is cut short or damaged"]),
        }
    }
    let (mut random, mut modules) = (fastrand::Rng::with_seed(1), 0);
    for _ in 0..3_000 {
        let mut bytes = STATEFUL.to_vec();
        for _ in 0..random.usize(1..4) {
            let values = [0, 1, 0xff, random.u8(..20), random.u8(..)];
            bytes[random.usize(8..STATEFUL.len())] = values[random.usize(..values.len())];
        }
        match read(&bytes) {
            Ok(text) => modules += usize::from(stepdown_core::run(&text, "", &Default::default()).output().is_some()),
            Err(message) => assert_has(&message, &["a.tosa cannot be read: "]),
        }
    }
    assert!((100..2_900).contains(&modules), "{modules} of the files give a module");
    Ok(())
}

fn other_kinds_are_named_with_their_command() -> Outcome {
    let zip = |entry: &str| [b"PK\x03\x04", &[0; 26][..], entry.as_bytes()].concat();
    let path = scratch("it's a model")?.display().to_string();
    let quoted = shlex::try_quote(&path)?;
    for (bytes, kind, command) in [
        (b"\x1c\0\0\0TFL3".to_vec(), "TensorFlow Lite", format!("tosa-converter-for-tflite {quoted} --text")),
        (b"\x08\x08\x12\x07pytorch".to_vec(), "ONNX", format!("torch-mlir-import-onnx {quoted} |")),
        (zip("net/data/weights/weight_0"), "PyTorch exported", format!("' {quoted} > model.mlir")),
        (zip("net/data.pkl"), "PyTorch archive", "torch.export.save".to_owned()),
        (b"\x80\x02\x8a\x0al\xfc\x9cF\xf9 j\xa8P\x19.".to_vec(), "PyTorch pickle", "torch.export.save".to_owned()),
        (b"\x02\0\0\0\0\0\0\0{}".to_vec(), "safetensors", "torch.export.save".to_owned()),
        (zip("notes.txt"), "is a binary file", String::new()),
    ] {
        fs::write(&path, bytes)?;
        let refused = run(&[&path], "")?;
        assert_eq!(refused.code, Some(1));
        assert_has(&refused.stderr, &[kind, &command]);
    }
    succeeded(run(&[], "/// TOSA\nmodule {}")?).map(drop)
}
