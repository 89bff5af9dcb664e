//! The vector dialect, of which test programs use one op.

pub use ops::*;

use super::row::{Dialect, at_most_one, defaulted, dialect, op, optional, rows};
use super::rules::{STRING_ATTR, types};
use crate::diagnostic::{Result, ensure};
use crate::ir::{AttrRule, AttrSpec, Effects, EnumDef, OpView, Type, TypeRule};

pub static DIALECT: Dialect = dialect("vector", &[ROWS]).enums(&[&PUNCTUATION]);

static PUNCTUATION: EnumDef = EnumDef {
    name: "vector.punctuation",
    cases: &["no_punctuation", "newline", "comma", "open", "close"],
    flags: None,
};

const ENDING: AttrSpec = defaulted("punctuation", AttrRule::Enum(&PUNCTUATION), || PUNCTUATION.case("newline"));
const PRINTABLE: TypeRule =
    types("a number or a vector", |ty: &Type| ty.is_vector() || ty.is_int_or_index() || ty.is_float());

rows![
    PRINT = op("vector.print")
        .doc("Prints a number, a vector or a string.")
        .operands(&[at_most_one("source", PRINTABLE)])
        .attributes(&[ENDING, optional("stringLiteral", STRING_ATTR)])
        .template("{{ $source : $type(source)}}{{ str $stringLiteral}}{{ punctuation <$punctuation>}}$attrs")
        .verify(verify_print)
        .effects(Effects::WRITES),
];

fn verify_print(op: OpView) -> Result {
    let has_more = op.operands().len() > 0 || op.case("punctuation")? != "newline";
    ensure!(op.attr("stringLiteral").is_none() || !has_more, "it prints a string, so it takes no value or punctuation");
    Ok(())
}
