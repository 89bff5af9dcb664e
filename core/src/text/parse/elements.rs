//! Reads the constants of tensors: `dense`, `dense_resource` and `sparse`.

use super::Parser;
use crate::diagnostic::{Result, Span, counted, ensure, reason, refuse};
use crate::ir::{Attr, Dense, Type, element_count};

/// The bytes of `"0x..."`, given without its quotes.
pub(super) fn hex_bytes(text: &str) -> Result<Vec<u8>> {
    let malformed = || reason!("this string must be 0x and then two hex digits for each byte");
    let digits = text.strip_prefix("0x").ok_or_else(malformed)?;
    let mut bytes = vec![0; digits.len() / 2];
    faster_hex::hex_decode(digits.as_bytes(), &mut bytes).map_err(|_| malformed())?;
    Ok(bytes)
}

/// The sizes of nested lists, and `None` for an element that stands alone.
type Nesting = Option<Vec<i64>>;

impl<'s> Parser<'s> {
    /// Elements that are written without their type, which is `ty` and has static sizes.
    pub fn elements_of(&mut self, ty: &Type) -> Result<Attr> {
        let read = [Self::dense, Self::dense_resource, Self::sparse];
        read[self.one_of(&["dense", "dense_resource", "sparse"])?](self, Some(ty))
    }

    /// The type comes after the elements, so they are first only measured, and read once it is known.
    pub(super) fn dense(&mut self, implied: Option<&Type>) -> Result<Attr> {
        self.expect("<")?;
        let start = self.here();
        if self.at("\"") {
            let text = self.raw_string()?;
            let literal = self.since(start);
            self.expect(">")?;
            let ty = self.elements_type(implied)?;
            return if is_numeric(&ty) { from_hex(text, ty) } else { Ok(self.strings(literal, ty)) };
        }
        let nesting = if self.at(">") { Some(Vec::new()) } else { self.nesting()? };
        let literal = self.since(start);
        self.expect(">")?;
        let ty = self.elements_type(implied)?;
        let shape = ty.shape().unwrap_or(&[]);
        match nesting {
            Some(sizes) if sizes.is_empty() => {
                ensure!(element_count(shape) == Some(0), "no elements are given, but {ty} has some");
                return Ok(Dense::from_bytes(ty, Vec::new()).into());
            }
            Some(sizes) => ensure!(sizes == shape, "the elements have the shape {sizes:?}, but the type is {ty}"),
            None => {}
        }
        if is_numeric(&ty) {
            return self.elements_at(start, ty).map(Attr::from);
        }
        self.again_from(start, |p| p.only_strings(ty.element()))?;
        Ok(self.strings(literal, ty))
    }

    /// Elements of a type that is no builtin number can be written only as strings.
    fn only_strings(&mut self, element: &Type) -> Result {
        match self.peek() {
            b'[' => self.list("[", "]", |p| p.only_strings(element)).map(drop),
            b'"' => self.raw_string().map(drop),
            _ => Err(reason!("elements of type {element} cannot be written as numbers")
                .help(
                    "write the integers that store them, under a type such as tensor<2xi8>; the result keeps its type",
                )
                .at(self.here())),
        }
    }

    fn strings(&self, literal: Span, ty: Type) -> Attr {
        Attr::Verbatim(format!("dense<{}>", self.text_of(literal)).into(), ty)
    }

    fn elements_type(&mut self, implied: Option<&Type>) -> Result<Type> {
        if let Some(ty) = implied {
            return Ok(ty.clone());
        }
        let ty = self.colon_type()?;
        ensure!(
            ty.static_shape().is_some(),
            "a constant's elements need a tensor or vector type with known sizes, not {ty}"
        );
        Ok(ty)
    }

    /// Skips one element or list, and gives its shape.
    fn nesting(&mut self) -> Result<Nesting> {
        match self.peek() {
            b'[' => {}
            b'(' => return self.list("(", ")", |p| p.nested(Self::nesting)).map(|_| None),
            b'"' => return self.raw_string().map(|_| None),
            _ if self.eat("true") || self.eat("false") => return Ok(None),
            _ => return self.literal().map(|_| None),
        }
        let mut first = None;
        let item = |p: &mut Self| {
            let span = p.here();
            let nesting = p.nesting()?;
            match *first.get_or_insert_with(|| nesting.clone()) == nesting {
                true => Ok(()),
                false => Err(reason!("this item's shape differs from that of the first in its list").at(span)),
            }
        };
        let count = self.nested(|p| p.list("[", "]", item))?.len() as i64;
        Ok(Some([count].into_iter().chain(first.flatten().into_iter().flatten()).collect()))
    }

    /// Goes back to elements that were skipped, reads them, and returns to where the parser was.
    fn again_from(&mut self, start: Span, read: impl FnOnce(&mut Self) -> Result) -> Result {
        let resume = (self.position, self.previous_end);
        self.position = start.start as usize;
        read(self)?;
        (self.position, self.previous_end) = resume;
        Ok(())
    }

    fn elements_at(&mut self, start: Span, ty: Type) -> Result<Dense> {
        let mut bytes = Vec::new();
        self.again_from(start, |p| p.elements_into(ty.element(), &mut bytes))?;
        Ok(Dense::from_bytes(ty, bytes))
    }

    fn elements_into(&mut self, element: &Type, bytes: &mut Vec<u8>) -> Result {
        match element {
            _ if self.at("[") => self.list("[", "]", |p| p.elements_into(element, bytes)).map(drop),
            Type::Complex(part) => self.within("(", ")", |p| {
                p.elements_into(part, bytes)?;
                p.expect(",")?;
                p.elements_into(part, bytes)
            }),
            _ => self.scalar(element).map(|scalar| Dense::encode(&scalar, element, bytes)),
        }
    }

    pub(super) fn dense_resource(&mut self, implied: Option<&Type>) -> Result<Attr> {
        let name = self.within("<", ">", Self::resource_name)?;
        let ty = implied.cloned().map_or_else(|| self.colon_type(), Ok)?;
        ensure!(ty.shaped().is_some(), "a resource needs a tensor or vector type, not {ty}");
        Ok(Attr::Resource(name.into(), ty))
    }

    pub(super) fn resource_name(&mut self) -> Result<String> {
        if self.at("\"") { self.string() } else { self.word("a resource's name").map(str::to_owned) }
    }

    pub(super) fn sparse(&mut self, implied: Option<&Type>) -> Result<Attr> {
        self.expect("<")?;
        if self.eat(">") {
            return Ok(Attr::Verbatim("sparse<>".into(), self.elements_type(implied)?));
        }
        let (indices_start, indices) = (self.here(), self.nesting()?);
        self.expect(",")?;
        let (values_start, values) = (self.here(), self.nesting()?);
        let as_written = self.text_of(self.since(values_start));
        self.expect(">")?;
        let ty = self.elements_type(implied)?;
        let shape = ty.shape().unwrap_or(&[]);
        let rank = shape.len() as i64;
        let indices = indices.unwrap_or(vec![1, rank]);
        let count = indices.first().copied().unwrap_or(0);
        ensure!(
            indices == [count, rank] || (rank == 1 && indices == [count]),
            "each index of {ty} needs {rank} entries"
        );
        ensure!(
            values.is_none_or(|values| values == [count]),
            "there must be one value for each of the {count} indices"
        );
        let indices = self.elements_at(indices_start, Type::tensor(&indices, &Type::I64))?;
        let inside =
            indices.to_i64s().unwrap_or_default().iter().zip(shape.iter().cycle()).all(|(i, n)| (0..*n).contains(i));
        ensure!(inside, "an index lies outside {ty}");
        if !is_numeric(&ty) {
            self.again_from(values_start, |p| p.only_strings(ty.element()))?;
        }
        let values = match is_numeric(&ty) && !as_written.starts_with('"') {
            true => self.elements_at(values_start, Type::tensor(&[count], ty.element()))?.to_string(),
            false => as_written.to_owned(),
        };
        let mut indices = indices.to_string();
        // MLIR prints equal indices as one number, and then cannot read back a list of values beside it.
        if count > 1 && indices.parse::<i64>().is_ok() && values.starts_with(['[', '"']) {
            let list = |item: &str, times: i64| format!("[{}]", vec![item; times as usize].join(", "));
            indices = list(&list(&indices, rank), count);
        }
        Ok(Attr::Verbatim(format!("sparse<{indices}, {values}>").into(), ty))
    }

    /// The indices, one after another, and the values of what [`Self::sparse`] has kept as text.
    pub(super) fn sparse_parts(&mut self, ty: &Type) -> Result<(Vec<i64>, Attr)> {
        self.expect("sparse")?;
        self.expect("<")?;
        let (indices_start, indices) = (self.here(), self.nesting()?);
        self.expect(",")?;
        let hex = if self.at("\"") { Some(self.raw_string()?) } else { None };
        let (values_start, values) = (self.here(), if hex.is_none() { self.nesting()? } else { None });
        let count = indices.or(values).and_then(|sizes| sizes.first().copied()).unwrap_or(1);
        let indices_type = Type::tensor(&[count, ty.rank().unwrap_or(0) as i64], &Type::I64);
        let indices = self.elements_at(indices_start, indices_type)?.to_i64s();
        let values = match (hex, Type::tensor(&[count], ty.element())) {
            (Some(hex), list) => from_hex(hex, list)?,
            (None, list) => self.elements_at(values_start, list)?.into(),
        };
        Ok((indices.ok_or_else(|| reason!("it has too many indices"))?, values))
    }
}

fn is_numeric(ty: &Type) -> bool {
    ty.element().width().is_some() || matches!(ty.element(), Type::Complex(_))
}

fn from_hex(text: &str, ty: Type) -> Result<Attr> {
    let mut bytes = hex_bytes(text)?;
    let count = ty.shape().and_then(element_count).map_or(u64::MAX, |count| count as u64);
    let (size, width) = (Dense::element_size(ty.element()), ty.element().width());
    match width {
        Some(1) if matches!(bytes[..], [0 | 0xFF]) => bytes[0] &= 1,
        Some(1) if bytes.len() as u64 == count.div_ceil(8) => {
            bytes = (0..count as usize).map(|index| bytes[index / 8] >> (index % 8) & 1).collect();
        }
        Some(1) => refuse!("{} bytes are given, but {ty} takes one bit for each element", bytes.len()),
        Some(width) if width.div_ceil(8) as usize != size => {
            return Ok(Attr::Verbatim(format!("dense<\"{text}\">").into(), ty));
        }
        _ => {
            let fits = bytes.len() == size || Some(bytes.len() as u64) == count.checked_mul(size as u64);
            ensure!(
                fits,
                "{} bytes are given, but {ty} has {count} elements of {}",
                bytes.len(),
                counted(size, "byte")
            );
        }
    }
    Ok(Dense::from_bytes(ty, bytes).into())
}
