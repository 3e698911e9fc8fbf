//! A draft's principals as one list, so that holes in it can be told apart: `Service:NAME`, `Federated:ARN`, `AWS:ARN` or `AWS:ACCOUNT`.

use crate::input::{PartialJson, PartialText};

/// The key of a token's subject, whatever its issuer.
pub const OPEN_SUBJECT: &str = "(issuer):sub";
pub const SERVICE_ACCOUNT: &str = "system:serviceaccount:";

pub fn with_listed_principals(statement: &PartialJson) -> PartialJson {
    let Some(mut fields) = statement.as_object().cloned() else {
        return statement.clone();
    };
    for key in ["Principal", "NotPrincipal"] {
        let names = match fields.swap_remove(&PartialText::from(key)) {
            None | Some(PartialJson::Null) => continue,
            Some(PartialJson::Object(kinds)) => kinds
                .iter()
                .flat_map(|(kind, names)| names.items().iter().map(|name| spelled(kind, name)))
                .collect(),
            Some(anyone) => PartialJson::List(vec![anyone]),
        };
        fields.insert(key.into(), names);
    }
    PartialJson::Object(fields)
}

/// No other key holds a service account, so a test for one is of the subject, or never holds. It is repeated under
/// [`OPEN_SUBJECT`] where its own key is not known, and so rules out other accounts while the statement stays in doubt.
pub fn with_open_subject(mut statement: PartialJson) -> PartialJson {
    let PartialJson::Object(fields) = &mut statement else {
        return statement;
    };
    let Some(PartialJson::Object(operators)) = fields.get_mut(&PartialText::from("Condition"))
    else {
        return statement;
    };
    let is_account = |value: &PartialJson| {
        let known = value.as_text().and_then(|text| text.known().ok());
        known.is_some_and(|text| text.starts_with(SERVICE_ACCOUNT))
    };
    for (operator, tests) in operators {
        let operator = operator.known().unwrap_or_default();
        if let ("StringEquals" | "StringLike", PartialJson::Object(tests)) =
            (operator.trim_start_matches("ForAnyValue:"), tests)
            && let Some((_, values)) = tests.iter().find(|(key, values)| {
                let values = values.items();
                key.first_hole().is_some() && !values.is_empty() && values.iter().all(is_account)
            })
        {
            tests.insert(OPEN_SUBJECT.into(), values.clone());
        }
    }
    statement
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
