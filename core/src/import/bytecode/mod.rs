//! MLIR bytecode as text.
//!
//! The file is written out in the generic form, so that the parser's rules and limits hold for it as for any source. A
//! module that is valid as it stands is then printed in the custom form. Any other stays generic, for the upgrade or the
//! verifier to speak about. Weights stay out of both steps: they go from the file into the final text, once.

mod affine;
mod attributes;
mod container;
mod cursor;
mod elements;
mod entries;
mod generic;
mod layouts;
mod ops;
mod producer;
mod properties;
mod quant;
mod types;
mod weights;

use crate::diagnostic::{Lines, Result, ensure};
use crate::dialects::{GRAMMAR, verify};
use crate::text::{self, ParseOptions, Parsed, PrintOptions};
use container::Container;
use cursor::Cursor;
use entries::Entries;
use producer::Producer;

/// The module in the file `name`, with its locations.
pub fn text_of(name: &str, bytes: &[u8]) -> Result<String> {
    let mut file = Cursor::new(bytes);
    let producer = Producer::read(&mut file).map_err(|error| error.after(&format!("{name} cannot be read: ")))?;
    read(file, &producer)
        .map_err(|error| error.after(&format!("{name} is bytecode from {producer}, and cannot be read: ")))
}

fn read(file: Cursor, producer: &Producer) -> Result<String> {
    let container = Container::read(file, producer)?;
    let mut entries = Entries::new(&container);
    let generic = generic::write(&ops::read(&container)?, &mut entries)?;
    // MLIR 22's syntax has no place for a later property, which the upgrade must see.
    let custom = (!generic.has_later_properties).then(|| custom_form(&generic.text)).flatten();
    ensure!(
        custom.is_some() || producer.has_known_layouts(),
        "read as LLVM 22 to 24 store their ops, it is no valid module"
    );
    weights::put_into(&custom.unwrap_or(generic.text), &entries.weights, &container.resources)
}

/// `None` unless the text is a valid module of MLIR 22.
fn custom_form(generic: &str) -> Option<String> {
    let options = ParseOptions { allow_unregistered: true, ..ParseOptions::default() };
    let Parsed { module, errors, .. } = text::parse(generic, 0..generic.len(), &GRAMMAR, options);
    let module = module.filter(|module| errors.is_empty() && verify(module).is_ok())?;
    // Everything has a written location, so no place is looked up.
    let lines = Lines::new("");
    let options = PrintOptions { locations: Some(("", &lines)), ..PrintOptions::default() };
    Some(text::print(&module, module.root, &GRAMMAR, options))
}
