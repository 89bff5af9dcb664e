//! An accepted program keeps its meaning: every TOSA op, over every element type and over edge values, goes through
//! each preset and each option of a lowering. It must then compute what the evaluator computes on TOSA, or be refused.
//!
//! CI takes a seeded sample of the programs. `EXHAUSTIVE=1` takes all, and `ONLY=TEXT` those that contain the text.

mod elements;
mod judge;
mod ops;
mod program;

use elements::{ELEMENTS, Element};
use fastrand::Rng;
use program::{Constants, Program, Role, Values};
use std::collections::HashSet;
use stepdown_core::Severity;
use stepdown_core::engine::Engine;
use stepdown_core::engine::check::{Given, Inputs};

type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

/// What the presets leave out: the other options, and the passes that fold or rewrite TOSA itself.
const OTHER_PIPELINES: [&str; 5] = [
    "func.func(tosa-convert-integer-type-to-signless)",
    "canonicalize",
    "func.func(tosa-layerwise-constant-fold{aggressive-reduce-constant},tosa-infer-shapes,tosa-reduce-transposes)",
    "func.func(tosa-optional-decompositions,tosa-to-linalg-named{prefer-conv2d-kernel-layout-hwcf}),linalg-generalize-named-ops",
    "func.func(tosa-to-scf,tosa-to-linalg-named,tosa-to-linalg,tosa-to-arith{include-apply-rescale use-32-bit}),\
     canonicalize,convert-elementwise-to-linalg",
];

/// One program in so many is in CI's sample.
const SAMPLE: u32 = 40;

struct Pipeline {
    text: String,
}

impl Pipeline {
    fn new(text: &str) -> Self {
        Self { text: text.to_owned() }
    }

    /// The page's presets, and the others.
    fn all() -> Vec<Self> {
        let catalog = include_str!("../../../web/src/catalog.rs");
        let short = catalog.split('"').filter(|text| text.starts_with("builtin.module("));
        let named = stepdown_core::engine::presets::BY_NAME.map(|(_, pipeline)| pipeline);
        let presets: Vec<_> = named.into_iter().chain(short).collect();
        assert!(presets.len() >= 6, "the short presets are no longer string literals of the catalog");
        let others = OTHER_PIPELINES.map(|passes| format!("builtin.module({passes})"));
        presets.into_iter().chain(others.iter().map(String::as_str)).map(Self::new).collect()
    }

    /// `None` if the program is refused, as it may be only at a place and for a reason.
    fn run(&self, text: &str) -> Result<Option<Engine>, String> {
        let run = Engine::finished(text, &self.text, false);
        let error = run.report().diagnostics().find(|it| it.severity == Severity::Error).cloned();
        match error {
            None => Ok(Some(run)),
            Some(error) if error.place.is_none() || error.message.contains("internal error") => Err(error.message),
            Some(_) => Ok(None),
        }
    }
}

/// The printed result, or why there is none.
fn execute(run: &Engine, values: &Values) -> Result<String, String> {
    let given = values.iter().map(|literals| Given::Typed(literals.join(" "))).enumerate().collect();
    run.execute(&Inputs { given, ..Inputs::default() })
}

/// Values on which the program is defined. From harmless ones, each element in turn tries to become an edge value.
fn draw(
    program: &Program,
    as_written: &Engine,
    constants: Constants,
    at_edges: bool,
    random: &mut Rng,
) -> Option<Values> {
    let is_defined = |values: &Values| execute(as_written, values).is_ok();
    let mut values: Values = program.operands.iter().map(|operand| operand.harmless(random)).collect();
    let mut places = Vec::new();
    for (index, (operand, literals)) in program.operands.iter().zip(&mut values).enumerate() {
        let whole = 0..literals.len();
        // A divisor cannot be 0.
        if constants.repeat(index) || (index == 1 && program.body.contains("intdiv")) {
            *literals = vec![literals[0].clone(); literals.len()];
        }
        match operand.role {
            Role::Ordinary => {}
            _ if constants.repeat(index) => places.push((index, whole)),
            _ => places.extend(whole.map(|at| (index, at..at + 1))),
        }
    }
    random.shuffle(&mut places);
    // A shift decides which data are allowed, so it is drawn first.
    places.sort_by_key(|(index, _)| program.operands[*index].role == Role::Data);
    let edges: Vec<_> = program.operands.iter().map(|operand| operand.element.edges()).collect();
    let mut change = |values: &mut Values, (index, range): &(usize, std::ops::Range<usize>)| {
        let operand = &program.operands[*index];
        let literal = match &operand.role {
            Role::Parameter(choices) => choices[random.usize(..choices.len())].clone(),
            _ if constants.repeat(*index) && random.bool() => {
                [operand.element.zero(), operand.element.one()][random.usize(..2)].clone()
            }
            _ if at_edges && random.u8(..8) > 0 => edges[*index][random.usize(..edges[*index].len())].clone(),
            _ => operand.element.ordinary(random),
        };
        values[*index][range.clone()].fill(literal);
    };
    // Many ops are defined everywhere, which spares a run for each element.
    for group in std::iter::once(&places[..]).chain(places.chunks(1)) {
        let mut changed = values.clone();
        group.iter().for_each(|place| change(&mut changed, place));
        if is_defined(&changed) {
            values = changed;
            if group.len() == places.len() {
                break;
            }
        } else if group.len() == places.len() && !is_defined(&values) {
            values
                .iter_mut()
                .zip(&program.operands)
                .filter(|(_, it)| it.role == Role::Data)
                .for_each(|(all, it)| all.fill(it.element.zero()));
            is_defined(&values).then_some(())?;
        }
    }
    Some(values)
}

struct Sweep {
    as_written: Pipeline,
    pipelines: Vec<Pipeline>,
    compared: usize,
    refused: usize,
}

impl Sweep {
    fn through(pipelines: Vec<Pipeline>) -> Outcome<Self> {
        Ok(Self { as_written: Pipeline::new(""), pipelines, compared: 0, refused: 0 })
    }

    /// Stops at the program's first failure.
    fn check(&mut self, program: &Program, random: &mut Rng) -> Result<(), String> {
        let Some(as_written) = self.as_written.run(&program.source(Constants::None, &Vec::new()))? else {
            return Ok(());
        };
        let mut forms = vec![Constants::None, Constants::All, Constants::Splats, Constants::Splats];
        if program.operands.iter().any(|operand| matches!(operand.role, Role::Parameter(_))) {
            forms.push(Constants::Parameters);
        }
        if program.operands.iter().filter(|operand| operand.role == Role::Data).count() > 1 {
            forms.extend([Constants::Splat(0), Constants::Splat(1)]);
        }
        for constants in forms {
            let Some(first) = draw(program, &as_written, constants, true, random) else { return Ok(()) };
            let source = program.source(constants, &first);
            let Some(reference) = self.as_written.run(&source)? else { continue };
            let mut inputs = vec![first];
            if matches!(constants, Constants::None | Constants::Parameters) {
                inputs.extend(
                    [true, true, false]
                        .into_iter()
                        .filter_map(|at_edges| draw(program, &as_written, constants, at_edges, random)),
                );
            }
            let cases: Vec<_> =
                inputs.into_iter().filter_map(|values| Some((execute(&reference, &values).ok()?, values))).collect();
            self.compare(program, &source, &cases).map_err(|failure| format!("{failure}\n{source}"))?;
        }
        Ok(())
    }

    fn compare(&mut self, program: &Program, source: &str, cases: &[(String, Values)]) -> Result<(), String> {
        let mut seen = HashSet::new();
        for pipeline in &self.pipelines {
            let blame = |failure| format!("{failure}\n// after {}", pipeline.text);
            let Some(run) = pipeline.run(source).map_err(blame)? else {
                self.refused += 1;
                continue;
            };
            if !seen.insert(run.text(run.report().stages.len() - 1)) {
                continue;
            }
            for (expected, values) in cases {
                let failure = execute(&run, values)
                    .map_or_else(Some, |actual| judge::difference(program, values, expected, &actual));
                match failure {
                    Some(failure) => {
                        let flags =
                            values.iter().enumerate().map(|(index, all)| format!("--input={index}={}", all.join(",")));
                        return Err(blame(format!("{failure}\n// with {}", flags.collect::<Vec<_>>().join(" "))));
                    }
                    None => self.compared += 1,
                }
            }
        }
        Ok(())
    }
}

fn sweep(elements: impl Iterator<Item = Element>) -> Outcome {
    let (is_exhaustive, only) = (std::env::var_os("EXHAUSTIVE").is_some(), std::env::var("ONLY").ok());
    let (mut sweep, mut failures) = (Sweep::through(Pipeline::all())?, 0);
    for (seed, program) in (0..).zip(elements.flat_map(ops::programs)) {
        let mut random = Rng::with_seed(seed);
        let is_sampled = random.u32(..SAMPLE) == 0 || is_exhaustive;
        if only.as_ref().map_or(is_sampled, |text| program.body.contains(text))
            && let Err(failure) = sweep.check(&program, &mut random)
        {
            println!("FAILS: {failure}");
            failures += 1;
        }
    }
    let Sweep { compared, refused, .. } = sweep;
    println!("{compared} results compared, {refused} lowerings refused");
    assert!(failures == 0, "{failures} programs change their meaning");
    assert!(compared > 1000 || only.is_some(), "too few programs were valid and defined");
    Ok(())
}

#[test]
fn integers_keep_their_values() -> Outcome {
    sweep(ELEMENTS.iter().copied().filter(|element| element.format().is_none()))
}

#[test]
fn floats_keep_their_values() -> Outcome {
    sweep(ELEMENTS.iter().copied().filter(|element| element.format().is_some()))
}

#[test]
fn the_faults_of_mlir_22_are_found() -> Outcome {
    let flags = "--as-mlir-22 \
                 --pass-pipeline=builtin.module(canonicalize,func.func(tosa-convert-integer-type-to-signless,tosa-to-linalg))";
    let mut sweep = Sweep::through(vec![Pipeline::new(flags)])?;
    let wrong =
        [("ui8", "greater "), ("i1", "maximum "), ("f32", "add "), ("f8E4M3FN", "sigmoid "), ("f32", "resize ")];
    for (element, op) in wrong {
        let mut programs: Vec<_> = Element::named(element).flat_map(ops::programs).collect();
        programs.retain(|program| program.body.contains(op));
        let mut attempts = (0..8).flat_map(|seed| programs.iter().map(move |program| (program, Rng::with_seed(seed))));
        let failure = attempts.find_map(|(program, mut random)| sweep.check(program, &mut random).err());
        assert!(failure.is_some_and(|failure| failure.contains("but must be")), "tosa.{op}of {element} passes");
    }
    Ok(())
}

#[test]
fn every_op_with_elements_is_swept() -> Outcome {
    let (as_written, mut swept) = (Pipeline::new(""), String::new());
    for program in Element::named("i1 i8 i32 f32").flat_map(ops::programs) {
        let source = program.source(Constants::None, &Vec::new());
        if let Some(run) = as_written.run(&source)?
            && draw(&program, &run, Constants::Splats, false, &mut Rng::with_seed(0)).is_some()
        {
            swept += &source;
        }
    }
    // Shapes have no element type, the evaluator cannot run the next two, and every program gets constants.
    let is_left_out =
        |name: &str| ["_shape", ".dim", "_block_scaled", ".custom", ".const"].iter().any(|end| name.ends_with(end));
    let [(_, reference), ..] = stepdown_core::engine::reference::pages();
    let names: HashSet<_> =
        regex::Regex::new(r"`(tosa\.\w+)`")?.captures_iter(&reference).map(|it| it[1].to_owned()).collect();
    let missing: Vec<_> =
        names.iter().filter(|name| !is_left_out(name) && !swept.contains(&format!("{name} "))).collect();
    assert!(names.len() > 70 && missing.is_empty(), "no valid and defined program has {missing:?}");
    Ok(())
}
