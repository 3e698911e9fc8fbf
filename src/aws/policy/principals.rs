//! A trust policy's principals, spelled as resources: `Service:NAME`, `Federated:ARN`, `AWS:ARN` or `AWS:ACCOUNT`.

use crate::input::{PartialJson, PartialText};

/// A statement that names no principal matches nobody.
pub fn with_principals_as_resources(statement: &PartialJson) -> PartialJson {
    let Some(mut fields) = statement.as_object().cloned() else {
        return statement.clone();
    };
    for (from, to) in [("Principal", "Resource"), ("NotPrincipal", "NotResource")] {
        let names = match fields.swap_remove(&PartialText::from(from)) {
            None | Some(PartialJson::Null) => continue,
            Some(PartialJson::Object(kinds)) => kinds
                .iter()
                .flat_map(|(kind, names)| names.items().iter().map(|name| spelled(kind, name)))
                .collect(),
            Some(anyone) => PartialJson::List(vec![anyone]),
        };
        fields.insert(to.into(), names);
    }
    if !fields
        .keys()
        .any(|key| key == "Resource" || key == "NotResource")
    {
        fields.insert("Resource".into(), "nobody".into());
    }
    PartialJson::Object(fields)
}

fn spelled(kind: &PartialText, name: &PartialJson) -> PartialText {
    let name = match (name.as_text(), name.first_hole()) {
        (Some(text), _) => text.clone(),
        (None, Some(hole)) => hole.derived().into(),
        (None, None) => name.widened().to_string().into(),
    };
    if kind != "AWS" {
        return kind.clone().then(":").then(name);
    }
    if name == *"*" {
        return name;
    }
    // An account may be written as its id or as its root's ARN.
    let account = name
        .strip_suffix(":root")
        .and_then(|rest| rest.after(":iam::"));
    PartialText::from("AWS:").then(match account {
        // The stack's own account is known to be an account, whatever its id.
        Some(account) if account.first_hole().is_some() => "?".repeat(12).into(),
        Some(account) => account,
        None => name,
    })
}
