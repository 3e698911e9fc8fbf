//! Undoing what happens to a document between the command that prints it and the file.

use crate::model::{Error, Result};

pub fn text(bytes: Vec<u8>) -> Result<String> {
    decode(bytes).map(blank_preamble).map(unwrapped)
}

/// A document that was printed alone by `--query` is a JSON string, or is percent-encoded, or both.
fn unwrapped(text: String) -> String {
    let starts = |text: &str, opening: &str| {
        text.trim_start()
            .get(..opening.len())
            .is_some_and(|own| own.eq_ignore_ascii_case(opening))
    };
    let is_quoted = starts(&text, "\"{") || starts(&text, "\"%7B");
    let text = is_quoted
        .then(|| serde_json::from_str(&text).ok())
        .flatten()
        .unwrap_or(text);
    if starts(&text, "%7B") {
        percent_encoding::percent_decode_str(&text)
            .decode_utf8_lossy()
            .into_owned()
    } else {
        text
    }
}

/// UTF-8, or UTF-16 as PowerShell's `>` writes it.
fn decode(mut bytes: Vec<u8>) -> Result<String> {
    let not_text =
        || Error::new("it is not UTF-8 or UTF-16 text").cure("pass YAML or JSON, saved as UTF-8");
    let (encoding, mark) =
        encoding_rs::Encoding::for_bom(&bytes).unwrap_or(match bytes.as_slice() {
            [1..=0x7f, 0, ..] => (encoding_rs::UTF_16LE, 0),
            [0, 1..=0x7f, ..] => (encoding_rs::UTF_16BE, 0),
            _ => (encoding_rs::UTF_8, 0),
        });
    bytes.drain(..mark);
    let text = if encoding == encoding_rs::UTF_8 {
        String::from_utf8(bytes).ok()
    } else {
        encoding
            .decode_without_bom_handling_and_without_replacement(&bytes)
            .map(Into::into)
    };
    text.filter(|text| !text.contains('\0'))
        .ok_or_else(not_text)
}

/// Empties the warning lines that a CLI printed above its output, keeping line numbers.
fn blank_preamble(mut text: String) -> String {
    let is_warning = |line: &str| {
        let line = line
            .trim_start_matches(['[', '\u{1b}', '3', '9', 'm'])
            .to_ascii_lowercase();
        line.starts_with("warning")
            || line.contains("warning: ")
            || line.trim_start().starts_with("warnings.warn(")
    };
    let could_be_data = |line: &str| {
        line.len() > 2_000
            || line.trim_start().starts_with(['{', '#', '"'])
            || line.starts_with("[{")
    };
    let preamble = text
        .split_inclusive('\n')
        .take_while(|line| line.trim().is_empty() || (!could_be_data(line) && is_warning(line)));
    let (bytes, lines) = preamble.fold((0, 0), |(bytes, lines), line| {
        (bytes + line.len(), lines + 1)
    });
    // Above YAML, a line that merely mentions a warning may be data.
    let is_certain = text
        .lines()
        .next()
        .is_some_and(|line| line.starts_with("WARNING: ") || line.contains(".py:"));
    if bytes > 0
        && (is_certain
            || text
                .get(bytes..)
                .is_some_and(|rest| rest.trim_start().starts_with(['{', '['])))
    {
        text.replace_range(..bytes, &"\n".repeat(lines));
    }
    text
}
