//! The strip of a log that has too many dumps for a chip each: a list of them by name, and a bar with a tick for each.

use stepdown_core::engine::check::Verdict;
use stepdown_core::engine::report::StageReport;
use stepdown_web::page::layout;
use stepdown_web::page::stages::Stages;
use yew::prelude::*;

use super::status::status_of;
use crate::services::Services;
use crate::store::Page;
use crate::view::widgets::select::select;

const MOST_CHIPS: usize = 16;

/// `None` where chips will do.
pub fn dumps(page: &Page, services: &Services, stages: &Stages) -> Option<Html> {
    if !stages.report.is_log || stages.report.stages.len() <= MOST_CHIPS {
        return None;
    }
    let selected = page.selected_stage();
    let word = |number, stage: &StageReport| match page.checking.verdict(number) {
        Some(Verdict::Differs { .. }) => "changes the result",
        _ => status_of(number, stage).0,
    };
    let title = |(number, stage): (usize, &StageReport)| format!("{number} {} ({})", stage.name, word(number, stage));
    let titles: Vec<_> = stages.passes().map(title).collect();
    Some(html! {
        <nav class="dumps" aria-label="Passes">
            { select("Go to a dump", &titles, selected.unwrap_or(0), services.with(layout::Event::SelectStage)) }
            // The list does the same for the keyboard and for screen readers.
            <div class="ticks" aria-hidden="true">
                for ((number, stage), title) in stages.passes().zip(titles) {
                    <span
                        class={classes!((selected == Some(number)).then_some("selected"))}
                        data-status={word(number, stage)}
                        {title}
                        onclick={services.on(move || layout::Event::SelectStage(number))}
                    />
                }
            </div>
        </nav>
    })
}
