//! A chip for each pass. Those of a long pipeline are only numbers, in a bar for each level of IR.

use stepdown_core::engine::link::Layout;
use stepdown_core::engine::report::{LevelOfPasses, StageReport, Status};
use stepdown_web::page::layout;
use web_sys::HtmlElement;
use yew::prelude::*;

use super::status::status_of;
use crate::services::Services;
use crate::store::Page;
use crate::view::output::llvm_ir;

/// More names than this do not fit on a laptop's screen.
const MOST_NAMED: usize = 6;

pub fn chips(page: &Page, services: &Services) -> Html {
    let Some(stages) = &page.run.stages else {
        return html! { <Passes is_grouped=false current={None::<usize>}>{ Html::default() }</Passes> };
    };
    let selected = page.selected_stage();
    let is_grouped = !stages.report.is_log && stages.passes().count() > MOST_NAMED;
    let chip = |(number, stage): (usize, &StageReport)| {
        let (word, mark) = status_of(number, stage);
        html! {
            <button
                class="chip"
                data-status={word}
                title={(!is_grouped).then_some(word)}
                aria-label={format!("Go to {number}, {}: {word}", stage.name)}
                aria-current={(selected == Some(number)).to_string()}
                onclick={services.on(move || layout::Event::SelectStage(number))}
            >
                <span class="chip-number">{ number }</span>
                if is_grouped {
                    <span class="chip-name">{ format!("{number} {}: {word}", stage.name) }</span>
                } else {
                    { &stage.name }
                    if stage.status == Status::Skipped {
                        <small>{ word }</small>
                    }
                    { mark }
                }
            </button>
        }
    };
    let level = |level: &LevelOfPasses| {
        html! {
            <div class="level" role="group" aria-label={level.name.clone()} style={format!("--passes: {}", level.stages.len())}>
                { for level.stages.clone().filter_map(|number| Some(chip((number, stages.get(number)?)))) }
            </div>
        }
    };
    html! {
        <Passes {is_grouped} current={selected.or(stages.failed())}>
            if is_grouped {
                { for stages.report.levels.iter().map(level) }
            } else {
                { for stages.passes().map(chip) }
            }
            if page.document.state.view.layout == Layout::Stages && stages.report.llvm_ir.is_some() {
                { llvm_ir::chip() }
            }
        </Passes>
    }
}

#[derive(PartialEq, Properties)]
struct Props {
    is_grouped: bool,
    /// The stage that is selected, or else has failed. Its chip is kept in sight.
    current: Option<usize>,
    children: Html,
}

#[component]
fn Passes(Props { is_grouped, current, children }: &Props) -> Html {
    let row = use_node_ref();
    use_effect_with((row.clone(), *current), |(row, current)| {
        row.cast().zip(*current).and_then(|(row, number)| scroll_to_chip(&row, number));
    });
    html! { <nav ref={row} class={classes!(is_grouped.then_some("levels"))} aria-label="Passes">{ children.clone() }</nav> }
}

fn scroll_to_chip(row: &HtmlElement, number: usize) -> Option<()> {
    let chip = row.query_selector(&format!("[aria-label^='Go to {number},']")).ok()??.get_bounding_client_rect();
    let bounds = row.get_bounding_client_rect();
    if chip.left() < bounds.left() || chip.right() > bounds.right() {
        let off_centre = (chip.left() + chip.right() - bounds.left() - bounds.right()) / 2.0;
        row.set_scroll_left(row.scroll_left() + off_centre as i32);
    }
    Some(())
}
