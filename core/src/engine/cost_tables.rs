//! What `--cost` prints in place of the last stage.

use crate::stages::Stages;
use crate::views::cost::{self, Figures, LayerCost, StageCost, grouped};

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
        let cost = cost::of_stage(stages, stage, reached.last() == Some(&stage), &|_, _| None).unwrap_or_else(unread);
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
