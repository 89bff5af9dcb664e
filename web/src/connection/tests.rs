//! The connection with a scripted worker. Effects are compared in short words.

use stepdown_core::engine::{Engine, request};

use super::*;

const NOTHING: [&str; 0] = [];

impl Connection {
    fn on(&mut self, event: Event) -> Vec<String> {
        let describe = |effect| match effect {
            Effect::Spawn => "spawn".to_owned(),
            Effect::Terminate => "terminate".to_owned(),
            Effect::Post(Order::Run { run, job }) => format!("post run {run}: {}", job.pipeline),
            Effect::Post(Order::Ask { id, .. }) => format!("post question {id}"),
            Effect::Post(Order::Convert { name }) => format!("convert {name}"),
            Effect::SetDeadline(Some(milliseconds)) => format!("deadline {} s", milliseconds / 1_000),
            Effect::SetDeadline(None) => "no deadline".to_owned(),
            Effect::Answer(id, Some(_)) => format!("answer {id}"),
            Effect::Answer(id, None) => format!("no answer to {id}"),
            Effect::Tell(News::Progress { run, .. }) => format!("progress of {run}"),
            Effect::Tell(news) => format!("{news:?}"),
        };
        self.update(event).into_iter().map(describe).collect()
    }
}

fn run(pipeline: &str) -> Event {
    Event::Run(Job { pipeline: pipeline.into(), as_mlir_22: false, against: None, pinned: None, check: None })
}

fn ready() -> Event {
    Event::Replied(Reply::Ready { build: BUILD.into() })
}

fn finished(run: RunId) -> Event {
    Event::Replied(Reply::Progress { run, report: Engine::finished("", "", false).report(), finished: true })
}

fn ask(id: QueryId) -> Event {
    Event::Ask(id, request::Text { stage: 0 }.into())
}

fn ask_for_trials(id: QueryId) -> Event {
    Event::Ask(id, request::Reduce { afresh: true }.into())
}

fn answer(id: QueryId) -> Event {
    Event::Replied(Reply::Answer { id, answer: Some(Vec::new().into()) })
}

fn after(events: impl IntoIterator<Item = Event>) -> Connection {
    let mut connection = Connection::default();
    events.into_iter().for_each(|event| drop(connection.update(event)));
    connection
}

fn running() -> Connection {
    after([run("cse"), ready(), Event::Supply, Event::Replied(Reply::Started { run: 1 })])
}

fn idle() -> Connection {
    let mut connection = running();
    connection.update(finished(1));
    connection
}

#[test]
fn a_loading_worker_takes_no_questions_and_then_only_the_latest_job() {
    let mut connection = Connection::default();
    assert_eq!(connection.on(run("cse")), ["deadline 120 s", "spawn"]);
    assert_eq!(connection.on(run("canonicalize")), NOTHING);
    assert_eq!(connection.on(ask(1)), ["no answer to 1"]);
    assert_eq!(connection.on(ready()), ["no deadline", "NeedsSource"]);
    assert_eq!(connection.on(Event::Supply), ["post run 2: canonicalize"]);
}

#[test]
fn a_run_that_comes_before_the_source_is_supplied_is_posted_once() {
    let mut connection = after([run("cse"), ready()]);
    assert_eq!(connection.on(run("canonicalize")), ["post run 2: canonicalize"]);
    assert_eq!(connection.on(Event::Supply), NOTHING);
}

#[test]
fn a_worker_that_does_not_load_is_given_up_and_the_next_run_starts_another() {
    for event in [Event::DeadlinePassed, Event::NotSpawned, Event::Threw("404".into())] {
        let mut connection = after([run("cse")]);
        assert_eq!(connection.on(event), ["Failed(NotLoaded)", "no deadline", "terminate"]);
        assert_eq!(connection.on(run("cse")), ["deadline 120 s", "spawn"]);
    }
}

#[test]
fn a_worker_of_another_build_is_refused() {
    for event in [Event::Replied(Reply::Ready { build: "another".into() }), Event::Unreadable] {
        assert_eq!(after([run("cse")]).on(event), ["Failed(OtherBuild)", "no deadline", "terminate"]);
    }
}

#[test]
fn a_worker_that_yields_takes_over_and_its_old_run_is_not_heard_of() {
    let mut connection = running();
    assert_eq!(connection.on(run("canonicalize")), ["post run 2: canonicalize", "deadline 1 s"]);
    assert_eq!(connection.on(finished(1)), NOTHING);
    assert_eq!(connection.on(Event::Replied(Reply::Evaluating { run: 1, steps: 5 })), NOTHING);
    assert_eq!(connection.on(Event::Replied(Reply::Started { run: 2 })), ["no deadline"]);
    assert_eq!(connection.on(finished(2)), ["no deadline", "progress of 2"]);
}

#[test]
fn a_worker_that_does_not_yield_is_replaced_without_a_failure() {
    let mut connection = idle();
    connection.update(ask(1));
    connection.update(ask(2));
    connection.update(run("canonicalize"));
    assert_eq!(connection.on(answer(1)), ["answer 1"]);
    assert_eq!(connection.on(Event::DeadlinePassed), ["terminate", "no answer to 2", "deadline 120 s", "spawn"]);
    connection.update(ready());
    assert_eq!(connection.on(Event::Supply), ["post run 2: canonicalize"]);
}

#[test]
fn a_crash_or_a_stop_ends_the_open_questions() {
    let ends = [
        (Event::Replied(Reply::Panicked { message: "oh".into() }), "Failed(Crashed(\"oh\"))"),
        (Event::Threw("oh".into()), "Failed(Crashed(\"oh\"))"),
        (Event::Stop, "Failed(Stopped)"),
    ];
    for (event, failure) in ends {
        let mut connection = running();
        connection.update(ask(1));
        assert_eq!(connection.on(event), [failure, "no deadline", "terminate", "no answer to 1"]);
        assert_eq!(connection.on(ask(2)), ["no answer to 2"]);
    }
}

#[test]
fn silence_is_timed_from_the_end_of_the_passes_and_from_each_sign_of_life() {
    let mut connection = running();
    assert_eq!(connection.on(ask(1)), ["post question 1"]);
    assert_eq!(connection.on(finished(1)), ["deadline 20 s", "progress of 1"]);
    assert_eq!(connection.on(ask(2)), ["post question 2"]);
    let evaluating = Event::Replied(Reply::Evaluating { run: 1, steps: 5 });
    assert_eq!(connection.on(evaluating), ["deadline 20 s", "Evaluating(5)"]);
    assert_eq!(connection.on(answer(1)), ["deadline 20 s", "answer 1"]);
    assert_eq!(connection.on(Event::DeadlinePassed), ["Failed(Silent)", "no deadline", "terminate", "no answer to 2"]);
}

#[test]
fn nothing_is_overdue_while_any_trial_is_open() {
    let mut connection = idle();
    connection.update(ask(1));
    assert_eq!(connection.on(ask_for_trials(2)), ["post question 2", "no deadline"]);
    // The report comes again with its fixes, and the user cancels and starts anew.
    assert_eq!(connection.on(finished(1)), ["no deadline", "progress of 1"]);
    connection.update(ask_for_trials(3));
    assert_eq!(connection.on(answer(2)), ["no deadline", "answer 2"]);
    assert_eq!(connection.on(answer(3)), ["deadline 20 s", "answer 3"]);
    assert_eq!(connection.on(answer(1)), ["no deadline", "answer 1"]);
}
