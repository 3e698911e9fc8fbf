//! What the escapes of JSON, Go, YAML, HTML and terminals stand for.

const ESCAPE: char = '\u{1b}';

const ENTITIES: [(&str, char); 8] = [
    ("&#39;", '\''),
    ("&#x27;", '\''),
    ("&apos;", '\''),
    ("&#34;", '"'),
    ("&quot;", '"'),
    ("&lt;", '<'),
    ("&gt;", '>'),
    ("&amp;", '&'),
];

/// How many bytes stand for themselves: printable ASCII, up to a backslash, an ampersand or two spaces in a row.
pub fn plain_length(bytes: &[u8]) -> usize {
    let mut length = 0;
    while let Some(&[word @ .., next]) = bytes.get(length..).and_then(<[u8]>::first_chunk::<9>) {
        let word = u64::from_le_bytes(word);
        match stops(word, word >> 8 | u64::from(next) << 56) {
            0 => length += 8,
            stops => return length + stops.trailing_zeros() as usize / 8,
        }
    }
    let stops_at = |at: &usize| {
        stops(
            bytes[*at].into(),
            bytes.get(at + 1).copied().unwrap_or(0).into(),
        ) & 0x80
            != 0
    };
    (length..bytes.len()).find(stops_at).unwrap_or(bytes.len())
}

/// Tests eight bytes at once, because every byte of a log passes here. The first that is not plain gets its top bit
/// set; the bits of those after it mean nothing.
fn stops(word: u64, following: u64) -> u64 {
    let each = |byte: u8| u64::from_le_bytes([byte; 8]);
    let below = |word: u64, limit: u8| word.wrapping_sub(each(limit)) & !word;
    let is = |byte: u8| below(word ^ each(byte), 1);
    let two_spaces = below((word ^ each(b' ')) | (following ^ each(b' ')), 1);
    (word | below(word, b' ') | is(0x7f) | is(b'\\') | is(b'&') | two_spaces) & each(0x80)
}

/// Takes one character or escape from the front, and gives the plain character that it means, if any.
pub fn take(rest: &mut &str) -> Option<char> {
    let meant = match take_char(rest)? {
        '\\' => after_backslash(rest)?,
        other => other,
    };
    match meant {
        '&' => Some(after_ampersand(rest)),
        ESCAPE => {
            skip_terminal_sequence(rest);
            None
        }
        // UTF-16 that was appended to a UTF-8 log has a NUL beside each letter.
        '\0'
        | '\u{200b}'..='\u{200f}'
        | '\u{202a}'..='\u{202e}'
        | '\u{2066}'..='\u{2069}'
        | '\u{feff}' => None,
        '\u{2018}' | '\u{2019}' => Some('\''),
        '\u{201c}' | '\u{201d}' => Some('"'),
        // Box drawing.
        '\u{2500}'..='\u{257f}' => Some(' '),
        _ if meant.is_control() || meant.is_whitespace() => Some(' '),
        _ => Some(meant),
    }
}

fn take_char(rest: &mut &str) -> Option<char> {
    let mut chars = rest.chars();
    let first = chars.next()?;
    *rest = chars.as_str();
    Some(first)
}

/// Each round of escaping doubles the backslashes, so any number of them reads as one.
fn after_backslash(rest: &mut &str) -> Option<char> {
    *rest = rest.trim_start_matches('\\');
    let (meant, length) = match rest.as_bytes() {
        [b'n' | b'r' | b't' | b' ', ..] => (' ', 1),
        [same @ (b'"' | b'\'' | b'/'), ..] => (char::from(*same), 1),
        [b'&', ..] => ('&', 1),
        [b'e', b'[', ..] => (ESCAPE, 1),
        [b'0', b'3', b'3', ..] => (ESCAPE, 3),
        [b'u', ..] => {
            hex(rest, 4).map_or(('\\', 0), |code| (char::from_u32(code).unwrap_or(' '), 5))
        }
        // Above ASCII these are the bytes of UTF-8, nearly always of a box.
        [b'x', ..] => hex(rest, 2).map_or(('\\', 0), |code| {
            (
                char::from_u32(code).filter(char::is_ascii).unwrap_or(' '),
                3,
            )
        }),
        _ => ('\\', 0),
    };
    *rest = rest.get(length..)?;
    Some(meant)
}

fn hex(text: &str, digits: usize) -> Option<u32> {
    u32::from_str_radix(text.get(1..=digits)?, 16).ok()
}

fn after_ampersand(rest: &mut &str) -> char {
    for (entity, meant) in ENTITIES {
        if let Some(after) = rest.strip_prefix(entity.trim_start_matches('&')) {
            *rest = after;
            return meant;
        }
    }
    '&'
}

fn skip_terminal_sequence(rest: &mut &str) {
    if let Some(sequence) = rest.strip_prefix('[') {
        let last = sequence.trim_start_matches(|c| matches!(c, '0'..='?'));
        *rest = last
            .strip_prefix(|c| matches!(c, '@'..='~'))
            .unwrap_or(last);
    } else if let Some(command) = rest.strip_prefix(']') {
        // A title or link runs to a bell or another escape. One that is never closed hides nothing.
        let end = command
            .bytes()
            .take(512)
            .position(|byte| matches!(byte, 0x07 | 0x1b));
        *rest = end.and_then(|end| command.get(end..)).unwrap_or(command);
    } else if let Some(after) = rest.strip_prefix("(B").or_else(|| rest.strip_prefix('\\')) {
        *rest = after;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn eight_bytes_at_once_agree_with_one_at_a_time() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..20_000 {
            let byte = |_| {
                if rng.u8(..8) == 0 {
                    rng.u8(..)
                } else {
                    b"ab !]'"[rng.usize(..6)]
                }
            };
            let bytes: Vec<u8> = (0..24).map(byte).collect();
            let stops = |at: &usize| {
                !(b' '..0x7f).contains(&bytes[*at])
                    || b"\\&".contains(&bytes[*at])
                    || bytes[*at..].starts_with(b"  ")
            };
            assert_eq!(
                plain_length(&bytes),
                (0..24).find(stops).unwrap_or(24),
                "{bytes:?}"
            );
        }
    }
}
