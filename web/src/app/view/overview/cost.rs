//! A plot of each figure across the stages. The chosen figure of the selected stage is broken down by layer under them.

use std::cell::Cell;
use std::rc::Rc;

use stepdown_core::engine::cost::Figures;
use stepdown_core::engine::report::{StageReport, Status};
use stepdown_core::engine::request;
use stepdown_web::page::layout;
use stepdown_web::page::stages::{Stages, has_ir};
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use super::layers::layers;
use crate::services::Services;
use crate::view::answer::use_answer;
use crate::view::figures;
use crate::view::widgets::select::select;
use crate::worker::WorkerHandle;

/// A level is named only if it has one in this many of the stages.
const WIDEST_NAME: usize = 8;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub stages: Rc<Stages>,
    pub selected: Option<usize>,
    pub services: Services,
}

#[component]
pub fn Cost(Props { stages, selected, services }: &Props) -> Html {
    let last = stages.report.stages.iter().rposition(has_ir);
    let shown = selected.or(last).unwrap_or(0);
    let chosen = use_state(|| 0_usize);
    let totals = use_state(Vec::new);
    let (counted, worker, publish) = (stages.clone(), services.worker.clone(), totals.setter());
    // Not the stages themselves, which come again with their fixes.
    use_effect_with((stages.run, last), move |_| {
        let wanted = Rc::new(Cell::new(true));
        spawn_local(count(counted, worker, wanted.clone(), publish));
        move || wanted.set(false)
    });
    // A stage that is still to come is asked for once it is there.
    let is_ready = stages.get(shown).is_some_and(has_ir);
    let stage = if is_ready { shown } else { usize::MAX };
    let answer = use_answer(&services.worker, stages.run, request::Cost { stage, by_layer: true });
    let cost = answer.as_deref().map(Option::as_ref);

    let name = |(number, stage): (usize, &StageReport)| match number == 0 && !stages.report.is_log {
        true => "Input".to_owned(),
        false => format!("{number} {}", stage.name),
    };
    let names: Vec<_> = stages.report.stages.iter().enumerate().map(name).collect();
    let plot = |figure: usize| {
        let choose = chosen.setter();
        let value = cost.map(|cost| figures::written(figures::value(cost.map(|cost| cost.total), figure)));
        html! {
            <div class="plot">
                <button aria-pressed={(figure == *chosen).to_string()} title="Show it by layer" onclick={move |_| choose.set(figure)}>
                    <span>{ Figures::NAMES[figure] }</span>{ " " }<b>{ value }</b>
                </button>
                { bars(figure, &totals, &names, shown, services) }
            </div>
        }
    };
    html! {
        <section class="pane cost" aria-label="Cost">
            <div class="pane-title">
                <h2>{ "Cost" }</h2>
                { select("Stage to count", &names, shown, services.with(layout::Event::SelectStage)) }
            </div>
            <div class="plots">
                { for (0..figures::COUNT).map(plot) }
                { axis(stages) }
            </div>
            { layers(cost, *chosen, services) }
        </section>
    }
}

/// Asks for one stage at a time, so that the worker can answer other questions in between.
async fn count(
    stages: Rc<Stages>,
    worker: WorkerHandle,
    wanted: Rc<Cell<bool>>,
    publish: UseStateSetter<Vec<Option<Figures>>>,
) {
    let mut totals: Vec<Option<Figures>> = Vec::new();
    for (stage, report) in stages.report.stages.iter().enumerate() {
        let is_unread = report.has_dump && report.ops_by_dialect.is_empty();
        totals.push(match (report.status, totals.last()) {
            (Status::Unchanged | Status::Skipped, Some(&before)) => before,
            _ if is_unread || !has_ir(report) => None,
            _ => worker.answer(request::Cost { stage, by_layer: false }).await.flatten().map(|cost| cost.total),
        });
        if !wanted.get() {
            return;
        }
    }
    publish.set(totals);
}

/// The list of stages does the same for the keyboard.
fn bars(figure: usize, totals: &[Option<Figures>], names: &[String], shown: usize, services: &Services) -> Html {
    let value = |stage: usize| figures::value(*totals.get(stage)?, figure);
    let most = (0..names.len()).filter_map(value).max();
    let bar = |(stage, name): (usize, &String)| {
        let is_counted = totals.get(stage).is_some_and(Option::is_some);
        let height = value(stage).map(|value| most.and_then(|most| figures::percent(value, most)).unwrap_or(0));
        html! {
            <span
                class={classes!((stage == shown).then_some("selected"), (is_counted && height.is_none()).then_some("unknown"))}
                style={height.map(|height| format!("--height: max(1px, {height}%)"))}
                title={format!("{name}: {}", if is_counted { figures::written(value(stage)) } else { "not counted".into() })}
                onclick={services.on(move || layout::Event::SelectStage(stage))}
            />
        }
    };
    let label = format!("{} across the stages. The most is {}.", Figures::NAMES[figure], figures::written(most));
    html! { <div class="bars" role="img" aria-label={label}>{ for names.iter().enumerate().map(bar) }</div> }
}

/// Names the levels under their bars. The input goes with the first.
fn axis(stages: &Stages) -> Html {
    html! {
        <div class="plot axis" aria-hidden="true">
            <span>{ "Dotted: unknown" }</span>
            <div>
                for level in &stages.report.levels {
                    <span title={level.name.clone()} style={format!("flex-grow: {}", level.stages.len() + usize::from(level.stages.start == 1))}>
                        if level.stages.len() * WIDEST_NAME >= stages.report.stages.len() {
                            { &level.name }
                        }
                    </span>
                }
            </div>
        </div>
    }
}
