//! `--preset` stands for a pipeline of the page, wherever a pipeline can stand.

mod common;

use common::exports::{EXP, export};
use common::{Outcome, run};
use stepdown_core::engine::Engine;
use stepdown_core::engine::export::Export;
use stepdown_core::engine::outline::{Entry, Field};
use stepdown_core::engine::presets::{BY_NAME, TO_LINALG};

#[test]
fn a_preset_is_its_pipeline() -> Outcome {
    for (name, pipeline) in BY_NAME {
        let by_name = run(&["--preset", name], EXP)?;
        assert_eq!((by_name.code, by_name.stderr.as_str()), (Some(0), ""), "{name}");
        assert_eq!(by_name, run(&["--pass-pipeline", pipeline], EXP)?, "{name}");
    }
    Ok(())
}

#[test]
fn other_passes_run_where_they_are_written() -> Outcome {
    let spelled_out = TO_LINALG.replace("module(", "module(symbol-dce,").replace("))", "),cse)");
    let expected = run(&["--dump-pass-pipeline", "--pass-pipeline", &spelled_out], EXP)?;
    for after in ["--cse", "--pass-pipeline=builtin.module(cse)"] {
        assert_eq!(run(&["--dump-pass-pipeline", "--symbol-dce", "--preset=to-linalg", after], EXP)?, expected);
    }
    Ok(())
}

#[test]
fn a_wrong_name_gets_the_list() -> Outcome {
    let refused = run(&["--preset=llvm"], EXP)?;
    assert_eq!((refused.code, refused.stdout.as_str()), (Some(1), ""));
    assert!(BY_NAME.iter().all(|(name, _)| refused.stderr.contains(name)), "{}", refused.stderr);
    Ok(())
}

#[test]
fn an_export_spells_out_the_passes() -> Outcome {
    assert_eq!(export(EXP, "--preset=to-linalg", Export::Command)?, export(EXP, TO_LINALG, Export::Command)?);
    Ok(())
}

#[test]
fn a_link_keeps_the_passes() -> Outcome {
    let link = run(&["--preset=to-loops", "--cse", "--link=http://localhost/"], EXP)?.stdout;
    let opened = run(&["--from-link", link.trim()], "")?;
    assert!(opened.stdout.contains("scf.for"), "{opened:?}");
    assert_eq!(opened, run(&["--preset=to-loops", "--cse"], EXP)?);
    Ok(())
}

#[test]
fn the_builder_spells_out_a_preset_that_it_changes() -> Outcome {
    let field = Field { text: "--preset to-linalg --check".to_owned(), switched_off: Vec::new() };
    let outline = |entries| Engine::outline(field.clone(), entries, false).map_err(|error| format!("{error:?}"));
    let edited = outline(Some([outline(None)?.entries, vec![Entry::new("cse")]].concat()))?;
    assert_eq!(edited.field.text, format!("--pass-pipeline='{}' --check", TO_LINALG.replace("))", ",cse))")));
    Ok(())
}
