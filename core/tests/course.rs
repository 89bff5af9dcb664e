//! Runs every lesson: its scenes, the ops that its text points at, and right and wrong answers to its exercise.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

use regex::Regex;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::path::Path;
use stepdown_core::engine::Engine;
use stepdown_core::engine::course::{Attempt, Exercise, Scene, Submission, Task};

/// Other people's pages link to these, so none is ever renamed or removed.
const PUBLISHED: &str = "reading-tosa elementwise broadcasting reductions convolution reshape-slice-pad quantization \
    dynamic-shapes control-flow pass-order loops whole-network compiler-bugs freeing tiling descriptors running \
    bad-pass";

#[derive(Deserialize)]
struct Head {
    scenes: BTreeMap<String, WrittenScene>,
    exercise: Exercise,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenScene {
    module: Option<String>,
    example: Option<String>,
    pipeline: String,
    /// A part of each message that the run gives.
    #[serde(default)]
    says: Vec<String>,
}

struct Lesson {
    name: String,
    text: String,
    head: Head,
}

fn assets() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../static"))
}

fn lessons() -> Vec<Lesson> {
    let read = |entry: std::io::Result<std::fs::DirEntry>| {
        let path = entry.unwrap().path();
        let name = path.file_stem().unwrap().to_str().unwrap().split_once('-').unwrap().1.to_owned();
        let text = std::fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
        let head = serde_yaml_ng::from_str(text.split("---\n").nth(1).unwrap());
        Lesson { head: head.unwrap_or_else(|error| panic!("{name}: {error}")), name, text }
    };
    assets().join("lessons").read_dir().unwrap().map(read).collect()
}

impl Lesson {
    fn scene(&self, name: &str) -> Option<Scene> {
        let WrittenScene { module, example, pipeline, .. } = self.head.scenes.get(name)?;
        let module = module
            .clone()
            .or_else(|| std::fs::read_to_string(assets().join("examples").join(example.as_ref()?)).ok())?;
        Some(Scene { module, pipeline: pipeline.clone() })
    }

    fn start(&self) -> Scene {
        self.scene("exercise").or_else(|| self.scene("main")).unwrap()
    }

    /// Does what a learner would do in the page, and gives the feedback.
    fn hand_in(&self, attempt: &Attempt) -> Result<(), String> {
        let (exercise, start) = (self.head.exercise.clone(), self.start());
        for (old, _) in &attempt.edits {
            assert!(start.module.contains(old), "{}: the module has no '{old}'", self.name);
        }
        let mut scene = start.edited(&attempt.edits);
        if matches!(exercise.kind, Task::Pipeline | Task::Module) && !attempt.answer.is_empty() {
            scene.pipeline.clone_from(&attempt.answer);
        }
        let engine = run(&scene);
        let selected = engine.find_op(&attempt.answer);
        if exercise.kind == Task::Op && !attempt.answer.is_empty() && attempt.edits.is_empty() {
            assert!(selected.is_some(), "{}: there is no {}", self.name, attempt.answer);
        }
        let submission = Submission { exercise, start, typed: attempt.answer.clone() };
        engine.judge(&submission, selected)
    }
}

fn assert_none(faults: &[String]) {
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

fn run(scene: &Scene) -> Engine {
    Engine::finished(&scene.module, &scene.pipeline, false)
}

#[test]
fn published_lessons_keep_their_names() {
    let names: Vec<_> = lessons().into_iter().map(|lesson| lesson.name).collect();
    for name in PUBLISHED.split_whitespace() {
        assert!(names.iter().any(|it| it == name), "{name} is gone");
    }
}

#[test]
fn scenes_give_just_the_messages_that_they_list() {
    let mut faults = Vec::new();
    for lesson in lessons() {
        for (name, WrittenScene { says, .. }) in &lesson.head.scenes {
            let report = run(&lesson.scene(name).unwrap()).report();
            let said: Vec<_> = report.diagnostics().map(|it| &it.message).collect();
            if said.len() != says.len() || said.iter().zip(says).any(|(said, part)| !said.contains(part)) {
                faults.push(format!("{}: scene {name} says {said:?}", lesson.name));
            }
        }
    }
    assert_none(&faults);
}

#[test]
fn links_lead_somewhere() {
    let link = Regex::new(r"\]\((op:|scene:|#lesson/)([^)]*)\)").unwrap();
    let (lessons, mut faults) = (lessons(), Vec::new());
    for lesson in &lessons {
        let engines: BTreeMap<_, _> =
            lesson.head.scenes.keys().map(|name| (name.as_str(), run(&lesson.scene(name).unwrap()))).collect();
        assert!(lesson.text.contains("](op:"), "{} points at no op", lesson.name);
        for (whole, [scheme, address]) in link.captures_iter(&lesson.text).map(|found| found.extract()) {
            let (scene, path) = address.split_once(':').unwrap_or(("main", address));
            let exists = match scheme {
                "op:" => engines.get(scene).is_some_and(|engine| engine.find_op(path).is_some()),
                "scene:" => engines.contains_key(address),
                _ => lessons.iter().any(|other| other.name == address),
            };
            faults.extend((!exists).then(|| format!("{}: {whole} leads nowhere", lesson.name)));
        }
    }
    assert_none(&faults);
}

#[test]
fn right_answers_are_accepted() {
    let refusal = |it: &Lesson| it.hand_in(&it.head.exercise.right).err().map(|why| format!("{}: {why}", it.name));
    assert_none(&lessons().iter().filter_map(refusal).collect::<Vec<_>>());
}

#[test]
fn wrong_answers_are_refused_with_their_feedback() {
    let mut faults = Vec::new();
    for lesson in lessons() {
        let (exercise, start) = (&lesson.head.exercise, lesson.start());
        assert!(exercise.wrong.len() >= 2, "{} lists too few wrong answers", lesson.name);
        let mut attempts = vec![Attempt::default()];
        if !matches!(exercise.kind, Task::Value | Task::Shape) {
            for module in ["", "func.func @main() { return }"] {
                attempts.push(Attempt { edits: vec![(start.module.clone(), module.into())], ..exercise.right.clone() });
            }
        }
        for attempt in attempts.iter().chain(&exercise.wrong) {
            let verdict = lesson.hand_in(attempt);
            println!("{}: {} gives {verdict:?}", lesson.name, attempt.answer);
            if !verdict.as_ref().is_err_and(|said| attempt.feedback.as_ref().is_none_or(|listed| listed == said)) {
                faults.push(format!("{}: {attempt:?} gives {verdict:?}", lesson.name));
            }
        }
    }
    assert_none(&faults);
}

#[test]
fn an_answer_that_names_no_op_is_the_lessons_mistake_and_not_the_learners() {
    let mut lesson = lessons().into_iter().find(|lesson| lesson.name == "elementwise").unwrap();
    lesson.head.exercise.right.answer = "input/tosa.nothing".into();
    let said = lesson.hand_in(&Attempt::default()).unwrap_err();
    assert!(said.contains("exercise.right.answer is input/tosa.nothing"), "{said}");
}
