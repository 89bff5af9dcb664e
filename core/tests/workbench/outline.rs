//! Reading the pipeline field as a list of passes, and writing it back.
#![allow(clippy::unwrap_used)]

use stepdown_core::engine::Engine;
use stepdown_core::engine::link::{self, State};
use stepdown_core::engine::outline::{Control, Entry, Field, Outline};

fn field(text: &str) -> Field {
    Field { text: text.into(), switched_off: Vec::new() }
}

fn edit(field: &Field, as_mlir_22: bool, change: impl FnOnce(&mut Vec<Entry>)) -> Outline {
    let mut entries = Engine::outline(field.clone(), None, as_mlir_22).unwrap().entries;
    change(&mut entries);
    Engine::outline(field.clone(), Some(entries), as_mlir_22).unwrap()
}

fn edited(text: &str, change: impl FnOnce(&mut Vec<Entry>)) -> String {
    edit(&field(text), false, change).field.text
}

/// The names, with those that are off in brackets.
fn listed(field: Field) -> String {
    let name = |entry: Entry| if entry.on { entry.name } else { format!("[{}]", entry.name) };
    Engine::outline(field, None, false).unwrap().entries.into_iter().map(name).collect::<Vec<_>>().join(" ")
}

#[test]
fn the_style_and_the_other_words_stay() {
    for (before, after) in [
        ("cse,inline", "inline,cse"),
        ("\u{feff}cse,\u{a0}inline", "inline, cse"),
        ("builtin.module(func.func(cse), inline)", "builtin.module(inline, func.func(cse))"),
        ("builtin.module(\r\n\tcse,\r\n\tinline\r\n)", "builtin.module(\n  inline,\n  cse\n)"),
        ("--seed 3 -cse --verify-diagnostics --inline", "--seed 3 --inline --cse --verify-diagnostics"),
        ("-p 'builtin.module(cse,inline)' --check", "--pass-pipeline='builtin.module(inline,cse)' --check"),
        ("mlir-opt é.mlir \\\n --cse --inline | FileCheck %s", "mlir-opt é.mlir \\\n --inline --cse | FileCheck %s"),
        ("mlir-opt --cse --inline=a=1 b=2 x.mlir", "mlir-opt --inline='a=1 b=2' --cse x.mlir"),
        ("gpu.module(theirs{a={b c} d}),cse", "cse,gpu.module(theirs{a={b c} d})"),
    ] {
        assert_eq!(edited(before, |entries| entries.swap(0, 1)), after);
        assert_eq!(edited(before, |_| {}), before);
    }
}

#[test]
fn a_new_pass_nests_where_it_can_run() {
    let add = |entries: &mut Vec<Entry>| entries.extend(["tosa-to-linalg", "cse", "inline"].map(Entry::new));
    assert_eq!(edited("", add), "builtin.module(func.func(tosa-to-linalg,cse),inline)");
    assert_eq!(edited("cse", add), "cse,tosa-to-linalg,cse,inline");
    assert_eq!(edited("--cse", add), "--cse --tosa-to-linalg --cse --inline");
    assert_eq!(
        edited("--check", add),
        "--check --pass-pipeline='builtin.module(func.func(tosa-to-linalg,cse),inline)'"
    );
    assert_eq!(
        edit(&field("--cse"), true, add).field.text,
        "--pass-pipeline='builtin.module(cse,func.func(tosa-to-linalg,cse),inline)'"
    );
}

#[test]
fn every_pass_and_option_is_written_so_that_it_runs() {
    for model in ["", "builtin.module(func.func(cse))", "cse", "--cse", "mlir-opt in.mlir --cse"] {
        for pass in Engine::passes() {
            let mut entry = Entry::new(&pass.name);
            for option in &pass.options {
                let value = match option.control {
                    Control::Switch => "true".into(),
                    Control::Integer => "3".into(),
                    Control::Number => "0.5".into(),
                    Control::OneChoice => option.choices.last().unwrap().clone(),
                    Control::Integers => "2,3".to_owned(),
                    Control::ManyChoices => option.choices.join(","),
                };
                entry.set(&option.name, Some(value));
            }
            let written = edit(&field(model), true, |entries| entries.push(entry.clone()));
            assert_eq!(written.error, None, "{}", written.field.text);
            let read = Engine::outline(written.field, None, true).unwrap().entries.pop().unwrap();
            assert!(pass.options.iter().all(|option| read.value(&option.name) == entry.value(&option.name)));
        }
    }
}

#[test]
fn an_option_changes_alone() {
    let text = "canonicalize{test-convergence top-down=0 max-iterations=2}";
    let entry = &Engine::outline(field(text), None, false).unwrap().entries[0];
    assert_eq!([entry.value("test-convergence"), entry.value("top-down")], [Some("true"), Some("false")]);
    let changed = edited(text, |entries| {
        entries[0].set("top-down", None);
        entries[0].set("max-iterations", Some("5".into()));
    });
    assert_eq!(changed, "canonicalize{test-convergence max-iterations=5}");
}

#[test]
fn passes_switched_off_come_back_from_a_link_as_they_were() {
    for text in [
        "builtin.module(cse,func.func(canonicalize{top-down=false}),cse)",
        "cse,canonicalize{top-down=false}",
        "--cse --canonicalize='top-down=false'",
        "--check --cse --inline",
    ] {
        let off = edit(&field(text), false, |entries| entries.iter_mut().for_each(|entry| entry.on = false)).field;
        assert!(!off.text.contains("cse"));
        let link = link::encode(&State { pipeline: off.text, switched_off: off.switched_off, ..State::default() });
        let state = link::decode(&link.unwrap()).unwrap();
        let opened = Field { text: state.pipeline, switched_off: state.switched_off };
        assert_eq!(
            edit(&opened, false, |entries| entries.iter_mut().for_each(|entry| entry.on = true)).field,
            field(text)
        );
    }
    assert_eq!(edited("mlir-opt a.mlir --cse", Vec::clear), "mlir-opt a.mlir --pass-pipeline='builtin.module()'");
}

#[test]
fn a_pass_that_is_off_follows_its_neighbours_through_edits_by_hand() {
    let off = edit(&field("inline,cse,symbol-dce"), false, |entries| entries[1].on = false).field;
    for (text, expected) in [
        ("inline,symbol-dce", "inline [cse] symbol-dce"),
        ("--canonicalize --inline --inline --symbol-dce", "canonicalize inline inline [cse] symbol-dce"),
        ("symbol-dce", "[cse] symbol-dce"),
        ("canonicalize,inline", "canonicalize inline [cse]"),
        ("", "[cse]"),
    ] {
        assert_eq!(listed(Field { text: text.into(), ..off.clone() }), expected);
    }
}

#[test]
fn a_pipe_and_a_repeated_list_are_shown_whole() {
    let piped = "-p 'builtin.module(cse)' | mlir-opt –inline --check";
    assert_eq!(listed(field(piped)), "cse inline");
    let swapped = edited(piped, |entries| entries.swap(0, 1));
    assert_eq!(swapped, "--pass-pipeline='builtin.module(inline,cse)' | mlir-opt --check");
    let target = Engine::outline(field("tosa-attach-target{profiles=pro_int profiles=pro_fp}"), None, false).unwrap();
    assert_eq!(target.entries[0].value("profiles"), Some("pro_int,pro_fp"));
}

#[test]
fn errors_are_told_apart() {
    for unreadable in ["builtin.module(cse", "--cse='a", "--cse -p inline", &"cse,".repeat(1001)] {
        assert!(Engine::outline(field(unreadable), None, false).is_err(), "{unreadable}");
    }
    let misspelt = Engine::outline(field("canonicalise,tosa-to-linalg-pipeline"), None, false).unwrap();
    assert_eq!(misspelt.entries.len(), 2);
    assert!(misspelt.error.unwrap().contains("canonicalise"));
}
