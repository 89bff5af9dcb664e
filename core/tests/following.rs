//! In real networks, following an op leads to its own heirs, and back to its own line.

#![cfg(test)]

mod common;

use common::{TO_LOOPS, finished};
use stepdown_core::engine::Engine;
use stepdown_core::engine::trace::{Pick, Target, Trace};

const RESNET: &str = include_str!("../../static/examples/torch_resnet18_elided.mlir");

/// The ops that only name or rearrange values, and so may fold away.
const MAY_VANISH: [&str; 9] =
    ["const", "const_shape", "identity", "reshape", "transpose", "slice", "pad", "cast", "yield"];

fn last_stage(engine: &Engine) -> usize {
    engine.report().stages.len() - 1
}

fn origin_line(trace: &Trace) -> Option<u32> {
    trace.origins.first().map(|origin| origin.place.line)
}

/// Presses one key until it leads nowhere.
fn walk(engine: &Engine, from: Trace, key: fn(&Trace) -> Option<Target>) -> Vec<Trace> {
    std::iter::successors(Some(from), |trace| engine.trace(&key(trace)?)).collect()
}

fn assert_round_trip(engine: &Engine, line: u32, name: &str, by_keys: bool) {
    let written = engine.trace(&Target::Source(line)).unwrap();
    let (op, stage) = (&written.name.name, last_stage(engine));
    let Some(heir) = written.relatives[stage].anchor else {
        assert!(MAY_VANISH.contains(&op.trim_start_matches("tosa.")), "{name}:{line}: {op} has no heir");
        return;
    };
    assert_eq!(written.relatives[stage].ops[0].first.line, heir, "{name}:{line}: the card starts with the heir");
    let by_card = engine.trace(&written.along(Pick { stage, line: heir })).unwrap();
    assert_eq!(origin_line(&by_card), Some(line), "{name}:{line}: {op} by card");
    assert_eq!(by_card.relatives[0].ops[0].first.line, written.pick.line, "{name}:{line}: {op} by card");
    if by_keys {
        let there = walk(engine, written.clone(), Trace::onward);
        assert_eq!(there.last().unwrap().pick, by_card.pick, "{name}:{line}: {op} by keys");
        let back = walk(engine, there.last().unwrap().clone(), Trace::back);
        assert_eq!(back.last().unwrap().pick, written.pick, "{name}:{line}: {op} by keys");
    }
}

#[test]
fn each_op_that_computes_comes_back_to_its_own_line() {
    // A network repeats its layers, and a walk by keys takes a trace for each stage, so later layers go by card alone.
    const OPS_BY_KEYS: usize = 60;
    let mut followed = 0;
    for entry in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../static/examples")).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_name().unwrap().to_string_lossy().into_owned();
        if !name.starts_with("torch_") && !name.starts_with("keras_") {
            continue;
        }
        let source = std::fs::read_to_string(&path).unwrap();
        let engine = finished(&source, TO_LOOPS);
        let computing =
            (1..).zip(source.lines()).filter(|(_, text)| text.contains("= tosa.") && !text.contains("tosa.const"));
        for (index, (line, _)) in computing.enumerate() {
            assert_round_trip(&engine, line, &name, index < OPS_BY_KEYS);
            followed += 1;
        }
    }
    assert!(followed > 1000, "{followed}");
}

#[test]
fn a_convolution_leads_to_the_loops_that_multiply_and_they_to_it_alone() {
    let engine = finished(RESNET, TO_LOOPS);
    let stage = last_stage(&engine);
    let text = engine.folded_text(stage).unwrap();
    let convolutions: Vec<_> = (1..).zip(RESNET.lines()).filter(|(_, text)| text.contains("tosa.conv2d")).collect();
    assert_eq!(convolutions.len(), 20);
    for (line, _) in convolutions {
        let heir = engine.trace(&Target::Source(line)).unwrap().relatives[stage].anchor.unwrap();
        let loops = engine.trace(&Target::Line(Pick { stage, line: heir })).unwrap();
        assert_eq!((loops.name.name.as_str(), loops.origins.len(), origin_line(&loops)), ("scf.for", 1, Some(line)));

        let own_lines = loops.relatives[stage].lines.iter().copied();
        let multiply = own_lines.into_iter().find(|&line| text.lines().nth(line).unwrap().contains("arith.mulf"));
        let multiply = engine.trace(&Target::Line(Pick { stage, line: multiply.unwrap() })).unwrap();
        let earlier = multiply.relatives[..stage].iter().map(|found| found.ops[0].first.op.as_str());
        assert_eq!(Vec::from_iter(earlier), [&["tosa.conv2d"; 5][..], &["linalg.conv_2d_nhwc_fhwc"; 8]].concat());
        assert_eq!(origin_line(&multiply), Some(line));
    }
}

#[test]
fn a_shared_op_lists_every_origin_and_first_the_one_that_was_followed() {
    let engine = finished(RESNET, TO_LOOPS);
    let (written, stage) = (engine.trace(&Target::Source(154)).unwrap(), last_stage(&engine) - 1);
    let fill = written.relatives[stage].ops.iter().find(|tally| tally.first.op == "linalg.generic").unwrap();
    let pick = Pick { stage, line: fill.first.line };
    let origins = |target| Vec::from_iter(engine.trace(&target).unwrap().origins.iter().map(|it| it.place.line));
    let (mut followed, clicked) = (origins(written.along(pick)), origins(Target::Line(pick)));
    assert_eq!((followed[0], clicked[0]), (154, 142));
    let own_fill = &engine.trace(&written.along(pick)).unwrap().relatives[8];
    let start = own_fill.anchor.unwrap();
    assert!((start..start + 4).all(|line| own_fill.lines.contains(&line)), "the whole fill is lit, with its yield");
    followed.sort();
    assert_eq!(followed, clicked);
}

#[test]
fn an_op_of_a_fused_nest_comes_back_to_its_own_line() {
    let source = include_str!("../../tests/files/affine-loop-fusion/fusing.mlir").split("// -----").next().unwrap();
    let engine = finished(source, "affine-loop-fusion");
    let inner = (1..).zip(source.lines()).filter(|(_, text)| text.starts_with("    "));
    assert_eq!(inner.inspect(|&(line, _)| assert_round_trip(&engine, line, "chain", true)).count(), 6);
    let loops = (1..).zip(source.lines()).filter(|(_, text)| text.contains("affine.for"));
    let heirs: Vec<_> =
        loops.map(|(line, _)| engine.trace(&Target::Source(line)).unwrap().relatives[1].anchor).collect();
    assert!(heirs[0].is_some() && heirs[0] == heirs[1], "both loops lead to the fused one: {heirs:?}");
}
