//! The options that one pass runs with.

/// Every option of the pass, with its default where none was given. The pipeline has checked the values.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Settings(pub Vec<(&'static str, String)>);

impl Settings {
    /// Whether the pass has that option, for a rule that several passes share.
    pub fn has(&self, name: &str) -> bool {
        self.0.iter().any(|(known, _)| *known == name)
    }

    pub fn text(&self, name: &str) -> &str {
        let value = self.0.iter().find(|(known, _)| *known == name);
        debug_assert!(value.is_some(), "the pass has no option {name}");
        value.map_or("", |(_, value)| value)
    }

    pub fn integer(&self, name: &str) -> i64 {
        self.text(name).parse().unwrap_or(0)
    }

    pub fn number(&self, name: &str) -> f64 {
        self.text(name).parse().unwrap_or(0.0)
    }

    pub fn list(&self, name: &str) -> Vec<&str> {
        self.text(name).split_terminator(',').collect()
    }

    pub fn flag(&self, name: &str) -> bool {
        self.text(name) == "true"
    }
}
