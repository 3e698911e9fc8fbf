//! Undoing what happens to a document between the command that prints it and the file.

use std::io::Read;

use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::model::{Error, Result};

/// Transcodes what a byte-order mark calls UTF-16, as PowerShell's `>` writes it. All else passes as it is, valid or not.
pub fn as_utf8(reader: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new()
        .utf8_passthru(true)
        .strip_bom(true)
        .build(reader)
}

/// The document in bytes that came through [`as_utf8`].
pub fn text(bytes: Vec<u8>) -> Result<String> {
    match String::from_utf8(bytes) {
        Ok(text) if !text.contains('\0') => Ok(unwrapped(blank_preamble(text))),
        _ => Err(
            Error::new("it is neither UTF-8 nor UTF-16 with a byte-order mark")
                .cure("pass a text file, saved as UTF-8"),
        ),
    }
}

/// A document that was printed alone by `--query` is a JSON string, or is percent-encoded, or both.
fn unwrapped(mut text: String) -> String {
    let starts = |text: &str, opening: &str| {
        text.trim_start()
            .get(..opening.len())
            .is_some_and(|own| own.eq_ignore_ascii_case(opening))
    };
    let is_quoted = starts(&text, "\"{") || starts(&text, "\"%7B");
    if is_quoted && let Ok(inner) = serde_json::from_str(&text) {
        text = inner;
    }
    if starts(&text, "%7B") {
        percent_encoding::percent_decode_str(&text)
            .decode_utf8_lossy()
            .into_owned()
    } else {
        text
    }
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
