//! The keys that work anywhere outside a text field.

use gloo::events::{EventListener, EventListenerOptions};
use gloo::utils::document;
use stepdown_core::engine::link::Layout;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement, KeyboardEvent};

use stepdown_web::page::selection::{self, Direction};
use stepdown_web::page::{Action, checking, layout, sharing};

pub struct Shortcut {
    /// As a keyboard event names it.
    pub key: &'static str,
    pub does: &'static str,
    effect: Effect,
}

enum Effect {
    Act(fn() -> Action),
    /// Done at once, since the next key must already go to the element with this selector.
    Focus(&'static str),
}

const fn key(key: &'static str, does: &'static str, action: fn() -> Action) -> Shortcut {
    Shortcut { key, does, effect: Effect::Act(action) }
}

pub const SHORTCUTS: &[(&str, &[Shortcut])] = &[
    (
        "Follow an op",
        &[
            key("j", "Select the next op", || go(Direction::Down)),
            key("k", "Select the op before", || go(Direction::Up)),
            key("l", "Go on to what it became", || go(Direction::On)),
            key("h", "Go back to what it came from", || go(Direction::Back)),
            key("Escape", "Leave the text field, or clear the selection", || selection::Event::Clear.into()),
        ],
    ),
    (
        "Look",
        &[
            key("]", "Next stage", || layout::Event::NextStage.into()),
            key("[", "Stage before", || layout::Event::PreviousStage.into()),
            key("1", "Stages", || layout::Event::Arrange(Layout::Stages).into()),
            key("2", "Compare", || layout::Event::Arrange(Layout::Compare).into()),
            key("3", "Graph", || layout::Event::Arrange(Layout::Graph).into()),
            key("4", "Overview", || layout::Event::Arrange(Layout::Overview).into()),
            key("d", "Changes", || layout::Event::ToggleChanges.into()),
            key("f", "Focus", || layout::Event::ToggleFocus.into()),
            key("o", "Outline", || layout::Event::ToggleOutline.into()),
            key("w", "Wrap lines", || layout::Event::ToggleWrap.into()),
        ],
    ),
    (
        "Do",
        &[
            Shortcut { key: "e", does: "Go to the editor", effect: Effect::Focus(".cm-content") },
            Shortcut { key: "p", does: "Go to the pipeline", effect: Effect::Focus("#pipeline") },
            key("c", "Check", || checking::Event::Start.into()),
            key("s", "Share", || sharing::Event::Share.into()),
            key("?", "This list", || layout::Event::ShowShortcuts(true).into()),
        ],
    ),
];

/// The shortcut that a key press stands for. In a field keys are text, so there Escape only leaves the field.
pub fn pressed(event: &KeyboardEvent) -> Option<&'static Shortcut> {
    // AltGr, which some layouts need for brackets, can come as Control and Alt.
    let is_chord = event.meta_key() || event.ctrl_key() != event.alt_key();
    // A node of the graph is an element of SVG, not of HTML.
    let target = event.target()?.dyn_into::<Element>().ok()?;
    let is_within = |selector| target.closest(selector).is_ok_and(|found| found.is_some());
    if is_chord || event.default_prevented() || is_within("dialog, body:has(dialog:modal), .menu:has(.menu-list)") {
        return None;
    }
    if is_within("textarea, select, input:not([type=checkbox], [type=radio]), [contenteditable]") {
        if event.key() == "Escape" {
            _ = target.dyn_ref().map(HtmlElement::blur);
        }
        return None;
    }
    SHORTCUTS.iter().flat_map(|(_, shortcuts)| *shortcuts).find(|shortcut| shortcut.key == event.key())
}

/// Has the keys for undo press a notice's Undo button, except where the editor or a small field takes them for itself.
pub fn listen_for_undo() -> EventListener {
    let press = |event: &KeyboardEvent| {
        let is_undo = (event.ctrl_key() || event.meta_key()) && !event.shift_key() && event.key() == "z";
        let target = event.target().filter(|_| is_undo)?.dyn_into::<Element>().ok()?;
        if target.closest(".cm-editor, input:not([type=checkbox], [type=radio])").ok()?.is_none() {
            document().query_selector("button.undo").ok()??.unchecked_into::<HtmlElement>().click();
            // Or the browser would undo the last typing as well.
            event.prevent_default();
        }
        Some(())
    };
    EventListener::new_with_options(
        &document(),
        "keydown",
        EventListenerOptions::enable_prevent_default(),
        move |event| {
            event.dyn_ref().and_then(press);
        },
    )
}

impl Shortcut {
    /// Does what needs no state of the page, or gives the action that does the rest.
    pub fn take(&self) -> Option<Action> {
        match self.effect {
            Effect::Act(action) => Some(action()),
            Effect::Focus(selector) => {
                _ = document().query_selector(selector).ok()??.unchecked_into::<HtmlElement>().focus();
                None
            }
        }
    }
}

fn go(direction: Direction) -> Action {
    selection::Event::Move(direction).into()
}
