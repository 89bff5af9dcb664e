//! Links on the command line, and what exports hold.

mod common;

use common::exports::{AWKWARD, EXP, export};
use common::{Outcome, run};
use std::path::Path;
use stepdown_core::engine::check::{Given, Inputs};
use stepdown_core::engine::export::Export;
use stepdown_core::engine::link::{LinkError, OpName, StageName, State, View, address, decode, encode};
use stepdown_core::engine::pasted::Pasted;
use stepdown_core::engine::reduce::Reduced;

const BASE: &str = "https://example.org/tools/stepdown/";
#[test]
fn a_module_cannot_end_its_here_document() -> Outcome {
    let unreadable = export("MLIR\nMLIRX\necho escaped", "", Export::Command)?;
    assert_eq!(unreadable, "mlir-opt <<'MLIRXX'\nMLIR\nMLIRX\necho escaped\nMLIRXX\n");
    Ok(())
}

#[test]
fn an_export_says_where_mlir_opt_will_differ() -> Outcome {
    let maximum = "func.func @f(%x: tensor<4xf32>) -> tensor<1xf32> {
      %0 = tosa.reduce_max %x {axis = 0 : i32} : (tensor<4xf32>) -> tensor<1xf32>
      return %0 : tensor<1xf32>
    }";
    for format in [Export::Command, Export::LitTest, Export::Issue { link: None }] {
        let text = export(maximum, "tosa-to-linalg", format.clone())?;
        assert!(text.contains("will differ") && text.contains("furthest finite value"), "{text}");
        for (source, pipeline) in
            [(maximum, "--as-mlir-22 -p 'any(func.func(tosa-to-linalg))'"), (EXP, "tosa-to-linalg")]
        {
            assert!(!export(source, pipeline, format.clone())?.contains("will differ"), "{pipeline}");
        }
    }
    Ok(())
}

#[test]
fn what_is_not_known_is_refused() {
    assert!(export(EXP, "cse,convert-to-emitc", Export::LitTest).is_err_and(|why| why.contains("convert-to-emitc")));
    assert!(export(EXP, "func.func(", Export::Command).is_err_and(|why| why.contains("pipeline")));
}

#[test]
fn an_issue_survives_backticks_and_can_be_pasted_back() -> Outcome {
    let issue = export(AWKWARD, "cse", Export::Issue { link: Some(BASE.into()) })?;
    assert!(issue.contains(&format!("`````mlir\n{AWKWARD}\n`````\n")) && issue.contains(BASE), "{issue}");
    let issue = export(&EXP.replace("4xf32", "*xf32"), "tosa-to-linalg", Export::Issue { link: None })?;
    assert!(issue.contains("tosa-to-linalg: failed\n  error: 'tosa.exp'"), "{issue}");
    let pasted = Pasted::read(&issue).ok_or("not taken for a report")?;
    assert_eq!(pasted.pipeline().as_deref(), Some("builtin.module(func.func(tosa-to-linalg))"));
    Ok(())
}

#[test]
fn a_shorter_module_is_given_only_with_the_same_outcome() -> Outcome {
    let values = (0..100).map(|value| value.to_string()).collect::<Vec<_>>().join(", ");
    let weighted = format!(
        "func.func @f() -> tensor<1xi32> {{
          %0 = \"tosa.const\"() <{{values = dense<[{values}]> : tensor<100xi32>}}> : () -> tensor<100xi32>
          %1 = tosa.reduce_sum %0 {{axis = 0 : i32}} : (tensor<100xi32>) -> tensor<1xi32>
          return %1 : tensor<1xi32>
        }}"
    );
    assert!(export(&weighted, "tosa-to-linalg", Export::WithoutWeights)?.contains("__elided__"));
    let folded = export(&weighted, "tosa-layerwise-constant-fold", Export::WithoutWeights);
    assert_eq!(folded, Err("without the weights, tosa-layerwise-constant-fold has another outcome".into()));
    assert!(export(EXP, "", Export::WithoutWeights).is_err_and(|why| why.contains("no weights")));

    let reduced = Reduced { module: EXP.into(), pipeline: "cse".into(), flags: String::new(), summary: String::new() };
    assert!(export(&EXP.replace("4xf32", "*xf32"), "tosa-to-linalg", Export::Confirmed(reduced)).is_err());
    Ok(())
}

#[test]
fn a_link_runs_as_its_command_line_did() -> Outcome {
    let flags: [&[&str]; 3] = [
        &["--tosa-to-linalg", "--canonicalize=max-iterations=3 top-down=false", "--mlir-print-op-generic"],
        &["--pass-pipeline=builtin.module(func.func(tosa-to-linalg))", "--as-mlir-22"],
        &[],
    ];
    for flags in flags {
        let link = run(&[flags, &["--seed=5", "--link", BASE]].concat(), EXP)?.stdout;
        let state = decode(link.trim_end().strip_prefix(&format!("{BASE}#")).ok_or("not a link")?)?;
        assert_eq!((state.source.as_str(), state.options.as_mlir_22), (EXP, flags.contains(&"--as-mlir-22")));
        assert_eq!(run(&["--from-link", &link], "")?, run(flags, EXP)?);
        assert_eq!(run(&["--from-link=-", "--run"], &link)?, run(&[flags, &["--seed=5", "--run"]].concat(), EXP)?);
    }
    assert!(run(&["--from-link", BASE], "")?.stderr.contains("damaged"));
    Ok(())
}

#[test]
fn no_link_is_made_that_firefox_cannot_open_but_any_is_read() -> Outcome {
    let state = State { source: EXP.into(), ..State::default() };
    let base = "x".repeat(1_048_572 - address("", &state)?.len());
    assert_eq!(address(&base, &state)?.len(), 1_048_572);
    assert_eq!(address(&(base + "x"), &state), Err(LinkError::TooLong(1_048_573)));

    let noise =
        std::iter::successors(Some(1_u64), |seed| Some(seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1)));
    let weights = noise.take(220_000).map(|seed| format!("{:08X}", seed >> 32)).collect::<Vec<_>>().concat();
    let source = format!("%0 = arith.constant dense<\"0x{weights}\"> : tensor<220000xi32>");
    let refused = run(&["--link", BASE], &source)?;
    assert!(refused.code == Some(1) && refused.stderr.contains("Firefox opens none over 1 MiB"), "{refused:?}");

    let elide = "--mlir-elide-elementsattrs-if-larger=16";
    assert!(refused.stderr.contains(elide), "{refused:?}");
    let earlier_link = format!("{BASE}#{}", encode(&State { source, ..State::default() })?);
    let elided = run(&["--from-link=-", elide], &earlier_link)?.stdout;
    assert!(elided.contains("tensor<220000xi32>") && run(&["--link", BASE], &elided)?.stdout.starts_with(BASE));
    Ok(())
}

#[test]
fn a_link_cannot_name_a_file() -> Outcome {
    let folder = tempfile::tempdir()?;
    let file = folder.path().join("file").display().to_string();
    let with = |pipeline| State { source: EXP.into(), pipeline, ..State::default() };
    let given = [(0, Given::Npy { name: file.clone(), bytes: Vec::new() })].into();
    let pipelines = ["-o FILE", "--from-report FILE", "--run --input=0=FILE.npy", "--cse FILE", "--reduce --test FILE"];
    let states = pipelines.map(|pipeline| with(pipeline.replace("FILE", &file)));
    for state in states.into_iter().chain([State { inputs: Inputs { given, ..Inputs::default() }, ..with("".into()) }])
    {
        let refused = run(&["--from-link", &encode(&state)?], "")?;
        assert!(refused.code == Some(1) && refused.stderr.contains("the link"), "{refused:?}");
        assert!(!Path::new(&file).exists());
    }
    Ok(())
}

#[test]
fn a_reported_crash_fits_in_700_characters_with_a_selection() -> Outcome {
    let pass = "tosa-optional-decompositions";
    let stage = Some(StageName { pass: pass.into(), occurrence: 0 });
    let op = Some(OpName { line: 12, name: "tosa.conv2d".into(), occurrence: 1 });
    let view = View { stage: stage.clone(), op, op_stage: stage, ..View::default() };
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let reports = root.join("../shared/conformance/reports").read_dir().into_iter().flatten();
    for file in root.join("static/examples/crashes").read_dir()?.chain(reports) {
        let source = std::fs::read_to_string(file?.path())?;
        let state = State { source, pipeline: format!("--{pass}"), view: view.clone(), ..State::default() };
        let fragment = encode(&state)?;
        assert!("#".len() + fragment.len() <= 700 - 40, "{}: {}", fragment.len(), state.source);
        assert_eq!(decode(&fragment)?, state);
    }
    Ok(())
}
