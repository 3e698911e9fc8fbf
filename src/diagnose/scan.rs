//! Logs → tallied denials and known errors, in one pass over each.

use std::io::Read;

use super::grammar::{Grammar, Sighting};
use super::known::{KnownErrors, Other};
use super::tally::{Tallied, Tally};
use super::text::{Decoder, Window};
use crate::model::{Error, Origin, Result};

/// How much text around a denial is kept as a clue to its workload.
const CLUE_BEFORE: usize = 600;
const CLUE_AFTER: usize = 300;

pub struct Scanner {
    tally: Tally,
    known: KnownErrors,
    left_out: Vec<String>,
    any_text: bool,
}

pub struct Scan {
    pub denials: Vec<Tallied>,
    pub other: Vec<Other>,
    /// What the logs held that is not in the above, in sentences.
    pub left_out: Vec<String>,
    pub was_empty: bool,
}

impl Scanner {
    pub fn new() -> Result<Self> {
        Ok(Self {
            tally: Tally::default(),
            known: KnownErrors::new()?,
            left_out: Vec::new(),
            any_text: false,
        })
    }

    pub fn read(&mut self, log: impl Read, file: &Origin) -> Result<()> {
        let unreadable = |error| {
            Error::new(format!("cannot read it: {error}"))
                .cure("pass a log file, or pipe one in")
                .at(file)
        };
        let mut decoder = Decoder::new(log).map_err(unreadable)?;
        let (mut window, mut grammar) = (Window::default(), Grammar::new()?);
        self.known.start_log();
        loop {
            let piece = decoder.next_piece();
            self.any_text |= piece.is_some_and(|piece| !piece.trim_start().is_empty());
            window.push(piece.unwrap_or_default());
            let ready = window.ready(piece.is_none());
            let mut count = |sighting: Sighting| {
                let clue = window.excerpt(
                    sighting.span.start.saturating_sub(CLUE_BEFORE)
                        ..sighting.span.start + CLUE_BEFORE + CLUE_AFTER,
                );
                sighting
                    .denials
                    .into_iter()
                    .for_each(|denial| self.tally.add(denial, file, sighting.line, clue));
            };
            grammar.search(&window, ready.clone(), &mut count);
            self.known.search(&window, ready.clone(), file);
            if piece.is_none() {
                grammar.finish(&mut count);
                break;
            }
            window.advance(ready.end);
        }
        if decoder.skipped > 0 {
            self.left_out.push(format!(
                "{file}: {} of its bytes, which are not text",
                decoder.skipped
            ));
        }
        if decoder.is_full_of_nuls() {
            self.left_out.push(format!(
                "{file}: perhaps some denials, since it is full of NULs, as UTF-16 without a byte-order mark is; save it as UTF-8"
            ));
        }
        if let Some(failure) = decoder.failure {
            self.left_out.push(format!(
                "{file}: its end, which could not be read ({failure})"
            ));
        }
        Ok(())
    }

    pub fn finish(mut self) -> Scan {
        if self.tally.left_out > 0 {
            self.left_out.push(format!(
                "{} more denials, unlike any listed; there are too many kinds to keep",
                self.tally.left_out
            ));
        }
        let denials = self.tally.into_entries();
        if denials.iter().any(|entry| entry.more_resources) {
            self.left_out.push(
                "the names of some resources, which are counted with others like them".to_owned(),
            );
        }
        Scan {
            denials,
            other: self.known.into_found(),
            left_out: self.left_out,
            was_empty: !self.any_text,
        }
    }
}
