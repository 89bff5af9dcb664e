//! From the user's text to a module: parsed, upgraded from other versions of TOSA, and verified.
//!
//! Each of the three goes on with what the one before could make of the text, and leaves alone the ops that an error has
//! damaged. The errors come in that order, so the first is the one at which `mlir-opt` stops.

use crate::diagnostic::{Code, Errors, Reason, Result, Severity, Span, reason};
use crate::dialects::{self, GRAMMAR, tosa};
use crate::import::expectations::Expectations;
use crate::import::lexer::{self, Kind, Token};
use crate::ir::Module;
use crate::pipeline::Settings;
use crate::text::{self, ParseOptions, Parsed, Patchwork};
use crate::upgrade::{self, OTHER_VERSIONS};
use rustc_hash::FxHashSet;
use std::ops::Range;

/// What there is to say about reading a source, short of an error.
#[derive(Default)]
pub struct Remarks {
    pub messages: Vec<(Severity, Reason)>,
    pub was_upgraded: bool,
}

/// A source as it is once upgraded, and before it is verified.
struct Unverified {
    /// `None` only after an error.
    module: Option<Module>,
    damaged: FxHashSet<Span>,
    errors: Errors,
    remarks: Remarks,
}

pub fn parse_options(settings: &Settings) -> ParseOptions {
    ParseOptions {
        allow_unregistered: settings.allow_unregistered || !settings.as_mlir_22,
        other_versions: (!settings.as_mlir_22).then_some(OTHER_VERSIONS),
        ..ParseOptions::default()
    }
}

/// Reads and upgrades one part of a source, or gives the first error.
pub fn read(source: &str, part: Range<usize>, settings: &Settings) -> Result<Module> {
    let Unverified { module, errors, .. } = read_unverified(source, part.into(), parse_options(settings));
    match errors.into_sorted().into_iter().next() {
        Some(first) => Err(first),
        None => module.ok_or_else(|| reason!(Internal, "internal error: the parser gave no module and no error")),
    }
}

/// Reads, upgrades and verifies one part of a source, or gives every error.
pub fn read_valid(
    source: &str,
    part: impl Into<Patchwork>,
    settings: &Settings,
) -> (Result<Module, Vec<Reason>>, Remarks) {
    let (part, options): (Patchwork, _) = (part.into(), parse_options(settings));
    let (module, remarks) = verified(read_unverified(source, part.clone(), options));
    if let Some(errors) = refusal_under_test(source, &part, settings, module.as_ref().err(), remarks.was_upgraded) {
        return (Err(errors), Remarks::default());
    }
    let is_read_once_upgraded = || {
        let options = ParseOptions { other_versions: Some(OTHER_VERSIONS), ..options };
        let (module, remarks) = verified(read_unverified(source, part, options));
        module.is_ok() && remarks.was_upgraded
    };
    let point_to_upgrade = |error: Reason| {
        error.without_advice(|_| true).or_set(
            "another version of LLVM wrote this; without --as-mlir-22, the upgrade reads it",
            "another version of LLVM wrote this; with “As MLIR 22” switched off, the upgrade reads it",
        )
    };
    match module {
        Err(errors) if settings.as_mlir_22 && is_read_once_upgraded() => {
            (Err(errors.into_iter().map(point_to_upgrade).collect()), remarks)
        }
        module => (module, remarks),
    }
}

/// MLIR 22's errors, where a test expects the first of them and Stepdown, being more lenient, has found other `errors`.
fn refusal_under_test(
    source: &str,
    part: &Patchwork,
    settings: &Settings,
    errors: Option<&Vec<Reason>>,
    was_upgraded: bool,
) -> Option<Vec<Reason>> {
    settings.expecting.filter(|_| !settings.as_mlir_22)?;
    let expectations = Expectations::of(source, part.file(), settings);
    expectations.all.iter().find(|it| it.severity == Some(Severity::Error))?;
    let expected = expectations.marks();
    let are_expected = |errors: &Vec<Reason>| {
        errors.first().is_some_and(|first| expected.has(expectations.line_of(first), Severity::Error))
    };
    if !was_upgraded && errors.is_some_and(are_expected) {
        return None;
    }
    let options = parse_options(&Settings { as_mlir_22: true, ..settings.clone() });
    let errors = verified(read_unverified(source, part.clone(), options)).0.err().filter(are_expected)?;
    let note = "a comment expects MLIR 22 to refuse this part, so it is read as that does";
    Some(errors.into_iter().map(|error| error.without_advice(|_| true).note(note)).collect())
}

fn verified(Unverified { module, damaged, mut errors, remarks }: Unverified) -> (Result<Module, Vec<Reason>>, Remarks) {
    if let Some(module) = module.as_ref().filter(|_| !errors.is_full()) {
        dialects::verify_all(module, damaged, &mut errors);
    }
    (module.filter(|_| errors.is_empty()).ok_or_else(|| errors.into_sorted()), remarks)
}

fn read_unverified(source: &str, part: Patchwork, options: ParseOptions) -> Unverified {
    let file = part.file();
    let lost = undecoded(&source[file.clone()]).map(|lost| Span::from(file.start + lost.start..file.start + lost.end));
    let Parsed { mut module, mut errors, mut damaged, mut warnings, respelled, .. } =
        text::parse(source, part, &GRAMMAR, options);
    let mut changes = Vec::new();
    if let Some(module) = module.as_mut().filter(|_| options.other_versions.is_some()) {
        changes = upgrade::upgrade(module, respelled, &mut damaged, &mut errors);
    }
    errors.iter_mut().for_each(|error| *error = explained(error.clone(), source, lost));
    let mut remarks = Remarks::default();
    if let Some(module) = module.as_ref().filter(|_| errors.is_empty()) {
        // Within a string it can be read, but it is not what was written.
        warnings.extend(lost.map(not_text));
        let divisions = module.preorder(module.root).into_iter().filter_map(|op| tosa::zero_divisor(module.op(op)));
        warnings.extend(divisions.map(|warning| warning.coded(Code::UndefinedBehavior)));
        remarks.was_upgraded = !changes.is_empty();
        remarks.messages.extend(changes.into_iter().map(|change| (Severity::Remark, change)));
        remarks.messages.extend(warnings.into_iter().map(|warning| (Severity::Warning, warning)));
    }
    Unverified { module, damaged, errors, remarks }
}

/// Adds what the parser cannot know: that a byte was lost in decoding, or what TOSA has in the place of an op.
fn explained(error: Reason, source: &str, lost: Option<Span>) -> Reason {
    let Some(span) = error.span() else { return error };
    match (lost, source.get(span.range())) {
        (Some(lost), _) if (span.start..=span.end).contains(&lost.start) => not_text(lost),
        (_, Some(name)) if error.code() == Some(Code::UnknownOp) => {
            upgrade::advise_on_missing_op(error, name.trim_matches('"'))
        }
        _ => error,
    }
}

/// The first character outside comments that stands for bytes which could not be decoded.
fn undecoded(text: &str) -> Option<Range<usize>> {
    const MARK: &str = "\u{fffd}";
    memchr::memmem::find(text.as_bytes(), MARK.as_bytes())?;
    let mut code = lexer::tokens(text).filter(|token| token.kind != Kind::Comment);
    code.find_map(|token| Some(token.offset + token.text.find(MARK)?)).map(|start| start..start + MARK.len())
}

fn not_text(span: Span) -> Reason {
    reason!(Encoding, "this stands for a byte that is not UTF-8 text").at(span).help("save the file as UTF-8")
}

/// Looks for `"x.op"(`, `!x.type` and `#x.attribute`.
pub fn names_unregistered_dialect(module: &str) -> bool {
    let is_unregistered = |Token { kind, text, offset }: Token| {
        let after = module[offset + text.len()..].trim_start();
        let is_name = match kind {
            Kind::String => after.starts_with('('),
            Kind::Word => text.starts_with(['!', '#']) && (text.contains('.') || after.starts_with('<')),
            _ => false,
        };
        let dialect = || text[1..].split(['.', '"']).next().filter(|dialect| !dialect.is_empty());
        is_name && dialect().is_some_and(|dialect| !GRAMMAR.is_registered(dialect))
    };
    lexer::code(module).any(is_unregistered)
}
