//! Seeded nests of affine loops over two buffers and views of them, rich in dependences. Every access is in bounds, and
//! the integer arithmetic shows any change in the order of two accesses to one element.

use fastrand::Rng;

const WHOLE: &str = "memref<12x12xi32>";

#[derive(Clone)]
struct Buffer {
    name: String,
    shape: Vec<i64>,
    ty: String,
}

/// A counter's name, and a number that it never exceeds. None is negative.
type Counter = (String, i64);

struct Program {
    rng: Rng,
    lines: Vec<String>,
    buffers: Vec<Buffer>,
    counters: Vec<Counter>,
    values: usize,
}

/// A function with one to three nests.
pub fn generate(seed: u64) -> String {
    let buffers = ["%a", "%b"].map(|name| Buffer { name: name.into(), shape: vec![12, 12], ty: WHOLE.into() }).into();
    let mut program =
        Program { rng: Rng::with_seed(seed), lines: Vec::new(), buffers, counters: Vec::new(), values: 0 };
    for _ in 0..program.rng.usize(..4).saturating_sub(1) {
        program.view();
    }
    for _ in 0..program.rng.usize(1..=3) {
        let depth = program.rng.usize(1..=3);
        program.nest(depth);
    }
    let body = program.lines.join("\n");
    format!("func.func @main(%a: {WHOLE}, %b: {WHOLE}) {{\n  %three = arith.constant 3 : i32\n{body}\n  return\n}}\n")
}

impl Program {
    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())].clone()
    }

    fn one_in(&mut self, cases: usize) -> bool {
        self.rng.usize(..cases) == 0
    }

    fn line(&mut self, text: &str) {
        self.lines.push(format!("{}{text}", "  ".repeat(self.counters.len() + 1)));
    }

    fn value(&mut self, op: &str) -> String {
        self.values += 1;
        let name = format!("%v{}", self.values);
        self.line(&format!("{name} = {op}"));
        name
    }

    /// Adds a view of `%a`. Within a loop it may move with the counter.
    fn view(&mut self) {
        let (row, column, step) = (self.rng.i64(0..=2), self.rng.i64(0..=1), self.rng.i64(1..=2));
        let (op, shape, ty) = match (self.counters.last(), self.rng.usize(..6)) {
            (Some((counter, _)), _) => (
                format!("subview %a[{counter}, 0] [1, 12] [1, 1] : {WHOLE} to"),
                vec![12],
                "memref<12xi32, strided<[1], offset: ?>>".to_owned(),
            ),
            (_, 0) => (format!("cast %a : {WHOLE} to"), vec![12, 12], "memref<?x?xi32>".to_owned()),
            (_, 1) => (format!("collapse_shape %a [[0, 1]] : {WHOLE} into"), vec![144], "memref<144xi32>".to_owned()),
            (_, 2) => (
                format!("expand_shape %a [[0], [1, 2]] output_shape [12, 2, 6] : {WHOLE} into"),
                vec![12, 2, 6],
                "memref<12x2x6xi32>".to_owned(),
            ),
            (_, 3) => (
                format!(
                    "reinterpret_cast %a to offset: [{row}], sizes: [9, 9], strides: [{}, 1] : {WHOLE} to",
                    6 * step
                ),
                vec![9, 9],
                format!("memref<9x9xi32, strided<[{}, 1], offset: {row}>>", 6 * step),
            ),
            _ => (
                format!("subview %a[{row}, {column}] [9, 6] [1, {step}] : {WHOLE} to"),
                vec![9, 6],
                format!("memref<9x6xi32, strided<[12, {step}], offset: {}>>", 12 * row + column),
            ),
        };
        let name = self.value(&format!("memref.{op} {ty}"));
        self.buffers.push(Buffer { name, shape, ty });
    }

    fn nest(&mut self, depth: usize) {
        let (start, end, step) = (self.pick(&[0, 0, 0, 1]), self.rng.i64(1..=6), self.pick(&[1, 1, 1, 1, 2]));
        let is_triangle = self.one_in(12);
        let (upper, most) = match self.counters.last() {
            Some((outer, most)) if is_triangle => (format!("affine_map<(d0) -> (d0 + 1)>({outer})"), *most),
            _ => (end.to_string(), end - 1),
        };
        let (counter, buffers) = (format!("%i{}", self.counters.len()), self.buffers.len());
        self.line(&format!("affine.for {counter} = {start} to {upper} step {step} {{"));
        self.counters.push((counter, most));
        if self.one_in(12) {
            self.view();
        }
        if depth == 1 || self.one_in(8) {
            self.statement();
        }
        match depth {
            1 if self.one_in(8) => self.conditional(),
            1 if self.one_in(4) => self.statement(),
            1 => {}
            _ => self.nest(depth - 1),
        }
        self.counters.pop();
        self.buffers.truncate(buffers);
        self.line("}");
    }

    fn conditional(&mut self) {
        let (counter, _) = self.pick(&self.counters.clone());
        let test = self.pick(&["d0 == 0", "d0 - 2 >= 0", "1 - d0 >= 0"]);
        self.line(&format!("affine.if affine_set<(d0) : ({test})>({counter}) {{"));
        self.statement();
        self.line("} else {");
        self.statement();
        self.line("}");
    }

    fn statement(&mut self) {
        let (target, source) = (self.element(), self.element());
        let read = self.value(&format!("affine.load {source}"));
        let other = if self.one_in(2) { target.clone() } else { self.element() };
        let mut old = self.value(&format!("affine.load {other}"));
        // Without this, it may be a sum, whose terms can be added in any order.
        if !self.one_in(3) {
            old = self.value(&format!("arith.muli {old}, %three : i32"));
        }
        let new = self.value(&format!("arith.addi {old}, {read} : i32"));
        self.line(&format!("affine.store {new}, {target}"));
    }

    fn element(&mut self) -> String {
        let Buffer { name, shape, ty } = self.pick(&self.buffers.clone());
        let subscripts: Vec<_> = shape.iter().enumerate().map(|(axis, &size)| self.subscript(axis, size)).collect();
        format!("{name}[{}] : {ty}", subscripts.join(", "))
    }

    /// Mostly the counter of the same position, plus a little.
    fn subscript(&mut self, axis: usize, size: i64) -> String {
        let counters = self.counters.clone();
        let ((own, most), (any, any_most)) = (counters[axis % counters.len()].clone(), self.pick(&counters));
        let (text, most) = match self.rng.usize(..14) {
            0 => ("0".to_owned(), 0),
            1 | 2 => (any, any_most),
            3 => (format!("{own} + {any}"), most + any_most),
            4 => (format!("{own} * 2"), most * 2),
            5 => (format!("{most} - {own}"), most),
            6 => (format!("{own} floordiv 2"), most / 2),
            _ => (own, most),
        };
        match self.pick(&[0, 0, 1, 1, 2]) {
            offset if most + offset < size => format!("{text} + {offset}"),
            _ => format!("({text}) mod {size}"),
        }
    }
}
