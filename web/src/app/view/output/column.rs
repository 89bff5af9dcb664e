//! One stage: its IR, or its errors, or the reason that it did not run.

use std::cell::Cell;
use std::rc::Rc;

use stepdown_core::engine::check::{Probe, Verdict};
use stepdown_core::engine::link::Layout;
use stepdown_core::engine::report::{StageReport, Status};
use stepdown_core::engine::request;
use stepdown_core::{Diagnostic, Severity};
use stepdown_web::page::selection::Marks;
use stepdown_web::page::stages::{Stages, has_ir, total_ops};
use stepdown_web::page::{Action, checking, layout};
use web_sys::{Element, HtmlElement, ScrollLogicalPosition};
use yew::prelude::*;

use super::take_away::{copy, download};
use crate::services::Services;
use crate::view::answer::use_answer_if;
use crate::view::listing::{Against, Listing, search};
use crate::view::op_counts::op_counts;
use crate::view::widgets::icon::{self, icon, icon_button, spinner};
use crate::view::widgets::placeholder::placeholder;
use crate::view::{check, diagnostics, left_over, strip};

const MOST_OPS_OF_A_SHORT_STAGE: usize = 500;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub number: usize,
    pub stages: Rc<Stages>,
    /// Set on the selected stage. Each new value scrolls it into view.
    pub jump: Option<u32>,
    pub wrap: bool,
    pub focus: bool,
    pub marks: Marks,
    /// Set to show what the pass changed.
    pub against: Option<Against>,
    #[prop_or_default]
    pub verdict: Option<Verdict>,
    /// The line whose values are shown.
    #[prop_or_default]
    pub probed: Option<usize>,
    pub services: Services,
}

#[component]
pub fn Column(props: &Props) -> Html {
    let Props { number, stages, jump, services, .. } = props;
    let section = use_node_ref();
    let place = use_memo((), |()| Cell::new(0));
    let wide = use_state(|| false);
    // Focus narrows other columns, and so moves this one. An op that is picked in another column keeps that one in sight.
    let is_focused = props.focus && props.marks.trace().is_some_and(|trace| [0, *number].contains(&trace.pick.stage));
    let has_moved = is_focused && jump.is_some();
    use_effect_with((section.clone(), *jump, *wide, has_moved), |(section, jump, wide, _)| {
        if jump.is_some() || *wide {
            scroll_to(section, ScrollLogicalPosition::Start);
        }
    });

    let picked = props.marks.picked();
    use_effect_with((section.clone(), picked), |(section, picked)| {
        if picked.is_some() {
            scroll_to(section, ScrollLogicalPosition::Nearest);
        }
    });

    let is_log = stages.report.is_log;
    let is_near = use_state_eq(|| false);
    // The report has no counts of a dump that has yet to be read, and does not know if it stays text.
    let read = use_answer_if(is_log && *is_near, &services.worker, stages.run, request::ReadStage { stage: *number });

    let Some(stage) = stages.get(*number) else { return Html::default() };
    let detailed = read.as_deref().and_then(Option::as_ref).unwrap_or(stage);
    let is_pass = is_log || *number > 0;
    let (label, title) = match is_pass {
        false => ("Input as read".to_owned(), "Input as read"),
        true => (format!("Stage {number}: {}", stage.name), stage.name.as_str()),
    };
    let (status, _) = strip::status(&stage.status);
    if let Some(idleness) = idleness(props, stage).filter(|_| jump.is_none() && picked.is_none()) {
        let (number, column) = (*number, section.clone());
        let onclick = services.on(move || {
            // The button is about to go, and the keyboard's place would go with it.
            let _ = column.cast::<HtmlElement>().map(|column| column.focus());
            layout::Event::SelectStage(number)
        });
        return html! {
            <section ref={section} class="pane column collapsed" tabindex="-1" aria-label={label} data-status={status}>
                <button aria-expanded="false" title="Show the IR" {onclick}>
                    <span class="stage-number">{ number }</span><b>{ title }</b>{ " " }<span>{ idleness }</span>
                </button>
            </section>
        };
    }
    let (resize_icon, resize) = if *wide { (icon::NARROW, "Narrow") } else { (icon::WIDEN, "Widen") };
    let action = |path, verb: &str, onclick| icon_button(path, format!("{verb} stage {number}"), onclick);
    let of_check = props.verdict.as_ref().and_then(Verdict::message);
    let messages: Vec<_> =
        detailed.diagnostics.iter().filter(|message| is_told(props, message)).chain(of_check).cloned().collect();
    let has_badge = match stage.status {
        Status::Failed | Status::PartlyFailed | Status::Skipped => is_pass,
        Status::Unchanged => *number > 0,
        Status::Pending | Status::Changed | Status::NotRun => false,
    };
    let on_near = is_log.then(|| Callback::from(move |near| is_near.set(near)));
    let class = classes!("pane", "column", is_log.then_some("dump"), wide.then_some("wide"), jump.map(|_| "selected"));
    html! {
        <section ref={section} {class} tabindex="-1" aria-label={label} data-status={status}>
            <div class="pane-title">
                if is_pass {
                    <span class="stage-number">{ number }</span>
                }
                <h2 title={format!("{title} {}", stage.options)}>{ title }<small>{ " " }{ &stage.options }</small></h2>
                if has_badge {
                    <span class="badge">{ status }</span>
                }
                <div class="pane-actions">
                    if is_pass && !is_log && !matches!(stage.status, Status::Pending | Status::NotRun | Status::Skipped) {
                        { action(icon::RULES, "Rules of", show_rules(*number, services)) }
                    }
                    if has_ir(stage) {
                        { search::button(format!("Search stage {number}")) }
                        if is_pass {
                            { crate::view::input::continue_button(*number, services) }
                        }
                        { action(icon::COPY, "Copy", copy(*number, format!("stage {number}"), services)) }
                        { action(icon::DOWNLOAD, "Download", download(*number, format!("{number}-{}.mlir", stage.name), services)) }
                        { action(resize_icon, resize, Callback::from(move |_| wide.set(!*wide))) }
                    }
                </div>
            </div>
            { op_counts(Some(detailed)) }
            if let Some(verdict) = props.verdict.as_ref().filter(|_| has_ir(stage) && stage.status != Status::Skipped) {
                { check::verdict(*number, verdict, props.marks.anchor(), services) }
            }
            { body(props, stage, place, on_near) }
            // The input's own diagnostics are under the editor.
            if is_pass {
                { diagnostics::list(&messages, services) }
            }
            if *number + 1 == stages.report.stages.len() && !is_log {
                { left_over::panel(&stages.report, props.marks.trace().is_some(), services) }
            }
        </section>
    }
}

/// Focus leaves out the remarks on other ops.
fn is_told(Props { stages, focus, marks, .. }: &Props, message: &Diagnostic) -> bool {
    let focused = marks.trace().filter(|_| *focus && message.severity == Severity::Remark && !stages.report.is_log);
    focused.zip(message.place).is_none_or(|(trace, place)| {
        let mut places = [&place].into_iter().chain(&message.repeats);
        places.any(|place| trace.source_lines.iter().any(|&(first, last)| (first..=last).contains(&place.line)))
    })
}

/// Why the column has nothing of its own to tell, if so. The last one always has: it is the result.
fn idleness(props: &Props, stage: &StageReport) -> Option<&'static str> {
    let Props { number, stages, verdict, focus, marks, .. } = props;
    let is_result = !stages.get(number + 1).is_some_and(|next| has_ir(next) || next.status == Status::Pending);
    let focused = marks.trace().filter(|_| *focus);
    let has_verdict = match verdict {
        // Most passes of a log change nothing, and a verdict on each would bury the others.
        _ if stages.report.is_log => *number == 0,
        Some(verdict) => focused.is_none() || verdict.message().is_some(),
        None => false,
    };
    match stage.status {
        _ if is_result || has_verdict || stage.diagnostics.iter().any(|message| is_told(props, message)) => None,
        Status::Unchanged => Some(strip::status(&stage.status).0),
        Status::Changed if focused.is_some_and(|trace| trace.reads_as_before(*number)) => Some("no change to this op"),
        _ => None,
    }
}

fn body(
    Props { number, stages, wrap, focus, marks, against, verdict, probed, services, .. }: &Props,
    stage: &StageReport,
    place: Rc<Cell<usize>>,
    on_near: Option<Callback<bool>>,
) -> Html {
    match stage.status {
        _ if has_ir(stage) => {
            let is_long = total_ops(stage) > MOST_OPS_OF_A_SHORT_STAGE;
            let (stage, marks, services) = (*number, marks.clone(), services.clone());
            let probe = move |line| checking::Event::Inspect(Some(Probe { stage, line, ..Probe::default() }));
            let on_probe = verdict.as_ref().map(|_| services.act.reform(move |line| Action::Check(probe(line))));
            html! { <Listing run={stages.run} {stage} {is_long} wrap={*wrap} probed={*probed} {on_probe} {place} focus={*focus} {on_near} {marks} against={against.clone()} {services} /> }
        }
        Status::Pending => placeholder(spinner(), "Waiting", Html::default()),
        Status::Failed if *number > 0 || stages.report.is_log => Html::default(),
        _ => {
            let reason = match stages.failed() {
                Some(0) => stages.errors_of_input() + ".",
                Some(failed) => format!("Pass {failed} failed before it."),
                None => "The pipeline has an error.".to_owned(),
            };
            let title = if *number > 0 { "This pass did not run" } else { "Nothing to show" };
            placeholder(icon(icon::SKIPPED), title, html! { <p>{ reason }</p> })
        }
    }
}

fn scroll_to(section: &NodeRef, across: ScrollLogicalPosition) {
    if let Some(section) = section.cast::<Element>() {
        crate::browser::bring_into_view(&section, across);
    }
}

fn show_rules(number: usize, services: &Services) -> Callback<MouseEvent> {
    let services = services.clone();
    Callback::from(move |_| {
        services.send(layout::Event::SelectStage(number));
        services.send(layout::Event::Arrange(Layout::Overview));
    })
}
