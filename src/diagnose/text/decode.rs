//! Bytes → pieces of text, whatever the encoding and however long the lines.

use std::io::{self, Read};

use encoding_rs::{DecoderResult, Encoding, UTF_8, UTF_16BE, UTF_16LE};
use flate2::read::MultiGzDecoder;

const PIECE_BYTES: usize = 128 << 10;
const GZIP_MARK: [u8; 2] = [0x1f, 0x8b];

pub struct Decoder<'a> {
    reader: Box<dyn Read + 'a>,
    decoder: encoding_rs::Decoder,
    bytes: Vec<u8>,
    text: String,
    /// How much of `text` the last piece covered.
    given: usize,
    ended: bool,
    /// Bytes that were not text, and were read as spaces.
    pub skipped: u64,
    /// Why the log ended early.
    pub failure: Option<io::Error>,
}

impl<'a> Decoder<'a> {
    /// Unpacks gzip, in which CloudTrail delivers its files.
    pub fn new(reader: impl Read + 'a) -> io::Result<Self> {
        let (mut start, mut reader) = peek(reader)?;
        if start.starts_with(&GZIP_MARK) {
            (start, reader) = peek(MultiGzDecoder::new(reader))?;
        }
        Ok(Self {
            reader,
            decoder: encoding_of(&start).new_decoder(),
            bytes: Vec::with_capacity(PIECE_BYTES),
            text: String::new(),
            given: 0,
            ended: false,
            skipped: 0,
            failure: None,
        })
    }

    /// The next piece. It ends between lines if it can, else between words, so that no escape is cut in two.
    pub fn next_piece(&mut self) -> Option<&str> {
        if self.ended {
            return None;
        }
        self.text.drain(..self.given);
        self.bytes.clear();
        self.failure = self
            .reader
            .by_ref()
            .take(PIECE_BYTES as u64)
            .read_to_end(&mut self.bytes)
            .err();
        self.ended = self.failure.is_some() || self.bytes.len() < PIECE_BYTES;
        self.decode();
        let boundary = self
            .text
            .rfind('\n')
            .or_else(|| self.text.rfind([' ', ',']))
            .filter(|_| !self.ended);
        self.given = boundary.map_or(self.text.len(), |at| at + 1);
        self.text.get(..self.given)
    }

    fn decode(&mut self) {
        let mut rest = self.bytes.as_slice();
        // No byte becomes more than three. The decoder touches all spare room at each call, so a run of bad bytes
        // goes through a small buffer instead.
        self.text.reserve(rest.len() * 3 + 16);
        let (mut result, mut read) =
            self.decoder
                .decode_to_string_without_replacement(rest, &mut self.text, self.ended);
        let mut small = String::with_capacity(1024);
        while result != DecoderResult::InputEmpty {
            if let DecoderResult::Malformed(length, _) = result {
                self.skipped += u64::from(length);
                self.text.push(' ');
            }
            rest = rest.get(read..).unwrap_or_default();
            small.clear();
            (result, read) = self
                .decoder
                .decode_to_string_without_replacement(rest, &mut small, self.ended);
            self.text.push_str(&small);
        }
    }
}

/// The first bytes, and a reader that still starts with them.
fn peek<'a>(mut reader: impl Read + 'a) -> io::Result<(Vec<u8>, Box<dyn Read + 'a>)> {
    let mut start = Vec::new();
    reader.by_ref().take(4).read_to_end(&mut start)?;
    Ok((
        start.clone(),
        Box::new(io::Cursor::new(start).chain(reader)),
    ))
}

/// A byte order mark overrules this.
fn encoding_of(start: &[u8]) -> &'static Encoding {
    match start {
        // Terraform's output starts with a box corner, U+2577.
        [1..=0x7f, 0, 1..=0x7f, 0] | [0x77 | 0x02, 0x25, _, 0] => UTF_16LE,
        [0, 1..=0x7f, 0, 1..=0x7f] | [0x25, 0x77 | 0x02, 0, _] => UTF_16BE,
        _ => UTF_8,
    }
}
