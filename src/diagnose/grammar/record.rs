//! Fields of JSON records. A record may be cut short, or have lost a level of quoting, so no JSON parser would do.

use std::ops::Range;

use crate::diagnose::text::{Cursor, PhraseMatch};

/// The object that holds the phrase, `levels` out, and where it lies. A missing brace leaves that side open.
pub fn enclosing<'a>(matched: &PhraseMatch<'a>, levels: usize) -> (&'a str, Range<usize>) {
    let (before, after) = (matched.before.as_bytes(), matched.after.as_bytes());
    let opening = unmatched(
        memchr::memrchr2_iter(b'{', b'}', before),
        |at| before[at] == b'{',
        levels,
    );
    let closing = unmatched(
        memchr::memchr2_iter(b'{', b'}', after),
        |at| after[at] == b'}',
        levels,
    );
    let (back, forth) = (
        before.len() - opening.unwrap_or(0),
        closing.unwrap_or(after.len()),
    );
    (
        matched.around(back, forth),
        matched.start() - back..matched.end() + forth,
    )
}

fn unmatched(
    mut braces: impl Iterator<Item = usize>,
    leads_out: impl Fn(usize) -> bool,
    mut depth: usize,
) -> Option<usize> {
    braces.find(|&at| {
        depth = if leads_out(at) {
            depth.saturating_sub(1)
        } else {
            depth + 1
        };
        depth == 0
    })
}

/// What follows the first `"key":`.
pub fn after_key<'a>(text: &'a str, key: &str) -> Option<&'a str> {
    memchr::memmem::find_iter(text.as_bytes(), key.as_bytes()).find_map(|at| {
        if text
            .get(..at)?
            .ends_with(|c: char| c.is_ascii_alphanumeric())
        {
            return None;
        }
        text.get(at + key.len()..)?
            .trim_start_matches(['"', '\'', ' '])
            .strip_prefix([':', '='])
    })
}

/// The plain value at the end of a path of keys, each found after the one before it.
pub fn field<'a>(text: &'a str, path: &[&str]) -> Option<&'a str> {
    let value = path
        .iter()
        .try_fold(text, |text, key| after_key(text, key))?
        .trim_start();
    if value.starts_with(['{', '[']) || value.starts_with("null") {
        return None;
    }
    Cursor(value).quoted()
}

/// Whether the text ends in `"key": "`, so that what follows is that key's value.
pub fn ends_in_key(text: &str, key: &str) -> bool {
    text.trim_end_matches(['"', '\'', ' ', ':', '='])
        .ends_with(key)
}
