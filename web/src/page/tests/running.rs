//! Runs, the selection, the layout and notices.

use stepdown_core::engine::link::Layout;

use super::browser::with_draft;
use crate::connection::Failure;
use crate::page::effect::Timer;
use crate::page::notice::Notice;
use crate::page::run::Activity;
use crate::page::selection::Event::{Clear, PickSource};
use crate::page::{Action, editing, layout, pin};

#[test]
fn edits_during_a_run_wait_for_a_pause_and_that_run_is_never_shown() {
    let mut browser = with_draft();
    browser.type_at_start("\n");
    assert_eq!(browser.jobs.len(), 2, "the first edit runs at once");
    browser.type_at_start("\n").type_at_start("\n").settle();
    assert_eq!((browser.jobs.len(), browser.shown_run(), browser.page.run.is_running()), (2, Some(1), true));
    browser.elapse(Timer::TypingPause).settle();
    assert_eq!((browser.jobs.len(), browser.shown_run(), browser.page.run.is_running()), (3, Some(3), false));
}

#[test]
fn a_large_source_always_waits_for_the_pause() {
    let mut browser = with_draft();
    browser.type_at_start(&" ".repeat(200_000));
    assert!(browser.jobs.len() == 1 && browser.has_timer(Timer::TypingPause) && browser.page.run.is_running());
}

#[test]
fn the_old_results_stay_until_the_hold_ends_and_only_a_long_run_is_slow() {
    let mut browser = with_draft();
    let progress = browser.act(Action::Run).progress(false);
    browser.act(progress);
    assert_eq!((browser.shown_run(), browser.page.run.is_slow()), (Some(1), false));
    browser.elapse(Timer::Slow).elapse(Timer::Hold);
    assert_eq!((browser.shown_run(), browser.page.run.is_slow()), (Some(2), true));
    assert!(!browser.settle().act(Action::Run).page.run.is_slow());
}

#[test]
fn a_stop_clears_the_results_and_the_next_edit_runs_again() {
    let mut browser = with_draft();
    browser.act(Action::Run).act(Action::Stop).settle();
    assert_eq!((&browser.page.run.activity, browser.shown_run()), (&Activity::Failed(Failure::Stopped), None));
    assert_eq!(browser.type_at_start("\n").settle().shown_run(), Some(3));
}

#[test]
fn only_the_latest_click_selects() {
    let mut browser = with_draft();
    browser.act(PickSource(2)).act(PickSource(3));
    browser.answers.swap(0, 1);
    assert_eq!(browser.settle().page.selection.trace.as_ref().unwrap().name.name, "tosa.abs");
    assert!(browser.act(PickSource(2)).act(Clear).settle().page.selection.trace.is_none());
}

#[test]
fn the_selection_outlasts_a_change_of_the_pipeline_but_not_of_the_text() {
    let mut browser = with_draft();
    browser.act(PickSource(2)).settle().act(Action::SetPipeline("cse,tosa-to-linalg".into()));
    assert!(browser.page.selection.trace.is_none(), "its lines are those of the old run");
    assert_eq!(browser.settle().page.selection.trace.as_ref().unwrap().relatives.len(), 3);
    browser.type_at_start("\n").settle();
    assert!(browser.page.selection.trace.is_none() && browser.page.document.state.view.op.is_none());
}

#[test]
fn the_selected_stage_stops_at_the_last_and_follows_its_pass() {
    let mut browser = with_draft();
    assert_eq!(browser.act(layout::Event::NextStage).act(layout::Event::NextStage).page.selected_stage(), Some(1));
    assert_eq!(browser.act(Action::SetPipeline("cse,tosa-to-linalg".into())).settle().page.selected_stage(), Some(2));
    assert_eq!(browser.act(layout::Event::PreviousStage).page.selected_stage(), Some(1));
}

#[test]
fn an_edit_withdraws_undo_and_a_problem_outlasts_an_earlier_timer() {
    let mut browser = with_draft();
    let preset = editing::field(&super::browser::state("f", "cse"));
    assert_eq!(browser.act(Action::SetPasses(preset)).notice(), "Changed the pipeline.");
    assert_eq!(browser.type_at_start("\n").notice(), "");
    assert_eq!(browser.act(Notice::Done("Done.".into())).elapse(Timer::Notice).notice(), "");
    browser.act(Notice::Done("Done.".into())).act(Notice::Problem("No.".into()));
    assert_eq!(browser.elapse(Timer::Notice).type_at_start("\n").notice(), "No.");
}

#[test]
fn a_pin_outlasts_the_pipeline_and_a_reload_and_unpinning_can_be_undone() {
    let mut browser = with_draft();
    let pinned = Some(pin::current(&browser.page.document.state));
    browser.act(Action::Pin).settle().act(Action::SetPipeline("cse,cse".into())).settle();
    assert_eq!(browser.reloaded().jobs.last().map(|job| (&*job.pipeline, &job.pinned)), Some(("cse,cse", &pinned)));

    let state = &browser.act(Action::Unpin).settle().page.document.state;
    assert_eq!((&state.pinned, state.view.layout), (&None, Layout::Stages));
    let state = &browser.act(Action::Undo).settle().page.document.state;
    assert_eq!((&state.pinned, state.view.layout), (&pinned, Layout::Compare));
}
