//! A file's bytes as text. Its first bytes tell its kind, and a binary module is converted to MLIR's text.
//!
//! Text is UTF-8, unless a byte-order mark says UTF-16. A byte that fits neither becomes U+FFFD, which does no harm in a
//! comment; anywhere else the module's reader finds it, so that it never changes a module in silence.

use super::bytecode;
use super::flatbuffer;
use super::foreign::Foreign;
use super::log;
use crate::diagnostic::{Result, ensure, reason, refuse};
use crate::limits::SOURCE_BYTES;
use std::borrow::Cow;

/// How much of a file tells its kind.
pub const HEAD_BYTES: usize = 4096;

const AS_TEXT: &str = " once it is text";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    /// Or a binary file of no known kind.
    Text,
    Bytecode,
    /// A `.tosa` file.
    Flatbuffer,
    Foreign(Foreign),
}

impl FileKind {
    /// Links no compiler code.
    pub fn of(bytes: &[u8]) -> Self {
        match &bytes[..bytes.len().min(HEAD_BYTES)] {
            [b'M', b'L', 0xef, b'R', ..] => Self::Bytecode,
            // The zero ends the offset of the root table, and keeps out a text that opens with `/// TOSA`.
            [_, _, _, 0, b'T', b'O', b'S', b'A', ..] => Self::Flatbuffer,
            head => Foreign::of(head).map_or(Self::Text, Self::Foreign),
        }
    }
}

/// The text of the file `name`. Of a file past the limit, one byte more than the limit is enough.
pub fn text_of(name: &str, bytes: Vec<u8>) -> Result<String> {
    match FileKind::of(&bytes) {
        FileKind::Text => {
            ensure_within_limit(name, bytes.len(), "")?;
            let text = decoded(name, bytes)?;
            ensure_within_limit(name, text.len(), AS_TEXT).map(|()| text)
        }
        _ => converted(name, bytes),
    }
}

/// As [`text_of`], for a file that is no text. The page decodes text itself, and so is spared the decoder's tables.
pub fn converted(name: &str, bytes: Vec<u8>) -> Result<String> {
    let text = match FileKind::of(&bytes) {
        FileKind::Text => refuse!("{name} is neither MLIR bytecode nor a .tosa file"),
        FileKind::Foreign(kind) => return Err(kind.refusal(name)),
        FileKind::Bytecode => ensure_within_limit(name, bytes.len(), "").and_then(|()| bytecode::text_of(name, &bytes)),
        FileKind::Flatbuffer => {
            ensure_within_limit(name, bytes.len(), "").and_then(|()| flatbuffer::text_of(name, bytes))
        }
    }?;
    ensure_within_limit(name, text.len(), AS_TEXT).map(|()| text)
}

fn ensure_within_limit(name: &str, bytes: usize, when: &str) -> Result<()> {
    ensure!(bytes <= SOURCE_BYTES, "{name} is larger than the limit of {} MiB{when}", SOURCE_BYTES >> 20);
    Ok(())
}

/// A text file, without what a terminal or a log has added to it.
fn decoded(name: &str, bytes: Vec<u8>) -> Result<String> {
    let text = match encoding_rs::UTF_8.decode(&bytes).0 {
        // Weights make a file large, so its buffer is used again.
        Cow::Borrowed(text) if text.len() == bytes.len() => {
            String::from_utf8(bytes).map_err(|error| reason!("cannot read {name}: {error}"))?
        }
        text => text.into_owned(),
    };
    ensure!(
        memchr::memchr(0, text.as_bytes()).is_none(),
        "{name} is a binary file, or UTF-16 without a byte-order mark; Stepdown reads MLIR's text, its bytecode and .tosa files"
    );
    Ok(log::undecorated(&text).unwrap_or(text))
}
