//! What an address opens: links, the draft, the op reference and lessons.

use std::cell::RefCell;
use std::rc::Rc;

use stepdown_core::engine::link::Layout;

use super::browser::{Browser, at, link_to, state, with_draft};
use crate::document::Slot;
use crate::location::Location;
use crate::page::course::Request;
use crate::page::{Action, checking, course, layout, navigation, selection};

impl Browser {
    fn go_to(&mut self, location: Location) -> &mut Self {
        self.location = location;
        self.act(navigation::Event::Navigated)
    }

    /// Asks as the course's script does. The reply is put in what this gives, once there is one.
    fn ask(&mut self, request: Request) -> Rc<RefCell<Vec<Option<String>>>> {
        let replies = Rc::new(RefCell::new(Vec::new()));
        let sink = replies.clone();
        self.act(course::Event::Asked(request, Box::new(move |reply| sink.borrow_mut().push(reply))));
        replies
    }
}

#[test]
fn a_link_restores_the_run_the_view_the_selection_and_the_settings_of_check() {
    let mut sender = with_draft();
    sender.act(Action::SetPipeline("builtin.module(func.func(tosa-to-linalg))".into())).settle();
    sender.act(Action::SetAsMlir22(true)).settle();
    sender.act(checking::Event::Set(checking::Setting::Seed("7".into())));
    sender.act(layout::Event::SelectStage(1)).act(layout::Event::Arrange(Layout::Graph));
    sender.act(selection::Event::PickSource(3)).settle().act(selection::Event::Move(selection::Direction::On)).settle();

    let receiver = Browser::on_link(&sender.page.document.state);
    assert_eq!((receiver.source(), receiver.jobs.last()), (sender.source(), sender.jobs.last()));
    assert_eq!((receiver.page.selected_stage(), receiver.page.document.state.view.layout), (Some(1), Layout::Graph));
    let picked = |browser: &Browser| browser.page.selection.trace.as_ref().unwrap().pick;
    assert_eq!((picked(&receiver), picked(&receiver).stage), (picked(&sender), 1));
    assert!(receiver.page.checking.open && receiver.page.checking.seed == "7");
}

#[test]
fn a_link_opens_beside_the_draft_unless_it_is_the_draft() {
    let mut browser = with_draft();
    let own = link_to(&browser.page.document.state);
    browser.go_to(link_to(&state("theirs", "cse"))).settle().type_at_start("// edited\n");
    assert_eq!(browser.location.fragment, None, "the link is out of date");
    assert!(browser.reloaded().source().starts_with("// edited\nfunc.func @theirs"));
    assert_eq!(browser.go_to(own).settle().page.document.slot(), &Slot::Draft);
    assert!(browser.source().starts_with("func.func @mine"));
}

#[test]
fn a_damaged_link_gives_the_draft_and_says_so() {
    let browser = Browser::load(with_draft().page.document.storage, at("v1.cut"));
    assert!(browser.source().contains("@mine") && browser.notice().starts_with("This link is damaged."));
}

#[test]
fn a_text_that_is_still_being_read_gives_way_to_one_asked_for_later() {
    let mut browser = with_draft();
    browser.act(Action::OpenExample(state("first", ""), None)).settle();
    browser.act(navigation::Event::BackToDraft).act(Action::OpenExample(state("second", ""), None)).settle();
    assert!(browser.source().contains("@second") && browser.reloaded().source().contains("@second"));
}

#[test]
fn an_edit_while_a_link_opens_is_saved_and_leaves_the_address_alone() {
    let mut browser = with_draft();
    let link = link_to(&state("theirs", ""));
    browser.go_to(link.clone()).type_at_start("// last words\n");
    assert_eq!(browser.location, link);
    assert!(Browser::load(browser.page.document.storage, Location::default()).source().starts_with("// last words"));
}

#[test]
fn the_op_reference_over_a_link_outlasts_a_reload_with_the_link_s_text() {
    let mut browser = with_draft();
    browser.go_to(link_to(&state("theirs", ""))).settle().act(Action::ShowReference(Some("tosa.abs".into())));
    let reloaded = browser.reloaded();
    assert_eq!((reloaded.page.layout.reference.as_deref(), reloaded.source()), (Some("tosa.abs"), browser.source()));
}

#[test]
fn a_scene_is_as_the_user_left_it_and_an_answer_is_judged_once_its_run_has_ended() {
    let enter = || Request::Enter("main".into(), Box::new(state("lesson", "cse")));
    let mut browser = Browser::load(with_draft().page.document.storage, at("lesson/first"));
    assert_eq!(*browser.ask(enter()).borrow(), [None]);
    let verdict = browser.ask(Request::Judge(String::new()));
    assert_eq!(*verdict.borrow(), []);
    browser.settle().type_at_start("// edited\n");
    assert_eq!(*verdict.borrow(), [Some("judged".into())]);

    let mut browser = browser.reloaded();
    assert_eq!(*browser.ask(enter()).borrow(), [Some(String::new())]);
    assert!(browser.source().starts_with("// edited"));
    browser.ask(Request::Close);
    assert!(browser.settle().source().contains("@mine"));
    assert_eq!(*browser.ask(Request::Scene).borrow(), [None]);
}

#[test]
fn a_lesson_that_cannot_be_fetched_gives_way_to_the_draft() {
    let mut browser = Browser::load(with_draft().page.document.storage, at("lesson/first"));
    assert!(browser.page.course.needs_script(browser.page.document.lesson()));
    browser.act(course::Event::NotLoaded).settle();
    assert!(browser.source().contains("@mine") && browser.notice().contains("could not be fetched"));
}
