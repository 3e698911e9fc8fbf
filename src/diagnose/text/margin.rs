//! What collectors and quoting put before every line, and so into the middle of a wrapped message.

/// The line without its indentation, timestamp, pod name, level and quotation marks.
pub fn strip(mut line: &str) -> &str {
    loop {
        line = line.trim_ascii_start();
        let rest = match line.as_bytes().first() {
            Some(b'|' | b'>' | b'#') => line.get(1..),
            Some(b'0'..=b'9') => after_timestamp(line),
            Some(b's') => line
                .strip_prefix("stdout F ")
                .or_else(|| line.strip_prefix("stderr F ")),
            Some(b'[') => line.strip_prefix("[pod/").and_then(after_word),
            Some(b'l') => line
                .strip_prefix("level=")
                .and_then(after_word)
                .and_then(|rest| rest.strip_prefix("msg=")),
            Some(b'E') => line.strip_prefix("ERROR "),
            _ => None,
        };
        match rest {
            Some(rest) => line = rest,
            None => return line,
        }
    }
}

fn after_timestamp(line: &str) -> Option<&str> {
    let [_, _, _, _, b'-', _, _, b'-', _, _, b'T', ..] = line.as_bytes() else {
        return None;
    };
    Some(line.trim_start_matches(|c| matches!(c, '0'..='9' | '-' | '+' | ':' | '.' | 'T' | 'Z')))
}

fn after_word(text: &str) -> Option<&str> {
    text.split_once(' ').map(|(_, rest)| rest)
}
