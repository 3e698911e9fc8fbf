//! Lists of accounts and subscriptions, as people type and save them.

use std::collections::BTreeSet;
use std::path::Path;

use crate::aws::arn::is_account_id;
use crate::aws::live::Choice;
use crate::azure::Id;
use crate::input::Source;
use crate::model::{Error, Result, text};

const DELIMITERS: [u8; 3] = *b",;\t";

/// Each item is an id, `all`, an organizational unit or `@FILE`.
pub fn accounts(items: &[String]) -> Result<BTreeSet<Choice>> {
    read(items, "account", |text| {
        let digits = text.replace('-', "");
        match text {
            "all" => Ok(Choice::All),
            _ if text.starts_with("ou-") || text.starts_with("r-") => {
                Ok(Choice::Below(text.to_owned()))
            }
            _ if is_account_id(&digits) => Ok(Choice::Account(digits)),
            _ => Err(Error::new(format!("`{text:.80}` is not an AWS account id"))
                .cure("give all twelve digits; a spreadsheet may have dropped leading zeros")),
        }
    })
}

/// `None` stands for all.
pub fn subscriptions(items: &[String]) -> Result<BTreeSet<Option<Id>>> {
    read(items, "subscription", |text| {
        if text == "all" {
            Ok(None)
        } else {
            Id::subscription(text).map(Some)
        }
    })
}

fn read<T: Ord>(
    items: &[String],
    noun: &str,
    parse: impl Fn(&str) -> Result<T>,
) -> Result<BTreeSet<T>> {
    let mut all = BTreeSet::new();
    for item in items.iter().map(|item| item.trim()) {
        match item.strip_prefix('@') {
            Some(path) => all.extend(in_file(&Source::read(Path::new(path))?, noun, &parse)?),
            None => all.extend([parse(item)?]),
        }
    }
    Ok(all)
}

/// A table under a header gives its column of ids. In any other file every word is an id, but for a title on top.
fn in_file<T>(source: &Source, noun: &str, parse: impl Fn(&str) -> Result<T>) -> Result<Vec<T>> {
    let lines = source.text.lines().zip(1..);
    let lines: Vec<(&str, usize)> = lines
        .filter(|(line, _)| words(line).next().is_some())
        .collect();
    let is_title =
        |word: &str| !word.contains(|c: char| c.is_ascii_digit()) && parse(word).is_err();
    let titles = lines
        .iter()
        .take_while(|(line, _)| words(line).all(is_title));
    let headers = titles
        .clone()
        .filter_map(|(line, number)| Header::parse(line, *number, noun));
    // A spreadsheet pads a title above the header with delimiters too.
    let ids = match headers.min_by_key(|header| !header.has_several_titles) {
        Some(header) => header.ids(source)?,
        None => lines
            .iter()
            .skip(titles.take(1).count())
            .flat_map(|(line, number)| words(line).map(|word| (word.to_owned(), *number)))
            .collect(),
    };
    if ids.is_empty() {
        return Err(Error::new("the list is empty")
            .cure("put an id on each line")
            .at(&source.origin));
    }
    ids.iter()
        .map(|(id, line)| {
            parse(id)
                .map_err(|error| without_secret(error, id, noun).at(&source.origin.on_line(*line)))
        })
        .collect()
}

/// A project file may name any file as a list, so only a word that is nearly an id is quoted.
fn without_secret(error: Error, word: &str, noun: &str) -> Error {
    if word.len() <= 16
        && word
            .chars()
            .all(|c| c.is_ascii_digit() || "-.,+E".contains(c))
    {
        return error;
    }
    Error {
        cause: format!("this is not the id of one {noun}"),
        ..error
    }
}

/// The first row of a table.
struct Header {
    line: usize,
    delimiter: u8,
    /// Those that could hold the ids, with their titles.
    id_columns: Vec<(usize, String)>,
    has_several_titles: bool,
}

impl Header {
    fn parse(text: &str, line: usize, noun: &str) -> Option<Self> {
        let text = without_comment(text);
        let delimiter = text.trim().bytes().find(|byte| DELIMITERS.contains(byte))?;
        let titles = csv_reader(text, delimiter).into_records().next()?.ok()?;
        let plain = |title: &str| {
            title
                .to_lowercase()
                .replace(|c: char| !c.is_ascii_alphabetic(), "")
        };
        let fitting = |fits: &dyn Fn(&str) -> bool| -> Vec<(usize, String)> {
            titles
                .iter()
                .enumerate()
                .filter(|(_, title)| fits(&plain(title)))
                .map(|(column, title)| (column, bare(title).to_owned()))
                .collect()
        };
        let noun_id = format!("{noun}id");
        // From the surest title to the least sure.
        let choices = [
            fitting(&|title| title == noun_id),
            fitting(&|title| {
                title.ends_with(&noun_id) || title.ends_with(&format!("{noun}number"))
            }),
            fitting(&|title| title == "id"),
            fitting(&|title| title.ends_with("id")),
            fitting(&|title| title.ends_with(noun)),
        ];
        Some(Self {
            line,
            delimiter,
            id_columns: choices
                .into_iter()
                .find(|columns| !columns.is_empty())
                .unwrap_or_default(),
            has_several_titles: titles.iter().filter(|title| !title.is_empty()).count() > 1,
        })
    }

    /// The id of each row below it, with its line.
    fn ids(&self, source: &Source) -> Result<Vec<(String, usize)>> {
        let id_column = match self.id_columns.as_slice() {
            [] => 0,
            [(only, _)] => *only,
            several => {
                let titles = text::join(several.iter().map(|(_, title)| title), " and ");
                return Err(
                    Error::new(format!("{titles} could each be the column of ids"))
                        .cure("remove or rename all but one")
                        .at(&source.origin.on_line(self.line)),
                );
            }
        };
        let body: String = source.text.split_inclusive('\n').skip(self.line).collect();
        let mut reader = csv_reader(&body, self.delimiter);
        let mut row = csv::StringRecord::new();
        let (mut ids, mut read, mut line) = (Vec::new(), 0, self.line + 1);
        let unreadable = |error| Error::new(format!("not valid CSV: {error}")).at(&source.origin);
        while reader.read_record(&mut row).map_err(unreadable)? {
            // The reader's own line numbers do not count the blank lines that it skips before a row.
            let end = usize::try_from(reader.position().byte()).unwrap_or(body.len());
            let text = body.get(read..end).unwrap_or_default();
            let own_text = text.trim_start_matches(['\r', '\n']);
            line += text.matches('\n').count() - own_text.matches('\n').count();
            let has_line_break = row.iter().any(|cell| cell.contains('\n'));
            if has_line_break && own_text.matches('"').count() % 2 == 1 {
                return Err(
                    Error::new("a quote is never closed, and hides the rows below it")
                        .cure("close it, or remove it")
                        .at(&source.origin.on_line(line)),
                );
            }
            if words(own_text).next().is_some() {
                let cell = row.get(id_column).unwrap_or_default();
                ids.push((bare(without_comment(cell)).to_owned(), line));
            }
            (read, line) = (end, line + own_text.matches('\n').count());
        }
        Ok(ids)
    }
}

fn csv_reader(text: &str, delimiter: u8) -> csv::Reader<&[u8]> {
    csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes())
}

/// Without a comment, or the dash, quotes and brackets of a list in YAML or JSON.
fn words(line: &str) -> impl Iterator<Item = &str> {
    without_comment(line)
        .trim_start()
        .trim_start_matches(['-', ' '])
        .split(|c: char| c.is_whitespace() || DELIMITERS.map(char::from).contains(&c))
        .map(bare)
        .filter(|word| !word.is_empty())
}

fn without_comment(text: &str) -> &str {
    text.split_once('#').map_or(text, |(before, _)| before)
}

fn bare(text: &str) -> &str {
    text.trim().trim_matches([' ', '"', '\'', '[', ']'])
}
