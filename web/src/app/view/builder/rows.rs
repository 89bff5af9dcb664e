//! The builder's list, and the edits to it.

use stepdown_core::engine::outline::{Entry, PassInfo};

/// Stays with a pass as it moves, so that the focus and its open options do.
pub type RowId = u32;

#[derive(Clone, PartialEq)]
pub struct Row {
    pub id: RowId,
    pub entry: Entry,
}

pub enum Edit {
    Add(String),
    Remove(RowId),
    MoveTo(RowId, usize),
    MoveBy(RowId, isize),
    Switch(RowId, bool),
    /// Gives an option a value, or leaves it to its default.
    Set(RowId, String, Option<String>),
    /// Replaces a named pipeline by its passes.
    Expand(RowId),
}

#[derive(Default)]
pub struct Rows {
    rows: Vec<Row>,
    last_id: RowId,
}

impl Rows {
    pub fn all(&self) -> &[Row] {
        &self.rows
    }

    pub fn entries(&self) -> Vec<Entry> {
        self.rows.iter().map(|row| row.entry.clone()).collect()
    }

    /// Takes the passes of another text. One that was there before keeps its row.
    pub fn replace(&mut self, entries: Vec<Entry>) {
        let mut old = std::mem::take(&mut self.rows);
        for entry in entries {
            let row = match old.iter().position(|row| row.entry.name == entry.name) {
                Some(index) => Row { id: old.remove(index).id, entry },
                None => self.new_row(entry),
            };
            self.rows.push(row);
        }
    }

    /// Takes the same passes, as they were written.
    pub fn settle(&mut self, entries: Vec<Entry>) {
        self.rows.iter_mut().zip(entries).for_each(|(row, entry)| row.entry = entry);
    }

    /// Says what was done, where no control shows it.
    pub fn apply(&mut self, edit: Edit, catalog: &[PassInfo]) -> Option<String> {
        match edit {
            Edit::Add(name) => {
                let row = self.new_row(Entry::new(&name));
                self.rows.push(row);
                Some(format!("Added {name} as pass {}.", self.rows.len()))
            }
            Edit::Remove(id) => Some(format!("Removed {}.", self.rows.remove(self.index(id)?).entry.name)),
            Edit::MoveTo(id, place) => {
                let row = self.rows.remove(self.index(id)?);
                let place = place.min(self.rows.len());
                let done = format!("{} is now pass {} of {}.", row.entry.name, place + 1, self.rows.len() + 1);
                self.rows.insert(place, row);
                Some(done)
            }
            Edit::MoveBy(id, places) => {
                self.apply(Edit::MoveTo(id, self.index(id)?.checked_add_signed(places)?), catalog)
            }
            Edit::Switch(id, on) => {
                self.entry(id)?.on = on;
                None
            }
            Edit::Set(id, option, value) => {
                self.entry(id)?.set(&option, value);
                None
            }
            Edit::Expand(id) => self.expand(id, catalog),
        }
    }

    fn expand(&mut self, id: RowId, catalog: &[PassInfo]) -> Option<String> {
        let (index, named) = (self.index(id)?, self.entry(id)?.clone());
        let parts = &catalog.iter().find(|pass| pass.name == named.name)?.parts;
        self.rows.remove(index);
        for part in parts.iter().rev() {
            let modules = named.nest.iter().flatten().filter(|anchor| *anchor != "func.func");
            let nest = modules.chain(part.nest.iter().flatten()).cloned().collect();
            let row = self.new_row(Entry { on: named.on, nest: Some(nest), ..part.clone() });
            self.rows.insert(index, row);
        }
        Some(format!("Replaced {} by its {} passes.", named.name, parts.len()))
    }

    fn new_row(&mut self, entry: Entry) -> Row {
        self.last_id = self.last_id.wrapping_add(1);
        Row { id: self.last_id, entry }
    }

    fn index(&self, id: RowId) -> Option<usize> {
        self.rows.iter().position(|row| row.id == id)
    }

    fn entry(&mut self, id: RowId) -> Option<&mut Entry> {
        self.rows.iter_mut().find(|row| row.id == id).map(|row| &mut row.entry)
    }
}
