//! The reference pages, written from the rows, rules and tables themselves so that they cannot drift.

use crate::diagnostic::Code;
use crate::dialects::{self, Row};
use crate::ir::{Count, Opcode, Presence, Slot};
use crate::known_faults::FAULTS;
use crate::passes::{LEVELS, PASSES, Pass, Scope};
use crate::pipeline::{FLAGS, NAMED_PIPELINES};
use crate::rewrite::{DRIVER_STEPS, Rule};
use crate::upgrade::STEPS;

const GENERATED: &str = "<!-- Generated: `UPDATE_EXPECT=1 cargo test --test reference` rewrites this page. -->";

/// Each page's file name and Markdown.
pub fn pages() -> [(&'static str, String); 6] {
    [
        ("ops.md", ops()),
        ("passes.md", passes()),
        ("flags.md", flags()),
        ("diagnostics.md", diagnostics()),
        ("known-faults.md", faults()),
        ("upgrades.md", upgrades()),
    ]
}

/// The lists that `--help` prints.
pub fn flags_and_passes() -> String {
    let mut text = "Flags:\n".to_owned();
    for flag in FLAGS {
        text += &format!("  {}\n      {}\n", flag.usage(), flag.doc);
    }
    text += "\nPasses:\n";
    for level in LEVELS {
        text += &format!("\n {}\n", level.title);
        for pass in level.passes {
            text += &format!("  --{}\n      {}\n", pass.name, pass.doc);
            for option in pass.options {
                text += &format!("      {}={}\n          {}\n", option.name, option.default, option.doc);
            }
        }
    }
    text += "\n Named pipelines, whose passes --dump-pass-pipeline lists\n";
    for named in NAMED_PIPELINES {
        text += &format!("  --{}\n      {}\n", named.name, named.doc);
    }
    text
}

/// Each pass, with the ops that it has a rule for.
pub fn ops_by_pass() -> Vec<(&'static str, Vec<&'static str>)> {
    PASSES
        .iter()
        .map(|pass| {
            (pass.name, pass.all_rules().flat_map(|rule| rule.ops.opcodes()).map(|opcode| opcode.name()).collect())
        })
        .collect()
}

/// Prose in a table cell, where Markdown would take `<` for a tag and `|` for a border.
fn cell(text: &str) -> String {
    text.replace('|', "\\|").replace('<', "\\<").replace('*', "\\*")
}

fn code_list<T: AsRef<str>>(items: impl IntoIterator<Item = T>) -> String {
    items.into_iter().map(|item| format!("`{}`", item.as_ref())).collect::<Vec<_>>().join(", ")
}

fn table(headings: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let rows: String = rows.into_iter().map(|row| format!("| {} |\n", row.join(" | "))).collect();
    format!("\n| {} |\n|{}\n{rows}", headings.join(" | "), " --- |".repeat(headings.len()))
}

fn ops() -> String {
    let slot = |slot: &Slot| match slot.count {
        Count::One => slot.name.to_owned(),
        Count::Optional => format!("{}?", slot.name),
        Count::Many => format!("{}...", slot.name),
    };
    let line = |row: &&Row| {
        let spec = &row.spec;
        let attributes = spec.attributes.iter().map(|attribute| match attribute.presence {
            Presence::Required => attribute.name.to_owned(),
            _ => format!("{}?", attribute.name),
        });
        let lowered_by = PASSES.iter().filter(|pass| pass.lowers_op(spec.opcode)).map(|pass| pass.name);
        let operands = code_list(spec.operands.iter().map(slot));
        vec![code_list([spec.name()]), cell(spec.doc), operands, code_list(attributes), code_list(lowered_by)]
    };
    let mut rows = dialects::rows().to_vec();
    rows.sort_by_key(|row| (!row.spec.name().starts_with("tosa."), row.spec.name()));
    let dialect = |row: &Row| row.spec.name().split('.').next().unwrap_or("");
    let sections = rows.chunk_by(|a, b| dialect(a) == dialect(b)).map(|rows| {
        let headings = ["Op", "What it does", "Operands", "Attributes", "Lowered by"];
        format!("\n## {}\n{}", dialect(rows[0]), table(&headings, rows.iter().map(line)))
    });
    let introduction = "The ops that Stepdown reads, verifies and prints. `?` marks what may be left out, and `...` a list. \
                        Any other op passes\nthrough in the generic form, unchecked.";
    format!("# Ops\n\n{GENERATED}\n\n{introduction}\n{}", sections.collect::<String>())
}

fn pass_section(pass: &Pass) -> String {
    let scope = match pass.scope {
        Scope::Any => "a module or a function",
        Scope::Module => "a module",
        Scope::Function | Scope::FunctionLike => "each function",
    };
    let mut text = format!("\n## {}\n\n{} It runs on {scope}.\n", pass.name, cell(pass.doc));
    if !pass.options.is_empty() {
        let default = |value: &str| code_list(Some(value).filter(|value| !value.is_empty()));
        let rows =
            pass.options.iter().map(|option| vec![code_list([option.name]), default(option.default), cell(option.doc)]);
        text += &table(&["Option", "Default", "What it does"], rows);
    }
    if !pass.rules.is_empty() {
        text += &rule_table(pass.all_rules());
    }
    text
}

/// A step that its pass takes by itself has no ops listed.
fn rule_table(rules: impl Iterator<Item = &'static Rule>) -> String {
    let row = |rule: &Rule| {
        let ops = code_list(rule.ops.opcodes().into_iter().map(Opcode::name));
        vec![code_list([rule.name]), ops, cell(rule.doc), code_list(rule.mlir_pattern)]
    };
    table(&["Rule", "Ops", "What it does", "MLIR's pattern"], rules.map(row))
}

fn passes() -> String {
    let introduction = "The passes, with their options and rules. A pass that is not here is refused by name.";
    let shared = format!(
        "\n## In any pass\n\nWhat the drivers that apply the rules do by themselves.\n{}",
        rule_table(DRIVER_STEPS.iter())
    );
    let sections: String = std::iter::once(shared).chain(PASSES.iter().map(|pass| pass_section(pass))).collect();
    let named = NAMED_PIPELINES.iter();
    let named: String = named
        .map(|named| format!("\n## {}\n\n{} It stands for `{}`.\n", named.name, named.doc, named.passes))
        .collect();
    format!("# Passes\n\n{GENERATED}\n\n{introduction}\n{sections}{named}")
}

fn flags() -> String {
    let rows = FLAGS.iter().map(|flag| vec![code_list([flag.usage()]), cell(flag.doc)]);
    let introduction = "The flags of [`stepdown-opt`](../command-line.md). Each pass is a flag too.";
    format!("# Flags\n\n{GENERATED}\n\n{introduction}\n{}", table(&["Flag", "What it does"], rows))
}

fn diagnostics() -> String {
    let rows = Code::ALL.iter().map(|(code, meaning)| vec![code_list([code.name()]), cell(meaning)]);
    let introduction = "Each [message](../command-line.md#messages) has one of these codes. The library gives it as `Diagnostic::code`, and \
                        the page\nbeside the message. Wording may change between releases, and codes stay.";
    format!("# Diagnostics\n\n{GENERATED}\n\n{introduction}\n{}", table(&["Code", "What it means"], rows))
}

fn faults() -> String {
    let rows = FAULTS
        .iter()
        .map(|fault| vec![code_list([fault.name]), cell(fault.mlir_22), cell(fault.right), cell(fault.why)]);
    let introduction = "Where MLIR 22 computes a wrong value, Stepdown follows the TOSA specification and says so in a remark.\n\
                        `--as-mlir-22` gives MLIR 22's result instead.";
    format!(
        "# Known faults of MLIR 22\n\n{GENERATED}\n\n{introduction}\n{}",
        table(&["Fault", "MLIR 22", "Stepdown", "Why"], rows)
    )
}

fn upgrades() -> String {
    let rows = STEPS.iter().map(|step| vec![code_list([step.name]), cell(step.versions), cell(step.change)]);
    let introduction =
        "The steps that bring [other versions of TOSA](../versions.md) to MLIR 22's form, in their order.";
    format!("# Upgrades\n\n{GENERATED}\n\n{introduction}\n{}", table(&["Step", "LLVM", "Change"], rows))
}
