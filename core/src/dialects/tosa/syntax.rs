//! The syntax that most TOSA ops share: `operands {attributes} : (types) -> types`.

use super::attributes::{BLOCK_SIZES, NAN_MODES, RESIZE_MODES, ROUNDING_MODES};
use crate::diagnostic::Result;
use crate::dialects::row::{Row, op};
use crate::ir::{Attr, EnumDef, Name, NewOp, OpView, Opcode, Slot, Traits};
use crate::text::{Parser, Printer};

/// The attributes whose value is written as a bare word.
static WORDED: [(&str, &EnumDef); 4] = [
    ("nan_mode", &NAN_MODES),
    ("mode", &RESIZE_MODES),
    ("rounding_mode", &ROUNDING_MODES),
    ("block_size", &BLOCK_SIZES),
];

/// Why the ops on scaled blocks do not run.
pub const DRAFT_ONLY: &str = "it belongs to the draft of TOSA 1.1, and not to TOSA 1.0";

/// Starts the row of an op that has the shared syntax and no effects.
pub const fn operator(opcode: Opcode, operands: &'static [Slot], results: &'static [Slot]) -> Row {
    op(opcode).operands(operands).results(results).is(Traits::PURE).syntax(parse, print).result_name(slot_name)
}

/// Where an op has several result slots, its results are named after them.
fn slot_name(op: OpView, index: usize) -> Option<Name> {
    let slots = op.kind().spec()?.results;
    slots.get(index).filter(|_| slots.len() > 1).map(|slot| slot.name.into())
}

/// It does not hold the op against its row, so it also reads the operands and attributes of other versions of TOSA.
pub fn parse(p: &mut Parser, op: &mut NewOp) -> Result {
    let operands = p.operands()?;
    if p.at("{") {
        p.dictionary_with(&mut op.attrs, &mut |p, name| match WORDED.iter().find(|(worded, _)| *worded == name) {
            Some((_, def)) if !p.peek_word().is_empty() => p.enum_value(def),
            _ => p.attr(),
        })?;
        drop_unreadable_nan_mode(p, op);
    }
    p.expect(":")?;
    p.signature_into(op, &operands)
}

/// In this syntax MLIR 22 silently drops a `nan_mode` that is a string, which is how earlier versions wrote it.
fn drop_unreadable_nan_mode(p: &Parser, op: &mut NewOp) {
    let Some(mode) = op.attrs.get("nan_mode").and_then(Attr::as_str) else { return };
    let is_upgraded = mode == "IGNORE" && p.options.other_versions.is_some();
    if !is_upgraded && op.kind.spec().is_some_and(|spec| spec.is_inherent("nan_mode")) {
        op.attrs.remove("nan_mode");
    }
}

pub fn print(p: &mut Printer, op: OpView) {
    p.text(" ").values(op.operands());
    let declared = op.kind().spec().map_or(&[][..], |spec| spec.attributes);
    if declared.iter().any(|attribute| WORDED.iter().any(|(name, _)| *name == attribute.name)) {
        print_with_words(p, op);
    } else {
        p.attr_dict(op, &[]);
    }
    p.text(" : ").signature(op);
}

fn print_with_words(p: &mut Printer, op: OpView) {
    let default = NAN_MODES.case("PROPAGATE");
    let mut shown = op.attrs().iter().filter(|&entry| entry != ("nan_mode", &default)).peekable();
    if shown.peek().is_some() {
        p.text(" {").each(shown, |p, (name, attr)| {
            let word = matches!(attr, Attr::Enum(def, _) if WORDED.iter().any(|(_, worded)| worded == def));
            p.write(|w| w.name(name)).text(" = ");
            match attr.as_case() {
                Some(case) if word => p.text(case),
                _ => p.attr(attr),
            }
        });
        p.text("}");
    }
}
