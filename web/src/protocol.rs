//! The messages between the page and the worker. They travel as postcard's bytes, which take far less code to read
//! and write than JavaScript's objects do. It has no field names, so no type here may skip a field.

use js_sys::Uint8Array;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use stepdown_core::Options;
use stepdown_core::internal::Export;
use stepdown_core::internal::Reprint;
use stepdown_core::internal::outline::{Entry, Field, Outline, PassInfo};
use stepdown_core::internal::{CheckReport, Inputs, Inspection, Probe, Reduced, ReductionProgress, Report, RuleReport};
use stepdown_core::internal::{GraphOutline, GraphRequest};
use stepdown_core::internal::{Indexing, OpReference};
use stepdown_core::internal::{Pick, Target, Trace, ValueFacts};
use wasm_bindgen::{JsCast, JsValue};

use crate::changes::Comparison;
use crate::lines::{Excerpt, Window};

/// Differs between any two builds from different sources.
pub const BUILD: &str = env!("STEPDOWN_BUILD");

pub type RunId = u32;
pub type QueryId = u32;

pub fn encode(message: &impl Serialize) -> Option<Uint8Array> {
    Some(postcard::to_allocvec(message).ok()?.as_slice().into())
}

pub fn decode<T: DeserializeOwned>(bytes: JsValue) -> Option<T> {
    postcard::from_bytes(&bytes.dyn_into::<Uint8Array>().ok()?.to_vec()).ok()
}

/// All that a worker needs beside the source to build a session, so that a new worker can take over at any time.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Job {
    pub pipeline: String,
    pub options: Options,
    /// What to check the stages on, once the passes have run.
    pub check: Option<Inputs>,
}

/// Posted as an array of two: the request, and the source in UTF-8, which is empty for a question.
#[derive(Debug, Serialize, Deserialize)]
pub enum Request {
    /// Drops the session, finished or not, and starts another. `likely` are the questions that will probably follow.
    Run { run: RunId, job: Job, likely: Vec<Query> },
    /// Asks about the latest run.
    Ask { id: QueryId, query: Query },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Query {
    /// Some lines of a stage, with long constants folded.
    Lines { stage: usize, window: Window },
    /// The whole of a stage, with its constants in full.
    Text { stage: usize },
    /// Some lines of a diff, in which the runs that hold the `opened` lines are not folded.
    Diff { comparison: Comparison, opened: Vec<Pick>, window: Window },
    /// What the rules of a stage's pass did.
    Rules { stage: usize },
    /// How long each of the first passes took.
    Times { passes: usize },
    /// The run, written for another tool or for a shorter link.
    Export(Export),
    /// The passes that a pipeline can have.
    Passes,
    /// A pipeline as a list of passes; with `entries`, once those have been written in place of its own.
    Outline { field: Field, entries: Option<Vec<Entry>>, as_mlir_22: bool },
    /// The op rows, as a text of JSON that only the editor's script reads.
    Vocabulary,
    /// The input, formatted.
    Format,
    /// A stage as a new input, and the passes after it.
    ContinueFrom { stage: usize },
    /// The tensor behind a line of a checked stage.
    Tensor(Probe),
    /// The op that a lesson's link points at.
    FindOp(String),
    /// What is wrong with the answer to an exercise, which is JSON from the course's script. Empty if it is right.
    Judge { submission: String, selected: Option<Pick> },
    /// The data flow of one function of a stage.
    Graph(GraphRequest),
    /// Some more trials of the reduction, or the first of a new one.
    Reduce { afresh: bool },
    /// What an op came from, and what it became.
    Trace(Target),
    /// What a linalg op reads and writes at one point of its loops.
    Indexing { of: Pick, point: Vec<i64> },
    /// The entries for the text of ops.mlir.
    OpReference(String),
    /// The value that has this name on a line.
    Value { on: Pick, name: String },
    /// The same for a line of the editor, from 1.
    WrittenValue { line: u32, name: String },
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Answer {
    Lines(Excerpt),
    Text(String),
    Rules(RuleReport),
    /// In milliseconds.
    Times(Vec<u32>),
    /// The text, or why there is none.
    Exported(Result<String, String>),
    Passes(Vec<PassInfo>),
    Outline(Result<Outline, String>),
    Reprint(Reprint),
    Tensor(Inspection),
    /// `None` if there is no function to draw.
    Graph(Option<Drawing>),
    Reducing(Reducing),
    Trace(Box<Trace>),
    Value(ValueFacts),
    Indexing(Indexing),
    OpReference(Vec<OpReference>),
    /// The stage has no IR.
    Nothing,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Reducing {
    UnderWay(ReductionProgress),
    Finished(Reduced),
    Refused(String),
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Drawing {
    pub stage: usize,
    pub outline: GraphOutline,
    /// The nodes and edges, which only the graph's script reads.
    pub json: String,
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
        /// If the run was quick, the answers to its likely questions. They spare the page a frame.
        foreseen: Vec<(Query, Answer)>,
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
        answer: Answer,
    },
}
