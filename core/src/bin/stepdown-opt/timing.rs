//! The clock behind `--mlir-timing`. The core has none, so that it runs the same in a browser.

use std::time::Instant;

pub struct Timing {
    last: Instant,
    laps: Vec<(&'static str, f64)>,
}

impl Timing {
    pub fn start() -> Self {
        Self { last: Instant::now(), laps: Vec::new() }
    }

    /// Charges the time since the last lap to `name`.
    pub fn lap(&mut self, name: &'static str) {
        let now = Instant::now();
        self.laps.push((name, (now - std::mem::replace(&mut self.last, now)).as_secs_f64()));
    }

    pub fn report(&self) -> String {
        let total: f64 = self.laps.iter().map(|(_, seconds)| seconds).sum();
        let row =
            |&(name, seconds): &(&str, f64)| format!("{seconds:10.4} ({:5.1}%)  {name}\n", 100.0 * seconds / total);
        let rows: String = self.laps.iter().chain([&("Total", total)]).map(row).collect();
        format!("   Seconds  (share)  Step\n{rows}")
    }
}
