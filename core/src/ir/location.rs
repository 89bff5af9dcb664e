//! Where an op or a block argument comes from.

use super::Attr;
use crate::diagnostic::Span;
use std::rc::Rc;

/// Messages always use the span, since the user's own text is the one place that they can see and change.
#[derive(Clone, Debug, Default)]
pub struct Loc {
    /// The op's name in the source; for an op that a pass made, that of the op it was made from.
    pub span: Span,
    /// What a `loc(...)` in the source said.
    pub written: Option<Rc<Location>>,
}

impl From<Span> for Loc {
    fn from(span: Span) -> Self {
        Self { span, written: None }
    }
}

/// What stands inside `loc(...)`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Location {
    Unknown,
    /// The file, and the line and column of the start and of the end.
    File(Rc<[u8]>, [u32; 2], [u32; 2]),
    Named(Rc<[u8]>, Rc<Location>),
    CallSite(Rc<Location>, Rc<Location>),
    Fused(Option<Attr>, Vec<Rc<Location>>),
}

impl Location {
    /// The parts as one location: flattened, each once, and without the unknown ones.
    pub fn fused(metadata: Option<Attr>, parts: Vec<Rc<Self>>) -> Rc<Self> {
        let mut kept = indexmap::IndexSet::<_, rustc_hash::FxBuildHasher>::default();
        for part in parts {
            match &*part {
                Self::Fused(inner, parts) if *inner == metadata => kept.extend(parts.iter().cloned()),
                Self::Unknown => {}
                _ => _ = kept.insert(part),
            }
        }
        match (kept.first(), &metadata) {
            (None, None) => Rc::new(Self::Unknown),
            (None, Some(_)) => Rc::new(Self::Fused(metadata, vec![Rc::new(Self::Unknown)])),
            (Some(only), None) if kept.len() == 1 => only.clone(),
            _ => Rc::new(Self::Fused(metadata, kept.into_iter().collect())),
        }
    }
}
