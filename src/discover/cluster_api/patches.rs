//! A ClusterClass's inline patches. What takes Go's templates to tell becomes a placeholder.

use crate::input::placeholder::has_placeholder;
use crate::input::{Node, Source, Value};
use crate::model::Truth;

/// Which part of a class a template is for.
#[derive(Clone, Copy)]
pub enum Slot<'a> {
    Infrastructure,
    ControlPlane,
    Workers { selector: &'a str, name: &'a str },
}

impl Slot<'_> {
    fn is_among(self, selected: &Node) -> bool {
        let is_true = |key| selected.text_at(key) == Some("true");
        match self {
            Self::Infrastructure => is_true("infrastructureCluster"),
            Self::ControlPlane => is_true("controlPlane"),
            Self::Workers { selector, name } => {
                let names = selected.all_at(&format!("{selector}.names")).into_iter();
                let mut patterns = names.filter_map(Node::text);
                patterns.any(|pattern| crate::model::Glob::new(pattern).matches(name))
            }
        }
    }
}

pub fn apply(class: &Node, slot: Slot<'_>, variables: &Node, template: &mut Node) {
    let kind = template.text_at("kind").map(str::to_owned);
    let selects = |definition: &&Node| {
        let selected = definition.at("selector.matchResources");
        definition.text_at("selector.kind") == kind.as_deref()
            && selected.is_some_and(|it| slot.is_among(it))
    };
    for patch in class.all_at("spec.patches") {
        let is_enabled = patch
            .text_at("enabledIf")
            .map_or(Truth::True, |test| holds(test, variables));
        let definitions = patch.all_at("definitions").into_iter().filter(selects);
        for step in definitions.flat_map(|definition| definition.all_at("jsonPatches")) {
            let value = match is_enabled {
                Truth::False => continue,
                Truth::Unknown => Some(unknown()),
                Truth::True => value_of(step, variables),
            };
            let Some((mut value, path)) = value.zip(step.text_at("path")) else {
                continue;
            };
            value.move_to(template.line);
            template.set_at_pointer(path, value);
        }
    }
}

fn value_of(step: &Node, variables: &Node) -> Option<Node> {
    if step.text_at("op") == Some("remove") {
        return Some(Node::new(0, Value::Null));
    }
    if let Some(name) = step.text_at("valueFrom.variable") {
        return Some(variables.at(name).cloned().unwrap_or_else(unknown));
    }
    match step.text_at("valueFrom.template") {
        Some(text) => Some(rendered(text, variables).unwrap_or_else(unknown)),
        None => step.get("value").cloned(),
    }
}

/// For a template whose every action is one variable.
fn rendered(template: &str, variables: &Node) -> Option<Node> {
    let mut pieces = template.split("{{");
    let mut text = pieces.next()?.to_owned();
    for piece in pieces {
        let (action, rest) = piece.split_once("}}")?;
        let name = variable_in(action)?;
        match variables.at(name) {
            Some(value) => text += value.text()?,
            None => text += &format!("$({name})"),
        }
        text += rest;
    }
    let document = Source::new("", text).documents().ok()?.into_iter().next()?;
    Some(document.root)
}

/// For `{{ .variable }}` and `{{ if .variable }}true{{ end }}`.
fn holds(test: &str, variables: &Node) -> Truth {
    let plain: String = test
        .split_whitespace()
        .collect::<String>()
        .replace("{{-", "{{")
        .replace("-}}", "}}");
    let action = plain.strip_prefix("{{").and_then(|rest| {
        let guarded = rest
            .strip_suffix("}}true{{end}}")
            .and_then(|it| it.strip_prefix("if"));
        guarded.or(rest.strip_suffix("}}"))
    });
    let Some(name) = action
        .and_then(variable_in)
        .filter(|it| !it.starts_with("builtin."))
    else {
        return Truth::Unknown;
    };
    match variables.at(name).map(|value| (value, value.text())) {
        None | Some((_, Some("" | "false" | "0"))) => Truth::False,
        Some((_, Some(text))) if has_placeholder(text) => Truth::Unknown,
        Some((_, Some(_))) => Truth::True,
        Some((value, None)) if value.is_map() => (!value.entries().is_empty()).into(),
        Some((value, None)) => (!value.items().is_empty()).into(),
    }
}

fn variable_in(action: &str) -> Option<&str> {
    let name = action.trim_matches([' ', '-']).strip_prefix('.')?;
    let is_plain = |letter: char| letter.is_ascii_alphanumeric() || "._".contains(letter);
    name.chars().all(is_plain).then_some(name)
}

fn unknown() -> Node {
    Node::of_text(0, "$(patch)")
}
