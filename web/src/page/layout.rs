//! What is on show: the arrangement of the stages, and the dialogs and banners around them.
//!
//! The part that a link restores is the document's [`View`], which names stages and so outlasts a change of the pipeline. The
//! rest is here.

use stepdown_core::engine::link::{self, Compared, View};

use super::effect::{Effects, StorageEffect};
use super::stages::Stages;
use crate::gallery::Crash;

#[derive(Clone)]
pub enum Event {
    SelectStage(usize),
    NextStage,
    PreviousStage,
    Arrange(link::Layout),
    SetCompared(Compared),
    ToggleChanges,
    ToggleFocus,
    ToggleWrap,
    ToggleOutline,
    DrawFunction(Option<String>),
    ShowShortcuts(bool),
    ShowHandout(bool),
    CloseCrash,
}

#[derive(Default)]
pub struct Layout {
    pub wrap: bool,
    /// Counts the requests to scroll to the selected stage.
    pub jumps: u32,
    pub shows_shortcuts: bool,
    /// Whether the dialog for printing is open.
    pub shows_handout: bool,
    /// While the op reference is open, the op that it shows, or an empty text for the first.
    pub reference: Option<String>,
    /// The gallery's entry that is being explained.
    pub crash: Option<&'static Crash>,
}

impl Layout {
    pub(super) fn update(&mut self, event: Event, view: &mut View, stages: Option<&Stages>, effects: &mut Effects) {
        let selected = stages.and_then(|stages| stages.selected(view));
        let first = stages.and_then(|stages| stages.passes().next()).map_or(1, |(number, _)| number);
        let exists = |number: &usize| stages.is_some_and(|stages| stages.get(*number).is_some());
        let mut select = |number: Option<usize>| {
            if let Some(number) = number {
                view.stage = stages.and_then(|stages| stages.name_of(number));
                self.jumps = self.jumps.wrapping_add(1);
            }
        };
        match event {
            Event::SelectStage(number) => select(Some(number)),
            Event::NextStage => select(Some(selected.map_or(first, |number| number + 1)).filter(exists)),
            Event::PreviousStage => select(selected.and_then(|number| number.checked_sub(1))),
            Event::Arrange(layout) => view.layout = layout,
            Event::SetCompared(compared) => view.compare = compared,
            Event::ToggleChanges => view.changes = !view.changes,
            Event::ToggleFocus => view.focus = !view.focus,
            Event::ToggleWrap => {
                self.wrap = !self.wrap;
                effects.push(StorageEffect::SaveWrap(self.wrap));
            }
            Event::ToggleOutline => view.outline = !view.outline,
            Event::DrawFunction(name) => view.function = name,
            Event::ShowShortcuts(shown) => self.shows_shortcuts = shown,
            Event::ShowHandout(shown) => self.shows_handout = shown && stages.is_some(),
            Event::CloseCrash => self.crash = None,
        }
    }
}
