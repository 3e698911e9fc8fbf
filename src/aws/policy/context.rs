//! What the evaluator may ask of a request's condition keys.

/// What is known of a condition key in a request.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum KeyState<'a> {
    Absent,
    One(&'a str),
    Many(&'a [String]),
    /// The request carries it, with a value that is not known.
    Present,
    Unknown,
}

impl KeyState<'_> {
    /// Whether its value is still to be learned.
    pub fn is_open(self) -> bool {
        matches!(self, Self::Present | Self::Unknown)
    }
}

/// A request's context. Keys are asked for in lower case.
pub trait Keys {
    fn get(&self, key: &str) -> KeyState<'_>;

    /// Whether AWS types the key as multivalued.
    fn is_list(&self, key: &str) -> bool;
}
