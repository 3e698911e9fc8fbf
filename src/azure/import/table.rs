//! Role assignments as CSV, from the portal's download or PowerShell's `Export-Csv`.

use crate::input::{Document, Node, Source, Value};
use crate::model::{Error, Result};

/// The rows as a list of objects. `None` unless the file is such a table.
pub fn assignments(source: &Source) -> Option<Result<Document>> {
    // Windows PowerShell puts the rows' type on a line of its own.
    let header = source
        .text
        .lines()
        .find(|line| !line.starts_with('#') && !line.trim().is_empty())?;
    let delimiter = header.bytes().find(|byte| b",;\t".contains(byte))?;
    let has = |column: &str| {
        header
            .split(char::from(delimiter))
            .any(|title| title.trim().trim_matches('"').eq_ignore_ascii_case(column))
    };
    (has("RoleDefinitionId") && has("Scope")).then(|| read(source, delimiter))
}

fn read(source: &Source, delimiter: u8) -> Result<Document> {
    let line_of = |position: Option<&csv::Position>| {
        position
            .and_then(|at| usize::try_from(at.line()).ok())
            .unwrap_or(1)
    };
    let broken = |error: csv::Error| {
        Error::new("this row does not have the header's columns")
            .cure("save the assignments again")
            .at(&source.origin.on_line(line_of(error.position())))
    };
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .comment(Some(b'#'))
        .trim(csv::Trim::All)
        .from_reader(source.text.as_bytes());
    let titles = reader.headers().map_err(broken)?.clone();
    let mut rows = Vec::new();
    for record in reader.records() {
        let record = record.map_err(broken)?;
        let line = line_of(record.position());
        let cells = titles
            .iter()
            .zip(&record)
            .filter(|(_, cell)| !cell.is_empty());
        let entries: Vec<_> = cells
            .map(|(title, cell)| {
                (
                    title.to_owned(),
                    Node::new(line, Value::Text(cell.to_owned())),
                )
            })
            .collect();
        if !entries.is_empty() {
            rows.push(Node::new(line, Value::Map(entries)));
        }
    }
    Ok(Document {
        origin: source.origin.on_line(1),
        root: Node::new(1, Value::List(rows)),
    })
}
