//! Goes on after a mistake, so that one run names them all.
//!
//! An op that cannot be read is dropped, and reading resumes where the next op seems to start. The names that it would
//! have defined are *lost*: using one is no error, and gives a stand-in of whatever type the use states. The op around a
//! dropped one is *damaged*, and the verifier asks nothing of it.
//!
//! Nothing here runs before the first error, so that one is always where `mlir-opt` has its own. No text is skipped
//! twice, which keeps the time linear.

use super::Parser;
use crate::diagnostic::{Advice, Code, Errors, Reason, Result, Span, closest};
use crate::ir::Block;
use rustc_hash::{FxHashMap, FxHashSet};

/// The ops that are written without a dialect.
const BARE_OPS: [&str; 4] = ["return", "call", "module", "func"];

#[derive(Default)]
pub(super) struct Recovery<'s> {
    pub errors: Errors,
    /// Whether it is no longer clear how the text is nested, so that whatever followed would be noise.
    pub has_stopped: bool,
    /// Whether a branch may lead to no block, which the verifier could not follow.
    pub has_broken_blocks: bool,
    /// Whether an op directly within the one that is being read was dropped.
    pub is_within_damaged: bool,
    /// Whether any op was dropped, perhaps with a brace.
    pub has_dropped: bool,
    /// Whether a plain `return` stood within a region of an op other than a function.
    pub has_nested_return: bool,
    /// The places of the damaged ops.
    pub damaged: FxHashSet<Span>,
    /// The end of the last op's name or region. The text before it has been read, whatever becomes of the op.
    pub settled: usize,
    /// A brace that must be missing if the text is to be valid. It explains any error after it.
    pub missing_brace: Option<Advice>,
    /// The aliases and dialects that an error has been told of.
    pub told: FxHashSet<&'s str>,
    /// For each unknown op's name, the known one that it may be a slip for.
    pub resembled_ops: FxHashMap<&'s str, Option<&'s str>>,
    /// The places of each word that was taken for the type that it resembles, in order.
    pub misspelt_types: FxHashMap<&'s str, Vec<Span>>,
}

impl<'s> Parser<'s> {
    /// Records an error after which reading can go on. Refuses if it should not.
    pub(super) fn record(&mut self, mut error: Reason) -> Result {
        if self.recovery.has_stopped {
            return Err(error);
        }
        error = error.at(self.here()).coded(Code::Syntax);
        let written = error.span().map_or("", |span| self.text_of(span));
        let subject = match error.code() {
            Some(Code::UndefinedAlias) => Some(written),
            Some(Code::UnknownDialect) => written.trim_start_matches(['"', '!', '#']).split('.').next(),
            _ => None,
        };
        if subject.is_some_and(|subject| !self.recovery.told.insert(subject)) {
            return Ok(());
        }
        if let Some(advice) = self.recovery.missing_brace.take() {
            return Err(self.stop(error.advise(advice)));
        }
        self.recovery.errors.push(error.clone());
        self.recovery.has_stopped = self.recovery.errors.is_full();
        if self.recovery.has_stopped { Err(error) } else { Ok(()) }
    }

    /// Records the last error, and gives it back for the way out.
    pub(super) fn stop(&mut self, mut error: Reason) -> Reason {
        if !std::mem::replace(&mut self.recovery.has_stopped, true) {
            error = self.recovery.missing_brace.take().into_iter().fold(error, Reason::advise);
            self.recovery.errors.push(error.clone().at(self.here()).coded(Code::Syntax));
        }
        error
    }

    /// For a custom syntax that has just ended without the region which it needs to be valid.
    pub fn suspect_missing_region(&mut self) {
        let advice = Advice::replace("open the body with '{'", Span::point(self.previous_end), " {");
        self.recovery.missing_brace.get_or_insert(advice);
    }

    /// Records why what starts at `start` cannot be read, and moves to what follows it.
    pub(super) fn drop_item(&mut self, start: usize, error: Reason) -> Result {
        let lacks_opening =
            error.advice().iter().any(is_to_open_region) && error.span().is_some_and(|at| at.start == at.end);
        self.go_to(start);
        // A word before a region, such as `else`, and a `)` after one go on with an op whose braces do not balance.
        let continues_op = self.at(")") || self.looking_ahead(|p| p.word("").is_ok_and(is_keyword) && p.at("{"));
        if lacks_opening || continues_op {
            return Err(self.stop(error));
        }
        self.record(error)?;
        (self.recovery.is_within_damaged, self.recovery.has_dropped) = (true, true);
        while matches!(self.peek(), b'%' | b',' | b':' | b'0'..=b'9') && (self.position == start || !self.starts_line())
        {
            match self.skip_token() {
                name if name.starts_with('%') => self.lose(name),
                _ => {}
            }
        }
        let inner_dialect = if self.peek_word().ends_with("module") { "builtin" } else { "func" };
        if self.position == start && self.skip_token() != "}" && self.at("=") {
            self.lose_without_sigil(self.text_of((start..self.previous_end).into()));
        }
        self.go_to(self.position.max(self.recovery.settled));
        self.skip_to_next_item(inner_dialect)
    }

    /// What is left over on an op's line was meant to be part of that op, which starts at `start` and ends `block`.
    pub(super) fn doubt_last_op(&mut self, block: Block, start: usize) {
        self.recovery.damaged.extend(self.module.last_op(block).map(|op| op.span()));
        self.looking_ahead(|p| {
            p.go_to(start);
            while p.at("%") {
                let name = p.skip_token();
                p.forget_value(name);
                p.eat(",");
            }
        });
    }

    /// Reads the regions that it passes, for the mistakes in them. The names before those may be their arguments.
    fn skip_to_next_item(&mut self, inner_dialect: &'static str) -> Result {
        let (mut names, mut open_dictionaries) = (Vec::new(), 0usize);
        while !self.rest().is_empty() {
            match self.peek() {
                b'{' if self.looking_ahead(|p| p.skip_token() == "{" && (p.at("^") || p.at_op())) => {
                    let outer_dialect = std::mem::replace(&mut self.default_dialect, inner_dialect);
                    self.enter_scope();
                    names.drain(..).for_each(|name| self.lose(name));
                    self.region(&[])?;
                    self.leave_scope()?;
                    self.default_dialect = outer_dialect;
                    continue;
                }
                _ if self.starts_line() && self.at_item() => break,
                b'{' => open_dictionaries += 1,
                b'}' if open_dictionaries > 0 => open_dictionaries -= 1,
                // Before a signature or a `>`, it ends a dictionary that was never opened.
                b'}' if self.depth > 0
                    && (self.starts_line() || !self.looking_ahead(|p| p.eat("}") && (p.at(":") || p.at(">")))) =>
                {
                    break;
                }
                _ => {}
            }
            names.extend(Some(self.skip_token()).filter(|token| token.starts_with('%')));
        }
        Ok(())
    }

    /// Records why a block's label cannot be read, and moves to the block's ops.
    pub(super) fn drop_label(&mut self, start: usize, error: Reason) -> Result {
        self.record(error)?;
        self.recovery.has_broken_blocks = true;
        self.go_to(start);
        loop {
            match self.skip_token() {
                name if name.starts_with('%') => self.lose(name),
                _ => {}
            }
            if self.rest().is_empty() || self.at("}") || (self.starts_line() && self.at_item()) {
                return Ok(());
            }
        }
    }

    /// Whether an op, a block, an alias's definition or the trailer seems to start here.
    fn at_item(&mut self) -> bool {
        match self.peek() {
            b'^' => true,
            b'#' | b'!' => self.depth == 0 && self.looking_ahead(|p| p.skip_token().len() > 1 && p.at("=")),
            b'{' => self.depth == 0 && self.at("{-#"),
            _ => self.at_op(),
        }
    }

    /// Tells the start of an op from a line that goes on with operands, attributes or types.
    fn at_op(&mut self) -> bool {
        self.looking_ahead(|p| {
            let start = p.position;
            while matches!(p.peek(), b'%' | b',' | b'0'..=b'9') || (p.at(":") && p.byte_at(1).is_ascii_digit()) {
                if p.position > start && p.starts_line() {
                    return false;
                }
                p.skip_token();
            }
            if p.position > start {
                return if p.eat("=") {
                    p.at("\"") || !p.peek_word().is_empty()
                } else {
                    !p.starts_line() && p.at_op_name()
                };
            }
            p.at_op_name() || (p.word("").is_ok() && p.eat("=") && p.at_op_name())
        })
    }

    fn at_op_name(&mut self) -> bool {
        self.looking_ahead(|p| {
            let (is_generic, word) = (p.at("\""), p.peek_word());
            p.skip_token();
            let is_attribute = matches!(p.peek(), b'=' | b',') || (p.at("}") && word.contains('.') && !p.starts_line());
            match is_generic {
                true => p.at("("),
                false if word.is_empty() || is_attribute => false,
                false => word.contains('.') || p.at("@") || closest(word, BARE_OPS).is_some(),
            }
        })
    }

    pub(super) fn starts_line(&self) -> bool {
        self.text_of((self.previous_end..self.position).into()).contains(['\n', '\r'])
    }

    /// Takes a string, a name, or else one character.
    pub(super) fn skip_token(&mut self) -> &'s str {
        let start = self.here();
        let is_taken = match self.peek() {
            b'"' => self.raw_string().is_ok(),
            b'%' => self.sigiled(b'%', "").is_ok(),
            _ => false,
        };
        if !is_taken {
            self.take(start.range().len());
        }
        self.text_of(self.since(start))
    }

    /// Moves to the first token from that offset on.
    pub(super) fn go_to(&mut self, offset: usize) {
        if offset != self.position {
            self.position = offset;
            self.take(0);
        }
    }

    /// What `look` finds out, which takes nothing.
    pub(super) fn looking_ahead<T>(&mut self, look: impl FnOnce(&mut Self) -> T) -> T {
        let resume = (self.position, self.previous_end);
        let found = look(self);
        (self.position, self.previous_end) = resume;
        found
    }
}

fn is_to_open_region(advice: &Advice) -> bool {
    matches!(advice, Advice::Guess { replacement, .. } if replacement.text.trim() == "{")
}

fn is_keyword(word: &str) -> bool {
    !word.contains('.') && closest(word, BARE_OPS).is_none()
}
