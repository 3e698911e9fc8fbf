//! Refusing what would otherwise pass for an object with fewer fields, and so with fewer needs.

use crate::input::{Document, Node, Value, unrendered_template};
use crate::model::{Error, Result, text};

const TOP_KEYS: [&str; 5] = ["apiVersion", "kind", "metadata", "spec", "status"];

/// Finds a key that is in the wrong place, or is a slip for one of these fields.
pub fn check_spelling<'a>(
    document: &Document,
    fields: impl Iterator<Item = &'a String> + Clone,
) -> Result<()> {
    let root = &document.root;
    if let Some((key, node)) = root
        .entries()
        .iter()
        .find(|(key, _)| !TOP_KEYS.contains(&key.as_str()))
    {
        let cure = text::nearest(key, TOP_KEYS)
            .map_or("indent it under `spec`".to_owned(), |near| {
                format!("did you mean `{near}`?")
            });
        return Err(Error::new(format!("an object has no key `{key}`"))
            .cure(cure)
            .at(&document.origin_of(node)));
    }
    if let Some(node) = root.at("metadata.spec") {
        return Err(Error::new("`spec` stands under `metadata`")
            .cure("move it to the top level")
            .at(&document.origin_of(node)));
    }
    for (key, node) in root.get("spec").into_iter().flat_map(Node::entries) {
        if let Some(field) = fields.clone().find(|field| is_slip(key, field))
            && !fields.clone().any(|field| field == key)
        {
            return Err(Error::new(format!("`spec.{key}` looks misspelt"))
                .cure(format!("did you mean `{field}`?"))
                .at(&document.origin_of(node)));
        }
    }
    Ok(())
}

/// Real fields differ by a plural or a digit, and short ones by a letter.
fn is_slip(key: &str, field: &str) -> bool {
    let stem = |name: &str| {
        name.trim_end_matches('s')
            .replace(|c: char| c.is_ascii_digit(), "")
            .to_lowercase()
    };
    let is_near = field.len() > 5
        && key.len().abs_diff(field.len()) <= 1
        && strsim::damerau_levenshtein(&stem(key), &stem(field)) == 1;
    key.eq_ignore_ascii_case(field) || is_near
}

/// Finds an unrendered template, and a value where a map belongs.
pub fn check_shape(document: &Document) -> Result<()> {
    if let Some(node) = helm_expression(&document.root) {
        return Err(unrendered_template().at(&document.origin_of(node)));
    }
    for path in ["metadata", "metadata.annotations", "spec"] {
        if let Some(node) = document.root.at(path).filter(|node| !node.is_map()) {
            let error = Error::new(format!("`{path}` is not a map"))
                .cure("write KEY: VALUE lines, indented under it");
            return Err(error.at(&document.origin_of(node)));
        }
    }
    Ok(())
}

/// A template that quotes all its expressions is valid YAML. Braces alone prove nothing: EKS has `{{SessionName}}`.
fn helm_expression(node: &Node) -> Option<&Node> {
    let is_helm = |rest: &str| {
        let expression = rest.split("}}").next().unwrap_or_default();
        [".Values.", ".Release.", ".Chart.", "include \""]
            .iter()
            .any(|mark| expression.contains(mark))
    };
    match &node.value {
        Value::List(items) => items.iter().find_map(helm_expression),
        Value::Map(entries) => entries.iter().find_map(|(_, value)| helm_expression(value)),
        _ => node
            .text()?
            .split("{{")
            .skip(1)
            .any(is_helm)
            .then_some(node),
    }
}
