//! A program of one TOSA op, whose operands can each be an argument or a constant.

use crate::elements::Element;
use fastrand::Rng;

#[derive(Clone)]
pub struct Operand {
    /// As in a type: `2x3`.
    pub sizes: &'static str,
    pub element: Element,
    pub role: Role,
}

#[derive(Clone, PartialEq)]
pub enum Role {
    /// It takes edge values.
    Data,
    /// It takes only ordinary values.
    Ordinary,
    /// Usually a constant, such as a zero point or a shift. The op is defined with the first of these literals.
    Parameter(Vec<String>),
}

/// What the specification allows the floats of a result.
#[derive(Clone, Copy)]
pub enum Accuracy {
    /// The evaluator's bits, a zero's sign included.
    Exact,
    Sigmoid,
    /// A sum of so many terms in any order, each a product of the first so many operands.
    Sum {
        terms: u32,
        factors: usize,
    },
}

#[derive(Clone)]
pub struct Program {
    /// What stands before the function.
    pub globals: String,
    /// Lines that define `%r` from `%0`, `%1` and so on.
    pub body: String,
    pub operands: Vec<Operand>,
    pub sizes: &'static str,
    pub element: Element,
    pub accuracy: Accuracy,
}

/// Which operands are constants. Folders and rules treat each of these differently.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Constants {
    None,
    Parameters,
    All,
    /// All, and each of them repeats one value.
    Splats,
    /// The parameters, and this operand, which repeats 0, 1 or another edge value.
    Splat(usize),
}

/// The literals of each operand.
pub type Values = Vec<Vec<String>>;

pub fn tensor(sizes: &str, element: Element) -> String {
    format!("tensor<{sizes}x{element}>")
}

impl Operand {
    pub fn ty(&self) -> String {
        tensor(self.sizes, self.element)
    }

    fn shape(&self) -> Vec<usize> {
        self.sizes.split('x').flat_map(str::parse).collect()
    }

    /// Values on which most ops are defined.
    pub fn harmless(&self, random: &mut Rng) -> Vec<String> {
        let literal = |index: usize| match &self.role {
            Role::Data if index == 0 => self.element.one(),
            Role::Data => self.element.zero(),
            Role::Ordinary => self.element.ordinary(random),
            Role::Parameter(choices) => choices[0].clone(),
        };
        (0..self.shape().iter().product()).map(literal).collect()
    }

    fn constant(&self, literals: &[String]) -> String {
        let list =
            |items: Vec<String>, &size: &usize| items.chunks(size).map(|row| format!("[{}]", row.join(", "))).collect();
        let nested = self.shape().iter().rev().fold(literals.to_vec(), list).concat();
        let stored = tensor(self.sizes, self.element.stored());
        format!("\"tosa.const\"() <{{values = dense<{nested}> : {stored}}}> : () -> {}", self.ty())
    }
}

impl Constants {
    pub fn include(self, index: usize, operand: &Operand) -> bool {
        match self {
            Self::None => false,
            Self::All | Self::Splats => true,
            Self::Parameters | Self::Splat(_) => matches!(operand.role, Role::Parameter(_)) || self.repeat(index),
        }
    }

    pub fn repeat(self, index: usize) -> bool {
        self == Self::Splats || self == Self::Splat(index)
    }
}

impl Program {
    /// Every operand is an argument, so that arguments keep their numbers; those that are constants go unused.
    pub fn source(&self, constants: Constants, values: &Values) -> String {
        let (mut arguments, mut lines) = (Vec::new(), String::new());
        for (index, operand) in self.operands.iter().enumerate() {
            let is_constant = constants.include(index, operand);
            arguments.push(format!("%{}{index}: {}", if is_constant { "unused" } else { "" }, operand.ty()));
            if is_constant {
                lines += &format!("  %{index} = {}\n", operand.constant(&values[index]));
            }
        }
        let (Self { globals, body, .. }, result) = (self, tensor(self.sizes, self.element));
        format!(
            "{globals}func.func @main({}) -> {result} {{\n{lines}{body}\n  return %r : {result}\n}}\n",
            arguments.join(", ")
        )
    }

    pub fn within(self, accuracy: Accuracy) -> Self {
        Self { accuracy, ..self }
    }
}
