//! No input crashes: a sweep of every TOSA op over odd types and values, and seeded mutations of the file tests.
//!
//! By default each test takes a fixed sample. `EXHAUSTIVE=1` takes every case of the sweep, and far more mutations.

#![cfg(test)]

mod mutate;
mod promises;
mod seeds;
mod sweep;

use fastrand::Rng;
use promises::{Kept, reads_back, survives_passes};
use std::collections::BTreeSet;
use std::panic::catch_unwind;
use std::path::Path;

fn is_exhaustive() -> bool {
    std::env::var_os("EXHAUSTIVE").is_some()
}

/// Holds each source against the promise, and prints the first example of each kind of failure.
fn check(name: &str, sources: impl IntoIterator<Item = String>, promise: fn(&str) -> Kept) {
    // A hang or an abort reports nothing, so the source that is running is kept where it can be found.
    let running = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name).with_extension("mlir");
    let (mut kinds, mut count) = (BTreeSet::<String>::new(), 0);
    for source in sources {
        std::fs::write(&running, &source).unwrap();
        count += 1;
        let Err(failure) = catch_unwind(|| promise(&source)).unwrap_or_else(|panic| {
            let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
            Err(format!("panic: {}", message.unwrap_or_default()))
        }) else {
            continue;
        };
        let kind = failure.lines().take(1).flat_map(str::chars).filter(|c| c.is_alphabetic()).take(90).collect();
        if kinds.insert(kind) {
            eprintln!("{failure}\n{source}\n");
        }
    }
    println!("{name}: {count} sources");
    assert!(count > 0 && kinds.is_empty(), "{} kinds of failure, with examples above", kinds.len());
}

#[test]
fn every_tosa_op_has_a_seed() {
    let parts = seeds::valid_parts().concat();
    let pages = stepdown_core::engine::reference::pages();
    let names = regex::Regex::new(r"`(tosa\.\w+)`").unwrap();
    let ops = pages.iter().find(|(name, _)| name.starts_with("ops")).map(|(_, text)| text).unwrap();
    let listed: Vec<_> = names.captures_iter(ops).map(|found| found[1].to_owned()).collect();
    assert!(listed.len() > 90);
    let missing: Vec<_> = listed.iter().filter(|name| !parts.contains(&format!("\"{name}\""))).collect();
    assert!(missing.is_empty(), "no file test has a valid {missing:?}");
}

#[test]
fn the_lowerings_have_every_pass_and_take_a_network_to_their_end() {
    let mut names = BTreeSet::from_iter(
        stepdown_core::engine::reference::ops_by_pass().into_iter().map(|(pass, _)| pass.to_owned()),
    );
    for lowering in promises::LOWERINGS {
        let outcome =
            stepdown_core::run(include_str!("../../../static/examples/torch_lenet.mlir"), lowering, &<_>::default());
        assert!(outcome.output().is_some_and(|ir| ir.contains(".cond_br")), "{:?}", outcome.diagnostics);
        outcome.stages.iter().for_each(|stage| _ = names.remove(&stage.name));
    }
    assert!(names.is_empty(), "no lowering has {names:?}");
}

#[test]
fn odd_types_and_values_give_valid_ir_or_a_located_error() {
    let mut rng = Rng::with_seed(1);
    let one_in = if is_exhaustive() { 1 } else { 150 };
    let mut sources = Vec::from_iter(sweep::cases(&mut || rng.u32(..one_in) == 0));
    rng.shuffle(&mut sources);
    check("sweep", sources, survives_passes);
}

#[test]
fn printing_and_reading_back_changes_nothing() {
    check("round-trip", seeds::parts(), reads_back);
}

#[test]
fn a_mutated_module_gives_valid_ir_or_a_located_error() {
    let (parts, mut rng) =
        ([&seeds::parts(), seeds::valid_parts()].map(|parts| parts.to_vec()).concat(), Rng::with_seed(2));
    let mutants = std::iter::repeat_with(|| mutate::mutant(&parts, &mut rng));
    let count = if is_exhaustive() { 200_000 } else { 1_500 };
    check("mutants", mutants.take(count), |source| reads_back(source).and_then(|()| survives_passes(source)));
}
