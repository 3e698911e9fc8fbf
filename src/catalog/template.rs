//! Text with `${NAME}`, `${NAME|FALLBACK}` and `${?OPTIONAL}` in it.

use std::fmt;

use crate::model::{Error, Pattern, Result};

/// Variables with several values multiply; no real need comes near this.
const MAX_EXPANSIONS: usize = 10_000;
const MAX_NESTING: usize = 8;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Template(Vec<Piece>);

#[derive(Debug, Clone, PartialEq, Eq)]
enum Piece {
    Text(String),
    Variable {
        name: String,
        fallback: Option<Template>,
    },
    Optional(Template),
}

impl Template {
    pub fn parse(text: &str) -> Result<Self> {
        let mut rest = text;
        let template = Self::pieces(&mut rest, 0);
        template.ok_or_else(|| {
            Error::new(format!(
                "`{text}` has a `${{` that is empty or never closed"
            ))
            .cure("write ${NAME} or ${NAME|FALLBACK}")
        })
    }

    pub fn literal(text: &str) -> Self {
        Self(vec![Piece::Text(text.to_owned())])
    }

    /// Reads to the end, or within a fallback to just past its `}`.
    fn pieces(rest: &mut &str, depth: usize) -> Option<Self> {
        let mut pieces = Vec::new();
        loop {
            let close = if depth > 0 {
                rest.find('}')?
            } else {
                rest.len()
            };
            let Some((text, _)) = rest.get(..close)?.split_once("${") else {
                pieces.push(Piece::Text(rest.get(..close)?.to_owned()));
                *rest = rest.get(close + 1..).unwrap_or_default();
                return Some(Self(pieces));
            };
            pieces.push(Piece::Text(text.to_owned()));
            let inner = rest.get(text.len() + 2..)?;
            if let Some(optional) = inner.strip_prefix('?')
                && depth < MAX_NESTING
            {
                *rest = optional;
                pieces.push(Piece::Optional(Self::pieces(rest, depth + 1)?));
                continue;
            }
            let (name, after) = inner.split_at_checked(
                inner
                    .find(['|', '}'])
                    .filter(|end| *end > 0 && depth < MAX_NESTING)?,
            )?;
            *rest = after.get(1..)?;
            let fallback = if after.starts_with('|') {
                Some(Self::pieces(rest, depth + 1)?)
            } else {
                None
            };
            pieces.push(Piece::Variable {
                name: name.to_owned(),
                fallback,
            });
        }
    }

    pub fn variables(&self) -> Vec<&str> {
        let names = self.0.iter().flat_map(|piece| match piece {
            Piece::Text(_) => Vec::new(),
            Piece::Optional(inner) => inner.variables(),
            Piece::Variable { name, fallback } => std::iter::once(name.as_str())
                .chain(fallback.iter().flat_map(Self::variables))
                .collect(),
        });
        names.collect()
    }

    /// Replaces the variables that `pinned` knows, and keeps the rest.
    #[must_use]
    pub fn pin<'a>(self, pinned: &impl Fn(&str) -> Option<&'a Self>) -> Self {
        let pieces = self.0.into_iter().flat_map(|piece| match piece {
            Piece::Variable { name, fallback } => match pinned(&name) {
                Some(value) => value.0.clone(),
                None => vec![Piece::Variable {
                    name,
                    fallback: fallback.map(|fallback| fallback.pin(pinned)),
                }],
            },
            Piece::Optional(inner) => vec![Piece::Optional(inner.pin(pinned))],
            text @ Piece::Text(_) => vec![text],
        });
        Self(pieces.collect())
    }

    /// One pattern for each combination of values. `values` gives none for a variable that nobody set.
    pub fn fill(&self, values: &dyn Fn(&str) -> Result<Vec<Pattern>>) -> Result<Vec<Pattern>> {
        let mut filled = vec![Pattern::default()];
        for piece in &self.0 {
            let endings = match piece {
                Piece::Text(text) => {
                    filled.iter_mut().for_each(|start| push_text(start, text));
                    continue;
                }
                Piece::Optional(inner) => {
                    let whole_or_nothing = |part: Pattern| {
                        if part.unset.is_empty() {
                            part
                        } else {
                            Pattern::default()
                        }
                    };
                    inner
                        .fill(values)?
                        .into_iter()
                        .map(whole_or_nothing)
                        .collect()
                }
                Piece::Variable { name, fallback } => match (values(name)?, fallback) {
                    (set, _) if !set.is_empty() => set,
                    (_, Some(fallback)) => fallback.fill(values)?,
                    (_, None) => vec![Pattern {
                        text: "*".to_owned(),
                        unset: [name.clone()].into(),
                    }],
                },
            };
            if filled.len() * endings.len() > MAX_EXPANSIONS {
                return Err(Error::new(format!(
                    "`{self}` stands for more than {MAX_EXPANSIONS} names"
                ))
                .cure("give its variables fewer values"));
            }
            if let [only] = endings.as_slice() {
                filled.iter_mut().for_each(|start| push(start, only));
                continue;
            }
            let joined = |start: &Pattern, ending| {
                let mut both = start.clone();
                push(&mut both, ending);
                both
            };
            filled = filled
                .iter()
                .flat_map(|start| endings.iter().map(|ending| joined(start, ending)))
                .collect();
        }
        Ok(filled)
    }
}

fn push(start: &mut Pattern, ending: &Pattern) {
    push_text(start, &ending.text);
    start.unset.extend(ending.unset.iter().cloned());
}

fn push_text(start: &mut Pattern, ending: &str) {
    // Many fields take a name or an ARN. An ARN needs nothing before it.
    if start.text.starts_with("arn:") && ending.starts_with("arn:") {
        *start = ending.into();
    } else if start.text.ends_with('*') {
        start.text.push_str(ending.trim_start_matches('*'));
    } else {
        start.text.push_str(ending);
    }
}

impl fmt::Display for Template {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|piece| match piece {
            Piece::Text(text) => f.write_str(text),
            Piece::Optional(inner) => write!(f, "${{?{inner}}}"),
            Piece::Variable {
                name,
                fallback: None,
            } => write!(f, "${{{name}}}"),
            Piece::Variable {
                name,
                fallback: Some(fallback),
            } => write!(f, "${{{name}|{fallback}}}"),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fill(text: &str) -> Vec<String> {
        let values = |name: &str| {
            Ok(if name == "two" {
                vec!["a".into(), "${b}".into()]
            } else {
                vec![]
            })
        };
        Template::parse(text)
            .unwrap()
            .fill(&values)
            .unwrap()
            .into_iter()
            .map(|pattern| pattern.text)
            .collect()
    }

    #[test]
    fn fills_values_fallbacks_and_stars() {
        assert_eq!(fill("x/${two}}"), ["x/a}", "x/${b}}"]);
        assert_eq!(
            fill("${none|k/${two}}-${none}${none}"),
            ["k/a-*", "k/${b}-*"]
        );
        assert_eq!(fill("role${none|/}n${none|}"), ["role/n"]);
    }

    #[test]
    fn an_arn_replaces_the_start_of_an_arn() {
        assert_eq!(
            fill("arn:${none}:function:${none|arn:aws:function:f}:live"),
            ["arn:aws:function:f:live"]
        );
        assert_eq!(fill("x/${none|arn:aws}"), ["x/arn:aws"]);
    }

    #[test]
    fn drops_an_optional_part_that_holds_an_unset_variable() {
        assert_eq!(
            fill("s${?/g/${none}}/${none|t${?/${two}}}"),
            ["s/t/a", "s/t/${b}"]
        );
        assert!(Template::parse(&"${?".repeat(100_000)).is_err());
    }

    #[test]
    fn refuses_what_is_never_closed() {
        for text in [
            "${",
            "${}",
            "${a",
            "${a|b",
            "${a|${b}",
            &"${a|".repeat(100_000),
        ] {
            assert!(Template::parse(text).is_err());
        }
    }
}
