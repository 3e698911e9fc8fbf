//! Parts of a manifest's value that a later tool fills in: `$NAME`, `${name}`, `$(NAME)` and `{{ name }}`.

use super::node::{Node, Value};
use crate::model::Pattern;

/// Stands for a value that is set, and known only after apply.
pub const UNKNOWN: &str = "${unknown}";
/// The same where it may turn out not to be set.
pub const MAYBE: &str = "${maybe}";
/// Starts a label, which stands for the same within an Azure id and says what it waits on.
pub const OPEN: &str = "(unresolved:";
/// The variables that say where a deployment is, each with what stands for it until it is known.
pub const OWN_PLACE: [(&str, &str); 3] = [
    ("partition", "${partition}"),
    ("region", "${region}"),
    ("account", "${account}"),
];

/// No name is near this long, and an opening that is never closed costs a search to the end.
const LONGEST: usize = 10_000;

pub fn has_placeholder(value: &str) -> bool {
    value.contains(['$', '{']) && pieces(value).any(|piece| matches!(piece, Piece::Placeholder(_)))
}

/// Whether a config's value is final. People also write `<NAME>` for what is yet to be filled in.
pub fn is_final(value: &str) -> bool {
    !value.contains(['$', '<', '{'])
}

/// The value with a wildcard for each placeholder, which counts as `field` being unset.
pub fn as_pattern(field: &str, value: &str) -> Pattern {
    let mut pattern = Pattern::default();
    for piece in pieces(value) {
        match piece {
            Piece::Letter(letter) => pattern.text.push(letter),
            Piece::Placeholder(_) => {
                pattern.text.push('*');
                pattern.unset.insert(field.to_owned());
            }
        }
    }
    pattern
}

/// Puts `default` in the place of each `${NAME:=default}`, and says whether there was one.
pub fn take_defaults(node: &mut Node) -> bool {
    let in_all = |nodes: &mut dyn Iterator<Item = &mut Node>| {
        nodes.map(take_defaults).filter(|took| *took).count() > 0
    };
    match &mut node.value {
        Value::List(items) => in_all(&mut items.iter_mut()),
        Value::Map(entries) => in_all(&mut entries.iter_mut().map(|(_, value)| value)),
        Value::Bare(text) | Value::Text(text) if text.contains("${") => {
            let filled = replaced(text, default_of);
            std::mem::replace(text, filled) != *text
        }
        Value::Null | Value::Bare(_) | Value::Text(_) => false,
    }
}

/// With each placeholder replaced for which there is a `value`.
pub fn replaced<'a, T: AsRef<str>>(text: &'a str, value: impl Fn(&'a str) -> Option<T>) -> String {
    let mut filled = String::new();
    for piece in pieces(text) {
        match piece {
            Piece::Letter(letter) => filled.push(letter),
            Piece::Placeholder(whole) => {
                filled.push_str(value(whole).as_ref().map_or(whole, T::as_ref));
            }
        }
    }
    filled
}

fn default_of(placeholder: &str) -> Option<&str> {
    let inner = placeholder.strip_prefix("${")?.strip_suffix('}')?;
    let rest = inner.trim_start_matches(is_of_name);
    let default = [":=", ":-", "="]
        .into_iter()
        .find_map(|sign| rest.strip_prefix(sign))?;
    // The tool fills it in before the file is parsed, so the quotes are YAML's.
    Some(default.trim_matches('"'))
}

/// A part of a value.
pub enum Piece<'a> {
    Letter(char),
    Placeholder(&'a str),
}

pub fn pieces(value: &str) -> impl Iterator<Item = Piece<'_>> {
    let mut rest = value;
    std::iter::from_fn(move || {
        let first = rest.chars().next()?;
        let after = (value.len() <= LONGEST).then(|| after_placeholder(rest));
        let length = after.flatten().map(|after| rest.len() - after.len());
        let piece;
        (piece, rest) = rest.split_at_checked(length.unwrap_or(first.len_utf8()))?;
        Some(length.map_or(Piece::Letter(first), |_| Piece::Placeholder(piece)))
    })
}

fn after_placeholder(text: &str) -> Option<&str> {
    if let Some(inner) = text.strip_prefix("${") {
        // A default may hold placeholders of its own.
        let mut depth = 1_usize;
        let end = inner.find(|letter| {
            depth += usize::from(letter == '{');
            depth -= usize::from(letter == '}');
            depth == 0
        })?;
        return inner.get(end + 1..);
    }
    let bracketed = [("$(", ")"), ("{{", "}}")]
        .into_iter()
        .find_map(|(open, close)| Some(text.strip_prefix(open)?.split_once(close)?.1));
    let name = text
        .strip_prefix('$')
        .filter(|name| name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_'));
    bracketed.or(name.map(|name| name.trim_start_matches(is_of_name)))
}

fn is_of_name(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_'
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn placeholders_become_wildcards_and_other_text_stays() {
        for (value, pattern) in [
            ("$NAME", "*"),
            ("logs-${env:=dev}-é", "logs-*-é"),
            ("$(A).$B_2-{{ c }}", "*.*-*"),
            ("cost$5-${open-{{-$", "cost$5-${open-{{-$"),
        ] {
            assert_eq!(as_pattern("spec.name", value).text, pattern);
            assert_eq!(has_placeholder(value), value != pattern);
        }
    }

    #[test]
    fn a_default_takes_the_place_of_its_placeholder() {
        for (value, filled) in [
            ("${A:=nlb}", "nlb"),
            ("x-${A:-1}-${B}-${C=2}", "x-1-${B}-2"),
            ("${VNET:=${CLUSTER}-vnet}", "${CLUSTER}-vnet"),
            ("${KEY:=\"\"}", ""),
            ("${cluster-name}", "${cluster-name}"),
        ] {
            let mut node = Node::new(1, Value::Bare(value.to_owned()));
            assert_eq!(take_defaults(&mut node), value != filled);
            assert_eq!(node.text(), Some(filled));
        }
    }
}
