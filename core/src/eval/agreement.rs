//! Holds the fast engine against the plain one, on seeded programs of each kind that the fast one takes.
//!
//! Floats are small whole numbers, with NaNs, infinities, -0 and huge ones in some rounds. Their sums are then the same
//! in any order that the fast engine may choose, so the two must agree to the bit, and on whether there is an error.

use super::completeness::Brief;
use super::elements::storage_type;
use super::entry::{entry, evaluate_on};
use super::interface::Interface;
use super::machine::Engines;
use super::tensor::Tensor;
use crate::dialects::{GRAMMAR, verify};
use crate::ir::Type;
use crate::text::{ParseOptions, parse};
use fastrand::Rng;

fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

fn seeded(rng: &mut Rng, ty: &Type) -> Tensor {
    let (shape, element) = (Tensor::shape_of(ty).unwrap(), ty.element().clone());
    let (count, has_edges) = (shape.iter().product(), rng.u8(..4) == 0);
    if let Type::Float(kind) = element {
        let edges = [f64::NAN, f64::INFINITY, f64::NEG_INFINITY, -0.0, pick(rng, &[0.0, 2f64.powi(126)])];
        let float = |_| if has_edges && rng.u8(..24) == 0 { pick(rng, &edges) } else { rng.i8(-4..=4).into() };
        return Tensor::from_floats(element, shape, (0..count).map(float).map(|it| kind.round(it)).collect());
    }
    let stored = storage_type(&element);
    let int = |_| if has_edges || stored == Type::I8 { rng.i64(..) >> (rng.u8(..4) * 18) } else { rng.i64(0..8) };
    Tensor::from_ints(element, shape, (0..count).map(int).map(|it| stored.wrap(it.into()) as i64).collect())
}

/// Runs each program on both, and checks that enough of them have a result.
fn assert_agreement(rounds: u64, program: fn(&mut Rng) -> String) {
    let mut results = 0;
    for seed in 0..rounds {
        let rng = &mut Rng::with_seed(seed);
        let source = program(rng);
        let parsed = parse(&source, 0..source.len(), &GRAMMAR, ParseOptions::default());
        assert!(parsed.errors.is_empty(), "{:?}\n{source}", parsed.errors);
        let module = parsed.module.as_ref().unwrap();
        verify(module).unwrap_or_else(|reason| panic!("{reason:?}\n{source}"));
        let function = module.op(entry(module).unwrap());
        let inputs: Vec<_> = module.argument_types(function.entry(0).unwrap()).map(|ty| seeded(rng, ty)).collect();
        let [plain, fast] = [Engines::PlainOnly, Engines::Both].map(|engines| {
            evaluate_on(engines, function, &Interface::of(function).unwrap(), &inputs, &mut Brief(u64::MAX))
                .map(|it| it.to_string())
                .ok()
        });
        assert!(plain == fast, "seed {seed}\n{source}\n{plain:.400?}\n{fast:.400?}");
        results += u64::from(plain.is_some());
    }
    assert!(results > rounds / 3, "only {results} of {rounds} programs have a result");
}

fn shaped(container: &str, sizes: &[usize], element: &str) -> String {
    format!("{container}<{}{element}>", sizes.iter().map(|size| format!("{size}x")).collect::<String>())
}

/// Ops that compute `%v` from `%a`, `%b` and `%c`. Some have no result for some operands.
fn scalar_ops(rng: &mut Rng, ty: &str) -> String {
    let (comparison, predicates, ops): (_, &[_], &[_]) = match ty.starts_with('f') {
        true => ("cmpf", &["olt", "uge", "une"], &["addf", "subf", "mulf", "divf", "maximumf", "minimumf", "maxnumf"]),
        false => (
            "cmpi",
            &["eq", "ne", "slt", "sge", "ult", "ugt", "ule"],
            &["addi", "subi", "muli", "maxsi", "minsi", "maxui", "shli", "shrsi", "xori", "divsi"],
        ),
    };
    let widened = match ty {
        "i8" | "i32" => format!(
            "%w = arith.{} %b : {ty} to i48\n%s = arith.addi %w, %w : i48\n%h = arith.shrsi %s, %one : i48\n%n = arith.trunci %h : i48 to {ty}",
            pick(rng, &["extsi", "extui"])
        ),
        _ => format!("%n = arith.{} %b, %b : {ty}", pick(rng, ops)),
    };
    let [first, second, predicate] = [pick(rng, ops), pick(rng, ops), pick(rng, predicates)];
    let promise = match first {
        "addi" | "subi" | "muli" | "shli" => pick(rng, &["", "overflow<nsw>", "overflow<nuw>"]),
        "shrsi" | "divsi" => pick(rng, &["", "exact"]),
        _ if ty.starts_with('f') => pick(rng, &["", "", "fastmath<nnan>", "fastmath<ninf>"]),
        _ => "",
    };
    format!(
        "%one = arith.constant 1 : i48\n{widened}\n%x = arith.{first} %a, %n {promise} : {ty}
        %p = arith.{comparison} {predicate}, %a, %b : {ty}\n%y = arith.select %p, %x, %a : {ty}
        %v = arith.{second} %c, %y : {ty}"
    )
}

const ELEMENTS: [&str; 7] = ["f32", "f32", "f16", "f64", "i8", "i32", "i64"];

#[test]
fn on_linalg_bodies() {
    assert_agreement(200, |rng| {
        let (ty, [i, j]) = (pick(rng, &ELEMENTS), [rng.usize(1..5), pick(rng, &[1, 3, 17, 131])]);
        let maps = [("i, j", vec![i, j]), ("j, i", vec![j, i]), ("j", vec![j]), ("i", vec![i]), ("", vec![])];
        let others = [("i + j", vec![i + j]), ("j floordiv 2, i * 2", vec![j, 2 * i])];
        let (b, c) = (rng.choice([&maps[..], &others].concat()).unwrap(), rng.choice(maps).unwrap());
        let [ta, tb, tc] = [&[i, j][..], &b.1, &c.1].map(|sizes| shaped("tensor", sizes, ty));
        let [a, b, c] = ["i, j", b.0, c.0].map(|map| format!("affine_map<(i, j) -> ({map})>"));
        let init = pick(rng, &["%C", "%C", "%C", "%empty"]);
        format!(
            "func.func @main(%A: {ta}, %B: {tb}, %C: {tc}) -> {tc} {{\n%empty = tensor.empty() : {tc}
            %r = linalg.generic {{indexing_maps = [{a}, {b}, {c}], iterator_types = [\"reduction\", \"reduction\"]}}
            ins(%A, %B : {ta}, {tb}) outs({init} : {tc}) {{\n^bb0(%a: {ty}, %b: {ty}, %c: {ty}):\n{}
            linalg.yield %v : {ty} }} -> {tc}\nreturn %r : {tc} }}",
            scalar_ops(rng, ty)
        )
    });
}

#[test]
fn on_affine_loops_and_their_tiles() {
    assert_agreement(300, |rng| {
        let ty = pick(rng, &ELEMENTS);
        let buffer = shaped("memref", &[24, 24], ty);
        let indices =
            ["%i, %j", "%j, %i", "%i, %j", "%i + %j, %j", "1, %j", "%i, 0", "%i floordiv 2, 23 - %j", "%t, %j"];
        let [a, b, c] = [(); 3].map(|()| pick(rng, &indices));
        let (source, body) = (pick(rng, &["%A", "%A", "%A", "%C"]), scalar_ops(rng, ty));
        let (end, tile, step) = (rng.usize(..13), rng.usize(1..5), rng.usize(1..3));
        let start = pick(rng, &["0", "1", "affine_map<(i) -> (i)>(%i)", "max affine_map<(i) -> (i - 2, 0)>(%i)"]);
        format!(
            "func.func @main(%A: {buffer}, %C: {buffer}) -> {buffer} {{
            affine.for %t = 0 to {end} step {tile} {{
            affine.for %i = affine_map<(t) -> (t)>(%t) to min affine_map<(t) -> (t + {tile}, {end})>(%t) {{
            affine.for %j = {start} to 12 step {step} {{
            %a = affine.load %A[{a}] : {buffer}\n%b = affine.load {source}[{b}] : {buffer}
            %c = affine.load %C[{c}] : {buffer}\n{body}\naffine.store %v, %C[{c}] : {buffer}
            }} }} }}\nreturn %C : {buffer} }}"
        )
    });
}

#[test]
fn on_counted_loops_over_buffers_that_may_overlap() {
    assert_agreement(300, |rng| {
        let ty = pick(rng, &ELEMENTS);
        let buffer = shaped("memref", &[24, 24], ty);
        let indices = ["%i, %j", "%j, %i", "%i, %j", "%sum, %j", "%c1, %j", "%i, %c0", "%sum, %c1", "%half, %back"];
        let [a, b, c] = [(); 3].map(|()| pick(rng, &indices));
        let (stored, source) =
            (if rng.u8(..4) == 0 { pick(rng, &indices) } else { c }, pick(rng, &["%A", "%A", "%A", "%C"]));
        let body = format!(
            "%sum = affine.apply affine_map<(i, j) -> (i + j)>(%i, %j)\n%back = arith.subi %end, %j overflow<nuw> : index
            %half = affine.apply affine_map<(i) -> (i floordiv 2)>(%twice)\n%a = memref.load %A[{a}] : {buffer}
            %b = memref.load {source}[{b}] : {buffer}\n%c = memref.load %C[{c}] : {buffer}\n{}
            memref.store %v, %C[{stored}] : {buffer}",
            scalar_ops(rng, ty)
        );
        let (outer, start, step) = (
            "%twice = arith.muli %i, %c2 : index",
            pick(rng, &["%c0", "%c1", "%c1", "%i"]),
            pick(rng, &["%c1", "%c2"]),
        );
        let loops = match rng.bool() {
            true => format!("scf.for %i = %c1 to %end step %c2 {{\n{outer}\nscf.for %j = {start} to %end step {step} {{\n{body}\n}} }}"),
            false => format!(
                "cf.br ^i(%c1 : index)\n^i(%i: index):\n%in = arith.cmpi slt, %i, %end : index\ncf.cond_br %in, ^outer, ^done
                ^outer:\n{outer}\ncf.br ^j({start} : index)
                ^j(%j: index):\n%jn = arith.cmpi slt, %j, %end : index\ncf.cond_br %jn, ^inner, ^latch
                ^inner:\n{body}\n%j2 = arith.addi %j, {step} : index\ncf.br ^j(%j2 : index)
                ^latch:\n%i2 = arith.addi %i, %c2 : index\ncf.br ^i(%i2 : index)\n^done:\nvector.print %i : index"
            ),
        };
        format!(
            "func.func @main(%A: {buffer}, %C: {buffer}) -> {buffer} {{\n%c0 = arith.constant 0 : index
            %c1 = arith.constant 1 : index\n%c2 = arith.constant 2 : index\n%end = arith.constant {} : index
            {loops}\nreturn %C : {buffer} }}",
            rng.usize(..16)
        )
    });
}

const VIEW: &str = "memref<?x?xi32, strided<[?, ?], offset: ?>>";

/// A view of `memory`, which has `side` rows and columns. Each axis may run backwards, skip or stand still.
fn view(rng: &mut Rng, name: &str, memory: &str, side: i64, sizes: [i64; 2]) -> String {
    let steps = [(); 2].map(|()| pick(rng, &[1, 1, 1, -1, -1, 2, -2, 0]));
    let offsets = [0, 1].map(|axis| rng.i64(0..2) + (sizes[axis] - 1).max(0) * (-steps[axis]).max(0));
    let numbers = [offsets, sizes, steps].concat().into_iter().enumerate();
    let constants: String = numbers.map(|(at, it)| format!("{name}{at} = arith.constant {it} : index\n")).collect();
    format!(
        "{constants}{name} = memref.subview {memory}[{name}0, {name}1] [{name}2, {name}3] [{name}4, {name}5]
        : memref<{side}x{side}xi32> to {VIEW}"
    )
}

/// `op` on three views of these sizes, of which the last is written and may overlap the others.
fn program_on_views(rng: &mut Rng, side: i64, sizes: [[i64; 2]; 3], op: &str) -> String {
    let memories = [pick(rng, &["%X", "%X", "%Y"]), pick(rng, &["%X", "%X", "%X", "%Y"]), "%Y"];
    let views = [0, 1, 2].map(|at| view(rng, ["%A", "%B", "%C"][at], memories[at], side, sizes[at])).join("\n");
    let whole = format!("memref<{side}x{side}xi32>");
    format!("func.func @main(%X: {whole}, %Y: {whole}) -> {whole} {{\n{views}\n{op}\nreturn %Y : {whole} }}")
}

#[test]
fn on_views_that_overlap_run_backwards_or_are_empty() {
    assert_agreement(200, |rng| {
        let (sizes, map) = ([(); 2].map(|()| pick(rng, &[0, 1, 3, 5, 8])), "affine_map<(i, j) -> (i, j)>");
        let op = format!(
            "linalg.generic {{indexing_maps = [{map}, {map}, {map}], iterator_types = [\"parallel\", \"parallel\"]}}
            ins(%A, %B : {VIEW}, {VIEW}) outs(%C : {VIEW}) {{\n^bb0(%a: i32, %b: i32, %c: i32):\n{}
            linalg.yield %v : i32 }}",
            scalar_ops(rng, "i32")
        );
        program_on_views(rng, 16, [sizes; 3], &op)
    });
}

#[test]
fn on_matrix_products_of_such_views() {
    assert_agreement(12, |rng| {
        let op = format!("linalg.generic {{indexing_maps = [affine_map<(m, n, k) -> (m, k)>,
            affine_map<(m, n, k) -> (k, n)>, affine_map<(m, n, k) -> (m, n)>],
            iterator_types = [\"parallel\", \"parallel\", \"reduction\"]}} ins(%A, %B : {VIEW}, {VIEW}) outs(%C : {VIEW}) {{
            ^bb0(%a: i32, %b: i32, %c: i32):\n%p = arith.muli %a, %b : i32\n%v = arith.addi %c, %p : i32
            linalg.yield %v : i32 }}");
        program_on_views(rng, 66, [[33, 32], [32, 32], [33, 32]], &op)
    });
}

#[test]
fn on_contractions_large_enough_for_a_matrix_product() {
    assert_agreement(16, |rng| {
        let (ty, sum, body) = pick(
            rng,
            &[
                ("f32", "f32", "%p = arith.mulf %a, %b : f32\n%v = arith.addf %c, %p : f32"),
                ("f32", "f32", "%n = arith.negf %a : f32\n%p = arith.mulf %b, %n : f32\n%v = arith.addf %p, %c : f32"),
                ("i32", "i32", "%p = arith.muli %a, %b : i32\n%v = arith.addi %c, %p : i32"),
                (
                    "i8",
                    "i16",
                    "%x = arith.extsi %a : i8 to i16\n%y = arith.extui %b : i8 to i16\n%k = arith.constant 7 : i16
                %z = arith.subi %x, %k : i16\n%p = arith.muli %z, %y : i16\n%v = arith.addi %c, %p : i16",
                ),
            ],
        );
        let b = pick(rng, &[("b, k, n", [2, 9, 7]), ("n, b, k", [7, 2, 9])]);
        let c = pick(rng, &[("b, m, n", [2, 261, 7]), ("n, m, b", [7, 261, 2])]);
        let (ta, tb, tc) = (shaped("tensor", &[2, 270], ty), shaped("tensor", &b.1, ty), shaped("tensor", &c.1, sum));
        let [a, b, c] = ["b, m + k", b.0, c.0].map(|map| format!("affine_map<(b, m, n, k) -> ({map})>"));
        format!(
            "func.func @main(%A: {ta}, %B: {tb}, %C: {tc}) -> {tc} {{\n%r = linalg.generic {{indexing_maps = [{a}, {b}, {c}],
            iterator_types = [\"parallel\", \"parallel\", \"parallel\", \"reduction\"]}} ins(%A, %B : {ta}, {tb})
            outs(%C : {tc}) {{\n^bb0(%a: {ty}, %b: {ty}, %c: {sum}):\n{body}\nlinalg.yield %v : {sum} }} -> {tc}
            return %r : {tc} }}"
        )
    });
}

/// A function of one TOSA op. An operand with a value is a constant.
fn tosa_program(op: &str, attributes: &str, operands: &[(String, Option<String>)], result: &str) -> String {
    let (mut arguments, mut constants) = (Vec::new(), String::new());
    for (index, (ty, value)) in operands.iter().enumerate() {
        match value {
            Some(value) => {
                constants += &format!("%{index} = \"tosa.const\"() <{{values = dense<{value}> : {ty}}}> : () -> {ty}\n")
            }
            None => arguments.push(format!("%{index}: {ty}")),
        }
    }
    let (names, types): (Vec<_>, Vec<_>) =
        operands.iter().enumerate().map(|(index, it)| (format!("%{index}"), &*it.0)).unzip();
    let [arguments, names, types] = [arguments.join(", "), names.join(", "), types.join(", ")];
    format!(
        "func.func @main({arguments}) -> {result} {{\n{constants}%r = tosa.{op} {names} {{{attributes}}} : ({types}) -> {result}\nreturn %r : {result} }}"
    )
}

#[test]
fn on_tosa_ops() {
    assert_agreement(200, |rng| {
        let (ty, sum) = pick(rng, &[("f32", "f32"), ("i8", "i32")]);
        let tensor = |sizes: &[usize], element: &str| shaped("tensor", sizes, element);
        let given = |sizes: &[usize], element: &str| (tensor(sizes, element), None);
        let constant = |element: &str, value: String| (tensor(&[1], element), Some(value));
        let [zero_a, zero_b] =
            [(); 2].map(|()| constant(ty, if ty == "f32" { "0.0".into() } else { rng.i8(..).to_string() }));
        let ([kernel, stride, dilation, depth], pad) = ([3, 2, 2, 12].map(|most| rng.usize(1..=most)), rng.usize(..2));
        let (size, filters) = (rng.usize(3..10), rng.usize(1..12));
        let input = |dilation: usize| {
            [2, (size - 1) * stride + (kernel - 1) * dilation + 1 - pad, (size - 1) * stride + 1, depth]
        };
        let window = format!("pad = array<i64: {pad}, 0, 0, 0>, stride = array<i64: {stride}, {stride}>");
        let convolution = format!("{window}, dilation = array<i64: {dilation}, 1>, acc_type = {sum}");
        match rng.u8(..8) {
            0 | 1 => {
                let operands = [
                    given(&input(dilation), ty),
                    given(&[filters, kernel, 1, depth], ty),
                    given(&[filters], sum),
                    zero_a,
                    zero_b,
                ];
                tosa_program("conv2d", &convolution, &operands, &tensor(&[2, size, size, filters], sum))
            }
            2 => {
                let operands =
                    [given(&input(dilation), ty), given(&[kernel, 1, depth, 2], ty), given(&[1], sum), zero_a, zero_b];
                tosa_program("depthwise_conv2d", &convolution, &operands, &tensor(&[2, size, size, 2 * depth], sum))
            }
            3 => {
                let operands =
                    [given(&[2, 8 * size, 4 * depth], ty), given(&[2, 4 * depth, filters], ty), zero_a, zero_b];
                tosa_program("matmul", "", &operands, &tensor(&[2, 8 * size, filters], sum))
            }
            4 if pad < kernel => {
                let attributes = format!("{window}, kernel = array<i64: {kernel}, 1>");
                tosa_program("max_pool2d", &attributes, &[given(&input(1), ty)], &tensor(&[2, size, size, depth], ty))
            }
            5 => {
                let attributes = format!(
                    "scale32 = true, rounding_mode = {}, per_channel = false, input_unsigned = false, output_unsigned = false",
                    pick(rng, &["SINGLE_ROUND", "DOUBLE_ROUND"])
                );
                let (from, to) = pick(rng, &[("i8", "i32"), ("i32", "i8"), ("i8", "i8")]);
                let [zero_a, zero_b] =
                    [from, to].map(|ty| constant(ty, if ty == "i8" { rng.i8(..) } else { 0 }.to_string()));
                let scale = [constant("i32", rng.i32(0..).to_string()), constant("i8", rng.u8(8..40).to_string())];
                let operands = [&[given(&[size, 40], from)][..], &scale, &[zero_a, zero_b]].concat();
                tosa_program("rescale", &attributes, &operands, &tensor(&[size, 40], to))
            }
            6 => {
                let bounds = if ty == "f32" {
                    "min_val = 0.0 : f32, max_val = 3.0 : f32"
                } else {
                    "min_val = -9 : i8, max_val = 70 : i8"
                };
                tosa_program("clamp", bounds, &[given(&[size, 40], ty)], &tensor(&[size, 40], ty))
            }
            _ => {
                let op = pick(rng, &["add", "sub", "mul", "maximum", "minimum"]);
                let mut operands = vec![given(&[size, 1, 20], sum), given(&[1, depth, 20], sum)];
                operands.extend((op == "mul").then(|| constant("i8", "0".into())));
                tosa_program(op, "", &operands, &tensor(&[size, depth, 20], sum))
            }
        }
    });
}
