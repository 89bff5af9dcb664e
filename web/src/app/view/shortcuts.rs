//! Listens for the keyboard's shortcuts, and lists them.

use gloo::events::{EventListener, EventListenerOptions};
use gloo::utils::window;
use stepdown_web::page::layout;
use wasm_bindgen::JsCast;
use yew::prelude::*;

use super::widgets::dialog::Dialog;
use crate::services::Services;
use crate::shortcuts::{SHORTCUTS, pressed};

/// The editor binds these itself.
const IN_THE_EDITOR: &[(&str, &str)] = &[
    ("Ctrl Enter", "Select the op at the cursor"),
    ("Ctrl Space", "Complete"),
    ("F1", "Explain the name at the cursor"),
    ("Ctrl Shift [", "Fold the constants at the cursor"),
    ("Ctrl F", "Search and replace"),
    ("Ctrl Z", "Undo, also a paste, a fix or a reduction"),
];

#[derive(PartialEq, Properties)]
pub struct Props {
    pub open: bool,
    pub services: Services,
}

#[component]
pub fn Shortcuts(Props { open, services }: &Props) -> Html {
    use_effect_with(services.act.clone(), |act| {
        let (act, options) = (act.clone(), EventListenerOptions::enable_prevent_default());
        let listener = EventListener::new_with_options(&window(), "keydown", options, move |event| {
            if let Some(shortcut) = pressed(event.unchecked_ref()) {
                event.prevent_default();
                shortcut.take().into_iter().for_each(|action| act.emit(action));
            }
        });
        move || drop(listener)
    });
    html! {
        if *open {
            <Dialog title="Keyboard shortcuts" class="shortcuts" on_close={services.on(|| layout::Event::ShowShortcuts(false))}>
                <div class="shortcuts-groups">
                    for (title, shortcuts) in SHORTCUTS {
                        { group(title, &shortcuts.iter().map(|shortcut| (shortcut.key, shortcut.does)).collect::<Vec<_>>()) }
                    }
                    { group("In the editor (⌘ for Ctrl on a Mac)", IN_THE_EDITOR) }
                    { group("In the graph", super::graph::KEYS) }
                </div>
            </Dialog>
        }
    }
}

fn group(title: &str, rows: &[(&str, &str)]) -> Html {
    html! {
        <div>
            <h3>{ title }</h3>
            <dl>
                for &(keys, does) in rows {
                    <dt>{ for keys.split(' ').map(|key| html! { <kbd>{ key }</kbd> }) }</dt>
                    <dd>{ does }</dd>
                }
            </dl>
        </div>
    }
}
