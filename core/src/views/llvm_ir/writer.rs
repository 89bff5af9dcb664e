//! The text so far, with the op behind each line.

use crate::diagnostic::{Code, Reason, Span};
use crate::ir::{Op, OpView};
use crate::stages::Constants;
use std::collections::BTreeSet;
use std::fmt::{Arguments, Write};

pub struct Writer {
    pub constants: Constants,
    /// The declaration of each intrinsic that has been called.
    pub intrinsics: BTreeSet<String>,
    /// The globals whose elements the input leaves out.
    pub elided: Vec<Span>,
    text: String,
    owners: Vec<Option<Op>>,
}

impl Writer {
    pub fn new(constants: Constants) -> Self {
        let (intrinsics, elided, text, owners) = Default::default();
        Self { constants, intrinsics, elided, text, owners }
    }

    pub fn line(&mut self, owner: Option<Op>, text: Arguments) {
        _ = writeln!(self.text, "{text}");
        self.owners.push(owner);
    }

    /// An empty line, except at the top.
    pub fn gap(&mut self) {
        if !self.text.is_empty() {
            self.line(None, format_args!(""));
        }
    }

    pub fn declare_intrinsics(&mut self) {
        if !self.intrinsics.is_empty() {
            self.gap();
        }
        for declaration in std::mem::take(&mut self.intrinsics) {
            self.line(None, format_args!("declare {declaration}"));
        }
    }

    pub fn finish(self) -> (String, Vec<Option<Op>>) {
        (self.text, self.owners)
    }
}

/// Names the op, unless the reason is about one within it.
pub fn refusal(op: OpView, reason: Reason) -> Reason {
    if reason.is_placed() {
        return reason;
    }
    let lead = format!("'{}' cannot be written as LLVM IR: ", op.name());
    reason.after(&lead).at(op.span()).coded(Code::CannotLower)
}
