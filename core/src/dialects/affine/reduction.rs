//! The ways in which `affine.parallel` combines what its turns yield.

use crate::dialects::arith;
use crate::ir::{Attr, Opcode, Sign, Type};
use crate::numeric::Float;

/// In the order of the numbers that stand for them.
#[rustfmt::skip]
pub(super) const NAMES: &[&str] = &[
    "addf", "addi", "andi", "assign", "maximumf", "maxnumf", "maxs", "maxu", "minimumf", "minnumf", "mins", "minu",
    "mulf", "muli", "ori", "xori",
];

#[derive(Clone, Copy, PartialEq)]
pub struct Reduction(&'static str);

impl Reduction {
    pub fn of(attr: &Attr) -> Option<Self> {
        let Attr::Int(number, Type::I64) = attr else { return None };
        NAMES.get(usize::try_from(*number).ok()?).copied().map(Self)
    }

    /// The one that an arith op performs.
    pub fn by(combiner: Opcode) -> Option<Self> {
        NAMES.iter().copied().map(Self).find(|reduction| reduction.combiner() == Some(combiner))
    }

    pub fn name(self) -> &'static str {
        self.0
    }

    /// Whether the order in which it combines values can change the result.
    pub fn rounds(self) -> bool {
        matches!(self.0, "addf" | "mulf")
    }

    pub fn attr(self) -> Attr {
        Attr::int(NAMES.iter().take_while(|&&name| name != self.0).count() as i64, &Type::I64)
    }

    /// The op that combines two values. `assign`, which keeps any one of them, has none.
    pub fn combiner(self) -> Option<Opcode> {
        Some(match self.0 {
            "addf" => arith::ADDF,
            "addi" => arith::ADDI,
            "andi" => arith::ANDI,
            "maximumf" => arith::MAXIMUMF,
            "maxnumf" => arith::MAXNUMF,
            "maxs" => arith::MAXSI,
            "maxu" => arith::MAXUI,
            "minimumf" => arith::MINIMUMF,
            "minnumf" => arith::MINNUMF,
            "mins" => arith::MINSI,
            "minu" => arith::MINUI,
            "mulf" => arith::MULF,
            "muli" => arith::MULI,
            "ori" => arith::ORI,
            "xori" => arith::XORI,
            _ => return None,
        })
    }

    /// Whether MLIR 22 lets it give a result of that type. Three of the reductions give none.
    pub fn accepts(self, ty: &Type) -> bool {
        match (self.0, ty) {
            ("assign", _)
            | ("addf" | "mulf" | "maximumf" | "minimumf", Type::Float(_))
            | ("addi" | "muli" | "andi" | "ori", Type::Int(_)) => true,
            ("maxs" | "mins", Type::Int(int)) => int.sign == Sign::Signed,
            ("maxu" | "minu", Type::Int(int)) => int.sign == Sign::Unsigned,
            _ => false,
        }
    }

    /// What it gives if there is no turn.
    pub fn identity(self, ty: &Type) -> Option<Attr> {
        let lowest = || ty.width()?.checked_sub(1).and_then(|bits| (-1_i128).checked_shl(bits));
        Some(match (self.0, ty) {
            ("addf" | "addi" | "ori" | "xori" | "maxu", _) => Attr::number(0.0, ty),
            ("mulf" | "muli", _) => Attr::number(1.0, ty),
            ("andi" | "minu", _) => Attr::int(-1, ty),
            ("maxs", _) => Attr::int(lowest()?, ty),
            ("mins", _) => Attr::int(!lowest()?, ty),
            ("maximumf", &Type::Float(kind)) if !kind.has_infinity() => Attr::Float(Float::new(kind, kind.lowest())),
            ("minimumf", &Type::Float(kind)) if !kind.has_infinity() => Attr::Float(Float::new(kind, kind.largest())),
            ("maximumf", _) => Attr::number(f64::NEG_INFINITY, ty),
            ("minimumf", _) => Attr::number(f64::INFINITY, ty),
            _ => return None,
        })
    }
}
