//! NumPy's `.npy` files. The header is a Python dictionary with three fixed keys.

use crate::eval::{Tensor, storage_type};
use crate::ir::Type;
use crate::numeric::{Float, FloatKind};

/// The data starts at a multiple of this.
const ALIGNMENT: usize = 64;

pub struct Npy<'a> {
    /// As `<f4`: the byte order, the kind and the size in bytes. `None` for records.
    pub elements: Option<&'a str>,
    pub fortran_order: bool,
    pub shape: Vec<usize>,
    pub data: &'a [u8],
}

pub fn read(bytes: &[u8]) -> Option<Npy<'_>> {
    let (length, rest) = match bytes.strip_prefix(b"\x93NUMPY")? {
        [1, _, a, b, rest @ ..] => (u32::from_le_bytes([*a, *b, 0, 0]), rest),
        [2 | 3, _, a, b, c, d, rest @ ..] => (u32::from_le_bytes([*a, *b, *c, *d]), rest),
        _ => return None,
    };
    let (header, data) = rest.split_at_checked(length as usize)?;
    let header = str::from_utf8(header).ok()?;
    let (sizes, _) = value(header, "shape")?.strip_prefix(['(', '['])?.split_once([')', ']'])?;
    let sizes = sizes.trim().split_terminator(',').map(|size| size.trim().parse().ok());
    let elements = value(header, "descr")?.strip_prefix(QUOTES).and_then(|rest| rest.split(QUOTES).next());
    if elements.is_some_and(|elements| !elements.starts_with(['<', '>', '|'])) {
        return None;
    }
    let order = value(header, "fortran_order")?;
    let fortran_order = order.starts_with("True");
    let shape = sizes.collect::<Option<_>>()?;
    (fortran_order || order.starts_with("False")).then_some(Npy { elements, fortran_order, shape, data })
}

/// A file that holds the tensor. A float type that NumPy lacks is written as its bits, as `ml_dtypes` does.
pub fn file_of(tensor: &Tensor) -> Vec<u8> {
    let stored = storage_type(&tensor.element);
    let size = (stored.width().unwrap_or(64).div_ceil(8) as usize).next_power_of_two();
    let kind = match stored {
        Type::Float(FloatKind::F16 | FloatKind::F32 | FloatKind::F64) => 'f',
        Type::Float(_) => 'V',
        _ if stored == Type::I1 => 'b',
        _ if stored.is_unsigned_int() => 'u',
        _ => 'i',
    };
    let order = if size == 1 { '|' } else { '<' };
    // As Python writes a tuple: Arm's reference model misreads any other last comma.
    let sizes: Vec<_> = tensor.shape.iter().map(usize::to_string).collect();
    let sizes = sizes.join(", ") + if sizes.len() == 1 { "," } else { "" };
    let header = format!("{{'descr': '{order}{kind}{size}', 'fortran_order': False, 'shape': ({sizes}), }}");
    let mut file = b"\x93NUMPY\x01\0".to_vec();
    let start = file.len() + size_of::<u16>();
    let length = (start + header.len() + 1).next_multiple_of(ALIGNMENT) - start;
    file.extend((length as u16).to_le_bytes());
    file.extend(format!("{header:width$}\n", width = length - 1).bytes());
    for index in 0..tensor.len() {
        let bits = match stored {
            Type::Float(kind) => Float::new(kind, tensor.float_at(index)).bits(),
            _ if kind == 'b' => (tensor.int_at(index) != 0).into(),
            _ => tensor.int_at(index) as u64,
        };
        file.extend(&bits.to_le_bytes()[..size]);
    }
    file
}

const QUOTES: [char; 2] = ['\'', '"'];

/// The header from the key's value on.
fn value<'a>(header: &'a str, key: &str) -> Option<&'a str> {
    let after_key =
        header.split(key).skip(1).find_map(|rest| rest.strip_prefix(QUOTES)?.trim_start().strip_prefix(':'));
    after_key.map(str::trim_start)
}
