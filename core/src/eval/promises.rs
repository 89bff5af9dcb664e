//! What an op's flags promise of its operands and its result, such as that a sum does not overflow.
//!
//! A result for which a promise is broken is poison. Passes rely on that: `x * 100 / 100` is `x` only under `nsw`.

use super::elements::element_of;
use super::meaning::meaning;
use crate::dialects::arith::{self, has_flags};
use crate::dialects::llvm;
use crate::ir::{Attr, OpView, Opcode};
use crate::numeric::{wrap_signed, wrap_unsigned};

#[derive(Clone, Copy, PartialEq)]
enum Flag {
    NoSignedWrap,
    NoUnsignedWrap,
    Exact,
    NotNegative,
    Disjoint,
    NoNans,
    NoInfinities,
}

impl Flag {
    const ALL: [(Self, &str); 7] = [
        (Self::NoSignedWrap, "nsw"),
        (Self::NoUnsignedWrap, "nuw"),
        (Self::Exact, "exact"),
        (Self::NotNegative, "nneg"),
        (Self::Disjoint, "disjoint"),
        (Self::NoNans, "nnan"),
        (Self::NoInfinities, "ninf"),
    ];

    /// arith keeps its flags as an enum, and the LLVM dialect some of them as a number.
    fn is_on(self, word: &str, op: OpView) -> bool {
        let has_bit = |name, bit: i32| matches!(op.attr(name), Some(Attr::Int(mask, _)) if mask & i128::from(bit) != 0);
        let overflows = |bit| has_flags(op, "overflowFlags", &[word]) || has_bit("overflowFlags", bit);
        match self {
            Self::NoSignedWrap => overflows(llvm::NO_SIGNED_WRAP),
            Self::NoUnsignedWrap => overflows(llvm::NO_UNSIGNED_WRAP) || has_bit("noWrapFlags", llvm::NUW),
            Self::Exact => op.attr("isExact").is_some(),
            Self::NotNegative => op.attr("nonNeg").is_some(),
            Self::Disjoint => op.attr("isDisjoint").is_some(),
            Self::NoNans | Self::NoInfinities => {
                has_flags(op, "fastmath", &[word]) || has_flags(op, "fastmathFlags", &[word])
            }
        }
    }
}

fn flags_on(op: OpView) -> impl Iterator<Item = (Flag, &'static str)> {
    Flag::ALL.into_iter().filter(move |(flag, word)| flag.is_on(word, op))
}

/// The flags that make promises, as they are written.
pub fn promising_flags(op: OpView) -> Vec<&'static str> {
    flags_on(op).map(|(_, word)| word).collect()
}

/// Whether the op has `nuw`, which a negative index breaks even where nothing overflows as a signed number.
pub fn has_no_unsigned_wrap(op: OpView) -> bool {
    flags_on(op).any(|(flag, _)| flag == Flag::NoUnsignedWrap)
}

/// The promises of a scalar op.
pub struct Promises {
    flags: Vec<Flag>,
    opcode: Opcode,
    /// Of the first operand, and of the result.
    widths: [u32; 2],
    /// Which of the three operands and the result are floats that the flags speak of.
    floats: [bool; 4],
}

impl Promises {
    /// `None` if the op makes none.
    pub fn of(op: OpView) -> Option<Self> {
        let flags: Vec<_> = flags_on(op).map(|(flag, _)| flag).collect();
        let opcode = (!flags.is_empty()).then(|| meaning(op))?;
        let widths = [op.operand(0), op.result(0)].map(|value| element_of(value.ty()).width().unwrap_or(64));
        // A select promises nothing of the operand that it does not choose.
        let [a, b, c] = [0, 1, 2].map(|index| opcode != arith::SELECT && op.operand(index).element().is_float());
        Some(Self { flags, opcode, widths, floats: [a, b, c, op.result(0).element().is_float()] })
    }

    #[inline]
    pub fn are_kept(&self, [a, b, c]: [u64; 3], result: u64) -> bool {
        let floats = || [a, b, c, result].into_iter().zip(self.floats).filter(|it| it.1).map(|it| f64::from_bits(it.0));
        let [from, to] = self.widths;
        let fits = |read: fn(u64, u32) -> i128| self.unwrapped(read(a, from), read(b, from)) == Some(read(result, to));
        self.flags.iter().all(|flag| match flag {
            Flag::NoSignedWrap => fits(signed),
            Flag::NoUnsignedWrap => fits(unsigned),
            Flag::Exact => match self.opcode {
                arith::DIVSI => signed(result, to) * signed(b, from) == signed(a, from),
                arith::DIVUI => unsigned(result, to) * unsigned(b, from) == unsigned(a, from),
                _ => i128::from(a.trailing_zeros()) >= unsigned(b, from),
            },
            Flag::NotNegative => signed(a, from) >= 0,
            Flag::Disjoint => a & b == 0,
            Flag::NoNans => !floats().any(f64::is_nan),
            Flag::NoInfinities => !floats().any(f64::is_infinite),
        })
    }

    /// What the op would give in a type without bounds.
    #[inline]
    fn unwrapped(&self, a: i128, b: i128) -> Option<i128> {
        match self.opcode {
            arith::ADDI => Some(a + b),
            arith::SUBI => Some(a - b),
            arith::MULI => a.checked_mul(b),
            arith::SHLI => a.checked_shl(b.try_into().ok()?),
            _ => Some(a),
        }
    }
}

fn signed(bits: u64, width: u32) -> i128 {
    wrap_signed(bits.into(), width)
}

fn unsigned(bits: u64, width: u32) -> i128 {
    wrap_unsigned(bits.into(), width) as i128
}
