//! The expressions that a template writes between `[` and `]`.

use crate::model::{Error, Result};

/// Bicep's largest modules stay under 30.
const MAX_NESTING: usize = 64;

#[derive(Debug, PartialEq)]
pub enum Expression {
    Text(String),
    Number(i64),
    /// The name is in lower case, but for that of a `list…` function, which becomes an operation's.
    Call(String, Vec<Self>),
    /// `a.b` and `a['b']` alike, with each key in turn.
    Access(Box<Self>, Vec<Self>),
}

impl Expression {
    /// A template's string, which is an expression only between brackets. `[[` stands for a bracket.
    pub fn parse(text: &str) -> Result<Self> {
        let inner = text.strip_prefix('[').and_then(|it| it.strip_suffix(']'));
        let Some(inner) = inner else {
            return Ok(Self::Text(text.to_owned()));
        };
        if inner.starts_with('[') {
            return Ok(Self::Text(format!("{inner}]")));
        }
        let mut parser = Parser { rest: inner };
        let whole = parser.expression(0);
        whole.filter(|_| parser.rest.is_empty()).ok_or_else(|| {
            // It may hold a secret, so it is not quoted.
            let at = inner.len() - parser.rest.len() + 2;
            Error::new(format!(
                "the expression cannot be read at its byte {at}, or is nested over {MAX_NESTING} deep"
            ))
            .cure("correct it; a text that starts with [ is written [[")
        })
    }
}

struct Parser<'a> {
    rest: &'a str,
}

impl<'a> Parser<'a> {
    /// Leaves no white space at the start of the rest.
    fn expression(&mut self, depth: usize) -> Option<Expression> {
        let depth = (depth < MAX_NESTING).then_some(depth + 1)?;
        let start = if self.takes('\'') {
            Expression::Text(self.quoted()?)
        } else if self
            .rest
            .starts_with(|c: char| c.is_ascii_digit() || c == '-')
        {
            let digits = self.run_of(|c| c.is_ascii_digit() || c == '-');
            Expression::Number(digits.parse().ok()?)
        } else {
            self.call(depth)?
        };
        let mut keys = Vec::new();
        loop {
            if self.takes('.') {
                keys.push(Expression::Text(self.name("")?.to_owned()));
            } else if self.takes('[') {
                keys.push(self.expression(depth)?);
                self.takes(']').then_some(())?;
            } else if keys.is_empty() {
                return Some(start);
            } else {
                return Some(Expression::Access(Box::new(start), keys));
            }
        }
    }

    fn call(&mut self, depth: usize) -> Option<Expression> {
        // A template's own functions have a namespace.
        let written = self.name(".")?;
        let name = match written.split_at_checked(4) {
            Some((list, rest)) if list.eq_ignore_ascii_case("list") && !rest.contains('.') => {
                format!("list{rest}")
            }
            _ => written.to_lowercase(),
        };
        self.takes('(').then_some(())?;
        let mut arguments = Vec::new();
        while !self.takes(')') {
            (arguments.is_empty() || self.takes(',')).then_some(())?;
            arguments.push(self.expression(depth)?);
        }
        Some(Expression::Call(name, arguments))
    }

    /// After its opening quote. Two quotes stand for one.
    fn quoted(&mut self) -> Option<String> {
        let mut text = String::new();
        loop {
            let (piece, rest) = self.rest.split_once('\'')?;
            text += piece;
            self.rest = rest.strip_prefix('\'').unwrap_or(rest);
            if !rest.starts_with('\'') {
                return Some(text);
            }
            text.push('\'');
        }
    }

    fn name(&mut self, more: &str) -> Option<&'a str> {
        self.rest = self.rest.trim_start();
        let name = self.run_of(|c| c.is_alphanumeric() || "_$".contains(c) || more.contains(c));
        (!name.is_empty()).then_some(name)
    }

    fn run_of(&mut self, fits: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest.trim_start_matches(fits);
        let run = self.rest.strip_suffix(rest).unwrap_or_default();
        self.rest = rest;
        run
    }

    fn takes(&mut self, sign: char) -> bool {
        self.rest = self.rest.trim_start();
        let after = self.rest.strip_prefix(sign);
        self.rest = after.unwrap_or(self.rest);
        after.is_some()
    }
}

#[cfg(test)]
mod tests {
    use super::Expression::{self, Access, Call, Number, Text};

    #[test]
    fn reads_calls_keys_quotes_and_escapes() {
        let text = |it: &str| Text(it.to_owned());
        let call = Call("split".into(), vec![text(" it's"), Number(-1)]);
        assert_eq!(
            Expression::parse("[ Split(' it''s' , -1) [0].id ]").unwrap(),
            Access(Box::new(call), vec![Number(0), text("id")])
        );
        assert_eq!(Expression::parse("[[a]").unwrap(), text("[a]"));
        assert_eq!(Expression::parse("[a] b").unwrap(), text("[a] b"));
    }

    #[test]
    fn refuses_what_is_cut_short_or_too_deep() {
        let deep = format!("[{}{}]", "a(".repeat(10_000), ")".repeat(10_000));
        for text in ["[]", "[a]", "[a(]", "[a('b)]", "[a(1,)]", "[a() b]", &deep] {
            assert!(Expression::parse(text).is_err(), "{text:.20}");
        }
    }
}
