//! Holes: the parts of a template's or a plan's text that are not known yet.
//!
//! A hole is marked within the text itself, because templates splice values into JSON that is parsed only afterwards.
//! Two texts with the same holes are the same text, which is how a role with a generated name finds its policies.

use crate::model::Unread;

/// From Unicode's private use area. A hole is `START`, a letter for its kind, a sentence, and `END`.
const START: char = '\u{e000}';
const END: char = '\u{e001}';
const UNRESOLVED: char = 'r';
const UNSUPPORTED: char = 'u';
const OWN_PLACE: char = 'p';

/// `why` is a sentence that names the attribute or parameter.
pub fn unresolved(why: &str) -> String {
    new(UNRESOLVED, why)
}

pub fn unsupported(why: &str) -> String {
    new(UNSUPPORTED, why)
}

/// The deployment's own account or region, where nobody has said which that is.
pub fn own_place(why: &str) -> String {
    new(OWN_PLACE, why)
}

fn new(kind: char, why: &str) -> String {
    let why = why
        .replace(
            |c: char| c.is_control() || [START, END, '\\'].contains(&c),
            "",
        )
        .replace('"', "'");
    format!("{START}{kind}{why}{END}")
}

/// Why a text is not known, if it is not.
pub fn first(text: &str) -> Option<Unread> {
    holes(text).next().map(reason)
}

/// The same, for a resource pattern. The deployment's own place is in doubt to nobody, since the needs are there too.
pub fn first_foreign(text: &str) -> Option<Unread> {
    holes(text)
        .find(|hole| !hole.starts_with(OWN_PLACE))
        .map(reason)
}

/// The first hole itself, to stand for whatever is computed from the text.
pub fn carried(text: &str) -> Option<String> {
    first(text).map(|why| {
        if let Unread::Unsupported(why) = why {
            unsupported(&why)
        } else {
            unresolved(&why.to_string())
        }
    })
}

/// The text with `*` for each hole.
pub fn widened(text: &str) -> String {
    let mut parts = text.split(START);
    let start = parts.next().unwrap_or_default().to_owned();
    parts.fold(start, |text, part| {
        text + "*" + part.split_once(END).map_or("", |(_, rest)| rest)
    })
}

fn holes(text: &str) -> impl Iterator<Item = &str> {
    text.split(START)
        .skip(1)
        .map(|part| part.split(END).next().unwrap_or_default())
}

fn reason(hole: &str) -> Unread {
    let why = hole.chars().skip(1).collect();
    if hole.starts_with(UNSUPPORTED) {
        Unread::Unsupported(why)
    } else {
        Unread::Unresolved(why)
    }
}
