//! What ACK's annotations, on an object or its Namespace, change: where it lives, and what is done to it.
//!
//! A value that is still a placeholder could turn out to be anything, so it leaves no need out.

use std::collections::{BTreeMap, BTreeSet};

use crate::aws::arn::check_region;
use crate::catalog::Object;
use crate::input::placeholder::has_placeholder;
use crate::input::{Document, Node, Value};
use crate::model::{ConfigAssumption, Error, Origin, Phase, Result};

/// Each controller's API group is its service's name before this. The runtime's own kinds have it alone.
pub const GROUP: &str = "services.k8s.aws";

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

/// The object as its own and its Namespace's annotations leave it. `service` is that of an ACK kind.
pub fn object(
    kind: String,
    service: Option<&str>,
    document: &Document,
    namespace: Option<&Document>,
    assumptions: &mut BTreeSet<ConfigAssumption>,
) -> Result<Object> {
    let own = |name| annotation(document, GROUP, name);
    let inherited = |group: &str, name| annotation(namespace?, group, name);
    let is_true = |name| own(name).is_some_and(|flag| flag.value.eq_ignore_ascii_case("true"));

    let mut object = Object {
        applied: None,
        kind,
        document: document.clone(),
        phases: Phase::all(),
        region: None,
        requests: Vec::new(),
    };
    if let Some(region) = own("region").or_else(|| inherited(GROUP, "default-region")) {
        if has_placeholder(region.value) {
            assumptions.insert(ConfigAssumption::PlaceholderRegion);
        } else {
            check_region(region.value).map_err(|error| error.at(&region.origin))?;
            object.region = Some(region.value.to_owned());
        }
    }
    let deletion = own("deletion-policy")
        .or_else(|| inherited(&format!("{}.{GROUP}", service?), "deletion-policy"));
    if deletion.is_some_and(|policy| policy.value == "retain") {
        object.phases.remove(&Phase::Delete);
    }
    if only_adopts(own("adoption-policy"))? {
        object.phases.remove(&Phase::Create);
        if let Some(fields) = own("adoption-fields") {
            name_as_adopted(&mut object.document.root, &fields)?;
        }
        assumptions.insert(ConfigAssumption::AdoptedAsWritten);
    }
    if is_true("adopted") {
        object.phases.remove(&Phase::Create);
    }
    if is_true("read-only") {
        object.phases = [Phase::Run].into();
    }
    let handover = inherited(GROUP, "owner-account-id").or_else(|| inherited(GROUP, "team-id"));
    if let Some(handover) = handover {
        assumptions.insert(ConfigAssumption::ControllerAssumesRole(handover.origin));
    }
    Ok(object)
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
