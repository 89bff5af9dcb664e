//! Reads the descriptor of a buffer, and builds that of a new one.

use crate::diagnostic::{Result, ensure, reason};
use crate::dialects::memref::layout::{Strided, has_default_layout};
use crate::ir::{DYNAMIC, Op, Type, Value};
use crate::passes::build::llvm::{self, GepIndex};
use crate::passes::to_llvm::descriptor::{Descriptor, Field};
use crate::passes::to_llvm::types::pointer_type;
use crate::rewrite::{Rewriter, TypeConversion};

/// A memref type, with the LLVM types of its parts.
pub struct BufferType {
    pub memref: Type,
    pub descriptor: Type,
    pub element: Type,
    pub pointer: Type,
    pub index: Type,
}

impl BufferType {
    pub fn of(memref: &Type, types: &TypeConversion) -> Result<Self> {
        Ok(Self {
            memref: memref.clone(),
            descriptor: types.try_converted(memref)?,
            element: types.try_converted(memref.element())?,
            pointer: pointer_type(memref)?,
            index: types.index(),
        })
    }

    pub fn of_result(rw: &Rewriter, op: Op, types: &TypeConversion) -> Result<Self> {
        Self::of(rw.view(op).result(0).ty(), types)
    }

    pub fn shape(&self) -> Result<&[i64]> {
        self.memref.shape().ok_or_else(|| reason!("{} is unranked", self.memref))
    }

    /// The sizes of a buffer that is to get memory of its own.
    pub fn packed_shape(&self) -> Result<&[i64]> {
        ensure!(has_default_layout(&self.memref), "only a buffer of the default layout can be given memory");
        self.shape()
    }

    pub fn constant(&self, rw: &mut Rewriter, number: i64) -> Value {
        llvm::index(rw, number, &self.index)
    }

    /// The bytes of that many elements: the address at which they would end if they started from null.
    pub fn bytes_of(&self, rw: &mut Rewriter, count: GepIndex) -> Value {
        let null = llvm::zero(rw, &llvm::pointer());
        let end = llvm::gep(rw, null, &self.element, &[count], 0);
        llvm::cast(rw, llvm::PTRTOINT, end, &self.index)
    }

    pub fn element_bytes(&self, rw: &mut Rewriter) -> Value {
        self.bytes_of(rw, GepIndex::Constant(1))
    }
}

/// A buffer that is an operand.
pub struct Buffer {
    pub ty: BufferType,
    pub descriptor: Descriptor,
}

impl Buffer {
    pub fn operand(rw: &mut Rewriter, op: Op, position: usize, types: &mut TypeConversion) -> Result<Self> {
        let operand = rw.view(op).operand(position);
        let (id, ty) = (operand.id, BufferType::of(operand.ty(), types)?);
        Ok(Self { ty, descriptor: Descriptor(types.target(rw, id)) })
    }

    /// A constant if the type states the number, and otherwise the descriptor's field.
    pub fn stated_or_read(&self, rw: &mut Rewriter, stated: i64, field: Field) -> Value {
        if stated == DYNAMIC { self.descriptor.get(rw, field) } else { self.ty.constant(rw, stated) }
    }

    /// The fields with which the descriptor of any rank begins.
    pub fn head(&self, rw: &mut Rewriter) -> Head {
        match self.ty.memref.rank() {
            Some(_) => Head::InHand(self.descriptor),
            None => Head::InMemory(self.descriptor.get(rw, Field::Ranked), self.ty.pointer.clone()),
        }
    }

    /// Starts a descriptor of type `ty` for another view of the same memory.
    pub fn start_view(&self, rw: &mut Rewriter, ty: &Type) -> Descriptor {
        let mut view = Descriptor::poison(rw, ty);
        let head = self.head(rw);
        let (allocated, aligned) = (head.allocated(rw), head.aligned(rw));
        view.set(rw, Field::Allocated, allocated);
        view.set(rw, Field::Aligned, aligned);
        view
    }

    pub fn layout(&self) -> Result<Strided> {
        Strided::of_type(&self.ty.memref)
    }
}

/// The two pointers and the offset of a ranked descriptor.
pub enum Head {
    InHand(Descriptor),
    /// At this address, with pointers of that type.
    InMemory(Value, Type),
}

impl Head {
    pub fn allocated(&self, rw: &mut Rewriter) -> Value {
        match self {
            Self::InHand(descriptor) => descriptor.get(rw, Field::Allocated),
            Self::InMemory(address, pointer) => llvm::load(rw, *address, pointer),
        }
    }

    pub fn aligned(&self, rw: &mut Rewriter) -> Value {
        match self {
            Self::InHand(descriptor) => descriptor.get(rw, Field::Aligned),
            Self::InMemory(address, pointer) => {
                let address = after_pointers(rw, *address, pointer, 1);
                llvm::load(rw, address, pointer)
            }
        }
    }

    pub fn offset(&self, rw: &mut Rewriter, index: &Type) -> Value {
        match self {
            Self::InHand(descriptor) => descriptor.get(rw, Field::Offset),
            Self::InMemory(address, pointer) => {
                let address = after_pointers(rw, *address, pointer, 2);
                llvm::load(rw, address, index)
            }
        }
    }
}

/// The address that lies `count` pointers past `address`.
pub fn after_pointers(rw: &mut Rewriter, address: Value, pointer: &Type, count: i32) -> Value {
    llvm::gep(rw, address, pointer, &[GepIndex::Constant(count)], 0)
}

/// The address of an element, counted from `base`.
pub fn advanced(rw: &mut Rewriter, base: Value, element: &Type, count: Value) -> Value {
    llvm::gep(rw, base, element, &[GepIndex::Dynamic(count)], 0)
}

/// Puts a value into a new place on the stack, and gives its address. `one` is the constant 1.
pub fn spill(rw: &mut Rewriter, value: Value, one: Value) -> Value {
    let address = llvm::alloca(rw, one, &rw.type_of(value), None);
    llvm::store(rw, value, address);
    address
}

/// Puts a ranked descriptor on the stack, and gives its address.
pub fn spill_descriptor(rw: &mut Rewriter, descriptor: Descriptor) -> Value {
    let one = llvm::index(rw, 1, &Type::I64);
    spill(rw, descriptor.0, one)
}

/// The sizes and the row-major strides of a buffer that gets memory of its own.
pub struct Extents {
    sizes: Vec<Value>,
    strides: Vec<Value>,
    /// Of the elements.
    pub count: Value,
}

impl Extents {
    pub fn build(rw: &mut Rewriter, ty: &BufferType, dynamic_sizes: &[Value]) -> Result<Self> {
        let (shape, mut dynamic_sizes) = (ty.packed_shape()?, dynamic_sizes.iter().copied());
        let sizes = shape.iter().map(|&size| match size {
            DYNAMIC => dynamic_sizes.next().ok_or_else(|| reason!("it lacks one of its dynamic sizes")),
            _ => Ok(ty.constant(rw, size)),
        });
        let sizes = sizes.collect::<Result<Vec<_>>>()?;

        let (mut strides, mut count, mut known_count) = (Vec::new(), ty.constant(rw, 1), Some(1i64));
        for (&stated, &size) in shape.iter().zip(&sizes).rev() {
            strides.push(count);
            let was_one = known_count == Some(1);
            let product = known_count.filter(|_| stated != DYNAMIC).map(|known| known.checked_mul(stated));
            ensure!(product != Some(None), "{} has more elements than 64 bits can count", ty.memref);
            known_count = product.flatten();
            count = match known_count {
                _ if was_one => size,
                Some(known) => ty.constant(rw, known),
                None => llvm::apply(rw, llvm::MUL, &[count, size]),
            };
        }
        strides.reverse();
        Ok(Self { sizes, strides, count })
    }

    pub fn describe(&self, rw: &mut Rewriter, ty: &BufferType, allocated: Value, aligned: Value) -> Value {
        let mut descriptor = Descriptor::poison(rw, &ty.descriptor);
        descriptor.set(rw, Field::Allocated, allocated);
        descriptor.set(rw, Field::Aligned, aligned);
        descriptor.set_constant(rw, Field::Offset, 0, &ty.index);
        self.sizes.iter().enumerate().for_each(|(axis, &size)| descriptor.set(rw, Field::Size(axis), size));
        self.strides.iter().enumerate().for_each(|(axis, &stride)| descriptor.set(rw, Field::Stride(axis), stride));
        descriptor.0
    }
}
