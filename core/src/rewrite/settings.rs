//! The options that one pass runs with.

/// Every option of the pass, with its default where none was given. The pipeline has checked the values.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Settings(pub Vec<(&'static str, String)>);

impl Settings {
    pub fn text(&self, name: &str) -> &str {
        let value = self.0.iter().find(|(known, _)| *known == name);
        debug_assert!(value.is_some(), "the pass has no option {name}");
        value.map_or("", |(_, value)| value)
    }

    pub fn flag(&self, name: &str) -> bool {
        self.text(name) == "true"
    }
}
