//! Writing HCL laid out as `terraform fmt` leaves it, which HCL crates do not.

use serde_json::Value;

pub enum Hcl {
    /// A reference or a call, written as it is. Never a user's text.
    Code(String),
    Data(Value),
    JsonEncoded(Value),
    Block(Vec<(&'static str, Hcl)>),
}

impl Hcl {
    pub fn data(value: impl Into<Value>) -> Self {
        Self::Data(value.into())
    }
}

/// `head` is such as `resource "aws_iam_policy" "name"`.
pub fn block(head: &str, body: Vec<(&'static str, Hcl)>) -> String {
    format!(
        "{head} {}\n",
        braces(
            body.into_iter()
                .map(|(key, value)| entry(key.to_owned(), value, 1))
                .collect(),
            0
        )
    )
}

/// A name that can stand in a resource's address.
pub fn identifier(name: &str) -> String {
    name.chars()
        .map(|c| {
            if c.is_ascii_alphanumeric() {
                c.to_ascii_lowercase()
            } else {
                '_'
            }
        })
        .collect()
}

struct Item {
    key: String,
    value: String,
    is_block: bool,
}

fn entry(key: String, value: Hcl, depth: usize) -> Item {
    let is_block = matches!(value, Hcl::Block(_));
    let value = match value {
        Hcl::Code(code) => code,
        Hcl::Data(data) => expression(&data, depth),
        Hcl::JsonEncoded(data) => format!("jsonencode({})", expression(&data, depth)),
        Hcl::Block(body) => braces(
            body.into_iter()
                .map(|(key, value)| entry(key.to_owned(), value, depth + 1))
                .collect(),
            depth,
        ),
    };
    Item {
        key,
        value,
        is_block,
    }
}

/// The `=` of neighbouring one-line entries stand in one column.
fn braces(entries: Vec<Item>, depth: usize) -> String {
    let is_short = |entry: &Item| !entry.is_block && !entry.value.contains('\n');
    let mut text = String::from("{\n");
    for run in entries.chunk_by(|one, next| is_short(one) && is_short(next)) {
        let width = run
            .iter()
            .map(|entry| entry.key.len())
            .max()
            .unwrap_or_default();
        for Item {
            key,
            value,
            is_block,
        } in run
        {
            text += &format!(
                "{}{key:width$} {}{value}\n",
                indent(depth + 1),
                if *is_block { "" } else { "= " }
            );
        }
    }
    text + &indent(depth) + "}"
}

fn expression(data: &Value, depth: usize) -> String {
    match data {
        Value::String(text) => quoted(text),
        Value::Array(items) => match items.as_slice() {
            [] => "[]".to_owned(),
            [Value::String(only)] => format!("[{}]", quoted(only)),
            _ => {
                let lines = items
                    .iter()
                    .map(|item| format!("{}{},\n", indent(depth + 1), expression(item, depth + 1)));
                format!("[\n{}{}]", lines.collect::<String>(), indent(depth))
            }
        },
        Value::Object(entries) => {
            let is_word = |key: &str| {
                key.starts_with(|c: char| c.is_ascii_uppercase())
                    && key.chars().all(|c| c.is_ascii_alphanumeric())
            };
            let entries = entries.iter().map(|(key, value)| {
                entry(
                    if is_word(key) {
                        key.clone()
                    } else {
                        quoted(key)
                    },
                    Hcl::Data(value.clone()),
                    depth + 1,
                )
            });
            braces(entries.collect(), depth)
        }
        Value::Null | Value::Bool(_) | Value::Number(_) => data.to_string(),
    }
}

/// All in ASCII, with `${` and `%{` kept from starting a template.
fn quoted(text: &str) -> String {
    let mut quoted = String::from('"');
    let mut chars = text.chars().peekable();
    while let Some(c) = chars.next() {
        match c {
            '"' | '\\' => quoted.extend(['\\', c]),
            // Doubling the sign, as is usual, goes wrong after another one.
            '$' | '%' if chars.peek() == Some(&'{') => {
                quoted += &format!("\\u{:04x}", u32::from(c))
            }
            '#' if quoted.ends_with('#') => quoted += "\\u0023",
            ' '..='~' => quoted.push(c),
            _ => quoted += &format!("\\U{:08x}", u32::from(c)),
        }
    }
    quoted + "\""
}

fn indent(depth: usize) -> String {
    "  ".repeat(depth)
}
