//! A module's bytecode gives what its text gives, from each writer and in each version of the format.

use crate::common::{Needs, Outcome, run};
use crate::writing::{BYTECODE, MLIR_22, SAMPLER, opened, printed, written};
use libtest_mimic::Trial;
use std::path::{Path, PathBuf};

const MLIR_19: &str = "mlir-opt-19";
const MLIR_24: &str = "tosa-opt";
const GENERIC: &str = "--mlir-print-op-generic";
const SPLIT: &str = "// -----\n";

pub fn trials() -> std::io::Result<Vec<Trial>> {
    let (mlir_22, mlir_24) = (Needs::of(&[MLIR_22]), Needs::of(&[MLIR_22, MLIR_24]));
    let mut trials = vec![
        mlir_22.trial("every_version_of_the_format_is_read", every_version_of_the_format_is_read),
        mlir_22.trial("locations_are_kept", locations_are_kept),
        mlir_22.trial("large_weights_are_kept", large_weights_are_kept),
        mlir_22.trial("properties_beyond_rows_are_kept", properties_beyond_rows_are_kept),
        mlir_22.trial("unknown_properties_are_refused_by_name", unknown_properties_are_refused_by_name),
        mlir_24.trial("llvm_24_is_read", llvm_24_is_read),
        Needs::of(&[MLIR_19]).trial("llvm_19_is_upgraded_or_refused", llvm_19_is_upgraded_or_refused),
    ];
    for folder in Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/files").read_dir()? {
        let folder = folder?;
        trials
            .push(mlir_22.trial(format!("files/{}", folder.file_name().display()), move || file_tests(&folder.path())));
    }
    Ok(trials)
}

/// The inputs of a folder's file tests, and what their first commands make of them.
fn file_tests(folder: &Path) -> Outcome {
    // Some folders have no valid module of their own.
    let mut sources = vec![SAMPLER.to_owned()];
    for path in sources_under(folder)? {
        let text = std::fs::read_to_string(path)?;
        let flags = text.lines().find_map(|line| shlex::split(line.strip_prefix("// RUN: stepdown-opt")?));
        let flags = flags.ok_or("the file has no command")?;
        sources.extend(text.split(SPLIT).filter(|part| !part.contains("// MLIR 22:")).map(str::to_owned));
        if !flags.iter().any(|flag| flag == "--run") {
            sources.push(run(&flags.iter().map(String::as_str).collect::<Vec<_>>(), &text)?.stdout);
        }
    }
    // MLIR 22 crashes on some modules that are not valid.
    let valid: Vec<_> = sources.iter().flat_map(|text| text.split(SPLIT)).filter_map(printed).collect();
    let texts = String::from_utf8(written(MLIR_22, &["--split-input-file", GENERIC], &valid.join(SPLIT))?)?;
    let files = written(MLIR_22, &["--split-input-file", BYTECODE], &valid.join(SPLIT))?;
    let files: Vec<_> = regex::bytes::Regex::new(SPLIT)?.split(&files).collect();
    assert_eq!((files.len(), texts.split(SPLIT).count()), (valid.len(), valid.len()));
    for (file, text) in files.into_iter().zip(texts.split(SPLIT)).filter(|(file, _)| !file.is_empty()) {
        match opened(file) {
            Ok(read) => assert_eq!(printed(&read), printed(text), "{read}"),
            Err(refusal) => {
                let op =
                    refusal.split("does not know the properties of '").nth(1).and_then(|rest| rest.split('\'').next());
                let has_row = |op| include_str!("../../../docs/reference/ops.md").contains(&format!("\n| `{op}` |"));
                assert!(op.is_some_and(|op| !has_row(op)), "{refusal}\n{text}");
            }
        }
    }
    Ok(())
}

fn sources_under(path: &Path) -> std::io::Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(Vec::from_iter(path.extension().is_some_and(|it| it == "mlir").then(|| path.to_owned())));
    }
    Ok(path.read_dir()?.map(|entry| sources_under(&entry?.path())).collect::<Result<Vec<_>, _>>()?.concat())
}

/// Gives the text that the file opens as.
fn is_read_back(tool: &str, flags: &[&str], source: &str) -> Result<String, Box<dyn std::error::Error>> {
    let read = opened(&written(tool, &[&[BYTECODE], flags].concat(), source)?)?;
    assert_eq!(printed(&read), Some(printed(source).ok_or("the source is not valid")?), "{tool} {flags:?}\n{read}");
    Ok(read)
}

fn every_version_of_the_format_is_read() -> Outcome {
    // Once lowered, its ops have segments, and its values' uses are in an order that the file must state.
    let loops = "func.func @f(%x: tensor<4xf32>) -> tensor<4xf32> {
      %0 = tosa.add %x, %x : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
      %1 = tosa.sub %0, %x : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
      return %1 : tensor<4xf32>
    }";
    let lower = "--pass-pipeline=builtin.module(func.func(tosa-to-linalg,cse),one-shot-bufferize)";
    let lowered = String::from_utf8(written(MLIR_22, &[lower], loops)?)?;
    for version in 0..=6 {
        let version = format!("--emit-bytecode-version={version}");
        // Before version 5, an unknown op's properties are not stored.
        is_read_back(MLIR_22, &[&version], &SAMPLER.replace("<{kept = 1}>", ""))?;
        let read = opened(&written(MLIR_22, &[lower, BYTECODE, &version], loops)?)?;
        assert!(read.contains(" linalg.generic {"), "{read}");
        assert_eq!(printed(&read), printed(&lowered), "{version}");
    }
    Ok(())
}

fn locations_are_kept() -> Outcome {
    let flags = ["--mlir-print-debuginfo", "--mlir-print-local-scope"];
    let read = is_read_back(MLIR_22, &[], SAMPLER)?;
    let [ours, theirs] = [&read, SAMPLER].map(|text| written(MLIR_22, &flags, text));
    let theirs = String::from_utf8(theirs?)?;
    assert!(theirs.contains(r#"loc(callsite("callee"("a.py":1:2) at "b.py":3:4 to 5:6))"#));
    assert_eq!(String::from_utf8(ours?)?, theirs);
    Ok(())
}

fn large_weights_are_kept() -> Outcome {
    let mut random = fastrand::Rng::with_seed(1);
    let hex: String = (0..4096).map(|_| format!("{:02X}", random.u8(..))).collect();
    let constant = |ty| format!("\"tosa.const\"() <{{values = dense<\"0x{hex}\"> : {ty}}}> : () -> {ty}\n");
    let constants = ["tensor<1024xf32>", "tensor<32768xi1>", "tensor<1024xf32>"].map(constant).concat();
    let read = is_read_back(MLIR_22, &[], &format!("func.func @f() {{ {constants} return }}"))?;
    assert!(read.contains("func.func @f() {") && read.matches(&hex).count() == 3);
    Ok(())
}

fn properties_beyond_rows_are_kept() -> Outcome {
    let source = r#"llvm.func @f(%p: !llvm.ptr) attributes {convergent, target_cpu = "x"} { llvm.return }
    func.func @g(%i: index) {
      %0 = affine.linearize_index disjoint [%i, %i] by (2, 3) : index
      %1 = "index.cmp"(%0, %i) <{pred = #index<cmp_predicate slt>}> : (index, index) -> i1
      return
    }"#;
    is_read_back(MLIR_22, &[], source).map(drop)
}

fn unknown_properties_are_refused_by_name() -> Outcome {
    let source = r#"%0 = "shape.const_size"() {value = 1 : index} : () -> !shape.size"#;
    let refusal = opened(&written(MLIR_22, &[BYTECODE], source)?).err().ok_or("it was read")?;
    assert!(refusal.contains("'MLIR22.") && refusal.contains("the properties of 'shape.const_size'"), "{refusal}");
    is_read_back(MLIR_22, &["--emit-bytecode-version=4"], source).map(drop)
}

fn llvm_24_is_read() -> Outcome {
    is_read_back(MLIR_24, &[], SAMPLER)?;
    for is_unsigned in [false, true] {
        let cast = format!(
            "func.func @f(%x: tensor<2xi8>) -> tensor<2xf32> {{
               %0 = tosa.cast %x input_unsigned({is_unsigned}) : (tensor<2xi8>) -> tensor<2xf32>
               return %0 : tensor<2xf32>
             }}"
        );
        is_read_back(MLIR_24, &[], &cast)?;
    }
    // An example of each op.
    let examples = include_str!("../../../static/examples/ops.mlir");
    let examples = String::from_utf8(written(MLIR_22, &["--split-input-file", GENERIC], examples)?)?;
    let files = written(MLIR_24, &["--split-input-file", BYTECODE], &examples)?;
    let pairs = regex::bytes::Regex::new(SPLIT)?.split(&files).zip(examples.split(SPLIT)).collect::<Vec<_>>();
    assert!(pairs.iter().any(|(file, _)| !file.is_empty()));
    for (file, text) in pairs.into_iter().filter(|(file, _)| !file.is_empty()) {
        assert_eq!(printed(&opened(file)?), printed(text));
    }
    Ok(())
}

fn llvm_19_is_upgraded_or_refused() -> Outcome {
    let source = "func.func @f(%x: tensor<4xf32>) -> tensor<2x2xf32> {
      %0 = tosa.reshape %x {new_shape = array<i64: 2, 2>} : (tensor<4xf32>) -> tensor<2x2xf32>
      return %0 : tensor<2x2xf32>
    }";
    let refusal = opened(&written(MLIR_19, &[BYTECODE], source)?).err().ok_or("it was read")?;
    assert!(refusal.contains("bytecode from 'MLIR19."), "{refusal}");
    is_read_back(MLIR_19, &["--emit-bytecode-version=4"], source).map(drop)
}
