//! Help around a run that is not compiling.

mod dictionary;
pub mod export;
pub mod permalink;
pub mod retype;
pub mod shrink;
pub mod trivia;
pub mod vocabulary;
