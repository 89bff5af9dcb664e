//! Each TOSA op of the file tests alone in a function, with its types, attributes and constants made odd.

use crate::seeds::valid_parts;
use regex::Regex;
use std::collections::{BTreeSet, HashMap};
use std::sync::LazyLock;

macro_rules! pattern {
    ($name:ident, $text:expr) => {
        pub static $name: LazyLock<Regex> = LazyLock::new(|| Regex::new($text).unwrap());
    };
}

pattern!(TENSOR, r"tensor<((?:(?:[0-9]+|[?*])x)*)(\w+|![\w.]+<(?:[^<>]|<[^<>]*>)*>)>");
pattern!(TYPE, &format!(r"{}|!tosa\.shape<\d+>|vector<\w+>|\w+", TENSOR.as_str()));
pattern!(OP, r#"(?m)^ *(?:(%\w+)(?::\d+)? = )?"(tosa\.\w+)"\(([^)]*)\)(.*) : \((.*)\) -> (.*)$"#);
pattern!(VALUES, r"dense<([^<>]*)>");
pattern!(NUMBER, r"-?\b\d+(?:\.\d+(?:e[-+]\d+)?)?\b");
pattern!(WORD, r"\b(?:true|false|[fi]\d+)\b");
pattern!(ARRAY, r"array<i\d+(: [^>]*)>");

pub const ODD_NUMBERS: [&str; 10] =
    ["0", "1", "-1", "7", "64", "-128", "2147483647", "-2147483648", "9223372036854775807", "-9223372036854775808"];

/// Says of each case in turn whether to take it.
type Sampler<'a> = dyn FnMut() -> bool + 'a;

pub enum TypeChange {
    Shape(fn(&[&str]) -> Vec<String>),
    Element(&'static str),
}

fn all(sizes: &[&str], size: &str) -> Vec<String> {
    vec![size.to_owned(); sizes.len()]
}

fn one(sizes: &[&str], axis: usize, size: &str) -> Vec<String> {
    sizes.iter().enumerate().map(|(index, &old)| if index == axis { size } else { old }.to_owned()).collect()
}

pub static TYPE_CHANGES: [TypeChange; 26] = {
    use TypeChange::{Element, Shape};
    [
        Shape(|_| vec!["*".to_owned()]),
        Shape(|_| Vec::new()),
        Shape(|sizes| all(sizes, "?")),
        Shape(|sizes| one(sizes, 0, "?")),
        Shape(|sizes| one(sizes, 1, "?")),
        Shape(|sizes| one(sizes, sizes.len().saturating_sub(1), "?")),
        Shape(|sizes| all(sizes, "0")),
        Shape(|sizes| all(sizes, "1")),
        Shape(|sizes| all(sizes, "4294967296")),
        Shape(|sizes| one(sizes, 0, "9223372036854775807")),
        Shape(|sizes| one(sizes, 1, "9223372036854775807")),
        Shape(|sizes| one(sizes, sizes.len().saturating_sub(1), "5")),
        Shape(|sizes| sizes.iter().chain(&["1"]).map(|&size| size.to_owned()).collect()),
        Element("!quant.uniform<i8:f32, 0.5:-3>"),
        Element("!quant.uniform<u16:f32, 0.5>"),
        Element("ui8"),
        Element("ui32"),
        Element("si16"),
        Element("i1"),
        Element("i8"),
        Element("i48"),
        Element("i64"),
        Element("i128"),
        Element("index"),
        Element("f32"),
        Element("f8E4M3FN"),
    ]
};

/// The sizes and the element type of a tensor type.
fn split(ty: &str) -> Option<(Vec<&str>, &str)> {
    let inside = ty.strip_prefix("tensor<")?.strip_suffix('>')?;
    let (sizes, element) = inside.split_at(inside.find(|c: char| !c.is_ascii_digit() && !"?*x".contains(c))?);
    Some((sizes.split_terminator('x').collect(), element))
}

impl TypeChange {
    pub fn applied_to(&self, ty: &str) -> String {
        let Some((sizes, element)) = split(ty) else { return ty.to_owned() };
        let (sizes, element) = match self {
            Self::Shape(change) => (change(&sizes), element),
            Self::Element(element) => (sizes.into_iter().map(String::from).collect(), *element),
        };
        format!("tensor<{}{element}>", sizes.iter().flat_map(|size| [size, "x"]).collect::<String>())
    }
}

#[derive(Clone)]
struct Slot {
    ty: String,
    /// What stands in `dense<...>`, if the operand is a constant.
    values: Option<String>,
}

impl Slot {
    /// A splat of this type, or else an argument.
    fn constant(ty: String) -> Self {
        let is_static = |(sizes, _): &(Vec<&str>, &str)| !sizes.contains(&"?") && !sizes.contains(&"*");
        let zero = |(_, element): (_, &str)| if element.starts_with(['f', 'b']) { "0.0" } else { "0" }.to_owned();
        Self { values: split(&ty).filter(is_static).map(zero), ty }
    }

    fn changed(&self, change: &TypeChange) -> Self {
        match change.applied_to(&self.ty) {
            ty if ty == self.ty => self.clone(),
            ty if self.values.is_some() => Self::constant(ty),
            ty => Self { ty, values: None },
        }
    }
}

#[derive(Clone)]
struct Op {
    name: String,
    attributes: String,
    /// The operands, and then the results.
    slots: Vec<Slot>,
    operands: usize,
}

impl Op {
    /// The ops of a module in the generic form that have no regions.
    fn all_in(module: &str) -> Vec<Self> {
        let (mut constants, mut ops) = (HashMap::new(), Vec::new());
        for found in OP.captures_iter(module) {
            let mut names = found[3].split(", ");
            let slot = |ty: &str, values| Slot { ty: ty.to_owned(), values };
            let mut slots: Vec<_> = TYPE
                .find_iter(&found[5])
                .map(|ty| {
                    slot(
                        ty.as_str(),
                        names
                            .next()
                            .and_then(|name| constants.get(&(name.to_owned(), ty.as_str().to_owned())).cloned()),
                    )
                })
                .collect();
            let operands = slots.len();
            slots.extend(TYPE.find_iter(&found[6]).map(|ty| slot(ty.as_str(), None)));
            if let (Some(name), Some(values)) = (found.get(1), VALUES.captures(&found[4])) {
                constants.insert((name.as_str().to_owned(), found[6].to_owned()), values[1].to_owned());
            }
            ops.push(Self { name: found[2].to_owned(), attributes: found[4].to_owned(), slots, operands });
        }
        ops
    }

    fn source(&self) -> String {
        let (operands, results) = self.slots.split_at(self.operands);
        let (mut arguments, mut body) = (Vec::new(), String::new());
        for (index, Slot { ty, values }) in operands.iter().enumerate() {
            let Some(values) = values else {
                arguments.push(format!("%a{index}: {ty}"));
                continue;
            };
            let (op, stored) = match ty.strip_prefix("!tosa.shape<") {
                Some(length) => ("const_shape", format!("tensor<{}xindex>", length.trim_end_matches('>'))),
                None if ty.contains("<i8:") => ("const", TypeChange::Element("i8").applied_to(ty)),
                None if ty.contains("<u16:") => ("const", TypeChange::Element("ui16").applied_to(ty)),
                None => ("const", ty.clone()),
            };
            body += &format!("  %a{index} = \"tosa.{op}\"() <{{values = dense<{values}> : {stored}}}> : () -> {ty}\n");
        }
        let types = |slots: &[Slot]| slots.iter().map(|slot| slot.ty.as_str()).collect::<Vec<_>>().join(", ");
        let names = |prefix, count| (0..count).map(|index| format!("%{prefix}{index}")).collect::<Vec<_>>().join(", ");
        let (used, made, result_types) = (names('a', operands.len()), names('r', results.len()), types(results));
        format!(
            "func.func @f({}) -> ({result_types}) {{\n{body}  {made} = \"{}\"({used}){} : ({}) -> ({result_types})\n  \
             return {made} : {result_types}\n}}\n",
            arguments.join(", "),
            self.name,
            self.attributes,
            types(operands),
        )
    }

    fn with_slots(&self, change: impl Fn(usize, &Slot) -> Option<Slot>) -> Self {
        let slots = self.slots.iter().enumerate().map(|(index, slot)| change(index, slot).unwrap_or(slot.clone()));
        Self { slots: slots.collect(), ..self.clone() }
    }

    /// Each change of type on each slot alone, on all, and on the groups that verifiers want to be alike.
    fn with_odd_types(&self, take: &mut Sampler) -> Vec<Self> {
        let element = |index: usize| split(&self.slots[index].ty).map(|(_, element)| element);
        let those =
            |is_in: &dyn Fn(usize) -> bool| (0..self.slots.len()).filter(|&index| is_in(index)).collect::<Vec<_>>();
        let mut groups = BTreeSet::from([
            those(&|_| true),
            those(&|index| index < self.operands),
            those(&|index| index == 0 || index >= self.operands),
            those(&|index| {
                !self.slots[index].ty.starts_with("tensor<1x") || self.slots[index].ty.matches('x').count() > 1
            }),
        ]);
        for slot in 0..self.slots.len() {
            groups.extend([vec![slot], those(&|index| element(index) == element(slot))]);
        }
        let changed = |group: &Vec<usize>, change| {
            self.with_slots(|index, slot| group.contains(&index).then(|| slot.changed(change)))
        };
        let pairs = groups.iter().flat_map(|group| TYPE_CHANGES.iter().map(move |change| (group, change)));
        pairs.filter(|_| take()).map(|(group, change)| changed(group, change)).collect()
    }

    /// Each number of an attribute or a constant out of range, and each list too short.
    fn with_odd_values(&self, take: &mut Sampler) -> Vec<Self> {
        let mut attributes = replacing(&self.attributes, &NUMBER, &ODD_NUMBERS);
        attributes.extend(replacing(&self.attributes, &WORD, &["true", "false", "i8", "f16", "index"]));
        attributes.extend(replacing(&self.attributes, &ARRAY, &["array<i32>", "array<i64>", "array<i32: 0>"]));
        let mut ops: Vec<_> =
            attributes.into_iter().filter(|_| take()).map(|attributes| Self { attributes, ..self.clone() }).collect();
        for (index, Slot { ty, values }) in self.slots.iter().enumerate() {
            let odd = values.iter().flat_map(|values| replacing(values, &NUMBER, &ODD_NUMBERS));
            let splats = values.iter().flat_map(|_| ODD_NUMBERS.map(String::from));
            let mut slots: Vec<_> =
                odd.chain(splats).map(Some).chain([None]).map(|values| Slot { ty: ty.clone(), values }).collect();
            if ty.starts_with("!tosa.shape") {
                let shape = |length| Slot { ty: format!("!tosa.shape<{length}>"), values: Some("1".to_owned()) };
                slots.extend([0, 1, 9].map(shape));
            }
            ops.extend(
                slots
                    .iter()
                    .filter(|_| take())
                    .map(|slot| self.with_slots(|other, _| (other == index).then(|| slot.clone()))),
            );
        }
        ops
    }

    fn cases(&self, take: &mut Sampler) -> Vec<String> {
        let is_argument = |index, slot: &Slot| index < self.operands && slot.values.is_none();
        // Constants are what folders act on, and a verifier can check little once the sizes are unknown.
        let foldable = self.with_slots(|index, slot| is_argument(index, slot).then(|| Slot::constant(slot.ty.clone())));
        let [unranked, _, dynamic, ..] = &TYPE_CHANGES;
        let open_result = self.with_slots(|index, slot| (index >= self.operands).then(|| slot.changed(unranked)));
        let dynamic_result = self.with_slots(|index, slot| (index >= self.operands).then(|| slot.changed(dynamic)));
        let all_dynamic =
            dynamic_result.with_slots(|index, slot| is_argument(index, slot).then(|| slot.changed(dynamic)));
        let retyped = [self, &foldable, &dynamic_result].map(|op| op.with_odd_types(take));
        let revalued = [self, &open_result, &dynamic_result, &all_dynamic].map(|op| op.with_odd_values(take));
        retyped.into_iter().chain(revalued).flatten().map(|op| op.source()).collect()
    }
}

/// The text with each of the first matches in turn replaced by each of these.
fn replacing(text: &str, pattern: &Regex, replacements: &[&str]) -> Vec<String> {
    let each = |old: regex::Match| {
        replacements.iter().map(|new| [&text[..old.start()], new, &text[old.end()..]].concat()).collect::<Vec<_>>()
    };
    pattern.find_iter(text).take(12).flat_map(each).collect()
}

/// The module with each of its tensor types changed: in its first place, in all its places, and along with the others.
fn retyped_modules(module: &str) -> Vec<String> {
    let types: BTreeSet<_> = TENSOR.find_iter(module).map(|ty| ty.as_str()).collect();
    let mut modules = Vec::new();
    for change in &TYPE_CHANGES {
        modules.push(TENSOR.replace_all(module, |ty: &regex::Captures| change.applied_to(&ty[0])).into_owned());
        for ty in &types {
            modules.extend([1, usize::MAX].map(|count| module.replacen(ty, &change.applied_to(ty), count)));
        }
    }
    modules
}

/// The cases start from a use of each op with each mix of integers and floats.
pub fn cases(take: &mut Sampler) -> BTreeSet<String> {
    let (mut cases, mut seen) = (BTreeSet::new(), BTreeSet::new());
    for module in valid_parts() {
        // These cannot stand alone.
        if ["tosa.cond_if", "tosa.while_loop", "tosa.variable"].iter().any(|name| module.contains(name)) {
            cases.extend(retyped_modules(module).into_iter().filter(|_| take()));
        }
        for op in Op::all_in(module) {
            let elements = op.slots.iter().filter_map(|slot| split(&slot.ty)).map(|(_, element)| &element[..1]);
            if op.slots.len() > op.operands && seen.insert((op.name.clone(), elements.collect::<String>())) {
                cases.extend(op.cases(take));
            }
        }
    }
    cases
}
