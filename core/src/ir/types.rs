//! Types. They need no context: a scalar is held inline, the rest is shared, and cloning is O(1).

use super::Attr;
use crate::numeric::{self, FloatKind};
use std::any::Any;
use std::hash::{Hash, Hasher};
use std::rc::Rc;

/// The size, offset or stride that is written `?`. MLIR prints this very number in the generic form.
pub const DYNAMIC: i64 = i64::MIN;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Int(IntType),
    Index,
    Float(FloatKind),
    None,
    Shaped(Rc<Shaped>),
    Complex(Rc<Type>),
    Tuple(Rc<Vec<Type>>),
    Function(Rc<Signature>),
    Dialect(Rc<Foreign>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct IntType {
    pub width: u32,
    pub sign: Sign,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sign {
    Signless,
    Signed,
    Unsigned,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Container {
    Tensor,
    MemRef,
    Vector,
}

#[derive(Clone, Debug, Eq)]
pub struct Shaped {
    pub container: Container,
    /// `None` where the rank is unknown.
    pub shape: Option<Vec<i64>>,
    pub element: Type,
    /// A tensor's encoding, or a memref's layout unless that is the identity.
    pub layout: Option<Attr>,
    pub memory_space: Option<Attr>,
    /// The axes of a vector that are written `[4]`.
    pub scalable_axes: Vec<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Signature {
    pub inputs: Vec<Type>,
    pub results: Vec<Type>,
}

/// A type or attribute of a dialect. Its spelling is its identity, so a dialect must give each value only one.
#[derive(Debug)]
pub struct Foreign {
    /// With its sigil: `!tosa.shape<2>`.
    pub spelling: String,
    /// The dialect's own reading of it; `()` for a dialect that we do not know.
    pub data: Box<dyn Any>,
}

impl Foreign {
    pub fn new(spelling: String, data: impl Any) -> Rc<Self> {
        Rc::new(Self { spelling, data: Box::new(data) })
    }
}

impl PartialEq for Foreign {
    fn eq(&self, other: &Self) -> bool {
        self.spelling == other.spelling
    }
}

impl Eq for Foreign {}

impl Hash for Foreign {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.spelling.hash(state);
    }
}

/// A derived one would hand the empty lists to `memcmp`, which stalls some processors on their dangling pointers.
impl PartialEq for Shaped {
    fn eq(&self, other: &Self) -> bool {
        let Self { container, shape, element, layout, memory_space, scalable_axes } = self;
        let has_same_shape = match (shape, &other.shape) {
            (Some(ours), Some(theirs)) => ours.iter().eq(theirs),
            (ours, theirs) => ours.is_none() && theirs.is_none(),
        };
        has_same_shape
            && *container == other.container
            && *element == other.element
            && (layout, memory_space) == (&other.layout, &other.memory_space)
            && scalable_axes.iter().eq(&other.scalable_axes)
    }
}

impl Hash for Shaped {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.shape.iter().flatten().for_each(|size| size.hash(state));
        self.element.hash(state);
        self.layout.iter().chain(&self.memory_space).for_each(|attr| attr.hash(state));
    }
}

impl Shaped {
    pub fn new(container: Container, shape: Option<Vec<i64>>, element: Type) -> Self {
        Self { container, shape, element, layout: None, memory_space: None, scalable_axes: Vec::new() }
    }
}

impl From<Shaped> for Type {
    fn from(shaped: Shaped) -> Self {
        Self::Shaped(Rc::new(shaped))
    }
}

/// The product of the sizes, or `None` if one is dynamic or the product overflows.
pub fn element_count(shape: &[i64]) -> Option<i64> {
    shape.iter().try_fold(1i64, |count, &size| if size < 0 { None } else { count.checked_mul(size) })
}

impl Type {
    pub const I1: Self = Self::int(1);
    pub const I8: Self = Self::int(8);
    pub const I16: Self = Self::int(16);
    pub const I32: Self = Self::int(32);
    pub const I64: Self = Self::int(64);
    pub const F32: Self = Self::Float(FloatKind::F32);
    pub const F64: Self = Self::Float(FloatKind::F64);

    /// The signless integer type of that width.
    pub const fn int(width: u32) -> Self {
        Self::Int(IntType { width, sign: Sign::Signless })
    }

    pub fn tensor(shape: &[i64], element: &Type) -> Self {
        Shaped::new(Container::Tensor, Some(shape.to_vec()), element.clone()).into()
    }

    pub fn function(inputs: Vec<Type>, results: Vec<Type>) -> Self {
        Self::Function(Rc::new(Signature { inputs, results }))
    }

    pub fn shaped(&self) -> Option<&Shaped> {
        match self {
            Self::Shaped(shaped) => Some(shaped),
            _ => None,
        }
    }

    pub fn signature(&self) -> Option<&Signature> {
        match self {
            Self::Function(signature) => Some(signature),
            _ => None,
        }
    }

    /// The dialect's own reading of this type, if it is a `T`.
    pub fn data<T: Any>(&self) -> Option<&T> {
        match self {
            Self::Dialect(foreign) => foreign.data.downcast_ref(),
            _ => None,
        }
    }

    pub fn container(&self) -> Option<Container> {
        self.shaped().map(|shaped| shaped.container)
    }

    pub fn is_tensor(&self) -> bool {
        self.container() == Some(Container::Tensor)
    }

    pub fn is_memref(&self) -> bool {
        self.container() == Some(Container::MemRef)
    }

    pub fn is_vector(&self) -> bool {
        self.container() == Some(Container::Vector)
    }

    /// The sizes of a ranked tensor, memref or vector.
    pub fn shape(&self) -> Option<&[i64]> {
        self.shaped()?.shape.as_deref()
    }

    pub fn rank(&self) -> Option<usize> {
        self.shape().map(<[i64]>::len)
    }

    /// The sizes, if all are known.
    pub fn static_shape(&self) -> Option<&[i64]> {
        self.shape().filter(|shape| !shape.contains(&DYNAMIC))
    }

    /// The element type of a shaped type; any other type itself.
    pub fn element(&self) -> &Type {
        self.shaped().map_or(self, |shaped| &shaped.element)
    }

    /// The same container around another element; for a scalar, that element.
    pub fn with_element(&self, element: &Type) -> Type {
        match self.shaped() {
            Some(shaped) => Shaped { element: element.clone(), ..shaped.clone() }.into(),
            None => element.clone(),
        }
    }

    /// The same container with other sizes; for a scalar, a tensor of it.
    pub fn with_shape(&self, shape: &[i64]) -> Type {
        match self.shaped() {
            Some(shaped) => Shaped { shape: Some(shape.to_vec()), ..shaped.clone() }.into(),
            None => Self::tensor(shape, self),
        }
    }

    /// As [`Self::with_shape`], where `None` makes a shaped type unranked.
    pub fn with_sizes(&self, shape: Option<&[i64]>) -> Type {
        match (shape, self.container()) {
            (Some(shape), _) => self.with_shape(shape),
            (None, Some(container)) => Shaped::new(container, None, self.element().clone()).into(),
            (None, None) => self.clone(),
        }
    }

    /// What holds for the shapes of both types; `None` if not even a rank does.
    pub fn common_shape(&self, other: &Type) -> Option<Vec<i64>> {
        let (ours, theirs) = self.shape().zip(other.shape()).filter(|(ours, theirs)| ours.len() == theirs.len())?;
        Some(ours.iter().zip(theirs).map(|(&a, &b)| if a == b { a } else { DYNAMIC }).collect())
    }

    pub fn is_float(&self) -> bool {
        matches!(self, Self::Float(_))
    }

    /// Whether this is an integer type of any signedness. `index` is not one.
    pub fn is_int(&self) -> bool {
        matches!(self, Self::Int(_))
    }

    pub fn is_signless_int(&self) -> bool {
        matches!(self, Self::Int(IntType { sign: Sign::Signless, .. }))
    }

    pub fn is_unsigned_int(&self) -> bool {
        matches!(self, Self::Int(IntType { sign: Sign::Unsigned, .. }))
    }

    pub fn is_int_or_index(&self) -> bool {
        matches!(self, Self::Int(_) | Self::Index)
    }

    /// The bits of an integer or a float; 64 for `index`.
    pub fn width(&self) -> Option<u32> {
        match self {
            Self::Int(int) => Some(int.width),
            Self::Index => Some(64),
            Self::Float(kind) => Some(kind.width()),
            _ => None,
        }
    }

    /// `value` cut to this integer type and read as it is printed: unsigned types and `i1` from 0, the rest signed.
    pub fn wrap(&self, value: i128) -> i128 {
        let width = self.width().unwrap_or(128);
        if self.is_unsigned_int() || *self == Self::I1 {
            numeric::wrap_unsigned(value, width) as i128
        } else {
            numeric::wrap_signed(value, width)
        }
    }

    /// Whether one value could have both shapes: nothing that both types state differs. Elements are not compared.
    pub fn shape_agrees(&self, other: &Type) -> bool {
        match (self.shape(), other.shape()) {
            (Some(ours), Some(theirs)) => {
                ours.len() == theirs.len()
                    && ours.iter().zip(theirs).all(|(&a, &b)| a == b || a == DYNAMIC || b == DYNAMIC)
            }
            _ => self.shaped().is_some() == other.shaped().is_some(),
        }
    }
}
