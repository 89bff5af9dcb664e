//! The data flow of the selected stage, with the choice of stage and of function.

mod canvas;
mod drawing;

use std::rc::Rc;

use stepdown_core::engine::graph::{GraphOutline, GraphRequest};
use stepdown_core::engine::report::Status;
use stepdown_core::engine::trace::Pick;
use stepdown_web::page::selection::{self, Marks};
use stepdown_web::page::stages::{Stages, has_ir};
use stepdown_web::page::{Action, layout};
use yew::prelude::*;

use super::diagnostics;
use super::widgets::icon::{self, icon, spinner};
use super::widgets::select::select;
use super::widgets::switch::switch;
use crate::services::Services;
use crate::store::Page;
use crate::view::widgets::placeholder::placeholder;
use crate::view::words::counted;
use canvas::Canvas;
use drawing::use_drawing;

pub const KEYS: &[(&str, &str)] = &[
    ("↑ ↓", "Follow an edge"),
    ("← →", "Take another branch"),
    ("Enter", "Select the op"),
    ("Shift Arrow", "Pan"),
    ("+ - 0", "Zoom in, zoom out, fit"),
];

pub fn graph(page: &Page, services: &Services, stages: &Rc<Stages>) -> Html {
    let stage = page.selected_stage().unwrap_or(0);
    let (function, marks) = (page.document.state.view.function.clone(), page.selection.marks(stage));
    html! { <Graph {stage} stages={stages.clone()} {function} {marks} services={services.clone()} /> }
}

#[derive(PartialEq, Properties)]
struct Props {
    stage: usize,
    stages: Rc<Stages>,
    function: Option<String>,
    marks: Marks,
    services: Services,
}

#[component]
fn Graph(props: &Props) -> Html {
    let Props { stage, stages, function, marks, services } = props;
    let constants = use_state(|| false);
    let focus = marks.anchor();

    let report = stages.get(*stage);
    let is_ready = report.is_some_and(has_ir);
    // A stage that is still to come is asked for once it is there.
    let request = GraphRequest {
        stage: if is_ready { *stage } else { 0 },
        function: function.clone(),
        focus,
        constants: *constants,
    };
    let answer = use_drawing(&services.worker, stages.run, request);
    let drawing = answer.as_deref().map(Option::as_ref);
    let outline = drawing.flatten().filter(|_| is_ready).map(|drawing| &drawing.outline);

    let body = match (report, drawing) {
        (Some(report), _) if !is_ready && report.status != Status::Pending => {
            let detail = match report.status {
                Status::NotRun => "This pass did not run. Choose an earlier stage.",
                _ if *stage == 0 => "The input has an error.",
                _ => "This pass failed. Choose an earlier stage.",
            };
            let messages = if *stage == 0 { &[][..] } else { &report.diagnostics };
            html! {
                <>
                    { diagnostics::list(messages, services) }
                    { placeholder(icon(icon::SKIPPED), "No graph of this stage", html! { <p>{ detail }</p> }) }
                </>
            }
        }
        (_, Some(Some(drawing))) if is_ready => {
            // The last stage's drawing stays until this one's comes.
            let drawn = drawing.stage;
            let marks = if drawn == *stage { marks.clone() } else { Marks::default() };
            let pick =
                services.act.reform(move |line| Action::Select(selection::Event::Pick(Pick { stage: drawn, line })));
            html! { <Canvas drawing={drawing.json.clone()} {marks} {pick} /> }
        }
        (_, Some(None)) if is_ready => {
            placeholder(icon(icon::FILE), "Nothing to draw", html! { <p>{ "No function here has a body." }</p> })
        }
        _ => placeholder(spinner(), "Waiting for the stage", Html::default()),
    };

    let stage_names = stages.passes().map(|(number, stage)| format!("{number} {}", stage.name));
    let stage_names: Vec<_> = std::iter::once("Input".to_owned()).chain(stage_names).collect();
    let functions = outline.map(|outline| outline.functions.clone()).unwrap_or_default();
    let choose_function = services.with(move |index: usize| layout::Event::DrawFunction(functions.get(index).cloned()));
    let set_constants = Callback::from({
        let constants = constants.setter();
        move |shown| constants.set(shown)
    });
    html! {
        <section class="pane graph" aria-label="Graph">
            <div class="graph-bar">
                { chooser("Stage", &stage_names, *stage, services.with(layout::Event::SelectStage)) }
                if let Some(outline) = outline {
                    { chooser("Function", &outline.functions, outline.function, choose_function) }
                }
                { switch("Constants", "Draw constants and empty tensors as nodes of their own", *constants, set_constants) }
                <p role="status">{ outline.map(|outline| extent(outline, focus.is_some())).unwrap_or_default() }</p>
            </div>
            { body }
            if marks.is_inferred() {
                <p class="inferred">{ "Inferred: the marked nodes are matched with the selected op by location, wording and place." }</p>
            }
        </section>
    }
}

fn extent(outline: &GraphOutline, has_focus: bool) -> String {
    let GraphOutline { nodes, drawn, .. } = *outline;
    let centre = if has_focus { "the selected op" } else { "the first op" };
    match drawn < nodes {
        true => {
            format!("Too large to draw whole: {drawn} of {nodes} nodes, around {centre}. Select a node to move on.")
        }
        false => counted(nodes, "node", "nodes"),
    }
}

fn chooser(label: &'static str, names: &[String], chosen: usize, choose: Callback<usize>) -> Html {
    html! { <label><span>{ label }</span>{ select(label, names, chosen, choose) }</label> }
}
