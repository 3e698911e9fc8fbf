//! Addresses and references, such as `module.a["x.y"].aws_iam_role.b[0].arn`.

use std::fmt;

/// A name, and what stands in brackets after it.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Step {
    pub name: String,
    /// As it is written, with any quotes.
    pub key: Option<String>,
}

pub fn steps(text: &str) -> Vec<Step> {
    let (mut steps, mut current) = (Vec::new(), String::new());
    let (mut is_quoted, mut is_escaped) = (false, false);
    for c in text.chars() {
        match c {
            '.' if !is_quoted => {
                steps.push(Step::new(&std::mem::take(&mut current)));
                continue;
            }
            '"' if !is_escaped => is_quoted = !is_quoted,
            _ => {}
        }
        is_escaped = c == '\\' && !is_escaped;
        current.push(c);
    }
    steps.push(Step::new(&current));
    steps
}

impl Step {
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

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)?;
        self.key.iter().try_for_each(|key| write!(f, "[{key}]"))
    }
}

/// What a reference starts with.
pub enum Subject<'a> {
    Variable(&'a Step),
    /// A module call, and the output if it names one.
    Module(&'a Step, Option<&'a Step>),
    Resource {
        is_data: bool,
        kind: &'a str,
        step: &'a Step,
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
pub fn subject(steps: &[Step]) -> (Subject<'_>, &[Step]) {
    let [first, second, rest @ ..] = steps else {
        return (Subject::Other, &[]);
    };
    match (first.name.as_str(), rest) {
        ("var", _) => (Subject::Variable(second), rest),
        ("module", [output, rest @ ..]) => (Subject::Module(second, Some(output)), rest),
        ("module", []) => (Subject::Module(second, None), rest),
        ("data", [step, rest @ ..]) => (
            Subject::Resource {
                is_data: true,
                kind: &second.name,
                step,
            },
            rest,
        ),
        ("each", _) if second.name == "value" => (Subject::EachValue, rest),
        ("each" | "count", _) => (Subject::OwnKey, rest),
        ("local" | "self", _) => (Subject::Local, rest),
        ("path" | "terraform" | "tofu" | "data", _) => (Subject::Other, rest),
        (kind, _) => (
            Subject::Resource {
                is_data: false,
                kind,
                step: second,
            },
            rest,
        ),
    }
}
