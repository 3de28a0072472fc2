//! Reading JSON that another program or a person wrote.

use serde_json::Value;

/// Lenient access: a value of another type counts as absent.
pub trait Loose {
    fn pairs(&self) -> impl Iterator<Item = (&str, &Value)>;
    fn list(&self) -> &[Value];
    /// A string that is not blank.
    fn text(&self) -> Option<&str>;
    /// A boolean, also when it was written as a string.
    fn flag(&self) -> Option<bool>;

    fn texts(&self) -> impl Iterator<Item = &str> {
        self.list().iter().filter_map(Loose::text)
    }

    /// The entries of a map to booleans.
    fn flags(&self) -> impl Iterator<Item = (&str, bool)> {
        self.pairs().filter_map(|(key, value)| Some((key, value.flag()?)))
    }
}

impl Loose for Value {
    fn pairs(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.as_object().into_iter().flatten().map(|(key, value)| (key.as_str(), value))
    }

    fn list(&self) -> &[Value] {
        self.as_array().map_or(&[], Vec::as_slice)
    }

    fn text(&self) -> Option<&str> {
        self.as_str().filter(|text| !text.trim().is_empty())
    }

    fn flag(&self) -> Option<bool> {
        match self.as_str() {
            Some("true" | "1") => Some(true),
            Some("false" | "0") => Some(false),
            _ => self.as_bool(),
        }
    }
}
