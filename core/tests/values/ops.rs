//! The programs of the sweep: each TOSA op with the attributes and sizes that its lowerings tell apart.
//!
//! Types are combined freely. The verifier and the evaluator then say which programs mean something.

use crate::elements::{ELEMENTS, Element, Kind};
use crate::program::{Accuracy, Operand, Program, Role, tensor};

/// Every program whose first operand has these elements.
pub fn programs(element: Element) -> Vec<Program> {
    [elementwise, conversions, reductions, pools, products, resizes, layout, control]
        .iter()
        .flat_map(|family| family(element))
        .collect()
}

const ROW: &str = "12";
const NAN_MODES: [&str; 2] = ["nan_mode = PROPAGATE", "nan_mode = IGNORE"];

fn data(sizes: &'static str, element: Element) -> Operand {
    Operand { sizes, element, role: Role::Data }
}

fn ordinary(sizes: &'static str, element: Element) -> Operand {
    Operand { sizes, element, role: Role::Ordinary }
}

fn plain(name: &str) -> Element {
    Element::named(name).next().unwrap_or(ELEMENTS[0])
}

fn parameter(sizes: &'static str, element: &str, choices: &str) -> Operand {
    Operand { sizes, element: plain(element), role: Role::Parameter(choices.split(' ').map(str::to_owned).collect()) }
}

fn zero_point(element: Element) -> Operand {
    let element = element.stored();
    let choices =
        if matches!(element.kind, Kind::Int { width: 8, .. }) { element.edges() } else { vec![element.zero()] };
    Operand { sizes: "1", element, role: Role::Parameter(choices) }
}

/// The element itself, and those of the names that are of its kind.
fn and_alike(element: Element, names: &'static str) -> impl Iterator<Item = Element> {
    let is_alike = move |other: &Element| *other != element && other.format().is_some() == element.format().is_some();
    [element].into_iter().chain(Element::named(names).filter(is_alike))
}

fn op(name: &str, attributes: &str, operands: Vec<Operand>, result: (&'static str, Element)) -> Program {
    with_shapes(name, attributes, operands, &[], result)
}

/// The shapes follow the first operand.
fn with_shapes(
    name: &str,
    attributes: &str,
    operands: Vec<Operand>,
    shapes: &[&[i64]],
    (sizes, element): (&'static str, Element),
) -> Program {
    let mut uses: Vec<_> = operands.iter().enumerate().map(|(index, it)| (format!("%{index}"), it.ty())).collect();
    let mut body = String::new();
    for (index, shape) in shapes.iter().enumerate() {
        let (rank, ty) = (shape.len(), format!("!tosa.shape<{}>", shape.len()));
        body += &format!(
            "  %s{index} = tosa.const_shape {{values = dense<{shape:?}> : tensor<{rank}xindex>}} : () -> {ty}\n"
        );
        uses.insert(index + 1, (format!("%s{index}"), ty));
    }
    let (names, types): (Vec<_>, Vec<_>) = uses.into_iter().unzip();
    let (names, types, result) = (names.join(", "), types.join(", "), tensor(sizes, element));
    body += &format!("  %r = tosa.{name} {names} {{{attributes}}} : ({types}) -> {result}");
    Program { globals: String::new(), body, operands, sizes, element, accuracy: Accuracy::Exact }
}

/// The op of `first`, and then that of `second` on its result, which rules may merge or cancel.
fn chained(first: &Program, second: &Program) -> Program {
    let body = format!("{}\n{}", first.body.replace("%r ", "%first "), second.body.replace("%0", "%first"));
    Program { body, ..first.clone() }
}

fn elementwise(element: Element) -> Vec<Program> {
    let (row, same, boolean) = (data(ROW, element), (ROW, element), plain("i1"));
    let unary = |name, attributes: &str| op(name, attributes, vec![row.clone()], same);
    let binary = |name, attributes, result| op(name, attributes, vec![row.clone(); 2], (ROW, result));
    let mut all = vec![unary("sigmoid", "").within(Accuracy::Sigmoid)];
    let names = "identity abs bitwise_not logical_not ceil floor clz exp log reciprocal rsqrt sin cos tanh erf";
    all.extend(names.split(' ').map(|name| unary(name, "")));
    let names = "add sub intdiv pow bitwise_and bitwise_or bitwise_xor logical_and logical_or logical_xor \
                 logical_left_shift logical_right_shift";
    all.extend(names.split(' ').map(|name| binary(name, "", element)));
    all.extend(["equal", "greater", "greater_equal"].map(|name| binary(name, "", boolean)));
    all.extend(["round = false", "round = true"].map(|round| binary("arithmetic_right_shift", round, element)));
    all.push(op("select", "", vec![data(ROW, boolean), row.clone(), row.clone()], same));
    all.push(op("sub", "", vec![data("1x3", element), data("4x1", element)], ("4x3", element)));

    let negate = op("negate", "", vec![row.clone(), zero_point(element), zero_point(element)], same);
    all.extend([chained(&negate, &negate), negate, chained(&unary("abs", ""), &unary("abs", ""))]);
    for mode in NAN_MODES {
        all.extend(["maximum", "minimum"].map(|name| binary(name, mode, element)));
        let clamp = |[low, high]: &[String; 2]| {
            let stored = element.stored();
            unary("clamp", &format!("min_val = {low} : {stored}, max_val = {high} : {stored}, {mode}"))
        };
        let clamps = bounds(element).each_ref().map(clamp);
        all.extend([chained(&clamps[0], &clamps[1]), chained(&clamps[1], &clamps[2])].into_iter().chain(clamps));
    }
    for result in and_alike(element, "i16 i32 ui32 i64").filter(|it| it.format().is_none() || *it == element) {
        let shift = parameter("1", "i8", "0 0 1 15 31 32 33 62 63");
        all.push(op("mul", "", vec![row.clone(), row.clone(), shift], (ROW, result)));
    }
    for (entries, results) in [("256", "i8 i32"), ("513", "i32")] {
        for (table, result) in
            and_alike(element, "i8 i16").flat_map(|it| and_alike(it, results).map(move |to| (it, to)))
        {
            all.push(op("table", "", vec![row.clone(), ordinary(entries, table)], (ROW, result)));
        }
    }
    all
}

/// Ranges for a clamp: from 0 up, from 1 nearly all the way up, and all of the type.
fn bounds(element: Element) -> [[String; 2]; 3] {
    let size = |literal: &String| element.format().map_or_else(|| literal.parse().ok(), |format| format.read(literal));
    let mut edges: Vec<_> = element.edges().into_iter().filter_map(|it| Some((size(&it)?, it))).collect();
    edges.retain(|(size, _)| !size.is_nan());
    edges.sort_by(|a, b| a.0.total_cmp(&b.0));
    let from_top = |steps: usize| edges[edges.len() - 1 - steps].1.clone();
    [[element.zero(), from_top(0)], [element.one(), from_top(1)], [edges[0].1.clone(), from_top(0)]]
}

fn conversions(element: Element) -> Vec<Program> {
    let mut all: Vec<_> = ELEMENTS.iter().map(|&to| op("cast", "", vec![data(ROW, element)], (ROW, to))).collect();
    let shifts = "30 2 15 31 32 33 40 62";
    let multipliers = "1073741824 0 1 1518500250 2147483647";
    for to in Element::named("i1 i8 ui8 i16 i32 ui32").filter(|_| element.format().is_none()) {
        for (input_unsigned, output_unsigned) in [(false, false), (true, false), (false, true)] {
            for (scale32, mode, channels) in [(true, "SINGLE", "1"), (true, "DOUBLE", "3"), (false, "SINGLE", "3")] {
                let attributes = format!(
                    "scale32 = {scale32}, rounding_mode = {mode}_ROUND, per_channel = {}, \
                     input_unsigned = {input_unsigned}, output_unsigned = {output_unsigned}",
                    channels != "1"
                );
                let multiplier = match scale32 {
                    true => parameter(channels, "i32", multipliers),
                    false => parameter(channels, "i16", "16384 0 1 32767"),
                };
                let [from_zero, to_zero] = [element, to].map(rescale_zero_point);
                let operands =
                    vec![data("3x3", element), multiplier, parameter(channels, "i8", shifts), from_zero, to_zero];
                all.push(op("rescale", &attributes, operands, ("3x3", to)));
            }
        }
    }
    for mode in ["rounding_mode = SINGLE_ROUND", "rounding_mode = DOUBLE_ROUND"] {
        let factors = [parameter(ROW, "i32", multipliers), parameter(ROW, "i8", &format!("{shifts} 0 1 63"))];
        all.push(op("apply_scale", mode, [&[data(ROW, element)][..], &factors].concat(), (ROW, plain("i32"))));
    }
    all
}

/// Signless, since an attribute says how it is read.
fn rescale_zero_point(element: Element) -> Operand {
    match element.stored().name.trim_start_matches('u') {
        "i16" => parameter("1", "i16", "0 -32768"),
        name => zero_point(plain(name)),
    }
}

fn reductions(element: Element) -> Vec<Program> {
    let mut all = Vec::new();
    for sizes in ["4x3", "4x1"] {
        let reduce =
            |name, more: &str| op(name, &format!("axis = 1 : i32{more}"), vec![data(sizes, element)], ("4x1", element));
        all.extend(["reduce_all", "reduce_any", "reduce_product"].map(|name| reduce(name, "")));
        all.push(reduce("reduce_sum", "").within(Accuracy::Sum { terms: 3, factors: 1 }));
        for mode in NAN_MODES {
            all.extend(["reduce_max", "reduce_min"].map(|name| reduce(name, &format!(", {mode}"))));
            all.push(op("argmax", &format!("axis = 1 : i32, {mode}"), vec![data(sizes, element)], ("4", plain("i32"))));
        }
    }
    all
}

fn accumulators(element: Element) -> impl Iterator<Item = Element> {
    Element::named(if element.format().is_some() { "f16 f32" } else { "i32 i48" })
}

fn pools(element: Element) -> Vec<Program> {
    let mut all = Vec::new();
    let windows = [("1x2x3x2", "2, 2", "1, 0, 0, 1", "1x2x3x2"), ("1x1x1x6", "1, 1", "0, 0, 0, 0", "1x1x1x6")];
    for (sizes, kernel, pad, pooled) in windows {
        let window = format!("kernel = array<i64: {kernel}>, stride = array<i64: 1, 1>, pad = array<i64: {pad}>");
        let input = data(sizes, element);
        all.extend(
            NAN_MODES
                .map(|mode| op("max_pool2d", &format!("{window}, {mode}"), vec![input.clone()], (pooled, element))),
        );
        for accumulator in accumulators(element) {
            for result in and_alike(element, "i8 ui16") {
                let operands = vec![input.clone(), zero_point(element), zero_point(result)];
                let average =
                    op("avg_pool2d", &format!("{window}, acc_type = {accumulator}"), operands, (pooled, result));
                all.push(average.within(Accuracy::Sum { terms: 4, factors: 1 }));
            }
        }
    }
    all
}

fn products(element: Element) -> Vec<Program> {
    let steps = "stride = array<i64: 1, 1>, dilation = array<i64: 1, 1>";
    let padded = format!("pad = array<i64: 1, 0, 0, 0>, {steps}");
    let volume = "pad = array<i64: 0, 0, 1, 0, 0, 0>, stride = array<i64: 1, 1, 1>, dilation = array<i64: 1, 1, 1>";
    let spread = |stride| format!("out_pad = array<i64: 0, 0, 0, 0>, stride = array<i64: {stride}, 1>");
    let convolutions = [
        ("conv2d", padded.clone(), ["1x2x1x2", "2x2x1x2", "1x2x1x2"]),
        ("conv3d", volume.to_owned(), ["1x1x2x1x2", "2x1x2x1x2", "1x1x2x1x2"]),
        ("depthwise_conv2d", padded.clone(), ["1x2x1x2", "2x1x2x1", "1x2x1x2"]),
        ("depthwise_conv2d", padded, ["1x2x1x2", "1x1x2x1", "1x3x1x2"]),
        ("transpose_conv2d", spread(1), ["1x2x1x2", "2x2x1x2", "1x3x1x2"]),
        ("transpose_conv2d", spread(2), ["1x2x1x1", "2x3x1x1", "1x5x1x2"]),
    ];
    let mut all = Vec::new();
    for weight in and_alike(element, "i8") {
        let zero_points = [zero_point(element), zero_point(weight)];
        for result in and_alike(element, "i32 i48 f16 f32") {
            let operands = [&[data("1x2x2", element), data("1x2x2", weight)], &zero_points[..]].concat();
            all.push(op("matmul", "", operands, ("1x2x2", result)).within(Accuracy::Sum { terms: 2, factors: 2 }));
        }
        for accumulator in accumulators(element) {
            let results =
                [(accumulator, accumulator), (element, if element.format().is_some() { element } else { accumulator })];
            for (bias, result) in results.into_iter().take(if accumulator == element { 1 } else { 2 }) {
                for (name, window, [image, filters, output]) in &convolutions {
                    let operands =
                        [&[data(image, element), data(filters, weight), data("2", bias)], &zero_points[..]].concat();
                    let convolution =
                        op(name, &format!("{window}, acc_type = {accumulator}"), operands, (output, result));
                    all.push(convolution.within(Accuracy::Sum { terms: 4, factors: 2 }));
                }
            }
        }
    }
    // Whether an infinity meets an exact 0 depends on how a cosine is rounded, so transforms get ordinary values.
    for (name, inputs, attributes, sizes) in
        [("fft2d", 2, "inverse = false", "1x2x4"), ("fft2d", 2, "inverse = true", "1x2x4"), ("rfft2d", 1, "", "1x2x3")]
    {
        for results in ["%r, %imaginary", "%real, %r"] {
            let mut transform = op(name, attributes, vec![ordinary("1x2x4", element); inputs], (sizes, element));
            let ty = tensor(sizes, element);
            transform.body =
                transform.body.replace("%r", results).replace(&format!("-> {ty}"), &format!("-> ({ty}, {ty})"));
            all.push(transform.within(Accuracy::Sum { terms: 8 * inputs as u32, factors: 1 }));
        }
    }
    all
}

fn resizes(element: Element) -> Vec<Program> {
    let samplings: [(_, [&[i64]; 3], _); 8] = [
        ("1x2x2x2", [&[1, 1, 1, 1], &[0, 0], &[0, 0]], "1x2x2x2"),
        ("1x2x2x2", [&[2, 2, 3, 3], &[0, 0], &[0, 0]], "1x2x2x2"),
        ("1x2x2x1", [&[4, 2, 2, 1], &[-1, 0], &[1, 0]], "1x4x3x1"),
        ("1x2x2x1", [&[2048, 1023, 1, 1], &[0, 0], &[-2, 0]], "1x3x2x1"),
        ("1x1x2x2", [&[2, 1, 2, 1], &[0, 0], &[1, 0]], "1x2x3x2"),
        ("1x1x1x4", [&[4, 2, 2, 1], &[-1, 0], &[1, 1]], "1x2x2x4"),
        ("1x1x1x4", [&[2, 1, 3, 1], &[0, 0], &[0, 0]], "1x1x1x4"),
        ("1x1x1x4", [&[1, 1, 1, 1], &[0, 0], &[0, 0]], "1x1x1x4"),
    ];
    let mut all = Vec::new();
    for (sizes, shapes, resized) in samplings {
        let resize = |mode, result| with_shapes("resize", mode, vec![data(sizes, element)], &shapes, (resized, result));
        all.push(resize("mode = NEAREST_NEIGHBOR", element));
        let blends = and_alike(element, "i32 i48").map(|result| resize("mode = BILINEAR", result));
        all.extend(blends.map(|blend| blend.within(Accuracy::Sum { terms: 2, factors: 1 })));
    }
    all
}

fn layout(element: Element) -> Vec<Program> {
    let (matrix, rows) = (data("2x3", element), data("1x3x2", element));
    let moved = |name, attributes, shapes: &[&[i64]], sizes| {
        with_shapes(name, attributes, vec![matrix.clone()], shapes, (sizes, element))
    };
    let indices = |sizes| parameter(sizes, "i32", "0 1 2");
    vec![
        moved("reshape", "", &[&[3, 2]], "3x2"),
        moved("reverse", "axis = 1 : i32", &[], "2x3"),
        moved("slice", "", &[&[0, 1], &[2, 2]], "2x2"),
        moved("slice", "", &[&[1, 1], &[1, 1]], "1x1"),
        moved("tile", "", &[&[2, 1]], "4x3"),
        moved("transpose", "perms = array<i32: 1, 0>", &[], "3x2"),
        with_shapes("pad", "", vec![matrix.clone(), data("1", element)], &[&[1, 0, 0, 1]], ("3x4", element)),
        op("concat", "axis = 0 : i32", vec![matrix.clone(); 2], ("4x3", element)),
        op("gather", "", vec![rows.clone(), indices("1x2")], ("1x2x2", element)),
        op("scatter", "", vec![rows, indices("1x1"), data("1x1x2", element)], ("1x3x2", element)),
    ]
}

fn control(element: Element) -> Vec<Program> {
    let (ty, flag) = (tensor("3", element), "tensor<1xi1>");
    let operands = vec![data("3", element), data("3", element), data("1", plain("i1"))];
    let program = |globals, body| Program {
        globals,
        body,
        operands: operands.clone(),
        sizes: "3",
        element,
        accuracy: Accuracy::Exact,
    };
    let branch = |chosen| format!("{{\n  ^bb0(%a: {ty}, %b: {ty}):\n    tosa.yield {chosen} : {ty}\n  }}");
    let choice = format!(
        "  %r = tosa.cond_if %2 (%a = %0, %b = %1) : {flag} ({ty}, {ty}) -> {ty} {} else {}",
        branch("%a"),
        branch("%b")
    );
    let swap_once = format!(
        "  %r, %other, %done = tosa.while_loop (%a = %0, %b = %1, %go = %2) : ({ty}, {ty}, {flag}) -> ({ty}, {ty}, {flag}) {{
    tosa.yield %go : {flag}
  }} do {{
  ^bb0(%a: {ty}, %b: {ty}, %go: {flag}):
    %stop = tosa.logical_not %go : ({flag}) -> {flag}
    tosa.yield %b, %a, %stop : {ty}, {ty}, {flag}
  }}"
    );
    let stored = format!("  tosa.variable_write @held, %0 : {ty}\n  %r = tosa.variable_read @held : {ty}");
    vec![
        program(String::new(), choice),
        program(String::new(), swap_once),
        program(format!("tosa.variable @held : {ty}\n"), stored),
    ]
}
