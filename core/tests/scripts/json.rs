//! `--json`.

use crate::common::exports::EXP;
use crate::common::{Outcome, run};
use serde_json::{Value, json};
use std::collections::BTreeSet;
use std::error::Error;

const MANUAL: &str = include_str!("../../../docs/scripts.md");
const MANUAL_OF_COST: &str = include_str!("../../../docs/cost.md");
const LOWER: &str = "--pass-pipeline=builtin.module(func.func(tosa-to-linalg))";

const UNRANKED: &str = "func.func @f(%x: tensor<4x8xf32>) -> tensor<*xf32> {
  %0 = tosa.reduce_sum %x {axis = 0 : i32} : (tensor<4x8xf32>) -> tensor<*xf32>
  return %0 : tensor<*xf32>
}";

/// Reading it refuses anything before or after the one document.
fn document(flags: &[&str], input: &str) -> Result<Value, Box<dyn Error>> {
    let run = run(&[&["--json"], flags].concat(), input)?;
    let document: Value = serde_json::from_str(&run.stdout)?;
    assert_eq!(document["succeeded"], run.code == Some(0), "{run:?}");
    Ok(document)
}

fn entries(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn column(list: &Value, field: &str) -> Value {
    entries(list).map(|entry| entry[field].clone()).collect()
}

/// One for each mode.
struct Documents {
    differing: Value,
    expected: Value,
    log: Value,
    isolated: Value,
    test: Value,
    reduced: Value,
    link: Value,
}

fn documents() -> Result<Documents, Box<dyn Error>> {
    let folder = tempfile::tempdir()?;
    let [other, saved] = ["other.mlir", "y.npy"].map(|name| folder.path().join(name).display().to_string());
    let negated = EXP.replace("tosa.exp", "tosa.abs");
    std::fs::write(&other, &negated)?;
    run(&[&format!("--save=0={saved}")], &negated)?;
    let log = run(&[LOWER, "--mlir-print-ir-before-all", "--mlir-print-ir-after-all"], EXP)?.stderr;
    let twice = EXP.replace("  return", "  // expected-error @+1 {{}}\n  %0 = arith.constant true\n  return");
    Ok(Documents {
        differing: document(&[LOWER, "--check", &format!("--against={other}")], EXP)?,
        expected: document(&["--run", &format!("--expect=0={saved}")], EXP)?,
        log: document(&["--from-log", "--check"], &log)?,
        isolated: document(
            &["--isolate=73:74", "--cost"],
            include_str!("../../../static/examples/keras_dscnn_int8.mlir"),
        )?,
        test: document(&["--verify-diagnostics", "--split-input-file", "--cse"], &format!("{EXP}// -----\n{twice}"))?,
        reduced: document(&["--reduce", LOWER], UNRANKED)?,
        link: document(&["--link=https://example.org/"], EXP)?,
    })
}

/// Each field as its object and its name. Every place is one kind of object.
fn gather(value: &Value, object: &str, fields: &mut BTreeSet<(String, String)>) {
    entries(value).for_each(|entry| gather(entry, &format!("{object}[]"), fields));
    for (name, inner) in value.as_object().into_iter().flatten() {
        fields.insert((object.to_owned(), name.clone()));
        let path = if object.is_empty() || name == "place" { name.clone() } else { format!("{object}.{name}") };
        gather(inner, &path, fields);
    }
}

/// A table's heading names the object. A row's first cell names fields, with the path to them if they lie deeper.
fn documented() -> BTreeSet<(String, String)> {
    let (mut fields, mut object) = (BTreeSet::new(), None);
    for line in MANUAL.lines() {
        let cell = line.strip_prefix("| ").and_then(|row| row.split(" |").next());
        let mut names = cell.into_iter().flat_map(|cell| cell.split('`').skip(1).step_by(2));
        match (cell, object) {
            (None, _) => object = None,
            (Some(heading), None) if heading.starts_with("Field") => object = Some(names.next().unwrap_or("")),
            (Some(_), None) => {}
            (Some(_), Some(object)) => fields.extend(names.map(|name| {
                let path = format!("{object}.{name}");
                let (within, name) = path.rsplit_once('.').unwrap_or_default();
                (within.trim_start_matches('.').to_owned(), name.to_owned())
            })),
        }
    }
    fields
}

pub fn the_manual_has_just_the_fields_that_come() -> Outcome {
    let Documents { differing, expected, log, isolated, test, reduced, link } = documents()?;
    let (misspelt, unranked) = (document(&[], &EXP.replace("tosa.exp", "tosa.exq"))?, document(&[LOWER], UNRANKED)?);
    let mut fields = BTreeSet::new();
    for document in [differing, expected, log, isolated, test, reduced, link, misspelt, unranked] {
        gather(&document, "", &mut fields);
    }
    let (of_cost, fields): (BTreeSet<_>, _) = fields.into_iter().partition(|(within, _)| within.contains(".cost"));
    assert!(of_cost.len() > 10, "{of_cost:?}");
    for (_, name) in of_cost {
        assert!(MANUAL_OF_COST.contains(&format!("`{name}`")), "{name}");
    }
    let documented = documented();
    let unmatched = Vec::from_iter(fields.symmetric_difference(&documented));
    assert!(unmatched.is_empty(), "only in the manual, or only in the output: {unmatched:?}");
    Ok(())
}

pub fn each_mode_gives_its_data() -> Outcome {
    let Documents { differing, expected, log, isolated, test, reduced, link } = documents()?;
    let check = &differing["checks"][0];
    assert_eq!(column(&check["stages"], "verdict"), json!(["reference", "same", "differs"]));
    assert_eq!((&check["passed"], &check["functions"]), (&json!(false), &json!(["f"])));
    let error = entries(&differing["diagnostics"]).find(|it| it["code"] == "wrong-result").ok_or("no error")?;
    assert_eq!((&error["stage"], &error["message"]), (&json!(2), &check["stages"][2]["message"]));

    let ran = &expected["runs"][0];
    assert_eq!((&ran["expected"][0]["agrees"], &ran["results"][0]["shape"]), (&json!(false), &json!([4])));
    assert_eq!(entries(&ran["results"][0]["values"]).filter(|value| value.is_f64()).count(), 4);

    assert_eq!(column(&log["checks"][0]["stages"], "verdict"), json!(["reference", "same"]));
    assert!(isolated["stages"][0]["ir"].as_str().is_some_and(|ir| ir.contains("@main")), "{isolated}");

    assert_eq!(column(&test["stages"], "status"), json!(["partly-failed", "unchanged"]));
    assert_eq!((&test["succeeded"], &test["diagnostics"][0]["code"]), (&json!(true), &json!("redefinition")));
    assert_eq!((&test["expectations"][0]["line"], &test["expectations"][0]["met"]), (&json!(9), &json!(true)));

    let text = |value: &Value| value.as_str().map(str::to_owned).ok_or("no text");
    let [command, module] = [text(&reduced["reduced"]["command"])?, text(&reduced["reduced"]["module"])?];
    assert_eq!(format!("// RUN: {command}\n{module}"), run(&["--reduce", LOWER], UNRANKED)?.stdout);
    assert_eq!(run(&["--from-link", &text(&link["link"])?], "")?.stdout, run(&[], EXP)?.stdout);
    Ok(())
}

pub fn a_fix_can_be_applied_by_a_script() -> Outcome {
    let misspelt =
        document(&["--split-input-file"], &format!("{EXP}// -----\n{}", EXP.replace("tosa.exp", "tosa.exq")))?;
    let change = json!({"start": {"line": 7, "column": 8}, "end": {"line": 7, "column": 16}, "text": "tosa.exp"});
    assert_eq!(misspelt["diagnostics"][0]["fixes"][0]["source"], json!([change]));

    for (flag, source) in [(LOWER, UNRANKED), ("--convert-to-emitc", EXP), ("--convert-krnl-to-llvm", EXP)] {
        let failed = document(&[flag, "--seed=3"], source)?;
        let mut fixes = entries(&failed["diagnostics"]).flat_map(|it| entries(&it["fixes"]));
        let fix = fixes.find(|fix| fix["pipeline"].is_array()).ok_or(failed.to_string())?;
        let arguments = Vec::from_iter(entries(&fix["pipeline"]).filter_map(Value::as_str));
        assert_eq!(document(&arguments, source)?["succeeded"], true, "{arguments:?}");
    }
    Ok(())
}

pub fn a_typo_is_mended_before_it_is_skipped() -> Outcome {
    for (flags, passes, count) in [
        (&["--canonicalise"][..], "canonicalize", 2),
        (&["--canonicalize=top-dwn=false"], "canonicalize{top-down=false}", 1),
        (&["-p", "builtin.module(canonicalise{top-dwn=false},cse)"], "canonicalize{top-down=false},cse", 2),
    ] {
        let refused = document(&[flags, &["--split-input-file=// it's cut", "--check"]].concat(), EXP)?;
        let fixes = &refused["diagnostics"][0]["fixes"];
        let mended = json!(["--split-input-file=// it's cut", format!("--pass-pipeline=builtin.module({passes})")]);
        assert_eq!((&fixes[0]["pipeline"], entries(fixes).count()), (&mended, count), "{refused}");
    }
    Ok(())
}

pub fn no_number_loses_its_value() -> Outcome {
    for (constant, ty, values) in [
        ("[0x7FC00000, 0x7F800000, 0xFF800000, 0.5]", "4xf32", json!(["NaN", "Infinity", "-Infinity", 0.5])),
        ("[-9007199254740991, 9007199254740993]", "2xi64", json!([-9_007_199_254_740_991_i64, "9007199254740993"])),
        ("[-128, 127]", "2xi8", json!([-128, 127])),
        ("[255, 0]", "2xui8", json!([255, 0])),
        ("[18446744073709551615]", "1xui64", json!(["18446744073709551615"])),
        ("[[true], [false]]", "2x1xi1", json!([true, false])),
    ] {
        let ty = format!("tensor<{ty}>");
        let source = format!(
            "func.func @main() -> {ty} {{\n%0 = \"tosa.const\"() {{values = dense<{constant}> : {ty}}} : () -> {ty}\nreturn %0 : {ty}\n}}"
        );
        let ran = document(&["--run"], &source)?;
        assert_eq!(ran["runs"][0]["results"][0]["values"], values, "{ran}");
    }
    Ok(())
}

pub fn a_refusal_is_one_document() -> Outcome {
    for (flags, code) in [
        (&["--seed=x"][..], "pipeline"),
        (&["--tosa-to-linlag"], "pipeline"),
        (&["--link=https://example.org/", "--reduce"], "pipeline"),
        (&["no-such-file.mlir"], "other"),
        (&["--from-link=nonsense"], "other"),
        (&["--reduce"], "other"),
        (&["-o", "no-such-folder/out.json"], "other"),
        (&["--save=0=no-such-folder/y.npy"], "other"),
    ] {
        let refused = document(flags, EXP)?;
        let error = entries(&refused["diagnostics"]).last().ok_or("no error")?;
        assert_eq!((&refused["succeeded"], &error["code"]), (&json!(false), &json!(code)), "{flags:?}");
    }
    assert_eq!(document(&["--version"], "")?["output"], run(&["--version"], "")?.stdout);
    Ok(())
}
