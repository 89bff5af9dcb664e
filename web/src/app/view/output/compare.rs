//! Any two stages side by side, in one listing, so that they stay aligned and scroll together.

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
use crate::view::{against, strip};

pub fn compare(page: &Page, services: &Services, stages: &Stages) -> Html {
    let chosen = &page.document.state.view.compare;
    let number = |name: &Option<StageName>| {
        let name = name.as_ref()?;
        stages.number_of(name).or((stages.name_of(0).as_ref() == Some(name)).then_some(0))
    };
    let before = number(&chosen.left).unwrap_or(0);
    let after =
        number(&chosen.right).or(stages.report.against).or(stages.report.stages.iter().rposition(has_ir)).unwrap_or(0);
    let running = page.run.activity == Activity::Running;
    let without_ir = [before, after].into_iter().find(|&number| !stages.get(number).is_some_and(has_ir));
    let against =
        Against { comparison: Comparison { before, after, side_by_side: true }, marks: page.selection.marks(before) };
    html! {
        <div class={classes!("columns", page.run.is_slow().then_some("stale"))} aria-busy={running.to_string()}>
            <section class="pane compare" aria-label="Compare">
                <div class="sides">
                    { side(page, services, stages, "Left stage", before, |compared| &mut compared.left) }
                    { side(page, services, stages, "Right stage", after, |compared| &mut compared.right) }
                    { without_ir.is_none().then(|| search::button("Search both stages".to_owned())) }
                </div>
                if without_ir.is_some() && running {
                    { placeholder(spinner(), "Waiting", Html::default()) }
                } else if let Some(number) = without_ir {
                    { nothing_to_compare(number, stages) }
                } else {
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
    shown: usize,
    field: fn(&mut Compared) -> &mut Option<StageName>,
) -> Html {
    let names: Vec<_> = (0..stages.report.stages.len()).map(|number| stages.name_of(number)).collect();
    let compared = page.document.state.view.compare.clone();
    let choose = services.with(move |index: usize| {
        let mut compared = compared.clone();
        *field(&mut compared) = names.get(index).cloned().flatten();
        layout::Event::SetCompared(compared)
    });
    let passes = stages
        .passes()
        .map(|(number, stage)| format!("{number} {} ({})", stage.name, strip::status_of(number, stage).0));
    let titles: Vec<_> = (!stages.report.is_log).then(|| "Input".to_owned()).into_iter().chain(passes).collect();
    html! {
        <div>
            <div class="pane-title">
                { select(label, &titles, shown, choose) }
            </div>
            { op_counts(stages.get(shown)) }
        </div>
    }
}

fn nothing_to_compare(number: usize, stages: &Stages) -> Html {
    let reason = match number {
        0 if !stages.report.is_log => "The input has an error.".to_owned(),
        _ => format!("Stage {number} has no IR. Choose an earlier one."),
    };
    placeholder(icon(icon::SKIPPED), "Nothing to compare", html! { <p>{ reason }</p> })
}
