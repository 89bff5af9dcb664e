//! The input's pane: the editor, its buttons and its diagnostics.

use stepdown_core::Severity;
use stepdown_web::page::Action;
use stepdown_web::page::effect::Reprinting;
use stepdown_web::page::input::{Event, FileProgress};
use yew::prelude::*;

use super::widgets::icon::{self, icon_button};
use super::{against, diagnostics, op_counts, outline, recent};
use crate::editor::Editor;
use crate::services::Services;
use crate::store::Page;

const OPEN: &str = "M1.5 13V3h4L7 4.5h5.5V7M1.5 13l2-6h11l-2 6z";
const FOLDER: &str = "M1.5 13V3h4L7 4.5h7.5V13zM5 7v3.5h2.5M5 8h2.5M9 8h2.5M9 10.5h2.5";
const FORMAT: &str = "M2.5 3h8M5.5 6.3h8M5.5 9.7h6M2.5 13h4";
const CONTINUE: &str = "M2.5 3v10M13.5 8h-8M8.5 5l-3 3 3 3";

pub fn input(page: &Page, services: &Services, editor: &Editor) -> Html {
    // The first stage of a log has a column.
    let stage = page.run.stages.as_ref().and_then(|stages| stages.get(0)).filter(|_| !page.shows_log());
    // What the upgrade changed is told in its own column, if the input got as far as having one.
    let has_upgrade = page.run.stages.as_ref().is_some_and(|stages| stages.shows_upgrade());
    let messages = stage.into_iter().flat_map(|stage| &stage.diagnostics);
    let messages: Vec<_> =
        messages.filter(|found| !has_upgrade || found.severity != Severity::Remark).cloned().collect();
    let (chooser, folder_chooser) = (editor.clone(), editor.clone());
    html! {
        <section class="pane input" aria-label="Input">
            <div class="pane-title">
                <h2>{ if page.shows_log() { "Log" } else { "Input" } }</h2>
                <div class="input-actions">
                    { recent::button(page, services) }
                    { icon_button(OPEN, "Open a file".into(), Callback::from(move |_| chooser.choose_file())) }
                    { icon_button(FOLDER, "Open a folder of dumps".into(), Callback::from(move |_| folder_chooser.choose_folder())) }
                    { against::button(services) }
                    { outline::button(page, services) }
                    { icon_button(icon::FIND, "Find and replace".into(), services.on(|| Action::Input(Event::Find))) }
                    if !page.shows_log() {
                        { icon_button(FORMAT, "Format".into(), services.on(|| Action::Input(Event::Reprint(Reprinting::Format)))) }
                    }
                </div>
            </div>
            { op_counts::op_counts(stage) }
            <div>{ page.input.file().map(progress) }{ against::chosen(page, services) }</div>
            { outline::outline(page, services) }
            <div class="editor">{ editor.view() }</div>
            { diagnostics::list(&messages, services) }
        </section>
    }
}

/// For a stage's column.
pub fn continue_button(stage: usize, services: &Services) -> Html {
    let onclick = services.on(move || Action::Input(Event::Reprint(Reprinting::ContinueFrom(stage))));
    icon_button(CONTINUE, format!("Continue from here: make stage {stage} the input"), onclick)
}

fn progress(FileProgress { name, read }: &FileProgress) -> Html {
    // Keyed, since a bar that has had a value does not go back to having none.
    html! {
        <label class="file-progress" key={read.is_some().to_string()}>
            <span>{ if read.is_some() { "Opening " } else { "Parsing " } }{ name }</span>
            <progress max="100" value={read.map(|share| ((share * 100.0) as u32).to_string())} />
        </label>
    }
}
