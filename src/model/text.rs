//! Small helpers for the sentences and commands that iamready prints.

use std::borrow::Cow;
use std::fmt::Display;

/// Hiding a shorter value would garble every name that happens to hold it.
pub const SHORTEST_SECRET: usize = 4;

/// Longer lists of names are cut in messages.
const MOST_LISTED: usize = 12;

/// The known name that `name` is most likely a slip for.
pub fn nearest<S: AsRef<str>>(name: &str, known: impl IntoIterator<Item = S>) -> Option<S> {
    // Distance is quadratic, and nothing this long is a slip.
    let name = name.to_lowercase().chars().take(200).collect::<String>();
    let scored = known.into_iter().map(|candidate| {
        let lower = candidate.as_ref().to_lowercase();
        let part_of = name.len() > 2 && lower.starts_with(&name);
        let likeness = strsim::normalized_damerau_levenshtein(&name, &lower);
        (
            if part_of { likeness.max(0.6) } else { likeness },
            candidate,
        )
    });
    scored
        .filter(|(score, _)| *score >= 0.6)
        .min_by(|a, b| b.0.total_cmp(&a.0))
        .map(|(_, candidate)| candidate)
}

/// The cure for an unknown name.
pub fn suggestion<S: AsRef<str>>(name: &str, known: impl IntoIterator<Item = S>) -> String {
    let known: Vec<S> = known.into_iter().collect();
    let names = || known.iter().map(AsRef::as_ref);
    match nearest(name, names()) {
        Some(near) => format!("did you mean `{near}`?"),
        None if known.is_empty() => "there are none here; remove it".to_owned(),
        None => format!("use one of: {}", some_of(names())),
    }
}

pub fn join<T: Display>(items: impl IntoIterator<Item = T>, between: &str) -> String {
    items
        .into_iter()
        .map(|item| item.to_string())
        .collect::<Vec<_>>()
        .join(between)
}

/// The first few of a list, and how many more there are.
pub fn some_of<T: Display>(items: impl IntoIterator<Item = T>) -> String {
    let mut items = items.into_iter();
    let listed = join(items.by_ref().take(MOST_LISTED), ", ");
    match items.count() {
        0 => listed,
        more => format!("{listed} and {more} more"),
    }
}

/// "1 file", "2 files".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// One word of a POSIX shell command.
pub fn shell_word(word: &str) -> Cow<'_, str> {
    let plain = |c: char| c.is_ascii_alphanumeric() || "-_./:=@,+%".contains(c);
    if !word.is_empty() && word.chars().all(plain) {
        word.into()
    } else if word.chars().any(is_unprintable) {
        // Inside `$'…'` every byte can be spelled, so the command stays on one harmless line.
        let spelled = word.bytes().map(|byte| {
            if plain(byte.into()) {
                char::from(byte).to_string()
            } else {
                format!("\\{byte:03o}")
            }
        });
        format!("$'{}'", spelled.collect::<String>()).into()
    } else {
        format!("'{}'", word.replace('\'', r"'\''")).into()
    }
}

pub fn shell_command<S: AsRef<str>>(words: impl IntoIterator<Item = S>) -> String {
    join(
        words
            .into_iter()
            .map(|word| shell_word(word.as_ref()).into_owned()),
        " ",
    )
}

/// Spells out what a terminal would act on: escape sequences, line breaks and direction overrides.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.chars().any(is_unprintable) {
        return without_commands(text);
    }
    without_commands(text)
        .chars()
        .map(|c| {
            if is_unprintable(c) {
                c.escape_default().to_string()
            } else {
                c.to_string()
            }
        })
        .collect()
}

/// Azure Pipelines obeys `##vso[` anywhere in a line, and both it and GitHub's runner obey `##[`.
fn without_commands(text: &str) -> Cow<'_, str> {
    if text.contains("##") {
        text.replace("##vso[", "## vso[")
            .replace("##[", "## [")
            .into()
    } else {
        text.into()
    }
}

pub fn is_unprintable(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn suggests_the_nearest_name_or_lists_them() {
        assert_eq!(
            suggestion("bastoin", ["stack", "bastion"]),
            "did you mean `bastion`?"
        );
        assert_eq!(
            suggestion("tkg", ["capa", "tkg-aws"]),
            "did you mean `tkg-aws`?"
        );
        assert_eq!(
            suggestion("zzz", ["stack", "bastion"]),
            "use one of: stack, bastion"
        );
    }

    #[cfg(unix)]
    #[test]
    fn a_shell_reads_quoted_words_back_unchanged() {
        for word in [
            "a b",
            "it's",
            "$(x) `y` ${z}",
            "",
            "line\nbreak\u{1b}[31m é",
            "*",
            "~",
        ] {
            let script = format!("printf %s {}", shell_word(word));
            let output = std::process::Command::new("bash")
                .args(["-c", &script])
                .output()
                .unwrap();
            assert_eq!(String::from_utf8(output.stdout).unwrap(), word);
            assert_eq!(printable(&script), script);
        }
    }
}
