//! What goes with the selection: its return after a run, a range, Isolate, and Check's values.

use stepdown_core::engine::check::{Given, Probe};
use stepdown_core::engine::trace::Pick;

use super::browser::{Browser, state, with_draft};
use crate::page::checking::{self, Setting};
use crate::page::log::Contents;
use crate::page::selection::{Direction, Event};
use crate::page::{Action, input};

fn selected(browser: &Browser) -> Option<(usize, &str)> {
    browser.page.selection.trace.as_ref().map(|trace| (trace.pick.stage, trace.name.name.as_str()))
}

#[test]
fn the_selection_comes_back_once_a_pass_is_typed_out() {
    for half_typed in ["tosa-to-lin", "canonic,tosa-to-linalg", "tosa-to-linalg{", "", "cse"] {
        let mut browser = with_draft();
        browser.act(Event::PickSource(2)).settle().act(Event::Move(Direction::On)).settle();
        assert_eq!(selected(browser.act(Action::SetPipeline(half_typed.into())).settle()), None, "{half_typed}");
        browser.act(Action::SetPipeline("cse,tosa-to-linalg".into())).settle();
        assert_eq!(selected(&browser), Some((2, "linalg.generic")), "{half_typed}");
    }
}

#[test]
fn a_range_stays_within_its_stage_and_a_dragged_one_ends_with_a_click() {
    let mut browser = with_draft();
    browser.act(Event::PickSource(3)).settle().act(Event::ToggleRange);
    assert!(browser.page.selection.awaits_end_of_range());
    assert_eq!(browser.act(Event::PickSource(2)).settle().page.selection.lines_of_range(), Some([2, 3]));
    assert!(!browser.act(Event::Move(Direction::On)).settle().page.selection.has_range());

    assert_eq!(browser.act(Event::in_editor(2, 4)).settle().page.selection.lines_of_range(), Some([2, 4]));
    assert!(!browser.act(Event::in_editor(3, 3)).settle().page.selection.has_range());
}

#[test]
fn isolated_ops_open_beside_the_draft_unless_the_text_has_changed() {
    let mut browser = with_draft();
    let ops = browser.act(Event::PickSource(3)).settle().page.selection.chosen().unwrap();
    browser.act(input::Event::Isolate(ops)).settle();
    assert!(browser.source().contains("tosa.abs") && !browser.source().contains("tosa.exp"));
    assert_eq!(browser.jobs.last().unwrap().pipeline, "tosa-to-linalg");
    let document = &browser.page.document;
    assert_eq!(document.storage.restore(document.draft().unwrap()).source, state("mine", "").source);

    let mut browser = with_draft();
    browser.act(input::Event::Isolate(ops)).type_at_start("\n").settle();
    assert!(browser.source().contains("tosa.exp") && browser.notice().contains("changed meanwhile"));
}

#[test]
fn open_values_follow_the_selection() {
    let mut browser = with_draft();
    browser.act(checking::Event::Start).settle().act(Event::PickSource(2)).settle();
    assert_eq!(browser.page.checking.probe, None);
    browser.act(checking::Event::Inspect(Some(Probe { stage: 1, ..Probe::default() })));
    let Pick { stage, line } = browser.act(Event::PickSource(3)).settle().page.selection.trace.as_ref().unwrap().pick;
    assert_eq!(browser.page.checking.probe, Some(Probe { stage, line, ..Probe::default() }));
}

#[test]
fn given_arguments_outlast_an_edit_but_not_their_module() {
    let mut browser = with_draft();
    browser.act(checking::Event::Set(Setting::Seed("7".into())));
    browser.act(checking::Event::Set(Setting::Argument(0, Some(Given::Typed("1".into())))));
    assert_eq!(browser.act(checking::Event::Start).settle().page.checking.arguments, ["tensor<4xf32>"]);
    browser.type_at_start("\n").settle();
    assert_eq!((browser.page.checking.arguments.len(), browser.page.document.state.inputs.given.len()), (0, 1));

    browser.act(input::Event::Pasted(Contents::Module, state("other", "").source)).settle();
    let inputs = &browser.page.document.state.inputs;
    assert_eq!((inputs.seed, inputs.given.len(), browser.page.checking.open), (7, 0, true));
}
