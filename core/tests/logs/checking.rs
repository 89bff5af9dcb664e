//! Check, `--run` and LLVM IR over a log.

use crate::common::{Needs, Outcome, TO_LLVM, run, run_tool};
use crate::made::*;
use libtest_mimic::Trial;

const CHECK: [&str; 2] = ["--from-log=-", "--check"];

pub fn trials(needs: &Needs) -> Vec<Trial> {
    vec![
        needs.trial("a_sound_log_passes", a_sound_log_passes),
        needs.trial("the_first_wrong_pass_is_named", the_first_wrong_pass_is_named),
        needs.trial("a_dump_that_cannot_run_is_stepped_over", a_dump_that_cannot_run_is_stepped_over),
        needs.trial("weights_that_a_pass_made_accuse_nobody", weights_that_a_pass_made_accuse_nobody),
        needs.trial("ops_folded_into_weights_accuse_nobody", ops_folded_into_weights_accuse_nobody),
        needs.trial("other_weights_are_no_evidence", other_weights_are_no_evidence),
        needs.trial("the_last_stage_runs_and_translates", the_last_stage_runs_and_translates),
    ]
}

/// With an edit to the dumps from the first that has `from` in its heading up to the next that has `to`.
fn planted(log: &str, [from, to]: [&str; 2], [old, new]: [&str; 2]) -> String {
    let mut is_within = false;
    let edited = |dump: &str| {
        let heading = dump.lines().next().unwrap_or_default();
        is_within = heading.contains(from) || (is_within && !heading.contains(to));
        if is_within { dump.replace(old, new) } else { dump.to_owned() }
    };
    log.split_inclusive("IR Dump").map(edited).collect()
}

fn a_sound_log_passes() -> Outcome {
    let elided = ["--mlir-elide-elementsattrs-if-larger=2", "--mlir-elide-resource-strings-if-larger=2"];
    for flags in [&[][..], &elided, &["--mlir-print-local-scope"]] {
        let checked = run(&CHECK, log(&[flags, &[BEFORE_ALL, AFTER_ALL]].concat())?)?;
        assert_eq!(
            (checked.code, checked.stderr.matches(": same result").count()),
            (Some(0), PASSES.len()),
            "{checked:?}"
        );
        assert_eq!(checked.stderr.contains("seeded values stand in"), !flags.is_empty(), "{checked:?}");
    }
    Ok(())
}

fn the_first_wrong_pass_is_named() -> Outcome {
    let log = planted(&log(&[AFTER_ALL, ONE_THREAD])?, ["(canonicalize)", "none"], ["arith.subf", "arith.addf"]);
    let checked = run(&CHECK, &log)?;
    assert!(
        checked.code == Some(1) && checked.stderr.contains("error: canonicalize changes the result"),
        "{checked:?}"
    );
    let checked = run(&CHECK, planted(&log, ["(one-shot-bufferize)", "none"], ["arith.subf", "arith.addf"]))?;
    assert!(checked.stderr.contains("error: one-shot-bufferize changes the result"), "{checked:?}");
    assert_eq!(checked.stderr.matches("error:").count(), 1, "{checked:?}");
    Ok(())
}

fn a_dump_that_cannot_run_is_stepped_over() -> Outcome {
    let (sound, theirs) = (log(&[AFTER_ALL, ONE_THREAD])?, ["arith.subf", "npu.sub"]);
    let log = planted(&sound, ["(one-shot-bufferize)", "(convert-linalg"], theirs);
    let checked = run(&CHECK, &log)?;
    assert!(
        checked.code == Some(0) && checked.stderr.contains("stepped over one-shot-bufferize (stage 3)"),
        "{checked:?}"
    );
    let checked = run(&CHECK, planted(&log, ["(convert-linalg", "none"], ["arith.subf", "arith.addf"]))?;
    assert!(checked.stderr.contains("error: convert-linalg-to-parallel-loops changes"), "{checked:?}");
    assert!(checked.stderr.contains("whose dump did not run: one-shot-bufferize"), "{checked:?}");

    let checked = run(&CHECK, planted(&sound, ["(tosa-to-linalg)", "(one-shot-bufferize)"], theirs))?;
    assert!(checked.code == Some(0) && checked.stderr.contains("stage 3, one-shot-bufferize: ran"), "{checked:?}");
    let checked = run(&CHECK, sound.replace(theirs[0], theirs[1]))?;
    assert!(checked.code == Some(1) && checked.stderr.contains("no two dumps that could be compared"), "{checked:?}");
    Ok(())
}

fn weights_that_a_pass_made_accuse_nobody() -> Outcome {
    let source = r#"func.func @main(%x: tensor<3x2xf32>) -> tensor<3x2xf32> {
      %w = "tosa.const"() <{values = dense<[[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]> : tensor<2x3xf32>}> : () -> tensor<2x3xf32>
      %t = tosa.transpose %w {perms = array<i32: 1, 0>} : (tensor<2x3xf32>) -> tensor<3x2xf32>
      %0 = tosa.sub %x, %t : (tensor<3x2xf32>, tensor<3x2xf32>) -> tensor<3x2xf32>
      return %0 : tensor<3x2xf32>
    }"#;
    let passes = ["cse", "func.func(tosa-layerwise-constant-fold,tosa-to-linalg)"];
    let log = log_of(source, &passes, &[AFTER_ALL, "--mlir-elide-elementsattrs-if-larger=4"])?;
    let checked = run(&CHECK, &log)?;
    assert!(checked.code == Some(0) && checked.stderr.contains("no earlier stage has"), "{checked:?}");
    assert!(run(&CHECK, log.replace("arith.subf", "arith.addf"))?.stderr.contains("error: tosa-to-linalg changes"));
    assert_eq!(run(&["--from-log=-", "--run"], log)?.code, Some(0));
    Ok(())
}

fn other_weights_are_no_evidence() -> Outcome {
    let module = |weights: &str| {
        let body = format!("%w = arith.constant {weights} : T\n  %0 = arith.addf %x, %w : T\n  return %0 : T");
        format!("func.func @main(%x: T) -> T {{\n  {body}\n}}\n").replace('T', "tensor<4xf32>")
    };
    let log = |dumps: &[&str]| {
        let dump = |weights: &&str| format!("// -----// IR Dump After CSE (cse) //----- //\n{}\n", module(weights));
        dumps.iter().map(dump).collect::<String>()
    };
    let (elided, real) = ("dense_resource<__elided__>", "dense<1.0>");
    for dumps in [&[elided, real][..], &[real, real, elided]] {
        let checked = run(&CHECK, log(dumps))?;
        assert!(checked.code == Some(1) && checked.stderr.contains("no two dumps that could be"), "{checked:?}");
    }
    assert_eq!(run(&CHECK, log(&[real, real]))?.code, Some(0));

    let second = format!("{}/other-weights.mlir", env!("CARGO_TARGET_TMPDIR"));
    std::fs::write(&second, module(elided))?;
    let checked = run(&[&CHECK[..], &["--against", &second]].concat(), log(&[real, &format!("{{marked}} {real}")]))?;
    assert!(checked.code == Some(1) && checked.stderr.contains("other-weights.mlir: cannot run"), "{checked:?}");
    Ok(())
}

fn ops_folded_into_weights_accuse_nobody() -> Outcome {
    let with = |ops: &str| {
        let text = format!(
            r#"func.func @main(%x: T) -> T {{
              %w = "tosa.const"() <{{values = dense<[[1.0, 2.0, 3.0], [4.0, 5.0, 6.0], [7.0, 8.0, 9.0]]> : T}}> : () -> T
              %shift = "tosa.const"() <{{values = dense<0> : tensor<1xi8>}}> : () -> tensor<1xi8>
              {ops}
              return %r : T
            }}"#
        );
        text.replace('T', "tensor<3x3xf32>")
    };
    let elided = [BEFORE_ALL, AFTER_ALL, "--mlir-elide-elementsattrs-if-larger=4"];
    let is_undecided = |stderr: &str| stderr.contains("may have folded ops") && !stderr.contains("different result");

    let transposed =
        with("%t = tosa.transpose %w {perms = array<i32: 1, 0>} : (T) -> T\n%r = tosa.sub %x, %t : (T, T) -> T");
    let log = log_of(&transposed, &["func.func(tosa-layerwise-constant-fold,tosa-to-linalg)"], &elided)?;
    let checked = run(&CHECK, &log)?;
    assert!(checked.code == Some(0) && is_undecided(&checked.stderr), "{checked:?}");
    let checked = run(&CHECK, log.replace("arith.subf", "arith.addf"))?;
    assert!(
        checked.stderr.contains("error: tosa-to-linalg changes") && checked.stderr.contains("the same seeded ones")
    );

    // A pass that takes other ops away is still judged.
    let passes = ["func.func(tosa-to-linalg-named,tosa-to-linalg)", "canonicalize"];
    let log =
        planted(&log_of(&transposed, &passes, &elided)?, ["After Canonicalize", "none"], ["arith.subf", "arith.addf"]);
    assert!(run(&CHECK, log)?.stderr.contains("error: canonicalize changes"));

    // One pass both folds and lowers, so its dump has more ops than the one before.
    let product = "%p = tosa.mul %x, %w, %shift : (T, T, tensor<1xi8>) -> T";
    let (doubled, tail) = (format!("{product}\n%d = tosa.add %p, %p : (T, T) -> T"), "%r = tosa.tanh %d : (T) -> T");
    for (before, after) in [
        (transposed, with("%r = tosa.sub %x, %w : (T, T) -> T")),
        (with(&doubled.replace("%d", "%r")), with(&product.replace("%p", "%r"))),
        (with(&format!("{doubled}\n{tail}")), with(&format!("{}\n{tail}", product.replace("%p", "%d")))),
    ] {
        let dump = |source: &str, pass| log_of(source, &[pass], &elided[1..]);
        let log = dump(&before, "symbol-dce")? + &dump(&after, "func.func(tosa-to-linalg)")?;
        let checked = run(&CHECK, log)?;
        assert!(is_undecided(&checked.stderr), "{checked:?}");
    }
    Ok(())
}

fn the_last_stage_runs_and_translates() -> Outcome {
    let log = run_tool(REFERENCE, &["-p", TO_LLVM, AFTER_ALL], MODEL)?;
    let input = "--input=0=4,4,4,4";
    let ran = run(&["--from-log=-", "--run", "--check", input], &log.stderr)?;
    assert_eq!((ran.code, &ran.stdout), (Some(0), &run(&["--run", input], MODEL)?.stdout), "{ran:?}");
    let translated = run(&["--from-log=-", "--mlir-to-llvmir"], &log.stderr)?.stdout;
    assert!(translated.contains("define ") && translated == run(&["--mlir-to-llvmir"], log.stdout)?.stdout);
    Ok(())
}
