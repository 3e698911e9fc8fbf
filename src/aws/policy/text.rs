//! A string in a policy, which may hold wildcards and `${policy:variables}`.

use super::context::{KeyState, Keys};
use crate::model::{Glob, GlobBuilder, Truth};

/// A resource or a condition's value, which may hold policy variables.
#[derive(Debug)]
pub struct PolicyText {
    pieces: Vec<PolicyTextPiece>,
    /// Compiled once when nothing is substituted.
    fixed: Option<Glob>,
}

#[derive(Debug)]
enum PolicyTextPiece {
    /// Its `*` and `?` are wildcards, for operators that have any.
    Written(String),
    /// `${*}`, `${?}` or `${$}`.
    Escaped(String),
    Variable {
        spelled: String,
        key: String,
        default: Option<String>,
    },
}

/// A piece after substitution, and whether it may hold wildcards. What a variable brings never does.
type Substituted<'a> = (&'a str, bool);

impl PolicyText {
    /// Policies older than version 2012-10-17 have no variables.
    pub(super) fn new(text: &str, has_variables: bool) -> Self {
        let mut pieces = Vec::new();
        let mut rest = text;
        while has_variables
            && let Some((before, opened)) = rest.split_once("${")
            && let Some((inner, after)) = opened.split_once('}')
        {
            pieces.push(PolicyTextPiece::Written(before.to_owned()));
            pieces.push(match inner.split_once(',') {
                _ if matches!(inner, "*" | "?" | "$") => PolicyTextPiece::Escaped(inner.to_owned()),
                Some((key, default)) => variable(key, Some(default.trim().trim_matches('\''))),
                None => variable(inner, None),
            });
            rest = after;
        }
        let fixed = pieces.is_empty().then(|| Glob::new(text));
        pieces.push(PolicyTextPiece::Written(rest.to_owned()));
        Self { pieces, fixed }
    }

    /// The text itself, if it holds no variable.
    pub fn plain(&self) -> Option<&str> {
        match self.pieces.as_slice() {
            [PolicyTextPiece::Written(text)] => Some(text),
            _ => None,
        }
    }

    /// The text as a glob, with `value_of` each variable's lower-case key in its place.
    pub fn to_glob(&self, value_of: impl Fn(&str) -> String) -> String {
        let pieces = self.pieces.iter().map(|piece| match piece {
            PolicyTextPiece::Written(text) | PolicyTextPiece::Escaped(text) => text.clone(),
            PolicyTextPiece::Variable { key, .. } => value_of(key),
        });
        pieces.collect()
    }

    pub(super) fn like(&self, value: &str, keys: &dyn Keys) -> Truth {
        match &self.fixed {
            Some(glob) => glob.matches(value).into(),
            // Whatever the variables hold, the text around them has to fit.
            None if !Glob::new(&self.to_glob(|_| "*".to_owned())).matches(value) => Truth::False,
            None => self.test(keys, |parts| glob_of(parts).matches(value)),
        }
    }

    pub(super) fn equals(&self, value: &str, ignore_case: bool, keys: &dyn Keys) -> Truth {
        let same = |text: &str| {
            text == value || (ignore_case && text.to_lowercase() == value.to_lowercase())
        };
        match self.plain() {
            Some(text) => same(text).into(),
            None => self.test(keys, |parts| {
                same(&parts.iter().map(|(text, _)| *text).collect::<String>())
            }),
        }
    }

    /// Unlike a `Resource`, an ARN operator matches the six fields one by one.
    pub(super) fn arn_like(&self, arn: &str, keys: &dyn Keys) -> Truth {
        self.test(keys, |parts| {
            let mut fields: Vec<Vec<Substituted<'_>>> = vec![Vec::new()];
            for (text, wild) in parts {
                let mut chunks = text
                    .splitn(7 - fields.len(), ':')
                    .map(|chunk| (chunk, *wild));
                if let Some(field) = fields.last_mut() {
                    field.extend(chunks.next());
                }
                fields.extend(chunks.map(|chunk| vec![chunk]));
            }
            self.plain() == Some("*")
                || (fields.len() == 6
                    && fields
                        .iter()
                        .zip(arn.splitn(6, ':'))
                        .all(|(field, text)| glob_of(field).matches(text)))
        })
    }

    pub(super) fn unknown_variables(&self, keys: &dyn Keys) -> impl Iterator<Item = String> {
        self.pieces.iter().filter_map(|piece| match piece {
            PolicyTextPiece::Variable { spelled, key, .. } if keys.get(key).is_open() => {
                Some(spelled.clone())
            }
            _ => None,
        })
    }

    pub(super) fn mentions(&self, wanted: &str) -> bool {
        self.pieces
            .iter()
            .any(|piece| matches!(piece, PolicyTextPiece::Variable { key, .. } if key == wanted))
    }

    /// A variable that is absent or multivalued matches nothing.
    fn test(&self, keys: &dyn Keys, holds: impl Fn(&[Substituted<'_>]) -> bool) -> Truth {
        let mut parts = Vec::new();
        for piece in &self.pieces {
            parts.push(match piece {
                PolicyTextPiece::Written(text) => (text.as_str(), true),
                PolicyTextPiece::Escaped(text) => (text.as_str(), false),
                PolicyTextPiece::Variable { key, default, .. } => match (keys.get(key), default) {
                    (KeyState::One(value), _) => (value, false),
                    (KeyState::Absent, Some(default)) => (default.as_str(), false),
                    (KeyState::Absent | KeyState::Many(_), _) => return Truth::False,
                    (KeyState::Present | KeyState::Unknown, _) => return Truth::Unknown,
                },
            });
        }
        holds(&parts).into()
    }
}

fn variable(key: &str, default: Option<&str>) -> PolicyTextPiece {
    PolicyTextPiece::Variable {
        spelled: key.trim().to_owned(),
        key: key.trim().to_lowercase(),
        default: default.map(str::to_owned),
    }
}

fn glob_of(parts: &[Substituted<'_>]) -> Glob {
    let mut builder = GlobBuilder::default();
    for (text, wild) in parts {
        if *wild {
            builder.pattern(text)
        } else {
            builder.literal(text)
        }
    }
    builder.build()
}
