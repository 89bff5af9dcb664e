//! What `--cost` and `--json` print in place of the last stage.

use crate::diagnostic::{Code, Diagnostic, Label, Place, severity_word};
use crate::stages::{Constants, Printer, Stages};
use crate::views::cost::{self, Figures, LayerCost, StageCost, grouped};
use serde::Serialize;

/// What `--json` prints.
#[derive(Default, Serialize)]
pub struct Document {
    pub stages: Vec<StageEntry>,
    /// What `--run`, `--mlir-to-llvmir` or `--list-stages` would have printed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub output: Option<String>,
    pub diagnostics: Vec<Message>,
}

/// A diagnostic without what only the page acts on.
#[derive(Clone, Serialize)]
pub struct Message {
    severity: &'static str,
    code: Code,
    message: String,
    place: Option<Place>,
    labels: Vec<Label>,
    notes: Vec<String>,
    help: Option<String>,
}

impl From<Diagnostic> for Message {
    fn from(Diagnostic { severity, code, message, place, labels, notes, help, .. }: Diagnostic) -> Self {
        Self { severity: severity_word(severity), code, message, place, labels, notes, help }
    }
}

#[derive(Serialize)]
pub struct StageEntry {
    name: String,
    /// `None` if the pass failed, or did not run.
    ir: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cost: Option<CostEntry>,
}

#[derive(Default, Serialize)]
struct CostEntry {
    #[serde(flatten)]
    total: Figures,
    why_unknown: Vec<String>,
    layers: Vec<LayerEntry>,
}

#[derive(Serialize)]
struct LayerEntry {
    name: String,
    line: Option<u32>,
    shape: String,
    #[serde(flatten)]
    figures: Figures,
}

impl Document {
    pub fn text(&self) -> serde_json::Result<String> {
        serde_json::to_string_pretty(self).map(|text| text + "\n")
    }
}

fn cost_of(stages: &Stages, stage: usize, by_layer: bool) -> Option<StageCost> {
    cost::of_stage(stages, stage, by_layer, &|_, _| None)
}

pub(super) fn entries(stages: &mut Stages, with_cost: bool) -> Vec<StageEntry> {
    let of_layer =
        |LayerCost { name, source_line, shape, figures, .. }| LayerEntry { name, line: source_line, shape, figures };
    let of_stage = |StageCost { total, why_unknown, layers }| CostEntry {
        total,
        why_unknown,
        layers: layers.into_iter().map(of_layer).collect(),
    };
    let count = stages.count();
    let entry = |stage| {
        stages.forget_dumps();
        Some(StageEntry {
            name: stages.name(stage)?.to_owned(),
            ir: Printer::new(stages, Constants::Full).stage(stage),
            cost: with_cost.then(|| cost_of(stages, stage, true).map(of_stage).unwrap_or_default()),
        })
    };
    (0..count).filter_map(entry).collect()
}

/// A table of the stages that have IR, why any of their figures is unknown, and a table of the last one's layers.
pub(super) fn tables(stages: &mut Stages) -> String {
    let has_ir = |stage: &usize| stages.parts.iter().any(|part| part.stages.get(*stage).is_some_and(|it| it.has_ir()));
    let reached: Vec<_> = (0..stages.count()).filter(has_ir).collect();
    let (mut rows, mut notes, mut layers) = (Vec::new(), Vec::<(Vec<usize>, String)>::new(), Vec::new());
    for &stage in &reached {
        stages.forget_dumps();
        let unread = || StageCost {
            total: Figures::default(),
            why_unknown: vec!["The dump cannot be read as a module.".to_owned()],
            layers: Vec::new(),
        };
        let cost = cost_of(stages, stage, reached.last() == Some(&stage)).unwrap_or_else(unread);
        rows.push(row(vec![stage.to_string(), stages.name(stage).unwrap_or("").to_owned()], &cost.total));
        for sentence in cost.why_unknown {
            match notes.iter_mut().find(|(_, known)| *known == sentence) {
                Some((stages, _)) => stages.push(stage),
                None => notes.push((vec![stage], sentence)),
            }
        }
        layers = cost.layers;
    }
    let Some(last) = reached.last() else { return String::new() };
    let mut sections = vec![table(&["Stage", "Pass"], rows)];
    if !notes.is_empty() {
        let note = |(stages, sentence): &(Vec<usize>, String)| format!("Unknown at {}: {sentence}\n", listed(stages));
        sections.push(notes.iter().map(note).collect());
    }
    if !layers.is_empty() {
        let of_layer = |LayerCost { source_line, name, shape, figures, .. }| {
            row(vec![source_line.map_or_else(String::new, |line: u32| line.to_string()), name, shape], &figures)
        };
        let rows = layers.into_iter().map(of_layer).collect();
        sections.push(format!("Stage {last} by layer:\n{}", table(&["Line", "Op", "Result"], rows)));
    }
    sections.join("\n")
}

fn row(labels: Vec<String>, figures: &Figures) -> Vec<String> {
    // A log's names must not reach the terminal as control codes.
    let labels = labels.into_iter().map(|label| label.replace(char::is_control, " "));
    labels.chain(figures.all().map(|figure| figure.map_or_else(|| "unknown".to_owned(), grouped))).collect()
}

/// The labels stand to the left of their columns, and the figures to the right.
fn table(labels: &[&str], mut rows: Vec<Vec<String>>) -> String {
    rows.insert(0, labels.iter().chain(&Figures::NAMES).map(|&heading| heading.to_owned()).collect());
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let widths: Vec<_> = (0..labels.len() + Figures::NAMES.len()).map(width).collect();
    let cell = |(column, text): (usize, &String)| {
        let padding = " ".repeat(widths[column] - text.chars().count());
        if column < labels.len() { format!("{text}{padding}") } else { format!("{padding}{text}") }
    };
    rows.iter().map(|row| row.iter().enumerate().map(cell).collect::<Vec<_>>().join("  ") + "\n").collect()
}

/// "stage 3", or "stages 0 to 4, 7".
fn listed(stages: &[usize]) -> String {
    let run = |run: &[usize]| match run {
        [first, .., last] => format!("{first} to {last}"),
        _ => run.iter().map(usize::to_string).collect(),
    };
    let runs: Vec<_> = stages.chunk_by(|a, b| a + 1 == *b).map(run).collect();
    format!("stage{} {}", if stages.len() == 1 { "" } else { "s" }, runs.join(", "))
}
