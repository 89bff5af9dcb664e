//! Logs that `mlir-opt` 22 does not make: of other dialects, other versions and crashes, and large ones.

use crate::common::{Needs, Outcome, run};
use crate::made::{names, opened, stages, text};
use libtest_mimic::Trial;
use stepdown_core::Severity;
use stepdown_core::engine::report::Status::{Changed, Failed, Unchanged};
use stepdown_core::engine::{limits, logs};

pub fn trials(needs: &Needs) -> Vec<Trial> {
    vec![
        needs.trial("every_form_of_heading_is_read", every_form_of_heading_is_read),
        needs.trial("unknown_dialects_stay_text_in_their_place", unknown_dialects_stay_text_in_their_place),
        needs.trial("interleaved_functions_share_their_stages", interleaved_functions_share_their_stages),
        needs.trial("a_crash_is_the_pass_that_was_under_way", a_crash_is_the_pass_that_was_under_way),
        needs.trial("a_large_log_is_read_as_it_is_needed", a_large_log_is_read_as_it_is_needed),
        needs.trial("too_many_stages_are_refused", too_many_stages_are_refused),
    ]
}

fn dump(heading: &str, ir: &str) -> String {
    format!("// -----// IR Dump {heading} //----- //\n{ir}\n\n")
}

fn function(name: &str, value: usize) -> String {
    format!("func.func @{name}() -> i32 {{\n  %0 = arith.constant {value} : i32\n  return %0 : i32\n}}")
}

fn every_form_of_heading_is_read() -> Outcome {
    let headings = [
        "*** IR Dump After Canonicalizer ***",
        "// *** IR Dump After CSE ***",
        "// -----// IR Dump After mlir::npu::Tile //----- //",
        "// -----// IR Dump After (anonymous namespace)::Fuse () //----- //",
        "// -----// IR Dump After CanonicalizerPass: canonicalize{top-down=true} //----- //",
        "// -----// IR Dump After Pack Failed //----- //",
    ];
    let engine = opened(&headings.map(|heading| format!("{heading}\nmodule {{\n}}\n\n")).concat());
    assert_eq!(names(&engine), ["Canonicalizer", "CSE", "Tile", "Fuse", "canonicalize", "Pack"]);
    let report = engine.report();
    assert_eq!((report.stages[4].options.as_str(), report.stages[5].status), ("top-down=true", Failed));
    assert!(!logs::is_log(&format!("// CHECK: {}\n", headings[2]).repeat(2)));
    Ok(())
}

fn unknown_dialects_stay_text_in_their_place() -> Outcome {
    let module = "#m = affine_map<(d0) -> (d0)>\nmodule {\n  npu.global @w : i32\n  npu.module @core {\n    \
                  npu.func @k() {\n      npu.copy #m\n    }\n  }\n}";
    let log = dump("After A (a)", module)
        + &dump("After B (b)", "npu.func @k() {\n  npu.copy affine_map<(d0) -> (d0)>\n}")
        + &dump("After C (c)", "npu.func @k() {\n  npu.dma\n}");
    let engine = opened(&log);
    assert_eq!(Vec::from_iter(stages(&engine).into_iter().map(|(_, status)| status)), [Changed, Unchanged, Changed]);
    let expected = module.replace("npu.copy #m", "npu.dma");
    assert_eq!(text(&engine, 2), expected);
    assert_eq!(engine.continued_from(2).ok_or("no text")?.module.trim_end(), expected);
    let why = &engine.report().stages[2].diagnostics[0];
    assert!(why.severity == Severity::Remark && why.message.contains("npu"), "{why:?}");
    let printed = run(&["--from-log=-"], &log)?;
    assert_eq!((printed.code, printed.stdout.trim_end()), (Some(0), expected.as_str()));
    assert_eq!(run(&["--from-log=-", "--run"], &log)?.code, Some(1));
    Ok(())
}

fn interleaved_functions_share_their_stages() -> Outcome {
    let order = [("f", "a", 1), ("g", "a", 11), ("g", "b", 12), ("f", "c", 3), ("g", "c", 13), ("f", "a", 4)];
    let log = order.map(|(name, pass, value)| dump(&format!("After P ({pass})"), &function(name, value))).concat();
    let engine = opened(&log);
    assert_eq!(names(&engine), ["a", "b", "c", "a"]);
    for (stage, values) in [[1, 11], [1, 12], [3, 13], [4, 13]].into_iter().enumerate() {
        assert!(values.iter().all(|value| text(&engine, stage).contains(&format!("constant {value} :"))), "{stage}");
    }
    Ok(())
}

fn a_crash_is_the_pass_that_was_under_way() -> Outcome {
    let log = dump("Before A (a)", &function("f", 1))
        + "x.mlir:1:1: warning: slow\n"
        + &dump("Before B (b)", &function("f", 2));
    let report = opened(&(log + "LLVM ERROR: no such type\n")).report();
    let told = |stage: usize| (report.stages[stage].status, report.stages[stage].diagnostics[0].message.as_str());
    assert_eq!([told(1), told(2)], [(Changed, "slow"), (Failed, "LLVM ERROR: no such type")]);
    Ok(())
}

fn a_large_log_is_read_as_it_is_needed() -> Outcome {
    let (padding, count) = (format!("  // {}\n", "x".repeat(1 << 20)), (limits::LOG_BYTES_HELD >> 20) + 4);
    let module = |value| format!("module {{\n  {}\n{padding}}}", function("f", value).replace('\n', "\n  "));
    let mut engine = opened(&String::from_iter((0..count).map(|value| dump("After P (p)", &module(value)))));
    let read = |engine: &stepdown_core::engine::Engine| {
        engine.report().stages.iter().filter(|stage| !stage.ops_by_dialect.is_empty()).count()
    };
    assert!(read(&engine) <= (limits::LOG_BYTES_READ_AT_ONCE >> 20) + 1);
    let texts = Vec::from_iter((0..count).map(|stage| text(&engine, stage)));
    engine.forget_dumps();
    assert_eq!(read(&engine), count);
    assert!(texts[20].contains("constant 20 :") && text(&engine, 20) == texts[20]);
    Ok(())
}

fn too_many_stages_are_refused() -> Outcome {
    let refused = run(&["--from-log=-"], dump("After P (p)", "module {\n}").repeat(limits::LOG_STAGES + 1))?;
    assert!(refused.code == Some(1) && refused.stderr.contains("more than the limit"), "{refused:?}");
    Ok(())
}
