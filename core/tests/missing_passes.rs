//! A pipeline gets as far as it can: a pass that we lack is named for what it is, handed to `mlir-opt`, or skipped.

mod common;

use common::exports::{EXP, export};
use common::{Needs, Outcome, finished, output_of, run, run_tool};
use libtest_mimic::Arguments;
use stepdown_core::Severity;
use stepdown_core::engine::export::Export;
use stepdown_core::engine::fix::Edit;
use stepdown_core::engine::report::Status;
use stepdown_core::engine::trace::Target;

const REFERENCE: &str = "mlir-opt-22";
const SKIPPING: &str = "--skip-missing-passes --tosa-to-linalg --convert-to-emitc --my-fusion --one-shot-bufferize";

fn main() {
    let (nothing, reference) = (Needs::of(&[]), Needs::of(&[REFERENCE]));
    let trials = vec![
        nothing.trial("each_kind_of_pass_is_named", each_kind_of_pass_is_named),
        nothing.trial("a_skipped_stage_has_the_ir_before_it", a_skipped_stage_has_the_ir_before_it),
        nothing.trial("check_and_following_step_over_it", check_and_following_step_over_it),
        nothing.trial("the_last_pass_that_runs_is_verified", the_last_pass_that_runs_is_verified),
        nothing.trial("a_fix_goes_past_it", a_fix_goes_past_it),
        nothing.trial("a_link_keeps_the_skipping", a_link_keeps_the_skipping),
        nothing.trial("a_command_too_long_to_show_is_not_given", a_command_too_long_to_show_is_not_given),
        nothing.trial("an_option_that_only_mlir_has_is_left_out", an_option_that_only_mlir_has_is_left_out),
        reference.trial("every_option_of_mlir_22_is_known", every_option_of_mlir_22_is_known),
        reference.trial("exports_leave_it_out_and_say_so", exports_leave_it_out_and_say_so),
        reference.trial("the_command_gives_what_mlir_opt_gives", the_command_gives_what_mlir_opt_gives),
        reference.trial("the_command_of_the_page_starts_from_a_stage", the_command_of_the_page_starts_from_a_stage),
    ];
    libtest_mimic::run(&Arguments::from_args(), trials).exit()
}

/// Runs a command in which `mlir-opt` is 22, and `stepdown-opt` the one under test.
fn in_shell(command: &str, input: &str) -> std::io::Result<String> {
    let folder = env!("CARGO_BIN_EXE_stepdown-opt").trim_end_matches("stepdown-opt");
    let script = format!("PATH=\"$1:$PATH\"\n{}", command.replace("mlir-opt ", "mlir-opt-22 "));
    output_of("sh", &["-c", &script, "sh", folder], input)
}

fn each_kind_of_pass_is_named() -> Outcome {
    for (flags, words) in [
        ("--convert-to-emitc", ["one of MLIR 22's passes", "| mlir-opt --convert-to-emitc"]),
        ("--arith-int-narrowing", ["which MLIR has removed", "no one pass of MLIR 22 has taken its place"]),
        ("--as-mlir-22 --func-bufferize", ["which MLIR has removed", "write one-shot-bufferize in its place"]),
        ("--my-fusion", ["not one of MLIR's", "a pass of the project"]),
        ("--sparsifer", ["not one of MLIR's", "did you mean MLIR's 'sparsifier'"]),
        ("--func-buferize", ["not one of MLIR's", "did you mean MLIR's 'func-bufferize'"]),
        ("--convert-krnl-to-llvm", ["not one of MLIR's", "did you mean"]),
    ] {
        let refused = run(&Vec::from_iter(flags.split(' ')), EXP)?;
        assert_eq!((refused.code, refused.stdout.as_str()), (Some(1), ""), "{flags}");
        assert!(words.iter().all(|words| refused.stderr.contains(words)), "{}", refused.stderr);
        assert_eq!(refused.stderr.contains("| mlir-opt"), flags == "--convert-to-emitc");
        assert!(refused.stderr.contains("--skip-missing-passes"), "{}", refused.stderr);

        let skipped = run(&Vec::from_iter(flags.split(' ').chain(["--skip-missing-passes"])), EXP)?;
        assert_eq!((skipped.code, skipped.stdout), (Some(0), run(&[], EXP)?.stdout), "{flags}");
        assert!(skipped.stderr.contains("warning: skipped") && skipped.stderr.contains(words[0]), "{}", skipped.stderr);
    }
    Ok(())
}

fn an_option_that_only_mlir_has_is_left_out() -> Outcome {
    let with = |options: &str, more: &[&str]| {
        run(&[&["--tosa-to-linalg", &format!("--one-shot-bufferize={options}")], more].concat(), EXP)
    };
    let (options, words) = ("dialect-filter={linalg, tensor} buffer-alignment=8", "lacks the option 'dialect-filter'");
    let refused = with(options, &[])?;
    assert!(refused.code == Some(1) && refused.stderr.contains(words), "{refused:?}");
    let skipped = with(options, &["--skip-missing-passes"])?;
    assert!(skipped.code == Some(0) && skipped.stderr.contains(words), "{skipped:?}");
    assert_eq!(skipped.stdout, with("buffer-alignment=8", &[])?.stdout);
    let misspelt = with("print-conflicts bufer-alignment=8", &["--skip-missing-passes"])?;
    assert!(misspelt.code == Some(1) && misspelt.stderr.contains("no option 'bufer-alignment'"), "{misspelt:?}");

    let mut engine = finished(EXP, "func.func(tosa-to-linalg), one-shot-bufferize{print-conflicts}");
    engine.find_fixes();
    let fixes = Vec::from_iter(engine.report().diagnostics().flat_map(|found| found.fixes.clone()));
    let [fix] = &fixes[..] else { return Err(format!("{fixes:?}").into()) };
    let Edit::Pipeline(fixed) = &fix.edit else { return Err(format!("{fix:?}").into()) };
    assert_eq!(finished(EXP, fixed).report().stages[2].status, Status::Changed);
    Ok(())
}

fn every_option_of_mlir_22_is_known() -> Outcome {
    let (help, mut pass) = (output_of(REFERENCE, &["--help"], "")?, "");
    let ours = run(&["--help"], "")?.stdout;
    let mut asked = 0;
    for (indent, rest) in help.lines().filter_map(|line| line.split_once("--")) {
        let name = rest.split([' ', '=']).next().unwrap_or(rest);
        match indent {
            "      " => pass = name,
            "        " if ours.split_whitespace().any(|word| word.trim_start_matches('-') == pass) => {
                let stderr = run(&[&format!("--{pass}={name}")], "")?.stderr;
                assert!(!stderr.contains("has no option"), "{stderr}");
                asked += 1;
            }
            _ => {}
        }
    }
    assert!(asked > 20, "{asked}");
    Ok(())
}

fn a_skipped_stage_has_the_ir_before_it() -> Outcome {
    let engine = finished(EXP, SKIPPING);
    let stages = engine.report().stages;
    let statuses = Vec::from_iter(stages.iter().skip(1).map(|stage| stage.status));
    assert_eq!(statuses, [Status::Changed, Status::Skipped, Status::Skipped, Status::Changed]);
    assert_eq!(stages[2].diagnostics[0].severity, Severity::Warning);
    assert_eq!(engine.text(3), engine.text(1));
    assert_eq!(engine.text(4), finished(EXP, "--tosa-to-linalg --one-shot-bufferize").text(2));
    Ok(())
}

fn check_and_following_step_over_it() -> Outcome {
    let checked = run(&Vec::from_iter(SKIPPING.split(' ').chain(["--check"])), EXP)?;
    assert_eq!(checked.code, Some(0), "{}", checked.stderr);
    for line in ["stage 2, convert-to-emitc: skipped", "stage 4, one-shot-bufferize: same result"] {
        assert!(checked.stderr.contains(line), "{}", checked.stderr);
    }
    let engine = finished(EXP, SKIPPING);
    let trace = engine.trace(&Target::Source(2)).ok_or("no trace")?;
    for stage in 1..=4 {
        let (heir, text) = (trace.relatives[stage].anchor.ok_or("no heir")?, engine.text(stage).ok_or("no IR")?);
        assert!(text.lines().nth(heir).is_some_and(|line| line.contains("linalg.generic")), "{stage}");
    }
    Ok(())
}

fn the_last_pass_that_runs_is_verified() -> Outcome {
    let source = "func.func @f(%m: memref<4xf32>, %x: f32, %n: index) {
      affine.for %i = 0 to 4 {
        %one = arith.constant 1 : index
        affine.store %x, %m[%one] : memref<4xf32>
      }
      return
    }";
    let flags = ["--verify-each=false", "--skip-missing-passes", "--convert-arith-to-llvm"];
    let (alone, followed) = (run(&flags, source)?, run(&[&flags[..], &["--my-fusion"]].concat(), source)?);
    assert_eq!(alone.code, Some(1));
    assert_eq!(followed, alone);
    Ok(())
}

fn a_fix_goes_past_it() -> Outcome {
    // The last is near enough to one of ours to be taken for a typo.
    for (missing, respellings) in [("convert-to-emitc", 0), ("my-fusion{size=3}", 0), ("convert-krnl-to-llvm", 1)] {
        let mut engine = finished(EXP, &format!("cse, {missing}, func.func(tosa-to-linalg)"));
        engine.find_fixes();
        let fixes = Vec::from_iter(engine.report().diagnostics().flat_map(|found| found.fixes.clone()));
        let [fix] = &fixes[respellings..] else { return Err(format!("{fixes:?}").into()) };
        let Edit::Pipeline(fixed) = &fix.edit else { return Err(format!("{fix:?}").into()) };
        assert!(fixed.starts_with("--skip-missing-passes ") && fixed.contains(missing), "{fixed}");
        let statuses = Vec::from_iter(finished(EXP, fixed).report().stages.iter().map(|stage| stage.status));
        assert_eq!(statuses[2..], [Status::Skipped, Status::Changed]);
    }
    Ok(())
}

fn a_link_keeps_the_skipping() -> Outcome {
    let flags = Vec::from_iter(SKIPPING.split(' '));
    let link = run(&[&flags[..], &["--link", "http://127.0.0.1:8080/"]].concat(), EXP)?.stdout;
    let opened = run(&["--from-link", link.trim()], "")?;
    assert_eq!((opened.code, opened.stdout), (Some(0), run(&flags, EXP)?.stdout));
    assert!(opened.stderr.contains("skipped 'my-fusion'"), "{}", opened.stderr);
    Ok(())
}

fn a_command_too_long_to_show_is_not_given() -> Outcome {
    let refused = run(&["-p", &format!("builtin.module(convert-to-emitc{})", ",canonicalize".repeat(400))], EXP)?;
    assert!(!refused.stderr.contains('…') && refused.stderr.contains("give the result to mlir-opt"), "{refused:?}");
    Ok(())
}

fn exports_leave_it_out_and_say_so() -> Outcome {
    let command = export(EXP, SKIPPING, Export::Command)?;
    assert!(command.contains("//   convert-to-emitc\n//   my-fusion\n"), "{command}");
    let last = finished(EXP, SKIPPING).text(4).ok_or("no IR")?;
    assert_eq!(in_shell(&command, "")?.trim_end(), last.trim_end());
    let test = export(EXP, SKIPPING, Export::LitTest)?;
    assert!(test.contains("//   my-fusion\n") && test.lines().next().is_some_and(|run| !run.contains("my-fusion")));
    assert!(export(EXP, SKIPPING, Export::Issue { link: None })?.contains("my-fusion: skipped"));
    Ok(())
}

fn the_command_gives_what_mlir_opt_gives() -> Outcome {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("it's a $model.mlir");
    let file = path.to_str().ok_or("the path is not UTF-8")?;
    let nested = "builtin.module(func.func(tosa-to-linalg),symbol-privatize{exclude=f,g},\
        one-shot-bufferize{bufferize-function-boundaries test-analysis-only},canonicalize{top-down=false})";
    let unknown = format!("{EXP}\"my.op\"() : () -> ()\n");
    let parts = format!("{EXP}// cut\n{EXP}");
    // The flags for Stepdown, and where they differ those for `mlir-opt`.
    type Flags<'a> = &'a [&'a str];
    let cases: [(&str, Flags, Option<Flags>); 12] = [
        (
            EXP,
            &["-p", "builtin.module(func.func(cse,duplicate-function-elimination,canonicalize))"],
            Some(&["--cse", "--duplicate-function-elimination", "--canonicalize"]),
        ),
        (EXP, &["-p", "builtin.module(func.func(convert-gpu-to-nvvm),spirv-update-vce)"], Some(&["--cse"])),
        (EXP, &["-p", "builtin.module(cse,openacc-legalize-data)"], Some(&["--cse"])),
        (
            EXP,
            &["-p", "builtin.module(affine-loop-coalescing,affine-loop-unroll-jam,symbol-privatize)"],
            Some(&["--symbol-privatize"]),
        ),
        (EXP, &["--cse", "--one-shot-bufferize=test-analysis-only allow-unknown-ops", "--canonicalize"], None),
        (EXP, &["--symbol-privatize", "--convert-scf-to-std"], Some(&["--symbol-privatize", "--convert-scf-to-cf"])),
        (EXP, &["--as-mlir-22", "-p", nested], Some(&["-p", nested])),
        (EXP, &["--mlir-print-op-generic", "--cse", "--symbol-privatize", "--symbol-dce"], None),
        (EXP, &["--symbol-privatize=exclude=f", "--my-fusion", "--symbol-dce"], Some(&["--symbol-dce"])),
        (&unknown, &["--cse", "--symbol-privatize"], Some(&["--allow-unregistered-dialect", "--symbol-privatize"])),
        (&parts, &["--split-input-file=// cut", "--cse", "--symbol-privatize"], None),
        (
            EXP,
            &["--tosa-to-linalg", "--linalg-specialize-generic-ops", "--cse"],
            Some(&["-p", "builtin.module(func.func(tosa-to-linalg),linalg-specialize-generic-ops,cse)"]),
        ),
    ];
    for (source, ours, theirs) in cases {
        std::fs::write(&path, source)?;
        let expected = output_of(REFERENCE, theirs.unwrap_or(ours), source)?;
        for (input, piped) in [(file, ""), ("-", source)] {
            let stderr = run(&[ours, &[input]].concat(), piped)?.stderr;
            let command = stderr.lines().find_map(|line| line.strip_prefix("note: this runs the whole pipeline: "));
            assert_eq!(in_shell(command.ok_or(stderr.as_str())?, piped)?, expected, "{stderr}");
        }
    }
    Ok(())
}

fn the_command_of_the_page_starts_from_a_stage() -> Outcome {
    let pipeline = "builtin.module(func.func(tosa-to-linalg,linalg-specialize-generic-ops),one-shot-bufferize)";
    let engine = finished(EXP, pipeline);
    let notes = engine.report().stages[2].diagnostics[0].notes.join("\n");
    let command = notes.strip_prefix("given the IR of stage 1, this does the rest: ").ok_or(notes.as_str())?;
    let expected = run_tool(REFERENCE, &["-p", pipeline], EXP)?.stdout;
    assert_eq!(in_shell(command, &engine.text(1).ok_or("no IR")?)?, expected);
    Ok(())
}
