//! Prints the chosen stages whole, as the columns would show them. The page draws only the lines near the screen, so
//! while the dialog is open the lines are fetched onto a [`Paper`].

mod paper;

use std::rc::Rc;

use gloo::events::{EventListener, EventListenerOptions};
use gloo::utils::{document, window};
use stepdown_core::engine::diff::Comparison;
use stepdown_core::engine::excerpt::{Excerpt, Top, Window};
use stepdown_core::engine::limits::HANDOUT_LINES;
use stepdown_core::engine::link::Layout;
use stepdown_core::engine::report::Status;
use stepdown_core::engine::request;
use stepdown_core::engine::sheet::{Folded, Folding, Shown};
use stepdown_web::page::layout;
use stepdown_web::page::selection::Marks;
use stepdown_web::page::stages::{Stages, has_ir};
use wasm_bindgen::JsCast;
use yew::prelude::*;

use super::listing::{Against, picture};
use super::widgets::dialog::Dialog;
use super::words::counted;
use crate::services::Services;
use crate::store::Page;
use paper::Paper;

/// Few enough to colour within a frame.
const LINES_AT_ONCE: usize = 100;

pub fn handout(page: &Page, services: &Services) -> Html {
    let state = &page.document.state;
    let stages = page.run.stages.clone().filter(|_| page.layout.shows_handout);
    let Some(stages) = stages else { return Html::default() };
    html! {
        <Handout
            {stages}
            pipeline={state.pipeline.clone()}
            selected={page.selected_stage()}
            focused={state.view.focus.then(|| page.selection.marks(0)).filter(|marks| marks.trace().is_some())}
            changes={state.view.changes && state.view.layout == Layout::Stages}
            services={services.clone()}
        />
    }
}

/// Has the keys for printing open the dialog. Once a hand-out is there, they print it.
pub fn listen_for_print(services: &Services) -> EventListener {
    let services = services.clone();
    EventListener::new_with_options(
        &document(),
        "keydown",
        EventListenerOptions::enable_prevent_default(),
        move |event| {
            let is_print = |event: &KeyboardEvent| {
                (event.ctrl_key() || event.meta_key()) && !event.shift_key() && event.key() == "p"
            };
            if event.dyn_ref().is_some_and(is_print) && matches!(document().query_selector(".handout"), Ok(None)) {
                event.prevent_default();
                services.send(layout::Event::ShowHandout(true));
            }
        },
    )
}

#[derive(PartialEq, Properties)]
struct Props {
    stages: Rc<Stages>,
    pipeline: String,
    selected: Option<usize>,
    /// Set while Focus shows an op: its marks, in any stage.
    focused: Option<Marks>,
    changes: bool,
    services: Services,
}

impl Props {
    /// Of each stage that has IR, with its number. The one after the last is its LLVM IR.
    fn titles(&self) -> impl Iterator<Item = (usize, String)> {
        let report = &self.stages.report;
        let stages = report.stages.iter().chain(&report.llvm_ir).enumerate();
        stages.filter(|(_, stage)| has_ir(stage)).map(|(number, stage)| match number {
            0 if !report.is_log => (number, "Input".to_owned()),
            _ if number == report.stages.len() => (number, "LLVM IR".to_owned()),
            _ => (number, format!("Stage {number}: {} {}", stage.name, stage.options)),
        })
    }

    /// The input and the selected or last stage; with Focus, each stage that changes the op.
    fn first_choice(&self) -> Vec<usize> {
        let last = self.stages.report.stages.iter().rposition(has_ir);
        let is_chosen = |&number: &usize| match &self.focused {
            Some(marks) => {
                let is_news = marks.trace().is_some_and(|trace| !trace.reads_as_before(number));
                let has_changed = self.stages.get(number).is_some_and(|stage| stage.status != Status::Unchanged);
                !marks.in_stage(number).related().is_empty() && (number == 0 || (is_news && has_changed))
            }
            None => number == 0 || Some(number) == self.selected.or(last),
        };
        self.titles().map(|(number, _)| number).filter(is_chosen).collect()
    }

    fn lines(&self, stage: usize, row: usize) -> request::Lines {
        let before = stage.checked_sub(1).filter(|_| self.changes && stage < self.stages.report.stages.len());
        let comparison = before.map(|before| Comparison { before, after: stage, side_by_side: false });
        let folded = self.focused.as_ref().map_or(Folded::Nothing, |marks| {
            let against = comparison.map(|comparison| Against { comparison, marks: marks.in_stage(comparison.before) });
            picture(stage, &marks.in_stage(stage), against.as_ref())
        });
        request::Lines {
            shown: comparison.map_or(Shown::Stage(stage), Shown::Diff),
            folding: Folding { folded, ..Folding::default() },
            window: Window { top: Top::Row(row), above: 0, below: LINES_AT_ONCE, columns: None },
        }
    }

    fn title(&self) -> String {
        match self.focused.as_ref().and_then(Marks::trace) {
            Some(trace) => format!("Stepdown: {} from line {}, pass by pass", trace.name.name, trace.name.line),
            None => "Stepdown: the IR, pass by pass".to_owned(),
        }
    }
}

enum Message {
    Toggle(usize),
    /// With the attempt that asked.
    Fetched(u32, Option<Excerpt>),
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Phase {
    #[default]
    Fetching,
    Ready,
    TooLong,
    Failed,
}

#[derive(Default)]
struct Handout {
    /// In order.
    chosen: Vec<usize>,
    /// Counts the starts, so that an answer to an earlier one is dropped.
    attempt: u32,
    paper: Option<Paper>,
    phase: Phase,
    /// The stages that are on the paper, the rows of the next, and the rows in all.
    stages_done: usize,
    row: usize,
    lines: usize,
}

impl Component for Handout {
    type Message = Message;
    type Properties = Props;

    fn create(context: &Context<Self>) -> Self {
        let mut handout = Self { chosen: context.props().first_choice(), ..Self::default() };
        handout.start(context);
        handout
    }

    fn changed(&mut self, context: &Context<Self>, _: &Props) -> bool {
        *self = Self { chosen: context.props().first_choice(), attempt: self.attempt, ..Self::default() };
        self.start(context);
        true
    }

    fn update(&mut self, context: &Context<Self>, message: Message) -> bool {
        match message {
            Message::Toggle(stage) => {
                match self.chosen.binary_search(&stage) {
                    Ok(at) => _ = self.chosen.remove(at),
                    Err(at) => self.chosen.insert(at, stage),
                }
                self.start(context);
                true
            }
            Message::Fetched(attempt, _) if attempt != self.attempt => false,
            Message::Fetched(_, excerpt) => {
                match excerpt.ok_or(Phase::Failed).and_then(|excerpt| self.take(context.props(), &excerpt)) {
                    Ok(()) => self.fetch(context),
                    Err(phase) => (self.phase, self.paper) = (phase, None),
                }
                self.phase != Phase::Fetching
            }
        }
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let props = context.props();
        let status = match self.phase {
            _ if self.chosen.is_empty() => "Choose a stage.".to_owned(),
            Phase::Fetching => "Fetching the lines…".to_owned(),
            Phase::Ready => {
                let extent = if props.focused.is_some() { "with Focus" } else { "whole" };
                format!(
                    "{}, {extent}: {}.",
                    counted(self.chosen.len(), "stage", "stages"),
                    counted(self.lines, "line", "lines")
                )
            }
            Phase::TooLong => {
                format!("That is over the limit of {HANDOUT_LINES} lines. Choose fewer stages, or use Focus.")
            }
            Phase::Failed => "The lines could not be fetched. Try again once the passes have run.".to_owned(),
        };
        let is_ready = self.phase == Phase::Ready && !self.chosen.is_empty();
        let on_close = props.services.on(|| layout::Event::ShowHandout(false));
        html! {
            <Dialog title="Print a hand-out" class="print-dialog" {on_close}>
                <fieldset>
                    <legend>{ "Stages" }</legend>
                    for (number, title) in props.titles() {
                        <label>
                            <input
                                type="checkbox"
                                checked={self.chosen.contains(&number)}
                                onchange={context.link().callback(move |_| Message::Toggle(number))}
                            />
                            { title }
                        </label>
                    }
                </fieldset>
                <div class="print-actions">
                    <p aria-live="polite">{ status }</p>
                    <button class="button primary" disabled={!is_ready} onclick={|_| _ = window().print()}>{ "Print" }</button>
                </div>
            </Dialog>
        }
    }
}

impl Handout {
    fn start(&mut self, context: &Context<Self>) {
        let (chosen, attempt) = (std::mem::take(&mut self.chosen), self.attempt.wrapping_add(1));
        let paper = Paper::new(&context.props().title(), &context.props().pipeline);
        *self = Self { chosen, attempt, paper, ..Self::default() };
        self.fetch(context);
    }

    fn fetch(&mut self, context: &Context<Self>) {
        let Some(&stage) = self.chosen.get(self.stages_done) else { return self.phase = Phase::Ready };
        let props = context.props();
        let (worker, lines, attempt) = (props.services.worker.clone(), props.lines(stage, self.row), self.attempt);
        context.link().send_future(async move { Message::Fetched(attempt, worker.answer(lines).await.flatten()) });
    }

    /// Puts the next lines on the paper.
    fn take(&mut self, props: &Props, excerpt: &Excerpt) -> Result<(), Phase> {
        let paper = self.paper.as_ref().ok_or(Phase::Failed)?;
        if self.row == 0 {
            self.lines += excerpt.total_rows;
            if self.lines > HANDOUT_LINES {
                return Err(Phase::TooLong);
            }
            let title = props.titles().find(|(number, _)| Some(number) == self.chosen.get(self.stages_done));
            title.and_then(|(_, title)| paper.start_stage(&title)).ok_or(Phase::Failed)?;
        }
        // The last window of a stage is moved back over the one before.
        let mut new = excerpt.lines.iter().filter(|line| line.row >= self.row);
        new.try_for_each(|line| paper.add_line(line)).ok_or(Phase::Failed)?;
        self.row += LINES_AT_ONCE;
        if self.row >= excerpt.total_rows {
            (self.stages_done, self.row) = (self.stages_done + 1, 0);
        }
        Ok(())
    }
}
