//! The pipeline builder: the field's passes as a list.
//!
//! An edit changes the list at once, and the worker then writes the whole list as text. Only the answer to the latest
//! question counts, so quick edits add up, and typing in the field overrules an edit that is still being written.

mod list;
mod options;
mod rows;
mod search;

use std::rc::Rc;

use gloo::timers::callback::Timeout;
use stepdown_core::engine::outline::{Field, Outline, PassInfo};
use stepdown_core::engine::request;
use stepdown_web::page::Action;
use stepdown_web::page::notice::Notice;
use yew::prelude::*;

use self::rows::{Edit, Rows};
use super::widgets::icon::{self, icon, spinner};
use crate::services::Services;

/// A worker that is still loading takes no questions, so they are asked again after this long.
const RETRY_MS: u32 = 100;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub services: Services,
    pub field: Field,
    pub as_mlir_22: bool,
    pub has_worker: bool,
}

pub enum Message {
    Toggle,
    Edit(Edit),
    Ask,
    Answered(u32, Option<Answer>),
}

pub enum Answer {
    Passes(Vec<PassInfo>),
    Outline(Result<Outline, String>),
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Phase {
    #[default]
    Reading,
    /// The rows are those of an earlier text.
    Unreadable,
    InStep,
    Writing,
}

#[derive(Default)]
pub struct Builder {
    open: bool,
    catalog: Rc<[PassInfo]>,
    rows: Rows,
    phase: Phase,
    /// The field as the user left it. Edits are written in its style, so undoing them gives it back exactly.
    model: Field,
    /// The field as the builder last wrote it, which needs no reading.
    written: Option<Field>,
    problem: Option<String>,
    /// What the last edit did, for screen readers.
    announcement: String,
    latest_question: u32,
    retry: Option<Timeout>,
}

impl Component for Builder {
    type Message = Message;
    type Properties = Props;

    fn create(_: &Context<Self>) -> Self {
        Self::default()
    }

    fn changed(&mut self, context: &Context<Self>, old: &Props) -> bool {
        let props = context.props();
        let edited_by_hand = props.field != old.field && self.written.take().as_ref() != Some(&props.field);
        let judged_anew = props.as_mlir_22 != old.as_mlir_22 && self.phase != Phase::Writing;
        if edited_by_hand || judged_anew {
            self.phase = Phase::Reading;
        } else if props.has_worker == old.has_worker {
            return true;
        }
        self.ask(context);
        true
    }

    fn update(&mut self, context: &Context<Self>, message: Message) -> bool {
        match message {
            Message::Toggle => {
                self.open = !self.open;
                self.ask(context);
            }
            Message::Edit(_) if self.is_locked() => {}
            Message::Edit(edit) => {
                self.announcement = self.rows.apply(edit, &self.catalog).unwrap_or_default();
                self.phase = Phase::Writing;
                if !context.props().has_worker {
                    context.props().services.act.emit(Action::Run);
                }
                self.ask(context);
            }
            Message::Ask => self.ask(context),
            Message::Answered(question, _) if question != self.latest_question => return false,
            Message::Answered(_, Some(Answer::Passes(catalog))) => {
                self.catalog = catalog.into();
                self.ask(context);
            }
            Message::Answered(_, Some(Answer::Outline(outline))) => self.take(outline, context),
            Message::Answered(..) => {
                let link = context.link().clone();
                self.retry = Some(Timeout::new(RETRY_MS, move || link.send_message(Message::Ask)));
                return false;
            }
        }
        true
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let (props, link) = (context.props(), context.link());
        let (edit, off) = (link.callback(Message::Edit), props.field.switched_off.len());
        let (catalog, locked) = (&self.catalog, self.is_locked());
        html! {
            <>
                <button
                    class="button builder-toggle"
                    aria-expanded={self.open.to_string()}
                    onclick={link.callback(|_| Message::Toggle)}
                >
                    { "Builder" }
                    if off > 0 {
                        <span class="builder-tag">{ format!("{off} off") }</span>
                    }
                    { icon(icon::CHEVRON) }
                </button>
                if self.open {
                    <section class="builder" aria-label="Pipeline builder">
                        <div class="builder-passes">
                            <div class="builder-heading">
                                <h2>{ "Passes, in order" }</h2>
                                { self.progress(props) }
                            </div>
                            <div role="status">{ self.problem() }</div>
                            if self.rows.all().is_empty() && !locked {
                                <p class="builder-empty">{ "No passes yet. Choose one under Add a pass." }</p>
                            }
                            <list::List rows={self.rows.all().to_vec()} {catalog} {locked} edit={&edit} />
                            <p class="builder-announcement" aria-live="polite">{ &self.announcement }</p>
                        </div>
                        <search::Search {catalog} {locked} add={edit.reform(Edit::Add)} />
                    </section>
                }
            </>
        }
    }
}

impl Builder {
    /// An edit of rows that are not the text's would overwrite what was typed.
    fn is_locked(&self) -> bool {
        matches!(self.phase, Phase::Reading | Phase::Unreadable)
    }

    /// Asks for whatever is missing, in place of any earlier question.
    fn ask(&mut self, context: &Context<Self>) {
        let Props { services, field, as_mlir_22, has_worker } = context.props();
        self.latest_question = self.latest_question.wrapping_add(1);
        let outline =
            |field: &Field, entries| request::Outline { field: field.clone(), entries, as_mlir_22: *as_mlir_22 };
        let wanted = match self.phase {
            _ if !has_worker => return,
            Phase::Writing => Some(outline(&self.model, Some(self.rows.entries()))),
            Phase::Reading if self.open => (!self.catalog.is_empty()).then(|| outline(field, None)),
            _ => return,
        };
        let (worker, question) = (services.worker.clone(), self.latest_question);
        context.link().send_future(async move {
            let answer = match wanted {
                Some(outline) => worker.answer(outline).await.map(Answer::Outline),
                // The list of passes comes first.
                None => worker.answer(request::Passes {}).await.map(Answer::Passes),
            };
            Message::Answered(question, answer)
        });
    }

    fn take(&mut self, outline: Result<Outline, String>, context: &Context<Self>) {
        let services = &context.props().services;
        let was_writing = self.phase == Phase::Writing;
        match outline {
            Ok(Outline { field, entries, error }) => {
                self.phase = Phase::InStep;
                self.problem = error.map(|error| format!("The text has an error: {error}."));
                if was_writing {
                    self.rows.settle(entries);
                    self.written = Some(field.clone());
                    services.act.emit(Action::SetPasses(field));
                } else {
                    self.rows.replace(entries);
                    self.model = field;
                }
            }
            Err(error) if was_writing => {
                services.act.emit(Action::Notify(Notice::Problem(format!("The pipeline was not changed: {error}."))));
                self.phase = Phase::Reading;
                self.ask(context);
            }
            Err(error) => {
                self.phase = Phase::Unreadable;
                self.problem =
                    Some(format!("The text has an error: {error}. The builder waits until it is corrected."));
            }
        }
    }

    fn progress(&self, props: &Props) -> Html {
        match self.phase {
            Phase::Reading | Phase::Writing if !props.has_worker => html! {
                <p>
                    { "The builder needs the worker, which has stopped. " }
                    <button class="builder-link" onclick={props.services.on(|| Action::Run)}>{ "Start it" }</button>
                </p>
            },
            Phase::Reading | Phase::Writing => {
                html! { <p class="builder-waiting">{ spinner() }{ "Waiting for the worker" }</p> }
            }
            Phase::InStep | Phase::Unreadable => Html::default(),
        }
    }

    fn problem(&self) -> Option<Html> {
        let problem = self.problem.as_ref()?;
        Some(html! { <p class="builder-problem">{ icon(icon::WARNING) }{ problem }</p> })
    }
}
