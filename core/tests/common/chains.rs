//! Seeded rows of affine nests that pass buffers on, as lowered linalg does, with some that update a buffer in place or
//! use it under another name. Every access is in bounds, and every buffer is written before it is read.

use fastrand::Rng;

#[derive(Clone)]
struct Buffer {
    name: String,
    shape: Vec<usize>,
    ty: String,
}

/// A counter's name, and its number of turns.
type Counter = (String, usize);

struct Program {
    rng: Rng,
    /// The shape that most buffers have.
    usual: Vec<usize>,
    lines: Vec<String>,
    buffers: Vec<Buffer>,
    values: usize,
}

fn memref<T: ToString>(sizes: impl IntoIterator<Item = T>) -> String {
    format!("memref<{}i32>", sizes.into_iter().map(|size| size.to_string() + "x").collect::<String>())
}

pub fn generate(seed: u64) -> String {
    let mut rng = Rng::with_seed(seed);
    let usual = [&[4][..], &[4, 4], &[4, 3], &[1, 4], &[2, 3, 4], &[3, 1, 3]][rng.usize(..6)].to_vec();
    let mut program = Program { rng, usual, lines: Vec::new(), buffers: Vec::new(), values: 0 };
    program.buffers = vec![program.buffer(), program.buffer()];
    let arguments: Vec<_> = program.buffers.iter().map(|it| format!("{}: {}", it.name, it.ty)).collect();
    for _ in 0..program.rng.usize(1..=4) {
        program.step();
    }
    let Buffer { name, ty, .. } = program.produce();
    let (arguments, body) = (arguments.join(", "), program.lines.join("\n"));
    format!(
        "func.func @main({arguments}) -> {ty} {{\n%three = arith.constant 3 : i32\n{body}\nreturn {name} : {ty}\n}}\n"
    )
}

impl Program {
    fn one_in(&mut self, cases: usize) -> bool {
        self.rng.usize(..cases) == 0
    }

    fn name(&mut self) -> String {
        self.values += 1;
        format!("%v{}", self.values)
    }

    fn value(&mut self, op: &str) -> String {
        let name = self.name();
        self.lines.push(format!("{name} = {op}"));
        name
    }

    fn buffer(&mut self) -> Buffer {
        let usual = self.usual.iter().copied();
        let shape: Vec<_> = match self.rng.usize(..12) {
            0 => usual.rev().collect(),
            1 => usual.take(1).collect(),
            2 => usual.map(|size| size + 2).collect(),
            3 => usual.map(|size| size * 2).collect(),
            _ => usual.collect(),
        };
        Buffer { name: self.name(), ty: memref(&shape), shape }
    }

    /// Mostly one of the latest.
    fn known(&mut self) -> Buffer {
        let first = if self.one_in(3) { 0 } else { self.buffers.len() - 2 };
        self.buffers[self.rng.usize(first..self.buffers.len())].clone()
    }

    fn step(&mut self) {
        let known = self.known();
        match self.rng.usize(..10) {
            0 | 1 => self.nest(&known, None, true),
            2 => {
                let ty = memref(known.shape.iter().map(|_| "?"));
                let name = self.value(&format!("memref.cast {} : {} to {ty}", known.name, known.ty));
                self.buffers.push(Buffer { name, ty, shape: known.shape });
            }
            _ => _ = self.produce(),
        }
    }

    /// Allocates a buffer and writes all of it, perhaps as the start of a sum.
    fn produce(&mut self) -> Buffer {
        let made = self.buffer();
        self.lines.push(format!("{} = memref.alloc() : {}", made.name, made.ty));
        self.nest(&made, None, false);
        if self.one_in(3) {
            let terms = self.rng.usize(1..=4);
            self.nest(&made, Some(terms), true);
        }
        self.buffers.push(made.clone());
        made
    }

    fn nest(&mut self, target: &Buffer, terms: Option<usize>, updates: bool) {
        let mut counters: Vec<Counter> =
            target.shape.iter().copied().chain(terms).map(|it| (self.name(), it)).collect();
        let own: Vec<_> = counters.iter().take(target.shape.len()).map(|it| it.0.clone()).collect();
        let element = format!("{}[{}] : {}", target.name, own.join(", "), target.ty);
        if self.one_in(4) {
            self.rng.shuffle(&mut counters);
        }
        self.lines.extend(counters.iter().map(|(name, turns)| format!("affine.for {name} = 0 to {turns} {{")));
        let mut sources: Vec<_> = (0..self.rng.usize(..=2)).map(|_| self.element(&counters)).collect();
        sources.extend(updates.then(|| element.clone()));
        let mut result = "%three".to_owned();
        for source in sources {
            let read = self.value(&format!("affine.load {source}"));
            let scaled = self.value(&format!("arith.muli {result}, %three : i32"));
            result = self.value(&format!("arith.addi {scaled}, {read} : i32"));
        }
        self.lines.extend([format!("affine.store {result}, {element}"), "}".repeat(counters.len())]);
    }

    fn element(&mut self, counters: &[Counter]) -> String {
        let Buffer { name, shape, ty } = self.known();
        let subscripts: Vec<_> =
            shape.iter().enumerate().map(|(axis, &size)| self.subscript(counters, axis, size)).collect();
        format!("{name}[{}] : {ty}", subscripts.join(", "))
    }

    /// Mostly the counter of the same position.
    fn subscript(&mut self, counters: &[Counter], axis: usize, size: usize) -> String {
        let (other, other_turns) = &counters[self.rng.usize(..counters.len())];
        let at = if self.one_in(5) { self.rng.usize(..counters.len()) } else { axis % counters.len() };
        let (own, turns) = &counters[at];
        let Some(room) = size.checked_sub(*turns) else { return self.rng.usize(..size).to_string() };
        match self.rng.usize(..8) {
            0 => format!("{} - {own}", turns - 1),
            1 | 2 if other_turns - 1 <= room => format!("{own} + {other}"),
            3 | 4 if turns - 1 <= room => format!("{own} * 2"),
            _ => format!("{own} + {}", self.rng.usize(..=room)),
        }
    }
}
