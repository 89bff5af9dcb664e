//! Links on the command line, and exports on the real tools where Debian's LLVM 22 is installed.

mod common;

use common::finished;
use common::{Outcome, run, run_tool};
use std::path::Path;
use stepdown_core::internal::permalink::{OpName, StageName, State, View, decode, encode};
use stepdown_core::internal::{Constants, Export, Given, Inputs, Pasted, Reduced};

const LLVM: &str = "/usr/lib/llvm-22";
const BASE: &str = "https://example.org/tools/stepdown/";
const EXP: &str = "func.func @f(%x: tensor<4xf32>) -> tensor<4xf32> {
  %0 = tosa.exp %x : (tensor<4xf32>) -> tensor<4xf32>
  return %0 : tensor<4xf32>
}
";
const AWKWARD: &str = r#"// RUN: false
// CHECK: absent, CHECKX-NOT: module, café
// ```` $(echo expanded) `echo expanded` \
func.func @f() attributes {note = "$HOME {{.*}} [[X]] ``` 'q' %s XFAIL: *"} {
  %0 = "my.op"() {a = dense<[[1, 2], [3, 4]]> : tensor<2x2xi8>, kind =
#MLIR.x<1>} : () -> i1
  return
}"#;
const OLDER: &str = r#"func.func @f(%x: tensor<2x3xf32>) -> tensor<6xf32> {
  %0 = "tosa.reshape"(%x) {new_shape = array<i64: 6>} : (tensor<2x3xf32>) -> tensor<6xf32>
  return %0 : tensor<6xf32>
}"#;

fn export(source: &str, pipeline: &str, export: Export) -> Result<String, String> {
    finished(source, pipeline).export(&export).map_err(|reason| reason.message().to_owned())
}

fn succeeding() -> Vec<(String, &'static str)> {
    vec![
        (
            EXP.into(),
            "tosa-to-linalg,linalg-detensorize{aggressive-mode},canonicalize{max-iterations=3 top-down=false}",
        ),
        (EXP.into(), "--tosa-to-linalg-pipeline --check --seed=3 --mlir-print-op-generic"),
        (format!("\u{feff}{}", EXP.replace('\n', "\r\n").replace("  ", "\u{a0}\t")), "--tosa-to-linalg"),
        (AWKWARD.into(), ""),
        ("func.func private @f(!my.type)".into(), "cse"),
        (OLDER.into(), "tosa-to-tensor"),
        (format!("{EXP}// -----\n{OLDER}"), "--split-input-file --tosa-to-linalg"),
    ]
}

fn with_llvm(command: &str) -> std::io::Result<common::Run> {
    run_tool("sh", &["-s"], format!("PATH={LLVM}/bin:$PATH\n{command}"))
}

#[test]
fn the_command_prints_the_last_stage_on_mlir_opt() -> Outcome {
    for (source, pipeline) in succeeding() {
        let command = export(&source, pipeline, Export::Command)?;
        if Path::new(LLVM).join("bin/mlir-opt").exists() {
            let (session, real) = (finished(&source, pipeline), with_llvm(&command)?);
            let ours = session.text(session.report().stages.len() - 1, Constants::Full).ok_or("no result")?;
            assert!(real.stdout.split_whitespace().eq(ours.split_whitespace()), "{command}{real:?}");
        }
    }
    let unreadable = export("MLIR\nMLIRX\necho escaped", "", Export::Command)?;
    assert_eq!(unreadable, "mlir-opt <<'MLIRXX'\nMLIR\nMLIRX\necho escaped\nMLIRXX\n");
    Ok(())
}

#[test]
fn the_lit_test_passes_under_lit_and_fails_once_it_is_wrong() -> Outcome {
    if !["bin/lit", "bin/mlir-opt"].iter().all(|tool| Path::new(LLVM).join(tool).exists()) {
        eprintln!("skipped: it needs llvm-22-tools and mlir-22-tools");
        return Ok(());
    }
    let folder = tempfile::tempdir()?;
    let config = "import lit.formats\nconfig.test_format = lit.formats.ShTest()\nconfig.suffixes = ['.mlir']\n";
    std::fs::write(folder.path().join("lit.cfg"), config)?;
    let failing = [(EXP.replace("exp %x", "exp %y"), "cse"), (OLDER.replace("i64: 6", "i64: 7"), "cse")];
    for (index, (source, pipeline)) in succeeding().into_iter().chain(failing).enumerate() {
        std::fs::write(folder.path().join(format!("{index}.mlir")), export(&source, pipeline, Export::LitTest)?)?;
    }
    let command = format!("lit -v -j2 '{}'", folder.path().display());
    let passed = with_llvm(&command)?;
    assert_eq!(passed.code, Some(0), "{}{}", passed.stdout, passed.stderr);

    let wrong = export(EXP, "tosa-to-linalg", Export::LitTest)?.replace("math.exp", "math.log");
    std::fs::write(folder.path().join("wrong.mlir"), wrong)?;
    assert_eq!(with_llvm(&format!("{command} --filter wrong"))?.code, Some(1));
    Ok(())
}

#[test]
fn a_command_with_a_pass_that_we_lack_runs_on_mlir_opt() -> Outcome {
    for pipeline in [
        "--tosa-to-linalg --one-shot-bufferize --linalg-fold-unit-extent-dims --affine-loop-tile=tile-size=2 --cse",
        "tosa-to-linalg,affine-loop-tile,tosa-to-linalg-pipeline,tosa-to-tensor",
        "builtin.module(func.func(affine-loop-tile,tosa-to-mlprogram),tosa-to-linalg)",
        "-p 'builtin.module(func.func(tosa-to-linalg))' | mlir-opt --affine-loop-tile --mlir-print-value-users",
    ] {
        let command = export(EXP, pipeline, Export::Command)?;
        assert!(command.contains("affine-loop-tile") && command.contains("func.func(tosa-to-linalg)"), "{command}");
        if Path::new(LLVM).join("bin/mlir-opt").exists() {
            let real = with_llvm(&command)?;
            assert!(real.stderr.is_empty() && real.stdout.contains("math.exp"), "{command}{real:?}");
        }
    }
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
    assert!(export(EXP, "cse,convert-to-llvm", Export::LitTest).is_err_and(|why| why.contains("convert-to-llvm")));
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
