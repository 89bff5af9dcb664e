//! Arguments that the user gives: as typed values, or as a `.npy` file.

use super::Given;
use super::npy::{self, Npy};
use super::seeded::{affordable, bounds, rounded};
use crate::diagnostic::{Result, counted, ensure, reason, refuse};
use crate::eval::{Tensor, storage_type};
use crate::ir::{DYNAMIC, Type};
use crate::numeric::{Float, FloatKind};

#[derive(Clone, Copy)]
enum Number {
    Int(i128),
    /// Written in hex, so it fills an integer's bits whatever their sign.
    Bits(u64),
    Float(f64),
}

/// Each is made when it is asked for, since a list of them would take many times the memory of their tensor.
struct Numbers<'a> {
    count: usize,
    at: Box<dyn Fn(usize) -> Number + 'a>,
}

impl From<Vec<Number>> for Numbers<'_> {
    fn from(list: Vec<Number>) -> Self {
        Self { count: list.len(), at: Box::new(move |index| list[index]) }
    }
}

/// `seeded_shape` is the shape that the argument would have if it were not given. One typed value fills it.
/// `read_as_unsigned` says that the program takes the bits of these signless integers for an unsigned number.
pub fn tensor(
    given: &Given,
    ty: &Type,
    element: &Type,
    read_as_unsigned: bool,
    seeded_shape: Result<Vec<usize>>,
) -> Result<Tensor> {
    let (numbers, shape) = match given {
        Given::Typed(text) => match typed_as(text, ty, element)? {
            (numbers, Some(shape)) => (numbers.into(), shape),
            (numbers, None) => {
                let shape = seeded_shape?;
                (Numbers { count: affordable(&shape)?, at: Box::new(move |_| numbers[0]) }, shape)
            }
        },
        Given::Npy { name, bytes } => npy(name, bytes, element)?,
    };
    let shape = with_rank(shape, ty.rank());
    let tensor = from_numbers(&numbers, element, read_as_unsigned, shape)?;
    let fits = if ty.shaped().is_some() { tensor.ty().shape_agrees(ty) } else { tensor.len() == 1 };
    ensure!(fits, "its values have the sizes {:?}", tensor.shape);
    Ok(tensor)
}

/// The sizes that the values have as a `ty`. `None` for one value that fills any shape, and for what cannot be read.
pub fn own_shape(given: &Given, ty: &Type) -> Option<Vec<usize>> {
    let shape = match given {
        Given::Typed(text) => typed_as(text, ty, ty.element()).ok()?.1?,
        Given::Npy { bytes, .. } => npy::read(bytes)?.shape,
    };
    Some(with_rank(shape, ty.rank()))
}

/// The numbers, and their sizes unless there is just one and no bracket.
fn typed_as(text: &str, ty: &Type, element: &Type) -> Result<(Vec<Number>, Option<Vec<usize>>)> {
    let (numbers, nesting) = typed(text, element)?;
    let shape = match nesting {
        None if numbers.len() == 1 => None,
        Some(shape) if shape.len() > 1 => Some(shape),
        _ => Some(shape_holding(numbers.len(), ty)?),
    };
    Ok((numbers, shape))
}

/// A `.npy` file's elements in the type of `like`, to be compared with it.
pub fn tensor_like(name: &str, bytes: &[u8], like: &Tensor) -> Result<Tensor> {
    let (numbers, shape) = npy(name, bytes, &like.element)?;
    // Nothing says how a signless result is to be read.
    let tensor = from_numbers(&numbers, &like.element, true, with_rank(shape, Some(like.shape.len())));
    tensor.map_err(|why| why.after(&format!("in {name}, ")))
}

/// Puts in the leading axes of size 1 that were left out.
fn with_rank(shape: Vec<usize>, rank: Option<usize>) -> Vec<usize> {
    [vec![1; rank.map_or(0, |rank| rank.saturating_sub(shape.len()))], shape].concat()
}

/// The sizes that a flat list of values has as a `ty`.
fn shape_holding(count: usize, ty: &Type) -> Result<Vec<usize>> {
    let Some(sizes) = ty.shape() else { return Ok(if ty.shaped().is_some() { vec![count] } else { Vec::new() }) };
    let known: Vec<_> = sizes.iter().copied().filter(|&size| size != DYNAMIC).collect();
    if sizes.len() > known.len() + 1 {
        return Err(reason!("a flat list does not settle its sizes").help("nest the values in brackets"));
    }
    let free = count.checked_div(affordable(&Tensor::sizes(&known)?)?).unwrap_or(0);
    Ok(sizes.iter().map(|&size| if size == DYNAMIC { free } else { size as usize }).collect())
}

fn from_numbers(numbers: &Numbers, element: &Type, read_as_unsigned: bool, shape: Vec<usize>) -> Result<Tensor> {
    ensure!(affordable(&shape)? == numbers.count, "it is given {}", counted(numbers.count, "value"));
    if let Type::Float(kind) = *element {
        let float = |index| match (numbers.at)(index) {
            Number::Int(int) => nearest(kind, int as f64),
            Number::Bits(bits) => nearest(kind, bits as f64),
            Number::Float(float) => nearest(kind, float),
        };
        return Tensor::generated(element.clone(), shape, |index| float(index).map(f64::to_bits));
    }
    let ((least, greatest), stored) = (bounds(element), storage_type(element));
    let all_ones = if element.is_signless_int() { greatest - least } else { greatest };
    let greatest = if read_as_unsigned { all_ones } else { greatest };
    let int = |index| {
        let int = match (numbers.at)(index) {
            Number::Int(int) => int,
            Number::Bits(bits) if i128::from(bits) <= all_ones => stored.wrap(bits.into()),
            Number::Bits(bits) => bits.into(),
            Number::Float(float) if float.fract() == 0.0 => float as i128,
            Number::Float(float) => refuse!("{float} is not an integer"),
        };
        ensure!(
            (least..=greatest).contains(&int),
            "{int} does not fit in {element}, which holds {least} to {greatest}"
        );
        Ok(stored.wrap(int) as u64)
    };
    Tensor::generated(element.clone(), shape, int)
}

/// A float may be rounded, but not to an infinity or a NaN, nor to the end of a range that it is beyond.
fn nearest(kind: FloatKind, value: f64) -> Result<f64> {
    let nearest = rounded(kind, value);
    let fits = match value.is_finite() {
        true if rounded(kind, f64::NAN).is_nan() => nearest.is_finite() && (kind.has_sign() || value > 0.0),
        true => value.abs() <= kind.largest(),
        false => nearest == value || (nearest.is_nan() && value.is_nan()),
    };
    ensure!(fits, "{value:?} does not fit in {}", kind.name());
    Ok(nearest)
}

/// The numbers, and the sizes that their brackets give. What `--run` prints can be typed too.
fn typed(text: &str, element: &Type) -> Result<(Vec<Number>, Option<Vec<usize>>)> {
    let inner = text.trim().strip_prefix("dense<").and_then(|rest| rest.split('>').next());
    let spaced = inner.unwrap_or(text).replace('[', " [ ").replace(']', " ] ").replace([',', '\u{feff}'], " ");
    let uneven = || reason!("its brackets do not make lists of equal length");
    let (mut numbers, mut open, mut sizes) = (Vec::new(), Vec::<usize>::new(), Vec::<Option<usize>>::new());
    for word in spaced.split_whitespace() {
        if word == "]" {
            let length = open.pop().ok_or_else(uneven)?;
            if *sizes[open.len()].get_or_insert(length) != length {
                return Err(uneven());
            }
            continue;
        }
        open.last_mut().into_iter().for_each(|length| *length += 1);
        if word == "[" {
            open.push(0);
            sizes.resize(sizes.len().max(open.len()), None);
        } else {
            let number = number(word, element).ok_or_else(|| reason!("'{word}' is not a number"))?;
            // Digits that are too large for f64 are read as an infinity.
            let is_decimal = !word.starts_with("0x") && word.contains(|c: char| c.is_ascii_digit());
            let overflows = is_decimal && matches!(number, Number::Float(float) if float.is_infinite());
            ensure!(!overflows, "{word} does not fit in {element}");
            numbers.push(number);
        }
    }
    let sizes: Vec<_> = sizes.into_iter().flatten().collect();
    match open.is_empty() && (sizes.is_empty() || affordable(&sizes)? == numbers.len()) {
        true => Ok((numbers, Some(sizes).filter(|sizes| !sizes.is_empty()))),
        false => Err(uneven()),
    }
}

fn number(word: &str, element: &Type) -> Option<Number> {
    let bits = word.strip_prefix("0x").and_then(|digits| u64::from_str_radix(digits, 16).ok());
    match (bits, element, word) {
        (Some(bits), Type::Float(kind), _) => (u64::BITS - bits.leading_zeros() <= kind.width())
            .then(|| Number::Float(Float::from_bits(*kind, bits).value())),
        (Some(bits), ..) => Some(Number::Bits(bits)),
        (_, _, "true" | "false") => Some(Number::Int((word == "true").into())),
        (_, Type::Float(_), _) => word.parse().ok().map(Number::Float),
        _ => {
            // By way of a float, a long integer would lose its last digits.
            let whole = word.split_once('.').filter(|(_, fraction)| fraction.bytes().all(|digit| digit == b'0'));
            let int = whole.map_or(word, |(whole, _)| whole).parse().map(Number::Int);
            int.or_else(|_| word.parse().map(Number::Float)).ok()
        }
    }
}

fn npy<'a>(name: &str, bytes: &'a [u8], element: &Type) -> Result<(Numbers<'a>, Vec<usize>)> {
    npy_numbers(bytes, element).map_err(|why| why.after(&format!("{name} cannot be read: ")))
}

fn npy_numbers<'a>(bytes: &'a [u8], element: &Type) -> Result<(Numbers<'a>, Vec<usize>)> {
    if bytes.starts_with(b"PK") {
        return Err(
            reason!("it is a .npz archive, and not one array").help("unzip it, which gives a .npy file for each array")
        );
    }
    let Some(Npy { elements, fortran_order, shape, data }) = npy::read(bytes) else {
        refuse!("it does not start as a .npy file does")
    };
    if fortran_order && shape.len() > 1 {
        return Err(reason!("it is in Fortran order").help("save numpy.ascontiguousarray(x) instead"));
    }
    let Some(elements) = elements else { refuse!("it holds records, not numbers") };
    let (kind, size) = match *elements.as_bytes() {
        [_, kind, size @ b'1'..=b'8'] => (kind, usize::from(size - b'0')),
        _ => (0, 0),
    };
    let float_of = |kind: FloatKind| -> Box<dyn Fn(u64) -> Number> {
        let mask = u64::MAX >> (u64::BITS - kind.width());
        Box::new(move |bits| Number::Float(Float::from_bits(kind, bits & mask).value()))
    };
    let number: Box<dyn Fn(u64) -> Number> = match (kind, size) {
        (b'b' | b'u', _) => Box::new(|bits| Number::Int(bits.into())),
        (b'i', _) => Box::new(move |bits| Number::Int(Type::int(8 * size as u32).wrap(bits.into()))),
        (b'f', 2) => float_of(FloatKind::F16),
        (b'f', 4) => Box::new(|bits| Number::Float(f32::from_bits(bits as u32).into())),
        (b'f', 8) => Box::new(|bits| Number::Float(f64::from_bits(bits))),
        // NumPy lacks bf16 and the 8-bit floats. `ml_dtypes` marks two of them in ways of their own, and the rest alike.
        (b'V', 2) => float_of(FloatKind::BF16),
        (b'f', 1) => float_of(FloatKind::F8E5M2),
        (b'V', 1) => match *element {
            Type::Float(float) if float.width() <= 8 => float_of(float),
            _ => refuse!("its elements are '{elements}', the bits of a float of 8 bits, and not {element}"),
        },
        _ => refuse!("its elements are '{elements}', and not booleans, integers or floats of at most 64 bits"),
    };
    let count = affordable(&shape)?;
    let needed = count * size;
    ensure!(data.len() == needed, "it has {} of data, but its sizes take {needed}", counted(data.len(), "byte"));
    let append = |bits: u64, &byte: &u8| bits << 8 | u64::from(byte);
    let bits = move |bytes: &[u8]| match elements.starts_with('>') {
        true => bytes.iter().fold(0, append),
        false => bytes.iter().rfold(0, append),
    };
    Ok((Numbers { count, at: Box::new(move |index| number(bits(&data[index * size..][..size]))) }, shape))
}
