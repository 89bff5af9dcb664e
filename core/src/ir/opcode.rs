//! The identity of an op.
//!
//! Code names an op by the constant that its row declares, such as `tosa::ADD`, so a misspelling does not build. The
//! constants work as patterns of a `match`.

use std::fmt;

/// Comparing two costs one comparison of integers, unless they are equal.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Opcode {
    fingerprint: u32,
    name: &'static str,
}

impl Opcode {
    /// What every op without a row has for its opcode.
    pub const UNKNOWN: Self = Self::named("");

    /// For the `rows!` macro, and for the few ops that we name although they have no row.
    pub const fn named(name: &'static str) -> Self {
        Self { fingerprint: Self::fingerprint_of(name), name }
    }

    /// FNV-1a. A test holds that no two rows have the same.
    pub const fn fingerprint_of(name: &str) -> u32 {
        let (mut fingerprint, mut rest) = (0x811c_9dc5_u32, name.as_bytes());
        while let [byte, others @ ..] = rest {
            fingerprint = (fingerprint ^ *byte as u32).wrapping_mul(0x0100_0193);
            rest = others;
        }
        fingerprint
    }

    pub const fn fingerprint(self) -> u32 {
        self.fingerprint
    }

    pub const fn name(self) -> &'static str {
        self.name
    }

    /// The names with "or" between them, for a message.
    pub fn any_of(opcodes: &[Self]) -> String {
        opcodes.iter().map(|opcode| opcode.name).collect::<Vec<_>>().join(" or ")
    }
}

impl fmt::Display for Opcode {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name)
    }
}

impl fmt::Debug for Opcode {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name)
    }
}
