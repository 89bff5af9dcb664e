//! The head of a file: the version of its format, and the program that wrote it.
//!
//! The format's version says nothing about the ops, whose properties change between releases of LLVM and are stored
//! without their names. Only the producer's name tells which release it was.

use super::cursor::Cursor;
use crate::diagnostic::{Result, ensure};
use std::fmt;
use std::ops::RangeInclusive;

const MAGIC_BYTES: u64 = 4;
const LONGEST_NAME: usize = 80;

/// The releases whose properties `layouts` describes.
pub const RELEASES: RangeInclusive<u32> = 22..=24;

/// What each version of the format added.
#[derive(Clone, Copy)]
pub enum Feature {
    DialectVersions = 1,
    RegionSections = 2,
    UseListOrders = 3,
    OptionalArgumentLocations = 4,
    Properties = 5,
    NativeSegmentSizes = 6,
}

pub struct Producer {
    format: u64,
    name: String,
    /// The major version in a name such as `MLIR22.1.8`. A program may give any other name.
    release: Option<u32>,
}

impl Producer {
    pub fn read(file: &mut Cursor) -> Result<Self> {
        file.take(MAGIC_BYTES)?;
        let format = file.number()?;
        let written = String::from_utf8_lossy(file.terminated()?);
        let name: String = written.escape_debug().take(LONGEST_NAME).collect();
        let release = name.strip_prefix("MLIR").and_then(|version| version.split_once('.')?.0.parse().ok());
        let (producer, newest) = (Self { format, name, release }, Feature::NativeSegmentSizes as u64);
        ensure!(
            format <= newest,
            "{producer} wrote it in version {format} of MLIR's bytecode, and Stepdown reads up to version {newest}"
        );
        Ok(producer)
    }

    pub fn has(&self, feature: Feature) -> bool {
        self.format >= feature as u64
    }

    pub fn is_before(&self, release: u32) -> bool {
        self.release.is_some_and(|own| own < release)
    }

    /// False where reading the properties is a guess, which only a valid module bears out.
    pub fn has_known_layouts(&self) -> bool {
        !self.has(Feature::Properties) || self.release.is_some_and(|release| release <= *RELEASES.end())
    }
}

impl fmt::Display for Producer {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "'{}'", self.name)
    }
}
