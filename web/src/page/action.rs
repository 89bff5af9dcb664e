//! Everything that can happen to the page: what the user does, and what the browser and the worker answer.

use stepdown_core::Place;
use stepdown_core::engine::fix::Edit;
use stepdown_core::engine::link::{SecondFile, State};
use stepdown_core::engine::outline::Field;

use super::editing::Step;
use super::effect::{Timer, wrap};
use super::notice::Notice;
use super::{checking, course, input, layout, navigation, recent, reduce, selection, sharing};
use crate::catalog::Example;
use crate::connection::News;
use crate::gallery::Crash;

pub enum Action {
    /// The editor has taken a step. The document is behind it until then, so no other action may come first.
    Edited(Step),
    Undo,
    /// The pipeline's field, as it is typed.
    SetPipeline(String),
    /// Sets the passes that are switched off as well as the text, in a step that can be undone.
    SetPasses(Field),
    SetAsMlir22(bool),
    /// Sets a second file's module beside the input, or takes it away.
    CompareWith(Option<SecondFile>),
    /// Keeps the pipeline that is in the field, to compare the next ones with.
    Pin,
    Unpin,
    ApplyFix(Edit),
    Reveal(Place),
    Run,
    Stop,
    FetchExample(&'static Example),
    FetchCrash(&'static Crash),
    OpenExample(State, Option<&'static Crash>),
    ShowReference(Option<String>),
    Download,
    Notify(Notice),
    Dismiss,
    Elapsed(Timer),
    Worker(News),
    Navigation(navigation::Event),
    Recent(recent::Event),
    Input(input::Event),
    Layout(layout::Event),
    Select(selection::Event),
    Check(checking::Event),
    Reduce(reduce::Event),
    Sharing(sharing::Event),
    Course(course::Event),
}

wrap! {
    Action: Notify(Notice), Worker(News), Navigation(navigation::Event), Recent(recent::Event), Input(input::Event),
    Layout(layout::Event), Select(selection::Event), Check(checking::Event), Reduce(reduce::Event),
    Sharing(sharing::Event), Course(course::Event),
}
