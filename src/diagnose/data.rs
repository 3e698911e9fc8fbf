//! The files of `data/diagnose`, and the search for the phrases that they and the grammars list.

use aho_corasick::{AhoCorasick, MatchKind};
use serde::de::DeserializeOwned;

use crate::input::Source;
use crate::model::{Error, Result};

/// Parses the embedded text of a file in that folder.
pub fn built_in<T: DeserializeOwned>(name: &str, text: &str) -> Result<T> {
    Source::new(&format!("data/diagnose/{name}"), text).parse()
}

pub fn phrase_finder<'a>(phrases: impl IntoIterator<Item = &'a str>) -> Result<AhoCorasick> {
    let finder = AhoCorasick::builder()
        .match_kind(MatchKind::LeftmostLongest)
        .build(phrases);
    finder.map_err(|error| Error::new(format!("cannot search for the known phrases: {error}")))
}
