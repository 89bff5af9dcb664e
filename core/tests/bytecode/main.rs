//! Bytecode that MLIR's tools write gives the module of its text, and any other bytes give a message.

#[path = "../common/mod.rs"]
mod common;
mod damaged;
mod round_trips;
mod writing;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let trials = round_trips::trials()?.into_iter().chain(damaged::trials()).collect();
    libtest_mimic::run(&libtest_mimic::Arguments::from_args(), trials).exit()
}
