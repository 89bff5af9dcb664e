//! The ub dialect: a value that stands for undefined behaviour.

pub use ops::*;

use super::bufferize::Bufferize;
use super::row::{Dialect, defaulted, dialect, one, op, rows};
use super::rules::ANY;
use crate::ir::{Attr, AttrRule, Foreign, Traits};

pub static DIALECT: Dialect = dialect("ub", &[ROWS]).attributes(|_, mnemonic| Ok((mnemonic == "poison").then(poison)));

rows![
    POISON = op("ub.poison")
        .doc("Gives a value that spoils whatever is computed from it.")
        .attributes(&[defaulted("value", AttrRule::Where("#ub.poison", is_poison), poison)])
        .results(&[one("result", ANY)])
        .is(Traits::PURE.union(Traits::CONSTANT))
        .bufferize(Bufferize::Never)
        .template("$attrs{{ <$value>}} : $type(result)"),
];

struct Poison;

/// `#ub.poison`.
pub fn poison() -> Attr {
    Attr::Dialect(Foreign::new("#ub.poison".into(), Poison))
}

pub fn is_poison(attr: &Attr) -> bool {
    attr.data::<Poison>().is_some()
}
