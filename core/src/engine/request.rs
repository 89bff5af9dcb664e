//! The engine's questions as data, for a caller on another thread. Each has its own type of answer.
//!
//! The asking side needs only [`Request`] and the data, and links none of the compiler. Only [`Query::answer`] does.

use super::facade::Engine;
use crate::pipeline::outline::{self, Entry, Field, PassInfo};
use crate::tools::check::{Inspection, Probe, Worked};
use crate::tools::course::Submission;
use crate::tools::isolate::Chosen;
use crate::tools::reduce::Reducing;
use crate::tools::reprint::Reprint;
use crate::tools::{export, reference};
use crate::views::cost::StageCost;
use crate::views::diff::Comparison;
use crate::views::excerpt::{Excerpt, Window};
use crate::views::graph::{self, GraphOutline, GraphRequest};
use crate::views::layers::{self, LayerRequest};
use crate::views::listing::Pick;
use crate::views::report::StageReport;
use crate::views::rules::RuleReport;
use crate::views::sheet::{Folding, Shown};
use crate::views::trace::{self, Target};
use crate::views::{indexing, values::ValueFacts};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub trait Request: Into<Query> {
    type Answer: Serialize + DeserializeOwned;
}

/// Turns an answer of any type into what travels back.
pub trait Encoder {
    type Encoded;
    fn encode(self, answer: &impl Serialize) -> Self::Encoded;
}

/// Each line gives a request with its fields, the type of its answer, and how the engine finds that.
macro_rules! requests {
    ($engine:ident; $($(#[$doc:meta])* $name:ident { $($field:ident: $ty:ty),* } -> $answer:ty = $find:expr;)*) => {
        $(
            $(#[$doc])*
            #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
            pub struct $name { $(pub $field: $ty),* }

            impl Request for $name {
                type Answer = $answer;
            }

            impl From<$name> for Query {
                fn from(request: $name) -> Self {
                    Self::$name(request)
                }
            }
        )*

        /// Any request, on its way to the engine.
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        pub enum Query { $($name($name)),* }

        impl Query {
            pub fn answer<E: Encoder>(self, $engine: &mut Engine, encoder: E) -> E::Encoded {
                $engine.forget_dumps();
                $engine.comparing(self.comparison(), |$engine| match self {
                    $(Self::$name($name { $($field),* }) => {
                        let answer: $answer = $find;
                        encoder.encode(&answer)
                    })*
                })
            }
        }
    };
}

impl Query {
    /// The two stages that it is about, of which the first may be a pinned run's.
    fn comparison(&self) -> Option<Comparison> {
        let (Self::Lines(Lines { shown, .. }) | Self::Find(Find { shown, .. })) = self else { return None };
        if let Shown::Diff(comparison) = shown { Some(*comparison) } else { None }
    }
}

requests! { engine;
    Lines { shown: Shown, folding: Folding, window: Window } -> Option<Excerpt> = engine.lines(shown, folding, window);
    Text { stage: usize } -> Option<String> = engine.text(stage);
    ReadStage { stage: usize } -> Option<StageReport> = engine.read_stage(stage);
    Find { shown: Shown, text: String } -> Option<Vec<Pick>> = engine.lines_with(shown, &text);
    Rules { stage: usize } -> Option<RuleReport> = engine.rules(stage);
    Cost { stage: usize, by_layer: bool } -> Option<StageCost> = engine.cost(stage, by_layer);
    Times { passes: usize } -> Vec<u32> = engine.times(passes);
    Trace { target: Target } -> Option<trace::Trace> = engine.trace(&target);
    Value { on: Pick, name: String } -> Option<ValueFacts> = engine.value(on, &name);
    WrittenValue { line: u32, name: String } -> Option<ValueFacts> = engine.written_value(line, &name);
    Graph { of: GraphRequest } -> Option<(GraphOutline, graph::Graph)> = engine.graph(&of);
    Layers { of: LayerRequest } -> Option<layers::Layers> = engine.layers(&of);
    Indexing { of: Pick, point: Vec<i64> } -> Option<indexing::Indexing> = engine.indexing(of, &point);

    Tensor { probe: Probe } -> Option<Inspection> = engine.inspect(&probe);
    WorkOut { of: Pick, index: Vec<usize> } -> Option<Worked> = engine.work_out(of, &index);
    /// Whether a result of the last stage is what a `.npy` file holds.
    Expect { result: usize, name: String, bytes: Vec<u8> } -> Result<(), String> = engine.expect(result, &name, &bytes);
    Save { result: usize } -> Result<Vec<u8>, String> = engine.save(result);
    Reduce { afresh: bool } -> Reducing = engine.reduce(afresh);
    Export { wanted: export::Export } -> Result<String, String> = engine.export(&wanted);
    Isolate { ops: Chosen } -> Result<Reprint, String> = engine.isolate(ops);
    Format {} -> Option<Reprint> = engine.formatted();
    ContinueFrom { stage: usize } -> Option<Reprint> = engine.continued_from(stage);
    /// The trace of the op that a lesson's link points at.
    FindOp { path: String } -> Option<trace::Trace>
        = engine.find_op(&path).and_then(|pick| engine.trace(&Target::Line(pick)));
    /// The submission is JSON from the course's script.
    Judge { submission: String, selected: Option<Pick> } -> Result<(), String>
        = Submission::from_json(&submission).and_then(|submission| engine.judge(&submission, selected));

    Passes {} -> Vec<PassInfo> = Engine::passes();
    Outline { field: Field, entries: Option<Vec<Entry>>, as_mlir_22: bool } -> Result<outline::Outline, String>
        = Engine::outline(field, entries, as_mlir_22);
    Vocabulary {} -> Option<String> = Engine::vocabulary();
    OpReference { examples: String } -> Vec<reference::OpReference> = Engine::op_reference(&examples);
}
