//! The pipeline on one screen: each stage's ops by dialect, time and outcome, beside the rules of the selected pass.

mod rules;

use std::rc::Rc;

use stepdown_core::engine::report::{StageReport, Status};
use stepdown_core::engine::request;
use stepdown_web::highlight::dialect_class;
use stepdown_web::page::layout;
use stepdown_web::page::stages::{Stages, has_ir};
use yew::prelude::*;

use super::answer::use_answer;
use super::strip;
use crate::services::Services;
use crate::view::words::counted;
use rules::Rules;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub stages: Rc<Stages>,
    pub selected: Option<usize>,
    pub services: Services,
}

#[component]
pub fn Overview(Props { stages, selected, services }: &Props) -> Html {
    let finished = stages.passes().filter(|(_, stage)| stage.status != Status::Pending).count();
    let answer = use_answer(&services.worker, stages.run, request::Times { passes: finished });
    let times = answer.as_deref().map_or(&[][..], Vec::as_slice);
    let first_change = || stages.passes().find(|(_, stage)| stage.status == Status::Changed).map(|(number, _)| number);
    let first = usize::from(!stages.report.is_log);
    let shown = selected.or(stages.failed()).or_else(first_change).unwrap_or(first).max(first);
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
            <section class="pane" aria-label="Overview">
                <div class="pane-title"><h2>{ "Ops by dialect" }<small>{ " TOSA is striped" }</small></h2></div>
                <ol tabindex="0" aria-label="Stages">{ for stages.report.stages.iter().enumerate().map(row) }</ol>
            </section>
            <Rules key={shown} number={shown} stages={stages.clone()} services={services.clone()} />
        </div>
    }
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

fn total_ops(stage: &StageReport) -> usize {
    stage.ops_by_dialect.iter().map(|(_, count)| *count as usize).sum()
}

fn milliseconds(time: u32) -> String {
    if time == 0 { "<1 ms".to_owned() } else { format!("{time} ms") }
}
