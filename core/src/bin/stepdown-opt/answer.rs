//! Writes the result: as text or as one JSON document, to standard output or to the file of `-o`.

use std::fs::File;
use std::io::{BufWriter, Write};
use stepdown_core::engine::command::{Document, Output, Reason};

/// What the command has to say so far, and how it is asked to say it.
pub struct Answer {
    pub document: Document,
    pub is_json: bool,
    pub file: Option<String>,
}

impl Answer {
    /// Gives `has_succeeded` back. A failure leaves the file as it was, so its document goes to standard output.
    pub fn write(&mut self, pieces: &[Output], has_succeeded: bool) -> Result<bool, Reason> {
        let file = self.file.as_deref();
        if self.is_json {
            let mut output = Vec::new();
            pieces.iter().try_for_each(|piece| piece.write_to(&mut output)).map_err(cannot_make_json)?;
            self.document.output = (!output.is_empty()).then(|| String::from_utf8_lossy(&output).into_owned());
            self.document.succeeded = has_succeeded;
            write_pieces(file.filter(|_| has_succeeded), &[self.document.text().map_err(cannot_make_json)?.into()])?;
        } else if has_succeeded || file.is_none() {
            write_pieces(file, pieces)?;
        }
        Ok(has_succeeded)
    }
}

fn cannot_make_json(error: impl std::fmt::Display) -> Reason {
    Reason::new(format!("cannot make the JSON: {error}"))
}

fn write_pieces(file: Option<&str>, pieces: &[Output]) -> Result<(), Reason> {
    let write = |out: &mut dyn Write| {
        let mut out = BufWriter::new(out);
        pieces.iter().try_for_each(|piece| piece.write_to(&mut out)).and_then(|()| out.flush())
    };
    let written = match file {
        Some(file) => File::create(file).and_then(|mut file| write(&mut file)),
        None => write(&mut std::io::stdout().lock()),
    };
    // A reader such as `head` may stop early, which is no failure of ours.
    let failure = written.err().filter(|error| error.kind() != std::io::ErrorKind::BrokenPipe);
    failure.map_or(Ok(()), |error| Err(Reason::new(format!("cannot write {}: {error}", file.unwrap_or("the output")))))
}
