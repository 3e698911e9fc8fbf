//! Lines for a terminal. All text goes through here, so none of it can move the cursor or change a colour.

use anstyle::{AnsiColor, Style};

use crate::model::Verdict;
use crate::model::text::printable;

/// Fixed, so that the same report is the same bytes on any terminal.
const WIDTH: usize = 120;

pub const PLAIN: Style = Style::new();
pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();

#[derive(Default)]
pub struct Page(String);

/// The sign for a verdict, and its colour.
pub fn mark(verdict: Verdict) -> (Style, &'static str) {
    match verdict {
        Verdict::Denied => (AnsiColor::Red.on_default().bold(), "✗"),
        Verdict::Unknown => (AnsiColor::Yellow.on_default().bold(), "?"),
        Verdict::Allowed => (AnsiColor::Green.on_default().bold(), "✓"),
    }
}

impl Page {
    pub fn line(&mut self, parts: &[(Style, &str)]) {
        for (style, text) in parts.iter().filter(|(_, text)| !text.is_empty()) {
            self.0 += &format!("{style}{}{style:#}", printable(text));
        }
        self.0.push('\n');
    }

    /// One empty line, however often it is asked for.
    pub fn gap(&mut self) {
        if !self.0.is_empty() && !self.0.ends_with("\n\n") {
            self.0.push('\n');
        }
    }

    /// Text after a label, indented under itself. It breaks only between clauses, so that phrases can be searched for.
    pub fn hanging(&mut self, label: (Style, &str), style: Style, text: &str) {
        let indent = " ".repeat(label.1.chars().count());
        let mut lines: Vec<String> = Vec::new();
        for word in clauses(text) {
            match lines.last_mut() {
                Some(line)
                    if indent.len() + line.chars().count() + 1 + word.chars().count() <= WIDTH =>
                {
                    line.extend([" ", word])
                }
                _ => lines.push(word.to_owned()),
            }
        }
        for (index, line) in lines.iter().enumerate() {
            self.line(&[
                if index == 0 { label } else { (PLAIN, &indent) },
                (style, line),
            ]);
        }
    }

    /// A label, and the first `most` items on lines of their own.
    pub fn list<T: AsRef<str>>(
        &mut self,
        label: &str,
        items: impl IntoIterator<Item = T>,
        most: usize,
    ) {
        let indent = " ".repeat(label.chars().count());
        let mut items = items.into_iter();
        for (index, item) in items.by_ref().take(most).enumerate() {
            self.hanging(
                if index == 0 {
                    (DIM, label)
                } else {
                    (PLAIN, &indent)
                },
                PLAIN,
                item.as_ref(),
            );
        }
        if let more @ 1.. = items.count() {
            self.line(&[(PLAIN, &indent), (DIM, &format!("and {more} more"))]);
        }
    }

    pub fn finish(self) -> String {
        format!("{}\n", self.0.trim_end_matches('\n'))
    }
}

fn clauses(text: &str) -> Vec<&str> {
    let breaks = text
        .match_indices(' ')
        .map(|(at, _)| at)
        .filter(|at| text[..*at].ends_with([',', ';', '.']));
    let mut start = 0;
    breaks
        .chain([text.len()])
        .map(|end| &text[std::mem::replace(&mut start, end + 1)..end])
        .collect()
}
