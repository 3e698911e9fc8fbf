//! Patterns with `*` and `?`, matched without backtracking.
//!
//! A pattern is the segments between its stars. The first and last are anchored, and taking each of the others at its
//! leftmost place is always safe, so the text is scanned once. Glob crates treat `/`, `[` and `\` specially, and cannot
//! hold a literal `*` that came from a policy variable.

use std::collections::HashMap;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Glob {
    /// No `?`: plain substring search will do.
    Plain(Vec<String>),
    /// UTF-16 units, because that is what `?` (`None`) stands for in IAM.
    WithGaps(Vec<Vec<Option<u16>>>),
}

impl Glob {
    pub fn new(pattern: &str) -> Self {
        if pattern.contains('?') {
            let mut builder = GlobBuilder::default();
            builder.pattern(pattern);
            builder.build()
        } else {
            Self::Plain(pattern.split('*').map(str::to_owned).collect())
        }
    }

    pub fn matches(&self, text: &str) -> bool {
        match self {
            Self::Plain(segments) => match_plain(segments, text).is_some(),
            Self::WithGaps(segments) => {
                match_gaps(segments, &text.encode_utf16().collect::<Vec<_>>()).is_some()
            }
        }
    }
}

/// Builds a glob from pieces, of which some are patterns and some are text.
#[derive(Default)]
pub struct GlobBuilder {
    done: Vec<Vec<Option<u16>>>,
    current: Vec<Option<u16>>,
}

impl GlobBuilder {
    pub fn pattern(&mut self, pattern: &str) {
        for unit in pattern.encode_utf16() {
            match u8::try_from(unit) {
                Ok(b'*') => self.done.push(std::mem::take(&mut self.current)),
                Ok(b'?') => self.current.push(None),
                _ => self.current.push(Some(unit)),
            }
        }
    }

    pub fn literal(&mut self, text: &str) {
        self.current.extend(text.encode_utf16().map(Some));
    }

    pub fn build(mut self) -> Glob {
        self.done.push(self.current);
        Glob::WithGaps(self.done)
    }
}

fn match_plain(segments: &[String], text: &str) -> Option<()> {
    let (first, rest) = segments.split_first()?;
    // Comparing with an empty `String` reads from no page, which takes some processors a hundred times as long.
    let text = if first.is_empty() {
        text
    } else {
        text.strip_prefix(first.as_str())?
    };
    let Some((last, middle)) = rest.split_last() else {
        return text.is_empty().then_some(());
    };
    let mut text = if last.is_empty() {
        text
    } else {
        text.strip_suffix(last.as_str())?
    };
    for segment in middle {
        text = text.split_once(segment.as_str())?.1;
    }
    Some(())
}

fn match_gaps(segments: &[Vec<Option<u16>>], text: &[u16]) -> Option<()> {
    let fits = |segment: &[Option<u16>], text: &[u16]| {
        segment
            .iter()
            .zip(text)
            .all(|(wanted, unit)| wanted.is_none_or(|wanted| wanted == *unit))
            .then_some(())
    };
    let (first, rest) = segments.split_first()?;
    let (head, text) = text.split_at_checked(first.len())?;
    fits(first, head)?;
    let Some((last, middle)) = rest.split_last() else {
        return text.is_empty().then_some(());
    };
    let (mut text, tail) = text.split_at_checked(text.len().checked_sub(last.len())?)?;
    fits(last, tail)?;
    for segment in middle {
        text = text.get(end_of_first(segment, text)?..)?;
    }
    Some(())
}

/// Shift-and search: bit `i` of `alive` says that the segment's first `i + 1` units end here.
fn end_of_first(segment: &[Option<u16>], text: &[u16]) -> Option<usize> {
    let Some(last) = segment.len().checked_sub(1) else {
        return Some(0);
    };
    let words = last / 64 + 1;
    let mut gaps = vec![0u64; words];
    let mut places: HashMap<u16, Vec<u64>> = HashMap::new();
    for (index, unit) in segment.iter().enumerate() {
        let mask = unit.map_or(&mut gaps, |unit| {
            places.entry(unit).or_insert_with(|| vec![0; words])
        });
        mask[index / 64] |= 1 << (index % 64);
    }
    let mut alive = vec![0u64; words];
    for (at, unit) in text.iter().enumerate() {
        let places = places.get(unit);
        let mut carry = 1;
        for (word, bits) in alive.iter_mut().enumerate() {
            let shifted = *bits << 1 | carry;
            carry = *bits >> 63;
            *bits = shifted & (gaps[word] | places.map_or(0, |places| places[word]));
        }
        if alive[last / 64] >> (last % 64) & 1 == 1 {
            return Some(at + 1);
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    fn by_definition(pattern: &[u8], text: &[u8]) -> bool {
        match pattern.split_first() {
            None => text.is_empty(),
            Some((b'*', rest)) => (0..=text.len()).any(|skip| by_definition(rest, &text[skip..])),
            Some((unit, rest)) => {
                text.first().is_some_and(|t| t == unit || *unit == b'?')
                    && by_definition(rest, &text[1..])
            }
        }
    }

    #[test]
    fn agrees_with_the_recursive_definition() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut word = |letters: &str| -> String {
            (0..rng.usize(0..8))
                .map(|_| char::from(*rng.choice(letters.as_bytes()).unwrap()))
                .collect()
        };
        for _ in 0..20_000 {
            let (pattern, text) = (word("ab*?"), word("ab"));
            assert_eq!(
                Glob::new(&pattern).matches(&text),
                by_definition(pattern.as_bytes(), text.as_bytes()),
                "{pattern} on {text}"
            );
        }
    }

    #[test]
    fn patterns_that_defeat_backtracking_still_end() {
        let text = "a".repeat(20_000);
        assert!(!Glob::new(&format!("{}*b*", "*a".repeat(5_000))).matches(&text));
        let gappy = Glob::new(&format!("*{}b*", "a?".repeat(500)));
        assert!(!gappy.matches(&text));
        assert!(gappy.matches(&format!("{text}b")));
    }

    #[test]
    fn a_question_mark_is_one_utf16_unit() {
        assert!(Glob::new("?").matches("é"));
        assert!(!Glob::new("?").matches("😀"));
        assert!(Glob::new("??").matches("😀"));
    }
}
