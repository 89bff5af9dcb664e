//! The selected op. The document holds its name, which outlasts a run; the trace here is that of the latest run.

use std::rc::Rc;

use stepdown_core::engine::request;
use stepdown_core::engine::trace::{Pick, Target, Trace};

use super::Page;
use super::stages::has_ir;

pub enum Action {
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
    /// The answer to the question with that number.
    Heard(u32, Option<Box<Trace>>),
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
    /// Counts the questions, so that only the latest is heeded.
    asked: u32,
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
    /// The first line of the selected op, if that is in this stage.
    pub fn picked(&self) -> Option<usize> {
        self.trace.as_ref().filter(|trace| trace.pick.stage == self.stage).map(|trace| trace.pick.line)
    }

    /// The lines of the op, or of what it came from or became, in order.
    pub fn related(&self) -> &[usize] {
        self.trace.as_ref().and_then(|trace| trace.relatives.get(self.stage)).map_or(&[], |found| &found.lines)
    }

    /// The line to bring into view.
    pub fn anchor(&self) -> Option<usize> {
        self.picked().or(self.trace.as_ref()?.relatives.get(self.stage)?.anchor).or(self.related().first().copied())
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
}

impl Page {
    pub fn select(&mut self, action: Action) {
        match action {
            Action::Pick(pick) => self.trace(Target::Line(pick)),
            Action::Follow(pick) => {
                self.trace(self.selection.trace.as_ref().map_or(Target::Line(pick), |trace| trace.along(pick)));
            }
            Action::PickSource(line) => self.trace(Target::Source(line)),
            Action::Move(direction) => self.neighbour(direction).into_iter().for_each(|target| self.trace(target)),
            Action::Explore(on) => self.selection.explores = on,
            Action::Clear => self.show_trace(None),
            Action::Show(trace) => self.show_trace(Some(trace.into())),
            Action::Heard(asked, trace) if asked == self.selection.asked => self.show_trace(trace.map(Rc::from)),
            Action::Heard(..) => {}
        }
    }

    /// Looks for the selected op in a run that has just finished.
    pub fn select_again(&mut self) {
        let view = &self.document.state.view;
        let Some((name, stages)) = view.op.clone().zip(self.stages.as_ref()) else { return };
        match view.op_stage.as_ref().map_or(Some(0), |stage| stages.number_of(stage)) {
            Some(stage) => self.trace(Target::Named(stage, name)),
            None => self.show_trace(None),
        }
    }

    /// Drops the trace, whose lines are those of a run that is gone.
    pub fn forget_trace(&mut self) {
        self.selection.trace = None;
        self.selection.asked = self.selection.asked.wrapping_add(1);
        self.editor.light(&[], false);
    }

    fn neighbour(&self, direction: Direction) -> Option<Target> {
        let Some(trace) = &self.selection.trace else {
            let stages = self.stages.as_ref()?;
            let selected = self.document.state.view.stage.as_ref().and_then(|name| stages.number_of(name));
            return (0..=selected.unwrap_or(0))
                .rfind(|&stage| stages.get(stage).is_some_and(has_ir))
                .map(Target::First);
        };
        let stage = trace.pick.stage;
        match direction {
            Direction::Up => Some(Target::Line(Pick { stage, line: trace.previous? })),
            Direction::Down => Some(Target::Line(Pick { stage, line: trace.next? })),
            Direction::Back => trace.back(),
            Direction::On => trace.onward(),
        }
    }

    fn trace(&mut self, target: Target) {
        self.selection.asked = self.selection.asked.wrapping_add(1);
        let (engine, asked) = (self.services.engine.clone(), self.selection.asked);
        self.services.later(async move {
            let trace = engine.answer(request::Trace { target }).await.flatten().map(Box::new);
            super::Action::Select(Action::Heard(asked, trace))
        });
    }

    fn show_trace(&mut self, trace: Option<Rc<Trace>>) {
        self.forget_trace();
        let view = &mut self.document.state.view;
        view.op = trace.as_ref().map(|trace| trace.name.clone());
        let stage = trace.as_ref().map(|trace| trace.pick.stage).filter(|&stage| stage > 0);
        view.op_stage = stage.and_then(|stage| self.stages.as_ref()?.name_of(stage));
        if let Some(trace) = &trace {
            self.editor.light(&trace.source_lines, trace.pick.stage == 0);
        }
        self.selection.trace = trace;
    }
}
