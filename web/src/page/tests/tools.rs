//! Check, Reduce, Format, files and shorter links: each is cancelled by what outdates it.

use stepdown_core::engine::link::{Layout, SecondFile, State};
use stepdown_core::engine::pasted::Pasted;

use super::browser::{Browser, state, with_draft};
use crate::page::checking::Setting;
use crate::page::effect::{Reprinting, Shortening};
use crate::page::log::Contents;
use crate::page::sharing::Offer;
use crate::page::{Action, checking, input, reduce, sharing};

#[test]
fn a_check_is_cancelled_by_a_plain_run_and_its_report_goes_with_a_setting() {
    let mut browser = with_draft();
    browser.act(checking::Event::Start).act(checking::Event::Cancel).settle();
    assert_eq!(browser.jobs.iter().map(|job| job.check.is_some()).collect::<Vec<_>>(), [false, true, false]);
    assert!(browser.page.checking.report.is_none());

    assert!(browser.act(checking::Event::Start).settle().page.checking.verdict(1).is_some());
    browser.act(checking::Event::Set(Setting::Seed("7".into())));
    assert_eq!((browser.page.checking.verdict(1), browser.jobs.len()), (None, 4));
    assert_eq!(browser.reloaded().page.checking.seed, "7");
}

#[test]
fn a_check_of_a_text_that_has_changed_is_not_shown() {
    let mut browser = with_draft();
    browser.act(checking::Event::Start).type_at_start("\n").settle();
    assert!(browser.page.checking.report.is_none());
}

#[test]
fn a_second_file_is_the_last_stage_and_is_stored_once_until_it_is_removed() {
    let file = SecondFile { name: "other.mlir".into(), source: state("other", "").source };
    let mut browser = with_draft();
    browser.act(Action::CompareWith(Some(file.clone()))).settle().type_at_start("\n").settle();
    let mut browser = browser.reloaded();
    let State { against, view, .. } = &browser.page.document.state;
    assert_eq!((against.as_ref(), view.layout), (Some(&file), Layout::Compare));
    assert_eq!(browser.page.run.stages.as_ref().unwrap().report.stages.last().unwrap().name, "other.mlir");
    let stored = browser.page.document.shown().unwrap().clone();
    assert!(!serde_json::to_string(&stored).unwrap().contains("@other"));
    browser.type_at_start("\n").settle();
    assert_eq!(browser.page.document.shown().unwrap().second_source, stored.second_source);

    browser.act(Action::CompareWith(None)).settle();
    assert_eq!(browser.reloaded().page.run.stages.as_ref().unwrap().report.against, None);
}

fn failing() -> (Browser, String) {
    let State { source, .. } = state("f", "");
    let source = source + include_str!("../../../../static/examples/crashes/unranked_reduction.mlir");
    (Browser::on_link(&State { source: source.clone(), ..state("f", "cse,tosa-to-linalg") }), source)
}

#[test]
fn a_reduction_replaces_the_text_and_the_pipeline_and_keeps_the_old_ones() {
    let (mut browser, source) = failing();
    browser.act(reduce::Event::Start).settle();
    assert!(!browser.source().contains("tosa.exp") && !browser.jobs.last().unwrap().pipeline.contains("cse"));
    assert!(browser.page.notices.shown().unwrap().offers_undo());
    let storage = &browser.page.document.storage;
    assert!(storage.history().recent().into_iter().any(|entry| storage.restore(entry).source == source));
}

#[test]
fn a_reduction_that_is_cancelled_or_outdated_leaves_the_text_alone() {
    for interruption in [reduce::Event::Cancel.into(), Action::SetAsMlir22(true)] {
        let (mut browser, source) = failing();
        browser.act(reduce::Event::Start).act(interruption).settle();
        assert_eq!((browser.source(), browser.page.reduce.is_under_way()), (source.as_str(), false));
    }
}

#[test]
fn format_waits_for_the_run_and_never_undoes_a_later_edit() {
    let mut browser = with_draft();
    browser.type_at_start("// first\n      ").act(input::Event::Reprint(Reprinting::Format)).settle();
    assert!(browser.source().contains("// first") && !browser.source().contains("      func.func"));

    browser.act(input::Event::Reprint(Reprinting::ContinueFrom(1))).type_at_start("// second\n").settle();
    assert!(browser.source().starts_with("// second") && browser.notice().contains("changed meanwhile"));
}

#[test]
fn only_the_file_that_was_chosen_last_opens_and_it_leaves_the_draft_alone() {
    let mut browser = with_draft();
    browser.act(input::Event::Chosen(vec!["first.md".into()])).act(input::Event::Chosen(vec!["second.md".into()]));
    for (name, index) in [("second", 1), ("first", 0)] {
        let report = Pasted::read(&format!("It fails:\n```\n{}\n```", state(name, "").source));
        browser.act(input::Event::Read(browser.files_being_read[index], Contents::Report(report.unwrap())));
    }
    assert_eq!(browser.page.input.file().unwrap().name, "second.md");
    assert!(browser.settle().source().contains("@second") && browser.page.input.file().is_none());
    assert_eq!(browser.page.document.draft().unwrap().title, "@mine");
}

#[test]
fn a_shorter_link_is_offered_for_a_long_one_and_only_for_the_run_that_it_was_made_from() {
    let mut browser = with_draft();
    assert_eq!(browser.act(sharing::Event::Linked(Some(500))).page.sharing.offer, None);
    assert_eq!(browser.act(sharing::Event::Linked(Some(5_000))).page.sharing.offer, Some(Offer::Open(Some(5_000))));
    browser.act(sharing::Event::Shorten(Shortening::Reduce)).act(sharing::Event::Shorten(Shortening::DropWeights));
    assert_eq!(browser.settle().page.sharing.offer, Some(Offer::Ready(Shortening::DropWeights, "DropWeights".into())));
    browser.act(sharing::Event::Shorten(Shortening::Reduce)).type_at_start("\n").settle();
    assert_eq!(browser.page.sharing.offer, None);
}
