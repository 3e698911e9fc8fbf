//! What ACK's annotations, on an object or its Namespace, change: where it lives, and what is done to it.
//!
//! A value that is still a placeholder could turn out to be anything, so it leaves no need out.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::GROUP;
use crate::aws::arn::check_region;
use crate::catalog::{Object, has_placeholder};
use crate::input::{Document, Node, Value};
use crate::model::{Error, Origin, Phase, Result};

pub struct Namespaces<'a>(HashMap<&'a str, &'a Document>);

impl<'a> Namespaces<'a> {
    pub fn among(documents: impl IntoIterator<Item = &'a Document>) -> Self {
        let namespaces = documents.into_iter().filter(|document| {
            document.root.text_at("apiVersion") == Some("v1")
                && document.root.text_at("kind") == Some("Namespace")
        });
        Self(
            namespaces
                .filter_map(|document| Some((document.root.text_at("metadata.name")?, document)))
                .collect(),
        )
    }

    fn of(&self, object: &Document) -> Option<&'a Document> {
        self.0
            .get(object.root.text_at("metadata.namespace")?)
            .copied()
    }
}

struct Annotation<'a> {
    value: &'a str,
    origin: Origin,
}

fn annotation<'a>(document: &'a Document, group: &str, name: &str) -> Option<Annotation<'a>> {
    let node = document
        .root
        .at("metadata.annotations")?
        .get(&format!("{group}/{name}"))?;
    Some(Annotation {
        value: node.text().filter(|text| !text.is_empty())?,
        origin: document.origin_of(node),
    })
}

pub fn object(
    kind: String,
    service: &str,
    document: &Document,
    namespaces: &Namespaces<'_>,
    assumptions: &mut BTreeSet<String>,
) -> Result<Object> {
    let namespace = namespaces.of(document);
    let own = |name| annotation(document, GROUP, name);
    let inherited = |group: &str, name| annotation(namespace?, group, name);
    let is_true = |name| own(name).is_some_and(|flag| flag.value.eq_ignore_ascii_case("true"));

    let mut object = Object {
        kind,
        document: document.clone(),
        phases: Phase::all(),
        region: None,
    };
    if let Some(region) = own("region").or_else(|| inherited(GROUP, "default-region")) {
        if has_placeholder(region.value) {
            assumptions.insert(
                "Objects whose region annotation is a placeholder are in this run's region"
                    .to_owned(),
            );
        } else {
            check_region(region.value).map_err(|error| error.at(&region.origin))?;
            object.region = Some(region.value.to_owned());
        }
    }
    let deletion = own("deletion-policy")
        .or_else(|| inherited(&format!("{service}.{GROUP}"), "deletion-policy"));
    if deletion.is_some_and(|policy| policy.value == "retain") {
        object.phases.remove(&Phase::Delete);
    }
    if only_adopts(own("adoption-policy"))? {
        object.phases.remove(&Phase::Create);
        own("adoption-fields").map_or(Ok(()), |fields| {
            name_as_adopted(&mut object.document.root, &fields)
        })?;
        assumptions.insert(
            "Adopted objects have no settings in AWS beyond those in their manifests".to_owned(),
        );
    }
    if is_true("adopted") {
        object.phases.remove(&Phase::Create);
    }
    if is_true("read-only") {
        object.phases = [Phase::Run].into();
    }
    let handover = inherited(GROUP, "owner-account-id").or_else(|| inherited(GROUP, "team-id"));
    assumptions.extend(handover.map(|handover| other_role(&handover.origin)));
    Ok(object)
}

/// What to say where the controller may act as a role that the manifests do not tie to an object.
pub fn other_role(origin: &Origin) -> String {
    format!("The principal checked is the role that the controller assumes because of {origin}")
}

fn only_adopts(policy: Option<Annotation<'_>>) -> Result<bool> {
    match policy {
        Some(Annotation { value: "adopt", .. }) => Ok(true),
        Some(Annotation { value, origin })
            if value != "adopt-or-create" && !has_placeholder(value) =>
        {
            Err(Error::unknown("adoption policy", value, ["adopt", "adopt-or-create"]).at(&origin))
        }
        _ => Ok(false),
    }
}

/// An adopted object is found by the fields in this annotation, whatever its spec says.
fn name_as_adopted(root: &mut Node, fields: &Annotation<'_>) -> Result<()> {
    let fields: BTreeMap<String, String> = match serde_json::from_str(fields.value) {
        Ok(fields) => fields,
        Err(_) if has_placeholder(fields.value) => return Ok(()),
        Err(_) => {
            let error = Error::new("`adoption-fields` is not a JSON object of strings");
            return Err(error
                .cure(r#"write it like '{"name": "my-bucket"}'"#)
                .at(&fields.origin));
        }
    };
    let line = root.line;
    let mut spec = root
        .get("spec")
        .map(|spec| spec.entries().to_vec())
        .unwrap_or_default();
    spec.retain(|(key, _)| !fields.contains_key(key));
    spec.extend(
        fields
            .into_iter()
            .map(|(key, value)| (key, Node::new(line, Value::Text(value)))),
    );
    if let Value::Map(entries) = &mut root.value {
        entries.retain(|(key, _)| key != "spec");
        entries.push(("spec".to_owned(), Node::new(line, Value::Map(spec))));
    }
    Ok(())
}
