//! Parts of a manifest's value that a later tool fills in: `$NAME`, `${name}`, `$(NAME)` and `{{ name }}`.

use crate::model::Pattern;

pub fn has_placeholder(value: &str) -> bool {
    !as_pattern("", value).unset.is_empty()
}

/// The value with a wildcard for each placeholder, which counts as `field` being unset.
pub(super) fn as_pattern(field: &str, value: &str) -> Pattern {
    let (mut pattern, mut rest) = (Pattern::default(), value);
    // No name is near this long, and an opening that is never closed costs a search to the end.
    let may_hold_one = value.len() <= 10_000;
    while let Some(first) = rest.chars().next() {
        if let Some(after) = may_hold_one.then(|| after_placeholder(rest)).flatten() {
            pattern.text.push('*');
            pattern.unset.insert(field.to_owned());
            rest = after;
        } else {
            pattern.text.push(first);
            rest = rest.get(first.len_utf8()..).unwrap_or_default();
        }
    }
    pattern
}

fn after_placeholder(text: &str) -> Option<&str> {
    let bracketed = [("${", "}"), ("$(", ")"), ("{{", "}}")]
        .into_iter()
        .find_map(|(open, close)| Some(text.strip_prefix(open)?.split_once(close)?.1));
    let name = text
        .strip_prefix('$')
        .filter(|name| name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_'));
    bracketed
        .or(name
            .map(|name| name.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '_')))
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
}
