//! The messages between the page and the worker. They travel as postcard's bytes, which are handed over without a copy.
//! That format has no field names, so no type here may skip a field.
//!
//! An answer travels as bytes of its own, since only the request that it belongs to says what type it has.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use stepdown_core::engine::check::{CheckReport, Inputs};
use stepdown_core::engine::link::{Pinned, SecondFile};
use stepdown_core::engine::report::Report;
use stepdown_core::engine::request::{Encoder, Query};

/// Differs between any two builds from different sources.
pub const BUILD: &str = env!("STEPDOWN_BUILD");

pub type RunId = u32;
pub type QueryId = u32;

pub fn encode(message: &impl Serialize) -> Option<Vec<u8>> {
    postcard::to_allocvec(message).ok()
}

pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    postcard::from_bytes(bytes).ok()
}

/// Encodes an answer for [`Reply::Answer`].
pub struct AsBytes;

impl Encoder for AsBytes {
    type Encoded = Option<Vec<u8>>;

    fn encode(self, answer: &impl Serialize) -> Self::Encoded {
        encode(answer)
    }
}

/// All that a worker needs beside the source to make the stages, so that a new worker can take over at any time.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Job {
    pub pipeline: String,
    pub as_mlir_22: bool,
    /// The file whose module follows the last pass.
    pub against: Option<SecondFile>,
    /// The pipeline that runs after this one, to be compared with it.
    pub pinned: Option<Pinned>,
    /// What to check the stages on, once the passes have run.
    pub check: Option<Inputs>,
}

/// Posted as an array of two: the order, and the source in UTF-8, which is empty for a question.
#[derive(Debug, Serialize, Deserialize)]
pub enum Order {
    /// Drops the latest run, finished or not, and starts another.
    Run { run: RunId, job: Job },
    /// Asks about the latest run.
    Ask { id: QueryId, query: Query },
    /// Comes with a binary file in place of the source. Its text is posted back as a buffer of UTF-8, and is no [`Reply`].
    Convert { name: String },
}

/// Why a file gives no text, in the command's words.
#[derive(Debug, Serialize, Deserialize)]
pub struct Refusal {
    pub message: String,
    pub help: Option<String>,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Reply {
    /// The worker has loaded. Its place and shape must stay the same, since it is how two builds find out that they differ.
    Ready {
        build: String,
    },
    /// The worker's last message.
    Panicked {
        message: String,
    },
    Started {
        run: RunId,
    },
    Progress {
        run: RunId,
        report: Report,
        finished: bool,
    },
    Checked {
        run: RunId,
        report: CheckReport,
    },
    /// Sent from within a long evaluation, during which the worker reads no messages.
    Evaluating {
        run: RunId,
        steps: u64,
    },
    Answer {
        id: QueryId,
        /// `None` if there has been no run to ask about.
        answer: Option<serde_bytes::ByteBuf>,
    },
    NotConverted(Refusal),
}

#[cfg(test)]
mod tests {
    use super::*;
    use stepdown_core::engine::request::{self, Request};
    use stepdown_core::engine::sheet::Shown;
    use stepdown_core::engine::trace::{Pick, Target};
    use stepdown_core::engine::{Engine, graph};

    /// The whole way there and back, but for the worker's port.
    fn ask<R: Request>(engine: &mut Engine, request: R) -> R::Answer {
        let query: Query = decode(&encode(&request.into()).unwrap()).unwrap();
        decode(&query.answer(engine, AsBytes).unwrap()).unwrap()
    }

    #[test]
    fn each_request_gets_its_own_kind_of_answer() {
        let mut engine = Engine::finished(include_str!("../../static/examples/softmax.mlir"), "tosa-to-linalg", false);
        assert_eq!(ask(&mut engine, request::Text { stage: 1 }), engine.text(1));
        assert_eq!(ask(&mut engine, request::Text { stage: 2 }), None);
        let mut find =
            |text: &str| ask(&mut engine, request::Find { shown: Shown::Stage(0), text: text.into() }).unwrap();
        let (found, nowhere) = (find("TOSA.exp "), [find(""), find("tosa.log")].concat());
        let listing = engine.folded_text(0).unwrap();
        assert_eq!(
            (found, nowhere),
            (
                vec![Pick { stage: 0, line: listing.lines().position(|line| line.contains("tosa.exp ")).unwrap() }],
                vec![]
            )
        );
        assert_eq!(ask(&mut engine, request::ReadStage { stage: 1 }), engine.report().stages.pop());
        let trace = ask(&mut engine, request::Trace { target: Target::First(1) });
        assert!(trace.is_some() && trace == engine.trace(&Target::First(1)));
        let (outline, graph) = ask(&mut engine, request::Graph { of: graph::GraphRequest::default() }).unwrap();
        assert_eq!(outline.drawn, graph.nodes.len());
        assert_eq!(ask(&mut engine, request::Passes {}), Engine::passes());
    }
}
