//! Addresses and references, such as `module.a["x.y"].aws_iam_role.b[0].arn`.

use std::fmt;

/// A name, and what stands in brackets after it.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Segment {
    pub name: String,
    /// As it is written, with any quotes.
    pub key: Option<String>,
}

/// An address or a reference, split at the dots that are not in a key.
pub fn steps(text: &str) -> Vec<Segment> {
    let (mut steps, mut current) = (Vec::new(), String::new());
    let (mut is_quoted, mut is_escaped) = (false, false);
    for c in text.chars() {
        match c {
            '.' if !is_quoted => {
                steps.push(Segment::new(&std::mem::take(&mut current)));
                continue;
            }
            '"' if !is_escaped => is_quoted = !is_quoted,
            _ => {}
        }
        is_escaped = c == '\\' && !is_escaped;
        current.push(c);
    }
    steps.push(Segment::new(&current));
    steps
}

impl Segment {
    fn new(text: &str) -> Self {
        match text.strip_suffix(']').and_then(|text| text.split_once('[')) {
            Some((name, key)) => Self {
                name: name.to_owned(),
                key: Some(key.to_owned()),
            },
            None => Self {
                name: text.to_owned(),
                key: None,
            },
        }
    }
}

impl fmt::Display for Segment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)?;
        match &self.key {
            Some(key) => write!(f, "[{key}]"),
            None => Ok(()),
        }
    }
}

/// What a reference starts with.
pub enum Referent<'a> {
    Variable(&'a Segment),
    /// A module call, and the output if it names one.
    Module(&'a Segment, Option<&'a Segment>),
    Resource {
        is_data: bool,
        kind: &'a str,
        step: &'a Segment,
    },
    /// `count.index` or `each.key`.
    OwnKey,
    EachValue,
    /// Plans do not show what a local value is made of.
    Local,
    /// Such as `path.module`.
    Other,
}

/// Also gives the attributes that follow.
pub fn referent(steps: &[Segment]) -> (Referent<'_>, &[Segment]) {
    let [first, second, rest @ ..] = steps else {
        return (Referent::Other, &[]);
    };
    match (first.name.as_str(), rest) {
        ("var", _) => (Referent::Variable(second), rest),
        ("module", [output, rest @ ..]) => (Referent::Module(second, Some(output)), rest),
        ("module", []) => (Referent::Module(second, None), rest),
        ("data", [step, rest @ ..]) => (
            Referent::Resource {
                is_data: true,
                kind: &second.name,
                step,
            },
            rest,
        ),
        ("each", _) if second.name == "value" => (Referent::EachValue, rest),
        ("each" | "count", _) => (Referent::OwnKey, rest),
        ("local" | "self", _) => (Referent::Local, rest),
        ("path" | "terraform" | "tofu" | "data", _) => (Referent::Other, rest),
        (kind, _) => (
            Referent::Resource {
                is_data: false,
                kind,
                step: second,
            },
            rest,
        ),
    }
}
