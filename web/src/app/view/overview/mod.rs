//! The pipeline on one screen: each stage's cost, ops by dialect, time and outcome, and the rules of the selected pass.

mod cost;
mod layers;
mod rules;

use std::rc::Rc;

use stepdown_core::engine::report::{StageReport, Status};
use stepdown_core::engine::request;
use stepdown_web::highlight::dialect_class;
use stepdown_web::page::layout;
use stepdown_web::page::stages::{Stages, has_ir, total_ops};
use web_sys::Element;
use yew::prelude::*;

use super::answer::{unless_cancelled, use_answer};
use super::strip;
use super::turns::take_turn;
use crate::services::Services;
use crate::store::Page;
use crate::view::words::counted;
use cost::Cost;
use rules::Rules;

pub fn overview(page: &Page, services: &Services, stages: &Rc<Stages>) -> Html {
    let selected = page.document.state.view.stage.as_ref().and_then(|name| stages.number_of_any(name));
    html! { <Overview stages={stages.clone()} {selected} services={services.clone()} /> }
}

#[derive(PartialEq, Properties)]
struct Props {
    stages: Rc<Stages>,
    selected: Option<usize>,
    services: Services,
}

#[component]
fn Overview(Props { stages, selected, services }: &Props) -> Html {
    let finished = stages.passes().filter(|(_, stage)| stage.status != Status::Pending).count();
    let answer = use_answer(&services.worker, stages.run, request::Times { passes: finished });
    let times = answer.as_deref().map_or(&[][..], Vec::as_slice);
    let first_change = || stages.passes().find(|(_, stage)| stage.status == Status::Changed).map(|(number, _)| number);
    let first = usize::from(!stages.report.is_log);
    let shown = selected.or(stages.failed()).or_else(first_change).unwrap_or(first).max(first);
    // The click that opens this has enough to do in taking the columns away.
    let has_turn = use_state(|| false);
    use_effect_with(has_turn.setter(), |setter| {
        let setter = setter.clone();
        unless_cancelled(take_turn(), move |()| setter.set(true))
    });
    let list = use_node_ref();
    use_effect_with((list.clone(), shown, *has_turn), |(list, shown, _)| {
        list.cast().and_then(|list| scroll_to_row(&list, *shown));
    });
    if !*has_turn {
        return html! { <div class="overview" /> };
    }
    let most_ops = stages.report.stages.iter().map(total_ops).max().unwrap_or(0);

    let row = |(number, stage): (usize, &StageReport)| {
        let (word, mark) = strip::status_of(number, stage);
        let time = number.checked_sub(1).and_then(|pass| times.get(pass));
        html! {
            <li data-status={word} aria-current={(number == shown).to_string()}>
                <div class="overview-title">
                    if number < first {
                        <b>{ "Input" }</b>
                    } else {
                        <span class="stage-number">{ number }</span>
                        <button title="Show its rules" onclick={services.on(move || layout::Event::SelectStage(number))}>
                            { &stage.name }
                        </button>
                    }
                    if number >= first || !has_ir(stage) {
                        <span class="overview-status">{ mark }{ word }</span>
                    }
                    <span class="overview-time">{ time.map(|&time| milliseconds(time)) }</span>
                </div>
                // A pass that changed nothing has the ops of the row above.
                if stage.has_dump && stage.ops_by_dialect.is_empty() && stage.status != Status::Unchanged {
                    <p>{ "Not counted: it stays text, or has yet to be read" }</p>
                } else if has_ir(stage) && (number == 0 || !matches!(stage.status, Status::Unchanged | Status::Skipped)) {
                    { ops(stage, most_ops) }
                }
            </li>
        }
    };
    html! {
        <div class="overview">
            <Cost stages={stages.clone()} selected={*selected} services={services.clone()} />
            <section class="pane" aria-label="Overview">
                <div class="pane-title"><h2>{ "Ops by dialect" }<small>{ " TOSA is striped" }</small></h2></div>
                <ol ref={list} tabindex="0" aria-label="Stages">{ for stages.report.stages.iter().enumerate().map(row) }</ol>
            </section>
            <Rules key={shown} number={shown} stages={stages.clone()} services={services.clone()} />
        </div>
    }
}

fn scroll_to_row(list: &Element, number: usize) -> Option<()> {
    let row = list.query_selector(&format!("li:nth-child({})", number + 1)).ok()??.get_bounding_client_rect();
    let bounds = list.get_bounding_client_rect();
    if row.top() < bounds.top() || row.bottom() > bounds.bottom() {
        let off_centre = (row.top() + row.bottom() - bounds.top() - bounds.bottom()) / 2.0;
        list.set_scroll_top(list.scroll_top() + off_centre as i32);
    }
    Some(())
}

/// TOSA comes first, so that its bars line up from stage to stage.
fn ops(stage: &StageReport, most_ops: usize) -> Html {
    let tosa = stage.ops_by_dialect.iter().find(|(dialect, _)| dialect == "tosa").map_or(0, |(_, count)| *count);
    let others = stage.ops_by_dialect.iter().filter(|(dialect, _)| dialect != "tosa");
    let counts: Vec<_> = [("tosa", tosa)].into_iter().chain(others.map(|(name, count)| (&**name, *count))).collect();
    html! {
        <>
            <div class="op-bar" style={format!("width: calc(100% * {} / {})", total_ops(stage), most_ops.max(1))}>
                for &(dialect, count) in counts.iter().filter(|(_, count)| *count > 0) {
                    <span class={dialect_class(dialect)} style={format!("flex-grow: {count}")} title={format!("{dialect} {count}")} />
                }
            </div>
            <p>
                for &(dialect, count) in &counts {
                    <span><span class={dialect_class(dialect)}>{ dialect }</span>{ format!(" {count} ") }</span>
                }
                <span class="overview-total">{ counted(total_ops(stage), "op", "ops") }</span>
            </p>
        </>
    }
}

fn milliseconds(time: u32) -> String {
    if time == 0 { "<1 ms".to_owned() } else { format!("{time} ms") }
}
