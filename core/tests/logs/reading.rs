//! However `mlir-opt` is told to print, each stage is what it gives after that many passes.

use crate::common::{Needs, Outcome, run, run_tool};
use crate::made::*;
use libtest_mimic::Trial;
use stepdown_core::Severity;
use stepdown_core::engine::fix::Edit;
use stepdown_core::engine::report::Status;
use stepdown_core::engine::{Engine, logs};

const MODULE_SCOPE: &str = "--mlir-print-ir-module-scope";

pub fn trials(needs: &Needs) -> Vec<Trial> {
    let ways: [&[&str]; 10] = [
        &[AFTER_ALL],
        &[AFTER_ALL, ONE_THREAD],
        &[BEFORE_ALL],
        &[BEFORE_ALL, AFTER_ALL],
        &[BEFORE_ALL, AFTER_ALL, "--mlir-print-ir-after-change"],
        &[AFTER_ALL, ONE_THREAD, MODULE_SCOPE],
        &[BEFORE_ALL, AFTER_ALL, ONE_THREAD, MODULE_SCOPE, "--mlir-print-debuginfo"],
        &[BEFORE_ALL, ONE_THREAD, MODULE_SCOPE],
        &[AFTER_ALL, "--mlir-print-op-generic"],
        &[AFTER_ALL, "--mlir-print-debuginfo", "--mlir-timing"],
    ];
    let way = |flags: &'static [&str]| {
        needs.trial(format!("stages_with{}", flags.concat()), move || has_each_pass(&opened(&log(flags)?)))
    };
    let older =
        |tool: &'static str| Needs::of(&[tool]).trial(format!("headings_of_{tool}"), move || older_headings(tool));
    let mut trials = vec![
        needs.trial("a_decorated_log_is_the_same", a_decorated_log_is_the_same),
        needs.trial("a_folder_is_in_its_true_order", a_folder_is_in_its_true_order),
        needs.trial("only_changes_are_stages", only_changes_are_stages),
        needs.trial("chosen_passes_show_what_ran_between", chosen_passes_show_what_ran_between),
        needs.trial("a_failed_pass_has_its_error", a_failed_pass_has_its_error),
        needs.trial("a_log_cut_anywhere_keeps_its_start", a_log_cut_anywhere_keeps_its_start),
        needs.trial("a_log_given_as_a_module_gets_advice", a_log_given_as_a_module_gets_advice),
        needs.trial("the_command_lists_prints_and_links", the_command_lists_prints_and_links),
        needs.trial("a_namesake_is_never_put_in_another_module", a_namesake_is_never_put_in_another_module),
        needs.trial("namesakes_that_stay_leave_the_module_known", namesakes_that_stay_leave_the_module_known),
        older("mlir-opt-16"),
        older("mlir-opt-19"),
    ];
    trials.extend(ways.map(way));
    trials
}

fn has_each_pass(engine: &Engine) -> Outcome {
    let mut stages: Vec<_> = stages(engine).into_iter().enumerate().collect();
    stages.retain(|(index, (name, _))| *index > 0 || name != "input");
    assert_eq!(Vec::from_iter(stages.iter().map(|(_, (name, _))| name)), pass_names());
    let mut before = after(0)?;
    for (passes, (stage, (name, status))) in (1..).zip(stages) {
        let expected = after(passes)?;
        assert_eq!(text(engine, stage), expected, "{name}");
        assert_eq!(status, if expected == before { Status::Unchanged } else { Status::Changed }, "{name}");
        before = expected;
    }
    assert_eq!(engine.report().diagnostics().next(), None);
    Ok(())
}

fn a_decorated_log_is_the_same() -> Outcome {
    let log = log(&[AFTER_ALL])?.replace("\n// -----//", "\n[3/7] compiling {\n// -----//");
    let decorated: String =
        log.lines().map(|line| format!("2026-03-01T09:30:00.123Z \x1b[1m{line}\x1b[0m\r\n")).collect();
    assert!(logs::is_log(&decorated) && !logs::is_log(MODEL));
    has_each_pass(&opened(&decorated))?;
    assert_eq!(run(&["--from-log=-"], decorated)?.stdout.trim_end(), after(PASSES.len())?);
    Ok(())
}

fn a_folder_is_in_its_true_order() -> Outcome {
    for (moments, first) in [(&[AFTER_ALL][..], 1), (&[BEFORE_ALL, AFTER_ALL], 0)] {
        let folder = tempfile::tempdir()?;
        let path = folder.path().display();
        log(&[moments, &[&format!("--mlir-print-ir-tree-dir={path}")]].concat())?;
        std::fs::write(folder.path().join("notes.txt"), [0, 1])?;
        for passes in first..=PASSES.len() {
            let printed = run(&[&format!("--from-log={path}"), &format!("--stage={}", passes - first)], "")?;
            assert_eq!((printed.stdout.trim_end(), printed.stderr.as_str()), (after(passes)?.as_str(), ""));
        }
    }
    let empty = tempfile::tempdir()?;
    assert!(run(&[&format!("--from-log={}", empty.path().display())], "")?.stderr.contains("has no dump"));
    Ok(())
}

fn only_changes_are_stages() -> Outcome {
    let engine = opened(&log(&[AFTER_ALL, "--mlir-print-ir-after-change"])?);
    let mut expected = (0..=PASSES.len()).map(after).collect::<Result<Vec<_>, _>>()?;
    expected.dedup();
    assert_eq!(Vec::from_iter((0..names(&engine).len()).map(|stage| text(&engine, stage))), expected[1..]);
    Ok(())
}

fn chosen_passes_show_what_ran_between() -> Outcome {
    let chosen = ["--mlir-print-ir-before=symbol-dce,canonicalize", "--mlir-print-ir-after=symbol-dce"];
    assert_eq!(names(&opened(&log(&chosen)?)), ["input", "symbol-dce", "before canonicalize", "canonicalize"]);
    assert_eq!(names(&opened(&log(&chosen[1..])?)), ["symbol-dce", "output"]);
    Ok(())
}

fn a_failed_pass_has_its_error() -> Outcome {
    let unranked = "func.func @f(%x: tensor<*xf32>) -> tensor<*xf32> {
        %0 = tosa.abs %x : (tensor<*xf32>) -> tensor<*xf32>
        return %0 : tensor<*xf32>
    }";
    for threads in [ONE_THREAD, "--mlir-disable-threading=false"] {
        let log = log_of(&format!("func.func private @g()\n{unranked}"), &["cse", PASSES[0]], &[AFTER_ALL, threads])?;
        let failed = opened(&log).report().stages.pop().ok_or("no stage")?;
        assert_eq!((failed.name.as_str(), failed.status), ("tosa-to-linalg", Status::Failed));
        let [error] = &failed.diagnostics[..] else { return Err(format!("{:?}", failed.diagnostics).into()) };
        assert!(error.severity == Severity::Error && error.message.contains("'tosa.abs'"), "{error:?}");
        let printed = run(&["--from-log=-"], &log)?;
        assert!(printed.code == Some(1) && printed.stderr.contains(&error.message), "{printed:?}");
        assert!(printed.stdout.contains("tosa.abs") && printed.stdout.contains("@g"), "{printed:?}");
    }
    Ok(())
}

fn a_log_cut_anywhere_keeps_its_start() -> Outcome {
    let log = log(&[AFTER_ALL, ONE_THREAD])?;
    let (second_module, start) = (log.find("(one-shot-bufferize)").ok_or("no dump")?, after(2)?);
    for end in (0..log.len()).step_by(97) {
        let engine = opened(&log[..end]);
        let texts = Vec::from_iter((0..names(&engine).len()).map(|stage| text(&engine, stage)));
        assert!(end < second_module || texts[1] == start, "cut at {end}");
    }
    let cut = opened(&log[..second_module + 400]).report().stages.pop().ok_or("no stage")?;
    assert!(cut.diagnostics.iter().any(|found| found.message == "this dump is cut off"), "{cut:?}");
    Ok(())
}

fn a_log_given_as_a_module_gets_advice() -> Outcome {
    let log = log(&[AFTER_ALL])?;
    let refused = run(&[], &log)?;
    assert!(refused.stderr.contains("help: read it with --from-log") && refused.stderr.matches("error:").count() == 1);
    let mut engine = Engine::finished(&log, "cse", false);
    assert!(engine.find_fixes());
    assert_eq!(engine.report().stages[0].diagnostics[0].fixes[0].edit, Edit::Pipeline("--from-log".to_owned()));
    Ok(())
}

fn the_command_lists_prints_and_links() -> Outcome {
    let file = tempfile::NamedTempFile::new()?;
    std::fs::write(&file, log(&[AFTER_ALL])?)?;
    let from_log = format!("--from-log={}", file.path().display());
    let listed = run(&[&from_log, "--list-stages"], "")?.stdout;
    assert_eq!(listed.lines().nth(2), Some("2    unchanged  symbol-dce"));
    let printed = run(&[&from_log], "")?;
    assert!(printed.code == Some(0) && printed.stderr.contains("--list-stages"), "{printed:?}");
    let link = run(&[&from_log, "--link=page.html"], "")?.stdout;
    assert_eq!(run(&["--from-link=-"], link)?, printed);
    assert!(run(&[&from_log, "--stage=10"], "")?.stderr.contains("the log has 10 stages"));
    assert!(run(&[&from_log, "--cse"], "")?.stderr.contains("no pass can go with --from-log"));
    assert!(run(&["--from-log"], MODEL)?.stderr.contains("the input is no log"));
    let continued = opened(&log(&[AFTER_ALL])?).continued_from(4).ok_or("no module")?;
    assert_eq!((continued.module.trim_end(), continued.pipeline.as_deref()), (after(5)?.as_str(), Some("")));
    Ok(())
}

fn older_headings(tool: &str) -> Outcome {
    let source = "func.func @f(%x: tensor<4xf32>) -> tensor<4xf32> {
        %0 = \"tosa.abs\"(%x) : (tensor<4xf32>) -> tensor<4xf32>
        return %0 : tensor<4xf32>
    }";
    let log = run_tool(tool, &[&pipeline(&[PASSES[0], "cse"]), BEFORE_ALL, AFTER_ALL], source)?.stderr;
    let expected = [("input", Status::Unchanged), ("tosa-to-linalg", Status::Changed), ("cse", Status::Unchanged)];
    assert_eq!(stages(&opened(&log)), expected.map(|(name, status)| (name.to_owned(), status)));
    assert_eq!(run(&["--from-log=-", "--check"], log)?.code, Some(0));
    Ok(())
}

/// Two nested modules, each with a function that `cse` changes, and with the same declaration.
fn nested_modules(functions: [&str; 2]) -> String {
    let module = |name: &str, function: &str, op: &str| {
        format!(
            "module @{name} {{
              func.func private @outside()
              func.func @{function}(%x: i32) -> i32 {{
                %0 = arith.{op} %x, %x : i32
                %1 = arith.{op} %x, %x : i32
                %2 = arith.{op} %0, %1 : i32
                return %2 : i32
              }}
            }}\n"
        )
    };
    module("a", functions[0], "addi") + &module("b", functions[1], "muli")
}

const NESTED_CSE: &str = "builtin.module(func.func(cse))";
const BOTH_LEVELS: &str = "builtin.module(sccp,func.func(cse))";

fn a_namesake_is_never_put_in_another_module() -> Outcome {
    let source = nested_modules(["f", "f"]);
    let [input, output] = [&[][..], &[NESTED_CSE]].map(|passes| log_of(&source, passes, &[]));
    let (input, output) = (input?, output?);
    let pipelines: [&[&str]; 4] = [
        &[NESTED_CSE],
        &["symbol-privatize{exclude=a,b}", NESTED_CSE],
        &[BOTH_LEVELS],
        &["symbol-privatize{exclude=a,b}", BOTH_LEVELS],
    ];
    for passes in pipelines {
        for flags in [&[AFTER_ALL][..], &[AFTER_ALL, ONE_THREAD], &[BEFORE_ALL, AFTER_ALL, ONE_THREAD]] {
            let engine = opened(&log_of(&source, passes, flags)?);
            let (stages, mut says_so) = (engine.report().stages, false);
            for (index, stage) in stages.iter().enumerate() {
                // A report does not repeat the remark for a pass that changed nothing.
                says_so &= stage.status == Status::Unchanged;
                says_so |= stage.diagnostics.iter().any(|it| it.message.contains("only its pass's dumps"));
                let is_true = [input.trim_end(), output.trim_end()].contains(&&*text(&engine, index));
                assert!(is_true || says_so, "{passes:?} {flags:?} {index}: {}", text(&engine, index));
                assert_eq!(stage.ops_by_dialect.is_empty(), says_so);
            }
            assert_eq!(text(&engine, stages.len() - 1), output.trim_end());
        }
    }
    Ok(())
}

fn namesakes_that_stay_leave_the_module_known() -> Outcome {
    let source = nested_modules(["f", "g"]);
    let engine = opened(&log_of(&source, &["symbol-privatize{exclude=a,b}", NESTED_CSE], &[AFTER_ALL, ONE_THREAD])?);
    assert_eq!(text(&engine, names(&engine).len() - 1), log_of(&source, &[NESTED_CSE], &[])?.trim_end());
    assert_eq!(engine.report().diagnostics().next(), None);
    Ok(())
}
