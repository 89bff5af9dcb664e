//! Any two stages side by side, in one listing, so that they stay aligned and scroll together. The left may be a pinned run's.

use stepdown_core::engine::diff::Comparison;
use stepdown_core::engine::link::{Compared, StageName};
use stepdown_web::page::layout;
use stepdown_web::page::run::Activity;
use stepdown_web::page::stages::{Stages, has_ir};
use yew::prelude::*;

use crate::services::Services;
use crate::store::Page;
use crate::view::listing::{Against, Listing, search};
use crate::view::op_counts::op_counts;
use crate::view::widgets::icon::{self, icon, spinner};
use crate::view::widgets::placeholder::placeholder;
use crate::view::widgets::select::select;
use crate::view::{against, pin, strip};

/// What one side shows.
#[derive(Clone, Copy, PartialEq)]
enum Side {
    Stage(usize),
    Pinned,
}

pub fn compare(page: &Page, services: &Services, stages: &Stages) -> Html {
    let chosen = &page.document.state.view.compare;
    let number = |name: &Option<StageName>| stages.number_of_any(name.as_ref()?);
    let (has_pin, second_file) = (page.document.state.pinned.is_some() && !stages.report.is_log, stages.report.against);
    let left = match number(&chosen.left) {
        Some(number) => Side::Stage(number),
        None if has_pin && (chosen.left.is_some() || second_file.is_none()) => Side::Pinned,
        None => Side::Stage(0),
    };
    let passes = stages.report.stages.get(..second_file.unwrap_or(stages.report.stages.len())).unwrap_or_default();
    let after = number(&chosen.right).or(second_file.filter(|_| left != Side::Pinned));
    let after = after.or(passes.iter().rposition(has_ir)).unwrap_or(0);
    let running = page.run.activity == Activity::Running;
    let with_ir = |number| stages.get(number).filter(|stage| has_ir(stage)).map(|_| number).ok_or(Side::Stage(number));
    let before = match (left, &stages.report.pinned) {
        (Side::Stage(number), _) => with_ir(number),
        (Side::Pinned, Some(pinned)) if pinned.last.is_some() => Ok(pinned.stage),
        (Side::Pinned, _) => Err(Side::Pinned),
    };
    let before = with_ir(after).and(before);
    let body = match before {
        Err(_) if running => placeholder(spinner(), "Waiting", Html::default()),
        Err(side) => nothing_to_compare(side, stages),
        Ok(before) => {
            let comparison = Comparison { before, after, side_by_side: true };
            let against = Against { comparison, marks: page.selection.marks(before) };
            html! {
                <Listing
                    run={stages.run}
                    stage={after}
                    wrap=true
                    focus={page.document.state.view.focus}
                    marks={page.selection.marks(after)}
                    {against}
                    services={services.clone()}
                />
            }
        }
    };
    html! {
        <div class={classes!("columns", page.run.is_slow().then_some("stale"))} aria-busy={running.to_string()}>
            <section class="pane compare" aria-label="Compare">
                if left == Side::Pinned {
                    { pin::differences(page, services, stages, after) }
                }
                <div class="sides">
                    { side(page, services, stages, "Left stage", left, has_pin, |compared| &mut compared.left) }
                    { side(page, services, stages, "Right stage", Side::Stage(after), false, |compared| &mut compared.right) }
                    { before.is_ok().then(|| search::button("Search both stages".to_owned())) }
                </div>
                { body }
                { against::findings(page, services, stages) }
            </section>
        </div>
    }
}

fn side(
    page: &Page,
    services: &Services,
    stages: &Stages,
    label: &'static str,
    shown: Side,
    offers_pin: bool,
    field: fn(&mut Compared) -> &mut Option<StageName>,
) -> Html {
    let count = stages.report.stages.len();
    let names = (0..count).map(|number| stages.name_of(number));
    let names: Vec<_> = names.chain([Some(stepdown_web::page::pin::stage_name())]).collect();
    let compared = page.document.state.view.compare.clone();
    let choose = services.with(move |index: usize| {
        let mut compared = compared.clone();
        *field(&mut compared) = names.get(index).cloned().flatten();
        layout::Event::SetCompared(compared)
    });
    let passes = stages
        .passes()
        .map(|(number, stage)| format!("{number} {} ({})", stage.name, strip::status_of(number, stage).0));
    let mut titles: Vec<_> = (!stages.report.is_log).then(|| "Input".to_owned()).into_iter().chain(passes).collect();
    let pinned = stages.report.pinned.as_ref().and_then(|pinned| pinned.last.as_ref());
    titles.extend(
        offers_pin.then(|| pinned.map_or_else(|| "Pinned".to_owned(), |last| format!("Pinned: {}", last.name))),
    );
    let (index, stage) = match shown {
        Side::Stage(number) => (number, stages.get(number)),
        Side::Pinned => (count, pinned),
    };
    html! {
        <div>
            <div class="pane-title">
                { select(label, &titles, index, choose) }
            </div>
            { op_counts(stage) }
        </div>
    }
}

fn nothing_to_compare(side: Side, stages: &Stages) -> Html {
    let reason = match side {
        Side::Stage(0) if !stages.report.is_log => "The input has an error.".to_owned(),
        Side::Stage(number) => format!("Stage {number} has no IR. Choose an earlier one."),
        Side::Pinned => "The pinned run has no IR to set beside this one.".to_owned(),
    };
    placeholder(icon(icon::SKIPPED), "Nothing to compare", html! { <p>{ reason }</p> })
}
