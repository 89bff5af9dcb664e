//! The selected op.
//!
//! The document's [`View`] holds its name, which outlasts a run and goes into links. The trace here has line numbers, so it is
//! always that of the latest run, and the op is looked for again by its name when a run ends. The name stays while
//! the op is not to be found, as when the name of its pass is half typed.

use std::rc::Rc;

use stepdown_core::engine::isolate::Chosen;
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
    /// The first and the last of several.
    PickSourceRange(u32, u32),
    /// Starts a range at the selected op, or drops the range.
    ToggleRange,
    Move(Direction),
    Clear,
    /// A trace of the latest run that was asked for elsewhere.
    Show(Box<Trace>),
    Explore(bool),
    Heard(Ticket, Option<Box<Trace>>),
}

impl Event {
    /// Lines of the editor were clicked or dragged over.
    pub fn in_editor(first: u32, last: u32) -> Self {
        if first == last { Self::PickSource(first) } else { Self::PickSourceRange(first, last) }
    }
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
    range: Option<RangeStart>,
    question: Pending<Asker>,
}

/// One end of a range of ops. The selected op is the other.
#[derive(Clone, Copy)]
struct RangeStart {
    /// `None` where the range is text that was selected in the editor, which ends with the next click.
    pick: Option<Pick>,
    source_line: u32,
}

enum Asker {
    User,
    /// A run has finished, in which the op is looked for again.
    Run,
}

/// What lights up in one stage. Lines count from 0.
#[derive(Clone, Default)]
pub struct Marks {
    trace: Option<Rc<Trace>>,
    stage: usize,
    /// The first and the last line of a range of ops in this stage. It changes only with the trace.
    range: Option<(usize, usize)>,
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
        trace.relatives_in(self.stage).map_or(&trace.llvm_ir_lines, |found| &found.lines)
    }

    /// Whether the related lines rest on a match that no log vouches for.
    pub fn is_inferred(&self) -> bool {
        let found = self.trace.as_ref().and_then(|trace| trace.relatives.get(self.stage));
        found.is_some_and(|found| found.is_inferred && !found.lines.is_empty())
    }

    /// The line to bring into view.
    pub fn anchor(&self) -> Option<usize> {
        let heir = || self.trace.as_ref()?.relatives_in(self.stage)?.anchor;
        self.picked().or_else(heir).or(self.related().first().copied())
    }

    /// The line's CSS class.
    pub fn class(&self, line: usize) -> Option<&'static str> {
        match self.picked() == Some(line) {
            true => Some("picked"),
            false if self.range.is_some_and(|(first, last)| (first..=last).contains(&line)) => Some("related"),
            false => self.related().binary_search(&line).is_ok().then_some("related"),
        }
    }
}

impl Selection {
    pub fn marks(&self, stage: usize) -> Marks {
        let range = match self.chosen() {
            Some(Chosen::Listed { stage: own, first, last }) if own == stage => Some((first, last)),
            _ => None,
        };
        Marks { trace: self.trace.clone(), stage, range }
    }

    /// The selected op, or the range that ends at it.
    pub fn chosen(&self) -> Option<Chosen> {
        let trace = self.trace.as_ref()?;
        let Pick { stage, line } = trace.pick;
        Some(match self.range {
            Some(RangeStart { pick: None, source_line }) => {
                Chosen::Written { first: source_line.min(trace.name.line), last: source_line.max(trace.name.line) }
            }
            range => {
                let other = range.and_then(|start| start.pick).map_or(line, |pick| pick.line);
                Chosen::Listed { stage, first: line.min(other), last: line.max(other) }
            }
        })
    }

    pub fn has_range(&self) -> bool {
        self.range.is_some()
    }

    pub fn awaits_end_of_range(&self) -> bool {
        self.has_range() && self.lines_of_range().is_none()
    }

    /// As the editor or the column numbers them. `None` unless they are two.
    pub fn lines_of_range(&self) -> Option<[usize; 2]> {
        self.range?.lines_to(self.trace.as_ref()?)
    }

    /// Gives the op that is newly on show.
    pub(super) fn update(
        &mut self,
        event: Event,
        view: &mut View,
        stages: Option<&Stages>,
        effects: &mut Effects,
    ) -> Option<Pick> {
        match event {
            Event::Pick(pick) => self.ask(Target::Line(pick), effects),
            Event::Follow(pick) => {
                self.ask(self.trace.as_ref().map_or(Target::Line(pick), |trace| trace.along(pick)), effects);
            }
            Event::PickSource(line) => self.ask(Target::Source(line), effects),
            Event::PickSourceRange(first, last) => {
                self.ask(Target::Source(first), effects);
                self.range = Some(RangeStart { pick: None, source_line: last });
            }
            Event::ToggleRange => {
                let trace = self.trace.clone()?;
                match self.range.take() {
                    // For a trace that does not light the range.
                    Some(_) => self.ask(trace.along(trace.pick), effects),
                    None => self.range = Some(RangeStart { pick: Some(trace.pick), source_line: trace.name.line }),
                }
            }
            Event::Move(direction) => self.ask(self.neighbour(direction, view, stages)?, effects),
            Event::Explore(on) => self.explores = on,
            Event::Clear => self.clear(view, effects),
            Event::Show(trace) => {
                self.range = None;
                return Some(self.show(*trace, view, stages, effects));
            }
            Event::Heard(ticket, trace) => match (self.question.finish(ticket)?, trace) {
                (_, Some(trace)) => return Some(self.show(*trace, view, stages, effects)),
                (Asker::User, None) => self.clear(view, effects),
                (Asker::Run, None) => {}
            },
        }
        None
    }

    pub(super) fn clear(&mut self, view: &mut View, effects: &mut Effects) {
        self.forget_trace(effects);
        (view.op, view.op_stage) = (None, None);
    }

    /// Drops the trace, whose lines are those of a run that is gone. The op's name stays.
    pub(super) fn forget_trace(&mut self, effects: &mut Effects) {
        (self.trace, self.range) = (None, None);
        self.question.cancel();
        effects.push(EditorEffect::Light(None));
    }

    /// Looks for the selected op in a run that has finished.
    pub(super) fn find_again(&mut self, view: &View, stages: &Stages, effects: &mut Effects) {
        let Some(name) = view.op.clone().filter(|_| self.trace.is_none()) else { return };
        if let Some(stage) = view.op_stage.as_ref().map_or(Some(0), |stage| stages.number_of(stage)) {
            effects.push(WorkerEffect::Trace(self.question.start(Asker::Run), Target::Named(stage, name)));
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
        self.range.take_if(|start| start.pick.is_none());
        effects.push(WorkerEffect::Trace(self.question.start(Asker::User), target));
    }

    fn show(&mut self, mut trace: Trace, view: &mut View, stages: Option<&Stages>, effects: &mut Effects) -> Pick {
        let pick = trace.pick;
        self.question.cancel();
        // An op that is only found again after a run leaves the graph at the function that was chosen since.
        if self.trace.is_some() || view.op.as_ref() != Some(&trace.name) {
            view.function.clone_from(&trace.function);
        }
        self.range.take_if(|start| start.pick.map_or(0, |it| it.stage) != pick.stage);
        // The editor marks its own selection.
        let in_editor = self.range.filter(|start| start.pick.is_some() && pick.stage == 0);
        let lit = in_editor.and_then(|start| start.lines_to(&trace));
        trace.source_lines.extend(lit.map(|[first, last]| (first as u32, last as u32)));
        view.op = Some(trace.name.clone());
        view.op_stage = stages.filter(|_| pick.stage > 0).and_then(|stages| stages.name_of(pick.stage));
        self.trace = Some(Rc::new(trace));
        effects.push(EditorEffect::Light(self.trace.clone()));
        pick
    }
}

impl RangeStart {
    fn lines_to(self, end: &Trace) -> Option<[usize; 2]> {
        let [one, other] = match self.pick {
            Some(pick) if pick.stage > 0 => [pick.line + 1, end.pick.line + 1],
            _ => [self.source_line as usize, end.name.line as usize],
        };
        (one != other).then(|| [one.min(other), one.max(other)])
    }
}
