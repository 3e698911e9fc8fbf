//! Lists of accounts and subscriptions, as people type and save them.

use std::collections::BTreeSet;
use std::path::Path;

use crate::aws::arn::is_account_id;
use crate::aws::live::Choice;
use crate::azure::Id;
use crate::input::Source;
use crate::model::{Error, Result};

pub fn accounts(items: &[String]) -> Result<BTreeSet<Choice>> {
    read(items, |text| {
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
    read(items, |text| {
        if text == "all" {
            Ok(None)
        } else {
            Id::subscription(text).map(Some)
        }
    })
}

fn read<T: Ord>(items: &[String], parse: impl Fn(&str) -> Result<T>) -> Result<BTreeSet<T>> {
    let mut all = BTreeSet::new();
    for item in items.iter().map(|item| item.trim()) {
        match item.strip_prefix('@') {
            Some(path) => all.extend(in_file(&Source::read(Path::new(path))?, &parse)?),
            None => all.extend([parse(item)?]),
        }
    }
    Ok(all)
}

fn in_file<T>(source: &Source, parse: impl Fn(&str) -> Result<T>) -> Result<Vec<T>> {
    let rows = source
        .text
        .lines()
        .zip(1..)
        .map(|(line, number)| (cells(line), number));
    let mut rows = rows
        .filter(|(cells, _)| cells.iter().any(|cell| !cell.is_empty()))
        .peekable();
    let is_title =
        |cell: &&str| !cell.contains(|c: char| c.is_ascii_digit()) && parse(cell).is_err();
    let header = rows
        .next_if(|(cells, _)| cells.iter().all(is_title))
        .filter(|(titles, _)| titles.len() > 1);
    let id_column = header.map(|(titles, _)| {
        let ending_in = |word: &str| {
            titles
                .iter()
                .position(|title| title.to_lowercase().ends_with(word))
        };
        ["id", "account", "subscription"]
            .into_iter()
            .find_map(ending_in)
            .unwrap_or_default()
    });
    let mut all = Vec::new();
    for (cells, line) in rows {
        let words: Vec<&str> = match id_column {
            Some(column) => vec![cells.get(column).copied().unwrap_or_default()],
            None => cells
                .iter()
                .flat_map(|cell| cell.split_whitespace())
                .collect(),
        };
        for word in words {
            all.push(parse(word).map_err(|error| error.at(&source.origin.on_line(line)))?);
        }
    }
    if all.is_empty() {
        Err(Error::new("the list is empty")
            .cure("put an id on each line")
            .at(&source.origin))
    } else {
        Ok(all)
    }
}

/// Without a comment, a list's dash, quotes and brackets.
fn cells(line: &str) -> Vec<&str> {
    let line = line
        .split('#')
        .next()
        .unwrap_or_default()
        .trim()
        .trim_start_matches(['-', ' ']);
    line.split([',', ';', '\t'])
        .map(|cell| cell.trim_matches([' ', '"', '\'', '[', ']']))
        .collect()
}
