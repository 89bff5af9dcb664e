//! Reads `loc(...)`.

use super::attributes::expanded_by;
use super::{Alias, Parser};
use crate::diagnostic::{Result, Span, reason, refuse};
use crate::ir::{Attr, Loc, Location};
use crate::sorting::Sorting;
use rustc_hash::FxHashMap;
use std::rc::Rc;

impl Parser<'_> {
    /// The location of an op or argument at `span`, with the `loc(...)` after it if there is one.
    pub fn trailing_loc(&mut self, span: Span) -> Result<Loc> {
        if !self.eat("loc") {
            return Ok(span.into());
        }
        let written = self.within("(", ")", |p| {
            let alias = p.here();
            let name = p.text_of(alias);
            if !name.starts_with('#') || name.contains('.') || p.attr_aliases.contains_key(name) {
                return p.location();
            }
            p.take(name.len());
            Ok(p.later_locations.entry(name).or_insert_with(|| (Rc::new(Location::Unknown), alias)).0.clone())
        })?;
        Ok(Loc { span, written: Some(written) })
    }

    /// Swaps each stand-in, known by its address, for the alias that was defined further down.
    pub(super) fn resolve_later_locations(&mut self) -> Result {
        let mut stand_ins: Vec<_> = self.later_locations.iter().collect();
        stand_ins.order_by_key(|(_, (_, span))| *span);
        let mut defined = FxHashMap::default();
        for (name, (stand_in, span)) in stand_ins {
            match self.attr_aliases.get(name) {
                Some(Alias { value: Attr::Location(location), bytes, .. }) => {
                    defined.insert(Rc::as_ptr(stand_in), (location, *bytes, *span))
                }
                _ => return Err(reason!(UndefinedAlias, "'{name}' is not defined as a location").at(*span)),
            };
        }
        for written in self.module.locs_mut().filter_map(|loc| loc.written.as_mut()) {
            if let Some(&(location, bytes, span)) = defined.get(&Rc::as_ptr(written)) {
                self.expanded_bytes = expanded_by(self.expanded_bytes, bytes, span)?;
                *written = location.clone();
            }
        }
        Ok(())
    }

    pub(super) fn location(&mut self) -> Result<Rc<Location>> {
        let start = self.here();
        self.nested(Self::any_location).map_err(|reason| reason.at(self.since(start)))
    }

    fn any_location(&mut self) -> Result<Rc<Location>> {
        let location = if self.at("#") {
            match self.location_attr()? {
                Attr::Location(location) => return Ok(location),
                other => refuse!("{other} is not a location"),
            }
        } else if self.at("\"") {
            let name = self.string_bytes()?.into();
            if self.eat(":") {
                self.file_location(name)?
            } else if self.at("(") {
                Location::Named(name, self.within("(", ")", Self::location)?)
            } else {
                Location::Named(name, Rc::new(Location::Unknown))
            }
        } else if self.eat("callsite") {
            self.within("(", ")", |p| {
                let callee = p.location()?;
                p.expect("at")?;
                Ok(Location::CallSite(callee, p.location()?))
            })?
        } else if self.eat("fused") {
            let metadata = self.at("<").then(|| self.within("<", ">", Self::attr)).transpose()?;
            return Ok(Location::fused(metadata, self.list("[", "]", Self::location)?));
        } else if self.eat("unknown") {
            Location::Unknown
        } else {
            return Err(self.expected("a location"));
        };
        Ok(Rc::new(location))
    }

    /// An alias is as deep as the location that it names, so that a printed chain of them reads back.
    fn location_attr(&mut self) -> Result<Attr> {
        let span = self.here();
        if self.text_of(span).contains('.') {
            return self.attr();
        }
        let name = self.sigiled(b'#', "an alias's name")?;
        let alias = self.attr_aliases.get(name).map(|it| (it.value.clone(), it.bytes, it.depth.saturating_sub(1)));
        self.expand(name, alias, span)
    }

    fn file_location(&mut self, file: Rc<[u8]>) -> Result<Location> {
        let number =
            |p: &mut Self| u32::try_from(p.integer()?).map_err(|_| reason!("a line or column is out of range"));
        let start = [number(self)?, if self.eat(":") { number(self)? } else { 0 }];
        let mut end = start;
        if self.eat("to") {
            end[0] = if self.at(":") { start[0] } else { number(self)? };
            self.expect(":")?;
            end[1] = number(self)?;
        }
        Ok(Location::File(file, start, end))
    }
}
