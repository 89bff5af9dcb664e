//! The selected op.
//!
//! The document's [`View`] holds its name, which outlasts a run and goes into links. The trace here has line numbers, so it is
//! always that of the latest run, and the op is looked for again by its name when a run ends.

use std::rc::Rc;

use stepdown_core::engine::link::View;
use stepdown_core::engine::trace::{Pick, Target, Trace};

use super::effect::{EditorEffect, Effects, WorkerEffect};
use super::stages::{Stages, has_ir};
use super::ticket::{Pending, Ticket};

pub enum Event {
    Pick(Pick),
    /// Picks a relative of the selected op, which then leads back to the same op of the input.
    Follow(Pick),
    /// A line of the editor, from 1.
    PickSource(u32),
    Move(Direction),
    Clear,
    /// A trace of the latest run that was asked for elsewhere.
    Show(Box<Trace>),
    Explore(bool),
    Heard(Ticket, Option<Box<Trace>>),
}

#[derive(Clone, Copy)]
pub enum Direction {
    Up,
    Down,
    /// To what the op came from.
    Back,
    /// To what it became.
    On,
}

#[derive(Default)]
pub struct Selection {
    pub trace: Option<Rc<Trace>>,
    /// Whether the inspector shows the indexing of a linalg op.
    pub explores: bool,
    question: Pending<()>,
}

/// What lights up in one stage. Lines count from 0.
#[derive(Clone, Default)]
pub struct Marks {
    trace: Option<Rc<Trace>>,
    stage: usize,
}

impl PartialEq for Marks {
    fn eq(&self, other: &Self) -> bool {
        self.stage == other.stage && self.trace.as_ref().map(Rc::as_ptr) == other.trace.as_ref().map(Rc::as_ptr)
    }
}

impl Marks {
    pub fn in_stage(&self, stage: usize) -> Self {
        Self { stage, ..self.clone() }
    }

    pub fn trace(&self) -> Option<&Trace> {
        self.trace.as_deref()
    }

    /// The first line of the selected op, if that is in this stage.
    pub fn picked(&self) -> Option<usize> {
        self.trace.as_ref().filter(|trace| trace.pick.stage == self.stage).map(|trace| trace.pick.line)
    }

    /// The lines of the op, or of what it came from or became, in order.
    pub fn related(&self) -> &[usize] {
        let Some(trace) = &self.trace else { return &[] };
        trace.relatives.get(self.stage).map_or(&trace.llvm_ir_lines, |found| &found.lines)
    }

    /// Whether the related lines rest on a match that no log vouches for.
    pub fn is_inferred(&self) -> bool {
        let found = self.trace.as_ref().and_then(|trace| trace.relatives.get(self.stage));
        found.is_some_and(|found| found.is_inferred && !found.lines.is_empty())
    }

    /// The line to bring into view.
    pub fn anchor(&self) -> Option<usize> {
        let heir = || self.trace.as_ref()?.relatives.get(self.stage)?.anchor;
        self.picked().or_else(heir).or(self.related().first().copied())
    }

    /// The line's CSS class.
    pub fn class(&self, line: usize) -> Option<&'static str> {
        match self.picked() == Some(line) {
            true => Some("picked"),
            false => self.related().binary_search(&line).is_ok().then_some("related"),
        }
    }
}

impl Selection {
    pub fn marks(&self, stage: usize) -> Marks {
        Marks { trace: self.trace.clone(), stage }
    }

    pub(super) fn update(&mut self, event: Event, view: &mut View, stages: Option<&Stages>, effects: &mut Effects) {
        match event {
            Event::Pick(pick) => self.ask(Target::Line(pick), effects),
            Event::Follow(pick) => {
                self.ask(self.trace.as_ref().map_or(Target::Line(pick), |trace| trace.along(pick)), effects);
            }
            Event::PickSource(line) => self.ask(Target::Source(line), effects),
            Event::Move(direction) => {
                if let Some(target) = self.neighbour(direction, view, stages) {
                    self.ask(target, effects);
                }
            }
            Event::Explore(on) => self.explores = on,
            Event::Clear => self.clear(view, effects),
            Event::Show(trace) => self.show(trace.into(), view, stages, effects),
            Event::Heard(ticket, trace) => match (self.question.finish(ticket), trace) {
                (Some(()), Some(trace)) => self.show(trace.into(), view, stages, effects),
                (Some(()), None) => self.clear(view, effects),
                (None, _) => {}
            },
        }
    }

    pub(super) fn clear(&mut self, view: &mut View, effects: &mut Effects) {
        self.forget_trace(effects);
        (view.op, view.op_stage) = (None, None);
    }

    /// Drops the trace, whose lines are those of a run that is gone. The op's name stays.
    pub(super) fn forget_trace(&mut self, effects: &mut Effects) {
        self.trace = None;
        self.question.cancel();
        effects.push(EditorEffect::Light(None));
    }

    /// Looks for the selected op in a run that has finished.
    pub(super) fn find_again(&mut self, view: &mut View, stages: &Stages, effects: &mut Effects) {
        let Some(name) = view.op.clone().filter(|_| self.trace.is_none()) else { return };
        match view.op_stage.as_ref().map_or(Some(0), |stage| stages.number_of(stage)) {
            Some(stage) => self.ask(Target::Named(stage, name), effects),
            None => self.clear(view, effects),
        }
    }

    fn neighbour(&self, direction: Direction, view: &View, stages: Option<&Stages>) -> Option<Target> {
        let Some(trace) = &self.trace else {
            // With nothing selected, any move starts at the top of the selected stage, or else of the input.
            let stages = stages?;
            let mut up_to_selected = 0..=stages.selected(view).unwrap_or(0);
            return up_to_selected.rfind(|&stage| stages.get(stage).is_some_and(has_ir)).map(Target::First);
        };
        let stage = trace.pick.stage;
        match direction {
            Direction::Up => Some(Target::Line(Pick { stage, line: trace.previous? })),
            Direction::Down => Some(Target::Line(Pick { stage, line: trace.next? })),
            Direction::Back => trace.back(),
            Direction::On => trace.onward(),
        }
    }

    fn ask(&mut self, target: Target, effects: &mut Effects) {
        effects.push(WorkerEffect::Trace(self.question.start(()), target));
    }

    fn show(&mut self, trace: Rc<Trace>, view: &mut View, stages: Option<&Stages>, effects: &mut Effects) {
        self.question.cancel();
        // An op that is only found again after a run leaves the graph at the function that was chosen since.
        if view.op.as_ref() != Some(&trace.name) {
            view.function.clone_from(&trace.function);
        }
        view.op = Some(trace.name.clone());
        view.op_stage = stages.filter(|_| trace.pick.stage > 0).and_then(|stages| stages.name_of(trace.pick.stage));
        self.trace = Some(trace);
        effects.push(EditorEffect::Light(self.trace.clone()));
    }
}
