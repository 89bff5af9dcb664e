//! `--mlir-print-ir-before`, `--mlir-print-ir-after` and their kin: the IR around one pass, under `mlir-opt`'s headings.
//!
//! The earlier IR is printed before the pass runs, since the command line keeps only the latest module. A pass that
//! fails leaves no module, and so has no dump after it.

use super::terminal::Terminal;
use crate::ir::{Module, Op};
use crate::pipeline::{self, Dumps, Scheduled};
use crate::stages::{Constants, Printer, Run};
use rustc_hash::FxHashMap;

pub struct Dumper<'d> {
    scheduled: &'d Scheduled,
    dumps: &'d Dumps,
    /// The text of each op before the pass, where only changed ones are wanted after it.
    earlier: FxHashMap<Op, String>,
}

impl<'d> Dumper<'d> {
    /// For a run whose next step is that pass.
    pub fn before(run: &Run, scheduled: &'d Scheduled, dumps: &'d Dumps, terminal: &mut dyn Terminal) -> Self {
        let (mut dumper, printer) = (Self { scheduled, dumps, earlier: FxHashMap::default() }, printer_of(run));
        for (module, op) in dumper.anchors(run) {
            if dumps.before.has(scheduled.pass.name) {
                terminal.write(&dumper.dump("Before", &printer, module, op));
            }
            if dumps.only_changed && dumps.after.has(scheduled.pass.name) {
                dumper.earlier.insert(op, printer.dump(module, op));
            }
        }
        dumper
    }

    /// For the run once the pass is over.
    pub fn after(self, run: &Run, terminal: &mut dyn Terminal) {
        let printer = printer_of(run);
        for (module, op) in self.anchors(run).into_iter().filter(|_| self.dumps.after.has(self.scheduled.pass.name)) {
            if self.earlier.get(&op).is_none_or(|earlier| *earlier != printer.dump(module, op)) {
                terminal.write(&self.dump("After", &printer, module, op));
            }
        }
    }

    /// Each op that the pass runs on, as it is now.
    fn anchors<'r>(&self, run: &'r Run) -> Vec<(&'r Module, Op)> {
        let modules = run.stages.parts.iter().filter_map(|part| part.module(run.latest()));
        let of_module =
            |module: &'r Module| pipeline::anchors(module, self.scheduled).into_iter().map(move |op| (module, op));
        modules.map(AsRef::as_ref).flat_map(of_module).collect()
    }

    fn dump(&self, moment: &str, printer: &Printer, module: &Module, op: Op) -> String {
        let (pass, anchor) = (self.scheduled.pass, module.op(op));
        let (scope, shown) = match (self.dumps.whole_module, anchor.symbol_name()) {
            (false, _) => (String::new(), op),
            (true, None) => (format!(" ('{}' operation)", anchor.name()), module.root),
            (true, Some(symbol)) => (format!(" ('{}' operation: @{symbol})", anchor.name()), module.root),
        };
        let text = printer.dump(module, shown);
        format!("// -----// IR Dump {moment} {} ({}){scope} //----- //\n{text}\n", pass.title, pass.name)
    }
}

fn printer_of(run: &Run) -> Printer<'_> {
    Printer::new(&run.stages, Constants::Full)
}
