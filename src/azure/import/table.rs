//! Role assignments as CSV, from the portal's download or PowerShell's `Export-Csv`.

use crate::input::{Document, Node, Source, Value};
use crate::model::{Error, Result};

const MOST_LINES_ABOVE: usize = 5;

/// The rows as a list of objects. `None` unless the file is such a table.
pub fn assignments(source: &Source) -> Option<Result<Document>> {
    // PowerShell puts the rows' type above the header, and a spreadsheet may put a title.
    let is_header = |(above, line): (usize, &str)| {
        let delimiter = line.bytes().find(|byte| b",;\t".contains(byte))?;
        let has = |column: &str| {
            line.split(char::from(delimiter))
                .any(|title| plain(title).eq_ignore_ascii_case(column))
        };
        (has("RoleDefinitionId") && has("Scope")).then_some((above, delimiter))
    };
    let (above, delimiter) = source
        .text
        .lines()
        .take(MOST_LINES_ABOVE + 1)
        .enumerate()
        .find_map(is_header)?;
    Some(read(source, above, delimiter))
}

fn plain(title: &str) -> String {
    title.replace([' ', '"'], "")
}

fn read(source: &Source, above: usize, delimiter: u8) -> Result<Document> {
    let table: String = source.text.split_inclusive('\n').skip(above).collect();
    let line_of = |position: Option<&csv::Position>| {
        above
            + position
                .and_then(|at| usize::try_from(at.line()).ok())
                .unwrap_or(1)
    };
    let broken = |line| {
        Error::new("this row does not have the header's columns")
            .cure("save the assignments again")
            .at(&source.origin.on_line(line))
    };
    let unreadable = |error: csv::Error| broken(line_of(error.position()));
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .flexible(true)
        .trim(csv::Trim::All)
        .from_reader(table.as_bytes());
    let titles = reader.headers().map_err(unreadable)?.clone();
    let mut rows = Vec::new();
    for record in reader.records() {
        let record = record.map_err(unreadable)?;
        let line = line_of(record.position());
        let cells = titles
            .iter()
            .zip(&record)
            .filter(|(_, cell)| !cell.is_empty());
        let entries: Vec<_> = cells
            .map(|(title, cell)| (plain(title), Node::new(line, Value::Text(cell.to_owned()))))
            .collect();
        match record.len() {
            _ if entries.is_empty() => {}
            // A row that is cut short may have lost its condition.
            cells if cells != titles.len() => return Err(broken(line)),
            _ => rows.push(Node::new(line, Value::Map(entries))),
        }
    }
    Ok(Document {
        origin: source.origin.on_line(1),
        root: Node::new(1, Value::List(rows)),
    })
}
