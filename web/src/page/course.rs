//! The page's side of the course, whose script (ts/course/) is fetched with its lessons when it is first needed.
//!
//! The document says which lesson is open, and the script follows it. A request about a run waits for the run's end.

use stepdown_core::engine::link::{Layout, State};
use stepdown_core::engine::trace::Pick;

use super::effect::{CourseEffect, CourseReply, Effects};
use super::notice::Notice;
use crate::document::{Document, Slot, Storage};

pub enum Event {
    ShowList,
    Loaded,
    NotLoaded,
    NoSuchLesson(String),
    Asked(Request, CourseReply),
}

/// A call from the script. ts/course/host.ts says what each does.
pub enum Request {
    Scene,
    Enter(String, Box<State>),
    Restart(Box<State>),
    Close,
    Select(String),
    Judge(String),
}

impl Request {
    pub fn parse(verb: &str, text: String) -> Option<Self> {
        match verb {
            "scene" => Some(Self::Scene),
            "enter" => serde_json::from_str(&text).ok().map(|(scene, original)| Self::Enter(scene, original)),
            "restart" => serde_json::from_str(&text).ok().map(Self::Restart),
            "close" => Some(Self::Close),
            "select" => Some(Self::Select(text)),
            "judge" => Some(Self::Judge(text)),
            _ => None,
        }
    }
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
    wants_list: bool,
    waiting: Vec<(Request, CourseReply)>,
}

impl Course {
    pub fn needs_script(&self, lesson: Option<&str>) -> bool {
        !self.is_loaded && (self.wants_list || lesson.is_some())
    }

    pub(super) fn update(
        &mut self,
        event: Event,
        document: &mut Document<impl Storage>,
        run: RunState,
        effects: &mut Effects,
    ) -> Option<Need> {
        match event {
            Event::ShowList if self.is_loaded => effects.push(CourseEffect::ShowList),
            Event::ShowList => self.wants_list = true,
            Event::Loaded => {
                self.is_loaded = true;
                self.follow(document.lesson(), effects);
                if self.wants_list {
                    effects.push(CourseEffect::ShowList);
                }
            }
            Event::NotLoaded => {
                self.wants_list = false;
                return Some(Need::GiveUp(Notice::Problem(
                    "The lessons could not be fetched. Are you offline?".into(),
                )));
            }
            Event::NoSuchLesson(name) => {
                let problem = format!("There is no lesson called “{name}”. Lessons, at the top, lists them all.");
                return Some(Need::GiveUp(Notice::Problem(problem)));
            }
            Event::Asked(request, reply) => return self.serve(request, reply, document, run, effects),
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
        let Slot::Lesson { scene, .. } = document.slot() else {
            // The user has left the lesson since it asked.
            effects.push(CourseEffect::Reply(reply, None));
            return None;
        };
        match request {
            Request::Scene => effects.push(CourseEffect::Reply(reply, Some(scene.clone()))),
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
