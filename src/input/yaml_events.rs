//! YAML → the parser's events, within a bound on what it holds back.
//!
//! The parser reads what is in brackets to its end, at some 500 bytes an item, before it gives any of it.

use std::cell::Cell;
use std::rc::Rc;

use saphyr_parser::{Event, Input, Parser};

use crate::model::{Error, Origin, Result};

/// Each item in brackets comes with one of these.
const MARKS: [char; 4] = [',', ':', '[', '{'];
const MAX_MARKS_AHEAD: usize = 500_000;

/// Gives the next event, with its line.
pub type Events<'a> = Box<dyn FnMut() -> Result<(Event<'a>, usize)> + 'a>;

pub fn of<'a>(text: &'a str, file: &Origin) -> Events<'a> {
    let file = file.clone();
    // The parser is faster on a whole text, and few have enough marks to need watching.
    if text.len() <= MAX_MARKS_AHEAD || text.matches(MARKS).count() <= MAX_MARKS_AHEAD {
        let mut parser = Parser::new_from_str(text);
        return Box::new(move || next(&mut parser, &file));
    }
    let ahead = Rc::new(Cell::new(0));
    let counted = Rc::clone(&ahead);
    let mut parser = Parser::new_from_iter(text.chars().take_while(move |c| {
        counted.set(counted.get() + usize::from(MARKS.contains(c)));
        counted.get() <= MAX_MARKS_AHEAD
    }));
    let mut line = 1;
    Box::new(move || {
        let event = next(&mut parser, &file);
        if ahead.replace(0) > MAX_MARKS_AHEAD {
            let cause = format!(
                "a value here, or a list in brackets, has over {MAX_MARKS_AHEAD} commas, colons and brackets"
            );
            let error = Error::new(cause)
                .cure("write it with an item on each line, or save it by itself as JSON");
            return Err(error.at(&file.on_line(line)));
        }
        event.inspect(|(_, own)| line = *own)
    })
}

fn next<'a>(parser: &mut Parser<'a, impl Input>, file: &Origin) -> Result<(Event<'a>, usize)> {
    match parser.next_event() {
        Some(Ok((event, span))) => Ok((event, span.start.line())),
        Some(Err(error)) => Err(invalid(error.info()).at(&file.on_line(error.marker().line()))),
        None => Ok((Event::StreamEnd, 0)),
    }
}

pub fn invalid(why: &str) -> Error {
    Error::new(format!("not valid YAML: {why}")).cure("check the indentation and quoting here")
}
