//! A log in the editor: the pipeline that comes and goes with it, and its first stage, which is a dump like the others.

use super::browser::{Browser, state, with_draft};
use crate::page::effect::Reprinting;
use crate::page::log::{Contents, is_asked_for};
use crate::page::{input, layout, sharing};

fn log() -> String {
    let dump = |(pass, function)| {
        let function = state(function, "").source.replace('\n', "\n  ");
        format!("// -----// IR Dump After Pass ({pass}) //----- //\nmodule {{\n  {function}\n}}\n\n")
    };
    [("my-import", "first"), ("cse", "first"), ("my-import", "second")].map(dump).concat()
}

fn paste<'b>(browser: &'b mut Browser, text: &str) -> &'b mut Browser {
    browser.act(input::Event::Pasted(Contents::of(text), text.to_owned())).settle()
}

fn pipeline(browser: &Browser) -> &str {
    &browser.page.document.state.pipeline
}

#[test]
fn a_log_brings_its_flag_and_the_next_module_gets_the_earlier_pipeline_back() {
    let mut browser = with_draft();
    paste(paste(&mut browser, &log()), &log());
    assert_eq!((pipeline(&browser), browser.source()), ("--from-log", log().as_str()));
    assert!(browser.page.shows_log() && browser.page.notices.shown().unwrap().offers_undo());

    paste(&mut browser, &state("plain", "").source);
    assert_eq!((pipeline(&browser), browser.page.shows_log()), ("tosa-to-linalg", false));
}

#[test]
fn a_log_outlasts_a_reload_and_a_module_then_gets_the_first_pipeline_or_its_own() {
    let mut first = with_draft();
    paste(&mut first, &log());
    let mut browser = first.reloaded();
    assert!(browser.page.shows_log());
    assert_eq!(pipeline(paste(&mut browser, &state("plain", "").source)), crate::catalog::first_visit().pipeline);

    let test = format!("// RUN: mlir-opt %s --cse\n{}", state("plain", "").source);
    assert_eq!(pipeline(paste(paste(&mut browser, &log()), &test)), "--cse");
}

#[test]
fn only_the_flag_itself_asks_for_a_log() {
    assert!(is_asked_for("--from-log") && is_asked_for("--mlir-print-debuginfo\n--from-log=a.log"));
    assert!(!is_asked_for("--from-logic") && !is_asked_for("cse"));
}

#[test]
fn the_first_dump_can_be_selected_and_is_told_from_its_namesake() {
    let mut browser = with_draft();
    assert_eq!(paste(&mut browser, &log()).act(layout::Event::NextStage).page.selected_stage(), Some(0));
    assert_eq!(browser.act(layout::Event::SelectStage(2)).page.selected_stage(), Some(2));
}

#[test]
fn continuing_from_a_dump_makes_it_the_input_and_keeps_the_log() {
    let mut browser = with_draft();
    paste(&mut browser, &log()).act(input::Event::Reprint(Reprinting::ContinueFrom(2))).settle();
    assert!(browser.source().contains("@second") && !browser.source().contains("IR Dump"));
    assert_eq!((pipeline(&browser), browser.page.shows_log()), ("", false));
    let storage = &browser.page.document.storage;
    assert!(storage.history().recent().into_iter().any(|entry| storage.restore(entry).source == log()));
}

#[test]
fn no_shorter_link_is_offered_for_a_log() {
    let mut browser = with_draft();
    assert_eq!(paste(&mut browser, &log()).act(sharing::Event::Linked(Some(5_000))).page.sharing.offer, None);
}
