//! Seeded TOSA programs that are valid by construction, rich in the constants and repeats that folders look for.

use fastrand::Rng;

const FLOATS: [&str; 9] = ["0.0", "1.0", "-1.0", "0.25", "2.0", "-3.5", "100.0", "0x7F800000", "0xFF800000"];
const INTEGERS: [&str; 7] = ["0", "1", "-1", "2", "7", "127", "-128"];
const UNARY_FLOAT: [&str; 9] = ["abs", "ceil", "floor", "exp", "log", "tanh", "sigmoid", "reciprocal", "rsqrt"];

#[derive(Clone)]
struct Value {
    name: String,
    shape: Vec<i64>,
    element: &'static str,
}

impl Value {
    fn ty(&self) -> String {
        match self.element {
            "index" => format!("!tosa.shape<{}>", self.shape[0]),
            element => tensor(&self.shape, element),
        }
    }
}

fn tensor(shape: &[i64], element: &str) -> String {
    format!("tensor<{}{element}>", shape.iter().map(|size| format!("{size}x")).collect::<String>())
}

fn joined<T: ToString>(items: impl IntoIterator<Item = T>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

struct Program {
    rng: Rng,
    arguments: Vec<Value>,
    lines: Vec<String>,
    results: Vec<Value>,
}

pub fn generate(seed: u64) -> String {
    let mut program =
        Program { rng: Rng::with_seed(seed), arguments: Vec::new(), lines: Vec::new(), results: Vec::new() };
    let shape: Vec<_> = (0..program.rng.usize(1..=4)).map(|_| program.rng.i64(1..=4)).collect();
    let element = program.pick(&["f32", "f32", "f32", "i8", "i8", "i32", "i1"]);
    let mut last = program.source(&shape, element);
    for _ in 0..program.rng.usize(2..10) {
        last = program.grow(&last);
        program.results.push(last.clone());
    }
    let returned = [program.results[program.rng.usize(..program.results.len())].clone(), last];
    let arguments = joined(program.arguments.iter().map(|argument| format!("{}: {}", argument.name, argument.ty())));
    let (names, types) = (joined(returned.iter().map(|value| &value.name)), joined(returned.iter().map(Value::ty)));
    format!("func.func @main({arguments}) -> ({types}) {{\n{}  return {names} : {types}\n}}\n", program.lines.concat())
}

impl Program {
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())]
    }

    fn emit(&mut self, shape: &[i64], element: &'static str, text: impl FnOnce(&str) -> String) -> Value {
        let value = Value { name: format!("%{}", self.lines.len()), shape: shape.to_vec(), element };
        self.lines.push(format!("  {} = {} -> {}\n", value.name, text(&tensor(shape, element)), value.ty()));
        value
    }

    fn op(&mut self, name: &str, operands: &[&Value], attributes: &str, shape: &[i64], element: &'static str) -> Value {
        let (names, types) =
            (joined(operands.iter().map(|value| &value.name)), joined(operands.iter().map(|value| value.ty())));
        self.emit(shape, element, |_| format!("tosa.{name} {names} {{{attributes}}} : ({types})"))
    }

    fn constant(&mut self, elements: &str, shape: &[i64], element: &'static str) -> Value {
        self.emit(shape, element, |ty| format!("\"tosa.const\"() <{{values = dense<{elements}> : {ty}}}> : ()"))
    }

    fn zero(&mut self, element: &'static str) -> Value {
        self.constant(if element == "f32" { "0.0" } else { "0" }, &[1], element)
    }

    fn shape(&mut self, sizes: &[i64]) -> Value {
        self.emit(&[sizes.len() as i64], "index", |ty| {
            format!("tosa.const_shape {{values = dense<{sizes:?}> : {ty}}} : ()")
        })
    }

    fn literal(&mut self, shape: &[i64], element: &str) -> String {
        match (shape.split_first(), element) {
            (Some((&size, inner)), _) => format!("[{}]", joined((0..size).map(|_| self.literal(inner, element)))),
            (None, "f32") => self.pick(&FLOATS).to_owned(),
            (None, "i1") => self.rng.bool().to_string(),
            (None, _) => self.pick(&INTEGERS).to_owned(),
        }
    }

    /// An earlier result, a splat, a list of constants or a new argument.
    fn source(&mut self, shape: &[i64], element: &'static str) -> Value {
        let earlier = self.results.iter().find(|value| value.shape == shape && value.element == element).cloned();
        match (self.rng.u8(..6), earlier) {
            (0, Some(earlier)) => earlier,
            (kind @ 1..=3, _) => {
                let elements = self.literal(if kind == 1 { shape } else { &[] }, element);
                self.constant(&elements, shape, element)
            }
            _ => {
                self.arguments.push(Value {
                    name: format!("%arg{}", self.arguments.len()),
                    shape: shape.to_vec(),
                    element,
                });
                self.arguments[self.arguments.len() - 1].clone()
            }
        }
    }

    fn grow(&mut self, x: &Value) -> Value {
        match self.rng.u8(..10) {
            0..=1 => self.unary(x),
            2..=4 => self.binary(x),
            5 => self.reduction(x),
            6..=7 => self.layout(x),
            _ if x.element == "f32" || x.element == "i8" => self.image(x),
            _ => self.conversion(x),
        }
    }

    fn nan_mode(&mut self) -> &'static str {
        self.pick(&["nan_mode = PROPAGATE", "nan_mode = PROPAGATE", "nan_mode = IGNORE"])
    }

    fn unary(&mut self, x: &Value) -> Value {
        let name = match (self.rng.u8(..4), x.element) {
            (0, _) => return self.conversion(x),
            (_, "i1") => "logical_not",
            (1, element) => {
                let zero = self.zero(element);
                return self.op("negate", &[x, &zero, &zero], "", &x.shape, element);
            }
            (2, element @ ("f32" | "i8")) => {
                let bounds = if element == "f32" {
                    [["0.0", "6.0"], ["-1.0", "0x7F800000"], ["2.0", "3.0"]]
                } else {
                    [["0", "6"], ["-128", "127"], ["-9", "1"]]
                };
                let ([low, high], mode) = (self.pick(&bounds), self.nan_mode());
                return self.op(
                    "clamp",
                    &[x],
                    &format!("min_val = {low} : {element}, max_val = {high} : {element}, {mode}"),
                    &x.shape,
                    element,
                );
            }
            (_, "f32") => self.pick(&UNARY_FLOAT),
            (_, "i32") => self.pick(&["abs", "clz", "bitwise_not"]),
            _ => "bitwise_not",
        };
        self.op(name, &[x], "", &x.shape, x.element)
    }

    fn conversion(&mut self, x: &Value) -> Value {
        if !matches!(x.element, "i8" | "i32") || self.rng.bool() {
            let element = self.pick(&["f32", "i8", "i32", "i1"]);
            return self.op("cast", &[x], "", &x.shape, element);
        }
        let (shift, mode) = (self.rng.u8(31..40), self.pick(&["SINGLE_ROUND", "DOUBLE_ROUND"]));
        let factors = [self.constant("1518500250", &[1], "i32"), self.constant(&shift.to_string(), &[1], "i8")];
        let zero_points = [self.zero(x.element), self.constant("-7", &[1], "i8")];
        let attributes = format!(
            "rounding_mode = {mode}, scale32 = true, per_channel = false, input_unsigned = false, output_unsigned = false"
        );
        self.op(
            "rescale",
            &[x, &factors[0], &factors[1], &zero_points[0], &zero_points[1]],
            &attributes,
            &x.shape,
            "i8",
        )
    }

    fn binary(&mut self, x: &Value) -> Value {
        let shape: Vec<_> = x.shape.iter().map(|&size| if self.rng.u8(..4) == 0 { 1 } else { size }).collect();
        let other = self.source(&shape, x.element);
        let [a, b] = if self.rng.bool() { [x, &other] } else { [&other, x] };
        let name = match x.element {
            "i1" => self.pick(&["logical_and", "logical_or", "logical_xor", "select"]),
            "i8" => self.pick(&["bitwise_and", "bitwise_or", "bitwise_xor", "mul", "select"]),
            _ => self.pick(&["add", "sub", "mul", "maximum", "minimum", "greater", "greater_equal", "equal", "select"]),
        };
        match name {
            "select" => {
                let condition = self.source(&x.shape, "i1");
                self.op(name, &[&condition, a, b], "", &x.shape, x.element)
            }
            "mul" => {
                let shift = self.zero("i8");
                self.op(name, &[a, b, &shift], "", &x.shape, if x.element == "i8" { "i32" } else { x.element })
            }
            "greater" | "greater_equal" | "equal" => self.op(name, &[a, b], "", &x.shape, "i1"),
            _ => {
                let mode = if name.ends_with("imum") { self.nan_mode() } else { "" };
                self.op(name, &[a, b], mode, &x.shape, x.element)
            }
        }
    }

    fn reduction(&mut self, x: &Value) -> Value {
        let (axis, mut shape) = (self.rng.usize(..x.shape.len()), x.shape.clone());
        shape[axis] = 1;
        let name = match x.element {
            "i1" => self.pick(&["reduce_all", "reduce_any"]),
            "f32" => self.pick(&["reduce_max", "reduce_min", "argmax", "reduce_sum", "reduce_product"]),
            _ => self.pick(&["reduce_max", "reduce_min", "argmax"]),
        };
        let mode = if name.ends_with("max") || name.ends_with("min") {
            format!(", {}", self.nan_mode())
        } else {
            String::new()
        };
        let attributes = format!("axis = {axis} : i32{mode}");
        if name != "argmax" {
            return self.op(name, &[x], &attributes, &shape, x.element);
        }
        let positions = self.op(name, &[x], &attributes, &[&shape[..axis], &shape[axis + 1..]].concat(), "i32");
        self.reshape(&positions, &shape)
    }

    fn reshape(&mut self, x: &Value, sizes: &[i64]) -> Value {
        let shape = self.shape(sizes);
        self.op("reshape", &[x, &shape], "", sizes, x.element)
    }

    fn layout(&mut self, x: &Value) -> Value {
        let (rank, axis, mut shape) = (x.shape.len(), self.rng.usize(..x.shape.len()), x.shape.clone());
        let on_axis = |value: i64, elsewhere: i64| {
            (0..rank).map(|other| if other == axis { value } else { elsewhere }).collect::<Vec<_>>()
        };
        let (name, operands, attributes) = match self.rng.u8(..7) {
            0 => {
                self.rng.shuffle(&mut shape);
                return self.reshape(x, &shape);
            }
            1 => {
                let mut perms: Vec<_> = (0..rank).collect();
                self.rng.shuffle(&mut perms);
                shape = perms.iter().map(|&axis| x.shape[axis]).collect();
                ("transpose", vec![], format!("perms = array<i32: {}>", joined(perms)))
            }
            2 => ("reverse", vec![], format!("axis = {axis} : i32")),
            3 => {
                let start = self.rng.i64(0..shape[axis]);
                shape[axis] = self.rng.i64(1..=shape[axis] - start);
                ("slice", vec![self.shape(&on_axis(start, 0)), self.shape(&shape)], String::new())
            }
            4 => {
                shape[axis] *= 2;
                ("concat", vec![self.source(&x.shape, x.element)], format!("axis = {axis} : i32"))
            }
            5 => {
                shape[axis] *= 2;
                ("tile", vec![self.shape(&on_axis(2, 1))], String::new())
            }
            _ => {
                let amounts: Vec<_> = on_axis(1, 0).into_iter().flat_map(|amount| [amount, 2 * amount]).collect();
                shape[axis] += 3;
                ("pad", vec![self.shape(&amounts), self.source(&[1], x.element)], String::new())
            }
        };
        self.op(name, &[x].into_iter().chain(&operands).collect::<Vec<_>>(), &attributes, &shape, x.element)
    }

    /// Floats of modest size. TOSA lets a convolution add in any order and multiply its padding, so with infinities or
    /// overflow it has more than one right result.
    fn tamed(&mut self, x: Value) -> Value {
        let bounds = "min_val = -8.0 : f32, max_val = 8.0 : f32, nan_mode = IGNORE";
        if x.element == "f32" { self.op("clamp", &[&x], bounds, &x.shape, x.element) } else { x }
    }

    /// An op on the value as a batch of images.
    fn image(&mut self, x: &Value) -> Value {
        let x = if x.shape.len() == 4 {
            x.clone()
        } else {
            self.reshape(x, &[&[1; 4][x.shape.len()..], &x.shape[..]].concat())
        };
        let [batch, height, width, channels] = [0, 1, 2, 3].map(|axis| x.shape[axis]);
        let (element, wide) = (x.element, if x.element == "f32" { "f32" } else { "i32" });
        let zero =
            if element == "i8" && self.rng.bool() { self.constant("5", &[1], element) } else { self.zero(element) };
        let window = "pad = array<i64: 1, 0, 0, 1>, stride = array<i64: 1, 1>";
        match self.pick(&["max_pool2d", "avg_pool2d", "resize", "conv2d", "depthwise_conv2d", "transpose_conv2d"]) {
            "max_pool2d" => {
                let attributes = format!("kernel = array<i64: 2, 2>, {window}, {}", self.nan_mode());
                self.op("max_pool2d", &[&x], &attributes, &x.shape, element)
            }
            "avg_pool2d" => self.op(
                "avg_pool2d",
                &[&x, &zero, &zero],
                &format!("kernel = array<i64: 2, 2>, {window}, acc_type = {wide}"),
                &x.shape,
                element,
            ),
            "resize" => {
                let (mode, element) = self.pick(&[("NEAREST_NEIGHBOR", element), ("BILINEAR", wide)]);
                let [scale, offset, border] = [&[4, 2, 4, 2][..], &[-1, -1], &[1, 1]].map(|sizes| self.shape(sizes));
                self.op(
                    "resize",
                    &[&x, &scale, &offset, &border],
                    &format!("mode = {mode}"),
                    &[batch, 2 * height, 2 * width, channels],
                    element,
                )
            }
            name => {
                let sliding = format!("{window}, dilation = array<i64: 1, 1>");
                let (weights, result, attributes) = match name {
                    "conv2d" => ([2, 2, 2, channels], [batch, height, width, 2], sliding),
                    "depthwise_conv2d" => ([2, 2, channels, 1], [batch, height, width, channels], sliding),
                    _ => (
                        [2, 2, 2, channels],
                        [batch, 2 * height, width + 1, 2],
                        "out_pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 2, 1>".into(),
                    ),
                };
                let (weights, bias) = (self.source(&weights, element), self.source(&result[3..], wide));
                let [x, weights, bias] = [x, weights, bias].map(|value| self.tamed(value));
                self.op(
                    name,
                    &[&x, &weights, &bias, &zero, &zero],
                    &format!("{attributes}, acc_type = {wide}"),
                    &result,
                    wide,
                )
            }
        }
    }
}
