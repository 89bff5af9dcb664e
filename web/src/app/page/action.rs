//! Everything that can happen to the page.

use stepdown_core::Place;
use stepdown_core::engine::fix::Edit;
use stepdown_core::engine::link::{Compared, Layout, State};
use stepdown_core::engine::outline::Field;

use super::{Page, checking, course, document, input, reduce, selection, sharing};
use crate::catalog::Example;
use crate::gallery::Crash;
use crate::notice::Notice;
use crate::{editor, engine};

pub enum Action {
    Editor(editor::Event),
    Input(input::Event),
    Document(document::Event),
    Undo,
    SetPipeline(String),
    /// Sets the passes that are switched off as well as the text.
    SetPasses(Field),
    SetAsMlir22(bool),
    SetWrap(bool),
    Run,
    /// The run is taking long enough to be shown as far as it has got.
    EndHold,
    /// The run has gone on long enough to be shown as running.
    Slow,
    Stop,
    Engine(engine::Event),
    SelectStage(usize),
    SetLayout(Layout),
    SetChanges(bool),
    SetCompared(Compared),
    Select(selection::Action),
    Shortcut(fn(&Page) -> Option<Action>),
    ShowShortcuts(bool),
    ShowReference(Option<String>),
    Reveal(Place),
    ApplyFix(Edit),
    Reduce(reduce::Event),
    FetchUpgraded,
    UseUpgraded(String),
    FetchExample(&'static Example),
    FetchCrash(&'static Crash),
    OpenExample(State, Option<&'static Crash>),
    CloseCrash,
    Course(course::Event),
    Check(checking::Action),
    Share,
    Sharing(sharing::Event),
    Notify(Notice),
    Dismiss,
}
