//! The grammar of conditions. Keywords have no case, and AND and OR do not mix without parentheses.

use winnow::ascii::{Caseless, multispace0};
use winnow::combinator::{
    alt, cut_err, delimited, eof, fail, not, opt, preceded, repeat, separated, terminated,
};
use winnow::error::{ContextError, ErrMode};
use winnow::token::{any, none_of, one_of, take_till, take_while};
use winnow::{ModalResult, Parser};

use super::compare::ConditionOperator;
use super::expression::{Expression, Operand};
use crate::azure::rbac::OperationPattern;

const MAX_NESTING: usize = 48;

/// The error is the text from where it went wrong.
pub fn condition(text: &str) -> Result<Expression, &str> {
    let mut whole = terminated(|input: &mut &str| expression(input, 0), token(eof));
    whole.parse(text).map_err(|error| {
        text.get(error.offset()..)
            .filter(|rest| !rest.is_empty())
            .unwrap_or(text)
            .trim()
    })
}

fn expression(input: &mut &str, depth: usize) -> ModalResult<Expression> {
    let mut parts = vec![term(input, depth)?];
    for (word, sign, join) in [
        ("and", "&&", Expression::All as fn(_) -> _),
        ("or", "||", Expression::Any),
    ] {
        while opt(alt((keyword(word), token(sign).void())))
            .parse_next(input)?
            .is_some()
        {
            parts.push(term(input, depth).map_err(ErrMode::cut)?);
        }
        if parts.len() > 1 {
            return Ok(join(parts));
        }
    }
    Ok(Expression::All(parts))
}

fn term(input: &mut &str, depth: usize) -> ModalResult<Expression> {
    if depth > MAX_NESTING {
        return cut_err(fail).parse_next(input);
    }
    let negated = cut_err(|input: &mut &str| term(input, depth + 1));
    let inner = |input: &mut &str| expression(input, depth + 1);
    alt((
        preceded(alt((keyword("not"), token('!').void())), negated)
            .map(|inner| Expression::Not(Box::new(inner))),
        preceded(token('('), cut_err(terminated(inner, token(')')))),
        function("actionmatches")
            .map(|pattern| Expression::ActionMatches(OperationPattern::new(&pattern))),
        function("suboperationmatches").map(Expression::SubOperationMatches),
        preceded(keyword("exists"), attribute).map(Expression::Exists),
        (operand, cut_err(comparison), cut_err(operand))
            .map(|(left, how, right)| Expression::Compare(left, how, right)),
    ))
    .parse_next(input)
}

fn function<'a>(name: &'static str) -> impl Parser<&'a str, String, ErrMode<ContextError>> {
    preceded(
        keyword(name),
        delimited(token('{'), token(quoted), token('}')),
    )
}

fn comparison(input: &mut &str) -> ModalResult<ConditionOperator> {
    token(
        take_while(1.., |c: char| c.is_ascii_alphabetic() || c == ':')
            .verify_map(ConditionOperator::named),
    )
    .parse_next(input)
}

fn operand(input: &mut &str) -> ModalResult<Operand> {
    alt((
        attribute.map(Operand::Attribute),
        delimited(token('{'), separated(1.., value, token(',')), token('}')).map(Operand::Values),
        value.map(|value| Operand::Values(vec![value])),
    ))
    .parse_next(input)
}

fn attribute(input: &mut &str) -> ModalResult<String> {
    let source = alt((
        Caseless("request"),
        Caseless("resource"),
        Caseless("principal"),
        Caseless("environment"),
    ));
    token(('@', source, '[', take_till(1.., ']'), ']').take())
        .map(str::to_owned)
        .parse_next(input)
}

/// Numbers, booleans and GUIDs stand bare; the operator says what a value must be.
fn value(input: &mut &str) -> ModalResult<String> {
    let bare = take_while(1.., |c: char| c.is_ascii_alphanumeric() || c == '-').map(str::to_owned);
    token(alt((quoted, bare))).parse_next(input)
}

/// Escapes stay as written, because `StringLike` gives them a meaning.
fn quoted(input: &mut &str) -> ModalResult<String> {
    let inside =
        repeat::<_, _, (), _, _>(0.., alt((preceded('\\', any), none_of(['\'', '\\'])))).take();
    delimited('\'', inside, '\'')
        .map(|text: &str| text.replace("\\'", "'"))
        .parse_next(input)
}

fn keyword<'a>(word: &'static str) -> impl Parser<&'a str, (), ErrMode<ContextError>> {
    token((
        Caseless(word),
        not(one_of(|c: char| c.is_ascii_alphanumeric())),
    ))
    .void()
}

fn token<'a, T>(
    inner: impl Parser<&'a str, T, ErrMode<ContextError>>,
) -> impl Parser<&'a str, T, ErrMode<ContextError>> {
    preceded(multispace0, inner)
}
