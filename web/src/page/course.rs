//! The page's side of the course, whose script (ts/course/) is fetched with its lessons when it is first needed.
//!
//! The document says which lesson is open, and the script follows it. A request about a run waits for the run's end.

use stepdown_core::engine::link::{Layout, State};
use stepdown_core::engine::trace::Pick;

use super::effect::{CourseEffect, CourseReply, Effects};
use super::navigation::reply_if_edited;
use super::notice::Notice;
use crate::document::{Document, Slot, Storage};

pub enum Event {
    ShowList,
    Loaded,
    NotLoaded,
    /// The user has opened a file that [`is_lesson`]. These are its name and its text.
    FileRead(String, String),
    Asked(Request, CourseReply),
}

/// A call from the script. ts/course/host.ts says what each does.
pub enum Request {
    Scene,
    Enter(String, Box<State>),
    IsEdited(Box<State>),
    Restart(Box<State>),
    Close,
    GiveUp(String),
    Warn(String),
    Select(String),
    Judge(String),
}

impl Request {
    pub fn parse(verb: &str, text: String) -> Option<Self> {
        match verb {
            "scene" => Some(Self::Scene),
            "enter" => serde_json::from_str(&text).ok().map(|(scene, original)| Self::Enter(scene, original)),
            "is-edited" => serde_json::from_str(&text).ok().map(Self::IsEdited),
            "restart" => serde_json::from_str(&text).ok().map(Self::Restart),
            "close" => Some(Self::Close),
            "give-up" => Some(Self::GiveUp(text)),
            "warn" => Some(Self::Warn(text)),
            "select" => Some(Self::Select(text)),
            "judge" => Some(Self::Judge(text)),
            _ => None,
        }
    }
}

/// Whether a file starts with a lesson's head. A bug report in Markdown may have a head too, but not with these fields.
pub fn is_lesson(text: &str) -> bool {
    let mut lines = text.trim_start().lines().map(str::trim_end);
    let is_field = |line: &str| line.starts_with("scenes:") || line.starts_with("exercise:");
    lines.next() == Some("---") && lines.take_while(|&line| line != "---").any(is_field)
}

/// What the course needs of the rest of the page.
pub(super) enum Need {
    Enter {
        scene: String,
        original: Box<State>,
        reply: CourseReply,
    },
    Restart(Box<State>),
    Close,
    /// To say this, and to show the draft in place of the lesson if one is open.
    GiveUp(Notice),
    Tell(Notice),
}

/// What requests are answered from.
#[derive(Clone, Copy)]
pub(super) struct RunState {
    pub is_running: bool,
    pub selected: Option<Pick>,
}

#[derive(Default)]
pub struct Course {
    is_loaded: bool,
    /// What the script is to do once it has loaded.
    wanted: Option<CourseEffect>,
    waiting: Vec<(Request, CourseReply)>,
}

impl Course {
    pub fn needs_script(&self, lesson: Option<&str>) -> bool {
        !self.is_loaded && (self.wanted.is_some() || lesson.is_some())
    }

    pub(super) fn update(
        &mut self,
        event: Event,
        document: &mut Document<impl Storage>,
        run: RunState,
        effects: &mut Effects,
    ) -> Option<Need> {
        match event {
            Event::ShowList => self.wanted = Some(CourseEffect::ShowList),
            Event::FileRead(name, text) => self.wanted = Some(CourseEffect::OpenFile { name, text }),
            Event::Loaded => {
                self.is_loaded = true;
                self.follow(document.lesson(), effects);
            }
            Event::NotLoaded => {
                self.wanted = None;
                return Some(Need::GiveUp(Notice::Problem(
                    "The lessons could not be fetched. Are you offline?".into(),
                )));
            }
            Event::Asked(request, reply) => return self.serve(request, reply, document, run, effects),
        }
        if let Some(effect) = self.wanted.take_if(|_| self.is_loaded) {
            effects.push(effect);
        }
        None
    }

    /// Has the script show the lesson that the document is in, if any.
    pub(super) fn follow(&self, lesson: Option<&str>, effects: &mut Effects) {
        if self.is_loaded {
            effects.push(lesson.map_or(CourseEffect::CloseLesson, |name| CourseEffect::OpenLesson(name.to_owned())));
        }
    }

    /// The requests that waited for the run, to be asked again.
    pub(super) fn take_waiting(&mut self) -> Vec<(Request, CourseReply)> {
        std::mem::take(&mut self.waiting)
    }

    fn serve(
        &mut self,
        request: Request,
        reply: CourseReply,
        document: &mut Document<impl Storage>,
        run: RunState,
        effects: &mut Effects,
    ) -> Option<Need> {
        let scene = if let Slot::Lesson { scene, .. } = document.slot() { Some(scene.clone()) } else { None };
        match request {
            Request::Warn(problem) => return Some(Need::Tell(Notice::Problem(problem))),
            // The user has left the lesson since it asked.
            _ if scene.is_none() => effects.push(CourseEffect::Reply(reply, None)),
            Request::Scene => effects.push(CourseEffect::Reply(reply, scene)),
            Request::IsEdited(original) => effects.push(reply_if_edited(reply, &document.state, &original)),
            Request::GiveUp(problem) => return Some(Need::GiveUp(Notice::Problem(problem))),
            Request::Enter(scene, original) => return Some(Need::Enter { scene, original, reply }),
            Request::Restart(original) => {
                effects.push(CourseEffect::Reply(reply, None));
                return Some(Need::Restart(original));
            }
            Request::Close => return Some(Need::Close),
            Request::Select(_) | Request::Judge(_) if run.is_running => self.waiting.push((request, reply)),
            Request::Select(path) => {
                document.state.view.layout = Layout::Stages;
                effects.push(CourseEffect::SelectOp(path, reply));
            }
            Request::Judge(submission) => {
                effects.push(CourseEffect::Judge { submission, selected: run.selected, reply })
            }
        }
        None
    }
}
