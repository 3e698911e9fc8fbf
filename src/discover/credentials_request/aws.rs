//! An `AWSProviderSpec` is an IAM policy under other key names, and is read as one.

use std::collections::BTreeMap;

use super::request::CredentialsRequest;
use crate::aws::import::policy_file;
use crate::aws::policy::Dialect;
use crate::catalog::{
    DefaultPrincipal, Identity, NamedPrincipal, Rule, Selection, Template, Workload,
};
use crate::discover::policy;
use crate::input::{Node, Value};
use crate::model::{Error, Result};

/// A statement entry's keys, each with IAM's name for it.
const KEYS: [(&str, &str); 4] = [
    ("effect", "Effect"),
    ("action", "Action"),
    ("resource", "Resource"),
    ("policyCondition", "Condition"),
];

pub fn selection(mut workload: Workload, requests: &[CredentialsRequest]) -> Result<Selection> {
    let mut principals = BTreeMap::new();
    workload.declare_variable(
        "ccoctl-name",
        "The --name given to ccoctl, which its roles start with",
        None,
    );
    for request in requests {
        let ccoctl_role = |(namespace, name)| {
            Template::parse(&format!("role/${{ccoctl-name}}-{namespace}-{name}"))
        };
        // A secret whose name is still a placeholder names no role.
        let principal = request
            .secret()
            .and_then(|secret| ccoctl_role(secret).ok())
            .filter(|role| role.variables().len() == 1);
        workload.identities.push(Identity {
            principal: principal.map(DefaultPrincipal::Named),
            rules: rules(request)?,
            ..request.identity()
        });
        if let Some(who) = holder(request) {
            principals.insert(
                request.name.clone(),
                NamedPrincipal::new(&who, request.document.origin.clone()),
            );
        }
    }
    Ok(Selection {
        principals,
        ..Selection::new(workload)
    })
}

/// The role that the request names, or the user that a running cluster has minted for it.
fn holder(request: &CredentialsRequest) -> Option<String> {
    let role = request
        .provider
        .text_at("stsIAMRoleARN")
        .filter(|arn| arn.starts_with("arn:") && !arn.contains('$'));
    let user = || {
        request
            .document
            .root
            .text_at("status.providerStatus.user")
            .map(|name| format!("user/{name}"))
    };
    role.map(str::to_owned).or_else(user)
}

fn rules(request: &CredentialsRequest) -> Result<Vec<Rule>> {
    let Some(entries) = request
        .provider
        .get("statementEntries")
        .filter(|entries| !entries.items().is_empty())
    else {
        return Err(request.asks_for_nothing("statementEntries"));
    };
    let statements = entries
        .items()
        .iter()
        .map(|entry| statement(entry, request))
        .collect::<Result<_>>()?;
    let node = |value| Node::new(entries.line, value);
    let root = node(Value::Map(vec![
        (
            "Version".to_owned(),
            node(Value::Text("2012-10-17".to_owned())),
        ),
        ("Statement".to_owned(), node(Value::List(statements))),
    ]));
    let document = request.document.part(&root);
    let rules = policy::rules(
        &policy_file(&document, Dialect::Identity)?,
        &document.origin,
        "the CredentialsRequest",
    )?;
    if rules.is_empty() {
        return Err(request.asks_for_nothing("statementEntries"));
    }
    Ok(rules)
}

fn statement(entry: &Node, request: &CredentialsRequest) -> Result<Node> {
    let renamed = entry
        .entries()
        .iter()
        .filter(|(_, value)| !value.is_null())
        .map(
            |(key, value)| match KEYS.iter().find(|(own, _)| own.eq_ignore_ascii_case(key)) {
                Some((_, in_iam)) => Ok(((*in_iam).to_owned(), value.clone())),
                None => Err(Error::unknown("key", key, KEYS.map(|(own, _)| own))
                    .at(&request.document.origin_of(value))),
            },
        );
    let renamed: Vec<(String, Node)> = renamed.collect::<Result<_>>()?;
    match KEYS
        .iter()
        .find(|(_, in_iam)| *in_iam != "Condition" && !renamed.iter().any(|(key, _)| key == in_iam))
    {
        Some((own, _)) => Err(Error::new(format!("the statement has no `{own}`"))
            .cure("add it")
            .at(&request.document.origin_of(entry))),
        None => Ok(Node::new(entry.line, Value::Map(renamed))),
    }
}
