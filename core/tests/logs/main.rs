//! Another compiler's log becomes stages. The logs are made by `mlir-opt`, with passes that we lack and planted faults.

mod checking;
#[path = "../common/mod.rs"]
mod common;
mod made;
mod reading;
mod written;

use common::Needs;
use libtest_mimic::Arguments;

fn main() {
    let (nothing, reference) = (Needs::of(&[]), Needs::of(&[made::REFERENCE]));
    let trials = [written::trials(&nothing), reading::trials(&reference), checking::trials(&reference)];
    libtest_mimic::run(&Arguments::from_args(), trials.into_iter().flatten().collect()).exit()
}
