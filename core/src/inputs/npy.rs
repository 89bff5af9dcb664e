//! The header of a NumPy `.npy` file, which is a Python dictionary with three fixed keys.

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

const QUOTES: [char; 2] = ['\'', '"'];

/// The header from the key's value on.
fn value<'a>(header: &'a str, key: &str) -> Option<&'a str> {
    let after_key =
        header.split(key).skip(1).find_map(|rest| rest.strip_prefix(QUOTES)?.trim_start().strip_prefix(':'));
    after_key.map(str::trim_start)
}
