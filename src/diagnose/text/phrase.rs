//! Reading around a phrase that was found. Nothing here can index out of bounds or into a character.

use std::ops::Range;

/// How far a message may reach either side of the phrase that gives it away.
pub const REACH: usize = 16 << 10;
/// Longer than any ARN or scope that a message holds.
const MAX_NAME: usize = 1024;
const MOST_WORDS: usize = 8;
const QUOTES: [char; 3] = ['"', '\'', '`'];

/// A phrase in the flattened text, with all that is within reach of it.
#[derive(Clone, Copy)]
pub struct PhraseMatch<'a> {
    pub before: &'a str,
    pub phrase: &'a str,
    pub after: &'a str,
    /// `before`, `phrase` and `after` together, and at its start what [`Self::since`] has hidden.
    whole: &'a str,
    hidden: usize,
    /// Where `whole` starts in the log's flattened text.
    offset: usize,
}

impl<'a> PhraseMatch<'a> {
    pub(super) fn new(text: &'a str, phrase: Range<usize>, offset: usize) -> Self {
        let start = text.ceil_char_boundary(phrase.start.saturating_sub(REACH));
        let end = text.floor_char_boundary(phrase.start + REACH);
        let part = |range: Range<usize>| text.get(range).unwrap_or_default();
        Self {
            before: part(start..phrase.start),
            after: part(phrase.end..end),
            phrase: part(phrase),
            whole: part(start..end),
            hidden: 0,
            offset: offset + start,
        }
    }

    /// Where the phrase starts in the log's flattened text.
    pub fn start(&self) -> usize {
        self.offset + self.hidden + self.before.len()
    }

    pub fn end(&self) -> usize {
        self.start() + self.phrase.len()
    }

    /// Just past the phrase.
    pub fn cursor(&self) -> Cursor<'a> {
        Cursor(self.after)
    }

    /// The position of a cursor that began at [`Self::cursor`].
    pub fn reached(&self, cursor: Cursor<'_>) -> usize {
        self.end() + self.after.len().saturating_sub(cursor.0.len())
    }

    /// From the start of the phrase to such a cursor.
    pub fn span_to(&self, cursor: Cursor<'_>) -> Range<usize> {
        self.start()..self.reached(cursor)
    }

    /// The phrase with up to this many bytes on each side.
    pub fn around(&self, before: usize, after: usize) -> &'a str {
        let phrase = self.hidden + self.before.len();
        let start = phrase - tail(self.before, before).len();
        let end = phrase + self.phrase.len() + head(self.after, after).len();
        self.whole.get(start..end).unwrap_or_default()
    }

    /// The same match, unable to see what came before `position`.
    #[must_use]
    pub fn since(self, position: usize) -> Self {
        let before = tail(self.before, self.start().saturating_sub(position));
        Self {
            before,
            hidden: self.hidden + self.before.len() - before.len(),
            ..self
        }
    }

    /// Undoes [`Self::since`].
    #[must_use]
    pub fn with_all_before(self) -> Self {
        Self {
            before: head(self.whole, self.hidden + self.before.len()),
            hidden: 0,
            ..self
        }
    }

    /// The phrase is not part of a longer word.
    pub fn stands_alone(&self) -> bool {
        let letter = |c: char| c.is_ascii_alphanumeric();
        !(self.before.ends_with(letter) && self.phrase.starts_with(letter)
            || self.phrase.ends_with(letter) && self.after.starts_with(letter))
    }
}

/// At most the first `bytes`, in whole characters.
pub fn head(text: &str, bytes: usize) -> &str {
    text.split_at(text.floor_char_boundary(bytes)).0
}

/// At most the last `bytes`, in whole characters.
pub fn tail(text: &str, bytes: usize) -> &str {
    text.split_at(text.ceil_char_boundary(text.len().saturating_sub(bytes)))
        .1
}

/// The text still to be read. A method that finds nothing leaves it where it was.
#[derive(Clone, Copy)]
pub struct Cursor<'a>(pub &'a str);

impl<'a> Cursor<'a> {
    /// Just past the first `phrase` in `text`.
    pub fn past(text: &'a str, phrase: &str) -> Option<Self> {
        let at = memchr::memmem::find(text.as_bytes(), phrase.as_bytes())?;
        text.get(at + phrase.len()..).map(Self)
    }

    /// Just past the last `phrase` in `text`.
    pub fn past_last(text: &'a str, phrase: &str) -> Option<Self> {
        let first = *phrase.as_bytes().first()?;
        memchr::memrchr_iter(first, text.as_bytes())
            .find_map(|at| text.get(at..)?.strip_prefix(phrase))
            .map(Self)
    }

    /// Steps over `phrase`, in any case, and the punctuation before it.
    #[inline]
    pub fn eat(&mut self, phrase: &str) -> bool {
        self.eat_any(&[phrase])
    }

    /// [`Self::eat`] for the first of `phrases` that is there.
    #[inline]
    pub fn eat_any(&mut self, phrases: &[&str]) -> bool {
        let mut rest = *self;
        rest.run(|byte| matches!(byte, b' ' | b'"' | b'\'' | b'`' | b'.' | b',' | b';' | b':'));
        // Most phrases are not there, and their first letter shows it.
        let first = rest.0.bytes().next().map(|byte| byte | 0x20);
        for phrase in phrases {
            if phrase.bytes().next().map(|byte| byte | 0x20) == first
                && let Some((start, after)) = rest.0.split_at_checked(phrase.len())
                && (start == *phrase || start.eq_ignore_ascii_case(phrase))
            {
                self.0 = after;
                return true;
            }
        }
        false
    }

    /// Steps past `phrase` if it starts within this many bytes.
    pub fn seek(&mut self, phrase: &str, within: usize) -> bool {
        // So short a search is over before a substring searcher is set up.
        let (text, first) = (self.0, phrase.bytes().next().unwrap_or_default());
        let near = text.as_bytes().get(..=within).unwrap_or(text.as_bytes());
        memchr::memchr_iter(first, near)
            .find_map(|at| text.get(at..)?.strip_prefix(phrase))
            .map(|rest| self.0 = rest)
            .is_some()
    }

    /// The longest run of bytes that `belongs` accepts, which must be all or none of those outside ASCII.
    pub fn run(&mut self, belongs: impl Fn(u8) -> bool) -> &'a str {
        let length = self
            .0
            .bytes()
            .position(|byte| !belongs(byte))
            .unwrap_or(self.0.len());
        let (run, rest) = self.0.split_at_checked(length).unwrap_or(("", self.0));
        self.0 = rest;
        run
    }

    /// An ARN, id or other word, without the quotes around it or the punctuation of its sentence.
    pub fn name(&mut self) -> Option<&'a str> {
        let mut rest = Self(
            self.0
                .trim_start_matches([' ', ':'])
                .trim_start_matches(QUOTES),
        );
        let up_to = |text: &'a str, [a, b, c]: [u8; 3]| {
            head(
                text,
                memchr::memchr3(a, b, c, text.as_bytes()).unwrap_or(text.len()),
            )
        };
        let word = up_to(up_to(rest.0, *b" \"'"), *b"`;?");
        rest.0 = rest.0.split_at(word.len()).1;
        let closing_tag = memchr::memchr_iter(b'<', word.as_bytes())
            .find(|at| word.as_bytes().get(at + 1) == Some(&b'/'));
        let name = without_punctuation(head(word, closing_tag.unwrap_or(word.len())));
        (1..=MAX_NAME).contains(&name.len()).then(|| {
            *self = rest;
            name
        })
    }

    /// What stands in quotes, spaces and all; without quotes, a [`Self::name`].
    pub fn quoted(&mut self) -> Option<&'a str> {
        let opening = self.0.trim_start_matches([' ', ':']);
        // YAML doubles a single quote, once for each time that it is quoted.
        let inside = opening.trim_start_matches(QUOTES);
        if inside.starts_with([' ', ',']) {
            return None;
        }
        if inside.len() == opening.len() {
            return self.name();
        }
        let closing = head(inside, MAX_NAME)
            .bytes()
            .position(|byte| QUOTES.contains(&byte.into()));
        // A quote that is never closed must not bring the rest of its line into a report.
        let is_a_name = |length: &usize| {
            let value = head(inside, *length);
            !value.contains(' ')
                || value.split(' ').count() <= MOST_WORDS && !value.contains(['=', ':', '{'])
        };
        match closing.filter(is_a_name) {
            Some(length) => {
                let (value, rest) = inside.split_at(length);
                self.0 = rest.trim_start_matches(QUOTES);
                Some(value.trim_end())
            }
            None => self.name(),
        }
    }
}

/// A closing bracket is kept only when the name opens one, as `<account>` and `${name}` do.
fn without_punctuation(mut name: &str) -> &str {
    loop {
        name = name.trim_end_matches(['.', ',', '\\']);
        let unopened =
            |(open, close): &(char, char)| name.ends_with(*close) && !name.contains(*open);
        match [('(', ')'), ('[', ']'), ('{', '}')]
            .into_iter()
            .find(unopened)
        {
            Some((_, close)) => name = name.trim_end_matches(close),
            None => return name,
        }
    }
}
